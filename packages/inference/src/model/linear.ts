/** `linear(b, x1, log(x2), g, "z*")`: a coefficient for each term, and for each level but the first of a factor. */
import { type Expr, mul, productOf, sumOf, variesByRow } from "@thetahat/autodiff";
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
import type { Parameter } from "./parameter.ts";
import type { Scope } from "./scope.ts";

interface Member {
  /** The parameter in each row, or the number that the caller fixed it at. */
  coefficient: Expr;
  parameter?: Parameter;
  /** For a factor, the text before and after a level's label in the coefficient's name. */
  around?: [string, string];
}

/** The coefficients that share one name. A term that stands in two calls has the same coefficient in both. */
export class Family {
  readonly members: Map<string, Member> = new Map();
  /** The columns that each pattern matched in the fitted data, which later expressions keep to. */
  readonly matches: Map<string, readonly string[]> = new Map();

  get firstLabel(): string {
    return [...this.members.keys()][0];
  }

  member(label: string | undefined, node: Index, scope: Scope): Expr {
    const [index] = node.indices;
    const plain = this.members.get(label ?? textOf(index));
    if (plain && !plain.around) return plain.coefficient;
    // "g=a * x" also starts as the levels of `g` alone do, so the longest ending wins.
    const [match] = [...this.members.values()]
      .filter(({ around }) => around && label?.startsWith(around[0]) && label.endsWith(around[1]))
      .sort((a, b) => String(b.around).length - String(a.around).length);
    if (label && match?.parameter && match.around) {
      const [before, after] = match.around;
      return match.parameter.level(label.slice(before.length, label.length - after.length), scope.placeOf(index));
    }
    const labels = [...this.members].map(([key, { around }]) => around?.join("…") ?? key);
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

/** The column and any chosen base level, if this is `factor(g)`, `factor(g, "base")` or a column of text. */
function categorical(node: Expression, scope: Scope): { column: Expression; base?: string } | undefined {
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
    if (definition) for (const used of freeNames(definition.value)) found.add(used);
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

export function linearPredictor(call: Call, scope: Scope): Expr {
  scope.checkArity(call, { parameters: ["b", "x1"], variadic: true });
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
  const family = cached(names.families, head.name, () => new Family());
  const seen = new Set<string>();

  const termOf = (node: Expression): Expr => {
    const parts = factorsOf(node);
    const [first, second] = parts.flatMap((part) => categorical(part, scope) ?? []);
    const column: Expression | undefined = first?.column;
    if (second)
      scope.refuse(
        node,
        "`linear` does not cross two factors",
        `give each pair of levels a parameter: c[${textOf(column)}, ${textOf(second.column)}]`,
      );
    const numeric = parts.filter((part) => !categorical(part, scope));
    const value = column
      ? productOf(numeric.map((part) => scope.dataOnly(part, "a term of `linear`")))
      : scope.dataOnly(node, "a term of `linear`");
    if (!column && !variesByRow(value))
      scope.refuse(node, "a term of `linear` needs a column", "add the intercept outside: a + linear(b, ...)");
    const around: Member["around"] = column && [
      `${textOf(column)}=`,
      numeric.map((part) => ` * ${textOf(part)}`).join(""),
    ];
    const key = around?.join("") ?? textOf(node);
    if (seen.has(key)) scope.refuse(node, `\`${textOf(node)}\` stands twice in \`linear\``);
    seen.add(key);
    const { coefficient } = cached(family.members, key, (): Member => {
      if (names.finished)
        scope.refuse(node, `the model has no coefficient of \`${head.name}\` for \`${textOf(node)}\``);
      const name = `${head.name}[${around?.[0].slice(0, -1).concat(around[1]) ?? key}]`;
      const fixed = names.fixed(name) ?? names.fixed(head.name);
      if (fixed && around && fixed.value !== 0)
        scope.refuse(node, `\`${name}\` stands for the contrasts of a factor, and they can be fixed only at 0`);
      const factor = column && scope.factor([column]);
      if (fixed) return { coefficient: fixed, around };
      const levelName = around && ((label: string): string => `${head.name}[${around.join(label)}]`);
      const levels = factor && { factor, base: first.base ?? (true as const), levelName };
      const range = scope.fixedRange(declaration?.range);
      const parameter = names.add({ name, place: scope.placeOf(node), range, declared: true, ...levels }, scope);
      if (declaration) parameter.start = names.startOf(declaration, scope);
      return { coefficient: factor ? scope.gather(parameter) : parameter.variable, parameter, around };
    });
    return mul(coefficient, value);
  };
  return sumOf(expanded(terms, family, scope).map(termOf));
}
