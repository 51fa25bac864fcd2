/** The small square matrices of one grouping column: a block for each group, row by row, all in one array. */
import type { SparseFactor } from "../numerics/sparse/factor.ts";

export class Blocks {
  readonly data: Float64Array;

  constructor(
    readonly count: number,
    readonly width: number,
  ) {
    this.data = new Float64Array(count * width * width);
  }

  /** The upper triangular C = L⁻ᵀ D^(−½), for which C Cᵀ = H⁻¹. */
  static whitening({ pattern: { starts }, lower }: SparseFactor, count: number, width: number): Blocks {
    const blocks = new Blocks(count, width);
    const { data } = blocks;
    for (let first = 0; first < count * width; first += width) {
      for (let b = 0; b < width; b++) {
        data[(first + b) * width + b] = lower[starts[first + b]] ** -0.5;
        for (let a = b - 1; a >= 0; a--)
          for (let k = a + 1; k <= b; k++)
            data[(first + a) * width + b] -= lower[starts[first + a] + k - a] * data[(first + k) * width + b];
      }
    }
    return blocks;
  }

  get(group: number, a: number, b: number): number {
    return this.data[(group * this.width + a) * this.width + b];
  }

  /** Blocks of the same shape, with these entries. */
  map(entry: (group: number, a: number, b: number) => number): Blocks {
    const { count, width } = this;
    const blocks = new Blocks(count, width);
    for (let g = 0, at = 0; g < count; g++)
      for (let a = 0; a < width; a++) for (let b = 0; b < width; b++) blocks.data[at++] = entry(g, a, b);
    return blocks;
  }

  transposed(): Blocks {
    return this.width === 1 ? this : this.map((g, a, b) => this.get(g, b, a));
  }

  times({ data: right }: Blocks): Blocks {
    const { count, width, data: left } = this;
    const product = new Blocks(count, width);
    for (let first = 0; first < left.length; first += width * width)
      for (let a = first; a < first + width * width; a += width)
        for (let k = 0; k < width; k++)
          for (let b = 0; b < width; b++) product.data[a + b] += left[a + k] * right[first + k * width + b];
    return product;
  }

  /** base + scale · (each block) · x, for one x that all groups share. */
  shifted(base: Float64Array, x: readonly number[], scale = 1): Float64Array {
    const { count, width, data } = this;
    const result = base.slice();
    for (let b = 0; b < width; b++) {
      const share = scale * x[b];
      for (let i = 0; i < count * width; i++) result[i] += share * data[i * width + b];
    }
    return result;
  }
}
