// Expected values are from test/reference/random.R unless a test says otherwise.

import { describe, expect, test } from "vitest";
import { uniforms } from "../../../packages/inference/src/base/random.ts";
import { compile, fit } from "../../delta-scaled.ts";
import expected from "../../reference/random.json" with { type: "json" };
import { codesOf, dataPath, expectClose, expectFields, loadData, rowOf, runCli } from "../../support.ts";

const [sleep, dye, pastes, cbpp, rats] = await Promise.all(
  ["sleepstudy", "dyestuff", "pastes", "cbpp", "rats"].map(loadData),
);
const summary = (result) => ({
  logLik: result.logLik,
  estimates: Object.fromEntries(result.estimates.map((row) => [row.name, row])),
});
const numbers = ({ logLik, estimates }) => ({
  logLik,
  estimates: estimates.map(({ estimate, se }) => ({ estimate, se })),
});

const SLEEP = `random u[Subject], v[Subject] ~ correlated(sd_u, sd_v, rho)
  Reaction ~ normal(a + u[Subject] + (b + v[Subject]) * Days, sigma)`;
const dyeWith = (law) => `random u[Batch] ~ ${law}\nYield ~ normal(mu + u[Batch], sigma)`;
const EFFECT = "random u[g] ~ normal(0, tau)\n";
const BINARY = `${EFFECT}k ~ bernoulli(invlogit(a + b * x + u[g]))`;

const uniform = uniforms(7);
const normal = () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
const effects = Array.from({ length: 30 }, normal);
const rows = Array.from({ length: 180 }, (_, id) => {
  const [g, x] = [id % 30, normal()];
  const k = +(uniform() < 1 / (1 + Math.exp(-x - 1.5 * effects[g])));
  const count = Math.floor(3 * Math.exp(normal()));
  return { id, g, x, k, count, h: id % 7, site: g % 10, w: 1 + (id % 4), y: x + effects[g] + normal() };
});

describe("linear models agree with lme4", () => {
  test.each([
    ["sleepReml", SLEEP, sleep, true],
    ["sleep", SLEEP, sleep, false],
    ["dyeReml", dyeWith("normal(0, tau)"), dye, true],
  ])("%s, with each group's effect", (name, text, data, reml) => {
    const result = fit(text, data, { reml });
    const { modes, sds, ...values } = expected[name];
    expectFields(summary(result), values, 1e-5);
    expect(result.random.reml).toBe(reml);
    expectFields(
      result.random.effects,
      modes.map((estimate, i) => ({ estimate, conditionalSd: sds[i] })),
      1e-4,
    );
  });

  test("casks within batches, grouped by two columns, by REML", () => {
    const text = `random u[batch] ~ normal(0, sd_batch); random v[batch, cask] ~ normal(0, sd_cask)
      strength ~ normal(mu + u[batch] + v[batch, cask], sigma)`;
    const result = fit(text, pastes, { reml: true });
    expectFields(summary(result), expected.pastesReml, 1e-5);
    expect(result.random.groups).toEqual({ batch: 10, "batch, cask": 30 });
  });

  test("three correlated effects report all their correlations", () => {
    const text = `random u[Subject], v[Subject], w[Subject] ~ correlated(s1, s2, s3, r12, r13, r23)
      Reaction ~ normal(a + u[Subject] + (b + v[Subject]) * Days + (c + w[Subject]) * Days^2, sigma)`;
    expectFields(summary(fit(text, sleep)), expected.sleepThree, 1e-4);
  });
});

