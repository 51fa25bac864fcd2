import {
  and,
  DATA_SCALAR,
  type Expr,
  eq,
  ge,
  gt,
  hasParameter,
  ifElse,
  isFiniteNumber,
  isMissing,
  isValue,
  isVariable,
  isZero,
  le,
  lt,
  max,
  min,
  not,
  or,
  sub,
  sumOf,
  total,
  truth,
  within,
} from "@thetahat/autodiff";
import type { Place } from "@thetahat/parser";
import { brief, rangeText } from "../base/wording.ts";
import {
  type Applied,
  builtInDistribution,
  isDiscrete,
  logCdf,
  logDensity,
  logProbability,
  logSf,
  type Support,
  supportOf,
} from "../distributions/index.ts";
import { clashOf } from "../distributions/operations.ts";
import { above, isFractional, isOver, isUnder, upTo, wholeEnds } from "../distributions/support.ts";
import { dataVariable } from "./data-variables.ts";
import { hasCategories, nameOf } from "./distribution-calls.ts";
import type { Check, Observation, ValueAt } from "./model.ts";

export const isNormalOnSomeScale = ({ distribution }: Applied): boolean =>
  ["normal", "lognormal"].some((name) => distribution === builtInDistribution(name));

export const isPlainNormal = ({ applied, censoredLeft, censoredRight, interval, truncation }: Observation): boolean =>
  isNormalOnSomeScale(applied) && [censoredLeft, censoredRight].every(isZero) && !interval && !truncation;

/** The part of `range` inside the truncation. Where two ends meet, the range's own says whether it is included. */
function clipped(applied: Applied, range: Support, truncation: Support): Support {
  if (!isDiscrete(applied)) return { ...range, lo: max(range.lo, truncation.lo), hi: min(range.hi, truncation.hi) };
  const [[first, last], [least, most]] = [wholeEnds(range), wholeEnds(truncation)];
  return { lo: max(first, least), hi: min(last, most), loOpen: false, hiOpen: false };
}

/** One row's log density, or the log probability of what is known of it. */
export function observationTerm(observation: Observation): Expr {
  const { response, applied, censoredLeft, censoredRight, interval, truncation } = observation;
  const probability = (range: Support): Expr =>
    logProbability(applied, truncation ? clipped(applied, range, truncation) : range);
  const exact = (y: Expr): Expr => logDensity(applied, y, { inSupport: !hasParameter(y) });
  let term = exact(response);
  if (!isZero(censoredRight))
    term = ifElse(censoredRight, truncation ? probability(above(response)) : logSf(applied, response), term);
  if (!isZero(censoredLeft))
    term = ifElse(censoredLeft, truncation ? probability(upTo(response)) : logCdf(applied, response), term);
  if (interval) {
    // An interval of no width is an exact observation.
    const { lo, hi } = interval.range;
    term = ifElse(interval.when, ifElse(eq(lo, hi), logDensity(applied, lo), probability(interval.range)), term);
  }
  if (!truncation) return term;
  // Limits without a parameter are checked against the data beforehand.
  const cuts = (end: Expr, test: Expr): Expr | number => (hasParameter(end) || hasParameter(response) ? test : 0);
  const isExact = not(or(or(censoredLeft, censoredRight), interval?.when ?? 0));
  const kept = seen(applied, truncation);
  const outside = and(isExact, or(cuts(kept.lo, isUnder(response, kept)), cuts(kept.hi, isOver(response, kept))));
  return ifElse(outside, -Infinity, sub(term, logProbability(applied, truncation)));
}

/** For a continuous outcome, a value recorded at the limit of a truncation is in the range. */
const seen = (applied: Applied, range: Support): Support =>
  isDiscrete(applied) ? range : { ...range, loOpen: false, hiOpen: false };

const NUMBERING = '; level(y, "a", "b", ...) numbers labels from 1, and gives 0 to one that it does not list';

function describe({ lo, hi, loOpen, hiOpen }: Support, valueAt: ValueAt): string {
  const known = (end: Expr, otherwise: number): number => (hasParameter(end) ? otherwise : valueAt(end));
  return rangeText({ lo: known(lo, -Infinity), hi: known(hi, Infinity), loOpen, hiOpen });
}

const beyond = (y: Expr, range: Support): Expr =>
  or(hasParameter(range.lo) ? 0 : isUnder(y, range), hasParameter(range.hi) ? 0 : isOver(y, range));

