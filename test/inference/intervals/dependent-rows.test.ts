// The expected r* limits are from test/reference/dependent-rows.R.
import { fit } from "thetahat";
import { describe, expect, test } from "vitest";
import reference from "../../reference/dependent-rows.json" with { type: "json" };
import { codesOf, expectClose, loadData } from "../../support.ts";

const [infert, lung, lake] = await Promise.all(["infert", "lung", "lakehuron"].map(loadData));
const limits = ({ lower, upper }) => [lower, upper];
const allLimits = ({ estimates }) => estimates.map(limits);
const rstar = (model, data) => {
  const row = fit(model, data, { method: "delta" }).interval("b", { method: "rstar" });
  expect(row.method).toMatch(/^rstar/);
  return limits(row);
};

const patients = Array.from({ length: lung.rows }, (_, row) =>
  Object.fromEntries(lung.names.map((name) => [name, lung.column(name)[row]])),
)
  .filter((patient) => !Number.isNaN(patient["wt.loss"]))
  .slice(0, 40)
  .filter(({ time }, i, all) => all.findIndex((other) => other.time === time) === i);
const cox = "time ~ cox(b * sex + c * wt.loss) censored right when status == 1";
const matched = (eta) => `eta = ${eta}; loglik eta - log(sum(exp(eta), stratum)) where case == 1`;
const choice = "eta = b * spontaneous + c * induced; p = exp(eta) / sum(exp(eta), stratum)";
const levels = [...lake.column("level")];
const series = { y: levels.map((level) => level - 579) };
const errors = "m = a + b * lag(y) + c * lag(e) start y; e = y - m; param a, b start 0.7, c start 0.2";
const arma = `${errors}, s > 0; y ~ normal(m, s) where row() > 1`;

describe("r*", () => {
  test("of a conditional logit is that of an exponential family", () =>
    expectClose(rstar(matched("b * spontaneous + c * induced"), infert), reference.matched, 1e-4));

  test("of any other raw term in groups comes from the groups' scores", () =>
    expectClose(
      rstar(`param b start 4, c start 0.5; ${matched("b * log(1 + spontaneous + c * induced)")}`, infert),
      reference.curved,
      1e-4,
    ));

  test("of a Cox model comes from the rows' influences", () => expectClose(rstar(cox, patients), reference.cox, 1e-4));

  test("of a Cox model is the same for weights as for repeated rows", () => {
    const weighted = patients.map((patient, i) => ({ ...patient, w: 1 + (i % 3) }));
    const repeated = weighted.flatMap((patient) => Array(patient.w).fill(patient));
    expectClose(rstar(`${cox} weight w`, weighted), rstar(cox, repeated), 1e-5);
  });

  test("of a continuous series follows its pivots through the recursion, and is the default", () => {
    expectClose(rstar(arma, series), reference.arma, 1e-4);
    expectClose(limits(fit(arma, series).interval("b")), reference.arma, 1e-4);
  });

  test("follows them through a recursion of the data alone, as through the lags that it stands for", () => {
    const recursive = "past = lag(y) + 0.5 * lag(z) start 0; z = lag(y) + (row() < 0) * lag(z) start 0";
    const observed = (past) => `y ~ normal(a + b * (${past}), s) where row() > 2`;
    expectClose(
      rstar(`${recursive}; ${observed("past")}`, series),
      rstar(observed("lag(y) + 0.5 * lag(y, 2)"), series),
      1e-5,
    );
  });

  test("is the same whether several series stand one after another or in turn", () => {
    const rows = levels.slice(0, 60).map((level, i) => ({ y: level - 579, g: Math.floor(i / 20), t: i % 20 }));
    const model = arma.replace("lag(y)", "lag(y, g)").replace("lag(e)", "lag(e, g)").replace("row()", "row(g)");
    expectClose(
      rstar(
        model,
        rows.toSorted((p, q) => p.t - q.t),
      ),
      rstar(model, rows),
      1e-5,
    );
  });

  test("of a binary series comes from each row's covariances given the earlier rows", () => {
    const rises = levels.slice(1).map((level, i) => +(level > levels[i]));
    const model = "past = lag(rises + 0.5 * past) start 0; rises ~ bernoulli(invlogit(a + b * past^2))";
    expectClose(rstar(model, { rises }), reference.binary, 1e-4);
  });
});

