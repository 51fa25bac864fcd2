import { derivative } from "../graph/derivative.ts";
import { apply, type Expr, type Op, type Operand, variable } from "../graph/expr.ts";
import { closed, contains, hull, nonNegative, positive, reals } from "../graph/interval.ts";
import { replacing } from "../graph/walk.ts";
import { add, div, mul, neg, sub, sumOf } from "../ops/arithmetic.ts";
import { log, log1p } from "../ops/elementary.ts";
import { eq, ifElse, lt } from "../ops/logic.ts";
import { invlogit, log1mexp, softplus } from "../ops/logistic.ts";
import { partials } from "../ops/shapes.ts";
import { belowZero, composite, type Family, family, monotone } from "./define.ts";
import { betaFractionValue, gammaFractionValue, TINY_GAMMA } from "./fractions.ts";
import { LOG_ROOT_TWO_PI, stirlingError } from "./stirling.ts";

/** log P(a, x), the regularised lower incomplete gamma function. */
export const logGammaLower = (a: Operand, x: Operand): Expr => apply(logGammaLowerOp, a, x);
/** log(1 − P(a, x)) */
export const logGammaUpper = (a: Operand, x: Operand): Expr => apply(logGammaUpperOp, a, x);
/** log Iₓ(a, b), the regularised incomplete beta function. It takes logit x, which holds the digits of 1 − x too. */
export const logBetaLower = (a: Operand, b: Operand, logitX: Operand): Expr => apply(logBetaLowerOp, a, b, logitX);
/** log(1 − Iₓ(a, b)) */
export const logBetaUpper = (a: Operand, b: Operand, logitX: Operand): Expr => apply(logBetaUpperOp, a, b, logitX);

/** A formula's derivative of the given order in each of its first arguments, at `args`. */
function mixedDerivative(formula: (...args: Expr[]) => Expr, orders: readonly number[], args: readonly Expr[]): Expr {
  const inputs = args.map(() => variable("shape"));
  let result = formula(...inputs);
  orders.forEach((order, i) => {
    for (let k = 0; k < order; k++) result = derivative(result, inputs[i]);
  });
  return replacing(result, inputs, args);
}

// The tail on x's own side of the centre is kernel / fraction, and the other tail is what that leaves. A tail's slope
// in x is the density, which gives the fraction's slope in x; only those in the shapes need Taylor arithmetic.

const isGammaLow = (a: Expr, x: Expr): Expr => lt(x, ifElse(lt(a, TINY_GAMMA.shape), TINY_GAMMA.x, add(a, 1)));

function gammaFractionSlope(a: Expr, x: Expr): Expr {
  const fraction = apply(gammaFractionOps(0), a, x);
  return mul(div(fraction, x), add(sub(a, x), ifElse(isGammaLow(a, x), neg(fraction), fraction)));
}

export const gammaFractionOps: Family = family("gammaFraction", (name, order) => ({
  name,
  domain: [positive, positive],
  evaluate: gammaFractionValue(order, 0),
  derivative: partials(
    (args) => apply(gammaFractionOps(order + 1), ...args),
    (args) => mixedDerivative(gammaFractionSlope, [order], args),
  ),
  range: () => (order ? reals : positive),
}));

/** log(xᵃ e⁻ˣ / Γ(a)), given x / a and its log. Taken about the mode, what cancels is of size a, not a log a. */
export function gammaKernel(a: Expr, ratio: Expr, logRatio: Expr): Expr {
  return add(mul(a, sub(logRatio, sub(ratio, 1))), sub(mul(0.5, log(a)), add(stirlingError(a), LOG_ROOT_TWO_PI)));
}

/** The log of the tail on x's side. */
function nearGammaTail(a: Expr, x: Expr): Expr {
  const kernel = gammaKernel(a, div(x, a), log(div(x, a)));
  return ifElse(eq(x, Infinity), -Infinity, sub(kernel, log(apply(gammaFractionOps(0), a, x))));
}

const sided = (isLow: Expr, near: Expr, side: 1 | -1): Expr =>
  side > 0 ? ifElse(isLow, near, log1mexp(near)) : ifElse(isLow, log1mexp(near), near);

function gammaTailOp(name: string, side: 1 | -1, opposite: 1 | -1): Op {
  const op = composite(name, [positive, nonNegative], (a, x) => sided(isGammaLow(a, x), nearGammaTail(a, x), side));
  const { range } = monotone(op, [opposite, side], belowZero);
  return { ...op, range: (a, x) => (side < 0 && contains(x, 0) ? hull(range(a, x), closed(0, 0)) : range(a, x)) };
}

export const logGammaLowerOp: Op = gammaTailOp("logGammaLower", 1, -1);
export const logGammaUpperOp: Op = gammaTailOp("logGammaUpper", -1, 1);

function betaFractionSlope(a: Expr, b: Expr, t: Expr): Expr {
  const fraction = apply(betaFractionOps(0, 0), a, b, t);
  return mul(fraction, sub(sub(mul(a, invlogit(neg(t))), mul(b, invlogit(t))), fraction));
}

export const betaFractionOps: Family = family("betaFraction", (name, inA, inB) => ({
  name,
  domain: [positive, positive, reals],
  evaluate: betaFractionValue(inA, inB),
  derivative: partials(
    (args) => apply(betaFractionOps(inA + 1, inB), ...args),
    (args) => apply(betaFractionOps(inA, inB + 1), ...args),
    (args) => mixedDerivative(betaFractionSlope, [inA, inB], args),
  ),
  range: () => reals,
}));

/** log(xᵃ (1 − x)ᵇ / B(a, b)), about its mode. */
function betaKernel(a: Expr, b: Expr, t: Expr): Expr {
  const half = (own: Expr, other: Expr, logit: Expr): Expr => {
    const w = mul(invlogit(logit), add(1, div(other, own)));
    const logW = ifElse(lt(w, 0.1), sub(log1p(div(other, own)), softplus(neg(logit))), log(w));
    return sub(mul(own, sub(logW, sub(w, 1))), stirlingError(own));
  };
  const spread = mul(-0.5, log(add(div(1, a), div(1, b))));
  return sumOf([half(a, b, t), half(b, a, neg(t)), add(spread, sub(stirlingError(add(a, b)), LOG_ROOT_TWO_PI))]);
}

function betaTailOp(name: string, side: 1 | -1, opposite: 1 | -1): Op {
  const formula = (a: Expr, b: Expr, t: Expr): Expr => {
    const isLow = lt(t, log(div(add(a, 1), add(b, 1))));
    const fraction = apply(betaFractionOps(0, 0), ifElse(isLow, a, b), ifElse(isLow, b, a), ifElse(isLow, t, neg(t)));
    return sided(isLow, sub(betaKernel(a, b, t), log(fraction)), side);
  };
  return monotone(composite(name, [positive, positive, reals], formula), [opposite, side, side], belowZero);
}

export const logBetaLowerOp: Op = betaTailOp("logBetaLower", 1, -1);
export const logBetaUpperOp: Op = betaTailOp("logBetaUpper", -1, 1);
