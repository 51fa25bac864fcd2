/** One local ascent of the reduced objective, and what its end says about nearby widths. */
import { Cholesky, dot } from "@thetahat/autodiff";
import { withHeld } from "../../optimise/diagnose/maximum.ts";
import { type Ascent, maximise } from "../../optimise/maximise.ts";
import {
  afterStep,
  type Iterate,
  isBounded,
  iterateAt,
  type Objective,
  roundingFloor,
  valueNoise,
} from "../../optimise/objective.ts";
import type { Reduced, ReducedJet, ReducedObjective } from "../inner/reduced.ts";
import { MANY_ROWS } from "../problem/unit-set.ts";

export interface Optimum {
  objective: ReducedObjective;
  ascent: Ascent;
  /** The last point evaluated, and the optimum, which is one tiny Newton step on. */
  iterate: Iterate;
  theta: Float64Array;
  value: number;
  /** Held from the start, or on a bound. */
  held: Uint8Array;
  /** Of minus the Hessian at `iterate`, in the unconstrained coordinates. Its weak rows are ties. */
  factor: Cholesky;
  /** Whether Newton's steps had become negligible. */
  converged: boolean;
  unbounded: boolean;
}

export const jetOf = ({ jet }: Iterate): ReducedJet => jet as ReducedJet;

/** Log-likelihoods that differ by less than this are equal. */
export const TIE = 1e-9;
/** A pivot below this share of its diagonal entry is rounding, and marks a tie. */
export const PIVOT_TOLERANCE = 1e-11;
/** The Newton decrement at which the step that remains leaves an error of about 1e-8 of a unit's standard error. */
const toleranceFor = (units: number): number => units * Math.min(1e-4, 1e-8 * units) ** 2;
/** One of many fits to many rows may be less exact by a factor of up to this. */
const APPROXIMATE_FACTOR = 64;
/** In a unit's standard errors: a step that is negligible, and one that is so if the Hessian holds over it. */
const [NEGLIGIBLE_STEP, SHORT_STEP] = [1e-7, 1e-3];
/** A Newton decrement that no log-likelihood has the digits to show. */
const NEGLIGIBLE_DECREMENT = 1e-14;
/** A change in the log-likelihood, over one unit's standard error or on the way to a bound, that counts as none. */
const NEGLIGIBLE_GAIN = 1e-6;
/** Within this share of the spread, an end is on its bound. */
const ON_BOUND = 1e-9;
const MOST_REFINEMENTS = 20;

/** The step, halved until it gains. A full one can free the last unit at one end only to catch one at the other. */
function lineSearch(objective: Objective, iterate: Iterate, step: Float64Array, held: Uint8Array): Iterate | undefined {
  const promised = dot(step, iterate.gradient);
  for (let share = 1; share > 1e-3; share /= 2) {
    const next = iterateAt(objective, afterStep(objective, iterate.theta, step, share), held);
    if (next && next.value >= iterate.value - valueNoise(iterate) && dot(step, next.gradient) > -0.5 * promised)
      return next;
  }
  return undefined;
}

/**
 * Plain Newton steps until they are negligible. The optimiser stops when the gain is, which for a unit whose mode is
 * at infinity can be long before, and it leaves out its last step where some direction is flat.
 */
function refine(
  reduced: Reduced,
  objective: ReducedObjective,
  ascent: Ascent,
  held: Uint8Array,
  approximate: boolean,
): Optimum {
  const { scales } = reduced.problem;
  const isTaken = ascent.theta !== ascent.iterate.theta;
  const skipsLast = approximate && isTaken && reduced.set.frame.rows >= MANY_ROWS;
  let iterate = (isTaken && !skipsLast ? iterateAt(objective, ascent.theta, held) : undefined) ?? ascent.iterate;
  for (let steps = 0; ; steps++) {
    const factor = new Cholesky(iterate.hessian, { negate: true, omit: held, tolerance: PIVOT_TOLERANCE });
    const step = factor.solve(iterate.gradient);
    const decrement = dot(step, iterate.gradient);
    const size = step.reduce((most, s, i) => Math.max(most, Math.abs(isBounded(objective, i) ? s : s / scales[i])), 0);
    // The curvature holds over a short step if many units are at the ends, since few of them then change sides.
    const isSure =
      (skipsLast && decrement > 1000 * size ** 2) || decrement < NEGLIGIBLE_DECREMENT + 4 * roundingFloor(iterate);
    const isSmall = size < NEGLIGIBLE_STEP || (size < SHORT_STEP && isSure);
    const isLast = isSmall || steps >= MOST_REFINEMENTS || ascent.status !== "converged";
    const next = isLast ? undefined : lineSearch(objective, iterate, step, held);
    if (next) {
      iterate = next;
      continue;
    }
    const { gradient } = iterate.jet;
    const isFlat = factor.weak.every((i) => Math.abs(gradient[i]) * scales[i] < NEGLIGIBLE_GAIN);
    const { theta, value } = isSmall
      ? { theta: afterStep(objective, iterate.theta, step), value: iterate.value + decrement / 2 }
      : iterate;
    return { objective, ascent, iterate, held, factor, theta, value, converged: isSmall && isFlat, unbounded: false };
  }
}

