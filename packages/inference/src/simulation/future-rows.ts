/** The rows whose outcomes are yet to be seen: after the last observed one of their series. */
import { add, type Expr, groupsOf, isState, postOrder } from "@thetahat/autodiff";
import { cached } from "../base/cached.ts";
import { limits } from "../base/limits.ts";
import { refuseUsage } from "../base/options.ts";
import { grouped, named } from "../base/wording.ts";
import { sourceOf } from "../model/data-variables.ts";
import { Dataset } from "../model/dataset.ts";
import { replaced } from "../model/prediction/restate.ts";
import { newColumns, type PredictionRows } from "../model/prediction/rows.ts";
import { columnOf, outcomeColumns, responsesOf } from "../model/responses.ts";
import { columnsIn } from "../model/validate.ts";
import { appended } from "../table/appended.ts";
import { Columns } from "../table/columns.ts";
import { combinedLabels } from "../table/derived.ts";
import { picked } from "../table/parts.ts";
import type { Column, Table } from "../table/table.ts";
import { nextRows } from "./row-function.ts";

/** The factors whose levels are the series along which outcomes are read. `undefined` stands for the whole file. */
function seriesFactors(exprs: readonly Expr[], outcomes: readonly string[]): (Expr | undefined)[] {
  const factors = new Set<Expr | undefined>();
  for (const node of postOrder(exprs)) {
    if (isState(node)) factors.add(sourceOf(groupsOf(node))?.groups);
    if (!sourceOf(node)?.columns.some((name) => outcomes.includes(name))) continue;
    for (let { plain } = sourceOf(node); plain && "lagOf" in plain; { plain } = sourceOf(plain.lagOf))
      factors.add(plain.by);
  }
  return [...factors];
}

/** Each row's series, and −1 where the cell that names it is missing. */
const seriesIn = (data: Dataset, factor: Expr | undefined): Float64Array =>
  factor ? data.labels(factor).codes.map((code) => (code >= 0 ? code : -1)) : new Float64Array(data.frame.rows);

/** Some rows of a table, with some of its columns. */
const tableOfRows = (columns: Columns, rows: readonly number[], names = columns.names): Table => ({
  names: [...names],
  rows: rows.length,
  column: (name) => picked(columns.raw(name), rows),
  lineOf: (row) => columns.table.lineOf(rows[row]),
});

/** As many further rows for each fitted series, which have only the columns that name it. */
export function furtherRows(fitted: Dataset, exprs: readonly Expr[], steps: number): Table {
  const factors = seriesFactors(exprs, outcomeColumns(fitted.model)).flatMap((factor) => factor ?? []);
  const { codes } = factors.length ? combinedLabels(factors.map((factor) => fitted.labels(factor))) : { codes: [0] };
  const examples = [...new Map(Array.from(codes, (code, row) => [code, row]))].filter(([code]) => code >= 0);
  refuseTooManyRows(steps * examples.length);
  const rows = examples.flatMap(([, row]) => new Array<number>(steps).fill(row));
  return { ...tableOfRows(fitted.columns, rows, columnsIn(factors)), lineOf: () => undefined };
}

function refuseTooManyRows(count: number): void {
  if (count > limits.forecastRows)
    refuseUsage(`there are ${grouped(count)} rows to forecast, and the limit is ${grouped(limits.forecastRows)}`);
}

export interface FutureRows {
  /** The fitted rows and then the new ones, with an observed outcome standing in for each future one. */
  whole: Table;
  /** The places of the future rows in it. */
  rows: number[];
  /** Those rows alone. */
  table: Table;
  /** For each way in which rows form series, the future rows of each series, as places in `rows`. */
  series: number[][][];
}

export function futureRows(fitted: Dataset, exprs: readonly Expr[], added?: Table): FutureRows {
  const { model } = fitted;
  const outcomes = outcomeColumns(model);
  const columns = added ? new Columns(appended(fitted.columns, newColumns(added), outcomes)) : fitted.columns;
  const data = new Dataset(model, columns, {}, fitted);
  const codes = seriesFactors(exprs, outcomes).map((factor) => seriesIn(data, factor));
  const following = codes.map(nextRows);
  const cells = outcomes.map((name) => cellsIn(columns.raw(name)));
  const isFuture = new Uint8Array(columns.rows);
  const rows: number[] = [];
  // With no series, a fitted row that lacks its outcome comes before no new row.
  const first = added && !codes.length ? fitted.frame.rows : 0;
  for (let row = columns.rows - 1; row >= first; row--) {
    const isLast = following.every((next) => !next[row] || isFuture[next[row]]);
    isFuture[row] = +(isLast && cells.every((column) => Number.isNaN(column[row])));
    if (isFuture[row]) rows.push(row);
  }
  rows.reverse();
  if (!rows.length)
    refuseUsage(
      `there is no row to forecast, since ${added ? "the new rows end" : "each series ends"} with ${named(outcomes)} observed`,
      added
        ? "leave the outcomes out; `predict` looks one step ahead from observed ones"
        : "give `steps`, or the next rows",
    );
  refuseTooManyRows(rows.length);
  const filled = (name: string): Column => {
    const observed = cellsIn(columns.raw(name)).findIndex((cell) => !Number.isNaN(cell));
    return picked(
      columns.raw(name),
      Int32Array.from(isFuture, (flag, row) => (flag ? observed : row)),
    );
  };
  const bySeries = (keys: readonly number[]): number[][] => {
    const found = new Map<number, number[]>();
    for (const [i, key] of keys.entries()) cached(found, key, (): number[] => []).push(i);
    return [...found.values()];
  };
  return {
    whole: {
      names: [...columns.names],
      rows: columns.rows,
      column: (name) => (outcomes.includes(name) ? filled(name) : columns.raw(name)),
      lineOf: (row) => columns.table.lineOf(row),
    },
    rows,
    table: tableOfRows(
      columns,
      rows,
      (added ?? columns).names.filter((name) => !outcomes.includes(name)),
    ),
    series: (codes.length ? codes.map((column) => rows.map((row) => column[row])) : [rows]).map(bySeries),
  };
}

const cellsIn = (column: Column): Float64Array => ("codes" in column ? column.codes : column);

/** 1 in the future rows whose outcomes cannot be drawn, and in all that follow them in a series. */
export function undrawable(rows: PredictionRows, { series }: FutureRows): Uint8Array {
  const { model } = rows.fitted;
  const marks = new Uint8Array(rows.frame.rows);
  for (const name of outcomeColumns(model)) {
    const isDrawn = new Uint8Array(marks.length);
    for (const { term, subject } of responsesOf(model).ordered) {
      if (columnOf(subject as Expr) !== name) continue;
      const [value, where] = replaced([term.value, term.reads[0]], rows.adapt);
      rows.refuseUnseenLevels(value);
      const [active, missing] = [rows.frame.column(term.active), rows.unanswerable(add(where, value))];
      for (const i of marks.keys()) isDrawn[i] ||= +(active[i] && !missing[i]);
    }
    for (const i of marks.keys()) marks[i] ||= 1 - isDrawn[i];
  }
  const next = series.flat().flatMap((own) => own.slice(1).map((i, k) => [own[k], i]));
  for (const [from, to] of next.sort((a, b) => a[0] - b[0])) marks[to] ||= marks[from];
  return marks;
}
