// Expected values are those of conjugate posteriors (R's qgamma, qbeta, qt, qchisq), or from test/reference/higher.R.
import { draws, fit, posteriorMean, probability } from "thetahat";
import { describe, expect, test } from "vitest";
import expected from "../../reference/higher.json" with { type: "json" };
import { codesOf, expectClose, expectFields, loadData, rowOf, runCli } from "../../support.ts";

const { hours } = expected;
const marginal = { method: "marginal" };
/** The posterior of the rate is gamma(14, 1447). */
const conjugate = fit("hours ~ exponential(rate); rate ~ gamma(2, 150); report life = 1 / rate", { hours });
/** The posterior of mu is 3 + √(10 / 20) t₄, and 10 / s² is χ²₄. */
const reference = fit("y ~ normal(mu, s); logprior -log(s)", { y: [1, 2, 3, 4, 5] });
const doses = fit("y ~ binomial(8, invlogit(a + b * x))", { x: [-2, -1, 0, 1, 2], y: [2, 2, 4, 6, 7] });
const mean = (values) => values.reduce((sum, x) => sum + x, 0) / values.length;
const covariance = (a, b) => mean(a.map((x, i) => x * b[i])) - mean(a) * mean(b);

describe("marginal limits", () => {
  test("are exact with one parameter, on any scale", () => {
    const [lower, upper] = [7.653930276 / 1447, 22.23039592 / 1447];
    expectFields(conjugate.interval("rate", marginal), { lower, upper, method: "marginal" }, 2e-5);
    expectFields(conjugate.interval("life", marginal), { lower: 1 / upper, upper: 1 / lower }, 2e-5);
  });

  test("are Student's for a normal mean, heavy tails and all, and chi-squared for its scale", () => {
    expectClose(reference.interval("mu", marginal).upper, 3 + Math.SQRT1_2 * 2.776445105, 2e-5);
    expectClose(reference.interval("mu", { ...marginal, level: 0.9999 }).upper, 3 + Math.SQRT1_2 * 15.54410058, 1e-4);
    const scale = { lower: Math.sqrt(10 / 11.14328678), upper: Math.sqrt(10 / 0.4844185571) };
    expectFields(reference.interval("s", marginal), scale, 5e-5);
  });

  test("exist where the mode is on a boundary", () => {
    // beta(1, 31)
    const row = fit("y ~ binomial(10, p)", { y: [0, 0, 0] }, marginal).estimates[0];
    expectFields(row, { lower: 1 - 0.975 ** (1 / 31), upper: 1 - 0.025 ** (1 / 31) }, 1e-4);
  });

  test("integrate over another parameter whose mode is on a boundary", () => {
    // beta(1, 31), beta(11, 1) and beta(4, 8)
    const result = fit("0 ~ binomial(30, p); 10 ~ binomial(10, q); 3 ~ binomial(10, r)", {}, marginal);
    expectFields(rowOf(result, "p"), { lower: 1 - 0.975 ** (1 / 31), upper: 1 - 0.025 ** (1 / 31) }, 1e-4);
    expectFields(rowOf(result, "q"), { lower: 0.025 ** (1 / 11), upper: 0.975 ** (1 / 11) }, 1e-4);
    expectFields(rowOf(result, "r"), { lower: 0.1092634, upper: 0.6097426 }, 1e-4);
  });

  test("allow for the bounds in a sum of two parameters that are on them", () => {
    // The density is exp(−(s + 2)² / 4) erf(s / 2), integrated by R. Laplace's method is within 0.01 of it.
    const result = fit("param a >= 0, b >= 0; -1 ~ normal(a, 1); -1 ~ normal(b, 1)", {});
    const { lower, upper } = result.interval("a + b", marginal);
    expect(Math.max(Math.abs(lower - 0.1546185), Math.abs(upper - 2.5430036))).toBeLessThan(0.01);
  });

  test("count the mass beyond a pole", () => {
    const row = doses.interval("-a / b", marginal);
    expectClose([row.lower, row.upper], expected.pole.limits, 0.02);
  });

  test("follow a variance component through its profile's inflection to 0", async () => {
    const data = await loadData("dyestuff");
    const row = fit("random u[Batch] ~ normal(0, tau); Yield ~ normal(mu + u[Batch], s)", data).interval(
      "tau",
      marginal,
    );
    expectClose([row.lower, row.upper], expected.batchSd, 0.02);
  });

  test.each([
    ["improper", "y ~ normal(mu, s)", { y: [1, 2] }, "mu"],
    ["two parts", "y ~ normal(mu, 1)", { y: [0.5, 1] }, "1 / mu"],
    ["turns back", "y ~ normal(mu, 1)", { y: [0.5, 1] }, "mu^2"],
  ])("are withheld with the cause: %s", (cause, model, data, target) => {
    const row = fit(model, data).interval(target, marginal);
    expect(row).toMatchObject({ lower: null, upper: null });
    expect(codesOf(row)).toEqual(["no-interval"]);
    expect(row.diagnostics[0].message).toContain(cause);
  });

  test("describe the mode, and say so, where a flat prior leaves a low plateau far from it", () => {
    // The likelihood of m is normal about 5 with sd 1, over a floor of 1e-6.
    const row = fit("param m start 4; loglik log(exp(-(m - 5)^2 / 2) + 1e-6)").interval("m", marginal);
    expectFields(row, { lower: 5 - 1.959964, upper: 5 + 1.959964 }, 1e-3);
    expect(codesOf(row)).toEqual(["local-posterior"]);
  });

  test("refuse a robust covariance", () => {
    expect(() => fit("hours ~ exponential(rate)", { hours }, { ...marginal, vcov: "robust" })).toThrow("robust");
  });
});

