/**
 * Levels that diverge together, as a firm does with the workers who never leave it. The limit of one of them, with the
 * others fixed at their estimates, would say only how far the ascent happened to go.
 */
import type { Expr } from "@thetahat/autodiff";
import { cached } from "../../../base/cached.ts";
import type { Solution } from "../../../likelihood/solution.ts";
import { CERTAIN, type Maximum } from "../../../optimise/diagnose/maximum.ts";
import { isBounded } from "../../../optimise/objective.ts";
import { type LevelBlock, ownRows } from "../blocks.ts";
import { entriesAt } from "../restricted.ts";
import { baseLevelsOf } from "./base-levels.ts";
import type { CrossedFactors } from "./factors.ts";

/** In steps from the maximum to the fit further on. What remains of a divergent level's rows then underflows. */
const FAR = 1e4;
/** The profile of more levels than this, with several at infinity, takes many seconds. */
export const MOST_TIED = 64;

const farPoints = new WeakMap<Maximum, Float64Array>();

/** Far along the divergence, less that of any base level, which has its own part in a limit. */
export const farPointOf = (solution: Solution, factors: CrossedFactors): Float64Array =>
  cached(farPoints, solution.maximum, () => {
    const { theta, flats } = solution.maximum;
    const onward = flats.find(({ cause }) => cause === "divergent")?.elsewhere?.theta ?? theta;
    let move = onward.map((x, i) => (isBounded(solution.likelihood.objective, i) ? 0 : x - theta[i]));
    for (const { direction, positions, se } of baseLevelsOf(solution, factors)) {
      const median = se < Infinity ? 0 : entriesAt(move, positions).sort()[positions.length >> 1];
      move = move.map((x, i) => x - median * direction[i]);
    }
    return theta.map((x, i) => x + FAR * move[i]);
  });

/** Whether a level's rows still have their maximum at its estimate, and their curvature there, once all the others are far on. */
function standsAlone({ positions, rows }: LevelBlock, solution: Solution, factors: CrossedFactors): boolean {
  const { likelihood, maximum } = solution;
  const { frame, space } = ownRows(likelihood.data, factors.gathers, rows, positions, farPointOf(solution, factors));
  const ofRows = likelihood.target(likelihood.data.model.objective, frame, space);
  const { gradient, hessian } = ofRows(entriesAt(maximum.theta, positions), 2);
  return positions.every((position, k) => {
    const information = -hessian.diagonal(k);
    return gradient[k] ** 2 < information && information > -CERTAIN * maximum.iterate.jet.hessian.diagonal(position);
  });
}

/** These levels and those that their divergence depends on, or `undefined` if they are too many. */
export function withTiedLevels(
  levels: readonly LevelBlock[],
  solution: Solution,
  factors: CrossedFactors,
): LevelBlock[] | undefined {
  const { likelihood, maximum } = solution;
  const { frame, layout } = likelihood.data;
  const known = new Map<LevelBlock, boolean>();
  const isTied = (level: LevelBlock): boolean => !cached(known, level, () => standsAlone(level, solution, factors));
  const all = new Set(levels);
  for (const level of all) {
    if (all.size > MOST_TIED) return undefined;
    if (!isTied(level)) continue;
    for (const gather of factors.gathers) {
      const [table, codes] = [layout.tableOf(gather), frame.column(gather.index as Expr)];
      for (const row of level.rows) {
        const position = table[codes[row]];
        const other = factors.at[position];
        if (other && (maximum.held[position] || isTied(other))) all.add(other);
      }
    }
  }
  return [...all];
}
