import type { RowGroups } from "@thetahat/autodiff";
import { InputError, type Refusal } from "@thetahat/parser";
import type { Dataset } from "../../model/dataset.ts";

/** Sets of fitted rows that the user declares to be independent of each other. */
export interface Clusters {
  column: string;
  count: number;
  /** Each row's cluster from 0, or −1 if it is not fitted. */
  ofRow: Int32Array;
  /** Set if the rows are in a database. `ofRow` is then for those in memory. */
  remote?: RowGroups;
}

const missingCluster = (cell: Refusal["cell"]): InputError =>
  new InputError({
    code: "data",
    cell,
    reason: `${cell?.row || cell?.line ? "this" : "a"} row is fitted, but its cluster is missing`,
    hint: "fill the cell in, or leave the row out with `where`",
  });

export function clustersOf({ model, frame: whole, columns }: Dataset, column: string): Clusters {
  const frame = whole.inMemory;
  const weights = frame.column(model.rowWeight);
  const { codes, levels } = columns.labels(column);
  const renumbered = new Int32Array(levels.length).fill(-1);
  const ofRow = new Int32Array(frame.rows).fill(-1);
  let count = 0;
  for (let row = 0; row < frame.rows; row++) {
    if (!(weights[row] > 0)) continue;
    if (Number.isNaN(codes[row])) throw missingCluster(columns.cell(row, column));
    if (renumbered[codes[row]] < 0) renumbered[codes[row]] = count++;
    ofRow[row] = renumbered[codes[row]];
  }
  const remote = whole.remote?.groups(column, model.rowWeight);
  if (!remote) return { column, count, ofRow };
  return {
    column,
    ofRow,
    remote,
    // The scan that sums the clusters' scores counts them too.
    get count(): number {
      if (remote.hasMissing()) throw missingCluster({ column });
      return remote.count();
    },
  };
}

/** What sums of squares over G clusters are multiplied by: G / (G − 1). */
export const clusterCorrection = (clusters?: Clusters): number =>
  clusters ? clusters.count / (clusters.count - 1) : 1;
