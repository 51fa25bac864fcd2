// Expected values are closed forms, or R's from test/reference/higher.R.
import { fit } from "thetahat";
import { describe, expect, test } from "vitest";
import expected from "../../reference/higher.json" with { type: "json" };
import { codesOf, expectClose, expectFields, loadData, rowOf } from "../../support.ts";

const Z = 1.959963984540054;
const { hours } = expected;
const rstar = (model, data, target, options = {}) => fit(model, data).interval(target, { method: "rstar", ...options });
const limitsOf = ({ lower, upper }) => ({ lower, upper, method: "rstar" });
const numbers = (table, name, keep = (_) => true) => [...table.column(name)].filter((_, row) => keep(row));
const counts = { x: expected.counts.map((_, i) => i % 4), y: expected.counts };
const line = { x: [1, 2, 3, 4, 5, 6], y: [3, 5, 4, 8, 7, 11] };

/** With d coefficients and a normal error, r = √(n log(1 + t²/ν)) and q = t √(n/ν) (1 + t²/ν)^(−(d + 1)/2). */
function linearRoot(t, n, d) {
  const growth = 1 + (t * t) / (n - d);
  const r = Math.sign(t) * Math.sqrt(n * Math.log(growth));
  return r + Math.log((t * Math.sqrt(n / (n - d)) * growth ** (-(d + 1) / 2)) / r) / r;
}

