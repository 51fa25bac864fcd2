// The grammar's actions: each takes the parts that one rule matched. nearley also runs them on readings that it
// later drops, so none changes its parts, and only those of whole statements may refuse anything.
import { type Lexeme, unquote } from "./lexer.ts";
import { Mistake } from "./mistake.ts";
import type * as Tree from "./tree.ts";

type Expression = Tree.Expression;
type Name = Tree.Name;
type Located = { span: Tree.Span };

/** A list that grows in constant time, last item first. */
type List<Item> = { item: Item; earlier: List<Item> } | null;
type By = [Lexeme, List<Name>, Lexeme];
type Setting = Located & ({ key: "range"; value: Tree.Range } | { key: "start" | "base"; value: Expression });
type Declared = [Name, By | null, List<[Setting]>];

/** A node's own span leaves out the brackets round it; its parent's takes them in. */
const withBrackets = new WeakMap<Located, Tree.Span>();

function cover(from: Located, last: Located): Tree.Span {
  const { start, line, column } = withBrackets.get(from) ?? from.span;
  return { start, end: (withBrackets.get(last) ?? last.span).end, line, column };
}

function toArray<Item>(list: List<Item> | undefined): Item[] {
  const items: Item[] = [];
  for (let link = list; link; link = link.earlier) items.push(link.item);
  return items.reverse();
}

export const empty = (): null => null;

export const first = ([part]: [unknown]): unknown => part;

export function append(parts: unknown[]): List<unknown> {
  return { item: parts[parts.length - 1], earlier: parts.length > 1 ? (parts[0] as List<unknown>) : null };
}

export function name([{ value, span }]: [Lexeme]): Name {
  return { type: "name", name: value.startsWith("`") ? unquote(value) : value, span };
}

export function number([{ value, span }]: [Lexeme]): Tree.NumberLiteral {
  return { type: "number", value: Number(value), span };
}

export function text([{ value, span }]: [Lexeme]): Tree.TextLiteral {
  return { type: "text", value: unquote(value), span };
}

export function bracketed([open, inner, close]: [Lexeme, Expression, Lexeme]): Expression {
  const copy = { ...inner };
  withBrackets.set(copy, cover(open, close));
  return copy;
}

export function index([target, , indices, close]: [Name, Lexeme, List<Expression>, Lexeme]): Tree.Index {
  return { type: "index", target, indices: toArray(indices), span: cover(target, close) };
}

export function call([callee, , args, close]: [Name, Lexeme, List<Expression>, Lexeme]): Tree.Call {
  return { type: "call", callee, args: toArray(args), span: cover(callee, close) };
}

export function unary([sign, operand]: [Lexeme, Expression]): Tree.Unary {
  return { type: "unary", operator: sign.value as Tree.Unary["operator"], operand, span: cover(sign, operand) };
}

export function binary([left, sign, right]: [Expression, Lexeme, Expression]): Tree.Binary {
  const operator = sign.type === "power" ? "^" : (sign.value as Tree.Binary["operator"]);
  return { type: "binary", operator, left, right, span: cover(left, right) };
}

export function halfLine([[sign], value]: [[Lexeme], Expression]): Tree.Range {
  const side = sign.value.startsWith(">") ? "lower" : "upper";
  return { type: "range", [side]: { value, closed: sign.value.endsWith("=") }, span: cover(sign, value) };
}

export function interval(parts: [[Lexeme], Expression, Lexeme, Expression, [Lexeme]]): Tree.Range {
  const [[open], lower, , upper, [close]] = parts;
  return {
    type: "range",
    lower: { value: lower, closed: open.value === "[" },
    upper: { value: upper, closed: close.value === "]" },
    span: cover(open, close),
  };
}

export const inInterval = ([, range]: [Lexeme, Tree.Range]): Tree.Range => range;

export function where([word, condition]: [Lexeme, Expression]): Tree.WhereClause {
  return { type: "where", condition, span: cover(word, condition) };
}

export function censored([word, [side], , condition]: [Lexeme, [Lexeme], Lexeme, Expression]): Tree.Clause {
  return { type: "censored", side: side.value as "left" | "right", condition, span: cover(word, condition) };
}

export function intervalCensored(parts: [Lexeme, Lexeme, Tree.Range, [Lexeme, Expression] | null]): Tree.Clause {
  const [word, , range, when] = parts;
  return { type: "interval", range, ...(when && { condition: when[1] }), span: cover(word, when?.[1] ?? range) };
}

export function truncated([word, [range]]: [Lexeme, [Tree.Range]]): Tree.Clause {
  return { type: "truncated", range, span: cover(word, range) };
}

export function weight([sampling, word, value]: [Lexeme | null, Lexeme, Expression]): Tree.Clause {
  const kind = sampling ? "sampling" : "frequency";
  return { type: "weight", kind, weight: value, span: cover(sampling ?? word, value) };
}

export function correlated([word, correlation, groups]: [
  Lexeme,
  Expression,
  [Lexeme, List<Name>] | null,
]): Tree.Clause {
  const within = toArray(groups?.[1]);
  return { type: "correlated", correlation, within, span: cover(word, within.at(-1) ?? correlation) };
}

