import { isFailure } from "../base/diagnostic.ts";
import type { TextTable } from "../base/layout.ts";
import type { CredalResult } from "../credal/result/result.ts";
import { formatNumber } from "../fit/table.ts";
import { roleLines } from "../fit/text.ts";
import type { CoverageRow } from "../simulation/tally.ts";
import { comparisonSections, credalLines, intervalSections, pathSections, type Section } from "./credal.ts";

/** A credal fit that was given no width has a path in place of estimates. */
export const showsPath = ({ rule, diagnostics }: CredalResult): boolean =>
  rule === "none" && !diagnostics.some(isFailure);

export const credalContents = (result: CredalResult): { sections: Section[]; lines: string[] } => ({
  sections: [...(showsPath(result) ? pathSections(result) : intervalSections(result)), ...comparisonSections(result)],
  lines: [...credalLines(result), ...roleLines(result.roles)],
});

/** Shares are in per cent. */
export function coverageTable({ rows }: { rows: readonly CoverageRow[] }): TextTable {
  const header = ["", "truth", "method", "covers %", "se", "below", "above", "width", "none", "fell back"];
  const percent = (share: number | null): string => (share === null ? "-" : (100 * share).toFixed(1));
  return {
    header,
    numeric: header.map((_, j) => j === 1 || j > 2),
    rows: rows.map((row, i) => [
      ...(row.name === rows[i - 1]?.name ? ["", ""] : [row.name, formatNumber(row.truth, row.width)]),
      row.method,
      ...[row.coverage, row.se, row.below, row.above].map(percent),
      formatNumber(row.width, row.width),
      ...[row.noInterval, row.fellBack].map(percent),
    ]),
  };
}
