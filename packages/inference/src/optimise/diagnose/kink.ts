import { type Ascent, maximise } from "../maximise.ts";
import { afterStep, type Objective, valueNoise } from "../objective.ts";
import { withHeld } from "./maximum.ts";

const MOST_TRIED = 12;

/**
 * A maximum on a corner in one parameter, as where the knot of a broken line falls on a data point: the gradient is
 * not 0 there, but the best fit is lower on both sides. The ascent returned has that parameter held.
 */
export function findCorner(
  objective: Objective,
  { iterate }: Ascent,
  held: Uint8Array,
): { position: number; ascent: Ascent } | undefined {
  const free = [...held.keys()].filter((i) => !held[i]);
  for (const position of free.length <= MOST_TRIED ? free : []) {
    const rest = { held: withHeld(held, [position]), maxSteps: 50 };
    const ascent = maximise(objective, iterate.theta, rest);
    if (ascent?.status !== "converged" || ascent.newton?.damped) continue;
    const reach =
      1e-5 / (Math.sqrt(Math.abs(iterate.hessian.diagonal(position))) || Math.abs(iterate.gradient[position]) || 1);
    const step = new Float64Array(held.length).with(position, reach);
    const falls = (side: number): boolean => {
      const beside = maximise(objective, afterStep(objective, ascent.theta, step, side), rest);
      return beside !== undefined && beside.value < ascent.value - valueNoise(iterate);
    };
    if (falls(1) && falls(-1)) return { position, ascent };
  }
  return undefined;
}
