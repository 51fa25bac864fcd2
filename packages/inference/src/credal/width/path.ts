import { derivative, isZero } from "@thetahat/autodiff";
import type { Fitter } from "../outer/fitter.ts";
import { type Fit, hasMaximum, penaltyOf } from "../outer/resolve.ts";
import type { CredalProblem } from "../problem/problem.ts";
import type { ConditionalPath } from "./conditional-path.ts";

/** The fit at one width, with the shared parameters free. What has no value is `null`. */
export interface PathPoint {
  width: number;
  lower: number | null;
  upper: number | null;
  logLik: number | null;
  /** The slope of the log-likelihood in the width: the penalty that would choose this width. */
  penalty: number | null;
}

export interface CredalPath {
  /** Whether the points are all the knots, between which both ends are exactly linear in the width. */
  exact: boolean;
  points: PathPoint[];
}

/** With shared parameters, each knot costs a few fits. */
const MOST_ROWS_WITH_KNOTS = 300;
/** In spreads: an end this near a chord is on it, as far as a fit can tell. */
const LINEAR_TOLERANCE = 1e-9;
/** Tangents that cross nearer than this to an end of a stretch would not shorten it, so it is halved. */
const LEAST_SHARE = 1e-7;

/** The log-likelihood without the priors. */
export function logLikOf({ value, ends }: Fit, problem: CredalProblem): number {
  const { logPrior } = problem.data.model;
  return isZero(logPrior) ? value : value - problem.likelihood.target(logPrior)(ends.slice(0, problem.size), 0).value;
}

export function pointAt(fitter: Fitter, width: number): PathPoint {
  const fit = fitter.at(width);
  if (!hasMaximum(fit)) return { width, lower: null, upper: null, logLik: null, penalty: null };
  return { width, ...fitter.limits(fit), logLik: logLikOf(fit, fitter.problem), penalty: penaltyOf(fit) };
}

export function pointsAlong(fitter: Fitter, widths: readonly number[]): PathPoint[] {
  return widths.map((width, j) => {
    fitter.problem.watch.enter("following the path", j / widths.length);
    return pointAt(fitter, width);
  });
}

/** Whether each unit's log-likelihood is made of parabolas, as a normal mean's and Huber's are. */
const mayBeLinear = ({ term, concave, all }: CredalProblem): boolean =>
  concave && all.frame.rows <= MOST_ROWS_WITH_KNOTS && isZero(derivative(term.outputs[2], term.values[0]));

/**
 * The first and the last of the points' widths with every knot between them, found where the tangents of neighbouring
 * fits cross. `undefined` if the lower end turns out not to be piecewise linear.
 */
function knotsAmong(fitter: Fitter, points: readonly PathPoint[]): number[] | undefined {
  const { axes, all } = fitter.problem;
  const tolerance = LINEAR_TOLERANCE * axes[0].spread;
  const lowerAt = (width: number): number => pointAt(fitter, width).lower ?? Number.NaN;
  // At a knot the tangent could be that of either side, so it is taken a little way towards the other width.
  const nudge = 1000 * tolerance;
  const slopeFrom = (from: number, to: number): number =>
    fitter.at(from + Math.sign(to - from) * nudge).tangent[axes[0].lower];
  const isOnChord = (a: number, x: number, b: number): boolean =>
    Math.abs(lowerAt(a) + ((lowerAt(b) - lowerAt(a)) * (x - a)) / (b - a) - lowerAt(x)) <= tolerance;
  let budget = 200 + 12 * all.frame.rows;
  const between = (a: number, b: number): number[] => {
    if (b - a < 4 * nudge || budget-- < 0) return [];
    const [first, last, chord] = [slopeFrom(a, b), slopeFrom(b, a), (lowerAt(b) - lowerAt(a)) / (b - a)];
    if ([first, last].every((slope) => Math.abs(slope - chord) * (b - a) <= tolerance)) return [];
    const share = (chord - last) / (first - last);
    const x = a + (b - a) * (Math.min(share, 1 - share) > LEAST_SHARE ? share : 0.5);
    return [...between(a, x), x, ...between(x, b)];
  };
  // Once the units use less than the width, the last knot is the width that they do use.
  const used = points.flatMap(({ width, lower, upper }) =>
    lower === null || upper === null ? [] : [Math.min(width, upper - lower)],
  );
  const distinct = used.filter((width, j) => !(width - used[j - 1] <= tolerance));
  const widths = distinct.flatMap((width, j) => (j ? [...between(distinct[j - 1], width), width] : [width]));
  if (budget < 0 || widths.length < 2) return undefined;
  const knots = [widths[0]];
  for (let j = 1; j < widths.length; j++)
    if (j === widths.length - 1 || !isOnChord(knots[knots.length - 1], widths[j], widths[j + 1])) knots.push(widths[j]);
  return knots;
}

export function pathOf(fitter: Fitter, conditional: ConditionalPath): CredalPath {
  const { knots } = conditional;
  const { problem } = fitter;
  if (knots && problem.size === 1) {
    const ceiling = logLikOf(fitter.at(0), problem) + knots[0].loss;
    const points = knots.map(({ loss, penalty, ...ends }) => ({ ...ends, logLik: ceiling - loss, penalty }));
    return { exact: true, points };
  }
  const points = pointsAlong(fitter, conditional.evenWidths());
  const widths = mayBeLinear(problem) ? knotsAmong(fitter, points) : undefined;
  return widths ? { exact: true, points: widths.map((width) => pointAt(fitter, width)) } : { exact: false, points };
}
