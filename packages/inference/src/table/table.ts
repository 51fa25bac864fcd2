import { newColumn } from "@thetahat/autodiff";
import {
  type ArrowTable,
  type ArrowVector,
  arrowCells,
  type Column,
  copyIntegers,
  isArrowTable,
  isArrowVector,
  isNumeral,
  type Table as ReadTable,
  spellingOf,
  type TextColumn,
  typeArray,
} from "@thetahat/data";
import { InputError } from "@thetahat/parser";
import { refuseUsage } from "../base/options.ts";
import { BorrowedColumns } from "./borrowed-columns.ts";
import type { Columns } from "./columns.ts";

/** From here on, copying a column would cost as much as fitting it. */
const BORROWED_ROWS = 65_536;

export type { Column, TextColumn };

/** What `thetahat/data` reads from a file. Its columns must not change afterwards, since they are used with no copy. */
export interface Table extends ReadTable {
  /** The columns that are still the caller's own arrays. */
  borrowed?: BorrowedColumns;
  /** For a part of a table: the whole, and the place there of each row. */
  origin?: { whole: Columns; rows: readonly number[] };
  /** For the distinct rows of a longer table: how many times each occurs there. */
  copies?: Float64Array;
  /** Set if a row's place says nothing to the user, as in what a database returns. */
  isUnordered?: boolean;
  /** For a grid: the columns that it sets, and the number of its points, which repeat in turn and are alternatives to each other. */
  grid?: { names: readonly string[]; points: number };
}

export type Cell = number | bigint | string | boolean | Date | null | undefined;
type GivenColumns = Readonly<Record<string, ArrayLike<Cell> | ArrowVector>>;
/** A row is any object, since a row that an `interface` describes is no `Record`, and may have fields that no model reads. */
export type Data = GivenColumns | readonly object[] | Table | ArrowTable;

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

function fromColumns(data: GivenColumns): Table {
  const names = Object.keys(data);
  for (const name of names) {
    const cells: unknown = data[name];
    if (!Array.isArray(cells) && !(ArrayBuffer.isView(cells) && "length" in cells) && !isArrowVector(cells))
      refuse("a column must be an array, a typed array or an Arrow vector", { column: name });
    if (data[name].length !== data[names[0]].length) {
      refuse(`it has ${data[name].length} rows, but \`${names[0]}\` has ${data[names[0]].length}`, { column: name });
    }
  }
  const rows = names.length ? data[names[0]].length : 0;
  const notes: string[] = [];
  const borrowed = new BorrowedColumns();
  // A result answers later questions from its data, whatever the caller has done since, so what is cheap to copy is copied.
  const column = (name: string): Column => {
    const given = data[name];
    const cells = isArrowVector(given) ? arrowCells(given) : given;
    if (cells instanceof Float64Array && rows >= BORROWED_ROWS) return borrowed.take(name, cells);
    const slowly = (): Column => fromCells(name, rows, (row) => cells[row], notes);
    if (!ArrayBuffer.isView(cells)) return slowly();
    const copy = newColumn(rows);
    if (typeof cells[0] !== "number") return copyIntegers(cells, copy) ? copy : slowly();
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

function fromArrow(table: ArrowTable): Table {
  const names = table.schema.fields.map(({ name }) => name);
  const own = fromColumns(Object.fromEntries(names.map((name, i) => [name, table.getChildAt(i) as ArrowVector])));
  const isRepeated = (name: string): boolean => names.indexOf(name) !== names.lastIndexOf(name);
  return {
    ...own,
    column: (name) => (isRepeated(name) ? refuse("two columns have this name", { column: name }) : own.column(name)),
  };
}

function isTable(data: object): data is Table {
  const { column, lineOf, names } = data as Table;
  return typeof column === "function" && typeof lineOf === "function" && Array.isArray(names);
}

export function toTable(data: Data = {}): Table {
  if (Array.isArray(data)) return fromRows(data);
  if (isArrowTable(data)) return fromArrow(data);
  const kind = Object.prototype.toString.call(data).slice("[object ".length, -1);
  if (kind === "Promise") refuseUsage("the data is a promise", "put `await` before `readTable`");
  if (kind !== "Object" && kind !== "Module")
    refuseUsage(
      `the data must be an object of columns, an array of rows or an Arrow table, not ${data === null ? "null" : `a value of type ${kind}`}`,
      /String|Buffer|Uint8Array|Blob|File/.test(kind)
        ? "`readTable` of thetahat/data reads a file's content"
        : undefined,
    );
  return isTable(data) ? data : fromColumns(data as GivenColumns);
}
