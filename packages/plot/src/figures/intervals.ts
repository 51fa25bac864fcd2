import { counted, type Diagnostic, type Estimate, estimatesTable, percent, refuseUsage } from "@thetahat/inference";
import { nearestName } from "@thetahat/parser";
import { range } from "d3-array";
import type { Figure, Layer, Panel, Point, Segment } from "../figure.ts";
import { clamp, domainOf, sentences, upright } from "./common.ts";

export type Row = Pick<Estimate, "name" | "estimate" | "se" | "lower" | "upper" | "method" | "gaps" | "null">;

/** Any result with a table. */
export interface Tabled {
  estimates: readonly Row[];
  level: number;
  diagnostics: readonly Diagnostic[];
  roles?: { reports: readonly string[] };
  interval?: (target: string) => Row;
}

const MOST_ROWS = 60;
/** The axis is repeated after this many rows, so that it stays in sight and a page can end there. */
const MOST_ROWS_IN_PANEL = 22;
/** Rows share an axis while each interval takes at least this much of it. */
const LEAST_SHARE = 0.08;

const valuesOf = ({ estimate, lower, upper, gaps = [] }: Row): number[] =>
  [estimate, lower, upper, ...gaps.flat()].filter((x): x is number => Number.isFinite(x));
const spread = (values: number[]): number => Math.max(...values) - Math.min(...values);
const isOpen = ({ lower, upper }: Row): boolean => lower === -Infinity || upper === Infinity;
const familyOf = ({ name }: Row): string => name.replace(/\[.*\]$/s, "");

/** The stretches between the limits that the gaps leave. */
export function piecesOf({ lower, upper, gaps = [] }: Row): [number | null, number | null][] {
  const ends = [lower, ...gaps.flat(), upper];
  return range(0, ends.length, 2).map((i) => [ends[i], ends[i + 1]]);
}

function runs<T>(items: readonly T[], joins: (run: T[], next: T) => boolean): T[][] {
  const found: T[][] = [];
  for (const item of items) {
    const run = found.at(-1);
    if (run && joins(run, item)) run.push(item);
    else found.push([item]);
  }
  return found;
}

function canShareAxis(families: readonly Row[][]): boolean {
  const whole = spread(families.flat().flatMap(valuesOf));
  return families.every((family) => {
    const values = family.flatMap(valuesOf);
    return !values.length || spread(values) >= LEAST_SHARE * whole;
  });
}

/** `peers` are all the rows that share its axis. */
function panelOf(rows: readonly Row[], peers: readonly Row[], tone: number): Panel {
  const values = peers.flatMap(valuesOf);
  const x = { domain: domainOf(values, peers.some(isOpen) ? 0.3 : 0.06), ...(!values.length && { names: [] }) };
  const y = { domain: [rows.length - 0.5, -0.5] as const, names: rows.map(({ name }) => name) };
  const bars: Segment[] = [];
  const arrows: Segment[] = [];
  const bounds: Segment[] = [];
  const inside = (value: number): number => clamp(value, x.domain);
  rows.forEach((row, at) => {
    const { estimate, lower, upper, method } = row;
    if (lower === null && upper === null) return;
    const middle = estimate ?? (x.domain[0] + x.domain[1]) / 2;
    for (const piece of piecesOf(row)) {
      const [from, to] = piece.map((end) => end ?? middle);
      const start = Number.isFinite(from) ? from : Number.isFinite(to) ? to : middle;
      if (from === -Infinity) arrows.push([start, at, inside(from), at]);
      if (to === Infinity) arrows.push([start, at, inside(to), at]);
      if (Number.isFinite(to - from)) (method === "credal" ? bounds : bars).push([from, at, to, at]);
    }
  });
  const marked = [...new Set(rows.map((row) => row.null ?? 0))].filter((at) => values.length && inside(at) === at);
  const points = rows.flatMap(({ estimate }, at): Point[] => (estimate === null ? [] : [[inside(estimate), at]]));
  const layers: Layer[] = [
    ...marked.map((at) => ({ ...upright(y, at), dashed: true })),
    { mark: "segments", segments: bars, tone, size: 2 },
    ...(bounds.length
      ? [{ mark: "segments", segments: bounds, tone: 2, size: 8, caps: "upright", label: "Credal bounds" } as const]
      : []),
    { mark: "segments", segments: arrows, arrow: true, tone, size: 2 },
    { mark: "dots", points, tone, size: 3.5 },
  ];
  return { x, y, layers, notes: rows.map(noteOf) };
}

/** The table's row or rows of that name, or else the row of a further expression. */
export function rowsNamed(result: Tabled, name: string): Row[] {
  const rows = result.estimates.filter((row) => row.name === name || row.name.startsWith(`${name}[`));
  if (rows.length) return rows;
  if (result.interval) return [result.interval(name)];
  const near = nearestName(name, result.estimates.map(familyOf));
  return refuseUsage(`no row is called \`${name}\``, near && `did you mean \`${near}\`?`);
}

/** The estimate and its interval, with the table's digits. */
function noteOf(row: Row): string {
  const cells = (shown: Row): string[] =>
    estimatesTable({ estimates: [{ ...shown, side: undefined }], level: 0 }).rows[0];
  const pieces =
    row.lower === null && row.upper === null
      ? []
      : piecesOf(row).map(([lower, upper]) => cells({ ...row, lower, upper }).slice(3, 5));
  const limits = pieces.map((ends) => `[${ends.join(", ")}]`.replace("[-Inf", "(-∞").replace("Inf]", "∞)")).join(" ∪ ");
  return sentences(row.estimate !== null && cells(row)[1], limits).replace(/-(?=[\d∞])/g, "−") || "no estimate";
}

/** `setting` says at what width the bounds of a credal fit are. */
export function intervalsFigure(result: Tabled, of: readonly string[], setting?: string): Figure {
  const { estimates, level, roles } = result;
  const isReport = (row: Row): boolean =>
    roles?.reports.some((name) => name === row.name || name === familyOf(row)) ?? false;
  const reports = estimates.filter(isReport).slice(0, MOST_ROWS);
  const rows = of.length
    ? of.flatMap((name) => rowsNamed(result, name))
    : [...estimates.filter((row) => !isReport(row)).slice(0, MOST_ROWS - reports.length), ...reports];
  const families = runs(rows, ([first], row) => familyOf(first) === familyOf(row));
  const groups = runs(
    families,
    (run, next) => isReport(run[0][0]) === isReport(next[0]) && canShareAxis([...run, next]),
  );
  const omitted = of.length ? 0 : estimates.length - rows.length;
  const hasCredal = rows.some(({ method }) => method === "credal");
  return {
    title: "Intervals",
    caption: sentences(
      rows.some(({ method }) => method !== "credal") && `Estimates with ${percent(level)} intervals.`,
      hasCredal && `Credal bounds ${setting} say how far the units differ, and are not confidence intervals.`,
      groups.length > 1 && "Quantities of unlike size have their own axes.",
      rows.some(isOpen) && "An arrow marks an end with no limit.",
      omitted > 0 && `It leaves out ${counted(omitted, "row")} of the table.`,
    ),
    layout: "rows",
    panels: groups.flatMap((group) => {
      const peers = group.flat();
      const size = Math.ceil(peers.length / Math.ceil(peers.length / MOST_ROWS_IN_PANEL));
      return range(0, peers.length, size).map((at) =>
        panelOf(peers.slice(at, at + size), peers, isReport(peers[0]) ? 1 : 0),
      );
    }),
  };
}
