import {
  contains,
  type Expr,
  hasParameter,
  lazy,
  ONE,
  perExpression,
  variablesOf,
  variesByRow,
} from "@thetahat/autodiff";
import { InputError } from "@thetahat/parser";
import { cached } from "../../base/cached.ts";
import { uniforms } from "../../base/random.ts";
import { brief, rangeText } from "../../base/wording.ts";
import { isDiscrete } from "../../distributions/index.ts";
import { meanOfSample } from "../../distributions/sample.ts";
import type { Dataset } from "../../model/dataset.ts";
import { isDiscreteEffect, valuesOf } from "../../model/effects/discrete.ts";
import { effectOf, effectsIn } from "../../model/effects/statement.ts";
import { startValue } from "../../model/given-starts.ts";
import type { DistributionUse, Model, RandomEffect } from "../../model/model.ts";
import type { Parameter } from "../../model/parameter.ts";
import { finiteValues, RowSample } from "../../model/row-sample.ts";
import { structureOf } from "../../model/structure.ts";
import type { SearchPlan } from "../../optimise/search.ts";
import type { Likelihood } from "../likelihood.ts";
import { feasibleFrom } from "./feasible.ts";
import { Guesser } from "./guesser.ts";

/** How a start is made. All but the first also vary at random. */
interface Strategy {
  /** Whether the user's starts are used, and perturbed further at each attempt. */
  user?: boolean;
  /**
   * Where the parameters that no distribution guesses come from: the `form` of the raw terms, their `range` alone, or
   * `shares` that sum to less than 1. A raw term such as log(1 − p − q) may be finite only where its form does not lead.
   */
  rest: "form" | "range" | "shares";
  /** Whether a start at which the likelihood is not finite is moved to where it is. */
  repair?: boolean;
  /** Whether one parameter is multiplied by up to ±10⁴, for a likelihood that overflows or underflows near every guess. */
  rescale?: boolean;
}

const nearUser: Strategy = { user: true, rest: "form" };
const fromData: Strategy = { rest: "form" };
const fromRanges: Strategy = { rest: "range" };
const onSimplex: Strategy = { rest: "shares" };
const usual = [fromData, nearUser, onSimplex, nearUser, fromData, nearUser, fromRanges, nearUser];
const withoutForm = usual.map((strategy) => (strategy === fromData ? onSimplex : strategy));

/** The strategies that take turns, up to each attempt. A search gets to the later ones only if the earlier fail. */
const SCHEDULE: { until: number; strategies: Strategy[] }[] = [
  { until: 0, strategies: [nearUser] },
  { until: 24, strategies: usual },
  { until: 32, strategies: usual.map((strategy) => ({ ...strategy, repair: true })) },
  { until: 72, strategies: withoutForm },
  { until: Infinity, strategies: withoutForm.map((strategy) => ({ ...strategy, rescale: true })) },
];

function strategyOf(attempt: number): Strategy {
  const { strategies } = SCHEDULE.find(({ until }) => attempt <= until) as (typeof SCHEDULE)[number];
  return strategies[attempt % strategies.length];
}

type Draw = { attempt: number; random?: () => number };

const streams: { next: () => number; drawn: number[] }[] = [];

/** An attempt's uniform numbers. They are kept, since seeding a generator for each start would slow a small fit. */
function uniformsOf(attempt: number): () => number {
  streams[attempt] ??= { next: uniforms(attempt), drawn: [] };
  const { next, drawn } = streams[attempt];
  let used = 0;
  return () => {
    if (used === drawn.length) drawn.push(next());
    return drawn[used++];
  };
}

const isKnown = perExpression((arg) => variablesOf([arg]).filter(hasParameter).every(isDiscreteEffect));

/** The mean of each argument that is made of data, and of discrete effects at the guesser's values. */
const knownArguments = ({ applied }: DistributionUse, preview: RowSample, { values }: Guesser): number[] =>
  applied.args.map((arg) =>
    isKnown(arg)
      ? meanOfSample(preview.values(arg, (effect) => values.get(effectOf(effect).parameter) as number))
      : Number.NaN,
  );

