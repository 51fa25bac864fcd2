/** The maximum of the adjusted profile, which all the quantities of a fit share. */

import { type Cholesky, unitVector } from "@thetahat/autodiff";
import { insidePoint, PIVOT, withHeld } from "../../optimise/diagnose/maximum.ts";
import { maximise } from "../../optimise/maximise.ts";
import { afterStep, type Iterate, informationFactor, isBounded, iterateAt } from "../../optimise/objective.ts";
import type { AdjustedProfile, Conditional } from "./adjusted-profile.ts";
import { variancePower } from "./roles.ts";

export interface AdjustedFit {
  profile: AdjustedProfile;
  /** At the maximum, as a function of ψ. */
  iterate: Iterate;
  centre: Conditional;
  /** Marks the ψ that are on or next to a bound, where the curvature does not measure their error. */
  atBound: Uint8Array;
  /** Of the information about the others, in the unconstrained coordinates. */
  factor: Cholesky;
  /** The `variancePower` of each ψ. */
  powers: Float64Array;
}

/** The Newton decrements at which the ascent by the cheap Hessian ends, and then that by the exact one. */
const ASCENT = { rough: { tolerance: 1e-3, maxSteps: 50 }, exact: { tolerance: 1e-7, maxSteps: 20 } };
/** Less information than this about the log of the distance from a bound puts the bound within 0.1 standard errors. */
export const LEAST_INFORMATION = 0.02;
/** An ascent cannot leave a bound in log coordinates, so it starts where the likelihood has fallen by this much. */
const START = { fall: 0.1, step: 0.5, maxSteps: 30 };

function startOf({ solution, positions }: AdjustedProfile): Float64Array {
  const { maximum } = solution;
  const { objective } = solution.likelihood;
  let theta = insidePoint(maximum);
  for (const position of positions.filter((i) => isBounded(objective, i))) {
    if (!maximum.held[position] && -maximum.iterate.hessian.diagonal(position) > 1) continue;
    const inwards = (x: number): number => Math.sign(objective.upper[position] - x - (x - objective.lower[position]));
    const sign = inwards(theta[position]);
    const floor = objective.evaluate(theta, 0).value - START.fall;
    for (let steps = 0; steps < START.maxSteps && inwards(theta[position]) === sign; steps++) {
      theta = afterStep(objective, theta, unitVector(theta.length, position), sign * START.step);
      if (!(objective.evaluate(theta, 0).value > floor)) break;
    }
  }
  return theta;
}

/** `undefined` if the ascent fails. */
export function adjustedFit(profile: AdjustedProfile): AdjustedFit | undefined {
  // Where the likelihood levels off as an sd grows, the adjustment rises for ever, and leads into the quadrature's error.
  const stop = (): boolean => profile.addedError() > ASCENT.rough.tolerance;
  const rough = maximise(profile.objective(), profile.part(startOf(profile)), { ...ASCENT.rough, stop });
  const objective = profile.objective(true);
  const first =
    rough && rough.status !== "unbounded" && rough.status !== "stopped" ? iterateAt(objective, rough.theta) : undefined;
  if (!first) return undefined;
  const weakAt = (iterate: Iterate): Uint8Array => {
    const isWeak = (k: number): boolean => isBounded(objective, k) && -iterate.hessian.diagonal(k) < LEAST_INFORMATION;
    const weak = Uint8Array.from(iterate.theta, (_, k) => +isWeak(k));
    const factor = informationFactor(iterate, weak, PIVOT.linear);
    // Several may near their bounds together, as an sd and an autocorrelation do towards a random walk.
    const isWeakGivenOthers = (k: number): boolean => isBounded(objective, k) && factor.pivots[k] < LEAST_INFORMATION;
    return withHeld(weak, [...factor.weak, ...[...weak.keys()].filter(isWeakGivenOthers)]);
  };
  const held = weakAt(first);
  const start = iterateAt(objective, first.theta, held, first.jet) as Iterate;
  const last = maximise(objective, start, { ...ASCENT.exact, held })?.iterate;
  const centre = last && profile.at(last.theta);
  if (!last || !centre) return undefined;
  const iterate = iterateAt(objective, last.theta, undefined, last.jet) as Iterate;
  const atBound = weakAt(iterate).map((flag, k) => flag | held[k]);
  const { likelihood } = profile.solution;
  const powers = Float64Array.from(profile.positions, (at) => variancePower(likelihood, centre.iterate.theta, at));
  return { profile, iterate, centre, atBound, factor: informationFactor(iterate, atBound), powers };
}
