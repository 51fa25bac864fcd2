import { isShared, newColumn, SHARED_ROWS } from "@thetahat/autodiff";
import { InputError, type Refusal } from "@thetahat/parser";
import { cached } from "../base/cached.ts";
import type { Diagnostic } from "../base/diagnostic.ts";
import { refuseUsage } from "../base/options.ts";
import { suggestion } from "../base/wording.ts";
import { scanColumn } from "./scan.ts";
import { type Column, encode, type Table, type TextColumn } from "./table.ts";

const NUMERAL = /^\s*[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?\s*$/i;

function numberFor(label: string): number {
  if (NUMERAL.test(label)) return Number(label);
  const word = label.toUpperCase();
  return word === "TRUE" ? 1 : word === "FALSE" ? 0 : Number.NaN;
}

export function labelsOfNumbers(values: Float64Array): TextColumn {
  return encode(values.length, (row) => (Number.isNaN(values[row]) ? undefined : values[row]), String);
}

/** A table's columns, each read once, as numbers or as labels according to its use. */
export class Columns {
  readonly rows: number;
  readonly names: readonly string[];
  private readonly read = new Map<string, Column>();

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

  raw(name: string): Column {
    return cached(this.read, name, () => this.table.column(name));
  }

  /** Whether some cell is missing or infinite. */
  hasGaps(name: string): boolean {
    const column = this.raw(name);
    return (this.table.borrowed?.scanOf(name) ?? scanColumn("codes" in column ? column.codes : column)).hasGaps;
  }

  /** Whether it holds words, and not numerals or TRUE and FALSE. */
  isText(name: string): boolean {
    const column = this.raw(name);
    return "codes" in column && column.levels.some((label) => Number.isNaN(numberFor(label)));
  }

  numbers(name: string): Float64Array {
    const column = this.raw(name);
    if (!("codes" in column)) return this.table.borrowed?.scanOf(name) ? column : shareable(column);
    const values = column.levels.map(numberFor);
    const word = values.findIndex(Number.isNaN);
    if (word >= 0) {
      const label = column.levels[word];
      const mostlyNumbers = 2 * values.filter(Number.isNaN).length <= values.length;
      throw new InputError({
        code: "data",
        cell: this.cell(column.codes.indexOf(word), name),
        reason: `"${label}" is not a number, and the model uses this column as one`,
        hint: mostlyNumbers
          ? "correct the cell, or leave it empty if it is missing"
          : `compare it with text, as in \`${name} == "${label}"\`, or give each level a parameter, as in \`b[${name}]\``,
      });
    }
    const numbers = newColumn(this.rows);
    for (let row = 0; row < this.rows; row++) numbers[row] = values[column.codes[row]] ?? Number.NaN;
    return numbers;
  }

  labels(name: string): TextColumn {
    const column = this.raw(name);
    return "codes" in column ? { codes: shareable(column.codes), levels: column.levels } : labelsOfNumbers(column);
  }

  /** Where a row, counted from 0, is for the user. */
  cell(row: number, column?: string): NonNullable<Refusal["cell"]> {
    const line = this.table.lineOf(row);
    return line === undefined ? { row: row + 1, column } : { line, column };
  }
}

function shareable(values: Float64Array): Float64Array {
  if (values.length < SHARED_ROWS || isShared(values)) return values;
  const copy = newColumn(values.length);
  copy.set(values);
  return copy;
}

/** What the reader of a file skipped or assumed. */
export const readerNotes = (columns: Columns): Diagnostic[] =>
  columns.table.notes?.map((message) => ({ code: "data-note", message })) ?? [];
