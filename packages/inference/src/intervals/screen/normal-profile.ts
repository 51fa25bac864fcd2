/** The profile of a curved function under the normal approximation, which needs no pass over the rows. For a ratio it is Fieller's. */

import { Cholesky, dot, type Expr, Jet, SymmetricMatrix, stabilise, unitVector } from "@thetahat/autodiff";
import { cached } from "../../base/cached.ts";
import type { Solution } from "../../likelihood/solution.ts";
import { jacobianAt, stepBetween } from "../../optimise/objective.ts";
import type { Assessment } from "../assess.ts";
import type { Limits } from "../estimate.ts";
import { parameterInputs } from "../levels/blocks.ts";
import { entriesAt, withParameters } from "../levels/restricted.ts";
import type { Request } from "../method.ts";
import { profileLimits } from "../profile/limits.ts";
import { profileRootAt } from "../profile/profile-root.ts";

/** The fit of only the parameters that an expression reads, by their normal distribution in the unconstrained coordinates. */
function normalPart(expr: Expr, solution: Solution): Solution | undefined {
  const { likelihood, maximum } = solution;
  const { objective, data } = likelihood;
  const read = likelihood.compile(stabilise(expr), parameterInputs).map((input) => data.layout.positionOf(input));
  const positions = [...new Set(read)].filter((position) => position >= 0 && !maximum.held[position]);
  const size = positions.length;
  const [centre, lower, upper] = [maximum.theta, objective.lower, objective.upper].map((all) =>
    entriesAt(all, positions),
  );
  const whitened = positions.map((position) => maximum.factor.forward(unitVector(maximum.theta.length, position)));
  const covariance = new Cholesky(SymmetricMatrix.from(whitened.map((a) => whitened.map((b) => dot(a, b)))));
  const information = SymmetricMatrix.from(positions.map((_, i) => covariance.solve(unitVector(size, i))));
  return withParameters(solution, positions, (theta, order) => {
    const step = stepBetween({ lower, upper }, centre, theta);
    const slopes = information.times(step).map((x) => -x);
    const jet = new Jet({ size, lead: 0 }, order);
    jet.value = maximum.value + dot(step, slopes) / 2;
    const perUnit = jacobianAt({ lower, upper }, theta).map((slope) => 1 / slope);
    if (order > 0) jet.gradient.set(slopes.map((slope, i) => slope * perUnit[i]));
    if (order < 2) return jet;
    jet.hessian.addMatrix(information.scaled(perUnit), -1);
    // u = log(θ − lower) − log(upper − θ)
    theta.forEach((x, i) => {
      jet.hessian.add(i, i, slopes[i] * ((upper[i] - x) ** -2 - (x - lower[i]) ** -2));
    });
    return jet;
  });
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
  const solution =
    bendingBias(assessment, request) <= tolerance && normalPart(assessment.quantity.expr, request.solution);
  if (!solution) return undefined;
  const approximate = { ...request, solution };
  const limits = profileLimits(assessment, approximate);
  const statisticAt = (value: number): number => profileRootAt(assessment, approximate, value, limits);
  return { ...limits, method: "profile-normal", statisticAt };
}
