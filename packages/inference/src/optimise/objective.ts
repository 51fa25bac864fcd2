import type { Jet, Order, SymmetricMatrix } from "@thetahat/autodiff";

/** A function of θ with its derivatives. */
export type Target = (theta: Float64Array, order: Order) => Jet;

/** What likelihoods, posteriors, marginal likelihoods and constrained problems all offer to the one optimiser. */
export interface Objective {
  readonly lower: Float64Array;
  readonly upper: Float64Array;
  readonly evaluate: Target;
  /** The size of the numbers whose rounding blurs each entry of θ, where that is more than the entry itself. */
  readonly magnitudes?: (theta: Float64Array) => Float64Array;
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
  for (let i = 0; i < theta.length; i++) {
    if (held?.[i]) continue;
    const below = theta[i] - lower[i];
    const above = upper[i] - theta[i];
    slopes[i] =
      below === Infinity
        ? above === Infinity
          ? 1
          : above
        : above === Infinity
          ? below
          : (below * above) / (below + above);
  }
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
    const bend = slopes[i] / (theta[i] - lower[i]) - slopes[i] / (upper[i] - theta[i]);
    if (jet.order > 1) hessian.add(i, i, bend * gradient[i]);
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

/** θ after a step in the unconstrained coordinates. It is computed as a change, so that a small step keeps its digits. */
export function afterStep(
  { lower, upper }: Bounds,
  theta: Float64Array,
  step: ArrayLike<number>,
  share = 1,
): Float64Array {
  const next = new Float64Array(theta.length);
  for (let i = 0; i < theta.length; i++) {
    const s = share * step[i];
    const below = theta[i] - lower[i];
    const above = upper[i] - theta[i];
    if (s === 0 || (below === Infinity && above === Infinity)) next[i] = theta[i] + s;
    else if (above === Infinity) next[i] = s < -1 ? lower[i] + below * Math.exp(s) : theta[i] + below * Math.expm1(s);
    else if (below === Infinity) next[i] = s > 1 ? upper[i] - above * Math.exp(-s) : theta[i] - above * Math.expm1(-s);
    else if (Math.abs(s) < 1) next[i] = theta[i] + (below * above * Math.expm1(s)) / (above + below * Math.exp(s));
    else if (s < 0) next[i] = lower[i] + (below + above) / (1 + (above / below) * Math.exp(-s));
    else next[i] = upper[i] - (below + above) / (1 + (below / above) * Math.exp(s));
  }
  return next;
}

/** The step that leads from one point to another. */
export function stepBetween({ lower, upper }: Bounds, from: Float64Array, to: Float64Array): Float64Array {
  return to.map((end, i) => {
    if (end === from[i]) return 0;
    if (lower[i] === -Infinity && upper[i] === Infinity) return end - from[i];
    const fromBelow = lower[i] === -Infinity ? 0 : Math.log((end - lower[i]) / (from[i] - lower[i]));
    return fromBelow - (upper[i] === Infinity ? 0 : Math.log((upper[i] - end) / (upper[i] - from[i])));
  });
}

/** The Newton decrement that rounding θ to double precision leaves by itself. */
export function roundingFloor({ theta, jet, jacobian }: Iterate): number {
  let sum = 0;
  for (let i = 0; i < theta.length; i++)
    if (jacobian[i] !== 0) sum += Math.abs(jet.hessian.diagonal(i)) * (Number.EPSILON * theta[i]) ** 2;
  return sum;
}

/** How much two values of the objective can differ by rounding alone. */
export const valueNoise = (iterate: Iterate): number =>
  1e-14 * (1 + Math.abs(iterate.value)) + 30 * Math.sqrt(roundingFloor(iterate));
