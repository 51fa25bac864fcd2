/**
 * The columns of a sparse factor from which on it is full, as one supernode. Write S = C Cᵀ for what the earlier columns
 * leave of that block. Each function copies its part of the arrays to the dense kernels and back.
 */
import { addProduct, dot, factorInPlace, type Placed, padded, solveInPlace, workspace } from "@thetahat/autodiff";
import type { Pattern } from "./pattern.ts";

/** Columns are transposed so many at a time, which then share the lines of the cache. */
const BAND = 16;

function squares({ size, fullFrom }: Pattern, count: number): ReturnType<typeof workspace> {
  return workspace(...Array.from({ length: count }, () => [size - fullFrom, size - fullFrom] as const));
}

/** Copies between the block's columns, each times its `scales`, and the lower triangle of a square. */
const copyingLower =
  (isPlacing: boolean) =>
  (pattern: Pattern, array: Float64Array, heap: Float64Array, { at, stride }: Placed, scales?: Float64Array): void => {
    const { size, fullFrom, starts } = pattern;
    const width = size - fullFrom;
    for (let top = 0; top < width; top += BAND) {
      const bottom = Math.min(width, top + BAND);
      for (let j = 0; j < bottom; j++) {
        const from = starts[fullFrom + j] - j;
        const scale = scales ? scales[j] : 1;
        if (isPlacing)
          for (let i = Math.max(top, j); i < bottom; i++) heap[at + i * stride + j] = scale * array[from + i];
        else for (let i = Math.max(top, j); i < bottom; i++) array[from + i] = scale * heap[at + i * stride + j];
      }
    }
  };

export const placeLower: ReturnType<typeof copyingLower> = copyingLower(true);
export const takeLower: ReturnType<typeof copyingLower> = copyingLower(false);

/** Overwrites S with its L and D. `settle` gives the pivot to use for a column of the whole. */
export function factorTail(pattern: Pattern, lower: Float64Array, settle: (pivot: number, j: number) => number): void {
  const { size, fullFrom, starts } = pattern;
  const { heap, matrices } = squares(pattern, 1);
  const pivots = new Float64Array(size - fullFrom);
  placeLower(pattern, lower, heap, matrices[0]);
  factorInPlace(heap, matrices[0], pivots.length, (pivot, j) => {
    pivots[j] = settle(pivot, fullFrom + j);
    return pivots[j];
  });
  const scales = pivots.map((pivot) => 1 / Math.sqrt(pivot));
  takeLower(pattern, lower, heap, matrices[0], scales);
  for (let j = 0; j < pivots.length; j++) lower[starts[fullFrom + j]] = pivots[j];
}

/** Overwrites the tail of each vector, by column, with L⁻¹ or L⁻ᵀ times it. Lᵀ is lower triangular in the reverse order. */
export function solveTail(
  pattern: Pattern,
  lower: Float64Array,
  vectors: readonly Float64Array[],
  isTransposed: boolean,
): void {
  const { size, fullFrom, starts } = pattern;
  const width = size - fullFrom;
  const { heap, matrices } = workspace([width, width], [vectors.length, width]);
  const [l, x] = matrices;
  const rowOf = ({ at, stride }: Placed, i: number, length: number): Float64Array =>
    heap.subarray(at + i * stride, at + i * stride + length);
  const inOrder = (row: Float64Array): Float64Array => (isTransposed ? row.reverse() : row);
  if (!isTransposed) placeLower(pattern, lower, heap, l);
  for (let i = 0; i < width; i++) {
    if (isTransposed) {
      heap.set(lower.subarray(starts[size - 1 - i], starts[size - i]), l.at + i * l.stride);
      inOrder(rowOf(l, i, i + 1));
    }
    heap[l.at + i * (l.stride + 1)] = 1;
  }
  for (const [i, vector] of vectors.entries()) heap.set(inOrder(vector.subarray(fullFrom)), x.at + i * x.stride);
  solveInPlace(heap, x, vectors.length, l, width);
  for (const [i, vector] of vectors.entries()) vector.set(inOrder(rowOf(x, i, width)), fullFrom);
}

/** Writes S⁻¹ to its entries of `inverse`. It gives C⁻¹ in the same layout. */
export function invertTail(pattern: Pattern, lower: Float64Array, inverse: Float64Array): Float64Array {
  const { size, fullFrom, starts, entries } = pattern;
  const width = size - fullFrom;
  const { heap, matrices } = squares(pattern, 2);
  const c: Placed = { ...matrices[0], shape: "lower" };
  const root: Placed = { ...matrices[1], shape: "upper" };
  const roots = Float64Array.from({ length: width }, (_, j) => Math.sqrt(lower[starts[fullFrom + j]]));
  placeLower(pattern, lower, heap, c, roots);
  for (let j = 0; j < width; j++) {
    heap[c.at + j * (c.stride + 1)] = roots[j];
    heap[root.at + j * (root.stride + 1)] = 1;
  }
  solveInPlace(heap, root, width, c, width);
  const all = [0, padded(width)] as const;
  heap.fill(0, c.at, root.at);
  addProduct([c, root, root], 1, all, all, all);
  takeLower(pattern, inverse, heap, c);
  const inverseRoot = new Float64Array(entries);
  for (let j = 0, at = root.at; j < width; j++, at += root.stride)
    inverseRoot.set(heap.subarray(at + j, at + width), starts[fullFrom + j]);
  return inverseRoot;
}

/**
 * Adds tr(S⁻¹ A S⁻¹ B) for each pair of changes in S, which it overwrites. That is the inner product of C⁻¹ A C⁻ᵀ and
 * C⁻¹ B C⁻ᵀ. With A = T + Tᵀ for a triangular T, all the products that those take are of triangles.
 */
export function addTailTraces(
  pattern: Pattern,
  inverseRoot: Float64Array,
  changes: readonly Float64Array[],
  traces: Float64Array,
): void {
  const { size, fullFrom, starts, entries } = pattern;
  const width = size - fullFrom;
  const { heap, matrices } = squares(pattern, 3);
  const [root, half, whole] = matrices.map((matrix): Placed => ({ ...matrix, shape: "lower" }));
  const all = [0, padded(width)] as const;
  placeLower(pattern, inverseRoot, heap, root);
  const whitened = changes.map((change) => {
    heap.fill(0, half.at);
    for (let j = 0, at = whole.at; j < width; j++, at += whole.stride + 1) {
      heap.set(change.subarray(starts[fullFrom + j], starts[fullFrom + j + 1]), at);
      heap[at] /= 2;
    }
    addProduct([half, root, { ...whole, shape: "upper" }], 1, all, all, all);
    heap.fill(0, whole.at);
    addProduct([whole, half, root], 1, all, all, all);
    addProduct([whole, root, half], 1, all, all, all);
    takeLower(pattern, change, heap, whole);
    // An entry off the diagonal stands for two.
    for (let j = fullFrom; j < size; j++) change[starts[j]] *= Math.SQRT1_2;
    return change.subarray(starts[fullFrom], entries);
  });
  for (let a = 0; a < changes.length; a++)
    for (let b = 0; b <= a; b++) traces[a * changes.length + b] += 2 * dot(whitened[a], whitened[b]);
}
