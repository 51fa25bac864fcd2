import { Cholesky, dot } from "@thetahat/autodiff";
import {
  type Iterate,
  informationFactor,
  iterateAt,
  type Target,
  unconstrainedDerivatives,
} from "../../optimise/objective.ts";
import type { Region } from "./region.ts";

/** A point at or near a solution of ∇ℓ = λ∇g, with the quadratic model there, in the unconstrained coordinates. */
export interface ProfilePoint extends Pick<Iterate, "value" | "gradient" | "hessian"> {
  /** ℓ and its derivatives. The point's own value and derivatives are those of g. */
  iterate: Iterate;
  /** The λ that the model was built with. */
  multiplier: number;
  /** The step to the constrained maximum with the same g, its squared length in standard errors, and ℓ after it. */
  correction: Float64Array;
  error: number;
  logLik: number;
  /** dθ/dg along the profile. */
  tangent: Float64Array;
  /** ∇gᵀ (λ Hg − H)⁻¹ ∇g, which at the maximum is the variance of g. */
  variance: number;
  /** λ after the step `correction + change · tangent`. */
  multiplierAfter(change: number): number;
  /** log(‖∇g‖² det H∥) on the parameters as written. H∥ is minus the Lagrangian's Hessian along g = constant. Only its changes are exact. */
  logCurvature(): number;
}

/** log Π dθ/du over the parameters that are not held. */
export const logJacobian = (jacobian: Float64Array): number =>
  jacobian.reduce((sum, slope) => (slope && slope !== 1 ? sum + Math.log(slope) : sum), 0);

/** What the determinants of matrices with the Hessian's pattern are off by, which one that has lost the pattern must share. */
function sharedError(iterate: Iterate, held?: Uint8Array): number {
  const factor = iterate.hessian.pattern && informationFactor(iterate, held);
  return factor ? factor.relativeLogDeterminant() - factor.logDeterminant() : 0;
}

/** ρ ∇g ∇gᵀ makes the Lagrangian concave across the surface too. ρ is tried at these multiples of 1 / var g. */
const PENALTIES = [1e2, 1e5, 1e8];

/** `undefined` where something is not finite, or the Lagrangian is not concave along the surface g = constant. */
export function profilePointAt(
  { objective, held }: Pick<Region, "objective" | "held">,
  target: Target,
  at: Float64Array | Iterate,
  multiplier = 0,
): ProfilePoint | undefined {
  const iterate = at instanceof Float64Array ? iterateAt(objective, at, held) : at;
  const jet = iterate && target(iterate.theta, 2);
  if (!iterate || !jet || !Number.isFinite(jet.value)) return undefined;
  const { gradient, hessian } = unconstrainedDerivatives(objective, iterate.theta, iterate.jacobian, jet);
  const lagrangian = iterate.hessian.clone().addMatrix(hessian, -multiplier);
  const factorise = (): Cholesky => new Cholesky(lagrangian, { negate: true, omit: held, tolerance: 1e-14 });
  let [factor, penalty] = [factorise(), 0];
  for (const multiple of PENALTIES) {
    if (!factor.weak.length) break;
    const rough = gradient.reduce((sum, x, i) => (x ? sum + (x * x) / Math.abs(iterate.hessian.diagonal(i)) : sum), 0);
    if (!(rough > 0 && rough < Infinity)) break;
    penalty += multiple / rough;
    lagrangian.addOuter(gradient, gradient, -multiple / rough / 2);
    factor = factorise();
  }
  if (factor.weak.length) return undefined;
  const [freeStep, response] = [factor.solve(iterate.gradient), factor.solve(gradient)];
  const [freeChange, variance] = [dot(freeStep, gradient), dot(response, gradient)];
  if (!(variance > 0 && variance < Infinity)) return undefined;
  const tangent = response.map((x) => x / variance);
  const correction = freeStep.map((x, i) => x - freeChange * tangent[i]);
  const error = Math.abs(dot(correction, iterate.gradient));
  return {
    iterate,
    value: jet.value,
    gradient,
    hessian,
    multiplier,
    correction,
    error,
    logLik: iterate.value + error / 2,
    tangent,
    variance,
    multiplierAfter: (change) => (freeChange - change) / variance + penalty * change,
    logCurvature: () =>
      factor.relativeLogDeterminant() +
      (lagrangian.pattern ? 0 : sharedError(iterate, held)) +
      Math.log(variance) -
      2 * logJacobian(iterate.jacobian),
  };
}
