import { dot, stretchProduct } from "@thetahat/autodiff";
import { addTailTraces, factorTail, invertTail } from "./dense-tail.ts";
import { gatherBlock, multiply, subtractColumns, updateTrailing } from "./loops.ts";
import type { Pattern } from "./pattern.ts";

/** A pivot below this share of its diagonal entry is rounding error. */
const LEAST_PIVOT = 1e-14;
/** Its replacement is at least this share, which keeps the solution of a modest length. */
const REPLACED_PIVOT = 1e-3;

/** H = L D Lᵀ. Where H is not positive definite, a pivot is replaced, so that a solution is still an ascent direction. */
export class SparseFactor {
  /** L below the diagonal, and D on it. */
  readonly lower: Float64Array;
  /** L D */
  private readonly scaled: Float64Array;
  /** The coordinates whose pivots were replaced. */
  readonly weak: number[] = [];
  private selected: Float64Array | undefined;
  /** The inverse of the dense tail's Cholesky factor. */
  private tailRoot: Float64Array | undefined;
  private scratch: Float64Array = new Float64Array(0);

  constructor(
    readonly pattern: Pattern,
    matrix: Float64Array,
    /** Whether `matrix` is the `lower` of a saved factor, which then serves only to solve and to invert. */
    isFactored = false,
  ) {
    const { size, starts, rows, order, entries, rowStarts, fullFrom } = pattern;
    const lower = matrix.slice(0, entries);
    const scaled = new Float64Array(starts[fullFrom]);
    const work = new Float64Array(size);
    const settle = (pivot: number, j: number): number => {
      const entry = Math.abs(matrix[starts[j]]);
      if (pivot > LEAST_PIVOT * entry && pivot < Infinity) return pivot;
      this.weak.push(order[j]);
      return Math.max(Math.abs(pivot), REPLACED_PIVOT * entry) || 1;
    };
    for (let j = 0; j < fullFrom && !isFactored; j++) {
      const first = starts[j];
      const end = starts[j + 1];
      for (let at = first; at < end; at++) work[rows[at]] = lower[at];
      if (rowStarts[j] < rowStarts[j + 1]) subtractColumns(pattern, j, lower, scaled, work);
      const pivot = settle(work[j], j);
      lower[first] = pivot;
      for (let at = first + 1; at < end; at++) {
        scaled[at] = work[rows[at]];
        lower[at] = scaled[at] / pivot;
      }
      if (rows[end - 1] >= fullFrom) updateTrailing(pattern, j, lower, scaled, lower);
    }
    if (fullFrom < size && !isFactored) factorTail(pattern, lower, settle);
    this.lower = lower;
    this.scaled = scaled;
  }

  /** L⁻¹ b, by column. */
  forward(b: Float64Array): Float64Array {
    const { size, starts, rows, order, fullFrom } = this.pattern;
    const { lower } = this;
    const x = new Float64Array(size);
    for (let j = 0; j < size; j++) {
      const known = x[j] + b[order[j]];
      x[j] = known;
      if (known === 0) continue;
      if (j < fullFrom) for (let at = starts[j] + 1; at < starts[j + 1]; at++) x[rows[at]] -= lower[at] * known;
      else for (let i = j + 1, at = starts[j] - j; i < size; i++) x[i] -= lower[at + i] * known;
    }
    return x;
  }

  /** H⁻¹ b, with a last entry of 0 for the rows that have no effect. */
  solve(b: Float64Array): Float64Array {
    const { size, starts, rows, order, fullFrom } = this.pattern;
    const { lower } = this;
    const x = this.forward(b);
    const solution = new Float64Array(size + 1);
    for (let j = size - 1; j >= 0; j--) {
      let sum = x[j] / lower[starts[j]];
      if (j < fullFrom) for (let at = starts[j] + 1; at < starts[j + 1]; at++) sum -= lower[at] * x[rows[at]];
      else sum -= stretchProduct(lower, starts[j] + 1, x, j + 1, size - j - 1);
      x[j] = sum;
      solution[order[j]] = sum;
    }
    return solution;
  }

  logDeterminant(): number {
    const { size, starts } = this.pattern;
    let sum = 0;
    for (let j = 0; j < size; j++) sum += Math.log(this.lower[starts[j]]);
    return sum;
  }

