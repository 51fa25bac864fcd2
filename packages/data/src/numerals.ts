import type { DecimalMark } from "./table.ts";

function numeralPattern(mark: string, group: string): RegExp {
  const threes = `[1-9]\\d{0,2}(?:[${group}'’ \\u00a0\\u202f\\u2009]\\d{3})+`;
  // India writes 12,34,567, and always with a decimal point.
  const grouped = group === "," ? `${threes}|[1-9]\\d?(?:,\\d\\d)+,\\d{3}` : threes;
  return new RegExp(`^([+−-]?)(?=[${mark}]?\\d)(${grouped}|\\d*)(?:[${mark}](\\d*))?([eE][+-]?\\d+)?$`);
}

const NUMERAL: Record<DecimalMark, RegExp> = { ".": numeralPattern(".", ","), ",": numeralPattern(",", ".") };
export const INFINITY: RegExp = /^([+−-]?)(?:inf|infinity|∞)$/i;

/** The value of a numeral in any usual spelling (`+1`, `−1`, `1,234.5`, `1 234,5`, `Inf`), or NaN. */
export function readNumeral(text: string, mark: DecimalMark): number {
  const parts = NUMERAL[mark].exec(text) ?? INFINITY.exec(text);
  if (!parts) return Number.NaN;
  const [, sign, whole, fraction = "", exponent = ""] = parts;
  const signed = sign === "" || sign === "+" ? 1 : -1;
  if (whole === undefined) return signed * Number.POSITIVE_INFINITY;
  const size = Number(`${whole.replace(/\D/g, "")}.${fraction}${exponent}`);
  return Number.isFinite(size) ? signed * size : Number.NaN;
}

export function isNumeral(text: string): boolean {
  return NUMERAL["."].test(text) || NUMERAL[","].test(text) || INFINITY.test(text);
}

/** The one decimal mark under which this text is a numeral. `12` and `1,234` prove nothing. */
export function provenMark(text: string): DecimalMark | undefined {
  const point = NUMERAL["."].test(text);
  if (point === NUMERAL[","].test(text)) return undefined;
  return point ? "." : ",";
}

/** An integer that would lose something as a number: its leading zeros, or its last digits. */
export function isIdentifier(text: string): boolean {
  return /^0\d+$/.test(text) || (/^[+-]?\d{16,}$/.test(text) && !Number.isSafeInteger(Number(text)));
}
