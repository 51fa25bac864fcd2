/** Steps on the quadratic model gᵀs + ½ sᵀHs, whose lengths are measured as √Σ scale·s². */
import { Cholesky, dot } from "@thetahat/autodiff";
import type { Iterate } from "./objective.ts";

export interface NewtonStep {
  step: Float64Array;
  /** gᵀ(−H)⁻¹g: twice the gain that the model promises, and the step's squared length in standard errors. */
  decrement: number;
  factor: Cholesky;
  /** Whether −H needed a little added to its diagonal. */
  damped: boolean;
}

/** Just above the rounding error of a pivot, so that a ridge is climbed across and not along. */
const LEAST_DAMPING = 1e-12;

const shifted = ({ hessian }: Iterate, scale: Float64Array, damping: number, held?: Uint8Array): Cholesky =>
  new Cholesky(hessian, {
    negate: true,
    omit: held,
    shift: damping ? scale.map((size) => damping * size) : undefined,
    tolerance: 1e-14,
  });

export function lengthOf(step: Float64Array, scale: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < step.length; i++) sum += scale[i] * step[i] * step[i];
  return Math.sqrt(sum);
}

export const predictedGain = ({ gradient, hessian }: Iterate, step: Float64Array): number =>
  dot(step, gradient) + 0.5 * dot(step, hessian.times(step));

/** `undefined` where the objective is not concave. */
export function newtonStep(iterate: Iterate, held?: Uint8Array): NewtonStep | undefined {
  let factor = new Cholesky(iterate.hessian, { negate: true, omit: held, tolerance: 1e-14 });
  const damped = factor.weak.length > 0;
  if (damped)
    factor = shifted(
      iterate,
      iterate.gradient.map((_, i) => Math.abs(iterate.hessian.diagonal(i)) || 1e-200),
      LEAST_DAMPING,
      held,
    );
  if (factor.weak.length) return undefined;
  const whitened = factor.forward(iterate.gradient);
  const decrement = dot(whitened, whitened);
  return { step: factor.backward(whitened), decrement, factor, damped };
}

/**
 * About the best step of the given length: (−H + λ·scale)⁻¹g, with λ found by Moré and Sorensen's iteration.
 * The last λ is the best guess at the next, so it is passed in and returned.
 */
export function boundedStep(
  iterate: Iterate,
  scale: Float64Array,
  radius: number,
  guess: number,
  held?: Uint8Array,
): { step: Float64Array; damping: number } {
  let [low, high] = [0, Infinity];
  let damping = guess;
  let best = { step: new Float64Array(scale.length) as Float64Array, damping };
  for (let tries = 0; tries < 60; tries++) {
    const factor = shifted(iterate, scale, damping, held);
    let next = Number.NaN;
    if (factor.weak.length) low = damping;
    else {
      const step = factor.solve(iterate.gradient);
      const length = lengthOf(step, scale);
      if (length <= 1.2 * radius) best = { step, damping };
      if (length >= 0.7 * radius && length <= 1.2 * radius) break;
      if (length > radius) low = damping;
      else high = damping;
      const curve = factor.forward(step.map((s, i) => scale[i] * s));
      next = damping + ((length * length) / dot(curve, curve)) * (length / radius - 1);
    }
    if (high < 1.1 * low || high < LEAST_DAMPING) break;
    damping =
      next > low && next < high
        ? next
        : high === Infinity
          ? 10 ** (1 + tries / 4) * low
          : low
            ? Math.sqrt(low * high)
            : high / 30;
  }
  return best;
}

/** A direction in which the objective curves upwards, scaled to promise a gain of ½, if there is one. */
export function upwardDirection({ hessian }: Iterate, held?: Uint8Array): Float64Array | undefined {
  const size = hessian.size;
  const factor = new Cholesky(hessian, { negate: true, omit: held, tolerance: 1e-14 });
  const curving = (direction: Float64Array, gross: number): Float64Array | undefined => {
    const curvature = dot(direction, hessian.times(direction));
    return curvature > 1e-8 * gross ? direction.map((x) => x / Math.sqrt(curvature)) : undefined;
  };
  const weak = factor.weak.slice(0, 20);
  const directions = weak.map((i) => {
    const direction = factor.solve(Float64Array.from({ length: size }, (_, j) => hessian.get(i, j)));
    direction[i] = 1;
    return direction;
  });
  for (const [k, direction] of directions.entries()) {
    const gross = Math.abs(hessian.diagonal(weak[k]));
    // A product a·b at a = b = 0 curves upwards along neither axis, but along a diagonal.
    const pairs = directions
      .slice(0, k)
      .flatMap((other) => [1, -1].map((sign) => direction.map((x, i) => x + sign * other[i])));
    for (const candidate of [direction, ...pairs]) {
      const found = curving(candidate, gross);
      if (found) return found;
    }
  }
  return undefined;
}
