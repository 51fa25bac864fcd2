/**
 * A factor of a Schur complement whose sparse rows S are too many to factorise at every step. With X = S⁻¹ B,
 *
 *     [ S   B ]   [ R     0 ] [ Rᵀ  Rᵀ X ]
 *     [ Bᵀ  C ] = [ Xᵀ R  T ] [ 0   Tᵀ   ]
 *
 * where T is the Cholesky factor of C − Bᵀ X, and R = D⁻¹ S̃^(1/2) is a square root of S that is never formed.
 */
import { DenseCholesky } from "../dense-cholesky.ts";
import { type CholeskyOptions, type Factor, isStrongPivot } from "../factor.ts";
import { dot, SymmetricMatrix } from "../symmetric-matrix.ts";
import { Iteration, inverseRootWeights, iterate, logForm, TOLERANCE } from "./conjugate-gradients.ts";
import type { SchurComplement } from "./schur-complement.ts";

/** Of vᵀ S v, as shares of the same with the diagonal from before the elimination: */
const CURVATURE = {
  rounding: 1e-14, // no more than this is 0,
  negative: -1e-9, // and less than this is truly negative.
};
/** How many directions a trace counts exactly, if each has this share that is new, and how many it samples. */
const TRACE = { exact: 4, leastNew: 1e-8, sampled: 12 };
/** A pivot above this share of its diagonal entry is not looked for. */
const SMALL_PIVOT = 1e-6;

/** Numbers from −1 to 1 with no pattern, the same each time. */
function scattered(length: number, seed: number): Float64Array {
  const numbers = new Float64Array(length);
  for (let i = 0, state = seed + 1; i < length; i++) {
    state = (Math.imul(state, 747796405) + 2891336453) | 0;
    numbers[i] = Math.imul(state ^ (state >>> 15), 277803737) / 2 ** 31;
  }
  return numbers;
}

export type IterativeOptions = Required<Pick<CholeskyOptions, "omit" | "tolerance" | "sizes">>;

/** Those of `pivots` that belong to S are exact where they are small, and otherwise upper bounds. */
export class IterativeFactor implements Omit<Factor, "inverseAt" | "logDeterminant"> {
  readonly weak: number[] = [];
  readonly pivots: Float64Array;
  /** False if the products that were allowed did not settle the pivots. All of S is then weak. */
  isComplete = true;
  private products = 0;
  private last?: { half: Float64Array; whole: Float64Array };
  /** D, which is 0 for the rows left out. */
  private readonly scales: Float64Array;
  /** The columns of X. */
  private readonly responses: Float64Array[];
  private readonly corner: DenseCholesky;

  constructor(
    private readonly matrix: SchurComplement,
    private readonly options: IterativeOptions,
    private readonly mostProducts: number,
  ) {
    const { size, sparse, dense } = matrix;
    const { omit, tolerance, sizes } = options;
    this.pivots = new Float64Array(size);
    this.pivots.set(matrix.diagonal().map((entry, i) => (omit[i] ? 0 : entry)));
    const least = Math.max(tolerance, CURVATURE.rounding);
    this.scales = this.pivots
      .slice(0, sparse)
      .map((entry, i) => (isStrongPivot(entry, sizes[i], least) ? entry ** -0.5 : 0));
    let responses: Float64Array[] | undefined;
    while (!responses) responses = this.responsesIfRegular();
    this.responses = responses;
    for (let i = 0; i < sparse; i++) if (!omit[i] && !this.scales[i]) this.weak.push(i);
    const corner = new SymmetricMatrix(dense.length);
    for (const [i, row] of dense.entries())
      for (let j = 0; j <= i; j++) corner.add(i, j, row[sparse + j] - dot(responses[j], row));
    const [cornerOmit, cornerSizes] = [omit, sizes].map((all) => dense.map((_, i) => all[sparse + i]));
    this.corner = new DenseCholesky(corner, { omit: cornerOmit, tolerance, sizes: cornerSizes });
    this.pivots.set(this.corner.pivots, sparse);
    for (const i of this.corner.weak) this.weak.push(sparse + i);
  }

