/** The rows of differential equations: which series each is in, and what the equations need of them. */

import {
  chronologyOf,
  closedUnit,
  type Expr,
  eq,
  hasParameter,
  ifElse,
  isMissing,
  isZero,
  newColumn,
  nonNegative,
  or,
  ROW,
  ZERO,
} from "@thetahat/autodiff";
import { InputError, type Place } from "@thetahat/parser";
import { limits } from "../../base/limits.ts";
import { brief, grouped } from "../../base/wording.ts";
import type { Table, TextColumn } from "../../table/table.ts";
import { dataVariable, isRowData, sourceOf } from "../data-variables.ts";
import { type Dataset, unfitted } from "../dataset.ts";
import { rowsThatRead } from "../missing.ts";
import { described } from "../node-names.ts";
import { type Parameter, referenceOf } from "../parameter.ts";
import { replaced } from "../prediction/restate.ts";
import type { Scope } from "../scope.ts";
import { columnsIn } from "../validate.ts";

/** The parts of the equations as they are written, in the model's own columns. */
export interface Written {
  time: Expr;
  /** The factor whose levels are the series. Absent if the file is one series. */
  by?: Expr;
  place: Place;
  rates: readonly Expr[];
  starts: readonly Expr[];
  jumps: readonly Expr[];
  origin: Expr;
}

/** For a table that a prediction has put together: each row's series, and 1 in the rows that only read a solution. */
export const arrangements: WeakMap<Table, { series: Float64Array; isInserted: Float64Array }> = new WeakMap();

/** 1 in the rows where an expression reads a missing cell, even of a column that is complete in the fitted rows. */
export const missingCells = (expr: Expr, also: Expr = ZERO): Expr =>
  or(
    also,
    rowsThatRead(expr, (read) => (isRowData(read) ? isMissing(read) : ZERO)),
  );

/** The first row whose value is not that of the first row of its series, or −1. */
function firstChange(values: Float64Array, series: Float64Array): number {
  const firsts: number[] = [];
  return values.findIndex((value, row) => {
    firsts[series[row]] ??= value;
    return value !== firsts[series[row]] && !Object.is(value, firsts[series[row]]);
  });
}

export class SeriesRows {
  /** Numbers each row's series. Reading it checks the rows. */
  readonly series: Expr;
  readonly isInserted: Expr;
  /** The data that were found to have one value in each series, which the solution now relies on. */
  private readonly steady = new Set<Expr>();

  constructor(
    readonly written: Written,
    private readonly scope: Scope,
  ) {
    const { by } = written;
    const read = (data: Dataset): Float64Array => this.checked(data);
    this.series = dataVariable(
      by?.name ?? "rows",
      ROW,
      { columns: by ? sourceOf(by).columns : [], role: "series", read },
      nonNegative,
    );
    const inserted = ({ columns }: Dataset): Float64Array =>
      arrangements.get(columns.table)?.isInserted ?? newColumn(columns.rows);
    this.isInserted = dataVariable("inserted", ROW, { columns: [], read: inserted }, closedUnit);
  }

  private numbers(data: Dataset): Float64Array {
    const { by } = this.written;
    return arrangements.get(data.columns.table)?.series ?? (by ? data.labels(by).codes : data.frame.column(ZERO));
  }

  isSteady(expr: Expr): boolean {
    const answer = this.scope.data.askCells("is steady", [expr], (columns) => {
      const data = unfitted(columns);
      return firstChange(data.frame.column(expr), this.numbers(data)) < 0;
    });
    if (answer) this.steady.add(expr);
    return answer;
  }

  /** Each row's level among those of its series, from 0, and each series' codes in that order. */
  private occasions(factor: Expr, data: Dataset): { ranks: Float64Array; codes: number[][] } {
    const series = this.numbers(data);
    const codes: number[][] = [];
    const ranks = data.labels(factor).codes.map((code, row) => {
      codes[series[row]] ??= [];
      const own = codes[series[row]];
      return Number.isNaN(code) ? code : own.includes(code) ? own.indexOf(code) : own.push(code) - 1;
    });
    return { ranks, codes };
  }