export function setting(parts: [Tree.Range] | [Lexeme, Expression]): Setting {
  if (parts.length === 1) return { key: "range", value: parts[0], span: parts[0].span };
  const [word, value] = parts;
  return { key: word.value as "start" | "base", value, span: cover(word, value) };
}

function declaration([name, by, settings]: Declared): Tree.Declaration {
  const span = cover(name, settings?.item[0] ?? by?.[2] ?? name);
  const declared: Tree.Declaration = { type: "declaration", name, by: toArray(by?.[1]), span };
  for (const [given] of toArray(settings)) {
    const hint = given.key === "range" ? "give both ends at once, as in `in (0, 1)`" : undefined;
    if (declared[given.key]) throw new Mistake(given, `\`${name.name}\` already has a ${given.key}`, hint);
    Object.assign(declared, { [given.key]: given.value });
  }
  return declared;
}

export function effect([name, [, by, close]]: [Name, By]): Tree.Effect {
  return { type: "effect", name, by: toArray(by), span: cover(name, close) };
}

export function piece([name, of, , body]: [Name, [Lexeme, Name] | null, Lexeme, Expression]): Tree.Piece {
  return { type: "piece", name, ...(of && { argument: of[1] }), body, span: cover(name, body) };
}

export function definition(parts: [Name, Lexeme, Expression, [Lexeme, Expression] | null, Lexeme]): Tree.Statement {
  const [name, , value, start, end] = parts;
  return { type: "definition", name, value, ...(start && { start: start[1] }), span: cover(name, end) };
}

export function distributed(parts: [Expression, Lexeme, Tree.Call, List<Tree.Clause>, Lexeme]): Tree.Statement {
  const [left, , distribution, clauses, end] = parts;
  return { type: "distributed", left, distribution, clauses: toArray(clauses), span: cover(left, end) };
}

export function rawTerm(parts: [[Lexeme], Expression, List<Tree.Clause>, Lexeme]): Tree.Statement {
  const [[word], value, clauses, end] = parts;
  return { type: word.value as Tree.RawTerm["type"], value, clauses: toArray(clauses), span: cover(word, end) };
}

export function bareTerm([value, end]: [Expression, Lexeme]): Tree.Statement {
  return { type: "loglik", value, clauses: [], span: cover(value, end) };
}

export function report(parts: [Lexeme, Name, Tree.Range | null, Lexeme, Expression, Lexeme]): Tree.Statement {
  const [word, name, range, , value, end] = parts;
  return { type: "report", name, ...(range && { range }), value, span: cover(word, end) };
}

export function param([word, declared, end]: [Lexeme, List<Declared>, Lexeme]): Tree.Statement {
  return { type: "param", declarations: toArray(declared).map(declaration), span: cover(word, end) };
}

export function random(parts: [Lexeme, List<Tree.Effect>, Lexeme, Tree.Call, Lexeme]): Tree.Statement {
  const [word, effects, , distribution, end] = parts;
  return { type: "random", effects: toArray(effects), distribution, span: cover(word, end) };
}

export function functionDefinition(
  parts: [Lexeme, Name, Lexeme, List<Name>, Lexeme, Lexeme, Expression, Lexeme],
): Tree.Statement {
  const [word, name, , parameters, , , body, end] = parts;
  return { type: "function", name, parameters: toArray(parameters), body, span: cover(word, end) };
}

type Slots = [Lexeme, List<[Name, List<[Setting]>]>] | null;
type Head = [Lexeme, Name, Lexeme, Lexeme | null, Name, Tree.Range | null, Slots, Lexeme];

export function distribution(parts: [...Head, Lexeme, Expression, List<Tree.Piece>, Lexeme]): Tree.Statement {
  const [word, name, , integer, outcome, support, slots, , , body, pieces, end] = parts;
  return {
    type: "distribution",
    name,
    outcome,
    discrete: integer !== null,
    ...(support && { support }),
    slots: toArray(slots?.[1]).map(([slot, settings]) => declaration([slot, null, settings])),
    body,
    pieces: toArray(pieces),
    span: cover(word, end),
  };
}

export function time(
  parts: [Lexeme, Name, [Lexeme, List<Name>] | null, [Lexeme, Expression] | null, Lexeme],
): Tree.Statement {
  const [word, clock, groups, start, end] = parts;
  return {
    type: "time",
    clock,
    within: toArray(groups?.[1]),
    ...(start && { start: start[1] }),
    span: cover(word, end),
  };
}

type Change = [[Lexeme], Expression];

export function equation(
  parts: [Lexeme, Lexeme, Lexeme, Lexeme, Name, Lexeme, Lexeme, Expression, List<Change>, Lexeme],
): Tree.Statement {
  const [first, , , , name, , , rate, changes, end] = parts;
  const built: Tree.Equation = { type: "equation", name, rate, span: cover(first, end) };
  for (const [[word], value] of toArray(changes)) {
    const key = word.value as "start" | "jump";
    if (built[key]) throw new Mistake(word, `\`${name.name}\` already has a ${key}`);
    built[key] = value;
  }
  return built;
}

export function use([word, path]: [Lexeme, Tree.TextLiteral]): Tree.Statement {
  return { type: "use", path, span: cover(word, path) };
}