  /** `undefined` if it finds weak rows, which it leaves out. */
  private responsesIfRegular(): Float64Array[] | undefined {
    const { matrix, scales, pivots, mostProducts } = this;
    const { sizes, tolerance } = this.options;
    const start = scattered(scales.length, 0).map((z, i) => scales[i] && z);
    const probe = new Iteration(this.times(start));
    const iterations = [probe, ...matrix.dense.map((row) => new Iteration(this.scaled(row)))];
    const isSpent = (products: number): boolean => this.products + products > mostProducts;
    this.products += this.run(iterations, (products) => probe.status !== "running" || isSpent(products));
    const small = this.smallPivots(start.map((z, i) => z - probe.x[i]));
    const weak = small.filter(
      ({ row, pivot, share }) => share <= CURVATURE.rounding || !isStrongPivot(pivot, sizes[row], tolerance),
    );
    for (const { row, pivot } of weak.length ? weak : small) pivots[row] = pivot;
    if (!weak.length) this.products += this.run(iterations, isSpent);
    this.isComplete &&= !isSpent(0);
    if (!weak.length && iterations.every(({ status }) => status === "solved"))
      return iterations.slice(1).map(({ x }) => this.scaled(x));
    const isSingular = this.isComplete && weak.length > 0 && weak.every(({ share }) => share > CURVATURE.negative);
    if (isSingular) for (const { row } of weak) scales[row] = 0;
    else scales.fill(0);
    return undefined;
  }

  /**
   * Solving S̃ x = S̃ z for an arbitrary z leaves an error v that lies along the directions of least curvature, and vᵀ S̃ v / vᵢ²
   * bounds the pivot that row i would have if it came last. This gives one for each connected component, at the last of the
   * rows that move most. `share` is of the curvature along v.
   */
  private smallPivots(v: Float64Array): { row: number; pivot: number; share: number }[] {
    const { scales } = this;
    const [components, bent] = [this.matrix.components(), this.times(v)];
    const [curvatures, grosses, largest] = [0, 1, 2].map(() => new Float64Array(v.length));
    const rows = new Int32Array(v.length);
    const small = [];
    for (let i = 0; i < v.length; i++) {
      const last = components[i];
      curvatures[last] += v[i] * bent[i];
      if (v[i] !== 0) grosses[last] += (v[i] * scales[i]) ** 2 * Math.abs(this.options.sizes[i]);
      largest[last] = Math.max(largest[last], Math.abs(v[i]));
      if (Math.abs(v[i]) >= largest[last] / 2) rows[last] = i;
      const [row, bound] = [rows[last], curvatures[last] / v[rows[last]] ** 2];
      if (i === last && bound < SMALL_PIVOT)
        small.push({ row, pivot: bound / scales[row] ** 2, share: curvatures[last] / grosses[last] });
    }
    return small;
  }

  private scaled(b: ArrayLike<number>): Float64Array {
    const { scales } = this;
    const result = new Float64Array(scales.length);
    for (let i = 0; i < scales.length; i++) if (scales[i]) result[i] = scales[i] * b[i];
    return result;
  }

  /** S̃ z */
  private times(z: Float64Array): Float64Array {
    const { width, x, y, multiply } = this.matrix.product(1);
    for (let i = 0; i < z.length; i++) x[i * width] = this.scales[i] * z[i];
    multiply();
    return this.scaled(z.map((_, i) => y[i * width]));
  }

  private run(iterations: readonly Iteration[], isOver = (_: number): boolean => false): number {
    return iterate(iterations, (count) => this.matrix.product(count), this.scales, isOver);
  }

  /** The constructor has shown that S̃ is regular, so only a right side that is not finite fails. Its answer is NaN. */
  private solved(b: Float64Array, tolerance?: number, onStep?: (iteration: Iteration) => void): Iteration {
    const iteration = new Iteration(b, tolerance, onStep);
    this.run([iteration]);
    if (iteration.status === "failed") iteration.x.fill(Number.NaN);
    return iteration;
  }

