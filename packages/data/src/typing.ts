/** What the cells of a column mean, in a file or in memory. */
import { type Cell, CellCollector } from "./collectors.ts";
import { columnMark, type DecimalEvidence } from "./decimal-mark.ts";
import { isUsualMark, MissingMarks } from "./missing.ts";
import { isIdentifier, isNumeral, readNumeral } from "./numerals.ts";
import { type CellPlace, dataError, quote, type RefuseCell, UNCALCULATED } from "./refusal.ts";
import type { Column, ColumnContext, ReadOptions, Table, TextColumn } from "./table.ts";
import { allocate, cleanName, lazyTable } from "./table.ts";

/** How one file writes its values. */
export interface Conventions {
  decimal: DecimalEvidence;
  missing: MissingMarks;
}

type PiecesAt = (position: number) => ArrayLike<unknown>[];

const LOGICAL = /^(?:true|false)$/i;
const SPREADSHEET_ERROR = /^(?:#(?:DIV\/0!|VALUE!|REF!|NAME\?|NUM!|SPILL!|CALC!|ERROR!?)|#{4,}|Err:\d{3})$/;
const MOST_LEVELS_COMPARED = 1000;

/** How to get the labels of each column of numbers that was read from text. Few are ever asked for. */
export const spellings: WeakMap<Column, () => TextColumn | undefined> = new WeakMap();

/** A column of numbers as its cells spell them, so that `1.1` and `1.10` differ; undefined if they print as spelt. */
export const spellingOf = (column: Column): TextColumn | undefined => spellings.get(column)?.();

function recoded(codes: Float64Array, values: number[]): Float64Array {
  const result = allocate(codes.length);
  for (let row = 0; row < codes.length; row++) result[row] = values[codes[row]];
  return result;
}

/** `texts` has a label for each code, or "" if it is missing. */
function labels(texts: string[], codes: Float64Array, { name, notes }: ColumnContext): TextColumn {
  const levels = [...new Set(texts)].filter(Boolean);
  const codeOf = new Map(levels.map((level, code) => [level, code]));
  // `Male` and `male.` are probably one label, but `Aa` and `aa` are two, so the user is told and decides.
  const folded = levels.slice(0, MOST_LEVELS_COMPARED).map((level) => {
    const lower = level.normalize("NFKC").toLowerCase();
    return (/^-?\d{0,15}\.?\d{0,9}$/.test(level) && Number(level)) || lower.replace(/\.$|[\s\p{Cf}]/gu, "");
  });
  const twin = folded.findIndex((key, at) => folded.indexOf(key) < at);
  if (twin >= 0) {
    const both = `${quote(levels[folded.indexOf(folded[twin])])} and ${quote(levels[twin])}`;
    notes.push(`Column ${quote(name)} holds both ${both}, which count as two labels.`);
  }
  if (codeOf.has("NA")) notes.push(`In column ${quote(name)}, the text \`NA\` is a label, and not a missing value.`);
  const levelOf = texts.map((text) => codeOf.get(text) ?? Number.NaN);
  return { codes: recoded(codes, levelOf), levels };
}

/** Numbers if every cell is a numeral or a mark for missing, and else labels. */
export function typeCells(from: CellCollector, rows: number, file: Conventions, context: ColumnContext): Column {
  const codes = from.codes.subarray(0, rows);
  const texts = from.cells.map((cell) => (file.missing.has(cell) ? "" : `${cell}`));
  const locate = (text: string): CellPlace => context.locate(codes.indexOf(texts.indexOf(text)));
  const refuse: RefuseCell = (text, fault, hint) => {
    throw dataError(`${quote(text)} ${fault}`, hint, locate(text));
  };
  if (texts.includes(UNCALCULATED)) {
    const hint = "open the workbook in a spreadsheet and save it again";
    throw dataError("this formula was saved without its value", hint, locate(UNCALCULATED));
  }
  const broken = texts.find((text) => SPREADSHEET_ERROR.test(text));
  const mend = "mend the formula, or name it with --missing to leave such rows out";
  if (broken) refuse(broken, "is a spreadsheet's error, not a value", mend);

  const unmarked = texts.map((text) => (isUsualMark(text) ? "" : text));
  const filled = unmarked.filter(Boolean);
  if (filled.length && filled.every((text) => LOGICAL.test(text))) return labels(unmarked, codes, context);
  if (filled.length ? !filled.every(isNumeral) : texts.some(Boolean)) return labels(texts, codes, context);
  if (filled.some(isIdentifier) && filled.every((text) => /^[+-]?\d+$/.test(text)))
    return labels(unmarked, codes, context);

  const spelt = unmarked.filter((text, code) => text && typeof from.cells[code] === "string");
  const mark = columnMark(spelt, file.decimal, refuse, context);
  const values = from.cells.map((cell, code) => {
    const value = !unmarked[code] ? Number.NaN : typeof cell === "number" ? cell : readNumeral(cell, mark);
    if (unmarked[code] && Number.isNaN(value)) refuse(`${cell}`, "is too large for a number", "use larger units");
    return file.missing.has(value) ? Number.NaN : value;
  });
  // A label keeps its digits, but not its file's marks, so that 0,50 in one file is 0.50 in another.
  const plain = (cell: Cell, code: number): string => {
    if (Number.isNaN(values[code])) return "";
    if (typeof cell === "number") return `${cell}`;
    return cell.replace("−", "-").replace(/[.,'’\s]/g, (sign) => (sign === mark ? "." : ""));
  };
  const numbers = recoded(codes, values);
  spellings.set(numbers, () => labels(from.cells.map(plain), codes, context));
  return numbers;
}

/** A value of a typed format as a cell; undefined if it is a list, a record or bytes. */
export function cellOf(value: unknown): Cell | undefined {
  if (typeof value === "number" || typeof value === "string") return value;
  if (value === null || value === undefined) return "";
  if (typeof value === "boolean") return value ? "TRUE" : "FALSE";
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  // A date is a label, as it is in a CSV file: any number for it would hide a unit and an origin.
  if (value instanceof Date) return value.toJSON()?.replace(/(?:T00:00:00)?\.000Z$|Z$/, "") ?? "";
  return undefined;
}

const IS_LITTLE_ENDIAN = new Uint8Array(Uint16Array.of(1).buffer)[0] === 1;

/** Copies an array of 64-bit integers by their halves, which makes no bigint. False for anything else, or if one is not exact as a number. */
export function copyIntegers(values: ArrayLike<unknown>, into: Float64Array, start = 0): boolean {
  if (!(values instanceof BigInt64Array || values instanceof BigUint64Array) || !IS_LITTLE_ENDIAN) return false;
  const halves = new Int32Array(values.buffer, values.byteOffset, 2 * values.length);
  const least = values instanceof BigInt64Array ? Number.MIN_SAFE_INTEGER : 0;
  for (let row = 0; row < values.length; row++) {
    const value = halves[2 * row + 1] * 2 ** 32 + (halves[2 * row] >>> 0);
    if (value < least || value > Number.MAX_SAFE_INTEGER) return false;
    into[start + row] = value;
  }
  return true;
}

/** Copies values that are all numbers or absent, and says whether they were. */
function copyNumbers(values: ArrayLike<unknown>, into: Float64Array, start: number): boolean {
  if (copyIntegers(values, into, start)) return true;
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    const cell = typeof value === "number" ? value : cellOf(value);
    if (typeof cell === "number") into[start + row] = cell;
    else if (cell === "") into[start + row] = Number.NaN;
    else return false;
  }
  return true;
}

/** Types a column from a format whose values have types of their own. It comes in consecutive pieces. */
function typeValues(pieces: ArrayLike<unknown>[], file: Conventions, context: ColumnContext): Column {
  const rows = pieces.reduce((sum, piece) => sum + piece.length, 0);
  const numbers = allocate(rows);
  let start = 0;
  const numeric = pieces.every((piece) => {
    start += piece.length;
    return copyNumbers(piece, numbers, start - piece.length);
  });
  if (numeric) return file.missing.blank(numbers);

  const collector = new CellCollector(numbers);
  let row = 0;
  for (const piece of pieces) {
    for (let index = 0; index < piece.length; index++, row++) {
      const cell = cellOf(piece[index]);
      if (cell === undefined) {
        const hint = "give each of its parts a column of its own";
        throw dataError("this cell holds a list or a record, not one value", hint, context.locate(row));
      }
      collector.set(row, cell);
    }
  }
  return typeCells(collector, rows, file, context);
}

/** `evidence` is that of the file that the values' text came from. */
type TypedOptions = ReadOptions & { evidence?: DecimalEvidence };

/** Such formats have a null of their own, so the text `NA` is not one. */
function typedConventions({ decimal, evidence, missing = [] }: TypedOptions): Conventions {
  return { decimal: evidence ?? { given: decimal }, missing: new MissingMarks(missing, decimal) };
}

/** `timeUnits` has the unit of each column of times of day or durations, which are stored as counts of it. */
export function typedTable(
  names: string[],
  rows: number,
  piecesAt: PiecesAt,
  options: TypedOptions,
  timeUnits: readonly (string | undefined)[] = [],
): Table {
  const [header, file] = [names.map(cleanName), typedConventions(options)];
  function read(at: number, context: ColumnContext): Column {
    if (timeUnits[at]) context.notes.push(`Column ${quote(context.name)} holds times, read as ${timeUnits[at]}.`);
    return typeValues(piecesAt(at), file, context);
  }
  return lazyTable({ header, rows, read });
}

/** An array in memory, by the rules of a typed format. */
export function typeArray(values: ArrayLike<unknown>, name: string, notes: string[]): Column {
  return typeValues([values], typedConventions({}), { name, notes, locate: (row) => ({ row: row + 1, column: name }) });
}
