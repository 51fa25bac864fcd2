import {
  apply,
  type Expr,
  hasParameter,
  isConstant,
  isZero,
  lift,
  ONE,
  type Op,
  type Operand,
  variesByRow,
} from "../graph/expr.ts";
import {
  closed,
  contains,
  decreasing,
  hull,
  type Interval,
  increasing,
  intersect,
  magnitude,
  negated,
  nonNegative,
  open,
  positive,
  reals,
  reciprocal,
  times,
} from "../graph/interval.ts";
import { add, div, mul, mulOrZero, neg, sqrt, square, sub } from "./arithmetic.ts";
import { abs, eq, floor, ge, ifElse, isFiniteNumber, lt, sign } from "./logic.ts";
import { rising, smooth, steep, vanishing } from "./shapes.ts";

export const exp = (x: Operand): Expr => apply(expOp, x);
export const expm1 = (x: Operand): Expr => apply(expm1Op, x);
export const log = (x: Operand): Expr => apply(logOp, x);
export const log1p = (x: Operand): Expr => apply(log1pOp, x);
export const log2 = (x: Operand): Expr => apply(log2Op, x);
export const log10 = (x: Operand): Expr => apply(log10Op, x);
export const pow = (base: Operand, exponent: Operand): Expr => apply(powOp, base, exponent);
export const sin = (x: Operand): Expr => apply(sinOp, x);
export const cos = (x: Operand): Expr => apply(cosOp, x);
export const tan = (x: Operand): Expr => apply(tanOp, x);
export const asin = (x: Operand): Expr => apply(asinOp, x);
export const acos = (x: Operand): Expr => apply(acosOp, x);
export const atan = (x: Operand): Expr => apply(atanOp, x);
export const sinh = (x: Operand): Expr => apply(sinhOp, x);
export const cosh = (x: Operand): Expr => apply(coshOp, x);
export const tanh = (x: Operand): Expr => apply(tanhOp, x);

export const expOp: Op = rising("exp", Math.exp, { derivative: vanishing((_, value) => value), inverse: [log] });
export const expm1Op: Op = rising("expm1", Math.expm1, {
  derivative: vanishing(exp),
  inverse: [log1p],
  expand(x) {
    // Kahan's form, in which the rounding error of u cancels. A test of u = 1 might be settled by its range.
    const u = exp(x);
    return ifElse(lt(abs(x), 1e-15), x, mul(sub(u, 1), ifElse(lt(abs(x), 1), div(x, log(u)), 1)));
  },
});
export const logOp: Op = rising("log", Math.log, { derivative: steep((x) => div(1, x)), inverse: [exp] }, nonNegative);
export const log1pOp: Op = rising(
  "log1p",
  Math.log1p,
  {
    derivative: steep((x) => div(1, add(1, x))),
    inverse: [expm1],
    expand(x) {
      // What rounding has added to 1 + x, times the slope of the logarithm.
      const error = div(sub(sub(add(1, x), 1), x), add(1, x));
      return sub(log(add(1, x)), ifElse(isFiniteNumber(error), error, 0));
    },
  },
  closed(-1, Infinity),
);

function logToBase(base: number, evaluate: (x: number) => number, factor: number): Op {
  const derivative = steep((x) => div(factor, x));
  const expand = (x: Expr): Expr => mul(factor, log(x));
  return rising(`log${base}`, evaluate, { derivative, expand, inverse: [(value) => pow(base, value)] }, nonNegative);
}

export const log2Op: Op = logToBase(2, Math.log2, Math.LOG2E);
export const log10Op: Op = logToBase(10, Math.log10, Math.LOG10E);

function powerRange(base: Interval, exponent: Interval): Interval {
  const k = exponent.lo;
  if (k !== exponent.hi) {
    const size = expOp.range(times(exponent, logOp.range(magnitude(base))));
    const reached = contains(base, 0) && exponent.hi > 0 ? hull(size, closed(0, 0)) : size;
    return base.lo >= 0 ? reached : hull(reached, negated(reached));
  }
  if (k === 0) return closed(1, 1);
  if (k < 0) return reciprocal(powerRange(base, negated(exponent)));
  if (!Number.isInteger(k)) return increasing((x) => x ** k, nonNegative)(base);
  return increasing((x) => x ** k)(k % 2 ? base : magnitude(base));
}

function wholePower(base: Expr, k: number): Expr {
  if (k < 0) return div(1, wholePower(base, -k));
  return k === 0 ? ONE : mul(square(wholePower(base, k >> 1)), k % 2 ? base : 1);
}

export const powOp: Op = {
  name: "pow",
  domain: [positive, reals],
  // As in R, 1^∞ and 1^NaN are 1, and a negative base has a power only where the exponent is whole.
  evaluate: (base, exponent) =>
    base === 1 ? 1 : base < 0 && !Number.isInteger(exponent) ? Number.NaN : base ** exponent,
  derivative(node, d) {
    const [base, exponent] = node.args;
    // The power rule holds at a base of 0 too, but it costs a second power in every row.
    if (!hasParameter(exponent) || (!variesByRow(node) && isZero(d(exponent)))) {
      const slope = mulOrZero(exponent, pow(base, sub(exponent, 1)));
      // A negative power is finite where its base is infinite, and a positive one where its slope is.
      const inBase = exponent.range.hi < 0 ? mulOrZero(slope, d(base)) : mulOrZero(d(base), slope);
      return add(inBase, mulOrZero(node, mul(d(exponent), log(base))));
    }
    // Through exp(b log x), so that every derivative of 0^b is 0.
    return mulOrZero(node, d(mul(exponent, log(base))));
  },
  range: powerRange,
  inverse: [(value, exponent) => pow(value, div(1, exponent)), (value, base) => div(log(value), log(base))],
  simplify(base, { value }) {
    if (value === 0.5) return sqrt(base);
    return value === 0 || value === 1 || value === 2 || value === -1 ? wholePower(base, value) : undefined;
  },
  expand(base, exponent) {
    if (Number.isInteger(exponent.value) && Math.abs(exponent.value) <= 64) return wholePower(base, exponent.value);
    const raised = (x: Expr): Expr => exp(ifElse(eq(x, 1), 0, mulOrZero(exponent, log(x))));
    if (base.range.lo >= 0 || (isConstant(exponent) && !Number.isInteger(exponent.value))) return raised(base);
    const isWhole = (x: Expr): Expr => eq(sub(x, floor(x)), 0);
    const parity = ifElse(isWhole(exponent), ifElse(isWhole(mul(0.5, exponent)), 1, -1), Number.NaN);
    return mul(raised(abs(base)), ifElse(ge(base, 0), 1, parity));
  },
};

