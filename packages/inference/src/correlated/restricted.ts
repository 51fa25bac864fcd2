/**
 * REML for correlated rows. The log-likelihood is quadratic in the coefficients, with the information M = Σ Xᵀ P X, so
 * integrating them out adds f = −½ log det(M / 2π). They stay in θ, where their maximum and curvature are those of GLS.
 */
import {
  Cholesky,
  DenseCholesky,
  Jet,
  LOG_ROOT_TWO_PI,
  SymmetricMatrix,
  stretchProduct,
  unitVector,
  zeros,
} from "@thetahat/autodiff";
import { cached } from "../base/cached.ts";
import type { Dataset } from "../model/dataset.ts";
import type { Parameter } from "../model/parameter.ts";
import { PIVOT } from "../optimise/diagnose/maximum.ts";
import type { Target } from "../optimise/objective.ts";
import type { Batch } from "./batch.ts";
import { invertInto, timesSymmetric, transposeInto } from "./dense.ts";

/**
 * f in one evaluation of a `JointNormal` whose X is fixed. With C = M⁻¹ and Sₖ = Σ Xᵀ P Vₖ P X, its derivatives are those
 * that P X C Xᵀ P adds to A, and ½ tr(C Sₖ C Sₗ).
 */
export class IntegratedCoefficients {
  private readonly count: number;
  private readonly information: SymmetricMatrix;
  private readonly inverse: Float64Array;
  private readonly slopes = new Map<number, Float64Array>();

  /** `places` has each coefficient's place in M by its position in θ, and −1 at the other positions. */
  constructor(private readonly places: Int32Array) {
    this.count = places.reduce((count, place) => count + +(place >= 0), 0);
    this.information = new SymmetricMatrix(this.count);
    this.inverse = zeros(this.count ** 2);
  }

  addInformation(batch: Batch): void {
    const { positions } = batch;
    for (let a = 0; a < positions.length; a++)
      for (let b = 0; b <= a; b++) {
        const [i, j] = [this.places[positions[a]], this.places[positions[b]]];
        if (i >= 0 && j >= 0) this.information.add(i, j, batch.product(a + 1, b + 1));
      }
  }

  /** f, once all the information is added. A coefficient that the others make redundant is left out. */
  logIntegral(): number {
    const factor = new DenseCholesky(this.information, { tolerance: PIVOT.linear });
    invertInto(this.inverse, factor);
    return (this.count - factor.weak.length) * LOG_ROOT_TWO_PI - factor.logDeterminant() / 2;
  }

  /** [a, P X C], in the layout of the batch. */
  weighted({ positions, solved, width, depth }: Batch): Float64Array {
    const { places, inverse, count } = this;
    const weighted = zeros(solved.length);
    for (let a = 0; a < width; a++)
      for (let b = 0; b < width; b++) {
        const i = a ? places[positions[a - 1]] : -1;
        const j = b ? places[positions[b - 1]] : -1;
        const entry = i >= 0 && j >= 0 ? inverse[i * count + j] : +(a + b === 0);
        for (let at = 0; entry !== 0 && at < solved.length; at += width * depth)
          for (let g = at; g < at + depth; g++) weighted[g + a * depth] += entry * solved[g + b * depth];
      }
    return weighted;
  }

  /** Adds a batch's part of Sₖ, whose upper triangle starts at `from`. */
  addSlopes(k: number, { positions }: Batch, entries: Float64Array, from: number): void {
    const { places, count } = this;
    const slope = cached(this.slopes, k, () => zeros(count ** 2));
    for (let a = 0, at = from; a < positions.length; a++)
      for (let b = a; b < positions.length; b++, at++) {
        const [i, j] = [places[positions[a]], places[positions[b]]];
        if (i >= 0 && j >= 0) slope[j * count + i] = slope[i * count + j] += entries[at];
      }
  }

  addCurvature(jet: Jet): void {
    const { count, inverse } = this;
    const products = [...this.slopes].map(([position, slope]) => {
      const product = zeros(count * count);
      timesSymmetric(product, slope, inverse, count);
      const transposed = zeros(count * count);
      transposeInto(transposed, product, count);
      return { position, product, transposed };
    });
    for (const [k, { position, product }] of products.entries())
      for (const other of products.slice(0, k + 1))
        jet.hessian.add(position, other.position, stretchProduct(product, 0, other.transposed, 0, count * count) / 2);
  }
}

/**
 * ℓ + f for any ℓ that is quadratic in the coefficients, as it is where X depends on other parameters. The differences of
 * a quadratic are exact, so those of ℓ's jets along the columns K of a root of C give the derivatives of Kᵀ M K.
 * A `step` of √rows standard errors changes ℓ by about its own size, which keeps rounding small.
 */
export function restrictedByDifferences(logLik: Target, places: Int32Array, step: number): Target {
  const omit = places.map((place) => +(place < 0));
  return (theta, order) => {
    const centre = logLik(theta, 2);
    const factor = new Cholesky(centre.hessian, { negate: true, omit, tolerance: PIVOT.linear });
    const roots = [...theta.keys()].flatMap((i) => (omit[i] ? [] : [factor.backward(unitVector(theta.length, i))]));
    const jet = new Jet(centre.hessian, order);
    jet.value = factor.weak.length
      ? Number.NaN
      : centre.value + roots.length * LOG_ROOT_TWO_PI - factor.logDeterminant() / 2;
    if (order === 0 || !Number.isFinite(jet.value)) return jet;
    jet.addSlope(centre, 1 - roots.length / step ** 2);
    for (const root of roots) {
      const sides = [step, -step].map((length) =>
        logLik(
          theta.map((x, i) => x + length * root[i]),
          order,
        ),
      );
      for (const side of sides) jet.addSlope(side, 0.5 / step ** 2);
      for (const other of order > 1 ? roots : []) {
        const [up, down] = sides.map(({ hessian }) => hessian.times(other));
        const slopes = up.map((x, i) => (omit[i] ? (x - down[i]) / (2 * step) : 0));
        jet.hessian.addOuter(slopes, slopes, 0.25);
      }
    }
    return jet;
  };
}

/** The places that `IntegratedCoefficients` takes. */
export function coefficientPlaces({ layout }: Dataset, coefficients: readonly Parameter[]): Int32Array {
  const places = new Int32Array(layout.size).fill(-1);
  const own = layout.coordinates.filter(({ parameter }) => coefficients.includes(parameter));
  for (const [place, { position }] of own.entries()) places[position] = place;
  return places;
}
