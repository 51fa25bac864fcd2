/** The search for the maximum of a likelihood with discrete effects, which is a mixture's: it has saddles, and often several local maxima. */
import { hasParameter, lazy, substitute, ZERO } from "@thetahat/autodiff";
import { InputError } from "@thetahat/parser";
import { cached } from "../../base/cached.ts";
import { uniforms } from "../../base/random.ts";
import type { Likelihood } from "../../likelihood/likelihood.ts";
import { countClasses, isSwitch, valuesOf } from "../../model/effects/discrete.ts";
import { effectsIn } from "../../model/effects/statement.ts";
import type { Model } from "../../model/model.ts";
import { wavesIn } from "../../model/multimodal.ts";
import { spreadRows } from "../../model/row-sample.ts";
import { SampledData } from "../../model/sampled-data.ts";
import { maximise } from "../../optimise/maximise.ts";
import {
  afterStep,
  informationFactor,
  isBounded,
  iterateAt,
  type Objective,
  stepBetween,
  type Target,
} from "../../optimise/objective.ts";
import type { SearchPlan } from "../../optimise/search.ts";
import { sumOfTargets } from "../../optimise/sum-of-targets.ts";
import { Grouping } from "../grouping.ts";
import { SummedRows } from "./rows.ts";
import { isSingle } from "./shape.ts";

/** Starts are made on a sample of about this many groups, if there are four times as many. */
const ENOUGH_GROUPS = 1000;
/** A start takes this many steps of the EM algorithm, which unlike Newton's do not overshoot to where a class is empty. */
const EM_STEPS = 3;
/** Each of those need only gain, and not find its maximum. */
const M_STEP = { tolerance: 0.1, maxSteps: 4 };
/** A parameter with a bound starts within this of its guess, on the log or logit scale. Further out its slope may vanish. */
const LONGEST_STEP = 3;
/** Classes are set apart by a uniform step of up to this many standard errors of one group's estimate. */
const SPREAD = 1;
/** The least number of starts, for each class after the first. */
const STARTS_PER_CLASS = 10;
/** Counts alone have no labels to swap, and their ascents are long where the abundance diverges. */
const STARTS_FOR_COUNTS = 3;

function sampleOf({ top, grouping }: SummedRows, groups: number): SummedRows {
  const isKept = new Uint8Array(top.count + 1);
  for (const group of spreadRows(top.count, groups)) isKept[group] = 1;
  const rows = top.ofRow.map((group, row) => (isKept[group] ? row : -1)).filter((row) => row >= 0);
  return new SummedRows(new Grouping(grouping.joint, new SampledData(grouping.data, grouping.data.frame.sample(rows))));
}

/** Names a group that no start makes possible, if there is one. */
function refuseImpossibleGroup({ data, search }: Likelihood, rows: SummedRows): never {
  const { top, grouping } = rows;
  const sums = [0, 1, 2, 3].flatMap((attempt) => rows.summed(search.start(attempt))?.logSums ?? []);
  const group = sums[0]?.findIndex((_, g) => sums.every((logSums) => logSums[g] === -Infinity));
  if (!(group >= 0)) return search.refuseInfeasible();
  const label = grouping.levelsOf(top.effect).labels[group];
  throw new InputError({
    code: "data",
    place: top.effect.place,
    cell: data.columns.cell(top.ofRow.indexOf(group)),
    reason: `no value of \`${top.effect.effect.name}\` makes the rows of the group "${label}" possible, at any value of the parameters that was tried`,
    hint: "look in its rows for a count above the effect's support, or a formula that has no value",
  });
}

/** Whether classes can take each other's groups. Absence, as in z * p, has no parameter with which to do so. */
function hasRivalClasses({ random, uses }: Model): boolean {
  const args = uses.flatMap(({ applied }) => applied.args);
  return random.filter(valuesOf).some(({ effect }) => {
    const readers = args.filter((arg) => effectsIn([arg]).includes(effect));
    return !isSwitch(effect) || substitute(readers, new Map([[effect, ZERO]])).some(hasParameter);
  });
}

/** `objectiveOf` adds to a log-likelihood of the rows the terms that are counted once. */
export function planSummedSearch(
  plain: Likelihood,
  all: SummedRows,
  objectiveOf: (rows: Target) => Objective,
): SearchPlan {
  const { model, layout } = plain.data;
  const { hasUserStarts } = plain.search;
  const { count } = all.top;
  const canSample = !all.hasUngrouped && model.dependence?.throughEffects;
  const samples = new Map<number, SummedRows>();
  const sampled = (groups: number): SummedRows => cached(samples, groups, () => sampleOf(all, groups));
  const scaledUp = (rows: SummedRows, target: Target): Objective =>
    objectiveOf(sumOfTargets(layout, [[target, count / rows.top.count]]));
  const forStarts = lazy(() => (canSample && count > 4 * ENOUGH_GROUPS ? sampled(ENOUGH_GROUPS) : all));

  /** The complete data's expected log-likelihood, given the data at θ. */
  const expectedAt = (theta: Float64Array): Objective | undefined => {
    const rows = forStarts();
    const sum = rows.sumAt(theta);
    return sum && scaledUp(rows, rows.expected(sum));
  };
  const afterEM = (theta: Float64Array, steps: number): Float64Array => {
    const expected = steps > 0 && expectedAt(theta);
    const next = expected && maximise(expected, theta, M_STEP);
    return next ? afterEM(next.theta, steps - 1) : theta;
  };
  // Classes that start alike stay alike, at a saddle point.
  const spread = (theta: Float64Array, attempt: number): Float64Array => {
    const expected = expectedAt(theta);
    const iterate = expected && iterateAt(expected, theta);
    if (!iterate) return theta;
    const uniform = uniforms(attempt);
    const factor = informationFactor(iterate);
    const step = factor.backward(theta.map(() => SPREAD * Math.sqrt(count) * (2 * uniform() - 1)));
    return afterStep(expected, theta, step);
  };
  const classes = countClasses(model);
  const isPlain = model.uses.every(({ applied }) => isSingle(applied)) && !wavesIn(model.rowTerm).length;
  const starts = new Map<number, Float64Array>();
  const startAt = (attempt: number): Float64Array => {
    const guess = plain.search.start(attempt);
    if (classes === 1 || (!attempt && hasUserStarts)) return guess;
    const fitted = afterEM(spread(afterEM(guess, 1), attempt), EM_STEPS);
    const step = stepBetween(plain.objective, guess, fitted);
    const shortened = step.map((s, i) =>
      isBounded(plain.objective, i) ? Math.max(-LONGEST_STEP, Math.min(LONGEST_STEP, s)) : s,
    );
    return afterStep(plain.objective, guess, shortened);
  };
  return {
    rows: count,
    start: (attempt) => cached(starts, attempt, () => startAt(attempt)).slice(),
    hasUserStarts,
    unimodal: false,
    leastStarts: hasRivalClasses(model) ? STARTS_PER_CLASS * Math.min(classes - 1, 5) : 0,
    mostStarts: classes > 1 || !isPlain ? undefined : STARTS_FOR_COUNTS,
    subsample: canSample ? (groups) => scaledUp(sampled(groups), sampled(groups).target) : undefined,
    refuseInfeasible: () => refuseImpossibleGroup(plain, all),
  };
}
