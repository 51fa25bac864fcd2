import {
  type Callable,
  closed,
  DATA_SCALAR,
  type Expr,
  eq,
  hasParameter,
  type Interval,
  interval,
  isConstant,
  isEmpty,
  isVariable,
  ne,
  reals,
  Translator,
  variable,
  variablesOf,
  variesByRow,
} from "@thetahat/autodiff";
import {
  type Binary,
  type Call,
  type Expression,
  type Index,
  type Name,
  type Place,
  printExpression,
  type Range,
  type TextLiteral,
} from "@thetahat/parser";
import { limits } from "../base/limits.ts";
import { grouped, suggestion } from "../base/wording.ts";
import type { Applied } from "../distributions/index.ts";
import type { Columns } from "../table/columns.ts";
import { joinLabels } from "../table/derived.ts";
import { CountedRows } from "./across/group-sums.ts";
import type { Callables, Origin } from "./callables.ts";
import { DataVariables, isRowData, sourceOf } from "./data-variables.ts";
import { adviceOnForeign, distributionCall, namesDistribution } from "./distribution-calls.ts";
import { valueInRows, valueOfLevel } from "./fixed-levels.ts";
import { forms } from "./forms.ts";
import type { DistributionUse } from "./model.ts";
import type { Names } from "./names.ts";
import { type Parameter, referenceOf } from "./parameter.ts";

// Text and distributions pass through definitions and arguments as variables that stand in for them.
const aliases = new WeakMap<Expr, Applied>();
const texts = new WeakMap<Expr, { label: string; place: Place }>();

/** The functions that share a name with a distribution. */
const namesakes = new Map([
  ["gamma", "the gamma function is exp(lgamma(x))"],
  ["beta", "the beta function is exp(lbeta(a, b))"],
  ["logistic", "the logistic function is invlogit(x)"],
]);

/** Gives the names in a model's expressions their meanings: columns, definitions, parameters, functions. */
export class Scope extends Translator {
  /** Every distribution that an expression has used so far. */
  readonly uses: DistributionUse[] = [];
  private locals: ReadonlyMap<string, Expr> = new Map();
  private readonly topOrigin: Origin;
  private depth = 0;
  private operations = 0;

  constructor(
    source: string,
    readonly names: Names,
    readonly callables: Callables,
    readonly data: DataVariables,
    readonly counted: CountedRows = new CountedRows(),
  ) {
    super({ source });
    this.topOrigin = this.origin;
  }

  /** A scope for a further expression about a finished model. It may read other columns, but makes no parameter. */
  extend(source: string, columns: Columns): Scope {
    return new Scope(source, this.names, this.callables, new DataVariables(columns, this.data), this.counted);
  }

  /** Reads the body of a function or a distribution, which may be from another file. */
  within<T>(locals: ReadonlyMap<string, Expr>, origin: Origin, read: () => T): T {
    const outer = { locals: this.locals, origin: this.origin };
    Object.assign(this, { locals, origin });
    try {
      return read();
    } finally {
      Object.assign(this, outer);
    }
  }

  withLocal<T>(name: string, value: Expr, read: () => T): T {
    return this.within(new Map([...this.locals, [name, value]]), this.origin, read);
  }

  /** What a name stands for already, with no parameter made of it. */
  meaningIfAny(node: Name): Expr | undefined {
    const { parameters, declarations } = this.names;
    const isKnown = this.isDefined(node) || [parameters, declarations].some((own) => own.has(node.name));
    return isKnown ? this.translate(node) : this.data.column(node.name);
  }

  /** Drops what was read with stand-ins that are now gone: the uses of distributions, and the calls of functions. */
  forget(isStale: (expr: Expr) => boolean): void {
    const kept = this.uses.filter(({ result, applied }) => ![result, ...applied.args].some(isStale));
    this.uses.splice(0, Infinity, ...kept);
    this.callables.forget();
  }

  atTopLevel<T>(read: () => T): T {
    return this.within(new Map(), this.topOrigin, read);
  }

  override translate(node: Expression): Expr {
    if (++this.depth > limits.nesting)
      this.refuse(node, `brackets, calls and definitions are nested more than ${limits.nesting} deep here`);
    this.count(node);
    try {
      const value = super.translate(node);
      return this.depth === 1 ? this.counted.own(value) : value;
    } finally {
      this.depth--;
    }
  }

  private count(node: Expression): void {
    if (++this.operations <= limits.operations) return;
    this.refuse(node, `the model grows past ${grouped(limits.operations)} operations once its functions are expanded`);
  }

  /** A definition, or an argument of a user's function, may be a distribution. */
  valueOrDistribution(node: Expression): Expr {
    if (!namesDistribution(node, this)) return this.translate(node);
    const standIn = variable(node.callee.name, reals, DATA_SCALAR);
    aliases.set(standIn, distributionCall(node, this));
    return standIn;
  }

  override number(node: Expression): Expr {
    return this.checkNumber(this.translate(node), node);
  }

