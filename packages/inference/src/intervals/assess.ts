import { div, type Expr, inputsOf, isAggregate, perExpression } from "@thetahat/autodiff";
import { checkDerivatives } from "../likelihood/check-derivatives.ts";
import { samplingVariance } from "../likelihood/covariance/sampled-rows.ts";
import type { Solution } from "../likelihood/solution.ts";
import { effectsIn } from "../model/effects/statement.ts";
import { variableOf } from "../model/parameter-layout.ts";
import { parametersIn } from "../model/structure.ts";
import { entryFunction, singleFunction } from "./functions.ts";
import { assessFunctions, flatCauses, type Obstacle } from "./obstacles.ts";
import type { IntervalOptions } from "./options.ts";
import { type Quantity, sumsOverRows } from "./quantity.ts";

/** What the normal approximation says about a quantity, and whether it can say anything. */
export interface Assessment {
  quantity: Quantity;
  /** NaN if it has no value. */
  estimate: number;
  /** The delta method's, with parameters on a boundary held there. NaN if there is none. */
  se: number;
  obstacle?: Obstacle;
  /** Whether `se` counts the sampling of the rows, which no likelihood measures. */
  sampled?: boolean;
  /** Whether it predicts a group's random effect, which has no profile. `se` then counts the effect's own variance. */
  predicted?: boolean;
}

/** A value of such a size, like an amplitude at the year 0, is its own unit, since its variance would underflow or overflow. */
const EXTREME = { least: 1e100, most: 1e305 };

const hasAggregate = perExpression((expr) => inputsOf([expr]).some(isAggregate));
export const readsRows = (quantity: Quantity): boolean => !quantity.coordinate && hasAggregate(quantity.expr);

const measured = (quantity: Quantity, estimate: number, variance: number): Assessment =>
  Number.isNaN(variance)
    ? { quantity, estimate, se: variance, obstacle: "few-scores" }
    : { quantity, estimate, se: Math.sqrt(variance) };

/** Only a boundary or a flat direction can stand in the way of an entry of θ. */
function assessEntry(quantity: Quantity, position: number, solution: Solution): Assessment {
  const { maximum, covariance, observed } = solution;
  const boundary = maximum.boundaries.find((found) => found.position === position);
  if (boundary) return { quantity, estimate: boundary.bound, se: Number.NaN, obstacle: "boundary" };
  const estimate = maximum.theta[position];
  const obstacle =
    maximum.flats.length > 0 &&
    flatCauses(entryFunction(position, solution), solution)(0, estimate, Math.sqrt(observed.varianceAt(position)));
  return obstacle
    ? { quantity, estimate, se: Number.NaN, obstacle }
    : measured(quantity, estimate, covariance.varianceAt(position));
}

export function assess(quantity: Quantity, solution: Solution, { covariates }: IntervalOptions = {}): Assessment {
  const position = solution.likelihood.positionOf(quantity.coordinate);
  if (position !== undefined) return assessEntry(quantity, position, solution);
  if (covariates === "sampled" || !sumsOverRows(quantity.expr)) return assessExpression(quantity, solution, covariates);
  const numbers = (): Omit<Assessment, "quantity"> => {
    const { quantity: _, ...rest } = assessExpression(quantity, solution);
    return rest;
  };
  return { quantity, ...solution.likelihood.data.learnt("assessment", [quantity.expr], numbers) };
}

/** Whether the expression reads a parameter that is fitted at a column's centre, and has lost its digits on the way back to 0. */
function readsUnderflow(expr: Expr, { likelihood, maximum }: Solution): boolean {
  const read = parametersIn(expr);
  return likelihood.data.layout.coordinates.some(
    (coordinate) =>
      read.includes(coordinate.parameter) &&
      likelihood.positionOf(coordinate) === undefined &&
      Math.abs(likelihood.target(variableOf(coordinate))(maximum.theta, 0).value) < 1 / EXTREME.most,
  );
}

function assessExpression(
  quantity: Quantity,
  solution: Solution,
  covariates?: IntervalOptions["covariates"],
): Assessment {
  const { expr, denominators, coordinate } = quantity;
  checkDerivatives(expr, quantity.place, solution.likelihood, solution.maximum.theta);
  const written = singleFunction(expr, solution);
  const size = Math.abs(written.jet.value);
  const unit =
    size < Infinity && size > 1 / EXTREME.most && (size < 1 / EXTREME.least || size > EXTREME.least) ? size : 1;
  const f = unit === 1 ? written : singleFunction(div(expr, unit), solution);
  const form = { expr, mayHavePole: denominators.length > 0, keepsGradient: coordinate !== undefined };
  let obstacle: Obstacle | undefined;
  const found = assessFunctions(f, form, solution, (_, met) => {
    obstacle = met;
  });
  const [estimate, se] = [found.estimate[0] * unit, found.se[0] * unit];
  const hasVanished = size < 1 / EXTREME.most && (obstacle ? obstacle === "zero-gradient" : se < 1 / EXTREME.most);
  if (hasVanished && readsUnderflow(expr, solution))
    return { quantity, estimate: Number.NaN, se: Number.NaN, obstacle: "underflow" };
  if (obstacle) return { quantity, estimate, se, obstacle };
  if (effectsIn([expr]).length) return { quantity, estimate, se, predicted: true };
  if (covariates !== "sampled" || !readsRows(quantity)) return { quantity, estimate, se };
  return {
    ...measured(quantity, estimate, se ** 2 + samplingVariance(solution, expr, written.jet.gradient)),
    sampled: true,
  };
}
