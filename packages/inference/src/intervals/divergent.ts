/** What can be said of a quantity that moves with a divergent parameter: its profile limits, and perhaps its limiting value. */

import type { Expr } from "@thetahat/autodiff";
import { isRobust } from "../likelihood/solution.ts";
import { effectsIn } from "../model/effects/statement.ts";
import type { Assessment } from "./assess.ts";
import type { Limits } from "./estimate.ts";
import { isAliased } from "./levels/aliased.ts";
import { crossedLevelLimits } from "./levels/crossed/limits.ts";
import { smallestRequest } from "./levels/smallest.ts";
import type { Request } from "./method.ts";
import { profileLimits } from "./profile/limits.ts";
import { needsSandwich } from "./robust/limits.ts";

/** The ascent stops within 1e-10 of the supremum, so a value that tends to an end is within this share of the interval from it. */
const AT_END = 1e-6;

/** The delta method, the sandwich and a posterior all need a finite maximum. The likelihood ratio does not. */
export function hasDivergentLimits(expr: Expr, { solution, options: { method } }: Request): boolean {
  if (method === "delta" || method === "marginal" || isRobust(solution) || needsSandwich(solution)) return false;
  return (
    !effectsIn([expr]).length && solution.maximum.flats.some(({ approach }) => approach) && !isAliased(expr, solution)
  );
}

/** A limiting value exists if the interval at this critical value is at most this share of the whole one. */
const NARROW = { critical: 0.01, share: 0.01 };

/** The value that the quantity tends to however the supremum is approached. A threshold between two separated sets has none. */
export function limitingValue(assessment: Assessment, request: Request, { lower, upper }: Limits): number | null {
  const { estimate, quantity } = assessment;
  const { lo, hi } = quantity.range;
  if (lower === null || upper === null || (lower === lo && upper === hi)) return null;
  const width = upper - lower;
  if (!Number.isFinite(width)) return null;
  const end = [lo, hi].find((x) => (x === lower || x === upper) && Math.abs(estimate - x) <= AT_END * width);
  const narrowed = { ...request, critical: NARROW.critical };
  const narrow =
    crossedLevelLimits(profileLimits, false, assessment, narrowed) ??
    profileLimits(assessment, smallestRequest(assessment, narrowed));
  // The ascent may have gone to an end by chance, which only a narrow interval that was found can show.
  if (narrow.lower === null || narrow.upper === null) return end ?? null;
  return narrow.upper - narrow.lower <= NARROW.share * width ? (end ?? estimate) : null;
}
