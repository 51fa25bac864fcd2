/** The likelihood of a few levels of a large factor, from their own rows and the shared parameters, at a cost that is free of the rest. */
import { dot, type Expr, SymmetricMatrix } from "@thetahat/autodiff";
import { cached } from "../../base/cached.ts";
import type { Solution } from "../../likelihood/solution.ts";
import type { Maximum } from "../../optimise/diagnose/maximum.ts";
import type { Target } from "../../optimise/objective.ts";
import { entryFunction } from "../functions.ts";
import { flatCauses } from "../obstacles.ts";
import { heldIn, slopesAt } from "../rstar/held.ts";
import { isAliased } from "./aliased.ts";
import { absorbedByLevels } from "./base-level.ts";
import { blocksIn, type LevelBlock, type LevelBlocks, ownRows, separableBlocks } from "./blocks.ts";
import { type Entries, type OtherLevels, otherLevelsOf, restoreBlocks } from "./other-levels.ts";
import { entriesAt, restrictedSolution, withParameters } from "./restricted.ts";

/**
 * The quadratic for the other levels moves a limit by about 1 / levels standard errors. It is used sooner where the whole
 * likelihood is `costly`: where a parameter is held, or several share the factor, so that its Hessians are dense.
 * It takes as many passes for each shared parameter as a level or two would on the whole likelihood.
 */
export const LEAST_LEVELS = { plain: 200, costly: 40, perShared: 4 };
/** The quadratic speaks for the shared parameters only if a function's own levels have at most this share of the levels, and of the information. */
const MOST_SHARE = 0.05;

/** A fit to the rows of some levels, with a quadratic for the others. Its θ holds their parameters, and then the shared ones. */
export interface OwnLevels {
  solution: Solution;
  /** How far the shared parameters are from their estimates, and the same in standard errors. */
  shiftOf(theta: Float64Array): Float64Array;
  distanceOf(theta: Float64Array): number;
  /** The other levels' part of a Schur complement, from a matrix of all the rows and that of the own rows. */
  restOf(complement: number[][], ofAll: Entries, ofOwn: Entries): number[][];
  /** The other levels' log factor. */
  logRest(theta: Float64Array): number;
}

/** The `absorbed` shared parameters may come back from infinity, and bring the base level's rows with them. */
function ownLevels(
  solution: Solution,
  blocks: LevelBlocks,
  others: OtherLevels,
  own: LevelBlock[],
  absorbed: number[] = [],
): OwnLevels | undefined {
  const { likelihood, maximum } = solution;
  const { data } = likelihood;
  const { shared } = blocks;
  const positions = [...own.flatMap((block) => block.positions), ...shared];
  const count = positions.length - shared.length;
  const rows = [...own.flatMap((block) => block.rows), ...(absorbed.length ? blocks.baseRows : [])];
  const { frame, space } = ownRows(data, blocks.gathers, rows, positions);
  const theta = entriesAt(maximum.theta, positions);
  const shiftOf = (at: Float64Array): Float64Array =>
    at.subarray(count).map((x, i) => (maximum.held[shared[i]] ? 0 : x - theta[count + i]));
  const restOf: OwnLevels["restOf"] = (complement, ofAll, ofOwn) => {
    const rest = complement.map((row, i) => row.map((entry, j) => entry - ofOwn.get(count + i, count + j)));
    restoreBlocks(rest, ofAll, { all: own, shared }, maximum.held);
    return rest;
  };
  const ofRows = likelihood.target(data.model.objective, frame, space);
  const fitted = ofRows(theta, 2);
  const hessian = SymmetricMatrix.from(restOf(others.hessian, others.ofAll, fitted.hessian));
  const slopes = fitted.gradient.subarray(count).map((slope) => -slope);
  const evaluate: Target = (at, order) => {
    const [jet, shift] = [ofRows(at, order), shiftOf(at)];
    const bent = hessian.times(shift);
    jet.value += dot(shift, slopes) + dot(shift, bent) / 2;
    if (order > 0) for (let i = 0; i < shift.length; i++) jet.gradient[count + i] += slopes[i] + bent[i];
    if (order > 1)
      hessian.forEach((i, j, entry) => {
        jet.hessian.add(count + i, count + j, entry);
      });
    return jet;
  };
  const restricted = restrictedSolution(solution, {
    positions,
    evaluate,
    frame,
    at: (at, rows = frame) => likelihood.at(at, rows, space),
    target: (expr, rows = frame) => likelihood.target(expr, rows, space),
    place: (whole) => theta.map((x, i) => (i < count || absorbed.includes(positions[i]) ? whole[positions[i]] : x)),
  });
  return (
    restricted && {
      solution: restricted,
      shiftOf,
      distanceOf: (at) => others.distance(shiftOf(at)),
      restOf,
      logRest: (at) => others.logFactor(shiftOf(at)),
    }
  );
}

