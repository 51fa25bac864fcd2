import { delta } from "thetahat";
import { describe, expect, test } from "vitest";
import { compile, fit } from "../../delta-scaled.ts";
import r from "../../reference/core.json" with { type: "json" };
import { codesOf, expectClose, expectFields, loadData, rowOf } from "../../support.ts";

const Z = 1.959963984540054;
const rows = (result) => ({
  logLik: result.logLik,
  ...Object.fromEntries(result.estimates.map((row) => [row.name, row])),
});
const DOSE = "dead ~ binomial(n, invlogit(a + b * log(dose))); report ld50 = exp(-a / b)";

describe("with no starting values, a fit agrees with R", () => {
  test("glm and dose.p", async () => {
    const { profile: _, ...expected } = r.budworm;
    expectFields(rows(fit(DOSE, await loadData("budworm"))), expected, 1e-7);
  });

  test("survreg and its quantile", async () => {
    const model =
      'time ~ weibull(k, exp(a + b * (treat == "6-MP"))) censored right when cens == 0; report median = quantile(weibull(k, exp(a)), 0.5)';
    expectFields(rows(fit(model, await loadData("gehan"))), r.gehan, 1e-7);
  });

  test("lm, on Longley's collinear columns", async () => {
    const model =
      "Employed ~ normal(b0 + b1 * GNP.deflator + b2 * GNP + b3 * Unemployed + b4 * Armed.Forces + b5 * Population + b6 * Year, s)";
    expectFields(rows(fit(model, await loadData("longley"))), r.longley, 1e-7);
  });

  test("numDeriv, on a nonlinear mean", async () => {
    expectFields(rows(fit("rate ~ normal(top * conc / (K + conc), sigma)", await loadData("puromycin"))), r.puromycin);
  });
});

test("a density whose tail underflows has the quantile of the built-in one", async () => {
  const data = await loadData("portpirie");
  const own =
    "function t(y, m, s, x) = (1 + x * (y - m) / s)^(-1 / x)\ndistribution w(y; m, s > 0, x) = -log(s) + (x + 1) * log(t(y, m, s, x)) - t(y, m, s, x)";
  const [mine, builtIn] = ["w", "gev"].map((name) =>
    rowOf(fit(`${own}\nlevel ~ ${name}(m, s, x); report q = quantile(${name}(m, s, x), 0.99)`, data), "q"),
  );
  expectFields(mine, { estimate: builtIn.estimate, se: builtIn.se });
});

describe("closed forms", () => {
  test("a rowless term is started inside its domain", () => {
    const [p, q] = fit("3 * log(p) + 5 * log(q) + 12 * log(1 - p - q)").estimates;
    expectFields(
      [p, q],
      [0.15, 0.25].map((share) => ({ estimate: share, se: Math.sqrt((share * (1 - share)) / 20) })),
    );
  });

  test("a conjugate prior gives the posterior's mode, and the evidence", () => {
    const result = fit("mu ~ normal(0, 2); y ~ normal(mu, 1)", { y: [3] });
    expectFields(rows(result), {
      mu: { estimate: 2.4, se: Math.sqrt(0.8) },
      logLik: -0.18 - 0.5 * Math.log(2 * Math.PI),
    });
    expectClose(result.logEvidence, -0.9 - 0.5 * Math.log(10 * Math.PI));
    expect(fit("mu ~ normal(0, 2); y ~ normal(mu, s)", { y: [1, 3] })).not.toHaveProperty("logEvidence");
  });

  test("a frequency weight is that many rows, in aggregates and the sandwich too", () => {
    const model = (clause) =>
      `y ~ poisson(exp(a + b * x)) ${clause}; report m = mean(exp(a + b * x)); report n = count()`;
    const weighted = fit(model("weight w"), { y: [1, 4, 2, 7], x: [0, 0, 1, 2], w: [2, 1, 3, 1] }, { vcov: "robust" });
    const repeated = fit(model(""), { y: [1, 1, 4, 2, 2, 2, 7], x: [0, 0, 0, 1, 1, 1, 2] }, { vcov: "robust" });
    expectClose(weighted.estimates, repeated.estimates, 1e-7);
    expectFields(rows(weighted), { m: { estimate: 19 / 7 }, n: { estimate: 7 } });
  });

  test("a row of weight 0 does not hold the end of a support", () => {
    expectFields(fit("y ~ uniform(0, top) weight w", { y: [2, 5, 9], w: [1, 2, 0] }).estimates[0], { estimate: 5 });
  });

  test("truncation shifts an exponential", () => {
    expectFields(fit("y ~ exponential(rate) truncated (2, inf)", { y: [3, 4, 5, 8] }).estimates[0], {
      estimate: 1 / 3,
      se: 1 / 6,
    });
  });

  test("a missing cell costs only the terms that read it", () => {
    const result = fit("a ~ poisson(m); b ~ poisson(n)", { a: [1, 2, 6], b: [4, null, 6] });
    expectFields(rows(result), { m: { estimate: 3 }, n: { estimate: 5 } });
    expect([result.nobs, ...codesOf(result)]).toEqual([3, "rows-dropped"]);
  });
});

