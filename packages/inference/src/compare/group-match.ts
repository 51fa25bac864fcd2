/** With discrete effects, one model is a special case of another if some θ gives every group the same log-likelihood. */
import { dot, Jet } from "@thetahat/autodiff";
import { cached } from "../base/cached.ts";
import { isDiscrete } from "../distributions/index.ts";
import type { Likelihood, Units } from "../likelihood/likelihood.ts";
import type { Solution } from "../likelihood/solution.ts";
import { countClasses } from "../model/effects/discrete.ts";
import { parametersIn } from "../model/structure.ts";
import type { Objective, Target } from "../optimise/objective.ts";

/** The smaller fit's log-likelihood in each of the larger's groups, and last in the other rows. `undefined` if it has none there. */
function wantedIn(
  { likelihood, maximum: { theta } }: Solution,
  large: Likelihood,
  groups: Units,
): Float64Array | undefined {
  const { units, data } = likelihood;
  if ("why" in units) return undefined;
  const ofGroups = units.terms?.(theta)?.values();
  if (!ofGroups && likelihood.latent) return undefined;
  const values = ofGroups ?? likelihood.at(theta).columns([data.model.rowTerm])[0];
  const [own, others] = [data, large.data].map(({ frame, model }) => {
    const weights = frame.column(model.rowWeight);
    return [...weights.keys()].filter((row) => weights[row] > 0);
  });
  const groupOf = new Map<number, number>();
  for (const [i, row] of own.entries()) {
    const [piece, group] = [ofGroups ? (units.ofRow?.[row] as number) : row, groups.ofRow?.[others[i]] as number];
    if (cached(groupOf, piece, () => group) !== group) return undefined;
  }
  const wanted = new Float64Array(groups.count + 1);
  for (const [piece, group] of groupOf) wanted[group < 0 ? groups.count : group] += values.at(piece) as number;
  return wanted;
}

/** Minus the sum of the squared differences, with the Gauss–Newton Hessian, which is exact at a match. */
export function groupMismatch(small: Solution, { likelihood }: Solution): Objective | undefined {
  const { units, data } = likelihood;
  if ("why" in units || !units.terms) return undefined;
  const { terms } = units;
  const wanted = wantedIn(small, likelihood, units);
  const evaluate: Target = (theta, order) => {
    const jet = new Jet(data.layout, order);
    const here = terms(theta);
    const gaps = here?.values().map((value, g) => value - (wanted as Float64Array)[g]);
    jet.value = gaps ? -dot(gaps, gaps) : Number.NaN;
    const scores = here && order > 0 ? here.scores() : [];
    for (const [i, own] of scores.entries()) {
      jet.gradient[i] = -2 * dot(own, gaps as Float64Array);
      for (let j = 0; order > 1 && j <= i; j++) jet.hessian.add(i, j, -2 * dot(own, scores[j]));
    }
    return jet;
  };
  return wanted && { ...likelihood.objective, evaluate };
}

/**
 * The parameters of the discrete effects' distributions, if the larger model has more such effects or more classes. The
 * null is then no regular point of it: two classes that are alike, say, can share their groups in any proportion.
 */
export function ofFurtherEffects(small: Solution, large: Solution): string[] {
  const [fewer, more] = [small, large].map(({ likelihood }) => likelihood.data.model);
  const [before, after] = [fewer, more].map(({ random }) => random.filter(({ applied }) => isDiscrete(applied)));
  if (after.length <= before.length && countClasses(more) <= countClasses(fewer)) return [];
  const parameters = after.flatMap(({ applied }) => applied.args.flatMap(parametersIn));
  return [...new Set(parameters.filter(({ random }) => !random).map(({ name }) => name))];
}