describe("the default integral is accurate", () => {
  const pairs = Array.from({ length: 200 }, (_, row) => ({ g: row >> 1, y: row < 80 ? 0 : row < 160 ? 1 : row % 2 }));
  const text = `${EFFECT}y ~ bernoulli(invlogit(a + u[g]))`;

  test("for binary pairs, where Laplace's method is not", () => {
    // The model is saturated, so its likelihood is the multinomial's.
    const result = fit(text, pairs);
    expectClose(result.logLik, 80 * Math.log(0.4) + 20 * Math.log(0.1), 1e-10);
    expect(rowOf(result, "tau").estimate).toBeCloseTo(3.578, 3);
    expect(rowOf(fit(text, pairs, { nodes: 1 }), "tau").estimate).toBeCloseTo(2.76, 2);
  });

  test("for t effects, and for a user's distribution with a kink", () => {
    expectFields(summary(fit(dyeWith("student_t(3, 0, tau)"), dye)), expected.student, 1e-5);
    const spike = "distribution spike(y; b > 0) = -abs(y) / b - log(2 * b)\n";
    expectFields(summary(fit(spike + dyeWith("spike(tau)"), dye)), expected.spike, 1e-5);
  });

  test("for censored times with a gamma frailty", () => {
    const text = `param a start 5, b, shape > 0 start 2, v > 0
      random u[litter] ~ gamma(1 / v, 1 / v)
      time ~ weibull(shape, exp(a) * (u[litter] * exp(b * rx))^(-1 / shape)) censored right when status == 0`;
    expectFields(summary(fit(text, rats)), expected.frailty, 1e-5);
  });

  test.each([
    ["random u[id] ~ gamma(c, c); count ~ poisson(m * u[id])", "param c, m; count ~ negbinomial(m, c)"],
    ["random p[id] ~ beta(c, d); h ~ binomial(6, p[id])", "h ~ beta_binomial(6, c, d)"],
    ["random v[id] ~ inverse_gamma(df / 2, df / 2); count ~ normal(m, s * sqrt(v[id]))", "count ~ student_t(df, m, s)"],
  ])("for groups of one row: %s is its closed form", (mixed, closed) => {
    const few = rows.slice(0, 60);
    expectClose(numbers(fit(mixed, few)), numbers(fit(closed, few)), 1e-6);
  });
});

describe("rows", () => {
  const model = compile(BINARY);

  test("a weight stands for that many rows of the group", () => {
    const repeated = rows.flatMap((row) => Array(row.w).fill(row));
    expectClose(numbers(fit(`${BINARY} weight w`, rows)), numbers(model.fit(repeated)), 1e-7);
  });

  test("`where` and missing cells leave rows out, and with them whole groups", () => {
    const holed = rows.map((row) => ({ ...row, g: row.id % 31 ? row.g : null, x: row.g === 3 ? null : row.x }));
    const result = fit(`${BINARY} where h != 2`, holed);
    expectClose(
      numbers(result),
      numbers(model.fit(holed.filter(({ g, x, h }) => g !== null && x !== null && h !== 2))),
      1e-7,
    );
    expect([result.random.groups, codesOf(result)]).toEqual([{ g: 29 }, ["rows-dropped"]]);
  });

  test("their order does not matter, with crossed effects", () => {
    const text = `${EFFECT}random v[h] ~ normal(0, 0.5)\nk ~ bernoulli(invlogit(a + u[g] + v[h]))`;
    expectClose(numbers(fit(text, rows.toReversed())), numbers(fit(text, rows)), 1e-8);
  });

  test("two statements that share an effect are one of stacked rows", () => {
    const statement = (where) => `\nk ~ bernoulli(invlogit(a + b * x + u[g])) where ${where}`;
    expectClose(numbers(fit(EFFECT + statement("h < 3") + statement("h >= 3"), rows)), numbers(model.fit(rows)), 1e-7);
  });

  test("a large fit, which starts by an approximate Hessian, is that of its weighted rows", () => {
    const text = `${EFFECT}random v[h] ~ normal(0, omega)\nk ~ bernoulli(invlogit(a + b * x + u[g] + v[h]))`;
    const base = Array.from({ length: 2600 }, (_, id) => {
      const [g, h, x] = [id % 260, Math.floor(20 * uniform()), normal()];
      return { g, h, x, k: +(uniform() < 1 / (1 + Math.exp(-x - effects[g % 30] - effects[h]))) };
    });
    expectClose(numbers(fit(text, [...base, ...base])), numbers(fit(`${text} weight 2`, base)), 1e-6);
  });
});

