import { type Cell, CellCollector, NumberCollector } from "./collectors.ts";
import { evidenceIn } from "./decimal-mark.ts";
import { findLayout, type Layout, type SampleRow } from "./header.ts";
import { MissingMarks } from "./missing.ts";
import { counted, dataError, quote } from "./refusal.ts";
import { type Column, type ColumnContext, lazyTable, type ReadOptions, type Table } from "./table.ts";
import { type Conventions, spellingOf, spellings, typeCells } from "./typing.ts";

/** Rows of cells, among which a header is still to be found: delimited text, or a sheet. */
export interface Grid {
  /** Visits the rows in order, until `visit` says false. It can be called again. */
  scan(visit: (cells: Cell[], line: number) => boolean, onProgress?: (share: number) => void): void;
  /** A bound on the number of rows that have at least `width` cells. */
  mostRows(width: number): number;
  delimiter?: string;
  quotedAt?: (line: number) => boolean;
}

interface Target {
  position: number;
  collector: NumberCollector | CellCollector;
}

/** What a pass over the data rows finds, besides their cells. */
interface Pass {
  rows: number;
  /** Each row whose line does not follow on from the row before. */
  jumps: { row: number; line: number }[];
  /** The first row within the data that has separators and nothing else. */
  emptyLine?: number;
}

const SAMPLE_ROWS = 200;
const SAMPLE_CELLS = 20_000;
const FEWEST_SAMPLE_ROWS = 30;

const textOf = (cell: Cell): string => `${cell}`.trim();
const isEmpty = (cell: Cell): boolean => typeof cell === "string" && cell.trim() === "";

function sampleOf(grid: Grid): { cells: Cell[]; line: number }[] {
  const sample: { cells: Cell[]; line: number }[] = [];
  let size = 0;
  let comments = 0;
  grid.scan((cells, line) => {
    if (cells.every(isEmpty)) return true;
    sample.push({ cells, line });
    // However long the comments above a table are, the sample reaches past them.
    if (comments === sample.length - 1 && textOf(cells[0]).startsWith("#")) comments++;
    else size += cells.length;
    return sample.length - comments < (size < SAMPLE_CELLS ? SAMPLE_ROWS : FEWEST_SAMPLE_ROWS);
  });
  return sample;
}

function raggedRow(cells: Cell[], line: number, { header, headerRow }: Layout, delimiter?: string): Error {
  const named = header.findLastIndex((name) => name !== "") + 1;
  const shown = quote(cells.join(delimiter === undefined || delimiter < " " ? " " : delimiter));
  const reason = `${shown} has ${counted(cells.length, "cell")}, but the header on line ${headerRow.line} calls for ${named}`;
  if (cells.length < named) return dataError(reason, "write NA for a missing value, or delete the line", { line });
  const hint =
    header.length === 1 && delimiter === ","
      ? "if that is a decimal comma, give --decimal ,"
      : "name every column, and put quotes round a cell that holds the delimiter";
  return dataError(reason, hint, { line });
}

function repeatsHeader(cells: Cell[], { cells: names }: SampleRow): boolean {
  return names.every((name, position) => name === textOf(cells[position] ?? ""));
}

function readRows(grid: Grid, layout: Layout, targets: Target[], onProgress?: (share: number) => void): Pass {
  const { header, headerRow, lastLineAbove, shortest, longest } = layout;
  const pass: Pass = { rows: 0, jumps: [] };
  const lastName = headerRow.cells.findLastIndex((name) => name !== "");
  let previousLine = -1;
  let blanks: number[] = [];
  let emptyLine: number | undefined;

  function store(cells: Cell[], line: number): void {
    const row = pass.rows++;
    if (line !== previousLine + 1) pass.jumps.push({ row, line });
    previousLine = line;
    for (const { position, collector } of targets) collector.set(row, cells[position]);
  }

  grid.scan((cells, line) => {
    if (line <= lastLineAbove) return true;
    if (cells.every(isEmpty)) {
      // A lone column has no other way to show an empty cell, and to skip it would shift every lag.
      if (header.length === 1) blanks.push(line);
      else if (cells.length > 1 && pass.rows > 0) emptyLine ??= line;
      return true;
    }
    const probe = cells[lastName];
    if (typeof probe === "string" && probe.includes(headerRow.cells[lastName]) && repeatsHeader(cells, headerRow)) {
      throw dataError(`the header of line ${headerRow.line} is repeated here`, "delete this line", { line });
    }
    const overflows = cells.length > header.length && !cells.slice(header.length).every(isEmpty);
    if (cells.length < shortest || cells.length > longest || overflows) {
      throw raggedRow(cells, line, layout, grid.delimiter);
    }
    if (blanks.length) {
      for (const blank of blanks) store([""], blank);
      blanks = [];
    }
    pass.emptyLine = emptyLine;
    store(cells, line);
    return true;
  }, onProgress);
  return pass;
}

function lineAt(jumps: Pass["jumps"], row: number): number {
  let [low, high] = [0, jumps.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (jumps[middle].row <= row) low = middle;
    else high = middle - 1;
  }
  return jumps[low].line + row - jumps[low].row;
}

export function readGrid(grid: Grid, options: ReadOptions): Table {
  const sample = sampleOf(grid);
  const texts = sample.map(({ cells, line }) => ({ cells: cells.map(textOf), line }));
  const layout = findLayout(texts, grid.delimiter, grid.quotedAt);
  const { header, notes } = layout;
  const body = sample.filter(({ line }) => line > layout.lastLineAbove).map(({ cells }) => cells);

  const file: Conventions = {
    decimal: evidenceIn(body.flat(), grid.delimiter, options.decimal),
    missing: new MissingMarks(["NA", ...(options.missing ?? [])], options.decimal),
  };
  // Under this mark a bare numeral can be taken at once, with no look at the rest of its column.
  const mark = options.decimal ?? file.decimal.seen ?? (file.decimal.doubtPoint ? undefined : ".");
  const capacity = grid.mostRows(layout.shortest);

  function collectorFor(position: number): Target["collector"] {
    const trial = new NumberCollector(1, mark, file.missing);
    for (const cells of body) trial.set(0, cells[position] ?? "");
    return trial.failed ? new CellCollector(capacity) : new NumberCollector(capacity, mark, file.missing);
  }

  const targets = header.flatMap((name, position) =>
    name !== "" && (options.wanted?.(name) ?? true) ? [{ position, collector: collectorFor(position) }] : [],
  );
  const { rows, jumps, emptyLine } = readRows(grid, layout, targets, options.onProgress);
  const collectors = new Map(targets.map(({ position, collector }) => [position, collector]));
  if (emptyLine) notes.push(`Rows with every cell empty are skipped, the first on line ${emptyLine}.`);

  function typeColumn(position: number, context: ColumnContext): Column {
    const gathered = collectors.get(position);
    collectors.delete(position);
    if (gathered instanceof CellCollector) return typeCells(gathered, rows, file, context);
    const withText = (): Column => {
      const collector = new CellCollector(rows);
      readRows(grid, layout, [{ position, collector }]);
      return typeCells(collector, rows, file, context);
    };
    if (!gathered || gathered.failed) return withText();
    const numbers = file.missing.blank(gathered.values.subarray(0, rows));
    if (gathered.respelt) spellings.set(numbers, () => spellingOf(withText()));
    return numbers;
  }

  return lazyTable({
    header,
    headerLine: layout.headerRow.line,
    rows,
    notes,
    lineOf: (row) => (row >= 0 && row < rows ? lineAt(jumps, row) : undefined),
    read: typeColumn,
  });
}
