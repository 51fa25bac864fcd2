// Each expected value has its closed form or its source beside it.

import { describe, expect, test } from "vitest";
import { fit } from "../../delta-scaled.ts";
import { codesOf, expectClose, expectFields, loadData, rowOf } from "../../support.ts";

const Z = 1.959963984540054;
const DROP = Z ** 2 / 2;
const blanks = (result) => result.estimates.filter(({ estimate }) => estimate === null).map(({ name }) => name);

describe("on a boundary", () => {
  const arms = (report) =>
    fit(`param p[g]; k ~ binomial(20, p[g]); report r = ${report}`, { k: [0, 0], g: ["a", "b"] });

  test("a contrast of two estimates of 0 has its profile interval", () => {
    // With the other risk at 0, 20 log(1 − p) = −DROP.
    const limit = -Math.expm1(-DROP / 20);
    const expected = { estimate: 0, se: null, lower: -limit, upper: limit, method: "profile" };
    expectFields(rowOf(arms('p["b"] - p["a"]'), "r"), expected);
  });

  test("a truncated gamma's shape may be 0", () => {
    const result = fit("y ~ gamma(shape, rate) truncated (1, inf)", { y: [1.1, 1.5, 2, 90, 1.2, 1.05, 1.01, 3] });
    // mpmath, on the limiting density exp(−rate y) / (y E₁(rate)).
    expectClose(result.logLik, -18.6994689239357);
    expectFields(rowOf(result, "rate"), { estimate: 0.0245313963753879, se: 0.0184404777425023 });
    expect([rowOf(result, "shape").estimate, codesOf(result)]).toEqual([0, ["boundary"]]);
  });

  test.each(["1 / d", "mu / d"])("a negative binomial of size %s may be the Poisson", (size) => {
    const result = fit(`y ~ negbinomial(mu, ${size})`, { y: [2, 3, 4, 3, 3, 2, 4, 3] });
    expect([rowOf(result, "d").estimate, rowOf(result, "d").lower, codesOf(result)]).toEqual([0, 0, ["boundary"]]);
    expectFields(rowOf(result, "mu"), { estimate: 3, se: Math.sqrt(3 / 8) });
  });

  test("a ratio of two estimates of 0 is not identified", () => {
    const result = arms('p["b"] / p["a"]');
    expect([blanks(result), codesOf(result)]).toEqual([["r"], ["not-identified", "boundary"]]);
  });

  test("a report that is 0 / 0 there takes its limit", () => {
    const result = fit("y ~ poisson(l); report positive_mean = l / (1 - exp(-l))", { y: [0, 0, 0] });
    const top = DROP / 3;
    expectFields(rowOf(result, "positive_mean"), { estimate: 1, lower: 1, upper: -top / Math.expm1(-top) });
  });
});

describe("where a support ends at a row", () => {
  const data = { y: [1.2, 3.4, 0.7, 2.9, 4.1], x: [1, 2, 1, 3, 3] };
  // The log-likelihood is −5 log(top), from the largest outcome up.
  const stretch = Math.exp(DROP / 5);

  test.each([
    ["y ~ uniform(0, t * x)", 1.7, 1.7 * stretch],
    ["y ~ uniform(0, exp(t))", Math.log(4.1), Math.log(4.1 * stretch)],
    ["param t > 0; loglik if(y <= t, -log(t), -inf)", 4.1, 4.1 * stretch],
    ["distribution flat(y; t > 0) = if(y > t, -inf, -log(t)); y ~ flat(2 * t)", 2.05, 2.05 * stretch],
  ])("%s", (model, estimate, upper) => {
    const result = fit(model, data);
    expectFields(rowOf(result, "t"), { estimate, se: null, lower: estimate, upper, method: "profile" });
    expect(codesOf(result)).toEqual(["boundary"]);
  });

  test("a truncation's limit is the smallest outcome", () => {
    const result = fit("y ~ exponential(rate) truncated (t, inf)", data);
    const excess = 2.46 - 0.7;
    // Below 0 the limit cuts nothing, and the log-likelihood has fallen by only 5 log(2.46 / excess) = 1.67.
    expectFields(rowOf(result, "t"), { estimate: 0.7, lower: -Infinity, upper: 0.7 });
    expectFields(rowOf(result, "rate"), { estimate: 1 / excess, se: 1 / excess / Math.sqrt(5) });
  });

  test("a density with a pole there has no maximum", () => {
    // A generalised Pareto density with a shape below −1 is infinite at its upper end.
    const y = [0.99, 0.98, 0.97, 0.5, 0.9, 0.95, 0.999, 0.8];
    expect(codesOf(fit("y ~ gpd(0, s, xi)", { y }))).toEqual(["no-maximum"]);
  });

  test("a count censored at the last value that its truncation keeps is refused", () => {
    const model = "y ~ poisson(m) truncated (0, 6) censored right when y > 4";
    expect(() => fit(model, { y: [1, 2, 5] })).toThrow(/5 could not have been observed/);
  });
});

