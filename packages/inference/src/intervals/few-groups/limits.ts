/** Limits that allow for variances having been estimated from few groups. */

import { constant, dot, lazy } from "@thetahat/autodiff";
import { cached } from "../../base/cached.ts";
import type { Solution } from "../../likelihood/solution.ts";
import { parametersIn } from "../../model/structure.ts";
import type { Assessment } from "../assess.ts";
import { LimitRule, scaledDeltaLimits } from "../delta.ts";
import type { Limits } from "../estimate.ts";
import { singleFunction } from "../functions.ts";
import type { Method, Request } from "../method.ts";
import { profileLimits } from "../profile/limits.ts";
import { profileRootAt } from "../profile/profile-root.ts";
import { namesEffect } from "../question.ts";
import { student, tailOf } from "../reference.ts";
import { scaleFor } from "../scale.ts";
import { DELTA_TOLERANCE } from "../screen/delta-error.ts";
import { type AdjustedFit, adjustedFit } from "./adjusted-fit.ts";
import { AdjustedProfile } from "./adjusted-profile.ts";
import { meanCoefficients } from "./roles.ts";
import { type Measured, satterthwaiteOf } from "./satterthwaite.ts";
import { studentLimits, toNormal } from "./student-limits.ts";
import { meanSuffices, variancesSuffice } from "./sufficiency.ts";
import { VarianceProfile } from "./variance-profile.ts";

const fits = new WeakMap<Solution, () => AdjustedFit | undefined>();

const adjustedFitOf = (solution: Solution): AdjustedFit | undefined =>
  cached(fits, solution, () => lazy(() => adjustedFit(new AdjustedProfile(solution))))();

/**
 * For a function that the delta method does not suit, such as a ratio near its pole: the profile, cut as in a normal
 * linear model of n rows, where r² = n log(1 + t² / df). The df and n are those of the function's tangent.
 */
function widenedProfile(assessment: Assessment, request: Request, fit: AdjustedFit): Limits | undefined {
  const { likelihood, maximum, observed } = request.solution;
  const { gradient } = likelihood.target(assessment.quantity.expr)(maximum.theta, 1);
  const tangent: Measured = {
    valuesAt: (theta) => [dot(gradient, theta)],
    variances: (covariance) => [covariance.variance(gradient)],
  };
  const { variance, df } = satterthwaiteOf(fit).spreadOf(tangent);
  const n = (df * variance) / observed.variance(gradient);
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

/** Limits from the adjusted profile, for a function of the variance parameters alone. */
function varianceLimits({ quantity }: Assessment, { critical }: Request, fit: AdjustedFit): Limits {
  const scale = scaleFor(quantity.range);
  const profile = new VarianceProfile(fit, quantity.expr, scale);
  const [lower, upper] = [quantity.range.lo, quantity.range.hi].map((end, k) => {
    const value = profile.limit(k ? 1 : -1, critical)?.value;
    return value === undefined ? null : Number.isFinite(value) ? scale.inverse(constant(value)).value : end;
  });
  return {
    lower,
    upper,
    method: "profile-adjusted",
    statisticAt: (value) => profile.statisticAt(scale.of(constant(value)).value),
  };
}

const isWhole = (limits: Limits | undefined): limits is Limits =>
  limits !== undefined && (limits.lower ?? Number.NaN) <= (limits.upper ?? Number.NaN);

/** `undefined` where the delta limits serve, or the adjusted profile has no maximum. */
function correctedLimits(assessment: Assessment, request: Request, suitsDelta: boolean): Limits | undefined {
  const { quantity } = assessment;
  const { solution, critical } = request;
  const coefficients = meanCoefficients(solution.likelihood.data.model);
  const used = quantity.coordinate ? [quantity.coordinate.parameter] : parametersIn(quantity.expr);
  const isVariance = !namesEffect(quantity) && !used.some((parameter) => coefficients.has(parameter));
  if (variancesSuffice(solution, used) && (isVariance || meanSuffices(solution, critical))) return undefined;
  const fit = adjustedFitOf(solution);
  return fit && (isVariance ? varianceLimits : suitsDelta ? studentLimits : widenedProfile)(assessment, request, fit);
}

export const fewGroupsLimits: Method = (assessment, request) => {
  const { quantity, estimate, se, obstacle } = assessment;
  const { solution } = request;
  const delta = lazy(() => scaledDeltaLimits(assessment, request));
  if (!solution.likelihood.latent) return delta();
  const rule = new LimitRule(quantity, (expr) => singleFunction(expr, solution), request);
  const suitsDelta = !obstacle && rule.choose(0, estimate, se) !== "profile";
  const limits = correctedLimits(assessment, request, suitsDelta || namesEffect(quantity));
  if (!isWhole(limits)) return delta();
  const isNear = (side: "lower" | "upper"): boolean =>
    Math.abs((limits[side] as number) - (delta()[side] ?? Number.NaN)) < DELTA_TOLERANCE * se;
  return suitsDelta && isNear("lower") && isNear("upper") ? delta() : limits;
};
