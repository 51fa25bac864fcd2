/** The highest top of a reduced objective that may have several. */

import { uniforms } from "../base/random.ts";
import { structureOf } from "../model/structure.ts";
import { afterStep, isBounded } from "../optimise/objective.ts";
import { ascend, type Summited } from "./ascend.ts";
import type { Reduced, ReducedObjective } from "./reduced.ts";
import { scan } from "./scan.ts";
import { spanOf } from "./shape.ts";
import { MANY_ROWS } from "./unit-set.ts";

const [HOPS, MOST_ROUNDS] = [30, 6];

/** θ with each lower end strictly inside its bounds, where the optimiser can move it. */
export function inBounds({ setting }: Reduced, { lower, upper }: ReducedObjective, theta: Float64Array): Float64Array {
  const inside = theta.slice(0, setting.size);
  for (const { lower: at, centre, spread } of setting.axes) {
    const margin = (bound: number): number => 0.1 * Math.min(upper[at] - lower[at], Math.abs(centre - bound) || spread);
    if (!(inside[at] > lower[at])) inside[at] = lower[at] === -Infinity ? centre : lower[at] + margin(lower[at]);
    else if (inside[at] >= upper[at]) inside[at] = upper[at] - margin(upper[at]);
  }
  return inside;
}

/** For several varied parameters: the box beside and astride the centre, and round the best values of some units. */
function boxPositions(
  reduced: Reduced,
  objective: ReducedObjective,
  theta: Float64Array,
  most: number,
): Float64Array[] {
  const { setting, set } = reduced;
  const { widths } = objective;
  const shifted = (lowerEnd: (a: number) => number): Float64Array => {
    const start = theta.slice();
    for (const [a, { lower }] of setting.axes.entries()) start[lower] = lowerEnd(a);
    return inBounds(reduced, objective, start);
  };
  const corners = Array.from({ length: Math.min(2 ** widths.length, 8) }, (_, j) =>
    shifted((a) => setting.axes[a].centre - ((j >> a) & 1) * widths[a]),
  );
  const wide = setting.axes.map(({ spread }, a) => widths[a] + 20 * spread);
  reduced.place(
    reduced.endsOf(
      inBounds(
        reduced,
        reduced.objective(wide),
        shifted((a) => setting.axes[a].centre - wide[a] / 2),
      ),
      wide,
    ),
  );
  const units = Array.from({ length: Math.min(set.count, most) }, (_, j) =>
    Math.floor((j * set.count) / Math.min(set.count, most)),
  );
  const around = units.map((i) => shifted((a) => set.values[a][i] - widths[a] / 2));
  const valued = [...corners, ...around].map((start) => ({
    start,
    value: objective.evaluate(start).value || -Infinity,
  }));
  return valued
    .sort((a, b) => b.value - a.value)
    .slice(0, most / 3)
    .map(({ start }) => start);
}

export interface Effort {
  /** Try further starts for the shared parameters, if the model may have several peaks in them. */
  thorough: boolean;
  hasty: boolean;
  /** A sample has shown one top, and the first start is at it. */
  scouted?: boolean;
}

/** The best of the ascents from `starts`, and from wherever else a higher top could be. */
export function explore(
  reduced: Reduced,
  objective: ReducedObjective,
  starts: readonly Float64Array[],
  held: Uint8Array,
  { thorough, hasty, scouted }: Effort,
): Summited | undefined {
  const { setting, set } = reduced;
  const { axes, concave, likelihood, ordinary } = setting;
  let best: Summited | undefined;
  const consider = (start: Float64Array, mayCollapse = true): boolean => {
    const found = best?.unbounded ? undefined : ascend(reduced, objective, start, held, hasty);
    if (!found || (found.unbounded && !mayCollapse)) return false;
    // A wild start can be as sharp as a collapse, but is not as high.
    if (found.unbounded && best && !(found.iterate.value > best.value)) return false;
    const gain = best ? found.value - best.value : Infinity;
    const tie = 1e-9 + 1e-13 * Math.abs(found.value);
    if (!found.unbounded && gain <= tie && !(gain > -tie && found.settled && !best?.settled)) return false;
    best = found;
    return true;
  };
  const most = set.frame.rows < MANY_ROWS ? 18 : 3;
  const sweep = (theta: Float64Array, count: number, mayCollapse = true): boolean => {
    const positions = concave ? [] : (axes.length === 1 ? scan : boxPositions)(reduced, objective, theta, count);
    return [theta, ...positions].map((start) => consider(start, mayCollapse)).includes(true);
  };

  const hasShared = held.some((flag, i) => !flag && !axes.some(({ lower }) => lower === i));
  if (scouted && starts.some((start) => consider(start)) && best) {
    // The sample may have missed the few groups that have several peaks.
    const { theta, unbounded } = best;
    if (!unbounded && !reduced.isPlain && reduced.survey(theta).several) consider(inBounds(reduced, objective, theta));
    return best;
  }
  if (concave) starts.some((start) => consider(start));
  else for (const start of hasShared ? starts : starts.slice(0, 1)) sweep(start, most);
  // A mixture can always collapse on one row, and as in an ordinary fit its proper maximum is the answer.
  const mayCollapse = !ordinary.others.some(({ degenerate }) => degenerate);
  if (thorough && hasShared && !structureOf(setting.data.model).unimodal) {
    const attempts = set.frame.rows < MANY_ROWS ? [0, 1, 2, 3, 4, 5] : [];
    const others = ordinary.others.filter(({ degenerate }) => !degenerate).map(({ theta }) => theta);
    for (const theta of [...others, ...attempts.map((attempt) => likelihood.search.start(attempt))]) {
      const start = theta.slice();
      for (const [a, { lower }] of axes.entries()) start[lower] -= Math.min(objective.widths[a], 1e100) / 2;
      sweep(inBounds(reduced, objective, start), 3, mayCollapse);
    }
  }
  // Narrow peaks in the varied parameter come with narrow peaks in the shared ones, as many standard errors apart.
  const hops = thorough && hasShared && reduced.rugged && set.frame.rows < MANY_ROWS ? HOPS : 0;
  const { lo, hi } = spanOf(reduced.peaks?.each.values[0] ?? []);
  const farthest = Math.max(4, Math.min(1000, (hi - lo) / setting.scales[axes[0].lower]));
  const random = uniforms(1);
  for (let hop = 0; best && hop < hops; hop++) {
    const size = farthest ** (0.3 + (0.7 * (hop % 5)) / 4);
    const from = inBounds(reduced, objective, best.theta);
    const step = from.map((_, i) =>
      held[i] ? 0 : (2 * random() - 1) * (isBounded(objective, i) ? 1 : size * setting.scales[i]),
    );
    sweep(inBounds(reduced, objective, afterStep(objective, from, step)), 2, mayCollapse);
  }
  for (let round = 0; !concave && hasShared && best && !best.unbounded && round < MOST_ROUNDS; round++)
    if (!sweep(inBounds(reduced, objective, best.theta), most)) break;
  return best;
}
