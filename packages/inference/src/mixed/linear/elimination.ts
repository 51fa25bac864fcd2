/**
 * One step of block elimination of [H C; Cᵀ B], with its derivatives in the parameters of that matrix. With S = H⁻¹C and
 * G = Ċ − Ḣ S, the complement Q = B − CᵀS has Q̇ = Ḃ − SᵀĊ − GᵀS. Its second derivative is that same expression in
 * the matrix's second derivative, less GₐᵀH⁻¹G_b and its transpose.
 */
import { crossProducts, lazy, zeroVectors } from "@thetahat/autodiff";
import { cached } from "../../base/cached.ts";
import { SparseFactor } from "../../numerics/sparse/factor.ts";
import { Pattern } from "../../numerics/sparse/pattern.ts";

/** A function's value, or its derivative in one or two of its parameters. Of two, the later comes first. */
export type Derivatives<T> = (...parameters: number[]) => T;

export function remembered<T>(find: Derivatives<T>): Derivatives<T> {
  const known = new Map<string, T>();
  return (...parameters) => cached(known, parameters.join(), () => find(...parameters));
}

/** Some entries of a symmetric matrix, each with its two coordinates and its place in a pattern. */
export interface Entries {
  rows: Int32Array;
  columns: Int32Array;
  slots: Int32Array;
  values: Float64Array;
}

type Combination = readonly (readonly [scale: number, entries: Entries])[];

/** A block that is absent is 0. */
export interface Bordered {
  inner: Combination;
  /** The columns of C. */
  cross?: readonly Float64Array[];
  /** B, as a square. */
  outer?: Float64Array;
}

export interface Eliminated {
  /** Of H. It is NaN unless that is positive definite. */
  logDeterminant: Derivatives<number>;
  complement: Derivatives<Float64Array>;
}

