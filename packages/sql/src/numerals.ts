/** How a column of text spells its numbers, as far as the sample shows. Any other cell is looked up as a word. */
import { readNumeral } from "@thetahat/data";

export interface Spelling {
  /** A regular expression that JavaScript and the engines read alike. */
  pattern: string;
  /** What makes such a numeral one that SQL can cast, in order. */
  replacements: [from: string, to: string][];
}

const GROUP_SIGNS = [".", ",", "'", "’", " ", "\u00a0", "\u202f", "\u2009"];

/** `values` are what the cells were read as. A sign that none of them has is not allowed, since it may mean anything. */
export function spellingOf(cells: readonly (number | string)[], values: ArrayLike<number>): Spelling {
  const texts = cells.map((cell, row) => (Number.isFinite(values[row]) ? `${cell}`.trim() : ""));
  const needsComma = (text: string, row: number): boolean =>
    /[.,]/.test(text) && readNumeral(text, ".") !== values[row];
  const mark = texts.some(needsComma) ? "," : ".";
  const occurs = (sign: string): boolean => texts.some((text) => text.includes(sign));
  const groups = GROUP_SIGNS.filter((sign) => sign !== mark && occurs(sign));
  const minus = ["−"].filter(occurs);
  const group = `[${groups.join("")}]`;
  const whole = groups.length ? `([0-9]+|[1-9][0-9]{0,2}(${group}[0-9]{2})*(${group}[0-9]{3})+)` : "[0-9]+";
  const digits = occurs(mark) ? `(${whole}([${mark}][0-9]*)?|[${mark}][0-9]+)` : whole;
  return {
    pattern: `^ *[+${minus}-]?${digits}([eE][+-]?[0-9]{1,2})? *$`,
    replacements: [
      ...groups.map((sign): [string, string] => [sign, ""]),
      ...minus.map((sign): [string, string] => [sign, "-"]),
      ...(mark === "," ? [[",", "."] as [string, string]] : []),
    ],
  };
}
