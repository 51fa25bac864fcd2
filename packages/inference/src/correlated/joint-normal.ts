/**
 * The log density of a statement's correlated rows: ℓ = −½ Σ (log det V + rᵀ P r) over the groups, with P = V⁻¹.
 * With a = P r, A = a aᵀ, J = ∂r/∂θ and Vₖ = ∂V/∂θₖ,
 *
 *   ℓₖ = −Jₖᵀ a + ½ tr((A − P) Vₖ),
 *   ℓₖₗ = −rₖₗᵀ a + ½ tr((A − P) Vₖₗ) − Jₖᵀ P Jₗ + Jₖᵀ P Vₗ a + Jₗᵀ P Vₖ a + tr(Vₖ P Vₗ (P / 2 − A)).
 *
 * The terms in rₖₗ, Vₖ alone and Vₖₗ are weighted sums over rows or pairs, which the kernels differentiate.
 */

import { Jet, LOG_ROOT_TWO_PI, type Order, stretchProduct, sub, total, zeros } from "@thetahat/autodiff";
import { limits } from "../base/limits.ts";
import { counted, grouped } from "../base/wording.ts";
import type { Likelihood } from "../likelihood/likelihood.ts";
import type { CorrelatedTerm } from "../model/correlation/clause.ts";
import {
  alikeGroups,
  type CorrelatedGroups,
  correlatedGroups,
  type RowPattern,
  triangleSize,
} from "../model/correlation/groups.ts";
import { Batch } from "./batch.ts";
import { type Determinant, determinantOf, factorOf, matrixOf, onPairs } from "./covariances.ts";
import { invertInto, squareTimes, timesSymmetric, transposeInto } from "./dense.ts";
import type { IntegratedCoefficients } from "./restricted.ts";
import { type LocalColumns, localColumns, RowExpression } from "./row-expression.ts";

/** A pattern, with what an evaluation keeps of it. */
interface Block extends RowPattern, LocalColumns {
  batches: Batch[];
  precision: Float64Array;
  /** The entries of θ at `positions` that `precision` is for. It stands while only the mean moves. */
  inverted?: Determinant & { at: number[] };
}

export class JointNormal {
  readonly groups: CorrelatedGroups;
  /** r is the mean less the outcome, so that J holds a linear mean's columns as they are. */
  readonly residual: RowExpression;
  readonly covariance: RowExpression;
  private readonly blocks: Block[];
  private readonly logJacobian: number;
  /** ½ (A − P) in each pair, counting both its entries. */
  private readonly pairWeights: Float64Array;
  /** Matrices as large as the largest group. */
  private readonly scratch: Float64Array[] = [];
  private readonly largest: number;
  /** That of the block whose products Vₖ P are in `scratch`. */
  private multiplied: Block["inverted"];

  /** `near` is a θ at which the residuals are about as small as at the maximum. */
  constructor(
    readonly term: CorrelatedTerm,
    private readonly plain: Likelihood,
    near: Float64Array,
  ) {
    const { frame } = plain.data;
    const { outcome, mean, covariance, logJacobian } = term.correlation;
    this.groups = correlatedGroups(plain.data, term);
    this.residual = new RowExpression(sub(mean, outcome), frame, plain);
    this.covariance = onPairs(covariance, term, plain);
    this.logJacobian = frame.scalar(total(logJacobian, term.active));
    this.pairWeights = new Float64Array(this.covariance.frame.rows);
    const { slopes, isLinear } = this.residual;
    const levels = frame.columns(slopes.flatMap(({ input }) => input.index ?? []));
    this.blocks = this.groups.patterns.map((pattern) => {
      const { groups, size, pairsAt } = pattern;
      const { positions, places } = localColumns(this.covariance.slopes, triangleSize(size), (i) => pairsAt + i);
      if (3 * positions.length * size ** 2 > limits.hessianCells)
        plain.data.model.scope.refuse(
          term.correlation.place,
          `a group of ${counted(size, "row")} whose covariances have ${counted(positions.length, "parameter")} needs more than ${grouped(limits.hessianCells)} numbers at once`,
        );
      const sets = levels.length && groups.length > 1 ? alikeGroups(groups, levels) : [groups];
      const batches = sets.map((alike) => new Batch(alike, slopes));
      return { groups, size, pairsAt, positions, places, batches, precision: zeros(size * size) };
    });
    this.largest = this.blocks.reduce((most, { size }) => Math.max(most, size), 0);
    const columns = isLinear && this.residual.withSlopes(near);
    for (const batch of columns ? this.blocks.flatMap(({ batches }) => batches) : []) {
      batch.fill(columns as Float64Array[]);
      batch.compress(near);
    }
  }

