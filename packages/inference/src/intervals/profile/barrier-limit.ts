import { Jet } from "@thetahat/autodiff";
import { maximise } from "../../optimise/maximise.ts";
import { type Objective, type Target, valueNoise } from "../../optimise/objective.ts";
import { type Extreme, newtonLimit } from "./newton-limit.ts";
import type { Region } from "./region.ts";

/** A function whose extremes over a region are wanted. */
export interface Goal {
  target: Target;
  /** Its value at the centre, and the size of its changes across the region. */
  origin: number;
  unit: number;
  /** A change of this size is as good as infinite. */
  far: number;
  /** The function with its corners rounded off over this many standard errors, if it has any. */
  rounded?: (width: number) => Target;
  /** Keeps the search on one side of a pole. */
  allows?: (theta: Float64Array) => boolean;
}

/** `sure` is false if the search stalled, so that the value is only one that the function reaches. */
export type Reach = Extreme & { sure: boolean };

/** Adds f(source), given f′ and f″. */
function addComposed(sum: Jet, source: Jet | number, value: number, slope: number, curvature: number): void {
  sum.value += value;
  if (sum.order > 0) sum.addSlope(source, slope);
  if (sum.order > 1) sum.addCurvature(source, source, curvature / 2);
}

/** side · asinh(change / unit) / μ + log(ℓ − cut). The asinh makes a run to infinity take a few dozen steps. */
function barrier(region: Region, { target, origin, unit, allows }: Goal, side: number, mu: number): Objective {
  const { cut, solution } = region;
  const objective = region.smoothed(mu);
  const { theta: top, boundaries } = solution.maximum;
  // Keeping one parameter off its bound can drive another onto its own, as a correlation of 1 does an sd.
  const walls = Array.from(boundaries.length ? top : [], (x, position) => {
    const [lower, upper] = [objective.lower[position], objective.upper[position]];
    const bound = x - lower <= upper - x ? lower : upper;
    return boundaries.find((found) => found.position === position) ?? { position, bound, inside: x };
  }).filter(({ bound, inside }) => Number.isFinite(bound) && inside !== bound);
  return {
    ...objective,
    evaluate(theta, order) {
      const sum = new Jet(solution.likelihood.data.layout, order);
      const fit = allows?.(theta) === false ? undefined : objective.evaluate(theta, order);
      const slack = fit ? fit.value - cut : 0;
      if (!fit || !(slack > 0)) return Object.assign(sum, { value: -Infinity });
      addComposed(sum, fit, Math.log(slack), 1 / slack, -1 / slack ** 2);
      const goal = target(theta, order);
      const x = (goal.value - origin) / unit;
      const slope = side / (mu * unit * Math.hypot(1, x));
      addComposed(sum, goal, (side * Math.asinh(x)) / mu, slope, (-slope * x) / (unit * (1 + x * x)));
      // Without a barrier of its own, a parameter that sank to its bound could not come back.
      for (const { position, bound, inside } of walls) {
        const [near, away] = [theta[position] - bound, theta[position] + inside - 2 * bound];
        addComposed(sum, position, Math.log(near / away), 1 / near - 1 / away, 1 / away ** 2 - 1 / near ** 2);
      }
      return sum;
    },
  };
}

const SHRINK = 0.1;

/**
 * The extreme of a function over a region, by an interior-point method. It is slower than `newtonLimit`, but also finds
 * one that is infinite, inside the region or on a parameter's bound. Its error is linear in μ, and is extrapolated away.
 */
export function barrierLimit(
  region: Region,
  goal: Goal,
  side: number,
  start: Float64Array,
  firstMu: number,
): Reach | undefined {
  const { target, origin, unit, far } = goal;
  const { held, solution } = region;
  const endless = (theta: Float64Array): Reach => ({ value: side * Infinity, theta, sure: true });
  const steepness = (theta: Float64Array): number =>
    target(theta, 1).gradient.reduce((most, x) => Math.max(most, Math.abs(x)), 0);
  const leastMu = Math.max(1e-10, 1e3 * valueNoise(solution.maximum.iterate));
  let last: (Reach & { change: number }) | undefined;
  for (let mu = firstMu; mu > leastMu || !last; mu *= SHRINK) {
    const stage = { ...goal, target: goal.rounded?.(0.3 * mu) ?? target };
    const changeAt = (theta: Float64Array): number => side * (stage.target(theta, 0).value - origin);
    const options = {
      held,
      tolerance: 1e-12,
      maxSteps: 150,
      stop: (iterate: { theta: Float64Array }) => changeAt(iterate.theta) > far,
    };
    const ascent = maximise(barrier(region, stage, side, mu), last?.theta ?? start, options);
    if (!ascent) break;
    const { theta } = ascent.iterate;
    const change = changeAt(theta);
    const slack = region.slack(theta);
    const sure = ascent.status === "converged" || (ascent.newton?.decrement ?? 1) < 1e-4;
    // Rounding can end a run to infinity early: along a ridge, or where g has a singularity, as log(b) has at 0.
    const isFar = (): boolean =>
      change > Math.min(1e4 * unit, 0.5 * far) || (change > 10 * unit && steepness(theta) > 1e6 * steepness(start));
    if (ascent.status === "stopped" || (!sure && slack > 1e-3 && mu < 0.05 && isFar())) return endless(theta);
    // A parameter that only the barrier keeps off its bound gets at least three times nearer at each stage.
    const isInside = solution.maximum.boundaries.every(
      ({ position, bound }) => last && (theta[position] - bound) / (last.theta[position] - bound) > 0.8,
    );
    if (sure && slack < 0.3 * region.drop && !goal.rounded && !solution.maximum.smoothed && isInside) {
      const multiplier = (-side * slack) / (mu * Math.hypot(unit, change));
      const exact = newtonLimit(region, target, side, { theta, multiplier });
      if (exact && side * (exact.value - origin) >= change && goal.allows?.(exact.theta) !== false)
        return { ...exact, sure: true };
    }
    const limit = last ? change + ((change - last.change) * SHRINK) / (1 - SHRINK) : change;
    const value = Math.abs(origin + side * limit) < 1e-9 * unit ? 0 : origin + side * limit;
    const settled = last !== undefined && mu < 1e-4 && Math.abs(value - last.value) < 1e-8 * (unit + Math.abs(limit));
    // Rounding ends the last stages, by which time the extrapolation has long been steady.
    if (!sure && last?.sure && mu < 1e-5) break;
    last = { value, theta, change, sure };
    if (settled) break;
  }
  return last;
}
