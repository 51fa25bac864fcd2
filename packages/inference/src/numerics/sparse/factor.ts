import { dot } from "@thetahat/autodiff";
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
  /** The inverse's dense trailing block, as a square. */
  private trailing: Float64Array = new Float64Array(0);
  private scratch: Float64Array = new Float64Array(0);

  constructor(
    readonly pattern: Pattern,
    matrix: Float64Array,
    /** Whether `matrix` is the `lower` of a saved factor, which then serves only to solve and to invert. */
    isFactored = false,
  ) {
    const { size, starts, rows, order, entries, rowStarts, fullFrom } = pattern;
    const lower = matrix.slice(0, entries);
    const scaled = new Float64Array(entries);
    const work = new Float64Array(size);
    for (let j = 0; j < size && !isFactored; j++) {
      const first = starts[j];
      const end = starts[j + 1];
      for (let at = first; at < end; at++) work[rows[at]] = lower[at];
      if (rowStarts[j] < rowStarts[j + 1]) subtractColumns(pattern, j, lower, scaled, work);
      let pivot = work[j];
      if (!(pivot > LEAST_PIVOT * Math.abs(matrix[first]) && pivot < Infinity)) {
        this.weak.push(order[j]);
        pivot = Math.max(Math.abs(pivot), REPLACED_PIVOT * Math.abs(matrix[first])) || 1;
      }
      lower[first] = pivot;
      for (let at = first + 1; at < end; at++) {
        scaled[at] = work[rows[at]];
        lower[at] = scaled[at] / pivot;
      }
      if (j < fullFrom && rows[end - 1] >= fullFrom) updateTrailing(pattern, j, lower, scaled, lower);
    }
    this.lower = lower;
    this.scaled = scaled;
  }

  /** H⁻¹ b, with a last entry of 0 for the rows that have no effect. */
  solve(b: Float64Array): Float64Array {
    const { size, starts, rows, order } = this.pattern;
    const { lower } = this;
    const x = new Float64Array(size);
    const solution = new Float64Array(size + 1);
    for (let j = 0; j < size; j++) {
      const known = x[j] + b[order[j]];
      for (let at = starts[j] + 1; at < starts[j + 1]; at++) x[rows[at]] -= lower[at] * known;
      x[j] = known / lower[starts[j]];
    }
    for (let j = size - 1; j >= 0; j--) {
      let sum = x[j];
      for (let at = starts[j] + 1; at < starts[j + 1]; at++) sum -= lower[at] * x[rows[at]];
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
    const width = size - fullFrom;
    const inverse = new Float64Array(entries + 1);
    const product = new Float64Array(size);
    this.selected = inverse;
    this.trailing = new Float64Array(width * width);
    for (let j = size - 1; j >= 0; j--) {
      const first = starts[j];
      const count = starts[j + 1] - first - 1;
      let diagonal = 1 / lower[first];
      if (count) this.timesInverseBelow(j)(lower, product);
      for (let i = 0; i < count; i++) {
        inverse[first + 1 + i] = -product[i];
        diagonal += lower[first + 1 + i] * product[i];
      }
      inverse[first] = diagonal;
      for (let i = 0, at = (j - fullFrom) * (width + 1); j >= fullFrom && i <= count; i++)
        this.trailing[at + i] = this.trailing[at + i * width] = inverse[first + i];
    }
    return inverse;
  }

  /** Multiplies column j of an array, below the diagonal, by the inverse's block on those same rows. */
  private timesInverseBelow(j: number): (array: Float64Array, product: Float64Array) => void {
    const { size, starts, fullFrom } = this.pattern;
    const inverse = this.selected as Float64Array;
    const from = starts[j] + 1;
    const count = starts[j + 1] - from;
    const width = size - fullFrom;
    if (j >= fullFrom)
      return (array, product) =>
        multiply(this.trailing, (j + 1 - fullFrom) * (width + 1), width, count, array, from, product);
    if (this.scratch.length < count * count) this.scratch = new Float64Array(2 * count * count);
    const block = this.scratch;
    gatherBlock(this.pattern, j, inverse, block);
    return (array, product) => multiply(block, 0, count, count, array, from, product);
  }

  /** A cheap stand-in for `traceProducts`, from the changes of the diagonal by coordinate, as if H were D. */
  diagonalProducts(changes: readonly Float64Array[]): Float64Array {
    const { starts, place } = this.pattern;
    const relative = changes.map((change) => Float64Array.from(place, (j, i) => change[i] / this.lower[starts[j]]));
    return Float64Array.from(relative.flatMap((a) => relative.map((b) => dot(a, b))));
  }

  /** The change in D and L when H changes by `change`. */
  private tangent(change: Float64Array): Float64Array {
    const { pattern, lower, scaled } = this;
    const { size, starts, rows, entries, rowStarts, fullFrom } = pattern;
    const ofLower = change.slice(0, entries);
    const ofScaled = new Float64Array(entries);
    const work = new Float64Array(size);
    for (let j = 0; j < size; j++) {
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
      if (j < fullFrom && rows[end - 1] >= fullFrom) {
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
    const { size, starts } = this.pattern;
    const count = changes.length;
    const tangents = changes.map((change) => this.tangent(change));
    const traces = new Float64Array(count * count);
    const product = new Float64Array(size);
    this.inverse();
    for (let j = 0; j < size; j++) {
      const first = starts[j];
      const pivot = this.lower[first];
      const below = starts[j + 1] - first - 1;
      const times = below ? this.timesInverseBelow(j) : undefined;
      for (let a = 0; a < count; a++) {
        const relative = tangents[a][first] / (pivot * pivot);
        if (times) times(tangents[a], product);
        else if (relative === 0) continue;
        for (let b = 0; b <= a; b++) {
          const other = tangents[b];
          let sum = 0;
          for (let i = 0; i < below; i++) sum += product[i] * other[first + 1 + i];
          traces[a * count + b] += relative * other[first] + 2 * pivot * sum;
        }
      }
    }
    return traces;
  }
}