  private checkNumber(value: Expr, node: Expression): Expr {
    const text = texts.get(value);
    if (text)
      this.refuse(
        node,
        `the text "${text.label}" is not a number`,
        "text can only be compared with a column, by == or !=",
      );
    if (aliases.has(value))
      this.refuse(
        node,
        `\`${value.name}(...)\` is a distribution, not a number`,
        "use it in logpdf, cdf, quantile, mean or variance",
      );
    return value;
  }

  /** An expression that may use columns but no parameter. */
  dataOnly(node: Expression, role: string): Expr {
    const value = this.number(node);
    if (hasParameter(value)) this.refuseParameterIn(value, node, `${role} can use only the data`);
    return value;
  }

  refuseParameterIn(value: Expr, node: Expression, rule: string): never {
    const culprit = variablesOf([value]).find(hasParameter) as Expr;
    const { name, declared, place } = referenceOf(culprit)?.parameter ?? { name: culprit.name, declared: true };
    if (!declared && place && place.span.start >= node.span.start && place.span.end <= node.span.end)
      this.refuseName(name, place, "is not a column", rule);
    if (referenceOf(culprit)?.parameter.random)
      this.refuse(
        node,
        `${rule}, but this has the random effect \`${name}\` in it`,
        `for parameters that differ by class, write if(${culprit.name} == 1, a, b)`,
      );
    return this.refuse(node, `${rule}, but this has the parameter \`${name}\` in it`);
  }

  /** Refuses a name, and suggests a known one if any is near. */
  refuseName(name: string, at: Pick<Place, "span">, fault: string, otherwise: string): never {
    const { definitions, declarations, parameters } = this.names;
    const known = [...this.data.names(), ...definitions.keys(), ...declarations.keys(), ...parameters.keys()];
    return this.refuse(at, `\`${name}\` ${fault}`, suggestion(name, known) ?? otherwise);
  }

  private isDefined({ name }: Name): boolean {
    return this.locals.has(name) || this.names.definitions.has(name);
  }

  isTextColumn(name: string): boolean {
    if (this.names.definitions.has(name) || !this.data.column(name)) return false;
    return this.data.ask((columns) => columns.isText(name));
  }

  distribution(node: Expression): Applied {
    const named = node.type === "name" && this.isDefined(node);
    const alias = named ? aliases.get(this.translate(node)) : undefined;
    if (alias) return alias;
    if (node.type !== "call")
      this.refuse(node, "a distribution belongs here", "write one with its arguments, such as `normal(mu, sigma)`");
    return distributionCall(node, this);
  }

  isDistribution(node: Expression): boolean {
    return node.type === "name" ? aliases.has(this.translate(node)) : namesDistribution(node, this);
  }

  factor(parts: readonly Expression[]): Expr {
    return this.data.factor(parts.map((part) => this.levelsFrom(part)));
  }

  private levelsFrom(node: Expression): Expr {
    const rule = "levels come from a column";
    // A column wins here over a parameter of the same name, so that `param herd[herd]` works.
    if (node.type === "name" && !this.isDefined(node))
      return this.data.column(node.name) ?? this.refuseName(node.name, node, "is not a column", rule);
    const value = this.counted.all(this.dataOnly(node, "a factor"));
    return variesByRow(value) ? value : this.refuse(node, `${rule}, and this has none in it`);
  }

  /** A parameter's value in each row, at the row's level of a factor. */
  gather(parameter: Parameter, factor = parameter.factor as Expr): Expr {
    return parameter.gather(factor, this.data.positions(factor));
  }

  /** The label that text or a number stands for, or `undefined` if the expression is anything else. */
  labelIfAny(node: Expression): string | undefined {
    if (node.type === "name" && !this.isDefined(node) && !this.names.settings.constants.has(node.name))
      return undefined;
    const value = this.translate(node);
    return texts.get(value)?.label ?? (isConstant(value) ? (this.numeralAt(node) ?? String(value.value)) : undefined);
  }

  /** A plain number as it is written, since the levels 1.10 and 1.1 differ. */
  protected numeralAt(node: Expression): string | undefined {
    const { source, span } = this.placeOf(node);
    const written = source.slice(span.start, span.end);
    return written && Number(written) === Number(printExpression(node)) ? written : undefined;
  }

  label(node: Expression): string {
    return this.labelIfAny(node) ?? this.refuse(node, "a level is text in quotes or a number");
  }

  /** A range whose ends must be plain numbers. */
  fixedRange(range: Range | undefined): Interval {
    if (!range) return reals;
    const end = (side: Range["lower"], otherwise: number): number => {
      const value = side && this.number(side.value);
      if (side && value && !(isConstant(value) && !Number.isNaN(value.value)))
        this.refuse(side.value, "the end of this range must be a number, with no column or parameter in it");
      return value?.value ?? otherwise;
    };
    const { lower, upper } = range;
    const result = interval(end(lower, -Infinity), end(upper, Infinity), !lower?.closed, !upper?.closed);
    return isEmpty(result) || result.lo === result.hi
      ? this.refuse(range, "this range is empty: its lower end must be below its upper end")
      : result;
  }

