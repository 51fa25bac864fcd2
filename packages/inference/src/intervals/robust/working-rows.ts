/**
 * The least-squares problem that has a fit's scores and nearly its information: for each row and predictor, the
 * predictor's gradient times √curvature, with the residual slope / √curvature. Curvature between predictors is left
 * out, as its expectation is between a mean and a scale.
 */

import {
  Cholesky,
  type Expr,
  isAggregate,
  isConstant,
  ONE,
  type RowGroups,
  SymmetricMatrix,
  slopesOf,
  stabilise,
  unitVector,
} from "@thetahat/autodiff";
import type { Solution } from "../../likelihood/solution.ts";
import { type Maximum, PIVOT } from "../../optimise/diagnose/maximum.ts";
import { condensedRows, isCondensable } from "./condensed-rows.ts";
import { LEAST_CURVATURE, type WorkingTerm, workingTerms } from "./working-terms.ts";

/** Rows in coordinates in which the information is the identity, so that a row's squared length is its leverage. */
export interface WorkingRows {
  count: number;
  /** How many levels the largest factor has, and how many other coordinates there are. */
  levels: number;
  width: number;
  /** A row has one entry among the levels, which may be 0, and `width` others. */
  level: Int32Array;
  atLevel: Float64Array;
  entries: Float64Array;
  residual: Float64Array;
  /** The rows of a unit lie together. */
  unit: Int32Array;
  /** How many like units the row's unit stands for. */
  copies: Float64Array;
  sampling: Float64Array;
  /** A gradient in θ in these coordinates, the levels first. Both hold only the levels from `first`, as many as fit. */
  whiten(gradient: Float64Array, first?: number): Float64Array;
}

/** Which unit each row of the data is in, or −1. */
export interface Partition {
  count: number;
  ofRow: Int32Array;
  remote?: RowGroups;
}

/** At a kink there is no curvature, and the rows are taken to have equal densities there. */
export const curvatureAt = ({ smoothed }: Maximum, { curvature, weight }: WorkingTerm): Expr =>
  smoothed ? weight : curvature;

export function curvaturesOf({ likelihood, maximum }: Solution, term: WorkingTerm): Float64Array {
  const frame = likelihood.data.frame.inMemory;
  const [values] = likelihood.at(maximum.theta, frame).columns([curvatureAt(maximum, term)]);
  let sum = 0;
  for (let row = 0; row < values.length; row++) if (values[row] > 0) sum += values[row];
  const least = (LEAST_CURVATURE * sum) / values.length;
  const weights = frame.column(term.weight);
  const floored = new Float64Array(values.length);
  for (let row = 0; row < values.length; row++) if (weights[row] > 0) floored[row] = Math.max(values[row] || 0, least);
  return floored;
}

/** Gives each row's slope of a predictor in each free parameter to `add`. Aggregates are held fixed. */
function forEachSlope(
  { likelihood, maximum: { theta, held } }: Solution,
  predictor: Expr,
  add: (position: number, row: number, slope: number) => void,
): void {
  const point = likelihood.at(theta, likelihood.data.frame.inMemory).inputs;
  const { frame, space } = point;
  const { values, designs } = likelihood.compile(stabilise(predictor), slopesOf);
  for (const [j, design] of designs.entries()) {
    const [slopes] = isConstant(values[j]) ? frame.columns([values[j]]) : point.columns([values[j]]);
    for (const { input, column, sign } of design) {
      if (isAggregate(input)) continue;
      const x = frame.column(column);
      const levels = input.index && frame.column(input.index);
      const positions = levels ? space.tableOf(input) : [space.positionOf(input)];
      for (let row = 0; row < x.length; row++) {
        const position = positions[levels ? levels[row] : 0];
        if (position >= 0 && !held[position]) add(position, row, sign * slopes[row] * x[row]);
      }
    }
  }
}

/**
 * The rows in the order of their units, not yet whitened. For a database they are its weighted sample, which has all
 * the rows of a rare kind, and so gives the correction where one is needed.
 */
