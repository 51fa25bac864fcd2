import { Cholesky, dot, isZero, SymmetricMatrix } from "@thetahat/autodiff";
import { refuseUsage } from "../base/options.ts";
import { type FitResult, optionsFor, solutionOf } from "../fit/result.ts";
import { isUndetermined } from "../intervals/answer.ts";
import type { Assessment } from "../intervals/assess.ts";
import { type Constraint, constrainedMaximum } from "../intervals/profile/constrained.ts";
import { Region } from "../intervals/profile/region.ts";
import { withRefits } from "../intervals/refit.ts";
import { isRobust, type Solution } from "../likelihood/solution.ts";
import { effectsIn } from "../model/effects/statement.ts";
import type { Coordinate } from "../model/parameter-layout.ts";
import { redundantParameters, withHeld } from "../optimise/diagnose/maximum.ts";
import { assessAll, covarianceMatrix, findingsOf } from "./covariance.ts";
import { isOnBoundary, type Restriction, restrictionsOf } from "./hypotheses.ts";
import { readsIntegrated } from "./restricted.ts";
import { noTest, ratioTest, type TestResult } from "./test-result.ts";
import { redundant } from "./wald.ts";

export const hasPriors = ({ likelihood }: Solution): boolean => !isZero(likelihood.data.model.logPrior);

/** Why twice the gain in this fit's log-likelihood follows no χ², if so. */
export function ratioObstacle(solution: Solution): string | undefined {
  if (hasPriors(solution)) return "the model has priors, so its fit is no maximum of the likelihood";
  if (isRobust(solution)) return "it trusts the model's variances, which a robust covariance does not";
  return undefined;
}

/** The same, for a test of these restrictions. */
export function restrictedObstacle(restrictions: readonly Restriction[], solution: Solution): string | undefined {
  const exprs = restrictions.map(({ quantity }) => quantity.expr);
  if (readsIntegrated(exprs, solution)) return "REML has integrated out the coefficients of the mean";
  if (effectsIn(exprs).length) return "a random effect is no parameter of the likelihood";
  return ratioObstacle(solution);
}

/** How many of the restrictions are independent, judged by their gradients where they have no standard errors. */
function rankOf(restrictions: readonly Restriction[], assessments: readonly Assessment[], region: Region): number {
  const { solution } = region;
  if (assessments.every(({ se }) => se > 0))
    return restrictions.length - redundant(restrictions, assessments, covarianceMatrix(assessments, solution)).length;
  const centre = region.centre();
  const gradients = restrictions.map(({ quantity }) => solution.likelihood.target(quantity.expr)(centre, 1).gradient);
  const products = SymmetricMatrix.from(gradients.map((a) => gradients.map((b) => dot(a, b))));
  return restrictions.length - new Cholesky(products, { tolerance: 1e-12 }).weak.length;
}

/** The highest point that meets the restrictions. A parameter with its own place in θ is simply held at its value. */
function nullMaximum(
  restrictions: readonly Restriction[],
  assessments: readonly Assessment[],
  region: Region,
): { theta: Float64Array; value: number; held: Uint8Array } | undefined {
  const { likelihood } = region.solution;
  const centre = region.centre();
  const pinned = new Map<number, number>();
  const constraints: Constraint[] = [];
  restrictions.forEach((restriction, i) => {
    const { quantity, value } = restriction;
    const position = likelihood.positionOf(quantity.coordinate);
    const { se, estimate } = assessments[i];
    if (position !== undefined && !pinned.has(position)) {
      // The objective may be 0/0 on a bound itself.
      const step = isOnBoundary(restriction) ? 1e-10 * (centre[position] - value) : 0;
      pinned.set(position, value + step);
    } else
      constraints.push({
        target: likelihood.target(quantity.expr),
        value,
        unit: se > 0 ? se : Math.abs(estimate - value) || 1,
      });
  });
  const held = withHeld(redundantParameters(region.solution.maximum), [...pinned.keys()]);
  const starts = [
    centre,
    likelihood.search.start(0),
    ...(likelihood.search.unimodal ? [] : [1, 2, 3].map(likelihood.search.start)),
  ];
  let best: { theta: Float64Array; value: number } | undefined;
  for (const start of starts) {
    const theta = start.map((x, i) => pinned.get(i) ?? x);
    const found = constrainedMaximum({ ...region, held }, constraints, { theta });
    if (found && !(best && best.value >= found.value)) best = found;
    if (best && likelihood.search.unimodal && !constraints.length) break;
  }
  return best && { ...best, held };
}

/** The parameters that the fit determines, but that the likelihood all but ignores under the null. */
function lostAt(theta: Float64Array, held: Uint8Array, { likelihood, maximum }: Solution): Coordinate[] {
  const { hessian } = likelihood.objective.evaluate(theta, 2);
  const isLost = (i: number): boolean =>
    !held[i] &&
    !maximum.held[i] &&
    Math.abs(hessian.diagonal(i)) < 1e-7 * Math.abs(maximum.iterate.jet.hessian.diagonal(i));
  return likelihood.data.layout.coordinates.filter(({ position }) => isLost(position));
}

/** Tests several restrictions at once, by maximising the likelihood again under them. */
export function likelihoodRatioTest(result: FitResult, hypotheses: string | readonly string[]): TestResult {
  const first = solutionOf(result);
  const restrictions = restrictionsOf(hypotheses, first.likelihood.data);
  const obstacle = restrictedObstacle(restrictions, first);
  if (obstacle) refuseUsage(`there is no likelihood-ratio test: ${obstacle}`, "use the Wald test");
  return withRefits(first, (solution) => {
    const { maximum } = solution;
    const assessments = assessAll(
      restrictions.map(({ quantity }) => quantity),
      solution,
      optionsFor(result),
    );
    const findings = findingsOf(assessments, solution);
    // Under separation the likelihood still has a least upper bound, and the test is the usual remedy.
    const isBlocked = ({ obstacle }: Assessment): boolean => isUndetermined(obstacle) && obstacle !== "divergent";
    if (result.logLik === null || assessments.some(isBlocked)) return noTest("likelihood-ratio", findings);
    solution.watch.enter("fitting the null");
    const region = new Region(solution, 2);
    const df = rankOf(restrictions, assessments, region);
    const found = nullMaximum(restrictions, assessments, region);
    if (!found) {
      const message = "No maximum was found under the null. Fit the smaller model itself, and compare the two fits.";
      return noTest("likelihood-ratio", [{ code: "not-converged", message }], df);
    }
    const atEnd = restrictions.filter(isOnBoundary).map(({ quantity }) => quantity.name);
    const silent = lostAt(found.theta, found.held, solution);
    // A variance of 0 takes its effect's correlations with it, and each counts as a restriction (Stram and Lee, 1994).
    const isCorrelation = ({ parameter: { range } }: Coordinate): boolean =>
      solution.likelihood.data.model.random.length > 1 && range.lo === -1 && range.hi === 1;
    const lost = silent.filter((each) => !isCorrelation(each)).map(({ name }) => name);
    const test = ratioTest(maximum.value - found.value, df + silent.length - lost.length, { atEnd, lost });
    const message = "The test found a higher maximum than the fit's, and uses that one.";
    return maximum === first.maximum
      ? test
      : { ...test, diagnostics: [...test.diagnostics, { code: "multiple-maxima", message }] };
  }).found;
}
