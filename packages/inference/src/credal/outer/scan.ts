import type { Reduced, ReducedObjective } from "../inner/reduced.ts";
import { thinned } from "../inner/unit-modes.ts";
import { TIE } from "./ascend.ts";

/** A scan first visits this many modes. If they show several local maxima, it visits as many as this many rows allow. */
const [FIRST_PLACES, SCANNED_ROWS] = [40, 2e6];
const HALVINGS = 5;
/** A local maximum this far below the best may still win once the shared parameters move. */
const CONTENDER = 1;
/** A cell whose tangents allow less gain than this is not worth halving. */
const LEAST_GAIN = 1e-7;

/** A position of the lower end, with the log-likelihood and its slope there. */
interface GridPoint {
  x: number;
  value: number;
  slope: number;
}

/**
 * Adds a point wherever a tangent rises above both neighbours and near the best. A unit that switches modes puts a
 * convex kink in the sum, which can hide a local maximum between two points whose values show nothing of it.
 */
function halved(points: readonly GridPoint[], evaluateAt: (x: number) => GridPoint): GridPoint[] {
  const best = points.reduce((most, { value }) => Math.max(most, value), -Infinity);
  return points.flatMap((right, j) => {
    const left = points[j - 1];
    if (!left) return [right];
    const gap = right.x - left.x;
    const tangentBound = Math.max(left.value + left.slope * gap, right.value - right.slope * gap);
    const mayHideMaximum = tangentBound > Math.max(left.value, right.value, best - CONTENDER) + LEAST_GAIN;
    return mayHideMaximum ? [evaluateAt(left.x + gap / 2), right] : [right];
  });
}

const maximaAmong = (points: readonly GridPoint[]): GridPoint[] =>
  points.filter(({ value }, j) => !(value <= points[j - 1]?.value + TIE || value < points[j + 1]?.value - TIE));

/** Slides the interval across the units' modes with the shared parameters still, and gives its `most` highest maxima. */
export function scan(reduced: Reduced, objective: ReducedObjective, theta: Float64Array, most: number): Float64Array[] {
  const { problem, set } = reduced;
  const [{ lower: at, centre }] = problem.axes;
  const [width] = objective.widths;
  const modes = reduced.findModes(theta);
  if (reduced.isWhole(objective.widths, 0)) return [];
  const point = problem.pointAt(theta);
  const evaluateAt = (x: number): GridPoint => ({ x, ...modes.choose(point, x, x + width) });
  const across = (count: number): GridPoint[] => {
    const places = thinned(modes.follow(point), count);
    const touching = thinned([theta[at], ...[centre, ...places].flatMap((x) => [x, x - width])], Infinity);
    return touching.filter((x) => x > objective.lower[at] && x < objective.upper[at]).map(evaluateAt);
  };
  let points = across(FIRST_PLACES);
  const affordable = SCANNED_ROWS / set.frame.rows;
  if (maximaAmong(points).length > 1 && Math.min(affordable, modes.each.count) > FIRST_PLACES)
    points = across(affordable);
  for (let round = 0; round < HALVINGS; round++) points = halved(points, evaluateAt);
  const maxima = maximaAmong(points).sort((a, b) => b.value - a.value);
  reduced.multimodal ||= maxima.length > 1;
  return maxima.slice(0, most).map(({ x }) => theta.with(at, x));
}
