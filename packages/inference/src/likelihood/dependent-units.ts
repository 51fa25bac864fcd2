/** The independent pieces of a model whose terms read other rows. */

import { type Expr, type Frame, lazy, positionsIn, variesByRow } from "@thetahat/autodiff";
import { InputError } from "@thetahat/parser";
import type { Dataset } from "../model/dataset.ts";
import type { Across } from "../model/model.ts";
import { sampleRows } from "../model/row-sample.ts";
import { joinedRows } from "../table/derived.ts";
import type { Clusters } from "./covariance/clusters.ts";
import type { Likelihood, Units } from "./likelihood.ts";

/** The sets of rows that the groupings join. */
interface Sets {
  /** Each row's set from 0, or −1 if no row of its set is fitted. */
  ofRow: Int32Array;
  count: number;
  /** Where each ends, if they are known to follow one another. */
  ends?: Int32Array;
}

function joinedSets({ frame, model }: Dataset, groups: readonly Expr[]): Sets {
  const { rows } = frame;
  if (!groups.every(variesByRow)) return { ofRow: new Int32Array(rows), count: 1, ends: Int32Array.of(rows) };
  const keys = frame.columns(groups);
  if (variesByRow(model.included)) return joinedRows(keys, { counted: frame.column(model.included) });
  const { whole, count, ends } = positionsIn(keys[0]);
  return keys.length > 1 ? joinedRows(keys, {}) : { ofRow: whole, count, ends };
}

function refuseSplitUnits(
  { columns }: Dataset,
  unitOf: Int32Array,
  count: number,
  { column, ofRow }: Clusters,
  why: string,
): void {
  const clusterOf = new Int32Array(count).fill(-1);
  for (let row = 0; row < ofRow.length; row++) {
    if (ofRow[row] < 0) continue;
    if (clusterOf[unitOf[row]] < 0) clusterOf[unitOf[row]] = ofRow[row];
    if (clusterOf[unitOf[row]] !== ofRow[row])
      throw new InputError({
        code: "data",
        cell: columns.cell(row, column),
        reason: `the clusters of \`${column}\` are not independent: ${why}, and this row's group has a row in another cluster`,
        hint: "cluster by a column that holds whole groups",
      });
  }
}

/** A sample of whole groups needs this many in all. With fewer, a recursion gives the first rows of each series. */
const MANY_GROUPS = 500;

export class DependentUnits {
  private readonly sets = lazy(() =>
    this.across.groups.length ? joinedSets(this.data, this.across.groups) : undefined,
  );

  constructor(
    private readonly data: Dataset,
    private readonly across: Across,
    private readonly why: string,
  ) {}

  /**
   * The groups or series. In one series the rows serve, since each row's score has mean 0 given the earlier rows, and
   * so is uncorrelated with theirs. In a Cox model they serve through its score residuals.
   */
  units(rows: Units): Likelihood["units"] {
    const { data, across, why } = this;
    const sets = this.sets();
    if (!sets || (sets.count < 2 && across.isSequential)) return Object.assign(rows, { dependence: why });
    if (sets.count < 2) return { why: `${why}, and they are all one group` };
    return {
      kind: "group",
      ...sets,
      dependence: why,
      scoreProducts(theta, clusters) {
        if (clusters) refuseSplitUnits(data, sets.ofRow, sets.count, clusters, why);
        return rows.scoreProducts(theta, clusters ?? { column: "", ...sets });
      },
    };
  }

  /** About `size` rows that read no others. */
  sample(size: number): Frame | undefined {
    const { frame } = this.data;
    const sets = this.sets();
    if (!sets) return frame.sample(sampleRows(frame.rows, size), true);
    const { ofRow, count, ends } = sets;
    if (count < MANY_GROUPS && !this.across.isSequential) return undefined;
    const share = size / frame.rows;
    const rows: number[] = [];
    if (ends) {
      for (const set of count < MANY_GROUPS ? ends.keys() : sampleRows(count, share * count)) {
        const first = ends[set - 1] ?? 0;
        const end = count < MANY_GROUPS ? first + share * (ends[set] - first) : ends[set];
        for (let row = first; row < end; row++) rows.push(row);
      }
      return frame.sample(rows, true);
    }
    const wanted = new Float64Array(count);
    if (count >= MANY_GROUPS) for (const set of sampleRows(count, share * count)) wanted[set] = Infinity;
    else for (let row = 0; row < ofRow.length; row++) wanted[ofRow[row]] += share;
    for (let row = 0; row < ofRow.length; row++) if (wanted[ofRow[row]]-- > 0) rows.push(row);
    return frame.sample(rows, true);
  }
}
