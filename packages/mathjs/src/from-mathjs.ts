import { type Expression, print, type Span } from "@thetahat/parser";
import * as math from "mathjs";
import { type Ambiguity, ambiguities } from "./ambiguous.ts";
import { applied, binaryNames, checkNames, checkNode, isGrouped, refuse } from "./formulas.ts";

const span: Span = { start: 0, end: 0, line: 1, column: 1 };
const name = (text: string) => ({ type: "name", name: text, span }) as const;

/** What mathjs has and we lack or spell otherwise, by name and number of arguments. */
const formulas = new Map(
  Object.entries({
    ...Object.fromEntries(Object.entries(binaryNames).map(([sign, name]) => [`${name}/2`, `x ${sign} y`])),
    "dotMultiply/2": "x * y",
    "dotDivide/2": "x / y",
    "dotPow/2": "x^y",
    "unaryMinus/1": "-x",
    "unaryPlus/1": "x",
    "xor/2": "(x != 0) != (y != 0)",
    "not/1": "not x",
    "log/2": "log(x) / log(y)",
    "log1p/2": "log1p(x) / log(y)",
    "square/1": "x^2",
    "cube/1": "x^3",
    "cbrt/1": "if(x < 0, -(-x)^(1 / 3), x^(1 / 3))",
    "nthRoot/2": "if(x < 0 and (-1)^y == -1, -(-x)^(1 / y), x^(1 / y))",
    "hypot/2": "sqrt(x^2 + y^2)",
    "mod/2": "mod(x, y)",
    // mathjs takes a half away from 0, and a model takes it to the even neighbour.
    "round/1": "sign(x) * floor(abs(x) + 0.5)",
    "gamma/1": "if(x > 0, exp(lgamma(x)), pi / (sin(pi * x) * exp(lgamma(1 - x))))",
    "factorial/1": "exp(lgamma(x + 1))",
    "combinations/2": "exp(lchoose(x, y))",
    "sec/1": "1 / cos(x)",
    "csc/1": "1 / sin(x)",
    "cot/1": "1 / tan(x)",
    "sech/1": "1 / cosh(x)",
    "asinh/1": "if(x < 0, -log1p(x^2 / (1 + sqrt(1 + x^2)) - x), log1p(x^2 / (1 + sqrt(1 + x^2)) + x))",
    "acosh/1": "log(x + sqrt(x^2 - 1))",
    "atanh/1": "(log1p(x) - log1p(-x)) / 2",
  }),
);

/** mathjs's `tau` and `phi` are left out, since a model is far more likely to mean a parameter. */
const constants = new Map(
  Object.entries({
    e: "exp(1)",
    PI: "pi",
    LN2: "log(2)",
    LN10: "log(10)",
    LOG2E: "1 / log(2)",
    LOG10E: "1 / log(10)",
    SQRT2: "sqrt(2)",
    SQRT1_2: "sqrt(0.5)",
    Infinity: "inf",
  }),
);

const unsupported = (node: math.MathNode): never => refuse(`a model has nothing like mathjs's \`${node.toString()}\``);

function called(callee: string, args: Expression[]): Expression {
  // `simplify` makes sums and products of many operands.
  if (args.length > 2 && (callee === "add" || callee === "multiply"))
    return args.reduce((a, b) => called(callee, [a, b]));
  // In a model, the further arguments of these would be the columns that group the rows.
  if (isGrouped(callee, args)) {
    if (callee !== "sum" && callee !== "mean") refuse(`a model has nothing like mathjs's \`${callee}\``);
    const sum = called("add", args);
    return callee === "sum" ? sum : applied(`x / ${args.length}`, [sum]);
  }
  if (callee === "pow" && args.length === 2 && args[0].type === "call" && print(args[0]) === "exp(1)")
    return called("exp", [args[1]]);
  const formula = formulas.get(`${callee}/${args.length}`);
  return formula ? applied(formula, args) : { type: "call", callee: name(callee), args, span };
}

function expressionOf(node: math.MathNode, variables: readonly string[]): Expression {
  const inner = (child: math.MathNode): Expression => expressionOf(child, variables);
  if (math.isParenthesisNode(node)) return inner(node.content);
  if (math.isSymbolNode(node)) {
    const constant = variables.includes(node.name) ? undefined : constants.get(node.name);
    return constant ? applied(constant, []) : name(node.name);
  }
  if (math.isConstantNode(node)) {
    const value: unknown = node.value;
    if (typeof value === "string") return { type: "text", value, span };
    const isReal = value !== null && value !== undefined && !math.isUnit(value) && !math.isComplex(value);
    return isReal ? { type: "number", value: Number(value), span } : unsupported(node);
  }
  if (math.isOperatorNode(node) && formulas.has(`${node.fn}/${Math.min(node.args.length, 2)}`))
    return called(node.fn, node.args.map(inner));
  if (math.isFunctionNode(node) && math.isSymbolNode(node.fn)) return called(node.fn.name, node.args.map(inner));
  if (math.isConditionalNode(node)) return called("if", [node.condition, node.trueExpr, node.falseExpr].map(inner));
  if (math.isRelationalNode(node)) {
    const operands = node.params.map(inner);
    const tests = node.conditionals.map((test, i) => called(test, operands.slice(i, i + 2)));
    return tests.reduce((a, b) => called("and", [a, b]));
  }
  if (!math.isAccessorNode(node)) return unsupported(node);
  const [target, indices] = [inner(node.object), node.index.dimensions.map(inner)];
  if (target.type !== "name") return unsupported(node);
  return node.index.dotNotation ? name(`${target.name}.${node.name}`) : { type: "index", target, indices, span };
}

const statementsOf = (node: math.MathNode): math.MathNode[] =>
  math.isBlockNode(node) ? node.blocks.map((block) => block.node) : [node];

/** `variables`, and the names that the node defines. */
function knownNames(node: math.MathNode, variables: readonly string[]): string[] {
  checkNode(node);
  checkNames(variables, "variables");
  return [...variables, ...statementsOf(node).flatMap((each) => (math.isAssignmentNode(each) ? [each.name] : []))];
}

/** The names that may be mathjs's own, or else parameters. */
export const ambiguitiesIn = (node: math.MathNode, variables: readonly string[]): Ambiguity[] =>
  ambiguities(node, knownNames(node, variables));

/**
 * The model text of a mathjs node. In a block, assignments become definitions and functions, and each other expression
 * a `loglik`. `variables` names those that mathjs would take for a constant or a unit, such as `e`.
 */
export function fromMathjs(node: math.MathNode, variables: readonly string[] = []): string {
  for (const { name, reason, otherwise } of ambiguitiesIn(node, variables))
    refuse(
      `\`${name}\` ${reason}`,
      `if it is a parameter or a column, name it among the \`variables\`; if not, ${otherwise}`,
    );
  const bound = knownNames(node, variables);
  const statementOf = (each: math.MathNode): string => {
    if (math.isFunctionAssignmentNode(each)) {
      const body = expressionOf(each.expr, [...bound, ...each.params]);
      return print({ type: "function", name: name(each.name), parameters: each.params.map(name), body, span });
    }
    if (math.isAssignmentNode(each) && !each.index)
      return print({ type: "definition", name: name(each.name), value: expressionOf(each.value, bound), span });
    const value = expressionOf(each, bound);
    return print(each === node ? value : { type: "loglik", value, clauses: [], span });
  };
  return statementsOf(node).map(statementOf).join("\n");
}
