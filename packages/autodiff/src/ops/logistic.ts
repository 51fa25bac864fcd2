import { apply, type Expr, type Op, type Operand } from "../graph/expr.ts";
import { closed, closedUnit, decreasing, interval, reals } from "../graph/interval.ts";
import { add, div, mul, mulOrZero, neg, square, sub } from "./arithmetic.ts";
import { exp, expm1, log, log1p } from "./elementary.ts";
import { abs, eq, ge, gt, ifElse, le, lt } from "./logic.ts";
import { rising, steep, vanishing } from "./shapes.ts";

export const invlogit = (x: Operand): Expr => apply(invlogitOp, x);
export const logit = (p: Operand): Expr => apply(logitOp, p);
/** log(1 + eˣ) */
export const softplus = (x: Operand): Expr => apply(softplusOp, x);
/** log(1 − eˣ), for x ≤ 0 */
export const log1mexp = (x: Operand): Expr => apply(log1mexpOp, x);
/** log(eᵃ + eᵇ) */
export const logsumexp = (a: Operand, b: Operand): Expr => apply(logsumexpOp, a, b);

/** r²/2 up to k, and k|r| − k²/2 past it. */
export function huber(r: Operand, k: Operand): Expr {
  return ifElse(le(abs(r), k), mul(0.5, square(r)), mul(k, sub(abs(r), mul(0.5, k))));
}

// Each expansion goes through e^−|x|, which never overflows, and which x and −x share.
const decay = (x: Expr): Expr => exp(neg(abs(x)));

export const invlogitOp: Op = rising(
  "invlogit",
  (x) => (x >= 0 ? 1 / (1 + Math.exp(-x)) : Math.exp(x) / (1 + Math.exp(x))),
  {
    derivative: vanishing((x, value) => mul(value, invlogit(neg(x)))),
    inverse: [logit],
    expand: (x) => mul(ifElse(ge(x, 0), 1, decay(x)), div(1, add(1, decay(x)))),
  },
);

// Near one half, 2p − 1 is exact, and the ratio p / (1 − p) would lose the digits of its distance from 1.
export const logitOp: Op = rising(
  "logit",
  (p) => (p < 0.25 ? Math.log(p / (1 - p)) : Math.log1p((2 * p - 1) / (1 - p))),
  {
    derivative: steep((p) => div(1, mul(p, sub(1, p)))),
    inverse: [invlogit],
    expand: (p) => ifElse(lt(p, 0.25), log(div(p, sub(1, p))), log1p(div(sub(mul(2, p), 1), sub(1, p)))),
  },
  closedUnit,
);

export const softplusOp: Op = rising("softplus", (x) => Math.max(x, 0) + Math.log1p(Math.exp(-Math.abs(x))), {
  derivative: vanishing(invlogit),
  inverse: [(value) => add(value, log1mexp(neg(value)))],
  expand: (x) => add(ifElse(ge(x, 0), x, 0), log1p(decay(x))),
});

const nonPositive = closed(-Infinity, 0);

// The switch at −log 2 is Mächler's (2012).
export const log1mexpOp: Op = {
  name: "log1mexp",
  domain: [nonPositive],
  evaluate: (x) => (x > -Math.LN2 ? Math.log(-Math.expm1(x)) : Math.log1p(-Math.exp(x))),
  derivative: (node, d) => mulOrZero(exp(node.args[0]), mulOrZero(d(node.args[0]), div(1, expm1(node.args[0])))),
  range: (a) => decreasing(log1mexpOp.evaluate, nonPositive)(a),
  simplify: (x) => (x.op === log1mexpOp ? x.args[0] : undefined),
  expand: (x) => ifElse(gt(x, -Math.LN2), log(neg(expm1(x))), log1p(neg(exp(x)))),
};

export const logsumexpOp: Op = {
  name: "logsumexp",
  domain: [reals, reals],
  commutative: true,
  evaluate: (a, b) => Math.max(a, b) + (a === b ? Math.LN2 : Math.log1p(Math.exp(-Math.abs(a - b)))),
  derivative: ({ args: [a, b] }, d) =>
    add(mulOrZero(invlogit(sub(a, b)), d(a)), mulOrZero(invlogit(neg(sub(a, b))), d(b))),
  range(a, b) {
    const { evaluate } = logsumexpOp;
    return interval(evaluate(a.lo, b.lo), evaluate(a.hi, b.hi), a.loOpen || b.loOpen, a.hiOpen || b.hiOpen);
  },
  simplify: (a, b) => (a.value === -Infinity ? b : undefined),
  expand: (a, b) => add(ifElse(ge(a, b), a, b), ifElse(eq(a, b), Math.LN2, log1p(decay(sub(a, b))))),
};
