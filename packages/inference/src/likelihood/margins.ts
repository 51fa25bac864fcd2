/** The linear forms whose signs say in which directions the rows' likelihoods never fall. */
import {
  and,
  type Expr,
  eq,
  ge,
  gt,
  hasParameter,
  ifElse,
  isZero,
  le,
  lift,
  linearForm,
  log1p,
  lt,
  mul,
  mulOrZero,
  neg,
  not,
  ONE,
  or,
  replacing,
  square,
  stabilise,
  sub,
  sumOf,
  total,
  ZERO,
} from "@thetahat/autodiff";
import { type Applied, isDiscrete, supportOf } from "../distributions/index.ts";
import { wholeEnds } from "../distributions/support.ts";
import { valueIn } from "../distributions/trials.ts";
import type { Observation, Term } from "../model/model.ts";
import { referenceOf } from "../model/parameter.ts";
import type { Coordinate } from "../model/parameter-layout.ts";
import { parametersIn, underLink } from "../model/structure.ts";
import { Design, POSITIVE } from "../optimise/diagnose/recession.ts";
import type { Target } from "../optimise/objective.ts";
import type { Likelihood } from "./likelihood.ts";
import { flagsOf } from "./plain.ts";
import { isFree } from "./recentring.ts";

/** A linear form, with the data-only condition for the rows in which it may not be negative. */
interface Margin {
  form: Expr;
  rows: Expr;
}

/** A term's margins, and its expressions whose parameters act in some other way. */
interface Reading {
  margins: Margin[];
  others: readonly Expr[];
}

/** The change in a linear predictor along a direction, as one sum. `undefined` if the expression is none. */
function linearPart(predictor: Expr): Expr | undefined {
  const { terms } = linearForm(predictor);
  if (!terms.every(({ term }) => referenceOf(term))) return undefined;
  return sumOf(terms.map(({ term, coefficient }) => mul(coefficient, term)));
}

/** 1 if the outcomes rise with an argument, and −1 if they fall, as with a rate. */
function trendOf({ distribution }: Applied, slot: number): number {
  const [low, high] = [1, 2].map((k) =>
    distribution.at(
      distribution.slots.map(({ range }, i) => lift(i === slot ? valueIn(range, k / 3, k) : valueIn(range, 0.5, 1))),
    ),
  );
  const y = lift(Math.floor(valueIn({ lo: low.support.lo.value, hi: low.support.hi.value }, 0.5, 1)));
  return Math.sign(high.logsf(y).value - low.logsf(y).value);
}

/** Whether what is known of each row's outcome includes the lowest that there can be, and the highest. */
function reachesEnds({ response, applied, censoredLeft, censoredRight, interval }: Observation): [Expr, Expr] {
  const { lo, hi } = supportOf(applied);
  const reaches = (end: Expr, beyond: Expr, other: Expr): Expr =>
    isDiscrete(applied) ? or(beyond, and(not(other), eq(response, end))) : beyond;
  const [low, high] = [reaches(lo, censoredLeft, censoredRight), reaches(hi, censoredRight, censoredLeft)];
  if (!interval) return [low, high];
  const { when, range } = interval;
  const [first, last] = isDiscrete(applied) ? wholeEnds(range) : [range.lo, range.hi];
  return [ifElse(when, le(first, lo), low), ifElse(when, ge(last, hi), high)];
}

/** A row's likelihood is concave in its predictor. It falls on both sides, unless the outcome is at that end of the support. */
function regressionReading(observation: Observation): Reading | undefined {
  const { distribution, args } = observation.applied;
  const slot = distribution.slots.findIndex(({ name }) => name === distribution.singlePeak?.slot);
  if (slot < 0) return undefined;
  const mean = stabilise(args[slot]);
  const { link, predictor } = underLink(mean);
  const { lo, hi } = distribution.slots[slot].range;
  const staysInRange =
    (link === "identity" ? lo === -Infinity : lo <= 0) && hi >= (link === "identity" || link === "log" ? Infinity : 1);
  const trend = trendOf(observation.applied, slot);
  const change = linearPart(predictor);
  if (!staysInRange || !trend || !change) return undefined;
  // An exposure may be 0, or stand over the exponential.
  const [atZero, atOne] = [ZERO, ONE].map((value) => replacing(mean, [predictor], [value]));
  const form = mul(mul(trend, sub(gt(atOne, atZero), lt(atOne, atZero))), change);
  const [isLowest, isHighest] = reachesEnds(observation);
  const margins = [
    { form, rows: not(isLowest) },
    { form: neg(form), rows: not(isHighest) },
  ];
  return { margins, others: args.toSpliced(slot, 1) };
}

function categoryReading({
  response,
  applied,
  censoredLeft,
  censoredRight,
  interval,
}: Observation): Reading | undefined {
  const { distribution, args } = applied;
  const changes = args.flatMap((arg) => linearPart(arg) ?? []);
  if (interval || !isZero(or(censoredLeft, censoredRight)) || changes.length < args.length) return undefined;
  const forms = distribution.margins?.(response, changes) ?? [];
  return { margins: forms.map((form) => ({ form: linearPart(form) ?? form, rows: ONE })), others: [] };
}

function readingOf({ observation, perRow, weight }: Term): Reading | undefined {
  if (!observation || !perRow || observation.truncation || hasParameter(observation.response)) return undefined;
  const reading = observation.applied.distribution.margins
    ? categoryReading(observation)
    : regressionReading(observation);
  if (!reading || reading.margins.some(({ rows }) => hasParameter(rows))) return undefined;
  return { ...reading, margins: reading.margins.map(({ form, rows }) => ({ form, rows: and(gt(weight, 0), rows) })) };
}

export function linearDesignOf({ data, at, target, positionOf }: Likelihood): Design | undefined {
  const { model, layout } = data;
  if (model.dependence) return undefined;
  const readings = model.terms.map((term) => readingOf(term) ?? { margins: [], others: [term.value] });
  const margins = readings.flatMap((reading) => reading.margins);
  const others = new Set(readings.flatMap((reading) => reading.others).flatMap(parametersIn));
  const fixed = flagsOf(data, (parameter) => others.has(parameter) || !isFree(parameter));
  // A recombined parameter moves with the others, and so cannot be fixed.
  const isMoved = (coordinate: Coordinate): boolean => positionOf(coordinate) === undefined;
  if (!margins.length || layout.coordinates.some((one) => fixed[one.position] && isMoved(one))) return undefined;
  const values = margins.map(({ form, rows }) => mulOrZero(rows, form));
  const summed = (f: (m: Expr) => Expr): Target =>
    target(total(sumOf(margins.map(({ form, rows }) => mulOrZero(rows, f(form))))));
  return new Design({
    fixed,
    valuesAt: (direction) => at(direction, data.frame.inMemory).columns(values),
    barrier: summed(log1p),
    squares: summed((m) => mul(lt(m, POSITIVE), mul(0.5, square(m)))),
  });
}