describe("closed forms", () => {
  test("a slope's limits solve the linear model's r*, and are near the exact t limits", () => {
    const row = rstar("y ~ normal(a + b * x, sigma)", line, "b");
    const t = (row.estimate - row.lower) / (row.se * Math.sqrt(6 / 4));
    expectClose(linearRoot(t, 6, 2), Z, 1e-6);
    expectClose(t, 2.776445, 0.06);
    expectClose(row.upper + row.lower, 2 * row.estimate, 1e-6);
  });

  test("a factor with many levels gives the linear model's r* too", () => {
    const g = Array.from({ length: 120 }, (_, i) => i % 40);
    const data = { g, x: g.map((_, i) => Math.sin(i * i)), y: g.map((level, i) => level + Math.cos(7 * i * i)) };
    const result = fit("param a[g], b, sigma > 0; y ~ normal(a[g] + b * x, sigma)", data);
    for (const name of ["b", "a[7]"]) {
      const row = result.interval(name, { method: "rstar" });
      expectClose(linearRoot((row.upper - row.estimate) / (row.se * Math.sqrt(120 / 79)), 120, 41), Z, 1e-6);
    }
    // The estimate of sigma is so biased that its interval lies wholly above it.
    const sigma = result.interval("sigma", { method: "rstar" });
    expect(sigma.lower).toBeGreaterThan(sigma.estimate);
  });

  test("an exponential rate has q = √n (1 − rate / estimate), and nearly the exact limits", () => {
    const row = rstar("hours ~ exponential(rate)", { hours }, "rate");
    const rootAt = (rate) => {
      const u = rate / row.estimate;
      const r = Math.sign(1 - u) * Math.sqrt(24 * (u - 1 - Math.log(u)));
      return r + Math.log((Math.sqrt(12) * (1 - u)) / r) / r;
    };
    expectClose([rootAt(row.lower), rootAt(row.upper)], [Z, -Z], 1e-6);
    // qgamma(c(0.025, 0.975), 12) / 1297
    expectClose([row.lower, row.upper], [6.200575 / 1297, 19.682039 / 1297], 3e-4);
  });

  test("a single count has the canonical Wald statistic as q", () => {
    const modified = (deviance, q) => {
      const r = Math.sign(q) * Math.sqrt(deviance);
      return r + Math.log(q / r) / r;
    };
    const p = rstar("y ~ binomial(10, p)", { y: [3] }, "p").lower;
    const deviance = 6 * Math.log(0.3 / p) + 14 * Math.log(0.7 / (1 - p));
    expectClose(modified(deviance, Math.log((3 * (1 - p)) / (7 * p)) * Math.sqrt(2.1)), Z, 1e-6);
    const m = rstar("4 ~ poisson(m)", undefined, "m").upper;
    expectClose(modified(8 * Math.log(4 / m) + 2 * (m - 4), 2 * Math.log(4 / m)), -Z, 1e-6);
  });

  test.each([0, 30])("matched pairs split 6:2 have the exact r*, beside %i concordant pairs", (concordant) => {
    const pairs = [
      ...Array(6).fill([0, 1]),
      ...Array(2).fill([1, 0]),
      ...Array.from({ length: concordant }, (_, i) => [i % 2, i % 2]),
    ];
    const y = pairs.flat();
    const data = { y, x: y.map((_, i) => i % 2), g: y.map((_, i) => i >> 1) };
    // Each pair has chances 1/4 and 3/4, so b = 2 log 3 with information 3/4, and a pair's own is 3/8 against 1/2 at b = 0.
    // So r = √(24 log 1.5 + 8 log 0.5), q = 2 log 3 · 0.75^4.5, and R's 2 * pnorm(-r - log(q / r) / r) is 0.147593.
    const { p } = rstar("y ~ bernoulli(invlogit(a[g] + b * x))", data, "b", { null: 0 });
    expectClose(p, 0.147593, 1e-5);
    expectClose(rstar("y ~ bernoulli(invlogit(a[g] + b * x))", data, "b", { level: 1 - p }).lower + 1, 1, 1e-5);
  });

  test("a limit is the end of the range where r* levels off before it", () => {
    // With a known scale q = r, so the limits are 0.5 ± 1.96 / 2, cut at 0.
    const data = { y: [1.2, -0.4, 0.9, 0.3] };
    expectFields(rstar("param mu > 0; y ~ normal(mu, 1)", data, "mu"), {
      lower: 0,
      upper: 0.5 + Z / 2,
      method: "rstar",
    });
    const half = { lower: (0.5 + Z / 2) ** -2, upper: Infinity, method: "rstar" };
    expectFields(rstar("y ~ normal(mu, 1)", data, "1 / mu^2"), half, 1e-5);
  });

  test("one observation with no column is enough for a continuous response", () => {
    const once = rstar("7 ~ exponential(rate)", undefined, "rate");
    expectFields(once, limitsOf(rstar("y ~ exponential(rate)", { y: [7] }, "rate")), 1e-6);
  });

  test("the p-value passes smoothly through the estimate, where r* is 1 / (3 √n) short of 0", () => {
    const result = fit("hours ~ exponential(rate)", { hours });
    const { estimate, se } = result.estimates[0];
    const at = (k) => result.interval("rate", { method: "rstar", side: "lower", null: estimate + k * se }).p;
    // pnorm(1 / (3 * sqrt(12)))
    expectClose(at(0), 0.5383291, 1e-5);
    const values = [-0.2, -0.0501, -0.0499, -1e-4, -1e-9, 0, 1e-9, 1e-4, 0.0499, 0.0515, 0.2].map(at);
    expect(values).toEqual(values.toSorted((a, b) => a - b));
  });
});