  /** The entries of H⁻¹ that are in the pattern (Takahashi's recurrence), and a last one of 0. */
  inverse(): Float64Array {
    if (this.selected) return this.selected;
    const { size, starts, entries, fullFrom } = this.pattern;
    const { lower } = this;
    const inverse = new Float64Array(entries + 1);
    const product = new Float64Array(size);
    this.selected = inverse;
    if (fullFrom < size) this.tailRoot = invertTail(this.pattern, lower, inverse);
    for (let j = fullFrom - 1; j >= 0; j--) {
      const first = starts[j];
      const count = starts[j + 1] - first - 1;
      let diagonal = 1 / lower[first];
      if (count) multiply(this.inverseBelow(j), count, lower, first + 1, product);
      for (let i = 0; i < count; i++) {
        inverse[first + 1 + i] = -product[i];
        diagonal += lower[first + 1 + i] * product[i];
      }
      inverse[first] = diagonal;
    }
    return inverse;
  }

  /** The inverse's block on the rows that column j has below the diagonal, as a square. It lasts until the next call. */
  private inverseBelow(j: number): Float64Array {
    const { starts } = this.pattern;
    const count = starts[j + 1] - starts[j] - 1;
    if (this.scratch.length < count * count) this.scratch = new Float64Array(2 * count * count);
    gatherBlock(this.pattern, j, this.selected as Float64Array, this.scratch);
    return this.scratch;
  }

  /** A cheap stand-in for `traceProducts`, from the changes of the diagonal by coordinate, as if H were D. */
  diagonalProducts(changes: readonly Float64Array[]): Float64Array {
    const { starts, place } = this.pattern;
    const relative = changes.map((change) => Float64Array.from(place, (j, i) => change[i] / this.lower[starts[j]]));
    return Float64Array.from(relative.flatMap((a) => relative.map((b) => dot(a, b))));
  }

  /** The change in D and L when H changes by `change`. In the dense tail it is that of the block before it is factored. */
  private tangent(change: Float64Array): Float64Array {
    const { pattern, lower, scaled } = this;
    const { size, starts, rows, entries, rowStarts, fullFrom } = pattern;
    const ofLower = change.slice(0, entries);
    const ofScaled = new Float64Array(starts[fullFrom]);
    const work = new Float64Array(size);
    for (let j = 0; j < fullFrom; j++) {
      const first = starts[j];
      const end = starts[j + 1];
      for (let at = first; at < end; at++) work[rows[at]] = ofLower[at];
      if (rowStarts[j] < rowStarts[j + 1]) {
        subtractColumns(pattern, j, ofLower, scaled, work);
        subtractColumns(pattern, j, lower, ofScaled, work);
      }
      ofLower[first] = work[j];
      for (let at = first + 1; at < end; at++) {
        ofScaled[at] = work[rows[at]];
        ofLower[at] = (ofScaled[at] - lower[at] * work[j]) / lower[first];
      }
      if (rows[end - 1] >= fullFrom) {
        updateTrailing(pattern, j, ofLower, scaled, ofLower);
        updateTrailing(pattern, j, lower, ofScaled, ofLower);
      }
    }
    return ofLower;
  }

  /**
   * tr(H⁻¹ A H⁻¹ B) for each pair of changes, as a lower triangle in a square array. It is the sum over columns of
   * Ḋᴬ Ḋᴮ / D² + 2 D l̇ᴬᵀ H⁻¹ l̇ᴮ (Andersen, Dahl and Vandenberghe, 2013).
   */
  traceProducts(changes: readonly Float64Array[]): Float64Array {
    const { size, starts, fullFrom } = this.pattern;
    const moving = [...changes.keys()].filter((a) => changes[a].some((change) => change !== 0));
    const count = moving.length;
    const tangents = moving.map((a) => this.tangent(changes[a]));
    const traces = new Float64Array(count * count);
    const product = new Float64Array(size);
    this.inverse();
    for (let j = 0; j < fullFrom; j++) {
      const first = starts[j];
      const pivot = this.lower[first];
      const below = starts[j + 1] - first - 1;
      const block = below ? this.inverseBelow(j) : undefined;
      for (let a = 0; a < count; a++) {
        const relative = tangents[a][first] / (pivot * pivot);
        if (block) multiply(block, below, tangents[a], first + 1, product);
        for (let b = 0; b <= a; b++) {
          const other = tangents[b];
          let sum = 0;
          for (let i = 0; i < below; i++) sum += product[i] * other[first + 1 + i];
          traces[a * count + b] += relative * other[first] + 2 * pivot * sum;
        }
      }
    }
    if (this.tailRoot) addTailTraces(this.pattern, this.tailRoot, tangents, traces);
    const all = new Float64Array(changes.length ** 2);
    for (let a = 0; a < count; a++)
      for (let b = 0; b <= a; b++) all[moving[a] * changes.length + moving[b]] = traces[a * count + b];
    return all;
  }
}
