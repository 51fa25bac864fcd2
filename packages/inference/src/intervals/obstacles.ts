/** Why the delta method may have no answer for a function of θ. Quantities and predicted rows take the same tests. */

import { allNodes, type Expr, hasParameter, lazy } from "@thetahat/autodiff";
import { cached } from "../base/cached.ts";
import { type Covariance, observedCovariance } from "../likelihood/covariance/covariance.ts";
import { FLAT_SLOPE } from "../likelihood/latent.ts";
import type { Solution } from "../likelihood/solution.ts";
import { effectsIn } from "../model/effects/statement.ts";
import { isJump } from "../model/kinks.ts";
import { type Flatness, incommensurate, insidePoint } from "../optimise/diagnose/maximum.ts";
import type { Ascent } from "../optimise/maximise.ts";
import { afterStep } from "../optimise/objective.ts";
import type { Functions, Numbers } from "./functions.ts";

export type Obstacle =
  Flatness["cause"] | "boundary" | "zero-gradient" | "no-gradient" | "undefined" | "underflow" | "few-scores";

/** A determined function may differ by this many standard errors at another maximum, which is found only roughly. */
const FLAT_CHANGE = 1e-2;
/** Its log standard error may differ there by this much. Under separation, that of a ratio shrinks without limit. */
const FLAT_SE_CHANGE = 0.1;
/** The relative rounding error allowed in a value whose standard error is 0. */
const VALUE_ROUNDING = 1e-12;
/** The same for its slope along one flat direction, as a share of that along another. */
const SLOPE_ROUNDING = 1e-5;
/** A change of this many standard errors, over a step of one, shows a gradient that is 0 but for rounding. */
const STATIONARY_CHANGE = 1e5;
/** A limit at a boundary is taken from this share of the way inside, near enough for linear extrapolation. */
const LIMIT_STEP = 1e-5;
/** Two approaches to a boundary give one limit if they agree to this relative tolerance, well above the step's own error. */
const LIMIT_TOLERANCE = 1e-3;

/** Asked of the i-th function, with its value and standard error. */
type Test<T> = (i: number, value: number, se: number) => T;

const covariances = new WeakMap<Ascent, Covariance>();

/** `undefined` unless the ascent ended at an ordinary maximum of the parameters that were not held. */
function covarianceAt(ascent: Ascent, { likelihood, maximum: { held } }: Solution): Covariance | undefined {
  const { status, newton, theta } = ascent;
  if (status !== "converged" || !newton || newton.damped) return undefined;
  return cached(covariances, ascent, () =>
    observedCovariance(likelihood.objective, { factor: newton.factor, theta, held }),
  );
}

/** Whether the i-th function moves along a flat direction of the likelihood, or has another standard error further along. */
function movesAlong(flat: Flatness, f: Functions, solution: Solution): Test<boolean> {
  const { cause, directions, elsewhere } = flat;
  const squares = f.squaredSlopes(directions);
  // A function may be stationary along a direction and still move, as a² does at 0.
  const aside = cause === "degenerate" ? solution.maximum.theta.map((x, i) => x + directions[0][i]) : undefined;
  const further = elsewhere?.theta ?? aside;
  const values = further && lazy(() => f.valuesAt(further));
  const variances = lazy(() => {
    const there = elsewhere && covarianceAt(elsewhere, solution);
    return there && f.variances(there, elsewhere.theta);
  });
  return (i, value, se) => {
    if (!(Math.sqrt(squares[i]) <= (cause === "unbounded" ? 0 : FLAT_SLOPE * se))) return true;
    if (!values) return false;
    if (!(Math.abs(values()[i] - value) <= FLAT_CHANGE * se)) return true;
    const other = Math.sqrt(variances()?.[i] ?? 0);
    return other > 0 && Math.abs(Math.log(other / se)) > FLAT_SE_CHANGE;
  };
}

/** The first kind of flatness that moves the i-th function. One that leaves it no estimate comes before a lack of curvature. */
export function flatCauses(f: Functions, solution: Solution): Test<Obstacle | undefined> {
  const tests = solution.maximum.flats
    .toSorted((a, b) => +(a.cause === "degenerate") - +(b.cause === "degenerate"))
    .map((flat) => ({ cause: flat.cause, moves: movesAlong(flat, f, solution) }));
  // A divergent function may have a standard error of 0, against which rounding alone would make it aliased.
  const divergent = solution.maximum.flats.flatMap(({ cause, directions }) =>
    cause === "divergent" ? directions : [],
  );
  const slopes = lazy(() => f.squaredSlopes(divergent));
  const floorOf = (cause: Obstacle, i: number): number =>
    cause === "aliased" && divergent.length ? SLOPE_ROUNDING * Math.sqrt(slopes()[i]) : 0;
  return (i, value, se) => tests.find(({ cause, moves }) => moves(i, value, se + floorOf(cause, i)))?.cause;
}

/** The values about one standard error from the estimates, forwards or back along a direction in which nothing cancels. */
function valuesAside(f: Functions, sign: number, { likelihood, maximum: { theta, factor, held } }: Solution): Numbers {
  const step = factor.backward(
    theta.map((_, i) => (held[i] ? 0 : ((i % 3 ? 1 : -1) * incommensurate(i)) / Math.sqrt(theta.length))),
  );
  return f.valuesAt(afterStep(likelihood.objective, theta, step, sign));
}