  /** With `coefficients`, those are integrated out, as `IntegratedCoefficients` says. */
  jet(theta: Float64Array, order: Order, coefficients?: IntegratedCoefficients): Jet {
    const jet = new Jet(this.plain.data.layout, order);
    const { residual, covariance, blocks } = this;
    const [values, ...slopes] = order > 1 ? covariance.withSlopes(theta) : [covariance.values(theta)];
    const columns = residual.isLinear ? undefined : residual.withSlopes(theta);
    jet.value = this.logJacobian;
    for (const block of blocks) {
      const { inverted, positions, groups, size } = block;
      const isKnown = inverted?.at.every((x, k) => x === theta[positions[k]]);
      const factor = isKnown ? undefined : factorOf(matrixOf(values, block));
      if (factor?.weak.length) return Object.assign(jet, { value: Number.NaN });
      const { log, noise } = factor ? determinantOf(factor, values, block) : (inverted as Determinant);
      // The noise is taken off, so that it never makes a nearly singular matrix look the best.
      jet.value -= groups.length * (log / 2 + size * LOG_ROOT_TWO_PI + noise);
      jet.noise += groups.length * noise;
      // The value for a single group needs no inverse, which costs several times its factor.
      const isDirect = factor && order === 0 && !coefficients && groups.length === 1;
      if (factor && !isDirect) {
        invertInto(block.precision, factor);
        block.inverted = { log, noise, at: positions.map((position) => theta[position]) };
      }
      for (const batch of block.batches) {
        if (columns) batch.fill(columns);
        else batch.moveTo(theta);
        if (isDirect) {
          jet.value -= factor.forward(batch.firstResiduals()).reduce((sum, x) => sum + x * x, 0) / 2;
          continue;
        }
        batch.solve(block.precision);
        addQuadraticForm(jet, batch, residual.isLinear);
        coefficients?.addInformation(batch);
      }
    }
    if (coefficients) jet.value += coefficients.logIntegral();
    if (order === 0 || !Number.isFinite(jet.value)) return jet;
    for (const block of blocks) {
      const spread = this.spreadOf(block, coefficients);
      this.weighPairs(block, spread);
      if (order < 2) continue;
      addCrossTerms(jet, block, slopes, coefficients);
      this.addTraces(jet, block, slopes, spread, coefficients);
    }
    if (order > 1) coefficients?.addCurvature(jet);
    covariance.addWeighted(jet, this.pairWeights, theta);
    if (columns) residual.addWeighted(jet, this.rowWeights(), theta);
    return jet;
  }

  private matrixAt(slot: number): Float64Array {
    this.scratch[slot] ??= new Float64Array(this.largest ** 2);
    return this.scratch[slot];
  }

  /** Σ A over a pattern's groups. */
  private spreadOf({ size, batches }: Block, coefficients?: IntegratedCoefficients): Float64Array {
    const spread = this.matrixAt(0).fill(0, 0, size * size);
    for (const batch of batches) {
      const { solved, width, depth } = batch;
      const [left, length] = coefficients ? [coefficients.weighted(batch), width * depth] : [solved, depth];
      for (let i = 0; i < size; i++)
        for (let j = 0; j <= i; j++) {
          spread[i * size + j] += stretchProduct(left, i * width * depth, solved, j * width * depth, length);
          spread[j * size + i] = spread[i * size + j];
        }
    }
    return spread;
  }

  private weighPairs({ size, pairsAt, groups, precision }: Block, spread: Float64Array): void {
    for (let i = 0, pair = pairsAt; i < size; i++)
      for (let j = 0, at = i * size; j <= i; j++, at++)
        this.pairWeights[pair++] = (i === j ? 0.5 : 1) * (spread[at] - groups.length * precision[at]);
  }

  /** −a in each row. */
  private rowWeights(): Float64Array {
    const weights = new Float64Array(this.residual.frame.rows);
    for (const { batches } of this.blocks)
      for (const { groups, solved, width, depth } of batches)
        for (const [g, rows] of groups.entries())
          for (let i = 0; i < rows.length; i++) weights[rows[i]] = -solved[i * width * depth + g];
    return weights;
  }

