import { type Ascent, isStrictMaximum, maximise } from "../maximise.ts";
import { afterStep, type Objective, valueNoise } from "../objective.ts";
import { freePositions, type HeldAscent, withHeld } from "./maximum.ts";

const KINK = {
  maxParameters: 12, // Each costs three ascents,
  maxSteps: 50, // which start close to their ends.
  step: 1e-5, // In standard errors: too short to pass another kink, or for a smooth fall to show.
};

/**
 * A maximum on a kink in one parameter, as where the knot of a broken line falls on a data point: the gradient is
 * not 0 there, but the best fit is lower on both sides.
 */
export function findKink(objective: Objective, { iterate }: Ascent, held: Uint8Array): HeldAscent | undefined {
  const free = freePositions(held);
  for (const position of free.length <= KINK.maxParameters ? free : []) {
    const rest = { held: withHeld(held, [position]), maxSteps: KINK.maxSteps };
    const ascent = maximise(objective, iterate.theta, rest);
    if (!ascent || !isStrictMaximum(ascent)) continue;
    const scale = Math.sqrt(Math.abs(iterate.hessian.diagonal(position))) || Math.abs(iterate.gradient[position]) || 1;
    const step = new Float64Array(held.length).with(position, KINK.step / scale);
    const falls = (side: number): boolean => {
      const beside = maximise(objective, afterStep(objective, ascent.theta, step, side), rest);
      return beside !== undefined && beside.value < ascent.value - valueNoise(iterate);
    };
    if (falls(1) && falls(-1)) return { position, ascent };
  }
  return undefined;
}
