/** Values from earlier rows, and the rows that have none. */

import {
  add,
  and,
  closedUnit,
  type Expr,
  fold,
  GAPS,
  ifElse,
  isAcross,
  nonNegative,
  not,
  ONE,
  positive,
  postOrder,
  previous,
  ROW,
  variesByRow,
  withArgs,
  ZERO,
} from "@thetahat/autodiff";
import { type Call, printExpression } from "@thetahat/parser";
import { limits } from "../../base/limits.ts";
import { lagged, rowNumbers } from "../../table/derived.ts";
import { overAllRows } from "../clauses.ts";
import { dataVariable, sourceOf } from "../data-variables.ts";
import type { Dataset } from "../dataset.ts";
import { missingIn, rowsThatRead } from "../missing.ts";
import { referenceOf } from "../parameter.ts";
import type { Scope } from "../scope.ts";
import { acrossRows } from "./levels.ts";

/** What a lag of a node that reads other rows looks back at. */
export interface Lookback {
  value: Expr;
  /** The factor whose levels are the series. Absent if the file is one series. */
  by?: Expr;
  /** 1 in the rows where the earlier row has a value. A recursion sets it once its circle is read. */
  known: Expr;
  /** Set for the state of a recursion that has been read: 1 in the rows where it lies before the first row. */
  early?: Expr;
  /** Set for such a state if its recursion reads a column with gaps. */
  mayLose?: boolean;
}

const lookbacks = new WeakMap<Expr, Lookback>();

export const lookbackOf = (gap: Expr): Lookback | undefined => lookbacks.get(gap);

/** A variable that is 0, or missing where a lag is. Added to the lag, it makes that behave as a lagged column does. */
export function gapVariable(name: string, lookback: Lookback): Expr {
  const read = ({ frame }: Dataset): Float64Array => frame.column(ifElse(lookback.known, 0, Number.NaN));
  const gap = dataVariable(name, ROW | GAPS, { columns: [], read }, nonNegative);
  lookbacks.set(gap, lookback);
  return gap;
}

/** 1 in the rows where an expression needs a lag from before the first row. `startOf` gives a recursion's start. */
export function beforeFirstRow(expr: Expr, scope: Scope, startOf?: (standIn: Expr) => Expr | undefined): Expr {
  const ofVariable = (read: Expr): Expr => {
    const [start, early] = [startOf?.(read), lookbackOf(read)?.early];
    if (early) return early;
    if (start) return beforeFirstRow(start, scope, (other) => (other === read ? undefined : startOf?.(other)));
    const plain = sourceOf(read)?.plain;
    const lag = plain && "lagOf" in plain ? { value: plain.lagOf, ...plain } : lookbackOf(read);
    if (!lag) return ZERO;
    const [earlier, steps] = [beforeFirstRow(lag.value, scope, startOf), "steps" in lag ? lag.steps : 1];
    const marks = (data: Dataset): Float64Array => {
      const series = lag.by && data.labels(lag.by);
      const flags = lagged(data.frame.column(earlier), steps, series);
      for (let row = 0; row < flags.length; row++)
        flags[row] = +(flags[row] !== 0 && !Number.isNaN(series?.codes[row]));
      return flags;
    };
    return scope.data.once(`early ${earlier.level ? earlier.id : ""} ${steps} ${lag.by?.id}`, () =>
      dataVariable("at the start", ROW, { columns: [], role: "start", read: marks }, closedUnit),
    );
  };
  return overAllRows(rowsThatRead(expr, ofVariable), scope);
}

/** The lag of an expression of single rows is the same expression of lagged columns. */
function ofLaggedColumns(value: Expr, steps: number, by: Expr | undefined, scope: Scope): Expr {
  const shifted = (at: Expr, args: Expr[]): Expr => {
    if (at.op || !variesByRow(at)) return withArgs(at, args);
    const { parameter, factor } = referenceOf(at) ?? {};
    const moved = scope.data.lag(factor ?? at, steps, by);
    return parameter ? scope.gather(parameter, moved) : moved;
  };
  return fold([value], shifted, (at) => !variesByRow(at))[0];
}

function oneRowBack(value: Expr, by: Expr | undefined, node: Call, scope: Scope): Expr {
  const name = printExpression(node);
  return (
    scope.names.recursions.lag(value, by, name) ??
    scope.data.once(`lag ${value.id} ${by?.id}`, () => {
      const joined = { by, rows: ONE, what: "this `lag`", place: scope.placeOf(node) };
      const { exprs, groups } = acrossRows([value], joined, scope);
      const known = and(previous(not(overAllRows(missingIn(value), scope)), groups), not(missingIn(by ?? ONE)));
      return add(previous(exprs[0], groups), gapVariable(name, { value, by, known }));
    })
  );
}

/** lag(x), lag(x, g), lag(x, 2), lag(x, g, 2) */
export function lagForm(node: Call, scope: Scope): Expr {
  const [subject, ...rest] = node.args;
  if (!subject || rest.length > 2)
    scope.refuse(
      node,
      "`lag` takes a column, and then a grouping column, a number of rows, or both",
      "write lag(x), lag(x, g), lag(x, 2) or lag(x, g, 2)",
    );
  let value = scope.number(subject);
  if (!variesByRow(value)) scope.refuse(subject, "`lag` needs a column, and this has none in it");
  if (scope.names.equations.isOpenIn(value))
    scope.refuse(
      node,
      "a differential equation cannot read a `lag` of a state",
      "a chain of further states can stand for a delay",
    );
  const counts = rest.filter((arg) => scope.labelIfAny(arg) !== undefined);
  const groups = rest.filter((arg) => !counts.includes(arg));
  const steps = counts.length ? scope.number(counts[0]).value : 1;
  if (!Number.isInteger(steps) || steps < 1 || counts.length > 1)
    scope.refuse(counts[counts.length - 1], "a lag is one whole number of rows, 1 or more");
  const by = groups.length ? scope.factor(groups) : undefined;
  const readsRows = postOrder([value]).some(isAcross) || scope.names.recursions.isOpenIn(value);
  if (!readsRows) return ofLaggedColumns(value, steps, by, scope);
  if (steps > limits.recursionLag)
    scope.refuse(counts[0], `a recursion or a group's sum can be lagged by at most ${limits.recursionLag} rows`);
  for (let step = 0; step < steps; step++) value = oneRowBack(value, by, node, scope);
  return value;
}

/** row(), row(g): the rows counted from 1, in the file or in the level. */
export function rowForm(node: Call, scope: Scope): Expr {
  const by = node.args.length ? scope.factor(node.args) : undefined;
  const read = (data: Dataset): Float64Array => {
    data.columns.requireEachRow();
    return rowNumbers(data.frame.rows, by && data.labels(by));
  };
  return scope.data.once(`row ${by?.id}`, () =>
    dataVariable(
      "row",
      ROW | (by ? by.level & GAPS : 0),
      { columns: by ? sourceOf(by).columns : [], role: "row", read },
      positive,
    ),
  );
}
