import type { Expr } from "../graph/expr.ts";
import type { SymmetricMatrix } from "../matrix/symmetric-matrix.ts";
import type { Frame } from "./frame.ts";
import type { Point } from "./point.ts";

/**
 * Rows that stay in a database. Their frame gives any total, at the cost of a scan, and refuses to give a column.
 * What only guides a search, or asks whether some kind of row occurs, reads `Frame.inMemory`.
 */
export interface RowSource {
  /** A random sample, which also holds every level that occurs, and rows on both sides of each of the model's conditions. */
  readonly inMemory: Frame;
  /** How many rows each of those stands for. */
  readonly weights: Float64Array;
  /** At least about `count` of those rows, with totals that estimate the whole's. */
  sample(count: number): Frame;
  /**
   * The finite values of `x` in rising order, each with its total `frequency`. Neighbours may be merged, but not those at
   * the ranks, counted from 0, that `ranksOf` gives for their number. It takes two scans.
   */
  sorted(x: Expr, frequency: Expr, ranksOf: (count: number) => number[]): [values: Float64Array, counts: Float64Array];
  /** The rows where `counted` is not 0, grouped by a column. */
  groups(column: string, counted: Expr): RowGroups;
}

export interface RowGroups {
  /** Without that of the rows whose cell is missing. */
  count(): number;
  hasMissing(): boolean;
  /** Each group's rows, as a sample of the whole. One scan runs a program for them all. `undefined` if they are too many. */
  frames(): Frame[] | undefined;
  /** Σ s sᵀ, where s is a group's sum of the gradient of `term`, followed by its sum of any `extra` expression. */
  scoreProducts(point: Point, term: Expr, extra?: Expr): SymmetricMatrix;
}