describe("auto picks the scale from the range", () => {
  const result = fit("3 ~ poisson(a); 9 ~ poisson(b); 2 ~ binomial(10, p); 6 ~ binomial(10, q); 5 ~ normal(m, 1)");
  test.each([
    ["a - b", "delta"],
    ["a / b", "delta-log"],
    ["1 - exp(m)", "delta-log"],
    ["a / (a + b)", "delta-logit"],
    ["100 * a^2 / (b^2 + a^2)", "delta-logit"],
    ["(a - b) / (a + b)", "delta-logit"],
    ["a / (1 + a)", "delta-logit"],
    ["p - q", "delta-logit"],
    ["a / m", "delta"],
    ["m^2", "profile"],
    ["2 * p * (1 - p)", "profile"],
    ["1 / (a - b)", "profile"],
    ["quantile(gev(m, a, p - 0.2), 0.99)", "delta"],
  ])("%s is %s", (target, method) => expect(result.interval(target).method).toBe(method));

  test.each([
    "a / (a + b)",
    "(a * p + b * q) / (a + b)",
    "p * q + (1 - p) * invlogit(m)",
    "p * q / (p * q + (1 - p) * (1 - q))",
  ])("%s is taken to lie in (0, 1)", (target) => {
    const { estimate, se, upper } = result.interval(target);
    const odds = (estimate / (1 - estimate)) * Math.exp((Z * se) / (estimate * (1 - estimate)));
    expectClose(upper, odds / (1 + odds), 1e-12);
  });

  test("a declared range sets the scale, and one that excludes the estimate is refused", () => {
    expectFields(rowOf(fit("5 ~ normal(m, 1); report r in (0, inf) = m"), "r"), { lower: 5 * Math.exp(-Z / 5) });
    expect(() => fit("5 ~ normal(m, 1); report r in (0, 1) = m")).toThrow("its estimate is 5");
  });
});

describe("the library", () => {
  test("rows, arrays and typed arrays are the same data, and are never changed", () => {
    const y = Float64Array.of(1, 2, 6);
    const results = [{ y }, { y: Object.freeze([1, 2, 6]) }, [{ y: 1 }, { y: "2" }, { y: 6 }]].map((data) =>
      JSON.stringify(fit("y ~ poisson(m)", data)),
    );
    expect(new Set(results).size).toBe(1);
    expect([...y]).toEqual([1, 2, 6]);
  });

  test("a result keeps its answers after its data changes and its model is fitted again", () => {
    const model = compile("y ~ poisson(m)");
    const y = Float64Array.of(1, 2, 6);
    const first = model.fit({ y });
    expectClose(model.fit({ y: y.fill(20) }).estimates[0].estimate, 20);
    expectClose(model.fit({ y: [4, Number.NaN] }).estimates[0].estimate, 4);
    expectFields(first.interval("m - mean(y)"), { estimate: 0, se: 1 });
  });

  test("JSON spells an infinite limit", () => {
    const row = fit("1 ~ normal(b, 1)").interval("1 / b");
    expect(JSON.parse(JSON.stringify(row))).toMatchObject({ lower: "-Infinity", upper: "Infinity" });
  });

  test("a misspelt option or a level in percent is refused", () => {
    expect(() => fit("1 ~ poisson(m)", {}, { metod: "delta" })).toThrow("did you mean `method`?");
    expect(() => fit("1 ~ poisson(m)", {}, { level: 95 })).toThrow(expect.objectContaining({ code: "usage" }));
  });

  test("a passed time limit gives no numbers, and a signal cancels", async () => {
    const data = await loadData("budworm");
    const late = fit(DOSE, data, { timeLimit: 1e-9 });
    expect(codesOf(late)).toEqual(["not-converged"]);
    expect(late.estimates.map(({ estimate }) => estimate)).toEqual([null, null, null]);
    expect(() => fit(DOSE, data, { signal: AbortSignal.abort(new Error("stop")) })).toThrow("stop");
  });
});