  /** Adds tr(Vₖ P Vₗ Q), for Q = Σ (P / 2 − A), which takes the place of `spread`. */
  private addTraces(
    jet: Jet,
    block: Block,
    slopes: readonly Float64Array[],
    spread: Float64Array,
    coefficients?: IntegratedCoefficients,
  ): void {
    const { size, pairsAt, groups, precision, positions, places, batches } = block;
    const cells = size * size;
    for (let at = 0; at < cells; at++) spread[at] = (groups.length * precision[at]) / 2 - spread[at];
    const matrices = positions.map((_, k) => this.matrixAt(2 + 2 * k).fill(0, 0, cells));
    for (let i = 0, pair = pairsAt, at = 0; i < size; i++)
      for (let j = 0; j <= i; j++, pair++)
        for (let s = 0; s < slopes.length; s++, at++) {
          if (places[at] < 0) continue;
          const matrix = matrices[places[at]];
          matrix[j * size + i] = matrix[i * size + j] += slopes[s][pair];
        }
    const product = this.matrixAt(1);
    for (let k = 0; k < positions.length; k++) {
      const timesPrecision = this.matrixAt(3 + 2 * k);
      if (this.multiplied !== block.inverted) timesSymmetric(timesPrecision, matrices[k], precision, size);
      if (groups.length > 1 || 2 * batches[0].width > size) timesSymmetric(product, matrices[k], spread, size);
      else timesLowRank(product, [matrices[k], timesPrecision], block, coefficients);
      // Vₖ is no longer needed, and makes room for Q Vₖ.
      transposeInto(matrices[k], product, size);
      for (let l = 0; l <= k; l++)
        jet.hessian.add(positions[k], positions[l], stretchProduct(matrices[k], 0, this.scratch[3 + 2 * l], 0, cells));
    }
    this.multiplied = block.inverted;
  }
}

/** Sets `out` to Vₖ P / 2 − Vₖ A for a single group, whose A has a low rank. */
function timesLowRank(
  out: Float64Array,
  [slope, timesPrecision]: readonly Float64Array[],
  { size, batches: [batch] }: Block,
  coefficients?: IntegratedCoefficients,
): void {
  const { solved, width } = batch;
  const [moved, rank] = [zeros(size * width), coefficients ? width : 1];
  squareTimes(moved, slope, coefficients?.weighted(batch) ?? solved, size, width);
  for (let i = 0, at = 0; i < size; i++)
    for (let j = 0; j < size; j++, at++)
      out[at] = timesPrecision[at] / 2 - stretchProduct(moved, i * width, solved, j * width, rank);
}

/** Adds −½ rᵀ P r and −Jᵀ P J. Unless the residuals are linear, their kernel adds the gradient. */
function addQuadraticForm(jet: Jet, batch: Batch, isLinear: boolean): void {
  const { positions } = batch;
  jet.value -= batch.product(0, 0) / 2;
  for (let a = 0; jet.order > 0 && a < positions.length; a++) {
    if (isLinear) jet.gradient[positions[a]] -= batch.product(a + 1, 0);
    for (let b = 0; jet.order > 1 && b <= a; b++)
      jet.hessian.add(positions[a], positions[b], -batch.product(a + 1, b + 1));
  }
}

/** Adds Jᵀ P Vₖ a, and gives `coefficients` Jᵀ P Vₖ P J. */
function addCrossTerms(
  jet: Jet,
  { size, pairsAt, positions, places, batches }: Block,
  slopes: readonly Float64Array[],
  coefficients?: IntegratedCoefficients,
): void {
  for (const batch of batches) {
    const { width } = batch;
    const count = coefficients ? triangleSize(width) : width;
    const [sums, products] = [zeros(positions.length * count), zeros(count)];
    for (let i = 0, pair = pairsAt, at = 0; i < size; i++)
      for (let j = 0; j <= i; j++, pair++) {
        batch.pairProducts(products, i, j);
        for (let s = 0; s < slopes.length; s++, at++) {
          const [slope, from] = [slopes[s][pair], places[at] * count];
          if (from >= 0 && slope !== 0) for (let c = 0; c < count; c++) sums[from + c] += slope * products[c];
        }
      }
    for (const [k, position] of positions.entries()) {
      for (let a = 1; a < width; a++) jet.addCurvature(position, batch.positions[a - 1], sums[k * count + a]);
      coefficients?.addSlopes(position, batch, sums, k * count + width);
    }
  }
}
