import { format, parseAll } from "@thetahat/parser";

/** The text in the standard layout, with its comments and its kind of line ending. Text with a syntax error stays as it is. */
export function formatted(source: string): string {
  if (parseAll(source).errors.length) return source;
  return source.includes("\r\n") ? format(source).replaceAll("\n", "\r\n") : format(source);
}
