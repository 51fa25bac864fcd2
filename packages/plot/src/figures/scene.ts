/** The data of one response against one column, in groups by another: what a fitted curve is drawn over. */
import { brief, type Covariate, type Grid, listed, refuseUsage, uniforms } from "@thetahat/inference";
import { bisectRight, median, mode, range, sort } from "d3-array";
import type { Axis, Layer, Point } from "../figure.ts";
import { dateText } from "../scale.ts";
import { domainOf, dotLook, MOST_DOTS } from "./common.ts";
import type { Response } from "./response.ts";

const MOST_GROUPS = 6;
const MOST_NAMED_GROUPS = 24;
const SAMPLE = 20_000;
const BINS = 12;

export interface Group {
  label?: string;
  /** Positions among the response's rows. */
  members: number[];
  /** The value of each column but the one on the x axis. */
  grid: Grid;
}

export interface Scene {
  /** Absent if the curve reads no column. */
  along?: Covariate;
  groups: Group[];
  /** The values of the columns that are not shown. */
  held?: string;
}

/** Its values in order, or only the first few if there are many. */
function fewValues({ values }: Covariate): number[] {
  const found = new Set<number>();
  for (let i = 0; i < values.length && found.size <= MOST_NAMED_GROUPS; i++)
    if (!Number.isNaN(values[i])) found.add(values[i]);
  return sort(found);
}

export const cellOf = ({ levels, dates }: Pick<Covariate, "levels" | "dates">, value: number): string | number =>
  dates ? dateText(value).replace(" 00:00:00.000", "") : (levels?.[value] ?? value);

/** The median or the commonest value. Of many rows, a seeded sample stands for all. */
function typicalCell(column: Covariate): string | number {
  const { values: all, levels } = column;
  const uniform = uniforms(1);
  const values =
    all.length > SAMPLE ? new Float64Array(SAMPLE).map(() => all[Math.floor(uniform() * all.length)]) : all;
  return cellOf(column, levels || fewValues(column).length <= 2 ? mode(values) : (median(values) as number));
}

/** `of` names the x axis and then the groups. `hasAxis` is whether a column is to be the x axis. */
export function sceneOf(response: Response, of: readonly string[], hasAxis: boolean): Scene {
  const columns = response.covariates.filter(({ groupsEffects }) => !groupsEffects);
  if (of.length > 2) refuseUsage("a curve takes a column for its x axis, and may take one more for its groups");
  const [first, second] = of.map(
    (name) =>
      columns.find((column) => column.name === name) ??
      refuseUsage(
        `the fitted curve of ${response.label} does not depend on \`${name}\``,
        columns.length ? `it depends on ${listed(columns.map((column) => column.name))}` : undefined,
      ),
  );
  const counts = new Map(columns.map((column) => [column, fewValues(column).length]));
  const countOf = (column: Covariate): number => counts.get(column) as number;
  const ranked = sort(columns, (column) => (column.levels || response.isCompared(column.name) ? 0 : -countOf(column)));
  const along = hasAxis ? (first ?? ranked[0]) : undefined;
  const others = columns.filter((column) => column !== along);
  const by = second ?? others.find((column) => countOf(column) > 1 && countOf(column) <= MOST_GROUPS);
  if (by && (by === along || countOf(by) > MOST_NAMED_GROUPS))
    refuseUsage(
      `\`${by.name}\` cannot give the groups: that takes another column, with at most ${MOST_NAMED_GROUPS} values`,
    );
  const fixed = others.filter((column) => column !== by).map((column) => [column.name, typicalCell(column)] as const);
  const grid = Object.fromEntries(fixed);
  const all = range(response.rows.length);
  const settings = fixed.map(([name, cell]) => `${name} = ${typeof cell === "number" ? brief(cell) : cell}`);
  return {
    along,
    groups: by
      ? fewValues(by).map((value) => ({
          label: `${by.name} = ${cellOf(by, value)}`,
          members: all.filter((i) => by.values[i] === value),
          grid: { ...grid, [by.name]: cellOf(by, value) },
        }))
      : [{ members: all, grid }],
    held: fixed.length ? listed(settings) : undefined,
  };
}

/** The axis of a column that the model says nothing between the values of: one with levels, or with two values. */
export function separatePlaces(along: Covariate, response: Response): { x: Axis; places: number[] } | undefined {
  const { name, levels, dates } = along;
  if (levels)
    return { x: { label: name, domain: [-0.6, levels.length - 0.4], names: levels }, places: range(levels.length) };
  const few = fewValues(along);
  if (few.length > (response.isCompared(name) ? MOST_NAMED_GROUPS : 2)) return undefined;
  const x = { label: name, domain: domainOf(few, 0.6 / (few.length - 1)), whole: few.every(Number.isInteger), dates };
  return { x, places: few };
}

/** Zeros and ones are shown as shares if they are many, stand at a few places, or have weights. */
export const isBinned = ({ heights, weight }: Response, apart: boolean): boolean =>
  (apart || heights.length > 200 || weight.some((value) => value !== 1)) && heights.every((y) => y === 0 || y === 1);

/** Shares of ones among neighbouring rows, since a cloud of zeros and ones shows nothing. */
function binned(
  { heights, weight }: Response,
  members: number[],
  xs: ArrayLike<number>,
  most: number,
  log = false,
): Point[] {
  const ordered = new Float64Array(members).map((i) => xs[i]).sort();
  const count = Math.min(most, ordered.length);
  const firsts = range(count).map((k) => ordered[Math.floor((k * ordered.length) / count)]);
  // On a log axis the rows at 0 are a bin of their own, and a bin stands at its geometric mean.
  const starts = sort(new Set([...firsts, ...(log ? ordered.filter((x) => x > 0).slice(0, 1) : [])]));
  const [to, back] = log ? [Math.log, Math.exp] : [Number, Number];
  const bins = starts.map(() => ({ total: 0, x: 0, y: 0 }));
  for (const i of members) {
    const bin = bins[bisectRight(starts, xs[i]) - 1];
    bin.total += weight[i];
    bin.x += weight[i] * to(xs[i]);
    bin.y += weight[i] * heights[i];
  }
  return bins.map(({ total, x, y }) => [back(x / total), y / total]);
}

export interface Placing {
  tone: Layer["tone"];
  /** Added to each x, and the width of a seeded jitter about that. */
  shift?: number;
  jitter?: number;
  /** Whether the x axis is logarithmic. */
  log?: boolean;
}

export function dataLayers(response: Response, members: number[], xs: ArrayLike<number>, placing: Placing): Layer[] {
  const { tone, shift = 0, jitter = 0, log } = placing;
  const { censored, heights } = response;
  if (isBinned(response, jitter > 0)) {
    const points = binned(response, members, xs, jitter ? Infinity : BINS, log).map(([x, y]): Point => [x + shift, y]);
    return [{ mark: "dots", points, tone, ...dotLook(points.length), ...(jitter && { opacity: 0.6 }) }];
  }
  const uniform = uniforms(members.length);
  const share = MOST_DOTS / heights.length;
  const shown = members.filter((i) => Number.isFinite(xs[i] + heights[i]) && uniform() < share);
  const look = dotLook(heights.length);
  return [false, true].map((hollow) => ({
    mark: "dots",
    points: shown
      .filter((i) => Boolean(censored[i]) === hollow)
      .map((i) => [xs[i] + shift + jitter * (uniform() - 0.5), heights[i]]),
    hollow,
    tone,
    ...look,
    ...(jitter && { opacity: 0.45 }),
  }));
}
