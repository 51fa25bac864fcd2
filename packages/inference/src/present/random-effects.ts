/** A fit's random effects as text, for the terminal, a report or a page. */

import { counted, listed } from "../base/wording.ts";
import type { RandomSummary } from "../likelihood/latent.ts";
import { formatNumber, type TextTable } from "./table.ts";

/** "15 groups by herd; maximum likelihood, 15 quadrature nodes" */
export function randomLine({ groups, nodes, reml }: RandomSummary): string {
  const counts = listed(Object.entries(groups).map(([by, count]) => `${counted(count, "group")} by ${by}`));
  return `${counts}; ${reml ? "REML" : "maximum likelihood"}, ${nodes > 1 ? `${nodes} quadrature nodes` : "Laplace's method"}`;
}

export const effectsTable = ({ effects }: RandomSummary): TextTable => ({
  header: ["", "estimate", "se", "conditional sd"],
  numeric: [false, true, true, true],
  rows: effects.map(({ effect, level, estimate, se, conditionalSd }) => [
    `${effect}[${level}]`,
    ...[estimate, se, conditionalSd].map((x) => formatNumber(x, se)),
  ]),
});
