/**
 * The curvature of log Σ exp(b x) is a difference of two sums of x², which cancel if x is far from 0, as a timestamp is.
 * So such a column is centred, and the centre's part of the predictor is kept outside the sum.
 */

import { type Expr, linearForm, mul, ONE, sub, sumOf, variesByRow, ZERO } from "@thetahat/autodiff";
import { cached } from "../../base/cached.ts";
import type { Columns } from "../../table/columns.ts";
import { unfitted } from "../dataset.ts";
import { finiteValues, RowSample } from "../row-sample.ts";
import type { Scope } from "../scope.ts";

/** A column that is this many times its own range from 0 costs the curvature four digits. */
const FAR = 100;
const PREVIEW_ROWS = 40;

const wholeCentres = new WeakMap<Columns, Map<Expr, number>>();

/** A part of a table takes the centre of the whole if that is near enough, so that one compiled model serves both. */
function centreOf(column: Expr, columns: Columns): number {
  const whole = columns.table.origin?.whole;
  const usual = whole
    ? cached(
        cached(wholeCentres, whole, () => new Map<Expr, number>()),
        column,
        () => centreOf(column, whole),
      )
    : 0;
  const values = finiteValues(new RowSample(unfitted(columns).frame, ONE, PREVIEW_ROWS).values(column));
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const middle = (least + most) / 2;
  return most > least && Math.abs(middle - usual) > FAR * (most - least) ? middle : usual;
}

/** A predictor as `common`, which is the same in every row, plus `rest`. */
export function centred(predictor: Expr, scope: Scope): { common: Expr; rest: Expr } {
  const { offset, terms } = linearForm(predictor);
  const centres = terms.map(({ term, coefficient }) =>
    variesByRow(coefficient) && !variesByRow(term)
      ? scope.data.askCells("centre", [coefficient], (columns) => centreOf(coefficient, columns))
      : 0,
  );
  if (!centres.some(Boolean)) return { common: ZERO, rest: predictor };
  return {
    common: sumOf(terms.map(({ term }, k) => mul(centres[k], term))),
    rest: sumOf([offset, ...terms.map(({ term, coefficient }, k) => mul(sub(coefficient, centres[k]), term))]),
  };
}
