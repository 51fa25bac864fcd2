import { dot, zeroVectors } from "@thetahat/autodiff";
import { addTailTraces, factorTail, invertTail, solveTail } from "./dense-tail.ts";
import { backward, forward, subtractColumns, timesBlockBelow, updateTrailing } from "./loops.ts";
import { subtractPanel, timesPanel } from "./panel.ts";
import type { Pattern } from "./pattern.ts";

/** A pivot below this share of its diagonal entry is rounding error. */
const LEAST_PIVOT = 1e-14;
/** Its replacement is at least this share, which keeps the solution of a modest length. */
const REPLACED_PIVOT = 1e-3;

/** From this many vectors, it pays to copy the dense tail to the kernels. */
const MANY_VECTORS = 4;

function isZeros(values: Float64Array): boolean {
  for (let i = 0; i < values.length; i++) if (values[i] !== 0) return false;
  return true;
}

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

  /** It overwrites `matrix`. */
  constructor(
    readonly pattern: Pattern,
    matrix: Float64Array,
    /** Whether `matrix` is the `lower` of a saved factor, which then serves only to solve and to invert. */
    isFactored = false,
  ) {
    const { size, starts, rows, order, entries, rowStarts, fullFrom } = pattern;
    const lower = matrix.subarray(0, entries);
    const diagonal = new Float64Array(size);
    for (let j = 0; j < size; j++) diagonal[j] = Math.abs(lower[starts[j]]);
    const scaled = new Float64Array(starts[fullFrom]);
    const work = new Float64Array(size);
    const settle = (pivot: number, j: number): number => {
      const entry = diagonal[j];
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
    if (fullFrom < size && !isFactored) {
      subtractPanel(pattern, [[lower, scaled]], lower);
      factorTail(pattern, lower, settle);
    }
    this.lower = lower;
    this.scaled = scaled;
  }

  /** The columns before this are left to the sparse loops, in a solution for so many vectors. */
  private sparseEnd({ length }: readonly Float64Array[]): number {
    return length < MANY_VECTORS ? this.pattern.size : this.pattern.fullFrom;
  }

  /** L⁻¹ b for each vector b, by column. */
  private forward(vectors: readonly Float64Array[]): Float64Array[] {
    const { pattern, lower } = this;
    const end = this.sparseEnd(vectors);
    const solved = zeroVectors(vectors.length, pattern.size);
    for (const [i, b] of vectors.entries()) forward(pattern, lower, end, b, solved[i]);
    if (end < pattern.size) solveTail(pattern, lower, solved, false);
    return solved;
  }

  /** D^(−½) L⁻¹ b for each vector b, whose squared length is bᵀ H⁻¹ b. */
  whiten(vectors: readonly Float64Array[]): Float64Array[] {
    const { size, starts } = this.pattern;
    const solved = this.forward(vectors);
    const scales = new Float64Array(size);
    for (let j = 0; j < size; j++) scales[j] = 1 / Math.sqrt(this.lower[starts[j]]);
    for (const x of solved) for (let j = 0; j < size; j++) x[j] *= scales[j];
    return solved;
  }

  /** H⁻¹ b for each vector b, with a last entry of 0 for the rows that have no effect. */
  solveAll(vectors: readonly Float64Array[]): Float64Array[] {
    const { pattern, lower } = this;
    const { size, starts } = pattern;
    const end = this.sparseEnd(vectors);
    const [halves, solutions] = [this.forward(vectors), zeroVectors(vectors.length, size + 1)];
    for (const x of halves) for (let j = 0; j < size; j++) x[j] /= lower[starts[j]];
    if (end < size) solveTail(pattern, lower, halves, true);
    for (const [i, x] of halves.entries()) backward(pattern, lower, end, x, solutions[i]);
    return solutions;
  }

  solve(b: Float64Array): Float64Array {
    return this.solveAll([b])[0];
  }

  /** `counts` says by column how often a block down the diagonal stands in H, where that has no dense tail. */
  logDeterminant(counts?: Float64Array): number {
    const { size, starts } = this.pattern;
    let sum = 0;
    for (let j = 0; j < size; j++) sum += (counts ? counts[j] : 1) * Math.log(this.lower[starts[j]]);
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
    const [inTail] = timesPanel(this.pattern, inverse, [lower]);
    for (let j = fullFrom - 1; j >= 0; j--) {
      const first = starts[j];
      const count = starts[j + 1] - first - 1;
      let diagonal = 1 / lower[first];
      if (count) timesBlockBelow(this.pattern, j, inverse, lower, inTail, product);
      for (let i = 0; i < count; i++) {
        inverse[first + 1 + i] = -product[i];
        diagonal += lower[first + 1 + i] * product[i];
      }
      inverse[first] = diagonal;
    }
    return inverse;
  }

  /** A cheap stand-in for `traceProducts`, from the changes of the diagonal by coordinate, as if H were D. */
  diagonalProducts(changes: readonly Float64Array[]): Float64Array {
    const { starts, place } = this.pattern;
    const relative = zeroVectors(changes.length, place.length);
    for (const [a, change] of changes.entries())
      for (let i = 0; i < place.length; i++) relative[a][i] = change[i] / this.lower[starts[place[i]]];
    return Float64Array.from(relative.flatMap((a) => relative.map((b) => dot(a, b))));
  }

  /** Overwrites a change in H with that in D and L. In the dense tail it is that of the block before it is factored. */
  private tangent(ofLower: Float64Array): Float64Array {
    const { pattern, lower, scaled } = this;
    const { size, starts, rows, rowStarts, fullFrom } = pattern;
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
    subtractPanel(
      pattern,
      [
        [ofLower, scaled],
        [lower, ofScaled],
      ],
      ofLower,
    );
    return ofLower;
  }

  /**
   * tr(H⁻¹ A H⁻¹ B) for each pair of changes, which it overwrites, as a lower triangle in a square array. It is the sum over columns of
   * Ḋᴬ Ḋᴮ / D² + 2 D l̇ᴬᵀ H⁻¹ l̇ᴮ (Andersen, Dahl and Vandenberghe, 2013). `counts` are as for the determinant.
   */
  traceProducts(changes: readonly Float64Array[], counts?: Float64Array): Float64Array {
    const { size, starts, fullFrom } = this.pattern;
    const moving = [...changes.keys()].filter((a) => !isZeros(changes[a]));
    const count = moving.length;
    const tangents = moving.map((a) => this.tangent(changes[a]));
    const traces = new Float64Array(count * count);
    const product = new Float64Array(size);
    const inverse = this.inverse();
    const inTail = timesPanel(this.pattern, inverse, tangents);
    for (let j = 0; j < fullFrom; j++) {
      const first = starts[j];
      const pivot = this.lower[first];
      const below = starts[j + 1] - first - 1;
      for (let a = 0; a < count; a++) {
        const relative = tangents[a][first] / (pivot * pivot);
        if (below) timesBlockBelow(this.pattern, j, inverse, tangents[a], inTail[a], product);
        for (let b = 0; b <= a; b++) {
          const other = tangents[b];
          let sum = 0;
          for (let i = 0; i < below; i++) sum += product[i] * other[first + 1 + i];
          traces[a * count + b] += (counts ? counts[j] : 1) * (relative * other[first] + 2 * pivot * sum);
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
