/** The likelihood of a few levels of a large factor, from their own rows and the shared parameters, at a cost that is free of the rest. */
import { dot, type Expr, SymmetricMatrix } from "@thetahat/autodiff";
import { cached } from "../../base/cached.ts";
import type { Solution } from "../../likelihood/solution.ts";
import { bisect } from "../../numerics/roots.ts";
import type { Maximum } from "../../optimise/diagnose/maximum.ts";
import type { Target } from "../../optimise/objective.ts";
import { entryFunction } from "../functions.ts";
import { flatCauses } from "../obstacles.ts";
import { heldIn, slopesAt } from "../rstar/held.ts";
import { isAliased } from "./aliased.ts";
import { absorbedByLevels } from "./base-level.ts";
import { blocksIn, type LevelBlock, type LevelBlocks, ownRows, separableBlocks } from "./blocks.ts";
import { type Entries, type OtherLevels, otherLevelsOf, restoreBlocks } from "./other-levels.ts";
import { awayFromEnds, entriesAt, restrictedSolution, withParameters } from "./restricted.ts";

/**
 * The quadratic for the other levels moves a limit by about 1 / levels standard errors. It is used sooner where the whole
 * likelihood is `costly`: where a parameter is held, or several share the factor, so that its Hessians are dense.
 * It takes as many passes for each shared parameter as a level or two would on the whole likelihood.
 */
export const LEAST_LEVELS = { plain: 200, costly: 40, perShared: 4 };
/** The quadratic speaks for the shared parameters only if a function's own levels have at most this share of the levels, and of the information. */
const MOST_SHARE = 0.05;
/** The most that the quadratic may move a limit, in standard errors: a third of what the default allows the delta method. */
export const MOST_ERROR = 0.03;
/** A level is watched leaving its end where the log-likelihood has fallen by this much, found to this share of the way inside. */
const LEAVING = { fall: 1, tolerance: 1 / 32 };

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

/** A function's own blocks, and whether the base level's rows come with them. */
interface Part {
  blocks: LevelBlocks;
  own: LevelBlock[];
  hasBase?: boolean;
  /** The shared parameters that may come back from infinity. */
  absorbed?: number[];
}

function fitOf(
  solution: Solution,
  others: OtherLevels,
  { blocks, own, hasBase, absorbed = [] }: Part,
): OwnLevels | undefined {
  const { likelihood, maximum } = solution;
  const { data } = likelihood;
  const { shared } = blocks;
  const positions = [...own.flatMap((block) => block.positions), ...shared];
  const count = positions.length - shared.length;
  const rows = [...own.flatMap((block) => block.rows), ...(hasBase ? blocks.baseRows : [])];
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
      logRest: (at) => others.logFactor(shiftOf(at), own),
    }
  );
}

/**
 * The gradients that pull the shared parameters at a function's limits, per standard error: its own, and that of any levels at an
 * end as they leave it. Those fall by z² / 2, about z, with a gradient in proportion.
 */
function pullsOn(expr: Expr, solution: Solution, count: number): Float64Array[] {
  const { likelihood, maximum, observed } = solution;
  const slopes = slopesAt(expr, solution);
  const se = Math.sqrt(observed.variance(slopes));
  const pulls = [slopes.map((slope) => slope / se || 0)];
  if (maximum.held.subarray(0, count).includes(1)) {
    const [{ theta, held }, { evaluate }, inside] = [maximum, likelihood.objective, awayFromEnds(maximum)];
    const pointAt = (share: number): Float64Array =>
      theta.map((x, i) => (i < count && held[i] ? x + share * (inside[i] - x) : x));
    const fallAt = (share: number): number => maximum.value - evaluate(pointAt(share), 0).value;
    const [, share] = bisect((x) => !(fallAt(x) < LEAVING.fall), [0, 1], LEAVING.tolerance);
    const fall = fallAt(share);
    pulls.push(evaluate(pointAt(share), 1).gradient.map((slope) => slope / fall));
  }
  return pulls.filter((pull) => pull.every(Number.isFinite));
}

/** With the base level's rows too if the quadratic is not good enough for them, and `undefined` if it is not for the other levels. */
function ownLevels(expr: Expr, solution: Solution, others: OtherLevels, part: Part): OwnLevels | undefined {
  const own = fitOf(solution, others, part);
  if (!own) return undefined;
  const { maximum, observed } = own.solution;
  const errors = pullsOn(expr, own.solution, maximum.theta.length - part.blocks.shared.length).map((pull) =>
    others.errors(own.shiftOf(observed.times(pull).map((x, i) => x + maximum.theta[i]))),
  );
  if (!errors.every(({ levels }) => levels <= MOST_ERROR)) return undefined;
  const suffices = part.hasBase || errors.every(({ levels, base }) => levels + base <= MOST_ERROR);
  return suffices ? own : fitOf(solution, others, { ...part, hasBase: true });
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
const plainOthers = new WeakMap<Maximum, OtherLevels>();

/** The blocks that a function reads, if they are few among many. A function of a divergent base level needs none. */
function fewBlocksIn(expr: Expr, solution: Solution): Part | undefined {
  const { likelihood, maximum } = solution;
  const blocks = cached(knownBlocks, maximum, () => manyBlocks(solution) ?? false);
  if (!blocks) return undefined;
  const own = blocksIn(expr, likelihood, blocks);
  if (!own || own.length > MOST_SHARE * blocks.all.length) return undefined;
  const isOfBase = (): boolean =>
    absorbedByLevels(solution, blocks).some((position) => slopesAt(expr, solution)[position]);
  return own.length || isOfBase() ? { blocks, own } : undefined;
}

const plainOthersOf = (solution: Solution, blocks: LevelBlocks): OtherLevels =>
  cached(plainOthers, solution.maximum, () => otherLevelsOf(solution, blocks));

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
  return others ? ownLevels(expr, solution, others, few) : undefined;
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
  const part = ownLevels(expr, solution, others, { ...few, absorbed, hasBase: absorbed.length > 0 })?.solution;
  const kept = [...positions, ...blocks.shared].flatMap((i, k) =>
    blocks.at[i] || !solution.maximum.held[i] || absorbed.includes(i) ? k : [],
  );
  return part && kept.length < part.maximum.theta.length ? withParameters(part, kept) : part;
}
