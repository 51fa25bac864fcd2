/** Starting values: the fit without the effects, and then each effect's scale from how much the groups differ. */

import { dot, type Expr, type Frame, hasParameter, Point, unitVector, zeroVectors } from "@thetahat/autodiff";
import { cached } from "../base/cached.ts";
import type { Likelihood } from "../likelihood/likelihood.ts";
import { flagsOf } from "../likelihood/plain.ts";
import { withoutEffects } from "../model/effects/statement.ts";
import { hasStart } from "../model/given-starts.ts";
import type { RandomEffect } from "../model/model.ts";
import { sampleOfSolutions } from "../model/ode/sample.ts";
import { type Parameter, referenceOf } from "../model/parameter.ts";
import { sampleRows } from "../model/row-sample.ts";
import { isGeneralisedLinear, parametersIn } from "../model/structure.ts";
import { type Ascent, isStrictMaximum, maximise } from "../optimise/maximise.ts";
import { multistart, rankedMaxima } from "../optimise/multistart.ts";
import { afterStep, type Bounds, isBounded, type Objective } from "../optimise/objective.ts";
import { costlySampleSize } from "../optimise/subsample.ts";
import { variesMostlyBetween } from "./between-groups.ts";
import type { Grouping } from "./grouping.ts";
import type { Integrand } from "./integrand.ts";
import { linearInMean } from "./reml.ts";

/** The mean information that a group's rows give about its z, and what moments say its variance should be. */
type Moments = { information: number; variance: number };

/** At z = 0, the rows' slope in each z of an effect, and their curvature. */
export type Scores = (theta: Float64Array, effect: RandomEffect) => { slopes: Float64Array; curvatures: Float64Array };

export const scoresByRows =
  ({ grouping, parts: [rows] }: Integrand): Scores =>
  (theta) => {
    const { data, size, pattern } = grouping;
    const [effects, components, slopes, curvatures] = zeroVectors(4, size + 1);
    const pairs = new Float64Array(pattern.entries + 1);
    const point = new Point(data.frame, data.layout, theta);
    rows.addSums("newton", { point, effects }, { components, gradient: slopes, pairs });
    for (let i = 0; i < size; i++) curvatures[i] = pairs[pattern.entry(i, i)];
    return { slopes, curvatures };
  };

function momentsOf(grouping: Grouping, scores: Scores, theta: Float64Array, effect: RandomEffect): Moments {
  const { slopes, curvatures } = scores(theta, effect);
  const coordinates = grouping.coordinatesOf(effect);
  let [information, excess, squares] = [0, 0, 0];
  for (const i of coordinates) {
    const own = Math.abs(curvatures[i]);
    information += own;
    excess += slopes[i] ** 2 - own;
    squares += own * own;
  }
  return { information: information / coordinates.length, variance: excess / squares };
}

/** The fit without effects is only near the one with them, so more rows than this would not improve it. */
const ENOUGH_ROWS = 12_000;
/** With more parameters than this, a sample may miss the rows that determine one. */
const MANY_PARAMETERS = 50;
/** Nor would a tighter tolerance improve the start. */
const LOOSE = { tolerance: 0.1, maxSteps: 30 };
/** An effect's variance starts at no less than this share of a group's sampling variance, since 0 is stationary. */
const LEAST_VARIANCE = 0.3;
/** How the starts after the first vary the scales. */
const VARIATIONS = [1, 0.3, 3, 0.1, 1.5];

/** An effect's sd, in standard errors of one group's estimate, at which the differences between groups have no weight. */
const UNSHRUNK = 1000;
/**
 * With its variance profiled out, the likelihood of G groups is concave in a slope until that has cost (G / 2) log 2 at a fixed
 * variance. This fall for each group is well short of that.
 */
const CONCAVE_FALL = 0.1;
/** The starts of a nonlinear model without its effects, which are cheap, and how many of its maxima are followed up. */
const WITHOUT_EFFECTS = { starts: 40, kept: 3 };

/** An effect, and the parameters that may set its size. */
type Scale = { effect: RandomEffect; parameters: Parameter[] };

const RESCALING = {
  logTolerance: 0.3, // A scale that is this near the one wanted, in its log, is as good a start.
  rounds: 5, // Enough though each goes only half of the way, as for a variance.
};

/**
 * θ with one parameter after another moved until `logGap` is near 0, or as near as their ranges allow. The scale may be any
 * power or exponential of a parameter, so the moves are both to multiples of it and by sums with it.
 */
