/** Some of a table's rows, as a table. */
import { newColumn } from "@thetahat/autodiff";
import { spellings } from "@thetahat/data";
import type { Columns } from "./columns.ts";
import { sortedLevels } from "./labels.ts";
import { type Column, encode, type Table, type TextColumn } from "./table.ts";

/** A column's cells in the order of the given rows. */
export function picked(column: Column, rows: ArrayLike<number>): Column {
  const cells = "codes" in column ? column.codes : column;
  const values = newColumn(rows.length);
  for (let i = 0; i < rows.length; i++) values[i] = cells[rows[i]];
  return "codes" in column ? { codes: values, levels: column.levels } : values;
}

/** The rows of each level, with the levels in order. A row with a missing label is in none. */
export function rowsByLevel({ codes, levels }: TextColumn): [label: string, rows: number[]][] {
  const rows = new Map(sortedLevels(levels).map((label): [string, number[]] => [label, []]));
  for (let row = 0; row < codes.length; row++) rows.get(levels[codes[row]])?.push(row);
  return [...rows];
}

/** The rows as a file of their own would give them, with only their own levels, at a cost that the other rows do not raise. */
export function partOf(whole: Columns, rows: readonly number[]): Table {
  const ownLabels = ({ codes, levels }: TextColumn): TextColumn =>
    encode(
      rows.length,
      (i) => (Number.isNaN(codes[rows[i]]) ? undefined : codes[rows[i]]),
      (code) => levels[code],
    );
  const column = (name: string): Column => {
    const all = whole.stored(name);
    if ("codes" in all) return ownLabels(all);
    const numbers = picked(all, rows);
    if (spellings.has(all)) spellings.set(numbers, () => ownLabels(whole.labels(name)));
    return numbers;
  };
  const lineOf = (row: number): number | undefined => whole.table.lineOf(rows[row]);
  const { names, isUnordered } = whole.table;
  const copies = whole.table.copies && (picked(whole.table.copies, rows) as Float64Array);
  return { names, rows: rows.length, column, lineOf, origin: { whole, rows }, copies, isUnordered };
}
