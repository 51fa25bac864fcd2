import { lazy, newColumn, SHARED_ROWS } from "@thetahat/autodiff";
import { isNumeral, isUsualMark, readNumeral, spellingOf } from "@thetahat/data";
import { InputError, type Refusal } from "@thetahat/parser";
import { isShared } from "@thetahat/threads";
import { cached } from "../base/cached.ts";
import type { Diagnostic } from "../base/diagnostic.ts";
import { refuseUsage } from "../base/options.ts";
import { suggestion } from "../base/wording.ts";
import { type Extremes, extremesOf } from "./extremes.ts";
import { isQuantity, wordAmongQuantities } from "./quantities.ts";
import { type Column, encode, type Table, type TextColumn } from "./table.ts";

function numberFor(label: string): number {
  const word = label.trim().toUpperCase();
  return word === "TRUE" ? 1 : word === "FALSE" ? 0 : readNumeral(word, ".");
}

/** What to do about a word in a column that the model uses as numbers. */
function remedy(word: string, row: number, name: string, levels: readonly string[]): string {
  if (/^[<>≤≥]/.test(word)) return "for a censored value, write the limit here and flag the row in another column";
  if (/^\d{4}-\d\d-\d\d/.test(word)) return `\`days(${name})\` makes a number of a date`;
  if (!levels.some(isNumeral))
    return isQuantity(word)
      ? "write each number alone, with no sign or unit beside it"
      : `compare it with text, as in \`${name} == "${word}"\`, or give each level a parameter, as in \`b[${name}]\``;
  const correct = /^[-–—]+$/.test(word) ? "write 0 if it means zero" : "correct the cell";
  const units = row === 0 && !/\d/.test(word) ? "delete the row if it holds units; else " : "";
  return `${units}${correct}, or if it is missing, leave it empty or name it with --missing`;
}

/** The same as `encode` gives, by a table in place of a hash, if the values are whole numbers that are not far apart. */
function labelsOfCounts(values: Float64Array): TextColumn | undefined {
  const rows = values.length;
  const [codeOf, least] = [new Int32Array(2 * rows), (values[0] | 0) - rows];
  const [codes, found] = [newColumn(rows), [] as number[]];
  for (let row = 0; row < rows; row++) {
    const whole = values[row] | 0;
    const at = whole - least;
    if (whole !== values[row] || at < 0 || at >= 2 * rows) return undefined;
    codeOf[at] ||= found.push(whole);
    codes[row] = codeOf[at] - 1;
  }
  // A column that only groups the rows may have very many levels, and never need their labels.
  const labels = lazy(() => found.map(String));
  return {
    codes,
    get levels(): string[] {
      return labels();
    },
  };
}

export function labelsOfNumbers(values: Float64Array): TextColumn {
  return (
    labelsOfCounts(values) ??
    encode(values.length, (row) => (Number.isNaN(values[row]) ? undefined : values[row]), String)
  );
}

/** A table's columns, each read once, as numbers or as labels according to its use. */
export class Columns {
  readonly rows: number;
  readonly names: readonly string[];
  private readonly read = new Map<string, Column>();
  private readonly extremes = new WeakMap<Float64Array, Extremes>();
  private readonly labelled = new Map<string, TextColumn>();
  /** The columns of numerals that serve as labels, and would lose their spelling as numbers. */
  private readonly spelt = new Map<string, TextColumn>();

  constructor(readonly table: Table) {
    this.rows = table.rows;
    this.names = table.names;
  }

  has(name: string): boolean {
    return this.names.includes(name);
  }

  /** Refuses a name, from an option such as --cluster, that is not a column's. */
  require(name: string, option: string): void {
    if (!this.has(name))
      refuseUsage(`${option} names \`${name}\`, which is not a column`, suggestion(name, this.names));
  }

  /** A column as its table gives it. */
  stored(name: string): Column {
    return cached(this.read, name, () => this.table.column(name));
  }

  /** A column as it is copied or shown. Once it has served as a group, `1.10` stays `1.10`. */
  raw(name: string): Column {
    return this.spelt.get(name) ?? this.stored(name);
  }

