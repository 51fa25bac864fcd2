/**
 * A normal regression as a function of its nonlinear parameters alone: variable projection with the Gauss–Newton
 * Hessian (Golub and Pereyra 1973, Kaufman 1975). It needs no second derivative and no inner ascent, and is concave
 * everywhere, so it shows where a start leads in a tenth of the time that Newton's method takes.
 */
import { Jet, unitVector } from "@thetahat/autodiff";
import { NEGLIGIBLE } from "./ends.ts";
import { type Ascent, isStrictMaximum, maximise } from "./maximise.ts";
import { afterStep, type Iterate, type LeastSquares, type Objective, SUM_ERROR } from "./objective.ts";

/** It converges only linearly, so it goes no further than it must to tell maxima apart. */
export const GAUSS_NEWTON = { tolerance: 1e-4, maxSteps: 40 };

/** After that, Newton's method needs no more at an ordinary maximum. */
const FINISHING = { maxSteps: 4 };

/** Where the profile of a linear model would be `NEGLIGIBLE` below its maximum, that of a well determined one is at least this far. */
const LEAST_FALL = 3;
const PROBE = { tolerance: 1, maxSteps: 5 };

const rowAt = (i: number): number => (i * (i + 1)) >> 1;

/**
 * Regresses the later columns on the first `count`, in their packed inner products. That leaves the products of their
 * residuals, and in the first columns the unit triangle of LDLᵀ. A column that depends on earlier ones is passed over.
 */
function eliminate(products: Float64Array, count: number, size: number, floors: Float64Array): void {
  for (let k = 0; k < count; k++) floors[k] = SUM_ERROR * products[rowAt(k) + k];
  for (let k = 0; k < count; k++) {
    const pivot = products[rowAt(k) + k];
    const inverse = pivot > floors[k] ? 1 / pivot : 0;
    for (let i = size - 1; i > k; i--) {
      const at = rowAt(i);
      const share = products[at + k] * inverse;
      for (let j = k + 1; j <= i; j++) products[at + j] -= share * products[rowAt(j) + k];
      products[at + k] = share;
    }
  }
}

/** The log-likelihood, up to a constant. The linear parameters are found from their values in `origin`, whatever their ranges. */
export class Concentrated implements Objective {
  readonly lower: Float64Array;
  readonly upper: Float64Array;
  /** The columns of the products, of which the residuals are the last. */
  private readonly columns: number;
  private readonly theta: Float64Array;
  private readonly floors: Float64Array;
  private readonly products: () => Float64Array;

  constructor(
    private readonly whole: Objective,
    private readonly problem: LeastSquares,
    private readonly origin: Float64Array,
  ) {
    this.lower = this.reduced(whole.lower);
    this.upper = this.reduced(whole.upper);
    this.columns = problem.linear.length + problem.nonlinear.length + 1;
    this.theta = origin.slice();
    this.floors = new Float64Array(problem.linear.length);
    this.products = problem.productsAt(this.theta);
  }

  /** The nonlinear entries of θ. */
  reduced(theta: Float64Array): Float64Array {
    const { nonlinear } = this.problem;
    const point = new Float64Array(nonlinear.length);
    for (let i = 0; i < point.length; i++) point[i] = theta[nonlinear[i]];
    return point;
  }

  evaluate(point: Float64Array): Jet {
    const { linear, scale, weight } = this.problem;
    const products = this.projectedProducts(point);
    const squares = products[rowAt(this.columns) - 1];
    const precision = scale === undefined ? 1 : weight / squares;
    const jet = new Jet({ size: point.length, lead: 0 }, 2);
    jet.value = -0.5 * (scale === undefined ? squares : weight * Math.log(squares));
    for (let i = 0, first = linear.length; i < point.length; i++) {
      jet.gradient[i] = precision * products[rowAt(this.columns - 1) + first + i];
      for (let j = 0; j <= i; j++) jet.hessian.add(i, j, -precision * products[rowAt(first + i) + first + j]);
    }
    return jet;
  }

  /** The whole objective's maximum at the end of an ascent of this one, if it is ordinary, well determined and inside the ranges. */
  finished(end: Ascent): Ascent | undefined {
    if (!isStrictMaximum(end) || !this.isWellDetermined(end)) return undefined;
    const { whole, theta, problem } = this;
    const squares = this.projectedProducts(end.theta)[rowAt(this.columns) - 1];
    if (problem.scale !== undefined) theta[problem.scale] = Math.sqrt(squares / problem.weight);
    if (!theta.every((x, i) => x > whole.lower[i] && x < whole.upper[i])) return undefined;
    const maximum = maximise(whole, theta.slice(), FINISHING);
    return maximum && isStrictMaximum(maximum) && (maximum.quadratic || maximum.path.length === 1)
      ? { ...maximum, isFinishing: true }
      : undefined;
  }

  /** Whether each parameter's profile falls away on both sides. */
  private isWellDetermined({ theta, value, newton }: Ascent): boolean {
    const { scale, weight } = this.problem;
    const errors = Math.sqrt(scale === undefined ? 2 * NEGLIGIBLE : weight * Math.expm1((2 * NEGLIGIBLE) / weight));
    const stop = (iterate: Iterate): boolean => iterate.value > value - LEAST_FALL;
    for (let i = 0; i < theta.length && newton; i++) {
      const response = newton.factor.solve(unitVector(theta.length, i));
      const held = new Uint8Array(theta.length);
      held[i] = 1;
      for (const side of [errors, -errors]) {
        const start = afterStep(this, theta, response, side / Math.sqrt(response[i]));
        const profiled = maximise(this, start, { held, stop, tolerance: PROBE.tolerance, maxSteps: PROBE.maxSteps });
        if (profiled && profiled.value > value - LEAST_FALL) return false;
      }
    }
    return true;
  }

  /** The slopes in the nonlinear parameters depend on the linear ones, so they take a second pass. */
  private projectedProducts(point: Float64Array): Float64Array {
    const { theta, origin } = this;
    const { linear, nonlinear } = this.problem;
    for (let i = 0; i < nonlinear.length; i++) theta[nonlinear[i]] = point[i];
    for (let i = 0; i < linear.length; i++) theta[linear[i]] = origin[linear[i]];
    if (linear.length) this.solveLinear();
    return this.solveLinear();
  }

  private solveLinear(): Float64Array {
    const { theta, columns } = this;
    const { linear } = this.problem;
    const products = this.products();
    eliminate(products, linear.length, columns, this.floors);
    for (let k = linear.length - 1, last = rowAt(columns - 1); k >= 0; k--) {
      for (let j = k + 1; j < linear.length; j++) products[last + k] -= products[rowAt(j) + k] * products[last + j];
      theta[linear[k]] += products[last + k];
    }
    return products;
  }
}