function closingGap(
  bounds: Bounds,
  from: Float64Array,
  positions: readonly number[],
  first: number,
  logGap: (theta: Float64Array) => number,
): Float64Array {
  let best = { theta: from, gap: first };
  for (let round = 0; round < RESCALING.rounds; round++) {
    const { theta, gap } = best;
    const moves = positions.flatMap((i) =>
      [gap, gap / 2, -gap].flatMap((change) => [
        afterStep(bounds, theta, unitVector(theta.length, i), change),
        ...(isBounded(bounds, i) ? [] : [theta.with(i, theta[i] * Math.exp(change))]),
      ]),
    );
    for (const move of moves) {
      if (Math.abs(best.gap) < RESCALING.logTolerance) return best.theta;
      const left = logGap(move);
      if (Math.abs(left) < Math.abs(best.gap)) best = { theta: move, gap: left };
    }
    if (best.theta === theta) break;
  }
  return best.theta;
}

export interface Starts {
  start(attempt: number): Float64Array;
  /** How many of the starts that follow the first may each lead to a maximum of their own. */
  rivals: number;
}

/**
 * `plain` is the likelihood of the same model, whose start has not looked at the groups. `marginal` is Laplace's.
 * `ascend` may find the maximum that the first start leads to, which then takes that start's place and rules out some rivals.
 */
