/**
 * Distributions of single rows multiply to a likelihood only if the rows' outcomes are free of each other. Where they are
 * not, the product is a composite likelihood: its maximum estimates θ, but its curvature measures no variance.
 */

import { type Expr, mulOrZero, postOrder, sumBy, sumByOp } from "@thetahat/autodiff";
import { isDiscrete } from "../distributions/index.ts";
import { columnOf, responsesOf, rowReads } from "../model/responses.ts";
import { type Likelihood, tiesOf } from "./likelihood.ts";

const isSameInAll = (totals: Float64Array, weights: Float64Array): boolean =>
  new Set(totals.filter((_, row) => weights[row] > 0)).size === 1;

/** How the outcomes within a group are bound together, if a sum within groups shows that they are. */
export function whyComposite(likelihood: Likelihood): string | undefined {
  const { model, frame } = likelihood.data;
  if (tiesOf(likelihood)?.isSequential !== false) return undefined;
  for (const { term, observation, subject } of responsesOf(model).ordered) {
    if (!subject) continue;
    const sums = postOrder([term.value]).filter(({ op }) => op === sumByOp);
    const name = `\`${columnOf(subject)}\``;
    if (rowReads(sums).includes(subject)) return `Each row's distribution reads ${name} in the rest of its group`;
    const totalBy = ({ args }: Expr): Float64Array =>
      frame.column(sumBy(mulOrZero(term.active, observation.response), args[1]));
    if (isDiscrete(observation.applied) && sums.some((sum) => isSameInAll(totalBy(sum), frame.column(term.weight))))
      return `The total of ${name} is the same in every group`;
  }
  return undefined;
}
