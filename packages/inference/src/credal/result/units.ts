import { clustersOf } from "../../likelihood/covariance/clusters.ts";
import { orNull } from "../bounds/band.ts";
import type { Box } from "../bounds/enclosure.ts";
import type { Fitter } from "../outer/fitter.ts";
import type { CredalProblem } from "../problem/problem.ts";
import { AT_LOWER, AT_UPPER, FLAT, INSIDE } from "../problem/unit-term.ts";

/** `flat`: the unit's likelihood does not depend on the parameter. */
export type Position = "lower" | "upper" | "inside" | "flat";
export type PositionCounts = Record<string, Record<Position, number>>;

/** Each record has an entry for every varied parameter. */
export interface CredalUnit {
  /** The level of `by`, or else the number of the row, from 1. */
  unit: string;
  /** `null` for a flat unit. */
  values: Record<string, number | null>;
  positions: Record<string, Position>;
  /** With one varied parameter: the value that the unit would take with no interval, at the same shared parameters. */
  peak?: number | null;
}

function labelsOf({ all, by, data }: CredalProblem): string[] {
  const { rows } = all.members;
  if (by === undefined) return Array.from({ length: all.count }, (_, i) => String((rows ? rows[i] : i) + 1));
  const { codes, levels } = data.columns.labels(by);
  const labels = new Array<string>(all.count);
  clustersOf(data, by).ofRow.forEach((unit, row) => {
    if (unit >= 0) labels[unit] = levels[codes[row]];
  });
  return labels;
}

/** A value within this many resolutions of an end of the interval is reported as at it. */
const AT_END = 1e-8;

const positionNames: Position[] = ["lower", "inside", "upper", "flat"];

/** Each unit's values, and its positions as places in `positionNames`. The least and the greatest value are at the ends. */
function placed(fitter: Fitter, ends: Float64Array, box: Box): { values: Float64Array[]; positions: Float64Array[] } {
  const { axes, all } = fitter.problem;
  const values = fitter.valuesWithin(ends);
  const positions = axes.map(({ resolution }, a) => {
    const isAt = (x: number, end: number): boolean => Math.abs(x - end) <= AT_END * resolution;
    const sideOf = (x: number): number => (isAt(x, box[a].lo) ? AT_LOWER : isAt(x, box[a].hi) ? AT_UPPER : INSIDE);
    return values[a].map((x, i) => (Number.isNaN(x) ? FLAT : all.sides[a][i] || sideOf(x)) - AT_LOWER);
  });
  return { values, positions };
}

const byName = <T>({ vary }: CredalProblem, entry: (a: number) => T): Record<string, T> =>
  Object.fromEntries(vary.map((name, a) => [name, entry(a)]));

/** For each varied parameter, how many units have each position. A row of weight w is w units. */
export function positionCounts(fitter: Fitter, ends: Float64Array, box: Box): PositionCounts {
  const { count, copies } = fitter.problem.all;
  const { positions } = placed(fitter, ends, box);
  return byName(fitter.problem, (a) => {
    const counts = { lower: 0, inside: 0, upper: 0, flat: 0 };
    for (let i = 0; i < count; i++) counts[positionNames[positions[a][i]]] += copies?.[i] ?? 1;
    return counts;
  });
}

export function unitsAt(fitter: Fitter, ends: Float64Array, box: Box): CredalUnit[] {
  const { problem, reduced } = fitter;
  const { axes, size } = problem;
  const modes =
    axes.length === 1 ? fitter.valuesWithin(reduced.endsOf(ends.subarray(0, size), [Infinity]))[0] : undefined;
  const { values, positions } = placed(fitter, ends, box);
  const shifts = axes.map((_, a) => problem.shiftOf(ends, a));
  return labelsOf(problem).map((unit, i) => ({
    unit,
    values: byName(problem, (a) => orNull(values[a][i] + shifts[a])),
    positions: byName(problem, (a) => positionNames[positions[a][i]]),
    ...(modes && { peak: orNull(modes[i] + shifts[0]) }),
  }));
}
