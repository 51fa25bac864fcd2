import fc from "fast-check";
import { expect, test } from "vitest";
import {
  abs,
  add,
  closed,
  derivatives,
  div,
  erfc,
  exp,
  expm1,
  gt,
  ifElse,
  lbeta,
  lgamma,
  log,
  log1p,
  logGammaUpper,
  logIntegral,
  logpnorm,
  logSeries,
  logsumexp,
  mul,
  neg,
  pow,
  rangeOf,
  rootOf,
  sqrt,
  square,
  sub,
  Tape,
  variable,
} from "../index.ts";

/** The value, the gradient and the Hessian. */
function jet(build, at) {
  const inputs = at.map(() => variable("x"));
  const value = build(...inputs);
  const { first, second } = derivatives(value, inputs, 2);
  return [...new Tape([value, ...first, ...second.flat()], inputs).run(at)];
}

function expectSameJet(derived, exact, at, tolerance = 1e-10) {
  const [found, wanted] = [jet(derived, at), jet(exact, at)];
  const scale = (i) => Math.max(1, Math.abs(wanted[i]), i ? Math.max(...wanted.slice(1).map(Math.abs)) : 0);
  const errors = found.map((value, i) => Math.abs(value - wanted[i]) / scale(i));
  expect(Math.max(...errors), `${found} against ${wanted}`).toBeLessThan(tolerance);
}

const bell = (x, m, s) => sub(mul(-0.5, square(div(sub(x, m), s))), log(mul(s, Math.sqrt(2 * Math.PI))));

test("a normal tail is found at any location and scale", () => {
  const number = (min, max) => fc.integer({ min: 100 * min, max: 100 * max }).map((n) => n / 100);
  fc.assert(
    fc.property(number(-1e4, 1e4), number(-8, 8), number(-60, 60), (centre, power, z) => {
      const [m, s] = [centre * 10 ** power, 10 ** power];
      const found = logIntegral((x) => bell(x, m, s), m + z * s, Infinity).value;
      const wanted = logpnorm((m - (m + z * s)) / s).value;
      return Math.abs(found - wanted) < 1e-9 * Math.max(1, Math.abs(wanted));
    }),
    { seed: 3, numRuns: 150 },
  );
});

test.each([
  [0, 1],
  [3e4, 0.5],
  [-200, 1e-2],
  [1e-9, 1e-12],
  [5e12, 1e11],
])("a bell at %d of width %d has mass 1", (m, s) => {
  expect(Math.abs(logIntegral((x) => bell(x, m, s), -Infinity, Infinity).value)).toBeLessThan(1e-9);
});

test("a second mode far from the first is not missed", () => {
  const twin = (x) => logsumexp(bell(x, 0, 1), bell(x, 100, 1));
  expect(logIntegral(twin, -Infinity, Infinity).value).toBeCloseTo(Math.LN2, 10);
});

test("derivatives follow a limit that moves, far out too", () => {
  for (const y of [-1, 2, 90]) {
    const tail = (m, s, from) => logIntegral((x) => bell(x, m, s), from, Infinity);
    expectSameJet(tail, (m, s, from) => logpnorm(div(sub(m, from), s)), [0.5, 2, y]);
  }
});

test.each([
  [0.5, 0.5],
  [0.05, 3],
  [2, 0.08],
  [400, 900],
])("a beta integral with powers %d and %d is exact at both ends", (a, b) => {
  const integral = (p, q) => logIntegral((x) => add(mul(sub(p, 1), log(x)), mul(sub(q, 1), log1p(neg(x)))), 0, 1);
  expectSameJet(integral, lbeta, [a, b], 1e-9);
});

test("a singular end that moves with a parameter, and was not declared, gives right derivatives", () => {
  const shifted = (a, t, y) => logIntegral((x) => sub(mul(sub(a, 1), log(sub(x, t))), sub(x, t)), -Infinity, y);
  const exact = (a, t, y) => add(lgamma(a), log(neg(expm1(logGammaUpper(a, sub(y, t))))));
  expectSameJet(shifted, exact, [0.4, 7, 8.5]);
});

test("a kink inside the range contributes to the second derivative", () => {
  const laplace = (m, y) => logIntegral((x) => neg(abs(sub(x, m))), -Infinity, y);
  expectSameJet(laplace, (m, y) => log(sub(2, exp(sub(m, y)))), [0.3, 1.4]);
});

test("a jump to no mass, and an edge with no closed form, are both found", () => {
  expectSameJet((t) => logIntegral((x) => ifElse(gt(x, t), neg(x), -Infinity), -Infinity, Infinity), neg, [2.5]);
  expect(logIntegral((x) => log(sqrt(sub(1, square(x)))), -Infinity, Infinity).value).toBeCloseTo(
    Math.log(Math.PI / 2),
    9,
  );
  const root = (x) => sub(neg(x), mul(0.5, log(x)));
  expect(logIntegral(root, 4, Infinity).value).toBeCloseTo(Math.log(Math.sqrt(Math.PI) * erfc(2).value), 11);
});

test("a heavy tail converges or is infinite, and an empty range has no mass", () => {
  const power = (k) => logIntegral((x) => mul(-k, log(x)), 1, Infinity).value;
  expect(power(1.01)).toBeCloseTo(Math.log(100), 9);
  expect([power(1), power(0.5)]).toEqual([Infinity, Infinity]);
  expect(logIntegral(neg, 2, 1).value).toBe(-Infinity);
  expect(logIntegral(neg, Number.NaN, 1).value).toBeNaN();
});

test.each([0.01, 4, 3000, 2e5])("the exponential series at %d sums to its closed form", (x) => {
  const series = (t) => logSeries((k) => sub(mul(k, t), lgamma(add(k, 1))), 0, Infinity);
  expectSameJet(series, exp, [Math.log(x)], 1e-9);
});

test("slow and two-sided series are summed", () => {
  expect(logSeries((k) => mul(-2, log(k)), 1, Infinity).value).toBeCloseTo(Math.log(Math.PI ** 2 / 6), 12);
  expect(logSeries((k) => neg(abs(k)), -Infinity, Infinity).value).toBeCloseTo(-Math.log(Math.tanh(0.5)), 12);
  expect(logSeries(log, 1, 1e6).value).toBeCloseTo(Math.log(500000500000), 11);
});

test.each([1e-200, 0.3, 8, 1e250])("a cube root of %d is found and differentiated implicitly", (a) => {
  const root = (power) => log(rootOf((x) => sub(mul(3, log(x)), power), 0, Infinity));
  expectSameJet(root, (power) => div(power, 3), [Math.log(a)]);
});

test("a root's range over a box is that of its corners", () => {
  const a = variable("a");
  const { lo, hi } = rangeOf(
    rootOf((x) => sub(pow(x, 3), a), -Infinity, Infinity),
    new Map([[a, closed(-8, 27)]]),
  );
  expect([lo, hi]).toEqual([expect.closeTo(-2, 12), expect.closeTo(3, 12)]);
});

test("a whole root is the least number that reaches 0, and NaN stops the search", () => {
  const least = (at) => rootOf((k) => sub(k, at), -Infinity, Infinity, { whole: true }).value;
  expect([-7.5, 0, 3, 1e9 + 0.5, Number.NaN].map(least)).toEqual([-7, 0, 3, 1e9 + 1, Number.NaN]);
});
