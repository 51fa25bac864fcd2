import { Cholesky, dot, SymmetricMatrix } from "@thetahat/autodiff";
import { refuseUsage } from "../base/options.ts";
import type { FitResult } from "../fit/result.ts";
import { isUndetermined } from "../intervals/answer.ts";
import type { Assessment } from "../intervals/assess.ts";
import { hasPriors } from "../intervals/auto.ts";
import { covarianceMatrix } from "../intervals/covariance-matrix.ts";
import { correctsByDefault } from "../intervals/options.ts";
import { type Constraint, constrainedMaximum } from "../intervals/profile/constrained.ts";
import { Region } from "../intervals/profile/region.ts";
import { withRefits } from "../intervals/refit.ts";
import { whyComposite } from "../likelihood/composite.ts";
import { isRobust, type Solution } from "../likelihood/solution.ts";
import { effectsIn } from "../model/effects/statement.ts";
import type { Model } from "../model/model.ts";
import type { Parameter } from "../model/parameter.ts";
import type { Coordinate } from "../model/parameter-layout.ts";
import { parametersIn } from "../model/structure.ts";
import { redundantParameters, withHeld } from "../optimise/diagnose/maximum.ts";
import { findingsOf } from "./covariance.ts";
import {
  type AssessedRestriction,
  assessRestrictions,
  isOnBoundary,
  type Restriction,
  readTest,
  type TestOptions,
} from "./hypotheses.ts";
import { readsIntegrated } from "./restricted.ts";
import { correctedRatioTest } from "./small-sample.ts";
import { noTest, ratioTest, type TestResult } from "./test-result.ts";
import { redundant } from "./wald.ts";

/** A gradient with less than this share of its squared length left is a combination of the earlier ones. */
const DEPENDENT_GRADIENT = 1e-12;
/** The objective may be 0/0 on a bound itself, so a null there is held this share of the way to the estimate. */
const BOUND_OFFSET = 1e-10;
/** A parameter has no effect under the null if it keeps less than this share of its curvature. The offset leaves it some. */
const LOST_CURVATURE = 1e-7;

/** Why twice the gain in this fit's log-likelihood follows no χ², if so. */
export function ratioObstacle(solution: Solution): string | undefined {
  if (hasPriors(solution)) return "the model has priors, so its fit is no maximum of the likelihood";
  if (whyComposite(solution.likelihood)) return "the product of the rows' terms is no likelihood";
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
function rankOf(restrictions: readonly AssessedRestriction[], region: Region): number {
  const { solution } = region;
  if (restrictions.every(({ se }) => se > 0))
    return restrictions.length - redundant(restrictions, covarianceMatrix(restrictions, solution)).length;
  const centre = region.centre();
  const gradients = restrictions.map(({ quantity }) => solution.likelihood.target(quantity.expr)(centre, 1).gradient);
  const products = SymmetricMatrix.from(gradients.map((a) => gradients.map((b) => dot(a, b))));
  return restrictions.length - new Cholesky(products, { tolerance: DEPENDENT_GRADIENT }).weak.length;
}

/** The highest point that meets the restrictions. A parameter with its own place in θ is simply held at its value. */
function nullMaximum(
  restrictions: readonly AssessedRestriction[],
  region: Region,
): { theta: Float64Array; value: number; held: Uint8Array } | undefined {
  const { likelihood } = region.solution;
  const centre = region.centre();
  const pinned = new Map<number, number>();
  const constraints: Constraint[] = [];
  for (const restriction of restrictions) {
    const { quantity, value, se, estimate } = restriction;
    const position = likelihood.positionOf(quantity.coordinate);

    if (position !== undefined && !pinned.has(position)) {
      const step = isOnBoundary(restriction) ? BOUND_OFFSET * (centre[position] - value) : 0;
      pinned.set(position, value + step);
    } else {
      const unit = se > 0 ? se : Math.abs(estimate - value) || 1;
      constraints.push({ target: likelihood.target(quantity.expr), value, unit });
    }
  }
  const held = withHeld(redundantParameters(region.solution.maximum), [...pinned.keys()]);
  const attempts = likelihood.search.unimodal ? [0] : [0, 1, 2, 3];
  const starts = [centre, ...attempts.map((attempt) => likelihood.search.start(attempt))];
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
    Math.abs(hessian.diagonal(i)) < LOST_CURVATURE * Math.abs(maximum.iterate.jet.hessian.diagonal(i));
  return likelihood.data.layout.coordinates.filter(({ position }) => isLost(position));
}

/** Whether the parameter is a correlation that ties a random effect to earlier ones. */
const isEffectCorrelation = (parameter: Parameter, { random }: Model): boolean =>
  parameter.range.lo === -1 &&
  parameter.range.hi === 1 &&
  random.some(({ parents, value }) => parents.length > 0 && parametersIn(value).includes(parameter));

/** Tests several restrictions at once, by maximising the likelihood again under them. */
export function likelihoodRatioTest(
  result: FitResult,
  hypotheses: string | readonly string[],
  options: TestOptions = {},
): TestResult {
  const { settings, solution: first, written } = readTest(result, hypotheses, options);

  const obstacle = restrictedObstacle(written, first);
  if (obstacle) refuseUsage(`there is no likelihood-ratio test: ${obstacle}`, "use the Wald test");
  return withRefits(first, (solution) => {
    const { maximum } = solution;
    const restrictions = assessRestrictions(written, solution, settings);
    const findings = findingsOf(restrictions, solution);
    // Under separation the likelihood still has a least upper bound, and the test is the usual remedy.
    const isBlocked = ({ obstacle }: Assessment): boolean => isUndetermined(obstacle) && obstacle !== "divergent";
    if (result.logLik === null || restrictions.some(isBlocked)) return noTest("likelihood-ratio", findings);
    solution.watch.enter("fitting the null");
    const region = new Region(solution, 2);
    const df = rankOf(restrictions, region);
    const found = nullMaximum(restrictions, region);
    if (!found) {
      const message = "No maximum was found under the null. Fit the smaller model itself, and compare the two fits.";
      return noTest("likelihood-ratio", [{ code: "not-converged", message }], df);
    }
    const atEnd = restrictions.filter(isOnBoundary).map(({ quantity }) => quantity.name);
    const unidentified = lostAt(found.theta, found.held, solution);
    // A variance of 0 takes its effect's correlations with it, and each counts as a restriction (Stram and Lee, 1994).
    const lost = unidentified
      .filter((each) => !isEffectCorrelation(each.parameter, solution.likelihood.data.model))
      .map(({ name }) => name);
    const plain = ratioTest(maximum.value - found.value, df + unidentified.length - lost.length, { atEnd, lost });
    const test = correctsByDefault(settings) ? correctedRatioTest(plain, restrictions, solution, settings) : plain;
    const message = "The test found a higher maximum than the fit's, and uses that one.";
    return maximum === first.maximum
      ? test
      : { ...test, diagnostics: [...test.diagnostics, { code: "multiple-maxima" as const, message }] };
  }).found;
}
