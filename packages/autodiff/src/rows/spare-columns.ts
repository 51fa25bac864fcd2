/** Columns that one run has finished with, for the next. Touching fresh memory costs more than filling it. */
import { newColumn } from "../kernel/tasks.ts";

/** By length. Held weakly, so that the memory goes back once the program turns to something else. */
let spare: WeakRef<Map<number, Float64Array[]>> | undefined;

/** Its values are arbitrary. */
export const spareColumn = (rows: number): Float64Array => spare?.deref()?.get(rows)?.pop() ?? newColumn(rows);

export function giveBack(column: Float64Array): void {
  const byLength = spare?.deref() ?? new Map<number, Float64Array[]>();
  if (!byLength.size) spare = new WeakRef(byLength);
  const alike = byLength.get(column.length);
  if (alike) alike.push(column);
  else byLength.set(column.length, [column]);
}

/** On shared memory, `fill` is several times slower than a loop. */
export function filledColumn(rows: number, value: number): Float64Array {
  const column = spareColumn(rows);
  for (let row = 0; row < rows; row++) column[row] = value;
  return column;
}
