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

const wobble = (i) => Math.sin(i * i);
const table = (groups, size, row) =>
  Array.from({ length: groups * size }, (_, i) => ({
    g: Math.floor(i / size),
    ...row(Math.floor(i / size), i % size, i),
  }));

test.each([12, 300, 700])("of two maxima in %s groups, the one at the slope within groups is found", (groups) => {
  const rows = table(groups, 8, (g, j, i) => {
    const [between, within] = [10 * wobble(g), 0.3 * (j - 3.5)];
    return { x: between + within, y: 3 * between - within + 0.05 * wobble(i) };
  });
  // With effects a thousand times the noise, the slope is that of a fit with an intercept for each group.
  const within = rowOf(delta("param a[g], b, s > 0; y ~ normal(a[g] + b * x, s)", rows), "b").estimate;
  for (const starts of ["", "param a, b start 3, s > 0, tau > 0 start 0.1;"])
    expectClose(
      rowOf(delta(`${starts} random u[g] ~ normal(0, tau); y ~ normal(a + b * x + u[g], s)`, rows), "b").estimate,
      within,
      1e-3,
    );
});

test("an oral dose is not fitted with absorption and elimination swapped", () => {
  const rows = table(8, 7, (g, j, i) => {
    const [t, ka, ke] = [2 ** (j - 2), 1.3 * Math.exp(0.6 * wobble(g)), 0.1];
    return { t, conc: ((10 * ka) / (ka - ke)) * (Math.exp(-ke * t) - Math.exp(-ka * t)) + 0.1 * wobble(i) };
  });
  const model = `random e[g] ~ normal(0, tau); ka = exp(lka + e[g]); ke = exp(lcl - lv)
    conc ~ normal(320 / exp(lv) * ka / (ka - ke) * (exp(-ke * t) - exp(-ka * t)), s)`;
  expectClose(Math.exp(rowOf(delta(model, rows), "lv").estimate), 32, 0.02);
});

test.each([
  ["u[g], v[g] ~ correlated(su, sv, rho)", 20240101],
  ["v[g], u[g] ~ correlated(sv, su, rho)", 20240101],
  ["u[g], v[g] ~ correlated(su, sv, rho)", -2000],
])("`random %s` with days counted from %s is the fit of the centred days", (statement, origin) => {
  const model = `random ${statement}; y ~ normal(a + u[g] + (b + v[g]) * day, s)`;
  const [near, far] = [0, origin].map((from) =>
    delta(
      model,
      table(12, 6, (g, j, i) => ({ day: from + j, y: 4 * wobble(g + 20) + (2 + wobble(g)) * j + wobble(i) })),
    ),
  );
  expectClose(far.logLik, near.logLik, 1e-9);
  for (const name of ["b", "sv", "s"])
    for (const field of ["estimate", "se"]) expectClose(rowOf(far, name)[field], rowOf(near, name)[field], 1e-5);
  const [su, sv, rho] = ["su", "sv", "rho"].map((name) => rowOf(near, name).estimate);
  expectClose(rowOf(far, "su").estimate ** 2, su ** 2 - 2 * origin * rho * su * sv + (origin * sv) ** 2, 1e-5);
  const slopes = (result) =>
    result.random.effects.filter(({ effect }) => effect === "v").map(({ estimate }) => estimate);
  expectClose(slopes(far), slopes(near), 1e-4);
});

const twoSlopes = table(30, 4, (g, j, i) => {
  const [between, within] = [10 * wobble(g), j - 1.5];
  return { j, x: between + within, y: 3 * between - within + 0.2 * wobble(i) };
});

test.each([
  "random u[g] ~ normal(0, 1); y ~ normal(a + b * x + tau * u[g], s)",
  "random u[g] ~ normal(0, 1); y ~ normal(a + b * x + exp(l) * u[g], s)",
  "random u[g] ~ normal(0, sqrt(v)); y ~ normal(a + b * x + u[g], s)",
  "random u[g] ~ normal(0, 1 / sqrt(p)); y ~ normal(a + b * x + u[g], s)",
  "param a, b, s, tau in (0, 100); random u[g] ~ normal(0, tau); y ~ normal(a + b * x + u[g], s)",
  "param a, b, s > 0, r in (0, 1); random u[g] ~ normal(0, s * sqrt(r)); y ~ normal(a + b * x + u[g], s * sqrt(1 - r))",
])("the maximum at the slope within groups is found however the sd is written: %s", (text) => {
  // By lme4's lmer, with REML = FALSE and a start at theta = 100.
  expectClose(rowOf(delta(text, twoSlopes), "b").estimate, -0.9898787);
});

// By nlme's gls, with method = "ML" and a start at a correlation of 0.9999. An equal correlation is a random intercept.
test.each([
  ["rho^abs(j - other(j))", -0.9856047],
  ["rho", -0.9898787],
])("rows that are correlated by %s have that maximum too", (correlation, slope) => {
  const result = delta(`y ~ normal(a + b * x, s) correlated ${correlation} within g`, twoSlopes);
  expectClose(rowOf(result, "b").estimate, slope);
});

