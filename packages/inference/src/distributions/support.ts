import {
  add,
  ceil,
  type Expr,
  floor,
  ge,
  gt,
  type Interval,
  isConstant,
  le,
  lift,
  lt,
  type Operand,
  or,
  sub,
  ZERO,
} from "@thetahat/autodiff";
import type { Support } from "./distribution.ts";

/** An `Interval` is one. An end is included unless it is said to be open. */
export interface Limits {
  readonly lo: Operand;
  readonly hi: Operand;
  readonly loOpen?: boolean;
  readonly hiOpen?: boolean;
}

export function supportFrom({ lo, hi, loOpen = false, hiOpen = false }: Limits): Support {
  const [low, high] = [lift(lo), lift(hi)];
  return { lo: low, hi: high, loOpen: loOpen || low.value === -Infinity, hiOpen: hiOpen || high.value === Infinity };
}

export const upTo = (y: Expr): Support => supportFrom({ lo: -Infinity, hi: y });
export const above = (y: Expr): Support => supportFrom({ lo: y, hi: Infinity, loOpen: true });

/** The first and the last whole number in a range. */
export function wholeEnds({ lo, hi, loOpen, hiOpen }: Support): [Expr, Expr] {
  return [loOpen ? add(floor(lo), 1) : ceil(lo), hiOpen ? sub(ceil(hi), 1) : floor(hi)];
}

/** The same whole numbers, between ends that are included. An included end that varies is taken to be whole. */
export function wholeSupport(support: Support): Support {
  const [first, last] = wholeEnds(support);
  const { lo, hi, loOpen, hiOpen } = support;
  return supportFrom({ lo: loOpen || isConstant(lo) ? first : lo, hi: hiOpen || isConstant(hi) ? last : hi });
}

// Every test asks whether something is wrong, so that a NaN passes it and shows in the result.

export const isUnder = (x: Expr, { lo, loOpen }: Support): Expr =>
  lo.value === -Infinity ? ZERO : (loOpen ? le : lt)(x, lo);
export const isOver = (x: Expr, { hi, hiOpen }: Support): Expr =>
  hi.value === Infinity ? ZERO : (hiOpen ? ge : gt)(x, hi);
export const isOutside = (x: Expr, range: Interval): Expr =>
  or(isUnder(x, supportFrom(range)), isOver(x, supportFrom(range)));
export const isFractional = (x: Expr): Expr => lt(floor(x), x);
