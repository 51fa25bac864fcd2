/**
 * CR2 and its degrees of freedom (Bell and McCaffrey 2002). With Z a unit's whitened rows, e their residuals and v a
 * whitened gradient, the unit's influence aᵀe, where a = Z v, becomes ãᵀe, where ã = (I − Z Zᵀ)^(−1/2) a.
 */

import { dot } from "@thetahat/autodiff";
import type { WorkingRows } from "./working-rows.ts";

const SERIES = {
  tolerance: 1e-7, // A term is an eigenvector once what is left of it is this share of a,
  mostTerms: 200, // and is taken for one after this many.
  fullLeverage: 1e-8, // Within this of a leverage of 1 a residual is 0, and the inverse is Moore and Penrose's.
};

/** How a sandwich's variance of one function is to be corrected. */
export interface Correction {
  /** What the sum of the units' squared influences is multiplied by. */
  inflation: number;
  df: number;
}

/** Sums over the units. Under the working model, Ω is the covariance of their adjusted influences. */
export interface Adjusted {
  /** CR2 over CR0. */
  inflation: number;
  /** The ratio of their expectations, which needs no residuals. */
  expectedInflation: number;
  /** At most `df()`, and much cheaper. */
  leastDf: number;
  /** (tr Ω)² / tr Ω² */
  df(): number;
}

export class Leverage {
  /** a, ã, and two successive terms of the series, for each row. */
  private readonly plain: Float64Array;
  private readonly adjusted: Float64Array;
  private readonly term: Float64Array;
  private readonly next: Float64Array;
  /** Zᵀx for the unit in hand. It is 0 between uses. */
  private readonly sum: Float64Array;

  constructor(readonly rows: WorkingRows) {
    [this.plain, this.adjusted, this.term, this.next] = Array.from({ length: 4 }, () => new Float64Array(rows.count));
    this.sum = new Float64Array(rows.levels + rows.width);
  }

  /** The products of the rows from `from` to `to` with a vector. */
  private project(vector: Float64Array, from: number, to: number, products: Float64Array): void {
    const { levels, width, level, atLevel, entries } = this.rows;
    for (let i = from; i < to; i++) {
      let product = levels ? atLevel[i] * vector[level[i]] : 0;
      for (let j = 0, at = i * width; j < width; j++) product += entries[at + j] * vector[levels + j];
      products[i] = product;
    }
  }

  private gather(x: Float64Array, from: number, to: number): void {
    const { sum } = this;
    const { levels, width, level, atLevel, entries } = this.rows;
    for (let i = from; i < to; i++) {
      const share = x[i];
      if (share === 0) continue;
      if (levels) sum[level[i]] += share * atLevel[i];
      for (let j = 0, at = i * width; j < width; j++) sum[levels + j] += share * entries[at + j];
    }
  }

  /** Empties `sum`, and gives its squared length. */
  private clear(from: number, to: number, visit?: (position: number, value: number) => void): number {
    const { sum } = this;
    const { levels, width, level } = this.rows;
    let squares = 0;
    for (let k = levels ? from : to; k < to + width; k++) {
      const position = k < to ? level[k] : levels + k - to;
      if (sum[position] === 0) continue;
      visit?.(position, sum[position]);
      squares += sum[position] ** 2;
      sum[position] = 0;
    }
    return squares;
  }

  /**
   * ã for one unit, by the binomial series in H = Z Zᵀ, which needs no matrix. Its terms tend to an eigenvector of H, and the
   * rest then has a closed form; for a single row that is at once. It gives aᵀ(I − H)a.
   */
  private adjust(from: number, to: number): number {
    const { plain, adjusted, term, next } = this;
    for (let i = from; i < to; i++) {
      term[i] = plain[i];
      adjusted[i] = 0;
    }
    const size = innerProduct(plain, plain, from, to);
    if (size === 0) return 0;
    let expected = 0;
    for (let k = 0, coefficient = 1; ; k++, coefficient *= 1 - 0.5 / k) {
      this.gather(term, from, to);
      this.project(this.sum, from, to, next);
      const explained = this.clear(from, to);
      if (k === 0) expected = size - explained;
      const eigenvalue = explained / innerProduct(term, term, from, to);
      let left = 0;
      for (let i = from; i < to; i++) left += (next[i] - eigenvalue * term[i]) ** 2;
      const isLast = k === SERIES.mostTerms || !(left > SERIES.tolerance ** 2 * size);
      const share = isLast ? seriesTail(eigenvalue, k) : coefficient;
      for (let i = from; i < to; i++) {
        adjusted[i] += share * term[i];
        term[i] = next[i];
      }
      if (isLast) return expected;
    }
  }

