import { dot, type Expr, type Frame, type Jet } from "@thetahat/autodiff";
import type { Covariance } from "../likelihood/covariance/covariance.ts";
import { effectSpaceFor } from "../likelihood/latent.ts";
import type { Solution } from "../likelihood/solution.ts";

/** Functions of θ that are evaluated together: one quantity, or an expression in each row. Each result has an entry for each. */
export interface Functions {
  /** At the estimates. */
  values(): Numbers;
  valuesAt(theta: Float64Array): Numbers;
  /** G Σ Gᵀ, with the gradients G taken at θ, by default at the estimates. NaN where the data cannot measure it. */
  variances(covariance: Covariance, theta?: Float64Array): Numbers;
  /** Σ (G·d)² over some steps d from the estimates. */
  squaredSlopes(steps: readonly Float64Array[]): Numbers;
}

export type Numbers = number[] | Float64Array;

const sumOfSquares = (steps: readonly Float64Array[], slope: (step: Float64Array) => number): number[] => [
  steps.reduce((sum, step) => sum + slope(step) ** 2, 0),
];

/** An entry of θ needs no gradient, which matters when there are thousands. */
export const entryFunction = (position: number, { maximum }: Solution): Functions => ({
  values: () => [maximum.theta[position]],
  valuesAt: (theta) => [theta[position]],
  variances: (covariance) => [covariance.varianceAt(position)],
  squaredSlopes: (steps) => sumOfSquares(steps, (step) => step[position]),
});

/** An expression that does not vary by row. If it names a group's effect, its variance counts that effect's own. */
export function singleFunction(expr: Expr, { likelihood, maximum }: Solution, rows?: Frame): Functions & { jet: Jet } {
  const space = effectSpaceFor([expr], likelihood);
  const target = likelihood.target(expr, rows);
  const jet = target(maximum.theta, 1);
  return {
    jet,
    values: () => [jet.value],
    valuesAt: (theta) => [target(theta, 0).value],
    variances: (covariance, theta = maximum.theta) => [
      space
        ? space.at(theta).covariance(covariance).variance(space.jet(expr, theta).gradient)
        : covariance.variance((theta === maximum.theta ? jet : target(theta, 1)).gradient),
    ],
    squaredSlopes: (steps) => sumOfSquares(steps, (step) => dot(step, jet.gradient)),
  };
}
