/**
 * The rising map u(x) of a range onto the whole line: log(x − lo) − log(hi − x), without the term of an infinite end.
 * The optimiser steps in u, a scaled delta interval is symmetric in u, and a bounded random effect is integrated in u.
 */
import {
  add,
  type Expr,
  exp,
  type Interval,
  invlogit,
  lift,
  log,
  mul,
  neg,
  type Operand,
  softplus,
  sub,
  ZERO,
} from "@thetahat/autodiff";

type Ends = Pick<Interval, "lo" | "hi">;

export const transformName = ({ lo, hi }: Ends): "identity" | "log" | "logit" =>
  (["identity", "log", "logit"] as const)[+(lo > -Infinity) + +(hi < Infinity)];

/** u(x) */
export function toLine({ lo, hi }: Ends, x: Expr): Expr {
  if (hi === Infinity) return lo === -Infinity ? x : log(sub(x, lo));
  return lo === -Infinity ? neg(log(sub(hi, x))) : sub(log(sub(x, lo)), log(sub(hi, x)));
}

/** x(u), and log dx/du. The ends may be expressions. */
export function fromLine(ends: { lo: Operand; hi: Operand }, u: Expr): { value: Expr; logJacobian: Expr } {
  const [lo, hi] = [lift(ends.lo), lift(ends.hi)];
  if (hi.value === Infinity)
    return lo.value === -Infinity ? { value: u, logJacobian: ZERO } : { value: add(lo, exp(u)), logJacobian: u };
  if (lo.value === -Infinity) return { value: sub(hi, exp(neg(u))), logJacobian: neg(u) };
  const width = sub(hi, lo);
  return {
    value: add(lo, mul(width, invlogit(u))),
    logJacobian: sub(log(width), add(softplus(u), softplus(neg(u)))),
  };
}

/** dx/du */
export function transformJacobian(lo: number, hi: number, x: number): number {
  const below = x - lo;
  const above = hi - x;
  if (below === Infinity) return above === Infinity ? 1 : above;
  return above === Infinity ? below : (below * above) / (below + above);
}

/** x after a step in u. A short step is computed as a change and a long one from the end that it nears, to keep the digits. */
export function stepInRange(lo: number, hi: number, x: number, step: number): number {
  const below = x - lo;
  const above = hi - x;
  if (step === 0 || (below === Infinity && above === Infinity)) return x + step;
  if (above === Infinity) return step < -1 ? lo + below * Math.exp(step) : x + below * Math.expm1(step);
  if (below === Infinity) return step > 1 ? hi - above * Math.exp(-step) : x - above * Math.expm1(-step);
  if (Math.abs(step) < 1) return x + (below * above * Math.expm1(step)) / (above + below * Math.exp(step));
  const odds = (below / above) * Math.exp(step);
  return odds < 1 ? lo + ((hi - lo) * odds) / (1 + odds) : hi - (hi - lo) / (1 + odds);
}

/** u(to) − u(from) */
export function distanceInRange(lo: number, hi: number, from: number, to: number): number {
  if (to === from) return 0;
  if (lo === -Infinity && hi === Infinity) return to - from;
  const fromBelow = lo === -Infinity ? 0 : Math.log((to - lo) / (from - lo));
  return fromBelow - (hi === Infinity ? 0 : Math.log((hi - to) / (hi - from)));
}
