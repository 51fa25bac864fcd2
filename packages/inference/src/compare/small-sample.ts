/** What the default's corrections for a small sample do to a joint test. */

import { Cholesky, mul, reals, SymmetricMatrix, sub, sumOf, unitVector } from "@thetahat/autodiff";
import { answer } from "../intervals/answer.ts";
import { ownCorrection } from "../intervals/auto.ts";
import { covarianceMatrix } from "../intervals/covariance-matrix.ts";
import type { Estimate } from "../intervals/estimate.ts";
import { type LinearModel, linearModelOf, linearRange } from "../intervals/linear-model.ts";
import { requestFor } from "../intervals/method.ts";
import type { IntervalOptions } from "../intervals/options.ts";
import { reportQuantity } from "../intervals/quantity.ts";
import { student } from "../intervals/reference.ts";
import { needsSandwich } from "../intervals/robust/limits.ts";
import { isApproximate } from "../intervals/without-rows.ts";
import type { Solution } from "../likelihood/solution.ts";
import { needRows } from "../table/outline.ts";
import { type AssessedRestriction, DEPENDENT, type Restriction } from "./hypotheses.ts";
import { chiSquaredTail, fTail, type TestResult } from "./test-result.ts";

/** Each restriction costs an interval, so a test of more than this many is left as it is. */
const MOST_CORRECTED = 50;

export interface FTest {
  statistic: number;
  denominatorDf: number;
}

/** The linear model, if the restrictions are linear in its coefficients, so that its F test is exact. */
export function exactModel(restrictions: readonly Restriction[], solution: Solution): LinearModel | undefined {
  const linear = linearModelOf(solution);
  return linear && restrictions.every(({ quantity }) => linearRange(quantity.expr, linear) === reals)
    ? linear
    : undefined;
}

/** The same null as restrictions whose estimates are uncorrelated. One that is alone, or has no standard error, stays as it is. */
function uncorrelated(all: readonly AssessedRestriction[], solution: Solution): readonly Restriction[] {
  const restrictions = all.filter(({ se }) => se > 0);
  if (restrictions.length <= 1) return all;
  const { data } = solution.likelihood;
  const matrix = SymmetricMatrix.from(covarianceMatrix(restrictions, solution));
  const factor = new Cholesky(matrix, { tolerance: DEPENDENT });
  const columns = restrictions.map((_, j) => factor.forward(unitVector(restrictions.length, j)));
  const combined = restrictions.flatMap(({ quantity: { name, place } }, i) => {
    if (!factor.includes(i)) return [];
    const value = sumOf(restrictions.map((each, j) => mul(columns[j][i], sub(each.quantity.expr, each.value))));
    return [{ quantity: reportQuantity({ name, value, range: reals, place }, data.model.scope.uses, data), value: 0 }];
  });
  return [...combined, ...all.filter(({ se }) => !(se > 0))];
}

/** The row of each uncorrelated restriction with its p-value, or none if there are too many. */
function testedRows(
  restrictions: readonly AssessedRestriction[],
  solution: Solution,
  options: IntervalOptions,
): Estimate[] {
  if (restrictions.length > MOST_CORRECTED) return [];
  const request = requestFor(solution, { ...options, side: "both", null: undefined });
  const rows = uncorrelated(restrictions, solution).map(
    ({ quantity, value }) => answer(quantity, { ...request, nullOf: () => value }).row,
  );
  return rows.some(isApproximate) ? needRows() : rows;
}

/** The square of the statistic, t or normal, that has a row's p-value. Wald's stands in where that has underflowed. */
const squareOf = ({ p, estimate, se, null: value }: Estimate, df?: number): number =>
  p === 0
    ? (((estimate as number) - (value as number)) / (se as number)) ** 2
    : student(df).critical((p ?? Number.NaN) / 2) ** 2;

/**
 * Wald's χ² of `count` independent restrictions as an F, where the default limits have degrees of freedom. Those of the
 * restrictions are pooled as by Fai and Cornelius (1996). A sandwich estimates their covariances too, as Hotelling's T² does.
 */
export function defaultFTest(
  chiSquared: number,
  count: number,
  restrictions: readonly AssessedRestriction[],
  solution: Solution,
  options: IntervalOptions,
): FTest | undefined {
  const linear = exactModel(restrictions, solution);
  if (linear) return { statistic: (chiSquared * linear.df) / linear.count / count, denominatorDf: linear.df };
  if (!ownCorrection(requestFor(solution, { level: options.level }))) return undefined;
  const rows = testedRows(restrictions, solution, options);
  const dfs = rows.map(({ df = Infinity }) => df);
  const least = Math.min(...dfs);
  const mean = rows.reduce((sum, row) => sum + squareOf(row, row.df), 0) / count;
  if (least === Infinity || Number.isNaN(mean)) return undefined;
  const pooled = count > 1 && least > 2 ? 2 + count / dfs.reduce((sum, df) => sum + 1 / (df - 2), 0) : least;
  const denominatorDf = needsSandwich(solution) ? Math.max(pooled - count + 1, Math.min(1, pooled)) : pooled;
  return { statistic: (mean * denominatorDf) / pooled, denominatorDf };
}

/**
 * A likelihood-ratio test with the p-value that the default limits imply. The statistic is scaled by Σ z² / Σ r², where z
 * is each restriction's corrected statistic and r its profile's, so that one restriction gets its own row's p-value.
 */
export function correctedRatioTest(
  test: TestResult,
  restrictions: readonly AssessedRestriction[],
  solution: Solution,
  options: IntervalOptions,
): TestResult {
  const { statistic, df } = test;
  if (!statistic || !df || test.diagnostics.length) return test;
  const linear = exactModel(restrictions, solution);
  if (linear) {
    const f = (Math.expm1(statistic / linear.count) * linear.df) / df;
    return { ...test, denominatorDf: linear.df, reference: "F", p: fTail(f, df, linear.df) };
  }
  const rows = testedRows(restrictions, solution, options);
  if (rows.every(({ method, df }) => method.startsWith("delta") && df === undefined) || rows.some(({ p }) => !p))
    return test;
  const sum = (some: readonly Estimate[]): number => some.reduce((total, row) => total + squareOf(row), 0);
  const plain =
    rows.length === 1 ? statistic : sum(testedRows(restrictions, solution, { ...options, method: "profile" }));
  const p = chiSquaredTail((statistic * sum(rows)) / plain, df);
  return Number.isNaN(p) ? test : { ...test, reference: "corrected", p };
}
