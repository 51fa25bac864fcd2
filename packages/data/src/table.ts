import { sharedBuffer } from "@thetahat/threads";
import { type CellPlace, dataError, quote } from "./refusal.ts";

export interface TextColumn {
  /** An index into `levels`, or NaN if missing. */
  codes: Float64Array;
  /** In order of first appearance. */
  levels: string[];
}

/** A missing number is NaN. */
export type Column = Float64Array | TextColumn;

export interface Table {
  names: string[];
  rows: number;
  /** Throws whatever is wrong with this one column, so a column that nobody uses troubles nobody. */
  column(name: string): Column;
  /** The line of the file, or row of the sheet, of a row counted from 0. JSON and Parquet have none. */
  lineOf(row: number): number | undefined;
  /** What the reader skipped or assumed. A column adds its own notes when it is first asked for. */
  notes?: string[];
  /** The sheet that was read, if the file is a workbook. */
  sheet?: string;
}

export type DecimalMark = "." | ",";

export interface ReadOptions {
  /** For messages only: the format comes from the content. */
  fileName?: string;
  /** A sheet's name, or its position from 1. */
  sheet?: string;
  /** One character, or `tab` or `space`. */
  delimiter?: string;
  decimal?: DecimalMark;
  /** Further marks for a missing value, in every column. */
  missing?: string[];
  /** Columns that fail this test stay in `names`, but no work is spent on them. */
  wanted?: (name: string) => boolean;
  /** At most this many threads read a long text, under Node. By default, one a core, up to 8. */
  threads?: number;
  /** Is given the names of a workbook's sheets, even if none can then be read. */
  onSheets?: (names: string[]) => void;
  onProgress?: (share: number) => void;
}

/** What typing one column needs to know beyond its cells. */
export interface ColumnContext {
  name: string;
  locate: (row: number) => CellPlace;
  notes: string[];
}

export interface TableSource {
  /** One name for each position; "" where a column has none. */
  header: string[];
  headerLine?: number;
  rows: number;
  notes?: string[];
  lineOf?: (row: number) => number | undefined;
  read(position: number, context: ColumnContext): Column;
}

const SHARED_FROM_ROWS = 4096;

/** Long columns go in shared memory where there is any, so that worker threads can read them with no copy. */
export function allocate(rows: number): Float64Array {
  return rows >= SHARED_FROM_ROWS ? new Float64Array(sharedBuffer(8 * rows)) : new Float64Array(rows);
}

/** A wrapped heading becomes one line, and an accent is spelt as keyboards type it. */
export function cleanName(name: string): string {
  return name.replace(/\s+/g, " ").trim().normalize();
}

export function lazyTable({ header, headerLine, rows, notes = [], lineOf, read }: TableSource): Table {
  if (rows === 0) throw dataError(`the data has no rows${headerLine ? ` below its header on line ${headerLine}` : ""}`);
  const positions = new Map<string, number[]>();
  for (const [position, name] of header.entries()) {
    if (name !== "") positions.set(name, [...(positions.get(name)?.slice(0, 1) ?? []), position]);
  }
  const columns = new Map<string, Column>();

  function readColumn(name: string): Column {
    const [position, again] = positions.get(name) ?? [];
    if (position === undefined) throw dataError(`the data has no column ${quote(name)}`);
    if (again !== undefined) {
      const reason = `columns ${position + 1} and ${again + 1} are both named ${quote(name)}`;
      throw dataError(reason, "rename one of them", { line: headerLine, column: name });
    }
    const locate = (row: number): CellPlace => ({
      ...(lineOf ? { line: lineOf(row) } : { row: row + 1 }),
      column: name,
    });
    return read(position, { name, locate, notes });
  }

  return {
    names: [...positions.keys()],
    rows,
    notes,
    lineOf: (row) => lineOf?.(row),
    column(name: string): Column {
      const column = columns.get(name) ?? readColumn(name);
      columns.set(name, column);
      return column;
    },
  };
}
