/** Where to evaluate a curve, so that straight lines between the places follow it. */
import { extent, greatest, range, sort } from "d3-array";
import { shareAt, valueAt } from "../scale.ts";
import type { Stretch } from "./number-axis.ts";

/** One or more curves at some places. It is asked at many, so it should not work out limits. */
export type Heights = (places: number[]) => ArrayLike<number>[];

/** A band bends even where its curve is straight, so this many even steps are always kept. */
const EVEN_STEPS = 60;
/** The places that are tried in each step at first. A prime, so that no round period falls in step with them. */
const PROBES_A_STEP = 7;
/** How far a line may be from its curve, as a share of the curve's range: about half a pixel. */
const TOLERANCE = 0.0015;
/** Each round cuts the steps beside a bend in four, so a jump is located to 1 / (420 × 4³) of the axis. */
const ROUNDS = 3;
const MOST_PROBES = 4000;
const MOST_HINTS = 200;
/** Each place that is kept costs an interval. */
const MOST_PLACES = 600;

interface Probe {
  x: number;
  share: number;
  heights: number[];
}

/** How far the middle probe is from the line between the other two, in units of `sizes`. The edge of a gap in a curve is infinitely far. */
function departure(left: Probe, middle: Probe, right: Probe, sizes: number[]): number {
  const along = (middle.share - left.share) / (right.share - left.share);
  const distances = sizes.map((size, k) => {
    const [a, y, b] = [left.heights[k], middle.heights[k], right.heights[k]];
    if (!Number.isFinite(y)) return Number.isFinite(a) || Number.isFinite(b) ? Infinity : 0;
    return Number.isFinite(a + b) ? Math.abs(y - a - along * (b - a)) / size : Infinity;
  });
  return Math.max(...distances);
}

/** Douglas and Peucker's simplification: the probes between `from` and `to` that a line cannot do without. */
function bendsBetween(probes: Probe[], from: number, to: number, sizes: number[], tolerance: number): Probe[] {
  const off = (i: number): number => departure(probes[from], probes[i], probes[to], sizes);
  const worst = greatest(range(from + 1, to), off);
  if (worst === undefined || off(worst) <= tolerance) return [];
  return [
    ...bendsBetween(probes, from, worst, sizes, tolerance),
    probes[worst],
    ...bendsBetween(probes, worst, to, sizes, tolerance),
  ];
}

/** Each curve's range, or for a flat one a size well above its rounding error. */
const sizesOf = (probes: Probe[]): number[] =>
  probes[0].heights.map((_, k) => {
    const [low = 0, high = 0] = extent(probes.map(({ heights }) => heights[k]).filter(Number.isFinite));
    return Math.max(high - low, 1e-9 * Math.abs(high)) || 1;
  });

const evenPlaces = (stretch: Stretch, steps: number): number[] =>
  range(steps + 1).map((i) => valueAt(stretch, i / steps));

function probesAt(places: number[], stretch: Stretch, heightsAt: Heights): Probe[] {
  const curves = heightsAt(places);
  return places.map((x, i) => ({ x, share: shareAt(stretch, x), heights: curves.map((curve) => curve[i]) }));
}

export function isStraight(stretch: Stretch, heightsAt: Heights): boolean {
  const probes = probesAt(evenPlaces(stretch, PROBES_A_STEP), stretch, heightsAt);
  return !bendsBetween(probes, 0, probes.length - 1, sizesOf(probes), TOLERANCE).length;
}

/**
 * Even places, and more wherever a curve bends. `hints` are places in order, such as the data's own, at which a
 * narrow feature may lie. `needed` are always kept.
 */
export function placesAlong(
  stretch: Stretch,
  heightsAt: Heights,
  hints: ArrayLike<number> = [],
  needed: readonly number[] = [],
): number[] {
  const [low, high] = stretch.domain;
  const within = (places: number[]): number[] => [...new Set(places)].filter((x) => x >= low && x <= high);
  const inOrder = (probes: Probe[]): Probe[] =>
    sort(probes, ({ x }) => x).filter(({ x }, i, all) => x !== all[i - 1]?.x);
  if (!(high > low)) return [low];

  const kept = new Set(within([...evenPlaces(stretch, EVEN_STEPS), ...needed]));
  const someHints = range(0, hints.length, Math.ceil(hints.length / MOST_HINTS) || 1).map((i) => hints[i]);
  const first = within([...kept, ...evenPlaces(stretch, EVEN_STEPS * PROBES_A_STEP), ...someHints]);
  let probes = inOrder(probesAt(first, stretch, heightsAt));
  // The sizes are not revised, since a pole would make every other bend look small.
  const sizes = sizesOf(probes);
  for (let round = 0; round < ROUNDS; round++) {
    const bends = (i: number): boolean =>
      i > 0 && i < probes.length - 1 && departure(probes[i - 1], probes[i], probes[i + 1], sizes) > TOLERANCE;
    const added = range(probes.length - 1)
      .filter((i) => bends(i) || bends(i + 1))
      .flatMap((i) => [0.25, 0.5, 0.75].map((part) => probes[i].x + part * (probes[i + 1].x - probes[i].x)));
    if (!added.length || probes.length + added.length > MOST_PROBES) break;
    probes = inOrder([...probes, ...probesAt(added, stretch, heightsAt)]);
  }

  const ends = range(probes.length).filter((i) => kept.has(probes[i].x));
  const bendsAt = (tolerance: number): Probe[] =>
    ends.slice(1).flatMap((to, i) => bendsBetween(probes, ends[i], to, sizes, tolerance));
  let bends = bendsAt(TOLERANCE);
  for (let tolerance = 2 * TOLERANCE; bends.length > MOST_PLACES && tolerance < 1; tolerance *= 2)
    bends = bendsAt(tolerance);
  return sort([...kept, ...bends.map(({ x }) => x)]);
}
