/** A fit as text, for a terminal or a page. */
import { alignedTable, diagnosticLines, paragraphs, type TextTable, wrapped } from "../base/layout.ts";
import { counted, grouped, listed } from "../base/wording.ts";
import type { RandomSummary } from "../likelihood/latent.ts";
import type { Roles } from "../model/roles.ts";
import type { FitSummary } from "./result.ts";
import { estimatesTable, formatNumber } from "./table.ts";

/** One line of what was fitted: rows, log-likelihood, and the kind of standard error. */
export function headline({
  nobs,
  censored,
  logLik,
  logEvidence,
  vcov,
  cluster,
  reml,
  random,
  by,
  levels,
}: FitSummary): string {
  const fixed = (x: number): string => (Math.abs(x) < 1e12 ? x.toFixed(3) : x.toExponential(6));
  const parts = [
    levels && `${counted(levels.length, "separate fit")} by ${by}`,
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

/** What the command prints. `columns` is the width of the terminal. */
export const fitText = (
  result: FitSummary,
  { effects = false, columns }: { effects?: boolean; columns?: number } = {},
): string =>
  paragraphs(
    alignedTable(estimatesTable(result)),
    effects && result.random && alignedTable(effectsTable(result.random)),
    fitLines(result)
      .map((line) => wrapped(line, columns))
      .join("\n"),
    diagnosticLines(result.diagnostics, columns),
  );
