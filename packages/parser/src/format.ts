import { escaped, type Lexeme, lex } from "./lexer.ts";
import { derivativeSign, followsOperand, splitLines } from "./lines.ts";
import { parse } from "./parse.ts";

function isTight(before: Lexeme, next: Lexeme, earlier: Lexeme | undefined): boolean {
  if (before.type === "open" || before.type === "power" || /^(close|separator|power)$/.test(next.type)) return true;
  if (before.value === "-" || before.value === "+") return !earlier || !followsOperand(earlier);
  return next.type === "open" && before.type === "name" && !before.isKeyword;
}

/**
 * The same model with standard spacing and one statement a line. Comments, paragraphs, line breaks within a
 * statement, brackets and the spelling of numbers stay as the author wrote them. Throws as `parse` does.
 */
export function format(source: string): string {
  parse(source);
  const all = lex(source);
  /** What goes before each token of a statement, if it stays on the same line. */
  const gaps = new Map<Lexeme, string>();
  for (const line of splitLines(all)) {
    const sign = derivativeSign(line);
    line.forEach((lexeme, at) => {
      gaps.set(lexeme, !at ? "\n" : at < sign.length || isTight(line[at - 1], lexeme, line[at - 2]) ? "" : " ");
    });
  }
  let text = "";
  let lastLine = 0;
  for (const lexeme of all) {
    const { type, value, span } = lexeme;
    let gap = type === "comment" ? "  " : gaps.get(lexeme);
    if (gap === undefined) continue;
    if (span.line > lastLine) {
      const isContinued = type !== "comment" && gap !== "\n";
      gap = isContinued ? "\n  " : "\n".repeat(Math.min(2, span.line - lastLine));
    }
    text += (text && gap) + (type === "power" ? "^" : escaped(value.trimEnd()));
    lastLine = span.line;
  }
  return text && `${text}\n`;
}
