import {
  abs,
  add,
  div,
  type Expr,
  exp,
  expm1Ratio,
  gt,
  ifElse,
  lgamma,
  log,
  log1mexp,
  log1p,
  log1pRatio,
  lt,
  max,
  mul,
  neg,
  polygamma,
  polynomial,
  positive,
  reals,
  square,
  sub,
} from "@thetahat/autodiff";
import { distribution } from "./define.ts";
import type { Formulas } from "./derive.ts";
import type { Distribution, Sample } from "./distribution.ts";
import { knownOr, meanOfSample, moments, positiveOr } from "./sample.ts";
import { EULER, locationScale, type Standard, standardised, standardMaximum } from "./standard.ts";

function gumbelStart({ y }: Sample): number[] {
  const [mean, sd] = moments(y);
  const scale = (sd * Math.sqrt(6)) / Math.PI;
  return [mean - EULER * scale, scale];
}

export const gumbel: Distribution = distribution({
  description: "Gumbel, for maxima: F(y) = exp(−e^(−z)), z = (y − loc) / scale",
  slots: { loc: reals, scale: positive },
  roles: { location: "loc", scale: "scale" },
  law: ({ loc, scale }) => locationScale(standardMaximum, loc, scale),
  start: gumbelStart,
  singlePeak: { slot: "loc", links: ["identity"] },
});

type Base = Pick<Standard, "logKernel" | "logcdf" | "logsf" | "quantile">;

/** The distribution of Y where log(1 + shape · z) / shape, with z = (Y − loc) / scale, has the base distribution. It is smooth at shape 0. */
function generalised(base: Base, loc: Expr, scale: Expr, shape: Expr): Formulas {
  const z = (y: Expr): Expr => standardised(y, loc, scale);
  const t = (y: Expr): Expr => mul(z(y), log1pRatio(mul(shape, z(y))));
  return {
    logpdf: (y) => sub(base.logKernel(t(y)), add(log1p(mul(shape, z(y))), log(scale))),
    logcdf: (y) => base.logcdf(t(y)),
    logsf: (y) => base.logsf(t(y)),
    quantile: (p) => add(loc, mul(scale, mul(base.quantile(p), expm1Ratio(mul(shape, base.quantile(p)))))),
  };
}

const endPoint = (loc: Expr, scale: Expr, shape: Expr): Expr => sub(loc, div(scale, shape));

/** ζ(k) / k, the coefficient of xᵏ in log Γ(1 − x). */
function lgammaTerm(k: number): number {
  let term = Math.abs(polygamma(k - 1, 1).value);
  for (let i = 2; i <= k; i++) term /= i;
  return term;
}

/** A quotient by a power of the shape, or near shape 0 its series, whose first term is that of xᶠⁱʳˢᵗ in the dividend. */
function throughZero(shape: Expr, quotient: Expr, first: number, term: (k: number) => number): Expr {
  const terms = Array.from({ length: 18 }, (_, j) => term(first + j));
  return ifElse(lt(abs(shape), 0.05), polynomial(shape, terms), quotient);
}

export const gev: Distribution = distribution({
  description:
    "Generalised extreme value, for block maxima: F(y) = exp(−(1 + shape z)^(−1 / shape)), z = (y − loc) / scale",
  slots: { loc: reals, scale: positive, shape: reals },
  roles: { location: "loc", scale: "scale" },
  law({ loc, scale, shape }) {
    const end = endPoint(loc, scale, shape);
    const logFirst = lgamma(sub(1, shape));
    return {
      support: {
        lo: ifElse(gt(shape, 0), end, -Infinity),
        hi: ifElse(lt(shape, 0), end, Infinity),
        loOpen: true,
        hiOpen: true,
      },
      ...generalised(standardMaximum, loc, scale, shape),
      mean() {
        const ratio = throughZero(shape, div(logFirst, shape), 1, lgammaTerm);
        return ifElse(lt(shape, 1), add(loc, mul(scale, mul(ratio, expm1Ratio(logFirst)))), Infinity);
      },
      variance() {
        const gap = sub(lgamma(sub(1, mul(2, shape))), mul(2, logFirst));
        const ratio = throughZero(shape, div(gap, square(shape)), 2, (k) => (2 ** k - 2) * lgammaTerm(k));
        const variance = mul(square(mul(scale, exp(logFirst))), mul(max(ratio, 0), expm1Ratio(gap)));
        return ifElse(lt(shape, 0.5), variance, Infinity);
      },
    };
  },
  // At shape 0 every outcome is in the support.
  start: (sample) => [...gumbelStart(sample), 0],
});

const standardExponential: Base = {
  logKernel: neg,
  logcdf: (t) => log1mexp(neg(t)),
  logsf: neg,
  quantile: (p) => neg(log(sub(1, p))),
};

export const gpd: Distribution = distribution({
  description:
    "Generalised Pareto, for excesses over a threshold: P(Y > y) = (1 + shape z)^(−1 / shape), z = (y − loc) / scale ≥ 0",
  slots: { loc: reals, scale: positive, shape: reals },
  roles: { location: "loc", scale: "scale" },
  law({ loc, scale, shape }) {
    const excess = div(scale, max(sub(1, shape), 0));
    return {
      support: { lo: loc, hi: ifElse(lt(shape, 0), endPoint(loc, scale, shape), Infinity), hiOpen: true },
      ...generalised(standardExponential, loc, scale, shape),
      mean: () => add(loc, excess),
      variance: () => div(square(excess), max(sub(1, mul(2, shape)), 0)),
    };
  },
  start({ y, known }) {
    const loc = knownOr(known[0], Math.min(...y) - moments(y)[1] / 10);
    return [loc, positiveOr(meanOfSample(y) - loc), 0];
  },
});
