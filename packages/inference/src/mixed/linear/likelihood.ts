/**
 * The likelihood of a linear mixed model in closed form, with no pass over the rows and no search for the mode:
 * ℓ = c − n log σ − ½ log det V − r² / 2σ², where r² = (y − Xβ)ᵀ V⁻¹ (y − Xβ). REML takes ½ log det(XᵀV⁻¹X / 2πσ²) more.
 */
import {
  addByGroup,
  Cholesky,
  dot,
  type Expr,
  isVariable,
  Jet,
  LOG_ROOT_TWO_PI,
  type Order,
  Point,
  type Source,
  SymmetricMatrix,
  unitVector,
  zeroVectors,
} from "@thetahat/autodiff";
import type { Dataset } from "../../model/dataset.ts";
import type { RandomEffect } from "../../model/model.ts";
import { type Parameter, referenceOf } from "../../model/parameter.ts";
import { parametersIn } from "../../model/structure.ts";
import { SUM_ERROR, type Target } from "../../optimise/objective.ts";
import type { Grouping } from "../grouping.ts";
import type { Scores } from "../start.ts";
import { type Cells, columnDesign, type Design, gram, leastSquares } from "./design.ts";
import { type Accuracy, IntegratedEffects } from "./effects.ts";
import { type Along, alongWhole, type Derivatives, denseElimination, type Eliminated } from "./elimination.ts";
import { addMultiple } from "./entries.ts";
import { type LinearMixedForm, linearMixedForm, type Product } from "./form.ts";

/** The cost grows as the square of the columns of X, and beyond this many the passes over the rows are no slower. */
const MOST_COLUMNS = 300;
/** The columns times the effects times the relative scales. An evaluation keeps about five times as many numbers. */
const MOST_PRODUCTS = 2e7;
/** r² is a difference of sums of squares. Where those are more than this multiple of it, only the rows give it accurately. */
const MOST_CANCELLATION = 1e4;

/** With so many groups for each coefficient, what REML adds to the Hessian makes no difference to an ascent. */
const GROUPS_A_COEFFICIENT = 20;

/** What multiplies a column of X: a position in θ, or a function of θ. */
type Coefficient = number | Expr;

function coefficientsOf({ layout }: Dataset, fixed: readonly Product[]): Coefficient[] {
  const all = fixed.flatMap(({ scalar, gathered }): Coefficient[] => {
    if (gathered) return [...layout.tableOf(gathered)];
    return [isVariable(scalar) ? layout.positionOf(scalar) : scalar];
  });
  return [...new Set(all)].filter((coefficient) => coefficient !== -1);
}

/** X, with a last column of zeros that is kept for the response. */
function designOf({ layout, frame }: Dataset, fixed: readonly Product[], coefficients: readonly Coefficient[]): Design {
  const width = coefficients.length;
  const columnOf = (coefficient: Coefficient): number =>
    coefficient === -1 ? width + 1 : coefficients.indexOf(coefficient);
  const cells = fixed.map(({ scalar, column, gathered }): Cells => {
    const values = frame.column(column);
    if (!gathered) return { values, at: columnOf(isVariable(scalar) ? layout.positionOf(scalar) : scalar) };
    const [columns, levels] = [layout.tableOf(gathered).map(columnOf), frame.column(gathered.index as Expr)];
    const at = new Int32Array(frame.rows);
    for (let row = 0; row < at.length; row++) at[row] = columns[levels[row]] ?? width + 1;
    return { values, at };
  });
  return { width: width + 1, cells };
}

export class LinearMixedModel {
  readonly effects: IntegratedEffects;
  /** The least-squares coefficients, which the last column holds the residuals of. */
  private readonly origin: Float64Array;
  private readonly residuals: Float64Array;
  private readonly norms: number[];
  private readonly isFullRank: boolean;
  private readonly eliminateCoefficients: ReturnType<typeof denseElimination>;

  /** `undefined` unless the response is normal, and its mean is linear in normal effects. */
  static of(grouping: Grouping): LinearMixedModel | undefined {
    const form = linearMixedForm(grouping.joint);
    if (!form?.random.length) return undefined;
    const coefficients = coefficientsOf(grouping.data, form.fixed);
    const products = (coefficients.length + 1) * grouping.size * form.random.length;
    return coefficients.length > MOST_COLUMNS || products > MOST_PRODUCTS
      ? undefined
      : new LinearMixedModel(grouping, form, coefficients);
  }

