/** The sandwich's independent units, which are the groups, or clusters of them. */
import type { SymmetricMatrix } from "@thetahat/autodiff";
import { InputError } from "@thetahat/parser";
import { refuseUsage } from "../base/options.ts";
import { named } from "../base/wording.ts";
import type { Clusters } from "../likelihood/covariance/clusters.ts";
import { outerProducts } from "../likelihood/covariance/score-products.ts";
import type { Likelihood } from "../likelihood/likelihood.ts";
import type { Groups } from "./grouped-sum.ts";
import type { Grouping } from "./grouping.ts";

/** `scores` has, for each parameter, each component's derivative. */
function groupScoreProducts(
  { data, joint }: Grouping,
  groups: Groups,
  scores: Float64Array[],
  clusters?: Clusters,
): SymmetricMatrix {
  const { count: components, ofRow: rowComponents } = groups;
  const { model, columns, frame } = data;
  const factors = named(joint.factors.map(({ factor }) => factor?.name ?? ""));
  const refuseRow = (row: number, reason: string, hint = "use the observed covariance"): never => {
    throw new InputError({ code: "data", cell: columns.cell(row, clusters?.column), reason, hint });
  };
  if (model.terms.some(({ kind, perRow }) => kind === "likelihood" && !perRow))
    refuseUsage(
      "a robust covariance compares independent groups, and a term that is counted once belongs to none",
      "use the observed covariance",
    );
  const unitOf = new Int32Array(components).map((_, c) => (clusters ? -1 : c));
  const weights = frame.column(model.rowWeight);
  for (let row = 0; row < frame.rows; row++) {
    const component = rowComponents[row];
    if (!(weights[row] > 0)) continue;
    if (component === components)
      refuseRow(row, `a robust covariance compares the groups of ${factors}, and this row is in none`);
    if (!clusters) continue;
    if (unitOf[component] >= 0 && unitOf[component] !== clusters.ofRow[row])
      refuseRow(
        row,
        `the clusters of \`${clusters.column}\` cut across the groups of ${factors}: this row's random effects tie it to a row of another cluster`,
        "cluster by a column that holds whole groups",
      );
    unitOf[component] = clusters.ofRow[row];
  }
  const count = unitOf.reduce((most, unit) => Math.max(most, unit + 1), 0);
  const vectors = new Float64Array(count * scores.length);
  scores.forEach((slopes, i) => {
    for (let c = 0; c < components; c++) if (unitOf[c] >= 0) vectors[unitOf[c] * scores.length + i] += slopes[c];
  });
  // A parameter on a bound may have no derivative, and is held.
  const finite = vectors.map((x) => (Number.isFinite(x) ? x : 0));
  return outerProducts(finite, scores.length);
}

/** The sets of rows that no effect ties to another set. */
export function groupUnits(
  grouping: Grouping,
  groups: Groups,
  scoresAt: (theta: Float64Array) => Float64Array[],
): Likelihood["units"] {
  const { count } = groups;
  if (grouping.ties)
    return { why: `${grouping.data.model.dependence?.why}, across the groups of the \`random\` effects` };
  if (count < 2) return { why: "the `random` effects tie all the rows together" };
  return {
    kind: "group",
    count,
    get ofRow(): Int32Array {
      return groups.ofRow.map((group) => (group < count ? group : -1));
    },
    dependence: grouping.data.model.dependence?.why,
    scoreProducts: (theta, clusters) => groupScoreProducts(grouping, groups, scoresAt(theta), clusters),
  };
}
