/** What can be said of a quantity that moves with a divergent parameter: its profile limits, and perhaps its limiting value. */

import type { Expr } from "@thetahat/autodiff";
import { isRobust } from "../likelihood/solution.ts";
import { effectsIn } from "../model/effects/statement.ts";
import type { Assessment } from "./assess.ts";
import type { Limits } from "./estimate.ts";
import type { Request } from "./method.ts";
import { needsSandwich } from "./robust/limits.ts";

/** The ascent stops within 1e-10 of the supremum, so a value that tends to an end is within this share of the interval from it. */
const AT_END = 1e-6;

/** The delta method, the sandwich and a posterior all need a finite maximum. The likelihood ratio does not. */
export function hasDivergentLimits(expr: Expr, { solution, options: { method } }: Request): boolean {
  if (method === "delta" || method === "marginal" || isRobust(solution) || needsSandwich(solution)) return false;
  return !effectsIn([expr]).length && solution.maximum.flats.some(({ approach }) => approach);
}

/** The end of its range that the quantity tends to. It has none if the data allow the whole range. */
export function limitingValue({ estimate, quantity: { range } }: Assessment, { lower, upper }: Limits): number | null {
  if (lower === null || upper === null || (lower === range.lo && upper === range.hi)) return null;
  const end = lower === range.lo ? lower : upper === range.hi ? upper : Number.NaN;
  return Number.isFinite(end) && Math.abs(estimate - end) <= AT_END * (upper - lower) ? end : null;
}
