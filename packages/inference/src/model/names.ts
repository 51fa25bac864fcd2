import {
  constant,
  constants,
  type Expr,
  hasParameter,
  type Interval,
  intersect,
  isEmpty,
  reals,
  variesByRow,
} from "@thetahat/autodiff";
import {
  type Declaration,
  type Definition,
  type Equation,
  freeNames,
  type Name,
  type Report,
  type Statement,
} from "@thetahat/parser";
import { rangeText } from "../base/wording.ts";
import { Recursions } from "./across/recursions.ts";
import { refuseCycle } from "./callables.ts";
import { pairFactorOf } from "./correlation/other.ts";
import { fixLevels } from "./fixed-levels.ts";
import type { Family } from "./linear.ts";
import type { Report as DerivedReport } from "./model.ts";
import { DifferentialEquations } from "./ode/equations.ts";
import { Parameter, type ParameterOptions } from "./parameter.ts";
import type { Scope } from "./scope.ts";

/** What the caller settles about names, beside the text. */
export interface Settings {
  /** Numbers for names, whether the text has them as parameters or leaves them open. */
  constants: ReadonlyMap<string, number>;
  /** The ranges that slots and priors give parameters, which an earlier pass over the model found. */
  impliedRanges: ReadonlyMap<string, Interval>;
  /** By parameter, the labels of the levels that `constants` name, which that pass found too. */
  fixedLevels?: ReadonlyMap<string, readonly string[]>;
}

/** The names of a model that stand for values: its definitions and its parameters. */
export class Names {
  readonly parameters: Map<string, Parameter> = new Map();
  /** The coefficients of each `linear(b, …)`, by `b`. */
  readonly families: Map<string, Family> = new Map();
  readonly declarations: Map<string, Declaration> = new Map();
  readonly definitions: Map<string, Definition | Report | Equation> = new Map();
  /** Names that `correlated` reports in terms of other parameters. */
  readonly derived: Map<string, DerivedReport> = new Map();
  /** The names on the left of a `~`. */
  readonly withPriors: Set<string> = new Set();
  /** The weights of the statements, as written. */
  readonly weights: Set<Expr> = new Set();
  readonly constantsUsed: Set<string> = new Set();
  /** Whether a name that is nothing else may still become a parameter. */
  open = true;
  /** Set once the model is read. Later expressions about it can add nothing. */
  finished = false;
  private readonly values = new Map<string, Expr>();
  readonly recursions: Recursions = new Recursions(this.values);
  readonly equations: DifferentialEquations = new DifferentialEquations(this.values);
  private readonly inProgress: string[] = [];

  constructor(readonly settings: Settings) {}

  /** Notes every defined and declared name, and refuses one that is given two meanings. */
  collect(statements: readonly Statement[], scope: Scope): void {
    this.recursions.collect(statements);
    const lines = new Map<string, number>();
    const claim = (node: Name): string => {
      const { name, span } = node;
      if (lines.has(name))
        scope.refuse(node, `\`${name}\` already has a meaning, from line ${lines.get(name)}`, "use another name");
      lines.set(name, span.line);
      return name;
    };
    for (const statement of statements) {
      if (statement.type === "definition" || statement.type === "report" || statement.type === "equation")
        this.definitions.set(claim(statement.name), statement);
      if (statement.type === "random") for (const { name } of statement.effects) claim(name);
      if (statement.type === "distributed" && statement.left.type === "name") this.withPriors.add(statement.left.name);
      if (statement.type !== "param") continue;
      this.open = false;
      for (const declaration of statement.declarations) this.declarations.set(claim(declaration.name), declaration);
    }
    this.equations.collect(statements, scope);
  }

  /** Makes a parameter, within the range that its uses imply. */
  add(options: ParameterOptions, scope: Scope): Parameter {
    const implied = this.settings.impliedRanges.get(options.name) ?? reals;
    const parameter = new Parameter({ ...options, range: intersect(options.range, implied) });
    if (isEmpty(parameter.range)) {
      const reason = isEmpty(implied)
        ? "no value suits all of its uses"
        : `it is declared ${rangeText(options.range)}, but its use needs it ${rangeText(implied)}`;
      scope.refuse(options.place, `\`${options.name}\` has no possible value: ${reason}`);
    }
    fixLevels(parameter, this);
    this.parameters.set(options.name, parameter);
    return parameter;
  }

