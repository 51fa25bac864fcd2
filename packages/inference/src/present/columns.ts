/** What a model would make of a column, for a preview of the data. */
import { InputError } from "@thetahat/parser";
import { Columns } from "../table/columns.ts";
import { isDateOrTime, wordAmongQuantities } from "../table/quantities.ts";
import type { Table } from "../table/table.ts";

export interface ColumnSummary {
  kind: "numbers" | "dates or times" | "text" | "unreadable";
  missing: number;
  /** The first cell that keeps the column from being read, or from being the numbers that it seems to be. */
  badCell?: InputError;
}

function summaryOf(columns: Columns, name: string): ColumnSummary {
  const column = columns.stored(name);
  let missing = 0;
  for (const value of "codes" in column ? column.codes : column) if (Number.isNaN(value)) missing++;
  if (!("codes" in column && columns.isText(name))) return { kind: "numbers", missing };
  if (column.levels.every(isDateOrTime)) return { kind: "dates or times", missing };
  const word = wordAmongQuantities(column.levels);
  if (word === undefined) return { kind: "text", missing };
  const cell = columns.cell(column.codes.indexOf(column.levels.indexOf(word)), name);
  const reason = `"${word}" is not a number, so the column is read as text`;
  return { kind: "text", missing, badCell: new InputError({ code: "data", cell, reason }) };
}

export function summariseColumn(table: Table, name: string): ColumnSummary {
  try {
    return summaryOf(new Columns(table), name);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { kind: "unreadable", missing: 0, badCell: error };
  }
}
