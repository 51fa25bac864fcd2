/** A search along a parameter in which the objective has too many local maxima for a few starts to find the highest. */
import { type Ascent, type AscentOptions, maximise } from "./maximise.ts";
import type { Objective } from "./objective.ts";

/** Points in order along one parameter. */
export interface Grid {
  size: number;
  /** `undefined` if the point is outside the parameter's range. A transition may be moved on by some of its widths. */
  pointAt(index: number, widths?: number): Float64Array | undefined;
}

export interface Scan {
  /** The parameters that keep a point's values while the others are fitted to it. */
  held: Uint8Array;
  /** A frequency, or the place of a kink or a smooth transition. The last is broad, and needs no scan, if most starts agree. */
  kind: "frequency" | "abrupt" | "smooth";
  /** For a bump: whether the data leave room for a better place than the one at θ, however many starts agree on that. */
  mayHaveRival?(theta: Float64Array): boolean;
  /** For a step: θ with the step turned to face the other way, if the ranges allow that. */
  mirrored?(theta: Float64Array): Float64Array | undefined;
  /** The position of a parameter that places a kink or a sharp step among the rows by itself. */
  knot?: number;
  /** The grid on which the other parameters have the values of this point. */
  through(theta: Float64Array): Grid;
}

const SCAN = {
  rowBudget: 250_000, // The rows times the points of one sweep, after which a finer sweep is made round the best points,
  leastPoints: 8, // though a sweep has at least this many points,
  mostPoints: 400, // and at most this many.
  kept: 3, // The best points, and the best local maxima among the points, that are followed up.
};

/** A point's height only ranks it. */
const ROUGH = { tolerance: 0.01, maxSteps: 15 };

function roughFit(objective: Objective, point: Float64Array, { held, projected }: AscentOptions): Ascent | undefined {
  // If all that is free is projected, the first point is the fit. Each step from it would only project again.
  const maxSteps = projected?.every((flag, i) => flag || held?.[i]) ? 0 : ROUGH.maxSteps;
  return maximise(objective, point, { held, projected, ...ROUGH, maxSteps });
}

/** The best points of a grid, each with the free parameters fitted. */
function bestPoints(objective: Objective, grid: Grid, options: AscentOptions, rows: number): Ascent[] {
  const perSweep = Math.min(SCAN.mostPoints, Math.max(SCAN.leastPoints, SCAN.rowBudget / rows));
  const fits = new Map<number, Ascent | undefined>();
  const height = (index: number): number => fits.get(index)?.value ?? -Infinity;
  const highest = (indices: number[]): number[] =>
    indices.toSorted((a, b) => height(b) - height(a) || 0).slice(0, SCAN.kept);
  let stretches = [[0, grid.size - 1]];
  for (;;) {
    let stride = 1;
    for (const [from, to] of stretches) {
      stride = Math.max(stride, Math.ceil((to - from) / perSweep));
      for (let index = from; index <= to; index += stride) {
        if (fits.has(index)) continue;
        const point = grid.pointAt(index);
        fits.set(index, point && roughFit(objective, point, options));
      }
    }
    const indices = [...fits.keys()].sort((a, b) => a - b);
    const maxima = highest(
      indices.filter((at, i) => height(at) >= Math.max(height(indices[i - 1]), height(indices[i + 1]))),
    );
    if (stride === 1) return [...new Set([...highest(indices), ...maxima])].flatMap((index) => fits.get(index) ?? []);
    stretches = maxima.map((index) => [Math.max(0, index - stride), Math.min(grid.size - 1, index + stride)]);
  }
}

/** The mirror image of a maximum's step, with the free parameters fitted: a dose–response curve's top and bottom then change places. */
export function mirrorImage(
  objective: Objective,
  { mirrored, held }: Scan,
  theta: Float64Array,
  projected?: Uint8Array,
): Ascent | undefined {
  const point = mirrored?.(theta);
  return point && roughFit(objective, point, { held, projected });
}

/** Where ascents should start, by a scan through each of some points. The most promising comes first. */
export function scannedStarts(
  objective: Objective,
  scan: Scan,
  points: readonly Float64Array[],
  { rows, projected }: { rows: number; projected?: Uint8Array },
): Float64Array[] {
  return points
    .flatMap((theta) => bestPoints(objective, scan.through(theta), { held: scan.held, projected }, rows))
    .sort((a, b) => b.value - a.value)
    .map(({ theta }) => theta);
}
