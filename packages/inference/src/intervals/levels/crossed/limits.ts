/**
 * The limits of a level where large factors are crossed, at a cost that is free of the other levels. Its error is a sum of
 * parts that are nearly independent: that of its own rows, those of the base levels, and a rest that is an average over
 * many rows, and so normal. A limit at z gives each part a root zₖ, with Σ zₖ² = z², in proportion to how fast it moves the sum.
 */
import { dot, pnormOp, reals, unitVector } from "@thetahat/autodiff";
import { cached } from "../../../base/cached.ts";
import type { Solution } from "../../../likelihood/solution.ts";
import { distanceInRange } from "../../../numerics/range-transform.ts";
import { bisect } from "../../../numerics/roots.ts";
import { freePositions, type Maximum } from "../../../optimise/diagnose/maximum.ts";
import type { Assessment } from "../../assess.ts";
import { isWhole, type Limits } from "../../estimate.ts";
import { varianceCoordinates } from "../../few-groups/roles.ts";
import { type Method, noLimits, type Request } from "../../method.ts";
import { scaleFor } from "../../scale.ts";
import { entriesAt } from "../restricted.ts";
import { baseLevelsOf } from "./base-levels.ts";
import { biasFromOthers } from "./bias.ts";
import { type CrossedFactors, crossedFactorsOf } from "./factors.ts";
import { crossedLevelsIn, ownPartOf } from "./own-part.ts";
import { farPointOf, MOST_TIED, withTiedLevels } from "./tied-levels.ts";

interface Part {
  /** Infinite if its estimate is at an end of its range. */
  se: number;
  /** The changes in the sum at its lower and upper limit. */
  changesAt(root: number): number[];
}

/** A part with less than this share of the standard error is taken to be normal. */
const LEAST_SHARE = 1e-3;
/** A part with no standard error has its rate measured from this share of z to z. */
const SECANT = 0.7;
/** How closely the root of a p-value is found, the least that is not interpolated, and the largest that has a tail. */
const ROOT = { tolerance: 1e-7, least: 0.1, largest: 38 };

function rateOf({ se, changesAt }: Part, z: number): number {
  if (se < Infinity) return se;
  const [near, far] = [changesAt(SECANT * z), changesAt(z)];
  return Math.max(
    ...far.map((change, k) => Math.abs(change - near[k]) / ((1 - SECANT) * z)).filter(Number.isFinite),
    0,
  );
}

/** `rest` is the variance of the normal part. It is negative if the others overlap, and they are then narrowed. */
function changesOfSum(parts: readonly Part[], rest: number, z: number): number[] {
  const rates = parts.map((part) => rateOf(part, z));
  const explained = dot(rates, rates);
  const normal = Math.max(0, rest);
  const share = (z * Math.sqrt(Math.max(0, explained + rest))) / (explained + normal);
  const changes = parts.map(({ changesAt }, k) => changesAt(share * rates[k] || z));
  return [-1, 1].map((side, k) => changes.reduce((sum, own) => sum + own[k], side * (share * normal || 0)));
}

const stretches = new WeakMap<Maximum, number>();

/** Thousands of levels bias a scale that they share. This is the correction of a normal model. */
const stretchOf = ({ likelihood: { data, units }, maximum }: Solution): number =>
  cached(stretches, maximum, () => {
    const isShared = varianceCoordinates(data).some(
      ({ label, position }) => label === undefined && !maximum.held[position],
    );
    const [count, free] = ["why" in units ? 0 : units.count, freePositions(maximum.held).length];
    return isShared && count > free ? Math.sqrt(count / (count - free)) : 1;
  });

/**
 * The limits with the own rows' part by `method`, or `undefined` for a quantity of another kind. `isAdjusted` is whether that
 * method corrects the likelihood ratio, so that the other parts are corrected too.
 */
