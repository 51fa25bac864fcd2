import { hasParameter, max, mulOrZero, sumOf, total, variesByRow } from "@thetahat/autodiff";
import type { Diagnostic } from "../../base/diagnostic.ts";
import { brief, counted } from "../../base/wording.ts";
import type { Solution } from "../../likelihood/solution.ts";
import type { Dataset } from "../../model/dataset.ts";
import type { Term } from "../../model/model.ts";
import type { IntervalOptions } from "../options.ts";
import { formsOf } from "./form.ts";
import { eventsIn } from "./pieces.ts";

/** At this many rows a parameter, a normal mean's 95% delta interval covers about 93%. */
const ENOUGH = 10;

/** The observations that a term's rows stand for: their weights, times a binomial's trials or a Poisson's events. */
function observationsIn(term: Term, { frame }: Dataset): number {
  const counts = eventsIn(term)?.map(({ count }) => count) ?? [];
  const each = mulOrZero(term.weight, max(1, sumOf(counts)));
  return variesByRow(each) ? frame.scalar(total(each)) : frame.scalar(each) * (term.perRow ? frame.rows : 1);
}

/** Says so when the default intervals rest on too few rows for the normal approximation, and r* could do better. */
export function fewRowsFindings(solution: Solution, nobs: number, options: IntervalOptions): Diagnostic[] {
  const { likelihood, maximum } = solution;
  const free = maximum.held.reduce((count, held) => (held ? count : count + 1), 0);
  const isDefault = [undefined, "auto", "delta-scaled"].includes(options.method) && options.df === undefined;
  if (!isDefault || !maximum.converged || !nobs || nobs > ENOUGH * free) return [];
  const terms = likelihood.data.model.terms.filter(({ value }) => hasParameter(value));
  if ("why" in formsOf(solution)) return [];
  const count = terms.reduce((sum, term) => sum + observationsIn(term, likelihood.data), 0);
  if (count > ENOUGH * free) return [];
  const rows = count === nobs ? counted(nobs, "row") : `${brief(count)} observations`;
  const message = `With only ${rows} for ${counted(free, "parameter")}, these intervals may cover less often than their level says. The method \`rstar\` corrects for a small sample, and \`coverage\` measures each method on this model.`;
  return [{ code: "few-rows", message }];
}
