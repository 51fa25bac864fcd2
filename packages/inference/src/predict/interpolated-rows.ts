/** Corrected limits for more rows than can be answered one by one. In standard errors, they vary slowly from row to row. */

import { type Interval, reals, unitVector } from "@thetahat/autodiff";
import { correctedLimits } from "../intervals/auto.ts";
import type { MethodLabel } from "../intervals/estimate.ts";
import type { Functions } from "../intervals/functions.ts";
import type { Request } from "../intervals/method.ts";
import { scaleFor } from "../intervals/scale.ts";
import type { Solution } from "../likelihood/solution.ts";
import { type Formula, isJoint, keyOf, rowInputsOf } from "../model/prediction/restate.ts";
import type { PredictionRows } from "../model/prediction/rows.ts";
import { approximate } from "../numerics/piecewise-linear.ts";
import { afterStep } from "../optimise/objective.ts";
import { degreesOfFreedom, limitsOf, type RowAnswers } from "./row-intervals.ts";
import { rowFunctions } from "./row-variance.ts";
import { answerIndividually, differentRows } from "./single-rows.ts";

/** The error that is aimed at, in standard errors. */
const TOLERANCE = 0.02;
/** With more columns than this, a fit in them all would use up the rows that can be answered. */
const MOST_INPUTS = 12;

/**
 * What tells rows apart where their own cells do not, as in a recursion: each one's slope along every axis of the
 * confidence ellipsoid, and the sum of its curvatures along them, in standard errors.
 */
function responsesToSteps(f: Functions, centre: Float64Array, se: Float64Array, solution: Solution): Float64Array[] {
  const { theta, factor, held } = solution.maximum;
  const axes = [...theta.keys()].filter((k) => !held[k]);
  if (axes.length > MOST_INPUTS) return [];
  const curvature = new Float64Array(se.length);
  const slopes = axes.map((k) => {
    const step = factor.backward(unitVector(theta.length, k));
    const [ahead, behind] = [1, -1].map((share) =>
      f.valuesAt(afterStep(solution.likelihood.objective, theta, step, share)),
    );
    for (let i = 0; i < se.length; i++) curvature[i] += (ahead[i] + behind[i] - 2 * centre[i]) / se[i];
    return se.map((own, i) => (ahead[i] - behind[i]) / (2 * own));
  });
  return [curvature, ...slopes];
}

/**
 * Sets the limits of the chosen rows, and returns the error in standard errors. A limit is interpolated as the arctangent
 * of its distance from the estimate in delta half-widths, which is finite even where the limit is not.
 */
export function interpolateRows(
  formula: Formula,
  range: Interval,
  chosen: Int32Array,
  rows: PredictionRows,
  answers: RowAnswers,
  request: Request,
  budget: number,
): number {
  const { solution, critical } = request;
  const scale = scaleFor(range);
  const scaled = { ...formula, value: scale.of(formula.value), range: reals };
  const frame = rows.frame.sample(chosen);
  const f = rowFunctions(scaled.value, rows, solution, frame);
  const [se, centre] = [f.variances(solution.covariance).map(Math.sqrt), f.values()] as Float64Array[];
  const inputs = rowInputsOf(formula.value);
  const describing = inputs.some(isJoint)
    ? responsesToSteps(f, centre, se, solution)
    : inputs.length > MOST_INPUTS
      ? []
      : frame.columns(inputs.map(keyOf));
  const coordinates = [centre.map((x, i) => x / se[i]), se.map(Math.log), ...describing].map((column) =>
    column.map((x) => (Number.isFinite(x) ? x : 0)),
  );
  const methods = new Map<MethodLabel, number>();
  const evaluate = (points: readonly number[]): number[][] => {
    const some = points.map((i) => chosen[i]);
    const groups = differentRows(scaled, rows, some, Infinity) ?? [];
    const found = answerIndividually(scaled, rows, groups, request, correctedLimits).answers;
    return points.map((i) => {
      const { row } = found[groups.findIndex(({ members }) => members.includes(chosen[i]))];
      if (row.lower !== null) methods.set(row.method, (methods.get(row.method) ?? 0) + 1);
      const angles = [row.lower, row.upper].map((x) => Math.atan(((x ?? Number.NaN) - centre[i]) / (critical * se[i])));
      return [...angles, Math.log((row.se ?? se[i]) / se[i]), 1 / (row.df ?? Infinity)];
    });
  };
  // The arctangent's slope is ½ at the delta limits.
  const perSe = 1 / (2 * critical);
  const { values, error } = approximate({ coordinates, evaluate, checked: 2, tolerance: TOLERANCE * perSe, budget });
  const [from, to] = values.slice(0, 2).map((angles) => {
    const limits = angles.map((angle, i) =>
      Math.abs(angle) > Math.PI / 2 - TOLERANCE * perSe
        ? angle * Infinity
        : centre[i] + critical * se[i] * Math.tan(angle),
    );
    return limitsOf(range, [limits, new Float64Array(limits.length)], true, request)[0];
  });
  const [usual] = [...methods].sort((a, b) => b[1] - a[1])[0] ?? [];
  const [logRatios, perDf] = values.slice(2);
  for (let i = 0; i < chosen.length; i++) {
    const row = chosen[i];
    if (!(from[i] <= to[i])) continue;
    answers.lower[row] = from[i];
    answers.upper[row] = to[i];
    answers.se[row] *= Math.exp(logRatios[i]);
    answers.method[row] = usual === "delta" ? scale.method : usual;
    answers.state[row] = 0;
    if (perDf[i] > 0) degreesOfFreedom(answers)[row] = 1 / perDf[i];
  }
  return error / perSe;
}
