/** A quotation mark after a letter or a digit, as in O'Brien or 5", opens nothing. */
const PIECE = /(?<![\p{L}\p{N}])(["'`]).*?\1|./gsu;

/**
 * The items of a list, each as written. A name may be an expression or hold a label, so a separator counts only outside
 * brackets and quotes. Any bracket closes any other, for labels such as (0,5], and one with no partner is a plain character.
 */
export function splitList(text: string, separator = ","): string[] {
  const cuts: number[] = [];
  /** For each open bracket, how many cuts come before it. */
  const open: number[] = [];
  for (const { 0: piece, index } of text.matchAll(PIECE)) {
    if (piece === separator) cuts.push(index);
    else if (piece === "(" || piece === "[") open.push(cuts.length);
    else if (piece === ")" || piece === "]") cuts.length = open.pop() ?? cuts.length;
  }
  return [-1, ...cuts].map((cut, i) => text.slice(cut + 1, cuts[i]));
}

/** The same, without the spaces around each item and without empty ones. */
export const splitNames = (text: string): string[] =>
  splitList(text)
    .map((name) => name.trim())
    .filter(Boolean);

/** A column or a label goes in quotes if it has a comma outside brackets. */
export const unquoted = (item: string): string => /^(["'`])((?:(?!\1).)*)\1$/s.exec(item.trim())?.[2] ?? item.trim();

/** A list of columns or labels. */
export const splitLabels = (text: string): string[] => splitList(text).map(unquoted);