/** The distribution's own guess at its arguments. Components of a mixture get different stretches of the outcomes. */
function guessFor(
  use: DistributionUse,
  preview: RowSample,
  known: number[],
  stretch?: [number, number],
): number[] | undefined {
  const { applied, outcome } = use;
  if (!outcome || hasParameter(outcome) || !applied.distribution.start) return undefined;
  let y = finiteValues(preview.values(outcome));
  if (stretch) y = y.sort().subarray(Math.floor(stretch[0] * y.length), Math.ceil(stretch[1] * y.length));
  return y.length ? applied.distribution.start({ y, known }) : undefined;
}

/** A sample that stands for a discrete effect's values: all of a few, or else twice the counts that depend on it. */
function likelyValues(own: RandomEffect, { terms }: Model, previewOf: Previews): Float64Array {
  const counts = terms.flatMap(({ observation, value, active }) =>
    observation && isDiscrete(observation.applied) && effectsIn([value]).includes(own.effect)
      ? [...finiteValues(previewOf(active).values(observation.response))]
      : [],
  );
  return Float64Array.from(valuesOf(own) ?? (counts.length ? counts : [0, 1, 2]).map((count) => 2 * count + 1));
}

/** `siblings` are the distributions that describe the same outcomes, this one among them. */
function variedGuess(
  use: DistributionUse,
  preview: RowSample,
  known: number[],
  siblings: DistributionUse[],
  { attempt, random }: Draw,
): number[] | undefined {
  const { distribution, parts } = use.applied;
  if (siblings.length > 1 || (random && parts)) {
    const from = random ? 0.7 * random() : siblings.indexOf(use) / siblings.length;
    return guessFor(use, preview, known, [from, from + (random ? 0.3 + 0.4 * random() : 1 / siblings.length)]);
  }
  const whole = guessFor(use, preview, known);
  if (!random || distribution.singlePeak) return whole;
  // A heavy-tailed likelihood can have a local maximum at each cluster of the outcomes, so its location starts at each part in turn.
  const at = [0.1, 0.3, 0.9, 0.7][attempt - 1] ?? (attempt * Math.SQRT1_2) % 1;
  const local = guessFor(use, preview, known, [at, at + 1e-9]);
  return whole?.map((value, i) =>
    distribution.slots[i].range.lo === -Infinity && local && Number.isFinite(local[i]) ? local[i] : value,
  );
}

function userStarts(data: Dataset, guesser: Guesser, { attempt, random }: Draw): void {
  for (const [k, parameter] of data.model.parameters.entries()) {
    const { range, name, place } = parameter;
    const value = startValue(parameter, data);
    if (value === undefined) continue;
    if (!(value >= range.lo && value <= range.hi && Number.isFinite(value))) {
      const needs = range.lo === -Infinity && range.hi === Infinity ? "a finite number" : rangeText(range);
      const reason = `\`${name}\` starts at ${brief(value, 10)}, but must be ${needs}`;
      throw new InputError({ code: "model", place, reason });
    }
    if (!strategyOf(attempt).user) continue;
    // Successive attempts go to opposite sides by design, since starts that chance leaves near the first all agree with it.
    const side = ((attempt >> 1) + k * (attempt >> 2)) % 2 ? -1 : 1;
    const perturbed = random ? value * Math.exp(side * Math.min(0.8 + 0.1 * attempt, 2) * (0.5 + random())) : value;
    const offBound = value + 0.01 * (guesser.defaultIn(range) - value);
    const inside = [perturbed, value, offBound].find((x) => contains(range, x));
    if (inside !== undefined) guesser.values.set(parameter, inside);
  }
}

type Previews = (active: Expr) => RowSample;