  private constructor(
    readonly grouping: Grouping,
    readonly form: LinearMixedForm,
    private readonly coefficients: readonly Coefficient[],
  ) {
    const { frame } = grouping.data;
    const { length } = coefficients;
    const [y] = frame.columns([form.response, ...[...form.fixed, ...form.random].map(({ column }) => column)]);
    const x = designOf(grouping.data, form.fixed, coefficients);
    const squares = gram(x, x);
    const { coefficients: origin, residuals, rank } = leastSquares(x, squares, y);
    const both = { ...x, cells: [...x.cells, { values: residuals, at: length }] };
    for (const [j, product] of gram(columnDesign(residuals), both)[0].entries())
      squares[j][length] = squares[length][j] = product;
    this.origin = origin;
    this.residuals = residuals;
    this.isFullRank = rank === length;
    this.norms = squares.map((row, j) => Math.sqrt(row[j]));
    this.effects = new IntegratedEffects(grouping, form.random, both, squares);
    this.eliminateCoefficients = denseElimination(length, length + 1);
  }

  /** Whether X is the design of just these parameters, which stand nowhere else in the rows and are all determined. */
  canIntegrate(parameters: readonly Parameter[]): boolean {
    const { fixed, random, sigma } = this.form;
    const own = fixed.map(({ scalar, gathered }) => referenceOf(gathered ?? scalar)?.parameter);
    const elsewhere = [sigma, ...random.map(({ scalar }) => scalar)].flatMap(parametersIn);
    return (
      this.isFullRank &&
      own.every((parameter) => parameter && parameters.includes(parameter)) &&
      parameters.every((parameter) => own.includes(parameter) && !elsewhere.includes(parameter))
    );
  }

  /** For starts. The coefficients are taken to be those of least squares. */
  scores(theta: Float64Array, effect: RandomEffect): ReturnType<Scores> {
    const { grouping, form, residuals } = this;
    const { frame, layout } = grouping.data;
    const point = new Point(frame, layout, theta);
    const { memberships, effects } = grouping.levelsOf(effect).groupingFactor;
    const [slopes, curvatures] = zeroVectors(2, grouping.size + 1);
    for (const z of memberships.map(({ standardised }) => standardised[effects.indexOf(effect)])) {
      const [loadings, coordinates] = [new Float64Array(frame.rows), grouping.coordinates.get(z) as Int32Array];
      for (const { scalar, column, gathered } of form.random)
        if (gathered === z) addMultiple(loadings, point.value(scalar), frame.column(column));
      addByGroup(slopes, coordinates, loadings, 1 / point.value(form.sigma), residuals);
      addByGroup(curvatures, coordinates, loadings, 1, loadings);
    }
    return { slopes, curvatures };
  }

  /** `byRows` is the same function by the general method, for the θ at which the cross products lose their digits. */
  target(byRows: () => Target, isRestricted: boolean, accuracy: Accuracy = {}): Target {
    return (theta, order) => this.jet(theta, order, isRestricted, accuracy) ?? byRows()(theta, order);
  }

  /** At one λ: the sum of the log determinants, and [X y]ᵀ V⁻¹ [X y], whole and along a vector. */
  private termsAt(
    scales: Float64Array,
    isRestricted: boolean,
    accuracy: Accuracy,
  ): Pick<Eliminated, "complement"> & { logs: Derivatives<number>; along(weights: Float64Array): Along } {
    const { logDeterminant, complement, along } = this.effects.at(scales, accuracy);
    const fromWhole = (weights: Float64Array): Along => alongWhole(complement, weights);
    if (!isRestricted) return { logs: logDeterminant, complement, along: along ?? fromWhole };
    const ofX = this.eliminateCoefficients(complement, scales.length).logDeterminant;
    const least = GROUPS_A_COEFFICIENT * this.coefficients.length;
    if (!along || !accuracy.isRough || this.grouping.levels.some(({ labels }) => labels.length < least))
      return { logs: (...by) => logDeterminant(...by) + ofX(...by), complement, along: fromWhole };
    return { logs: (...by) => logDeterminant(...by) + (by.length < 2 ? ofX(...by) : 0), complement, along };
  }

