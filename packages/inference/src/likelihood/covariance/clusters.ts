import { InputError } from "@thetahat/parser";
import type { Dataset } from "../../model/dataset.ts";

/** Sets of fitted rows that the user declares to be independent of each other. */
export interface Clusters {
  column: string;
  count: number;
  /** Each row's cluster from 0, or −1 if it is not fitted. */
  ofRow: Int32Array;
}

export function clustersOf({ model, frame, columns }: Dataset, column: string): Clusters {
  const weights = frame.column(model.rowWeight);
  const { codes, levels } = columns.labels(column);
  const renumbered = new Int32Array(levels.length).fill(-1);
  const ofRow = new Int32Array(frame.rows).fill(-1);
  let count = 0;
  for (let row = 0; row < frame.rows; row++) {
    if (!(weights[row] > 0)) continue;
    if (Number.isNaN(codes[row])) {
      throw new InputError({
        code: "data",
        cell: columns.cell(row, column),
        reason: "this row is fitted, but its cluster is missing",
        hint: "fill the cell in, or leave the row out with `where`",
      });
    }
    if (renumbered[codes[row]] < 0) renumbered[codes[row]] = count++;
    ofRow[row] = renumbered[codes[row]];
  }
  return { column, count, ofRow };
}

/** What sums of squares over G clusters are multiplied by: G / (G − 1). */
export const clusterCorrection = (clusters?: Clusters): number =>
  clusters ? clusters.count / (clusters.count - 1) : 1;
