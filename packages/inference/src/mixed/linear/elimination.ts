/**
 * One step of block elimination of [H C; Cᵀ B], with its derivatives in the parameters of that matrix. With S = H⁻¹C and
 * G = Ċ − Ḣ S, the complement Q = B − CᵀS has Q̇ = Ḃ − SᵀĊ − GᵀS. Its second derivative is that same expression in
 * the matrix's second derivative, less GₐᵀH⁻¹G_b and its transpose.
 */
import { crossProducts, dot, lazy, stretchProduct, zeroVectors } from "@thetahat/autodiff";
import { cached } from "../../base/cached.ts";
import { SparseFactor } from "../../numerics/sparse/factor.ts";
import { Pattern } from "../../numerics/sparse/pattern.ts";
import { addEntries, addMultiple, addTimes, allEntries, combination, type Entries, traceWith } from "./entries.ts";

/** A function's value, or its derivative in one or two of its parameters. Of two, the later comes first. */
export type Derivatives<T> = (...parameters: number[]) => T;

export function remembered<T>(find: Derivatives<T>): Derivatives<T> {
  const known = new Map<string, T>();
  return (...parameters) => cached(known, parameters.join(), () => find(...parameters));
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
  /** Present if it costs less than the whole complement. */
  along?(weights: Float64Array): Along;
}

/** The complement Q with one vector w: Q w up to its first derivatives, and wᵀ Q w. */
export interface Along {
  product: Derivatives<Float64Array>;
  form: Derivatives<number>;
}

/** tr(H⁻¹ Ḣ H⁻¹ Ḣ) for each pair of parameters, which is the costly part of the Hessian of log det H. */
export interface Traces {
  exact(): Float64Array;
  /** As if H were diagonal. */
  diagonal(): Float64Array;
}

/** S, G and the complement. */
function complementOf(
  factor: SparseFactor,
  matrix: Derivatives<Bordered>,
  parameters: number,
): { solved(): Float64Array[]; residuals: Derivatives<Float64Array[]>; complement: Derivatives<Float64Array> } {
  const { size } = factor.pattern;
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

  return { solved, residuals, complement };
}

const timesSquare = (square: Float64Array, weights: Float64Array): Float64Array =>
  weights.map((_, i) => stretchProduct(weights, 0, square, i * weights.length, weights.length));

/** From the whole complement. */
export function alongWhole(complement: Derivatives<Float64Array>, weights: Float64Array): Along {
  const product = remembered((...by) => timesSquare(complement(...by), weights));
  return { product, form: (...by) => dot(weights, product(...by)) };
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
  const { solved, complement } = complementOf(factor, matrix, parameters);
  const along = (weights: Float64Array): Along => {
    const projected: Derivatives<Bordered> = (...by) => {
      const { inner, cross, outer } = matrix(...by);
      return {
        inner,
        cross: cross && [combination(cross.map((column, j) => [weights[j], column]))],
        outer: outer && Float64Array.of(dot(weights, timesSquare(outer, weights))),
      };
    };
    const own = complementOf(factor, remembered(projected), parameters);
    const product = remembered((...by) => {
      if (!by.length) return timesSquare(complement(), weights);
      const [{ cross, outer }, [s], [residual]] = [matrix(...by), own.solved(), own.residuals(...by)];
      return (outer ? timesSquare(outer, weights) : new Float64Array(weights.length)).map(
        (x, j) =>
          x - stretchProduct(solved()[j], 0, residual, 0, size) - (cross ? stretchProduct(cross[j], 0, s, 0, size) : 0),
      );
    });
    return { product, form: (...by) => (by.length < 2 ? dot(weights, product(...by)) : own.complement(...by)[0]) };
  };

  const all = Array.from({ length: parameters }, (_, a) => a);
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
      along,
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
