import {
  abs,
  add,
  atan,
  compounded,
  constant,
  div,
  type Expr,
  exp,
  gt,
  ifElse,
  LOG_ROOT_TWO_PI,
  le,
  log,
  log1mexp,
  log1p,
  logBetaLower,
  logit,
  logpnorm,
  logRisingRatio,
  lt,
  max,
  mul,
  neg,
  ONE,
  polynomial,
  positive,
  qnorm,
  reals,
  softplus,
  square,
  sub,
  tan,
  undefinedWhere,
  ZERO,
} from "@thetahat/autodiff";
import { type Formulas, solvedQuantile } from "./derive.ts";
import type { Law } from "./distribution.ts";
import { supportFrom } from "./support.ts";

/** A distribution on the whole line with location 0 and scale 1. Its log density is `logConstant` plus `logKernel`. */
export interface Standard extends Pick<Law, "logcdf" | "logsf" | "quantile" | "mean" | "variance"> {
  readonly logConstant: Expr;
  logKernel(z: Expr): Expr;
}

export const EULER = 0.5772156649015329;

/** A product, since the reciprocal of a scale that is the same in every row is computed once. */
export const standardised = (y: Expr, loc: Expr, scale: Expr): Expr => mul(sub(y, loc), div(1, scale));

export function locationScale(standard: Standard, loc: Expr, scale: Expr): Formulas {
  const z = (y: Expr): Expr => standardised(y, loc, scale);
  return {
    logpdf: (y) => add(standard.logKernel(z(y)), sub(standard.logConstant, log(scale))),
    logcdf: (y) => standard.logcdf(z(y)),
    logsf: (y) => standard.logsf(z(y)),
    quantile: (p) => add(loc, mul(scale, standard.quantile(p))),
    mean: () => add(loc, mul(scale, standard.mean())),
    variance: () => mul(square(scale), standard.variance()),
  };
}

/** The distribution of Y where shape · (log Y − logScale) is standard. */
export function logLocationScale(standard: Standard, logScale: Expr, shape: Expr): Formulas {
  const z = (y: Expr): Expr => mul(sub(log(y), logScale), shape);
  return {
    support: positive,
    logpdf: (y) => sub(add(standard.logKernel(z(y)), add(standard.logConstant, log(shape))), log(y)),
    logcdf: (y) => standard.logcdf(z(y)),
    logsf: (y) => standard.logsf(z(y)),
    quantile: (p) => exp(add(logScale, div(standard.quantile(p), shape))),
  };
}

const symmetric = (logcdf: Law["logcdf"]): Pick<Law, "logcdf" | "logsf"> => ({ logcdf, logsf: (z) => logcdf(neg(z)) });

export const standardNormal: Standard = {
  logConstant: constant(-LOG_ROOT_TWO_PI),
  logKernel: (z) => mul(-0.5, square(z)),
  ...symmetric(logpnorm),
  quantile: qnorm,
  mean: () => ZERO,
  variance: () => ONE,
};

export const standardLogistic: Standard = {
  logConstant: ZERO,
  logKernel: (z) => neg(add(softplus(z), softplus(neg(z)))),
  ...symmetric((z) => neg(softplus(neg(z)))),
  quantile: logit,
  mean: () => ZERO,
  variance: () => constant(Math.PI ** 2 / 3),
};

/** log(1 − exp(−eᶻ)), which tends to z where eᶻ underflows. */
function logRisk(z: Expr): Expr {
  return ifElse(lt(z, -7), add(z, polynomial(exp(z), [0, -1 / 2, 1 / 24, 0, -1 / 2880])), log1mexp(neg(exp(z))));
}

/** Gumbel's distribution for minima, that of the log of an exponential variable. */
export const standardMinimum: Standard = {
  logConstant: ZERO,
  logKernel: (z) => sub(z, exp(z)),
  logcdf: logRisk,
  logsf: (z) => neg(exp(z)),
  quantile: (p) => log(neg(log(sub(1, p)))),
  mean: () => constant(-EULER),
  variance: () => constant(Math.PI ** 2 / 6),
};

export const standardMaximum: Standard = {
  ...standardMinimum,
  logKernel: (z) => standardMinimum.logKernel(neg(z)),
  logcdf: (z) => standardMinimum.logsf(neg(z)),
  logsf: (z) => logRisk(neg(z)),
  quantile: (p) => neg(log(neg(log(p)))),
  mean: () => constant(EULER),
};

export const standardCauchy: Standard = {
  logConstant: constant(-Math.log(Math.PI)),
  logKernel: (z) => neg(log1p(square(z))),
  ...symmetric((z) => {
    const isCentral = lt(abs(z), 1);
    const turn = div(atan(ifElse(isCentral, z, div(-1, z))), Math.PI);
    return ifElse(isCentral, log(add(0.5, turn)), ifElse(lt(z, 0), log(turn), log1p(turn)));
  }),
  quantile(p) {
    const far = div(-1, tan(mul(Math.PI, ifElse(lt(p, 0.5), p, sub(p, 1)))));
    return ifElse(lt(abs(sub(p, 0.5)), 0.25), tan(mul(Math.PI, sub(p, 0.5))), far);
  },
  mean: () => constant(Number.NaN),
  variance: () => constant(Number.NaN),
};

export function standardStudent(df: Expr): Standard {
  const overDf = div(1, df);
  const logConstant = sub(logRisingRatio(mul(0.5, df), 0.5), LOG_ROOT_TWO_PI);
  const tails = symmetric((z) => {
    // The incomplete beta function is of log z², so near 0 the density's own series is integrated instead.
    const terms = [ONE];
    for (let j = 1; j < 9; j++) terms.push(mul(terms[j - 1], div(add(0.5, mul(j - 0.5, overDf)), -j)));
    const integrated = terms.map((term, j) => div(term, 2 * j + 1));
    const central = log(add(0.5, mul(mul(exp(logConstant), z), polynomial(square(z), integrated))));
    const far = sub(logBetaLower(mul(0.5, df), 0.5, sub(log(df), mul(2, log(abs(z))))), Math.LN2);
    return ifElse(lt(mul(square(z), add(1, overDf)), 0.01), central, ifElse(lt(z, 0), far, log1mexp(far)));
  });
  return {
    logConstant,
    logKernel: (z) => mul(-0.5, add(compounded(square(z), df), log1p(mul(square(z), overDf)))),
    ...tails,
    quantile: (p) =>
      p.value === 0.5 ? ZERO : solvedQuantile({ discrete: false, support: supportFrom(reals), ...tails }, p),
    mean: () => undefinedWhere(le(df, 1), 0),
    variance: () => undefinedWhere(le(df, 1), ifElse(gt(df, 2), add(1, div(2, max(sub(df, 2), 0))), Infinity)),
  };
}