test("a correlation on its bound is named as it is written, and not as it is at a date's centre", () => {
  // Every group's line passes through one point, just before the first day.
  const rows = table(6, 4, (g, j) => ({ day: 2015 + j, y: wobble(g) * (1 + j) + 0.1 * [1, -1, -1, 1][j] }));
  const result = delta("random u[g], v[g] ~ correlated(su, sv, rho); y ~ normal(a + u[g] + (b + v[g]) * day, s)", rows);
  expect(result.diagnostics.find(({ code }) => code === "boundary").message).toContain("`rho` = -1");
});

test("a kink that is smoothed more tightly than the nodes lie is no success", () => {
  const g = Array.from({ length: 24 }, (_, row) => row % 6);
  const y = g.map((level, row) => 1.5 * Math.sin(3 * level) + Math.sin(row * row));
  const codesAt = (width) =>
    fit(
      `random u[g] ~ normal(0, tau); loglik -2 * sqrt((y - mu - u[g])^2 + ${width}^2)`,
      { g, y },
      { method: "delta", vcov: "observed" },
    ).diagnostics.map(({ code }) => code);
  expect(codesAt(0.3)).toEqual([]);
  expect(codesAt(0.003)).toContain("not-converged");
});

test("the default limits of a slope's sd do not depend on the origin of its column", () => {
  const model = "random u[g], v[g] ~ correlated(su, sv, rho); y ~ normal(a + u[g] + (b + v[g]) * day, s)";
  const [near, far] = [0, 2015].map((from) => {
    const rows = table(8, 5, (g, j, i) => ({ day: from + j, y: 4 * wobble(g + 20) + wobble(g) * j + wobble(i) }));
    const { lower, upper } = rowOf(fit(model, rows, { method: "auto" }), "sv");
    return [lower, upper];
  });
  expectClose(far, near, 1e-3);
});

test("a variance that is written under a root, with no range, reaches 0", () => {
  // Every group has the same mean.
  const rows = table(8, 4, (g, j) => ({ y: [1, -1, 0.5, -0.5][j] * (1 + g / 9) }));
  const result = delta("random u[g] ~ normal(0, sqrt(v)); y ~ normal(a + u[g], s)", rows);
  expect([rowOf(result, "v").estimate, result.diagnostics.map(({ code }) => code)]).toEqual([0, ["boundary"]]);
});

// Pairs at ±between ± 1 have the mean squares 2 between² and 2, so the estimate of the variance is between² − 1, or else 0.
test.each([0.9, 0.9999, 1.0001, 1.01])("with many groups, a variance at or near 0 is told apart (%d)", (between) => {
  const g = Array.from({ length: 6000 }, (_, row) => row >> 1);
  const y = g.map((group, row) => (group % 2 ? between : -between) + (row % 2 ? 1 : -1));
  const result = delta("random u[g] ~ normal(0, tau); y ~ normal(a + u[g], sigma)", { g, y });
  expect(rowOf(result, "tau").estimate ** 2).toBeCloseTo(Math.max(0, between ** 2 - 1), 9);
  expect(codesOf(result).includes("boundary")).toBe(between < 1);
});

test("counts that vary too little between many groups give the fit without the effect", () => {
  const g = Array.from({ length: 6000 }, (_, row) => row >> 1);
  const k = g.map((group, row) => 2 + (group % 2) + 2 * (row % 2));
  const result = delta("random u[g] ~ normal(0, tau); k ~ poisson(exp(a + u[g]))", { g, k });
  expect([rowOf(result, "tau").estimate, codesOf(result)]).toEqual([0, ["boundary"]]);
  expect(rowOf(result, "a").estimate).toBeCloseTo(Math.log(3.5), 9);
});

test("REML with two effects finds the bound that one of them is on", () => {
  // The columns' means are equal, so that their sd is 0.
  const rows = [1, 3, 2, 7, 5, 6, 12, 12, 12].map((y, i) => ({ g: Math.floor(i / 3), h: i % 3, y }));
  const model = "random u[g] ~ normal(0, tau); random v[h] ~ normal(0, omega); y ~ normal(a + u[g] + v[h], s)";
  const result = fit(model, rows, { reml: true });
  expect([codesOf(result), rowOf(result, "omega").estimate]).toEqual([["boundary"], 0]);
  expectClose(rowOf(result, "s").estimate, Math.sqrt(4 / 6), 1e-7);
});

test("with many groups, a variance's limits from the coarse grid are those from a fixed one", () => {
  const g = Array.from({ length: 800 }, (_, row) => row >> 2);
  const x = g.map((_, row) => (row % 4) - 1.5);
  const k = g.map((group, row) => Math.round(8 * Math.exp(Math.sin(group) / 2 + (Math.sin(group ** 2) * x[row]) / 4)));
  const model = "random u[g] ~ normal(0, su); random v[g] ~ normal(0, sv); k ~ poisson(exp(a + u[g] + v[g] * x))";
  const [coarse, fixed] = [undefined, 5].map((nodes) =>
    fit(model, { g, x, k }, { method: "auto", only: ["sv"], nodes }).get("sv"),
  );
  expect(coarse.method).toBe("profile-adjusted");
  expectClose([coarse.lower, coarse.upper], [fixed.lower, fixed.upper], 1e-4);
});