/** tr(H⁻¹ Ḣ H⁻¹ Ḣ) for each pair of parameters, which is the costly part of the Hessian of log det H. */
export interface Traces {
  exact(): Float64Array;
  /** As if H were diagonal. */
  diagonal(): Float64Array;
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

function addEntries(matrix: Float64Array, scale: number, { slots, values }: Entries): void {
  for (let k = 0; k < slots.length; k++) matrix[slots[k]] += scale * values[k];
}

/** Adds the matrix times each vector to its sum. Two at a time share the reading of the matrix. */
function addTimes(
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

function traceWith(matrix: Float64Array, { rows, columns, slots, values }: Entries, counts?: Float64Array): number {
  let sum = 0;
  for (let k = 0; k < rows.length; k++)
    sum += (rows[k] === columns[k] ? 1 : 2) * (counts ? counts[rows[k]] : 1) * values[k] * matrix[slots[k]];
  return sum;
}

/** `multiplicities` count blocks of H more than once in log det H. The caller chooses how the traces are found. */
export function eliminate(
  { pattern, multiplicities }: { pattern: Pattern; multiplicities?: Float64Array },
  given: Derivatives<Bordered>,
  parameters: number,
): (tracesFrom: (traces: Traces) => Float64Array) => Eliminated {
  const { size } = pattern;
  const matrix = remembered(given);
  const inPattern = ({ inner }: Bordered): Float64Array => {
    const sum = new Float64Array(pattern.entries);
    for (const [scale, entries] of inner) addEntries(sum, scale, entries);
    return sum;
  };
  const factor = new SparseFactor(pattern, inPattern(matrix()));
  const solved = lazy(() => factor.solveAll(matrix().cross ?? []));
  const width = matrix().cross?.length ?? 0;
  // Each part stands in three derivatives, so the product of one with many entries is kept.
  const known = new Map<Entries, Float64Array[]>();
  const timesSolved = (entries: Entries): Float64Array[] =>
    cached(known, entries, () => {
      const products = zeroVectors(width, size);
      addTimes(products, 1, entries, solved());
      return products;
    });
  const residualsOf = ({ inner, cross }: Bordered): Float64Array[] => {
    const residuals = zeroVectors(width, size);
    for (const [j, column] of cross?.entries() ?? []) residuals[j].set(column);
    for (const [scale, entries] of inner) {
      if (entries.slots.length <= size) addTimes(residuals, -scale, entries, solved());
      else for (const [j, product] of timesSolved(entries).entries()) addMultiple(residuals[j], -scale, product);
    }
    return residuals;
  };
  const residuals = remembered((a) => residualsOf(matrix(a)));
  const all = Array.from({ length: parameters }, (_, a) => a);
  /** GₐᵀH⁻¹G_b, for all the parameters at once. */
  const throughInverse = lazy(() => {
    const whitened = factor.whiten(all.flatMap((a) => residuals(a)));
    return crossProducts(whitened, whitened, size);
  });

  const complement = remembered((...by) => {
    const { inner, cross, outer } = matrix(...by);
    const result = outer?.slice() ?? new Float64Array(width * width);
    /** Subtracts `times` the symmetric part of a square. */
    const subtract = (times: number, square: Float64Array, at = 0, stride = width): void => {
      for (let i = 0; i < width; i++)
        for (let j = 0; j < width; j++)
          result[i * width + j] -= (times * (square[at + i * stride + j] + square[at + j * stride + i])) / 2;
    };
    if (cross) subtract(1, crossProducts(solved(), cross, size));
    if (by.length && (cross || inner.length))
      subtract(1, crossProducts(solved(), by.length === 1 ? residuals(...by) : residualsOf(matrix(...by)), size));
    if (by.length === 2)
      subtract(2, throughInverse(), (by[0] * parameters * width + by[1]) * width, parameters * width);
    return result;
  });

  const diagonalOf = ({ inner }: Bordered): Float64Array => {
    const diagonal = new Float64Array(size);
    for (const [scale, { rows, columns, values }] of inner)
      for (let k = 0; k < rows.length; k++) if (rows[k] === columns[k]) diagonal[rows[k]] += scale * values[k];
    return diagonal;
  };
  const exact = lazy(() =>
    factor.traceProducts(
      all.map((a) => inPattern(matrix(a))),
      multiplicities,
    ),
  );
  const diagonal = lazy(() => factor.diagonalProducts(all.map((a) => diagonalOf(matrix(a)))));
  const traces = new Map<Entries, number>();
  const traceOf = (entries: Entries): number =>
    cached(traces, entries, () => traceWith(factor.inverse(), entries, multiplicities));
  const withoutProducts = remembered((...by): number => {
    if (!by.length) return factor.weak.length ? Number.NaN : factor.logDeterminant(multiplicities);
    return matrix(...by).inner.reduce((sum, [scale, entries]) => sum + scale * traceOf(entries), 0);
  });
  return (tracesFrom) => {
    const products = lazy(() => tracesFrom({ exact, diagonal }));
    return {
      complement,
      logDeterminant: (...by) =>
        withoutProducts(...by) - (by.length === 2 ? products()[by[0] * parameters + by[1]] : 0),
    };
  };
}

/** Eliminates the first `size` rows and columns of dense squares of a given `width`. */
export function denseElimination(
  size: number,
  width: number,
): (matrix: Derivatives<Float64Array>, parameters: number) => Eliminated {
  const pattern = Pattern.ofBlocks(1, size);
  const { rows, columns, slots } = allEntries(pattern);
  const rest = width - size;
  const split = (square: Float64Array): Bordered => {
    const values = new Float64Array(slots.length);
    for (let k = 0; k < values.length; k++) values[k] = square[rows[k] * width + columns[k]];
    const outer = new Float64Array(rest * rest);
    const cross = Array.from({ length: rest }, (_, i) => {
      const at = (size + i) * width;
      outer.set(square.subarray(at + size, at + width), i * rest);
      return square.subarray(at, at + size);
    });
    return { inner: [[1, { rows, columns, slots, values }]], cross, outer };
  };
  return (matrix, parameters) =>
    eliminate({ pattern }, (...by) => split(matrix(...by)), parameters)(({ exact }) => exact());
}
