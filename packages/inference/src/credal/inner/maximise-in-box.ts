/** Maximises each unit when several parameters vary. Clamping them one by one would be wrong, as they trade off. */
import { Cholesky, type Point, SymmetricMatrix } from "@thetahat/autodiff";
import { type CredalProblem, curvatureAt } from "../problem/problem.ts";
import type { UnitSet } from "../problem/unit-set.ts";
import { AT_LOWER, INSIDE } from "../problem/unit-term.ts";
import { type InnerResult, isCollapsed, LAST_STEP, MARGIN, STEP_ROUNDING } from "./maximise-units.ts";

const MOST_PASSES = 200;
/** Backtracking gives up at a step of this many resolutions. */
const SHORTEST_STEP = 1e-13;
/** A relative fall in a unit's log-likelihood that is not rounding, and rejects the step. */
const REAL_FALL = 1e-10;

/** The curvatures with enough taken from their diagonal to make the model concave. */
function madeConcave(curvatures: SymmetricMatrix, slopes: Float64Array, resolutions: number[]): SymmetricMatrix {
  let gross = 1e-200;
  for (const [a, resolution] of resolutions.entries())
    gross = gross + Math.abs(curvatures.diagonal(a)) * resolution ** 2 + 1e-6 * Math.abs(slopes[a]) * resolution;
  for (let share = 1e-11; ; share *= share < 1e-3 ? 1e4 : 3) {
    const shift = resolutions.map((resolution) => (share * gross) / resolution ** 2);
    if (share < 1e6 && new Cholesky(curvatures, { negate: true, shift }).weak.length) continue;
    const concave = curvatures.clone();
    for (const [a, amount] of shift.entries()) concave.add(a, a, -amount);
    return concave;
  }
}

/** The maximum of gᵀs + ½ sᵀHs for s in a box, by active sets, with the side that holds each coordinate. */
function boxStep(
  slopes: Float64Array,
  curvatures: SymmetricMatrix,
  [below, above]: readonly number[][],
  resolutions: readonly number[],
): { step: Float64Array; held: Float64Array } {
  const step = new Float64Array(slopes.length);
  const held = slopes.map((g, a) => (below[a] === 0 && g <= 0 ? -1 : above[a] === 0 && g >= 0 ? 1 : 0));
  const slopesNow = (): Float64Array => curvatures.times(step).map((change, a) => slopes[a] + change);
  for (let round = 0; round < 6 * slopes.length; round++) {
    const move = new Cholesky(curvatures, { negate: true, omit: held }).solve(slopesNow());
    let [share, blocked] = [1, -1];
    move.forEach((s, a) => {
      const allowed = ((s > 0 ? above[a] : below[a]) - step[a]) / s;
      if (s !== 0 && allowed < share) [share, blocked] = [allowed, a];
    });
    for (let a = 0; a < step.length; a++) step[a] += share * move[a];
    if (blocked >= 0) {
      held[blocked] = Math.sign(move[blocked]);
      continue;
    }
    const now = slopesNow();
    const inwards = held.findIndex((side, a) => below[a] < above[a] && side * now[a] < 0);
    if (inwards < 0) {
      held.forEach((side, a) => {
        if (below[a] === above[a]) held[a] = Math.sign(now[a]) || AT_LOWER;
        else if (side * now[a] <= -MARGIN * resolutions[a] * curvatures.diagonal(a)) held[a] = INSIDE;
      });
      break;
    }
    held[inwards] = INSIDE;
  }
  return { step, held };
}

/** Takes each unit to the mode that its values lead to within a box: Newton's method, with backtracking. */
export function maximiseInBox({ axes }: CredalProblem, set: UnitSet, point: Point, ends: Float64Array): InnerResult {
  const { count, values, sides } = set;
  const resolutions = axes.map(({ resolution }) => resolution);
  const inner = { collapsed: false, hasTie: false };
  const bases = values.map((column) => column.slice());
  const logLiks = new Float64Array(count).fill(-Infinity);
  const done = new Uint8Array(count);
  const backtrack = (i: number): boolean => {
    for (const [a, column] of values.entries()) column[i] = bases[a][i] + 0.3 * (column[i] - bases[a][i]);
    return values.every((column, a) => Math.abs(column[i] - bases[a][i]) <= SHORTEST_STEP * resolutions[a]);
  };
  const advance = (i: number, results: readonly Float64Array[], pass: number): boolean => {
    const slopes = Float64Array.from(axes, (_, a) => results[1 + a][i]);
    const curvatures = new SymmetricMatrix(axes.length);
    for (let a = 0; a < axes.length; a++)
      for (let b = 0; b <= a; b++) curvatures.add(a, b, results[curvatureAt(axes.length, a, b)][i]);
    const logLik = results[0][i];
    const isUsable = Number.isFinite(logLik) && slopes.every(Number.isFinite) && curvatures.data.every(Number.isFinite);
    if (!isUsable || logLik < logLiks[i] - REAL_FALL * (1 + Math.abs(logLik))) return backtrack(i);
    logLiks[i] = logLik;
    const x = values.map((column) => column[i]);
    const box = [axes.map(({ lower }, a) => ends[lower] - x[a]), axes.map(({ upper }, a) => ends[upper] - x[a])];
    const { step, held } = boxStep(slopes, madeConcave(curvatures, slopes, resolutions), box, resolutions);
    let isLast = true;
    axes.forEach(({ lower, upper }, a) => {
      const curvature = Math.abs(curvatures.diagonal(a));
      const size = Math.min(resolutions[a], curvature ** -0.5);
      isLast &&= Math.abs(step[a]) <= LAST_STEP * size + STEP_ROUNDING * Math.abs(x[a]);
      bases[a][i] = x[a];
      sides[a][i] = held[a];
      const next = held[a] ? ends[held[a] < 0 ? lower : upper] : x[a] + step[a];
      values[a][i] = Math.max(ends[lower], Math.min(ends[upper], next));
      if (isLast || pass === MOST_PASSES - 1) inner.collapsed ||= isCollapsed(curvature, x[a], resolutions[a]);
    });
    return isLast;
  };
  for (let pass = 0; pass < MOST_PASSES && done.includes(0); pass++) {
    const results = set.probe(point);
    for (let i = 0; i < count; i++) if (!done[i]) done[i] = +advance(i, results, pass);
  }
  return inner;
}
