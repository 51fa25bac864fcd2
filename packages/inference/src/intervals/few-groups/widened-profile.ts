/** The profile with an allowance for few groups, for a function that t limits do not suit. */

import { dot } from "@thetahat/autodiff";
import type { Solution } from "../../likelihood/solution.ts";
import { afterStep } from "../../optimise/objective.ts";
import type { Assessment } from "../assess.ts";
import type { Limits } from "../estimate.ts";
import type { Request } from "../method.ts";
import { profileLimits } from "../profile/limits.ts";
import { profileRootAt } from "../profile/profile-root.ts";
import { student, tailOf } from "../reference.ts";
import { scaleFor } from "../scale.ts";
import { DELTA_TOLERANCE } from "../screen/delta-error.ts";
import type { AdjustedFit } from "./adjusted-fit.ts";
import type { AdjustedProfile } from "./adjusted-profile.ts";
import { groupCounts } from "./group-counts.ts";
import { type Measured, satterthwaiteOf } from "./satterthwaite.ts";
import { toNormal } from "./student-limits.ts";
import { coefficientCount } from "./sufficiency.ts";

/**
 * Whether the likelihood is too skewed in a function of the coefficients for symmetric limits, as with few events. It is
 * followed to each delta limit with the variances held, since t allows for what they do. With no `profile`, they move too.
 */
export function isSkewed(
  { quantity }: Assessment,
  { solution, critical }: Request,
  profile?: AdjustedProfile,
): boolean {
  const { likelihood, maximum } = solution;
  const { objective } = likelihood;
  const here = profile?.conditional(maximum.iterate);
  const covariance = profile ? here && profile.covariance(here) : solution.observed;
  if (!covariance) return false;
  const target = likelihood.target(scaleFor(quantity.range).of(quantity.expr));
  const { value, gradient } = target(maximum.theta, 1);
  const se = Math.sqrt(covariance.variance(gradient));
  if (!(se > 0)) return false;
  const step = covariance.times(gradient).map((x, i) => x && x / (se * maximum.iterate.jacobian[i]));
  const errors = [-critical, critical].map((z) => {
    const theta = afterStep(objective, maximum.theta, step, z);
    const root = Math.sqrt(2 * (maximum.value - objective.evaluate(theta, 0).value));
    return root - Math.abs(target(theta, 0).value - value) / se;
  });
  return !(Math.abs(errors[1] - errors[0]) / 2 < DELTA_TOLERANCE);
}

/**
 * The df and n of the normal linear model that the function's tangent resembles. Both come from curvatures, which mislead
 * where the likelihood is not quadratic. So they are kept to what p coefficients can cost: df ≥ groups − p, and n ≤ df + p.
 */
function equivalentSize({ quantity }: Assessment, solution: Solution, fit?: AdjustedFit): { df: number; n: number } {
  const { likelihood, maximum, observed } = solution;
  const { gradient } = likelihood.target(quantity.expr)(maximum.theta, 1);
  const tangent: Measured = {
    valuesAt: (theta) => [dot(gradient, theta)],
    variances: (covariance) => [covariance.variance(gradient)],
  };
  const spread = fit && satterthwaiteOf(fit).spreadOf(tangent);
  const p = coefficientCount(solution);
  const df = Math.max(spread?.df || 1, Math.min(...groupCounts(solution)) - p);
  return { df, n: spread ? Math.min(df + p, (df * spread.variance) / observed.variance(gradient)) : df + p };
}

/** The profile, cut as in a normal linear model of n rows, where r² = n log(1 + t² / df). */
export function widenedProfile(assessment: Assessment, request: Request, fit?: AdjustedFit): Limits | undefined {
  const { df, n } = equivalentSize(assessment, request.solution, fit);
  if (!(n > 0 && n < Infinity)) return undefined;
  const reference = student(df);
  const t = reference.critical(tailOf(request.options));
  const widened = { ...request, critical: Math.sqrt(n * Math.log1p(t ** 2 / df)) };
  const limits = profileLimits(assessment, widened);
  const statisticAt = (value: number): number => {
    const root = profileRootAt(assessment, widened, value, limits);
    return toNormal(Math.sign(root) * Math.sqrt(df * Math.expm1(root ** 2 / n)), reference);
  };
  return { ...limits, df, statisticAt };
}
