/** The rules that pick one answer where the likelihood leaves many: the narrowest interval, then its middle position. */

import { bisect } from "../../numerics/roots.ts";
import { withHeld } from "../../optimise/diagnose/maximum.ts";
import type { Reduced } from "../inner/reduced.ts";
import { ascend, type Optimum, sensitivityOf } from "./ascend.ts";

/** Below this share of a unit's mean slope a multiplier is 0: widening the interval gains nothing that can be measured. */
const ZERO_MULTIPLIER = 1e-7;
/** A bracket of widths is closed at this relative size, which is near rounding. */
const WIDTH_TOLERANCE = 1e-12;
/** As a share of mean slope × spread: a log-likelihood this far below the goal belongs to another local maximum. */
const SHORTFALL = 1e-4;
/** In spreads: Newton's step to a multiplier of 0 stays longer than this only if the multiplier decays exponentially. */
const DIVERGENT_STEP = 1e-2;
/** An entry that moves by fewer standard errors than this, as the width grows by a spread, has converged. */
const CONVERGED_DRIFT = 1e-3;
/** A sum this far below its terms is 0. */
const CANCELLED = 1e-9;
/** In a parameter's scale: the shortest and the longest range of ties that is looked for, and the error in its ends. */
const [SHORTEST_TIE, LONGEST_TIE, TIE_END_TOLERANCE] = [1e-5, 1e4, 1e-10];

/** Whether two maxima, each found to the optimiser's tolerance, are equally high. */
export const isTied = (a: number, b: number): boolean => Math.abs(a - b) < 1e-7 + 1e-12 * Math.abs(b);

export const isInactive = (reduced: Reduced, optimum: Optimum, a: number): boolean =>
  sensitivityOf(reduced, optimum, a).multiplier <= ZERO_MULTIPLIER * reduced.problem.axes[a].meanSlope;

export interface Narrowed {
  /** An optimum at a slightly smaller width, where the interval still binds. */
  optimum: Optimum;
  ends: Float64Array;
  /** Whether it gains, however little, at every width, because some unit's mode is at infinity. */
  divergent: boolean;
}

/**
 * Follows the local maxima up from width 0, by Newton's method on the multiplier, until that is nearly 0, and takes the
 * rest of the way along the tangent. It ends at the least width that attains `goal`, or with modes at infinity, at `wide`.
 */
export function narrowest(
  reduced: Reduced,
  a: number,
  wide: number,
  goal: number,
  optimumAt: (width: number) => Optimum,
): Narrowed {
  const { axes, scales, concave, inTheta } = reduced.problem;
  const { lower, upper, meanSlope, spread } = axes[a];
  let optimum = optimumAt(0);
  let [lo, hi] = [0, wide];
  const endsOf = ({ theta, objective }: Optimum): Float64Array => reduced.endsOf(theta, objective.widths);
  // Where the likelihood is not concave, the multiplier can also vanish at a lower local maximum on the way.
  const isShort = ({ value }: Optimum): boolean => !concave && value < goal - SHORTFALL * meanSlope * spread;
  const isEnough = (tried: Optimum): boolean => tried.unbounded || (isInactive(reduced, tried, a) && !isShort(tried));
  if (isEnough(optimum)) return { optimum, ends: endsOf(optimum), divergent: false };
  let sensitivity = sensitivityOf(reduced, optimum, a);
  const isNear = (): boolean => sensitivity.multiplier <= 100 * ZERO_MULTIPLIER * meanSlope;
  const remaining = (): number =>
    sensitivity.multiplierSlope < 0 ? -sensitivity.multiplier / sensitivity.multiplierSlope : Infinity;
  for (let steps = 0; steps < 300 && (!isNear() || isShort(optimum)) && hi - lo > WIDTH_TOLERANCE * hi; steps++) {
    const guess = isNear() ? Infinity : 0.95 * remaining();
    const width = lo + Math.min(guess, (hi - lo) * (hi === wide && guess < Infinity ? 0.99 : 0.5), 4 * (lo + spread));
    const tried = optimumAt(width);
    if (isEnough(tried)) hi = width;
    else [optimum, lo, sensitivity] = [tried, width, sensitivityOf(reduced, tried, a)];
  }
  const { tangent } = sensitivity;
  const divergent = remaining() > DIVERGENT_STEP * spread && hi - lo > WIDTH_TOLERANCE * hi;
  const step = Math.min(remaining(), (divergent ? wide : hi) - lo);
  const beyond = divergent ? wide - lo - step : 0;
  const ends = endsOf(optimum).map((x, i) => {
    const diverges = Math.abs(tangent[i]) * spread > CONVERGED_DRIFT * scales[inTheta[i]];
    const end = x + step * tangent[i] + (diverges ? beyond * tangent[i] : 0);
    return Math.abs(end) < CANCELLED * Math.abs(x) ? 0 : end;
  });
  if (divergent) {
    // The end that has stopped moving keeps its digits.
    if (Math.abs(tangent[upper]) < 0.5) ends[lower] = ends[upper] - wide;
    else ends[upper] = ends[lower] + wide;
  }
  return { optimum, ends, divergent };
}

/** The optimum with one entry of θ held in the middle of the range over which it can slide at no loss, if there is one. */
export function centred(reduced: Reduced, optimum: Optimum, position: number): Optimum | undefined {
  const { objective, theta } = optimum;
  const { axes, scales } = reduced.problem;
  const axis = axes.find(({ lower }) => lower === position);
  const [scale, meanSlope] = axis ? [axis.spread, axis.meanSlope] : [scales[position], 1 / scales[position]];
  const held = withHeld(optimum.held, [position]);
  const tiedAt = (x: number, from: Float64Array): Optimum | undefined => {
    if (!(x > objective.lower[position] && x < objective.upper[position])) return undefined;
    const found = ascend(reduced, objective, from.with(position, x), held);
    const isFlat = found && Math.abs(found.iterate.jet.gradient[position]) < (ZERO_MULTIPLIER / 10) * meanSlope;
    return isFlat && isTied(found.value, optimum.value) ? found : undefined;
  };
  const edge = (sign: number): Float64Array | undefined => {
    let inside = theta;
    let stride = SHORTEST_TIE * scale;
    for (let next = tiedAt(theta[position] + sign * stride, inside); next; stride *= 4) {
      if (stride > LONGEST_TIE * (scale + Math.max(...objective.widths.filter(Number.isFinite)))) return undefined;
      inside = next.theta;
      next = tiedAt(inside[position] + 4 * sign * stride, inside);
    }
    if (inside === theta) return theta;
    const last = inside[position];
    const isPast = (distance: number): boolean => {
      const next = tiedAt(last + sign * distance, inside);
      inside = next?.theta ?? inside;
      return !next;
    };
    bisect(isPast, [0, stride], 2 * TIE_END_TOLERANCE * scale);
    return inside;
  };
  const from = edge(-1);
  const to = from && edge(1);
  if (!from || !to || from === to) return undefined;
  const middle = from.map((x, i) => (x + to[i]) / 2);
  return tiedAt(middle[position], middle);
}