describe("posterior means", () => {
  test("the ratio is Stirling's for a gamma posterior, within 0.1% of the exact mean", () => {
    const stirling = (k) => (k + 0.5) * Math.log(k) - k;
    const rate = posteriorMean(conjugate, "rate");
    expectFields(rate, { mean: Math.exp(stirling(14) - stirling(13)) / 1447, method: "ratio" }, 1e-8);
    expectFields(rate, { mean: 14 / 1447, sd: Math.sqrt(14) / 1447 }, 1e-3);
    expectClose(posteriorMean(conjugate, "-life").mean, -1447 / 13, 1e-3);
  });

  test("a quantity of either sign is moved from its mode to its mean", () => {
    // digamma(14) − log(1447), where the mode is 0.038 lower.
    expectFields(posteriorMean(conjugate, "log(rate)"), { mean: 2.60291809 - Math.log(1447), method: "mgf" }, 2e-4);
    expectClose(posteriorMean(doses, "b").mean, expected.pole.slopeMean, 3e-3);
  });

  test("a mean under a flat prior that leaves the posterior improper is flagged", () => {
    expect(codesOf(posteriorMean(fit("y ~ normal(mu, s)", { y: [1, 2] }), "mu"))).toEqual(["local-posterior"]);
  });

  test("a ratio whose denominator may be 0 has none", () => {
    expect(posteriorMean(doses, "-a / b")).toMatchObject({ mean: null, diagnostics: [{ code: "no-interval" }] });
  });
});

describe("probabilities", () => {
  test("are exact with one parameter, far into the tail, however the event is written", () => {
    // P(gamma(14, 1) > x) is a Poisson sum.
    const above = (x) => Array.from({ length: 13 }).reduce((sum, _, i) => 1 + (sum * x) / (13 - i), 1) * Math.exp(-x);
    for (const event of ["rate > 0.012", "0.012 <= rate", "life < 1 / 0.012", "2 * rate > rate + 0.012"])
      expectClose(probability(conjugate, event).probability, above(0.012 * 1447), 1e-4);
    expectClose(probability(conjugate, "rate > 0.05").probability, above(0.05 * 1447), 1e-2);
    expect(probability(conjugate, "rate > 0").probability).toBe(1);
  });

  test("are near quadrature's with two, where the normal approximation is not", () => {
    expectClose(probability(doses, "b < 0").probability, expected.pole.negative, 0.03);
    expect(probability(doses, "b < 0", { method: "normal" }).probability).toBeGreaterThan(3 * expected.pole.negative);
  });

  test("take one comparison", () => {
    expect(() => probability(doses, "a > 0 and b > 0")).toThrow("one comparison");
  });
});

describe("draws", async () => {
  const cars = await loadData("cars");

  test.each([{}, { vcov: "robust" }, { cluster: "speed" }])("have the fit's covariance: %o", (options) => {
    const result = fit("dist ~ normal(a + b * (speed + 1e4), s); report at = a + 10015 * b", cars, {
      ...options,
      method: "delta",
    });
    const { a, b, s, at } = draws(result, { count: 20_000 });
    expectClose(Math.sqrt(covariance(b, b)), rowOf(result, "b").se, 0.02);
    expectClose(Math.sqrt(covariance(at, at)), rowOf(result, "at").se, 0.02);
    expectClose(s.toSorted()[500], result.interval("s", { method: "delta-scaled" }).lower, 0.01);
    expectClose(at[7], a[7] + 10015 * b[7], 1e-9);
  });

  test("repeat with their seed", () => {
    const [first, again, other] = [5, 5, 6].map((seed) => draws(conjugate, { count: 3, seed, targets: ["2 * rate"] }));
    expect(again).toEqual(first);
    expect(other).not.toEqual(first);
  });

  test("are refused on a boundary", () => {
    expect(() => draws(fit("y ~ binomial(10, p)", { y: [0, 0] }))).toThrow("boundary");
  });
});

test("the commands print means, probabilities and draws", () => {
  const model = ["-e", "param p; 3 ~ binomial(10, p); p ~ beta(2, 2)"];
  const printed = JSON.parse(
    runCli(["posterior", ...model, "--target", "p", "--probability", "p < 0.5", "--json"]).stdout,
  );
  // beta(5, 9)
  expectClose(printed.means[0].mean, 5 / 14, 0.01);
  expectClose(printed.probabilities[0].probability, 7099 / 8192, 1e-4);
  expect(runCli(["draws", ...model, "--count", "2"]).stdout).toMatch(/^p\n0\.\d+\n0\.\d+\n$/);
});

test.each([
  ["m[1.10] > 6", 0.5],
  ["(m[1.1] + 1) * 2 < (4)", 0.5],
  ["(m[1.10] - 5) > m[1.1]", 0.5],
])("the event %s reads its labels as they are spelt", (event, expected) => {
  const result = fit("y ~ normal(m[g], 1)", { g: ["1.1", "1.10"], y: [1, 6] });
  expectClose(probability(result, event).probability, expected, 1e-4);
});
