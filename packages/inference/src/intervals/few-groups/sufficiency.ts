/** Whether there are so many groups that no profile is needed. It is decided without evaluating the likelihood. */

import { cached } from "../../base/cached.ts";
import type { Solution } from "../../likelihood/solution.ts";
import type { Parameter } from "../../model/parameter.ts";
import type { Coordinate } from "../../model/parameter-layout.ts";
import { parametersIn } from "../../model/structure.ts";
import type { Maximum } from "../../optimise/diagnose/maximum.ts";
import { isBounded, type Objective } from "../../optimise/objective.ts";
import { criticalValue } from "../method.ts";
import { DELTA_TOLERANCE } from "../screen/delta-error.ts";
import { groupCounts } from "./group-counts.ts";
import { hasVarianceParameters, isSharedCorrelation, varianceCoordinates, variancePower } from "./roles.ts";

/** From this many degrees of freedom, a variance is distributed nearly as a multiple of χ² plus a constant. */
export const MEAN_SQUARE_DF = 120;
/** Each evaluation of the adjusted profile costs one of the likelihood for each variance parameter, or for each pair, unless it has a closed form. */
const MOST_VARIANCE_PARAMETERS = 24;

/** In standard errors, how far one Newton step reaches the restricted maximum to well within the tolerance. */
const LONGEST_STEP = 0.5;

/** The error of one variance parameter, as that of a difference between a mean square and a constant. */
export interface MeanSquare {
  /** Satterthwaite's, of the variance. */
  df: number;
  /** How many squares the mean square has: an effect's groups, or else `df`. */
  count: number;
  /** Its `variancePower`, which is 0 for a correlation. */
  power: number;
}

/**
 * On ν degrees of freedom, the log of a variance has the variance 2 / ν, and the logit of a correlation 4 / ν.
 * But where all the pairs of rows share ρ, a mean's variance is about σ² exp(logit ρ), and σ² rises with ρ, so it is 1 / ν.
 */
function meanSquareOf(solution: Solution, { position, parameter }: Coordinate): MeanSquare {
  const { likelihood, maximum, observed } = solution;
  const { objective, data } = likelihood;
  if (maximum.held[position]) return { df: 0, count: 0, power: 0 };
  const variance = observed.varianceAt(position) / maximum.iterate.jacobian[position] ** 2;
  if (objective.upper[position] - objective.lower[position] < Infinity) {
    const df = (isSharedCorrelation(parameter, solution) ? 1 : 4) / variance;
    return { df, count: df, power: 0 };
  }
  // What is in no scale is taken for an sd, as a loading is.
  const power =
    variancePower(likelihood, maximum.theta, position) ||
    (isBounded(objective, position) ? 2 : 2 / maximum.theta[position]);
  const df = 2 / (power ** 2 * variance);
  const counts = groupCounts(solution);
  const groups = data.model.random.flatMap(({ scale }, i) =>
    parametersIn(scale).includes(parameter) ? counts[i] : [],
  );
  const levels = data.layout.coordinates.filter((each) => each.parameter === parameter).length;
  return { df, count: Math.max(df, ...groups.map((count) => count / levels)), power };
}

const known = new WeakMap<Maximum, Map<Coordinate, MeanSquare>>();

/** Of each variance parameter. It is empty where there is nothing to correct, or too much. */
export const meanSquares = (solution: Solution): Map<Coordinate, MeanSquare> =>
  cached(known, solution.maximum, () => {
    const { restricted, data } = solution.likelihood;
    const coordinates = hasVarianceParameters(solution) ? varianceCoordinates(data) : [];
    if (coordinates.length > MOST_VARIANCE_PARAMETERS && !restricted) return new Map();
    return new Map(coordinates.map((coordinate) => [coordinate, meanSquareOf(solution, coordinate)]));
  });

export const coefficientCount = (solution: Solution): number =>
  solution.maximum.theta.length - meanSquares(solution).size;

/** With p coefficients and ν degrees of freedom, t exceeds z by (z³ + z) / 4ν, and a standard error is short by at most p / 2ν. */
export function meanSuffices(solution: Solution, critical: number): boolean {
  const df = Math.min(...Array.from(meanSquares(solution).values(), (each) => each.df));
  return (critical * (critical ** 2 + 1 + 2 * coefficientCount(solution))) / (4 * df) < DELTA_TOLERANCE;
}

const steps = new WeakMap<Maximum, Float64Array>();

/** Newton's step to the restricted maximum, in the unconstrained coordinates, if the likelihood has that objective. */
export function stepToRestricted({ likelihood: { restricted }, maximum }: Solution): Float64Array | undefined {
  const { theta, factor, iterate } = maximum;
  const slopes = (objective: Objective): Float64Array =>
    objective.evaluate(theta, 1).gradient.map((slope, i) => slope * iterate.jacobian[i]);
  return restricted && cached(steps, maximum, () => factor.solve(slopes(restricted)));
}

/**
 * Whether closed forms serve functions of some variance parameters, by default of any. From 1 to p coefficients are
 * estimated at a mean square's expense, so the middle is off by at most (p − 1) / 2 of its squares, whose sd is √(2 count).
 * Where the step to the restricted maximum is known there is no such doubt, and it need only be short.
 */
export function variancesSuffice(solution: Solution, parameters?: readonly Parameter[]): boolean {
  const doubt = (coefficientCount(solution) - 1) / 2;
  const { observed, maximum } = solution;
  const isCentred = (position: number, count: number): boolean => {
    const step = stepToRestricted(solution)?.[position];
    if (step === undefined) return doubt < DELTA_TOLERANCE * Math.sqrt(2 * count);
    return (
      Math.abs(step * maximum.iterate.jacobian[position]) < LONGEST_STEP * Math.sqrt(observed.varianceAt(position))
    );
  };
  return [...meanSquares(solution)].every(
    ([{ parameter, position }, { df, count }]) =>
      parameters?.includes(parameter) === false || (df >= MEAN_SQUARE_DF && isCentred(position, count)),
  );
}

/** For every function of the fit. */
export const groupsSuffice = (solution: Solution, critical: number = criticalValue()): boolean =>
  meanSuffices(solution, critical) && variancesSuffice(solution);
