// Expected values are closed forms.
import { fit } from "thetahat";
import { describe, expect, test } from "vitest";
import { expectClose, expectFields } from "../../support.ts";

const Z = 1.959963984540054;
const rstar = (model, data, target, options = {}) => fit(model, data).interval(target, { method: "rstar", ...options });

describe("no event has the mid-p limit, at which the data have probability 0.05", () => {
  const [share, rate] = [1 - 0.05 ** 0.01, -Math.log(0.05) / 100];
  test.each([
    ["y ~ binomial(100, p)", { y: [0] }, share],
    ["0 ~ binomial(100, p)", undefined, share],
    ["y ~ bernoulli(p)", { y: Array(100).fill(0) }, share],
    ["y ~ poisson(p)", { y: Array(100).fill(0) }, rate],
    ["y ~ poisson(100 * p)", { y: [0] }, rate],
    ["t ~ exponential(p) censored right when t > 0", { t: [30, 70] }, rate],
  ])("%s", (model, data, upper) => {
    const row = rstar(model, data, "p");
    expectClose(row.upper, upper, 1e-5);
    expect(Math.abs(row.lower)).toBeLessThan(1e-9);
  });

  test("the two-sided p-value is the probability of the data", () => {
    for (const p of [0.005, 0.03, 0.1])
      expectClose(rstar("y ~ binomial(100, p)", { y: [0] }, "p", { null: p }).p, (1 - p) ** 100, 1e-4);
  });

  test("beside a group with none, the other keeps its r*, and their difference has a limit from each method", () => {
    const data = { y: [0, 5], g: [0, 1] };
    const { lower, upper } = rstar("5 ~ binomial(100, p)", undefined, "p");
    expectFields(rstar("y ~ binomial(100, p[g])", data, "p[1]"), { lower, upper, method: "rstar" }, 1e-6);
    const difference = rstar("y ~ binomial(100, p[g])", data, "p[1] - p[0]", { null: 0 });
    expectFields(difference, { upper, method: "profile-mid-p/rstar" }, 1e-6);
    // Fisher's mid-p value is dhyper(5, 100, 100, 5) = 0.030, and the profile's is 0.008.
    expect(Math.abs(difference.p - 0.03)).toBeLessThan(0.01);
    const onLogits = rstar("y ~ binomial(100, invlogit(a + b * g))", data, "invlogit(a + b) - invlogit(a)");
    expectFields(onLogits, { lower: difference.lower, upper }, 1e-5);
  });
});

describe.each(["auto", "rstar"])("%s gives a rate of 0 its mid-p limit on a link's scale too", (method) => {
  const [share, rate, zeros] = [1 - 0.05 ** 0.01, -Math.log(0.05) / 100, Array(100).fill(0)];
  test.each([
    ["y ~ binomial(100, invlogit(a))", { y: [0] }, "invlogit(a)", share],
    ["y ~ bernoulli(invlogit(a))", { y: zeros }, "invlogit(a)", share],
    ["y ~ poisson(exp(a))", { y: zeros }, "exp(a)", rate],
    ["y ~ binomial(100, invlogit(a + b * x))", { y: [5, 0], x: [0, 1] }, "invlogit(a + b)", share],
    ["y ~ poisson(t * exp(a + b * x))", { y: [0, 0, 4], t: [30, 70, 9], x: [0, 0, 1] }, "exp(a)", rate],
  ])("%s", (model, data, target, upper) => {
    const result = fit(model, data, { method });
    expectFields(result.interval(target), { estimate: 0, lower: 0, upper, method: "profile-mid-p" }, 1e-5);
    // The one-sided limit is where half the data's probability is 0.05.
    const sided = upper === rate ? -Math.log(0.1) / 100 : 1 - 0.1 ** 0.01;
    expectClose(result.interval(target, { side: "upper" }).upper, sided, 1e-5);
  });

  test("5 of 100 against 0 of 100 has about Fisher's mid-p value", () => {
    const { p } = fit("y ~ binomial(100, invlogit(a + b * x))", { y: [5, 0], x: [0, 1] }).interval("b", {
      method,
      null: 0,
    });
    // dhyper(5, 100, 100, 5)
    expect(Math.abs(p - 0.0297)).toBeLessThan(0.01);
  });
});

test.each([
  ["y ~ negbinomial(m, k)", { y: [2, 3, 4, 7] }, "m"],
  ["y ~ negbinomial(m, k)", { y: [380, 400, 405, 423] }, "m"],
  ["y ~ negbinomial(exp(a + b * x), k)", { y: [2, 3, 4, 7, 0, 0], x: [0, 0, 0, 0, 1, 1] }, "exp(a)"],
])("the default lets a divergent dispersion come back: %s, %j", (model, data, target) => {
  const y = data.y.filter((count) => count > 0);
  const { estimate, lower, upper } = fit(model, data).interval(target);
  // The log-likelihood, less Σ log y!, is maximised over a grid of sizes.
  const sizes = Array.from({ length: 2000 }, (_, i) => Math.exp(i / 100));
  const term = (count, m, k) =>
    Array.from({ length: count }, (_, j) => Math.log((m * (k + j)) / (k + m))).reduce((a, b) => a + b) -
    k * Math.log1p(m / k);
  const profile = (m) => Math.max(...sizes.map((k) => y.reduce((sum, count) => sum + term(count, m, k), 0)));
  for (const limit of [lower, upper]) expectClose(2 * (profile(estimate) - profile(limit)), Z * Z, 1e-3);
});

