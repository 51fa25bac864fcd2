/** `linear(b, x1, log(x2), g, "z*")`: a coefficient for each term, and for each level but the first of a factor. */

import { type Expr, mul, ONE, sumOf, variesByRow } from "@thetahat/autodiff";
import {
  type Call,
  type Expression,
  freeNames,
  type Index,
  nearestName,
  parse,
  printExpression,
} from "@thetahat/parser";
import { cached } from "../base/cached.ts";
import { limits } from "../base/limits.ts";
import { grouped, listed } from "../base/wording.ts";
import { readsOther } from "./correlation/other.ts";
import { Crossing, prefixesOf, textsBetween } from "./crossing.ts";
import { valueInRows, valueOfLevel } from "./fixed-levels.ts";
import { described } from "./node-names.ts";
import type { Parameter } from "./parameter.ts";
import type { Scope } from "./scope.ts";
import { splineBasis, splineKnots } from "./spline.ts";

interface Member {
  /** The parameter in each row, or the number that the caller fixed it at. */
  coefficient: Expr;
  parameter?: Parameter;
  /** The name of its whole term, such as `b[spline(x, 4)]`. */
  term: string;
  /** For factors, the text before and after the parameter's level in a coefficient's label. */
  around?: [string, string];
  /** For factors, the text round each one's level. */
  pieces?: string[];
}

/** The coefficients that share one name. A term that stands in two calls has the same coefficient in both. */
export class Family {
  readonly members: Map<string, Member> = new Map();
  /** The columns that each pattern matched in the fitted data, which later expressions keep to. */
  readonly matches: Map<string, readonly string[]> = new Map();
  /** The knots of each spline. A second call, as with another x through a function, keeps those of the first. */
  readonly knots: Map<string, Expr[]> = new Map();

  constructor(readonly name: string) {}

  get firstLabel(): string {
    return [...this.members.keys()][0];
  }

  /** The parameters that a name stands for, if it is the family's own or that of one of its terms. */
  parametersOf(name: string): Parameter[] {
    return [...this.members.values()].flatMap(({ parameter, term }) =>
      parameter && (name === this.name || name === term) ? parameter : [],
    );
  }

  /** The parameter and its level, if this is the label of a factor's coefficient. */
  levelNamed(label: string): [Parameter, level: string] | undefined {
    // "g=a * x" also starts as the levels of `g` alone do, so the match with the most fixed text wins.
    const [match] = [...this.members.values()]
      .filter(({ pieces }) => pieces && textsBetween(label, pieces))
      .sort((a, b) => String(b.pieces).length - String(a.pieces).length);
    if (!match?.parameter || !match.around) return undefined;
    const [before, after] = match.around;
    return [match.parameter, label.slice(before.length, label.length - after.length)];
  }

  member(label: string | undefined, node: Index, scope: Scope): Expr {
    const [index] = node.indices;
    const plain = this.members.get(label ?? textOf(index));
    if (plain && !plain.around) return plain.coefficient;
    const level = label && this.levelNamed(label);
    if (level) return valueOfLevel(...level, scope.placeOf(index));
    const labels = [...this.members].map(([key, { pieces }]) => pieces?.join("…") ?? key);
    const near = label && nearestName(label, labels);
    const all = listed(labels.map((known) => `"${known}"`));
    const hint = near ? `did you mean "${near}"?` : `its coefficients are ${all}`;
    return scope.refuse(node, `\`${node.target.name}\` has no coefficient for ${printExpression(index)}`, hint);
  }
}

function factorsOf(node: Expression): Expression[] {
  const found: Expression[] = [];
  let rest = node;
  for (; rest.type === "binary" && rest.operator === "*"; rest = rest.left) found.unshift(rest.right);
  return [rest, ...found];
}

interface Categorical {
  column: Expression;
  base?: string;
}

/** The column and any chosen base level, if this is `factor(g)`, `factor(g, "base")` or a column of text. */
function categorical(node: Expression, scope: Scope): Categorical | undefined {
  if (node.type === "call" && node.callee.name === "factor") {
    const [column, base] = node.args;
    if (!column || node.args.length > 2)
      scope.refuse(
        node,
        "`factor` takes a column, and then its base level if that is not the first",
        'write factor(g) or factor(g, "control")',
      );
    return { column, base: base && scope.label(base) };
  }
  if (node.type !== "name" || !scope.isTextColumn(node.name)) return undefined;
  if (!scope.names.finished) scope.data.ask((columns) => columns.has(node.name) && columns.checkFactor(node.name));
  return { column: node };
}

