/** The time courses of differential equations, for drawing each between its rows. */
import {
  allNodes,
  chronologyOf,
  type Expr,
  hasParameter,
  isAggregate,
  isSolution,
  isVariable,
  joinsRows,
  ONE,
  postOrder,
} from "@thetahat/autodiff";
import type { Statement } from "@thetahat/parser";
import { readsSeries } from "../model/across/reads.ts";
import { sourceOf } from "../model/data-variables.ts";
import type { Dataset } from "../model/dataset.ts";
import { isLag } from "../model/responses.ts";
import { columnsIn } from "../model/validate.ts";
import { daysIn } from "./dates.ts";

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
  /** Whether the column holds dates, and `times` their days since 1970-01-01. */
  dates: boolean;
  courses: Course[];
}

/** `undefined` unless the expressions read a solution whose clock is a column, or rises with the one column that it is defined by. */
export function coursesIn(
  exprs: readonly Expr[],
  data: Dataset,
  statements: readonly Statement[],
): Courses | undefined {
  const { model, frame, columns } = data;
  const { rows: equations } = model.scope.names.equations;
  if (!equations || !postOrder(exprs).some(isSolution)) return undefined;
  const { time, by, origin } = equations.written;
  const { clockDefinition = time } = model.scope.names.equations;
  const readsOtherRows = allNodes([clockDefinition]).some(
    (node) => isAggregate(node) || joinsRows(node) || (isVariable(node) && isLag(node)),
  );
  if (readsOtherRows || readsSeries([clockDefinition])) return undefined;
  const [clock, another] = sourceOf(time).columns;
  const days = daysIn(clock, data, statements);
  if (another !== undefined || (!days && columns.isText(clock))) return undefined;
  const times = days ?? columns.numbers(clock);
  const { order, starts } = chronologyOf(frame.column(equations.series), frame.column(time));
  const isDose = frame.column(model.scope.names.equations.isDose);
  const groups = columnsIn([by ?? ONE]).map((name) => ({ name, ...columns.labels(name) }));
  const courses = Array.from(starts.subarray(1), (end, k): Course => {
    const rows = order.subarray(starts[k], end);
    const [first, last] = [rows[0], rows[rows.length - 1]];
    return {
      levels: Object.fromEntries(groups.map(({ name, codes, levels }) => [name, levels[codes[first]]])),
      rows,
      from: hasParameter(origin) || !sourceOf(time).plain ? times[first] : frame.column(origin)[first],
      to: times[last],
      jumps: [...rows].filter((row) => isDose[row]).map((row) => times[row]),
    };
  });
  const rises = courses.every(({ rows }) => rows.every((row, i) => i === 0 || times[row] >= times[rows[i - 1]]));
  return rises ? { clock, times, dates: !!days, courses } : undefined;
}
