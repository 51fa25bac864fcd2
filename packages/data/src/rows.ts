/** One pass over some rows of delimited text or of a sheet, which puts their cells in columns. */
import { type Cell, CellCollector } from "./collectors.ts";
import type { Layout, SampleRow } from "./header.ts";
import { isUsualMark, MissingMarks } from "./missing.ts";
import type { NumeralScanner } from "./numeral-scanner.ts";
import { INFINITY, readNumeral } from "./numerals.ts";
import { counted, dataError, quote } from "./refusal.ts";
import type { DecimalMark } from "./table.ts";

/** A place among rows, which starts before the first. */
export interface Rows {
  /** Moves to the next row, if there is one. */
  next(): boolean;
  readonly line: number;
  readonly width: number;
  /** Has the number of each cell of this row that is a bare numeral. */
  readonly numerals: NumeralScanner;
  cell(position: number): Cell;
}

export interface Target {
  position: number;
  /** If so, `values` gets codes for the distinct cells. Otherwise it gets numbers, until a cell needs more thought. */
  asCells: boolean;
  values: Float64Array;
}

/** What to read. It is plain data, so it can be sent to a worker thread. */
export interface Plan {
  layout: Layout;
  delimiter?: string;
  /** Under this mark a bare numeral can be taken at once, with no look at the rest of its column. */
  mark?: DecimalMark;
  missing: string[];
  targets: Target[];
}

export interface Gathered {
  /** What the codes stand for, if the target is read as cells. */
  cells?: Cell[];
  /** Whether some cell is neither a bare numeral nor missing. */
  failed: boolean;
  /** Whether some numeral is not spelt as its number prints. */
  respelt: boolean;
}

/** What a pass finds, besides the values. */
export interface Part {
  /** Where in each target's values its rows begin. */
  offset: number;
  rows: number;
  /** How many of them come up to the last that is not blank. */
  filledRows: number;
  /** Each row whose line does not follow on from the row before. */
  jumps: { row: number; line: number }[];
  /** The first of each run of rows that have separators and nothing else. */
  emptyLines: number[];
  gathered: Gathered[];
}

export const textOf = (cell: Cell): string => `${cell}`.trim();

export function cellsOf(rows: Rows): Cell[] {
  const cells: Cell[] = [];
  for (let position = 0; position < rows.width; position++) cells.push(rows.cell(position));
  return cells;
}

/** Whether a row has nothing from this position on. */
export function isEmptyFrom(rows: Rows, from: number): boolean {
  for (let position = from; position < rows.width; position++)
    if (!Number.isNaN(rows.numerals.numbers[position]) || textOf(rows.cell(position)) !== "") return false;
  return true;
}

/** Reads again a cell that is no bare numeral as it stands. False unless it is one when trimmed, or is missing or infinite. */
export function readUntidy(cell: Cell, position: number, numerals: NumeralScanner, missing: MissingMarks): boolean {
  if (typeof cell === "number") return true;
  const text = cell.trim();
  if (missing.has(text) || isUsualMark(text)) return true;
  if (INFINITY.test(text)) [numerals.numbers[position], numerals.respelt[position]] = [readNumeral(text, "."), 1];
  else numerals.read(text, position);
  return !Number.isNaN(numerals.numbers[position]);
}

function raggedRow(rows: Rows, { layout: { header, headerRow }, delimiter }: Plan): Error {
  const { line, width } = rows;
  const named = header.findLastIndex((name) => name !== "") + 1;
  const shown = quote(cellsOf(rows).join(delimiter === undefined || delimiter < " " ? " " : delimiter));
  const reason = `${shown} has ${counted(width, "cell")}, but the header on line ${headerRow.line} calls for ${named}`;
  if (width < named) return dataError(reason, "write NA for a missing value, or delete the line", { line });
  const hint =
    header.length === 1 && delimiter === ","
      ? "if that is a decimal comma, give --decimal ,"
      : "name every column, and put quotes round a cell that holds the delimiter";
  return dataError(reason, hint, { line });
}

/** The header's last name, by which most rows are told from it with no look at their text. */
function lastName({ cells: names }: SampleRow, numerals: NumeralScanner): { position: number; number: number } {
  const position = names.findLastIndex((name) => name !== "");
  numerals.reserve(names.length);
  numerals.read(names[position], position);
  return { position, number: numerals.numbers[position] };
}

function repeatsHeader(rows: Rows, { cells: names }: SampleRow, last: number): boolean {
  const cell = last < rows.width && rows.cell(last);
  if (typeof cell !== "string" || cell.trim() !== names[last]) return false;
  return names.every((name, position) => name === (position < rows.width ? textOf(rows.cell(position)) : ""));
}

