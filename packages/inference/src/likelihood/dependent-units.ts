/** The independent pieces of a model whose terms read other rows. */

import { type Expr, type Frame, lazy, positionsIn, variesByRow } from "@thetahat/autodiff";
import { InputError } from "@thetahat/parser";
import type { Dataset } from "../model/dataset.ts";
import type { Across } from "../model/model.ts";
import { sampleRows } from "../model/row-sample.ts";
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
  const [first, ...others] = frame.columns(groups).map(positionsIn);
  if (!others.length && !variesByRow(model.included))
    return { ofRow: first.whole, count: first.count, ends: first.ends };
  const parent = new Int32Array(first.count).map((_, k) => k);
  const root = (k: number): number => {
    let at = k;
    for (; parent[at] !== at; at = parent[at]) parent[at] = parent[parent[at]];
    return at;
  };
  for (const { whole, count } of others) {
    const met = new Int32Array(count).fill(-1);
    for (let row = 0; row < whole.length; row++) {
      if (met[whole[row]] < 0) met[whole[row]] = first.whole[row];
      parent[root(first.whole[row])] = root(met[whole[row]]);
    }
  }
  const included = variesByRow(model.included) ? frame.column(model.included) : undefined;
  const numbers = new Int32Array(first.count).fill(-1);
  const roots = others.length ? parent.map(root) : parent;
  const { whole } = first;
  let count = 0;
  for (let row = 0; row < whole.length; row++) {
    const set = roots[whole[row]];
    if (numbers[set] < 0 && (!included || included[row])) numbers[set] = count++;
  }
  const ofRow = new Int32Array(whole.length);
  for (let row = 0; row < whole.length; row++) ofRow[row] = numbers[roots[whole[row]]];
  return { ofRow, count };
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
    if (!sets || (sets.count < 2 && across.isSequential)) return { ...rows, dependence: why };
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
