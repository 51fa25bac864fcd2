/** The best values of a normal regression's coefficients and sd, given its other parameters, from the derivatives at one point. */
import { Cholesky, type Jet } from "@thetahat/autodiff";
import type { Bounds } from "./objective.ts";

/** What `projected` marks a parameter with, if not with 0. */
export const PROJECTED = { coefficient: 1, sd: 2 };

/** With less of its column left than this, a coefficient's step would be rounding error. */
const PIVOT = 1e-12;

/**
 * With Q = Σ (residual / σ)², the objective is −n log σ − Q / 2. So one Newton step finds the coefficients, the first two
 * derivatives in σ give Q and n, and the cross derivatives what the step takes off Q. It is exact with one sd and no prior.
 * `isSingular` says that a coefficient was left as it is.
 */
export function projectedPoint(
  { lower, upper }: Bounds,
  theta: Float64Array,
  { gradient, hessian }: Jet,
  projected: Uint8Array,
  held: Uint8Array,
): { theta: Float64Array; isSingular: boolean } {
  const omit = held.slice();
  for (let i = 0; i < omit.length; i++) if (projected[i] === PROJECTED.sd) omit[i] = 1;
  const factor = new Cholesky(hessian, { negate: true, omit, tolerance: PIVOT });
  const step = factor.solve(gradient);
  const isInside = (x: number, i: number): boolean => x > lower[i] && x < upper[i];
  for (let i = 0; i < step.length; i++) if (step[i] !== 0 && !isInside(theta[i] + step[i], i)) step.fill(0);
  const crossed = hessian.times(step);
  const next = theta.slice();
  for (let i = 0; i < next.length; i++) {
    next[i] += step[i];
    if (projected[i] !== PROJECTED.sd || held[i]) continue;
    const slope = theta[i] * gradient[i];
    const squares = -(slope + theta[i] ** 2 * hessian.diagonal(i)) / 2;
    const sd = theta[i] * Math.sqrt((squares + (theta[i] * crossed[i]) / 2) / (squares - slope));
    if (isInside(sd, i)) next[i] = sd;
  }
  return { theta: next, isSingular: factor.weak.length > 0 };
}
