import { Cholesky, unitVector } from "@thetahat/autodiff";
import { maximise } from "../maximise.ts";
import { afterStep, type Iterate, iterateAt, type Objective, valueNoise } from "../objective.ts";
import { incommensurate, withHeld } from "./maximum.ts";

export interface Steadiness {
  suspects: number[];
  /** The relative change in the curvature over one standard error. */
  drift: number;
}

const MOST_CLEARED = 12;

/**
 * A straight step leaves a narrow, curved ridge at once, which changes the curvature although the maximum is an
 * ordinary one. It is if the parameter's profile falls as its standard error says, on both sides.
 */
function fallsAsPromised(
  objective: Objective,
  iterate: Iterate,
  factor: Cholesky,
  held: Uint8Array,
  position: number,
): boolean {
  const response = factor.solve(unitVector(held.length, position));
  const reach = 0.02;
  return [reach, -reach].every((share) => {
    const start = afterStep(objective, iterate.theta, response, share / Math.sqrt(response[position]));
    const found = maximise(objective, start, { held: withHeld(held, [position]), maxSteps: 30, tolerance: 1e-8 });
    return found !== undefined && Math.abs((2 * (iterate.value - found.value)) / reach ** 2 - 1) < 0.3;
  });
}

/**
 * The parameters whose curvature changes within a ten-thousandth of a standard error. At an ordinary maximum none
 * does; where the objective only flattens out, that distance is enormous. Measuring in standard errors, and comparing
 * Cholesky pivots, makes the test the same in any units and about any origin.
 */
export function unsteadyParameters(
  objective: Objective,
  iterate: Iterate,
  factor: Cholesky,
  held: Uint8Array,
): Steadiness {
  const free = [...held.keys()].filter((i) => !held[i]);
  if (!free.length) return { suspects: [], drift: 0 };
  const direction = factor.backward(
    factor.forward(iterate.gradient).map((slope, i) => (held[i] ? 0 : (slope < 0 ? -1 : 1) * incommensurate(i))),
  );
  const allowed = 1e-3 + 1e-7 * free.length + 10 * valueNoise(iterate);
  for (let share = 1e-4, tries = 0; tries < 150; share /= 10, tries++) {
    const probe = iterateAt(objective, afterStep(objective, iterate.theta, direction, share), held);
    if (!probe || Math.abs(probe.value - iterate.value) > allowed) continue;
    const { pivots } = new Cholesky(probe.hessian, { negate: true, omit: held });
    const suspects = free.filter((i) => !(pivots[i] < 1.3 * factor.pivots[i] && pivots[i] > factor.pivots[i] / 1.3));
    const cleared =
      suspects.length <= MOST_CLEARED && suspects.every((i) => fallsAsPromised(objective, iterate, factor, held, i));
    const drift = free.reduce((most, i) => Math.max(most, Math.abs(pivots[i] / factor.pivots[i] - 1)), 0) / share;
    return { suspects: cleared ? [] : suspects, drift };
  }
  return { suspects: free, drift: Infinity };
}
