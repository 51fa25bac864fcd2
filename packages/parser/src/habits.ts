import type { Lexeme } from "./lexer.ts";
import { clauseKeywords, type Line, opensWith } from "./lines.ts";
import { Mistake } from "./mistake.ts";

const commentHint = "a comment starts with `#`";
export const effectHint = "for a random effect `random u[g] ~ normal(0, tau)`";

/** What to write for characters that other languages, or word processors, put in. */
const foreignCharacters: [RegExp, string][] = [
  [/&/, "write `and`"],
  [/\|\|/, "write `or`"],
  [/\|/, `write \`or\`, \`abs(x)\`, or ${effectHint}`],
  [/!/, "write `not`, or `lgamma(n + 1)` for a log factorial"],
  [/[“”‘’„]/, 'write a straight quote, `"`'],
  [/[−–—‐]/, "write a plain `-`"],
  [/[×·⋅∗]/, "write `*`"],
  [/[÷⁄]/, "write `/`"],
  [/[≤≥≠]/, "write `<=`, `>=` or `!=`"],
  [/[∼˜]/, "write a plain `~`"],
  [/∞/, "write `inf`"],
  [/[²³¹⁰-⁹]/, "write a power as `x^2`"],
  [/[{}]/, "no braces are needed: group with `( )`, and write one statement a line"],
  [/\$/, "write the column's name alone"],
  [/:/, "write an interaction as `x * z`, and a definition with `=`"],
  [/\?/, "write `if(condition, a, b)`"],
  [/%/, "write a product with `*`, and a choice as `x == 1 or x == 2`"],
  [/\\/, "a line goes on by itself after an operator or a comma"],
];

/** A token as a message quotes it. */
export function shown({ type, value }: Lexeme): string {
  if (type === "end") return "the end of the statement";
  const clipped = value.length > 40 ? `${value.slice(0, 40)}…` : value;
  return value.startsWith("`") ? clipped : `\`${clipped}\``;
}

const touches = (a: Lexeme | undefined, b: Lexeme | undefined): boolean => !!a && a.span.end === b?.span.start;

