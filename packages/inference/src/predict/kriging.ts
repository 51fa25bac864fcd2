/**
 * The response in new rows, given the fitted rows that it is correlated with: kriging, or a forecast. With c its covariances
 * with those rows, it is normal with the mean m + cᵀ V⁻¹ r and the variance v − cᵀ V⁻¹ c. The error in θ adds to that.
 */

import {
  add,
  type DenseCholesky,
  dot,
  type Expr,
  type Frame,
  inputsOf,
  isZero,
  pickedRows,
  reals,
  sub,
  sumOf,
} from "@thetahat/autodiff";
import { cached } from "../base/cached.ts";
import { limits } from "../base/limits.ts";
import { refuseUsage } from "../base/options.ts";
import { grouped } from "../base/wording.ts";
import { factorOf, matrixOf, onPairs } from "../correlated/covariances.ts";
import { slopesByDifferences } from "../correlated/effects.ts";
import { RowExpression } from "../correlated/row-expression.ts";
import { ownCorrection } from "../intervals/auto.ts";
import { satterthwaiteFor } from "../intervals/few-groups/limits.ts";
import type { Measured } from "../intervals/few-groups/satterthwaite.ts";
import type { Functions } from "../intervals/functions.ts";
import type { Request } from "../intervals/method.ts";
import { correctsByDefault, methodTraits } from "../intervals/options.ts";
import { student, tailOf } from "../intervals/reference.ts";
import { FLAT_SLOPE } from "../likelihood/latent.ts";
import { isRobust, type Solution } from "../likelihood/solution.ts";
import { type CorrelatedTerm, correlatedTerms } from "../model/correlation/clause.ts";
import { correlatedGroups, type RowPattern, tyingFactors } from "../model/correlation/groups.ts";
import { readInRows } from "../model/correlation/other.ts";
import { pairFrame, type RowPairs, whereRead } from "../model/correlation/pairs.ts";
import type { Dataset } from "../model/dataset.ts";
import { referenceOf } from "../model/parameter.ts";
import { type Formula, replaced } from "../model/prediction/restate.ts";
import { PredictionRows } from "../model/prediction/rows.ts";
import { outcomeColumns } from "../model/responses.ts";
import { appended } from "../table/appended.ts";
import type { Columns } from "../table/columns.ts";
import { degreesOfFreedom, type RowAnswers, stateCode } from "./row-intervals.ts";
import { rowFunctions } from "./row-variance.ts";

/** The share of a variance that rounding can take from it in the solve. */
const ROUNDING = 1e-6;

/** A new row, whose pair with itself is at `pairsAt`. Its pairs with the rows of its `groups` follow. */
interface NewRow {
  row: number;
  pairsAt: number;
  groups: number[];
}

class Kriging {
  private readonly newRows: NewRow[] = [];
  private readonly mean: Functions;
  private readonly residual: RowExpression;
  private readonly fittedCovariance: RowExpression;
  private readonly covariance: RowExpression;
  /** By the number that `ofRow` gives each. */
  private readonly members: { rows: Int32Array; pattern: RowPattern }[] = [];
  private readonly offset: number;

  /** `state` marks the new rows that cannot be answered, and gets more such marks. */
  constructor(
    term: CorrelatedTerm,
    added: Columns,
    private readonly state: Uint8Array,
    solution: Solution,
  ) {
    const { likelihood } = solution;
    const { data } = likelihood;
    const { outcome, mean, covariance } = term.correlation;
    const whole = appended(data.columns, added, outcomeColumns(data.model));
    const among = { whole, rows: new Int32Array(whole.rows).map((_, row) => row) };
    const all = new PredictionRows(data, whole, undefined, [mean], among);
    const { patterns, ofRow } = correlatedGroups(data, term);
    for (const pattern of patterns) for (const rows of pattern.groups) this.members[ofRow[rows[0]]] = { rows, pattern };
    this.offset = data.frame.rows;
    const frame = pairFrame(all.data, this.pairUp(term, all.data, ofRow), [covariance]);
    this.markUnseenLevels(covariance, frame, data);
    this.mean = rowFunctions(replaced([mean], all.adapt)[0], all, solution);
    this.residual = new RowExpression(sub(outcome, mean), data.frame, likelihood);
    this.fittedCovariance = onPairs(covariance, term, likelihood);
    this.covariance = new RowExpression(covariance, frame, likelihood);
  }

