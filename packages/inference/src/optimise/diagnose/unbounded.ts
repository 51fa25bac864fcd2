import type { Ascent } from "../maximise.ts";
import { iterateAt, type Objective } from "../objective.ts";
import { freePositions } from "./maximum.ts";

/** A standard error below this many rounding errors of the parameter means an exact fit. */
const EXACT = {
  errors: 8, // Residuals are sums of a few rounded terms.
  stalledErrors: 256, // A weak pole, as of a density at the end of its support, stalls the ascent with far less curvature.
  curvatureAtZero: 1e150, // A parameter that is 0 has no rounding error, so its curvature runs towards overflow.
  nudge: 1e-11, // This share of a parameter is well above its rounding error,
  leastNudge: 1e-60, // and this moves one that is 0.
  noise: 1e-4, // A rise to a finite limit has ended long before a matrix is so nearly singular.
};

/** Signs that a parameter takes part in a rise without limit. */
const INVOLVED = {
  size: 1e50, // Halfway, in digits, to where the ascent stops, in the parameter or in 1 / its distance from a bound.
  curvature: 1e60, // No data determine a parameter so well.
  growth: 1e6, // Over the last five steps.
  decrement: 1e-2, // It is still 0.1 standard errors from its own maximum.
};

/** The parameters that an objective with no upper limit involves, or none if it has one. */
export function unboundedParameters(objective: Objective, ascent: Ascent, held: Uint8Array): number[] {
  const { status, iterate, path } = ascent;
  const { theta, jet, gradient, jacobian, hessian } = iterate;
  const sizes = objective.magnitudes?.(theta) ?? theta;
  const error = (status === "stalled" ? EXACT.stalledErrors : EXACT.errors) * Number.EPSILON;
  // Where a parameter is known to within its own rounding error, the model fits some rows exactly.
  const exact = [...theta.keys()].filter((i) => {
    const curvature = jacobian[i] ? Math.abs(jet.hessian.diagonal(i)) : 0;
    return curvature * (error * sizes[i]) ** 2 > 1 || (curvature > EXACT.curvatureAtZero && theta[i] === 0);
  });
  if (!exact.length && status !== "unbounded" && !(jet.noise > EXACT.noise)) return [];
  // A scale that has shrunk to the rounding error of its residuals has stopped too. It shows when they are disturbed.
  const nudged = theta.map((x, i) => (exact.includes(i) ? x + EXACT.nudge * sizes[i] + EXACT.leastNudge : x));
  const disturbed = iterateAt(objective, nudged, held);
  const from = path[Math.max(0, path.length - 6)].theta;
  const involved = freePositions(held).filter((i) => {
    const curvature = Math.abs(hessian.diagonal(i));
    if (exact.includes(i) || curvature > INVOLVED.curvature || jacobian[i] < 1 / INVOLVED.size) return true;
    if (Math.abs(theta[i]) > Math.min(INVOLVED.growth * Math.abs(from[i]), INVOLVED.size)) return true;
    const isSteep = (slope = 0): boolean => slope ** 2 > INVOLVED.decrement * Math.max(1, curvature);
    return isSteep(gradient[i]) || isSteep(disturbed?.gradient[i]);
  });
  return involved.length ? involved : freePositions(held);
}
