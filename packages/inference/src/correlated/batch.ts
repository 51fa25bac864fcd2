/** The residuals r and their Jacobian J, for groups that share a covariance matrix V and depend on the same entries of θ. */

import { Cholesky, SymmetricMatrix, stretchProduct, zeros } from "@thetahat/autodiff";
import { squareTimes, timesTransposed } from "./dense.ts";
import { localColumns, type Slope } from "./row-expression.ts";

/** A column with less than this share of its squared length left is a combination of the earlier ones. */
const DEPENDENT = 1e-11;

export class Batch {
  /** Of J's columns in θ. */
  readonly positions: number[];
  /** 1 + the columns of J. */
  readonly width: number;
  /** How many groups `design` holds, which after `compress` is fewer than there are. */
  depth: number;
  /** D = [r J], by row, then column, then group. */
  design: Float64Array;
  /** V⁻¹ D, in the same layout. */
  solved: Float64Array;
  private readonly places: Int32Array;
  private readonly size: number;
  /** For linear residuals, their values at the θ that `design` was filled at. */
  private origin?: { theta: Float64Array; design: Float64Array };

  constructor(
    readonly groups: readonly Int32Array[],
    slopes: readonly Slope[],
  ) {
    const [rows] = groups;
    const { positions, places } = localColumns(slopes, rows.length, (i) => rows[i]);
    [this.positions, this.places, this.size] = [positions, places, rows.length];
    [this.width, this.depth] = [1 + positions.length, groups.length];
    this.design = zeros(this.size * this.width * this.depth);
    this.solved = zeros(0);
  }

  /** From the residuals of all rows, and then a column for each slope. */
  fill(columns: readonly Float64Array[]): void {
    const { groups, size, width, depth, design, places } = this;
    const slopes = columns.length - 1;
    design.fill(0);
    const rows = new Int32Array(depth);
    for (let i = 0; i < size; i++) {
      for (let g = 0; g < depth; g++) rows[g] = groups[g][i];
      for (let k = 0; k <= slopes; k++) {
        const place = k && 1 + places[i * slopes + k - 1];
        const [column, at] = [columns[k], (i * width + place) * depth];
        if (place || !k) for (let g = 0; g < depth; g++) design[at + g] += column[rows[g]];
      }
    }
  }

  /**
   * For linear residuals, which were filled at θ. The likelihood needs only the sums over the groups of the products of
   * D's entries. The columns of a Cholesky factor of those sums have the same products, and so stand for all the groups.
   */
  compress(theta: Float64Array): void {
    const count = this.size * this.width;
    if (this.depth > count) {
      const products = new SymmetricMatrix(count);
      timesTransposed(products.data, [this.design, this.design], count, count, this.depth);
      const factor = new Cholesky(products, { tolerance: DEPENDENT });
      const kept = [...factor.pivots.keys()].filter((j) => !j || factor.includes(j));
      this.depth = kept.length;
      this.design = zeros(count * kept.length);
      for (let j = 0; j < count; j++) {
        const row = factor.forward(products.data.subarray(j * count));
        for (const [g, k] of kept.entries()) this.design[j * kept.length + g] = row[k];
      }
    }
    this.origin = { theta, design: this.design.slice() };
  }

  /** Moves linear residuals to another θ. */
  moveTo(theta: Float64Array): void {
    const { size, width, depth, design, positions, origin } = this;
    for (let at = 0; origin && at < size * width * depth; at += width * depth)
      for (let g = at; g < at + depth; g++) {
        let residual = origin.design[g];
        for (let a = 1; a < width; a++)
          residual += design[g + a * depth] * (theta[positions[a - 1]] - origin.theta[positions[a - 1]]);
        design[g] = residual;
      }
  }

  /** Those of the first group. */
  firstResiduals(): Float64Array {
    return zeros(this.size).map((_, i) => this.design[i * this.width * this.depth]);
  }

  solve(precision: Float64Array): void {
    if (this.solved.length !== this.design.length) this.solved = zeros(this.design.length);
    squareTimes(this.solved, precision, this.design, this.size, this.width * this.depth);
  }

  /** An entry of Dᵀ V⁻¹ D, summed over the groups. */
  product(a: number, b: number): number {
    const { width, depth, design, solved } = this;
    let sum = 0;
    for (let at = 0; at < design.length; at += width * depth)
      sum += stretchProduct(design, at + a * depth, solved, at + b * depth, depth);
    return sum;
  }

  /**
   * The slopes in Vᵢⱼ of Yᵀ V Y, summed over the groups, with Y = V⁻¹ D held fixed. `out` gets as many rows of the upper
   * triangle as it has room for.
   */
  pairProducts(out: Float64Array, i: number, j: number): void {
    const { width, depth, solved } = this;
    const [first, second, share] = [i * width * depth, j * width * depth, i === j ? 0.5 : 1];
    for (let a = 0, at = 0; at < out.length; a += depth)
      for (let b = a; b < width * depth; b += depth) {
        let sum = 0;
        for (let g = 0; g < depth; g++)
          sum += solved[first + a + g] * solved[second + b + g] + solved[second + a + g] * solved[first + b + g];
        out[at++] = share * sum;
      }
  }
}
