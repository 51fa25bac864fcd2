import { positionsIn } from "../across/positions.ts";
import { type Expr, ROW, variable } from "../graph/expr.ts";
import { nonNegative } from "../graph/interval.ts";
import { perExpression } from "../graph/walk.ts";
import { newColumn } from "../kernel/tasks.ts";
import { distinctPairs } from "../matrix/sparse/pairs.ts";
import { Pattern } from "../matrix/sparse/pattern.ts";
import type { Frame } from "./frame.ts";

/** The pairs of positions that occur together in two columns, numbered from 0. */
export interface Cells {
  /** Each row's cell. */
  column: Float64Array;
  /** For each of the two columns, its position in each cell. */
  positions: [Int32Array, Int32Array];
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
export const crossed = (a: Expr, b: Expr): Expr => (a.id < b.id ? crossings(a)(b) : crossings(b)(a));

/** The two columns behind a variable that `crossed` made. */
export const crossedParts = (cell: Expr): readonly Expr[] | undefined => parts.get(cell);

/** In the order of a pattern's entries, where the factor with more levels has the columns. */
export function findCells(columns: readonly Float64Array[]): Cells {
  const [outer, inner] = columns.map(positionsIn);
  const [major, minor] = inner.count > outer.count ? [inner, outer] : [outer, inner];
  const column = newColumn(outer.whole.length);
  const { firsts, seconds } = distinctPairs(major.whole, minor.whole, major.count, column);
  return { column, positions: major === outer ? [firsts, seconds] : [seconds, firsts] };
}

/** A function of two arrays that is worked out once for each pair. */
function perPair<Rest extends unknown[]>(
  find: (a: Int32Array, b: Int32Array, ...rest: Rest) => Int32Array,
): (a: Int32Array, b: Int32Array, ...rest: Rest) => Int32Array {
  const known = new WeakMap<Int32Array, WeakMap<Int32Array, Int32Array>>();
  return (a, b, ...rest) => {
    const own = known.get(a) ?? new WeakMap();
    if (!own.has(b)) known.set(a, own.set(b, find(a, b, ...rest)));
    return own.get(b) as Int32Array;
  };
}

const lookedUp = perPair((levels, table) => {
  const positions = new Int32Array(levels.length);
  for (let cell = 0; cell < levels.length; cell++) positions[cell] = table[levels[cell]];
  return positions;
});

/** A gathered parameter's position in θ at each value of `index`, which is its own or a crossing of it. `table` has them for its own. */
export function positionsBy(frame: Frame, index: Expr, gathered: Expr, table: Int32Array): Int32Array {
  const levels = frame.cells(index)?.positions[crossedParts(index)?.indexOf(gathered.index as Expr) ?? 0];
  return levels ? lookedUp(levels, table) : table;
}

/** The pattern's entry at each pair of those positions, which belong to one layout and so to one pattern. */
export const entriesOf: (firsts: Int32Array, seconds: Int32Array, pattern: Pattern) => Int32Array = perPair(
  (firsts, seconds, pattern: Pattern) => pattern.entriesAt(firsts, seconds),
);

/** Writes the pairs of two free positions from `from` on, the lesser first, and gives where they end. */
function appendPairs(a: Int32Array, b: Int32Array, columns: Int32Array, rows: Int32Array, from: number): number {
  let count = from;
  for (let k = 0; k < a.length; k++) {
    const column = Math.min(a[k], b[k]);
    if (column < 0 || a[k] === b[k]) continue;
    columns[count] = column;
    rows[count++] = a[k] + b[k] - column;
  }
  return count;
}

/** The entries among the first `size` positions that rows can make, which read these gathered parameters. */
export function patternOf(frame: Frame, size: number, tables: ReadonlyMap<Expr, Int32Array>): Pattern {
  const gathers = [...tables];
  const pairs = gathers.flatMap((a, k) =>
    gathers.slice(0, k).map((b) => {
      const [first, second] = [a[0].index, b[0].index] as Expr[];
      return [a, b].map(([gathered, table]) =>
        positionsBy(frame, first === second ? first : crossed(first, second), gathered, table),
      );
    }),
  );
  const most = pairs.reduce((sum, [{ length }]) => sum + length, 0);
  const [columns, rows] = [new Int32Array(most), new Int32Array(most)];
  const count = pairs.reduce((from, [a, b]) => appendPairs(a, b, columns, rows, from), 0);
  return Pattern.of(size, columns.subarray(0, count), rows.subarray(0, count));
}
