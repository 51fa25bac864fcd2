/** Cholesky's factor and what is solved with it, in a workspace. Each halves its columns, so that nearly all the work is in products. */
import { addProduct, type Placed, padded, TILE } from "./workspace.ts";

/** In some rows of X, solves for one tile of columns with the tile of L on the diagonal. A diagonal entry of 0 gives 0. */
function solveTile(heap: Float64Array, x: Placed, l: Placed, column: number, top: number, bottom: number): void {
  const entry = (i: number, j: number): number => heap[l.at + (column + i) * l.stride + column + j];
  const reciprocal = (i: number): number => entry(i, i) && 1 / entry(i, i);
  const [r0, r1, r2, r3] = [reciprocal(0), reciprocal(1), reciprocal(2), reciprocal(3)];
  const [l10, l20, l21, l30, l31, l32] = [entry(1, 0), entry(2, 0), entry(2, 1), entry(3, 0), entry(3, 1), entry(3, 2)];
  for (let i = top, at = x.at + top * x.stride + column; i < bottom; i++, at += x.stride) {
    const x0 = r0 && heap[at] * r0;
    const x1 = r1 && (heap[at + 1] - x0 * l10) * r1;
    const x2 = r2 && (heap[at + 2] - x0 * l20 - x1 * l21) * r2;
    heap[at] = x0;
    heap[at + 1] = x1;
    heap[at + 2] = x2;
    heap[at + 3] = r3 && (heap[at + 3] - x0 * l30 - x1 * l31 - x2 * l32) * r3;
  }
}

/** Visits the tiles of columns in order, and between two halves passes on what the first does to the second. */
function byHalves(
  from: number,
  to: number,
  tile: (column: number) => void,
  update: (from: number, middle: number, to: number) => void,
): void {
  if (to - from <= TILE) {
    if (to > from) tile(from);
    return;
  }
  const middle = from + padded((to - from) / 2);
  byHalves(from, middle, tile, update);
  update(from, middle, to);
  byHalves(middle, to, tile, update);
}

/**
 * Overwrites the lower triangle of A with the L of A = L Lᵀ. `settle` sees each pivot, and gives the one to use in its
 * place, or 0 to leave that column of L at 0.
 */
export function factorInPlace(
  heap: Float64Array,
  matrix: Placed,
  size: number,
  settle: (pivot: number, column: number) => number,
): void {
  const { at, stride } = matrix;
  const [l, end] = [{ at, stride, shape: "lower" } as const, padded(size)];
  const tile = (first: number): void => {
    for (let j = first; j < first + TILE; j++) {
      const diagonal = at + j * stride + j;
      const root = j < size ? Math.sqrt(settle(heap[diagonal], j)) : 0;
      heap[diagonal] = root;
      for (let i = 1; j + i < first + TILE; i++) {
        const below = diagonal + i * stride;
        heap[diagonal + i] = 0;
        heap[below] = root && heap[below] / root;
        for (let k = 1; k <= i; k++) heap[below + k] -= heap[below] * heap[diagonal + k * stride];
      }
    }
    solveTile(heap, l, l, first, first + TILE, end);
  };
  byHalves(0, end, tile, (from, middle, to) => addProduct([l, l, l], -1, [middle, end], [middle, to], [from, middle]));
}

/** Overwrites X with X L⁻ᵀ. An upper triangular X stays so, and from the identity it becomes L⁻ᵀ. */
export function solveInPlace(heap: Float64Array, x: Placed, rows: number, l: Placed, size: number): void {
  const rowsBefore = (column: number): number => Math.min(padded(rows), x.shape === "upper" ? column : Infinity);
  byHalves(
    0,
    padded(size),
    (column) => solveTile(heap, x, l, column, 0, rowsBefore(column + TILE)),
    (from, middle, to) => addProduct([x, x, l], -1, [0, rowsBefore(middle)], [middle, to], [from, middle]),
  );
}
