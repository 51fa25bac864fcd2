/** The inner loops of the sparse factor. */
import { stretchProduct } from "@thetahat/autodiff";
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

/** y = S x, for a square array and the entries of x from `at` on. */
export function multiply(square: Float64Array, count: number, x: Float64Array, at: number, y: Float64Array): void {
  for (let i = 0; i < count; i++) y[i] = stretchProduct(square, i * count, x, at, count);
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
