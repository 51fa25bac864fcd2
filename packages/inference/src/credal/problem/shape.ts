/** What the form of a model says about each unit's likelihood in a varied parameter. */
import {
  closed,
  derivative,
  differentiator,
  div,
  type Expr,
  type Interval,
  isAggregate,
  isVariable,
  isZero,
  postOrder,
  rangeOf,
  stabilise,
  sub,
  variablesOf,
} from "@thetahat/autodiff";
import { isRowData } from "../../model/data-variables.ts";
import type { Dataset } from "../../model/dataset.ts";
import { hasKinks, withoutHuber } from "../../model/kinks.ts";
import type { Parameter } from "../../model/parameter.ts";
import { structureOf } from "../../model/structure.ts";

/** The least and the greatest of the numbers, NaN aside. */
export function spanOf(values: ArrayLike<number>): Interval {
  let [lo, hi] = [Infinity, -Infinity];
  for (let i = 0; i < values.length; i++) {
    if (values[i] < lo) lo = values[i];
    if (values[i] > hi) hi = values[i];
  }
  return closed(lo, hi);
}

/** Whether every unit's log-likelihood is known to be concave, so that it has one mode and so has the sum over L. */
export function isConcave({ model, frame }: Dataset, varied: readonly Parameter[]): boolean {
  const unbounded = varied.every(({ range }) => range.lo === -Infinity && range.hi === Infinity);
  if (unbounded && structureOf(model).unimodal) return true;
  if (varied.length > 1) return false;
  const [{ variable }] = varied;
  return model.terms.every(({ value }) => {
    const smooth = stabilise(withoutHuber(value));
    if (hasKinks([smooth])) return false;
    const curvature = derivative(derivative(smooth, variable), variable);

    const columns = postOrder([curvature]).filter((node) => isRowData(node) && isVariable(node));
    return rangeOf(curvature, new Map(columns.map((column) => [column, spanOf(frame.column(column))]))).hi <= 0;
  });
}

/** Most rows have one residual, and a mixture has one for each component. */
const MOST_RESIDUALS = 4;

/** For each part of a row's term that is linear in `own`, as a residual is, the value of `own` at which it is 0. */
export function residualRoots(term: Expr, own: Expr): Expr[] {
  const slopeOf = differentiator(own);
  const isLinear = (node: Expr): boolean => !isZero(slopeOf(node)) && !variablesOf([slopeOf(node)]).includes(own);
  const parts = postOrder([term], (node) => isAggregate(node) || isLinear(node)).filter(isLinear);
  const residuals = parts.filter((part) => part !== own).slice(0, MOST_RESIDUALS);
  return residuals.map((part) => sub(own, div(part, slopeOf(part))));
}
