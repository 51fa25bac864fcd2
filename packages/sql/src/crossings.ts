/** The cells of two crossed columns of positions, for rows that stay in the database. */
import { type Cells, type Expr, findCells } from "@thetahat/autodiff";
import type { RemoteRows } from "./remote-rows.ts";
import { MOST_JOINT } from "./totals.ts";

export interface Crossing extends Cells {
  cellAt(outer: number, inner: number): number;
}

/** The sample need not have every pair that occurs. If the pairs are few they are all cells, and otherwise a scan lists them. */
export function crossingOf(rows: RemoteRows, parts: readonly Expr[]): Crossing {
  const [outers, inners] = parts.map(rows.positionsOf);
  const writer = rows.writer();
  const pairs =
    outers * inners <= MOST_JOINT
      ? Array.from({ length: outers * inners }, (_, cell) => [Math.floor(cell / inners), cell % inners])
      : rows.scanner.sums(writer, [], writer.terms(parts)).map(({ keys }) => keys.map(Number));
  const { column, positions } = findCells([0, 1].map((k) => Float64Array.from(pairs, (pair) => pair[k])));
  const cells = new Map(pairs.map(([outer, inner], at) => [outer * inners + inner, column[at]]));
  return {
    column: new Float64Array(0),
    positions,
    cellAt: (outer, inner) => cells.get(outer * inners + inner) as number,
  };
}
