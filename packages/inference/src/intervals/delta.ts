import { constant, type Expr, type Interval, reals } from "@thetahat/autodiff";
import type { Solution } from "../likelihood/solution.ts";
import { isSummed } from "../model/effects/discrete.ts";
import { effectsIn } from "../model/effects/statement.ts";
import { distanceInRange } from "../numerics/range-transform.ts";
import type { Assessment } from "./assess.ts";
import { isWhole, type Limits } from "./estimate.ts";
import { type Functions, type Numbers, singleFunction } from "./functions.ts";
import { deltaStatistic } from "./hypothesis.ts";
import { likelihoodRatioLimits } from "./likelihood-ratio.ts";
import { type Method, noLimits, type Request } from "./method.ts";
import type { Obstacle } from "./obstacles.ts";
import type { Quantity } from "./quantity.ts";
import { type Scale, scaleFor } from "./scale.ts";
import { DELTA_TOLERANCE } from "./screen/delta-error.ts";

export function normalLimits(estimate: number, se: number, critical: number, scale: Scale = scaleFor(reals)): Limits {
  const halfWidth = critical * se * scale.slope(estimate);
  return {
    lower: scale.moved(estimate, -halfWidth),
    upper: scale.moved(estimate, halfWidth),
    method: scale.method,
    statisticAt: (value) => deltaStatistic({ estimate, se }, scale, value),
  };
}

const obstacles: Partial<Record<Obstacle, string>> = {
  "zero-gradient": "its gradient is 0 at the estimate",
  "no-gradient": "it has no finite gradient at the estimate",
  degenerate: "the likelihood has no second derivative to measure it by",
};

export const deltaLimits: Method = ({ quantity, estimate, se, obstacle }, { critical }) => {
  const why = obstacle && obstacles[obstacle];
  if (why)
    return noLimits("delta", quantity.name, `${why}, so the delta method has no answer; the profile method has one`);
  if (Number.isNaN(se)) return { lower: null, upper: null, method: "delta" };
  return { ignoresRange: true, testsBoundary: true, ...normalLimits(estimate, se, critical) };
};

/** How many standard errors each of the functions is from 0. */
function distancesFromZero(f: Functions, { covariance }: Solution): (i: number) => number {
  const [variances, values] = [f.variances(covariance), f.values()];
  return (i) => values[i] && Math.abs(values[i]) / Math.sqrt(variances[i]);
}

export const distanceFromZero = (expr: Expr, { solution }: Request): number =>
  distancesFromZero(singleFunction(expr, solution), solution)(0);

/**
 * The one place that decides between the delta method and the profile, for a quantity and for predicted rows alike.
 * It serves functions that share a range and have met no obstacle.
 */
export class LimitRule {
  private distances?: ((i: number) => number)[];
  private transformed?: Numbers[];
  private predicted?: boolean;
  /** A discrete effect can be at an end of its range, which limits on the range's scale never reach. */
  private readonly isOfDiscrete: boolean;

  constructor(
    private readonly shape: Pick<Quantity, "expr" | "range" | "denominators">,
    private readonly functionsOf: (expr: Expr) => Functions,
    private readonly request: Request,
  ) {
    this.isOfDiscrete = isSummed(request.solution.likelihood.data.model) && effectsIn([shape.expr]).length > 0;
  }

  /**
   * `plain` and `scaled` are the delta method, on the function's own scale and on its range's. `transformed` is the latter
   * from `onScale`, for an estimate that has rounded to an end of the range, as a probability of 1 − 1e-20 does.
   */
  choose(i: number, estimate: number, se: number): "plain" | "scaled" | "transformed" | "profile" {
    if (this.isOfDiscrete) return "plain";
    const { range, denominators } = this.shape;
    const isInside = estimate > range.lo && estimate < range.hi;
    const isOpen = range.loOpen && range.hiOpen && range.lo < range.hi;
    const suitsDelta = isOpen && !(denominators.length > 0 && this.isNearPole(i));
    if (suitsDelta && !isInside && this.isMeasuredOnScale(i)) return "transformed";
    if (se === 0) return "plain";
    if (suitsDelta && isInside) return "scaled";
    // A prediction of a random effect has no profile to turn to.
    this.predicted ??= effectsIn([this.shape.expr]).length > 0;
    return !this.predicted ? "profile" : isInside ? "scaled" : "plain";
  }

