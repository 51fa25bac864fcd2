/** The correction of the sandwich for any function of one fit, at a cost that is linear in its rows and levels. */

import { type Expr, inputsOf, lazy, unitVector } from "@thetahat/autodiff";
import { cached } from "../../base/cached.ts";
import type { Covariance } from "../../likelihood/covariance/covariance.ts";
import { rowDependence, tiesOf } from "../../likelihood/likelihood.ts";
import type { Solution } from "../../likelihood/solution.ts";
import type { Dataset } from "../../model/dataset.ts";
import { freePositions } from "../../optimise/diagnose/maximum.ts";
import { type Adjusted, type Correction, Leverage } from "./bell-mccaffrey.ts";
import { isCondensable } from "./condensed-rows.ts";
import { type Partition, type WorkingRows, workingRows } from "./working-rows.ts";
import { workingTerms } from "./working-terms.ts";

/** Past this many levels, each is corrected from its own rows and not from all. */
export const MOST_EXACT_LEVELS = 50;
/** Past this many numbers the working rows are not stored, and the correction is made from counts. */
const MOST_ENTRIES = 2 ** 26;

/** A number stands for the gradient of that entry of θ. `serves` says whether a correction is too small to matter. One that is may be given only roughly. */
export type Corrector = (gradient: Float64Array | number, serves: (correction: Correction) => boolean) => Correction;

/** The units that the sandwich sums over, unless they are the rows. */
export const partitionOf = ({ clusters, likelihood: { units } }: Solution): Partition | undefined =>
  clusters ?? ("why" in units || !units.ofRow ? undefined : { count: units.count, ofRow: units.ofRow });

const spanning = new WeakMap<Int32Array, number>();

/** How many parameters are not levels whose rows all lie in one cluster. */
const countSpanning = ({ model, layout, frame }: Dataset, { ofRow }: Partition): number =>
  cached(spanning, ofRow, () => {
    const clusterOf = new Int32Array(layout.size).fill(-1);
    for (const gather of inputsOf([model.rowTerm]).filter(({ index }) => index)) {
      const [table, codes] = [layout.tableOf(gather), frame.inMemory.column(gather.index as Expr)];
      for (let row = 0; row < ofRow.length; row++) {
        const position = table[codes[row]];
        if (position >= 0 && ofRow[row] >= 0 && clusterOf[position] !== ofRow[row])
          clusterOf[position] = clusterOf[position] === -1 ? ofRow[row] : -2;
      }
    }
    return clusterOf.filter((cluster) => cluster < 0).length;
  });

/** As if all units had equal leverage: CR1 with t on the units less one, or HC1 with t on the residual count. */
export function countCorrection({ clusters, likelihood: { units, data }, maximum }: Solution): Correction {
  const { count = 0 } = clusters ?? ("why" in units ? {} : units);
  const df = Math.max(1, count - (clusters ? 1 : freePositions(maximum.held).length));
  if (!clusters || !data.layout.pattern || !data.hasRows || "why" in units) return { inflation: count / df, df };
  // Thousands of levels that span clusters shrink the residuals, as that many coefficients do.
  const residual = Math.max(1, units.count - countSpanning(data, clusters));
  return { inflation: ((count / df) * (units.count - 1)) / residual, df };
}

/** Whether the rows depend on each other with neither groups nor terms of their own to measure leverage by. */
export const lacksRowTerms = (solution: Solution): boolean =>
  !!rowDependence(solution.likelihood) && !tiesOf(solution.likelihood) && !partitionOf(solution);

/** Whether the model gives working rows for its units. */
export function hasWorkingRows(solution: Solution): boolean {
  const { likelihood, maximum } = solution;
  const { model, frame, layout } = likelihood.data;
  const entries = workingTerms(model).length * frame.inMemory.rows * (layout.size - maximum.iterate.hessian.lead);
  const partition = partitionOf(solution);
  if (isCondensable(solution, partition))
    return !layout.pattern || partition.count * layout.size * (layout.size - layout.lead) <= MOST_ENTRIES;
  return entries <= MOST_ENTRIES && !lacksRowTerms(solution);
}

