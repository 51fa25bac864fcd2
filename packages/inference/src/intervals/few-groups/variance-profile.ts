/**
 * The adjusted profile of one function of the variance parameters, and its modified root r* = r + log(q / r) / r.
 * Here q² = (v̂ − v)ᵀ ∂ℓ/∂v in the variances v, which is the q of Barndorff-Nielsen (1986) for a mean square.
 */

import { dot, type Expr } from "@thetahat/autodiff";
import { correlatedTerms } from "../../model/correlation/clause.ts";
import { variableOf } from "../../model/parameter-layout.ts";
import { Bracket } from "../../numerics/roots.ts";
import { maximise } from "../../optimise/maximise.ts";
import { afterStep, jacobianAt, type Objective, stepBetween, type Target } from "../../optimise/objective.ts";
import { type Outer, sumOfTargets } from "../../optimise/sum-of-targets.ts";
import { type Scale, scaleFor } from "../scale.ts";
import { type AdjustedFit, LEAST_INFORMATION } from "./adjusted-fit.ts";
import { varianceCoordinates } from "./roles.ts";

/** The best ψ for one value of the function. */
export interface VariancePoint {
  psi: Float64Array;
  /** The function there, on its scale. */
  value: number;
  /** |r| and |r*|. */
  root: number;
  modified: number;
  /** How fast the adjusted profile falls with `value`. */
  slope: number;
}

/** Lengths are in standard errors, but on a log or logit scale at most 1. */
const SEARCH = {
  stiffness: 50, // Of the quadratic penalty that holds the function near a value. Any gives a point of the profile.
  longestStep: 2,
  maxPoints: 30,
  close: 0.03, // From a root this near its goal, the last Newton step is taken unevaluated.
  lastStep: 0.1, // That step is no longer than this.
  narrowest: 0.003, // A bracket this narrow holds a jump between two local maxima.
  level: 0.01, // A profile whose slope has shrunk to this has levelled off, as it does towards a bound.
};
const ASCENT = { tolerance: 2e-3, maxSteps: 40 };
/** q vanishes where a profile levels off, so |log(q / r)| is kept to what one degree of freedom would give. */
const LARGEST_LOG_RATIO = 0.5;

export class VarianceProfile {
  /** The function of ψ, on its scale, and its value at the maximum. */
  private readonly target: Target;
  private readonly origin: number;
  private readonly unit: number;
  private readonly objective: Objective;
  /** To first order, the step in the unconstrained coordinates that raises the function by 1. */
  private readonly tangent: Float64Array;

  constructor(
    private readonly fit: AdjustedFit,
    expr: Expr,
    private readonly scale: Scale,
  ) {
    const { iterate, factor, profile, atBound } = fit;
    this.target = profile.restricted(profile.solution.likelihood.target(scale.of(expr)));
    const { value, gradient } = this.target(iterate.theta, 1);
    const slopes = gradient.map((slope, k) => slope * iterate.jacobian[k]);
    const direction = factor.solve(slopes).map((x, k) => (atBound[k] ? slopes[k] / LEAST_INFORMATION : x));
    const variance = dot(slopes, direction);
    this.origin = value;
    this.unit = Math.min(Math.sqrt(variance), scale.method === "delta" ? Infinity : 1);
    this.tangent = direction.map((x) => x / variance);
    this.objective = profile.objective();
  }

  /** q² for each unit of the profile's slope. */
  private displacement(psi: Float64Array, gradient: Float64Array): number {
    const { iterate, powers, profile } = this.fit;
    const { lower, upper } = profile.bounds;
    const jacobian = jacobianAt(profile.bounds, psi);
    const steps = stepBetween(profile.bounds, psi, iterate.theta).map((step, k) => {
      if (upper[k] - lower[k] === Infinity)
        return jacobian[k] * (powers[k] ? Math.expm1(powers[k] * step) / powers[k] : step);
      // A correlation's step is on Fisher's scale, but no longer than on its own, where a bound is a finite way off.
      return Math.sign(step) * Math.min(Math.abs(step) * jacobian[k], Math.abs(iterate.theta[k] - psi[k]));
    });
    return Math.abs(dot(gradient, steps));
  }

