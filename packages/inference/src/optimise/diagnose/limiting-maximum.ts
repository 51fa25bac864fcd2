/** The supremum where a smooth factor of the likelihood becomes a step, as one parameter goes to an end of its range. */

import { unitVector } from "@thetahat/autodiff";
import { type Ascent, isStrictMaximum, maximise } from "../maximise.ts";
import { afterStep, type Bounds, type Iterate, informationFactor, isBounded, type Objective } from "../objective.ts";
import { type Flatness, incommensurate, type Maximum, withHeld } from "./maximum.ts";

export interface LimitingForm {
  position: number;
  /** 1 towards the upper end, and −1 towards the lower. */
  side: number;
  /** Whether the steepness is exponential in the parameter, as it is in the log of an sd. */
  isLog: boolean;
  /** θ with the parameter moved until the factor is nearly a step, if it gets there. */
  steepened(theta: Float64Array): Float64Array | undefined;
}

const STAGES = {
  ratio: 10, // Each makes the step this much steeper, and so gains about a tenth of what the last did.
  most: 16, // By then the step is narrower than rounding.
  gain: 1e-8, // A smaller gain is none,
  lastGain: 1e-3, // and if rounding ends the stages sooner, this is small enough.
  tie: 1e-6, // Two ascents to one supremum end this close.
  firstGap: 3, // The first is within this of the limit: a little for each row at the step.
  sharpening: 100, // The curvature in a parameter that the step pins down grows with it. Any other's settles.
};

/** θ with the parameter further towards its end by a ratio: in its distance from a bound, in its exponential, or else in its size. */
export function towardsEnd(
  bounds: Bounds,
  theta: Float64Array,
  { position, side, isLog }: Omit<LimitingForm, "steepened">,
  ratio: number,
): Float64Array {
  if (!isLog && !isBounded(bounds, position))
    return theta.with(position, side * ratio * (Math.abs(theta[position]) || 1));
  return afterStep(bounds, theta, unitVector(theta.length, position), side * Math.log(ratio));
}

/** The fits as the step gets steeper, if they rise to a limit that is at least `least`. */
function stagesOf(
  objective: Objective,
  form: LimitingForm,
  start: Float64Array,
  held: Uint8Array,
  least: number,
): Ascent[] | undefined {
  const stages: Ascent[] = [];
  let gain = Infinity;
  for (let theta = start; stages.length < STAGES.most && Math.abs(gain) > STAGES.gain; ) {
    const ascent = maximise(objective, theta, { held });
    if (!ascent || !isStrictMaximum(ascent)) break;
    if (ascent.value < least - STAGES.firstGap) return undefined;
    gain = ascent.value - (stages.at(-1)?.value ?? -Infinity);
    stages.push(ascent);
    theta = towardsEnd(objective, ascent.theta, form, STAGES.ratio);
  }
  // An end that is on the way to the same limit may have come nearer, but by less than the last gain.
  const isHighest = stages.length > 2 && stages[stages.length - 1].value + Math.abs(gain) + STAGES.tie > least;
  return isHighest && Math.abs(gain) < STAGES.lastGain ? stages : undefined;
}

/** `undefined` unless the limit is as high as `least`. */
export function limitingMaximum(
  objective: Objective,
  form: LimitingForm,
  start: Float64Array,
  least: number,
): Maximum | undefined {
  const { position, side } = form;
  const held = withHeld(new Uint8Array(start.length), [position]);
  const steep = form.steepened(start);
  const stages = steep && stagesOf(objective, form, steep, held, least);
  if (!stages) return undefined;
  const [first, { theta, value, iterate }] = [stages[0], stages[stages.length - 1]];
  const curvature = (at: Iterate, i: number): number => Math.abs(at.hessian.diagonal(i));
  const isPinned = (i: number): boolean => curvature(iterate, i) > STAGES.sharpening * curvature(first.iterate, i);
  const directions = [0, 1].map((k) =>
    theta.map((_, i) =>
      isPinned(i) ? (incommensurate(2 * i + k) * iterate.jacobian[i]) / Math.sqrt(curvature(first.iterate, i)) : 0,
    ),
  );
  const flats: Flatness[] = [{ cause: "degenerate", directions }];
  const maximum = {
    converged: true,
    theta,
    value,
    iterate,
    held,
    factor: informationFactor(iterate, held),
    flats,
  };
  const bound = (side > 0 ? objective.upper : objective.lower)[position];
  if (Number.isFinite(bound)) return { ...maximum, boundaries: [{ position, bound, inside: first.theta[position] }] };
  const elsewhere = maximise(objective, towardsEnd(objective, theta, form, STAGES.ratio), { held, maxSteps: 0 });
  const approach = [{ theta: start, value: objective.evaluate(start, 0).value }, ...stages];
  flats.push({ cause: "divergent", directions: [theta.map((x, i) => held[i] * x)], elsewhere, approach });
  return { ...maximum, boundaries: [] };
}
