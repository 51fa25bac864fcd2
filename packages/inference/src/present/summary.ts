import { isFailure } from "../base/diagnostic.ts";
import { counted, grouped, listed } from "../base/wording.ts";
import type { CredalResult } from "../credal/result/result.ts";
import type { FitSummary } from "../fit/result.ts";
import type { RandomSummary } from "../likelihood/latent.ts";
import type { Roles } from "../model/roles.ts";
import { comparisonSections, credalLines, intervalSections, pathSections, type Section } from "./credal.ts";
import { formatNumber, type TextTable } from "./table.ts";

/** One line of what was fitted: rows, log-likelihood, and the kind of standard error. */
export function headline({ nobs, censored, logLik, logEvidence, vcov, cluster, reml, random }: FitSummary): string {
  const fixed = (x: number): string => (Math.abs(x) < 1e12 ? x.toFixed(3) : x.toExponential(6));
  const parts = [
    nobs > 0 && counted(nobs, "row"),
    censored !== undefined && `${grouped(censored)} censored`,
    logLik !== null && `log-likelihood ${fixed(logLik)}`,
    reml && !random && "REML",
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

export const fitLines = (result: FitSummary): string[] =>
  [headline(result), result.random ? randomLine(result.random) : "", ...roleLines(result.roles)].filter(Boolean);

/** A credal fit that was given no width has a path in place of estimates. */
export const showsPath = ({ rule, diagnostics }: CredalResult): boolean =>
  rule === "none" && !diagnostics.some(isFailure);

export const credalContents = (result: CredalResult): { sections: Section[]; lines: string[] } => ({
  sections: [...(showsPath(result) ? pathSections(result) : intervalSections(result)), ...comparisonSections(result)],
  lines: [...credalLines(result), ...roleLines(result.roles)],
});

/** "15 groups by herd; maximum likelihood, 15 quadrature nodes" */
export function randomLine({ groups, nodes, reml, summed }: RandomSummary): string {
  const counts = listed(Object.entries(groups).map(([by, count]) => `${counted(count, "group")} by ${by}`));
  if (summed) return `${counts}; maximum likelihood, summed over up to ${counted(nodes, "value")}`;
  return `${counts}; ${reml ? "REML" : "maximum likelihood"}, ${nodes > 1 ? `${nodes} quadrature nodes` : "Laplace's method"}`;
}

export function effectsTable({ effects }: RandomSummary): TextTable {
  const classes = [...new Set(effects.flatMap(({ probabilities = {} }) => Object.keys(probabilities)))];
  const header = ["", "estimate", "se", "conditional sd", ...classes.map((value) => `P(${value})`)];
  return {
    header,
    numeric: header.map((_, i) => i > 0),
    rows: effects.map(({ effect, level, estimate, se, conditionalSd, probabilities }) => [
      `${effect}[${level}]`,
      ...[estimate, se, conditionalSd].map((x) => formatNumber(x, se)),
      ...classes.map((value) => probabilities?.[value]?.toFixed(4) ?? ""),
    ]),
  };
}