/** What the arguments that hold no parameter must satisfy. */
export function argumentChecks(applied: Applied, place: Place): Check[] {
  const name = nameOf(applied);
  const checks = applied.distribution.slots.flatMap(({ name: slot, range, integer }, i): Check[] => {
    const subject = applied.args[i];
    if (hasParameter(subject)) return [];
    const needs = `${integer ? "a whole number, " : ""}${range.lo === -Infinity && range.hi === Infinity ? "a finite number" : rangeText(range)}`;
    const fails = or(not(and(within(subject, range), isFiniteNumber(subject))), integer ? isFractional(subject) : 0);
    const explain = (valueAt: ValueAt): string =>
      `the ${slot} of \`${name}\` must be ${needs}, not ${brief(valueAt(subject), 10)}`;
    return [{ fails, subject, place, explain }];
  });
  const clash = clashOf(applied);
  const explain = (): string => `the arguments of \`${name}\` are not in rising order`;
  return hasParameter(clash) ? checks : [...checks, { fails: clash, subject: clash, place, explain }];
}

/** Two free cuts with no row between them meet at the maximum, which is then on a boundary. */
function emptyCategoryChecks({ response, applied }: Observation, place: Place): Check[] {
  const cuts = applied.args.slice(1);
  const isFree = (cut: Expr): boolean => isVariable(cut) && hasParameter(cut);
  return cuts.slice(1).flatMap((cut, i) => {
    if (!isFree(cut) || !isFree(cuts[i])) return [];
    const outcome = i + 2;
    const rows = dataVariable(`rows with the outcome ${outcome}`, DATA_SCALAR, {
      columns: [],
      read: ({ frame, model }) => Float64Array.of(frame.scalar(total(eq(response, outcome), model.rowWeight))),
    });
    const explain = (): string =>
      `no fitted row has the outcome ${outcome}, so \`${cuts[i].name}\` and \`${cut.name}\` cannot be told apart: number the outcomes that occur with level(...), and drop a cut`;
    return [{ fails: eq(rows, 0), subject: response, place, explain }];
  });
}

/** What the data must satisfy for an observation's term to be a log probability. */
export function observationChecks(observation: Observation, place: Place): Check[] {
  const { response: y, applied, censoredLeft: left, censoredRight: right, interval, truncation } = observation;
  const name = nameOf(applied);
  const support = supportOf(applied);
  const inInterval = interval?.when ?? 0;
  const isCensored = or(left, right);
  const isExact = not(or(isCensored, inInterval));
  const checks: Check[] = argumentChecks(applied, place);
  const check = (fails: Expr, explain: (value: string, valueAt: ValueAt) => string, subject: Expr = y): void => {
    if (!hasParameter(fails))
      checks.push({ fails, subject, place, explain: (valueAt) => explain(brief(valueAt(subject), 10), valueAt) });
  };
  const kinds = sumOf([truth(left), truth(right), inInterval]);
  if ([left, right, interval?.when].filter((kind) => kind && !isZero(kind)).length > 1) {
    check(gt(kinds, 1), () => "this row meets the conditions of two kinds of censoring", kinds);
  }
  check(
    or(and(isExact, not(isFiniteNumber(y))), and(isCensored, isMissing(y))),
    (value) => `the response is ${value}, not a finite number`,
  );
  const closedSupport = { ...support, loOpen: false, hiOpen: false };
  check(
    or(and(isExact, beyond(y, support)), and(isCensored, beyond(y, closedSupport))),
    (value, valueAt) =>
      `${value} is outside the support of \`${name}\`, whose outcomes are ${describe(support, valueAt)}${hasCategories(applied) ? NUMBERING : ""}`,
  );
  if (name === "ordinal" && isValue(isExact, 1) && !hasParameter(y))
    checks.push(...emptyCategoryChecks(observation, place));
  if (isDiscrete(applied))
    check(
      and(isExact, isFractional(y)),
      (value) => `${value} is not a whole number, as an outcome of \`${name}\` must be`,
    );
  if (interval) {
    const { lo, hi } = interval.range;
    check(
      and(interval.when, gt(lo, hi)),
      (value, valueAt) => `the interval's lower end, ${value}, is above its upper end, ${brief(valueAt(hi), 10)}`,
      lo,
    );
  }
  if (truncation) {
    const { lo, hi } = truncation;
    check(
      (isDiscrete(applied) ? gt : ge)(lo, hi),
      (value, valueAt) =>
        `the truncation's lower limit, ${value}, is not below its upper limit, ${brief(valueAt(hi), 10)}`,
      lo,
    );
    const last = isDiscrete(applied) ? wholeEnds(truncation)[1] : hi;
    const isAbove = hasParameter(hi) ? 0 : ge(y, last);
    const isBelow = hasParameter(lo) ? 0 : (truncation.loOpen ? le : lt)(y, lo);
    check(
      or(and(isExact, beyond(y, seen(applied, truncation))), or(and(right, isAbove), and(left, isBelow))),
      (value, valueAt) =>
        `${value} could not have been observed, since the truncation keeps only outcomes ${describe(truncation, valueAt)}`,
    );
  }
  return checks;
}
