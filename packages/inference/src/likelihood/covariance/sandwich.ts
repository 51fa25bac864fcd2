import { dot, lazy, unitVector } from "@thetahat/autodiff";
import { InputError } from "@thetahat/parser";
import { cached } from "../../base/cached.ts";
import { refuseUsage } from "../../base/options.ts";
import { counted } from "../../base/wording.ts";
import { freePositions, type Maximum } from "../../optimise/diagnose/maximum.ts";
import type { Likelihood } from "../likelihood.ts";
import { type Clusters, clusterCorrection } from "./clusters.ts";
import type { Covariance } from "./covariance.ts";
import type { ScoreProducts } from "./score-products.ts";

/** A robust variance is rounding error below these shares. */
const LEAST = {
  ofObserved: 1e-10, // Of the model-based variance,
  ofUnscaled: 1e-22, // or of that of an objective on an arbitrary scale.
  ofTerms: 1e-15, // Of the terms that cancel in it,
  ofLevelTerms: 1e-13, // which for a factor's level have been through an elimination too.
};

const remedies = {
  row: "give one row for each case and not totals, or use the observed covariance",
  group: "use the observed covariance",
  cluster: "use more clusters, or none",
};

/**
 * The diagonal of Σ M Σ at the levels of the largest factor, with no solve for each. Their block of the information A is
 * diagonal, so ΣA = I gives Σ eᵢ = (eᵢ − Z bᵢ) / Aᵢᵢ, where Z is the other columns of Σ and bᵢ the rest of A's column i.
 * Each variance comes with the size of the terms that cancelled in it.
 */
function levelVariances(
  { iterate, held }: Maximum,
  observed: Covariance,
  products: ScoreProducts,
): (position: number) => { net: number; gross: number } {
  const { hessian, jacobian } = iterate;
  const others = freePositions(held).filter((j) => j >= hessian.lead);
  const columns = others.map((j) => observed.times(unitVector(held.length, j)));
  const mixed = columns.map((column) => products.times(column));
  const inner = columns.map((column) => Float64Array.from(mixed, (other) => dot(column, other)));
  return (i) => {
    const information = (j: number): number => -hessian.get(i, j) / (jacobian[i] * jacobian[j]);
    const b = others.map(information);
    const cross = b.reduce((sum, x, j) => sum + x * mixed[j][i], 0);
    const square = b.reduce((sum, x, j) => (x ? sum + x * dot(b, inner[j]) : sum), 0);
    const scale = information(i) ** -2;
    return { net: scale * (products.diagonal(i) - 2 * cross + square), gross: scale * (products.diagonal(i) + square) };
  };
}

/** Σ (Σ s sᵀ) Σ, with Σ the observed covariance and s the units' scores. */
export function robustCovariance(
  likelihood: Likelihood,
  maximum: Maximum,
  observed: Covariance,
  clusters?: Clusters,
): Covariance {
  const { theta, held } = maximum;
  const { units } = likelihood;
  if ("why" in units)
    refuseUsage(
      `a robust covariance compares independent parts of the data, and ${units.why}`,
      "use the observed covariance",
    );
  const products = units.scoreProducts(theta, clusters);
  const { count } = clusters ?? units;
  const noun = clusters ? "cluster" : units.kind;
  const correction = clusterCorrection(clusters);
  const free = freePositions(held);
  const refuse = (): never => {
    throw new InputError({
      code: "data",
      reason: `a robust covariance measures how independent ${noun}s scatter about the fit, and with ${counted(count, noun)} for ${counted(free.length, "parameter")} they cannot scatter`,
      hint: remedies[noun],
    });
  };
  if (count < 2 || (!clusters && count <= free.length)) refuse();
  // Rows that are fitted exactly have scores of rounding size. A raw objective has no natural scale to compare them on.
  const isScaled = likelihood.data.model.terms.every(
    ({ observation, sampling }) => observation && sampling.value === 1,
  );
  const floor = isScaled ? LEAST.ofObserved : LEAST.ofUnscaled;
  const variance = (gradient: Float64Array): number => {
    const direction = observed.times(gradient);
    const robust = correction * dot(direction, products.times(direction));
    const gross = direction.reduce((sum, x, i) => (x ? sum + x * x * products.diagonal(i) : sum), 0);
    return robust >= Math.max(floor * observed.variance(gradient), LEAST.ofTerms * gross) ? robust : Number.NaN;
  };
  const { lead, pattern } = maximum.iterate.hessian;
  const atLevel = lead && !pattern ? lazy(() => levelVariances(maximum, observed, products)) : undefined;
  const known = new Map<number, number>();
  const measure = (position: number): number => {
    if (!atLevel || position >= lead || held[position]) return variance(unitVector(theta.length, position));
    const { net, gross } = atLevel()(position);
    const least = Math.max(floor * observed.varianceAt(position), LEAST.ofLevelTerms * gross);
    return net >= least ? correction * net : Number.NaN;
  };
  const varianceAt = (position: number): number => cached(known, position, () => measure(position));
  if (free.length && free.toReversed().every((position) => Number.isNaN(varianceAt(position)))) refuse();
  return {
    variance,
    varianceAt,
    times: (gradient) => observed.times(products.times(observed.times(gradient))).map((x) => correction * x),
  };
}