describe("reports", () => {
  test("marginal() averages over the effects", () => {
    const text = `random u[herd] ~ normal(0, tau)
      incidence ~ binomial(size, invlogit(a + b2 * (period == 2) + b3 * (period == 3) + b4 * (period == 4) + u[herd]))
      report risk = marginal(invlogit(a + u[herd]))`;
    const result = fit(text, cbpp);
    for (const [name, value] of Object.entries(expected.herds)) expectClose(rowOf(result, name).estimate, value, 1e-5);
    const { estimate, se } = result.interval("exp(a + tau^2 / 2)");
    expectFields(result.interval("marginal(exp(a + u[herd]))"), { estimate, se }, 1e-10);
  });

  test("a named group's effect has the standard error of a prediction", () => {
    // With known variances, mu + u has the variance s²B + s²(1 − B) / 6, where s² = σ² / 5 and B = τ² / (τ² + s²).
    const result = fit(dyeWith("normal(0, tau)"), dye, { set: { tau: 40, sigma: 50 }, method: "profile" });
    const share = 1600 / 2100;
    const se = Math.sqrt(500 * share + (500 * (1 - share)) / 6);
    const estimate = 1527.5 + share * (1505 - 1527.5);
    expectFields(result.interval('mu + u["A"]'), { estimate, se, upper: estimate + 1.959963984540054 * se }, 1e-9);
    const own = result.interval('u["A"]');
    expectFields(result.random.effects[0], { level: "A", estimate: own.estimate, se: own.se }, 1e-9);
  });

  test("the sandwich's units are the groups", () => {
    // In a balanced layout the mean's robust variance is Σ (batch mean − mean)² / 6².
    const squares = [1505, 1528, 1564, 1498, 1600, 1470].reduce((sum, mean) => sum + (mean - 1527.5) ** 2, 0);
    const se = (options) => rowOf(fit(dyeWith("normal(0, tau)"), dye, options), "mu").se;
    expectClose(se({ vcov: "robust" }), Math.sqrt(squares / 36), 1e-8);
    expectClose(se({ cluster: "Batch" }), Math.sqrt(squares / 30), 1e-8);
  });

  test("a prior moves the mode, and the log-likelihood leaves it out", () => {
    // With known variances the mean's likelihood is normal, of variance 2100 / 6.
    const result = fit(`${dyeWith("normal(0, 40)")}\nmu ~ normal(1500, 10)`, dye, { set: { sigma: 50 } });
    const precision = 6 / 2100 + 1 / 100;
    expectFields(rowOf(result, "mu"), { estimate: 1500 + (27.5 * 6) / 2100 / precision, se: precision ** -0.5 }, 1e-9);
  });
});

