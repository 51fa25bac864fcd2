import { anyOf, type Expr, ifElse, mul, sumOf, total } from "@thetahat/autodiff";
import { type FitResult, solutionOf } from "../fit/result.ts";
import { hasPriors } from "../intervals/auto.ts";
import { whyComposite } from "../likelihood/composite.ts";
import type { Solution } from "../likelihood/solution.ts";
import { coxTermsOf } from "../model/across/cox.ts";
import type { Model } from "../model/model.ts";
import { redundantParameters } from "../optimise/diagnose/maximum.ts";

export interface Criteria {
  logLik: number | null;
  /** How many the data can tell apart: a redundant one is not counted. */
  parameters: number;
  /** −2 logLik + 2 parameters. `null` unless the fit is a maximum of a true likelihood. */
  aic: number | null;
  /** −2 logLik + log(n) parameters, where n counts a row as often as its frequency weight says, for `cox` only events, and no row that only a group's sum reads. */
  bic: number | null;
}

export const hasSamplingWeights = ({ likelihood }: Solution): boolean =>
  likelihood.data.model.terms.some(({ sampling }) => sampling.value !== 1);

function sampleSizeOf(model: Model): Expr {
  const { terms, rowWeight } = model;
  if (terms.every(({ cox }) => cox)) return sumOf(coxTermsOf(model).map(({ cox, weight }) => mul(cox.event, weight)));
  const withTerms = terms.filter(({ kind, perRow }) => kind === "likelihood" && perRow).map(({ active }) => active);
  return terms.some(({ summed }) => summed) ? ifElse(anyOf(withTerms), rowWeight, 0) : rowWeight;
}

export function informationCriteria(result: FitResult): Criteria {
  const solution = solutionOf(result);
  const { frame, model } = solution.likelihood.data;
  const { logLik, nobs } = result;
  const parameters = redundantParameters(solution.maximum).filter((flag) => !flag).length;
  if (logLik === null || hasPriors(solution) || hasSamplingWeights(solution) || whyComposite(solution.likelihood))
    return { logLik, parameters, aic: null, bic: null };
  const bic = nobs ? -2 * logLik + Math.log(frame.scalar(total(sampleSizeOf(model)))) * parameters : null;
  return { logLik, parameters, aic: -2 * logLik + 2 * parameters, bic };
}
