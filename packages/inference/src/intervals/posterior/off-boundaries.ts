/**
 * Laplace's method takes no account of a bound, so it cannot integrate over a parameter whose mode is on one. In the
 * unconstrained coordinates the density has the jacobian as a factor, which puts its mode inside.
 */
import { cached } from "../../base/cached.ts";
import { observedCovariance } from "../../likelihood/covariance/covariance.ts";
import type { Solution } from "../../likelihood/solution.ts";
import { insidePoint, redundantParameters } from "../../optimise/diagnose/maximum.ts";
import { isStrictMaximum, maximise } from "../../optimise/maximise.ts";
import { jacobianAt } from "../../optimise/objective.ts";
import { type Summand, sumOfTargets } from "../../optimise/sum-of-targets.ts";
import { logJacobian } from "../profile/profile-point.ts";

export interface InnerPosterior {
  /** Its objective is the log density of the unconstrained coordinates. */
  solution: Solution;
  /** Minus the log of the jacobian, which a density on the parameters as written must not count twice. */
  logRest(theta: Float64Array): number;
}

function innerPosterior(solution: Solution): InnerPosterior | undefined {
  const { likelihood, maximum } = solution;
  const { lower, upper, evaluate } = likelihood.objective;
  const held = redundantParameters(maximum);
  const distances = [lower, upper].flatMap((bounds) =>
    [...bounds].flatMap((bound, i): Summand[] =>
      Number.isFinite(bound) && !held[i]
        ? [[i, (x) => [Math.log(Math.abs(x - bound)), 1 / (x - bound), -1 / (x - bound) ** 2]]]
        : [],
    ),
  );
  const objective = {
    ...likelihood.objective,
    evaluate: sumOfTargets(likelihood.data.layout, [[evaluate, 1], ...distances]),
  };
  const ascent = maximise(objective, insidePoint(maximum), { held });
  if (!ascent?.newton || !isStrictMaximum(ascent)) return undefined;
  const { theta, value, iterate, newton } = ascent;
  const inner = { ...maximum, theta, value, iterate, held, factor: newton.factor, boundaries: [] };
  const observed = observedCovariance(objective, inner);
  return {
    solution: { ...solution, likelihood: { ...likelihood, objective }, maximum: inner, observed },
    logRest: (point) => -logJacobian(jacobianAt(objective, point, held)),
  };
}

const posteriors = new WeakMap<Solution, InnerPosterior | undefined>();

/** `undefined` if there is no regular mode in those coordinates either. */
export const offBoundaries = (solution: Solution): InnerPosterior | undefined =>
  cached(posteriors, solution, () => innerPosterior(solution));
