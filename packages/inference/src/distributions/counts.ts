import {
  add,
  compounded,
  div,
  eq,
  ifElse,
  interval,
  lgamma,
  log,
  log1mexp,
  log1p,
  logBetaLower,
  logBetaUpper,
  logGammaLower,
  logGammaUpper,
  logRisingRatio,
  mul,
  mulOrZero,
  nonNegative,
  positive,
  square,
  sub,
  ZERO,
} from "@thetahat/autodiff";
import { distribution } from "./define.ts";
import type { Formulas } from "./derive.ts";
import type { Distribution, Law } from "./distribution.ts";
import { meanOfSample, moments } from "./sample.ts";

/** Takes the tails at 0 from the density, which is quicker, and is smooth where the outcome 0 becomes certain. */
export function fromZero(law: Formulas & Pick<Law, "logcdf" | "logsf">): Formulas {
  return {
    ...law,
    logcdf: (y) => ifElse(eq(y, 0), law.logpdf(ZERO), law.logcdf(y)),
    logsf: (y) => ifElse(eq(y, 0), log1mexp(law.logpdf(ZERO)), law.logsf(y)),
  };
}

/** The mean, kept off 0. */
const meanCount = (y: Float64Array): number => Math.max(meanOfSample(y), 0.5 / y.length);

export const poisson: Distribution = distribution({
  description: "Poisson counts: P(Y = y) = mean^y exp(−mean) / y!",
  slots: { mean: nonNegative },
  discrete: true,
  law: ({ mean }) =>
    fromZero({
      logpdf: (y) => sub(sub(mulOrZero(y, log(mean)), mean), lgamma(add(y, 1))),
      logcdf: (y) => logGammaUpper(add(y, 1), mean),
      logsf: (y) => logGammaLower(add(y, 1), mean),
      mean: () => mean,
      variance: () => mean,
    }),
  start: ({ y }) => [meanCount(y)],
  singlePeak: { slot: "mean", links: ["log", "identity"] },
});

export const negbinomial: Distribution = distribution({
  description:
    "Negative binomial, for overdispersed counts: P(Y = y) = Γ(y + size) / (Γ(size) y!) p^size (1 − p)^y, p = size / (size + mean)",
  slots: { mean: nonNegative, size: positive },
  discrete: true,
  law({ mean, size }) {
    const u = mul(mean, div(1, size));
    const logOdds = sub(log(size), log(mean));
    return fromZero({
      // Each term tends to one of Poisson's, or to 0, as the size grows.
      logpdf(y) {
        const inMean = sub(mulOrZero(y, sub(log(mean), log1p(u))), compounded(mean, size));
        return add(inMean, sub(logRisingRatio(size, y), lgamma(add(y, 1))));
      },
      logcdf: (y) => logBetaLower(size, add(y, 1), logOdds),
      logsf: (y) => logBetaUpper(size, add(y, 1), logOdds),
      mean: () => mean,
      variance: () => add(mean, div(square(mean), size)),
    });
  },
  start({ y }) {
    const mean = meanCount(y);
    return [mean, mean ** 2 / Math.max(moments(y)[1] ** 2 - mean, mean ** 2 / 100)];
  },
  singlePeak: { slot: "mean", links: ["log"] },
});

export const geometric: Distribution = distribution({
  description: "Geometric, the failures before the first success: P(Y = y) = p (1 − p)^y",
  slots: { p: interval(0, 1, true, false) },
  discrete: true,
  law({ p }) {
    const mean = sub(div(1, p), 1);
    return {
      logpdf: (y) => add(log(p), mulOrZero(y, log(sub(1, p)))),
      logsf: (y) => mul(add(y, 1), log(sub(1, p))),
      mean: () => mean,
      variance: () => div(mean, p),
    };
  },
  start: ({ y }) => [1 / (1 + meanCount(y))],
  singlePeak: { slot: "p", links: ["logit", "probit", "cloglog", "log", "identity"] },
});
