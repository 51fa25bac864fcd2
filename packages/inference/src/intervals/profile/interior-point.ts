/** The extremes that Newton's method cannot find: those that are infinite, inside the region or on a parameter's bound. */
import { Jet } from "@thetahat/autodiff";
import { maximise } from "../../optimise/maximise.ts";
import { type Objective, type Target, valueNoise } from "../../optimise/objective.ts";
import { type Outer, type Summand, sumOfTargets } from "../../optimise/sum-of-targets.ts";
import type { Part } from "./extent.ts";
import { newtonToCut } from "./newton.ts";
import { profilePointAt } from "./profile-point.ts";
import type { Extreme, Region } from "./region.ts";

/** A function whose extremes over a region are wanted. */
export interface Goal extends Pick<Part, "allows"> {
  target: Target;
  /** Its value at the centre, and the size of its changes across the region. */
  origin: number;
  unit: number;
  /** A change of this size counts as infinite. */
  infinite: number;
  /** The function with its kinks smoothed over this many standard errors, if it has any. */
  smoothed?: (width: number) => Target;
}

/** The barrier's weight μ falls by this factor a stage, down to where the slack would be rounding error. */
const SHRINK = 0.1;
const LEAST_MU = 1e-10;
/** A stage that ends with a Newton decrement above this has stalled. */
const STALLED_DECREMENT = 1e-4;
/** Below this μ the extrapolation is steady, and two stages that agree to the tolerance, in units of g, end the search. */
const SMALL_MU = 1e-4;
const TOLERANCE = 1e-8;
/** If the last two differ by this much, the extrapolation is of a jump from one local extreme to another. */
const JUMP = 1e-3;
/** Newton's method takes over once the slack is under this share of the drop. */
const NEAR_CUT = 0.3;
/** A search that stalls with this slack was diverging if g has gone `far` units, or `near` and grown that much steeper. */
const DIVERGENCE = { slack: 1e-3, far: 1e4, near: 10, steeper: 1e6 };

/**
 * Smoothing moves the region by less than μ times the drop, or than this share of it. A point further out is of the
 * smoothing's own making, as where a huge coefficient multiplies the tail of a smoothed hinge.
 */
const OUTSIDE = 1e-3;

/** side · asinh(change / unit) / μ + log(ℓ − cut). The asinh makes a divergence to infinity take a few dozen steps. */
function barrier(region: Region, { target, origin, unit, allows }: Goal, side: number, mu: number): Objective {
  const { cut, solution } = region;
  const { layout } = solution.likelihood.data;
  const objective = region.smoothed(mu);
  const { theta: estimates, boundaries } = solution.maximum;
  // A parameter on its bound needs a barrier to leave it, and that can drive any other onto its own.
  const boundTerms = Array.from(boundaries.length ? estimates : [], (estimate, i): Summand[] => {
    const [lower, upper] = [objective.lower[i], objective.upper[i]];
    const nearest = { bound: estimate - lower <= upper - estimate ? lower : upper, inside: estimate };
    const { bound, inside } = boundaries.find(({ position }) => position === i) ?? nearest;
    const logBarrier: Outer = (x) => {
      const [near, away] = [x - bound, x + inside - 2 * bound];
      return [Math.log(near / away), 1 / near - 1 / away, 1 / away ** 2 - 1 / near ** 2];
    };
    return Number.isFinite(bound) && inside !== bound ? [[i, logBarrier]] : [];
  });
  const gain: Outer = (g) => {
    const x = (g - origin) / unit;
    const slope = side / (mu * unit * Math.hypot(1, x));
    return [(side * Math.asinh(x)) / mu, slope, (-slope * x) / (unit * (1 + x * x))];
  };
  const logSlack: Outer = (value) => [Math.log(value - cut), 1 / (value - cut), -1 / (value - cut) ** 2];
  const sum = sumOfTargets(layout, [[objective.evaluate, logSlack], [target, gain], ...boundTerms.flat()]);
  const evaluate: Target = (theta, order) =>
    allows?.(theta) === false ? Object.assign(new Jet(layout, order), { value: -Infinity }) : sum(theta, order);
  return { ...objective, evaluate };
}

