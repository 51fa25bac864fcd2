/**
 * A region need not be convex in a knot, a midpoint or a steepness, so a local search can stop short. With that one parameter
 * fixed the rest is regular, and the extreme over the region is the most extreme over its slices.
 */
import { Jet, unitVector } from "@thetahat/autodiff";
import { cached } from "../../base/cached.ts";
import { goldenSection } from "../../numerics/golden-section.ts";
import { stepInRange } from "../../numerics/range-transform.ts";
import { freePositions, PIVOT } from "../../optimise/diagnose/maximum.ts";
import { type Ascent, maximise } from "../../optimise/maximise.ts";
import {
  afterStep,
  type Iterate,
  informationFactor,
  isBounded,
  type Target,
  valueNoise,
} from "../../optimise/objective.ts";
import { newtonToCut } from "./newton.ts";
import { profilePointAt } from "./profile-point.ts";
import type { Extreme, Region } from "./region.ts";

export const LIMIT = {
  far: 1e5, // A parameter that has gone this many of its standard errors, with the others known, is divergent.
  cancelling: 1e10, // Beyond this many, the terms that it cancels against leave too few digits.
  gain: 1e-5, // The steps towards a limit gain geometrically less, so that about this much is left.
  noise: 0.1, // A slice whose rounding error may be this much more than the maximum's has no maximum to speak of.
};
/** A valley is searched to this many half-widths of its quadratic, in steps that leave an error of about 1e-6 of g's range. */
const VALLEY = { halfWidths: 2, goldenSteps: 16, nearEnd: 0.99 };
/** In the log. A logistic curve that is 50 times as steep is a step between any two doses. */
const RESTART = 4;
const SLICE_ASCENT = { tolerance: 1e-10, maxSteps: 60 };

/** The slices of a region across one parameter. A slice is named by its offset from the centre, in the unconstrained coordinate. */
export class Slices {
  private readonly maxima = new Map<number, Ascent | undefined>();
  private readonly within: Region;
  /** Whether there are standard errors by which to call a point far out. */
  readonly hasScale: boolean;
  /** Whether offsets are on a log or logit scale. */
  readonly isLog: boolean;
  /** Whether the model has coefficients that it is linear in. */
  readonly hasLinear: boolean;

  constructor(
    region: Region,
    readonly position: number,
    readonly centre = region.centre(),
  ) {
    this.within = region.holding(position);
    const { likelihood, maximum } = region.solution;
    this.hasLinear = !!likelihood.search.projected;
    this.hasScale =
      !!likelihood.search.smoothing || this.hasLinear || maximum.flats.every(({ cause }) => cause !== "degenerate");
    this.isLog = isBounded(region.objective, position);
  }

  hasBound(side: number): boolean {
    const { lower, upper } = this.within.objective;
    return Number.isFinite((side < 0 ? lower : upper)[this.position]);
  }

  /** The parameter's standard error with the others known, or its own size if that is less. */
  firstStep(): number {
    const { position, centre } = this;
    const { hessian } = this.within.solution.maximum.iterate;
    return Math.min(this.isLog ? 1 : Math.abs(centre[position]) || 1, Math.abs(hessian.diagonal(position)) ** -0.5);
  }

  /** How far a slice's maximum is above the cut. */
  slack(offset: number): number {
    return (this.maximumAt(offset)?.value ?? -Infinity) - this.within.cut;
  }

  isInside(offset: number): boolean {
    return this.slack(offset) > 0;
  }

  /** Whether a slice is inside, or so little below the cut that one beside it may be. */
  isNearCut(offset: number): boolean {
    return this.slack(offset) > -this.within.drop;
  }

  /** Whether a slice determines all the other parameters. */
  isRegular(offset: number): boolean {
    const ascent = this.maximumAt(offset);
    return !!ascent && !informationFactor(ascent.iterate, this.within.held, PIVOT.general).weak.length;
  }

  isFarAt(offset: number): boolean {
    const ascent = this.maximumAt(offset);
    return !!ascent && this.isFar(ascent.theta);
  }

  hasFailed(offset: number): boolean {
    return this.maximumAt(offset)?.status !== "converged";
  }

  /** Whether a slice is outside only because its ascent failed. */
  breaksDown(offset: number): boolean {
    return !this.isInside(offset) && this.hasFailed(offset);
  }

