/** Steps on the quadratic model gᵀs + ½ sᵀHs, whose lengths are measured as √Σ scale·s². */
import { Cholesky, dot } from "@thetahat/autodiff";
import { type Iterate, SUM_ERROR } from "./objective.ts";

export interface NewtonStep {
  step: Float64Array;
  /** gᵀ(−H)⁻¹g: twice the gain that the model promises, and the step's squared length in standard errors. */
  decrement: number;
  factor: Cholesky;
  /** Whether −H needed a little added to its diagonal. */
  damped: boolean;
}

export interface TrustRegion {
  readonly scale: Float64Array;
  radius: number;
  /** The last step's λ, which is the best guess at the next. */
  damping: number;
}

const STEP = {
  leastDamping: 1e-12, // Just above the rounding error of a pivot, so that a step goes across a ridge and not along it.
  leastCurvature: 1e-200, // Stands in for a curvature of 0, which no multiple would damp.
  shortest: 0.7, // The radius is itself rough, so a step from this share of it
  longest: 1.2, // to this share will do.
  maxFactorisations: 60, // Enough to bracket λ anywhere in double precision.
  positiveCurvature: 1e-8, // A smaller share of the diagonal entry may be rounding error.
  maxDirections: 20, // Directions of positive curvature are tried in pairs, at quadratic cost.
};

/** The factor of −H + diag(shift). */
const factorise = ({ hessian }: Iterate, held?: Uint8Array, shift?: Float64Array): Cholesky =>
  new Cholesky(hessian, { negate: true, omit: held, shift, tolerance: SUM_ERROR });

export function lengthOf(step: Float64Array, scale: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < step.length; i++) sum += scale[i] * step[i] * step[i];
  return Math.sqrt(sum);
}

export const predictedGain = ({ gradient, hessian }: Iterate, step: Float64Array): number =>
  dot(step, gradient) + 0.5 * dot(step, hessian.times(step));

/** `undefined` where the objective is not concave. */
export function newtonStep(iterate: Iterate, held?: Uint8Array): NewtonStep | undefined {
  let factor = factorise(iterate, held);
  const damped = factor.weak.length > 0;
  if (damped) {
    const shift = new Float64Array(iterate.gradient.length);
    for (let i = 0; i < shift.length; i++)
      shift[i] = STEP.leastDamping * (Math.abs(iterate.hessian.diagonal(i)) || STEP.leastCurvature);
    factor = factorise(iterate, held, shift);
  }
  if (factor.weak.length) return undefined;
  const whitened = factor.forward(iterate.gradient);
  const decrement = dot(whitened, whitened);
  return { step: factor.backward(whitened), decrement, factor, damped };
}

/**
 * About the best step of the given length: (−H + λ·scale)⁻¹g, with λ found by Moré and Sorensen's iteration.
 */
export function boundedStep(iterate: Iterate, region: TrustRegion, held?: Uint8Array): Float64Array {
  const { scale, radius } = region;
  let [low, high] = [0, Infinity];
  let { damping } = region;
  let best: Float64Array | undefined;
  const [shift, scaled] = [new Float64Array(scale.length), new Float64Array(scale.length)];
  for (let tries = 0; tries < STEP.maxFactorisations; tries++) {
    for (let i = 0; i < shift.length; i++) shift[i] = damping * scale[i];
    const factor = factorise(iterate, held, shift);
    let next = Number.NaN;
    if (factor.weak.length) low = damping;
    else {
      const step = factor.solve(iterate.gradient);
      const length = lengthOf(step, scale);
      if (length <= STEP.longest * radius) [best, region.damping] = [step, damping];
      if (length >= STEP.shortest * radius && length <= STEP.longest * radius) break;
      if (length > radius) low = damping;
      else high = damping;
      for (let i = 0; i < scaled.length; i++) scaled[i] = scale[i] * step[i];
      const curve = factor.forward(scaled);
      next = damping + ((length * length) / dot(curve, curve)) * (length / radius - 1);
    }
    if (high < 1.1 * low || high < STEP.leastDamping) break;
    if (next > low && next < high) damping = next;
    else if (high === Infinity) damping = 10 ** (1 + tries / 4) * low;
    else damping = low ? Math.sqrt(low * high) : high / 30;
  }
  return best ?? new Float64Array(scale.length);
}

/** A direction in which the objective curves upwards, scaled to promise a gain of ½, if there is one. */
export function upwardDirection(iterate: Iterate, held?: Uint8Array): Float64Array | undefined {
  const { hessian } = iterate;
  const factor = factorise(iterate, held);
  const weak = factor.weak.slice(0, STEP.maxDirections);
  const directions = weak.map((i) => {
    const direction = factor.solve(Float64Array.from({ length: hessian.size }, (_, j) => hessian.get(i, j)));
    direction[i] = 1;
    return direction;
  });
  for (const [k, direction] of directions.entries()) {
    const gross = Math.abs(hessian.diagonal(weak[k]));
    // A product a·b at a = b = 0 curves upwards along neither axis, but along a diagonal.
    const diagonals = (other: Float64Array) => [1, -1].map((sign) => direction.map((x, i) => x + sign * other[i]));
    for (const candidate of [direction, ...directions.slice(0, k).flatMap(diagonals)]) {
      const curvature = dot(candidate, hessian.times(candidate));
      if (curvature > STEP.positiveCurvature * gross) return candidate.map((x) => x / Math.sqrt(curvature));
    }
  }
  return undefined;
}