describe("an independent computation in R", async () => {
  const [puromycin, gehan, cars, budworm] = await Promise.all(["puromycin", "gehan", "cars", "budworm"].map(loadData));
  const everyFourth = (name) => numbers(cars, name, (row) => row % 4 === 0);
  test.each([
    ["gammaMean", "hours ~ gamma(shape, rate)", { hours }, "shape / rate", 50],
    ["weibullTenth", "hours ~ weibull(k, s)", { hours }, "quantile(weibull(k, s), 0.1)"],
    ["truncated", "hours ~ lognormal(mu, s) truncated (0, 5000)", { hours }, "mu"],
    [
      "michaelis",
      'param top, K > 0, s > 0; rate ~ normal(top * conc / (K + conc), s) where state == "treated"',
      puromycin,
      "K",
    ],
    ["autoregression", "level ~ normal(a + b * lag(level), s)", { level: expected.hormone }, "b"],
    [
      "chain",
      "dist ~ normal(a + b * speed, s); speed ~ normal(m, t)",
      { speed: everyFourth("speed"), dist: everyFourth("dist") },
      "a + b * m",
    ],
    [
      "censoredMedian",
      'time ~ weibull(k, s) where treat == "6-MP" censored right when cens == 0',
      gehan,
      "s * log(2)^(1 / k)",
    ],
    ["ld50", "dead ~ binomial(n, invlogit(a + b * log2(dose)))", budworm, "-a / b", 2.5],
    ["probit", "dead ~ binomial(n, pnorm(a + b * log2(dose)))", budworm, "b"],
    ["rawCounts", "loglik y * (a + b * x) - exp(a + b * x)", counts, "b"],
    ["rawCounts", "loglik y * (a + b * x); loglik -exp(a + b * x)", counts, "b"],
    ["inflated", "y ~ zero_inflated(w, poisson(m))", counts, "m"],
    ["positive", "y ~ poisson(exp(a + b * x)) where y > 0 truncated [1, inf)", counts, "a"],
  ])("%s", (name, model, data, target, tested = undefined) => {
    expectFields(rstar(model, data, target, { null: tested }), { ...expected[name], method: "rstar" }, 1e-5);
  });

  test.each([
    ["negbinomial", "y ~ negbinomial(exp(a + b * x), size)", counts, "b"],
    [
      "mixture",
      "param a start 2, c start 4, w in (0, 1), s > 0; y ~ mixture(w, normal(a, s), normal(c, s))",
      { y: expected.eruptions },
      "a",
    ],
  ])("%s, whose expectation is a quadrature", (name, model, data, target) => {
    expectFields(rstar(model, data, target), { ...expected[name], method: "rstar" }, 2e-4);
  });
});

describe("the same likelihood gives the same limits", () => {
  test("frequency weights stand for rows, in both forms", () => {
    const [y, w] = [
      [1, 2, 4, 7, 9],
      [2, 1, 3, 0, 2],
    ];
    const long = { y: y.flatMap((value, i) => Array(w[i]).fill(value)) };
    for (const law of ["gamma(k, k / m)", "poisson(m)"])
      expectFields(rstar(`y ~ ${law} weight w`, { y, w }, "m"), limitsOf(rstar(`y ~ ${law}`, long, "m")), 1e-6);
  });

  test("statements with weights of their own are units of their own", () => {
    const table = { x: [0, 1, 2, 3], yes: [1, 3, 4, 7], no: [6, 5, 3, 2] };
    const x = table.x.flatMap((value, i) => Array(table.yes[i] + table.no[i]).fill(value));
    const y = table.x.flatMap((_, i) => [...Array(table.yes[i]).fill(1), ...Array(table.no[i]).fill(0)]);
    const grouped = "p = invlogit(a + b * x); 1 ~ bernoulli(p) weight yes; 0 ~ bernoulli(p) weight no";
    expectFields(
      rstar(grouped, table, "b"),
      limitsOf(rstar("y ~ bernoulli(invlogit(a + b * x))", { x, y }, "b")),
      1e-6,
    );
  });

  test("a user's distribution of counts has the limits of the exponential family that it is", () => {
    const own = "distribution d(integer y >= 0; m > 0) = y * log(m) - m - lgamma(y + 1); y ~ d(exp(a) + b * x)";
    expectFields(rstar(own, counts, "b"), limitsOf(rstar("y ~ poisson(exp(a) + b * x)", counts, "b")), 1e-5);
  });

  test("narrow intervals are exact observations, and a range with no end is censoring", () => {
    const model = "hours ~ weibull(k, s)";
    const narrow = rstar(`${model} censored in (hours - 0.001, hours + 0.001)`, { hours }, "k");
    expectFields(narrow, limitsOf(rstar(model, { hours }, "k")), 1e-5);
    const open = rstar(`${model} censored in (hours, inf) when hours > 99`, { hours }, "k");
    expectFields(open, limitsOf(rstar(`${model} censored right when hours > 99`, { hours }, "k")), 1e-6);
  });

  test("a user's density, a transformed response and a built-in law agree", () => {
    const named = limitsOf(rstar("hours ~ lognormal(mu, s)", { hours }, "exp(mu + s^2 / 2)"));
    const own = "distribution d(y > 0; m, s > 0) = logpdf(normal(m, s), log(y)) - log(y); hours ~ d(mu, s)";
    for (const model of ["log(hours) ~ normal(mu, s)", own])
      expectFields(rstar(model, { hours }, "exp(mu + s^2 / 2)"), named, 1e-6);
  });

  test("missing cells, an unused censoring clause, raw years and an aliased term change nothing", () => {
    const plain = limitsOf(rstar("y ~ normal(a + b * x, s)", line, "b"));
    const gaps = { x: [...line.x, null, 3], y: [...line.y, 2, null] };
    expectFields(rstar("y ~ normal(a + b * x, s) censored right when y > 99", gaps, "b"), plain, 1e-6);
    expectFields(rstar("y ~ normal(a + b * (x + 1e6), s)", line, "b"), plain, 1e-6);
    expectFields(rstar("y ~ normal(a + c + b * x, s)", line, "b"), plain, 1e-6);
    expectFields(rstar("y ~ normal(a + b * x - mean(b * x), s)", line, "b"), plain, 1e-6);
  });

  test("limits follow a change of scale", () => {
    const result = fit("hours ~ gamma(shape, rate)", { hours });
    const [plain, logged] = ["shape", "-log(shape)"].map((text) => result.interval(text, { method: "rstar" }));
    expectClose([logged.lower, logged.upper], [-Math.log(plain.upper), -Math.log(plain.lower)], 1e-5);
  });
});

