/** Limits that allow for variances having been estimated from few groups. */

import { constant, lazy } from "@thetahat/autodiff";
import { cached } from "../../base/cached.ts";
import type { Solution } from "../../likelihood/solution.ts";
import { isGeneralisedLinear, parametersIn } from "../../model/structure.ts";
import type { Assessment } from "../assess.ts";
import { agreesWithDelta, LimitRule, scaledDeltaLimits } from "../delta.ts";
import { isWhole, type Limits } from "../estimate.ts";
import { singleFunction } from "../functions.ts";
import { finiteLevelProfile } from "../levels/beside-effects.ts";
import type { Method, Request } from "../method.ts";
import { profileLimits } from "../profile/limits.ts";
import type { Quantity } from "../quantity.ts";
import { namesEffect } from "../question.ts";
import { scaleFor } from "../scale.ts";
import { type AdjustedFit, adjustedFit } from "./adjusted-fit.ts";
import { AdjustedProfile } from "./adjusted-profile.ts";
import { meanSquareLimits } from "./mean-square-limits.ts";
import { hasVarianceParameters, isSharedCorrelation, meanCoefficients } from "./roles.ts";
import { satterthwaiteOf } from "./satterthwaite.ts";
import { skewedLevelLimits, studentLimits } from "./student-limits.ts";
import { meanSuffices, variancesSuffice } from "./sufficiency.ts";
import { VarianceProfile } from "./variance-profile.ts";
import { isSkewed, widenedProfile } from "./widened-profile.ts";

const fits = new WeakMap<Solution, () => AdjustedFit | undefined>();

const adjustedFitOf = (solution: Solution): AdjustedFit | undefined =>
  cached(fits, solution, () => lazy(() => adjustedFit(new AdjustedProfile(solution))))();

/** `undefined` if the adjusted profile has no maximum. */
export function satterthwaiteFor(solution: Solution): ReturnType<typeof satterthwaiteOf> | undefined {
  const fit = adjustedFitOf(solution);
  return fit && satterthwaiteOf(fit);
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

/** However many the groups, a ratio of coefficients can be skewed, and so can a parameter of a nonlinear mean. */
export function mayBeCurved(quantity: Quantity, { likelihood, maximum }: Solution): boolean {
  const { model, layout } = likelihood.data;
  if (quantity.coordinate) return !likelihood.latent && !layout.lead && !isGeneralisedLinear(model);
  const { hessian } = likelihood.target(scaleFor(quantity.range).of(quantity.expr))(maximum.theta, 2);
  return hessian.data.some((entry) => entry !== 0);
}

/** `undefined` where the delta limits serve, or the adjusted profile has no maximum. */
function correctedLimits(assessment: Assessment, request: Request, suitsDelta: boolean): Limits | undefined {
  const { quantity } = assessment;
  const { solution, critical } = request;
  const coefficients = meanCoefficients(solution.likelihood.data.model);
  const used = quantity.coordinate ? [quantity.coordinate.parameter] : parametersIn(quantity.expr);
  const isVariance = !namesEffect(quantity) && !used.some((parameter) => coefficients.has(parameter));
  const isOfMean = !namesEffect(quantity) && used.every((parameter) => coefficients.has(parameter));
  const isPlain = (): boolean =>
    !isOfMean || !mayBeCurved(quantity, solution) || !isSkewed(assessment, request, new AdjustedProfile(solution));
  // A correlation's matrix may turn singular well inside its range, as at ½ for a moving average, which skews its likelihood.
  const isNearEdge = (): boolean =>
    used.some((parameter) => isSharedCorrelation(parameter, solution)) && isSkewed(assessment, request);
  if (variancesSuffice(solution, used) && (isVariance ? !isNearEdge() : meanSuffices(solution, critical) && isPlain()))
    return suitsDelta && !isOfMean && !namesEffect(quantity) ? meanSquareLimits(assessment, request) : undefined;
  const fit = adjustedFitOf(solution);
  if (isVariance) return fit ? varianceLimits(assessment, request, fit) : profileLimits(assessment, request);
  if (!suitsDelta) return fit && widenedProfile(assessment, request, fit);
  const ofLevel = isOfMean && fit && finiteLevelProfile(quantity, solution);
  if (ofLevel) return skewedLevelLimits(assessment, request, fit, ofLevel) ?? studentLimits(assessment, request, fit);
  const needsProfile = fit ? isOfMean && isSkewed(assessment, request, fit.profile) : !namesEffect(quantity);
  const profiled = needsProfile ? widenedProfile(assessment, request, fit) : undefined;
  return isWhole(profiled) ? profiled : fit && studentLimits(assessment, request, fit);
}

export const fewGroupsLimits: Method = (assessment, request) => {
  const { quantity, estimate, se, obstacle } = assessment;
  const { solution } = request;
  const delta = lazy(() => scaledDeltaLimits(assessment, request));
  if (!hasVarianceParameters(solution)) return delta();
  const rule = new LimitRule(quantity, (expr) => singleFunction(expr, solution), request);
  const suitsDelta = !obstacle && rule.choose(0, estimate, se) !== "profile";
  const limits = correctedLimits(assessment, request, suitsDelta || namesEffect(quantity));
  if (!isWhole(limits)) return delta();
  return suitsDelta && agreesWithDelta(delta(), limits, quantity, request) ? delta() : limits;
};
