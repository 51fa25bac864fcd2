/** Sandwich limits that allow for leverage and for few units. */

import { ONE, reals, unitVector } from "@thetahat/autodiff";
import { cached } from "../../base/cached.ts";
import { clusterCorrection } from "../../likelihood/covariance/clusters.ts";
import type { Covariance } from "../../likelihood/covariance/covariance.ts";
import { rowDependence } from "../../likelihood/likelihood.ts";
import { isRobust, type Solution } from "../../likelihood/solution.ts";
import { incommensurate } from "../../optimise/diagnose/maximum.ts";
import { afterStep } from "../../optimise/objective.ts";
import type { Assessment } from "../assess.ts";
import { scaledDeltaLimits } from "../delta.ts";
import type { Limits } from "../estimate.ts";
import { deltaStatistic } from "../hypothesis.ts";
import type { Method, Request } from "../method.ts";
import type { IntervalOptions } from "../options.ts";
import { profileRootAt } from "../profile/profile-root.ts";
import { student, tailOf } from "../reference.ts";
import { scaleFor } from "../scale.ts";
import type { Correction } from "./bell-mccaffrey.ts";
import { correctorFor, countCorrection, partitionOf } from "./corrections.ts";
import { curvaturesOf } from "./working-rows.ts";
import { workingTerms } from "./working-terms.ts";

/** The delta method's limits are kept if they are within this many standard errors of the corrected ones. */
const NEGLIGIBLE = 0.1;
/** The leverages are estimated from this many directions. */
const PROBES = 4;
/** A step along one is this share of a standard error, over which a predictor is linear. */
const PROBE_STEP = 1e-3;

export const needsSandwich = (solution: Solution): boolean => isRobust(solution);

/** An estimate of the greatest leverage of a unit, by Hutchinson's estimator of each one's trace. */
function greatestLeverage(solution: Solution): number {
  const { likelihood, maximum } = solution;
  const { model, frame } = likelihood.data;
  const { theta, held, factor } = maximum;
  const partition = partitionOf(solution);
  const traces = new Float64Array((partition?.count ?? frame.rows) + 1);
  const frequency = frame.column(partition ? ONE : model.frequency);
  const points = Array.from({ length: PROBES }, (_, k) => {
    const signs = theta.map((_, i) => (held[i] ? 0 : incommensurate(PROBES * i + k) < 0.75 ? -1 : 1));
    return likelihood.at(afterStep(likelihood.objective, theta, factor.backward(signs), PROBE_STEP));
  });
  for (const term of workingTerms(model)) {
    const curvatures = curvaturesOf(solution, term);
    const [here] = likelihood.at(theta).columns([term.predictor]);
    for (const point of points) {
      const [there] = point.columns([term.predictor]);
      for (let row = 0; row < frame.rows; row++)
        if (curvatures[row] > 0)
          traces[1 + (partition ? partition.ofRow[row] : row)] +=
            (curvatures[row] * (there[row] - here[row]) ** 2) / frequency[row];
    }
  }
  let greatest = 0;
  for (let unit = 1; unit < traces.length; unit++) greatest = Math.max(greatest, traces[unit]);
  return greatest / (PROBES * PROBE_STEP ** 2);
}

/** The half-width of a corrected interval, in the standard errors of the fit's covariance, and the same ratio of the errors. */
function widening(
  { inflation, df }: Correction,
  { clusters }: Solution,
  tail: number,
): { ratio: number; critical: number } {
  const ratio = Math.sqrt(inflation / clusterCorrection(clusters));
  return { ratio, critical: ratio * student(df).critical(tail) };
}

const isNegligible = (correction: Correction, solution: Solution, tail: number): boolean =>
  Math.abs(widening(correction, solution, tail).critical - student().critical(tail)) <= NEGLIGIBLE;

const leverages = new WeakMap<Covariance, number>();

/** Whether the delta method's limits serve for every function of a fit. No unit has more of a variance than its leverage. */
export function sandwichSuffices(solution: Solution, options: IntervalOptions = {}): boolean {
  const tail = tailOf(options);
  if (!isNegligible(countCorrection(solution), solution, tail)) return false;
  if (rowDependence(solution.likelihood) && !partitionOf(solution)) return true;
  const leverage = cached(leverages, solution.covariance, () => greatestLeverage(solution));
  const df = 1 / Math.max(leverage, Number.EPSILON) - 1;
  return df > 0 && isNegligible({ inflation: 1 / (1 - leverage), df }, solution, tail);
}

/** The limits of the delta method, or of the profile where it has no answer, with a corrected variance and Student's t. */
function correctedLimits(assessment: Assessment, request: Request, correction: Correction): Limits {
  const { df } = correction;
  const { ratio, critical } = widening(correction, request.solution, tailOf(request.options));
  const widened = { ...request, critical };
  const limits = scaledDeltaLimits(assessment, widened);
  const isProfile = limits.method.startsWith("profile");
  const scale = scaleFor(limits.method === "delta" ? reals : assessment.quantity.range);
  const statisticAt = (value: number): number => {
    const plain =
      limits.statisticAt?.(value) ??
      (isProfile ? profileRootAt(assessment, widened, value, limits) : deltaStatistic(assessment, scale, value));
    const tail = Number.isFinite(plain) ? student(df).tail(Math.abs(plain) / ratio) : 0;
    return Math.sign(plain) * student().critical(tail);
  };
  return { ...limits, method: isProfile ? limits.method : "sandwich-t", se: ratio * assessment.se, df, statisticAt };
}

export const sandwichLimits: Method = (assessment, request) => {
  const { quantity, se } = assessment;
  const { solution, options } = request;
  const plain = scaledDeltaLimits(assessment, request);
  if (options.df !== undefined || !(se > 0) || sandwichSuffices(solution, options)) return plain;
  const { likelihood, maximum } = solution;
  const position = likelihood.positionOf(quantity.coordinate);
  const gradient =
    position === undefined
      ? likelihood.target(quantity.expr)(maximum.theta, 1).gradient
      : unitVector(maximum.theta.length, position);
  const serves = (correction: Correction): boolean => isNegligible(correction, solution, tailOf(options));
  const correction = correctorFor(solution)(gradient, serves);
  if (serves(correction)) return plain;
  const limits = correctedLimits(assessment, request, correction);
  return (["lower", "upper"] as const).some((end) => limits[end] === null && plain[end] !== null) ? plain : limits;
};
