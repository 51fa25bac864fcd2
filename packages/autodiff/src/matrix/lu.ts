import { zeros } from "./zeros.ts";

/** Gaussian elimination with partial pivoting, for small dense matrices that are not symmetric. */
export class LuFactor {
  /** Row by row. The caller fills it, and `factorise` overwrites it. */
  readonly entries: Float64Array;
  private readonly pivots: Int32Array;
  private readonly weights: Float64Array;

  constructor(readonly size: number) {
    this.entries = zeros(size * size);
    this.pivots = new Int32Array(size);
    this.weights = new Float64Array(size);
  }

  /** A pivot is chosen by its size over that of its row's unknown, so that large unknowns do not swamp small ones. `sizes` repeats. */
  factorise(sizes: ArrayLike<number> = [1]): void {
    const { entries, pivots, weights, size } = this;
    for (let i = 0; i < size; i++) weights[i] = 1 / sizes[i % sizes.length];
    for (let k = 0; k < size; k++) {
      let best = k;
      for (let i = k + 1; i < size; i++)
        if (Math.abs(entries[i * size + k]) * weights[i] > Math.abs(entries[best * size + k]) * weights[best]) best = i;
      pivots[k] = best;
      weights[best] = weights[k];
      for (let j = k; best !== k && j < size; j++) {
        const moved = entries[k * size + j];
        entries[k * size + j] = entries[best * size + j];
        entries[best * size + j] = moved;
      }
      for (let i = k + 1; i < size; i++) {
        const share = entries[i * size + k] / entries[k * size + k];
        entries[i * size + k] = share;
        if (share === 0) continue;
        const above = (i - k) * size;
        for (let at = i * size + k + 1, end = (i + 1) * size; at < end; at++)
          entries[at] -= share * entries[at - above];
      }
    }
  }

  /** In place. */
  solve(x: Float64Array): void {
    const { entries, pivots, size } = this;
    for (let k = 0; k < size; k++) {
      const value = x[pivots[k]];
      x[pivots[k]] = x[k];
      x[k] = value;
      for (let i = k + 1; i < size; i++) x[i] -= entries[i * size + k] * value;
    }
    for (let i = size - 1; i >= 0; i--) {
      let sum = x[i];
      for (let j = i + 1; j < size; j++) sum -= entries[i * size + j] * x[j];
      x[i] = sum / entries[i * size + i];
    }
  }

  determinant(): { sign: number; log: number } {
    const result = { sign: 1, log: 0 };
    for (let k = 0; k < this.size; k++) {
      const pivot = this.entries[k * this.size + k];
      result.sign *= Math.sign(this.pivots[k] === k ? pivot : -pivot);
      result.log += Math.log(Math.abs(pivot));
    }
    return result;
  }
}
