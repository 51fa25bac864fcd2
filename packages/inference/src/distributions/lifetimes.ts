import {
  add,
  asPositive,
  div,
  type Expr,
  eq,
  exp,
  expm1,
  gammaKernel,
  gt,
  ifElse,
  inverseMills,
  LOG_ROOT_TWO_PI,
  lgamma,
  log,
  log1p,
  logGammaLower,
  logGammaUpper,
  logpnorm,
  max,
  min,
  mul,
  mulOrZero,
  neg,
  nonNegative,
  positive,
  reals,
  sin,
  sqrt,
  square,
  sub,
} from "@thetahat/autodiff";
import { distribution } from "./define.ts";
import type { Distribution } from "./distribution.ts";
import { knownOr, logMoments, meanOfSample, moments, positiveOr } from "./sample.ts";
import { EULER, logLocationScale, standardLogistic, standardMinimum, standardNormal } from "./standard.ts";

export const exponential: Distribution = distribution({
  description: "Exponential waiting times: P(Y > y) = exp(−rate y)",
  slots: { rate: positive },
  roles: {},
  law: ({ rate }) => ({
    support: nonNegative,
    logpdf: (y) => sub(log(rate), mul(rate, y)),
    logsf: (y) => neg(mul(rate, y)),
    quantile: (p) => div(neg(log(sub(1, p))), rate),
    mean: () => div(1, rate),
    variance: () => div(1, square(rate)),
  }),
  start: ({ y }) => [positiveOr(1 / meanOfSample(y))],
  singlePeak: { slot: "rate", links: ["log", "identity"] },
});

/** At 0, the log of a density that starts out as c · y^(shape − 1): −∞, log c at shape 1, or ∞. */
const atOrigin = (shape: Expr, logC: Expr): Expr => add(mulOrZero(sub(shape, 1), -Infinity), logC);

export const lognormal: Distribution = distribution({
  description: "Log-normal: F(y) = Φ((log y − meanlog) / sdlog)",
  slots: { meanlog: reals, sdlog: positive },
  roles: {},
  law({ meanlog, sdlog }) {
    const mean = exp(add(meanlog, mul(0.5, square(sdlog))));
    return {
      ...logLocationScale(standardNormal, meanlog, div(1, sdlog)),
      mean: () => mean,
      variance: () => mul(square(mean), expm1(square(sdlog))),
    };
  },
  start: ({ y }) => logMoments(y),
  singlePeak: { slot: "meanlog", links: ["identity"] },
});

/** The mean and the variance, from log E[(Y / scale)ᵏ]. */
function fromLogMoments(scale: Expr, logMoment: (k: number) => Expr): { mean(): Expr; variance(): Expr } {
  const mean = (): Expr => mul(scale, exp(logMoment(1)));
  const excess = (): Expr =>
    ifElse(eq(logMoment(2), Infinity), Infinity, expm1(sub(logMoment(2), mul(2, logMoment(1)))));
  return { mean, variance: () => mul(square(mean()), asPositive(excess())) };
}

export const weibull: Distribution = distribution({
  description: "Weibull lifetimes: P(Y > y) = exp(−(y / scale)^shape)",
  slots: { shape: positive, scale: positive },
  roles: { scale: "scale" },
  law: ({ shape, scale }) => ({
    ...logLocationScale(standardMinimum, log(scale), shape),
    logpdfAtEnd: () => atOrigin(shape, neg(log(scale))),
    ...fromLogMoments(scale, (k) => lgamma(add(1, div(k, shape)))),
  }),
  start({ y, known }) {
    const [mean, sd] = logMoments(y);
    const shape = knownOr(known[0], Math.PI / (sd * Math.sqrt(6)));
    return [shape, Math.exp(mean + EULER / shape)];
  },
  singlePeak: { slot: "scale", links: ["log"] },
});

export const loglogistic: Distribution = distribution({
  description: "Log-logistic lifetimes: P(Y > y) = 1 / (1 + (y / scale)^shape)",
  slots: { shape: positive, scale: positive },
  roles: { scale: "scale" },
  law: ({ shape, scale }) => ({
    ...logLocationScale(standardLogistic, log(scale), shape),
    logpdfAtEnd: () => atOrigin(shape, neg(log(scale))),
    ...fromLogMoments(scale, (k) => {
      const angle = div(k * Math.PI, shape);
      return ifElse(gt(shape, k), log(div(angle, sin(angle))), Infinity);
    }),
  }),
  start({ y }) {
    const [mean, sd] = logMoments(y);
    return [Math.PI / (sd * Math.sqrt(3)), Math.exp(mean)];
  },
  singlePeak: { slot: "scale", links: ["log"] },
});

