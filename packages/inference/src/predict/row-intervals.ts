/** The delta method for all rows at once. It marks the rows that it cannot answer, by the same tests as `assess`. */
import { type Expr, newColumn, stabilise } from "@thetahat/autodiff";
import type { Request } from "../intervals/method.ts";
import type { Solution } from "../likelihood/solution.ts";
import type { PredictionRows } from "../model/prediction/rows.ts";
import { type Flatness, insidePoint } from "../optimise/diagnose/maximum.ts";
import { RowFunction } from "./row-variance.ts";

/** What stands in a row's way. `singly`: it must be answered by itself, as a report is. */
export const states = ["fine", "missing", "aliased", "divergent", "unbounded", "undefined", "singly"] as const;
export type State = (typeof states)[number];
export const stateCode = (state: State): number => states.indexOf(state);

/** NaN marks what has no value. */
export interface RowAnswers {
  estimate: Float64Array;
  se: Float64Array;
  lower: Float64Array;
  upper: Float64Array;
  method: string[];
  /** Places in `states`. */
  state: Uint8Array;
}

export const functionOf = (expr: Expr, rows: PredictionRows, { likelihood, maximum }: Solution): RowFunction =>
  likelihood.compile(
    stabilise(rows.space.restate(expr, rows.adapt)),
    (graph) => new RowFunction(graph, rows, maximum.theta),
  );

function markFlats(f: RowFunction, modelVariance: Float64Array, flats: readonly Flatness[], state: Uint8Array): void {
  const value = f.value();
  const lastOfAll = (flat: Flatness): number => +(flat.cause === "degenerate");
  for (const { cause, directions, elsewhere } of flats.toSorted((a, b) => lastOfAll(a) - lastOfAll(b))) {
    const code = stateCode(cause === "degenerate" ? "singly" : cause);
    const [squares, other] = [f.squaredSlopes(directions), elsewhere ? f.valueAt(elsewhere.theta) : value];
    for (let row = 0; row < state.length; row++) {
      if (state[row] || Number.isNaN(value[row])) continue;
      const se = Math.sqrt(modelVariance[row]) + 1e-12 * Math.abs(value[row]) || 0;
      const allowed = cause === "unbounded" ? 0 : 1e-3 * se;
      if (!(squares[row] <= allowed ** 2 && Math.abs(other[row] - value[row]) <= 1e-2 * se)) state[row] = code;
    }
  }
}

/** Turns the variances into standard errors, and marks the rows that have none. */
function markObstacles(
  { estimate, se, state }: RowAnswers,
  modelVariance: Float64Array,
  inside: Float64Array,
  isDelta: boolean,
): void {
  const [singly, noValue] = [stateCode("singly"), stateCode("undefined")];
  for (let row = 0; row < state.length; row++) {
    const x = estimate[row];
    const variance = se[row];
    // A robust variance far below the model's may be only the rounding in rows that are fitted exactly.
    const isMeasured = Number.isFinite(x + modelVariance[row]) && variance >= 1e-10 * modelVariance[row];
    if (!(isMeasured && (inside[row] === x || (isDelta && variance > 0))))
      state[row] ||= Number.isNaN(x) ? noValue : singly;
    se[row] = Math.sqrt(variance);
  }
}

/** Estimates and standard errors. The limits and methods are yet to be filled in. */
export function assessRows(
  expr: Expr,
  rows: PredictionRows,
  state: Uint8Array,
  { solution, options }: Request,
): RowAnswers {
  const { maximum, covariance, observed } = solution;
  const f = functionOf(expr, rows, solution);
  const modelVariance = f.variance(observed);
  const se = covariance === observed ? modelVariance : f.variance(covariance);
  const estimate = f.value();
  const count = state.length;
  const answers = { estimate, se, lower: newColumn(count), upper: newColumn(count), method: new Array(count), state };
  markFlats(f, modelVariance, maximum.flats, state);
  // A group's effect has no profile to turn to on a boundary.
  const inside =
    maximum.boundaries.length && !rows.space.hasEffects ? f.valueAt(insidePoint(solution.maximum)) : estimate;
  markObstacles(answers, modelVariance, inside, options.method === "delta");
  return answers;
}
