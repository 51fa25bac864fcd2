import { contains, type Expr, open, reals } from "@thetahat/autodiff";
import type { Assessment } from "./assess.ts";
import type { Limits } from "./estimate.ts";
import { type Method, noLimits, type Request } from "./method.ts";
import { profileLimits } from "./profile/limits.ts";
import { type Scale, scaleFor } from "./scale.ts";

export function normalLimits(estimate: number, se: number, critical: number, scale: Scale = scaleFor(reals)): Limits {
  const reach = critical * se * scale.slope(estimate);
  return { lower: scale.moved(estimate, -reach), upper: scale.moved(estimate, reach), method: scale.method };
}

const obstacles: Partial<Record<NonNullable<Assessment["obstacle"]>, string>> = {
  "zero-gradient": "its gradient is 0 at the estimate",
  "no-gradient": "it has no finite gradient at the estimate",
  degenerate: "the likelihood has no second derivative to measure it by",
};

export const deltaLimits: Method = ({ quantity, estimate, se, obstacle }, { critical }) => {
  const why = obstacle && obstacles[obstacle];
  if (why)
    return noLimits("delta", quantity.name, `${why}, so the delta method has no answer; the profile method has one`);
  return Number.isNaN(se) ? { lower: null, upper: null, method: "delta" } : normalLimits(estimate, se, critical);
};

/** How many standard errors an expression is from 0. */
export function distanceFromZero(expr: Expr, { solution: { likelihood, maximum, covariance } }: Request): number {
  const { value, gradient } = likelihood.target(expr)(maximum.theta, 1);
  return value && Math.abs(value) / Math.sqrt(covariance.variance(gradient));
}

function needsProfile(
  { quantity: { range, denominators }, estimate, se, obstacle, predicted }: Assessment,
  request: Request,
): boolean {
  if (obstacle) return true;
  if (se === 0 || predicted) return false;
  if (!range.loOpen || !range.hiOpen || !contains(open(range.lo, range.hi), estimate)) return true;
  return denominators.some((denominator) => distanceFromZero(denominator, request) <= request.critical);
}

/** The delta method on the scale that suits the quantity's range, or the profile where it has no answer. */
export const scaledDeltaLimits: Method = (assessment, request) => {
  const { quantity, estimate, se } = assessment;
  if (needsProfile(assessment, request)) return profileLimits(assessment, request);
  return normalLimits(estimate, se, request.critical, se === 0 ? undefined : scaleFor(quantity.range));
};
