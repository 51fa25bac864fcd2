import { fittingCall } from "./formulas.ts";
import { arrow, habits, invalidCharacter, type Scene, shown, strayContinuation } from "./habits.ts";
import { type Line, openBrackets, statementKeywords } from "./lines.ts";
import { Mistake } from "./mistake.ts";
import { nearestName } from "./nearest-name.ts";
import type { Statement } from "./tree.ts";

/** How each kind of statement, clause or setting is written. */
const examples = new Map(
  Object.entries({
    param: "param a, s > 0, p in (0, 1) start 0.5, b[g]",
    report: "report name = expression",
    random: "random u[g] ~ normal(0, tau)",
    function: "function f(x, y) = expression",
    distribution: "distribution name(y; a > 0, b) = log density",
    use: 'use "file.model"',
    time: "time hours within id start 0",
    jump: "d/dt(amount) = -k * amount start 0 jump dose",
    censored: "censored right when status == 0",
    truncated: "truncated (0, inf)",
    sampling: "sampling weight w",
    correlated: "correlated rho^abs(t - other(t)) within id",
  }),
);

/** The clause that a later keyword belongs to. */
const clauseOf = new Map(Object.entries({ left: "censored", right: "censored", within: "correlated" }));

function describe(expected: ReadonlySet<string>): string {
  if (expected.has("%name") && expected.has("%number")) return "a number, a name or an expression";
  const words = new Set<string>();
  const offer = (symbol: string, phrase = `\`${symbol}\``): void => {
    if (expected.has(symbol)) words.add(phrase);
  };
  offer("*", "an operator");
  offer("%name", "a name");
  offer("%text", "text in quotes");
  offer("%number", "a number");
  offer(">", "a range");
  offer("where", "a clause such as `where`");
  if (!words.size) for (const symbol of ["left", "right", "in", "weight", "(", "["]) offer(symbol);
  for (const symbol of ["when", "within", "start", "=", "~", ",", ";", ")", "]"]) offer(symbol);
  offer("%end", "the end of the statement");
  return [...words].join(", ").replace(/, (?!.*, )/, " or ");
}

function misspeltKeyword({ line, at, found, expected }: Scene): Mistake | undefined {
  const [first, second] = line;
  const opensBadly = at === 1 && first.type === "name" && ["name", "number", "text"].includes(second.type);
  const opening = opensBadly && nearestName(first.value, statementKeywords);
  if (opening && opening !== first.value) {
    return new Mistake(first, `no statement starts with ${shown(first)}`, `did you mean \`${opening}\`?`);
  }
  const keywords = [...expected].filter((symbol) => /^[a-z]/.test(symbol));
  const near = found.type === "name" && nearestName(found.value, keywords);
  return near ? new Mistake(found, `${shown(found)} is not a keyword`, `did you mean \`${near}\`?`) : undefined;
}

/** A line that ends in an operator or a comma by accident takes in the next statement. */
function danglingOperator({ line, at, found, opener }: Scene): Mistake | undefined {
  const lineStart = line.findIndex(({ span }) => span.line === found.span.line);
  if (opener || lineStart < 1) return undefined;
  const isNext =
    /^[=~]$/.test(found.value) || (at === lineStart + 1 && statementKeywords.includes(line[lineStart].value));
  const last = line[lineStart - 1];
  if (!isNext || openBrackets(line.slice(0, lineStart)).length) return undefined;
  return new Mistake(last, `something is missing after ${shown(last)}`, "as it is, the line runs on into the next one");
}

function bracketMistake({ line, found, before, expected, opener }: Scene): Mistake | undefined {
  if (!opener) return found.type === "close" ? new Mistake(found, `this ${shown(found)} closes no bracket`) : undefined;
  const closer = opener.value === "(" ? "`)`" : "`]`";
  const unclosed = openBrackets(line).at(-1);
  if (unclosed && unclosed.span.start < found.span.start) {
    return new Mistake(unclosed, `this ${shown(unclosed)} is never closed`);
  }
  if (found.type === "close" && expected.has(found.value === ")" ? "]" : ")")) {
    return new Mistake(found, `${shown(found)} does not match the ${shown(opener)} before it`, `write ${closer}`);
  }
  if (before && before.span.line < found.span.line && expected.has("*")) {
    const hint = `close it, or put a comma or an operator at the end of line ${before.span.line}`;
    return new Mistake(opener, `this ${shown(opener)} is still open on line ${found.span.line}`, hint);
  }
  return undefined;
}

function unexpected({ line, at, found, before, expected }: Scene): Mistake {
  const reason = `expected ${describe(expected)}${before ? ` after ${shown(before)}` : ""}`;
  const keyword = line.slice(0, at).findLast(({ type, isKeyword }) => type === "keyword" || isKeyword)?.value ?? "";
  const opening = line[0].type === "keyword" ? line[0].value : "";
  const example =
    examples.get(opening === "time" ? opening : (clauseOf.get(keyword) ?? keyword)) ?? examples.get(opening);
  let hint = example && `write it like \`${example}\``;
  if (expected.has("*") && (found.type === "name" || found.type === "number" || found.value === "(")) {
    hint ??= "a product needs `*`, and a name with a space goes in backticks";
  }
  return new Mistake(found, found.type === "end" ? reason : `${reason}, but found ${shown(found)}`, hint);
}

/** Says why the grammar stopped at token `at`, trying the most particular explanations first. */
export function explain(line: Line, at: number, expected: ReadonlySet<string>): Mistake {
  const found = line[at];
  const formula = fittingCall(line);
  if (formula) return formula;
  if (found.type === "invalid") return invalidCharacter(found);
  const opener = openBrackets(line.slice(0, at)).at(-1);
  const scene: Scene = { line, at, found, expected, before: line[at - 1], opener };
  if (line.length === 1) return unexpected(scene);
  const early = arrow(line) ?? danglingOperator(scene);
  if (early) return early;
  for (const habit of habits) {
    const answer = habit(scene);
    if (answer) return new Mistake(found, ...answer);
  }
  const stray = at < 2 && found.span.line > 1 ? strayContinuation(line) : undefined;
  return stray ?? misspeltKeyword(scene) ?? bracketMistake(scene) ?? unexpected(scene);
}

/** What is wrong with a statement that is only an expression, if anything. */
export function explainBare(line: Line, statement: Statement, isAlone: boolean): Mistake | undefined {
  if (isAlone) return arrow(line);
  const reason = "an expression can stand alone only if it is the whole model";
  const hint = "start it with `loglik` or `name =`, or give it a distribution with `~`";
  const stray = statement.span.line > 1 ? strayContinuation(line) : undefined;
  return arrow(line) ?? stray ?? new Mistake(statement, reason, hint);
}
