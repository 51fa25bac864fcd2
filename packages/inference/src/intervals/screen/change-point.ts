/**
 * Limits for the place of a step that is narrow beside the rows' spacing. Moving it one way and the other changes different
 * rows, so its log-likelihood is two random walks and no parabola. The deviance at the truth then has the distribution
 * function (1 − e^(−x/2))², which is Siegmund's, whose 95% point is 7.35 against χ²'s 3.84.
 */
import { dot, pnormOp } from "@thetahat/autodiff";
import { cached } from "../../base/cached.ts";
import type { Solution } from "../../likelihood/solution.ts";
import { transitionsIn } from "../../model/multimodal.ts";
import { parametersIn } from "../../model/structure.ts";
import { goldenSection } from "../../numerics/golden-section.ts";
import { stepInRange } from "../../numerics/range-transform.ts";
import { bisect } from "../../numerics/roots.ts";
import { withHeld } from "../../optimise/diagnose/maximum.ts";
import { maximise } from "../../optimise/maximise.ts";
import type { Assessment } from "../assess.ts";
import { holds, type Limits } from "../estimate.ts";
import type { Request } from "../method.ts";
import { curvaturesOf } from "../robust/working-rows.ts";
import { argumentTerms, type WorkingTerm } from "../robust/working-terms.ts";
import { DELTA_TOLERANCE } from "./delta-error.ts";

/** A move either way has this expected deviance. Its length is found to a factor of 1.2, within e¹⁰ of a standard error. */
const MOVE = { deviance: 4, logTolerance: 0.2, logRange: 10 };
/** The cut rises from χ²'s to Siegmund's as this power of 1 − correlation, which was chosen by simulating logistic steps of many widths. */
const POWER = 3;
const SCAN = {
  step: 1 / 4, // Of a move,
  growth: 1 / 16, // or of the distance so far.
  maxSteps: 200, // A profile that is still inside after this many has no end.
  margin: 10, // One that is this far outside comes back about once in e⁵ times.
  edge: 1e-6, // The share of a step to which a limit is found.
};
const ASCENT = { tolerance: 1e-9, maxSteps: 30 };
/** A statistic is found this closely, and no further out than where a p-value is under 2e-15. */
const STATISTIC = { tolerance: 1e-5, largest: 8 };
/** Golden sections towards a turning point of the quantity between two scanned places. */
const TURNING_STEPS = 40;

/** The estimates with the step's place moved, by a distance in its unconstrained coordinate. */
type Mover = (distance: number) => Float64Array;

/**
 * The length of a move, and the correlation between the changes in the rows' predictors as the place comes up to its estimate
 * and as it goes on. That is 1 if they are linear in it, and 0 for a sharp step.
 */
function sharpnessOf(
  position: number,
  terms: WorkingTerm[],
  moved: Mover,
  solution: Solution,
): { length: number; correlation: number } {
  const { likelihood, maximum } = solution;
  // A database's sample has wider gaps between its rows, and so errs towards a sharp step and wider limits.
  const { inMemory: frame, remote } = likelihood.data.frame;
  const curvatures = terms.map((term) =>
    curvaturesOf(solution, term).map((own, row) => own * (remote?.weights[row] ?? 1)),
  );
  const weightedAt = (theta: Float64Array): Float64Array => {
    const weighted = new Float64Array(terms.length * frame.rows);
    for (const [t, column] of likelihood
      .at(theta, frame)
      .columns(terms.map(({ predictor }) => predictor))
      .entries())
      weighted.set(
        curvatures[t].map((curvature, row) => curvature && Math.sqrt(curvature) * column[row]),
        t * frame.rows,
      );
    return weighted;
  };
  const centre = weightedAt(maximum.theta);
  const se = Math.abs(maximum.iterate.hessian.diagonal(position)) ** -0.5;
  const logUnit = Math.log(Math.min(se, Math.abs(maximum.theta[position]) || 1));
  const [before, after] = [-1, 1].map((side) => {
    const changeAt = (log: number): Float64Array =>
      weightedAt(moved(side * Math.exp(log))).map((x, i) => side * (x - centre[i]));
    const isFar = (change: Float64Array): boolean => !(dot(change, change) < MOVE.deviance);
    const [, log] = bisect(
      (x) => isFar(changeAt(x)),
      [logUnit - MOVE.logRange, logUnit + MOVE.logRange],
      MOVE.logTolerance,
    );
    return { length: Math.exp(log), change: changeAt(log) };
  });
  const [a, b] = [before.change, after.change];
  return {
    length: Math.min(before.length, after.length),
    correlation: Math.max(0, dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b))),
  };
}

