/** Each of these fits goes wrong, or takes many times as long, without one heuristic of the search. */

import { expect, test } from "vitest";
import { fit } from "../../delta-scaled.ts";
import { codesOf, expectClose, rowOf } from "../../support.ts";

const delta = (model, data) => fit(model, data, { method: "delta" });

test("with few groups, a local maximum at a variance of 0 is not taken for the only one", () => {
  const [y, se] = [
    [0, 0, -7, 1.7, -5.5],
    [0.1, 0.1, 1, 1, 1],
  ];
  const { logLik } = delta("random u[g] ~ normal(0, tau); y ~ normal(mu + u[g], se)", { g: [1, 2, 3, 4, 5], y, se });
  expectClose(logLik, delta("param mu, tau > 0 start 3; y ~ normal(mu, sqrt(tau^2 + se^2))", { y, se }).logLik, 1e-9);
});

test("quadrature that starts from Laplace's maximum on a bound still finds that bound", () => {
  const counts = [2, 5, 4, 8, 1, 5, 6, 8, 3, 2, 6, 8, 0, 4, 5, 8];
  const rows = counts.map((y, i) => ({ g: i % 4, x: (i >> 2) - 1.5, y }));
  const result = delta(
    "random u[g] ~ normal(0, tau); random v[g] ~ normal(0, omega); y ~ poisson(exp(a + u[g] + v[g] * x))",
    rows,
  );
  expect([codesOf(result), rowOf(result, "omega").estimate]).toEqual([["boundary"], 0]);
});

test("a scale that its parameter hardly moves at the start is still fitted", () => {
  // In a balanced layout with σ = 1, the variance of the group means is that of the effects plus 1/2.
  const rows = [-300, -298, -1, 1, 298, 300].map((y, i) => ({ g: i >> 1, y }));
  const result = delta("param v > 0; random u[g] ~ normal(0, sqrt(10000 + v)); y ~ normal(u[g], 1)", rows);
  expectClose(rowOf(result, "v").estimate, (2 * 299 ** 2) / 3 - 0.5 - 10000, 1e-6);
});
