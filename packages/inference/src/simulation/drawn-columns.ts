import type { Expr } from "@thetahat/autodiff";
import { cached } from "../base/cached.ts";
import { sourceOf } from "../model/data-variables.ts";
import type { Dataset } from "../model/dataset.ts";
import { columnOf, sourceRows, unlagged } from "../model/responses.ts";
import { picked } from "../table/parts.ts";
import type { Column, Table } from "../table/table.ts";
import type { ByRow } from "./row-function.ts";

/** The data, with the columns that a simulation writes. Each holds either new numbers, or copies of its own cells. */
export class DrawnColumns {
  readonly written = new Map<string, Float64Array>();
  /** For each row, the row whose cell it has. Labels, and columns that a response only compares, are drawn so. */
  readonly copied = new Map<string, Int32Array>();

  constructor(readonly data: Dataset) {}

  numbersOf(name: string): Float64Array {
    return cached(this.written, name, () => this.data.columns.numbers(name).slice());
  }

  donorsOf(name: string): Int32Array {
    return cached(this.copied, name, () => Int32Array.from({ length: this.data.frame.rows }, (_, row) => row));
  }

  /** Whether a data variable is made from a column that is drawn. */
  holds(variable: Expr): boolean {
    return sourceOf(variable).columns.some((name) => this.written.has(name) || this.copied.has(name));
  }

  /** The current values of a variable that holds a written column, or a lag of one. */
  reader(variable: Expr): ByRow {
    const name = columnOf(variable);
    const from = sourceRows(variable, this.data);
    const donors = this.copied.get(name);
    const cells = donors ? this.data.frame.column(unlagged(variable)) : this.numbersOf(name);
    return (row) => cells[donors ? donors[from[row]] : from[row]] ?? Number.NaN;
  }

  /** A copy of the current state. */
  table(): Table {
    const { columns } = this.data;
    const own = new Map<string, Column>();
    for (const [name, numbers] of this.written) own.set(name, numbers.slice());
    for (const [name, donors] of this.copied) own.set(name, picked(columns.raw(name), donors));
    return {
      names: [...columns.names],
      rows: columns.rows,
      column: (name) => own.get(name) ?? columns.raw(name),
      lineOf: () => undefined,
    };
  }
}
