/** The time courses of differential equations, for drawing each between its rows. */
import { chronologyOf, type Expr, hasParameter, isSolution, ONE, postOrder } from "@thetahat/autodiff";
import { sourceOf } from "../model/data-variables.ts";
import type { Dataset } from "../model/dataset.ts";
import { columnsIn } from "../model/validate.ts";

/** One level's solution. */
export interface Course {
  /** Its label in each grouping column. */
  levels: Record<string, string>;
  /** Its rows, fitted or not, in order of time. */
  rows: Int32Array;
  from: number;
  to: number;
  /** The times of the rows that may make a state jump. */
  jumps: number[];
}

export interface Courses {
  /** The column of times, and its values. */
  clock: string;
  times: Float64Array;
  courses: Course[];
}

/** `undefined` unless the expressions read a solution whose clock is a column as it stands. */
export function coursesIn(exprs: readonly Expr[], { model, frame, columns }: Dataset): Courses | undefined {
  const { rows: equations } = model.scope.names.equations;
  if (!equations || !postOrder(exprs).some(isSolution)) return undefined;
  const { time, by, origin } = equations.written;
  if (!sourceOf(time).plain) return undefined;
  const times = frame.column(time);
  const { order, starts } = chronologyOf(frame.column(equations.series), times);
  const isDose = frame.column(model.scope.names.equations.isDose);
  const groups = columnsIn([by ?? ONE]).map((name) => ({ name, ...columns.labels(name) }));
  const courses = Array.from(starts.subarray(1), (end, k): Course => {
    const rows = order.subarray(starts[k], end);
    const [first, last] = [rows[0], rows[rows.length - 1]];
    return {
      levels: Object.fromEntries(groups.map(({ name, codes, levels }) => [name, levels[codes[first]]])),
      rows,
      from: hasParameter(origin) ? times[first] : frame.column(origin)[first],
      to: times[last],
      jumps: [...rows].filter((row) => isDose[row]).map((row) => times[row]),
    };
  });
  return { clock: sourceOf(time).columns[0], times, courses };
}
