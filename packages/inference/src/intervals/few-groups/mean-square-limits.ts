/**
 * Limits in closed form for a function of variances that come from many groups. Each parameter is moved to its own limit
 * for z times its correlation with the function, which gives the function its bias and skewness to second order.
 */

import { bisect } from "../../numerics/roots.ts";
import { afterStep } from "../../optimise/objective.ts";
import type { Assessment } from "../assess.ts";
import type { Limits } from "../estimate.ts";
import type { Request } from "../method.ts";
import { coefficientCount, MEAN_SQUARE_DF, type MeanSquare, meanSquares, stepToRestricted } from "./sufficiency.ts";

/** A statistic is found this closely, and no further out than where a normal tail is 0 in double precision. */
const STATISTIC = { tolerance: 1e-6, largest: 39 };

/** The χ² quantile that has a normal deviate z, by Wilson and Hilferty's cube. */
const chiSquaredAt = (z: number, df: number): number =>
  df * Math.max(0, 1 - 2 / (9 * df) + z * Math.sqrt(2 / (9 * df))) ** 3;

/** The step in the unconstrained coordinate to the limit for z, if `spent` of the squares went to coefficients. */
function stepTo(z: number, { df, count, power }: MeanSquare, spent: number, isRestricted: boolean): number {
  const divisor = isRestricted ? count - spent : count;
  const ratio = divisor / chiSquaredAt(-z * Math.sign(power), count - spent);
  return Math.log(Math.max(0, 1 + Math.sqrt(divisor / df) * (ratio - 1))) / power;
}

export function meanSquareLimits({ quantity }: Assessment, { solution, critical }: Request): Limits | undefined {
  const { likelihood, maximum, observed, options } = solution;
  const { theta, iterate } = maximum;
  const target = likelihood.target(quantity.expr);
  const { gradient } = target(theta, 1);
  const se = Math.sqrt(observed.variance(gradient));
  if (!(se > 0) || !meanSquares(solution).size) return undefined;
  const slopes = observed.times(gradient).map((x, i) => x && x / (se * iterate.jacobian[i]));
  const spent = (coefficientCount(solution) + 1) / 2;
  const toRestricted = stepToRestricted(solution);
  const centre = toRestricted ? afterStep(likelihood.objective, theta, toRestricted) : theta;
  const limitAt = (z: number): number => {
    const step = slopes.map((slope) => z * slope);
    for (const [{ position }, square] of meanSquares(solution)) {
      if (!square.power || square.df < MEAN_SQUARE_DF) continue;
      const own = (step[position] * Math.abs(square.power)) / Math.sqrt(2 / square.df);
      step[position] = stepTo(own, square, spent, !!(options.reml || toRestricted));
    }
    return target(afterStep(likelihood.objective, centre, step), 0).value;
  };
  const statisticAt = (value: number): number => {
    const side = value < limitAt(0) ? -1 : 1;
    const isPast = (z: number): boolean => !(side * (value - limitAt(side * z)) > 0);
    return -side * bisect(isPast, [0, STATISTIC.largest], STATISTIC.tolerance)[0];
  };
  return { lower: limitAt(-critical), upper: limitAt(critical), method: "mean-square", statisticAt };
}