describe("a number that depends on where the search stopped is left out", () => {
  test("under separation with a tie, only what has a limiting value stays", () => {
    const model = `y ~ bernoulli(invlogit(a + b * x))
      report middle = -a / b; report tied = invlogit(a + 3 * b); report high = invlogit(a + 5 * b)`;
    const result = fit(model, { x: [1, 2, 3, 3, 4, 5], y: [0, 0, 0, 1, 1, 1] });
    expect([blanks(result), codesOf(result)]).toEqual([
      ["a", "b"],
      ["no-maximum", "no-maximum"],
    ]);
    expectFields(rowOf(result, "middle"), { estimate: 3, se: null });
    expectFields(rowOf(result, "high"), { estimate: 1, se: null, upper: 1 });
    expectFields(rowOf(result, "tied"), { estimate: 0.5, se: Math.sqrt(0.25 / 2) });
  });

  test("when a mixture's components coincide, only its mean stays", () => {
    const model = `param w in (0, 1), a > 0, b > 0
      loglik log(w * exp(logpdf(poisson(a), y)) + (1 - w) * exp(logpdf(poisson(b), y)))
      report m = w * a + (1 - w) * b`;
    const result = fit(model, { y: [1, 2, 3, 2, 1, 2, 0, 3] });
    expect(blanks(result)).toEqual(["w", "a", "b"]);
    expectFields(rowOf(result, "m"), { estimate: 1.75, se: Math.sqrt(1.75 / 8) });
  });

  test("a truncated normal that runs to its exponential limit keeps only that rate", () => {
    const model = "y ~ normal(m, s) truncated (1, inf); report rate = -m / s^2";
    const result = fit(model, { y: [1.1, 1.5, 2, 9, 1.2, 1.05] });
    expect([blanks(result), codesOf(result)]).toEqual([["m", "s"], ["no-maximum"]]);
    // Six rows exceed the limit by 9.85 in all. Rounding ends the search a little short of the limit.
    expectFields(rowOf(result, "rate"), { estimate: 6 / 9.85, se: Math.sqrt(6) / 9.85 }, 1e-4);
  });

  test("an unbounded likelihood takes with it what follows it, and nothing else", () => {
    const shifted = "param a, k > 0, s > 0; loglik logpdf(weibull(k, s), y - a)";
    expect(blanks(fit(shifted, { y: [1.2, 3.4, 0.7, 2.9, 4.1, 1.1, 0.9] }))).toEqual(["a", "k", "s"]);
    const groups = fit("param m[g], s[g]; y ~ normal(m[g], s[g])", { y: [1, 1, 2, 6], g: [1, 1, 2, 2] });
    expect(blanks(groups)).toEqual(["m[1]", "s[1]"]);
    expectFields(rowOf(groups, "m[2]"), { estimate: 4, se: Math.SQRT2 });
  });
});

describe("the range of a report over the rows", () => {
  const data = { k: [3, 9, 4], n: [10, 30, 40], x: [-1, 0, 2] };
  const rowFor = (report) => rowOf(fit(`k ~ binomial(n, p); report r = ${report}`, data), "r");
  // p = 16 / 80, and its logit has the variance 1 / 16 + 1 / 64.
  const [lower, upper] = [-Z, Z].map((z) => 1 / (1 + 4 * Math.exp(-z * Math.sqrt(5 / 64))));

  test.each([
    ["sum(n * p) / sum(n)", 1],
    ["mean(n * p) / mean(n)", 1],
    ["sum(p * (x >= 0)) / sum(x >= 0)", 1],
    ["sum(if(x >= 0, p, 0)) / sum(x >= 0)", 1],
    ["sum(exp(p * x) * p) / sum(exp(p * x))", 1],
    ["sum(n * p)", 80],
    ["exp(logit(p) - logsumexp(0, logit(p)))", 1],
  ])("%s is bounded on both sides", (report, top) =>
    expectFields(rowFor(report), { lower: top * lower, upper: top * upper, method: "delta-logit" }),
  );

  test.each([
    ["sum(n * p / (1 - p))", "delta-log"],
    ["sum(x * exp(logit(p)))", "delta"],
    ["mean(1 - exp(-n * p / (1 - p)))", "delta-logit"],
    ["mean(1 - exp(-x * p / (1 - p)))", "delta-log"],
  ])("%s follows the signs of its columns", (report, method) => expect(rowFor(report).method).toBe(method));
});

test("a relative change has the interval of its ratio", () => {
  const model = "y ~ poisson(exp(a + b * x)); r = exp(b); report fraction = (r - 1) / r";
  // The log of the ratio 20 / 5 has the variance 1 / 5 + 1 / 20.
  const [lower, upper] = [Z, -Z].map((z) => 1 - Math.exp(z / 2) / 4);
  expectFields(rowOf(fit(model, { y: [5, 20], x: [0, 1] }), "fraction"), { lower, upper, method: "delta-log" });
});

test("a mixture's other labelling is named as that, and another local maximum is not", async () => {
  const noteOf = (result) => result.diagnostics.find(({ code }) => code === "multiple-maxima").message;
  const mixture = `param w in (0, 1), a, b, s > 0
    loglik log(w * exp(logpdf(normal(a, s), waiting)) + (1 - w) * exp(logpdf(normal(b, s), waiting)))`;
  expect(noteOf(fit(mixture, await loadData("faithful")))).toMatch(/same fit .* labels swapped/);
  expect(noteOf(fit("y ~ cauchy(m, 0.5)", { y: [-5, 5] }))).toMatch(/Another is just as high/);
});