export function crossedLevelLimits(
  method: Method,
  isAdjusted: boolean,
  assessment: Assessment,
  request: Request,
): Limits | undefined {
  const { quantity, estimate, obstacle } = assessment;
  const { solution, options } = request;
  const { likelihood, maximum } = solution;
  const read = request.critical > 0 && crossedLevelsIn(quantity, solution);
  if (!read) return undefined;
  const factors = crossedFactorsOf(solution) as CrossedFactors;
  const isDivergent = obstacle === "divergent";
  const levels = isDivergent ? withTiedLevels(read, solution, factors) : read;
  if (!levels) return noLimits("none", quantity.name, `it diverges together with more than ${MOST_TIED} other levels`);
  const own = ownPartOf(levels, factors, solution, isDivergent);
  if (!own) return undefined;
  const { range, expr, coordinate } = quantity;
  const scaled = estimate > range.lo && estimate < range.hi ? range : reals;
  const [scale, position] = [scaleFor(scaled), likelihood.positionOf(coordinate)];
  const gradient =
    position === undefined
      ? likelihood.target(scale.of(expr))(maximum.theta, 1).gradient
      : unitVector(maximum.theta.length, position).fill(scale.slope(estimate), position, position + 1);
  const variances = own.variances(gradient);
  const isHeld = own.solution.maximum.held.includes(1);
  const ownAssessment = {
    ...assessment,
    se: isHeld ? assessment.se : Math.sqrt(variances.own) / scale.slope(estimate),
    obstacle: isHeld ? obstacle : undefined,
  };
  // Other levels that are far off, but finite, may end its own profile on the side to which it diverges.
  const drift = isDivergent ? dot(gradient, farPointOf(solution, factors)) - dot(gradient, maximum.theta) : 0;
  const onward = drift ** 2 > variances.own + variances.others ? Math.sign(drift) : 0;
  let last: Limits | undefined;
  const ofOwnRows = (critical: number): number[] => {
    const settings = { ...options, side: "both" as const, level: 1 - 2 * pnormOp.evaluate(-critical) };
    last = method(ownAssessment, {
      ...request,
      solution: own.solution,
      critical,
      options: settings,
      nullOf: () => undefined,
    });
    const ends = isWhole(last) && !last.gaps?.length ? [last.lower, last.upper] : [Number.NaN, Number.NaN];
    if (onward) ends[+(onward > 0)] = onward * Infinity;
    return ends.map((end) => (Number.isFinite(end) ? distanceInRange(scaled.lo, scaled.hi, estimate, end) : end));
  };
  const parts: Part[] = [{ se: isHeld && obstacle ? Infinity : Math.sqrt(variances.own), changesAt: ofOwnRows }];
  let [rest, largest] = [variances.others, 0];
  const bases = baseLevelsOf(solution, factors);
  for (const { direction, se, stepAt } of bases) {
    const slope = dot(gradient, direction);
    if (!(Math.abs(slope) * Math.min(se, 1) > LEAST_SHARE * Math.sqrt(variances.own + variances.others))) continue;
    const changesAt = (root: number): number[] =>
      [-root, root].map((r) => slope * stepAt(r * Math.sign(slope), largest, isAdjusted));
    parts.push({ se: Math.abs(slope) * se, changesAt });
    if (se < Infinity) rest -= (slope * se) ** 2;
  }
  const stretch = isAdjusted ? stretchOf(solution) : 1;
  const isBiased = isAdjusted && parts.every(({ se }) => se < Infinity);
  const bias = isBiased
    ? biasFromOthers([solution, own.solution], [gradient, entriesAt(gradient, own.positions)], bases)
    : 0;
  const limitsAt = (z: number): number[] => {
    largest = stretch * z;
    return changesOfSum(parts, rest, largest).map((change) =>
      Math.min(range.hi, Math.max(range.lo, scale.moved(estimate, change - bias))),
    );
  };
  const [lower, upper] = limitsAt(request.critical);
  // The whole likelihood can serve a finite sum. With its divergent levels free, one limit takes minutes.
  if (!last || !(lower <= upper))
    return isDivergent
      ? noLimits("none", quantity.name, "the search along the profile of its own rows failed")
      : undefined;
  const statisticAt = (value: number): number => {
    const [low, high] = limitsAt(ROOT.least);
    if (value >= low && value <= high) return (ROOT.least * (low + high - 2 * value)) / (high - low) || 0;
    const side = value < low ? 1 : -1;
    const isPast = (z: number): boolean | undefined => {
      const limit = limitsAt(z)[side > 0 ? 0 : 1];
      return Number.isNaN(limit) ? undefined : side * limit < side * value;
    };
    const [from, to] = bisect(isPast, [ROOT.least, ROOT.largest], ROOT.tolerance, (a, b) =>
      Math.min((a + b) / 2, 2 * a + 1),
    );
    return to - from > ROOT.tolerance ? Number.NaN : side * to;
  };
  const isMidP = isAdjusted && parts.slice(1).some(({ se }) => se === Infinity);
  return { lower, upper, method: isMidP ? "profile-mid-p" : last.method, diagnostics: last.diagnostics, statisticAt };
}
