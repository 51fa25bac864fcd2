/** exp and log in double precision, in vector instructions and without branches. Both are good to 2 ulp. */
import type { Expr } from "../graph/expr.ts";
import type { Interval } from "../graph/interval.ts";
import { add, div, mul, polynomial, square, sub } from "../ops/arithmetic.ts";
import { abs } from "../ops/logic.ts";
import {
  addBits,
  atLeast,
  atMost,
  bitAnd,
  bitOr,
  fromExponentField,
  halveBits,
  maskEq,
  maskLt,
  select,
  subBits,
  toExponentField,
} from "./machine-ops.ts";

// log 2 in two parts; the first ends in 21 zero bits, so its product with an exponent is exact.
const LN2_HIGH = 0.6931471803691238;
const LN2_LOW = 1.9082149292705877e-10;
/** Adding this rounds a small number to a whole one, which is then in the low bits. */
const ROUNDER = 1.5 * 2 ** 52;

/** x = k log 2 + r with |r| ≤ ½ log 2, and eʳ − 1 = 2·odd / (even − odd) by the [6/6] Padé approximant. */
function exponential(x: Expr, range: Interval): { value: Expr; reducedExpm1: Expr } {
  const neverLarge = range.hi <= 600;
  const bounded = neverLarge ? atLeast(x, -746) : atMost(atLeast(x, -746), 710);
  // 2ᵏ alone can be out of range where eˣ is not, so it is applied as two factors.
  const shift = ROUNDER + (neverLarge ? 1023 + 64 : 2046);
  const biased = add(mul(Math.LOG2E, bounded), shift);
  const k = sub(biased, shift);
  const r = sub(sub(bounded, mul(LN2_HIGH, k)), mul(LN2_LOW, k));
  const twiceOdd = mul(r, polynomial(square(r), [1, 1 / 33, 1 / 7920]));
  const even = polynomial(square(r), [1, 5 / 44, 1 / 792, 1 / 665280]);
  const reducedExpm1 = div(twiceOdd, sub(even, mul(0.5, twiceOdd)));
  const first = toExponentField(neverLarge ? biased : halveBits(biased));
  const second = neverLarge ? 2 ** -64 : subBits(toExponentField(biased), first);
  // A constant last factor would be merged with a caller's, and 4 · exp(−∞) would not be 0.
  return { value: mul(mul(add(1, reducedExpm1), second), first), reducedExpm1 };
}

export const vectorExp = (x: Expr, range: Interval): Expr => exponential(x, range).value;

export function vectorExpm1(x: Expr, range: Interval): Expr {
  const { value, reducedExpm1 } = exponential(x, range);
  return select(reducedExpm1, sub(value, 1), maskLt(abs(x), 0.3465));
}

const bitsOf = (x: number): bigint => new BigUint64Array(Float64Array.of(x).buffer)[0];
const withBits = (bits: bigint): number => new Float64Array(BigUint64Array.of(bits).buffer)[0];
const CARRY_AT_ROOT_TWO = withBits(bitsOf(1) - bitsOf(Math.SQRT1_2));
const MANTISSA = withBits((1n << 52n) - 1n);
/** (2 atanh(s) − 2s) / s³ in powers of s², by a Chebyshev fit that reference/atanh-series.py makes. */
const ATANH_SERIES = [
  0.666666666666667, 0.39999999999899505, 0.28571428625975487, 0.2222221113479508, 0.18182889125261723,
  0.15331721600556042, 0.14616449685043406,
];

/** log(2ᵉ(1 + f)) = e log 2 + 2 atanh(s), with s = f / (2 + f) and 1 + f between √½ and √2. */
function logFromParts(e: Expr, f: Expr): Expr {
  const s = div(f, add(2, f));
  // 2s = f − s·f keeps the rounding of s out of the leading term.
  return add(mul(Math.LN2, e), sub(f, mul(s, sub(f, mul(square(s), polynomial(square(s), ATANH_SERIES))))));
}

function split(x: Expr): { e: Expr; f: Expr } {
  const carried = addBits(x, CARRY_AT_ROOT_TWO);
  return {
    e: sub(bitOr(fromExponentField(carried), 2 ** 52), 2 ** 52 + 1023),
    f: sub(addBits(bitAnd(carried, MANTISSA), Math.SQRT1_2), 1),
  };
}

/** `value` where x is positive and finite, else what log x is: −∞ at 0, ∞ at ∞, or NaN. */
function withEdges(value: Expr, x: Expr): Expr {
  const isPositive = maskLt(0, x);
  const edge = select(x, select(-Infinity, Number.NaN, maskEq(x, 0)), isPositive);
  return select(value, edge, bitAnd(isPositive, maskLt(x, Infinity)));
}

export function vectorLog(x: Expr, range: Interval): Expr {
  if (range.lo > 1e-300 && range.hi < 1e300) {
    const { e, f } = split(x);
    return keepingNaN(logFromParts(e, f), x);
  }
  const subnormal = maskLt(x, 2 ** -1022);
  const { e, f } = split(select(mul(2 ** 64, x), x, subnormal));
  return withEdges(logFromParts(sub(e, bitAnd(subnormal, 64)), f), x);
}

const keepingNaN = (value: Expr, x: Expr): Expr => select(value, x, maskEq(x, x));

export function vectorLog1p(x: Expr, range: Interval): Expr {
  const sum = add(1, x);
  if (range.lo >= 0 && range.hi <= 1) {
    // The range of a softplus: one comparison reduces it, and a NaN passes through the arithmetic.
    const halved = maskLt(Math.SQRT2 - 1, x);
    return logFromParts(bitAnd(halved, 1), select(sub(mul(0.5, x), 0.5), x, halved));
  }
  const { e, f } = split(sum);
  return withEdges(logFromParts(e, select(x, f, maskEq(e, 0))), sum);
}