/** Whether a stalled search was diverging: along a flat direction, or at a singularity of g, as log(b) has at 0. */
function wasDiverging({ target, unit, infinite }: Goal, change: number, from: Float64Array, to: Float64Array): boolean {
  const { far, near, steeper } = DIVERGENCE;
  const steepness = (theta: Float64Array): number =>
    target(theta, 1).gradient.reduce((most, x) => Math.max(most, Math.abs(x)), 0);
  if (change > Math.min(far * unit, infinite / 2)) return true;
  return change > near * unit && steepness(to) > steeper * steepness(from);
}

/** Multiples of θ. A function that has a limit along the ray has reached it by the last but one. */
const MULTIPLES = [30, 1e3, 1e6, 1e12];

/**
 * A random effect's sd diverges together with the coefficients, along a ray from the origin. A barrier search creeps there,
 * since the ray is curved in the log of the sd. This is whether the ray through a point stays inside while g keeps growing.
 */
function divergesOnRay(region: Region, { target, unit, allows }: Goal, side: number, from: Float64Array): boolean {
  const { lower, upper } = region.objective;
  const points = MULTIPLES.map((multiple) => from.map((x) => multiple * x));
  const [before, last] = points.slice(-2).map((theta) => side * target(theta, 0).value);
  const isInside = (theta: Float64Array): boolean =>
    theta.every((x, i) => x >= lower[i] && x <= upper[i]) && allows?.(theta) !== false && region.slack(theta) > 0;
  return last - before > unit && points.every(isInside);
}

/** The extreme of g on one side, by a log barrier. Its error is linear in μ, and is extrapolated away. */
export function interiorPoint(
  region: Region,
  goal: Goal,
  side: number,
  start: Float64Array,
  firstMu: number,
): Extreme | undefined {
  const { target, origin, unit } = goal;
  const { maximum, likelihood } = region.solution;
  const leastMu = Math.max(LEAST_MU, 1e3 * valueNoise(maximum.iterate));
  let last: (Extreme & { change: number }) | undefined;
  let isOutside = false;
  for (let mu = firstMu; mu > leastMu || !last; mu *= SHRINK) {
    const stage = { ...goal, target: goal.smoothed?.(0.3 * mu) ?? target };
    const changeAt = (theta: Float64Array): number => side * (stage.target(theta, 0).value - origin);
    const ascent = maximise(barrier(region, stage, side, mu), last?.theta ?? start, {
      held: region.held,
      tolerance: 1e-12,
      maxSteps: 150,
      stop: ({ theta }) =>
        changeAt(theta) > goal.infinite || (!!likelihood.latent && divergesOnRay(region, goal, side, theta)),
    });
    if (!ascent) break;
    const { theta } = ascent.iterate;
    const [change, slack] = [changeAt(theta), region.slack(theta)];
    isOutside = slack < -Math.max(mu, OUTSIDE) * region.drop;
    const stalled = ascent.status !== "converged" && !((ascent.newton?.decrement ?? 1) < STALLED_DECREMENT);
    const stalledInside = stalled && slack > DIVERGENCE.slack && mu < SHRINK / 2;
    if (ascent.status === "stopped" || (stalledInside && wasDiverging(goal, change, start, theta)))
      return isOutside ? undefined : { value: side * Infinity, theta };
    if (!stalled && slack < NEAR_CUT * region.drop && !goal.smoothed && !maximum.smoothed) {
      const multiplier = (-side * slack) / (mu * Math.hypot(unit, change));
      const exact = newtonToCut(region, target, side, profilePointAt(region, target, theta, multiplier));
      if (exact && side * (exact.value - origin) >= change && goal.allows?.(exact.theta) !== false) return exact;
    }
    const limit = last ? change + ((change - last.change) * SHRINK) / (1 - SHRINK) : change;
    const value = Math.abs(origin + side * limit) < SHRINK * TOLERANCE * unit ? 0 : origin + side * limit;
    const agrees = last && mu < SMALL_MU && Math.abs(value - last.value) < TOLERANCE * (unit + Math.abs(limit));
    const hasJumped = last && Math.abs(value - last.value) > JUMP * (unit + Math.abs(limit));
    last = { value, theta, change, stalled: stalled || hasJumped };
    if (agrees) break;
  }
  return isOutside ? undefined : last;
}