/** For each level, the problem of its own rows with no other parameter. */
function levelProblems(rows: WorkingRows): (level: number) => WorkingRows {
  const members = Array.from({ length: rows.levels }, (): number[] => []);
  for (let i = 0; i < rows.count; i++) if (rows.atLevel[i]) members[rows.level[i]].push(i);
  return (level) => {
    const own = members[level];
    const [atLevel, residual, copies, sampling] = [rows.atLevel, rows.residual, rows.copies, rows.sampling].map(
      (column) => Float64Array.from(own, (i) => column[i]),
    );
    const unit = Int32Array.from(own, (i) => rows.unit[i]);
    const shape = { count: own.length, levels: 1, width: 0, level: new Int32Array(own.length) };
    return { ...rows, ...shape, atLevel, residual, copies, sampling, unit };
  };
}

/** Independent parts of a variance, each with its expected size, combined by Satterthwaite's rule. */
export function combined(parts: readonly (Correction & { size: number })[]): Correction {
  const usable = parts.filter(({ size, inflation, df }) => size > 0 && inflation > 0 && df > 0);
  const sum = (of: (part: (typeof parts)[number]) => number): number => usable.reduce((a, part) => a + of(part), 0);
  const size = sum((part) => part.size);
  return {
    inflation: size / sum((part) => part.size / part.inflation),
    df: size ** 2 / sum((part) => part.size ** 2 / part.df),
  };
}

function correctorOf(solution: Solution): Corrector {
  const fromCounts = countCorrection(solution);
  if (!hasWorkingRows(solution)) return () => fromCounts;
  const rows = workingRows(solution, partitionOf(solution));
  const { levels, width } = rows;
  const leverage = new Leverage(rows);
  // Rows that depend on each other have other residuals than the working rows, so only their design is used.
  const inflationOf = (sums: Adjusted): number =>
    rowDependence(solution.likelihood) ? sums.expectedInflation : sums.inflation;
  const expected = (sums: Adjusted): Correction => ({ inflation: sums.expectedInflation, df: sums.df() });
  const problemOf = lazy(() => levelProblems(rows));
  const axes = lazy(() =>
    Array.from({ length: width }, (_, j) => expected(leverage.along(unitVector(levels + width, levels + j)))),
  );
  const ofLevel = (level: number): Correction => {
    const v = rows.whiten(unitVector(1 + width, 0), level);
    const own = expected(new Leverage(problemOf()(level)).along(Float64Array.of(1)));
    const { inflation, df } = combined([
      { ...own, size: v[0] ** 2 },
      ...axes().map((axis, j) => ({ ...axis, size: v[1 + j] ** 2 })),
    ]);
    // The parts share their units, which may be few.
    return { inflation, df: Math.min(df, fromCounts.df) };
  };
  const exact = (v: Float64Array, serves: (correction: Correction) => boolean): Correction => {
    const sums = leverage.along(v);
    const rough = { inflation: inflationOf(sums), df: sums.leastDf };
    return serves(rough) ? rough : { ...rough, df: sums.df() };
  };
  return (gradient, serves) => {
    const found =
      typeof gradient === "number" && gradient < levels && levels > MOST_EXACT_LEVELS
        ? ofLevel(gradient)
        : exact(rows.whiten(typeof gradient === "number" ? unitVector(levels + width, gradient) : gradient), serves);
    return found.df > 0 && Number.isFinite(found.inflation + found.df) ? found : fromCounts;
  };
}

const correctors = new WeakMap<Covariance, Corrector>();

export const correctorFor = (solution: Solution): Corrector =>
  cached(correctors, solution.covariance, () => correctorOf(solution));
