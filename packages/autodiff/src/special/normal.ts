import erfValue from "@stdlib/math-base-special-erf";
import erfcValue from "@stdlib/math-base-special-erfc";
import erfcinv from "@stdlib/math-base-special-erfcinv";
import { apply, type Expr, type Op, type Operand } from "../graph/expr.ts";
import { closedUnit, open, openUnit, positive, reals } from "../graph/interval.ts";
import { add, div, mul, mulOrZero, neg, polynomial, square, sub } from "../ops/arithmetic.ts";
import { exp, log1p } from "../ops/elementary.ts";
import { abs, ifElse, lt, sign } from "../ops/logic.ts";
import { rising, smooth, steep, vanishing } from "../ops/shapes.ts";
import { alternating, belowZero, composite, type Family, factorial, family, monotone, tabulate } from "./define.ts";

// biome-ignore format: a table
const EXCESS = [
  1.865039671258421, 1.404603790452801, 0.7386350010143911, 0.1849722441526999, -0.08631347402150004,
  -0.11308979128397195, -0.04060626213472945, 0.014677291898301708, 0.02223241133187009, 0.006933591804814949,
  -0.004041601765265648, -0.004398055696114125, -0.0007880557216475147, 0.0010813220777337084, 0.0007603041828119704,
  3.7995032198159737e-06, -0.00023692323545743986, -0.00010909378019183885, 2.304412859521576e-05,
  4.428663838769809e-05, 1.282152054321213e-05, -8.231653388404943e-06, -7.022722617313296e-06,
  -8.233703605434115e-08, 1.6599317771528405e-06, 3.9541289020967604e-07, -1.7176002905704404e-07,
  -6.518298354985978e-08,
];

export const erf = (x: Operand): Expr => apply(erfOp, x);
export const erfc = (x: Operand): Expr => apply(erfcOp, x);
export const pnorm = (x: Operand): Expr => apply(pnormOp, x);
export const logpnorm = (x: Operand): Expr => apply(logpnormOp, x);
export const qnorm = (p: Operand): Expr => apply(qnormOp, p);
/** φ(x) / Φ(x), the slope of log Φ. */
export const inverseMills = (x: Operand): Expr => apply(inverseMillsOp, x);
/** Iₙ / Iₙ₋₁, where Iₙ = ∫ sⁿ φ(s − x) ds over s > 0. The first is x + φ(x) / Φ(x). */
const momentRatio = (n: number, x: Expr): Expr => apply(momentRatioOps(n), x);

const ROOT_TWO_PI = Math.sqrt(2 * Math.PI);
const TWO_OVER_ROOT_PI = 2 / Math.sqrt(Math.PI);

// All the vector code goes through t = |x| and one polynomial, so that x and −x share their work.
const density = (x: Expr): Expr => mul(1 / ROOT_TWO_PI, exp(mul(-0.5, square(x))));
const hazard = (x: Expr): Expr => add(abs(x), excess(x));
const farTail = (x: Expr): Expr => div(density(x), hazard(x));

/** φ(t) / Φ(−t) − t, by a Chebyshev fit in (5 − t) / (5 + t) that reference/normal-excess.py makes. */
function excess(x: Expr): Expr {
  const inverse = div(1, add(abs(x), 5));
  return mul(inverse, polynomial(sub(mul(10, inverse), 1), EXCESS));
}

const pnormValue = (x: number): number => 0.5 * erfcValue(-x * Math.SQRT1_2);

export const pnormOp: Op = monotone(
  rising("pnorm", pnormValue, {
    derivative: vanishing(density),
    inverse: [qnorm],
    expand: (x) => ifElse(lt(x, 0), farTail(x), sub(1, farTail(x))),
  }),
  [1],
  openUnit,
);

function logpnormFormula(x: Expr): Expr {
  const logarithm = log1p(ifElse(lt(x, 0), sub(mul(ROOT_TWO_PI, hazard(x)), 1), neg(farTail(x))));
  return ifElse(lt(x, 0), neg(add(mul(0.5, square(x)), logarithm)), logarithm);
}

export const logpnormOp: Op = monotone(
  composite("logpnorm", [reals], logpnormFormula, { derivative: vanishing((x) => inverseMills(x)) }),
  [1],
  belowZero,
);

export const inverseMillsOp: Op = monotone(
  composite("inverseMills", [reals], (x) => ifElse(lt(x, 0), hazard(x), div(density(x), sub(1, farTail(x)))), {
    derivative: vanishing((x) => apply(inverseMillsSlopeOp, x)),
  }),
  [-1],
  positive,
);

const millsSlope = (x: Expr): Expr => neg(mulOrZero(inverseMills(x), momentRatio(1, x)));
const ratioSlope = (n: number, x: Expr): Expr => mul(momentRatio(n, x), sub(momentRatio(n + 1, x), momentRatio(n, x)));

// The slope is also that of the first moment ratio, less 1, and far to the left only that form keeps its digits.
export const inverseMillsSlopeOp: Op = monotone(
  composite("inverseMillsSlope", [reals], millsSlope, {
    derivative: ({ args: [x] }, d) => ifElse(lt(x, 0), d(ratioSlope(1, x)), d(millsSlope(x))),
  }),
  [1],
  open(-1, 0),
);

/** rₙ = n / (rₙ₊₁ − x) is stable downwards in the left tail, and upwards elsewhere. */
function momentRatioValue(n: number, x: number): number {
  if (x < -1.5) {
    let ratio = 0;
    for (let k = Math.ceil((Math.sqrt(n) - 20 / x) ** 2) + 12; k >= n; k--) ratio = k / (ratio - x);
    return ratio;
  }
  let ratio = x + Math.exp(-0.5 * x * x) / (ROOT_TWO_PI * pnormValue(x));
  for (let k = 1; k < n; k++) ratio = x + k / ratio;
  return ratio;
}

export const momentRatioOps: Family = family("normalMomentRatio", (name, n) => {
  const op = rising(name, (x) => momentRatioValue(n, x), {
    derivative: smooth((x) => ratioSlope(n, x)),
    expand: n === 1 ? (x) => ifElse(lt(x, 0), excess(x), add(x, inverseMills(x))) : undefined,
  });
  return monotone(op, [1], positive);
});

export const qnormOp: Op = rising(
  "qnorm",
  (p) => 0 - Math.SQRT2 * erfcinv(2 * p),
  { derivative: steep((_, z) => mul(ROOT_TWO_PI, exp(mul(0.5, square(z))))), inverse: [pnorm] },
  closedUnit,
);

const erfSlope = (x: Expr): Expr => mul(TWO_OVER_ROOT_PI, exp(neg(square(x))));

export const erfcOp: Op = monotone(
  rising("erfc", erfcValue, {
    derivative: vanishing((x) => neg(erfSlope(x))),
    expand: (x) => mul(2, pnorm(mul(-Math.SQRT2, x))),
  }),
  [-1],
  open(0, 2),
);

export const erfOp: Op = monotone(
  rising("erf", erfValue, {
    derivative: vanishing(erfSlope),
    expand(x) {
      const terms = tabulate(12, (j) => (alternating(j) * TWO_OVER_ROOT_PI) / (factorial(j) * (2 * j + 1)));
      return ifElse(lt(abs(x), 0.5), mul(x, polynomial(square(x), terms)), mul(sign(x), sub(1, erfc(abs(x)))));
    },
  }),
  [1],
  open(-1, 1),
);