/** The deviance that has the level of a normal critical value. */
function cutFor(critical: number, correlation: number): number {
  const rate = 2 * pnormOp.evaluate(-critical);
  const siegmund = -2 * Math.log(-Math.expm1(Math.log1p(-rate) / 2));
  return critical ** 2 + (siegmund - critical ** 2) * (1 - correlation) ** POWER;
}

/** The distances on one side at which the deviance is within the cut, the last being the furthest. It may rise and fall again. */
function scan(devianceAt: (distance: number) => number, cut: number, length: number): number[] {
  const inside = [0];
  let bracket: [number, number] = [0, Infinity];
  for (let steps = 0, x = 0; steps < SCAN.maxSteps && devianceAt(x) < cut + SCAN.margin; steps++) {
    x += Math.max(SCAN.step * length, SCAN.growth * x);
    if (devianceAt(x) < cut) bracket = [inside[inside.push(x) - 1], Infinity];
    else bracket[1] = Math.min(bracket[1], x);
  }
  if (bracket[1] === Infinity) return [...inside, Infinity];
  return [...inside, bisect((x) => !(devianceAt(x) < cut), bracket, SCAN.edge * (bracket[1] - bracket[0]))[0]];
}

/** The greatest value of f from the first to the last of some rising points, which are close enough to show each turning point. */
function greatest(f: (x: number) => number, points: number[]): number {
  const values = points.map(f);
  const best = Math.max(...values);
  const k = values.indexOf(best);
  const ends: [number, number] = [points[k - 1] ?? points[k], points[k + 1] ?? points[k]];
  return ends.every(Number.isFinite) ? f(goldenSection(f, ends, points[k], TURNING_STEPS)) : best;
}

/** `undefined` unless the quantity is a function of a transition's place alone, and that is sharp enough to matter. */
export function changePointLimits(
  { quantity, estimate }: Assessment,
  { solution, critical }: Request,
): Limits | undefined {
  const { likelihood, maximum } = solution;
  const { objective, search, data } = likelihood;
  const transitions = search.unimodal ? [] : transitionsIn(data.model);
  const [place, ...others] = transitions.length ? parametersIn(quantity.expr) : [];
  if (others.length || !transitions.some(({ location }) => location === place)) return undefined;
  const coordinate = data.layout.coordinates.find(({ parameter }) => parameter === place);
  const position = likelihood.positionOf(coordinate);
  const terms = argumentTerms(data.model).filter(({ predictor }) => parametersIn(predictor).includes(place));
  if (position === undefined || maximum.boundaries.length || !terms.length) return undefined;
  const moved: Mover = (distance) =>
    maximum.theta.with(
      position,
      stepInRange(objective.lower[position], objective.upper[position], maximum.theta[position], distance),
    );
  const { length, correlation } = sharpnessOf(position, terms, moved, solution);
  if (!(Math.sqrt(cutFor(critical, correlation)) - critical > DELTA_TOLERANCE)) return undefined;
  const [known, held] = [new Map<number, number>(), withHeld(maximum.held, [position])];
  const devianceAt = (distance: number): number =>
    cached(
      known,
      distance,
      () => 2 * (maximum.value - (maximise(objective, moved(distance), { ...ASCENT, held })?.value ?? -Infinity)),
    );
  const [g, ...denominators] = [quantity.expr, ...quantity.denominators].map((expr) => {
    const target = likelihood.target(expr);
    return (distance: number): number => target(moved(distance), 0).value;
  });
  const limitsAt = (z: number): Limits => {
    const [below, above] = [-1, 1].map((side) =>
      scan((x) => devianceAt(side * x), cutFor(z, correlation), length).map((x) => side * x),
    );
    const distances = [...below.slice(1).reverse(), ...above];
    const hasPole = denominators.some((at) => distances.some((x) => at(x) * at(0) <= 0));
    if (hasPole) return { lower: quantity.range.lo, upper: quantity.range.hi, method: "profile" };
    return { lower: -greatest((x) => -g(x), distances), upper: greatest(g, distances), method: "profile" };
  };
  const limits = limitsAt(critical);
  const statisticAt = (value: number): number => {
    const ends: [number, number] = holds(limits, value) ? [0, critical] : [critical, STATISTIC.largest];
    const [lo, hi] = bisect((z) => holds(limitsAt(z), value), ends, STATISTIC.tolerance);
    return (Math.sign(estimate - value) * (lo + hi)) / 2;
  };
  return { ...limits, statisticAt };
}
