import gammaln from "@stdlib/math-base-special-gammaln";
import { apply, type Expr, type Op, type Operand } from "../graph/expr.ts";
import { closed, contains, type Interval, interval, open, positive, reals } from "../graph/interval.ts";
import { add, div, mul, neg, polynomial, square, sub, sumOf } from "../ops/arithmetic.ts";
import { log, log1p } from "../ops/elementary.ts";
import { abs, and, eq, floor, gt, ifElse, lt, or } from "../ops/logic.ts";
import { partials, smooth } from "../ops/shapes.ts";
import { alternating, composite, type Family, factorial, family, monotone, tabulate } from "./define.ts";
import { signed } from "./ratios.ts";
import { LOG_ROOT_TWO_PI, stirlingError, stirlingFormula } from "./stirling.ts";

/** log |Γ(x)| */
export const lgamma = (x: Operand): Expr => apply(lgammaOp, x);
export const digamma = (x: Operand): Expr => polygamma(0, x);
export const polygamma = (order: number, x: Operand): Expr => apply(polygammaOps(order), x);
export const lbeta = (a: Operand, b: Operand): Expr => apply(lbetaOp, a, b);
export const lchoose = (n: Operand, k: Operand): Expr => apply(lchooseOp, n, k);

const offWhole = (x: Expr): Expr => sub(x, floor(add(x, 0.5)));

/** sin πr, for |r| ≤ ½. */
function sinPi(r: Expr): Expr {
  const terms = tabulate(11, (j) => (alternating(j) * Math.PI ** (2 * j + 1)) / factorial(2 * j + 1));
  return mul(r, polynomial(square(r), terms));
}

/** The derivative of this order of log |sin(πx) / π|. Past order 0 it is a polynomial in cot πx. */
function logSine(order: number, x: Expr): Expr {
  const r = offWhole(x);
  if (order === 0) return log(div(abs(sinPi(r)), Math.PI));
  let terms = [0, Math.PI];
  for (let k = 1; k < order; k++) {
    const last = terms;
    terms = tabulate(k + 2, (j) => -Math.PI * ((j + 1) * (last[j + 1] ?? 0) + (j - 1) * (last[j - 1] ?? 0)));
  }
  return polynomial(div(sinPi(sub(0.5, abs(r))), sinPi(r)), terms);
}

/** The derivative of this order of log |Γ(x)|. A negative x is reflected: Γ(x) Γ(1 − x) = π / sin πx. */
function reflected(order: number, x: Expr): Expr {
  const isNegative = lt(x, 0);
  const mirror = stirlingFormula(order, ifElse(isNegative, sub(1, x), x));
  return ifElse(isNegative, sub(mul(-alternating(order), mirror), logSine(order, x)), mirror);
}

const LOWEST_GAMMA_AT = 1.4616321449683622;

export const lgammaOp: Op = {
  name: "lgamma",
  domain: [positive],
  evaluate: gammaln,
  derivative: smooth((x) => digamma(x)),
  range(x) {
    if (x.lo < 0) return reals;
    const ends = [gammaln(x.lo), gammaln(x.hi)];
    return closed(contains(x, LOWEST_GAMMA_AT) ? gammaln(LOWEST_GAMMA_AT) : Math.min(...ends), Math.max(...ends));
  },
  expand: (x) => ifElse(eq(abs(sub(x, 1.5)), 0.5), 0, reflected(0, x)),
};

export const polygammaOps: Family = family("polygamma", (name, order) => {
  const op = composite(name, [positive], (x) => reflected(order + 1, x), {
    derivative: smooth((x) => polygamma(order + 1, x)),
  });
  const { range } = monotone(op, [alternating(order)], order ? signed(-alternating(order)) : reals);
  return { ...op, range: (x) => (x.lo < 0 ? reals : range(x)) };
});

/** ψ(a) − ψ(a + b), without the cancellation of a ≫ b. */
function digammaGap(a: Expr, b: Expr): Expr {
  const errors = sub(stirlingError(a, 1), stirlingError(add(a, b), 1));
  return sub(errors, add(log1p(div(b, a)), div(mul(0.5, div(b, a)), add(a, b))));
}

function lbetaFormula(a: Expr, b: Expr): Expr {
  const own = (x: Expr, other: Expr): Expr => sub(stirlingError(x), mul(sub(x, 0.5), log1p(div(other, x))));
  const shared = sub(LOG_ROOT_TWO_PI, add(mul(0.5, log(add(a, b))), stirlingError(add(a, b))));
  return ifElse(or(eq(a, 0), eq(b, 0)), Infinity, sumOf([own(a, b), own(b, a), shared]));
}

export const lbetaOp: Op = monotone(
  composite("lbeta", [positive, positive], lbetaFormula, {
    derivative: partials(
      ([a, b]) => digammaGap(a, b),
      ([a, b]) => digammaGap(b, a),
    ),
  }),
  [-1, -1],
);

const rest = (n: Expr, k: Expr): Expr => add(sub(n, k), 1);
const lchooseInside = (n: Expr, k: Expr): Expr => neg(add(log1p(n), lbeta(rest(n, k), add(k, 1))));

function lchooseFormula(n: Expr, k: Expr): Expr {
  const isPole = (x: Expr): Expr => and(lt(x, 0), eq(x, floor(x)));
  const isImpossible = or(isPole(k), and(gt(n, -1), isPole(sub(n, k))));
  return ifElse(or(eq(k, 0), eq(k, n)), 0, ifElse(isImpossible, -Infinity, lchooseInside(n, k)));
}

/** It rises in n, and in k it is greatest at n / 2. */
function lchooseRange(n: Interval, k: Interval): Interval {
  if (k.lo < 0 || n.lo <= k.hi - 1 || k.hi === Infinity) return reals;
  const at = lchooseOp.evaluate;
  const best = Math.min(Math.max(n.hi / 2, k.lo), k.hi);
  return interval(Math.min(at(n.lo, k.lo), at(n.lo, k.hi)), at(n.hi, best), false, false);
}

export const lchooseOp: Op = composite("lchoose", [open(1, Infinity), open(0, 1)], lchooseFormula, {
  derivative: partials(
    ([n, k]) => neg(digammaGap(rest(n, k), k)),
    ([n, k]) => sub(digamma(rest(n, k)), digamma(add(k, 1))),
  ),
  range: lchooseRange,
});