  /** S̃^(−1/2) b. The iteration also gives S̃⁻¹ b, which is the answer if the next question is about this one. */
  private inverseRootTimes(b: Float64Array): Float64Array {
    if (this.last?.half.every((x, i) => x === b[i])) return this.last.whole;
    const residuals: Float64Array[] = [];
    const iteration = this.solved(b, TOLERANCE.solution, ({ residual }) => residuals.push(residual.slice()));
    if (iteration.status === "failed") return iteration.x;
    const sum = new Float64Array(b.length);
    for (const [k, weight] of inverseRootWeights(iteration).entries())
      for (let i = 0; i < sum.length; i++) sum[i] += weight * residuals[k][i];
    this.last = { half: sum, whole: iteration.x };
    return sum;
  }

  /** T⁻¹ (b₂ − Xᵀ b₁) */
  private cornerForward(b: ArrayLike<number>): Float64Array {
    return this.corner.forward(this.responses.map((response, j) => b[response.length + j] - dot(response, b)));
  }

  /** From the solution in S alone, and the whitened right side of the corner. */
  private completed(alone: Float64Array, whitened: Float64Array, into: Float64Array): Float64Array {
    const last = this.corner.backward(whitened);
    for (const [j, response] of this.responses.entries())
      if (last[j] !== 0) for (let i = 0; i < alone.length; i++) alone[i] -= last[j] * response[i];
    into.set(alone);
    into.set(last, alone.length);
    return into;
  }

  includes(i: number): boolean {
    const { scales } = this;
    return i < scales.length ? scales[i] !== 0 : this.corner.includes(i - scales.length);
  }

  forward(b: ArrayLike<number>): Float64Array {
    const y = new Float64Array(b.length);
    y.set(this.inverseRootTimes(this.scaled(b)));
    y.set(this.cornerForward(b), this.scales.length);
    return y;
  }

  backward(x: Float64Array): Float64Array {
    const alone = this.scaled(this.inverseRootTimes(this.scales.map((scale, i) => scale && x[i])));
    return this.completed(alone, x.slice(alone.length), x);
  }

  solve(b: ArrayLike<number>): Float64Array {
    return this.completed(
      this.scaled(this.solved(this.scaled(b)).x),
      this.cornerForward(b),
      new Float64Array(b.length),
    );
  }

  inverseForm(b: ArrayLike<number>): number {
    const whitened = this.cornerForward(b);
    return dot(this.scaled(b), this.solved(this.scaled(b), TOLERANCE.form).x) + dot(whitened, whitened);
  }

  /**
   * tr log S̃ is the mean of zᵀ log(S̃) z over vectors of random signs, which are the same each time. The few directions of least
   * curvature would be most of its error, and are taken out and counted exactly (Meyer, Musco, Musco and Woodruff, 2021).
   */
  relativeLogDeterminant(): number {
    const { scales } = this;
    const signs = (k: number): Float64Array => scattered(scales.length, k).map((z, i) => scales[i] && (z < 0 ? -1 : 1));
    const basis: Float64Array[] = [];
    const beside = (z: Float64Array): Float64Array =>
      basis.reduce((rest, axis) => {
        const share = dot(axis, rest);
        return rest.map((x, i) => x - share * axis[i]);
      }, z);
    const solvedAll = (vectors: Float64Array[]): Iteration[] => {
      const iterations = vectors.map((vector) => new Iteration(vector.slice(), TOLERANCE.form));
      this.run(iterations);
      return iterations;
    };
    for (const { x } of solvedAll(Array.from({ length: TRACE.exact }, (_, k) => signs(k)))) {
      const axis = beside(x);
      const length = Math.sqrt(dot(axis, axis));
      if (length > TRACE.leastNew * Math.sqrt(dot(x, x))) basis.push(axis.map((entry) => entry / length));
    }
    const sampled = Array.from({ length: TRACE.sampled }, (_, k) => beside(signs(TRACE.exact + k)));
    const trace = solvedAll([...basis, ...sampled]).reduce(
      (sum, iteration, k) => sum + logForm(iteration) / (k < basis.length ? 1 : TRACE.sampled),
      0,
    );
    return (
      scales.reduce((sum, scale) => (scale ? sum - 2 * Math.log(scale) : sum), trace) + this.corner.logDeterminant()
    );
  }
}
