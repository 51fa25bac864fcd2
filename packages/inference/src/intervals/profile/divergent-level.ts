/**
 * The limits of a linear function of one divergent parameter, such as a level with no events, while any others stay at
 * infinity. Its infinite side needs no search, and Newton's method finds the other from a start near the cut.
 */

import { cached } from "../../base/cached.ts";
import type { Solution } from "../../likelihood/solution.ts";
import type { Maximum } from "../../optimise/diagnose/maximum.ts";
import { isBounded, iterateAt } from "../../optimise/objective.ts";
import { LEAST_LEVELS, ownLevelsFor } from "../levels/own-levels.ts";
import type { Quantity } from "../quantity.ts";
import { scaleFor } from "../scale.ts";
import { hasBranches } from "./extent.ts";
import { newtonToCut } from "./newton.ts";
import { profilePointAt } from "./profile-point.ts";
import type { Extreme } from "./region.ts";

/** Divergent parameters stay at infinity if their slopes, over their own sizes or Newton steps, promise less than this. */
const NEGLIGIBLE_GAIN = 1e-6;

const divergents = new WeakMap<Maximum, number[]>();

/** Their positions, if nothing else is unusual and the likelihood is concave in them, so that a local test settles a limit. */
function divergentIn({ maximum, likelihood }: Solution): number[] {
  return cached(divergents, maximum, () => {
    const { flats, boundaries, smoothed, held } = maximum;
    const isPlain = !smoothed && !boundaries.length && flats.every(({ cause }) => cause === "divergent");
    const positions = [...held.keys()].filter((i) => held[i]);
    // The likelihood is concave in coefficients, but not in a scale or a shape, which has a bound.
    const isConcave = likelihood.search.unimodal && !positions.some((i) => isBounded(likelihood.objective, i));
    return isPlain && isConcave && !likelihood.latent ? positions : [];
  });
}

/** Whether a limit found with the divergent parameters held, but for `freed`, would be the same with them free. */
export function staysAtInfinity(solution: Solution, limit: Float64Array, freed?: number): boolean {
  const divergent = divergentIn(solution);
  if (!divergent.length) return false;
  const { gradient, hessian } = solution.likelihood.objective.evaluate(limit, 2);
  const gainOf = (i: number): number =>
    i === freed
      ? 0
      : Math.abs(gradient[i]) * Math.max(Math.abs(limit[i]), Math.abs(gradient[i] / hessian.diagonal(i)) || 0);
  return divergent.reduce((sum, i) => sum + gainOf(i), 0) < NEGLIGIBLE_GAIN;
}

/** The end of the interval on one side, and the point where it is. The other end is that of the range. */
interface FiniteLimit extends Extreme {
  side: number;
}

/** `undefined` if the quantity or the maximum is of another kind. */
function finiteLimit(solution: Solution, drop: number, { expr, range }: Quantity): FiniteLimit | undefined {
  const { likelihood, maximum } = solution;
  const { objective } = likelihood;
  const { theta, flats, iterate } = maximum;
  const [divergent, onward] = [divergentIn(solution), flats[0]?.elsewhere?.theta];
  if (!divergent.length || !onward || hasBranches(expr)) return undefined;
  const target = likelihood.target(scaleFor(range).of(expr));
  const line = target(theta, 2);
  const [position, ...others] = divergent.filter((i) => line.gradient[i] !== 0);
  const isLinear = Number.isFinite(line.value) && line.hessian.data.every((entry) => entry === 0);
  if (position === undefined || others.length || !isLinear) return undefined;
  const [slope, curvature] = [iterate.jet.gradient[position], iterate.jet.hessian.diagonal(position)];
  const side = -Math.sign(slope * line.gradient[position]);
  // It must go on by more than the distance over which its rows' likelihood changes.
  const further = side * (line.value - target(onward, 0).value);
  if (!(further > Math.abs((line.gradient[position] * slope) / curvature))) return undefined;

  const region = { objective, cut: maximum.value - drop, drop, held: maximum.held.with(position, 0) };
  // Far out, ℓ falls short of its supremum by an exponential, whose size and rate follow from two derivatives.
  const [fall, rate] = [-(slope * slope) / curvature, -curvature / slope];
  const start = iterateAt(objective, theta.with(position, theta[position] - Math.log(drop / fall) / rate), region.held);
  if (!start) return undefined;
  const multiplier = start.gradient[position] / line.gradient[position];
  const at = newtonToCut(region, target, side, profilePointAt(region, target, start, multiplier))?.theta;
  if (!at || !staysAtInfinity(solution, at, position)) return undefined;
  return { side, theta: at, value: likelihood.target(expr)(at, 0).value };
}

/** In standard errors of the shared parameters. The quadratic's error is a sixth of its cube, times their small skewness. */
const MOST_SHIFT = 0.2;

/** One of many levels has its limit from its own rows, unless that is too far out for the quadratic that stands for the others. */
export function divergentLevelLimits(
  solution: Solution,
  drop: number,
  quantity: Quantity,
): [number, number] | undefined {
  const isLarge = solution.likelihood.data.layout.lead >= LEAST_LEVELS.plain;
  const own = isLarge && divergentIn(solution).length ? ownLevelsFor(quantity.expr, solution) : undefined;
  const near = own && finiteLimit(own.solution, drop, quantity);
  const limit = near && own.distanceOf(near.theta) < MOST_SHIFT ? near : finiteLimit(solution, drop, quantity);
  return limit && (limit.side < 0 ? [limit.value, quantity.range.hi] : [quantity.range.lo, limit.value]);
}