function weightedRows(solution: Solution, partition: Partition | undefined): Omit<WorkingRows, "whiten"> {
  const { likelihood, maximum } = solution;
  const { model, layout } = likelihood.data;
  const { inMemory: frame, remote } = likelihood.data.frame;
  const terms = workingTerms(model);
  const curvatures = terms.map((term) => curvaturesOf(solution, term));
  const unitOf = (row: number): number => (partition ? partition.ofRow[row] : row);
  const isUsed = (t: number, row: number): boolean => curvatures[t][row] > 0 && unitOf(row) >= 0;
  const next = new Int32Array((partition && !remote ? partition.count : frame.rows) + 1);
  for (const t of terms.keys()) for (let row = 0; row < frame.rows; row++) if (isUsed(t, row)) next[unitOf(row) + 1]++;
  for (let unit = 1; unit < next.length; unit++) next[unit] += next[unit - 1];
  const count = next[next.length - 1];
  const levels = maximum.iterate.hessian.lead;
  const width = layout.size - levels;
  const [level, unit] = [new Int32Array(count), new Int32Array(count)];
  const [atLevel, residual, copies, sampling] = Array.from({ length: 4 }, () => new Float64Array(count));
  const entries = new Float64Array(count * width);
  const frequency = frame.column(partition ? ONE : model.frequency);
  for (const [t, term] of terms.entries()) {
    const [slopes] = likelihood.at(maximum.theta, frame).columns([term.slope]);
    const weights = frame.column(term.sampling);
    const places = new Int32Array(frame.rows).fill(-1);
    const roots = curvatures[t];
    for (let row = 0; row < frame.rows; row++) {
      if (!isUsed(t, row)) continue;
      const i = next[unitOf(row)]++;
      places[row] = i;
      unit[i] = unitOf(row);
      copies[i] = frequency[row];
      sampling[i] = weights[row];
      roots[row] = Math.sqrt(roots[row] / copies[i]);
      residual[i] = slopes[row] / copies[i] / roots[row] || 0;
      if (!remote) continue;
      // A cluster has one count of copies, so there the weight scales the row itself.
      const weight = remote.weights[row];
      if (partition) [roots[row], residual[i]] = [roots[row], residual[i]].map((x) => x * Math.sqrt(weight));
      else copies[i] *= weight;
    }
    forEachSlope(solution, term.predictor, (position, row, slope) => {
      const i = places[row];
      if (i < 0 || !slope) return;
      if (position >= levels) entries[i * width + position - levels] += roots[row] * slope;
      else {
        level[i] = position;
        atLevel[i] += roots[row] * slope;
      }
    });
  }
  return { count, levels, width, level, atLevel, entries, residual, unit, copies, sampling };
}

/** Makes the other columns orthogonal to the levels, and the levels' of length 1. It gives the same map for a gradient. */
function absorbLevels(rows: Omit<WorkingRows, "whiten">): WorkingRows["whiten"] {
  const { count, levels, width, level, atLevel, entries, copies } = rows;
  if (!levels) return (gradient) => gradient.slice();
  const squares = new Float64Array(levels);
  for (let i = 0; i < count; i++) squares[level[i]] += copies[i] * atLevel[i] ** 2;
  const scales = squares.map((square) => (square > 0 ? square ** -0.5 : 0));
  const shares = new Float64Array(levels * width);
  for (let i = 0; i < count; i++) {
    atLevel[i] *= scales[level[i]];
    for (let j = 0; j < width; j++) shares[level[i] * width + j] += copies[i] * atLevel[i] * entries[i * width + j];
  }
  for (let i = 0; i < count; i++)
    for (let j = 0; j < width; j++) entries[i * width + j] -= atLevel[i] * shares[level[i] * width + j];
  return (gradient, first = 0) => {
    const v = gradient.slice();
    const listed = v.length - width;
    for (let l = 0; l < listed; l++) {
      if (!v[l]) continue;
      v[l] *= scales[first + l];
      for (let j = 0; j < width; j++) v[listed + j] -= v[l] * shares[(first + l) * width + j];
    }
    return v;
  };
}

/** Without a partition each row of the data is a unit, or as many as its frequency weight says. */
export function workingRows(solution: Solution, partition?: Partition): WorkingRows {
  const rows = isCondensable(solution, partition)
    ? condensedRows(solution, partition)
    : weightedRows(solution, partition);
  const absorbed = absorbLevels(rows);
  const { count, width, entries, copies } = rows;
  const information = new SymmetricMatrix(width);
  const { data } = information;
  for (let i = 0, at = 0; i < count; i++, at += width)
    for (let j = 0; j < width; j++) {
      const x = copies[i] * entries[at + j];
      if (x !== 0) for (let k = 0; k <= j; k++) data[j * width + k] += x * entries[at + k];
    }
  const factor = new Cholesky(information, { tolerance: PIVOT.general });
  const inverse = Array.from({ length: width }, (_, j) => factor.forward(unitVector(width, j)));
  // L⁻¹ is lower triangular, so a row can be multiplied in place from its end.
  for (let at = 0; at < entries.length; at += width)
    for (let j = width - 1; j >= 0; j--) {
      const x = entries[at + j];
      if (x === 0) continue;
      const column = inverse[j];
      entries[at + j] = x * column[j];
      for (let k = j + 1; k < width; k++) entries[at + k] += x * column[k];
    }
  const whiten = (gradient: Float64Array, first?: number): Float64Array => {
    const v = absorbed(gradient, first);
    v.set(factor.forward(v.subarray(v.length - width)), v.length - width);
    return v;
  };
  return { ...rows, whiten };
}
