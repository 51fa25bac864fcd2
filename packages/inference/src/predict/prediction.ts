import type { Diagnostic } from "../base/diagnostic.ts";
import { jsonNumber, type MethodLabel } from "../intervals/estimate.ts";
import { cellsOf } from "../model/prediction/grid.ts";
import type { Columns } from "../table/columns.ts";
import type { RowAnswers } from "./row-intervals.ts";

const forJson = (values: ArrayLike<number | string | null>): unknown[] => Array.from(values, jsonNumber);

/** An expression's estimate and interval in each row. NaN marks what has no value. */
export class Prediction {
  readonly rows: number;
  readonly estimate: Float64Array;
  readonly se: Float64Array;
  readonly lower: Float64Array;
  readonly upper: Float64Array;
  readonly method: MethodLabel[];
  /** Present if the limits of some row have degrees of freedom. */
  declare readonly df?: Float64Array;
  readonly #columns: Columns;

  constructor(
    readonly name: string,
    readonly level: number,
    /** The columns of the grid, and the others that the expression reads. */
    readonly inputs: string[],
    columns: Columns,
    { estimate, se, lower, upper, method, df }: RowAnswers,
    readonly diagnostics: Diagnostic[],
  ) {
    this.rows = columns.rows;
    this.estimate = estimate;
    this.se = se;
    this.lower = lower;
    this.upper = upper;
    this.method = method;
    if (df) this.df = df;
    this.#columns = columns;
  }

  /** A copy of any column of the rows that were predicted at. */
  column(name: string): Float64Array | (string | null)[] {
    this.#columns.require(name, "the call");
    return cellsOf(this.#columns.raw(name));
  }

  toJSON(): Record<string, unknown> {
    const { name, level, rows, method, diagnostics } = this;
    const inputs = Object.fromEntries(this.inputs.map((input) => [input, forJson(this.column(input))]));
    const [estimate, se, lower, upper] = [this.estimate, this.se, this.lower, this.upper].map(forJson);
    return {
      name,
      level,
      rows,
      inputs,
      estimate,
      se,
      lower,
      upper,
      method,
      ...(this.df && { df: forJson(this.df) }),
      diagnostics,
    };
  }
}