/** The names that make up the responses, their censoring and their weights, none of which predicts the response. */
function outcomeNames(source: string, { names }: Scope): Set<string> {
  const parts = parse(source).statements.flatMap((statement) =>
    statement.type === "distributed"
      ? [statement.left, ...statement.clauses.filter(({ type }) => type !== "where")]
      : [],
  );
  const found = new Set(parts.flatMap((part) => freeNames(part)));
  for (const name of found) {
    const definition = names.definitions.get(name);
    if (definition && "value" in definition) for (const used of freeNames(definition.value)) found.add(used);
  }
  return found;
}

/** A pattern such as "x*" stands for the columns that it matches, but for the outcomes. */
function matching(node: Expression & { type: "text" }, family: Family, scope: Scope): readonly string[] {
  const known = family.matches.get(node.value);
  if (known) return known;
  const parts = node.value.split(/\*+/).map((part) => part.replace(/[^\w]/g, "\\$&"));
  const pattern = new RegExp(`^${parts.join(".*")}$`);
  const outcomes = scope.names.finished ? new Set() : outcomeNames(scope.placeOf(node).source, scope);
  const names = scope.data.names().filter((name) => pattern.test(name) && !outcomes.has(name));
  if (!names.length)
    scope.refuse(node, `no predictor's column matches "${node.value}"`, "* stands for any run of characters");
  if (names.length > limits.denseParameters)
    scope.refuse(
      node,
      `"${node.value}" matches ${grouped(names.length)} columns, and the limit is ${grouped(limits.denseParameters)}`,
    );
  if (!scope.names.finished) family.matches.set(node.value, names);
  return names;
}

/** The terms with each pattern written out. It leaves out a column that the call has already, plain or as a factor. */
function expanded(terms: readonly Expression[], family: Family, scope: Scope): Expression[] {
  const taken = new Set(terms.map((term) => textOf(categorical(term, scope)?.column ?? term)));
  return terms.flatMap((term): Expression[] => {
    if (term.type !== "text") return [term];
    const names = matching(term, family, scope).filter((name) => !taken.has(name));
    for (const name of names) taken.add(name);
    return names.map((name) => ({ type: "name", name, span: term.span }));
  });
}

const textOf = (node: Expression): string => (node.type === "name" ? node.name : printExpression(node));

const isSpline = (node: Expression, scope: Scope): node is Call =>
  node.type === "call" && node.callee.name === "spline" && !scope.callables.hasFunction("spline");

/** One column of the design, or what multiplies a factor's. */
interface Regressor {
  labels: string[];
  value: Expr;
}

function splineRegressors(node: Call, family: Family, scope: Scope): Regressor[] {
  scope.checkArity(node, { parameters: ["x", "df"] });
  const [subject, size] = node.args;
  const [x, { value: df }] = [scope.dataOnly(subject, "a spline"), scope.number(size)];
  if (!(Number.isInteger(df) && df >= 1 && df <= limits.splineCoefficients))
    scope.refuse(
      size,
      `a spline's number of coefficients is a whole number from 1 to ${limits.splineCoefficients}`,
      `write spline(${textOf(subject)}, 4)`,
    );
  const key = `${textOf(node)} ${df}`;
  if (!variesByRow(x) && !family.knots.has(key))
    scope.refuse(subject, "a spline needs a column, and this has none in it");
  const knots = cached(family.knots, key, () =>
    splineKnots(x, df, textOf(subject), scope.placeOf(node)).map((knot, i) =>
      described(knot, `knot ${i + 1} of ${family.name}[${textOf(node)}]`),
    ),
  );
  return splineBasis(x, knots).map((value, i) => ({ labels: [`${textOf(node)}${i + 1}`], value }));
}

/** The product of the parts: one regressor, or one for each choice among the splines' basis functions. */
function regressorsOf(parts: readonly Expression[], family: Family, scope: Scope): Regressor[] {
  let products: Regressor[] = [{ labels: [], value: ONE }];
  for (const part of parts) {
    const own = isSpline(part, scope)
      ? splineRegressors(part, family, scope)
      : [{ labels: [textOf(part)], value: scope.dataOnly(part, "a term of `linear`") }];
    if (products.length * own.length > limits.denseParameters)
      scope.refuse(part, `this product of splines has more than ${grouped(limits.denseParameters)} coefficients`);
    products = products.flatMap((left) =>
      own.map((right) => ({ labels: [...left.labels, ...right.labels], value: mul(left.value, right.value) })),
    );
  }
  return products;
}

