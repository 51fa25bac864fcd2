/** Products of dense matrices, which are stored by rows. */
import { crossProducts, type DenseCholesky, stretchProduct } from "@thetahat/autodiff";

/** Below this many multiplications, plain loops are quicker than the vector kernel. */
const VECTOR_WORK = 2e5;

/** Sets `out` to A Bᵀ, where A has `rows` rows and B has `columns`, each of one `length`. */
export function timesTransposed(
  out: Float64Array,
  [a, b]: readonly Float64Array[],
  rows: number,
  columns: number,
  length: number,
): void {
  if (rows * columns * length < VECTOR_WORK) {
    for (let i = 0; i < rows; i++)
      for (let j = 0; j < columns; j++) out[i * columns + j] = stretchProduct(a, i * length, b, j * length, length);
    return;
  }
  const rowsOf = (matrix: Float64Array, count: number): Float64Array[] =>
    Array.from({ length: count }, (_, i) => matrix.subarray(i * length));
  const left = rowsOf(a, rows);
  out.set(crossProducts(left, a === b && rows === columns ? left : rowsOf(b, columns), length));
}

/** Sets `out` to A B, for a square A of some `size` and a B of some `width`. A's zeros cost nothing. */
export function squareTimes(out: Float64Array, a: Float64Array, b: Float64Array, size: number, width: number): void {
  for (let i = 0, at = 0; i < size; i++, at += width) {
    for (let j = 0; j < width; j++) out[at + j] = 0;
    for (let k = 0, from = 0; k < size; k++, from += width) {
      const entry = a[i * size + k];
      if (entry !== 0) for (let j = 0; j < width; j++) out[at + j] += entry * b[from + j];
    }
  }
}

/** The same for a B that is symmetric. */
export function timesSymmetric(out: Float64Array, a: Float64Array, b: Float64Array, size: number): void {
  if (size ** 3 < VECTOR_WORK) squareTimes(out, a, b, size, size);
  else timesTransposed(out, [a, b], size, size, size);
}

export function transposeInto(out: Float64Array, a: Float64Array, size: number): void {
  for (let i = 0; i < size; i++) for (let j = 0; j < size; j++) out[i * size + j] = a[j * size + i];
}

/** Sets `out` to the inverse of a factored matrix, as L⁻ᵀ L⁻¹. */
export function invertInto(out: Float64Array, factor: DenseCholesky): void {
  const { length: size } = factor.pivots;
  const root = factor.inverseRoot();
  timesTransposed(out, [root, root], size, size, size);
}