/** `approximate` lets a large problem skip the evaluation at the optimum itself. `undefined` if the start is infeasible. */
export function ascend(
  reduced: Reduced,
  objective: ReducedObjective,
  start: Float64Array,
  held: Uint8Array,
  approximate = false,
): Optimum | undefined {
  const { count, frame } = reduced.set;
  const tolerance = toleranceFor(count) * (approximate && frame.rows >= MANY_ROWS ? APPROXIMATE_FACTOR : 1);
  const stop = (iterate: Iterate): boolean => jetOf(iterate).inner.collapsed;
  const ascent = maximise(objective, start, { held, tolerance, stop });
  if (!ascent) return undefined;
  const { iterate } = ascent;
  const { theta } = iterate;
  if (ascent.status === "stopped") {
    const factor = new Cholesky(iterate.hessian, { omit: held.map(() => 1) });
    return { objective, ascent, iterate, theta, value: Infinity, held, factor, converged: false, unbounded: true };
  }
  // An interval that is converging on an end of its parameter's range is put there.
  const { gradient, hessian } = iterate.jet;
  for (const { lower: at } of reduced.problem.axes) {
    const bound = gradient[at] < 0 ? objective.lower[at] : objective.upper[at];
    const [distance, slope] = [Math.abs(bound - theta[at]), Math.abs(gradient[at])];
    const isCloseToBound = distance * slope < NEGLIGIBLE_GAIN + 4 * tolerance;
    if (held[at] || !(isCloseToBound && slope > distance * Math.abs(hessian.diagonal(at)))) continue;
    const onBound = ascend(reduced, objective, theta.with(at, bound), withHeld(held, [at]), approximate);
    if (onBound && onBound.value >= ascent.value - TIE) return onBound;
  }
  return refine(reduced, objective, ascent, held, approximate);
}

/** How the optimum moves as one width grows. */
export interface Sensitivity {
  /** The Lagrange multiplier of the width, which is the slope of the log-likelihood in it, and the penalty at which this width would be chosen. */
  multiplier: number;
  /** The slope of the multiplier in the width. */
  multiplierSlope: number;
  /** The slope of the vector of ends. */
  tangent: Float64Array;
}

export function sensitivityOf(reduced: Reduced, optimum: Optimum, a: number): Sensitivity {
  const { objective, iterate, theta, factor } = optimum;
  const { axes, space, inTheta } = reduced.problem;
  const { lower, upper, range, spread } = axes[a];
  const { inEnds } = jetOf(iterate);
  const widening = new Float64Array(space.size);
  if (reduced.isWhole(objective.widths, a)) return { multiplier: 0, multiplierSlope: 0, tangent: widening };
  // The upper end cannot move if it is at the end of the range, or is held up by data that it has to clear.
  const isAt = (bound: number): boolean => Math.abs(theta[lower] - bound) <= ON_BOUND * spread;
  const isAtUpperLimit = isAt(range.hi - objective.widths[a]);
  if (isAtUpperLimit || (isAt(objective.lower[lower]) && objective.lower[lower] > range.lo)) widening[lower] = -1;
  else widening[upper] = 1;
  const gradientChange = inEnds.hessian.times(widening);
  const folded = reduced.foldedVector(gradientChange);
  const response = factor.solve(folded.map((x, i) => x * iterate.jacobian[i])).map((s, i) => s * iterate.jacobian[i]);
  const tangent = widening.map((x, i) => x + response[inTheta[i]]);
  const lastStep = theta.map((x, i) => x - iterate.theta[i]);
  const multiplier = dot(widening, inEnds.gradient) + dot(lastStep, folded);
  const multiplierSlope = dot(widening, gradientChange) + dot(response, folded);
  return { multiplier: Math.max(multiplier, 0), multiplierSlope, tangent };
}
