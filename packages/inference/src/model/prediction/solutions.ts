/**
 * New rows for differential equations. Rows that have every column are solutions of their own, with their own doses.
 * Other rows, and a grid of times if there are jumps, only read the solution of a fitted level, among whose rows they are put.
 */
import { chronologyOf, type Expr, isSolution, isZero, ONE, postOrder } from "@thetahat/autodiff";
import { InputError } from "@thetahat/parser";
import { cached } from "../../base/cached.ts";
import { refuseUsage } from "../../base/options.ts";
import { named } from "../../base/wording.ts";
import { appended } from "../../table/appended.ts";
import type { Columns } from "../../table/columns.ts";
import { combinedLabels } from "../../table/derived.ts";
import { absentLevel, findLevel } from "../../table/labels.ts";
import { picked } from "../../table/parts.ts";
import type { Table } from "../../table/table.ts";
import { Dataset } from "../dataset.ts";
import { arrangements, type SeriesRows } from "../ode/series.ts";
import { rowReads } from "../responses.ts";
import { columnsIn } from "../validate.ts";
import type { Among } from "./rows.ts";

const counting = (length: number): Int32Array => new Int32Array(length).map((_, i) => i);

/** Numbers the distinct values that some columns take together, in each of some `copies` whose rows take turns. A missing cell is a value like any other. */
function combinations(columns: Columns, names: readonly string[], copies: number): Float64Array {
  const copy = { codes: new Float64Array(columns.rows).map((_, row) => row % copies), levels: counting(copies) };
  const parts = [copy, ...names.map((name) => columns.labels(name))];
  return combinedLabels(
    parts.map(({ codes, levels }) => ({
      codes: codes.map((code) => (Number.isNaN(code) ? levels.length : code)),
      levels: [...levels, ""].map((_, code) => `${code}`),
    })),
  ).codes;
}

/** For each new row, the fitted rows of its level, in order of time. */
function historiesOf({ series, written }: SeriesRows, fitted: Dataset, added: Dataset): Int32Array[] {
  const { by, time } = written;
  const numbers = fitted.frame.column(series);
  const { order, starts } = chronologyOf(numbers, fitted.frame.column(time));
  const histories = Array.from(starts.subarray(1), (end, k) => order.subarray(starts[k], end));
  if (!by || histories.length === 1) return Array.from({ length: added.frame.rows }, () => histories[0]);
  const ofCode = new Map(histories.map((rows) => [numbers[rows[0]], rows]));
  const [known, own] = [fitted.labels(by).levels, added.labels(by)];
  const ofLevel = own.levels.map((label) => ofCode.get(findLevel(known, label)));
  return Array.from(own.codes, (code, row) => {
    if (ofLevel[code]) return ofLevel[code];
    const { refusal } = absentLevel(own.levels[code] ?? "", known, `no fitted row of \`${by.name}\``);
    const hint = "for a new level, give rows with every column that the equations read";
    throw new InputError({ ...refusal, hint, code: "data", cell: added.columns.cell(row, columnsIn([by])[0]) });
  });
}

/** The row whose cells hold at a time: the first at that time, or else the latest before it, or else the first of all. */
function rowAt(time: number, history: Int32Array, times: Float64Array): number {
  let [from, to] = [0, history.length];
  while (from < to) {
    const middle = (from + to) >> 1;
    if (times[history[middle]] < time) from = middle + 1;
    else to = middle;
  }
  return history[times[history[from]] === time ? from : Math.max(0, from - 1)];
}

/** The new rows, and then for each of their series a copy of its level's fitted rows. The new rows' columns hold throughout. */
function amongFitted(equations: SeriesRows, fitted: Dataset, columns: Columns, series: Float64Array): Table {
  const { time } = equations.written;
  const added = new Dataset(fitted.model, columns, {}, fitted);
  const histories = historiesOf(equations, fitted, added);
  const [times, fittedTimes] = [added.frame.column(time), fitted.frame.column(time)];
  const newRows = [...histories.keys()];
  const fittedRows = histories.map((history, row) => rowAt(times[row], history, fittedTimes));
  const firsts = new Map<number, number>();
  for (const row of histories.keys()) cached(firsts, series[row], () => row);
  for (const row of firsts.values()) {
    for (const earlier of histories[row]) {
      newRows.push(row);
      fittedRows.push(earlier);
    }
  }
  const clock = columnsIn([time]);
  const both = appended(fitted.columns, columns);
  const clockRows = fittedRows.map((row, place) => (place < columns.rows ? fitted.columns.rows + place : row));
  const whole: Table = {
    names: both.names,
    rows: newRows.length,
    column(name) {
      if (clock.includes(name)) return picked(both.column(name), clockRows);
      return columns.has(name) ? picked(columns.stored(name), newRows) : picked(fitted.columns.raw(name), fittedRows);
    },
    lineOf: (place) => both.lineOf(clockRows[place]),
  };
  arrangements.set(whole, {
    series: Float64Array.from(newRows, (row) => series[row]),
    isInserted: Float64Array.from(newRows, (_, place) => +(place < columns.rows)),
  });
  return whole;
}

/** `undefined` if the expressions read no solution. `columns` are those of the `table`. */
export function alongSolutions(
  exprs: readonly Expr[],
  fitted: Dataset,
  table: Table,
  columns: Columns,
): Among | undefined {
  const { rows: equations } = fitted.model.scope.names.equations;
  if (!equations || !postOrder(exprs).some(isSolution)) return undefined;
  const { time, by, jumps } = equations.written;
  const has = (name: string): boolean => columns.has(name);
  const [clock, groups, doses] = [[time], [by ?? ONE], jumps].map(columnsIn);
  const read = columnsIn(rowReads(exprs).filter((input) => input !== equations.series)).filter(
    (name) => !clock.includes(name),
  );
  const isLevelKnown = (): boolean => groups.every(has) || fitted.labels(by as Expr).levels.length === 1;
  const hasDoses = doses.some(has);
  const isSet = (name: string): boolean => table.grid?.names.includes(name) ?? false;
  const isGridOfTimes = clock.some(isSet);
  const needsDoses = isGridOfTimes && !jumps.every(isZero);
  const repeatsDoses = hasDoses && (needsDoses || doses.every(isSet));
  if (repeatsDoses || (needsDoses && !isLevelKnown()))
    refuseUsage(
      repeatsDoses
        ? `a grid cannot set ${named(doses.filter(has))}, which would then be given at each of its times`
        : `a grid needs ${named(groups)}, to say whose jumps to follow`,
      "for other doses, give the rows of the whole course as new data",
    );
  const follows = needsDoses || (!read.every(has) && !hasDoses && isLevelKnown());
  const parting = [...new Set([...groups, ...(follows || isGridOfTimes ? read : [])])].filter(has);
  // Any other grid repeats the new rows, and each of its points has the whole course.
  const series = combinations(columns, parting, isGridOfTimes ? 1 : (table.grid?.points ?? 1));
  if (follows) return { whole: amongFitted(equations, fitted, columns, series), rows: counting(table.rows) };
  arrangements.set(columns.table, { series, isInserted: new Float64Array(table.rows) });
  return { whole: columns.table, rows: counting(table.rows) };
}
