import { isZero } from "@thetahat/autodiff";
import type { Diagnostic } from "../base/diagnostic.ts";
import type { Watch } from "../base/watch.ts";
import { type Answer, blank } from "../intervals/answer.ts";
import { aggregateFindings, hiddenBoundaryFindings, obstacleFindings, ownDiagnostics } from "../intervals/findings.ts";
import type { Quantity } from "../intervals/quantity.ts";
import { lossFindings } from "../likelihood/covariance/findings.ts";
import { allHavePriors, laplaceIntegral } from "../likelihood/evidence.ts";
import { jointModeFindings, otherMaximaFindings } from "../likelihood/findings.ts";
import { isRobust, type Solution } from "../likelihood/solution.ts";
import { crossingFindings } from "../model/crossing-findings.ts";
import type { Dataset } from "../model/dataset.ts";
import { noRoles, rolesOf } from "../model/roles.ts";
import type { Validated } from "../model/validate.ts";
import { readerNotes } from "../table/columns.ts";
import type { FitOptions } from "./options.ts";
import type { FitSummary } from "./result.ts";

function logLikOf({ likelihood, maximum }: Solution): number | null {
  if (!maximum.converged || maximum.flats.some(({ cause }) => cause === "unbounded")) return null;
  const value = isZero(likelihood.data.model.logPrior) ? maximum.value : likelihood.logLik(maximum.theta, 0).value;
  return Number.isFinite(value) ? value : null;
}

type Found = { answers: readonly Answer[]; note?: Diagnostic };

export function diagnosticsOf(
  solution: Solution,
  quantities: readonly Quantity[],
  { answers, note }: Found,
  { diagnostics }: Validated,
  options: FitOptions,
): Diagnostic[] {
  const { data, latent } = solution.likelihood;
  return [
    ...readerNotes(data.columns),
    ...diagnostics,
    ...crossingFindings(data),
    ...obstacleFindings(answers, solution),
    ...(options.only ? hiddenBoundaryFindings(answers, solution) : []),
    ...otherMaximaFindings(solution),
    ...(latent?.findings(solution) ?? []),
    ...jointModeFindings(solution),
    ...lossFindings(solution),
    ...ownDiagnostics(answers.filter(({ isUnread }) => !isUnread)),
    ...aggregateFindings(quantities, solution, options),
    ...(note ? [note] : []),
  ];
}

export function summarise(
  solution: Solution,
  quantities: readonly Quantity[],
  found: Found,
  checked: Validated,
  options: FitOptions,
): FitSummary {
  const [{ answers }, { nobs, censored }] = [found, checked];
  const { level = 0.95, vcov = "observed", cluster } = options;
  const { data, latent } = solution.likelihood;
  return {
    logLik: logLikOf(solution),
    ...(options.reml && { reml: true }),
    ...(allHavePriors(data) && { logEvidence: laplaceIntegral(solution.maximum) }),
    nobs,
    ...(censored !== undefined && { censored }),
    level,
    vcov: isRobust(solution) ? "robust" : vcov,
    ...(cluster !== undefined && { cluster }),
    estimates: answers.map(({ row }) => row),
    diagnostics: diagnosticsOf(solution, quantities, found, checked, options),
    roles: rolesOf(data.model),
    ...(latent && { random: latent.summary(solution) }),
  };
}

/** A fit that ran out of time, in which nothing is estimated. */
export function unfinishedSummary(
  data: Dataset | undefined,
  checked: Validated | undefined,
  { level = 0.95, vcov = "observed", only }: FitOptions,
  watch: Watch,
): FitSummary {
  const roles = data ? rolesOf(data.model) : noRoles();
  const estimates = (only ?? [...roles.parameters, ...roles.reports]).map(blank);
  const diagnostics = [
    ...(checked?.diagnostics ?? []),
    watch.expiry(data ? "before a maximum was found" : "before the model was read"),
  ];
  return { logLik: null, nobs: checked?.nobs ?? 0, level, vcov, estimates, diagnostics, roles };
}
