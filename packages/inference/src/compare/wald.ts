import { Cholesky, dot, SymmetricMatrix } from "@thetahat/autodiff";
import { InputError } from "@thetahat/parser";
import type { Diagnostic } from "../base/diagnostic.ts";
import { counted, named } from "../base/wording.ts";
import type { FitResult } from "../fit/result.ts";
import { covarianceMatrix } from "../intervals/covariance-matrix.ts";
import { correctsByDefault } from "../intervals/options.ts";
import { type Reference, referenceFor, student } from "../intervals/reference.ts";
import { isRobust } from "../likelihood/solution.ts";
import { findingsOf } from "./covariance.ts";
import {
  type AssessedRestriction,
  assessRestrictions,
  DEPENDENT,
  isOnBoundary,
  readTest,
  type TestOptions,
} from "./hypotheses.ts";
import { defaultFTest, type FTest } from "./small-sample.ts";
import { chiSquaredTail, fTail, noTest, type TestResult } from "./test-result.ts";

/** A dependent restriction contradicts the earlier ones if it misses what they imply by this many standard errors: ten times the √DEPENDENT that it may have left. */
const CONTRADICTION = 1e-4;

const departuresOf = (restrictions: readonly AssessedRestriction[]): number[] =>
  restrictions.map(({ estimate, value }) => estimate - value);

/** The places of the restrictions that follow from earlier ones. One that contradicts them is refused. */
export function redundant(restrictions: readonly AssessedRestriction[], rows: number[][]): number[] {
  const matrix = SymmetricMatrix.from(rows);
  const factor = new Cholesky(matrix, { tolerance: DEPENDENT });
  const departures = departuresOf(restrictions);
  const implied = matrix.times(factor.solve(departures));
  const size = Math.hypot(1, ...factor.forward(departures));
  const clash = factor.weak.find(
    (i) => Math.abs(implied[i] - departures[i]) > CONTRADICTION * size * Math.sqrt(rows[i][i]),
  );
  if (clash === undefined) return factor.weak;
  throw new InputError({
    code: "model",
    reason: `the hypothesis on \`${restrictions[clash].quantity.name}\` contradicts the earlier ones, or restates them on another scale`,
    hint: "leave it out",
  });
}

/** Tests several restrictions at once, by the fit's own covariance. With degrees of freedom, the statistic is an F. */
export function waldTest(
  result: FitResult,
  hypotheses: string | readonly string[],
  options: TestOptions = {},
): TestResult {
  const { settings, solution, written } = readTest(result, hypotheses, options);

  const restrictions = assessRestrictions(written, solution, settings);
  const diagnostics = findingsOf(restrictions, solution);
  const refusal = (code: Diagnostic["code"], message: string, names: string[]): TestResult =>
    noTest("wald", [...diagnostics, { code, message, names }]);
  const atEnd = restrictions.filter(isOnBoundary).map(({ quantity }) => quantity.name);
  if (atEnd.length) {
    const message = `The null puts ${named(atEnd)} on a boundary, about which no estimate is normal, so there is no Wald test. The likelihood-ratio test allows for it.`;
    return refusal("null-on-boundary", message, atEnd);
  }
  const unmeasured = restrictions.filter(({ se }) => !(se > 0)).map(({ quantity }) => quantity.name);
  if (unmeasured.length) {
    const message = `There is no Wald test, for want of a standard error of ${named(unmeasured)}.`;
    return refusal("not-tested", message, unmeasured);
  }
  const matrix = covarianceMatrix(restrictions, solution);
  const modelBased = isRobust(solution) ? covarianceMatrix(restrictions, solution, solution.observed) : matrix;
  const implied = redundant(restrictions, modelBased);
  const df = restrictions.length - implied.length;
  const omit = restrictions.map((_, i) => +implied.includes(i));
  const factor = new Cholesky(SymmetricMatrix.from(matrix), { tolerance: DEPENDENT, omit });
  if (factor.weak.length) {
    const message = `The robust covariance can measure only ${df - factor.weak.length} of these ${counted(df, "restriction")} at once, so there is no Wald test. It needs more clusters than restrictions.`;
    return refusal("not-tested", message, []);
  }
  const whitened = factor.forward(departuresOf(restrictions));
  const statistic = dot(whitened, whitened);

  const f = correctsByDefault(settings)
    ? defaultFTest(statistic, df, restrictions, solution, settings)
    : givenFTest(statistic / df, referenceFor(solution, { df: settings.df }));
  if (!f)
    return { test: "wald", statistic, df, reference: "chi-squared", p: chiSquaredTail(statistic, df), diagnostics };
  return { test: "wald", ...f, df, reference: "F", p: fTail(f.statistic, df, f.denominatorDf), diagnostics };
}

/** Standard errors by maximum likelihood are stretched here as they are for one quantity's t. */
function givenFTest(meanSquare: number, { df, critical }: Reference): FTest | undefined {
  if (df === undefined) return undefined;
  return { statistic: meanSquare / (critical(0.025) / student(df).critical(0.025)) ** 2, denominatorDf: df };
}
