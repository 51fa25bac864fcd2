/** The columns before the dense tail that have many of its rows. What they do with that block is done for all at once. */
import { addProduct, type Placed, padded, workspace } from "@thetahat/autodiff";
import { placeLower, takeLower } from "./dense-tail.ts";
import type { Pattern } from "./pattern.ts";

/** So many columns at a time bound the memory. */
const BATCH = 256;

/** Copies the tail's rows of some columns of an array, so that row i of column k is at `i · rowStep + k · columnStep`. */
function place(
  { starts, rows, fullFrom, tailStarts }: Pattern,
  columns: Int32Array,
  array: Float64Array,
  into: Float64Array,
  rowStep: number,
  columnStep: number,
): void {
  for (let k = 0; k < columns.length; k++)
    for (let at = tailStarts[columns[k]], end = starts[columns[k] + 1]; at < end; at++)
      into[(rows[at] - fullFrom) * rowStep + k * columnStep] = array[at];
}

/** Takes from the tail of `target` the products of the panel's columns, for each pair of arrays. */
export function subtractPanel(
  pattern: Pattern,
  pairs: readonly (readonly [Float64Array, Float64Array])[],
  target: Float64Array,
): void {
  const { size, fullFrom, panel } = pattern;
  if (!panel.length) return;
  const [width, batch] = [size - fullFrom, Math.min(BATCH, panel.length)];
  const { heap, matrices } = workspace([width, width], [width, batch], [width, batch]);
  const [tail, a, b]: Placed[] = [{ ...matrices[0], shape: "lower" }, matrices[1], matrices[2]];
  const all = [0, padded(width)] as const;
  placeLower(pattern, target, heap, tail);
  for (let first = 0; first < panel.length; first += batch) {
    const columns = panel.subarray(first, first + batch);
    heap.fill(0, a.at);
    for (const [left, right] of pairs) {
      place(pattern, columns, left, heap.subarray(a.at), a.stride, 1);
      place(pattern, columns, right, heap.subarray(b.at), b.stride, 1);
      addProduct([tail, a, b], -1, all, all, [0, padded(columns.length)]);
    }
  }
  takeLower(pattern, target, heap, tail);
}

/** For each array, the tail of a symmetric matrix times the tail's rows of the panel's columns, in their own places. */
export function timesPanel(pattern: Pattern, matrix: Float64Array, arrays: readonly Float64Array[]): Float64Array[] {
  const { size, fullFrom, panel, starts, rows, tailStarts } = pattern;
  if (!panel.length) return [];
  const [width, batch] = [size - fullFrom, Math.min(BATCH, panel.length)];
  const { heap, matrices } = workspace([width, width], [batch, width], [batch, width]);
  const [tail, factors, products] = matrices;
  const all = [0, padded(width)] as const;
  placeLower(pattern, matrix, heap, tail);
  for (let j = 0; j < width; j++)
    heap.set(matrix.subarray(starts[fullFrom + j], starts[fullFrom + j + 1]), tail.at + j * (tail.stride + 1));
  return arrays.map((array) => {
    const result = new Float64Array(starts[fullFrom]);
    for (let first = 0; first < panel.length; first += batch) {
      const columns = panel.subarray(first, first + batch);
      heap.fill(0, factors.at);
      place(pattern, columns, array, heap.subarray(factors.at), 1, factors.stride);
      addProduct([products, factors, tail], 1, [0, padded(columns.length)], all, all);
      for (let k = 0, from = products.at - fullFrom; k < columns.length; k++, from += products.stride)
        for (let at = tailStarts[columns[k]], end = starts[columns[k] + 1]; at < end; at++)
          result[at] = heap[from + rows[at]];
    }
    return result;
  });
}
