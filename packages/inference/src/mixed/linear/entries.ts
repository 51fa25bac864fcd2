/** Symmetric matrices as lists of entries, and the loops over those and over vectors. */
import type { Pattern } from "../../numerics/sparse/pattern.ts";

/** Some entries of a symmetric matrix, each with its two coordinates and its place in a pattern. */
export interface Entries {
  rows: Int32Array;
  columns: Int32Array;
  slots: Int32Array;
  values: Float64Array;
}

/** Every entry of a pattern whose coordinates are in their order of elimination. */
export function allEntries({ size, starts, rows, entries }: Pattern): Omit<Entries, "values"> {
  const columns = new Int32Array(entries);
  for (let j = 0; j < size; j++) columns.fill(j, starts[j], starts[j + 1]);
  return { rows, columns, slots: rows.map((_, k) => k) };
}

export function addMultiple(sum: Float64Array, weight: number, values: Float64Array): void {
  for (let i = 0; i < sum.length; i++) sum[i] += weight * values[i];
}

export function addEntries(matrix: Float64Array, scale: number, { slots, values }: Entries): void {
  for (let k = 0; k < slots.length; k++) matrix[slots[k]] += scale * values[k];
}

/** Adds the matrix times each vector to its sum. Two at a time share the reading of the matrix. */
export function addTimes(
  sums: readonly Float64Array[],
  scale: number,
  entries: Entries,
  vectors: readonly Float64Array[],
): void {
  const { rows, columns, values } = entries;
  for (let c = 0; c < sums.length; c += 2) {
    const other = Math.min(c + 1, sums.length - 1);
    const [first, second, x, y] = [sums[c], sums[other], vectors[c], vectors[other]];
    // A vector left over is taken twice.
    const share = other > c ? scale : scale / 2;
    for (let k = 0; k < rows.length; k++) {
      const i = rows[k];
      const j = columns[k];
      const entry = share * values[k];
      first[i] += entry * x[j];
      second[i] += entry * y[j];
      if (i === j) continue;
      first[j] += entry * x[i];
      second[j] += entry * y[i];
    }
  }
}

export function traceWith(
  matrix: Float64Array,
  { rows, columns, slots, values }: Entries,
  counts?: Float64Array,
): number {
  let sum = 0;
  for (let k = 0; k < rows.length; k++)
    sum += (rows[k] === columns[k] ? 1 : 2) * (counts ? counts[rows[k]] : 1) * values[k] * matrix[slots[k]];
  return sum;
}

export function combination(terms: readonly (readonly [number, Float64Array])[]): Float64Array {
  const sum = new Float64Array(terms[0][1].length);
  for (const [weight, values] of terms) addMultiple(sum, weight, values);
  return sum;
}
