import { type Cell, CellCollector } from "./collectors.ts";
import { type DecimalEvidence, evidenceIn } from "./decimal-mark.ts";
import { findLayout, type Layout } from "./header.ts";
import { isUsualMark, MissingMarks } from "./missing.ts";
import { NumeralScanner } from "./numeral-scanner.ts";
import { isIdentifier, isNumeral } from "./numerals.ts";
import { cellsOf, isEmptyFrom, type Part, type Plan, type Rows, readUntidy, type Target, textOf } from "./rows.ts";
import { allocate, type Column, type ColumnContext, lazyTable, type ReadOptions, type Table } from "./table.ts";
import { type Conventions, spellingOf, spellings, typeCells } from "./typing.ts";

/** Rows of cells, among which a header is still to be found: delimited text, or a sheet. */
export interface Grid {
  open(numerals: NumeralScanner): Rows;
  /** How long a target's values must be. */
  capacity(layout: Layout): number;
  /** Reads every row, in consecutive parts. It can be called again. */
  read(plan: Plan, onProgress?: (share: number) => void): Part[];
  delimiter?: string;
  quotedAt?: (line: number) => boolean;
}

/** A target that has been read, as the `index`-th of a pass. */
interface Gathering {
  target: Target;
  parts: Part[];
  index: number;
}

const SAMPLE_ROWS = 200;
const SAMPLE_CELLS = 20_000;
const FEWEST_SAMPLE_ROWS = 30;
const MANY_ROWS = 10_000;

function sampleOf(grid: Grid): { cells: Cell[]; line: number }[] {
  const sample: { cells: Cell[]; line: number }[] = [];
  let size = 0;
  let comments = 0;
  const rows = grid.open(new NumeralScanner("."));
  while (sample.length - comments < (size < SAMPLE_CELLS ? SAMPLE_ROWS : FEWEST_SAMPLE_ROWS) && rows.next()) {
    if (isEmptyFrom(rows, 0)) continue;
    const cells = cellsOf(rows);
    sample.push({ cells, line: rows.line });
    // However long the comments above a table are, the sample reaches past them.
    if (comments === sample.length - 1 && textOf(cells[0]).startsWith("#")) comments++;
    else size += cells.length;
  }
  return sample;
}

/** The number of rows but for blank ones at the end, and the line of each. */
function joinedLines(parts: Part[]): { rows: number; lineAt: (row: number) => number } {
  const jumps: Part["jumps"] = [];
  let [rows, first] = [0, 0];
  for (const part of parts) {
    for (const { row, line } of part.jumps) jumps.push({ row: first + row, line });
    if (part.filledRows) rows = first + part.filledRows;
    first += part.rows;
  }
  function lineAt(row: number): number {
    let [low, high] = [0, jumps.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if (jumps[middle].row <= row) low = middle;
      else high = middle - 1;
    }
    return jumps[low].line + row - jumps[low].row;
  }
  return { rows, lineAt };
}

function joinedNumbers(parts: Part[], values: Float64Array): Float64Array {
  let first = 0;
  for (const { offset, rows } of parts) {
    if (offset > first) values.copyWithin(first, offset, offset + rows);
    first += rows;
  }
  return values;
}

/** Each part has codes of its own for the cells of its target `index`. */
function joinedCells(parts: Part[], index: number, codes: Float64Array): CellCollector {
  const collector = new CellCollector(codes);
  let first = 0;
  for (const { offset, rows, gathered } of parts) {
    const joined = (gathered[index].cells as Cell[]).map((cell) => collector.codeOf(cell));
    for (let row = 0; row < rows; row++) codes[first + row] = joined[codes[offset + row]];
    first += rows;
  }
  return collector;
}

/** What the first rows say of them all. */
export interface Head {
  layout: Layout;
  /** The first rows below the header. */
  body: Cell[][];
  missing: string[];
  evidence: DecimalEvidence;
}

export function readHead(grid: Grid, options: ReadOptions): Head {
  const sample = sampleOf(grid);
  const texts = sample.map(({ cells, line }) => ({ cells: cells.map(textOf), line }));
  const layout = findLayout(texts, grid.delimiter, grid.quotedAt);
  const body = sample.filter(({ line }) => line > layout.lastLineAbove).map(({ cells }) => cells);
  const evidence = evidenceIn(body.flat(), grid.delimiter, options.decimal);
  return { layout, body, missing: ["NA", ...(options.missing ?? [])], evidence };
}

export function readGrid(grid: Grid, options: ReadOptions): Table {
  const { delimiter } = grid;
  const { layout, body, missing, evidence } = readHead(grid, options);
  const { header, notes } = layout;
  const file: Conventions = { decimal: evidence, missing: new MissingMarks(missing, options.decimal) };
  const mark = options.decimal ?? file.decimal.seen ?? (file.decimal.doubtPoint ? undefined : ".");
  const capacity = grid.capacity(layout);
  const read = (targets: Target[], onProgress?: (share: number) => void): Part[] =>
    grid.read({ layout, delimiter, mark, missing, targets }, onProgress);

  const trial = new NumeralScanner(mark);
  trial.reserve(1);
  const sampled = (position: number): Cell[] => body.map((cells) => cells[position] ?? "");
  const isPlain = (position: number): boolean =>
    sampled(position).every((cell) => readUntidy(cell, 0, trial, file.missing));
  const targetAt = (position: number, asCells = !isPlain(position)): Target => ({
    position,
    asCells,
    values: allocate(capacity),
  });
  // Labels that never repeat, such as identifiers and times, cost most to gather and are seldom used, so they wait until they are.
  const isUnique = (position: number): boolean => {
    const cells = sampled(position).map(textOf);
    const isLabel = (cell: string): boolean => isIdentifier(cell) || !(isNumeral(cell) || isUsualMark(cell));
    return new Set(cells).size === cells.length && cells.some(isLabel);
  };
  const targets = header.flatMap((name, position) =>
    name === "" || options.wanted?.(name) === false || (capacity > MANY_ROWS && isUnique(position))
      ? []
      : [targetAt(position)],
  );
  const parts = read(targets, options.onProgress);
  const { rows, lineAt } = joinedLines(parts);
  const unread = new Map(targets.map((target, index) => [target.position, { target, parts, index }]));
  const emptyLines = rows ? parts.flatMap((part) => part.emptyLines) : [];
  const emptyLine = emptyLines.find((line) => line > lineAt(0) && line < lineAt(rows - 1));
  if (emptyLine) notes.push(`Rows with every cell empty are skipped, the first on line ${emptyLine}.`);

  function typeColumn({ target, parts, index }: Gathering, context: ColumnContext): Column {
    const { position, asCells, values } = target;
    if (asCells) return typeCells(joinedCells(parts, index, values), rows, file, context);
    const withText = (): Column => typeColumn(alone(targetAt(position, true)), context);
    if (parts.some(({ gathered }) => gathered[index].failed)) return withText();
    const numbers = file.missing.blank(joinedNumbers(parts, values).subarray(0, rows));
    if (parts.some(({ gathered }) => gathered[index].respelt)) spellings.set(numbers, () => spellingOf(withText()));
    return numbers;
  }
  const alone = (target: Target): Gathering => ({ target, parts: read([target]), index: 0 });

  return lazyTable({
    header,
    headerLine: layout.headerRow.line,
    rows,
    notes,
    lineOf: (row) => (row >= 0 && row < rows ? lineAt(row) : undefined),
    read(position: number, context: ColumnContext): Column {
      const gathering = unread.get(position) ?? alone(targetAt(position));
      unread.delete(position);
      return typeColumn(gathering, context);
    },
  });
}
