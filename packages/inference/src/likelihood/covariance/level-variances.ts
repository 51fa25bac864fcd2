import { dot, type SymmetricMatrix, unitVector } from "@thetahat/autodiff";
import type { Maximum } from "../../optimise/diagnose/maximum.ts";
import type { Covariance } from "./covariance.ts";

/**
 * The diagonal of Σ M Σ at the levels of the largest factor, with no solve for each. Their block of the information A is
 * diagonal, so ΣA = I gives Σ eᵢ = (eᵢ − Z bᵢ) / Aᵢᵢ, where Z is the other columns of Σ and bᵢ the rest of A's column i.
 * Each variance comes with the size of the terms that cancelled in it.
 */
export function levelVariances(
  { iterate, held }: Maximum,
  observed: Covariance,
  products: SymmetricMatrix,
): (position: number) => { net: number; gross: number } {
  const { hessian, jacobian } = iterate;
  const others = [...held.keys()].filter((j) => j >= hessian.lead && !held[j]);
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
