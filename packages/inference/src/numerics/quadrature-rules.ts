/** Rules for ∫ f(x) dx / √(2π) ≈ Σ exp(logWeight) · f(point), where f is about the size and shape of exp(−x² / 2). */
import { LOG_ROOT_TWO_PI } from "@thetahat/autodiff";
import { cached } from "../base/cached.ts";
import { bisect } from "./roots.ts";

export interface Rule {
  points: Float64Array;
  logWeights: Float64Array;
}

/** Past this, the Hermite recurrence leaves the range of double precision. */
export const MOST_NODES = 300;

/** The orthonormal Hermite polynomial of degree n − 1 at x, and how many zeros that of degree n has above x. */
function hermite(n: number, x: number): { previous: number; zerosAbove: number } {
  let [previous, current, zerosAbove] = [0, 1, 0];
  for (let k = 0; k < n; k++) {
    const next = (x * current - Math.sqrt(k) * previous) / Math.sqrt(k + 1) || Number.MIN_VALUE;
    if (next < 0 !== current < 0) zerosAbove++;
    previous = current;
    current = next;
  }
  return { previous, zerosAbove };
}

const known = new Map<number, Rule>();

/** The zeros are found by bisection on Sturm's count, which cannot skip one. */
export const gaussHermite = (n: number): Rule =>
  cached(known, n, () => {
    const points = new Float64Array(n);
    for (let k = 0; k < n >> 1; k++) {
      const [lo] = bisect((x) => hermite(n, x).zerosAbove <= k, [0, 2 * Math.sqrt(n)]);
      [points[k], points[n - 1 - k]] = [-lo, lo];
    }
    const logWeights = points.map((x) => (x * x) / 2 - Math.log(n) - 2 * Math.log(Math.abs(hermite(n, x).previous)));
    return { points, logWeights };
  });

const evenly = (n: number, step: number): Float64Array =>
  Float64Array.from({ length: n }, (_, k) => (k - (n - 1) / 2) * step);

/** The trapezoid rule in t, where x = 2 sinh(t / 2). It reaches the long tails on which Gauss–Hermite converges slowly. */
export function stretchedRule(n: number): Rule {
  const step = 2.5 / Math.sqrt(n) / Math.max(1, n / 150) ** 0.25;
  const grid = evenly(n, step);
  return {
    points: grid.map((t) => 2 * Math.sinh(t / 2)),
    logWeights: grid.map((t) => Math.log(step * Math.cosh(t / 2)) - LOG_ROOT_TWO_PI),
  };
}

/** The trapezoid rule, which suits a normal density times a function as steep as invlogit(6x). */
export function evenNormalRule(halfWidth = 10): Rule {
  const points = evenly(10 * halfWidth + 1, 0.2);
  return { points, logWeights: points.map(() => Math.log(0.2) - LOG_ROOT_TWO_PI) };
}
