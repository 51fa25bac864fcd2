// Users' distributions and functions against R (reference/extend.R) and closed forms. No model here has a starting value.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { checkDistribution, distribution, primitive } from "thetahat";
import * as ad from "thetahat/autodiff";
import { describe, expect, onTestFinished, test } from "vitest";
import { compile, fit } from "../../delta-scaled.ts";
import reference from "../../reference/extend.json" with { type: "json" };
import { codesOf, dataPath, expectClose, expectFields, loadData, rowOf, runCli } from "../../support.ts";

const [lung, biochemists, faithful, gehan] = await Promise.all(
  ["lung", "biochemists", "faithful", "gehan"].map(loadData),
);

function expectReference(result, { logLik, estimates }) {
  expectClose(result.logLik, logLik, 1e-9);
  for (const [name, wanted] of Object.entries(estimates)) expectFields(rowOf(result, name), wanted, 1e-6, name);
}

const density = "log(a) + b * t - a / b * expm1(b * t)";
const lateEntry = `time ~ gompertz(a, b) censored right when status == 1 truncated (60 * sex, inf) where time > 60 * sex
  report median = quantile(gompertz(a, b), 0.5)`;

describe("a Gompertz distribution fits censored, truncated data and reports its median", () => {
  test.each([
    ["by its log density alone", `(t; a > 0, b > 0) = ${density}`],
    ["with a growth of either sign", `(t; a > 0, b) = ${density}`],
    ["with its cdf", `(t > 0; a > 0, b > 0) = ${density}, cdf = 1 - exp(-a / b * expm1(b * t))`],
    // No closed tail is sought in a formula with a branch.
    ["by quadrature", `(t > 0; a > 0, b > 0) = ${density.replace("b * t", "b * max(t, 1e-300)")}`],
  ])("%s", (_, definition) => {
    expectReference(fit(`distribution gompertz${definition}\n${lateEntry}`, lung), reference.gompertz);
  });

  const gompertz = distribution({
    slots: { a: ad.positive, b: ad.positive },
    law: ({ a, b }) => ({
      support: ad.positive,
      logpdf: (t) => ad.sub(ad.add(ad.log(a), ad.mul(b, t)), ad.mul(ad.div(a, b), ad.expm1(ad.mul(b, t)))),
    }),
  });

  test("from TypeScript, for that model only", () => {
    expect(checkDistribution(gompertz, [0.002, 0.001])).toEqual([]);
    expectReference(fit(lateEntry, lung, { distributions: { gompertz } }), reference.gompertz);
    expect(() => fit(lateEntry, lung)).toThrow("no distribution is called `gompertz`");
  });

  test("from a shared file, on the command line", () => {
    const folder = mkdtempSync(`${tmpdir()}/thetahat-`);
    onTestFinished(() => rmSync(folder, { recursive: true }));
    writeFileSync(`${folder}/shared.model`, `distribution gompertz(t; a > 0, b > 0) = ${density}`);
    writeFileSync(`${folder}/own.model`, `use "shared.model"\n${lateEntry}`);
    const { status, stdout } = runCli(["fit", `${folder}/own.model`, dataPath("lung"), "--json"]);
    expect(status).toBe(0);
    expectReference(JSON.parse(stdout), reference.gompertz);
  });
});

test("a Conway–Maxwell–Poisson distribution, with a series for its constant, has a mean", () => {
  const series = Array.from({ length: 25 }, (_, j) => `${j} * log(rate) - nu * lgamma(${j + 1})`);
  const model = `distribution cmp(integer y; rate > 0, nu > 0) = y * log(rate) - nu * lgamma(y + 1) - logsumexp(${series})
    kid5 ~ cmp(rate, nu); report average = mean(cmp(rate, nu))`;
  expectReference(fit(model, biochemists), reference.com_poisson);
});

test("a zero-truncated Poisson is found to be a count from 1, and can be censored", () => {
  const model = `distribution positive(y; m > 0) = y * log(m) - m - lgamma(y + 1) - log(1 - exp(-m))
    min(art, 6) ~ positive(exp(a + b * ment)) censored right when art > 6 where art > 0`;
  expectReference(fit(model, biochemists), reference.zero_truncated);
});

describe("a von Mises angle, with Bessel functions from TypeScript", () => {
  const bessel = (order, x) => {
    let [term, sum] = [(x / 2) ** order, 0];
    for (let k = 1; k < 200; k++) [sum, term] = [sum + term, (term * x * x) / (4 * k * (k + order))];
    return sum;
  };
  const I0 = primitive({ name: "I0", value: (x) => bessel(0, x), derivatives: [([x]) => I1(x)], range: ad.positive });
  const I1 = primitive({
    name: "I1",
    value: (x) => bessel(1, x),
    derivatives: [([x], own) => ad.sub(I0(x), ad.div(own, x))],
  });
  const run = (support, report = "") =>
    fit(
      `distribution vm(y ${support}; mu, kappa > 0) = kappa * cos(y - mu) - log(2 * pi * I0(kappa))
      param mu in (0, 2 * pi), kappa; eruptions ~ vm(mu, kappa); ${report}`,
      faithful,
      { functions: { I0 } },
    );
  const early = "report early = cdf(vm(mu, kappa), 3)";

  test("has a cdf on a declared turn", () => expectReference(run("in [0, 2 * pi)", early), reference.von_mises));

  test("fits with no support declared, but then has no cdf", () => {
    const result = run("");
    expectClose(result.logLik, reference.von_mises.logLik, 1e-9);
    expect(() => run("", early)).toThrow("need its support");
    expect(() => result.interval("mean(vm(mu, kappa))")).toThrow("need its support");
  });
});

