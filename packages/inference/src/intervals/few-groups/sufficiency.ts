/** Whether there are so many groups that the delta limits serve. It is decided without evaluating the likelihood. */

import { cached } from "../../base/cached.ts";
import type { Solution } from "../../likelihood/solution.ts";
import type { Parameter } from "../../model/parameter.ts";
import type { Coordinate } from "../../model/parameter-layout.ts";
import type { Maximum } from "../../optimise/diagnose/maximum.ts";
import { isBounded } from "../../optimise/objective.ts";
import { criticalValue } from "../method.ts";
import { DELTA_TOLERANCE } from "../screen/delta-error.ts";
import { varianceCoordinates, variancePower } from "./roles.ts";

/**
 * A variance keeps its delta limits from `df` degrees of freedom, where their skewness is at most 2 / √(2ν) = 0.13
 * standard errors. Its `bias`, p / √(2ν), is bounded as if all p coefficients were estimated at its expense.
 */
const VARIANCE = { df: 120, bias: 0.25 };
/** Each evaluation of the adjusted profile costs one of the likelihood for each variance parameter, or for each pair. */
const MOST_VARIANCE_PARAMETERS = 24;

/** On ν degrees of freedom, the log of a variance has the variance 2 / ν, and the logit of a correlation 4 / ν. */
function dfAt({ likelihood, maximum, observed }: Solution, position: number): number {
  const { objective } = likelihood;
  if (maximum.held[position]) return 0;
  const variance = observed.varianceAt(position) / maximum.iterate.jacobian[position] ** 2;
  if (objective.upper[position] - objective.lower[position] < Infinity) return 4 / variance;
  // What is in no scale is taken for an sd, as a loading is.
  const power =
    variancePower(likelihood, maximum.theta, position) ||
    (isBounded(objective, position) ? 2 : 2 / maximum.theta[position]);
  return 2 / (power ** 2 * variance);
}

const known = new WeakMap<Maximum, Map<Coordinate, number>>();

/** Of each variance parameter. It is empty where there is nothing to correct, or too much. */
const degreesOfFreedom = (solution: Solution): Map<Coordinate, number> =>
  cached(known, solution.maximum, () => {
    const { latent, data } = solution.likelihood;
    const coordinates = latent ? varianceCoordinates(data) : [];
    if (coordinates.length > MOST_VARIANCE_PARAMETERS) return new Map();
    return new Map(coordinates.map((coordinate) => [coordinate, dfAt(solution, coordinate.position)]));
  });

const coefficientCount = (solution: Solution): number =>
  solution.maximum.theta.length - degreesOfFreedom(solution).size;

/** With p coefficients and ν degrees of freedom, t exceeds z by (z³ + z) / 4ν, and a standard error is short by at most p / 2ν. */
export function meanSuffices(solution: Solution, critical: number): boolean {
  const df = Math.min(...degreesOfFreedom(solution).values());
  return (critical * (critical ** 2 + 1 + 2 * coefficientCount(solution))) / (4 * df) < DELTA_TOLERANCE;
}

/** For functions of some variance parameters, by default of any. */
export function variancesSuffice(solution: Solution, parameters?: readonly Parameter[]): boolean {
  const least = Math.max(VARIANCE.df, (coefficientCount(solution) / VARIANCE.bias) ** 2 / 2);
  return [...degreesOfFreedom(solution)].every(
    ([{ parameter }, df]) => df >= least || parameters?.includes(parameter) === false,
  );
}

/** For every function of the fit. */
export const groupsSuffice = (solution: Solution, critical: number = criticalValue()): boolean =>
  meanSuffices(solution, critical) && variancesSuffice(solution);
