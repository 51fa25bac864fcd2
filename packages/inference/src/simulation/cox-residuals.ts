/** A Cox fit has no distribution to take quantile residuals from. It has these, as R's `residuals.coxph` gives them. */

import { BaselineHazard } from "../likelihood/baseline-hazard.ts";
import type { Solution } from "../likelihood/solution.ts";
import { type CoxTerm, coxTermsOf } from "../model/across/cox.ts";

/** A row's events less their expected number, M; and sign(M) √(−2 (M + δ log(δ − M))), where δ is 1 for an event. */
function residualsOf(term: CoxTerm, { likelihood, maximum }: Solution): Record<string, Float64Array> {
  const baseline = new BaselineHazard(term, likelihood, maximum.theta);
  const { sets, risks, steps } = baseline;
  const [weights, events] = likelihood.data.frame.columns([term.weight, term.cox.event]);
  const hazard = baseline.hazard();
  const expected = sets.exit.map((place, row) => {
    const met = hazard[place] - (sets.entry ? hazard[sets.entry[row]] : 0) - events[row] * steps.escaped[place];
    return (met * risks[row]) / weights[row];
  });
  const martingale = expected.map((count, row) => events[row] - count);
  const deviance = martingale.map(
    (m, row) => Math.sign(m) * Math.sqrt(Math.max(0, -2 * (m + (events[row] ? Math.log(expected[row]) : 0)))),
  );
  return { martingale, deviance };
}

export function coxResiduals(solution: Solution): [name: string, values: Float64Array][] {
  const terms = coxTermsOf(solution.likelihood.data.model);
  return terms.flatMap((term, k) =>
    Object.entries(residualsOf(term, solution)).map(([name, values]): [string, Float64Array] => [
      terms.length > 1 ? `${name} (${k + 1})` : name,
      values,
    ]),
  );
}
