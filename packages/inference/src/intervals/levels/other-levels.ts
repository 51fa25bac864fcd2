/**
 * What a large factor's levels say about the parameters that they share, once each level is at its best. One level moves
 * those parameters by only about a standard error, so a quadratic in their shift δ holds it all, and serves every level.
 */
import { Cholesky, dot, SymmetricMatrix } from "@thetahat/autodiff";
import type { Solution } from "../../likelihood/solution.ts";
import { freePositions } from "../../optimise/diagnose/maximum.ts";
import type { TangentModel } from "../rstar/adjustment.ts";
import type { LevelBlock, LevelBlocks } from "./blocks.ts";
import { entriesAt, withEntries } from "./restricted.ts";

/** Each step with the maximum's Hessian gains a factor of about √n. */
const STEPS = 3;
/** The likelihood is too far from quadratic if a shift of a standard error differs from its prediction by this share. */
const MOST_CURVATURE = 0.3;

export type Entries = Pick<SymmetricMatrix, "get">;

/**
 * Adds `sign` times a block's share in the Schur complement, whose rows and columns are the `shared` positions. It gives the
 * block's determinant.
 */
function eliminate(
  matrix: Entries,
  own: number[],
  shared: number[] = [],
  complement: number[][] = [],
  sign = -1,
): number {
  const [positions, count] = [[...own, ...shared], own.length];
  const rows = positions.map((i, r) => positions.map((j, c) => (r < count || c < count ? matrix.get(i, j) : 0)));
  let determinant = 1;
  for (let k = 0; k < count; k++) {
    determinant *= rows[k][k];
    for (let r = k + 1; r < rows.length; r++) {
      const share = rows[r][k] / rows[k][k];
      for (let c = k + 1; c < rows.length; c++) rows[r][c] -= share * rows[k][c];
    }
  }
  complement.forEach((row, r) => {
    for (let c = 0; c < row.length; c++) row[c] -= sign * rows[count + r][count + c];
  });
  return determinant;
}

const freeIn = ({ positions }: LevelBlock, held: Uint8Array): number[] =>
  positions.filter((position) => !held[position]);

/** The shared parameters' part of a matrix, once the blocks' free parameters are eliminated. */
export function schurComplement(matrix: Entries, { all, shared }: LevelBlocks, held: Uint8Array): number[][] {
  const complement = shared.map((i) => shared.map((j) => matrix.get(i, j)));
  for (const block of all) eliminate(matrix, freeIn(block, held), shared, complement);
  return complement;
}

/** Puts back into a Schur complement what some blocks took from it. */
export function restoreBlocks(
  complement: number[][],
  matrix: Entries,
  { all, shared }: Pick<LevelBlocks, "all" | "shared">,
  held: Uint8Array,
): void {
  for (const block of all) eliminate(matrix, freeIn(block, held), shared, complement, 1);
}

/** The quadratic that is 0 at 0, has no cross terms, and agrees with f at each ±eᵢ. */
function quadraticThrough(f: (z: Float64Array) => number, size: number, axes: number[]): (z: Float64Array) => number {
  const values = axes.map((i) => [1, -1].map((sign) => f(new Float64Array(size).with(i, sign))));
  return (z) =>
    values.reduce(
      (sum, [ahead, behind], k) => sum + (z[axes[k]] * (ahead - behind + z[axes[k]] * (ahead + behind))) / 2,
      0,
    );
}

export interface OtherLevels {
  /** The Hessian of ℓ in δ, and in θ. */
  hessian: number[][];
  ofAll: Entries;
  /** The length of a shift, in standard errors. */
  distance(shift: Float64Array): number;
  /** The log of Π |φ̃ₖₖ| / √|j̃ₖₖ| over the same at the maximum. It is the levels' factor of q, or without φ, of a marginal density. */
  logFactor(shift: Float64Array): number;
}

/** `undefined` if some shared parameter is too poorly determined. */
export function otherLevelsOf(
  { likelihood: { objective }, maximum }: Solution,
  blocks: LevelBlocks,
  model?: TangentModel,
): OtherLevels | undefined {
  const { held, theta } = maximum;
  const { jet } = (model ?? maximum).iterate;
  const { shared: positions } = blocks;
  const hessian = schurComplement(jet.hessian, blocks, held);
  const sharedHessian = SymmetricMatrix.from(hessian);
  const sharedHeld = Uint8Array.from(entriesAt(held, positions));
  const whole = new Cholesky(jet.hessian, { negate: true, omit: held });
  const shared = new Cholesky(sharedHessian, { negate: true, omit: sharedHeld });
  const standardised = (shift: Float64Array): Float64Array => shared.forward(sharedHessian.times(shift)).map((x) => -x);
  const free = blocks.all.map((block) => freeIn(block, held));
  const logProduct = (curvatures: Entries, slopes?: Entries): number => {
    let sum = 0;
    for (const own of free) {
      const information = (-1) ** own.length * eliminate(curvatures, own);
      sum += Math.log((slopes ? eliminate(slopes, own) : 1) / Math.sqrt(information));
    }
    return sum;
  };
  const atMaximum = logProduct(jet.hessian, model?.atMaximum.jacobian);
  // The point is the one whose gradient is the quadratic's, so that a second-order shift, as of a scale, is counted too.
  const logFactorAt = (z: Float64Array): number => {
    const goal = withEntries(
      new Float64Array(theta.length),
      positions,
      sharedHessian.times(shared.backward(z.slice())),
    );
    let [at, here] = [theta, jet];
    for (let steps = 0; steps <= STEPS; steps++) {
      const step = whole.solve(here.gradient.map((slope, i) => slope - goal[i]));
      at = at.map((x, i) => x + step[i]);
      here = objective.evaluate(at, steps < STEPS ? 1 : 2);
    }
    const missed = standardised(Float64Array.from(positions, (i) => at[i] - theta[i])).map((x, i) => x - z[i]);
    if (!(dot(missed, missed) < MOST_CURVATURE ** 2)) return Number.NaN;
    return logProduct(here.hessian, model?.canonical(at).jacobian) - atMaximum;
  };
  const quadratic = quadraticThrough(logFactorAt, positions.length, freePositions(sharedHeld));
  if (!Number.isFinite(quadratic(new Float64Array(positions.length).fill(1)))) return undefined;
  const distance = (shift: Float64Array): number => Math.hypot(...standardised(shift));
  return { hessian, ofAll: jet.hessian, distance, logFactor: (shift) => quadratic(standardised(shift)) };
}
