/** Whether a slope could be fitted either within the groups or between them, which gives a variance two local maxima. */

import { type Expr, hasParameter, isAggregate, postOrder } from "@thetahat/autodiff";
import { cached } from "../base/cached.ts";
import { isRowData } from "../model/data-variables.ts";
import type { Dataset } from "../model/dataset.ts";
import type { Model } from "../model/model.ts";
import { referenceOf } from "../model/parameter.ts";
import { RowSample } from "../model/row-sample.ts";
import { writtenFormulas } from "../model/structure.ts";

/** These many groups, and rows of them, show how a column varies. */
const SAMPLE = { groups: 100, rows: 2000 };
/**
 * Limits on a column's sum of squares within groups, over that between them. The slope between groups can have its own
 * maximum only if it carries at least about as much weight as the slope within them, and it has no rival in a column
 * that is constant within groups, but for rounding.
 */
const WITHIN = { least: 1e-12, most: 2 };

/** The data that the distributions' arguments, or the raw terms, combine with parameters. */
function covariatesOf(model: Model): Expr[] {
  return postOrder(writtenFormulas(model), (node) => !hasParameter(node) || isAggregate(node)).flatMap((node) => {
    const { parameter, factor } = referenceOf(node) ?? {};
    if (factor && !parameter?.random) return [factor];
    return isRowData(node) ? [node] : [];
  });
}

function withinOverBetween(values: Float64Array, groups: Int32Array): number {
  const moments = new Map<number, { count: number; mean: number }>();
  const whole = { count: 0, mean: 0 };
  /** Welford's update, which returns what the value adds to the sum of squares. */
  const added = (to: typeof whole, x: number): number => {
    const gap = x - to.mean;
    to.mean += gap / ++to.count;
    return gap * (x - to.mean);
  };
  let [within, total] = [0, 0];
  values.forEach((x, i) => {
    if (!Number.isFinite(x)) return;
    within += added(
      cached(moments, groups[i], () => ({ count: 0, mean: 0 })),
      x,
    );
    total += added(whole, x);
  });
  return within / (total - within);
}

/** Whether some covariate varies within a factor's groups, but mostly between them. */
export function variesMostlyBetween(data: Dataset, factor: Expr): boolean {
  const covariates = covariatesOf(data.model);
  if (!covariates.length) return false;
  const { codes, levels } = data.labels(factor);
  const stride = Math.ceil(levels.length / SAMPLE.groups);
  const rows: number[] = [];
  for (let row = 0; row < codes.length; row++) if (codes[row] % stride === 0) rows.push(row);
  const sample = new RowSample(data.frame.sample(rows), data.model.included, SAMPLE.rows);
  const groups = sample.rows.map((at) => codes[rows[at]]);
  return covariates.some((covariate) => {
    const ratio = withinOverBetween(sample.values(covariate), groups);
    return ratio > WITHIN.least && ratio < WITHIN.most;
  });
}
