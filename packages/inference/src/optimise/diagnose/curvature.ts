import { unitVector } from "@thetahat/autodiff";
import { type AscentOptions, maximise } from "../maximise.ts";
import { afterStep, informationFactor, iterateAt, type Objective, valueNoise } from "../objective.ts";
import { freePositions, incommensurate, type Maximum, withHeld } from "./maximum.ts";

type Candidate = Pick<Maximum, "iterate" | "factor" | "held"> & Pick<AscentOptions, "projected">;

/** Steps are in standard errors. */
const CURVATURE = {
  step: 1e-4, // Over so short a step, the curvature at an ordinary maximum does not change
  change: 0.3, // by anything like this share.
  valueChange: 1e-3, // If the objective changes more, the step has left the flat region, and is cut to a tenth,
  maxCuts: 150, // since a standard error there can be near the largest number.
  maxProfiled: 12, // Each profile costs two ascents.
  profileStep: 0.02, // Its fall of 2e-4 stands well above the tolerance of those ascents.
};
const PROFILE_ASCENT = { maxSteps: 30, tolerance: 1e-8 };

/**
 * A straight step leaves a narrow, curved ridge at once, which changes the curvature although the maximum is an
 * ordinary one. It is if the parameter's profile falls as its standard error says, on both sides.
 */
function hasQuadraticProfile(objective: Objective, point: Candidate, position: number): boolean {
  const { iterate, factor, held, projected } = point;
  const response = factor.solve(unitVector(held.length, position));
  const { profileStep: step, change } = CURVATURE;
  const starts = [step, -step].map((share) =>
    afterStep(objective, iterate.theta, response, share / Math.sqrt(response[position])),
  );
  const shareOfFall = (value: number): number => (2 * (iterate.value - value)) / step ** 2;
  // An ascent only lessens the fall, so a level that diverges needs none.
  if (starts.some((start) => shareOfFall(objective.evaluate(start, 0).value) <= 1 - change)) return false;
  return starts.every((start) => {
    const found = maximise(objective, start, { held: withHeld(held, [position]), projected, ...PROFILE_ASCENT });
    return found !== undefined && Math.abs(shareOfFall(found.value) - 1) < change;
  });
}

/**
 * The parameters whose curvature changes within a ten-thousandth of a standard error. At an ordinary maximum none
 * does; where the objective only flattens out, that distance is enormous. Measuring in standard errors, and comparing
 * Cholesky pivots, makes the test the same in any units and about any origin. `drift` is the relative change
 * in the curvature over one standard error.
 */
export function changingCurvature(objective: Objective, point: Candidate): { suspects: number[]; drift: number } {
  const { iterate, factor, held } = point;
  const free = freePositions(held);
  if (!free.length) return { suspects: [], drift: 0 };
  const uphill = (slope: number, i: number): number => (held[i] ? 0 : (slope < 0 ? -1 : 1) * incommensurate(i));
  const direction = factor.backward(factor.forward(iterate.gradient).map(uphill));
  const allowed = CURVATURE.valueChange * (1 + CURVATURE.step * free.length) + 10 * valueNoise(iterate);
  for (let share = CURVATURE.step, tries = 0; tries < CURVATURE.maxCuts; share /= 10, tries++) {
    const probe = iterateAt(objective, afterStep(objective, iterate.theta, direction, share), held);
    if (!probe || Math.abs(probe.value - iterate.value) > allowed) continue;
    const { pivots } = informationFactor(probe, held);
    const ratio = 1 + CURVATURE.change;
    const changes = pivots.map((pivot, i) => pivot / factor.pivots[i]);
    const suspects = free.filter((i) => !(changes[i] < ratio && changes[i] > 1 / ratio));
    const cleared =
      suspects.length <= CURVATURE.maxProfiled && suspects.every((i) => hasQuadraticProfile(objective, point, i));
    const drift = free.reduce((most, i) => Math.max(most, Math.abs(changes[i] - 1)), 0) / share;
    return { suspects: cleared ? [] : suspects, drift };
  }
  return { suspects: free, drift: Infinity };
}
