/** A function of some parameters, with the others following their maximum. */
import { type Cholesky, dot, Jet, type Order } from "@thetahat/autodiff";
import type { Iterate } from "../../optimise/objective.ts";

/** A point at which the followers are at their best, with the factor of the information about them. */
export interface Followed {
  iterate: Iterate;
  factor: Cholesky;
}

/** dθ/dθₖ for each of the positions k. */
export const followingDirections = ({ iterate, factor }: Followed, positions: readonly number[]): Float64Array[] =>
  positions.map((position) => {
    const { jet, jacobian } = iterate;
    const mixed = jacobian.map((slope, i) => slope && slope * jet.hessian.get(i, position));
    return factor
      .solve(mixed)
      .map((x, i) => x * jacobian[i])
      .with(position, 1);
  });

/** The followers' last Newton step is allowed for in the value and the gradient. With no such point the value is NaN. */
export function profiledJet(here: Followed | undefined, positions: readonly number[], order: Order): Jet {
  const jet = new Jet({ size: positions.length, lead: 0 }, order);
  if (!here) return Object.assign(jet, { value: Number.NaN });
  const { value, gradient, jet: whole } = here.iterate;
  jet.value = value + dot(gradient, here.factor.solve(gradient)) / 2;
  jet.noise = whole.noise;
  if (order === 0) return jet;
  for (const [k, direction] of followingDirections(here, positions).entries()) {
    jet.gradient[k] = dot(direction, whole.gradient);
    const column = whole.hessian.times(direction);
    for (let j = 0; order > 1 && j <= k; j++) jet.hessian.add(k, j, column[positions[j]]);
  }
  return jet;
}
