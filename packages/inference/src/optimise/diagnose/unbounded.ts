import type { Ascent } from "../maximise.ts";
import { type Iterate, isBounded, iterateAt, type Objective } from "../objective.ts";

/** Parameters known to within their own rounding error: the model then fits some rows exactly. */
function collapsed({ magnitudes }: Objective, { iterate: { theta, jet, jacobian }, status }: Ascent): number[] {
  const sizes = magnitudes?.(theta) ?? theta;
  // A weak pole, as of a density at the end of its support, stalls the ascent with far less curvature.
  const blur = (status === "stalled" ? 256 : 8) * Number.EPSILON;
  const found: number[] = [];
  for (let i = 0; i < theta.length; i++) {
    const curvature = jacobian[i] ? Math.abs(jet.hessian.diagonal(i)) : 0;
    const isExact = curvature * (blur * sizes[i]) ** 2 > 1;
    if (isExact || (curvature > 1e150 && theta[i] === 0)) found.push(i);
  }
  return found;
}

/** The parameters that an objective with no upper limit involves, or none if it has one. */
export function unboundedParameters(objective: Objective, ascent: Ascent, held: Uint8Array): number[] {
  const { status, iterate, path } = ascent;
  const exact = collapsed(objective, ascent);
  if (
    !exact.length &&
    status !== "unbounded" &&
    (status === "converged" || !isOnBoundStillClimbing(objective, iterate))
  )
    return [];
  const { theta, gradient, jacobian, hessian } = iterate;
  // A scale that has shrunk to the rounding error of its residuals has stopped too. It shows when they are disturbed.
  const disturbed = iterateAt(
    objective,
    theta.map((x, i) => (exact.includes(i) ? x + 1e-11 * (objective.magnitudes?.(theta)[i] ?? x) + 1e-60 : x)),
    held,
  );
  const from = path[Math.max(0, path.length - 6)].theta;
  const involved = [...theta.keys()].filter((i) => {
    if (held[i]) return false;
    if (iterate.value > 1e15) return true;
    if (exact.includes(i) || Math.abs(hessian.diagonal(i)) > 1e60 || jacobian[i] < 1e-50) return true;
    if (Math.abs(theta[i]) > 1e6 * Math.abs(from[i]) || Math.abs(theta[i]) > 1e50) return true;
    const steep = (slope: number): boolean => slope ** 2 > 1e-2 && slope ** 2 > 1e-2 * Math.abs(hessian.diagonal(i));
    return steep(gradient[i]) || (disturbed !== undefined && steep(disturbed.gradient[i]));
  });
  return involved.length ? involved : [...theta.keys()].filter((i) => !held[i]);
}

/** Next to a bound other than 0, a parameter runs out of digits long before it runs out of range. */
function isOnBoundStillClimbing(objective: Objective, { theta, jacobian, gradient }: Iterate): boolean {
  return theta.some(
    (x, i) =>
      isBounded(objective, i) && jacobian[i] > 0 && jacobian[i] < 1e-14 * Math.abs(x) && Math.abs(gradient[i]) > 1e-3,
  );
}
