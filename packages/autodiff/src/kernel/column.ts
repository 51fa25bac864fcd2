import { copyNumbers } from "@thetahat/threads";

/** A column whose values are a table's entries, which are looked up only as a kernel reads them. */
export interface Placed {
  table: Float64Array;
  /** Each row's place, rounded down. */
  whole: Int32Array;
  /** The places themselves, if some lie between two entries and take a mix of them. */
  places?: Float64Array;
}

export type Column = Float64Array | Placed;

function lookUp({ table, whole }: Placed, start: number, count: number, into: Float64Array, at: number): void {
  for (let i = 0; i < count; i++) into[at + i] = table[whole[start + i]];
}

function interpolate(
  { table, whole }: Placed,
  places: Float64Array,
  start: number,
  count: number,
  into: Float64Array,
  at: number,
): void {
  for (let i = 0; i < count; i++) {
    const place = whole[start + i];
    const share = places[start + i] - place;
    into[at + i] = (1 - share) * table[place] + share * table[place + 1];
  }
}

/** Copies `count` rows from `start` to `at` in another array. */
export function copyRows(column: Column, start: number, count: number, into: Float64Array, at: number): void {
  if (ArrayBuffer.isView(column)) copyNumbers(column, start, count, into, at);
  else if (column.places) interpolate(column, column.places, start, count, into, at);
  else lookUp(column, start, count, into, at);
}

export const rowsFrom = (column: Column, start: number): Column =>
  "table" in column
    ? { ...column, whole: column.whole.subarray(start), places: column.places?.subarray(start) }
    : column.subarray(start);
