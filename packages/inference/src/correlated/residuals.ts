/** Between a statement's standardised residuals, which are correlated given any random effects, and independent ones. */

import { pickedRows, pnormOp, qnormOp } from "@thetahat/autodiff";
import { refuseUsage } from "../base/options.ts";
import type { Likelihood } from "../likelihood/likelihood.ts";
import type { CorrelatedTerm } from "../model/correlation/clause.ts";
import { correlatedGroups } from "../model/correlation/groups.ts";
import { type FactoredGroup, factoredGroups, onPairs } from "./covariances.ts";

function correlationMatrices(likelihood: Likelihood, term: CorrelatedTerm, theta: Float64Array): FactoredGroup[] {
  const values = onPairs(term.correlation.value, term, likelihood).values(theta);
  const groups = factoredGroups(values, correlatedGroups(likelihood.data, term));
  if (groups.some(({ factor }) => factor.weak.length))
    refuseUsage("the correlation matrix is not positive definite at these values of the parameters");
  return groups;
}

/** L⁻¹ z in place, for the Cholesky factor L of each group: each row given those before it in the correlation's columns. */
export function decorrelate(z: Float64Array, likelihood: Likelihood, term: CorrelatedTerm, theta: Float64Array): void {
  for (const { rows, factor } of correlationMatrices(likelihood, term, theta))
    for (const [i, value] of factor.forward(pickedRows(z, rows)).entries()) z[rows[i]] = value;
}

/** Fills a column with Φ(L z) for independent standard normal z, at which the rows' own quantiles are jointly right. */
export function correlatedProbabilities(
  likelihood: Likelihood,
  term: CorrelatedTerm,
  theta: Float64Array,
): (column: Float64Array, uniform: () => number) => void {
  const groups = correlationMatrices(likelihood, term, theta);
  return (column, uniform) => {
    for (const { rows, matrix, factor } of groups) {
      const z = Float64Array.from(rows, () => qnormOp.evaluate(uniform()));
      // L = R L⁻ᵀ
      for (const [i, value] of matrix.times(factor.backward(z)).entries()) column[rows[i]] = pnormOp.evaluate(value);
    }
  };
}
