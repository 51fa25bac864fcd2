/** A divergent level is held while the aliased directions are found, so they do not show whether it moves along them. */
import { dot, type Expr } from "@thetahat/autodiff";
import { cached } from "../../base/cached.ts";
import type { Solution } from "../../likelihood/solution.ts";
import { heldFor, type Maximum, PIVOT, redundantParameters } from "../../optimise/diagnose/maximum.ts";
import { informationFactor, iterateAt } from "../../optimise/objective.ts";
import { slopesAt } from "../rstar/held.ts";
import { type LevelBlocks, separableBlocks } from "./blocks.ts";

/** Along a direction about a standard error long, a function moves by rounding alone if by less than this share of its terms. */
const ROUNDING = 1e-8;

/** `undefined` if rounding hides how the divergent levels follow. */
function completeDirections({ likelihood, maximum }: Solution, blocks: LevelBlocks): Float64Array[] | undefined {
  const directions = maximum.flats.flatMap((flat) => (flat.cause === "aliased" ? flat.directions : []));
  const [divergent, aliased] = [heldFor(maximum, (cause) => cause === "divergent"), redundantParameters(maximum)];
  if (!directions.length || !divergent.includes(1)) return directions;
  const held = maximum.held.map((flag, i) => +(flag && (aliased[i] || !divergent[i] || !blocks.at[i])));
  const iterate = iterateAt(likelihood.objective, maximum.iterate.theta, held, maximum.iterate.jet);
  const factor = iterate && informationFactor(iterate, held, PIVOT.linear);
  if (!iterate || !factor || factor.weak.length) return undefined;
  const { jet, jacobian } = iterate;
  return directions.map((direction) => {
    const pull = jet.hessian.times(direction).map((x, i) => jacobian[i] && x * jacobian[i]);
    return factor.solve(pull).map((x, i) => direction[i] + x * jacobian[i]);
  });
}

const known = new WeakMap<Maximum, Float64Array[] | false>();

/** Whether a function moves along an aliased direction once the divergent levels follow it. `undefined` if that is not known. */
export function isAliased(expr: Expr, solution: Solution): boolean | undefined {
  const { maximum } = solution;
  const blocks = separableBlocks(solution);
  const directions = blocks && cached(known, maximum, () => completeDirections(solution, blocks) ?? false);
  if (!directions) return undefined;
  if (!directions.length) return false;
  const slopes = slopesAt(expr, solution);
  const size = slopes.reduce((sum, slope, i) => sum + Math.abs(slope * maximum.theta[i]), 0);
  return directions.some((direction) => Math.abs(dot(slopes, direction)) > ROUNDING * size);
}
