import type { Diagnostic } from "../../base/diagnostic.ts";
import { whyComposite } from "../composite.ts";
import { isLoss } from "../loss.ts";
import { isRobust, type Solution, sandwichOfLoss } from "../solution.ts";

function compositeFinding(cause: string, solution: Solution): Diagnostic {
  const outcome = isRobust(solution)
    ? "The standard errors and limits come from the sandwich over the groups, which allows for that."
    : `These standard errors and limits take it for one, and cannot be trusted.${sandwichOfLoss(solution) ? ' Use the `auto` method, or set `vcov` to "robust".' : ""}`;
  return { code: "composite", message: `${cause}, and the product of the rows' terms is no likelihood. ${outcome}` };
}

/** Says how the covariance treats an objective that is no log-likelihood. */
export function lossFindings(solution: Solution): Diagnostic[] {
  const { likelihood, maximum, options } = solution;
  if (options.vcov === "robust" || options.cluster !== undefined || !isLoss(likelihood, maximum)) return [];
  const composite = whyComposite(likelihood);
  if (composite) return [compositeFinding(composite, solution)];
  const cause = "The `loglik` is no log density of the data, so its multiple is arbitrary";
  if (isRobust(solution)) {
    const smoothing = maximum.smoothed && !maximum.flats.length ? ", with its kinks smoothed" : "";
    const message = `${cause}. The standard errors and limits come from the sandwich${smoothing}, which does not depend on that. If it is a log-likelihood, set \`vcov\` to "observed".`;
    return [{ code: "loss", message }];
  }
  const advice = sandwichOfLoss(solution)
    ? 'Use the `auto` method, or set `vcov` to "robust".'
    : "Write the model as y ~ distribution(...), with a scale to estimate.";
  const message = `${cause}. These standard errors and limits change with that multiple, and cannot be trusted. ${advice}`;
  return [{ code: "arbitrary-scale", message }];
}
