/** The data of one response against one column, in groups by another: what a fitted curve is drawn over. */
import { brief, type Covariate, type Grid, listed, refuseUsage, uniforms } from "@thetahat/inference";
import { bisectRight, extent, median, mode, range, sort } from "d3-array";
import type { Axis, Layer, Point } from "../figure.ts";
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

export const cellOf = ({ levels }: Covariate, value: number): string | number => levels?.[value] ?? value;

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

/** The axis of a column, and the places on it to predict at. A column with levels, or with two values, has just those. */
export function axisOf(
  along: Covariate,
  response: Response,
  points: number,
): { x: Axis; places: number[]; apart: boolean } {
  const { name, values, levels } = along;
  if (levels) {
    const x: Axis = { label: name, domain: [-0.6, levels.length - 0.4], names: levels };
    return { x, places: range(levels.length), apart: true };
  }
  const [low = 0, high = 0] = extent(values);
  const few = fewValues(along);
  if (few.length <= 2 || (few.length <= MOST_NAMED_GROUPS && response.isCompared(name))) {
    const x = { label: name, domain: domainOf(few, 0.6 / (few.length - 1)), whole: few.every(Number.isInteger) };
    return { x, places: few, apart: true };
  }
  const log = response.isLogged(name) && low > 0 && high > 8 * low;
  const [to, back] = log ? [Math.log, Math.exp] : [Number, Number];
  const [from, until] = domainOf([to(low), to(high)], 0.04).map((end) => back(end));
  const places = range(points).map((i) => back(to(low) + ((to(high) - to(low)) * i) / (points - 1)));
  return { x: { label: name, domain: [from, until], log }, places, apart: false };
}

/** Zeros and ones are shown as shares if they are many, stand at a few places, or have weights. */
export const isBinned = ({ heights, weight }: Response, apart: boolean): boolean =>
  (apart || heights.length > 200 || weight.some((value) => value !== 1)) && heights.every((y) => y === 0 || y === 1);

/** Shares of ones among neighbouring rows, since a cloud of zeros and ones shows nothing. */
function binned({ heights, weight }: Response, members: number[], xs: ArrayLike<number>, most: number): Point[] {
  const ordered = new Float64Array(members).map((i) => xs[i]).sort();
  const count = Math.min(most, ordered.length);
  const starts = [...new Set(range(count).map((k) => ordered[Math.floor((k * ordered.length) / count)]))];
  const bins = starts.map(() => ({ total: 0, x: 0, y: 0 }));
  for (const i of members) {
    const bin = bins[bisectRight(starts, xs[i]) - 1];
    bin.total += weight[i];
    bin.x += weight[i] * xs[i];
    bin.y += weight[i] * heights[i];
  }
  return bins.map(({ total, x, y }) => [x / total, y / total]);
}

export interface Placing {
  tone: Layer["tone"];
  /** Added to each x, and the width of a seeded jitter about that. */
  shift?: number;
  jitter?: number;
}

export function dataLayers(response: Response, members: number[], xs: ArrayLike<number>, placing: Placing): Layer[] {
  const { tone, shift = 0, jitter = 0 } = placing;
  const { censored, heights } = response;
  if (isBinned(response, jitter > 0)) {
    const points = binned(response, members, xs, jitter ? Infinity : BINS).map(([x, y]): Point => [x + shift, y]);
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