export function startsOf(
  plain: Likelihood,
  grouping: Grouping,
  scores: Scores,
  marginal: Objective,
  ascend?: (start: Float64Array) => Ascent | undefined,
): Starts & { first?: Ascent } {
  const { model, layout, frame } = plain.data;
  const isSampled = frame.rows >= 2 * ENOUGH_ROWS && layout.size <= MANY_PARAMETERS;
  const rows =
    sampleOfSolutions(plain.data, ENOUGH_ROWS) ??
    (isSampled ? frame.sample(sampleRows(frame.rows, ENOUGH_ROWS)) : frame);
  const objectiveOn = (on: Frame): Objective => ({
    ...plain.objective,
    evaluate: plain.target(withoutEffects(model.objective), on),
  });
  const objective = objectiveOn(rows);
  const inRows = parametersIn(withoutEffects(model.logLik));
  const held = flagsOf(plain.data, (parameter) => !inRows.includes(parameter));
  const free = new Set(model.parameters.filter((one) => one.range.hi === Infinity && !inRows.includes(one)));
  const { centredEffects } = grouping.joint.conditioning;
  /** Far from the data an intercept is nearly a multiple of the slope, so if it comes first, its z is the slope's. */
  const measured = (effect: RandomEffect): RandomEffect => {
    const pair = centredEffects.find((one) => one.isFirst && (effect === one.intercept || effect === one.slope));
    return pair ? (effect === pair.slope ? pair.intercept : pair.slope) : effect;
  };
  const scales = model.random.flatMap((effect): Scale[] => {
    const parameter = parametersIn(effect.scale).find((candidate) => free.delete(candidate));
    return parameter ? [{ effect, parameters: [parameter] }] : [];
  });
  /** Without a parameter of its own, an effect's size is set by a bounded or shared one, or by what multiplies it where it is used. */
  const scaleOf = (effect: RandomEffect): Scale =>
    scales.find((scale) => scale.effect === effect) ?? {
      effect,
      parameters: hasParameter(effect.scale) ? parametersIn(effect.scale) : [...free],
    };

  /** Correlations start at 0, and later attempts vary them. Recentred effects always start uncorrelated, and alike in size. */
  const guess = (attempt: number): Float64Array => {
    const theta = plain.search.start(attempt);
    for (const coordinate of layout.coordinates) {
      const { parameter, position } = coordinate;
      const isCorrelation = held[position] && parameter.range.lo === -1 && parameter.range.hi === 1;
      if (isCorrelation && (attempt ? plain.positionOf(coordinate) === undefined : !hasStart(parameter, plain.data)))
        theta[position] = 0;
    }
    for (const { sds, spread } of centredEffects) {
      const [intercept, slope] = sds.map(({ variable }) => layout.positionOf(variable));
      if (attempt || !hasStart(sds[1], plain.data)) theta[slope] = theta[intercept] / spread;
    }
    return theta;
  };
  /** θ with an effect's scale multiplied by what `factorFor` gives. */
  const rescaled = (
    theta: Float64Array,
    { effect, parameters }: Scale,
    factorFor: (moments: Moments) => number,
  ): Float64Array => {
    const moments = momentsOf(grouping, scores, theta, measured(effect));
    const change = Math.log(factorFor(moments));
    if (!Number.isFinite(change)) return theta;
    const flags = flagsOf(plain.data, (parameter) => parameters.includes(parameter));
    if (referenceOf(effect.scale)) return afterStep(objective, theta, flags, change);
    // Information is proportional to the scale's square.
    const logGap = (point: Float64Array): number =>
      change - Math.log(momentsOf(grouping, scores, point, measured(effect)).information / moments.information) / 2;
    return closingGap(
      objective,
      theta,
      [...flags.keys()].filter((i) => flags[i]),
      change,
      logGap,
    );
  };
  const withScales = (from: Float64Array, attempt: number): Float64Array => {
    const factorFor = ({ information, variance }: Moments): number =>
      Math.sqrt(Math.max(variance, LEAST_VARIANCE / information)) * VARIATIONS[attempt % VARIATIONS.length];
    const unset = scales.filter(({ parameters: [own] }) => attempt || !hasStart(own, plain.data));
    return unset.reduce((theta, scale) => rescaled(theta, scale, factorFor), from);
  };
  const known = new Map<number, Float64Array>();
  const usual = (attempt: number): Float64Array =>
    cached(known, attempt, () => {
      const theta = guess(attempt);
      const fitted = maximise(objective, theta, { held, projected: plain.search.projected, ...LOOSE });
      return withScales(fitted && isStrictMaximum(fitted) ? fitted.theta : theta, attempt);
    });

  /** Without effects, maxima that are equal, as when two rates are swapped, need not be so with them. */
  const otherMaxima = (): Float64Array[] => {
    const plan = {
      ...plain.search,
      rows: rows.rows,
      held,
      leastStarts: WITHOUT_EFFECTS.starts,
      mostStarts: WITHOUT_EFFECTS.starts,
    };
    const size = costlySampleSize(plain.search, layout.size);
    const ends = rankedMaxima(multistart(plan, objectiveOn(sampleOfSolutions(plain.data, size) ?? rows)));
    const first = guess(0);
    return ends.slice(0, WITHOUT_EFFECTS.kept).map(({ theta }) =>
      withScales(
        theta.map((x, i) => (held[i] ? first[i] : x)),
        0,
      ),
    );
  };
  const unshrunk = (theta: Float64Array, scale: Scale): Float64Array =>
    rescaled(theta, scale, ({ information }) => UNSHRUNK / Math.sqrt(information));
  /** Whether the slopes within an effect's groups are so near those at a maximum that no other lies between. */
  const agreesWithin = ({ theta, iterate }: Ascent, scale: Scale): boolean => {
    const [start, coefficients] = [unshrunk(theta, scale), linearInMean(model)];
    const others = flagsOf(plain.data, (parameter) => !coefficients.includes(parameter));
    const within = maximise(marginal, start, { held: others, ...LOOSE });
    if (!within || !isStrictMaximum(within)) return false;
    const gap = within.theta.map((x, i) => (others[i] ? 0 : x - theta[i]));
    const groups = grouping.levelsOf(scale.effect).labels.length;
    return -dot(gap, iterate.jet.hessian.times(gap)) / 2 < CONCAVE_FALL * groups;
  };
  /** The fit in which an effect's variance is so large that the slopes are those within its groups. */
  const withinGroups = (scale: Scale): Float64Array[] => {
    const theta = unshrunk(usual(0), scale);
    const moved = held.map((_, i) => +(theta[i] !== usual(0)[i]));
    const fitted = moved.includes(1) && maximise(marginal, theta, { held: moved, ...LOOSE });
    return fitted ? [fitted.theta] : [];
  };
  const first = ascend?.(usual(0));
  const rivals = [
    ...(inRows.some(({ start }) => start) ? [withScales(guess(0), 0)] : []),
    ...(plain.search.unimodal || isGeneralisedLinear(model) ? [] : otherMaxima()),
    ...model.random
      .filter(({ parameter }) => variesMostlyBetween(plain.data, parameter.factor as Expr))
      .map(scaleOf)
      .filter((scale) => !first || !agreesWithin(first, scale))
      .flatMap(withinGroups),
  ];
  const firsts = [first?.theta ?? usual(0), ...rivals];
  return {
    start: (attempt) => (firsts[attempt] ?? usual(attempt - rivals.length)).slice(),
    rivals: rivals.length,
    first,
  };
}