/** Numbers wait in a block of this many rows, since long columns all begin in the same set of the cache. */
const BLOCK_ROWS = 136;

/** Puts the cells of each row in their targets, from the place `offset` on. */
class Gatherer {
  private readonly missing: MissingMarks;
  private readonly numeric: Int32Array;
  private readonly columns: Float64Array[];
  private readonly labelled: (Target & { collector: CellCollector })[];
  /** By position. */
  private readonly failed: Uint8Array;
  private readonly respelt: Uint8Array;

  private readonly block: Float64Array;
  private waiting = 0;

  constructor(
    private readonly plan: Plan,
    private offset: number,
  ) {
    const { targets, missing, layout } = plan;
    const numeric = targets.filter(({ asCells }) => !asCells);
    this.missing = new MissingMarks(missing);
    this.numeric = Int32Array.from(numeric, ({ position }) => position);
    this.columns = numeric.map(({ values }) => values);
    this.labelled = targets
      .filter(({ asCells }) => asCells)
      .map((target) => ({ ...target, collector: new CellCollector(target.values) }));
    this.block = new Float64Array(BLOCK_ROWS * numeric.length);
    this.failed = new Uint8Array(layout.header.length);
    this.respelt = new Uint8Array(layout.header.length);
  }

  store(rows: Rows): void {
    const { numeric, block, waiting, labelled, respelt } = this;
    const { numbers, respelt: isRespelt } = rows.numerals;
    for (let i = 0; i < numeric.length; i++) {
      const position = numeric[i];
      if (Number.isNaN(numbers[position])) this.reconsider(rows, position);
      block[i * BLOCK_ROWS + waiting] = numbers[position];
      respelt[position] |= isRespelt[position];
    }
    for (let i = 0; i < labelled.length; i++)
      labelled[i].collector.set(this.offset + waiting, rows.cell(labelled[i].position));
    if (++this.waiting === BLOCK_ROWS) this.flush();
  }

  private reconsider(rows: Rows, position: number): void {
    const { numerals } = rows;
    this.failed[position] ||= +!readUntidy(rows.cell(position), position, numerals, this.missing);
    if (Number.isNaN(numerals.numbers[position])) numerals.respelt[position] = 0;
  }

  private flush(): void {
    const { block, columns, waiting, offset } = this;
    for (let i = 0; i < columns.length; i++) {
      const column = columns[i];
      for (let row = 0; row < waiting; row++) column[offset + row] = block[i * BLOCK_ROWS + row];
    }
    this.offset += waiting;
    this.waiting = 0;
  }

  finish(): Gathered[] {
    this.flush();
    const cellsAt = new Map(this.labelled.map(({ position, collector }) => [position, collector.cells]));
    return this.plan.targets.map(({ position }) => ({
      cells: cellsAt.get(position),
      failed: this.failed[position] > 0,
      respelt: this.respelt[position] > 0,
    }));
  }
}

/** Stores each row that holds data, and counts it in `part`. */
function readRows(rows: Rows, plan: Plan, gatherer: Gatherer, part: Part): void {
  const { header, headerRow, lastLineAbove, shortest, longest } = plan.layout;
  const last = lastName(headerRow, rows.numerals);
  const { jumps, emptyLines } = part;
  let previousLine = -1;
  while (rows.next()) {
    const { line, width } = rows;
    if (line <= lastLineAbove) continue;
    if (!isEmptyFrom(rows, 0)) {
      const number = rows.numerals.numbers[last.position];
      if ((Number.isNaN(number) || number === last.number) && repeatsHeader(rows, headerRow, last.position))
        throw dataError(`the header of line ${headerRow.line} is repeated here`, "delete this line", { line });
      if (width < shortest || width > longest || !isEmptyFrom(rows, header.length)) throw raggedRow(rows, plan);
      part.filledRows = part.rows + 1;
    } else if (header.length > 1) {
      // A lone column has no other way to show an empty cell, and to skip it would shift every lag.
      if (width > 1 && !((emptyLines.at(-1) ?? -1) > previousLine)) emptyLines.push(line);
      continue;
    }
    if (line !== previousLine + 1) jumps.push({ row: part.rows, line });
    previousLine = line;
    gatherer.store(rows);
    part.rows++;
  }
}

export function readPart(rows: Rows, plan: Plan, offset: number): Part {
  const gatherer = new Gatherer(plan, offset);
  const part: Part = { offset, rows: 0, filledRows: 0, jumps: [], emptyLines: [], gathered: [] };
  readRows(rows, plan, gatherer, part);
  return { ...part, gathered: gatherer.finish() };
}
