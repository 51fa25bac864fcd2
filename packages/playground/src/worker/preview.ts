import type { Table } from "@thetahat/data";
import { summariseColumn } from "@thetahat/inference";
import { problemOf } from "../problem.ts";
import type { ColumnPreview, Preview } from "../protocol.ts";

const HEAD_ROWS = 4;
const HEAD_COLUMNS = 100;

function columnPreview(table: Table, name: string): ColumnPreview {
  const { badCell, ...summary } = summariseColumn(table, name);
  const column = summary.kind === "unreadable" ? undefined : table.column(name);
  const cell = (row: number): string => {
    if (!column) return "?";
    return "codes" in column ? (column.levels[column.codes[row]] ?? "NA") : String(column[row]).replace("NaN", "NA");
  };
  const head = Array.from({ length: Math.min(HEAD_ROWS, table.rows) }, (_, row) => cell(row));
  return { ...summary, name, head, badCell: badCell && problemOf(badCell) };
}

export function previewOf(table: Table): Preview {
  const { names, rows, sheet } = table;
  return { names, rows, sheet, columns: names.slice(0, HEAD_COLUMNS).map((name) => columnPreview(table, name)) };
}
