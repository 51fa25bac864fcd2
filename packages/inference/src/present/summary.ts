import { counted, listed } from "../base/wording.ts";
import type { FitSummary } from "../fit/result.ts";
import type { Roles } from "../model/roles.ts";

/** One line of what was fitted: rows, log-likelihood, and the kind of standard error. */
export function headline({ nobs, logLik, logEvidence, vcov, cluster }: FitSummary): string {
  const fixed = (x: number): string => (Math.abs(x) < 1e12 ? x.toFixed(3) : x.toExponential(6));
  const parts = [
    nobs > 0 && counted(nobs, "row"),
    logLik !== null && `log-likelihood ${fixed(logLik)}`,
    typeof logEvidence === "number" && `log evidence ${fixed(logEvidence)}`,
    vcov === "robust" && (cluster === undefined ? "robust standard errors" : `standard errors clustered by ${cluster}`),
  ];
  return parts.filter(Boolean).join(", ");
}

/** "Columns: x and y", and so on for each role that some name has. */
export function roleLines(roles: Roles): string[] {
  const titles: Record<keyof Roles, string> = {
    columns: "Columns",
    parameters: "Parameters",
    random: "Random effects",
    constants: "Constants",
    definitions: "Definitions",
    reports: "Reports",
  };
  return (Object.keys(titles) as (keyof Roles)[])
    .filter((role) => roles[role].length)
    .map((role) => `${titles[role]}: ${listed(roles[role], 40)}`);
}