  /** A point with each other nonlinear parameter that has a bound moved far from it in turn, as a slope is to make a step. */
  private restartsFrom(theta: Float64Array): Float64Array[] {
    const { objective, held, solution } = this.within;
    const { projected } = solution.likelihood.search;
    return (projected && !this.isFar(theta) ? freePositions(projected) : [])
      .filter((i) => !held[i] && isBounded(objective, i))
      .map((i) => afterStep(objective, theta, unitVector(theta.length, i), RESTART));
  }

  /** Whether a slice that seems outside is inside after all, from the maximum of one beside it or from afar. If so, all are in doubt. */
  isInsideFrom(beside: number, offset: number): boolean {
    const theta = this.maximumAt(beside)?.theta;
    if (!theta) return false;
    // Where the profile has come down to the cut, only another local maximum of the slice can be above it.
    const starts = [...(this.slack(beside) > LIMIT.gain ? [theta] : []), ...this.restartsFrom(theta)];
    const found = starts
      .map((start) => this.ascentFrom(start, offset))
      .find((end) => end && end.value > this.within.cut);
    if (!found) return false;
    for (const at of this.maxima.keys()) if (!this.isInside(at)) this.maxima.delete(at);
    this.maxima.set(offset, found);
    return true;
  }

  /** A function's value at any offset, if it depends on the held parameters alone. Any others have their values in `theta`. */
  fixedValue(target: Target, theta: Float64Array, offset: number): number | undefined {
    return this.isFixed(target, theta) ? target(this.moved(theta, offset), 0).value : undefined;
  }

  private isFixed(target: Target, theta: Float64Array): boolean {
    return target(theta, 1).gradient.every((slope, i) => this.within.held[i] || slope === 0);
  }

  private moved(theta: Float64Array, offset: number): Float64Array {
    const { position, centre } = this;
    const { lower, upper } = this.within.objective;
    return theta.with(position, stepInRange(lower[position], upper[position], centre[position], offset));
  }

  /** Where the search fails, the slice's own maximum stands in, as one that stalled. */
  extreme(target: Target, side: number, offset: number): Extreme | undefined {
    const ascent = this.maximumAt(offset);
    if (!ascent || !this.isInside(offset)) return undefined;
    const { within } = this;
    const { value } = target(ascent.theta, 0);
    const isFixed = this.isFixed(target, ascent.theta);
    // An ascent that overflow has stopped is short of its slice's maximum, and so is any extreme near it.
    const found =
      !isFixed &&
      ascent.status !== "unbounded" &&
      (newtonToCut(within, target, side, profilePointAt(within, target, ascent.iterate)) ??
        this.alongValley(target, side, ascent));
    return found || { value, theta: ascent.theta, stalled: !isFixed || ascent.status !== "converged" };
  }

  /**
   * A slice in which a linear coefficient grows exponentially with a nonlinear parameter is a curved valley, which Newton's
   * method cannot follow. With that parameter fixed as well, it is straight.
   */
  private alongValley(target: Target, side: number, ascent: Ascent): Extreme | undefined {
    const { theta, value, iterate } = ascent;
    const { within } = this;
    const { projected } = within.solution.likelihood.search;
    const [position, ...others] = projected ? freePositions(projected).filter((i) => !within.held[i]) : [];
    const readsLinear = target(theta, 1).gradient.some((slope, i) => slope !== 0 && projected?.[i]);
    if (!this.hasScale || position === undefined || others.length || !readsLinear || ascent.status !== "converged")
      return undefined;
    const factor = informationFactor(iterate, within.held);
    // At a limiting form of the model the parameter has no effect left, and so no curvature.
    const variance = factor.weak.length ? 0 : factor.solve(unitVector(theta.length, position))[position];
    if (!(variance > 0 || this.isFar(theta))) return undefined;
    const end = VALLEY.halfWidths * Math.sqrt(2 * (value - within.cut) * variance);
    const { at, height } = extremesOf(new Slices(within, position, theta), target, side);
    const isExact = (offset: number): boolean => !this.isFar(at(offset)?.theta ?? theta, LIMIT.cancelling);
    const best = goldenSection(
      (offset) => (isExact(offset) ? height(offset) : -Infinity),
      [-end, end],
      0,
      VALLEY.goldenSteps,
    );
    const found = at(best);
    return found && Math.abs(best) > VALLEY.nearEnd * end && !this.isFar(found.theta)
      ? { ...found, stalled: true }
      : found;
  }

