import { newColumn } from "@thetahat/autodiff";
import {
  type Column,
  isNumeral,
  type Table as ReadTable,
  spellingOf,
  type TextColumn,
  typeArray,
} from "@thetahat/data";
import { InputError } from "@thetahat/parser";
import { refuseUsage } from "../base/options.ts";
import { BorrowedColumns } from "./borrowed-columns.ts";

/** From here on, copying a column would cost as much as fitting it. */
const BORROWED_ROWS = 65_536;

export type { Column, TextColumn };

/** What `thetahat/data` reads from a file. Its columns must not change afterwards, since they are used with no copy. */
export interface Table extends ReadTable {
  /** The columns that are still the caller's own arrays. */
  borrowed?: BorrowedColumns;
}

export type Cell = number | bigint | string | boolean | Date | null | undefined;
export type Data = Readonly<Record<string, ArrayLike<Cell>>> | readonly Readonly<Record<string, Cell>>[] | Table;

function refuse(reason: string, cell?: { row?: number; column?: string }): never {
  throw new InputError({ code: "data", reason, cell });
}

/** Levels in order of first appearance. `keyAt` gives `undefined` for a missing cell. */
export function encode<Key>(
  rows: number,
  keyAt: (row: number) => Key | undefined,
  labelOf: (key: Key) => string,
): TextColumn {
  const codes = newColumn(rows);
  const codeOf = new Map<Key, number>();
  for (let row = 0; row < rows; row++) {
    const key = keyAt(row);
    let code = key === undefined ? Number.NaN : codeOf.get(key);
    if (code === undefined) {
      code = codeOf.size;
      codeOf.set(key as Key, code);
    }
    codes[row] = code;
  }
  return { codes, levels: Array.from(codeOf.keys(), labelOf) };
}

/** Numerals in text stay labels, which `Columns` reads as numbers where the model does arithmetic. */
function fromCells(name: string, rows: number, cellAt: (row: number) => unknown, notes: string[]): Column {
  const numbers = newColumn(rows);
  for (let row = 0; row < rows; row++) {
    const cell = cellAt(row) ?? Number.NaN;
    if (typeof cell !== "number") {
      const cells = Array.from({ length: rows }, (_, at) => cellAt(at));
      const column = typeArray(cells, name, notes);
      const hasNumerals = cells.some((other) => typeof other === "string" && isNumeral(other));
      return (hasNumerals && spellingOf(column)) || column;
    }
    numbers[row] = cell;
  }
  return numbers;
}

const noLine = (): undefined => undefined;

function fromColumns(data: Readonly<Record<string, ArrayLike<Cell>>>): Table {
  const names = Object.keys(data);
  for (const name of names) {
    const cells: unknown = data[name];
    if (!Array.isArray(cells) && !ArrayBuffer.isView(cells))
      refuse("a column must be an array or a typed array", { column: name });
    if (data[name].length !== data[names[0]].length) {
      refuse(`it has ${data[name].length} rows, but \`${names[0]}\` has ${data[names[0]].length}`, { column: name });
    }
  }
  const rows = names.length ? data[names[0]].length : 0;
  const notes: string[] = [];
  const borrowed = new BorrowedColumns();
  // A result answers later questions from its data, whatever the caller has done since, so what is cheap to copy is copied.
  const column = (name: string): Column => {
    const cells = data[name];
    if (cells instanceof Float64Array && rows >= BORROWED_ROWS) return borrowed.take(name, cells);
    if (!ArrayBuffer.isView(cells) || typeof cells[0] !== "number")
      return fromCells(name, rows, (row) => cells[row], notes);
    const copy = newColumn(rows);
    copy.set(cells as ArrayLike<number>);
    return copy;
  };
  return { names, rows, column, lineOf: noLine, notes, borrowed };
}

function fromRows(data: readonly Readonly<Record<string, Cell>>[]): Table {
  const names = new Set<string>();
  for (let i = 0; i < data.length; i++) {
    const row = data[i];
    if (typeof row !== "object" || row === null || Array.isArray(row))
      refuse("a row must be an object of named cells", { row: i + 1 });
    for (const name in row) names.add(name);
  }
  const cell = (row: number, name: string): Cell => (Object.hasOwn(data[row], name) ? data[row][name] : undefined);
  const notes: string[] = [];
  return {
    notes,
    names: [...names],
    rows: data.length,
    column: (name) => fromCells(name, data.length, (row) => cell(row, name), notes),
    lineOf: noLine,
  };
}

export function toTable(data: Data = {}): Table {
  if (typeof data !== "object" || data === null)
    refuseUsage(
      "the data must be an object of columns or an array of rows",
      "`readTable` of thetahat/data reads a file's text",
    );
  if (data instanceof Promise) refuseUsage("the data is a promise", "put `await` before `readTable`");
  if (Array.isArray(data)) return fromRows(data);
  return typeof (data as Table).column === "function"
    ? (data as Table)
    : fromColumns(data as Record<string, ArrayLike<Cell>>);
}
