// A density written out by hand, with no support and no start, must give what the built-in distribution gives.
import { credal, residuals, simulate } from "thetahat";
import { describe, expect, test } from "vitest";
import { uniforms } from "../../../packages/inference/src/base/random.ts";
import { fit } from "../../delta-scaled.ts";
import { expectClose, expectFields, loadData, rowOf } from "../../support.ts";

const names = ["lung", "gehan", "biochemists", "quine", "cbpp", "faithful", "portpirie", "cars"];
const sets = Object.fromEntries(await Promise.all(names.map(async (name) => [name, await loadData(name)])));

const densities = {
  normal: "(y; m, s > 0) = -log(s) - log(2 * pi) / 2 - ((y - m) / s)^2 / 2",
  logistic: "(y; m, s > 0) = -(y - m) / s - log(s) - 2 * log(1 + exp(-(y - m) / s))",
  cauchy: "(y; m, s > 0) = -log(pi * s) - log1p(((y - m) / s)^2)",
  half_cauchy: "(y; s > 0) = log(2 / pi / s) - log1p((y / s)^2)",
  weibull: "(y; k > 0, s > 0) = log(k / s) + (k - 1) * log(y / s) - (y / s)^k",
  loglogistic: "(y; k > 0, s > 0) = log(k / y) + k * log(y / s) - 2 * log1p((y / s)^k)",
  lognormal: "(y; m, s) = logpdf(normal(m, s), log(y)) - log(y)",
  gamma: "(y; k > 0, r > 0) = k * log(r) - lgamma(k) + (k - 1) * log(y) - r * y",
  gev: "(y; m, s > 0, x) = -log(s) - (1 + 1 / x) * log(1 + x * (y - m) / s) - (1 + x * (y - m) / s)^(-1 / x)",
  uniform: "(y; a, b) = -log(b - a)",
  poisson: "(y; m > 0) = y * log(m) - m - lgamma(y + 1)",
  binomial: "(y; n, p in (0, 1)) = lchoose(n, y) + y * log(p) + (n - y) * log(1 - p)",
  negbinomial:
    "(y; m > 0, k > 0) = lgamma(y + k) - lgamma(k) - lgamma(y + 1) + k * log(k / (k + m)) + y * log(m / (k + m))",
};

/** The model with each distribution that is marked by @ replaced by a copy. */
function copied(model) {
  const used = new Set(model.match(/(?<=@)\w+/g));
  return [...[...used].map((name) => `distribution my_${name}${densities[name]}`), model.replaceAll("@", "my_")].join(
    "\n",
  );
}
const builtIn = (model) => model.replaceAll("@", "");

function expectSame(actual, wanted, tolerance = 1e-6) {
  expectClose(actual.logLik, wanted.logLik, tolerance);
  for (const { name, estimate, se, lower, upper, method } of wanted.estimates)
    expectFields(rowOf(actual, name), { estimate, se, lower, upper, method }, tolerance, name);
}