  /** An ascent towards a limiting form has converged once it gains little. Further on, cancellation would make it stall slowly. */
  private ascentFrom(near: Float64Array, offset: number): Ascent | undefined {
    const { objective, held, solution } = this.within;
    const { projected } = solution.likelihood.search;
    const cancels = (theta: Float64Array): boolean => this.isFar(theta, LIMIT.cancelling);
    const ascend = (evaluate: Target, start: Float64Array): Ascent | undefined => {
      let before = -Infinity;
      const stop = ({ theta, value }: Iterate): boolean => {
        const gain = value - before;
        before = value;
        return cancels(theta) || (gain < LIMIT.gain && this.isFar(theta));
      };
      return maximise({ ...objective, evaluate }, start, { held, projected, stop, ...SLICE_ASCENT });
    };
    // A coefficient's own curvature can vanish as it grows, and then does not show what its cancelling costs.
    const withNoise: Target = (theta, order) => {
      const jet = objective.evaluate(theta, order);
      jet.noise += Number.EPSILON * this.distanceOf(theta);
      return jet;
    };
    const whereExact: Target = (theta, order) =>
      cancels(theta)
        ? Object.assign(new Jet(solution.likelihood.data.layout, order), { value: -Infinity })
        : withNoise(theta, order);
    let found = ascend(withNoise, this.moved(near, offset));
    if (found && cancels(found.theta)) {
      // A step has overshot to where the value is rounding error, so it is taken again and kept short of there.
      const previous = found.path.findLast(({ theta }) => !cancels(theta));
      found = previous && ascend(whereExact, previous.theta);
    }
    if (found && valueNoise(found.iterate) > valueNoise(solution.maximum.iterate) + LIMIT.noise) return undefined;
    return found?.status === "stopped" ? { ...found, status: "converged" } : found;
  }

  /** From the nearest slice that is inside and not far out, and if that leads outside, from the centre as well. */
  private maximumAt(offset: number): Ascent | undefined {
    return cached(this.maxima, offset, () => {
      const { centre } = this;
      const { cut } = this.within;
      let [near, distance] = [centre, Math.abs(offset)];
      for (const [at, known] of this.maxima)
        if (known && known.value > cut && Math.abs(at - offset) < distance && !this.isFar(known.theta))
          [near, distance] = [known.theta, Math.abs(at - offset)];
      const found = this.ascentFrom(near, offset);
      if (near === centre || (found?.status === "converged" && (found.value > cut || !found.newton?.damped)))
        return found;
      const other = this.ascentFrom(centre, offset);
      return found && !(other && other.value > found.value) ? found : other;
    });
  }

  /**
   * From the centre, in standard errors with the others known. The linear coefficients, if there are any, grow in inverse
   * proportion to the distance from a limiting form.
   */
  private distanceOf(theta: Float64Array): number {
    const { maximum, likelihood } = this.within.solution;
    const { hessian } = maximum.iterate.jet;
    let square = 0;
    for (let i = 0; this.hasScale && i < theta.length; i++)
      if (likelihood.search.projected?.[i] !== 0)
        square = Math.max(square, (theta[i] - this.centre[i]) ** 2 * -hessian.diagonal(i) || 0);
    return Math.sqrt(square);
  }

  private isFar(theta: Float64Array, distance = LIMIT.far): boolean {
    return this.distanceOf(theta) > distance;
  }

  /** Whether a function has gone with a divergent parameter, and as far from its value at the centre. */
  hasDiverged(target: Target, { value, theta }: Extreme): boolean {
    const centre = target(this.centre, 1);
    const variance = this.within.solution.observed.variance(centre.gradient);
    return this.isFar(theta) && variance > 0 && (value - centre.value) ** 2 > LIMIT.far ** 2 * variance;
  }
}

/** Each slice's extreme, found once, and how far it is to that side. */
export function extremesOf(
  slices: Slices,
  target: Target,
  side: number,
): { at: (offset: number) => Extreme | undefined; height: (offset: number) => number } {
  const extremes = new Map<number, Extreme | undefined>();
  const at = (offset: number): Extreme | undefined =>
    cached(extremes, offset, () => slices.extreme(target, side, offset));
  const height = (offset: number): number => {
    const value = side * (at(offset)?.value ?? Number.NaN);
    return Number.isNaN(value) ? -Infinity : value;
  };
  return { at, height };
}
