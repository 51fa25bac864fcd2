import {
  add,
  closedUnit,
  div,
  type Expr,
  ifElse,
  lbeta,
  lchoose,
  le,
  log,
  log1p,
  logBetaLower,
  logBetaUpper,
  logRisingRatio,
  mul,
  mulOrZero,
  neg,
  nonNegative,
  openUnit,
  positive,
  sub,
  sumOf,
} from "@thetahat/autodiff";
import { fromZero } from "./counts.ts";
import { distribution } from "./define.ts";
import type { Distribution } from "./distribution.ts";
import { moments, positiveOr, shareOf } from "./sample.ts";

export const logRest = (p: Expr): Expr => log(sub(1, p));
export const logOdds = (p: Expr): Expr => sub(log(p), logRest(p));
/** a / (a + b), in a form whose range is tight. */
const share = (a: Expr, b: Expr): Expr => div(1, add(1, div(b, a)));
const trials = { name: "n", range: nonNegative, integer: true } as const;
const concaveInP: Distribution["singlePeak"] = { slot: "p", links: ["logit", "probit", "cloglog", "log", "identity"] };

export const bernoulli: Distribution = distribution({
  description: "A binary outcome: P(Y = 1) = p, P(Y = 0) = 1 − p",
  slots: { p: closedUnit },
  discrete: true,
  law: ({ p }) => ({
    support: closedUnit,
    logpdf: (y) => ifElse(y, log(p), logRest(p)),
    logcdf: () => logRest(p),
    logsf: () => log(p),
    quantile: (level) => ifElse(le(add(level, p), 1), 0, 1),
    mean: () => p,
    variance: () => mul(p, sub(1, p)),
  }),
  start: ({ y }) => [shareOf(y, 1)],
  singlePeak: concaveInP,
});

export const binomial: Distribution = distribution({
  description: "Binomial, the successes in n trials: P(Y = y) = C(n, y) p^y (1 − p)^(n − y)",
  slots: [trials, { name: "p", range: closedUnit }],
  discrete: true,
  law: ({ n, p }) =>
    fromZero({
      support: { lo: 0, hi: n },
      logpdf: (y) => add(add(mulOrZero(y, log(p)), mulOrZero(sub(n, y), logRest(p))), lchoose(n, y)),
      logcdf: (y) => logBetaUpper(add(y, 1), sub(n, y), logOdds(p)),
      logsf: (y) => logBetaLower(add(y, 1), sub(n, y), logOdds(p)),
      mean: () => mul(n, p),
      variance: () => mul(n, mul(p, sub(1, p))),
    }),
  start: ({ y, known }) => [Number.NaN, shareOf(y, known[0])],
  singlePeak: concaveInP,
});

export const betaBinomial: Distribution = distribution({
  description:
    "Beta-binomial, for overdispersed successes in n trials: P(Y = y) = C(n, y) B(y + a, n − y + b) / B(a, b)",
  slots: [trials, { name: "a", range: positive }, { name: "b", range: positive }],
  discrete: true,
  law({ n, a, b }) {
    const side = (own: Expr, other: Expr, count: Expr): Expr =>
      sub(logRisingRatio(own, count), mul(count, log1p(div(other, own))));
    return {
      support: { lo: 0, hi: n },
      // The binomial's terms at p = a / (a + b), and three that vanish as a + b grows.
      logpdf: (y) => sumOf([side(a, b, y), side(b, a, sub(n, y)), sub(lchoose(n, y), logRisingRatio(add(a, b), n))]),
      mean: () => mul(n, share(a, b)),
      variance: () => mul(mul(n, mul(share(a, b), share(b, a))), div(add(add(a, b), n), add(add(a, b), 1))),
    };
  },
  start({ y, known }) {
    const p = shareOf(y, known[0]);
    return [Number.NaN, 5 * p, 5 * (1 - p)];
  },
});

export const beta: Distribution = distribution({
  description: "Beta, for proportions: f(y) = y^(a − 1) (1 − y)^(b − 1) / B(a, b)",
  slots: { a: positive, b: positive },
  roles: {},
  law({ a, b }) {
    const logpdf = (y: Expr): Expr =>
      sub(add(mulOrZero(sub(a, 1), log(y)), mulOrZero(sub(b, 1), log1p(neg(y)))), lbeta(a, b));
    return {
      support: openUnit,
      logpdf,
      logpdfAtEnd: logpdf,
      logcdf: (y) => logBetaLower(a, b, logOdds(y)),
      logsf: (y) => logBetaUpper(a, b, logOdds(y)),
      mean: () => share(a, b),
      variance: () => div(mul(share(a, b), share(b, a)), add(add(a, b), 1)),
    };
  },
  start({ y }) {
    const [mean, sd] = moments(y);
    const size = positiveOr((mean * (1 - mean)) / sd ** 2 - 1, 2);
    return [positiveOr(mean * size), positiveOr((1 - mean) * size)];
  },
});