  protected override name(node: Name): Expr {
    return this.locals.get(node.name) ?? this.names.lookUp(node, this);
  }

  protected override text(node: TextLiteral): Expr {
    const standIn = variable(node.value, closed(0, 0), DATA_SCALAR);
    texts.set(standIn, { label: node.value, place: this.placeOf(node) });
    return standIn;
  }

  protected override binary(node: Binary, left: Expr, right: Expr): Expr {
    this.count(node);
    const compared = node.operator === "==" || node.operator === "!=" ? this.comparable(node, left, right) : undefined;
    if (compared) return (node.operator === "==" ? eq : ne)(...compared);
    return super.binary(node, this.checkNumber(left, node.left), this.checkNumber(right, node.right));
  }

  /** The two sides as codes, if they are labels. */
  private comparable(node: Binary, left: Expr, right: Expr): [Expr, Expr] | undefined {
    const leftText = texts.get(left);
    const text = leftText ?? texts.get(right);
    if (text) return this.codesFor(leftText ? right : left, leftText ? node.right : node.left, text.label, text.place);
    for (const [i, at] of [node.left, node.right].entries())
      if (at.type === "name" && referenceOf([left, right][i])?.parameter.declared === false)
        this.refuseName(at.name, at, "is not a column", `if it is text, put it in quotes: "${at.name}"`);
    const isText = (operand: Expr): boolean =>
      isVariable(operand) &&
      isRowData(operand) &&
      sourceOf(operand).columns.some((name) => this.data.ask((columns) => columns.isText(name)));
    if (!isText(left) || !isText(right)) return undefined;
    const factor = this.data.factor([left]);
    return [factor, this.data.recoded(this.data.factor([right]), factor)];
  }

  /** A column's codes, and the code of one of its labels. */
  codesFor(column: Expr, node: Expression, label: string, place: Place): [Expr, Expr] {
    if (hasParameter(column)) this.refuseParameterIn(column, node, "text can be compared only with a column");
    if (!variesByRow(column)) this.refuse(node, "text can be compared only with a column");
    const factor = this.data.factor([column]);
    return [factor, this.data.code(factor, label, place)];
  }

  protected override index(node: Index): Expr {
    const { target, indices } = node;
    const { name } = target;
    const labels = indices.map((index) => this.labelIfAny(index));
    const label = labels.includes(undefined) ? undefined : joinLabels(labels as string[]);
    const family = this.names.families.get(name);
    if (family) return family.member(label, node, this);
    const fixed = this.names.fixed(name);
    if (fixed) return fixed;
    if (this.isDefined(target)) this.refuse(target, `\`${name}\` has no levels: only a parameter can have them`);
    const known = this.names.parameter(name, this);
    if (known ? !known.factor : label !== undefined)
      this.refuse(target, `\`${name}\` has no levels`, `declare it with its column: \`param ${name}[column]\``);
    if (known && label !== undefined) return valueOfLevel(known, label, this.placeOf(indices[0]));
    if (labels.some((part) => part !== undefined))
      this.refuse(node, "the brackets take either columns or levels, not some of each");
    const factor = this.factor(indices);
    return valueInRows(known ?? this.names.undeclared(target, this, factor), factor, this);
  }

  protected override call(node: Call): Expr {
    const { name } = node.callee;
    const own = this.callables.call(node, this);
    if (own) return own;
    const form = forms.get(name);
    if (form) {
      this.checkArity(node, form);
      return form.read(node, this);
    }
    if (namesDistribution(node, this)) {
      const hint = namesakes.get(name) ?? `use it after ~, or as in logpdf(${name}(...), x)`;
      this.refuse(node.callee, `\`${name}\` is a distribution, not a function`, hint);
    }
    if (!this.callable(name)) this.refuseUnknownFunction(node);
    return super.call(node);
  }

  hasFunction(name: string): boolean {
    return this.callableNames().includes(name);
  }

  private refuseUnknownFunction({ callee }: Call): never {
    const foreign = adviceOnForeign(callee.name, true);
    if (foreign) this.refuse(callee, `no function is called \`${callee.name}\``, foreign);
    // As in `Dose (M)`, where the data is not at hand to say so.
    const isSpaced = this.origin.source[callee.span.end] === " ";
    const hint = isSpaced ? "a column's name with a space or brackets in it goes in backticks" : undefined;
    return this.refuseUnknown(callee, "function", this.callableNames(), hint);
  }

  protected override callable(name: string): Callable | undefined {
    return this.callables.primitive(name) ?? super.callable(name);
  }

  protected override callableNames(): string[] {
    return [...super.callableNames(), ...forms.keys(), ...this.callables.functionNames()];
  }
}