  /** The functions whose choice may be other than `scaled`, found in one quick pass since they are few among many rows. */
  doubtful(estimates: Float64Array, se: Float64Array): number[] {
    const { lo, hi, loOpen, hiOpen } = this.shape.range;
    const isRegular = loOpen && hiOpen && !this.shape.denominators.length && !this.isOfDiscrete;
    const found: number[] = [];
    for (let i = 0; i < se.length; i++)
      if (!(isRegular && se[i] > 0 && estimates[i] > lo && estimates[i] < hi)) found.push(i);
    return found;
  }

  /** The estimates and standard errors of the transformed expression, which the rewrites make exact. */
  onScale(): Numbers[] {
    if (this.transformed) return this.transformed;
    const f = this.functionsOf(scaleFor(this.shape.range).of(this.shape.expr));
    const se = f.variances(this.request.solution.covariance).map(Math.sqrt);
    this.transformed = [f.values(), se];
    return this.transformed;
  }

  private isMeasuredOnScale(i: number): boolean {
    const [values, se] = this.onScale();
    return se[i] > 0 && Number.isFinite(values[i] + se[i]);
  }

  private isNearPole(i: number): boolean {
    const { solution, critical } = this.request;
    this.distances ??= this.shape.denominators.map((each) => distancesFromZero(this.functionsOf(each), solution));
    return this.distances.some((distance) => distance(i) <= critical);
  }
}

/** Cut at the ends of a range, unless rounding has put the estimate beyond one. */
export const plainLimits = (estimate: number, halfWidth: number, { lo, hi }: Interval): number[] => [
  Math.max(Math.min(lo, estimate), estimate - halfWidth),
  Math.min(Math.max(hi, estimate), estimate + halfWidth),
];

/** The delta method on the scale that suits the quantity's range, if it has an answer. */
export function scaledNormalLimits(assessment: Assessment, request: Request): Limits | undefined {
  const { quantity, estimate, se, obstacle } = assessment;
  const { solution, critical } = request;
  const rule = new LimitRule(quantity, (expr) => singleFunction(expr, solution), request);
  const choice = obstacle ? "profile" : rule.choose(0, estimate, se);
  if (choice === "profile") return undefined;
  const scale = scaleFor(quantity.range);
  if (choice === "plain") {
    const [lower, upper] = plainLimits(estimate, critical * se, quantity.range);
    return { ...normalLimits(estimate, se, critical), lower, upper };
  }
  if (choice === "scaled") return normalLimits(estimate, se, critical, scale);
  const [[centre], [spread]] = rule.onScale();
  const [lower, upper] = [-critical, critical].map((z) => scale.inverse(constant(centre + z * spread)).value);
  return { lower, upper, method: scale.method, statisticAt: (x) => (centre - scale.of(constant(x)).value) / spread };
}

export const scaledDeltaLimits: Method = (assessment, request) =>
  scaledNormalLimits(assessment, request) ?? likelihoodRatioLimits(assessment, request);

/** Whether each delta limit is near the corrected one, on the scale where the delta limits are symmetric. */
export function agreesWithDelta(delta: Limits, corrected: Limits, { range }: Quantity, { critical }: Request): boolean {
  if (!isWhole(delta) || !isWhole(corrected) || corrected.gaps?.length) return false;
  const distance = (from: number, to: number): number => Math.abs(distanceInRange(range.lo, range.hi, from, to));
  const tolerance = (DELTA_TOLERANCE * distance(delta.lower, delta.upper)) / (2 * critical);
  return Math.max(distance(delta.lower, corrected.lower), distance(delta.upper, corrected.upper)) < tolerance;
}