describe("diagnoses", () => {
  const steady = rows.map(({ id }) => ({ g: id % 30, y: 2 + (Math.floor(id / 30) % 3) }));

  test.each([
    ["tau", `${EFFECT}y ~ poisson(m * exp(u[g]))`],
    ["v", "param m > 0, v > 0; random u[g] ~ gamma(1 / v, 1 / v); y ~ poisson(m * u[g])"],
  ])("with groups that are all alike, %s is 0 and the rest is the fit without effects", (name, text) => {
    const result = fit(text, steady);
    expect([codesOf(result), rowOf(result, name).estimate, rowOf(result, name).method]).toEqual([
      ["boundary"],
      0,
      "profile",
    ]);
    expectFields(rowOf(result, "m"), { estimate: 3, se: Math.sqrt(3 / 180) }, 1e-7);
    expectClose(result.logLik, fit("y ~ poisson(m)", steady).logLik, 1e-9);
  });

  test.each([
    [`${EFFECT}loglik -abs(y - u[g])`, rows, /kink that moves with `u\[g\]`/],
    [`${EFFECT}y ~ poisson(a + u[g])`, rows.map(({ g, count }) => ({ g, y: count * (g % 3) })), /out of its range/],
    [
      `distribution mine(y; k > 0) = k * log(k) - lgamma(k) + (k - 1) * log(y) - k * y
       param m > 0, v > 0; random u[g] ~ mine(1 / v); y ~ poisson(m * u[g])`,
      steady,
      /variance of `u\[g\]` runs to 0/,
    ],
  ])("%j is not smooth enough to maximise, and says why", (text, data, message) => {
    expect(() => fit(text, data)).toThrow(message);
  });

  test("a raw term that needs many nodes is not taken for a scale that runs away", () => {
    const text = "random u[Batch] ~ normal(0, tau); loglik -sqrt((Yield - 1527 - u[Batch])^2 + 16) / 40";
    expectFields(summary(fit(text, dye)), expected.rounded, 1e-3);
  });

  test("a binary random slope that the intercept determines is on a boundary", async () => {
    const text = `random u[ID] ~ normal(0, sd_u); random v[ID] ~ normal(c * u[ID], s)
      y ~ bernoulli(invlogit(a + u[ID] + (b + v[ID]) * week))`;
    const result = fit(text, await loadData("bacteria"), { method: "delta" });
    expect([codesOf(result), rowOf(result, "s").estimate]).toEqual([["boundary"], 0]);
    expectFields(summary(result), expected.bacteria, 1e-5);
  });

  test("a profile leaves a correlation of 1 without losing the slope's sd", async () => {
    const text = `random u[Block], v[Block] ~ correlated(sd_u, sd_v, rho)
      yield ~ normal(a + u[Block] + (b + v[Block]) * nitro, sigma)`;
    const result = fit(text, await loadData("oats"), { method: "profile" });
    expect(rowOf(result, "rho").estimate).toBe(1);
    expectFields(rowOf(result, "b"), expected.oats, 1e-6);
  });

  test("one normal row a group determines only the total variance", () => {
    const result = fit(
      "random u[id] ~ normal(0, tau); y ~ normal(a + u[id], s); report total = sqrt(tau^2 + s^2)",
      rows,
    );
    expect([codesOf(result), rowOf(result, "tau").estimate]).toEqual([["not-identified"], null]);
    expectClose(rowOf(result, "total").estimate, rowOf(fit("y ~ normal(a, s)", rows), "s").estimate, 1e-7);
  });

  test("a hierarchy without `random` is told to use it", () => {
    const text = "u[g] ~ normal(0, tau); y ~ normal(a + b * x + u[g], s)";
    expect(() => fit(text, rows)).toThrow(/variance of 0.*random u\[g\]/);
    expect(
      fit(`param u[g], tau, a, b, s; ${text}`, rows)
        .diagnostics.map(({ message }) => message)
        .join(),
    ).toMatch(/variance of 0.*`random/);
  });
});

test.each([
  [`${BINARY}\nreport p = mean(invlogit(a + u[g]))`, {}, /does not say which group.*marginal/],
  [`${BINARY}\nreport p = u[99]`, {}, /no fitted row of `g` holds "99"/],
  [`${BINARY}\nreport p = marginal(u[g] > 0)`, {}, /smooth function/],
  [`${BINARY}\nrandom v[h] ~ normal(0, 1)`, {}, /no likelihood term uses the random effect `v\[h\]`/],
  [BINARY, { cluster: "h" }, /clusters of `h` cut across the groups of `g`/],
  [BINARY, { nodes: 1000 }, /at most 300/],
  [BINARY, { nodes: 5, reml: true }, /`reml` ties them together/],
  [`${BINARY}\nb ~ normal(0, 1)`, { reml: true }, /`b` can have no range or prior/],
  [`${EFFECT}y ~ normal(a + c + u[g], s)`, { reml: true }, /cannot determine `c`/],
  [`${EFFECT}random v[h] ~ normal(0, 1)\nk ~ bernoulli(invlogit(u[g] + v[h]))`, { nodes: 5 }, /grouped by `g` and `h`/],
  ["y ~ normal(a, s)", { nodes: 5 }, /`nodes`.*no `random` statement/],
  ["y ~ logistic(a, s)", { reml: true }, /`reml` needs a normal response or a `random` statement/],
  ["random u[g] ~ normal(c * x, 1); y ~ normal(u[g], s)", {}, /`x`, which differs between the rows of the group "0"/],
  ["random u[g] ~ normal(v[g], 1); random v[g] ~ normal(u[g], 1); y ~ normal(u[g], s)", {}, /in terms of itself/],
  ["random u[g], v[g] ~ correlated(s1, s2); y ~ normal(u[g] + v[g] * x, s)", {}, /correlated\(sd_u, sd_v, r_uv\)/],
  [`${EFFECT}y ~ normal(u[g] - mean(u[g]), s)`, {}, /cannot stand in `sum` or `mean`/],
])("%j with %j is refused", (text, options, message) => {
  expect(() => fit(text, rows, options)).toThrow(message);
});

test("the command prints each group's effect when asked", () => {
  const { status, stdout } = runCli([
    "fit",
    "-e",
    dyeWith("normal(0, tau)"),
    dataPath("dyestuff"),
    "--reml",
    "--effects",
  ]);
  expect(status).toBe(0);
  expect(stdout).toMatch(/u\[A\] +-17\.6/);
  expect(stdout).toContain("6 groups by Batch; REML");
});
