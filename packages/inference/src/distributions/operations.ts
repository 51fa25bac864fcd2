import {
  add,
  anyOf,
  asLogProbability,
  closedUnit,
  contains,
  type Expr,
  eq,
  exp,
  floor,
  ge,
  hasParameter,
  ifElse,
  le,
  lift,
  log1mexp,
  lt,
  type Operand,
  or,
  sub,
  undefinedWhere,
  ZERO,
} from "@thetahat/autodiff";
import { cached } from "../base/cached.ts";
import { logExpectation } from "./derive.ts";
import type { Applied, Law, Support } from "./distribution.ts";
import { above, isFractional, isOutside, isOver, isUnder, upTo, wholeEnds } from "./support.ts";

// A distribution's own formulas hold only inside its support and its arguments' ranges. These operations hold everywhere: with
// an argument out of range, the log density is −∞ and all else is NaN. A guard that the ranges settle costs nothing.

const lawCache = new WeakMap<Applied, Law>();
const lawOf = (applied: Applied): Law => cached(lawCache, applied, () => applied.distribution.at(applied.args));

export const supportOf = (applied: Applied): Support => lawOf(applied).support;
export const isDiscrete = (applied: Applied): boolean => lawOf(applied).discrete;
/** 1 where arguments that are each in range do not fit together. */
export const clashOf = (applied: Applied): Expr => lawOf(applied).clash ?? ZERO;

function isInvalid(applied: Applied, needsCheck: (arg: Expr) => boolean = () => true): Expr {
  const faults = applied.distribution.slots.map(({ range, integer }, i) => {
    const arg = applied.args[i];
    return needsCheck(arg) ? or(isOutside(arg, range), integer ? isFractional(arg) : 0) : ZERO;
  });
  return anyOf([...faults, clashOf(applied)]);
}

const ifValid = (applied: Applied, value: Expr): Expr => undefinedWhere(isInvalid(applied), value);

/** `inSupport` promises that y, and the arguments and ends of the support that hold no parameter, have been checked. */
export function logDensity(applied: Applied, outcome: Operand, { inSupport = false } = {}): Expr {
  const y = lift(outcome);
  const { support, discrete, logpdf, logpdfAtEnd } = lawOf(applied);
  const needsCheck = (e: Expr): boolean => !inSupport || hasParameter(e);
  const isImpossible = anyOf([
    needsCheck(support.lo) ? isUnder(y, support) : 0,
    needsCheck(support.hi) ? isOver(y, support) : 0,
    discrete && !inSupport ? isFractional(y) : 0,
  ]);
  const isAtEnd = or(eq(y, support.lo), support.hi.value === Infinity ? 0 : eq(y, support.hi));
  const beyond = logpdfAtEnd ? ifElse(isAtEnd, logpdfAtEnd(y), -Infinity) : -Infinity;
  return ifElse(isInvalid(applied, needsCheck), -Infinity, ifElse(isImpossible, beyond, logpdf(y)));
}

/** 1 where y is at or past an end. A parameter is never infinite, but a column may be. */
function isAtOrPast(y: Expr, end: Expr, compare: typeof le): Expr {
  if (Math.abs(end.value) !== Infinity)
    return Number.isNaN(end.value) ? or(compare(y, end), eq(y, end)) : compare(y, end);
  const isBounded = Number.isFinite(end.value < 0 ? y.range.lo : y.range.hi);
  return hasParameter(y) || isBounded ? ZERO : eq(y, end);
}

/** Marks a log probability as neither 0 nor −∞, unless an argument can reach a value such as p = 0. */
function strictLogProbability({ distribution, args }: Applied, value: Expr): Expr {
  const canReachEnd = distribution.slots.some(
    ({ range, integer }, i) =>
      !integer && [range.lo, range.hi].some((end) => contains(range, end) && contains(args[i].range, end)),
  );
  return canReachEnd ? value : asLogProbability(value);
}

function tail(applied: Applied, y: Expr, side: "logcdf" | "logsf"): Expr {
  const law = lawOf(applied);
  const { discrete, support } = law;
  if (applied.parts && law.logProbability) return law.logProbability(side === "logcdf" ? upTo(y) : above(y));
  const at = discrete ? floor(y) : y;
  const [none, all] = side === "logcdf" ? [-Infinity, 0] : [0, -Infinity];
  const isBefore = isAtOrPast(at, discrete ? sub(support.lo, 1) : support.lo, le);
  const inside = strictLogProbability(applied, law[side](at));
  return ifElse(isBefore, none, ifElse(isAtOrPast(at, support.hi, ge), all, inside));
}

/** log P(Y ≤ y) */
export const logCdf = (applied: Applied, y: Operand): Expr => ifValid(applied, tail(applied, lift(y), "logcdf"));
/** log P(Y > y) */
export const logSf = (applied: Applied, y: Operand): Expr => ifValid(applied, tail(applied, lift(y), "logsf"));

/** log(eᵃ − eᵇ) */
const logDifference = (a: Expr, b: Expr): Expr =>
  ifElse(eq(b, -Infinity), a, ifElse(le(a, b), -Infinity, add(a, log1mexp(sub(b, a)))));

function between(applied: Applied, range: Support): Expr {
  const { discrete, logProbability: direct } = lawOf(applied);
  if (applied.parts && direct) return direct(range);
  const [first, last] = wholeEnds(range);
  const [from, to] = discrete ? [sub(first, 1), last] : [range.lo, range.hi];
  const [before, through] = [from, to].map((y) => tail(applied, y, "logcdf"));
  const [onwards, after] = [from, to].map((y) => tail(applied, y, "logsf"));
  if (before.value === -Infinity) return through;
  if (after.value === -Infinity) return onwards;
  if (direct) return direct(range);
  return ifElse(lt(through, onwards), logDifference(through, before), logDifference(onwards, after));
}

/** log P(Y in range), from the tails on whichever side they are small. */
export const logProbability = (applied: Applied, range: Support): Expr => ifValid(applied, between(applied, range));

/** The least y with P(Y ≤ y) ≥ p. At p = 0 and p = 1 it is an end of the support. */
export function quantileOf(applied: Applied, probability: Operand): Expr {
  const p = lift(probability);
  const { support, quantile } = lawOf(applied);
  const value = ifElse(le(p, 0), support.lo, ifElse(ge(p, 1), support.hi, quantile(p)));
  return undefinedWhere(or(isInvalid(applied), isOutside(p, closedUnit)), value);
}

export const meanOf = (applied: Applied): Expr => ifValid(applied, lawOf(applied).mean());
export const varianceOf = (applied: Applied): Expr => ifValid(applied, lawOf(applied).variance());

/** The density's integral or sum over the support, or over a range within it. It uses no formula for the tails. */
export function totalMass(applied: Applied, range: Support = supportOf(applied)): Expr {
  return ifValid(applied, exp(logExpectation(lawOf(applied), range)));
}
