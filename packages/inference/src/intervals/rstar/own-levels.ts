/** The likelihood of a few levels of a large factor, from their own rows and the shared parameters, at a cost that is free of the rest. */
import { dot, type Expr, isAggregate, lazy, SymmetricMatrix, stabilise } from "@thetahat/autodiff";
import { cached } from "../../base/cached.ts";
import { observedCovariance } from "../../likelihood/covariance/covariance.ts";
import { type Likelihood, rowDependence } from "../../likelihood/likelihood.ts";
import type { Solution } from "../../likelihood/solution.ts";
import type { Maximum } from "../../optimise/diagnose/maximum.ts";
import { informationFactor, iterateAt, type Target } from "../../optimise/objective.ts";
import { entryFunction } from "../functions.ts";
import { type LevelRows, levelRowsOf, ownRows, parameterInputs } from "../level-rows.ts";
import { flatCauses } from "../obstacles.ts";
import { withHeldFixed } from "./held.ts";
import { addLevelShare, type Entries, type OtherLevels, otherLevelsOf } from "./other-levels.ts";

/** With fewer levels the whole likelihood costs little more, and the quadratic for the others is less exact. */
const LEAST_LEVELS = 200;
/** A quantity that reads more than this share of the levels gains nothing. */
const MOST_SHARE = 0.01;

interface Factor extends LevelRows {
  start(): Float64Array;
}

/** A fit to the rows of some levels, with a quadratic for the others. */
export interface OwnLevels {
  solution: Solution;
  /** How far the shared parameters are from their estimates. */
  shiftOf(theta: Float64Array): Float64Array;
  /** The other levels' part of a Schur complement, from a matrix of all the rows and that of the own rows. */
  restOf(complement: number[][], ofAll: Entries, ofOwn: Entries): number[][];
  /** The other levels' log factor. */
  logRest(theta: Float64Array): number;
}

function onlyLevelsDiverge(solution: Solution): boolean {
  const { maximum, observed, likelihood } = solution;
  const { lead } = likelihood.data.layout;
  const isDetermined = (x: number, k: number): boolean =>
    !flatCauses(entryFunction(lead + k, solution), solution)(0, x, Math.sqrt(observed.varianceAt(lead + k)));
  return maximum.flats.every(({ cause }) => cause === "divergent") && maximum.theta.subarray(lead).every(isDetermined);
}

function largeFactorOf(solution: Solution): Factor | undefined {
  const { likelihood, maximum } = solution;
  const { data, search } = likelihood;
  const { lead, size } = data.layout;
  // The quadratic takes a few passes for each pair of shared parameters.
  if (lead < (size - lead) ** 2 || rowDependence(likelihood) || maximum.smoothed) return undefined;
  // A shared parameter that diverges takes the levels with it.
  if (maximum.flats.some(({ approach }) => approach) && !onlyLevelsDiverge(solution)) return undefined;
  const factor = maximum.iterate.jet.hessian.lead ? levelRowsOf(likelihood) : undefined;
  return factor && { ...factor, start: lazy(() => search.start(0)) };
}