const censored = "censored right when status == 1";
test.each([
  ["lung", `time ~ @weibull(k, exp(a + b * sex)) ${censored}; report m = mean(@weibull(k, exp(a + b)))`, {}],
  [
    "lung",
    `time ~ @loglogistic(k, s) ${censored} truncated (4, 2000); report q = quantile(@loglogistic(k, s), 0.9)`,
    { method: "profile" },
  ],
  ["lung", `time ~ @lognormal(a + b * sex, s) ${censored}`, { vcov: "robust" }],
  ["lung", "time ~ @logistic(a + b * sex, s) censored left when status == 1", {}],
  ["gehan", "time ~ @gamma(k, r) censored right when cens == 0; report v = variance(@gamma(k, r))", {}],
  ["gehan", "time ~ @weibull(k, s) censored in (time - 1, time]", {}],
  ["gehan", "time ~ @gamma(k, r); report m = k / r", { method: "rstar" }],
  ["gehan", "time ~ @weibull(k, s)", { method: "rstar" }],
  ["portpirie", "level ~ @gev(m, s, x); report century = quantile(@gev(m, s, x), 0.99)", {}],
  ["cars", "1e4 + dist / 1000 ~ @cauchy(m, s)", {}],
  ["cars", "dist ~ @uniform(0, top)", {}],
  [
    "cars",
    "dist ~ normal(a + b * speed, s); a ~ @cauchy(0, 30); b ~ @normal(0, 2); s ~ @half_cauchy(5)",
    { method: "marginal" },
  ],
  ["faithful", "waiting ~ mixture(p, @normal(m1, s1), @logistic(m2, s2))", {}],
  ["biochemists", "art ~ zero_inflated(p, @poisson(exp(a + b * ment)))", {}],
  ["quine", "Days ~ @negbinomial(m, k) truncated [0, 100]; report few = cdf(@negbinomial(m, k), 10)", {}],
  ["cbpp", "incidence ~ @binomial(size, p); report ten = mean(@binomial(10, p))", { method: "rstar" }],
  ["cbpp", "incidence ~ @binomial(size, invlogit(a + u[herd])); random u[herd] ~ normal(0, tau)", { nodes: 7 }],
  ["cbpp", "incidence ~ binomial(size, invlogit(a + u[herd])); random u[herd] ~ @logistic(0, tau)", { nodes: 7 }],
  ["cbpp", "incidence ~ poisson(size * r * u[herd]); random u[herd] ~ @gamma(k, k)", { nodes: 7 }],
])("%s: %s %j", (data, model, options) => {
  expectSame(fit(copied(model), sets[data], options), fit(builtIn(model), sets[data], options));
});

test("a quantile keeps its standard error where the density underflows at the end of its support", () => {
  const definition = `function t(y, m, s, x) = (1 + x * (y - m) / s)^(-1 / x)
    distribution own(y; m, s > 0, x) = -log(s) + (x + 1) * log(t(y, m, s, x)) - t(y, m, s, x)`;
  const model = (name) => `level ~ ${name}(m, s, x); report century = quantile(${name}(m, s, x), 0.99)`;
  expectSame(fit(`${definition}\n${model("own")}`, sets.portpirie), fit(model("gev"), sets.portpirie));
});

test("in a credal fit", () => {
  const model = "incidence ~ @binomial(size, invlogit(a)); report p = invlogit(a)";
  const run = (text) => credal(text, sets.cbpp, { vary: "a", by: "herd", width: 0.8 });
  expectSame(run(copied(model)), run(builtIn(model)));
});

test.each(["time ~ @weibull(k, s)", "time ~ @gamma(k, r) truncated (0.5, 40)", "time ~ @negbinomial(m, k)"])(
  "%s simulates, and has residuals",
  (model) => {
    const [own, wanted] = [copied(model), builtIn(model)].map((text) => fit(text, sets.gehan));
    const draw = (result) => JSON.parse(JSON.stringify(simulate(result, { seed: 3 })));
    expectClose(draw(own), draw(wanted));
    expectClose(JSON.parse(JSON.stringify(residuals(own))), JSON.parse(JSON.stringify(residuals(wanted))), 1e-5);
  },
);

