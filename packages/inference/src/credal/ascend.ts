/** One local ascent of the reduced objective, and what its end says about nearby widths. */
import { Cholesky, dot } from "@thetahat/autodiff";
import { withHeld } from "../optimise/diagnose/maximum.ts";
import { type Ascent, maximise } from "../optimise/maximise.ts";
import { afterStep, type Iterate, isBounded, iterateAt, roundingFloor, valueNoise } from "../optimise/objective.ts";
import type { Reduced, ReducedJet, ReducedObjective } from "./reduced.ts";
import { MANY_ROWS } from "./unit-set.ts";

export interface Summited {
  objective: ReducedObjective;
  ascent: Ascent;
  /** The last point evaluated, and the top, which is one tiny Newton step on. */
  iterate: Iterate;
  theta: Float64Array;
  value: number;
  /** Held from the start, or on a bound. */
  held: Uint8Array;
  /** Of minus the Hessian at `site`, in the unconstrained coordinates. Its weak rows are ties. */
  factor: Cholesky;
  /** Whether Newton's steps had become negligible. */
  settled: boolean;
  unbounded: boolean;
}

export const jetOf = ({ jet }: Iterate): ReducedJet => jet as ReducedJet;

export const PIVOT_TOLERANCE = 1e-11;

/** The Newton decrement at which the step that remains leaves an error of about 1e-8 of a unit's standard error. */
const toleranceFor = (units: number): number => units * Math.min(1e-4, 1e-8 * units) ** 2;
/** One of many fits to many rows may be less exact by a factor of up to this. */
const HASTE = 64;

/** The step, halved until it gains. A full one can free the last unit at one end only to catch one at the other. */
function uphill(
  objective: ReducedObjective,
  iterate: Iterate,
  step: Float64Array,
  held: Uint8Array,
): Iterate | undefined {
  const promised = dot(step, iterate.gradient);
  for (let share = 1; share > 1e-3; share /= 2) {
    const next = iterateAt(objective, afterStep(objective, iterate.theta, step, share), held);
    if (next && next.value >= iterate.value - valueNoise(iterate) && dot(step, next.gradient) > -0.5 * promised)
      return next;
  }
  return undefined;
}

/**
 * Plain Newton steps until they are negligible. The optimiser stops when the gain is, which for a unit whose peak is
 * at infinity can be long before, and it leaves out its last step where some direction is flat.
 */
function settle(
  reduced: Reduced,
  objective: ReducedObjective,
  ascent: Ascent,
  held: Uint8Array,
  hasty: boolean,
): Summited {
  const { scales } = reduced.setting;
  const isTaken = ascent.theta !== ascent.iterate.theta;
  const trusts = hasty && isTaken && reduced.set.frame.rows >= MANY_ROWS;
  let iterate = (isTaken && !trusts ? iterateAt(objective, ascent.theta, held) : undefined) ?? ascent.iterate;
  for (let steps = 0; ; steps++) {
    const factor = new Cholesky(iterate.hessian, { negate: true, omit: held, tolerance: PIVOT_TOLERANCE });
    const step = factor.solve(iterate.gradient);
    const decrement = dot(step, iterate.gradient);
    const size = step.reduce((most, s, i) => Math.max(most, Math.abs(isBounded(objective, i) ? s : s / scales[i])), 0);
    // The curvature holds over a short step if many units are at the ends, since few of them then change sides.
    const isSure = (trusts && decrement > 1000 * size ** 2) || decrement < 1e-14 + 4 * roundingFloor(iterate);
    const isSmall = size < 1e-7 || (size < 1e-3 && isSure);
    const theta = afterStep(objective, iterate.theta, step);
    const next =
      isSmall || steps >= 20 || ascent.status !== "converged" ? undefined : uphill(objective, iterate, step, held);
    if (next) {
      iterate = next;
      continue;
    }
    const { gradient } = iterate.jet;
    const isLevel = factor.weak.every((i) => Math.abs(gradient[i]) * scales[i] < 1e-6);
    const top = isSmall
      ? { theta, value: iterate.value + decrement / 2 }
      : { theta: iterate.theta, value: iterate.value };
    return { objective, ascent, iterate, held, factor, ...top, settled: isSmall && isLevel, unbounded: false };
  }
}

