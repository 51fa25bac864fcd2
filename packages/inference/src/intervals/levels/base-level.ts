/** An intercept diverges if the base level has no events, and every other level then diverges with it, the other way. */

import { cached } from "../../base/cached.ts";
import type { Solution } from "../../likelihood/solution.ts";
import { heldFor, type Maximum } from "../../optimise/diagnose/maximum.ts";
import { informationFactor, iterateAt } from "../../optimise/objective.ts";
import { type LevelBlocks, ownRows } from "./blocks.ts";
import { followingDirections } from "./following.ts";

/** The other rows' log-likelihood may change by this much through rounding, as the intercept comes all the way back. */
const UNCHANGED = 1e-6;

function findAbsorbed(solution: Solution, { at, shared, baseRows, gathers }: LevelBlocks): number[] {
  const { likelihood, maximum } = solution;
  const { objective, data } = likelihood;
  const { theta } = maximum;
  const start = maximum.flats.find(({ approach }) => approach)?.approach?.[0].theta;
  const divergent = heldFor(maximum, (cause) => cause === "divergent");
  const candidates = shared.filter((position) => divergent[position]);
  if (!start || !candidates.length || !baseRows.length) return [];
  const held = maximum.held.map((flag, i) => +(!at[i] || (flag && !divergent[i])));
  const iterate = iterateAt(objective, maximum.iterate.theta, held, maximum.iterate.jet);
  if (!iterate) return [];
  const { frame, space } = ownRows(data, gathers, baseRows);
  // The objective itself may weight the certain rows, as it does for a mid-p limit.
  const ofAll = likelihood.target(data.model.objective);
  const ofBase = likelihood.target(data.model.objective, frame, space);
  const ofOthers = (point: Float64Array): number => ofAll(point, 0).value - ofBase(point, 0).value;
  const directions = followingDirections({ iterate, factor: informationFactor(iterate, held) }, candidates);
  return candidates.filter((position, k) => {
    const back = theta.map((x, i) => x + (start[position] - theta[position]) * directions[k][i]);
    return (
      Math.abs(ofOthers(back) - ofOthers(theta)) < UNCHANGED &&
      ofBase(back, 0).value < ofBase(theta, 0).value - UNCHANGED
    );
  });
}

const known = new WeakMap<Maximum, number[]>();

/** The divergent shared parameters that only the base level's rows feel, since each other level makes up for any change in them. */
export const absorbedByLevels = (solution: Solution, blocks: LevelBlocks): number[] =>
  cached(known, solution.maximum, () => findAbsorbed(solution, blocks));