describe("delta on another program's estimates", () => {
  const input = {
    estimates: { a: 1, b: 2 },
    vcov: [
      [4, 1],
      [1, 9],
    ],
  };
  test("follows the order of `names`", () => {
    expectFields(delta(input, "-a * b").estimates[0], { name: "-a * b", estimate: -2, se: Math.sqrt(16 + 4 + 9) });
    expectFields(delta({ ...input, names: ["b", "a"] }, "a").estimates[0], { se: 3 });
  });

  test("gives no interval at a zero gradient", () => {
    expect(delta(input, "(a - 1)^2").estimates[0]).toMatchObject({ se: null, lower: null });
  });

  test.each([
    [
      [
        [4, 1],
        [2, 9],
      ],
      "not symmetric",
    ],
    [
      [
        [4, 7],
        [7, 9],
      ],
      "not a covariance matrix",
    ],
    [[[4, 1]], "1 row"],
  ])("refuses the matrix %j", (vcov, message) => expect(() => delta({ ...input, vcov }, "a")).toThrow(message));
});

describe("the sandwich agrees with R's sandwich package", () => {
  const CASE = "p = invlogit(a + b * spontaneous + c * induced); case ~ bernoulli(p)";
  test("HC0, clusters and sampling weights", async () => {
    const data = await loadData("infert");
    expectFields(rows(fit(CASE, data, { vcov: "robust" })), r.robust);
    expectFields(rows(fit(CASE, data, { cluster: "stratum" })), r.clustered);
    expectFields(
      rows(fit("case ~ bernoulli(invlogit(a + b * spontaneous)) sampling weight 1 + induced", data)),
      r.sampling,
    );
  });

  test.each([
    "-(dist - a - b * speed)^2",
    "-count() / 2 * log(sum((dist - a - b * speed)^2))",
    "-sqrt(mean((dist - a - b * speed)^2))",
  ])("for least squares written as %s", async (objective) => {
    expectFields(rows(fit(`loglik ${objective}`, await loadData("cars"), { vcov: "robust" })), r.leastSquares);
  });

  test("for the levels of a large factor, it is the variance of the same quantity written as a report", () => {
    const rows = Array.from({ length: 150 }, (_, i) => ({ g: i % 30, x: Math.sin(i), y: 1 + ((i * i) % 7) }));
    const result = fit("y ~ poisson(m[g] * exp(b * x))", rows, { vcov: "robust" });
    for (const level of [0, 7, 29])
      expectClose(rowOf(result, `m[${level}]`).se, result.interval(`1 * m[${level}] + 0 * b + 1`).se, 1e-9);
  });

  test("a mean holds the covariates fixed and says so, unless they are sampled", async () => {
    const result = fit(CASE, await loadData("infert"), { vcov: "robust" });
    expect(codesOf(result.interval("mean(p^2)"))).toEqual(["fixed-covariates"]);
    expectFields(result.interval("mean(p^2)", { covariates: "sampled" }), r.sampledRisk);
  });

  test("a profile is rescaled, which for least squares gives the robust delta interval", async () => {
    const { b } = rows(
      fit("loglik -(dist - a - b * speed)^2", await loadData("cars"), { vcov: "robust", method: "profile" }),
    );
    expectFields(b, { method: "profile-robust", upper: r.leastSquares.b.estimate + Z * r.leastSquares.b.se });
  });

  test("scores that cannot scatter give a refusal or no interval, never a tiny one", () => {
    const model = "k ~ binomial(20, p[g])";
    expect(() => fit(model, { k: [3, 9], g: [1, 2] }, { vcov: "robust" })).toThrow("2 rows for 2 parameters");
    const result = fit(model, { k: [3, 9, 5, 6], g: [1, 2, 2, 2] }, { vcov: "robust" });
    expect(result.estimates.map(({ se }) => se === null)).toEqual([true, false]);
    expect(codesOf(result)).toEqual(["no-interval"]);
  });
});
