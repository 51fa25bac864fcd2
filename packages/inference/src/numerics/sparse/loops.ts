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
  const { starts, rows, rowStarts, rowEntries, rowColumns, fullFrom, size } = pattern;
  const end = rowStarts[j + 1];
  for (let k = rowStarts[j]; k < end; k++) {
    const from = rowEntries[k];
    const share = right[from];
    if (rowColumns[k] >= fullFrom && k + 3 < end) {
      // Full columns need no index, and four at a time share the reading and writing of `work`.
      const b = rowEntries[k + 1];
      const c = rowEntries[k + 2];
      const d = rowEntries[k + 3];
      const shareB = right[b];
      const shareC = right[c];
      const shareD = right[d];
      for (let i = 0, count = size - j; i < count; i++)
        work[j + i] -= left[from + i] * share + left[b + i] * shareB + (left[c + i] * shareC + left[d + i] * shareD);
      k += 3;
    } else for (let at = from, stop = starts[rowColumns[k] + 1]; at < stop; at++) work[rows[at]] -= left[at] * share;
  }
}

/** y = S x, for the leading rows and columns of a square array whose rows are `stride` apart. */
export function multiply(
  square: Float64Array,
  from: number,
  stride: number,
  count: number,
  x: Float64Array,
  at: number,
  y: Float64Array,
): void {
  let i = 0;
  for (; i + 3 < count; i += 4) {
    const a = from + i * stride;
    const b = a + stride;
    const c = b + stride;
    const d = c + stride;
    let first = 0;
    let second = 0;
    let third = 0;
    let fourth = 0;
    for (let k = 0; k < count; k++) {
      const entry = x[at + k];
      first += square[a + k] * entry;
      second += square[b + k] * entry;
      third += square[c + k] * entry;
      fourth += square[d + k] * entry;
    }
    y[i] = first;
    y[i + 1] = second;
    y[i + 2] = third;
    y[i + 3] = fourth;
  }
  for (; i < count; i++) {
    let sum = 0;
    for (let k = 0; k < count; k++) sum += square[from + i * stride + k] * x[at + k];
    y[i] = sum;
  }
}

/**
 * Takes the outer product of a finished column from the dense trailing block, where an entry's place needs no search. Doing so at
 * once, two columns of the block at a time, reads each short column while it is at hand.
 */
export function updateTrailing(
  { starts, rows, fullFrom }: Pattern,
  j: number,
  left: Float64Array,
  right: Float64Array,
  trailing: Float64Array,
): void {
  const end = starts[j + 1];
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

/** Copies into a square the entries of a symmetric matrix whose row and column are both below the diagonal in column j. */
export function gatherBlock(
  { starts, rows, fullFrom }: Pattern,
  j: number,
  matrix: Float64Array,
  block: Float64Array,
): void {
  const from = starts[j] + 1;
  const count = starts[j + 1] - from;
  for (let a = 0; a < count; a++) {
    const column = rows[from + a];
    const first = starts[column];
    for (let b = a, at = first; b < count; b++) {
      const row = rows[from + b];
      if (column >= fullFrom) at = first + row - column;
      else while (rows[at] < row) at++;
      const entry = matrix[at];
      block[a * count + b] = entry;
      block[b * count + a] = entry;
    }
  }
}