/** Where a formula is 0 / 0 on a boundary, it has a value only if every approach gives the same one. */
function limitsAtBoundary(f: Functions, { maximum }: Solution): (i: number) => [Obstacle, number] {
  const at = (share: number, pattern = 0): Numbers => f.valuesAt(insidePoint(maximum, share, pattern));
  const [inside, far, near, aside] = [at(1), at(2 * LIMIT_STEP), at(LIMIT_STEP), at(LIMIT_STEP, 1)];
  return (i) => {
    const tolerance = LIMIT_TOLERANCE * (Math.abs(near[i]) + Math.abs(inside[i]));
    if (!(Math.abs(far[i] - near[i]) <= tolerance)) return ["undefined", Number.NaN];
    return Math.abs(aside[i] - near[i]) <= tolerance ? ["boundary", 2 * near[i] - far[i]] : ["aliased", Number.NaN];
  };
}

const hasJump = (expr: Expr): boolean => allNodes([expr]).some((node) => hasParameter(node) && isJump(node));

/** What the tests need to know of the functions' formula. */
export interface Form {
  expr: Expr;
  /** Whether it divides by something that may be 0, so that an infinite value still has a profile. */
  mayHavePole: boolean;
  /** Whether its gradient cannot vanish at the estimates alone, as that of a monotone function of a linear predictor cannot. */
  keepsGradient: boolean;
}

/** The estimates and standard errors, NaN where there is none. `note` is told of each function that meets an obstacle. */
export function assessFunctions(
  f: Functions,
  { expr, mayHavePole, keepsGradient }: Form,
  solution: Solution,
  note: (i: number, obstacle: Obstacle) => void,
): { estimate: Numbers; se: Numbers } {
  const { maximum, covariance, observed } = solution;
  const modelVariances = f.variances(observed);
  // Each variance gives way to its root below.
  const se = covariance === observed ? modelVariances : f.variances(covariance);
  const estimate = f.values();
  const varies = hasParameter(expr);
  const predicted = effectsIn([expr]).length > 0;
  const mayBeStationary = varies && !predicted;
  const hasBoundary = maximum.boundaries.length > 0;
  const flatCause = varies && maximum.flats.length ? flatCauses(f, solution) : undefined;
  const inside = varies && hasBoundary && !predicted ? f.valuesAt(insidePoint(maximum)) : undefined;
  const ahead = lazy(() => valuesAside(f, 1, solution));
  const behind = lazy(() => valuesAside(f, -1, solution));
  const limits = lazy(() => limitsAtBoundary(f, solution));
  const jumps = lazy(() => hasJump(expr));
  const block = (i: number, obstacle: Obstacle): void => {
    se[i] = Number.NaN;
    note(i, obstacle);
  };
  const isStationary = (i: number, value: number, modelSe: number): boolean => {
    if (modelSe === 0) return jumps() || Math.abs(ahead()[i] - value) > 0 || Math.abs(behind()[i] - value) > 0;
    // A steep exponential also outruns its gradient, but on one side only.
    const most = STATIONARY_CHANGE * modelSe;
    return Math.abs(ahead()[i] - value) > most && Math.abs(behind()[i] - value) > most;
  };
  const approach = varies ? maximum.flats.find((flat) => flat.approach)?.approach : undefined;
  const atStart = approach && lazy(() => f.valuesAt(approach[0].theta));
  const isAllDivergent = !hasBoundary && !!approach && maximum.held.every(Boolean);
  // A function that has rounded to its limit has no slope left to show that it moved with a divergent parameter.
  const hasSaturated = (i: number, value: number, modelSe: number): boolean => {
    const rounding = VALUE_ROUNDING * Math.abs(value);
    return !!atStart && modelSe <= rounding && (isAllDivergent || Math.abs(atStart()[i] - value) > rounding);
  };
  const examine = (i: number, value: number, modelSe: number): void => {
    const cause = flatCause?.(i, value, modelSe + VALUE_ROUNDING * Math.abs(value) || 0);
    if (cause || hasSaturated(i, value, modelSe)) block(i, cause ?? "divergent");
    else if (Number.isNaN(value)) {
      const [obstacle, limit] = hasBoundary ? limits()(i) : (["undefined", value] as const);
      estimate[i] = limit;
      block(i, obstacle);
    } else if (inside && inside[i] - value !== 0) {
      // It keeps the standard error that holds the parameters on the boundary fixed, if there is one.
      if (modelSe > 0 && Number.isFinite(modelSe + value)) note(i, "boundary");
      else block(i, "boundary");
    } else if (!Number.isFinite(value)) block(i, mayHavePole && !predicted ? "no-gradient" : "undefined");
    else if (!Number.isFinite(modelSe)) block(i, "no-gradient");
    else if (mayBeStationary && (modelSe === 0 || !keepsGradient) && isStationary(i, value, modelSe))
      block(i, "zero-gradient");
    else if (Number.isNaN(se[i])) note(i, "few-scores");
  };
  const examinesAll = !!flatCause || !!inside || (mayBeStationary && !keepsGradient);
  for (let i = 0; i < estimate.length; i++) {
    const modelSe = Math.sqrt(modelVariances[i]);
    se[i] = se === modelVariances ? modelSe : Math.sqrt(se[i]);
    if (examinesAll || !(modelSe > 0 && Number.isFinite(estimate[i] + modelSe + se[i])))
      examine(i, estimate[i], modelSe);
  }
  return { estimate, se };
}