test.each(["y >= least", "y"])(
  "a Pareto distribution of (%s; …) has its least value at the least outcome",
  (outcome) => {
    const y = [3.2, 4.1, 3.5, 9.7, 5.3, 3.05, 17];
    const result = fit(
      `distribution pareto(${outcome}; least > 0, a > 0) = log(a) + a * log(least) - (a + 1) * log(y); y ~ pareto(m, a)`,
      { y },
    );
    const a = y.length / y.reduce((sum, each) => sum + Math.log(each / 3.05), 0);
    expectFields(result.estimates, [{ estimate: 3.05 }, { estimate: a, se: a / Math.sqrt(y.length) }]);
    expect(codesOf(result)).toContain("boundary");
  },
);

test("a compiled model with a user's distribution serves other data and later questions", () => {
  const model = compile("distribution n(y; m, s > 0) = -log(s * sqrt(2 * pi)) - ((y - m) / s)^2 / 2; y ~ n(m, s)");
  for (const centre of [0, 1e6]) {
    const result = model.fit({ y: [centre - 2, centre + 2, centre - 2, centre + 2] });
    expectClose(result.interval(`quantile(n(m, s), pnorm(1.5)) - ${centre}`).estimate, 3, 1e-8);
  }
});

test("a survival function may stay above 0, for those who are cured", () => {
  const pieces = "log(p) + log(r) - r * t, logsf = log(1 - p + p * exp(-r * t))";
  const own = fit(
    `distribution cure(t > 0; p in (0, 1), r > 0) = ${pieces}; time ~ cure(p, r) censored right when cens == 0`,
    gehan,
  );
  const raw = fit(
    "param p in (0, 1), r > 0; loglik if(cens, log(p * r) - r * time, log(1 - p + p * exp(-r * time)))",
    gehan,
  );
  expectClose(own.logLik, raw.logLik, 1e-10);
});

test.each([
  ["w(y; m, s > 0) = -log(s) - ((y - m) / s)^2 / 2; time ~ w(m, s)", "integrates to 2.50663, not 1"],
  ["w(y; m, s > 0) = -log(s) - ((y - m) / s)^2 / 2; time ~ w(a + b * sex, s)", "integrates to 2.50663, not 1"],
  ["w(y; m, s > 0) = log(2) + logpdf(normal(m, s), y); time ~ w(m, s)", "integrates to 2, not 1"],
  ["w(y > 0; r > 0) = log(r / 2) - r * y; time ~ w(r) censored right when status == 1", "integrates to 0.5, not 1"],
  ["w(y; r > 0) = log(2 * r) - r * y; time ~ w(r)", "integrates to 2, not 1"],
  ["w(y; r > 0) = -r * y; time ~ w(r)", "not 1"],
  ["w(y; m > 0) = y * log(m) - m; time ~ w(m)", "not 1"],
  ["w(y; m) = 1 + logpdf(normal(m, s), y); param m, s > 0; time ~ w(m)", "integrates to 2.71828, not 1"],
  [
    "w(y; s > 0) = -abs(y) / s - log(4 * s); time ~ normal(a, 200); a ~ mixture(0.5, w(900), normal(0, 1))",
    "integrates to 0.5, not 1",
  ],
  [
    "w(y > 0; r > 0) = log(r) - r * y, cdf = exp(-r * y); time ~ w(r) censored right when status == 1",
    "its own formula gives",
  ],
  [
    "w(y > 0; r > 0) = log(r) - r * y, quantile(p) = -log(p) / r; time ~ w(r); report q = quantile(w(r), 0.9)",
    "0.3 quantile",
  ],
  ["w(y > 0; r > 0) = log(r) - r * y, quantile(p) = -lg(1 - p) / r; time ~ w(r)", "no function is called `lg`"],
  ["w(y; r > 0) = log(r) - r * y; wt.loss ~ w(r)", "outside the support of `w`, whose outcomes are at least 0"],
  ["w(y; r > 0) = logpdf(w(r), y); time ~ w(r)", "`w` is defined in terms of itself"],
  ["w(y; r) = f(y); function f(y) = logpdf(w(1), y); time ~ w(r)", "in terms of itself, through `f`"],
])("%s is refused", (text, message) => {
  expect(() => fit(`distribution ${text}`, lung)).toThrow(message);
});
