import {
  div,
  dot,
  type Expr,
  type Frame,
  gt,
  ifElse,
  mul,
  ROW,
  reals,
  stabilise,
  sub,
  total,
  variable,
} from "@thetahat/autodiff";
import { refuseUsage } from "../../base/options.ts";
import { type Likelihood, rowDependence } from "../likelihood.ts";
import { isRobust, type Solution } from "../solution.ts";
import { type Clusters, clusterCorrection } from "./clusters.ts";
import { influenceOf } from "./influence.ts";

/** Σ t², and Σ t·s where s is the score, over units whose rows' centred influences add up to t. */
interface Scatter {
  squares: number;
  cross(): Float64Array;
}

/** `centred` holds a variable of `rows`. A row that stands for w rows is w units, each with a w-th of its influence. */
function overRows({ data: { model }, at }: Likelihood, theta: Float64Array, rows: Frame, centred: Expr): Scatter {
  const ofUnit = ifElse(gt(model.rowWeight, 0), div(centred, model.frequency), 0);
  return {
    squares: rows.scalar(total(centred, ofUnit)),
    cross: () => at(theta, rows).jet(total(influenceOf(model.logLik), ofUnit), 1).gradient,
  };
}

function overClusters(
  likelihood: Likelihood,
  theta: Float64Array,
  rows: Frame,
  centred: Expr,
  clusters: Clusters,
): Scatter {
  const { data, at, compile } = likelihood;
  const { model } = data;
  if (rows.remote) {
    const groups = rows.remote.groups(clusters.column, model.rowWeight);
    const products = groups.scoreProducts(at(theta).inputs, compile(model.logLik, influenceOf), centred);
    return {
      squares: products.diagonal(theta.length),
      cross: () => theta.map((_, i) => products.get(theta.length, i)),
    };
  }
  const { ofRow, count } = clusters;
  const [values, sums] = [rows.column(centred), new Float64Array(count)];
  for (let row = 0; row < rows.rows; row++) if (ofRow[row] >= 0) sums[ofRow[row]] += values[row];
  const ofUnit = variable("cluster's influence", reals, ROW);
  const withSums = rows.with(new Map([[ofUnit, values.map((_, row) => sums[ofRow[row]] ?? 0)]]));
  return {
    squares: dot(sums, sums),
    cross: () => at(theta, withSums).jet(total(influenceOf(model.logLik), ofUnit), 1).gradient,
  };
}

/**
 * What the variance of an expression with aggregates gains when the rows are a sample: Σ t² over the units, where t is
 * a unit's centred influence on it at fixed θ. A robust covariance adds 2 G Σ Σ t·s, which is 0 if the model is right.
 */
export function samplingVariance(solution: Solution, expr: Expr, gradient: Float64Array): number {
  const { likelihood, maximum, clusters } = solution;
  const { model, frame } = likelihood.data;
  const dependence = rowDependence(likelihood);
  if (dependence) refuseUsage(`\`covariates\` cannot be "sampled", which needs independent rows, since ${dependence}`);
  const { theta } = maximum;
  const [fitted, isFitted] = [likelihood.at(theta), gt(model.rowWeight, 0)];
  const influence = stabilise(influenceOf(stabilise(expr)));
  const centre = fitted.value(total(influence, isFitted)) / frame.scalar(total(model.frequency, isFitted));
  const centred = variable("influence", reals, ROW);
  const formula = likelihood.compile(
    ifElse(isFitted, sub(influence, mul(centre, model.frequency)), 0),
    (graph) => graph,
  );
  const rows = frame.withComputed(new Map([[centred, formula]]), fitted.inputs);
  const { squares, cross } = clusters
    ? overClusters(likelihood, theta, rows, centred, clusters)
    : overRows(likelihood, theta, rows, centred);
  if (!isRobust(solution)) return squares;
  return clusterCorrection(clusters) * (squares + 2 * dot(solution.observed.times(gradient), cross()));
}