  private pairUp({ correlation }: CorrelatedTerm, all: Dataset, ofRow: Int32Array): RowPairs {
    const ties = tyingFactors(correlation).map((factor) => {
      const codes = factor ? all.labels(factor).codes : new Float64Array(all.frame.rows);
      const groupOf = new Map<number, number>();
      for (const [row, group] of ofRow.entries()) if (group >= 0) groupOf.set(codes[row], group);
      return (row: number) => groupOf.get(codes[this.offset + row]) ?? [];
    });
    const [first, second]: number[][] = [[], []];
    for (const row of this.state.keys()) {
      if (this.state[row]) continue;
      const groups = [...new Set(ties.flatMap((groupOf) => groupOf(row)))];
      this.newRows.push({ row, pairsAt: first.length, groups });
      for (const other of [this.offset + row, ...groups.flatMap((group) => [...this.members[group].rows])]) {
        first.push(this.offset + row);
        second.push(other);
      }
      if (first.length > limits.correlatedPairs)
        refuseUsage(
          `the new rows make more than ${grouped(limits.correlatedPairs)} pairs with the fitted rows of their groups`,
          "predict at fewer rows at a time",
        );
    }
    return { first: Int32Array.from(first), second: Int32Array.from(second) };
  }

  /** A pair of visits, say, that no fitted group has. */
  private markUnseenLevels(covariance: Expr, pairs: Frame, data: Dataset): void {
    for (const input of inputsOf([covariance])) {
      const { parameter, factor } = referenceOf(input) ?? {};
      if (!input.index || !parameter || !factor || parameter.base !== undefined) continue;
      const [isRead, places] = pairs.columns([whereRead(covariance, (node) => node === input), input.index]);
      const isSeen = data
        .labels(factor)
        .levels.map((label) => data.layout.positionOfLevel(parameter, label) !== undefined);
      for (const [k, { row, pairsAt }] of this.newRows.entries())
        for (let pair = pairsAt; pair < (this.newRows[k + 1]?.pairsAt ?? pairs.rows); pair++)
          if (isRead[pair] && !isSeen[places[pair]]) this.state[row] = stateCode("missing");
    }
  }

  /** Each new row's conditional mean at θ, or its conditional variance. */
  moment(which: "mean" | "variance", theta: Float64Array): Float64Array {
    const [means, residuals] = [this.mean.valuesAt(theta), this.residual.values(theta)];
    const [ofFitted, covariances] = [this.fittedCovariance.values(theta), this.covariance.values(theta)];
    const [factors, weights] = [new Map<RowPattern, DenseCholesky>(), new Map<number, Float64Array>()];
    const moments = new Float64Array(this.state.length).fill(Number.NaN);
    for (const { row, pairsAt, groups } of this.newRows) {
      moments[row] = which === "mean" ? means[this.offset + row] : covariances[pairsAt];
      let at = pairsAt + 1;
      for (const group of groups) {
        const { rows, pattern } = this.members[group];
        const factor = cached(factors, pattern, () => factorOf(matrixOf(ofFitted, pattern)));
        const c = covariances.subarray(at, at + rows.length);
        at += rows.length;
        const solved = (): Float64Array => factor.solve(pickedRows(residuals, rows));
        if (which === "mean") moments[row] += dot(c, cached(weights, group, solved));
        else moments[row] -= factor.forward(c).reduce((sum, x) => sum + x * x, 0);
      }
      // A row that repeats a fitted one has no variance left, but for rounding. Less than that shows no valid covariance.
      if (which === "variance" && moments[row] < 0)
        moments[row] = moments[row] < -ROUNDING * covariances[pairsAt] ? Number.NaN : 0;
    }
    return moments;
  }
}

