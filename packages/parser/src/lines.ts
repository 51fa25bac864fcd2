import type { Lexeme } from "./lexer.ts";

export const statementKeywords = ["param", "report", "random", "loglik", "logprior", "function", "distribution", "use"];
export const clauseKeywords = ["where", "censored", "truncated", "weight", "sampling", "correlated"];
const laterKeywords = new Set([...clauseKeywords, "and", "or", "when", "in", "start", "base", "within", "jump"]);

/** The tokens of one statement, the last of them an `end`. */
export type Line = Lexeme[];

export const opensWith = ([first]: Line, word: string): boolean => first.type === "keyword" && first.value === word;

/** The `d`, `/` and `dt` of a differential equation, which read as one word. Any other statement has none. */
export function derivativeSign(line: Line): Lexeme[] {
  const head = line.slice(0, 7).map(({ value }, at) => (at === 4 ? "" : value));
  return head.join(" ") === "d / dt (  ) =" ? line.slice(0, 3) : [];
}

/** Whether a statement's first word says what kind it is, rather than being a name as in `random ~ ...`. */
function opensStatement(word: string, next: Lexeme | undefined): boolean {
  // Many data sets have a column called `time`, so it opens a statement only where it cannot be an operand.
  if (word === "time") return next?.type === "name" && next.value !== "and" && next.value !== "or";
  if (!statementKeywords.includes(word)) return false;
  if (!next) return true;
  if (["(", "+", "-"].includes(next.value)) return word === "loglik" || word === "logprior";
  return !["operator", "power", "comparison"].includes(next.type) && next.value !== "[";
}

/** Operands and operators alternate, so a word that follows an operand is a keyword. */
export function followsOperand(before: Lexeme): boolean {
  return before.type === "name" ? !before.isKeyword : ["number", "text", "close"].includes(before.type);
}

function isKeywordHere(word: string, earlier: readonly Lexeme[], next: Lexeme | undefined): boolean {
  const before = earlier[earlier.length - 1];
  if (before.isKeyword) {
    if (before.value === "censored") return ["left", "right", "in"].includes(word);
    if (before.value === "sampling") return word === "weight";
    if (before.value === "truncated") return word === "in";
    return word === "when" && (before.value === "left" || before.value === "right");
  }
  if (word === "integer") {
    return earlier.length === 3 && earlier[0].value === "distribution" && next?.type === "name" && next.value !== "in";
  }
  return laterKeywords.has(word) && followsOperand(before);
}

function continuesLine({ type, value, isKeyword }: Lexeme): boolean {
  if (type === "operator" || type === "power" || type === "comparison") return true;
  return value === "," || value === "not" || (isKeyword === true && (value === "and" || value === "or"));
}

/** The brackets that are still open after these tokens, outermost first. */
export function openBrackets(lexemes: readonly Lexeme[]): Lexeme[] {
  const open: Lexeme[] = [];
  for (const lexeme of lexemes) {
    if (lexeme.type === "open") open.push(lexeme);
    else if (lexeme.type === "close") open.pop();
  }
  return open;
}

/** An `end` token just after `last`. */
export function endAfter(last: Lexeme | undefined): Lexeme {
  const { start, end, line, column } = last?.span ?? { start: 0, end: 0, line: 1, column: 1 };
  return { type: "end", value: "", span: { start: end, end, line, column: column + end - start } };
}

/**
 * Splits tokens into statements and marks their keywords. A bracket that is never closed does not hold its line
 * open, so the statements after it are still read.
 */
export function splitLines(all: readonly Lexeme[]): Line[] {
  const code = all.filter(({ type }) => type !== "comment");
  const unclosed = new Set(openBrackets(code));
  const lines: Line[] = [];
  let line: Line = [];
  let depth = 0;
  let hasUnclosed = false;
  const finish = (): void => {
    if (!line.length) return;
    line.push(endAfter(line.at(-1)));
    lines.push(line);
    line = [];
    hasUnclosed = false;
  };
  code.forEach((lexeme, at) => {
    const { type, value } = lexeme;
    const last = line.at(-1);
    if (type === "newline") {
      if (!depth && last && !continuesLine(last)) finish();
    } else if (value === ";" && !depth && !hasUnclosed) finish();
    else {
      if (unclosed.has(lexeme)) hasUnclosed = true;
      else if (type === "open") depth++;
      else if (type === "close" && depth) depth--;
      else if (type === "name" && last) lexeme.isKeyword = isKeywordHere(value, line, code[at + 1]);
      else if (type === "name" && opensStatement(value, code[at + 1])) lexeme.type = "keyword";
      line.push(lexeme);
    }
  });
  finish();
  return lines;
}
