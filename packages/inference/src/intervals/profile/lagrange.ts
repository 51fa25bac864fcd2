/** Newton's method on ∇ℓ = λ∇g, the condition for a maximum of ℓ among the points with the same g. */
import { Cholesky, dot, type SymmetricMatrix } from "@thetahat/autodiff";
import {
  type Iterate,
  iterateAt,
  type Objective,
  type Target,
  unconstrainedDerivatives,
} from "../../optimise/objective.ts";

/** The quadratic model of the constrained maxima near a point, in the unconstrained coordinates. */
export interface Ridge {
  iterate: Iterate;
  /** g at the point, and its derivatives. */
  value: number;
  gradient: Float64Array;
  hessian: SymmetricMatrix;
  /** The step to the ridge that leaves g as it is. */
  across: Float64Array;
  /** The step along the ridge that raises g by 1. */
  along: Float64Array;
  /** λ after the step `across + change · along`. */
  multiplierAfter(change: number): number;
  /** Of −(H − λ Hg) + ρ ∇g ∇gᵀ, where ρ is only there to make it positive definite. */
  factor: Cholesky;
  /** log(‖∇g‖² det H∥), where H∥ is minus the Hessian of the Lagrangian along the surface g = constant. */
  logDeterminant(): number;
}

/** `undefined` where something is not finite, or the Lagrangian is not concave along the surface. */
export function ridgeAt(
  objective: Objective,
  target: Target,
  theta: Float64Array,
  multiplier: number,
  held?: Uint8Array,
  known?: Iterate,
): Ridge | undefined {
  const iterate = known ?? iterateAt(objective, theta, held);
  const jet = iterate && target(theta, 2);
  if (!iterate || !jet || !Number.isFinite(jet.value)) return undefined;
  const { gradient, hessian } = unconstrainedDerivatives(objective, theta, iterate.jacobian, jet);
  const lagrangian = iterate.hessian.clone().addMatrix(hessian, -multiplier);
  const factorise = (): Cholesky => new Cholesky(lagrangian, { negate: true, omit: held, tolerance: 1e-14 });
  let factor = factorise();
  let stiffness = 0;
  if (factor.weak.length) {
    const reach = gradient.reduce((sum, x, i) => (x ? sum + (x * x) / Math.abs(iterate.hessian.diagonal(i)) : sum), 0);
    // At an inflection the diagonal is nearly 0, and says too little of how stiff it must be.
    for (let more = 100 / reach; factor.weak.length && more < 1e9 / reach; more *= 1e3) {
      stiffness += more;
      lagrangian.addOuter(gradient, gradient, -more / 2);
      factor = factorise();
    }
    if (factor.weak.length) return undefined;
  }
  const [free, response] = [factor.solve(iterate.gradient), factor.solve(gradient)];
  const compliance = dot(response, gradient);
  if (!(compliance > 0 && compliance < Infinity)) return undefined;
  const drift = dot(free, gradient);
  const along = response.map((x) => x / compliance);
  return {
    iterate,
    value: jet.value,
    gradient,
    hessian,
    along,
    across: free.map((x, i) => x - drift * along[i]),
    multiplierAfter: (change) => (drift - change) / compliance + stiffness * change,
    factor,
    logDeterminant: () => factor.logDeterminant() + Math.log(compliance),
  };
}

export const stepOn = ({ across, along }: Ridge, change: number): Float64Array =>
  across.map((x, i) => x + change * along[i]);

/** g after a step, to second order. */
export const valueAfter = ({ value, gradient, hessian }: Ridge, step: Float64Array): number =>
  value + dot(step, gradient) + 0.5 * dot(step, hessian.times(step));
