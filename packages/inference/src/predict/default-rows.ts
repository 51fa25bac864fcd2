/** The default rule for all rows at once: exact t limits where they hold, and otherwise the rows that need correcting. */
import type { Expr, Interval } from "@thetahat/autodiff";
import { ownCorrection } from "../intervals/auto.ts";
import { type LinearModel, linearModelOf, linearRange, tCritical } from "../intervals/linear-model.ts";
import type { Request } from "../intervals/method.ts";
import { scaleFor } from "../intervals/scale.ts";
import { DELTA_TOLERANCE, deltaErrors } from "../intervals/screen/delta-error.ts";
import { effectsIn } from "../model/effects/statement.ts";
import type { PredictionRows } from "../model/prediction/rows.ts";
import { transformJacobian } from "../numerics/range-transform.ts";
import { degreesOfFreedom, limitsOf, type RowAnswers, type State, stateCode } from "./row-intervals.ts";
import type { RowShape } from "./row-scales.ts";
import { rowFunctions } from "./row-variance.ts";

/** Many rows are first screened at two rows from each of this many stretches. */
const STRETCHES = 512;
/** Those speak for the rest only if they are within this share of the tolerance. */
const MARGIN = 0.5;

/** In each stretch, the rows whose standard errors on the range's scale are the least and the greatest. */
function extremeRows(chosen: Int32Array, { lo, hi }: Interval, { estimate, se }: RowAnswers): Int32Array {
  const picked = new Int32Array(2 * STRETCHES);
  const length = chosen.length / STRETCHES;
  for (let k = 0; k < STRETCHES; k++) {
    let [least, greatest] = [Infinity, -Infinity];
    picked.fill(chosen[Math.floor(k * length)], 2 * k, 2 * k + 2);
    for (let i = Math.floor(k * length), end = Math.floor((k + 1) * length); i < end; i++) {
      const row = chosen[i];
      const size = se[row] / transformJacobian(lo, hi, estimate[row]);
      if (size < least) [least, picked[2 * k]] = [size, row];
      if (size > greatest) [greatest, picked[2 * k + 1]] = [size, row];
    }
  }
  return picked;
}

/** Those of the chosen rows whose delta limits may be too far from the corrected ones. */
function doubtfulRows(
  expr: Expr,
  range: Interval,
  chosen: Int32Array,
  rows: PredictionRows,
  answers: RowAnswers,
  request: Request,
): Int32Array {
  const beyond = (tolerance: number, some: Int32Array): Int32Array => {
    const f = rowFunctions(scaleFor(range).of(expr), rows, request.solution, rows.frame.sample(some));
    const { likelihood, curvature } = deltaErrors({ on: () => f, isLinear: false }, some.length, request);
    return some.filter((_, i) => !(likelihood[i] + curvature[i] <= tolerance));
  };
  if (chosen.length > 8 * STRETCHES) {
    const doubtful = beyond(MARGIN * DELTA_TOLERANCE, extremeRows(chosen, range, answers));
    if (!doubtful.length) return doubtful;
  }
  return beyond(DELTA_TOLERANCE, chosen);
}

/** The rows of a shape that are in a state and have a standard error. */
export function measuredRows({ members }: RowShape, { state, se }: RowAnswers, wanted: State): Int32Array {
  const code = stateCode(wanted);
  const found = new Int32Array(members?.length ?? state.length);
  let count = 0;
  for (let i = 0; i < found.length; i++) {
    const row = members ? members[i] : i;
    if (state[row] === code && se[row] > 0) found[count++] = row;
  }
  return found.subarray(0, count);
}

/** Sets the t limits of the chosen rows, and gives back those whose estimates have rounded to an end of `range`. */
function setTLimits(
  [range, own]: readonly Interval[],
  chosen: Int32Array,
  answers: RowAnswers,
  request: Request,
  linear: LinearModel,
): number[] {
  const { estimate, se, lower, upper, method } = answers;
  const [from, to] = limitsOf(range, [estimate, se], false, { ...request, critical: tCritical(linear, request) });
  const df = degreesOfFreedom(answers);
  const rounded: number[] = [];
  for (let i = 0; i < chosen.length; i++) {
    const row = chosen[i];
    if (!(estimate[row] > range.lo && estimate[row] < range.hi)) rounded.push(row);
    lower[row] = Math.max(own.lo, from[row]);
    upper[row] = Math.min(own.hi, to[row]);
    method[row] = "t";
    df[row] = linear.df;
  }
  return rounded;
}

/** `answers` has the limits of `delta-scaled`. It gives back the rows that need correcting. */
export function applyDefaultRule(
  expr: Expr,
  shapes: readonly RowShape[],
  rows: PredictionRows,
  answers: RowAnswers,
  request: Request,
): number[] {
  const own = ownCorrection(request, effectsIn([expr]).length > 0);
  if (own?.isNeedless()) return [];
  const linear = own ? undefined : linearModelOf(request.solution);
  const range = linear && linearRange(expr, linear);
  const doubtful: number[] = [];
  for (const shape of shapes) {
    const chosen = measuredRows(shape, answers, "fine");
    let left: Iterable<number> = chosen;
    if (range) left = setTLimits([range, shape.range], chosen, answers, request, linear);
    else if (!own && chosen.length) left = doubtfulRows(expr, shape.range, chosen, rows, answers, request);
    for (const row of left) doubtful.push(row);
  }
  return doubtful.sort((a, b) => a - b);
}
