/** What can go wrong with an integral over random effects. */
import type { Diagnostic } from "../base/diagnostic.ts";
import { brief } from "../base/wording.ts";
import type { Solution } from "../likelihood/solution.ts";
import type { ModeFinder } from "./mode.ts";
import type { AdaptiveRule } from "./nodes.ts";

/** A change in the log-likelihood, for each root of a group, that can show in the fourth digit of an estimate. */
const VISIBLE = 1e-4;
/** On the same scale, a change that shows that the quadrature ran out of nodes. */
export const UNCONVERGED = 1e-6;

export function integralFindings({ maximum }: Solution, modes: ModeFinder, rule: AdaptiveRule): Diagnostic[] {
  const change = maximum.converged && !maximum.flats.length && rule.errorAbove(VISIBLE, modes.at(maximum.theta));
  if (!change) return [];
  const message = `The integral over the random effects had not settled with the most nodes that the default uses: the last ones added changed the groups' log-likelihoods by ${brief(change, 2)} in all. The last digits of the estimates may be off.`;
  return [{ code: "rough-integral", message }];
}
