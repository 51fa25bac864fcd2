/** The outcomes that a term's rows might have had, weighted so that a sum over them is an expectation at the maximum. */
import {
  add,
  type Expr,
  exp,
  type Frame,
  inputsOf,
  mul,
  ONE,
  type Point,
  pnormOp,
  ROW,
  reals,
  stabilise,
  storing,
  sub,
  variable,
  variesByRow,
  ZERO,
} from "@thetahat/autodiff";
import { cached } from "../../base/cached.ts";
import {
  type Applied,
  isDiscrete,
  logCdf,
  logDensity,
  logProbability,
  quantileOf,
  supportOf,
} from "../../distributions/index.ts";
import { wholeEnds } from "../../distributions/support.ts";
import { acrossIn } from "../../model/across/reads.ts";
import { keyOf } from "../../model/prediction/restate.ts";
import { inflatesZero, type Response } from "../../model/responses.ts";
import { evenNormalRule } from "../../numerics/quadrature-rules.ts";
import { ChosenRows } from "./rows.ts";

/** A count's outcomes are taken between the quantiles that leave this much on each side. */
const TAIL = 1e-8;
/** A wide range of counts is thinned to steps of this share of its width, or of the distance to an end of the support. */
const STEP = { ofWidth: 1 / 64, ofDistance: 0.15 };
/** A continuous component's outcomes are its quantiles at even normal scores up to this, which leaves 1e-9 of it. */
const HALF_WIDTH = 6;
/** Thinning leaves an error of about 1e-3 in a row's total probability. Ten times that means that outcomes were missed. */
const MASS_TOLERANCE = 0.01;
/** With more distinct rows than this, the rows' own scatter is as good as its expectation, or the outcomes are too many to hold. */
const MOST_ROWS = { perParameter: 200, inAll: 5e4 };

const level = variable("level", reals, ROW);
/** The probability of an outcome, times the weight of its rows. */
export const outcomeWeight: Expr = variable("probability", reals, ROW);

const componentsOf = (applied: Applied): Applied[] => applied.parts?.flatMap(componentsOf) ?? [applied];

/** For each component: its log density, its quantile at `level` within any truncation, its mass there, and its support. */
export function componentGraphs({ observation: { applied, truncation }, outcome }: Response): Expr[][] {
  return componentsOf(applied).map((part) => {
    const start = truncation && (isDiscrete(part) ? sub(wholeEnds(truncation)[0], 1) : truncation.lo);
    const before = start ? exp(logCdf(part, start)) : ZERO;
    const mass = truncation ? exp(logProbability(part, truncation)) : ONE;
    const { lo, hi } = supportOf(part);
    return [logDensity(part, outcome), quantileOf(part, add(before, mul(level, mass))), mass, lo, hi].map(stabilise);
  });
}

/** One row for each set that has the same distribution, with the set's total weight. */
function distinctRows(
  { term, outcome }: Response,
  density: Expr,
  { frame, space }: Point,
): Map<number, number> | undefined {
  if (!term.perRow) return new Map([[0, frame.scalar(term.weight)]]);
  if (frame.remote) return undefined;
  const read = [...inputsOf([density]), ...acrossIn([density])];
  const keys = read.filter((x) => variesByRow(x) && x !== outcome).map(keyOf);
  const [weights, ...columns] = frame.columns([term.weight, ...keys]);
  const most = Math.min(MOST_ROWS.perParameter * space.size, MOST_ROWS.inAll);
  const [firsts, totals] = [new Map<string, number>(), new Map<number, number>()];
  for (let row = 0; row < frame.rows && totals.size <= most; row++) {
    if (!weights[row]) continue;
    const first = cached(firsts, columns.map((column) => column[row]).join(), () => row);
    totals.set(first, (totals.get(first) ?? 0) + weights[row]);
  }
  return totals.size <= most ? totals : undefined;
}

/** Whole numbers from `first` to `last`, each with how many it stands for by the trapezoid rule. */
function visitCounts(first: number, last: number, [lo, hi]: number[], visit: (y: number, width: number) => void): void {
  if (!(last - first < Number.MAX_SAFE_INTEGER)) return;
  for (let y = first, behind = 1; y <= last; ) {
    const room = Math.min(STEP.ofWidth * (last - first), STEP.ofDistance * Math.min(y - lo, hi - y));
    const ahead = Math.max(1, Math.floor(room));
    visit(y, (behind + ahead) / 2);
    [y, behind] = [y + ahead, ahead];
  }
}

/**
 * A row for each outcome, with `outcomeWeight`, or `undefined` if they are too many or cannot be found. Each component has
 * its own outcomes, and takes the share of their probability that its density is of all the components'.
 */
export function outcomeRows(response: Response, density: Expr, components: Expr[][], fitted: Point): Frame | undefined {
  const { outcome, observation } = response;
  const distinct = distinctRows(response, density, fitted);
  if (!distinct) return undefined;
  const sources = [...distinct.keys()];
  const evaluate = (exprs: Expr[], rows: number[], column: Expr, values: number[]): readonly Float64Array[] =>
    new ChosenRows(fitted.frame, rows, new Map([[column, values]])).run(storing(exprs, false), fitted).stores;
  const [discrete, inflated] = [isDiscrete(observation.applied), inflatesZero(observation.applied)];
  const { points, logWeights } = evenNormalRule(HALF_WIDTH);
  const levels = discrete ? [TAIL, 1 - TAIL] : Array.from(points, (z) => pnormOp.evaluate(z));
  const [rows, outcomes, widths, owners]: number[][] = [[], [], [], []];
  const take = (row: number, y: number, width: number, owner: number): void => {
    if (inflated && y === 0 && owner >= 0) return;
    rows.push(row);
    outcomes.push(y);
    widths.push(width);
    owners.push(owner);
  };
  if (inflated) for (const row of sources) take(row, 0, 1, -1);
  const [repeated, atLevels] = [sources.flatMap((row) => levels.map(() => row)), sources.flatMap(() => levels)];
  components.forEach(([, ...graphs], owner) => {
    const [quantile, mass, lo, hi] = evaluate(graphs, repeated, level, atLevels);
    repeated.forEach((row, i) => {
      const k = i % levels.length;
      if (!discrete) take(row, quantile[i], mass[i] * Math.exp(logWeights[k] - points[k] ** 2 / 2), owner);
      else if (!k) visitCounts(quantile[i], quantile[i + 1], [lo[i], hi[i]], (y, width) => take(row, y, width, owner));
    });
  });
  const [whole, ...parts] = evaluate([density, ...components.map(([own]) => own)], rows, outcome, outcomes);
  const masses = new Map(sources.map((row) => [row, 0]));
  const weights = owners.map((owner, i) => {
    const own = owner >= 0 && discrete ? parts[owner][i] : 0;
    const shared = owner < 0 ? 1 : parts.reduce((sum, part) => sum + Math.exp(part[i] - own), 0);
    const probability = (widths[i] * Math.exp(whole[i])) / shared || 0;
    masses.set(rows[i], (masses.get(rows[i]) as number) + probability);
    return probability * (distinct.get(rows[i]) as number);
  });
  if (![...masses.values()].every((mass) => Math.abs(mass - 1) < MASS_TOLERANCE)) return undefined;
  return new ChosenRows(
    fitted.frame,
    rows,
    new Map([
      [outcome, outcomes],
      [outcomeWeight, weights],
    ]),
  );
}
