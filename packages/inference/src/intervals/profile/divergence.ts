/** Limits where the maximum is at infinity, as under separation. The region is then unbounded, but most functions end on one side. */
import type { Expr } from "@thetahat/autodiff";
import { cached } from "../../base/cached.ts";
import type { Solution } from "../../likelihood/solution.ts";
import type { Part } from "./extent.ts";
import { interiorPoint } from "./interior-point.ts";
import { further, infiniteChange, type Search } from "./multistart.ts";
import { profilePointAt } from "./profile-point.ts";
import { centredAt, type Extreme, Region } from "./region.ts";
import { canSlice } from "./sliced-extremes.ts";

/** A heavy barrier can send a parameter back to infinity, where nothing recalls it, and a light one can stall at the cut. */
const FIRST_WEIGHTS = [1, 0.03];

/** The search of a region whose divergent parameters are free. `isLog` says that the expression is a log or a logit. */
export function searchFromFinite(region: Region, expr: Expr, { centre, allows }: Part, isLog: boolean): Search {
  const { likelihood, maximum } = region.solution;
  const target = likelihood.target(expr);
  const [origin, estimate] = [centre, maximum.theta].map((theta) => target(theta, 0).value);
  const variance = profilePointAt(region, target, centre)?.variance ?? 0;
  // The log of an estimate on its bound is infinite.
  const unit = [Math.sqrt(variance), estimate - origin, origin].map(Math.abs).find((x) => x > 0 && x < Infinity) ?? 1;
  const goal = { target, allows, origin, unit, infinite: infiniteChange(unit, isLog) };
  const onward = maximum.flats.find(({ approach }) => approach)?.elsewhere?.theta;
  return (side) => {
    // A function that still moves by its own unit, when the likelihood has stopped rising, diverges with the parameters.
    if (onward && allows?.(onward) !== false && side * (target(onward, 0).value - estimate) > unit)
      return { value: side * Infinity, theta: onward };
    let best: Extreme | undefined;
    for (const mu of FIRST_WEIGHTS)
      if (best?.value !== side * Infinity)
        best = further(best, interiorPoint(region, goal, side, centre, mu), side, unit);
    return best;
  };
}

/** By the drop. The quantities of a fit share a region's slices. */
const finiteRegions = new WeakMap<Solution, Map<number, Region | undefined>>();

/**
 * A nonlinear regression's region may reach a limiting form of its curve whether or not the supremum lies there, and slices
 * follow it there in either case. This is the region as seen from a finite point inside it, if it can be sliced.
 */
export function aboutFinitePoint(region: Region): Region | undefined {
  const { solution, drop } = region;
  const { flats, boundaries } = solution.maximum;
  if (!flats.length || boundaries.length || flats.some(({ cause }) => cause !== "divergent") || !canSlice(solution))
    return undefined;
  const known = cached(finiteRegions, solution, () => new Map<number, Region | undefined>());
  return cached(known, drop, () => {
    const centre = region.released()?.centre();
    const centred = centre && centredAt(solution, centre);
    return centred && new Region(centred, drop);
  });
}
