/**
 * The corrections see a unit's working rows Z and residuals e only through ZᵀZ and Zᵀe. So a large unit can have as few
 * rows as there are parameters: the columns of the Cholesky factor L of ZᵀZ, with the residuals L⁻¹ Zᵀe.
 */
import {
  Cholesky,
  cutAtPredictors,
  derivative,
  type Expr,
  Frame,
  Jet,
  max,
  mul,
  mulOrZero,
  newColumn,
  ONE,
  RowProgram,
  RowSum,
  siteOf,
  stabilise,
  sumOf,
  unitVector,
  ZERO,
} from "@thetahat/autodiff";
import { cached } from "../../base/cached.ts";
import type { Solution } from "../../likelihood/solution.ts";
import type { Model } from "../../model/model.ts";
import { PIVOT } from "../../optimise/diagnose/maximum.ts";
import type { Partition, WorkingRows } from "./working-rows.ts";
import { LEAST_CURVATURE, workingTerms } from "./working-terms.ts";

/** With fewer rows a unit than this, or than there are parameters, the rows themselves cost less. */
const LEAST_ROWS = 100;

export function isCondensable(
  { likelihood: { data }, maximum }: Solution,
  partition?: Partition,
): partition is Partition {
  const least = Math.max(LEAST_ROWS, data.layout.size);
  const readsOtherRows = data.model.dependence || data.model.scope.names.equations.rows;
  if (!partition || readsOtherRows || maximum.smoothed) return false;
  return partition.remote ? !!partition.remote.frames() : data.frame.rows >= least * partition.count;
}

/** Its gradient is Zᵀe and its Hessian ZᵀZ. Each term is a predictor, with its slope and its curvature. */
function kernelOf(terms: readonly (readonly Expr[])[]): RowSum {
  const { roots, predictors } = cutAtPredictors(terms.map(([predictor]) => predictor));
  const slopes = predictors.map(({ variable }) => roots.map((root) => derivative(root, variable)));
  const first = slopes.map((own) => sumOf(terms.map(([, slope], t) => mulOrZero(slope, own[t]))));
  const second = slopes.map((own, j) =>
    slopes
      .slice(0, j + 1)
      .map((other) => sumOf(terms.map(([, , curvature], t) => mulOrZero(max(curvature, 0), mul(own[t], other[t]))))),
  );
  return new RowSum(predictors, ZERO, { first, second });
}

const graphs = new WeakMap<Model, Expr[][]>();

/** Each unit's rows, as a sample of the frame. A column is sorted by unit in one pass, which is much quicker than gathering each unit's. */
function framesOf(frame: Frame, { count, ofRow }: Partition): Frame[] {
  const starts = new Int32Array(count + 1);
  for (let row = 0; row < ofRow.length; row++) if (ofRow[row] >= 0) starts[ofRow[row] + 1]++;
  for (let unit = 0; unit < count; unit++) starts[unit + 1] += starts[unit];
  const known = new Map<Expr, Float64Array>();
  const sorted = (variable: Expr): Float64Array => {
    const [column, next, result] = [frame.column(variable), starts.slice(), newColumn(starts[count])];
    for (let row = 0; row < ofRow.length; row++) if (ofRow[row] >= 0) result[next[ofRow[row]]++] = column[row];
    return result;
  };
  return Array.from({ length: count }, (_, unit) => {
    const [from, to] = [starts[unit], starts[unit + 1]];
    const source = (variable: Expr): Float64Array => cached(known, variable, () => sorted(variable)).subarray(from, to);
    return new Frame(to - from, source, frame.control, frame);
  });
}

/** Each unit's mean sampling weight, with its rows counted by their weights in the fit. */
function meanSampling(model: Model, units: readonly Frame[]): number[] {
  const terms = workingTerms(model);
  if (terms.every(({ sampling }) => sampling === ONE)) return units.map(() => 1);
  const weighted = sumOf(terms.map(({ weight, sampling }) => mulOrZero(weight, sampling)));
  const program = new RowProgram({ sums: [weighted, sumOf(terms.map(({ weight }) => weight))], once: true });
  return units.map((unit) => {
    const { totals } = unit.run(program);
    return totals[0] / totals[1];
  });
}

export function sumsByUnit(values: Float64Array, { count, ofRow }: Partition): Float64Array {
  const sums = new Float64Array(count);
  for (let row = 0; row < ofRow.length; row++) if (ofRow[row] >= 0 && values[row] > 0) sums[ofRow[row]] += values[row];
  return sums;
}

/** In the order of their units, and not yet whitened. */
export function condensedRows({ likelihood, maximum }: Solution, partition: Partition): Omit<WorkingRows, "whiten"> {
  const { model, frame, layout } = likelihood.data;
  const { theta, held } = maximum;
  const terms = cached(graphs, model, () =>
    workingTerms(model).map(({ predictor, slope, curvature }) => [stabilise(predictor), slope, curvature]),
  );
  const sum = likelihood.compile(terms, kernelOf);
  const point = likelihood.at(theta).inputs;
  // Aggregates are held fixed.
  const sources = sum.inputs.map((input) => (input.op || input.index ? -1 : layout.positionOf(input)));
  const levels = maximum.iterate.hessian.lead;
  const width = layout.size - levels;
  const rows: { unit: number; level: number; atLevel: number; others: Float64Array; residual: number }[] = [];
  const units = partition.remote?.frames() ?? framesOf(frame, partition);
  for (const [unit, own] of units.entries()) {
    const jet = new Jet({ size: layout.size, lead: levels }, 2);
    sum.addTo(jet, siteOf(point, own, layout), sources);
    const { gradient, hessian } = jet;
    for (const [i, slope] of gradient.entries())
      if (slope) hessian.add(i, i, LEAST_CURVATURE * Math.abs(maximum.iterate.jet.hessian.diagonal(i)));
    const factor = new Cholesky(hessian, { omit: held, tolerance: PIVOT.linear });
    // A sample's totals are scaled up to all the rows.
    const scale = Math.sqrt(own.rows / frame.rows);
    for (const [position, residual] of factor.forward(gradient).entries()) {
      if (!factor.includes(position)) continue;
      const column = hessian.times(factor.backward(unitVector(layout.size, position)));
      for (let i = 0; i < column.length; i++) column[i] *= held[i] ? 0 : scale;
      const [level, atLevel] = position < levels ? [position, column[position]] : [0, 0];
      rows.push({ unit, level, atLevel, others: column.slice(levels), residual: scale * residual });
    }
  }
  const sampling = meanSampling(model, units);
  const entries = new Float64Array(rows.length * width);
  for (const [i, { others }] of rows.entries()) entries.set(others, i * width);
  return {
    count: rows.length,
    levels,
    width,
    level: Int32Array.from(rows, ({ level }) => level),
    atLevel: Float64Array.from(rows, ({ atLevel }) => atLevel),
    entries,
    residual: Float64Array.from(rows, ({ residual }) => residual),
    unit: Int32Array.from(rows, ({ unit }) => unit),
    copies: new Float64Array(rows.length).fill(1),
    sampling: Float64Array.from(rows, ({ unit }) => sampling[unit]),
  };
}
