/** The inner loops of the sparse factor. */
import type { Pattern } from "./pattern.ts";

/** Takes from `work` the product of some earlier columns of `left`, from row j down, with row j of `right`. */
export function subtractColumns(
  pattern: Pattern,
  j: number,
  left: Float64Array,
  right: Float64Array,
  work: Float64Array,
): void {
  const { starts, rows, rowStarts, rowEntries, rowColumns } = pattern;
  for (let k = rowStarts[j], end = rowStarts[j + 1]; k < end; k++) {
    const share = right[rowEntries[k]];
    for (let at = rowEntries[k], stop = starts[rowColumns[k] + 1]; at < stop; at++) work[rows[at]] -= left[at] * share;
  }
}

/** Adds b to x by column, and eliminates the columns before `end`. */
export function forward(
  { size, starts, rows, order }: Pattern,
  lower: Float64Array,
  end: number,
  b: Float64Array,
  x: Float64Array,
): void {
  for (let j = 0; j < size; j++) {
    const known = x[j] + b[order[j]];
    x[j] = known;
    if (j < end) for (let at = starts[j] + 1, stop = starts[j + 1]; at < stop; at++) x[rows[at]] -= lower[at] * known;
  }
}

/** Solves with Lᵀ in the columns before `end`, and writes the whole by coordinate. */
export function backward(
  { size, starts, rows, order }: Pattern,
  lower: Float64Array,
  end: number,
  x: Float64Array,
  solution: Float64Array,
): void {
  for (let j = size - 1; j >= 0; j--) {
    let sum = x[j];
    if (j < end) for (let at = starts[j] + 1, stop = starts[j + 1]; at < stop; at++) sum -= lower[at] * x[rows[at]];
    x[j] = sum;
    solution[order[j]] = sum;
  }
}

/**
 * Takes the outer product of a finished column from the dense trailing block, where an entry's place needs no search. Doing so at
 * once, two columns of the block at a time, reads each short column while it is at hand. The panel's columns are left for later.
 */
export function updateTrailing(
  { starts, rows, fullFrom, tailStarts }: Pattern,
  j: number,
  left: Float64Array,
  right: Float64Array,
  trailing: Float64Array,
): void {
  const end = tailStarts[j];
  let a = starts[j] + 1;
  while (a < end && rows[a] < fullFrom) a++;
  for (; a + 1 < end; a += 2) {
    const first = starts[rows[a]] - rows[a];
    const second = starts[rows[a + 1]] - rows[a + 1];
    const firstShare = right[a];
    const secondShare = right[a + 1];
    trailing[first + rows[a]] -= left[a] * firstShare;
    for (let b = a + 1; b < end; b++) {
      const row = rows[b];
      const entry = left[b];
      trailing[first + row] -= entry * firstShare;
      trailing[second + row] -= entry * secondShare;
    }
  }
  if (a < end) trailing[starts[rows[a]]] -= left[a] * right[a];
}

/**
 * Multiplies column j of an array, below the diagonal, by a symmetric matrix's block on those same rows. For a column of
 * the panel, `inTail` has the part that lies within the tail.
 */
export function timesBlockBelow(
  { starts, rows, fullFrom, tailStarts }: Pattern,
  j: number,
  matrix: Float64Array,
  array: Float64Array,
  inTail: Float64Array,
  product: Float64Array,
): void {
  const from = starts[j] + 1;
  const count = starts[j + 1] - from;
  const sparse = tailStarts[j] - from;
  for (let a = 0; a < count; a++) product[a] = a < sparse ? 0 : inTail[from + a];
  for (let a = 0; a < sparse; a++) {
    const column = rows[from + a];
    const first = starts[column];
    const own = array[from + a];
    let sum = product[a] + matrix[first] * own;
    for (let b = a + 1, at = first; b < count; b++) {
      const row = rows[from + b];
      if (column >= fullFrom) at = first + row - column;
      else while (rows[at] < row) at++;
      sum += matrix[at] * array[from + b];
      product[b] += matrix[at] * own;
    }
    product[a] = sum;
  }
}
