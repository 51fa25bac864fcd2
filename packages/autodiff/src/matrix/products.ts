/** The inner product of two stretches, in four sums that the processor can overlap. */
export function stretchProduct(a: Float64Array, aAt: number, b: Float64Array, bAt: number, count: number): number {
  let s0 = 0;
  let s1 = 0;
  let s2 = 0;
  let s3 = 0;
  let k = 0;
  for (; k + 3 < count; k += 4) {
    s0 += a[aAt + k] * b[bAt + k];
    s1 += a[aAt + k + 1] * b[bAt + k + 1];
    s2 += a[aAt + k + 2] * b[bAt + k + 2];
    s3 += a[aAt + k + 3] * b[bAt + k + 3];
  }
  for (; k < count; k++) s0 += a[aAt + k] * b[bAt + k];
  return s0 + s1 + s2 + s3;
}

/** The inner product of x and a sparse vector, which is a stretch of `values` at those `rows`. */
export function gatheredProduct(
  values: Float64Array,
  rows: Int32Array,
  from: number,
  to: number,
  x: Float64Array,
): number {
  let s0 = 0;
  let s1 = 0;
  let k = from;
  for (; k + 1 < to; k += 2) {
    s0 += values[k] * x[rows[k]];
    s1 += values[k + 1] * x[rows[k + 1]];
  }
  return k < to ? s0 + s1 + values[k] * x[rows[k]] : s0 + s1;
}
