import { printable } from "./render-error.ts";
import type { Span } from "./tree.ts";

// Letters, digits (subscripts too, for β₀), `_` and inner dots. Compiling the Unicode classes takes milliseconds,
// so ASCII text, which is the usual kind, gets a pattern of its own.
const asciiWord = /[A-Za-z_](?:[\w.]*\w)?/.source;
const unicodeWord = "[\\p{L}_](?:[\\p{L}\\p{M}\\p{Nd}_₀-₉.]*[\\p{L}\\p{M}\\p{Nd}_₀-₉])?";

/** The first that matches wins. A quote is doubled to stand inside quotes of its own kind. */
const rules = {
  space: /[^\S\r\n]+/,
  newline: /\r\n?|\n/,
  comment: /#[^\r\n]*/,
  number: /(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?/,
  text: /(?:"[^"\r\n]*")+|(?:'[^'\r\n]*')+/,
  name: /WORD|(?:`[^`\r\n]*`)+/,
  power: /\^|\*\*/,
  comparison: /[=!]=|[<>]=?/,
  operator: /[-+*/=~]/,
  open: /[([]/,
  close: /[)\]]/,
  separator: /[,;]/,
  invalid: /["'`][^\r\n]*|&&|\|\||[^\n]/,
};
const types = Object.keys(rules) as Lexeme["type"][];
const anyRule = Object.values(rules)
  .map(({ source }) => `(${source})`)
  .join("|");
const patterns: Record<string, RegExp> = {};

export interface Lexeme {
  /** A `keyword` can never be a name: `not`, and the word that says what kind of statement follows. */
  type: keyof typeof rules | "keyword" | "end";
  /** As written. The grammar's quoted words are matched against this. */
  value: string;
  span: Span;
  /** Set on a word that stands where only a keyword can. */
  isKeyword?: boolean;
}

/** Every token but spaces. What the language has no use for is `invalid`, so this never throws. */
export function lex(source: string): Lexeme[] {
  const word = /[^\t-~]/.test(source) ? unicodeWord : asciiWord;
  patterns[word] ??= new RegExp(anyRule.replace("WORD", word), "uy");
  const pattern = patterns[word];
  const lexemes: Lexeme[] = [];
  let line = 1;
  let lineStart = source.startsWith("\uFEFF") ? 1 : 0;
  for (let match = pattern.exec(source); match; match = pattern.exec(source)) {
    const { 0: value, index: start } = match;
    const type = value === "not" ? "keyword" : types[match.indexOf(value, 1) - 1];
    if (type === "space") continue;
    const end = start + value.length;
    lexemes.push({ type, value, span: { start, end, line, column: start - lineStart + 1 }, isKeyword: false });
    if (type === "newline") {
      line++;
      lineStart = end;
    }
  }
  return lexemes;
}

/** Whether a name can be written without backticks. */
export function isPlainName(name: string): boolean {
  const [first] = lex(name);
  return first?.type === "name" && first.value === name && !name.startsWith("`");
}

export function unquote(quoted: string): string {
  const mark = quoted.charAt(0);
  return unescaped(quoted.slice(1, -1).replaceAll(mark + mark, mark));
}

/** Writes what a terminal would act on, but for tabs, as `\u{1b}`. */
export const escaped = (text: string): string => text.split("\t").map(printable).join("\t");

/** The inverse of `escaped`. Any other backslash is an ordinary character. */
export const unescaped = (text: string): string =>
  text.replace(/\\u\{([\da-f]{1,5})\}/g, (written, code) => {
    const character = String.fromCodePoint(Number.parseInt(code, 16));
    return escaped(character) === written ? character : written;
  });

export function quote(text: string, mark: string): string {
  return mark + escaped(text).replaceAll(mark, mark + mark) + mark;
}
