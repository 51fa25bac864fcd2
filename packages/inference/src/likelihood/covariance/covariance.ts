import type { Maximum } from "../../optimise/diagnose/maximum.ts";
import { type Bounds, jacobianAt } from "../../optimise/objective.ts";

/** The covariance Σ of θ̂. A held parameter has none. */
export interface Covariance {
  /** G Σ Gᵀ. NaN where the data cannot measure it. */
  variance(gradient: Float64Array): number;
  /** Σ Gᵀ */
  times(gradient: Float64Array): Float64Array;
  /** The variance of one entry of θ̂. */
  varianceAt(position: number): number;
}

/** The inverse of minus the Hessian, from its factor in the unconstrained coordinates. */
export function observedCovariance(
  bounds: Bounds,
  { factor, theta, held }: Pick<Maximum, "factor" | "theta" | "held">,
): Covariance {
  const slopes = jacobianAt(bounds, theta, held);
  const local = (vector: Float64Array): Float64Array => vector.map((x, i) => (held[i] ? 0 : x * slopes[i]));
  return {
    variance: (gradient) => factor.inverseForm(local(gradient)),
    times: (gradient) => local(factor.solve(local(gradient))),
    varianceAt: (position) => factor.inverseAt(position) * slopes[position] ** 2,
  };
}
