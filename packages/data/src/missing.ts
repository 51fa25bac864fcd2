import { provenMark, readNumeral } from "./numerals.ts";
import type { DecimalMark } from "./table.ts";

// A dash is absent on purpose: accounts write it for zero. So is `none`, but for Python's spelling.
const USUAL_MARKS = new Set([
  ...["", ".", "..", "?", "None", "\\N", "<NA>", "#NULL!"],
  ...["na", "n/a", "n.a.", "#n/a", "#na", "nan", "-nan", "null", "(null)", "missing"],
]);

/** Missing among numbers. Among labels, most of these are labels too. */
export function isUsualMark(text: string): boolean {
  return USUAL_MARKS.has(text) || USUAL_MARKS.has(text.toLowerCase());
}

/** The marks that mean a missing value in every column. */
export class MissingMarks {
  private readonly texts: Set<string>;
  /** A code such as -999 is missing however it is spelt or stored. */
  readonly numbers: number[];

  constructor(given: readonly string[], decimal: DecimalMark = ".") {
    const marks = given.map((mark) => mark.trim().normalize());
    this.texts = new Set(["", ...marks]);
    this.numbers = marks
      .map((mark) => readNumeral(mark, provenMark(mark) ?? decimal))
      .filter((code) => !Number.isNaN(code));
  }

  has(cell: string | number): boolean {
    return typeof cell === "string" ? this.texts.has(cell) : Number.isNaN(cell) || this.numbers.includes(cell);
  }

  /** Turns the numeric codes into NaN, in place. */
  blank(values: Float64Array): Float64Array {
    for (const code of this.numbers) {
      for (let row = values.indexOf(code); row >= 0; row = values.indexOf(code, row + 1)) values[row] = Number.NaN;
    }
    return values;
  }
}
