/**
 * The likelihood of the shared parameters, with a large factor's levels maximised out. The search for a limit beside a boundary
 * or a divergent parameter has a dense Hessian, which is then of those few and not of all the levels.
 */
import type { Expr } from "@thetahat/autodiff";
import type { Solution } from "../../likelihood/solution.ts";
import { heldFor, withHeld } from "../../optimise/diagnose/maximum.ts";
import { maximise } from "../../optimise/maximise.ts";
import { informationFactor, type Target } from "../../optimise/objective.ts";
import { heldIn } from "../rstar/held.ts";
import { blocksIn, type LevelBlocks, separableBlocks } from "./blocks.ts";
import { profiledJet } from "./following.ts";
import { awayFromEnds, entriesAt, withEntries, withParameters } from "./restricted.ts";

/** The last step is allowed for unevaluated, so the value is good to about the square of the tolerance. */
const LEVELS_ASCENT = { tolerance: 1e-10, maxSteps: 100 };
/** A divergent level with more slope than this is no longer far enough out. */
const NEGLIGIBLE_SLOPE = 1e-8;

function profiledLevels(solution: Solution, { at, shared }: LevelBlocks): Target {
  const { likelihood, maximum } = solution;
  const { objective } = likelihood;
  const fixed = withHeld(maximum.held, shared);
  const inside = awayFromEnds(maximum);
  const atEnds = heldIn(solution).positions.filter((position) => at[position]);
  const divergent = heldFor(maximum, (cause) => cause === "divergent");
  return (part, order) => {
    let [theta, held] = [withEntries(maximum.theta, shared, part), fixed];
    for (;;) {
      const iterate = maximise(objective, theta, { ...LEVELS_ASCENT, held })?.iterate;
      if (!iterate) return profiledJet(undefined, shared, order);
      // A level stays on its boundary, or at infinity, while its slope points that way.
      const { gradient } = iterate.jet;
      const returning = atEnds.filter((i) => held[i] && gradient[i] * (inside[i] - theta[i]) > 0);
      const freed = [
        ...returning,
        ...atEnds.filter((i) => held[i] && divergent[i] && Math.abs(gradient[i]) > NEGLIGIBLE_SLOPE),
      ];
      if (!freed.length) return profiledJet({ iterate, factor: informationFactor(iterate, held) }, shared, order);
      theta = withEntries(iterate.theta, returning, entriesAt(inside, returning));
      held = held.slice();
      for (const position of freed) held[position] = 0;
    }
  };
}

/** For a function of the shared parameters alone, where something is on a boundary or divergent. Else `undefined`. */
export function sharedPartFor(expr: Expr, solution: Solution): Solution | undefined {
  const blocks = heldIn(solution).positions.length ? separableBlocks(solution) : undefined;
  if (!blocks?.shared.length || blocksIn(expr, solution.likelihood, blocks)?.length !== 0) return undefined;
  return withParameters(solution, blocks.shared, profiledLevels(solution, blocks));
}
