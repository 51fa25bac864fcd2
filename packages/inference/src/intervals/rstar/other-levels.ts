/**
 * What a large factor's levels say about the parameters that they share, once each level is at its best. One level moves
 * those parameters by only about a standard error, so a quadratic in their shift δ holds it all, and serves every level.
 */
import { Cholesky, dot, SymmetricMatrix, unitVector } from "@thetahat/autodiff";
import type { Solution } from "../../likelihood/solution.ts";
import { freePositions } from "../../optimise/diagnose/maximum.ts";
import type { TangentModel } from "./adjustment.ts";

/** Each step with the maximum's Hessian gains a factor of about √n. */
const STEPS = 3;
/** The likelihood is too far from quadratic if a shift of a standard error differs from its prediction by this share. */
const MOST_CURVATURE = 0.3;

export type Entries = Pick<SymmetricMatrix, "get">;

/** Adds `sign` times one level's share in the Schur complement, whose rows and columns are the positions from `lead` on. */
export function addLevelShare(shared: number[][], matrix: Entries, lead: number, level: number, sign: number): void {
  const pivot = sign / matrix.get(level, level);
  shared.forEach((row, i) => {
    const share = pivot * matrix.get(lead + i, level);
    for (let j = 0; j < row.length; j++) row[j] += share * matrix.get(level, lead + j);
  });
}

export function schurComplement(matrix: Entries, lead: number, held: Uint8Array): number[][] {
  const places = Array.from(held.subarray(lead), (_, i) => lead + i);
  const shared = places.map((i) => places.map((j) => matrix.get(i, j)));
  for (let level = 0; level < lead; level++) if (!held[level]) addLevelShare(shared, matrix, lead, level, -1);
  return shared;
}

/** The quadratic that is 0 at 0, and agrees with f at each ±eᵢ and eᵢ + eⱼ. */
function quadraticThrough(f: (z: Float64Array) => number, size: number, axes: number[]): (z: Float64Array) => number {
  const [slopes, curvature] = [new Float64Array(size), new SymmetricMatrix(size)];
  const ahead = axes.map((i) => f(unitVector(size, i)));
  axes.forEach((i, k) => {
    const behind = f(new Float64Array(size).with(i, -1));
    slopes[i] = (ahead[k] - behind) / 2;
    curvature.add(i, i, ahead[k] + behind);
    for (let m = 0; m < k; m++)
      curvature.add(i, axes[m], f(unitVector(size, i).with(axes[m], 1)) - ahead[k] - ahead[m]);
  });
  return (z) => dot(z, slopes) + dot(z, curvature.times(z)) / 2;
}

export interface OtherLevels {
  /** The Hessian of ℓ in δ, and in θ. */
  hessian: number[][];
  ofAll: Entries;
  /** The log of Π φ̃ₖₖ / √j̃ₖₖ over the same at the maximum. It is the levels' factor of q, or without φ, of a marginal density. */
  logFactor(shift: Float64Array): number;
}

/** `undefined` if some shared parameter is too poorly determined. */
export function otherLevelsOf({ likelihood, maximum }: Solution, model?: TangentModel): OtherLevels | undefined {
  const { objective, data } = likelihood;
  const { lead, size } = data.layout;
  const { held, theta } = maximum;
  const { jet } = (model ?? maximum).iterate;
  const hessian = schurComplement(jet.hessian, lead, held);
  const sharedHessian = SymmetricMatrix.from(hessian);
  const whole = new Cholesky(jet.hessian, { negate: true, omit: held });
  const shared = new Cholesky(sharedHessian, { negate: true, omit: held.subarray(lead) });
  const standardised = (shift: Float64Array): Float64Array => shared.forward(sharedHessian.times(shift)).map((x) => -x);
  const logProduct = (curvatures: Entries, slopes?: Entries): number => {
    let sum = 0;
    for (let k = 0; k < lead; k++)
      if (!held[k]) sum += Math.log((slopes?.get(k, k) ?? 1) / Math.sqrt(-curvatures.get(k, k)));
    return sum;
  };
  const atMaximum = logProduct(jet.hessian, model?.atMaximum.jacobian);
  // The point is the one whose gradient is the quadratic's, so that a second-order shift, as of a scale, is counted too.
  const logFactorAt = (z: Float64Array): number => {
    const goal = new Float64Array(size);
    goal.set(sharedHessian.times(shared.backward(z.slice())), lead);
    let [at, here] = [theta, jet];
    for (let steps = 0; steps <= STEPS; steps++) {
      const step = whole.solve(here.gradient.map((slope, i) => slope - goal[i]));
      at = at.map((x, i) => x + step[i]);
      here = objective.evaluate(at, steps < STEPS ? 1 : 2);
    }
    const missed = standardised(at.subarray(lead).map((x, i) => x - theta[lead + i])).map((x, i) => x - z[i]);
    if (!(dot(missed, missed) < MOST_CURVATURE ** 2)) return Number.NaN;
    return logProduct(here.hessian, model?.canonical(at).jacobian) - atMaximum;
  };
  const quadratic = quadraticThrough(logFactorAt, size - lead, freePositions(held.subarray(lead)));
  if (!Number.isFinite(quadratic(new Float64Array(size - lead).fill(1)))) return undefined;
  return { hessian, ofAll: jet.hessian, logFactor: (shift) => quadratic(standardised(shift)) };
}