/** A term's factors as a parameter's levels. A crossed factor that names no base takes that of its own term among `terms`. */
function levelsOf(
  factors: readonly Categorical[],
  node: Expression,
  terms: readonly Expression[],
  scope: Scope,
): Pick<Parameter, "factor" | "base"> {
  if (factors.length === 1) return { factor: scope.factor([factors[0].column]), base: factors[0].base ?? true };
  const alone = terms.flatMap((term) => categorical(term, scope) ?? []);
  const parts = factors.map(({ column, base }) => ({
    name: textOf(column),
    factor: scope.factor([column]),
    base: base ?? alone.find((other) => textOf(other.column) === textOf(column))?.base,
  }));
  if (new Set(parts.map(({ factor }) => factor)).size < parts.length)
    scope.refuse(node, "a factor cannot be crossed with itself");
  if (readsOther(parts.map(({ factor }) => factor)))
    scope.refuse(
      node,
      "`linear` does not cross the factors of two rows",
      "give each pair of levels a parameter: r[g, other(g)]",
    );
  const base = new Crossing(parts, scope.placeOf(node), scope.data);
  return { factor: base.factor, base };
}

export function linearPredictor(call: Call, scope: Scope): Expr {
  const [head, ...terms] = call.args;
  const { names } = scope;
  const isTaken = (name: string): boolean =>
    names.definitions.has(name) || (!names.declarations.has(name) && scope.data.column(name) !== undefined);
  if (head.type !== "name" || isTaken(head.name))
    scope.refuse(head, "the first argument of `linear` is a new name for its coefficients", "write linear(b, x1, x2)");
  const declaration = names.declarations.get(head.name);
  if (declaration?.base || declaration?.by.length)
    scope.refuse(
      declaration,
      `\`${head.name}\` takes its levels from \`linear\``,
      'choose a base level there, with factor(g, "control")',
    );
  if (names.finished && !names.families.has(head.name))
    scope.refuse(head, `the model has no \`linear(${head.name}, ...)\``);
  const family = cached(names.families, head.name, () => new Family(head.name));
  const seen = new Set<string>();

  const termOf = (node: Expression): Expr => {
    const parts = factorsOf(node);
    const factors = parts.flatMap((part) => categorical(part, scope) ?? []);
    const numeric = parts.filter((part) => !categorical(part, scope));
    const isPlain = !factors.length && !parts.some((part) => isSpline(part, scope));
    const regressors = regressorsOf(isPlain ? [node] : numeric, family, scope);
    // A function that holds the call may be given a number, once a column has made the coefficients.
    const [{ value: first, labels: firstLabels }] = regressors;
    if (!factors.length && !variesByRow(first) && !family.members.has(firstLabels.join(" * ")))
      scope.refuse(node, "a term of `linear` needs a column", "add the intercept outside: a + linear(b, ...)");
    const columns = factors.map(({ column }) => textOf(column));
    const nameWith = (labels: readonly string[]): string => `${head.name}[${[...columns, ...labels].join(" * ")}]`;
    const term = nameWith(isPlain ? [textOf(node)] : numeric.map(textOf));
    const identity = JSON.stringify([columns.toSorted(), numeric.map(textOf)]);
    if (seen.has(identity)) scope.refuse(node, `\`${textOf(node)}\` stands twice in \`linear\``);
    seen.add(identity);

    const newMember = (name: string, after: string): Member => {
      if (names.finished)
        scope.refuse(node, `the model has no coefficient of \`${head.name}\` for \`${textOf(node)}\``);
      const fixed = names.fixed(name) ?? names.fixed(term) ?? names.fixed(head.name);
      if (fixed && factors.length && fixed.value !== 0)
        scope.refuse(node, `\`${name}\` stands for the contrasts of a factor, and they can be fixed only at 0`);
      const levels = factors.length ? levelsOf(factors, node, terms, scope) : undefined;
      // The label of a cell names its factors already.
      const around: Member["around"] = levels && [columns.length > 1 ? "" : `${columns[0]}=`, after];
      const pieces = levels && [...prefixesOf(columns), after];
      if (fixed) return { coefficient: fixed, term, around, pieces };
      const levelName = around && ((label: string): string => `${head.name}[${around[0]}${label}${after}]`);
      const range = scope.fixedRange(declaration?.range);
      const parameter = names.add(
        { name, place: scope.placeOf(node), range, declared: true, ...levels, levelName },
        scope,
      );
      if (declaration) parameter.start = names.startOf(declaration, scope);
      const coefficient = parameter.factor ? valueInRows(parameter, parameter.factor, scope) : parameter.variable;
      return { coefficient, parameter, term, around, pieces };
    };
    return sumOf(
      regressors.map(({ labels, value }) => {
        const key = [...columns.map((column) => `${column}=`), ...labels].join(" * ");
        const after = labels.map((label) => ` * ${label}`).join("");
        return mul(cached(family.members, key, () => newMember(nameWith(labels), after)).coefficient, value);
      }),
    );
  };
  return sumOf(expanded(terms, family, scope).map(termOf));
}
