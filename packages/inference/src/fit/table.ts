/** A result's rows as text, for the terminal, a report or a page. */

import type { TextTable } from "../base/layout.ts";
import { refuseUsage } from "../base/options.ts";
import type { Estimate } from "../intervals/estimate.ts";

type Row = Pick<Estimate, "name" | "estimate" | "se" | "lower" | "upper" | "method" | "side" | "df" | "null" | "p">;

const magnitude = (x: number): number => Math.floor(Math.log10(Math.abs(x)));

/** A number down to the place of the third digit of `precision`, and to three digits of its own where that is not noise. */
export function formatNumber(x: number | null | undefined, precision?: number | null): string {
  if (x === null || x === undefined || Number.isNaN(x)) return "-";
  if (!Number.isFinite(x)) return x > 0 ? "Inf" : "-Inf";
  if (!(precision && Number.isFinite(precision))) return String(Number(x.toPrecision(6)));
  if (x === 0) return "0";
  const place = magnitude(precision) - 2;
  const own = magnitude(x);
  if (own < place - 5) return "0";
  const last = own < place + 1 ? own - 1 : place;
  const digits = Math.min(15, own - last + 1);
  return own < -5 || (own > 8 && last > 0) || last < -15
    ? x.toExponential(digits - 1)
    : x.toFixed(Math.max(0, digits - 1 - own));
}

/** The size of the uncertainty that sets a row's digits: its standard error, or its nearer limit where that is closer. */
function precisionOf({ estimate, se, lower, upper }: Row): number | undefined {
  const halfWidths = [lower, upper].map((limit) => Math.abs((limit ?? Infinity) - (estimate ?? lower ?? 0)));
  const sizes = [se ?? 0, ...halfWidths].filter((size) => size > 0 && size < Infinity);
  return sizes.length ? Math.min(...sizes) : undefined;
}

export const percent = (level: number): string => `${Number((100 * level).toPrecision(10))}%`;

export function formatProbability(p: number | null | undefined): string {
  if (p === null || p === undefined) return "-";
  return p === 0 ? "<1e-300" : p < 1e-4 ? p.toExponential(1) : p.toPrecision(3);
}

/** "t(17)" where the method is itself the distribution, and "delta, t(4.63)" where it is referred to one. */
function methodText({ method, df }: Row): string {
  if (df === undefined || method === "none") return method === "none" ? "" : method;
  const count = Number.isInteger(df) ? df : Number(df.toPrecision(3));
  return method === "t" || method === "chi-squared" ? `${method}(${count})` : `${method}, t(${count})`;
}

/** A row with a one-sided limit shows only that one. The null and its p-value get columns if some row has them. */
export function estimatesTable(result: { estimates: readonly Row[]; level: number }): TextTable {
  if (!Array.isArray(result?.estimates)) refuseUsage("this call takes a result with `estimates`");
  const { estimates, level }: { estimates: readonly Row[]; level: number } = result;
  const side = estimates.find((row) => row.side)?.side;
  const ends =
    side && estimates.every((row) => row.side === side || row.lower === null) ? [side] : (["lower", "upper"] as const);
  const tests = estimates.some((row) => row.null !== undefined);
  const p = side === undefined ? "p" : side === "lower" ? "p (above)" : "p (below)";
  const limits = ends.map((end, i) => (i ? end : `${percent(level)} ${end}`));
  const header = ["", "estimate", "se", ...limits, ...(tests ? ["null", p] : []), "method"];
  return {
    header,
    numeric: header.map((_, j) => j > 0 && j < header.length - 1),
    rows: estimates.map((row) => {
      const { name, estimate, se } = row;
      const precision = precisionOf(row);
      const test = row.null === undefined ? ["", ""] : [formatNumber(row.null), formatProbability(row.p)];
      return [
        name,
        formatNumber(estimate, precision),
        formatNumber(se, se),
        ...ends.map((end) => formatNumber(row[end], precision)),
        ...(tests ? test : []),
        methodText(row),
      ];
    }),
  };
}