  /** A parameter whose level changes within a series, as a choice among that series' first level, its second and so on. */
  private byOccasion(parameter: Parameter, factor: Expr): Expr {
    const { scope, written } = this;
    const mostIn = (data: Dataset): number =>
      this.occasions(factor, data).codes.reduce((most, own) => Math.max(most, own.length), 1);
    const count = scope.data.askCells("occasions", [factor], (columns) => mostIn(unfitted(columns)));
    const refuseMany = (found: number, most: number): void => {
      if (found <= most) return;
      const reason = `\`${parameter.name}\` has ${grouped(found)} levels within one solution, and the limit is ${grouped(most)}`;
      throw new InputError({ code: "model", place: written.place, reason });
    };
    refuseMany(count, limits.occasions);
    const { columns } = sourceOf(factor);
    const rank = scope.data.once(`occasion ${factor.id}`, () =>
      dataVariable(factor.name, factor.level, {
        columns,
        read: (data) => {
          refuseMany(mostIn(data), count);
          return this.occasions(factor, data).ranks;
        },
      }),
    );
    const levels = Array.from({ length: count }, (_, j) => {
      const labels = (data: Dataset): TextColumn => {
        const { codes } = this.occasions(factor, data);
        const own = this.numbers(data).map((series) => codes[series]?.[j] ?? codes[series]?.[0] ?? Number.NaN);
        return { codes: own, levels: data.labels(factor).levels };
      };
      const read = (data: Dataset): Float64Array => labels(data).codes;
      const own = scope.data.once(`occasion ${factor.id} ${j}`, () =>
        described(dataVariable(factor.name, factor.level, { columns, labels, read }), `occasion ${j + 1}`, [factor]),
      );
      return scope.gather(parameter, own);
    });
    return levels.reduce((others, level, j) => ifElse(eq(rank, j), level, others));
  }

  /** The expressions with each gathered parameter at one level throughout a series. */
  atFixedLevels(exprs: readonly Expr[]): Expr[] {
    const known = new Map<Expr, Expr | undefined>();
    return replaced(exprs, (node) => {
      const { parameter, factor } = referenceOf(node) ?? {};
      if (!parameter || !factor) return undefined;
      if (!known.has(node)) known.set(node, this.isSteady(factor) ? undefined : this.byOccasion(parameter, factor));
      return known.get(node);
    });
  }

  private refuse({ columns }: Dataset, row: number, subject: Expr, reason: string, hint: string): never {
    const names = columnsIn([subject]);
    const column = names.find((name) => Number.isNaN(columns.labels(name).codes[row])) ?? names[0];
    throw new InputError({ code: "data", place: this.written.place, cell: columns.cell(row, column), reason, hint });
  }

  private checked(data: Dataset): Float64Array {
    const { time, by, origin } = this.written;
    const [series, times] = [this.numbers(data), data.frame.column(time)];
    const mend = "fill it in, or delete the row";
    const [unlabelled, untimed] = [series.findIndex(Number.isNaN), times.findIndex((t) => !Number.isFinite(t))];
    if (unlabelled >= 0)
      this.refuse(data, unlabelled, by as Expr, "this cell is missing, so the row has no solution to belong to", mend);
    if (untimed >= 0)
      this.refuse(data, untimed, time, "the differential equations need this row's time, and it has none", mend);
    this.refuseGaps(data, series);
    const { order, starts } = chronologyOf(series, times);
    const origins = hasParameter(origin) ? undefined : data.computed(origin);
    for (const place of starts.subarray(0, -1)) {
      const [row, begins] = [order[place], origins?.[order[place]] ?? -Infinity];
      if (times[row] < begins)
        this.refuse(
          data,
          row,
          time,
          `this time is ${brief(times[row])}, and the solution begins at ${brief(begins)}`,
          `begin it earlier, by ending the \`time\` statement with \`start ${brief(times[row])}\``,
        );
    }
    for (const expr of data.fittedTo ? this.steady : []) {
      if (!columnsIn([expr]).every((name) => data.columns.has(name))) continue;
      const row = firstChange(data.frame.column(expr), series);
      if (row >= 0)
        this.refuse(
          data,
          row,
          expr,
          "this changes within a solution here, and never does in the fitted rows",
          "give each value a solution of its own",
        );
    }
    return series;
  }

  /** A start reads the first row of its series, and a rate every row but the last. */
  private refuseGaps(data: Dataset, series: Float64Array): void {
    const { time, rates, starts, origin } = this.written;
    const chronology = chronologyOf(series, data.frame.column(time));
    // New rows need not have the groups of effects that are averaged over.
    const hasGaps = (name: string): boolean => data.columns.has(name) && data.columns.hasGaps(name);
    for (const expr of [origin, ...starts, ...rates]) {
      const gaps = rowsThatRead(expr, (read) => (columnsIn([read]).some(hasGaps) ? isMissing(read) : ZERO));
      if (isZero(gaps)) continue;
      const missing = data.frame.column(gaps);
      const isRate = rates.includes(expr);
      for (let k = 0; k + 1 < chronology.starts.length; k++) {
        const [first, end] = chronology.starts.subarray(k);
        const row = chronology.order
          .subarray(first, isRate ? Math.max(first + 1, end - 1) : first + 1)
          .find((at) => missing[at] !== 0);
        if (row === undefined) continue;
        const use = isRate ? "a rate reads it until the next row" : "a start reads it in the first row of its solution";
        this.refuse(
          data,
          row,
          expr,
          `this cell is missing, and ${use}`,
          "fill it in, or say what stands for it with if(missing(...), ..., ...)",
        );
      }
    }
  }
}
