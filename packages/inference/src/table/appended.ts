import { newColumn } from "@thetahat/autodiff";
import type { Columns } from "./columns.ts";
import { findLevel } from "./labels.ts";
import type { Column, Table } from "./table.ts";

function appendedColumn(name: string, first: Columns, added: Columns, isAdded: boolean): Column {
  const cells = newColumn(first.rows + added.rows).fill(Number.NaN);
  const own = first.has(name) ? first.raw(name) : added.isText(name) ? { codes: [], levels: [] } : [];
  if (!("codes" in own)) {
    cells.set(own);
    if (isAdded) cells.set(added.numbers(name), first.rows);
    return cells;
  }
  const levels: string[] = [...own.levels];
  cells.set(own.codes);
  if (isAdded) {
    const more = added.labels(name);
    const exact = new Map(levels.map((label, code) => [label, code]));
    const codes = more.levels.map((label) => exact.get(label) ?? findLevel(own.levels, label));
    for (const [k, label] of more.levels.entries()) if (codes[k] < 0) codes[k] = levels.push(label) - 1;
    for (let row = 0; row < added.rows; row++) cells[first.rows + row] = codes[more.codes[row]];
  }
  return { codes: cells, levels };
}

/** One table's rows and then another's, whose levels keep the first's codes. The added rows may lack the `optional` columns. */
export const appended = (first: Columns, added: Columns, optional: readonly string[] = []): Table => ({
  names: [...new Set([...first.names, ...added.names])],
  rows: first.rows + added.rows,
  column: (name) => appendedColumn(name, first, added, added.has(name) || !optional.includes(name)),
  lineOf: (row) => (row < first.rows ? first.table.lineOf(row) : added.table.lineOf(row - first.rows)),
});