/** The limits are those of a prediction interval. */
function krige(term: CorrelatedTerm, reads: Expr, rows: PredictionRows, request: Request): RowAnswers {
  const { solution, options } = request;
  const { maximum, covariance, likelihood } = solution;
  const { mean, sd, logJacobian } = term.correlation;
  rows.refuseUnseenLevels(replaced([add(mean, sd)], rows.adapt)[0]);
  const state = rows.unanswerable(replaced([reads], rows.adapt)[0]);
  const kriging = new Kriging(term, rows.columns, state, solution);
  const known = new Map<Float64Array, Float64Array[]>();
  const momentsAt = (theta: Float64Array): Float64Array[] =>
    cached(known, theta, () => [kriging.moment("mean", theta), kriging.moment("variance", theta)]);
  const slopes = slopesByDifferences((theta) => kriging.moment("mean", theta), maximum.theta, likelihood.objective);
  const corrects = correctsByDefault(options) && !isRobust(solution) && !ownCorrection(request, true)?.isNeedless();
  const satterthwaite = corrects ? satterthwaiteFor(solution) : undefined;
  const [estimate, se, lower, upper] = [0, 1, 2, 3].map(() => new Float64Array(state.length));
  const answers: RowAnswers = { estimate, se, lower, upper, method: new Array(state.length), state };
  const back = isZero(logJacobian) ? (x: number) => x : Math.exp;
  for (const row of state.keys()) {
    const gradient = Float64Array.from(slopes, (slope) => slope[row]);
    const measured: Measured = {
      valuesAt: (theta) => [momentsAt(theta)[0][row]],
      variances: (ofTheta, theta = maximum.theta) => [momentsAt(theta)[1][row] + ofTheta.variance(gradient)],
    };
    const [[value], [own]] = [measured.valuesAt(maximum.theta), measured.variances(covariance)];
    if (!Number.isFinite(value + own)) state[row] ||= stateCode("undefined");
    const isFlat = (direction: Float64Array): boolean =>
      Math.abs(dot(direction, gradient)) > FLAT_SLOPE * Math.sqrt(own);
    if (maximum.flats.some(({ cause, directions }) => cause !== "degenerate" && directions.some(isFlat)))
      state[row] ||= stateCode("aliased");
    const spread =
      momentsAt(maximum.theta)[1][row] > ROUNDING * own ? satterthwaite?.spreadOf(measured, true) : undefined;
    const { centre, variance, df } =
      spread && spread.df > 0 ? spread : { centre: value, variance: own, df: request.reference.df };
    const halfWidth = Math.sqrt(variance) * (spread ? student(df).critical(tailOf(options)) : request.critical);
    [estimate[row], lower[row], upper[row]] = [value, centre - halfWidth, centre + halfWidth].map(back);
    se[row] = Math.sqrt(variance) * (isZero(logJacobian) ? 1 : estimate[row]);
    answers.method[row] = spread ? "satterthwaite" : "delta";
    if (df !== undefined) degreesOfFreedom(answers)[row] = df;
  }
  return answers;
}

export function krigedResponse(
  target: string | undefined,
  { solution, options }: Request,
): { formula: Formula; answer(rows: PredictionRows, request: Request): RowAnswers } {
  const [term, other] = correlatedTerms(solution.likelihood.data.model);
  if (!term || other) refuseUsage("a `conditional` prediction needs a model with one `correlated` statement");
  if (target !== undefined) refuseUsage("a `conditional` prediction is of the response, and takes no target");
  if (!methodTraits[options.method ?? "auto"].fromDelta)
    refuseUsage(`\`${options.method}\` is for functions of the parameters, and a new row's response is not one`);
  const { mean, sd, written, loadings, place } = term.correlation;
  const factors = tyingFactors(term.correlation).flatMap((factor) => factor ?? []);
  const reads = sumOf([mean, sd, ...loadings.map(({ loading }) => loading), ...readInRows([written]), ...factors]);
  return {
    formula: { name: "response", value: reads, range: reals, place, uses: [] },
    answer: (rows, request) => krige(term, reads, rows, request),
  };
}
