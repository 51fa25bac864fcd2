/** The default: the interval that comes closest to its stated level, and the delta method's wherever that is as good. */

import { isZero } from "@thetahat/autodiff";
import { rowDependence, tiesOf } from "../likelihood/likelihood.ts";
import { isRobust, type Solution } from "../likelihood/solution.ts";
import { isSummed } from "../model/effects/discrete.ts";
import { type Assessment, readsRows } from "./assess.ts";
import { agreesWithDelta, deltaLimits, scaledDeltaLimits, scaledNormalLimits } from "./delta.ts";
import { isWhole, type Limits } from "./estimate.ts";
import { fewGroupsLimits } from "./few-groups/limits.ts";
import { groupsSuffice } from "./few-groups/sufficiency.ts";
import { ifFarEnough } from "./last-resort.ts";
import { crossedLevelLimits } from "./levels/crossed/limits.ts";
import { crossedLevelsIn } from "./levels/crossed/own-part.ts";
import { smallestProfileLimits } from "./levels/smallest.ts";
import { chiSquaredLimits, linearModelOf, tLimits } from "./linear-model.ts";
import { type Method, type Request, twoSided } from "./method.ts";
import { marginalLimits } from "./posterior/marginal.ts";
import { needsSandwich, sampledLimits, sandwichLimits, sandwichSuffices } from "./robust/limits.ts";
import { rstarLimits } from "./rstar/rstar.ts";
import { changePointLimits } from "./screen/change-point.ts";
import { DELTA_TOLERANCE, quantityErrors } from "./screen/delta-error.ts";
import { isFarFromQuadratic } from "./screen/irregular.ts";
import { normalProfileLimits } from "./screen/normal-profile.ts";
import { keptCorrection, uncorrectedLimits } from "./without-rows.ts";

/** A way to correct the delta method that decides for itself where it is needed. */
interface Correction {
  limits: Method;
  /** Whether the delta limits serve every function of the fit. */
  isNeedless(): boolean;
}

const uncorrected: Correction = { limits: scaledDeltaLimits, isNeedless: () => true };

export const hasPriors = ({ likelihood }: Solution): boolean => !isZero(likelihood.data.model.logPrior);

/** `undefined` for a likelihood that is a sum of the rows' terms, and for a posterior. `predicted` is for a named random effect. */
export function ownCorrection({ solution, options, critical }: Request, predicted = false): Correction | undefined {
  if (options.df !== undefined) return uncorrected;
  if (!solution.likelihood.data.hasRows) return keptCorrection(solution) ?? (predicted ? uncorrected : undefined);
  if (needsSandwich(solution)) return { limits: sandwichLimits, isNeedless: () => sandwichSuffices(solution, options) };
  // Neither a predicted effect nor a restricted likelihood has a marginal posterior.
  if (hasPriors(solution) && !solution.options.reml) return predicted ? uncorrected : undefined;
  const { likelihood } = solution;
  if (isSummed(likelihood.data.model)) return predicted ? uncorrected : undefined;
  if ((rowDependence(likelihood) && !tiesOf(likelihood)) || (solution.options.reml && !linearModelOf(solution)))
    return { limits: fewGroupsLimits, isNeedless: () => groupsSuffice(solution, critical) };
  return undefined;
}

/** The first of the methods that has both limits, or else the last's account of why it has not. */
function firstWhole(methods: readonly (() => Limits | undefined)[]): Limits {
  const tried: Limits[] = [];
  for (const method of methods) {
    const limits = method();
    // The row's method says what it fell back to, and nobody asked for r*.
    if (isWhole(limits))
      return { ...limits, diagnostics: limits.diagnostics?.filter(({ code }) => code !== "no-rstar") };
    if (limits) tried.push(limits);
  }
  return tried[tried.length - 1];
}

/** With fewer rows than this, the likelihood itself costs little more to profile than its normal approximation. */
const MANY_ROWS = 2000;

/** `keepsDelta` is whether to give the delta limits where they are within the tolerance of the corrected ones. */
function likelihoodLimits(assessment: Assessment, request: Request, keepsDelta: boolean): Limits {
  const { quantity, se, obstacle, sampled } = assessment;
  const { solution } = request;
  if (se === 0) return scaledDeltaLimits(assessment, request);
  if (sampled) return sampledLimits(assessment, request);
  const linear = obstacle ? undefined : linearModelOf(solution);
  const t = linear && tLimits(assessment, request, linear);
  if (t) return t;
  const delta = scaledNormalLimits(assessment, request);
  const ofScale = linear && chiSquaredLimits(assessment, request, linear);
  const { hasRows } = solution.likelihood.data;
  if (solution.options.reml) return ofScale ?? (hasRows ? fewGroupsLimits : uncorrectedLimits)(assessment, request);
  // Probes would each need the inverse of all the crossed levels' information, which costs more than their corrections.
  const errors =
    obstacle || ofScale || crossedLevelsIn(quantity, solution) ? undefined : quantityErrors(quantity, request);
  const slack = DELTA_TOLERANCE - (errors?.likelihood ?? Number.NaN);
  if (keepsDelta && delta && errors && errors.curvature <= slack) return delta;
  if (!hasRows && !ofScale) return uncorrectedLimits(assessment, request);
  const isOnlyCurved = slack > 0 && solution.likelihood.search.rows >= MANY_ROWS && !readsRows(quantity);
  const corrected = firstWhole([
    () => ofScale,
    () => (isOnlyCurved ? normalProfileLimits(assessment, request, slack) : undefined),
    () =>
      hasPriors(solution)
        ? (crossedLevelLimits(marginalLimits, false, assessment, request) ?? marginalLimits(assessment, request))
        : changePointLimits(assessment, request),
    () =>
      (hasPriors(solution) || isFarFromQuadratic(solution) ? smallestProfileLimits : rstarLimits)(assessment, request),
    () => ifFarEnough(delta ?? (se > 0 ? deltaLimits(assessment, request) : undefined), assessment, request),
  ]);
  return keepsDelta && delta && agreesWithDelta(delta, corrected, quantity, request) ? delta : corrected;
}

const byRule =
  (keepsDelta: boolean): Method =>
  (assessment, request) => {
    const own = ownCorrection(request, assessment.predicted);
    // Both limits decide, so that a one-sided limit is an end of the two-sided interval.
    if (!own) return likelihoodLimits(assessment, twoSided(request), keepsDelta);
    const limits = own.limits(assessment, request);
    // The curvature of a loss has no scale, so that the delta method has nothing to offer.
    const isLoss = needsSandwich(request.solution) && !isRobust(request.solution);
    if (isWhole(limits) || isLoss || own === uncorrected) return limits;
    const delta = scaledDeltaLimits(assessment, request);
    return isWhole(delta) ? delta : limits;
  };

export const autoLimits: Method = byRule(true);

/** What `auto` would give if it always corrected, which varies smoothly from one quantity to a like one. */
export const correctedLimits: Method = byRule(false);
