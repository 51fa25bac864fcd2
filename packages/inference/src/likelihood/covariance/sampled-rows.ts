import { dot, type Expr, newColumn, ROW, reals, stabilise, total, variable } from "@thetahat/autodiff";
import { refuseUsage } from "../../base/options.ts";
import { rowDependence } from "../likelihood.ts";
import { isRobust, type Solution } from "../solution.ts";
import { clusterCorrection } from "./clusters.ts";
import { influenceOf } from "./influence.ts";

/**
 * What the variance of an expression with aggregates gains when the rows are a sample: Σ t² over the units, where t is
 * a unit's centred influence on it at fixed θ. A robust covariance adds 2 G Σ Σ t·s, which is 0 if the model is right.
 */
export function samplingVariance(solution: Solution, expr: Expr, gradient: Float64Array): number {
  const { likelihood, maximum, clusters } = solution;
  const { model, frame } = likelihood.data;
  const dependence = rowDependence(likelihood);
  if (dependence) refuseUsage(`\`covariates\` cannot be "sampled", which needs independent rows, since ${dependence}`);
  const [influence] = likelihood.at(maximum.theta).columns([influenceOf(stabilise(expr))]);
  const [weights, frequency] = frame.columns([model.rowWeight, model.frequency]);
  const sum = (values: Float64Array): number => values.reduce((a, x, row) => (weights[row] > 0 ? a + x : a), 0);
  const centre = sum(influence) / sum(frequency);
  const centred = (row: number): number => influence[row] - centre * frequency[row];
  const byCluster = new Float64Array(clusters?.count ?? 0);
  if (clusters)
    for (let row = 0; row < frame.rows; row++)
      if (clusters.ofRow[row] >= 0) byCluster[clusters.ofRow[row]] += centred(row);
  const ofUnit = newColumn(frame.rows);
  let squares = 0;
  for (let row = 0; row < frame.rows; row++) {
    if (!(weights[row] > 0)) continue;
    ofUnit[row] = clusters ? byCluster[clusters.ofRow[row]] : centred(row) / frequency[row];
    squares += ofUnit[row] * centred(row);
  }
  if (!isRobust(solution)) return squares;
  const held = variable("influence", reals, ROW);
  const weightedScores = total(influenceOf(model.logLik), held);
  const cross = likelihood.at(maximum.theta, frame.with(new Map([[held, ofUnit]]))).jet(weightedScores, 1).gradient;
  return clusterCorrection(clusters) * (squares + 2 * dot(solution.observed.times(gradient), cross));
}