/** The blocks, if there are enough of them for the quadratic. */
function manyBlocks(solution: Solution): LevelBlocks | undefined {
  const { maximum, observed } = solution;
  const { held, theta, iterate, flats } = maximum;
  const blocks = separableBlocks(solution);
  if (!blocks) return undefined;
  const isCostly = held.includes(1) || !iterate.jet.hessian.lead || blocks.all[0].positions.length > 1;
  const least = isCostly ? LEAST_LEVELS.costly : LEAST_LEVELS.plain;
  const free = blocks.shared.filter((position) => !held[position]);
  if (blocks.all.length < Math.max(least, LEAST_LEVELS.perShared * free.length)) return undefined;
  const diverges = (i: number): boolean =>
    flatCauses(entryFunction(i, solution), solution)(0, theta[i], Math.sqrt(observed.varianceAt(i))) === "divergent";
  return flats.some(({ approach }) => approach) && free.some(diverges) ? undefined : blocks;
}

const knownBlocks = new WeakMap<Maximum, LevelBlocks | false>();
const plainOthers = new WeakMap<Maximum, OtherLevels | false>();

/** The blocks that a function reads, if they are few among many. A function of a divergent base level needs none. */
function fewBlocksIn(expr: Expr, solution: Solution): { blocks: LevelBlocks; own: LevelBlock[] } | undefined {
  const { likelihood, maximum } = solution;
  const blocks = cached(knownBlocks, maximum, () => manyBlocks(solution) ?? false);
  if (!blocks) return undefined;
  const own = blocksIn(expr, likelihood, blocks);
  if (!own || own.length > MOST_SHARE * blocks.all.length) return undefined;
  const isOfBase = (): boolean =>
    absorbedByLevels(solution, blocks).some((position) => slopesAt(expr, solution)[position]);
  return own.length || isOfBase() ? { blocks, own } : undefined;
}

const plainOthersOf = (solution: Solution, blocks: LevelBlocks): OtherLevels | false =>
  cached(plainOthers, solution.maximum, () => otherLevelsOf(solution, blocks) ?? false);

/** Which of the shared parameters are on a boundary or divergent. */
const sharedAtEnds = (solution: Solution, { shared }: LevelBlocks): number[] =>
  [...shared.keys()].filter((k) => solution.maximum.held[shared[k]] && heldIn(solution).positions.includes(shared[k]));

/**
 * For a function of a few levels, where no shared parameter is on a boundary or divergent, and else `undefined`. By default
 * the other levels' factor is that of a marginal posterior.
 */
export function ownLevelsFor(expr: Expr, solution: Solution, othersOf = plainOthersOf): OwnLevels | undefined {
  const few = fewBlocksIn(expr, solution);
  const others = few && !sharedAtEnds(solution, few.blocks).length && othersOf(solution, few.blocks);
  return others ? ownLevels(solution, few.blocks, others, few.own) : undefined;
}

/**
 * The same for a profile, without the shared parameters that are held. Levels that have little to say about one cannot bring it
 * back from its end.
 */
export function levelPartFor(expr: Expr, solution: Solution): Solution | undefined {
  const few = fewBlocksIn(expr, solution);
  const others = few && isAliased(expr, solution) === false && plainOthersOf(solution, few.blocks);
  if (!others) return undefined;
  const { blocks, own } = few;
  const { hessian, ofAll } = others;
  const positions = own.flatMap((block) => block.positions);
  const absorbed = absorbedByLevels(solution, blocks);
  const mayMove = (k: number): boolean =>
    !absorbed.includes(blocks.shared[k]) &&
    positions.some(
      (i) => !(ofAll.get(i, blocks.shared[k]) ** 2 <= MOST_SHARE * Math.abs(ofAll.get(i, i) * hessian[k][k])),
    );
  if (sharedAtEnds(solution, blocks).some(mayMove)) return undefined;
  const part = ownLevels(solution, blocks, others, own, absorbed)?.solution;
  const kept = [...positions, ...blocks.shared].flatMap((i, k) =>
    blocks.at[i] || !solution.maximum.held[i] || absorbed.includes(i) ? k : [],
  );
  return part && kept.length < part.maximum.theta.length ? withParameters(part, kept) : part;
}
