/** A credal result as text, for the terminal, a report or a page. */

import type { TextTable } from "../base/layout.ts";
import { brief, counted, listed } from "../base/wording.ts";
import type { CdfBounds, CredalResult } from "../credal/result/result.ts";
import type { Position } from "../credal/result/units.ts";
import type { PathPoint } from "../credal/width/path.ts";
import { estimatesTable, formatNumber } from "../fit/table.ts";
import type { Estimate } from "../intervals/estimate.ts";

export interface Section {
  title: string;
  table: TextTable;
}

const MOST_UNITS_NAMED = 1000;

/** The first `texts` columns hold text, and the rest numbers. */
const section = (title: string, header: string[], rows: string[][], texts = 1): Section => ({
  title,
  table: { header, rows, numeric: header.map((_, j) => j >= texts) },
});

/** Enough digits to tell the two ends apart. */
function pair(lower: number | null, upper: number | null): string[] {
  const width = Math.abs((upper ?? 0) - (lower ?? 0));
  return [lower, upper].map((end) => formatNumber(end, width / 10));
}

const isBounded = ({ method }: Estimate): boolean => method === "credal";
const logLikText = (x: number | null): string => (x === null ? "-" : x.toFixed(3));

/** Bounds and confidence limits never share a table, so that one cannot pass for the other. */
export function intervalSections({ estimates, ends, level }: CredalResult): Section[] {
  const bounds = estimates.filter(isBounded).map(({ name, lower, upper }) => [name, ...pair(lower, upper)]);
  const others = [...ends.filter(({ estimate }) => estimate !== null), ...estimates.filter((row) => !isBounded(row))];
  const title = bounds.length ? "Sampling error at this width, by the sandwich:" : "";
  return [
    section("Credal bounds: how far the units differ. They are not confidence intervals.", ["", "from", "to"], bounds),
    { title, table: estimatesTable({ estimates: others, level }) },
  ].filter(({ table }) => table.rows.length);
}

const pathHeader = ["width", "from", "to", "log-likelihood", "penalty"];

function pathRows(points: readonly PathPoint[]): string[][] {
  const precision = Math.max(...points.map(({ width }) => width)) / 10;
  const steepest = Math.max(...points.map(({ penalty }) => penalty ?? 0)) / 100;
  return points.map(({ width, lower, upper, logLik, penalty }) => [
    ...[width, lower, upper].map((x) => formatNumber(x, precision)),
    logLikText(logLik),
    formatNumber(penalty, steepest),
  ]);
}

export function pathSections({ path, choices, vary }: CredalResult): Section[] {
  const most = path.exact ? 100 : 26;
  const stride = Math.ceil((path.points.length - 1) / (most - 1)) || 1;
  const shown = path.points.filter((_, j) => j % stride === 0 || j === path.points.length - 1);
  const chosen = Object.entries(choices).filter(([, point]) => point !== null) as [string, PathPoint][];
  const rows = pathRows([...shown, ...chosen.map(([, point]) => point)]);
  const exact = path.exact && stride === 1 ? " Both ends are linear between these widths." : "";
  const title = `The path of the credal interval for ${vary[0]}: how far the units differ, and not a confidence interval.${exact}`;
  const rules = chosen.map(([rule], j) => [rule, ...rows[shown.length + j]]);
  return [
    section(title, pathHeader, rows.slice(0, shown.length), 0),
    section("What each rule would choose:", ["", ...pathHeader], rules),
  ];
}

export function unitsSection({ units, vary, by, width }: CredalResult): Section {
  const widths = [width].flat();
  const rows = units.map(({ unit, values, positions }) => [
    unit,
    ...vary.flatMap((name, a) => [formatNumber(values[name], (widths[a] ?? 0) / 10), positions[name]]),
  ]);
  const header = [by ?? "row", ...vary.flatMap((name) => [name, "position"])];
  return { title: "Units:", table: { header, rows, numeric: header.map((_, j) => j % 2 === 1) } };
}

export function comparisonSections({ comparison, estimates }: CredalResult): Section[] {
  if (!comparison) return [];
  const own = (name: string): Estimate | undefined => estimates.find((row) => row.name === name);
  const spreads = comparison.varied.map(({ name, lower, upper, mean, sd, scale }) => [
    name,
    ...pair(own(name)?.lower ?? null, own(name)?.upper ?? null),
    ...pair(lower, upper),
    formatNumber(mean, sd),
    formatNumber(sd, sd),
    ...(comparison.varied.some((other) => other.scale !== "identity") ? [scale] : []),
  ]);
  const shared = comparison.shared.map(({ name, estimate, se }) => {
    const row = own(name);
    const precision = row?.se ?? se;
    return [name, ...[row?.estimate, row?.se, estimate, se].map((x) => formatNumber(x, precision))];
  });
  const header = ["", "credal from", "to", "mean − 1.96 sd", "mean + 1.96 sd", "mean", "sd", "scale"];
  const title =
    "Beside normal random effects. The log-likelihoods do not compare: one fit maximises over the units' values, and the other integrates.";
  return [
    section(title, header.slice(0, spreads[0].length), spreads),
    section("The shared parameters under both:", ["", "credal", "se", "random effects", "se"], shared),
  ].filter(({ table }) => table.rows.length);
}

/** What was fitted, and for each varied parameter where the units sit. */
export function credalLines(result: CredalResult): string[] {
  const { nobs, unitCount, by, width, penalty, rule, logLik } = result;
  const source = rule === "elbow" ? " (the elbow)" : rule.endsWith("cv") ? " (by cross-validation)" : "";
  const numbers = [width ?? []].flat().map((x) => brief(x));
  const widths = numbers.length > 0 && `width ${numbers.join(" and ")}`;
  const penaltyText = penalty !== null && `penalty ${brief(penalty)}`;
  const [first, second] = rule.startsWith("penalty") ? [penaltyText, widths] : [widths, penaltyText];
  const headline = [
    `${counted(nobs, "row")} ${by === undefined ? "as units" : `in ${counted(unitCount, "unit")} by ${by}`}`,
    first && `${first}${source}`,
    second,
    logLik !== null && `log-likelihood ${logLikText(logLik)}`,
  ];
  const phrases: [Position, string][] = [
    ["lower", "at the lower end"],
    ["inside", "inside"],
    ["upper", "at the upper end"],
    ["flat", "with no say in it"],
  ];
  const units = by !== undefined && unitCount <= MOST_UNITS_NAMED ? result.units : [];
  const places = Object.entries(result.positions).map(([name, counts]) => {
    const parts = phrases.flatMap(([position, phrase]) => {
      const there = units.filter(({ positions }) => positions[name] === position).map(({ unit }) => unit);
      const which = there.length && position !== "inside" ? ` (${listed(there, 10)})` : "";
      return counts[position] ? [`${counted(counts[position], "unit")} ${phrase}${which}`] : [];
    });
    return `${name}: ${parts.join(", ")}`;
  });
  return [headline.filter(Boolean).join(", "), ...places];
}

export function cdfSection({ y, lower, upper }: CdfBounds): Section {
  const rows = y.map((at, j) => [String(at), formatNumber(lower[j], 0.01), formatNumber(upper[j], 0.01)]);
  return section("Bounds of P(Y ≤ y), averaged over the rows:", ["y", "from", "to"], rows, 0);
}