test("a monotone partial likelihood has the finite profile limit", () => {
  // The two treated rows fail first, so the likelihood is 2h / (2h + 2) · h / (h + 2) times a constant.
  const { lower, upper } = fit("t ~ cox(b * x)", { t: [1, 2, 3, 4], x: [1, 1, 0, 0] }).interval("exp(b)");
  expectClose([-2 * Math.log(lower ** 2 / ((lower + 1) * (lower + 2))), upper], [3.841458821, Infinity], 1e-5);
});

test("the sandwich of matched pairs has the degrees of freedom of a logistic regression on their differences", () => {
  const d = [1.2, -0.4, 0.7, 2.1, -1.3, 0.2, 0.9, -0.1, 1.6, 0.5];
  const pairs = d.flatMap((x, stratum) => [
    { stratum, x, case: 1 },
    { stratum, x: 0, case: 0 },
  ]);
  const [paired, logistic] = [
    fit(matched("b * x"), pairs, { vcov: "robust" }),
    fit("y ~ bernoulli(invlogit(b * d))", { d, y: d.map(() => 1) }, { vcov: "robust" }),
  ].map(({ estimates: [row] }) => row);
  expect(paired.method).toBe("sandwich-t");
  expectClose([paired.estimate, paired.df], [logistic.estimate, logistic.df], 1e-5);
});

describe("a raw term", () => {
  test.each([
    [`${errors}; loglik -e^2 where row() > 1`, series],
    [`${errors}; loglik -sum(e^2)`, series],
    [`${errors}, s > 0; loglik -2 * log(s) - (e / s)^2 where row() > 1`, series],
    [`${choice}; loglik -(case - p)^2`, infert],
  ])("is a loss in %s", (model, data) => expect(codesOf(fit(model, data))).toEqual(["loss"]));

  test.each([
    [`${errors}, s > 0; loglik -log(s) - (e / s)^2 / 2 where row() > 1`, series],
    [`${choice}; loglik case * log(p)`, infert],
    [`${choice}; loglik sum(case * log(p), stratum) where row(stratum) == 1`, infert],
  ])("is a likelihood in %s", (model, data) => expect(codesOf(fit(model, data))).toEqual([]));

  test("that is a loss has limits that do not change with its multiple", () => {
    const [once, often] = [1, 50].map((k) => allLimits(fit(`${errors}; loglik -${k} * e^2 where row() > 1`, series)));
    expectClose(often, once, 1e-5);
  });
});

test.each([
  `${choice}; case ~ bernoulli(p)`,
  "induced - mean(induced, stratum) ~ normal(b * (spontaneous - mean(spontaneous, stratum)), s)",
])("the sandwich is the default for the composite likelihood %s", (model) => {
  const result = fit(model, infert);
  expect(codesOf(result)).toEqual(["composite"]);
  expect(allLimits(result)).toEqual(allLimits(fit(model, infert, { vcov: "robust" })));
});

test.each([
  ["k ~ negbinomial(exp(a + b * X), size)", { method: "rstar" }],
  ["k ~ poisson(exp(a[g] + b * X))", { method: "rstar" }],
  ["k ~ poisson(exp(a + b * X))", { cluster: "block" }],
  ["loglik -(k - a - b * X)^2", {}],
])("a covariate that is centred within groups is an ordinary column in %s", (model, options) => {
  const x = Array.from({ length: 420 }, (_, i) => Math.sin(i * i));
  const centred = x.map((value, i) => (value - x[i ^ 1]) / 2);
  const k = x.map((value, i) => 1 + Math.floor(Math.exp(1 + value + Math.cos(7 * i))));
  const data = { x, centred, k, g: x.map((_, i) => i >> 1), block: x.map((_, i) => i % 4) };
  const [computed, given] = ["(x - mean(x, g))", "centred"].map((column) =>
    allLimits(fit(model.replace("X", column), data, options)),
  );
  expectClose(computed, given, 1e-8);
});
