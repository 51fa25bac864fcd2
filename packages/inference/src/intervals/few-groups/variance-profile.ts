/**
 * The adjusted profile of one function of the variance parameters, and its modified root r* = r + log(q / r) / r.
 * Here q² = (v̂ − v)ᵀ ∂ℓ/∂v in the variances v, which is the q of Barndorff-Nielsen (1986) for a mean square.
 */

import { dot } from "@thetahat/autodiff";
import { Bracket } from "../../numerics/roots.ts";
import { maximise } from "../../optimise/maximise.ts";
import { afterStep, jacobianAt, type Objective, stepBetween, type Target } from "../../optimise/objective.ts";
import { type Outer, sumOfTargets } from "../../optimise/sum-of-targets.ts";
import { type AdjustedFit, LEAST_INFORMATION } from "./adjusted-fit.ts";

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
  level: 0.01, // A profile whose slope has shrunk to this has levelled off, as it does towards a bound.
};
const ASCENT = { tolerance: 2e-3, maxSteps: 40 };
/** q vanishes where a profile levels off, so |log(q / r)| is kept to what one degree of freedom would give. */
const LARGEST_LOG_RATIO = 0.5;

export class VarianceProfile {
  readonly origin: number;
  private readonly unit: number;
  private readonly objective: Objective;
  /** To first order, the step in the unconstrained coordinates that raises the function by 1. */
  private readonly tangent: Float64Array;

  /** `target` gives the function of ψ on its scale, which `isLog` unless its range is the whole line. */
  constructor(
    private readonly fit: AdjustedFit,
    private readonly target: Target,
    isLog: boolean,
  ) {
    const { iterate, factor, profile, atBound } = fit;
    const { value, gradient } = target(iterate.theta, 1);
    const slopes = gradient.map((slope, k) => slope * iterate.jacobian[k]);
    const direction = factor.solve(slopes).map((x, k) => (atBound[k] ? slopes[k] / LEAST_INFORMATION : x));
    const variance = dot(slopes, direction);
    this.origin = value;
    this.unit = Math.min(Math.sqrt(variance), isLog ? 1 : Infinity);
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
    const bracket = new Bracket(0);
    let [psi, tangent, distance, slope] = [fit.iterate.theta, this.tangent.map((x) => side * x), 0, 0];
    let step = first;
    for (let count = 0; count < SEARCH.maxPoints; count++) {
      const longest = SEARCH.longestStep * Math.max(unit, distance / 4);
      const next = bracket.confine(distance, distance + Math.max(-longest, Math.min(longest, step)));
      // The penalty gives way to the profile's slope, which the goal allows for.
      const goal = origin + side * (next + (slope * unit ** 2) / SEARCH.stiffness);
      const predicted = tangent.map((x) =>
        Math.max(-SEARCH.longestStep, Math.min(SEARCH.longestStep, x * (next - distance))),
      );
      const point = this.pointNear(goal, afterStep(bounds, psi, predicted));
      if (!point) return undefined;
      step = remaining(point);
      if (step === 0) return point;
      const reached = side * (point.value - origin);
      if (
        step > 0 &&
        bracket.hi === Infinity &&
        count > 0 &&
        point.slope * unit < SEARCH.level &&
        !(point.slope > slope)
      )
        return { ...point, value: side * Infinity };
      bracket.narrow(reached, step);
      if (bracket.hi - bracket.lo < (SEARCH.close * unit) / 10) return point;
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
      Math.abs(critical - point.modified) < SEARCH.close && Math.abs(newton(point)) < 3 * SEARCH.close * this.unit;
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
