/** What can go wrong with an integral over random effects. */
import { total } from "@thetahat/autodiff";
import type { Diagnostic } from "../base/diagnostic.ts";
import { brief } from "../base/wording.ts";
import { isDiscrete } from "../distributions/index.ts";
import type { Solution } from "../likelihood/solution.ts";
import { kinksIn } from "../model/kinks.ts";
import { incommensurate } from "../optimise/diagnose/maximum.ts";
import type { ModeFinder } from "./mode.ts";
import type { AdaptiveRule } from "./nodes.ts";

/** A change in the log-likelihood, for each root of a group, that can show in the fourth digit of an estimate. */
const VISIBLE = 1e-4;
/** On the same scale, a change that shows that the quadrature ran out of nodes. */
export const UNCONVERGED = 1e-6;
/** A fall in the log-likelihood too small to tell two fits apart. */
const LEVEL = 0.1;

/**
 * When each group's binary outcomes are all alike, an sd in the hundreds fits as well as any, and makes the integrand a
 * step. The quadrature gives out there, and its error makes a shallow local maximum, which the likelihood does not have. Every coefficient grows
 * with the sd. With one row a group the likelihood is level along that way, and otherwise it keeps rising.
 */
export function withRunawayScales(solution: Solution, modes: ModeFinder, rule: AdaptiveRule): Solution {
  const { likelihood, maximum, observed } = solution;
  const { model, frame } = likelihood.data;
  const [effect, ...others] = model.random;
  const isSmooth = effect && !others.length && !effect.standardDensity && !kinksIn(model.rowTerm).length;
  if (!isSmooth || !maximum.converged || maximum.flats.length) return solution;
  if (!rule.errorAbove(UNCONVERGED, modes.at(maximum.theta))) return solution;
  // A raw term does not say what its outcomes are, so it must show that nothing is lost as everything doubles.
  const doubled = maximum.theta.map((x) => 2 * x);
  const isLevel = (): boolean => likelihood.objective.evaluate(doubled, 0).value > maximum.value - LEVEL;
  const isCounted = model.terms.every(
    ({ kind, observation }) => kind === "prior" || (observation ? isDiscrete(observation.applied) : isLevel()),
  );
  if (!isCounted) return solution;

  const cause = frame.scalar(total(model.rowWeight)) === modes.integrand.grouping.components ? "aliased" : "divergent";
  const direction = maximum.theta.map((_, i) => Math.sqrt(observed.varianceAt(i)) * incommensurate(i));
  return { ...solution, maximum: { ...maximum, flats: [{ cause, directions: [direction] }] } };
}

export function integralFindings({ maximum }: Solution, modes: ModeFinder, rule: AdaptiveRule): Diagnostic[] {
  const change = maximum.converged && !maximum.flats.length && rule.errorAbove(VISIBLE, modes.at(maximum.theta));
  if (!change) return [];
  const message = `The integral over the random effects had not settled with the most nodes that the default uses: the last ones added changed the groups' log-likelihoods by ${brief(change, 2)} in all. The last digits of the estimates may be off.`;
  return [{ code: "rough-integral", message }];
}
