/** The values that a few columns or expressions take together, by which a query looks up levels and their parameters. */
import type { Expr } from "@thetahat/autodiff";
import type { Field } from "./relation.ts";

/** Stands for a missing number, since NULL and NaN equal nothing. A missing text is ''. */
export const NO_NUMBER = -Number.MAX_VALUE;
/** Stands for every text that spells a number. */
export const ANY_NUMERAL = "0";

/** A column's cells; those of a column of text with its numerals taken as one; or a data-only expression's values. */
export type KeyPart = { field: Field; asWords?: true } | { expr: Expr };

export class Key {
  /** The distinct tuples in the sample. */
  readonly tuples: (number | string)[][] = [];
  /** For each tuple, the first row that has it, and how many do. */
  readonly firstRows: number[] = [];
  readonly counts: number[] = [];
  readonly ofRow: Int32Array;

  /** `columns` has the sample's values of each part. */
  constructor(
    readonly parts: readonly KeyPart[],
    columns: readonly ArrayLike<number | string>[],
  ) {
    const places = new Map<number | string, number>();
    this.ofRow = new Int32Array(columns[0].length).map((_, row) => {
      const name = columns.length > 1 ? JSON.stringify(columns.map((column) => column[row])) : columns[0][row];
      let place = places.get(name);
      if (place === undefined) {
        place = this.tuples.push(columns.map((column) => column[row])) - 1;
        places.set(name, place);
        this.firstRows.push(row);
        this.counts.push(0);
      }
      this.counts[place]++;
      return place;
    });
  }
}

/** A value for each tuple of a key, and one for any tuple that the sample lacks. */
export interface Lookup {
  key: Key;
  values: readonly number[];
  otherwise: number;
}
