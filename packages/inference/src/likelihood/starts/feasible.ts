/** A point where the likelihood is finite, by raising the least of the margins that it needs to be positive. */

import {
  and,
  type Expr,
  gt,
  hasParameter,
  ifElse,
  lt,
  neg,
  postOrder,
  reals,
  square,
  sub,
  sumOf,
  total,
} from "@thetahat/autodiff";
import type { Model, Term } from "../../model/model.ts";
import { edgeMargins } from "../../model/smoothing.ts";
import { maximise } from "../../optimise/maximise.ts";
import { iterateAt } from "../../optimise/objective.ts";
import type { Likelihood } from "../likelihood.ts";

const FEASIBLE = {
  rounds: 20, // Each asks for a tenth of the last margin, since more than the greatest least margin cannot be had.
  maxSteps: 40, // For linear margins the penalty is piecewise quadratic, and a few steps solve it.
};

/** How far the arguments of the user's logs and roots are from where those have no value. */
function domainMargins({ observation, value }: Term): Expr[] {
  return postOrder(observation?.applied.args ?? [value]).flatMap(({ op, args }) =>
    args.flatMap((arg, i) => {
      const { lo, hi } = op?.domain[i] ?? reals;
      return [...(arg.range.lo < lo ? [sub(arg, lo)] : []), ...(arg.range.hi > hi ? [sub(hi, arg)] : [])];
    }),
  );
}

/** Σ (wanted − m)² over the margins m that fall short. One that has no value yet waits for the others. */
function shortfall({ terms }: Model, wanted: number): Expr {
  const parts = terms.flatMap((term) =>
    [...edgeMargins(term), ...domainMargins(term)].filter(hasParameter).map((margin) => {
      const part = ifElse(and(gt(term.weight, 0), lt(margin, wanted)), square(sub(wanted, margin)), 0);
      return term.perRow ? total(part) : part;
    }),
  );
  return sumOf(parts);
}

/** `theta` itself if it is feasible, or if no feasible point is found from it. */
export function feasibleFrom(theta: Float64Array, { data, objective, target }: Likelihood): Float64Array {
  const isFeasible = (point: Float64Array): boolean => iterateAt(objective, point) !== undefined;
  if (data.model.random.length) return theta;
  const first = Math.sqrt(target(shortfall(data.model, 0))(theta, 0).value / Math.max(1, data.frame.rows));
  // If no margin falls short there is nothing to raise, and no need for a pass to test the point.
  if (!(first > 0) || isFeasible(theta)) return theta;
  let point = theta;
  for (let round = 0; round < FEASIBLE.rounds; round++) {
    // A power of 10 lets every start share the kernels.
    const evaluate = target(neg(shortfall(data.model, 10 ** (Math.floor(Math.log10(first)) - round))));
    point = maximise({ ...objective, evaluate }, point, { maxSteps: FEASIBLE.maxSteps })?.theta ?? point;
    if (isFeasible(point)) return point;
  }
  return theta;
}