describe("a density that is right is not refused", () => {
  const random = uniforms(8);
  const sample = (draw) => ({ y: Array.from({ length: 60 }, () => draw(random(), random())) });
  test.each([
    [
      "with its least value written in",
      "(y; a > 0) = log(a) + a * log(3) - (a + 1) * log(y)",
      "a",
      (u) => 3 * u ** -0.4,
    ],
    ["shifted", "(y; r > 0) = log(r) - r * (y - 10)", "r", (u) => 10 - Math.log(u)],
    ["below 0", "(y; r > 0) = log(r) + r * y", "r", Math.log],
    ["of a percentage", "(y; a > 0, b > 0) = logpdf(beta(a, b), y / 100) - log(100)", "a, b", (u) => 100 * u * u],
    [
      "with poles at both ends",
      "(y; a > 0, b > 0) = log(a * b) + (a - 1) * log(y) + (b - 1) * log(1 - y^a)",
      "a, b",
      (u) => (1 - u ** 6) ** 2,
    ],
    [
      "of degrees",
      "(y; m, r in (0, 1)) = log((1 - r^2) / 360) - log(1 + r^2 - 2 * r * cos((y - m) * pi / 180))",
      "m, r",
      (u, v) => 90 * (u - v),
    ],
    [
      "with an atom at 0",
      "(y >= 0; p in (0, 1), r > 0) = if(y == 0, log(p), log((1 - p) * r) - r * y)",
      "p, r",
      (u, v) => (v < 0.3 ? 0 : -Math.log(u)),
    ],
    [
      "with an atom and no support",
      "(y; m, s > 0) = if(y <= 0, logcdf(normal(m, s), 0), logpdf(normal(m, s), y))",
      "m, s",
      (u, v) => Math.max(0, u + v - 0.8),
    ],
    ["with a rounded constant", "(y; m, s > 0) = -log(s) - 0.9189 - ((y - m) / s)^2 / 2", "m, s", (u, v) => u + v],
    ["of a rating from 1 to 5", "(y; p in (0, 1)) = logpdf(binomial(4, p), y - 1)", "p", (u) => Math.ceil(5 * u)],
    ["cut to a range", "(y; r > 0) = log(r) - r * y - log(1 - exp(-300 * r))", "r", (u) => 300 * u * u],
    [
      "with two narrow peaks far out",
      "(y; a, b) = log(exp(logpdf(normal(a, 0.1), y)) / 2 + exp(logpdf(normal(a + 3, b), y)) / 2)",
      "a, b",
      (u, v) => 5000 + 3 * (v < 0.5) + u / 5,
    ],
    ["that reads a parameter of the model", "(y; m) = logpdf(normal(m, exp(h)), y)", "m", (u, v) => u + v],
  ])("%s", (_, definition, args, draw) => {
    const data = sample(draw);
    const result = fit(`distribution w${definition}; y ~ w(${args})`, data);
    const set = Object.fromEntries(result.estimates.map(({ name, estimate }) => [name, estimate]));
    const raw = definition.slice(definition.indexOf(") = ") + 4);
    const declarations = Object.entries(set).map(([name, value]) => `${name} start ${value}`);
    expectClose(result.logLik, fit(`param ${declarations}; loglik ${raw}`, data).logLik, 1e-8);
  });

  test("and a tail that a trial near 1 would take for an exponential's is not", () => {
    const model =
      "distribution w(y; r > 0) = log(r) - r * y - log(1 - exp(-300 * r)); y ~ w(r); report p = cdf(w(0.001), 100)";
    expectClose(
      rowOf(
        fit(
          model,
          sample((u) => 300 * u * u),
        ),
        "p",
      ).estimate,
      Math.expm1(-0.1) / Math.expm1(-0.3),
      1e-10,
    );
  });
});

describe("1 - y^a keeps its digits", () => {
  const y = [0.02, 0.3, 0.55, 0.9, 0.999, 1 - 2 ** -30, 1 - 2 ** -46];
  const kumaraswamy = "log(a * b) + (a - 1) * log(y) + (b - 1) * log(1 - y^a)";
  // The maximum by mpmath, at 50 digits.
  test.each([
    `distribution w(y; a > 0, b > 0) = ${kumaraswamy}; y ~ w(a, b)`,
    `param a > 0, b > 0; loglik ${kumaraswamy}`,
    `param a > 0, b > 0; loglik ${kumaraswamy.replace("log(1 - y^a)", "log1p(-(y^a))")}`,
  ])("next to y = 1 in %s", (model) => {
    const result = fit(model, { y });
    expectClose(result.logLik, 42.636055422384736, 1e-11);
    expectClose(rowOf(result, "a").estimate, 0.19575116204231185, 1e-6);
    expect(result.diagnostics.map(({ code }) => code)).toEqual([]);
  });

  test("and its derivatives at y = 0", () => {
    // The row at 0 adds nothing, and the rest is greatest where 2^-a = 1/2.
    const result = fit("param a > 0; loglik log(1 - y^a) - a * log(2) / 2", { y: [0, 0.5] });
    expectClose(rowOf(result, "a").estimate, 1, 1e-6);
  });
});
