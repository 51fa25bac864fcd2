import { lex } from "./lexer.ts";
import { derivativeSign, splitLines } from "./lines.ts";
import type { Span } from "./tree.ts";

export interface Token {
  /** `function` is any name that is called, a distribution's too. */
  kind: "keyword" | "function" | "name" | "number" | "text" | "operator" | "punctuation" | "comment" | "invalid";
  text: string;
  span: Span;
}

/** Everything but white space, classified for highlighting. It takes any text, finished or not, and never throws. */
export function tokens(source: string): Token[] {
  const all = lex(source);
  for (const lexeme of splitLines(all).flatMap(derivativeSign)) lexeme.isKeyword = true;
  const lexemes = all.filter(({ type }) => type !== "newline");
  return lexemes.map(({ type, value, span, isKeyword }, at) => {
    let kind: string = type;
    if (isKeyword) kind = "keyword";
    else if (type === "power" || type === "comparison") kind = "operator";
    else if (type === "open" || type === "close" || type === "separator") kind = "punctuation";
    else if (type === "name" && lexemes[at + 1]?.value === "(" && lexemes[at + 1].span.line === span.line)
      kind = "function";
    return { kind: kind as Token["kind"], text: value, span };
  });
}