  /** A column as it is copied to serve as a group. */
  asGroup(name: string): Column {
    this.labels(name);
    return this.raw(name);
  }

  /** Whether some cell is missing or infinite. A part of a table answers for the whole, so that one compiled model serves every part. */
  hasGaps(name: string): boolean {
    const { origin, borrowed } = this.table;
    if (origin) return origin.whole.hasGaps(name);
    const column = this.stored(name);
    return (borrowed?.scanOf(name) ?? this.extremesOf("codes" in column ? column.codes : column)).hasGaps;
  }

  /** Of a column, or of any values made from this table that will not change. */
  extremesOf(values: Float64Array): Extremes {
    return cached(this.extremes, values, () => extremesOf(values));
  }

  /** Whether it holds words, and not numerals or TRUE and FALSE. */
  isText(name: string): boolean {
    const column = this.stored(name);
    return "codes" in column && column.levels.some((label) => Number.isNaN(numberFor(label)));
  }

  numbers(name: string): Float64Array {
    const column = this.stored(name);
    if (!("codes" in column)) return this.table.borrowed?.scanOf(name) ? column : shareable(column);
    const values = column.levels.map(numberFor);
    const words = column.levels.filter((_, code) => Number.isNaN(values[code]));
    if (words.length) {
      const word = words.find((label) => !isNumeral(label) && !isUsualMark(label)) ?? words[0];
      const row = column.codes.indexOf(column.levels.indexOf(word));
      throw new InputError({
        code: "data",
        cell: this.cell(row, name),
        reason: `"${word}" is not a number, and the model uses this column as one`,
        hint: remedy(word, row, name, column.levels),
      });
    }
    const numbers = newColumn(this.rows);
    for (let row = 0; row < this.rows; row++) numbers[row] = values[column.codes[row]] ?? Number.NaN;
    return numbers;
  }

  labels(name: string): TextColumn {
    return cached(this.labelled, name, () => {
      const column = this.stored(name);
      const text = "codes" in column ? column : spellingOf(column);
      if (!text) return labelsOfNumbers(column as Float64Array);
      if (text.levels.some((label) => label !== String(Number(label)))) this.spelt.set(name, text);
      return { codes: shareable(text.codes), levels: text.levels };
    });
  }

  /** Refuses a column of text that may as well be meant as numbers, such as `5%` or `1, 2, three`, as a factor. */
  checkFactor(name: string): void {
    const { codes, levels } = this.labels(name);
    const word = wordAmongQuantities(levels);
    if (word === undefined) return;
    const row = codes.indexOf(levels.indexOf(word));
    throw new InputError({
      code: "data",
      cell: this.cell(row, name),
      reason: `"${word}" is not a number, but the column looks too much like numbers to be taken for a factor`,
      hint: `write \`factor(${name})\` if it is one; otherwise ${remedy(word, row, name, levels)}`,
    });
  }

  /** For a model that reads other rows, which equal rows that were merged no longer show. */
  requireEachRow(): void {
    if (this.table.copies)
      refuseUsage(
        "this reads other rows, and the table's equal rows were merged when it was fetched",
        "fetch the table for this model",
      );
  }

  /** How many of the user's rows pass a test. */
  count(test: (row: number) => boolean = () => true): number {
    let count = 0;
    for (let row = 0; row < this.rows; row++) if (test(row)) count += this.table.copies?.[row] ?? 1;
    return count;
  }

  /** Where a row, counted from 0, is for the user. */
  cell(row: number, column?: string): NonNullable<Refusal["cell"]> {
    if (this.table.isUnordered) return { column };
    const line = this.table.lineOf(row);
    return line === undefined ? { row: (this.table.origin?.rows[row] ?? row) + 1, column } : { line, column };
  }
}

export function shareable(values: Float64Array): Float64Array {
  if (values.length < SHARED_ROWS || isShared(values)) return values;
  const copy = newColumn(values.length);
  copy.set(values);
  return copy;
}

/** What the reader of a file skipped or assumed. */
export const readerNotes = (columns: Columns): Diagnostic[] =>
  columns.table.notes?.map((message) => ({ code: "data-note", message })) ?? [];
