/**
 * Laplace's approximation, L(θ) = h(θ, ẑ) − ½ log det H, with its exact gradient and Hessian.
 *
 * With M = H⁻¹ and a = H⁻¹ ∇z ½ tr(M h_zz) held fixed, the surrogate S = h + ½ tr(M h_zz) + aᵀh_z is stationary in z,
 * so L′ = S_θ. With J = dẑ/dθ, L″ = [I; J]ᵀ S″ [I; J] + ½ tr(H⁻¹ Ḣ H⁻¹ Ḣ).
 */
import { Jet, type Order } from "@thetahat/autodiff";
import type { State } from "./grouped-sum.ts";
import type { Integrand } from "./integrand.ts";
import type { Mode } from "./mode.ts";

/** A way to integrate over z, given its mode. */
export interface Integrator {
  jet(mode: Mode, order: Order): Jet;
  /** For each parameter, the derivative of each component's log integral. */
  scores(mode: Mode): Float64Array[];
}

export const totalOf = (values: Float64Array): number => values.reduce((sum, x) => sum + x, 0);

/** `rest` is the gradient in z of the rest of the surrogate. */
export function surrogateAt(
  integrand: Integrand,
  { point, effects, factor }: Mode,
  shares: Float64Array,
  multipliers: Float64Array,
  rest?: Float64Array,
): State {
  const leverage = integrand.gradientInEffects("leverage", { point, effects, multipliers });
  const adjoints = factor.solve(rest ? leverage.map((x, i) => x + rest[i]) : leverage);
  return { point, effects, shares, multipliers, adjoints };
}

const allShares = ({ grouping }: Integrand): Float64Array => new Float64Array(grouping.components + 1).fill(1);

/** `approximateHessian` saves most of the Hessian's cost for crossed effects, and leaves it good enough for an ascent. */
export function laplace(integrand: Integrand, approximateHessian = false): Integrator {
  const surrogate = (mode: Mode): State => surrogateAt(integrand, mode, allShares(integrand), mode.factor.inverse());
  return {
    scores: (mode) => integrand.slopes("surrogate value", surrogate(mode)),
    jet(mode, order) {
      const { factor, point, values } = mode;
      const jet = new Jet(point.space, order);
      if (order > 0) integrand.addDerivatives("surrogate", surrogate(mode), order > 1 ? mode.sensitivities() : [], jet);
      if (order > 1) {
        const { size } = point.space;
        const traces = approximateHessian
          ? factor.diagonalProducts(integrand.slopes("diagonal", mode, mode.sensitivities()))
          : factor.traceProducts(integrand.slopes("curvature", mode, mode.sensitivities()));
        for (let i = 0; i < size; i++) for (let j = 0; j <= i; j++) jet.hessian.add(i, j, traces[i * size + j] / 2);
      }
      jet.value = factor.weak.length ? Number.NaN : totalOf(values) - factor.logDeterminant() / 2;
      return jet;
    },
  };
}

/** h(θ, ẑ) alone. */
export function jetAtMode(integrand: Integrand, mode: Mode, order: Order): Jet {
  const { point, effects, values } = mode;
  const jet = new Jet(point.space, order);
  const state = { point, effects, shares: allShares(integrand) };
  if (order > 0) integrand.addDerivatives("weighted", state, order > 1 ? mode.sensitivities() : [], jet);
  jet.value = totalOf(values);
  return jet;
}
