import {
  allNodes,
  dot,
  type Expr,
  hasParameter,
  inputsOf,
  isAggregate,
  isCondition,
  perExpression,
} from "@thetahat/autodiff";
import { type Covariance, observedCovariance } from "../likelihood/covariance/covariance.ts";
import { samplingVariance } from "../likelihood/covariance/sampled-rows.ts";
import type { Solution } from "../likelihood/solution.ts";
import { type Flatness, incommensurate, insidePoint } from "../optimise/diagnose/maximum.ts";
import type { Ascent } from "../optimise/maximise.ts";
import { afterStep, type Target } from "../optimise/objective.ts";
import type { IntervalOptions } from "./options.ts";
import type { Quantity } from "./quantity.ts";

/** What the normal approximation says about a quantity, and whether it can say anything. */
export interface Assessment {
  quantity: Quantity;
  /** NaN if it has no value. */
  estimate: number;
  /** The delta method's, with parameters on a boundary held there. NaN if there is none. */
  se: number;
  /** Why the delta method has no answer for it. */
  obstacle?: Flatness["cause"] | "boundary" | "zero-gradient" | "no-gradient" | "undefined" | "few-scores";
  /** Whether `se` counts the sampling of the rows, which no likelihood measures. */
  sampled?: boolean;
  /** Whether it predicts a group's random effect, which has no profile. `se` then counts the effect's own variance. */
  predicted?: boolean;
}

const hasAggregate = perExpression((expr) => inputsOf([expr]).some(isAggregate));
export const readsRows = (quantity: Quantity): boolean => !quantity.coordinate && hasAggregate(quantity.expr);

const hasJump = (expr: Expr): boolean => allNodes([expr]).some((node) => hasParameter(node) && isCondition(node));

const measured = (quantity: Quantity, estimate: number, variance: number): Assessment =>
  Number.isNaN(variance)
    ? { quantity, estimate, se: variance, obstacle: "few-scores" }
    : { quantity, estimate, se: Math.sqrt(variance) };

/** A parameter that has its own place in θ needs no gradient, which matters when there are thousands. */
function assessEntry(quantity: Quantity, position: number, solution: Solution): Assessment {
  const { maximum, covariance, observed } = solution;
  const boundary = maximum.boundaries.find((found) => found.position === position);
  if (boundary) return { quantity, estimate: boundary.bound, se: Number.NaN, obstacle: "boundary" };
  const estimate = maximum.theta[position];
  const cause = flatCause(
    solution,
    Math.sqrt(observed.varianceAt(position)),
    (direction) => direction[position],
    (theta) => theta[position] - estimate,
    (_, there) => there.varianceAt(position),
  );
  return cause
    ? { quantity, estimate, se: Number.NaN, obstacle: cause }
    : measured(quantity, estimate, covariance.varianceAt(position));
}

const covariances = new WeakMap<Ascent, Covariance>();

/** `undefined` unless the ascent ended at an ordinary maximum of the parameters that were not held. */
function covarianceAt(ascent: Ascent, { likelihood, maximum: { held } }: Solution): Covariance | undefined {
  const { status, newton, theta } = ascent;
  if (status !== "converged" || !newton || newton.damped) return undefined;
  if (!covariances.has(ascent))
    covariances.set(ascent, observedCovariance(likelihood.objective, { factor: newton.factor, theta, held }));
  return covariances.get(ascent);
}

/** A quantity is determined if along each flat direction it moves by a negligible part of its standard error, and keeps that. */
function flatCause(
  solution: Solution,
  se: number,
  slope: (direction: Float64Array) => number,
  change: (theta: Float64Array) => number,
  variance: (theta: Float64Array, there: Covariance) => number,
): Flatness["cause"] | undefined {
  const drifts = (ascent: Ascent): boolean => {
    if (!(Math.abs(change(ascent.theta)) <= 1e-2 * se)) return true;
    const there = covarianceAt(ascent, solution);
    const other = there ? Math.sqrt(variance(ascent.theta, there)) : se;
    return other > 0 && Math.abs(Math.log(other / se)) > 0.1;
  };
  const moves = ({ cause, directions, elsewhere }: Flatness): boolean => {
    const allowed = cause === "unbounded" ? 0 : 1e-3 * se;
    return (
      directions.some((direction) => !(Math.abs(slope(direction)) <= allowed)) ||
      (elsewhere !== undefined && drifts(elsewhere))
    );
  };
  const moving = solution.maximum.flats.filter(moves);
  return (moving.find(({ cause }) => cause !== "degenerate") ?? moving[0])?.cause;
}

