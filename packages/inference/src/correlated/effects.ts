/**
 * Random effects beside correlated rows. With Λ the slopes of a group's means in its standardised effects z, those are
 * normal given the rows, with the mean −Λᵀ P r and the covariance I − Λᵀ P Λ.
 */

import { dot, lazy, pickedRows, zeros } from "@thetahat/autodiff";
import { cached } from "../base/cached.ts";
import type { Conditioning } from "../likelihood/conditioning.ts";
import type { Likelihood } from "../likelihood/likelihood.ts";
import { type ConditionalMode, effectSpace, predictedByMode, targetWithEffects } from "../mixed/effect-space.ts";
import { Grouping } from "../mixed/grouping.ts";
import { jointOf } from "../mixed/joint.ts";
import { randomSummary } from "../mixed/summary.ts";
import type { Objective } from "../optimise/objective.ts";
import { search } from "../optimise/search.ts";
import { factoredGroups } from "./covariances.ts";
import type { JointNormal } from "./joint-normal.ts";
import { RowExpression } from "./row-expression.ts";

/** dẑ/dθ is a central difference, over this share of a standard error or of the distance to a bound. */
const STEP = 1e-4;

/** The slopes of a vector in each entry of θ. The objective's curvature gives the steps their scale. */
export function slopesByDifferences(
  f: (theta: Float64Array) => Float64Array,
  theta: Float64Array,
  objective: Objective,
): Float64Array[] {
  const { hessian } = objective.evaluate(theta, 2);
  return Array.from(theta, (x, k) => {
    const room = Math.min(x - objective.lower[k], objective.upper[k] - x);
    const step = STEP * Math.min(Math.abs(hessian.diagonal(k)) ** -0.5, room, Math.abs(x) + 1 / STEP);
    const [up, down] = [f(theta.with(k, x + step)), f(theta.with(k, x - step))];
    return up.map((value, i) => (value - down[i]) / (x + step - (x - step)) || 0);
  });
}

class EffectsGivenRows {
  private readonly loadings: { expression: RowExpression; coordinates: Int32Array }[];

  constructor(
    private readonly joint: JointNormal,
    private readonly grouping: Grouping,
    likelihood: Likelihood,
  ) {
    this.loadings = joint.term.correlation.loadings.map(({ effect, loading }) => ({
      expression: new RowExpression(loading, likelihood.data.frame, likelihood),
      coordinates: grouping.coordinates.get(grouping.joint.atLevel(effect.standardised)) as Int32Array,
    }));
  }

  /** Each group's coordinates of z, with their columns of L⁻¹ Λ, and its L⁻¹ r. */
  private whitened(theta: Float64Array): { columns: [number, Float64Array][]; residuals: Float64Array }[] {
    const { joint, loadings } = this;
    const residuals = joint.residual.values(theta);
    const values = loadings.map(({ expression }) => expression.values(theta));
    return factoredGroups(joint.covariance.values(theta), joint.groups).map(({ rows, factor }) => {
      const columns = new Map<number, Float64Array>();
      for (const [k, { coordinates }] of loadings.entries())
        for (const [i, row] of rows.entries())
          cached(columns, coordinates[row], () => zeros(rows.length))[i] = values[k][row];
      return {
        columns: [...columns].map(([coordinate, column]) => [coordinate, factor.forward(column)]),
        residuals: factor.forward(pickedRows(residuals, rows)),
      };
    });
  }

  means(theta: Float64Array): Float64Array {
    const z = new Float64Array(this.grouping.size + 1);
    for (const { columns, residuals } of this.whitened(theta))
      for (const [coordinate, column] of columns) z[coordinate] = -dot(column, residuals);
    return z;
  }

  /** The covariance of z, as the inverse of the curvature that it is. */
  covariance(theta: Float64Array): ConditionalMode["factor"] {
    const groups = lazy(() => this.whitened(theta));
    const { pattern, size, coordinates } = this.grouping;
    const solve = (vector: Float64Array): Float64Array => {
      const product = vector.slice();
      for (const { columns } of groups())
        for (const [i, column] of columns)
          if (vector[i]) for (const [j, other] of columns) product[j] -= vector[i] * dot(column, other);
      return product;
    };
    const inverse = lazy(() => {
      const columns = new Map(groups().flatMap((group) => group.columns));
      const entries = new Float64Array(pattern.entries + 1);
      for (const first of coordinates.values())
        for (const second of coordinates.values())
          for (const [row, i] of first.entries()) {
            const j = second[row];
            if (i < size && j < size)
              entries[pattern.entry(i, j)] ||= +(i === j) - dot(columns.get(i) ?? [], columns.get(j) ?? []);
          }
      return entries;
    });
    return { solve, inverse };
  }
}

/** `likelihood` has the joint density of the rows, and knows no effects yet. */
export function withEffects(likelihood: Likelihood, joint: JointNormal, conditioning: Conditioning): Likelihood {
  const { data, objective } = likelihood;
  const grouping = new Grouping(jointOf(data.model, conditioning), data);
  const given = new EffectsGivenRows(joint, grouping, likelihood);
  const modeAt = (theta: Float64Array): ConditionalMode => ({
    effects: given.means(theta),
    factor: given.covariance(theta),
    sensitivities: () => slopesByDifferences((point) => given.means(point), theta, objective),
  });
  const space = lazy(() => effectSpace(likelihood, grouping, predictedByMode(grouping, modeAt)));
  return {
    ...likelihood,
    target: targetWithEffects(likelihood, space),
    latent: {
      space,
      search: (own) => search(own.objective, own.search),
      findings: () => [],
      summary: (solution) => randomSummary(solution, space, grouping, 1),
    },
  };
}
