import {
  abs,
  add,
  type Expr,
  exp,
  ifElse,
  isFiniteNumber,
  lazy,
  log,
  log1mexp,
  log1p,
  logIntegral,
  logSeries,
  lt,
  max,
  min,
  mul,
  neg,
  type Operand,
  rootOf,
  square,
  stabilise,
  sub,
  ZERO,
} from "@thetahat/autodiff";
import type { Law, Support } from "./distribution.ts";
import { above, type Limits, upTo, wholeEnds } from "./support.ts";

/** What is known of a distribution at given arguments. Each formula need only hold inside the support. */
export interface Formulas extends Partial<Omit<Law, "discrete" | "support">> {
  /** By default every number, or for a discrete distribution 0, 1, 2, … */
  readonly support?: Limits;
  logpdf(y: Expr): Expr;
  /** P(Y ≤ y). A log tail keeps more digits far out. */
  cdf?(y: Expr): Expr;
}

// The body of a root or an integral is closed to the pass that stabilises a model, so each gets its own.

type Density = Pick<Law, "discrete" | "support" | "logpdf">;
type Tails = Pick<Law, "logcdf" | "logsf">;

/** log E[exp(g(Y)); Y in range], by quadrature or summation. */
export function logExpectation(
  { discrete, support, logpdf }: Density,
  range: Support,
  g: (y: Expr) => Operand = () => 0,
): Expr {
  const [lo, hi] = discrete ? wholeEnds(range) : [range.lo, range.hi];
  const integrand = (y: Expr): Expr => stabilise(add(logpdf(y), g(y)));
  return (discrete ? logSeries : logIntegral)(integrand, max(lo, support.lo), min(hi, support.hi));
}

/** A count whose cdf falls short of p by no more than this share is taken to reach it. */
const CDF_TOLERANCE = 1e-13;

/** Solves in the smaller tail, which holds the digits. */
export function solvedQuantile({ discrete, support, logcdf, logsf }: Omit<Density, "logpdf"> & Tails, p: Expr): Expr {
  const excess = (y: Expr): Expr => ifElse(lt(p, 0.5), sub(logcdf(y), log(p)), sub(log1p(neg(p)), logsf(y)));
  return rootOf((y) => stabilise(add(excess(y), discrete ? CDF_TOLERANCE : 0)), support.lo, support.hi, {
    whole: discrete,
  });
}

function tailsFrom(given: Partial<Formulas>): Tails | undefined {
  const { cdf, logsf } = given;
  const logcdf = given.logcdf ?? (cdf && ((y: Expr): Expr => log(cdf(y))));
  if (logcdf)
    return { logcdf, logsf: logsf ?? ((y) => (cdf && !given.logcdf ? log(sub(1, cdf(y))) : log1mexp(logcdf(y)))) };
  return logsf && { logsf, logcdf: (y) => log1mexp(logsf(y)) };
}

function meanFrom(density: Density): Expr {
  const { support } = density;
  const part = (range: Support): Expr => exp(logExpectation(density, range, (y) => log(abs(y))));
  return sub(part(above(ZERO)), support.lo.range.lo >= 0 ? 0 : part(upTo(ZERO)));
}

function varianceFrom(density: Density, mean: Expr): Expr {
  const moment = (g: (distance: Expr) => Expr): Expr =>
    exp(logExpectation(density, density.support, (y) => g(sub(y, mean))));
  // A sum may have a term at the mean itself, whose log is −∞ but whose derivatives are not 0.
  const logOnePlusSquare = (d: Expr): Expr => log1p(square(d));
  const variance = density.discrete ? sub(moment(logOnePlusSquare), 1) : moment((d) => mul(2, log(abs(d))));
  return ifElse(isFiniteNumber(mean), variance, abs(mean));
}

/** Fills in whatever a distribution does not give. Nothing is built until it is asked for, and only then does `find` look for a tail in closed form. */
export function completed(given: Formulas, discrete: boolean, support: Support, find: () => Partial<Formulas>): Law {
  const density = { discrete, support, logpdf: given.logpdf };
  const tails = lazy(() => tailsFrom(given) ?? (given.logProbability ? undefined : tailsFrom(find())));
  const logProbability = given.logProbability ?? ((range: Support): Expr => logExpectation(density, range));
  const logcdf = (y: Expr): Expr => tails()?.logcdf(y) ?? logProbability(upTo(y));
  const logsf = (y: Expr): Expr => tails()?.logsf(y) ?? logProbability(above(y));
  const mean = given.mean ?? ((): Expr => meanFrom(density));
  return {
    ...given,
    ...density,
    logcdf,
    logsf,
    get logProbability() {
      return given.logProbability ?? (tails() ? undefined : logProbability);
    },
    quantile: given.quantile ?? ((p) => solvedQuantile({ ...density, logcdf, logsf }, p)),
    mean,
    variance: given.variance ?? (() => varianceFrom(density, mean())),
  };
}