describe("where r* does not exist, the row is a profile and says why", () => {
  const weak = { x: [-2, -1, 0, 1, 2], y: [3, 5, 2, 6, 5] };
  test.each([
    ["gradient", "param mu > 0; y ~ normal(mu, 1)", { y: [-1, 0.2, -0.4] }, "mu"],
    ["has none", "loglik 3 * log(p) + 5 * log(1 - p); param p in (0, 1)", undefined, "p"],
    ["fitted exactly", "loglik log(p) + y * log(1 - p); param p in (0, 1)", { y: [3] }, "p"],
    ["prior", "y ~ normal(a + b * x, s); b ~ normal(0, 1)", line, "b"],
    ["split", "y ~ normal(a + b * x, s)", weak, "a / b"],
    ["lag", "y ~ poisson(exp(a + b * lag(y)))", line, "b"],
  ])("%s", (cause, model, data, target) => {
    const result = fit(model, data);
    const [row, { lower, upper }] = ["rstar", "profile"].map((method) => result.interval(target, { method }));
    expect(row).toMatchObject({ lower, upper, method: "profile" });
    expect(row.diagnostics.find(({ code }) => code === "no-rstar").message).toContain(cause);
  });

  test("a null beyond the reach of r* has the profile's p-value", async () => {
    const result = fit("level ~ normal(a + b * lag(level), s)", await loadData("lakehuron"));
    const [row, { p }] = ["rstar", "profile"].map((method) => result.interval("b", { method, level: 0.5, null: 1.05 }));
    expect(row).toMatchObject({ method: "rstar", p, diagnostics: [{ code: "no-rstar" }] });
  });

  test("a robust covariance keeps its rescaled profile", () => {
    const result = fit("y ~ normal(a + b * x, s)", line, { method: "rstar", vcov: "robust" });
    expect(rowOf(result, "b").method).toBe("profile-robust");
    expect(codesOf(result)).toEqual(["no-rstar"]);
  });
});
