import { dot } from "@thetahat/autodiff";
import { afterStep, type Target, valueNoise } from "../../optimise/objective.ts";
import { predictedGain } from "../../optimise/steps.ts";
import { type Ridge, ridgeAt, stepOn, valueAfter } from "./lagrange.ts";
import type { Region } from "./region.ts";

/** A point of a region where a function is at its highest or lowest. */
export interface Extreme {
  value: number;
  theta: Float64Array;
}

/** The change of g along the ridge at which the quadratic model of ℓ falls to the cut on the given side. */
function changeToCut(ridge: Ridge, cut: number, side: number): number {
  const { iterate, across, along } = ridge;
  const bent = iterate.hessian.times(along);
  const slack = iterate.value + predictedGain(iterate, across) - cut;
  const slope = dot(along, iterate.gradient) + dot(across, bent);
  const discriminant = slope * slope - 2 * dot(along, bent) * slack;
  return discriminant > 0 ? (2 * slack) / (side * Math.sqrt(discriminant) - slope) : -slack / slope;
}

const MAX_STEPS = 15;

/**
 * Solves ∇ℓ = λ∇g and ℓ = cut together (Venzon and Moolgavkar, 1988), from the maximum or from a point near the limit.
 * It takes a few passes where the likelihood is regular, and returns `undefined` as soon as it is in doubt.
 */
export function newtonLimit(
  region: Region,
  target: Target,
  side: number,
  near?: { theta: Float64Array; multiplier: number },
): Extreme | undefined {
  const { objective, held, cut, drop } = region;
  const { iterate: top } = region.solution.maximum;
  let ridge = near
    ? ridgeAt(objective, target, near.theta, near.multiplier, held)
    : ridgeAt(objective, target, top.theta, 0, held, top);
  let before = Infinity;
  let used = near?.multiplier ?? 0;
  for (let steps = 0; ridge && steps < MAX_STEPS; steps++) {
    const { iterate } = ridge;
    const change = changeToCut(ridge, cut, side);
    const step = stepOn(ridge, change);
    const multiplier = ridge.multiplierAfter(change);
    if (!(side * multiplier < 0)) return undefined;
    // The step's squared length in standard errors. What it leaves undone is of that order.
    const size = Math.abs(dot(ridge.across, iterate.hessian.times(ridge.across))) + (change * multiplier) ** 2 / drop;
    // A Lagrangian with far too large a multiplier is so stiff that every step is short.
    const isSettled = Math.abs(multiplier - used) < 0.05 * Math.abs(multiplier);
    if (isSettled && size < 1e-7 * Math.min(1, drop) + valueNoise(iterate) ** 2)
      return { value: valueAfter(ridge, step), theta: afterStep(objective, iterate.theta, step) };
    if (steps > 3 && size > before) return undefined;
    before = size;
    used = multiplier;
    let next: Ridge | undefined;
    for (let share = 1; !next && share > 0.1; share /= 2) {
      next = ridgeAt(objective, target, afterStep(objective, iterate.theta, step, share), multiplier, held);
      if (next && !(next.iterate.value > cut - 3 * drop - 1)) next = undefined;
    }
    ridge = next;
  }
  return undefined;
}
