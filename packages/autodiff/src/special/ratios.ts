import { apply, type Expr, type Op, type Operand } from "../graph/expr.ts";
import { type Interval, negated, nonNegative, open, positive, reals } from "../graph/interval.ts";
import { add, div, mul, neg, polynomial, square, sub } from "../ops/arithmetic.ts";
import { exp, expm1, log1p, pow } from "../ops/elementary.ts";
import { abs, eq, ifElse, lt } from "../ops/logic.ts";
import { partials, smooth } from "../ops/shapes.ts";
import { alternating, composite, type Family, factorial, family, monotone, risingProduct, tabulate } from "./define.ts";

/** log(1 + u) / u, smooth through u = 0. */
export const log1pRatio = (u: Operand): Expr => apply(log1pRatioOps(0), u);
/** (eᵘ − 1) / u, smooth through u = 0. */
export const expm1Ratio = (u: Operand): Expr => apply(expm1RatioOps(0), u);

/** r log(1 + x / r), whose derivatives in r keep their digits as r → ∞. */
export const compounded = (x: Operand, r: Operand): Expr => apply(compoundedOp, x, r);

/** The positive numbers, or the negative ones. */
export const signed = (sign: number): Interval => (sign > 0 ? positive : negated(positive));

/** With s = u / (2 + u), log(1 + u) = 2s + 2s³ · cubic. Differences from log(1 + u) are built on it, and cancel nothing. */
const atanhArgument = (u: Expr): Expr => mul(u, div(1, add(2, u)));
const isNearZero = (u: Expr): Expr => lt(square(atanhArgument(u)), 0.01);
const CUBIC_TERMS = tabulate(8, (j) => 1 / (2 * j + 3));
const cubicSeries = (u: Expr): Expr => polynomial(square(atanhArgument(u)), CUBIC_TERMS);

/** log(1 + u) − u */
export function log1pLess(u: Expr): Expr {
  const s = atanhArgument(u);
  return ifElse(isNearZero(u), mul(s, sub(mul(mul(2, square(s)), cubicSeries(u)), u)), sub(log1p(u), u));
}

function lowLog1pRatio(order: number, u: Expr): Expr {
  if (order === 0) return ifElse(eq(u, 0), 1, div(log1p(u), u));
  const overOne = div(1, add(1, u));
  const overTwo = div(1, add(2, u));
  const s = atanhArgument(u);
  const cubic = ifElse(isNearZero(u), cubicSeries(u), div(sub(mul(0.5, log1p(u)), s), mul(s, square(s))));
  const q = mul(cubic, mul(overTwo, square(overTwo)));
  const both = mul(overOne, overTwo);
  return order === 1 ? neg(add(both, mul(2, mul(u, q)))) : add(mul(4, q), mul(both, overOne));
}

/** The derivative of f(u) / u, from the one before it and f's own, by Leibniz's rule. It cancels near 0. */
const byLeibniz = (order: number, u: Expr, own: Expr, before: Expr): Expr => div(sub(own, mul(order, before)), u);

function highLog1pRatio(order: number, u: Expr): Expr {
  const terms = tabulate(44 + 4 * order, (j) => (alternating(j + order) * risingProduct(j, order)) / (j + order + 1));
  const own = div(-alternating(order) * factorial(order - 1), pow(add(1, u), order));
  return ifElse(lt(abs(u), 0.4), polynomial(u, terms), byLeibniz(order, u, own, apply(log1pRatioOps(order - 1), u)));
}

export const log1pRatioOps: Family = family("log1pRatio", (name, order) => {
  const op = composite(name, [open(-1, Infinity)], (u) => (order > 2 ? highLog1pRatio : lowLog1pRatio)(order, u), {
    derivative: smooth((u) => apply(log1pRatioOps(order + 1), u)),
  });
  return monotone(op, [alternating(order + 1)], signed(alternating(order)));
});

export const expm1RatioOps: Family = family("expm1Ratio", (name, order) => {
  const formula = (u: Expr): Expr => {
    if (order === 0) return ifElse(eq(u, 0), 1, div(expm1(u), u));
    const terms = tabulate(24, (j) => 1 / (factorial(j) * (j + order + 1)));
    return ifElse(lt(abs(u), 2), polynomial(u, terms), byLeibniz(order, u, exp(u), apply(expm1RatioOps(order - 1), u)));
  };
  const op = composite(name, [reals], formula, { derivative: smooth((u) => apply(expm1RatioOps(order + 1), u)) });
  return monotone(op, [1], positive);
});

/** x / r, as a product, since the reciprocal of an r that is the same in every row is computed once. */
export const over = (x: Operand, r: Expr): Expr => mul(x, div(1, r));
const discount = (u: Expr): Expr => div(1, add(1, u));

/** log(1 + u) − u / (1 + u), the slope of r log(1 + x / r) in r, at u = x / r. */
export const compoundingGainOp: Op = composite(
  "compoundingGain",
  [nonNegative],
  (u) => ifElse(isNearZero(u), add(log1pLess(u), mul(u, mul(u, discount(u)))), sub(log1p(u), mul(u, discount(u)))),
  { derivative: smooth((u) => mul(mul(u, discount(u)), discount(u))) },
);

export const compoundedOp: Op = monotone(
  composite("compounded", [nonNegative, positive], (x, r) => ifElse(eq(over(x, r), 0), x, mul(r, log1p(over(x, r)))), {
    derivative: partials(
      ([x, r]) => discount(over(x, r)),
      ([x, r]) => apply(compoundingGainOp, over(x, r)),
    ),
  }),
  [1, 1],
  nonNegative,
);
