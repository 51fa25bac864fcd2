/**
 * Limits for a loss with a kink in each row, by inverting the score test, which needs no density (Koenker 1994). The
 * score for g is the slope λ of its profile, and the profile has that slope where ℓ − λ g is greatest. So each limit
 * is one maximum of the tilted loss. g is linearised in the tilt, which keeps a concave objective concave.
 */

import { dot, type Expr, Jet, variesByRow } from "@thetahat/autodiff";
import { cached } from "../../base/cached.ts";
import type { Covariance } from "../../likelihood/covariance/covariance.ts";
import { robustCovariance } from "../../likelihood/covariance/sandwich.ts";
import { kinkRows, smoothedByBandwidth } from "../../likelihood/covariance/smoothed-kinks.ts";
import { isLoss } from "../../likelihood/loss.ts";
import type { Solution } from "../../likelihood/solution.ts";
import { kinksIn } from "../../model/kinks.ts";
import { bisect } from "../../numerics/roots.ts";
import { maximise } from "../../optimise/maximise.ts";
import type { Target } from "../../optimise/objective.ts";
import { sumOfTargets } from "../../optimise/sum-of-targets.ts";
import type { Assessment } from "../assess.ts";
import { scaledNormalLimits } from "../delta.ts";
import type { Limits } from "../estimate.ts";
import type { Request } from "../method.ts";
import { MOST_EXACT_LEVELS } from "./corrections.ts";

/** With this many rows on each side of the kinks and no ties, Powell's density is good enough. */
const MANY_ON_EACH_SIDE = 1000;
/** The smoothing of the kinks in successive ascents, in bandwidths. */
const WIDTHS = [1e-1, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6];
/** A step of this many standard errors takes the rows on kinks off them, and few others across. */
const OFF_KINKS = 1e-3;
/** A tilted loss that still rises this many standard errors away has no maximum. */
const UNBOUNDED = 1e6;
/** A statistic is found this closely, and no further out than where a normal tail is 0 in double precision. */
const STATISTIC = { tolerance: 1e-4, greatest: 39 };

function judge({ likelihood, maximum }: Solution): boolean {
  const { theta, smoothed, flats, boundaries } = maximum;
  if (!smoothed || flats.length || boundaries.length || !isLoss(likelihood, maximum)) return false;
  return kinksIn(likelihood.data.model.objective)
    .filter(variesByRow)
    .some(({ op, args }) => {
      const { tied, fewer } = kinkRows(op?.kink?.(...args) as Expr, likelihood, theta);
      return fewer < MANY_ON_EACH_SIDE || tied > theta.length;
    });
}

const known = new WeakMap<Covariance, boolean>();

/** Whether a fit's sandwich rests on a density that its rows measure poorly. */
export const needsScoreTest = (solution: Solution): boolean =>
  cached(known, solution.covariance, () => judge(solution));

/**
 * g's standard errors for its lower and its upper limit. A row on its kink has one score below the estimate and another
 * above it. Each limit takes the variance from its own side, or the mean of both if that is greater, as it is when no row
 * lies on that side.
 */
function errorsBesideKinks(gradient: Float64Array, se: number, solution: Solution): number[] {
  const { likelihood, maximum, observed, clusters } = solution;
  const direction = observed.times(gradient);
  const step = (OFF_KINKS * se) / observed.variance(gradient);
  const variances = [-step, step].map((share) => {
    const theta = maximum.theta.map((x, i) => x + share * direction[i]);
    return robustCovariance(likelihood, { ...maximum, theta }, observed, clusters).variance(gradient);
  });
  return variances.map((variance) => Math.sqrt(Math.max(variance, (variances[0] + variances[1]) / 2)));
}

/** The value of g at which the score is z of its standard errors from 0, above the estimate if z > 0. NaN if the search fails. */
function limitFinder(assessment: Assessment, solution: Solution): (z: number) => number {
  const { quantity, estimate } = assessment;
  const { likelihood, maximum, observed } = solution;
  const { layout } = likelihood.data;
  const target = likelihood.target(quantity.expr);
  const gradient = target(maximum.theta, 1).gradient.slice();
  const [below, above] = errorsBesideKinks(gradient, assessment.se, solution);
  const se = Math.max(below, above);
  const origin = dot(gradient, maximum.theta);
  const distance: Target = (theta, order) => {
    const jet = new Jet(layout, order);
    jet.value = (dot(gradient, theta) - origin) / se;
    if (order > 0) jet.gradient.set(gradient.map((slope) => slope / se));
    return jet;
  };
  // At this multiple the loss has the curvature 1 / se², and its score in g / se has the variance 1.
  const multiple = observed.variance(gradient) / se ** 2;
  const objectives = WIDTHS.map(smoothedByBandwidth(likelihood, maximum.theta)).map((expr) => likelihood.target(expr));
  return (z) => {
    let { theta } = maximum;
    let [value, change] = [estimate, 0];
    for (const objective of objectives) {
      const evaluate = sumOfTargets(layout, [
        [objective, multiple],
        [distance, (z * (z > 0 ? above : below)) / se],
      ]);
      const ascent = maximise({ ...likelihood.objective, evaluate }, theta, { held: maximum.held });
      if (!ascent) return Number.NaN;
      theta = ascent.theta;
      if (Math.abs(distance(theta, 0).value) > UNBOUNDED) return z > 0 ? quantity.range.hi : quantity.range.lo;
      const next = target(theta, 0).value;
      [value, change] = [next, Math.abs(next - value)];
    }
    // The last change bounds the smoothing's error, so that a limit on tied rows holds their value.
    return Math.min(quantity.range.hi, Math.max(quantity.range.lo, value + Math.sign(z) * change));
  };
}

/** `undefined` where they are not needed, would cost a fit for each of many levels, or g is too far from linear. */
export function scoreLimits(assessment: Assessment, request: Request): Limits | undefined {
  const { quantity, estimate, sampled } = assessment;
  const { solution, critical } = request;
  if (sampled || !needsScoreTest(solution) || !scaledNormalLimits(assessment, request)) return undefined;
  const { lead } = solution.maximum.iterate.hessian;
  if (lead > MOST_EXACT_LEVELS && (solution.likelihood.positionOf(quantity.coordinate) ?? lead) < lead)
    return undefined;
  const limitAt = limitFinder(assessment, solution);
  const [lower, upper] = [limitAt(-critical), limitAt(critical)];
  if (!(lower <= estimate && estimate <= upper)) return undefined;
  const statisticAt = (value: number): number => {
    const side = Math.sign(value - estimate);
    const bracket: [number, number] = lower <= value && value <= upper ? [0, critical] : [critical, STATISTIC.greatest];
    const [, z] = bisect((size) => side * (limitAt(side * size) - value) >= 0, bracket, STATISTIC.tolerance);
    return -side * z;
  };
  return { lower, upper, method: "sandwich-score", statisticAt };
}
