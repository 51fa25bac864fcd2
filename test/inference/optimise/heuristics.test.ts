/** Each of these fits goes wrong without one heuristic of the search or the diagnosis. */

import { expect, test } from "vitest";
import { fit } from "../../delta-scaled.ts";
import { codesOf, expectFields } from "../../support.ts";

const delta = (model, data = {}) => fit(model, data, { method: "delta" });
const x = [1, 2, 3, 4, 5, 6, 7, 8];
const none = { estimate: null };

test("a start is found where the form of a raw term leads outside its domain", () => {
  // The score of the genetic linkage model is 0 where 197t² − 15t − 68 is.
  const { estimates } = delta("loglik 125 * log(2 + t) + 38 * log(1 - t) + 34 * log(t)");
  expectFields(estimates, [{ estimate: (15 + Math.sqrt(15 ** 2 + 4 * 197 * 68)) / 394 }]);
});

test("a start is found when the likelihood is finite only far from every guess", () => {
  // The score is 3a² / (a³ − c) − 1/100, which is 0 at 600.
  expectFields(delta("loglik log(a * a * a - 1.08e8) - a / 100").estimates, [{ estimate: 600 }]);
});

test("a broken line's knot may fall on a data point", () => {
  // Least squares on max(x − 4, 0).
  const { estimates } = delta("y ~ normal(a + b * if(x > k, x - k, 0), 1)", { x, y: [0, 0, 0, -1, 2, 3, 4, 5] });
  expectFields(estimates, [{ estimate: -1 / 14 }, { estimate: 19 / 14 }, { estimate: 4 }]);
});

test("a curvature that changes fast is evaluated at the maximum itself", () => {
  expectFields(delta("loglik 1e-5 * b - exp(b)").estimates, [{ estimate: Math.log(1e-5), se: Math.sqrt(1e5) }], 1e-8);
});

test("a parameter that has no part in an unbounded rise keeps its estimate", () => {
  expectFields(delta("loglik log(1 + a^2) - (b - 1)^2").estimates, [none, { estimate: 1, se: Math.SQRT1_2 }]);
  expectFields(delta("loglik sqrt(a) - (b - 1)^2").estimates, [none, { estimate: 1, se: Math.SQRT1_2 }]);
});

test.each([
  ["one step overshoots to certainty", "param a start -5; y ~ bernoulli(invlogit(a))", { y: [1, 1, 1] }],
  ["an exact fit's mean is 0", "y ~ normal(a, exp(c))", { y: [0, 0, 0] }],
  ["residuals are rounding errors", "y ~ normal(a + b * x, s)", { x, y: x.map((v) => (5 / 7) * v + 5 / 3) }],
  [
    "terms cancel on the way to a limit",
    "y ~ gev(c, s, s) truncated (0.1, inf)",
    { y: [1.2, 0.4, 2.9, 2.2, 4.1, 3.3, 7.5, 6.1] },
  ],
  ["a pole is at a bound other than 0", "param a > 1; loglik -0.002 * log(a - 1)", {}],
])("there is no maximum, and no estimate, when %s", (_, model, data) => {
  const result = delta(model, data);
  expect(codesOf(result)).toEqual(["no-maximum"]);
  expect(result.estimates.filter(({ estimate }) => estimate !== null)).toEqual([]);
});

test("a start is found where the support leaves only a narrow band of lines", () => {
  // By symmetry the middle of the band, y = 1000 + 30x, is highest.
  const [x, gaps] = [
    [50, 50, 60, 60],
    [-0.9, 0.9, -0.9, 0.9],
  ];
  const y = x.map((v, i) => 1000 + 30 * v + gaps[i]);
  const { estimates } = delta("r = y - a - b * x; loglik log(1 + r) + log(1 - r)", { x, y });
  expectFields(estimates, [{ estimate: 1000 }, { estimate: 30 }]);
  expectFields(delta("y ~ uniform(a + b * x - 1, a + b * x + 1)", { x, y }), { logLik: -4 * Math.LN2 });
});