/** Whether one standard error away, g has changed far more than its gradient accounts for. */
function isStationary(target: Target, estimate: number, se: number, { likelihood, maximum }: Solution): boolean {
  const { theta, factor, held } = maximum;
  const step = factor.backward(
    theta.map((_, i) => (held[i] ? 0 : ((i % 3 ? 1 : -1) * incommensurate(i)) / Math.sqrt(theta.length))),
  );
  const change = (share: number): number =>
    Math.abs(target(afterStep(likelihood.objective, theta, step, share), 0).value - estimate);
  // A steep exponential also outruns its gradient, but on one side only.
  return se === 0 ? change(1) > 0 || change(-1) > 0 : change(1) > 1e5 * se && change(-1) > 1e5 * se;
}

/** Where a formula is 0 / 0 on a boundary, it has a value only if every approach gives the same one. */
function limitAtBoundary(target: Target, solution: Solution): [Assessment["obstacle"], number?] {
  const at = (share: number, pattern: number): number => target(insidePoint(solution.maximum, share, pattern), 0).value;
  const [far, near, aside] = [at(2e-5, 0), at(1e-5, 0), at(1e-5, 1)];
  const size = Math.abs(near) + Math.abs(at(1, 0));
  if (!(Math.abs(far - near) <= 1e-3 * size)) return ["undefined"];
  return Math.abs(aside - near) <= 1e-3 * size ? ["boundary", 2 * near - far] : ["aliased"];
}

export function assess(quantity: Quantity, solution: Solution, { covariates }: IntervalOptions = {}): Assessment {
  const { likelihood, maximum, covariance, observed } = solution;
  const { coordinate } = quantity;
  const position = likelihood.positionOf(coordinate);
  if (position !== undefined) return assessEntry(quantity, position, solution);
  const target = likelihood.target(quantity.expr);
  const { value, gradient } = target(maximum.theta, 1);
  const blocked = (obstacle: Assessment["obstacle"], estimate = value): Assessment => ({
    quantity,
    estimate,
    se: Number.NaN,
    obstacle,
  });
  const modelSe = Math.sqrt(observed.variance(gradient));
  const varies = hasParameter(quantity.expr);
  const change = (theta: Float64Array): number => target(theta, 0).value - value;
  const cause = varies
    ? flatCause(
        solution,
        modelSe + 1e-12 * Math.abs(value) || 0,
        (direction) => dot(direction, gradient),
        change,
        (theta, there) => there.variance(target(theta, 1).gradient),
      )
    : undefined;
  if (cause) return blocked(cause);
  if (Number.isNaN(value))
    return maximum.boundaries.length ? blocked(...limitAtBoundary(target, solution)) : blocked("undefined");
  const own = likelihood.latent?.variance(quantity.expr, maximum.theta);
  if (own !== undefined) return { ...measured(quantity, value, covariance.variance(gradient) + own), predicted: true };
  const onBoundary = varies && maximum.boundaries.length > 0 && change(insidePoint(solution.maximum)) !== 0;
  if (onBoundary)
    return modelSe > 0 && Number.isFinite(modelSe + value)
      ? { ...measured(quantity, value, covariance.variance(gradient)), obstacle: "boundary" }
      : blocked("boundary");
  if (!Number.isFinite(value)) return blocked(quantity.denominators.length ? "no-gradient" : "undefined");
  if (!Number.isFinite(modelSe)) return blocked("no-gradient");
  if (varies && !coordinate && modelSe === 0 && hasJump(quantity.expr)) return blocked("zero-gradient");
  if (varies && !coordinate && isStationary(target, value, modelSe, solution)) return blocked("zero-gradient");
  const variance = covariance === observed ? modelSe ** 2 : covariance.variance(gradient);
  if (covariates !== "sampled" || !readsRows(quantity)) return measured(quantity, value, variance);
  return {
    ...measured(quantity, value, variance + samplingVariance(solution, quantity.expr, gradient)),
    sampled: true,
  };
}
