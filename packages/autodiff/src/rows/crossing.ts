import { positionsIn } from "../across/positions.ts";
import { type Expr, ROW, variable } from "../graph/expr.ts";
import { nonNegative } from "../graph/interval.ts";
import { perExpression } from "../graph/walk.ts";
import { newColumn } from "../kernel/tasks.ts";
import { requireRoom } from "../matrix/symmetric-matrix.ts";

/** The pairs of positions that occur together in two columns, numbered from 0. */
export interface Cells {
  /** Each row's cell. */
  column: Float64Array;
  /** For each of the two columns, its position in each cell. */
  positions: [number[], number[]];
}

const parts = new WeakMap<Expr, readonly Expr[]>();

const crossings = perExpression((outer) =>
  perExpression((inner) => {
    const cell = variable("cell", nonNegative, ROW);
    parts.set(cell, [outer, inner]);
    return cell;
  }),
);

/** A variable for each row's cell, which any frame can work out from the two columns of positions. */
export const crossed = (outer: Expr, inner: Expr): Expr => crossings(outer)(inner);

/** The two columns behind a variable that `crossed` made. */
export const crossedParts = (cell: Expr): readonly Expr[] | undefined => parts.get(cell);

export function findCells([outer, inner]: readonly Float64Array[]): Cells {
  const width = positionsIn(inner).count;
  // The Hessian has an entry for every pair anyway, so a full table of them is affordable for a moment.
  const counted = new Int32Array(requireRoom(positionsIn(outer).count * width));
  const cells: Cells = { column: newColumn(outer.length), positions: [[], []] };
  for (let row = 0; row < outer.length; row++) {
    const pair = outer[row] * width + inner[row];
    if (!counted[pair]) {
      cells.positions[0].push(outer[row]);
      counted[pair] = cells.positions[1].push(inner[row]);
    }
    cells.column[row] = counted[pair] - 1;
  }
  return cells;
}