  /** The sums for a whitened gradient. They hold until the next call. */
  along(v: Float64Array): Adjusted {
    const { plain, adjusted } = this;
    const { count, unit, residual, copies, sampling } = this.rows;
    this.project(v, 0, count, plain);
    const units: { from: number; to: number; weight: number }[] = [];
    const sums = { cr0: 0, cr2: 0, expected0: 0, expected2: 0, trace: 0, diagonal: 0, bound: 0, own: 0 };
    for (let from = 0, to = 0; from < count; from = to) {
      while (to < count && unit[to] === unit[from]) to++;
      const expected = this.adjust(from, to);
      let [size, weighted] = [0, 0];
      for (let i = from; i < to; i++) {
        size += adjusted[i] ** 2;
        weighted += adjusted[i] ** 2 * sampling[i];
      }
      if (size === 0) continue;
      // A sampling weight enters a score's variance twice, and its information once.
      const weight = weighted / size;
      this.gather(adjusted, from, to);
      const explained = this.clear(from, to);
      const times = copies[from];
      sums.cr0 += times * innerProduct(plain, residual, from, to) ** 2;
      sums.cr2 += times * innerProduct(adjusted, residual, from, to) ** 2;
      sums.expected0 += times * expected;
      sums.expected2 += times * (size - explained);
      sums.trace += times * weight * (size - explained);
      sums.diagonal += times * (weight * (size - explained)) ** 2;
      sums.own += times * (weight * explained) ** 2;
      sums.bound += times * weighted ** 2;
      units.push({ from, to, weight: times * weight });
    }
    return {
      inflation: sums.cr2 / sums.cr0,
      expectedInflation: sums.expected2 / sums.expected0,
      leastDf: sums.trace ** 2 / sums.bound,
      df: () => sums.trace ** 2 / (sums.diagonal + this.squaredProducts(units) - sums.own),
    };
  }

  /** Σ (bᵀb′)² over all pairs of units, where b = Zᵀã, from Σ b bᵀ. */
  private squaredProducts(units: readonly { from: number; to: number; weight: number }[]): number {
    const { levels, width } = this.rows;
    const border = new Float64Array((levels + width) * width);
    const atLevels: [unit: number, value: number][][] = Array.from({ length: levels }, () => []);
    const dense = new Float64Array(width);
    for (const [u, { from, to, weight }] of units.entries()) {
      this.gather(this.adjusted, from, to);
      for (let j = 0; j < width; j++) dense[j] = weight * this.sum[levels + j];
      this.clear(from, to, (position, value) => {
        for (let j = 0; j < width; j++) border[position * width + j] += value * dense[j];
        if (position < levels) atLevels[position].push([u, Math.sqrt(weight) * value]);
      });
    }
    const across = border.subarray(0, levels * width);
    return dot(border, border) + dot(across, across) + squaredGram(atLevels, units.length);
  }
}

function innerProduct(a: Float64Array, b: Float64Array, from: number, to: number): number {
  let sum = 0;
  for (let i = from; i < to; i++) sum += a[i] * b[i];
  return sum;
}

/** The terms of (1 − λ)^(−1/2) from the k-th on, over λᵏ. */
function seriesTail(eigenvalue: number, k: number): number {
  let tail = eigenvalue < 1 - SERIES.fullLeverage ? 1 / Math.sqrt(1 - eigenvalue) : 0;
  for (let j = 0, coefficient = 1; j < k; j++, coefficient *= 1 - 0.5 / j) tail = (tail - coefficient) / eigenvalue;
  return Number.isFinite(tail) ? tail : 0;
}

type SparseRows = [column: number, value: number][][];

/** The sum of the squared entries of B Bᵀ, which is that of BᵀB, so it is taken the cheaper way. */
function squaredGram(rows: SparseRows, width: number): number {
  const columns: SparseRows = Array.from({ length: rows.length && width }, () => []);
  for (const [i, row] of rows.entries()) for (const [j, value] of row) columns[j].push([i, value]);
  const work = (lines: SparseRows): number => lines.reduce((sum, { length }) => sum + length ** 2, 0);
  const [outer, inner] = work(columns) < work(rows) ? [rows, columns] : [columns, rows];
  const products = new Float64Array(outer.length);
  let squares = 0;
  for (const line of outer) {
    for (const [j, x] of line) for (const [i, y] of inner[j]) products[i] += x * y;
    for (const [j] of line)
      for (const [i] of inner[j]) {
        squares += products[i] ** 2;
        products[i] = 0;
      }
  }
  return squares;
}
