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

/** A change in a curvature that moves a standard error by 1%. */
const CURVATURE_ERROR = 0.02;

export function integralFindings({ maximum }: Solution, modes: ModeFinder, rule: AdaptiveRule): Diagnostic[] {
  const mode = maximum.converged && !maximum.flats.length ? modes.at(maximum.theta) : undefined;
  const error = mode && rule.errorAbove(UNCONVERGED, mode) ? rule.curvatureError(mode) : 0;
  if (error > CURVATURE_ERROR) {
    const message = `The integral over the random effects had not settled: the last nodes changed its curvature by ${brief(100 * error, 2)}%, so the standard errors and limits cannot be trusted. A kink that is smoothed too tightly is the usual cause; smooth it more widely.`;
    return [{ code: "not-converged", message }];
  }
  const change = rule.errorAbove(VISIBLE, mode);
  if (!change) return [];
  const message = `The integral over the random effects had not settled with the most nodes that the default uses: the last ones added changed the groups' log-likelihoods by ${brief(change, 2)} in all. The last digits of the estimates may be off.`;
  return [{ code: "rough-integral", message }];
}
