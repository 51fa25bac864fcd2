/** The highest local maximum of a reduced objective that may have several. */

import { uniforms } from "../../base/random.ts";
import { structureOf } from "../../model/structure.ts";
import { afterStep, isBounded } from "../../optimise/objective.ts";
import type { Reduced, ReducedObjective } from "../inner/reduced.ts";
import { spanOf } from "../problem/shape.ts";
import { MANY_ROWS } from "../problem/unit-set.ts";
import { ascend, type Optimum, TIE } from "./ascend.ts";
import { scan } from "./scan.ts";

const HOPS = 30;

/** θ with each lower end strictly inside its bounds, where the optimiser can move it. */
export function inBounds({ problem }: Reduced, { lower, upper }: ReducedObjective, theta: Float64Array): Float64Array {
  const inside = theta.slice(0, problem.size);
  for (const { lower: at, centre, spread } of problem.axes) {
    const margin = (bound: number): number => 0.1 * Math.min(upper[at] - lower[at], Math.abs(centre - bound) || spread);
    if (!(inside[at] > lower[at])) inside[at] = lower[at] === -Infinity ? centre : lower[at] + margin(lower[at]);
    else if (inside[at] >= upper[at]) inside[at] = upper[at] - margin(upper[at]);
  }
  return inside;
}

/** For several varied parameters: the box round the best values of some units. */
const boxPositions: typeof scan = (reduced, objective, theta, most) => {
  const { problem, set } = reduced;
  const boxAround = (middle: readonly number[], within: ReducedObjective): Float64Array => {
    const lowers = middle.map((x, a) => x - within.widths[a] / 2);
    return inBounds(reduced, within, problem.withVaried(theta, lowers));
  };
  const wide = problem.axes.map(({ spread }, a) => objective.widths[a] + 20 * spread);
  const centres = problem.axes.map(({ centre }) => centre);
  reduced.place(reduced.endsOf(boxAround(centres, reduced.objective(wide)), wide));
  const count = Math.min(set.count, most);
  const units = Array.from({ length: count }, (_, j) => Math.floor((j * set.count) / count));
  const middles = units.map((i) => set.values.map((values) => values[i]));
  return middles
    .map((middle) => boxAround(middle, objective))
    .map((start) => ({ start, value: objective.evaluate(start).value || -Infinity }))
    .sort((a, b) => b.value - a.value)
    .slice(0, most / 3)
    .map(({ start }) => start);
};

export interface Effort {
  /** Try further starts for the shared parameters, if the model may have several local maxima in them. */
  thorough: boolean;
  /** One of many fits, which on many rows may be a little less exact. */
  approximate: boolean;
  /** A sample has shown one local maximum, and the first start is at it. */
  piloted?: boolean;
}

/** The best of the ascents from `starts`, and from wherever else a higher local maximum could be. */
export function globalOptimum(
  reduced: Reduced,
  objective: ReducedObjective,
  starts: readonly Float64Array[],
  held: Uint8Array,
  { thorough, approximate, piloted }: Effort,
): Optimum | undefined {
  const { problem, set } = reduced;
  const { axes, concave, likelihood, ordinary } = problem;
  let best: Optimum | undefined;
  const consider = (start: Float64Array, mayCollapse = true): boolean => {
    const found = best?.unbounded ? undefined : ascend(reduced, objective, start, held, approximate);
    if (!found || (found.unbounded && !mayCollapse)) return false;
    // A distant start can have the curvature of a collapse, but not its log-likelihood.
    const { value } = found.unbounded ? found.iterate : found;
    if (best && !(value > best.value + TIE + 1e-13 * Math.abs(value))) return false;
    best = found;
    return true;
  };
  const most = set.frame.rows < MANY_ROWS ? 18 : 3;
  const ascendAround = (theta: Float64Array, count: number, mayCollapse = true): void => {
    const positions = concave ? [] : (axes.length === 1 ? scan : boxPositions)(reduced, objective, theta, count);
    for (const start of [theta, ...positions]) consider(start, mayCollapse);
  };

  const hasShared = held.some((flag, i) => !flag && problem.isShared(i));
  if (piloted && starts.some((start) => consider(start)) && best) {
    // The sample may have missed the few groups that have several modes.
    const { theta, unbounded } = best;
    if (!unbounded && !reduced.unitsAreUnimodal && reduced.findModes(theta).several)
      consider(inBounds(reduced, objective, theta));
    return best;
  }
  if (concave) starts.some((start) => consider(start));
  else for (const start of hasShared ? starts : starts.slice(0, 1)) ascendAround(start, most);
  // A mixture can always collapse on one row, and as in an ordinary fit its proper maximum is the answer.
  const mayCollapse = !ordinary.others.some(({ degenerate }) => degenerate);
  if (thorough && hasShared && !structureOf(problem.data.model).unimodal) {
    const attempts = set.frame.rows < MANY_ROWS ? [0, 1, 2, 3, 4, 5] : [];
    const others = ordinary.others.filter(({ degenerate }) => !degenerate).map(({ theta }) => theta);
    for (const theta of [...others, ...attempts.map((attempt) => likelihood.search.start(attempt))]) {
      const lowers = axes.map(({ lower }, a) => theta[lower] - Math.min(objective.widths[a], 1e100) / 2);
      ascendAround(inBounds(reduced, objective, problem.withVaried(theta, lowers)), 3, mayCollapse);
    }
  }
  // Basin hopping: narrow modes in the varied parameter come with narrow local maxima in the shared ones, as many standard errors apart.
  const hops = thorough && hasShared && reduced.multimodal && set.frame.rows < MANY_ROWS ? HOPS : 0;
  const { lo, hi } = spanOf(reduced.modes?.each.values[0] ?? []);
  const farthest = Math.max(4, Math.min(1000, (hi - lo) / problem.scales[axes[0].lower]));
  const random = uniforms(1);
  for (let hop = 0; best && hop < hops; hop++) {
    const size = farthest ** (0.3 + (0.7 * (hop % 5)) / 4);
    const from = inBounds(reduced, objective, best.theta);
    const step = from.map((_, i) =>
      held[i] ? 0 : (2 * random() - 1) * (isBounded(objective, i) ? 1 : size * problem.scales[i]),
    );
    ascendAround(inBounds(reduced, objective, afterStep(objective, from, step)), 2, mayCollapse);
  }
  // The units' modes move with the shared parameters, so the positions are searched again where those have ended.
  if (!concave && hasShared && best && !best.unbounded) ascendAround(inBounds(reduced, objective, best.theta), most);
  return best;
}