  private pointNear(goal: number, start: Float64Array): VariancePoint | undefined {
    const { objective, target } = this;
    const weight = SEARCH.stiffness / this.unit ** 2;
    const penalty: Outer = (x) => [(-weight * (x - goal) ** 2) / 2, -weight * (x - goal), -weight];
    const evaluate = sumOfTargets({ size: start.length, lead: 0 }, [
      [target, penalty],
      [objective.evaluate, 1],
    ]);
    const ascent = maximise({ ...objective, evaluate }, start, ASCENT);
    if (ascent?.status !== "converged" && ascent?.status !== "stalled") return undefined;
    const psi = ascent.theta;
    const { value, gradient } = target(psi, 1);
    const [cost, pull] = penalty(value);
    const root = Math.sqrt(2 * Math.max(0, this.fit.iterate.value - ascent.value + cost));
    const slope = Math.abs(pull);
    const logRatio = Math.log(Math.sqrt(slope * this.displacement(psi, gradient)) / root) || 0;
    const kept = Math.max(-LARGEST_LOG_RATIO, Math.min(LARGEST_LOG_RATIO, logRatio));
    // Within a standard error of the maximum, q / r is mostly numerical error, so the correction fades out.
    return { psi, value, root, slope, modified: root + kept * Math.min(root, 1 / root) };
  }

  /**
   * Follows one side of the profile. `remaining` gives the distance from a point to the one that is sought, or 0 if
   * that is near enough. The last point is returned, with an infinite `value` if the profile has levelled off.
   */
  private follow(side: number, first: number, remaining: (point: VariancePoint) => number): VariancePoint | undefined {
    const { unit, origin, fit } = this;
    const { bounds } = fit.profile;
    const { model } = fit.profile.solution.likelihood.data;
    const mayHaveEdge = this.scale.method === "delta" || correlatedTerms(model).length > 0;
    const bracket = new Bracket(0);
    let [psi, tangent, distance, slope] = [fit.iterate.theta, this.tangent.map((x) => side * x), 0, 0];
    let step = first;
    let last: VariancePoint | undefined;
    for (let count = 0; count < SEARCH.maxPoints; count++) {
      const longest = SEARCH.longestStep * Math.max(unit, distance / 4);
      const next = bracket.confine(distance, distance + Math.max(-longest, Math.min(longest, step)));
      // The penalty gives way to the profile's slope, which the goal allows for.
      const goal = origin + side * (next + (slope * unit ** 2) / SEARCH.stiffness);
      const predicted = tangent.map((x) =>
        Math.max(-SEARCH.longestStep, Math.min(SEARCH.longestStep, x * (next - distance))),
      );
      const point = this.pointNear(goal, afterStep(bounds, psi, predicted));
      if (!point) {
        // The step is halved. The edge of the model's domain may be the limit, where no range states that edge.
        bracket.narrow(next, -1);
        if (bracket.hi - bracket.lo < SEARCH.narrowest * unit) return mayHaveEdge ? last : undefined;
        continue;
      }
      last = point;
      step = remaining(point);
      if (step === 0) return point;
      const reached = side * (point.value - origin);
      const isLevel = count > 0 && point.slope <= Math.min(slope, SEARCH.level / unit);
      if (isLevel && step > 0 && bracket.hi === Infinity) return { ...point, value: side * Infinity };
      bracket.narrow(reached, step);
      if (bracket.hi - bracket.lo < SEARCH.narrowest * unit) return point;
      tangent = stepBetween(bounds, psi, point.psi).map((x) => x / (reached - distance) || 0);
      [psi, distance, slope] = [point.psi, reached, point.slope];
    }
    return undefined;
  }

  /** The point on one side at which |r*| reaches a critical value. */
  limit(side: number, critical: number): VariancePoint | undefined {
    const newton = ({ root, modified, slope }: VariancePoint): number =>
      root && slope ? ((critical - modified) * root) / slope : Math.sign(critical - modified) * Infinity;
    const isClose = (point: VariancePoint): boolean =>
      Math.abs(critical - point.modified) < SEARCH.close && Math.abs(newton(point)) < SEARCH.lastStep * this.unit;
    const point = this.follow(side, critical * this.unit, (found) => (isClose(found) ? 0 : newton(found)));
    return point && isClose(point) ? { ...point, value: point.value + side * newton(point) } : point;
  }

  /** r* at a value, which is positive below the maximum. */
  statisticAt(value: number): number {
    const side = Math.sign(value - this.origin);
    if (!side) return 0;
    const gap = (point: VariancePoint): number => side * (value - point.value);
    const isClose = (point: VariancePoint): boolean => Math.abs(gap(point)) < SEARCH.close * this.unit;
    const point = this.follow(side, Math.abs(value - this.origin), (found) => (isClose(found) ? 0 : gap(found)));
    if (!point) return Number.NaN;
    return -side * (point.modified + (isClose(point) && point.root ? (gap(point) * point.slope) / point.root : 0));
  }
}

/** The profile of ψₖ itself, and the scale of its values. */
export function coordinateProfile(fit: AdjustedFit, k: number): { profile: VarianceProfile; scale: Scale } {
  const coordinate = varianceCoordinates(fit.profile.solution.likelihood.data)[k];
  const scale = scaleFor(coordinate.parameter.range);
  return { profile: new VarianceProfile(fit, variableOf(coordinate), scale), scale };
}
