import {
  type Expr,
  type Frame,
  hasParameter,
  isConstant,
  isVariable,
  pickedRows,
  type Tape,
  tapeOf,
  total,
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

/** Like `spreadRows`, and `also` some others. A large sample is taken in runs of 32 rows, which is much quicker to gather. */
export function sampleRows(rows: number, count: number, also: readonly number[] = []): Int32Array {
  const shift = count < 4000 ? 0 : 5;
  const runs = spreadRows(rows >> shift, count / 2 ** shift);
  const picked = new Int32Array((runs.length << shift) + also.length);
  for (let i = 0; i < runs.length << shift; i++) picked[i] = (runs[i >> shift] << shift) + (i & ((1 << shift) - 1));
  picked.set(also, runs.length << shift);
  return picked;
}

/** About `count` rows that stand in for all of a frame's. A database's sample has its outlying rows already. */
export const sampleOf = (frame: Frame, count: number, also?: readonly number[]): Frame =>
  frame.remote?.sample(count) ?? frame.sample(sampleRows(frame.rows, count, also));

/** Whether some row meets a condition. A database is asked only if none of its sample does. */
export const occursIn = (frame: Frame, condition: Expr): boolean =>
  frame.inMemory.column(condition).includes(1) || (!!frame.remote && frame.scalar(total(condition)) > 0);

/** The same array if all its values are finite, which is usual. */
export function finiteValues(values: Float64Array): Float64Array {
  for (let i = 0; i < values.length; i++) if (values[i] - values[i] !== 0) return values.filter(Number.isFinite);
  return values;
}

/** An input of a tape. A column is read at the sample's rows, and a parameter's values in their order. */
interface Varying {
  position: number;
  values: Float64Array;
  isColumn: boolean;
}

function evaluateRows(
  tape: Tape,
  inputs: Float64Array,
  varying: Varying[],
  rows: Int32Array,
  into: Float64Array,
): void {
  for (let i = 0; i < into.length; i++) {
    for (let j = 0; j < varying.length; j++) {
      const { position, values, isColumn } = varying[j];
      inputs[position] = values[isColumn ? rows[i] : i];
    }
    into[i] = tape.run(inputs)[0];
  }
}

/** A few of the rows that have a term, on which expressions are evaluated plainly, with nothing to compile. */
export class RowSample {
  readonly rows: Int32Array;
  private readonly frame: Frame;

  constructor({ inMemory: frame }: Frame, active: Expr, count: number) {
    this.frame = frame;
    if (!variesByRow(active)) this.rows = spreadRows(Math.max(frame.rows, 1), count);
    else {
      const flags = frame.column(active);
      const keptOf = (tried: number): Int32Array => spreadRows(frame.rows, tried).filter((row) => flags[row] !== 0);
      let [tried, kept] = [count, keptOf(count)];
      // Where few rows have the term, more are tried.
      for (; 4 * kept.length < Math.min(count, frame.rows) && tried < frame.rows; kept = keptOf(tried)) tried *= 16;
      this.rows = spreadRows(kept.length, count).map((i) => kept[i]);
    }
  }

  /** `parameter` gives the value of each parameter that the expression reads, or its value in each of these rows. */
  values(expr: Expr, parameter?: (input: Expr) => number | Float64Array): Float64Array {
    const { frame, rows } = this;
    if (isVariable(expr) && isRowData(expr)) return pickedRows(frame.column(expr), rows);
    const values = zeros(variesByRow(expr) ? rows.length : 1);
    if (isConstant(expr)) return values.fill(expr.value);
    const tape = tapeOf(expr);
    const inputs = zeros(tape.inputs.length);
    const varying: Varying[] = [];
    tape.inputs.forEach((input, position) => {
      const isColumn = isRowData(input);
      const given = isColumn
        ? frame.column(input)
        : hasParameter(input)
          ? (parameter?.(input) ?? Number.NaN)
          : frame.scalar(input);
      if (typeof given === "number") inputs[position] = given;
      else varying.push({ position, values: given, isColumn });
    });
    evaluateRows(tape, inputs, varying, rows, values);
    return values;
  }
}