const reciprocals = (y: Float64Array): Float64Array => y.map((value) => 1 / value);

/** Matches the mean and the variance. */
function gammaStart(y: Float64Array, knownShape: number): number[] {
  const [mean, sd] = moments(y);
  const shape = knownOr(knownShape, positiveOr((mean / sd) ** 2));
  return [shape, positiveOr(shape / mean)];
}

export const gamma: Distribution = distribution({
  description: "Gamma: f(y) = rate^shape y^(shape − 1) exp(−rate y) / Γ(shape)",
  slots: { shape: positive, rate: positive },
  roles: {},
  law: ({ shape, rate }) => ({
    support: positive,
    logpdf: (y) => sub(gammaKernel(shape, mul(div(rate, shape), y), add(log(div(rate, shape)), log(y))), log(y)),
    logpdfAtEnd: () => atOrigin(shape, log(rate)),
    logcdf: (y) => logGammaLower(shape, mul(rate, y)),
    logsf: (y) => logGammaUpper(shape, mul(rate, y)),
    mean: () => div(shape, rate),
    variance: () => div(shape, square(rate)),
  }),
  start: ({ y, known }) => gammaStart(y, known[0]),
  singlePeak: { slot: "rate", links: ["log"] },
});

export const inverseGamma: Distribution = distribution({
  description: "Inverse gamma: f(y) = scale^shape y^(−shape − 1) exp(−scale / y) / Γ(shape)",
  slots: { shape: positive, scale: positive },
  roles: { scale: "scale" },
  law({ shape, scale }) {
    const mean = div(scale, max(sub(shape, 1), 0));
    return {
      support: positive,
      logpdf: (y) => sub(gammaKernel(shape, div(div(scale, shape), y), sub(log(div(scale, shape)), log(y))), log(y)),
      logcdf: (y) => logGammaUpper(shape, div(scale, y)),
      logsf: (y) => logGammaLower(shape, div(scale, y)),
      mean: () => mean,
      variance: () => div(square(mean), max(sub(shape, 2), 0)),
    };
  },
  start: ({ y, known }) => gammaStart(reciprocals(y), known[0]),
  singlePeak: { slot: "scale", links: ["log"] },
});

export const inverseGaussian: Distribution = distribution({
  description: "Inverse Gaussian: f(y) = √(shape / (2π y³)) exp(−shape (y − mean)² / (2 mean² y))",
  slots: { mean: positive, shape: positive },
  roles: { predictor: "mean" },
  law({ mean, shape }) {
    // F = Φ(z) + e^(2 shape / mean) Φ(−w), and the second term is φ(z) over the inverse Mills ratio at −w.
    const z = (y: Expr): Expr => mul(sqrt(div(shape, y)), sub(div(y, mean), 1));
    const w = (y: Expr): Expr => mul(sqrt(div(shape, y)), add(div(y, mean), 1));
    const share = (at: Expr, y: Expr): Expr => div(inverseMills(at), inverseMills(neg(w(y))));
    return {
      support: positive,
      logpdf(y) {
        const exponent = mul(mul(0.5, shape), mul(square(sub(div(y, mean), 1)), div(1, y)));
        return sub(sub(sub(mul(0.5, log(shape)), LOG_ROOT_TWO_PI), exponent), mul(1.5, log(y)));
      },
      logcdf: (y) => add(logpnorm(z(y)), log1p(share(z(y), y))),
      logsf: (y) => add(logpnorm(neg(z(y))), log1p(neg(min(share(neg(z(y)), y), 1)))),
      mean: () => mean,
      variance: () => div(mul(mean, square(mean)), shape),
    };
  },
  start({ y }) {
    const mean = positiveOr(meanOfSample(y));
    return [mean, positiveOr(1 / meanOfSample(y.map((value) => 1 / value - 1 / mean)), mean)];
  },
});
