/**
 * As an N-mixture's abundance diverges its likelihood has a limit, which terms of size N log N would hide in their rounding.
 * So a large count has its probability in the saddle-point form of Loader (2000), in which nothing cancels.
 */
import {
  abs,
  add,
  dependents,
  div,
  type Expr,
  floorOp,
  gt,
  ifElse,
  LOG_ROOT_TWO_PI,
  log,
  log1p,
  lt,
  min,
  mul,
  neg,
  replacing,
  square,
  stirlingError,
  sub,
  substitute,
  sumOf,
  ZERO,
} from "@thetahat/autodiff";
import { type Applied, builtInDistribution, logDensity } from "../../distributions/index.ts";
import { excessRatio } from "../../model/effects/standard-form.ts";
import type { RandomEffect } from "../../model/model.ts";

/** Up to this count or mean, the plain formulas keep 12 digits. */
export const LARGE_COUNT = 1000;

/** r − 1 − log r, given r and r − 1. */
function deviance(ratio: Expr, excess: Expr): Expr {
  const x = ifElse(lt(abs(excess), 0.5), log1p(excess), log(ratio));
  return mul(square(x), excessRatio(x));
}

/** Without a size, the Poisson's. */
function saddlePoint(n: Expr, [mean, size]: readonly Expr[]): Expr {
  const gap = sub(n, mean);
  const shared = sumOf([LOG_ROOT_TWO_PI, mul(0.5, log(n)), stirlingError(n)]);
  if (!size) return neg(add(shared, mul(n, deviance(div(mean, n), neg(div(gap, n))))));
  const [ratio, excess] = [div(add(n, size), add(mean, size)), div(gap, add(mean, size))];
  const ofCount = mul(n, deviance(mul(ratio, div(mean, n)), neg(mul(excess, div(size, n)))));
  const ofSize = sumOf([mul(size, deviance(ratio, excess)), mul(0.5, log1p(div(n, size))), stirlingError(size)]);
  return sub(stirlingError(add(n, size)), sumOf([shared, ofCount, ofSize]));
}

const countsIn = (applied: Applied): Applied[] =>
  applied.parts?.flatMap(countsIn) ??
  (["poisson", "negbinomial"].map(builtInDistribution).includes(applied.distribution) ? [applied] : []);

/** The density, and the mean of its first large part. `undefined` unless it is a Poisson or a negative binomial, or a mixture with one. */
export function largeCountOf({ applied, standardised: n }: RandomEffect): { density: Expr; centre: Expr } | undefined {
  const counts = countsIn(applied);
  if (!counts.length) return undefined;
  const forms = counts.map((count): [Expr, Expr] => {
    const plain = logDensity(count, n);
    return [plain, ifElse(gt(min(n, count.args[0]), LARGE_COUNT), saddlePoint(n, count.args), plain)];
  });
  const [density] = substitute([logDensity(applied, n)], new Map(forms));
  return { density, centre: counts[0].args[0] };
}

/** A term without its tests that a count is a whole number. */
export function unrounded(term: Expr, count: Expr): Expr {
  const floors = [...dependents(term, count)].filter(({ op }) => op === floorOp);
  return substitute([term], new Map(floors.map((node) => [lt(node, node.args[0]), ZERO])))[0];
}

/** A term at `centre` + z. */
export const centred = (term: Expr, z: Expr, centre: Expr): Expr =>
  replacing(unrounded(term, z), [sub(z, centre), z], [z, add(centre, z)]);