function ownLevels(solution: Solution, factor: Factor, others: OtherLevels, levels: number[]): OwnLevels | undefined {
  const { likelihood, maximum } = solution;
  const { data, objective: whole } = likelihood;
  const { lead } = data.layout;
  const { frame, space } = ownRows(data, factor, levels);
  const count = levels.length;
  const kept = (all: ArrayLike<number>): Float64Array =>
    Float64Array.from({ length: space.size }, (_, i) => all[i < count ? levels[i] : i - count + lead]);
  const [theta, held] = [kept(maximum.theta), Uint8Array.from(kept(maximum.held))];
  const shiftOf = (at: Float64Array): Float64Array =>
    at.subarray(count).map((x, i) => (held[count + i] ? 0 : x - theta[count + i]));
  const restOf: OwnLevels["restOf"] = (complement, ofAll, ofOwn) => {
    const rest = complement.map((row, i) => row.map((entry, j) => entry - ofOwn.get(count + i, count + j)));
    for (const level of levels) if (!maximum.held[level]) addLevelShare(rest, ofAll, lead, level, 1);
    return rest;
  };
  const own = likelihood.target(data.model.objective, frame, space);
  const fitted = own(theta, 2);
  const hessian = SymmetricMatrix.from(restOf(others.hessian, others.ofAll, fitted.hessian));
  const slopes = fitted.gradient.subarray(count).map((slope) => -slope);
  const evaluate: Target = (at, order) => {
    const [jet, shift] = [own(at, order), shiftOf(at)];
    const bent = hessian.times(shift);
    jet.value += dot(shift, slopes) + dot(shift, bent) / 2;
    if (order > 0) for (let i = 0; i < shift.length; i++) jet.gradient[count + i] += slopes[i] + bent[i];
    if (order > 1)
      hessian.forEach((i, j, entry) => {
        jet.hessian.add(count + i, count + j, entry);
      });
    return jet;
  };
  const objective = { lower: kept(whole.lower), upper: kept(whole.upper), evaluate };
  const iterate = iterateAt(objective, theta, held);
  if (!iterate) return undefined;
  const information = informationFactor(iterate, held);
  const fixed = withHeldFixed({ ...maximum, theta, value: iterate.value, iterate, held, factor: information });
  /** The own levels as they are at another point, beside the shared estimates. */
  const beside = (all: Float64Array): Float64Array => kept(all).map((x, i) => (i < count ? x : theta[i]));
  const divergence = maximum.flats.find(({ approach }) => approach);
  const divergent = held.map((flag, i) => (i < count ? flag : 0));
  if (divergence && divergent.includes(1)) {
    const { approach, elsewhere } = divergence;
    fixed.flats = [
      {
        cause: "divergent",
        directions: [Float64Array.from(divergent)],
        approach: approach
          ?.map((point) => beside(point.theta))
          .map((at) => ({ theta: at, value: evaluate(at, 0).value })),
        elsewhere: elsewhere && { ...elsewhere, theta: beside(elsewhere.theta) },
      },
    ];
  }
  const local: Likelihood = {
    ...likelihood,
    objective,
    data: Object.create(data, { layout: { value: space }, frame: { value: frame } }),
    search: { ...likelihood.search, start: () => beside(factor.start()) },
    at: (at, rows = frame) => likelihood.at(at, rows, space),
    target: (expr, rows = frame) => likelihood.target(expr, rows, space),
  };
  const observed = observedCovariance(objective, fixed);
  return {
    solution: { ...solution, likelihood: local, maximum: fixed, observed, covariance: observed },
    shiftOf,
    restOf,
    logRest: (at) => others.logFactor(shiftOf(at)),
  };
}

const factors = new WeakMap<Maximum, Factor | false>();
const plainOthers = new WeakMap<Maximum, OtherLevels | false>();

/**
 * For a function of a few levels, and `undefined` for any other. The only held parameters that it may read are divergent
 * levels. By default the others' factor is that of a marginal posterior.
 */
export function ownLevelsFor(
  expr: Expr,
  solution: Solution,
  othersOf = (): OtherLevels | false => cached(plainOthers, solution.maximum, () => otherLevelsOf(solution) ?? false),
): OwnLevels | undefined {
  const { likelihood, maximum } = solution;
  const { layout } = likelihood.data;
  if (layout.lead < LEAST_LEVELS || maximum.boundaries.length) return undefined;
  const inputs = likelihood.compile(stabilise(expr), parameterInputs);
  if (inputs.some(isAggregate)) return undefined;
  const levels = [...new Set(inputs.map((input) => layout.positionOf(input)))].filter((i) => i >= 0 && i < layout.lead);
  if (!levels.length || levels.length > MOST_SHARE * layout.lead) return undefined;
  const diverges = maximum.flats.some(({ approach }) => approach);
  if (!diverges && levels.some((i) => maximum.held[i])) return undefined;
  const factor = cached(factors, maximum, () => largeFactorOf(solution) ?? false);
  const others = factor && othersOf();
  return others ? ownLevels(solution, factor, others, levels) : undefined;
}
