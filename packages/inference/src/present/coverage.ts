import type { CoverageRow } from "../simulation/tally.ts";
import { formatNumber, type TextTable } from "./table.ts";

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
