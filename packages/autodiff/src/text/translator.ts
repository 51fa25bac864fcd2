import {
  type Binary,
  type Call,
  type Expression,
  type Index,
  InputError,
  type Name,
  nearestName,
  type Place,
  type Span,
  type TextLiteral,
} from "@thetahat/parser";
import { constant, type Expr, variable } from "../graph/expr.ts";
import { add, div, mul, neg, sub } from "../ops/arithmetic.ts";
import { pow } from "../ops/elementary.ts";
import { and, eq, ge, gt, le, lt, ne, not, or } from "../ops/logic.ts";
import { argumentLabels, auxiliaryFunction, type Callable, constants, functions, type Signature } from "./functions.ts";

const operators: Record<Binary["operator"], (a: Expr, b: Expr) => Expr> = {
  "+": add,
  "-": sub,
  "*": mul,
  "/": div,
  "^": pow,
  "==": eq,
  "!=": ne,
  "<": lt,
  "<=": le,
  ">": gt,
  ">=": ge,
  and,
  or,
};

/** What other languages call our functions. */
const foreignNames = new Map(
  Object.entries({
    ln: "log",
    ifelse: "if",
    plogis: "invlogit",
    expit: "invlogit",
    sigmoid: "invlogit",
    inv_logit: "invlogit",
    qlogis: "logit",
    pmin: "min",
    pmax: "max",
    gammaln: "lgamma",
    Phi: "pnorm",
    arcsin: "asin",
    arccos: "acos",
    arctan: "atan",
    arctan2: "atan2",
    ceiling: "ceil",
    sgn: "sign",
  }),
);

/** Turns a syntax tree into a graph. Here every free name is a variable; a subclass gives names other meanings. */
export class Translator {
  /** The variables made so far, in the order in which they were met. */
  readonly variables: Map<string, Expr> = new Map();

  constructor(
    /** The text that spans refer to. */
    protected origin: Omit<Place, "span">,
  ) {}

  translate(root: Expression): Expr {
    // A long sum is a chain down the left, so that side is walked by a loop. The parser limits other nesting.
    const chain: Binary[] = [];
    let first = root;
    for (; first.type === "binary"; first = first.left) chain.push(first);
    return chain.reduceRight((left, node) => this.binary(node, left, this.translate(node.right)), this.operand(first));
  }

  placeOf({ span }: { span: Span }): Place {
    return { ...this.origin, span };
  }

  refuse(node: { span: Span }, reason: string, hint?: string): never {
    throw new InputError({ code: "model", reason, hint, place: this.placeOf(node) });
  }

  private operand(node: Exclude<Expression, Binary>): Expr {
    switch (node.type) {
      case "number":
        return constant(node.value);
      case "text":
        return this.text(node);
      case "name":
        return this.name(node);
      case "index":
        return this.index(node);
      case "call":
        return this.call(node);
      case "unary": {
        const value = this.number(node.operand);
        return node.operator === "-" ? neg(value) : node.operator === "not" ? not(value) : value;
      }
    }
  }

  /** Translates an expression that must be a number. */
  number(node: Expression): Expr {
    return this.translate(node);
  }

  protected binary(node: Binary, left: Expr, right: Expr): Expr {
    return operators[node.operator](left, right);
  }

  protected name({ name }: Name): Expr {
    const value = constants.get(name);
    if (value !== undefined) return constant(value);
    const known = this.variables.get(name) ?? variable(name);
    this.variables.set(name, known);
    return known;
  }

  protected text(node: TextLiteral): Expr {
    return this.refuse(node, `the text "${node.value}" is not a number`);
  }

  protected index(node: Index): Expr {
    return this.refuse(node, `\`${node.target.name}\` can have levels only in a model`);
  }

  protected call(node: Call): Expr {
    const callable =
      this.callable(node.callee.name) ?? this.refuseUnknown(node.callee, "function", this.callableNames());
    this.checkArity(node, callable);
    return callable.build(...node.args.map((arg) => this.number(arg)));
  }

  protected callable(name: string): Callable | undefined {
    return functions.get(name) ?? auxiliaryFunction(name);
  }

  protected callableNames(): string[] {
    return [...functions.keys()];
  }

  refuseUnknown(callee: Name, kind: string, known: readonly string[], otherwise?: string): never {
    const foreign = foreignNames.get(callee.name);
    const near = foreign && known.includes(foreign) ? foreign : nearestName(callee.name, known);
    return this.refuse(
      callee,
      `no ${kind} is called \`${callee.name}\``,
      near ? `did you mean \`${near}\`?` : otherwise,
    );
  }

  checkArity({ callee, args, span }: Call, signature: Signature): void {
    const { parameters, optional, variadic } = signature;
    if (optional || args.length === parameters.length || (variadic && args.length > parameters.length)) return;
    const count = `${variadic ? "at least " : ""}${parameters.length} argument${parameters.length === 1 ? "" : "s"}`;
    const usage = `${callee.name}(${argumentLabels(signature).join(", ")})`;
    this.refuse({ span }, `\`${callee.name}\` takes ${count}, not ${args.length}`, `write ${usage}`);
  }
}
