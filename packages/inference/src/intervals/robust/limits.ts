/** Sandwich limits that allow for leverage and for few units. */

import { lazy, ONE, positive, reals, Tape, variable, ZERO } from "@thetahat/autodiff";
import { cached } from "../../base/cached.ts";
import { finiteOrNull } from "../../base/finite.ts";
import { builtInDistribution, type Distribution, quantileOf } from "../../distributions/index.ts";
import { clusterCorrection } from "../../likelihood/covariance/clusters.ts";
import type { Covariance } from "../../likelihood/covariance/covariance.ts";
import { isRobust, type Solution, sandwichOfLoss } from "../../likelihood/solution.ts";
import { freePositions } from "../../optimise/diagnose/maximum.ts";
import { type Assessment, assess } from "../assess.ts";
import { scaledDeltaLimits } from "../delta.ts";
import type { Limits } from "../estimate.ts";
import { deltaStatistic } from "../hypothesis.ts";
import { linearModelOf } from "../linear-model.ts";
import { type Method, type Request, requestFor } from "../method.ts";
import type { IntervalOptions } from "../options.ts";
import { profileRootAt } from "../profile/profile-root.ts";
import { student, tailOf } from "../reference.ts";
import { scaleFor } from "../scale.ts";
import { DELTA_TOLERANCE } from "../screen/delta-error.ts";
import type { Correction } from "./bell-mccaffrey.ts";
import { combined, correctorFor, countCorrection, lacksRowTerms, partitionOf } from "./corrections.ts";
import { greatestLeverage } from "./greatest-leverage.ts";
import { needsScoreTest, scoreLimits } from "./score-limits.ts";

export const needsSandwich = (solution: Solution): boolean => isRobust(solution) || !!sandwichOfLoss(solution);

/** Student's quantile from the degrees of freedom and a probability. It is compiled once, since each of many levels asks. */
const quantileTape = lazy(() => {
  const [df, probability] = [variable("df", positive), variable("probability")];
  const applied = { distribution: builtInDistribution("student_t") as Distribution, args: [df, ZERO, ONE] };
  return new Tape([quantileOf(applied, probability)], [df, probability]);
});

/** The half-width of a corrected interval, in the standard errors of the fit's covariance, and the same ratio of the errors. */
function widening(
  { inflation, df }: Correction,
  { clusters }: Solution,
  tail: number,
): { ratio: number; critical: number } {
  const ratio = Math.sqrt(inflation / clusterCorrection(clusters));
  return { ratio, critical: ratio * (df === Infinity ? student().critical(tail) : -quantileTape().run([df, tail])[0]) };
}

const isNear = (critical: number, tail: number): boolean =>
  Math.abs(critical - student().critical(tail)) <= DELTA_TOLERANCE;

const isNegligible = (correction: Correction, solution: Solution, tail: number): boolean =>
  isNear(widening(correction, solution, tail).critical, tail);

/** No unit has more of any function's variance than its leverage. */
function suffices(solution: Solution, tail: number): boolean {
  if (!isRobust(solution) || needsScoreTest(solution) || !isNegligible(countCorrection(solution), solution, tail))
    return false;
  if (lacksRowTerms(solution)) return true;
  const isSmall = (leverage: number): boolean =>
    leverage < 1 && isNegligible({ inflation: 1 / (1 - leverage), df: 1 / leverage - 1 }, solution, tail);
  // The greatest leverage is at least the mean, which needs no pass over the rows.
  const mean = freePositions(solution.maximum.held).length / (partitionOf(solution)?.count ?? Infinity);
  return isSmall(mean) && isSmall(greatestLeverage(solution));
}

const sufficiency = new WeakMap<Covariance, Map<number, boolean>>();

/** Whether the delta method's limits serve for every function of a fit. */
export function sandwichSuffices(solution: Solution, options: IntervalOptions = {}): boolean {
  const tail = tailOf(options);
  return cached(
    cached(sufficiency, solution.covariance, () => new Map()),
    tail,
    () => suffices(solution, tail),
  );
}

/** The limits of the score test, the delta method or the profile, whichever first applies, with a corrected variance and Student's t. */
function widenedLimits(assessment: Assessment, request: Request, correction: Correction): Limits {
  const { df } = correction;
  const { solution, options } = request;
  const { ratio, critical } = widening(correction, solution, tailOf(options));
  const widened = { ...request, critical };
  const byScore = scoreLimits(assessment, widened);
  if (!byScore && isNear(critical, tailOf(options))) return scaledDeltaLimits(assessment, request);
  const limits = byScore ?? scaledDeltaLimits(assessment, widened);
  const isProfile = limits.method.startsWith("profile");
  const scale = scaleFor(limits.method === "delta" ? reals : assessment.quantity.range);
  const statisticAt = (value: number): number => {
    const plain =
      limits.statisticAt?.(value) ??
      (isProfile ? profileRootAt(assessment, widened, value, limits) : deltaStatistic(assessment, scale, value));
    const tail = Number.isFinite(plain) ? student(df).tail(Math.abs(plain) / ratio) : 0;
    return Math.sign(plain) * student().critical(tail);
  };
  return {
    ...limits,
    method: isProfile || byScore ? limits.method : "sandwich-t",
    se: ratio * assessment.se,
    df,
    statisticAt,
  };
}

export const sandwichLimits: Method = (assessment, request) => {
  const { quantity, se } = assessment;
  const { solution, options } = request;
  const ofLoss = !isRobust(solution) && sandwichOfLoss(solution);
  if (ofLoss) {
    // The fit was made by a named method, with the observed covariance.
    const again = assess(quantity, ofLoss, options);
    return { se: finiteOrNull(again.se), ...sandwichLimits(again, requestFor(ofLoss, options)) };
  }
  if (!(se > 0) || sandwichSuffices(solution, options)) return scaledDeltaLimits(assessment, request);
  const { likelihood, maximum } = solution;
  const position = likelihood.positionOf(quantity.coordinate);
  const gradient = position ?? likelihood.target(quantity.expr)(maximum.theta, 1).gradient;
  const serves = (correction: Correction): boolean =>
    !needsScoreTest(solution) && isNegligible(correction, solution, tailOf(options));
  const correction = correctorFor(solution)(gradient, serves);
  return widenedLimits(assessment, request, correction);
};

/**
 * For an average over sampled rows, where the covariance is the model's. The rows' part of its variance has n − 1 degrees of
 * freedom, which for a column's mean gives Student's interval. The estimates' part has those of a linear model, or is known.
 */
export const sampledLimits: Method = (assessment, request) => {
  const { likelihood, maximum, observed } = request.solution;
  const count = "why" in likelihood.units ? 0 : likelihood.units.count;
  const { quantity, se } = assessment;
  if (!(se > 0 && count > 1)) return scaledDeltaLimits(assessment, request);
  const share = observed.variance(likelihood.target(quantity.expr)(maximum.theta, 1).gradient) / se ** 2;
  const linear = linearModelOf(request.solution);
  const ofEstimates = linear ? { inflation: linear.count / linear.df, df: linear.df } : { inflation: 1, df: Infinity };
  const ofRows = { inflation: count / (count - 1), df: count - 1 };
  const correction = combined([
    { ...ofEstimates, size: share * ofEstimates.inflation },
    { ...ofRows, size: (1 - share) * ofRows.inflation },
  ]);
  return widenedLimits(assessment, request, correction);
};