/** The range of cos(x − phase): its values at the ends, and ±1 where a crest or a trough lies between them. */
function waveRange(wave: (x: number) => number, phase: number): (a: Interval) => Interval {
  return ({ lo, hi }) => {
    if (!(hi - lo < 2 * Math.PI)) return closed(-1, 1);
    const passes = (at: number): boolean =>
      Math.ceil((lo - at) / (2 * Math.PI)) <= Math.floor((hi - at) / (2 * Math.PI));
    const [first, last] = [wave(lo), wave(hi)];
    return closed(passes(phase + Math.PI) ? -1 : Math.min(first, last), passes(phase) ? 1 : Math.max(first, last));
  };
}

export const sinOp: Op = {
  name: "sin",
  domain: [reals],
  evaluate: Math.sin,
  derivative: smooth((x) => cos(x)),
  range: waveRange(Math.sin, Math.PI / 2),
};

export const cosOp: Op = {
  name: "cos",
  domain: [reals],
  evaluate: Math.cos,
  derivative: smooth((x) => neg(sin(x))),
  range: waveRange(Math.cos, 0),
};

export const tanOp: Op = {
  name: "tan",
  domain: [open(-Math.PI / 2, Math.PI / 2)],
  evaluate: Math.tan,
  derivative: smooth((_, value) => add(1, square(value))),
  range: (a) => (Math.round(a.lo / Math.PI) === Math.round(a.hi / Math.PI) ? increasing(Math.tan)(a) : reals),
};

const sines = closed(-1, 1);
/** 1 / √(1 − x²), with the difference factored so that it keeps its digits near ±1. */
const asinSlope = (x: Expr): Expr => div(1, sqrt(mul(sub(1, x), add(1, x))));

export const asinOp: Op = rising("asin", Math.asin, { derivative: steep(asinSlope), inverse: [sin] }, sines);

export const acosOp: Op = {
  name: "acos",
  domain: [sines],
  evaluate: Math.acos,
  derivative: steep((x) => neg(asinSlope(x))),
  range: decreasing(Math.acos, sines),
  inverse: [cos],
};

export const atanOp: Op = rising("atan", Math.atan, { derivative: vanishing((x) => div(1, add(1, square(x)))) });

/** The y and x of each node that `atan2` has built. */
export const angleArguments: WeakMap<Expr, readonly Expr[]> = new WeakMap();

/** The angle of the point (x, y), from the quotient that is at most 1, so that its derivatives are exact on the axes too. */
export function atan2(y: Operand, x: Operand): Expr {
  const halfTurn = ifElse(lt(y, 0), -Math.PI, Math.PI);
  const nearAxis = add(atan(div(y, ifElse(eq(x, 0), 1, x))), ifElse(lt(x, 0), halfTurn, 0));
  const angle = ifElse(lt(abs(x), abs(y)), sub(div(halfTurn, 2), atan(div(x, y))), nearAxis);
  angleArguments.set(angle, [lift(y), lift(x)]);
  return angle;
}

/** eᵗ / 2 at t = |x|, in two factors so that it overflows no sooner than cosh x. */
const halfExp = (x: Expr): Expr => mul(mul(0.5, exp(mul(0.5, abs(x)))), exp(mul(0.5, abs(x))));

export const sinhOp: Op = rising("sinh", Math.sinh, {
  derivative: smooth((x) => cosh(x)),
  expand: (x) => mul(mul(sign(x), halfExp(x)), neg(expm1(mul(-2, abs(x))))),
});

export const coshOp: Op = {
  name: "cosh",
  domain: [reals],
  evaluate: Math.cosh,
  derivative: smooth((x) => sinh(x)),
  range: (a) => increasing(Math.cosh)(magnitude(a)),
  expand: (x) => mul(halfExp(x), add(1, exp(mul(-2, abs(x))))),
};

export const tanhOp: Op = rising("tanh", Math.tanh, {
  // 1 − tanh²x rounds to 0 beyond |x| ≈ 19.
  derivative: vanishing((x) => apply(sechSquaredOp, x)),
  expand(x) {
    const e = expm1(mul(-2, abs(x)));
    return mul(sign(x), div(neg(e), add(2, e)));
  },
});

export const sechSquaredOp: Op = {
  name: "sechSquared",
  domain: [reals],
  evaluate: (x) => Math.cosh(x) ** -2,
  derivative: vanishing((x, value) => mul(-2, mul(value, tanh(x)))),
  range: (a) => intersect(reciprocal(increasing((x) => Math.cosh(x) ** 2)(magnitude(a))), closed(0, 1)),
  expand(x) {
    const e = exp(mul(-2, abs(x)));
    return div(mul(4, e), square(add(1, e)));
  },
};
