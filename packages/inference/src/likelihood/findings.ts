/** Words what the search found beside the highest maximum. */

import { hasParameter, variesByRow } from "@thetahat/autodiff";
import type { Diagnostic } from "../base/diagnostic.ts";
import { brief, listed } from "../base/wording.ts";
import type { Observation } from "../model/model.ts";
import { referenceOf } from "../model/parameter.ts";
import { type Likelihood, rowDependence } from "./likelihood.ts";
import type { Solution } from "./solution.ts";

/** Two maxima's log-likelihoods, in all or in one row, agree to this if they are equal: far above the ascents' error. */
const EQUAL = 1e-5;
/** A parameter that differs by a smaller share would print alike at both maxima. */
const VISIBLE = 1e-3;

/** The priors whose own arguments are estimated. */
const hierarchicalPriors = ({ data }: Likelihood): Observation[] =>
  data.model.terms.flatMap(({ kind, observation }) =>
    kind === "prior" && observation?.applied.args.some(hasParameter) ? [observation] : [],
  );

export function collapseAdvice({ likelihood }: Solution): string {
  return hierarchicalPriors(likelihood).length
    ? "A hierarchical prior has its joint mode at a variance of 0. Declare such effects with `random`, which integrates them out."
    : "Usually a scale shrinks to 0 round rows that the model fits exactly, or a raw term has the wrong sign. Simplify the model, bound the scale, or give it a prior.";
}

/** Whether another local maximum gives every row the likelihood that the maximum does, as a mixture's other labelling does. */
function isRelabelled(theta: Float64Array, { likelihood, maximum }: Solution): boolean {
  const { model } = likelihood.data;
  if (rowDependence(likelihood) || !variesByRow(model.rowTerm)) return false;

  const [here, there] = [maximum.theta, theta].map((point) => likelihood.at(point).columns([model.rowTerm])[0]);
  return here.every((value, row) => Math.abs(value - there[row]) <= EQUAL * (1 + Math.abs(value)));
}

export function otherMaximaFindings(solution: Solution): Diagnostic[] {
  const { likelihood, maximum, others } = solution;
  if (!others.length) return [];
  const [next] = others.filter(({ degenerate }) => !degenerate).sort((a, b) => b.value - a.value);
  const { theta } = next ?? others[0];
  const differing = likelihood.data.layout.coordinates.filter(
    ({ position }) => Math.abs(theta[position] - maximum.theta[position]) > VISIBLE * Math.abs(maximum.theta[position]),
  );
  const there = likelihood.valuesAt(theta);
  const values = differing.slice(0, 6).map(({ name, position }) => `\`${name}\` = ${brief(there[position])}`);
  const fall = maximum.value - (next?.value ?? 0);
  let message = `The highest proper maximum is reported, but the likelihood is higher still near ${listed(values)}, where it has none. ${collapseAdvice(solution)}`;
  if (next && isRelabelled(next.theta, solution))
    message = `The same fit has another local maximum with its labels swapped or a sign changed, at ${listed(values)}: every row has the same likelihood there. This is harmless. Starts or ranges choose which is reported.`;
  else if (next)
    message = `There is more than one maximum. ${fall < EQUAL ? "Another is just as high" : `The next is ${brief(fall, 3)} lower in log-likelihood`}, at ${listed(values)}. The intervals describe only the one reported${fall < EQUAL ? "; starts or ranges choose between them" : ", which is the highest found"}.`;
  return [{ code: "multiple-maxima", message, names: differing.map(({ name }) => name) }];
}

/** The search found a local maximum of a hierarchy that has no `random`, below the infinite one at a variance of 0. */
export function jointModeFindings({ likelihood, others }: Solution): Diagnostic[] {
  const hierarchical = hierarchicalPriors(likelihood).find(({ response }) => referenceOf(response)?.factor);
  const name = hierarchical?.response.name;
  if (!name || !others.some(({ degenerate }) => degenerate)) return [];
  const message = `The prior of \`${name}\` has a scale that is itself estimated, so the joint mode runs to a variance of 0, and the lower local maximum reported understates that variance. Write \`random ${name} ~ ...\`, which integrates the effects out.`;
  return [{ code: "joint-mode", message }];
}
