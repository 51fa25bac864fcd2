/**
 * Expressions of a pair of rows. A column is the first row's and `other(x)` the second's. Their variables have values only
 * on a frame whose rows are pairs, which `pairs.ts` makes.
 */

import {
  type Expr,
  fold,
  GAPS,
  isAcross,
  isVariable,
  postOrder,
  ROW,
  variablesOf,
  variesByRow,
  withArgs,
} from "@thetahat/autodiff";
import { type Call, InputError, type Place } from "@thetahat/parser";
import { type DataVariables, dataVariable, type Source, sourceOf } from "../data-variables.ts";
import { referenceOf } from "../parameter.ts";
import { rowReads } from "../responses.ts";
import type { Scope } from "../scope.ts";
import { pairLevels } from "./pairs.ts";

/** A factor whose level in a pair depends on the second row, as in `r[abs(t - other(t))]`. */
export interface PairFactor {
  parts: readonly Expr[];
  /** The places of two parts that are `x` and `other(x)`, whose order then does not matter. */
  unordered?: [number, number];
}

const firstRows = new WeakMap<Expr, Expr>();
const pairFactors = new WeakMap<Expr, PairFactor>();

/** For the variable of `other(x)`, that of `x`. */
export const inFirstRow = (node: Expr): Expr | undefined => firstRows.get(node);

export const pairFactorOf = (factor: Expr | undefined): PairFactor | undefined => factor && pairFactors.get(factor);

function isOfPair(node: Expr): boolean {
  const read = referenceOf(node)?.factor ?? node;
  return firstRows.has(read) || pairFactors.has(read);
}

export const readsOther = (exprs: readonly Expr[]): boolean => variablesOf(exprs).some(isOfPair);

export function refuseStrayOther(place?: Place): never {
  throw new InputError({
    code: "model",
    place,
    reason: "`other(...)` is the second row of a pair, and has a meaning only after `correlated`",
    hint: "write it like `y ~ normal(m, s) correlated rho^abs(t - other(t)) within id`",
  });
}

/** A data variable in the second row. */
export function otherVariable(own: Expr, data: DataVariables): Expr {
  return data.once(`other ${own.id}`, () => {
    const { columns, labels } = sourceOf(own);
    const source: Source = { columns, read: () => refuseStrayOther(), labels: labels && ((rows) => rows.labels(own)) };
    const other = dataVariable(`other(${own.name})`, own.level, source, own.range);
    firstRows.set(other, own);
    return other;
  });
}

/** An expression of one row, in the second row. */
export function inOtherRow(expr: Expr, data: DataVariables): Expr {
  const moved = (node: Expr, args: Expr[]): Expr => {
    if (node.op || !variesByRow(node)) return withArgs(node, args);
    const { parameter, factor } = referenceOf(node) ?? {};
    const other = otherVariable(factor ?? node, data);
    return parameter ? parameter.gather(other, data.positions(other)) : other;
  };
  return fold([expr], moved, (node) => !variesByRow(node))[0];
}

/** A pair has its two rows' cells, and nothing that is worked out across rows. */
export function refuseAcrossRows(exprs: readonly Expr[], at: Pick<Place, "span">, scope: Scope): void {
  if (postOrder(exprs).some(isAcross))
    scope.refuse(at, "the covariance of correlated rows cannot use a recursion or a sum within groups");
}

export function otherForm(node: Call, scope: Scope): Expr {
  if (scope.names.finished) refuseStrayOther(scope.placeOf(node));
  const value = scope.number(node.args[0]);
  if (!variesByRow(value)) scope.refuse(node.args[0], "`other` needs a column, and this has none in it");
  if (readsOther([value])) scope.refuse(node, "a pair has only two rows, so `other` cannot stand inside `other`");
  refuseAcrossRows([value], node, scope);
  return inOtherRow(value, scope.data);
}

/** The factor of parts that read the second row. */
export function factorOfPair(parts: readonly Expr[], data: DataVariables): Expr {
  const own = parts.length === 1 && inFirstRow(parts[0]);
  if (own) return otherVariable(data.factor([own]), data);
  return data.once(`pair factor ${parts.map((part) => part.id)}`, () => {
    const others = parts.map((part) => (readsOther([part]) ? -1 : parts.indexOf(inOtherRow(part, data))));
    const first = others.findIndex((at) => at >= 0);
    const labelled = parts.map((part) => (isVariable(part) ? data.factor([part]) : part));
    const factor: Expr = dataVariable(parts.map((part) => part.name).join(", "), ROW | GAPS, {
      columns: [],
      labels: (rows) => ({ codes: new Float64Array(0), levels: pairLevels(factor, rows) }),
      read: () => refuseStrayOther(),
    });
    pairFactors.set(factor, { parts: labelled, ...(first >= 0 && { unordered: [first, others[first]] }) });
    return factor;
  });
}

/** The data variables that expressions of a pair read, in either of its rows. */
export function readInRows(exprs: readonly Expr[]): Expr[] {
  const each = rowReads(exprs).flatMap((read) => {
    const parts = pairFactorOf(read)?.parts;
    return parts ? readInRows(parts) : (inFirstRow(read) ?? read);
  });
  return [...new Set(each)];
}
