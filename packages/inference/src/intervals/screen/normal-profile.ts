/** The profile of a curved function under the normal approximation, which needs no pass over the rows. For a ratio it is Fieller's. */

import { dot, Jet, unitVector } from "@thetahat/autodiff";
import { cached } from "../../base/cached.ts";
import type { Solution } from "../../likelihood/solution.ts";
import { jacobianAt, stepBetween, type Target } from "../../optimise/objective.ts";
import type { Assessment } from "../assess.ts";
import type { Limits } from "../estimate.ts";
import type { Request } from "../method.ts";
import { profileLimits } from "../profile/limits.ts";
import { profileRootAt } from "../profile/profile-root.ts";

/** The same fit, with a likelihood that is quadratic in the unconstrained coordinates. */
function quadratic(solution: Solution): Solution {
  const { likelihood, maximum } = solution;
  const { objective } = likelihood;
  const { hessian } = maximum.iterate;
  const evaluate: Target = (theta, order) => {
    const step = stepBetween(objective, maximum.theta, theta);
    const slopes = hessian.times(step);
    const jet = new Jet(likelihood.data.layout, order);
    jet.value = maximum.value + dot(step, slopes) / 2;
    const perUnit = jacobianAt(objective, theta).map((slope) => 1 / slope);
    if (order > 0) jet.gradient.set(slopes.map((slope, i) => slope * perUnit[i]));
    if (order < 2) return jet;
    jet.hessian.addMatrix(hessian.scaled(perUnit), 1);
    // u = log(θ − lower) − log(upper − θ)
    theta.forEach((x, i) => {
      jet.hessian.add(i, i, slopes[i] * ((objective.upper[i] - x) ** -2 - (x - objective.lower[i]) ** -2));
    });
    return jet;
  };
  return { ...solution, likelihood: { ...likelihood, objective: { ...objective, evaluate } } };
}

/** The bias, in standard errors, from the bending of the surface on which g is constant. r* removes it, and a profile does not. */
function bendingBias({ quantity, se }: Assessment, { solution }: Request): number {
  const { likelihood, maximum, observed } = solution;
  const { gradient, hessian } = likelihood.target(quantity.expr)(maximum.theta, 2);
  const along = observed.times(gradient);
  let trace = -dot(along, hessian.times(along)) / se ** 2;
  const columns = new Map<number, Float64Array>();
  hessian.forEach((i, j, entry) => {
    if (entry === 0) return;
    const column = (): Float64Array => observed.times(unitVector(gradient.length, i));
    trace += entry * (i === j ? observed.varianceAt(i) : 2 * cached(columns, i, column)[j]);
  });
  return Math.abs(trace) / (2 * se);
}

/** `undefined` unless its own error is within `tolerance` standard errors. The likelihood must be nearly quadratic. */
export function normalProfileLimits(assessment: Assessment, request: Request, tolerance: number): Limits | undefined {
  if (!(bendingBias(assessment, request) <= tolerance)) return undefined;
  const approximate = { ...request, solution: quadratic(request.solution) };
  const limits = profileLimits(assessment, approximate);
  const statisticAt = (value: number): number => profileRootAt(assessment, approximate, value, limits);
  return { ...limits, method: "profile-normal", statisticAt };
}