export function invalidCharacter(found: Lexeme): Mistake {
  const { value } = found;
  if (/^["'`]/.test(value)) return new Mistake(found, `this ${value[0]} is never closed`, "close it on the same line");
  const code = `U+${value.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;
  if (/\p{C}/u.test(value)) return new Mistake(found, `there is an invisible character here (${code})`, "delete it");
  const hint = foreignCharacters.find(([pattern]) => pattern.test(value))?.[1];
  const reason = `${shown(found)}${value > "~" ? ` (${code})` : ""} has no meaning in a model`;
  return new Mistake(found, reason, hint ?? "a name with such a character goes in backticks");
}

/** `x <- 1`, which would otherwise read as `x < -1`. */
export function arrow(line: Line): Mistake | undefined {
  const at = line[0].type === "keyword" ? 2 : 1;
  const [less, minus] = line.slice(at, at + 2);
  if (less?.value !== "<" || minus.value !== "-" || !touches(less, minus)) return undefined;
  if (line[at - 1].type !== "name" || /^(loglik|logprior|param|not)$/.test(line[0].value)) return undefined;
  return new Mistake({ span: { ...less.span, end: minus.span.end } }, "`<-` does not define a name", "write `=`");
}

/** A line that reads as the rest of the one above it. */
export function strayContinuation([first, second]: Line): Mistake | undefined {
  const isClause = [...clauseKeywords, "within"].includes(first.value);
  const owner = isClause
    ? "observation"
    : first.value === "jump"
      ? "equation"
      : first.value === "start" && "definition";
  if (owner && ["name", "number", "open"].includes(second.type))
    return new Mistake(first, `${shown(first)} must follow its ${owner}`, "move it to the line above");
  if (!/^([-+*/^~=,]|and|or)$/.test(first.value) || (first.type === "name" && second.type !== "name")) return undefined;
  const hint = `to go on with the line above, end that line with the ${shown(first)}; for a term, put \`loglik\` first`;
  return new Mistake(first, `a statement cannot start with ${shown(first)}`, hint);
}

/** The token that the grammar could not take, and what surrounds it. */
export interface Scene {
  line: Line;
  at: number;
  found: Lexeme;
  before: Lexeme | undefined;
  /** Quoted words and signs, and `%` with a type of token. */
  expected: ReadonlySet<string>;
  /** The innermost bracket that is open here. */
  opener: Lexeme | undefined;
}

/** Each gives a reason and a hint where it knows the habit. The first to answer wins. */
type Habit = (scene: Scene) => [reason: string, hint: string] | false | undefined;

const has = (line: Line, value: string): boolean => line.some((lexeme) => lexeme.value === value);

export const habits: Habit[] = [
  ({ found, line, at, before }) =>
    ((before?.value === "/" && /^[/*]/.test(found.value) && touches(before, found)) ||
      (!at && /^(\/[/*]|\*)/.test(found.value + line[1]?.value))) && ["this is not how a comment starts", commentHint],
  ({ line }) =>
    line[0].value === "target" && line[1].value === "+" && ["`target +=` is Stan's", "write `loglik` or `logprior`"],
  ({ line, at }) =>
    (at === 1 || /^(lower|upper)$/.test(line[2]?.value)) &&
    /^(real|int|vector|parameters?|gen|let|var|def)$/.test(line[0].value) && [
      `no statement starts with ${shown(line[0])}`,
      "write `param a`, `name = ...` or `function f(x) = ...`",
    ],
  ({ line }) =>
    line[2]?.value === "function" &&
    line[3].value === "(" && ["a function is not a value", `write \`function ${line[0].value}(x) = ...\``],
  ({ found, before }) =>
    before?.type === "number" &&
    touches(before, found) &&
    (found.type === "name" || found.value === "(") && [
      `an operator is missing between ${shown(before)} and ${shown(found)}`,
      "write a product as `2 * x`; a name that starts with a digit goes in backticks",
    ],
  ({ found, before, line, at }) =>
    (/^(<>|===|!==)$/.test(before?.value + found.value) || /^(=<|=>|~=)$/.test(found.value + line[at + 1]?.value)) && [
      "this is not a comparison",
      "write `<=`, `>=`, `==` or `!=`",
    ],
  ({ found, expected }) =>
    found.type === "comparison" && expected.has("and") && ["comparisons cannot be chained", "write `a < x and x < b`"],
  ({ found, line }) =>
    found.value === "=" &&
    /^d\w* \/ d\w+ |^d \( \w+ \) \/ dt /.test(line.map(({ value }) => value).join(" ")) && [
      "this is not how a differential equation is written",
      "write `d/dt(x) = ...`, with `dt` whatever the clock is called",
    ],
  ({ found, before, line, at, opener, expected }) => {
    if (found.value !== "=" || !expected.has("%comparison")) return undefined;
    const callee = opener && line[line.indexOf(opener) - 1];
    const startsArgument = before?.type === "name" && /^[(,]$/.test(line[at - 2]?.value);
    const isTest = callee?.value === "if" || line[at + 1].type === "text";
    if (startsArgument && callee?.type === "name" && !callee.isKeyword && !isTest) {
      return ["arguments have no names", `give them in order, without \`${before.value} =\``];
    }
    if (!expected.has("~")) return ["`=` defines a name, and cannot stand here", "to compare, write `==`"];
    if (has(line, "~")) return ["`=` cannot stand before `~`", "to compare, write `==`"];
    const hint = "for a function, write `function f(x) = ...`; for a distribution, `~`";
    return ["only a name can be defined with `=`", hint];
  },
  ({ found, line, at, expected, opener }) => {
    const tilde = line.findIndex(({ value }) => value === "~");
    if (tilde < 0 || tilde >= at || opener) return undefined;
    if (found.value === "T") return ["`T[ , ]` is Stan's", "write `truncated (lo, hi)`"];
    if (/^(by|in)$/.test(found.value) && expected.has("within") && line[at + 1].type === "name")
      return [`${shown(found)} does not name the groups`, "write `within`"];
    if (found.value === "if" && expected.has("where")) return ["`if` does not choose rows", "write `where`"];
    const isFormula =
      at <= tilde + 2 || (found.type === "operator" && !expected.has("*") && line[at - 1].value === ")");
    const hint = "write out the mean and its parameters, as in `y ~ normal(a + b * x, sigma)`";
    return isFormula && ["`~` is followed by one distribution with its arguments", hint];
  },
  ({ found, line, at }) =>
    found.type === "name" &&
    line[at - 1]?.value === "within" &&
    line[at - 2]?.value === "correlated" && [
      "the correlation is missing before `within`",
      "write it like `correlated rho within id`",
    ],
  ({ found, line, expected }) =>
    opensWith(line, "param") &&
    /^[=~]$/.test(found.value) &&
    expected.has("start") && [
      `${shown(found)} cannot stand in a \`param\` statement`,
      "write a starting value as `start 1`, and a prior on a line of its own",
    ],
  ({ found, expected }) =>
    found.value === "," &&
    expected.has(";") && ["a `;` must follow the outcome", "write `distribution name(y; a, b) = ...`"],
  ({ found, expected }) =>
    found.type === "name" &&
    expected.has("%text") &&
    !expected.has("%name") && [`${shown(found)} needs quotes here`, `write "${found.value}"`],
  ({ found, before, expected }) =>
    (found.value === "not" || (before?.value === "not" && expected.has("%name"))) && [
      "`not` goes before a condition",
      "put that condition in brackets with its `not`; a column called not goes in backticks",
    ],
  ({ found, expected }) =>
    /^(if|else|then)$/.test(found.value) &&
    expected.has("*") && [`${shown(found)} cannot stand here`, "write `if(condition, a, b)`"],
  ({ found, expected }) =>
    found.value === "in" && expected.has("and") && ["`in` is not a comparison", "write `a < x and x < b`"],
];
