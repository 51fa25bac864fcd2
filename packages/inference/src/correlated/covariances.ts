/** The covariance matrices of the groups, one for each pattern. */
import { DenseCholesky, type Expr, SymmetricMatrix } from "@thetahat/autodiff";
import type { Likelihood } from "../likelihood/likelihood.ts";
import type { CorrelatedTerm } from "../model/correlation/clause.ts";
import { type CorrelatedGroups, correlatedGroups, type RowPattern, triangleSize } from "../model/correlation/groups.ts";
import { pairFrame } from "../model/correlation/pairs.ts";
import { PIVOT } from "../optimise/diagnose/maximum.ts";
import { RowExpression } from "./row-expression.ts";

/** An expression of two rows, on the lower triangle of each pattern. */
export function onPairs(expr: Expr, term: CorrelatedTerm, likelihood: Likelihood): RowExpression {
  const { data } = likelihood;
  return new RowExpression(expr, pairFrame(data, correlatedGroups(data, term).pairs, [expr]), likelihood);
}

/** A pattern's matrix, from the values of all the pairs. */
export function matrixOf(values: Float64Array, { size, pairsAt }: RowPattern): SymmetricMatrix {
  const matrix = new SymmetricMatrix(size);
  for (let i = 0, at = pairsAt; i < size; i++) for (let j = 0; j <= i; j++) matrix.data[i * size + j] = values[at++];
  return matrix;
}

/** It has weak rows unless the matrix is positive definite. */
export const factorOf = (matrix: SymmetricMatrix): DenseCholesky =>
  new DenseCholesky(matrix, { tolerance: PIVOT.general });

export interface Determinant {
  log: number;
  /** Its rounding error. Each pivot is what cancellation leaves of a diagonal entry, and has that entry's error. */
  noise: number;
}

export function determinantOf(factor: DenseCholesky, values: Float64Array, { pairsAt }: RowPattern): Determinant {
  const shares = factor.pivots.reduce((sum, pivot, i) => sum + values[pairsAt + triangleSize(i) + i] / pivot, 0);
  return { log: factor.logDeterminant(), noise: Number.EPSILON * shares };
}

/** A group's matrix at one θ. */
export interface FactoredGroup {
  rows: Int32Array;
  pattern: RowPattern;
  matrix: SymmetricMatrix;
  factor: DenseCholesky;
}

export function factoredGroups(values: Float64Array, { patterns }: CorrelatedGroups): FactoredGroup[] {
  return patterns.flatMap((pattern) => {
    const matrix = matrixOf(values, pattern);
    const factor = factorOf(matrix);
    return pattern.groups.map((rows) => ({ rows, pattern, matrix, factor }));
  });
}
