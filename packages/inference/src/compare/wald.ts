import { Cholesky, dot, SymmetricMatrix } from "@thetahat/autodiff";
import { InputError } from "@thetahat/parser";
import { checkOptions } from "../base/options.ts";
import { counted, named } from "../base/wording.ts";
import { type FitResult, optionsFor, solutionOf } from "../fit/result.ts";
import type { Assessment } from "../intervals/assess.ts";
import { type IntervalOptions, intervalRules } from "../intervals/options.ts";
import { referenceFor, student } from "../intervals/reference.ts";
import { isRobust } from "../likelihood/solution.ts";
import { assessAll, covarianceMatrix, findingsOf } from "./covariance.ts";
import { isOnBoundary, type Restriction, restrictionsOf } from "./hypotheses.ts";
import { chiSquaredTail, fTail, noTest, type TestResult } from "./test-result.ts";

/** A restriction with less than this share of its variance left follows from the earlier ones. */
const DEPENDENT = 1e-10;

const missesOf = (restrictions: readonly Restriction[], assessments: readonly Assessment[]): number[] =>
  restrictions.map(({ value }, i) => assessments[i].estimate - value);

/** The places of the restrictions that follow from earlier ones. One that contradicts them is refused. */
export function redundant(
  restrictions: readonly Restriction[],
  assessments: readonly Assessment[],
  rows: number[][],
): number[] {
  const matrix = SymmetricMatrix.from(rows);
  const factor = new Cholesky(matrix, { tolerance: DEPENDENT });
  const misses = missesOf(restrictions, assessments);
  const implied = matrix.times(factor.solve(misses));
  const size = Math.hypot(1, ...factor.forward(misses));
  const clash = factor.weak.find((i) => Math.abs(implied[i] - misses[i]) > 1e-4 * size * Math.sqrt(rows[i][i]));
  if (clash === undefined) return factor.weak;
  throw new InputError({
    code: "model",
    reason: `the hypothesis on \`${restrictions[clash].quantity.name}\` contradicts the earlier ones, or restates them on another scale`,
    hint: "leave it out",
  });
}

/** Tests several restrictions at once, by the fit's own covariance. With `df`, the statistic is an F. */
export function waldTest(
  result: FitResult,
  hypotheses: string | readonly string[],
  options: Pick<IntervalOptions, "df"> = {},
): TestResult {
  checkOptions(options, { df: intervalRules.df });
  const solution = solutionOf(result);
  const restrictions = restrictionsOf(hypotheses, solution.likelihood.data);
  const assessments = assessAll(
    restrictions.map(({ quantity }) => quantity),
    solution,
    optionsFor(result),
  );
  const refusal = (code: string, message: string, names: string[]): TestResult =>
    noTest("wald", [...findingsOf(assessments, solution), { code, message, names }]);
  const atEnd = restrictions.filter(isOnBoundary).map(({ quantity }) => quantity.name);
  if (atEnd.length) {
    const message = `The null puts ${named(atEnd)} on a boundary, about which no estimate is normal, so there is no Wald test. The likelihood-ratio test allows for it.`;
    return refusal("null-on-boundary", message, atEnd);
  }
  const unmeasured = assessments.filter(({ se }) => !(se > 0)).map(({ quantity }) => quantity.name);
  if (unmeasured.length)
    return refusal(
      "not-tested",
      `There is no Wald test, for want of a standard error of ${named(unmeasured)}.`,
      unmeasured,
    );
  const matrix = covarianceMatrix(assessments, solution);
  const modelBased = isRobust(solution) ? covarianceMatrix(assessments, solution, solution.observed) : matrix;
  const implied = redundant(restrictions, assessments, modelBased);
  const df = restrictions.length - implied.length;
  const omit = restrictions.map((_, i) => +implied.includes(i));
  const factor = new Cholesky(SymmetricMatrix.from(matrix), { tolerance: DEPENDENT, omit });
  if (factor.weak.length) {
    const message = `The robust covariance can measure only ${df - factor.weak.length} of these ${counted(df, "restriction")} at once, so there is no Wald test. It needs more clusters than restrictions.`;
    return refusal("not-tested", message, []);
  }
  const whitened = factor.forward(missesOf(restrictions, assessments));
  const statistic = dot(whitened, whitened);
  const diagnostics = findingsOf(assessments, solution);
  const reference = referenceFor(solution, { df: optionsFor(result, options).df });
  if (reference.df === undefined)
    return { test: "wald", statistic, df, reference: "chi-squared", p: chiSquaredTail(statistic, df), diagnostics };
  // Standard errors by maximum likelihood are stretched here as they are for one quantity's t.
  const stretch = reference.critical(0.025) / student(reference.df).critical(0.025);
  const f = statistic / stretch ** 2 / df;
  const p = fTail(f, df, reference.df);
  return { test: "wald", statistic: f, df, denominatorDf: reference.df, reference: "F", p, diagnostics };
}