/** `hasty` lets a large problem skip the evaluation at the top itself. `undefined` if the start is infeasible. */
export function ascend(
  reduced: Reduced,
  objective: ReducedObjective,
  start: Float64Array,
  held: Uint8Array,
  hasty = false,
): Summited | undefined {
  const { count, frame } = reduced.set;
  const tolerance = toleranceFor(count) * (hasty && frame.rows >= MANY_ROWS ? HASTE : 1);
  const stop = (iterate: Iterate): boolean => reduced.hasCollapsed(jetOf(iterate));
  const ascent = maximise(objective, start, { held, tolerance, stop });
  if (!ascent) return undefined;
  const { iterate } = ascent;
  if (ascent.status === "stopped") {
    const factor = new Cholesky(iterate.hessian, { omit: held.map(() => 1) });
    return {
      objective,
      ascent,
      iterate,
      theta: iterate.theta,
      value: Infinity,
      held,
      factor,
      settled: false,
      unbounded: true,
    };
  }
  // An interval that is converging on an end of its parameter's range is put there.
  const { gradient, hessian } = iterate.jet;
  for (const { lower: at } of reduced.setting.axes) {
    const bound = gradient[at] < 0 ? objective.lower[at] : objective.upper[at];
    const [distance, slope] = [Math.abs(bound - iterate.theta[at]), Math.abs(gradient[at])];
    if (held[at] || !(distance * slope < 1e-6 + 4 * tolerance && slope > distance * Math.abs(hessian.diagonal(at))))
      continue;
    const onBound = ascend(reduced, objective, iterate.theta.with(at, bound), withHeld(held, [at]), hasty);
    if (onBound && onBound.value >= ascent.value - 1e-9) return onBound;
  }
  return settle(reduced, objective, ascent, held, hasty);
}

/** How the top moves as one width grows. */
export interface Trend {
  /** The slope of the log-likelihood in the width: the penalty at which this width would be chosen. */
  price: number;
  /** The slope of the price. */
  bend: number;
  /** The slope of the vector of ends. */
  tangent: Float64Array;
}

export function trendOf(reduced: Reduced, { objective, iterate, theta, factor }: Summited, a: number): Trend {
  const { axes, space } = reduced.setting;
  const { lower, upper, range, spread } = axes[a];
  const { inEnds } = jetOf(iterate);
  const widening = new Float64Array(space.size);
  if (reduced.isWhole(objective.widths, a)) return { price: 0, bend: 0, tangent: widening };
  // The upper end cannot move if it is at the top of the range, or is held up by data that it has to clear.
  const isAt = (bound: number): boolean => Math.abs(theta[lower] - bound) <= 1e-9 * spread;
  const isTopped = isAt(range.hi - objective.widths[a]);
  if (isTopped || (isAt(objective.lower[lower]) && objective.lower[lower] > range.lo)) widening[lower] = -1;
  else widening[upper] = 1;
  const push = inEnds.hessian.times(widening);
  const folded = reduced.foldedVector(push);
  const response = factor.solve(folded.map((x, i) => x * iterate.jacobian[i])).map((s, i) => s * iterate.jacobian[i]);
  const tangent = widening.map((x, i) => x + response[i < response.length ? i : axes[i - response.length].lower]);
  const lastStep = theta.map((x, i) => x - iterate.theta[i]);
  const price = dot(widening, inEnds.gradient) + dot(lastStep, folded);
  return { price: Math.max(price, 0), bend: dot(widening, push) + dot(response, folded), tangent };
}