describe("the end of a support", () => {
  const y = [0.3, 0.9, 0.5, 0.12, 0.77, 0.41, 0.66, 0.05];
  test.each(["auto", "rstar"])("%s has the exact one-sided limits and p-values", (method) => {
    const row = (side) => fit("y ~ uniform(0, b)", { y }).interval("b", { method, side, null: 1 });
    expectFields(row("upper"), { upper: 0.9 * 0.05 ** (-1 / 8), p: 0.9 ** 8 }, 1e-5);
    expectFields(row("lower"), { lower: 0.9 * 0.95 ** (-1 / 8), p: 1 - 0.9 ** 8 }, 1e-5);
  });

  test.each([
    ["y ~ uniform(0, b)", "b"],
    ["y ~ uniform(0, 2 * m)", "2 * m"],
  ])("%s has the exact limits and p-value", (model, target) => {
    const exact = { lower: 0.9, upper: 0.9 * 0.05 ** (-1 / 8), p: 0.9 ** 8, method: "profile-support" };
    expectFields(rstar(model, { y }, target, { null: 1 }), exact, 1e-5);
  });

  test("a width has two ends, so its deviance is χ²₄", () => {
    // qchisq(0.95, 4)
    expectClose(rstar("y ~ uniform(a, b)", { y }, "b - a").upper, 0.85 * Math.exp(9.487729 / 16), 1e-5);
  });
});

test("a side on which the expansion fails falls back by itself", () => {
  const data = { x: [50, -0.44, 1.07, 0.469, 0.625, -1.08], y: [0, 0, 0, 0, 1, 0] };
  const row = rstar("y ~ poisson(exp(a + b * x))", data, "b");
  expect(row.method).toBe("modified-profile/rstar");
  // With one event, the modified profile is the conditional likelihood, whose supremum is nearly at the estimate.
  const conditional = (b) => 0.625 * b - Math.log(data.x.reduce((sum, x) => sum + Math.exp(b * x), 0));
  expectClose(2 * (conditional(row.estimate) - conditional(row.lower)), Z * Z, 1e-5);
});

test.each(["a[g] + b * x", "a[g] + b * (x + 50)"])(
  "one of many levels in %s has the linear model's r* from its own rows",
  (mean) => {
    const [levels, n] = [400, 1200];
    const g = Array.from({ length: n }, (_, i) => i % levels);
    const data = { g, x: g.map((_, i) => Math.sin(i * i)), y: g.map((level, i) => (level % 5) + Math.cos(7 * i * i)) };
    const result = fit(`y ~ normal(${mean}, sigma)`, data, { method: "delta" });
    const df = n - levels - 1;
    for (const name of ["a[7]", "a[7] - a[300]"]) {
      const row = result.interval(name, { method: "rstar" });
      // r = √(n log(1 + t²/ν)) and q = t √(n/ν) (1 + t²/ν)^(−(d + 1)/2), for d coefficients.
      const t = (row.upper - row.estimate) / (row.se * Math.sqrt(n / df));
      const r = Math.sqrt(n * Math.log1p((t * t) / df));
      const q = t * Math.sqrt(n / df) * (1 + (t * t) / df) ** (-(levels + 2) / 2);
      // The quadratic for the other levels leaves an error of order 1 / levels.
      expectClose(r + Math.log(q / r) / r, Z, 1 / levels);
    }
  },
);

describe("one of many levels has its limits from its own rows", () => {
  const g = Array.from({ length: 900 }, (_, i) => i % 300);
  const data = { g, x: g.map((_, i) => Math.sin(i * i)), y: g.map((level, i) => (level % 50 === 7 ? 0 : 1 + (i % 7))) };
  const fitted = (model) => fit(model, data, { method: "delta" });

  test("where it has no event", () => {
    const alone = fitted("y ~ poisson(exp(a[g]))").interval("a[7]", { method: "auto", null: 0 });
    expectFields(alone, { lower: -Infinity, upper: Math.log(-Math.log(0.05) / 3), p: Math.exp(-3) }, 1e-4);
    const result = fitted("y ~ poisson(exp(a[g] + b * x))");
    const b = result.interval("b").estimate;
    // The fall of the log-likelihood is the level's expected count, and b barely moves.
    const exposure = [7, 307, 607].reduce((sum, row) => sum + Math.exp(b * data.x[row]), 0);
    expectClose(result.interval("exp(a[7])", { method: "auto" }).upper, (Z * Z) / 2 / exposure, 1e-3);
  });

  test("under a prior", () => {
    const row = fitted("y ~ poisson(m[g]); m[g] ~ gamma(2, 1)").interval("m[7]", { method: "auto" });
    // qgamma(c(0.025, 0.975), 2, 4)
    expectFields(row, { lower: 0.06055232, upper: 1.39291085, method: "marginal" }, 1e-4);
    // A normal posterior has the delta method's limits.
    const normal = fitted("y ~ normal(a[g] + b * (x + 1), 2); a[g] ~ normal(3, 1); b ~ normal(0, 5)");
    const { lower, upper } = normal.interval("a[7] - a[8]");
    expectFields(normal.interval("a[7] - a[8]", { method: "marginal" }), { lower, upper }, 1e-4);
  });
});
