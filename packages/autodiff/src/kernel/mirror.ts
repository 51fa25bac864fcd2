/**
 * Other threads cannot read a caller's ordinary array, so the rows that they will work on are copied to shared memory.
 * Touching fresh memory costs ten times the copy itself, so each data set takes over the memory of the one before.
 */
import { copyNumbers } from "@thetahat/threads";
import { newColumn, SHARED_ROWS } from "./tasks.ts";

interface Mirrors {
  /** The data set whose columns are in `copies`. */
  lender: object;
  copies: Map<Float64Array, Float64Array>;
  free: ArrayBufferLike[];
}

const lenders = new WeakMap<Float64Array, object>();
/** Held weakly, so that the memory goes back once the program turns to something else. */
let latest: WeakRef<Mirrors> | undefined;

/** A view of values that will not change while it is in use. The columns of one data set give the same `lender`. */
export function borrow(values: Float64Array, lender: object): Float64Array {
  const view = values.subarray();
  lenders.set(view, lender);
  return view;
}

export const isBorrowed = (column: Float64Array): boolean => lenders.has(column);

/** Shared copies of borrowed columns, from row `from` on. They are valid until the next call. */
export function mirrored(columns: readonly Float64Array[], from: number): Map<Float64Array, Float64Array> {
  if (!columns.length) return new Map();
  const lender = lenders.get(columns[0]) as object;
  const mirrors: Mirrors = latest?.deref() ?? { lender, copies: new Map(), free: [] };
  if (latest?.deref() !== mirrors) latest = new WeakRef(mirrors);
  if (mirrors.lender !== lender) {
    mirrors.free = [...mirrors.copies.values()].map(({ buffer }) => buffer);
    mirrors.copies.clear();
    mirrors.lender = lender;
  }
  for (const column of columns) {
    const rows = column.length - from;
    if (mirrors.copies.get(column)?.length === rows) continue;
    const spare = mirrors.free.pop();
    const buffer = spare && spare.byteLength >= 8 * rows ? spare : newColumn(Math.max(rows, SHARED_ROWS)).buffer;
    const copy = new Float64Array(buffer, 0, rows);
    copyNumbers(column, from, rows, copy, 0);
    mirrors.copies.set(column, copy);
  }
  return mirrors.copies;
}
