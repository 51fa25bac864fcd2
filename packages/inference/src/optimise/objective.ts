import { Cholesky, type Jet, type Order, type SymmetricMatrix } from "@thetahat/autodiff";
import { distanceInRange, stepInRange, transformJacobian } from "../numerics/range-transform.ts";

/** A function of θ with its derivatives. */
export type Target = (theta: Float64Array, order: Order) => Jet;

/** What likelihoods, posteriors, marginal likelihoods and constrained problems all offer to the one optimiser. */
export interface Objective {
  readonly lower: Float64Array;
  readonly upper: Float64Array;
  readonly evaluate: Target;
  /** The size of the numbers whose rounding limits each entry of θ, where that is more than the entry itself. */
  readonly magnitudes?: (theta: Float64Array) => Float64Array;
  /** Its form as a sum of squares, if it is the log-likelihood of a nonlinear regression. */
  readonly leastSquares?: () => LeastSquares | undefined;
}

/** The parameters are given by their positions in θ. */
export interface LeastSquares {
  linear: readonly number[];
  nonlinear: readonly number[];
  /** The sd's parameter, unless the sd is known. */
  scale?: number;
  /** The rows' total weight. */
  weight: number;
  /**
   * The inner products of the mean's slopes in the linear parameters, its slopes in the others, and the residuals: a lower
   * triangle by rows, at what θ holds when it is called. The caller may overwrite them, as the next pass does.
   */
  productsAt(theta: Float64Array): () => Float64Array;
}

/**
 * An objective at a point, in the coordinates that steps are taken in: the log of the distance to a parameter's one
 * bound, the logit between two, and otherwise the parameter itself. A held parameter's derivatives are 0.
 */
export interface Iterate {
  readonly theta: Float64Array;
  readonly value: number;
  /** In the parameters as they are. */
  readonly jet: Jet;
  /** dθ/du */
  readonly jacobian: Float64Array;
  readonly gradient: Float64Array;
  readonly hessian: SymmetricMatrix;
}

export type Bounds = Pick<Objective, "lower" | "upper">;

export const isBounded = ({ lower, upper }: Bounds, i: number): boolean => lower[i] > -Infinity || upper[i] < Infinity;

export function jacobianAt({ lower, upper }: Bounds, theta: Float64Array, held?: Uint8Array): Float64Array {
  const slopes = new Float64Array(theta.length);
  for (let i = 0; i < theta.length; i++) if (!held?.[i]) slopes[i] = transformJacobian(lower[i], upper[i], theta[i]);
  return slopes;
}

/** The derivatives of a function in the unconstrained coordinates. */
export function unconstrainedDerivatives(
  { lower, upper }: Bounds,
  theta: Float64Array,
  slopes: Float64Array,
  jet: Jet,
): Pick<Iterate, "gradient" | "hessian"> {
  let plain = true;
  for (let i = 0; i < slopes.length; i++) plain &&= slopes[i] === 1 && lower[i] === -Infinity && upper[i] === Infinity;
  if (plain) return jet;
  const gradient = new Float64Array(slopes.length);
  const hessian = jet.order > 1 ? jet.hessian.scaled(slopes) : jet.hessian;
  for (let i = 0; i < slopes.length; i++) {
    if (slopes[i] === 0) continue;
    gradient[i] = slopes[i] * jet.gradient[i];
    // (d²θ/du²) / (dθ/du), which is 0 with no bound, 1 above a lower one and −1 below an upper one.
    const ratio = slopes[i] / (theta[i] - lower[i]) - slopes[i] / (upper[i] - theta[i]);
    if (jet.order > 1) hessian.add(i, i, ratio * gradient[i]);
  }
  return { gradient, hessian };
}

function allFinite(values: Float64Array): boolean {
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum += values[i] - values[i];
  return sum === 0;
}

/** `undefined` where the objective or a derivative is not finite. */
export function iterateAt(
  objective: Objective,
  theta: Float64Array,
  held?: Uint8Array,
  jet: Jet = objective.evaluate(theta, 2),
): Iterate | undefined {
  if (!Number.isFinite(jet.value)) return undefined;
  const jacobian = jacobianAt(objective, theta, held);
  const { gradient, hessian } = unconstrainedDerivatives(objective, theta, jacobian, jet);
  return allFinite(gradient) && allFinite(hessian.data)
    ? { theta, value: jet.value, jet, jacobian, gradient, hessian }
    : undefined;
}

/** The factor of −H without the held parameters. A pivot below `tolerance` times its diagonal entry is taken for 0. */
export const informationFactor = ({ hessian }: Iterate, held?: Uint8Array, tolerance?: number): Cholesky =>
  new Cholesky(hessian, { negate: true, omit: held, tolerance });

/** θ after a step in the unconstrained coordinates. */
export function afterStep(bounds: Bounds, theta: Float64Array, step: ArrayLike<number>, share = 1): Float64Array {
  const { lower, upper } = bounds;
  const next = new Float64Array(theta.length);
  for (let i = 0; i < theta.length; i++) next[i] = stepInRange(lower[i], upper[i], theta[i], share * step[i]);
  return next;
}

/** The step that leads from one point to another. */
export function stepBetween({ lower, upper }: Bounds, from: Float64Array, to: Float64Array): Float64Array {
  return to.map((end, i) => distanceInRange(lower[i], upper[i], from[i], end));
}

/** The Newton decrement that rounding θ to double precision leaves by itself. */
export function roundingFloor({ theta, jet, jacobian }: Iterate): number {
  let sum = 0;
  for (let i = 0; i < theta.length; i++)
    if (jacobian[i] !== 0) sum += Math.abs(jet.hessian.diagonal(i)) * (Number.EPSILON * theta[i]) ** 2;
  return sum;
}

/** The relative rounding error of a long sum. */
export const SUM_ERROR = 1e-14;

/** How much rounding θ can change the objective, with a margin for errors that add up over the rows. */
export const parameterNoise = (iterate: Iterate): number => 30 * Math.sqrt(roundingFloor(iterate));

/** How much two values of the objective can differ by rounding alone. */
export const valueNoise = (iterate: Iterate): number =>
  SUM_ERROR * (1 + Math.abs(iterate.value)) + parameterNoise(iterate) + iterate.jet.noise;
