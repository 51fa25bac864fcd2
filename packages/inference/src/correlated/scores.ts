/** The sandwich's independent units, which are the groups, or clusters of them. */

import { pickedRows, zeros } from "@thetahat/autodiff";
import { InputError } from "@thetahat/parser";
import type { Clusters } from "../likelihood/covariance/clusters.ts";
import { outerProducts, requireScoreRoom } from "../likelihood/covariance/score-products.ts";
import type { Likelihood } from "../likelihood/likelihood.ts";
import type { CorrelatedGroups } from "../model/correlation/groups.ts";
import type { Dataset } from "../model/dataset.ts";
import type { Dependence } from "../model/model.ts";
import { factorOf, matrixOf } from "./covariances.ts";
import { invertInto } from "./dense.ts";
import type { JointNormal } from "./joint-normal.ts";
import type { RowExpression } from "./row-expression.ts";

/** Each unit's −Jᵀ a + ½ tr((a aᵀ − P) Vₖ), one after another. */
function scoresOf(
  joint: JointNormal,
  theta: Float64Array,
  { count, ofRow }: Pick<Clusters, "count" | "ofRow">,
): Float64Array {
  const { residual, covariance, groups } = joint;
  const scores = new Float64Array(count * theta.length);
  const add = (unit: number, of: RowExpression, columns: Float64Array[], row: number, weight: number): void => {
    for (let s = 0; s < columns.length; s++) {
      const position = of.slopes[s].positionIn(row);
      if (position >= 0) scores[unit * theta.length + position] += weight * columns[s][row];
    }
  };
  const [residuals, ...ofRows] = residual.withSlopes(theta);
  const [values, ...ofPairs] = covariance.withSlopes(theta);
  for (const pattern of groups.patterns) {
    const factor = factorOf(matrixOf(values, pattern));
    const { size, pairsAt } = pattern;
    const precision = zeros(size * size);
    invertInto(precision, factor);
    for (const rows of pattern.groups) {
      const a = factor.solve(pickedRows(residuals, rows));
      const unit = ofRow[rows[0]];
      for (let i = 0, pair = pairsAt; i < size; i++) {
        add(unit, residual, ofRows, rows[i], -a[i]);
        for (let j = 0; j <= i; j++)
          add(unit, covariance, ofPairs, pair++, (i === j ? 0.5 : 1) * (a[i] * a[j] - precision[i * size + j]));
      }
    }
  }
  // A parameter on a bound may have no derivative, and is held.
  return scores.map((x) => (Number.isFinite(x) ? x : 0));
}

function refuseSplitGroups({ columns }: Dataset, { patterns }: CorrelatedGroups, { ofRow, column }: Clusters): void {
  for (const rows of patterns.flatMap(({ groups }) => groups)) {
    const row = rows.find((each) => ofRow[each] !== ofRow[rows[0]]);
    if (row === undefined) continue;
    throw new InputError({
      code: "data",
      cell: columns.cell(row, column),
      reason: `the clusters of \`${column}\` cut across the correlated groups: this row is tied to a row of another cluster`,
      hint: "cluster by a column that holds whole groups",
    });
  }
}

export function correlatedUnits(data: Dataset, joint: JointNormal): Likelihood["units"] {
  const { model, layout } = data;
  const { groups, term } = joint;
  if (!model.dependence?.throughCorrelation) return model.dependence as Dependence;
  if (model.terms.some((other) => other.kind === "likelihood" && other !== term))
    return { why: "the model has correlated rows beside another statement of data" };
  if (groups.count < 2) return { why: "all the rows are `correlated` with each other" };
  return {
    kind: "group",
    count: groups.count,
    ofRow: groups.ofRow,
    dependence: model.dependence.why,
    scoreProducts(theta, clusters) {
      if (clusters) refuseSplitGroups(data, groups, clusters);
      const units = clusters ?? groups;
      requireScoreRoom(units.count, layout.size);
      return outerProducts(scoresOf(joint, theta, units), layout.size);
    },
  };
}