  /** The value of a definition. Those that it uses are settled first, by a loop, since a chain may be thousands long. */
  define(name: string, scope: Scope): Expr {
    const base = this.inProgress.length;
    const waiting: string[][] = [];
    const enter = (next: string): void => {
      const { value, name: at } = this.definitions.get(next) as Definition;
      if (this.inProgress.includes(next)) {
        const hint = scope.data.column(next)
          ? `it is also a column: give the definition another name, such as \`${next}2\``
          : `a definition may read its own \`lag\` if it has a start: ${next} = ... start 0`;
        refuseCycle(at, this.inProgress, scope, hint);
      }
      this.inProgress.push(next);
      // A few definitions are quicker to settle by recursion, as they are met.
      waiting.push(this.definitions.size > 20 ? freeNames(value).filter((used) => this.definitions.has(used)) : []);
    };
    const visit = (next: string): void => {
      this.recursions.settle(next, scope);
      if (!this.values.has(next)) enter(next);
    };
    visit(name);
    while (this.inProgress.length > base) {
      const next = waiting[waiting.length - 1].pop();
      if (next === undefined) {
        const current = this.inProgress[this.inProgress.length - 1];
        const { value } = this.definitions.get(current) as Definition;
        const defined = scope.atTopLevel(() => scope.valueOrDistribution(value));
        this.values.set(current, defined);
        this.inProgress.pop();
        waiting.pop();
      } else visit(next);
    }
    return this.values.get(name) as Expr;
  }

  /** A caller's number for a name, if there is one. */
  fixed(name: string): Expr | undefined {
    const value = this.settings.constants.get(name);
    if (value === undefined) return undefined;
    this.constantsUsed.add(name);
    return constant(value);
  }

  lookUp(node: Name, scope: Scope): Expr {
    const { name } = node;
    const fixed = this.fixed(name) ?? this.derived.get(name)?.value;
    if (fixed) return fixed;
    if (this.definitions.has(name)) return this.define(name, scope);
    const first = this.families.get(name)?.firstLabel;
    if (this.families.has(name))
      scope.refuse(node, `\`${name}\` is a set of coefficients`, `name one, as in \`${name}["${first}"]\``);
    const parameter = this.parameter(name, scope);
    if (parameter?.factor)
      scope.refuse(
        node,
        `\`${name}\` has a value for each level of \`${parameter.factor.name}\``,
        `write \`${name}[${parameter.factor.name}]\`, or name one level in the brackets`,
      );
    if (parameter) return parameter.variable;
    const builtIn = constants.has(name) ? constant(constants.get(name) as number) : undefined;
    return scope.data.column(name) ?? builtIn ?? this.undeclared(node, scope).variable;
  }

  /** The parameter of a name, if it has one. A declared one is made on first use. */
  parameter(name: string, scope: Scope): Parameter | undefined {
    const declaration = this.declarations.get(name);
    if (!declaration || this.parameters.has(name)) return this.parameters.get(name);
    if (this.inProgress.includes(name))
      scope.refuse(declaration, `the declaration of \`${name}\` uses \`${name}\` itself`);
    this.inProgress.push(name);
    const { by, base } = declaration;
    if (base && !by.length)
      scope.refuse(base, `\`base\` picks a level, but \`${name}\` has none`, `declare it as \`${name}[column]\``);
    const factor = by.length ? scope.atTopLevel(() => scope.factor(by)) : undefined;
    const label = base && scope.label(base);
    const range = scope.atTopLevel(() => scope.fixedRange(declaration.range));
    const place = scope.placeOf(declaration.name);
    const parameter = this.add({ name, place, range, factor, declared: true, base: label }, scope);
    parameter.start = this.startOf(declaration, scope);
    this.inProgress.pop();
    return parameter;
  }

  startOf({ start }: Declaration, scope: Scope): Expr | undefined {
    const value = start && scope.atTopLevel(() => scope.number(start));
    if (start && value && (hasParameter(value) || variesByRow(value)))
      scope.refuse(start, "a start must be one number", "it may use the data through `mean(...)`, but no parameter");
    return value;
  }

  /** Makes a parameter of a name that is nothing else, unless it looks like a misspelling. */
  undeclared(node: Name, scope: Scope, factor?: Expr): Parameter {
    const { name } = node;
    if (this.finished) {
      const hint = "a target can use only the model's own names";
      scope.refuseName(name, node, "is not a parameter, a definition or a column", hint);
    }
    if (!this.open && !pairFactorOf(factor))
      scope.refuseName(name, node, "is not a column, a definition or a declared parameter", "declare it with `param`");
    const lower = name.toLowerCase();
    // `sex[Sex]` is the usual way to name a factor's effects, and its brackets show that it is no column.
    const column = factor
      ? undefined
      : scope.data.ask((columns) => columns.names.find((other) => other.toLowerCase() === lower));
    if (column !== undefined) {
      scope.refuse(
        node,
        `\`${name}\` differs from the column \`${column}\` only in letter case`,
        `write \`${column}\`, or declare the parameters with \`param\` if it is one`,
      );
    }
    return this.add({ name, place: scope.placeOf(node), range: reals, factor, declared: false }, scope);
  }
}