/** `SearchPlan.start` */
export function startsOf(likelihood: Likelihood): SearchPlan["start"] {
  const { model, frame } = likelihood.data;
  const { unimodal, projected } = structureOf(model);
  const previews = new Map<Expr, RowSample>();
  // With one maximum a rough start is as good as any.
  const previewOf: Previews = (active) =>
    cached(previews, active, () => new RowSample(frame, active, unimodal ? 64 : 256));
  const startOf = (attempt: number, wanted?: Parameter[]): Float64Array => {
    const theta = likelihood.thetaFor(startingValues(likelihood, previewOf, attempt, wanted));
    return strategyOf(attempt).repair ? feasibleFrom(theta, likelihood) : theta;
  };
  const first = lazy(() => startOf(0));
  const nonlinear = model.parameters.filter((parameter) => !projected.has(parameter));
  return (attempt, use) => (attempt ? startOf(attempt, use === "projected" ? nonlinear : undefined) : first().slice());
}

/** On the parameters as written. */
function startingValues(
  { data, objective: { lower, upper } }: Likelihood,
  previewOf: Previews,
  attempt: number,
  wanted?: readonly Parameter[],
): Float64Array {
  const { model, layout } = data;
  const random = attempt ? uniformsOf(attempt) : undefined;
  const guesser = new Guesser(random, wanted);
  userStarts(data, guesser, { attempt, random });

  const discreteValues = new Map<Expr | undefined, Float64Array>();
  for (const effect of model.random) {
    const values = isDiscrete(effect.applied) ? likelyValues(effect, model, previewOf) : undefined;
    if (values) discreteValues.set(effect.effect, values);
    guesser.values.set(effect.parameter, values ? Math.ceil(meanOfSample(values)) : 0);
  }
  const termOf = (use: DistributionUse) => model.terms.find(({ value }) => value === use.result);
  for (const use of model.uses) {
    if (guesser.isDone) break;
    const term = termOf(use);
    const preview = previewOf(term?.perRow && term.kind === "likelihood" ? term.active : model.included);
    const siblings = term?.observation
      ? [use]
      : model.uses.filter((other) => other.outcome === use.outcome && !termOf(other)?.observation);
    const known = knownArguments(use, preview, guesser);
    const y = discreteValues.get(use.outcome);
    const guess = y
      ? use.applied.distribution.start?.({ y, known })
      : variedGuess(use, preview, known, siblings, { attempt, random });
    guesser.on(preview);
    use.applied.args.forEach((arg, i) => {
      if (!guess) return;
      const factor = random ? Math.exp(random() - random()) : 1;
      const isScale = arg.range.lo >= 0 && arg.range.hi > 1;
      guesser.match(arg, guess[i] === 0 && random ? 0.3 * Math.log(factor) : guess[i] * (isScale ? factor : 1));
    });
  }
  const { rest, rescale } = strategyOf(attempt);
  if (random && rest === "shares") {
    const open = model.parameters.filter((parameter) => !guesser.values.has(parameter));
    for (const parameter of open) {
      const share = random() / open.length;
      if (contains(parameter.range, share)) guesser.values.set(parameter, share);
    }
  }
  for (const { value, kind, perRow, active } of rest === "form" ? model.terms : []) {
    if (kind === "likelihood")
      guesser.on(previewOf(perRow ? active : variesByRow(model.included) ? model.included : ONE)).scaleToData(value);
  }

  const theta = new Float64Array(layout.size);
  for (const { parameter, position, label } of layout.coordinates) {
    let value = guesser.values.get(parameter) ?? guesser.defaultIn(parameter.range);
    if (!random && label !== undefined) value = data.starts.get(parameter)?.get(label) ?? value;
    if (random && label !== undefined) value *= 1 + 0.2 * (random() - 0.5);
    if (random && rescale && position === attempt % layout.size)
      value *= (random() < 0.5 ? -1 : 1) * 10 ** (4 * random());
    const [lo, hi] = [lower[position], upper[position]];
    const margin = Math.min(0.1 * (hi - lo), 0.1 * Math.abs(value <= lo ? lo : hi) || 1);
    theta[position] = value <= lo ? lo + margin : value >= hi ? hi - margin : value;
  }
  return theta;
}
