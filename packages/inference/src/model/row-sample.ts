import {
  type Expr,
  type Frame,
  hasParameter,
  isConstant,
  isVariable,
  tapeOf,
  variesByRow,
  zeros,
} from "@thetahat/autodiff";
import { isRowData } from "./data-variables.ts";

const GOLDEN = 0.6180339887498949;

/** About `count` rows in rising order: one from each equal stretch, at an offset that no periodic layout keeps step with. */
export function spreadRows(rows: number, count: number): Int32Array {
  const length = Math.min(rows, Math.ceil(count));
  const stretch = rows / length;
  const picked = new Int32Array(length);
  for (let i = 0, offset = 0; i < length; i++, offset += offset < 1 - GOLDEN ? GOLDEN : GOLDEN - 1)
    picked[i] = stretch === 1 ? i : Math.floor((i + offset) * stretch);
  return picked;
}

/** Like `spreadRows`, but a large sample is taken in runs of 32 rows, which is much quicker to gather. */
export function sampleRows(rows: number, count: number): Int32Array {
  if (count < 4000) return spreadRows(rows, count);
  const runs = spreadRows(rows >> 5, count / 32);
  const picked = new Int32Array(32 * runs.length);
  for (let i = 0; i < picked.length; i++) picked[i] = 32 * runs[i >> 5] + (i & 31);
  return picked;
}

/** The same array if all its values are finite, which is usual. */
export function finiteValues(values: Float64Array): Float64Array {
  for (let i = 0; i < values.length; i++) if (values[i] - values[i] !== 0) return values.filter(Number.isFinite);
  return values;
}

/** A few of the rows that have a term, on which expressions are evaluated plainly, with nothing to compile. */
export class RowSample {
  readonly rows: Int32Array;

  constructor(
    private readonly frame: Frame,
    active: Expr,
    count: number,
  ) {
    if (!variesByRow(active)) this.rows = spreadRows(Math.max(frame.rows, 1), count);
    else {
      const flags = frame.column(active);
      const spread = spreadRows(frame.rows, count);
      const kept = spread.filter((row) => flags[row] !== 0);
      if (4 * kept.length >= spread.length) this.rows = kept;
      else {
        const all: number[] = [];
        for (let row = 0; row < flags.length; row++) if (flags[row] !== 0) all.push(row);
        this.rows = spreadRows(all.length, count).map((i) => all[i]);
      }
    }
  }

  /** `parameter` gives the value of each parameter that the expression reads. */
  values(expr: Expr, parameter?: (input: Expr) => number): Float64Array {
    const { frame, rows } = this;
    const values = zeros(variesByRow(expr) ? rows.length : 1);
    if (isConstant(expr)) return values.fill(expr.value);
    if (isVariable(expr) && isRowData(expr)) {
      const column = frame.column(expr);
      for (let i = 0; i < rows.length; i++) values[i] = column[rows[i]];
      return values;
    }
    const tape = tapeOf(expr);
    const columns = tape.inputs.map((input) => (isRowData(input) ? frame.column(input) : undefined));
    const inputs = tape.inputs.map((input, j) =>
      columns[j] ? 0 : hasParameter(input) ? (parameter?.(input) ?? Number.NaN) : frame.scalar(input),
    );
    for (let i = 0; i < values.length; i++) {
      for (let j = 0; j < columns.length; j++) inputs[j] = columns[j]?.[rows[i]] ?? inputs[j];
      values[i] = tape.run(inputs)[0];
    }
    return values;
  }
}
