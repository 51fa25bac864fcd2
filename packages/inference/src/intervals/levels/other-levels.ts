/**
 * What a large factor's levels say about the parameters that they share, once each level is at its best. One level moves
 * those parameters by only about a standard error, so a quadratic in their shift δ holds it all, and serves every level.
 */
import { Cholesky, type Jet, SymmetricMatrix } from "@thetahat/autodiff";
import type { Solution } from "../../likelihood/solution.ts";
import { freePositions } from "../../optimise/diagnose/maximum.ts";
import type { TangentModel } from "../rstar/adjustment.ts";
import { type LevelBlock, type LevelBlocks, ownRows } from "./blocks.ts";
import { entriesAt } from "./restricted.ts";

/** Each step with the maximum's Hessian gains a factor of about √n. */
const STEPS = 3;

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

/** How far the gradient of the base level's rows is from its linear approximation, at some values of the shared parameters. */
function baseDeparture({ likelihood, maximum }: Solution, blocks: LevelBlocks): (at: Float64Array) => Float64Array {
  const { baseRows, gathers, shared } = blocks;
  if (!baseRows.length) return (at) => new Float64Array(at.length);
  const { frame, space } = ownRows(likelihood.data, gathers, baseRows, shared);
  const ofBase = likelihood.target(likelihood.data.model.objective, frame, space);
  const centre = entriesAt(maximum.theta, shared);
  const { gradient, hessian } = ofBase(centre, 2);
  return (at) => {
    const change = hessian.times(at.map((x, i) => x - centre[i]));
    return ofBase(at, 1).gradient.map((slope, i) => slope - gradient[i] - change[i]);
  };
}

/** A part for the levels, and one for the rows of a base level. */
interface Errors {
  levels: number;
  base: number;
}

/** What is found one standard error along an axis of δ: the log factor, and by how many the quadratic misses that point. */
interface AxisPoint extends Errors {
  logFactor: number;
  /** Each block's term of that, at its first position. */
  terms?: Float64Array;
}

/** Where the likelihood ends or levels off that near. */
const UNREACHED: AxisPoint = { logFactor: 0, levels: 1, base: 0 };

export interface OtherLevels {
  /** The Hessian of ℓ in δ, and in θ. */
  hessian: number[][];
  ofAll: Entries;
  /** The length of a shift, in standard errors. */
  distance(shift: Float64Array): number;
  /** In standard errors, how far the quadratic moves a limit of a function, each standard error of which brings this shift. */
  errors(shift: Float64Array): Errors;
  /** The log of Π |φ̃ₖₖ| / √|j̃ₖₖ| over the same at the maximum, for all but the `own` blocks. It is their factor of q, or without φ, of a marginal density. */
  logFactor(shift: Float64Array, own: LevelBlock[]): number;
}

export function otherLevelsOf(solution: Solution, blocks: LevelBlocks, model?: TangentModel): OtherLevels {
  const { likelihood, maximum } = solution;
  const { held, theta } = maximum;
  const { jet } = (model ?? maximum).iterate;
  const { shared: positions } = blocks;
  const hessian = schurComplement(jet.hessian, blocks, held);
  const sharedHessian = SymmetricMatrix.from(hessian);
  const sharedHeld = Uint8Array.from(entriesAt(held, positions));
  const whole = new Cholesky(jet.hessian, { negate: true, omit: held });
  const shared = new Cholesky(sharedHessian, { negate: true, omit: sharedHeld });
  const standardised = (shift: Float64Array): Float64Array => shared.forward(sharedHessian.times(shift)).map((x) => -x);
  const logTerms = (curvatures: Entries, slopes?: Entries): Float64Array => {
    const terms = new Float64Array(theta.length);
    for (const block of blocks.all) {
      const own = freeIn(block, held);
      const information = (-1) ** own.length * eliminate(curvatures, own);
      terms[block.positions[0]] = Math.log((slopes ? eliminate(slopes, own) : 1) / Math.sqrt(information));
    }
    return terms;
  };
  const atMaximum = logTerms(jet.hessian, model?.atMaximum.jacobian);
  const departureAt = baseDeparture(solution, blocks);
  // The point is the one whose gradient is the quadratic's, so that a second-order shift, as of a scale, is counted too.
  const pointAt = (z: Float64Array): AxisPoint => {
    const goal = sharedHessian.times(shared.backward(z.slice()));
    let [at, here, departure]: [Float64Array, Jet, Float64Array] = [theta, jet, new Float64Array(z.length)];
    for (let steps = 0; steps <= STEPS; steps++) {
      const slopes = here.gradient.slice();
      for (const [k, position] of positions.entries()) slopes[position] -= goal[k] + departure[k];
      const step = whole.solve(slopes);
      at = at.map((x, i) => x + step[i]);
      here = likelihood.objective.evaluate(at, steps < STEPS ? 1 : 2);
      departure = departureAt(entriesAt(at, positions));
    }
    const missed = standardised(Float64Array.from(positions, (i) => at[i] - theta[i])).map((x, i) => x - z[i]);
    const [levels, base] = [Math.hypot(...missed), Math.hypot(...shared.forward(departure))];
    if (!(levels < UNREACHED.levels)) return UNREACHED;
    const terms = logTerms(here.hessian, model?.canonical(at).jacobian).map((term, i) => term - atMaximum[i]);
    const logFactor = terms.reduce((sum, term) => sum + term, 0);
    return Number.isFinite(logFactor) ? { logFactor, terms, levels, base } : UNREACHED;
  };
  const axes = freePositions(sharedHeld);
  const points = axes.map((axis) =>
    [1, -1].map((sign) => pointAt(new Float64Array(positions.length).with(axis, sign))),
  );
  const sumOverAxes = (
    shift: Float64Array,
    term: (z: number, ahead: AxisPoint, behind: AxisPoint) => number,
  ): number => {
    const z = standardised(shift);
    return points.reduce((sum, [ahead, behind], k) => sum + term(z[axes[k]], ahead, behind), 0);
  };
  // A miss of m shows a third derivative of 2m. That biases the estimates by m, and moves a profile's limit by about as much.
  const errorOf = (shift: Float64Array, part: keyof Errors): number =>
    sumOverAxes(shift, (z, ahead, behind) => (Math.min(1, Math.abs(z)) * (ahead[part] + behind[part])) / 2);
  return {
    hessian,
    ofAll: jet.hessian,
    distance: (shift) => Math.hypot(...standardised(shift)),
    errors: (shift) => ({ levels: errorOf(shift, "levels"), base: errorOf(shift, "base") }),
    logFactor: (shift, own) =>
      sumOverAxes(shift, (z, ...both) => {
        const [ahead, behind] = both.map(({ logFactor, terms }) =>
          own.reduce((rest, block) => rest - (terms?.[block.positions[0]] ?? 0), logFactor),
        );
        return (z * (ahead - behind + z * (ahead + behind))) / 2;
      }),
  };
}