  /** The log-likelihood with β and σ at their best for λ, but for a constant. `sigma` is that σ. */
  profiled(theta: Float64Array, order: Order, isRestricted: boolean): { jet: Jet; sigma: number } {
    const { frame, layout } = this.grouping.data;
    frame.control.poll?.();
    const point = new Point(frame, layout, theta);
    const ofScales = this.effects.scales.map((scale) => point.jet(scale, order));
    const scales = Float64Array.from(ofScales, ({ value }) => value);
    const { logs, complement, along } = this.termsAt(scales, isRestricted, { isRough: true });
    const p = this.coefficients.length;
    const rows = Array.from({ length: p + 1 }, (_, i) => complement().subarray(i * (p + 1)));
    const ofX = new Cholesky(SymmetricMatrix.from(rows), { omit: unitVector(p + 1, p) });
    const { product, form } = along(ofX.solve(rows[p]).map((x, j) => (j < p ? -x : 1)));
    const freedom = frame.scalar(this.form.count) - (isRestricted ? p : 0);
    const squares = form();
    // In the second derivative, β follows λ.
    const relative: Derivatives<number> = (...by) =>
      (form(...by) - (by.length === 2 ? 2 * dot(ofX.solve(product(by[0])), product(by[1])) : 0)) / squares;
    const jet = new Jet(layout, order);
    jet.value = -(logs() + freedom * Math.log(squares)) / 2;
    for (const [a, source] of order ? ofScales.entries() : []) {
      jet.addSlope(source, -(logs(a) + freedom * relative(a)) / 2);
      for (let b = 0; order > 1 && b <= a; b++) {
        const curvature = -(logs(a, b) + freedom * (relative(a, b) - relative(a) * relative(b))) / 2;
        jet.addCurvature(source, ofScales[b], (a === b ? 0.5 : 1) * curvature);
      }
    }
    return { jet, sigma: Math.sqrt(squares / freedom) };
  }

  private jet(theta: Float64Array, order: Order, isRestricted: boolean, accuracy: Accuracy): Jet | undefined {
    const { form, coefficients, effects, origin, norms } = this;
    const { frame, layout } = this.grouping.data;
    frame.control.poll?.();
    const point = new Point(frame, layout, theta);
    const sourceOf = (of: Coefficient): Source => (typeof of === "number" ? of : point.jet(of, order));
    const valueAt = (source: Source): number => (typeof source === "number" ? theta[source] : source.value);
    const [ofScales, ofBeta, ofSigma] = [
      effects.scales.map(sourceOf),
      coefficients.map(sourceOf),
      sourceOf(form.sigma),
    ];
    const [p, sigma] = [coefficients.length, valueAt(ofSigma)];
    const scales = Float64Array.from(ofScales, valueAt);
    if (sigma > 0 && !scales.every(Number.isFinite))
      return Object.assign(new Jet(layout, order), { value: Number.NaN });
    const { logs, complement, along } = this.termsAt(scales, isRestricted, accuracy);
    const halfLog: Derivatives<number> = (...by) => logs(...by) / 2;

    // y − Xβ is the columns times these.
    const weights = origin.map((start, j) => (j < p ? start - valueAt(ofBeta[j]) : 1));
    const { product: pulls, form: unscaled } = along(weights);
    const precision = 1 / sigma ** 2;
    const squares: Derivatives<number> = (...by) => precision * unscaled(...by);
    const integrated = isRestricted ? p : 0;
    const freedom = frame.scalar(form.count) - integrated;
    const jet = new Jet(layout, order);
    jet.value =
      frame.scalar(form.constant) +
      integrated * LOG_ROOT_TWO_PI -
      freedom * Math.log(sigma) -
      halfLog() -
      squares() / 2;
    const magnitude = precision * weights.reduce((sum, weight, j) => sum + Math.abs(weight) * norms[j], 0) ** 2;
    if (!Number.isFinite(jet.value) || !(magnitude <= MOST_CANCELLATION * squares())) return undefined;
    jet.noise = Math.max(0, Number.EPSILON * magnitude - SUM_ERROR * squares());
    if (order === 0) return jet;

    for (const [a, source] of ofScales.entries()) jet.addSlope(source, -halfLog(a) - squares(a) / 2);
    for (const [j, source] of ofBeta.entries()) jet.addSlope(source, precision * pulls()[j]);
    jet.addSlope(ofSigma, (squares() - freedom) / sigma);
    if (order === 1) return jet;

    for (const [a, source] of ofScales.entries()) {
      for (let b = 0; b <= a; b++)
        jet.addCurvature(source, ofScales[b], (a === b ? 0.5 : 1) * (-halfLog(a, b) - squares(a, b) / 2));
      for (const [j, other] of ofBeta.entries()) jet.addCurvature(source, other, precision * pulls(a)[j]);
      jet.addCurvature(source, ofSigma, squares(a) / sigma);
    }
    const information = complement();
    for (const [j, source] of ofBeta.entries()) {
      for (let k = 0; k <= j; k++)
        jet.addCurvature(source, ofBeta[k], (j === k ? -0.5 : -1) * precision * information[j * (p + 1) + k]);
      jet.addCurvature(source, ofSigma, (-2 * precision * pulls()[j]) / sigma);
    }
    jet.addCurvature(ofSigma, ofSigma, (precision * (freedom - 3 * squares())) / 2);
    return jet;
  }
}
