import type { Diagnostic } from "../base/diagnostic.ts";
import { finiteOrNull } from "../base/finite.ts";
import { type FitResult, optionsFor, solutionOf } from "../fit/result.ts";
import { blank, isUndetermined } from "../intervals/answer.ts";
import { type Assessment, assess } from "../intervals/assess.ts";
import { covarianceMatrix } from "../intervals/covariance-matrix.ts";
import { obstacleFindings } from "../intervals/findings.ts";
import type { IntervalOptions } from "../intervals/options.ts";
import type { Quantity } from "../intervals/quantity.ts";
import { quantitiesOf, quantityFor } from "../intervals/question.ts";
import type { Solution } from "../likelihood/solution.ts";

/** The form that `delta` reads. `null` marks what has no value. */
export interface CovarianceResult {
  names: string[];
  estimates: Record<string, number | null>;
  vcov: (number | null)[][];
  diagnostics: Diagnostic[];
}

/** Nothing is known of any quantity unless the search converged. */
export const assessAtMaximum = (quantity: Quantity, solution: Solution, options: IntervalOptions): Assessment =>
  solution.maximum.converged ? assess(quantity, solution, options) : { quantity, estimate: Number.NaN, se: Number.NaN };

export const findingsOf = (assessments: readonly Assessment[], solution: Solution): Diagnostic[] =>
  obstacleFindings(
    assessments.map(({ quantity, obstacle }) => ({ row: blank(quantity.name), obstacle })),
    solution,
  );

/** The estimates and their covariance: of every parameter and report, or of the `targets`. */
export function covariance(result: FitResult, targets?: string | readonly string[]): CovarianceResult {
  const solution = solutionOf(result);
  const { data } = solution.likelihood;
  const quantities =
    targets === undefined ? quantitiesOf(data) : [...new Set([targets].flat())].map((text) => quantityFor(text, data));
  const assessments = quantities.map((quantity) => assessAtMaximum(quantity, solution, optionsFor(result)));
  return {
    names: quantities.map(({ name }) => name),
    estimates: Object.fromEntries(
      assessments.map(({ quantity, estimate, obstacle }) => [
        quantity.name,
        isUndetermined(obstacle) ? null : finiteOrNull(estimate),
      ]),
    ),
    vcov: covarianceMatrix(assessments, solution).map((row) => row.map(finiteOrNull)),
    diagnostics: findingsOf(assessments, solution),
  };
}
