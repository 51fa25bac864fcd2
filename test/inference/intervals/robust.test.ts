// Expected values are closed forms, or R's from test/reference/robust.R.
import { readFileSync } from "node:fs";
import { fit } from "thetahat";
import { describe, expect, test } from "vitest";
import expected from "../../reference/robust.json" with { type: "json" };
import { codesOf, dataPath, expectClose, expectFields, loadData, rowOf } from "../../support.ts";
import { column, seededDraws } from "../credal/data.ts";

const [cars, sleep, breaks] = await Promise.all(["mtcars", "sleepstudy", "warpbreaks"].map(loadData));
const plane = "mpg ~ normal(a + b * wt + c * hp, s)";
const subjects = "Reaction ~ normal(a[Subject] + b * Days, s) where kept == 1";
const lines = readFileSync(dataPath("sleepstudy"), "utf8").replaceAll('"', "").trim().split("\n").slice(1);
const [Reaction, Days, Subject] = [0, 1, 2].map((k) => lines.map((line) => Number(line.split(",")[k])));
const unbalanced = { Reaction, Days, Subject, kept: Days.map((day, i) => +(day <= (Subject[i] % 7) + 2)) };
const limitsOf = ({ lower, upper }) => [lower, upper];

describe("CR2 with Bell and McCaffrey's degrees of freedom", () => {
  test.each([
    ["rows", plane, cars, { vcov: "robust" }],
    ["clusters", plane, cars, { cluster: "gear" }],
    ["nested", subjects, unbalanced, { cluster: "Subject" }],
    ["crossed", subjects, unbalanced, { cluster: "Days" }],
    ["logistic", "am ~ bernoulli(invlogit(a + b * wt + c * hp))", cars, { vcov: "robust" }],
    ["poisson", 'breaks ~ poisson(exp(a + b * (wool == "B")))', breaks, { cluster: "tension" }],
    ["rows", "loglik -sum((mpg - a - b * wt - c * hp)^2)", cars, {}],
    ["rows", "loglik -log(sum((mpg - a - b * wt - c * hp)^2))", cars, {}],
    ["rows", "loglik -count() / 2 * log(sum((mpg - a - b * wt - c * hp)^2))", cars, {}],
  ])("%s: %s", (key, model, data, options) => {
    const result = fit(model, data, { ...options, null: 0 });
    for (const [name, row] of Object.entries(expected[key])) {
      expect(rowOf(result, name).method).toBe("sandwich-t");
      expectFields(rowOf(result, name), row, 1e-5);
    }
  });

  test("a frequency weight is so many rows", () => {
    const [x, y, n] = [
      [1, 2, 4, 7, 8],
      [2, 1, 5, 4, 9],
      [1, 3, 2, 1, 2],
    ];
    const repeated = (values) => values.flatMap((value, i) => new Array(n[i]).fill(value));
    const weighted = fit("y ~ normal(a + b * x, s) weight n", { x, y, n }, { vcov: "robust" });
    const long = fit("y ~ normal(a + b * x, s)", { x: repeated(x), y: repeated(y) }, { vcov: "robust" });
    expectClose(weighted.estimates.map(limitsOf), long.estimates.map(limitsOf));
  });

  test("each of many levels has the t interval of its own rows", () => {
    const g = column(900, (row) => Math.floor(row / 3));
    const y = column(900, seededDraws(1).normal);
    const mean = (y[0] + y[1] + y[2]) / 3;
    const se = Math.sqrt(y.slice(0, 3).reduce((sum, value) => sum + (value - mean) ** 2, 0) / 6);
    const row = rowOf(fit("y ~ normal(m[g], s)", { y, g }, { vcov: "robust" }), "m[0]");
    expectFields(row, { se, df: 2, upper: mean + 4.30265273 * se });
  });

  test("many rows keep the delta limits, but for a coefficient that rests on a few", () => {
    const { normal } = seededDraws(2);
    const data = { x: column(5000, normal), y: column(5000, normal), rare: column(5000, (row) => +(row % 1700 === 9)) };
    const result = fit("y ~ normal(a + b * x + c * rare, s)", data, { vcov: "robust" });
    expect(["b", "c"].map((name) => rowOf(result, name).method)).toEqual(["delta", "sandwich-t"]);
    expectClose(rowOf(result, "c").df, 2, 0.01);
  });

  test("balanced groups with random effects have t on the groups less one", () => {
    const model = "random u[Subject] ~ normal(0, tau); Reaction ~ normal(a + b * Days + u[Subject], s)";
    const { se } = rowOf(fit(model, sleep, { vcov: "robust", method: "delta" }), "b");
    expectFields(rowOf(fit(model, sleep, { vcov: "robust" }), "b"), { df: 17, se: se * Math.sqrt(18 / 17) });
  });
});

describe("a loglik that is no log-likelihood", () => {
  test.each([
    "huber(r, 2)",
    "abs(r)",
    "r * (0.25 - (r < 0))",
    "abs(mpg - m)",
    "log(1 + r^2)",
    "(mean(r)^2 + mean(r * wt)^2)",
    "(exp(a + b * wt) - gear * (a + b * wt))",
  ])("the limits from %s do not depend on its multiple", (loss) => {
    const used = /\br\b/.test(loss) ? "r = mpg - a - b * wt;" : "";
    const [large, small] = [2, 0.003].map((times) => fit(`${used} loglik -${times} * ${loss}`, cars));
    expect([large.vcov, codesOf(large)]).toEqual(["robust", ["loss"]]);
    expect(small.estimates[0].lower).toBeLessThan(small.estimates[0].upper);
    expectClose(small.estimates.map(limitsOf), large.estimates.map(limitsOf), 1e-4);
  });

  test.each([
    "loglik (-log(s) - (y - m)^2 / (2 * s^2)) / count()",
    "loglik 1 / count() * (-log(s) - (y - m)^2 / (2 * s^2))",
    "loglik mean(-log(s) - (y - m)^2 / (2 * s^2))",
    "loglik (-count() * log(s) - sum((y - m)^2) / (2 * s^2)) / count()",
  ])("%s has the standard error of a mean", (term) => {
    const result = fit(`param m, s > 0; ${term}`, {
      y: column(400, (row) => (row % 2 ? 1 : -1)).map((y, i) => y * (i < 200 ? 1 : 7)),
    });
    expectFields(rowOf(result, "m"), { se: 5 / 20 }, 2e-3);
  });

  test.each(["loglik -100 * m^2", "m ~ normal(0, sqrt(1 / 200))"])("%s adds curvature and no score", (penalty) => {
    const result = fit(`loglik -(y - m)^2; ${penalty}`, { y: column(400, (row) => (row % 2 ? 5 : -5)) });
    expect(codesOf(result)).toContain("loss");
    expectFields(rowOf(result, "m"), { se: Math.sqrt(400 * 25) / (400 + 100) });
  });

  test("a median has the sign test's limits, and a p-value that agrees with them", () => {
    // qbinom(0.025, 31, 0.5) is 10, so they are the 10th and the 22nd values.
    const result = fit("loglik -abs(y - m); report e = exp(m / 100)", { y: column(31, (row) => (row + 1) ** 2) });
    expectClose(
      result.estimates.map(limitsOf),
      [
        [100, 484],
        [Math.exp(1), Math.exp(4.84)],
      ],
      1e-4,
    );
    const [inside, outside] = [101, 99].map((value) => result.interval("m", { null: value }).p);
    expect([inside > 0.05, outside < 0.05]).toEqual([true, true]);
  });

  test("an outlier does not move a median's limits", () => {
    const [row] = fit("loglik -abs(y - m)", { y: column(31, (i) => (i < 30 ? i + 1 : 1e9)) }).estimates;
    expectClose(limitsOf(row), [10, 22], 1e-4);
  });

  test("a quantile beyond all the rows has no upper limit", () => {
    const [row] = fit("loglik -(y - m) * (0.995 - (y < m))", { y: column(60, seededDraws(4).normal) }).estimates;
    expect([row.lower < row.estimate, row.upper]).toEqual([true, Infinity]);
  });

  test("limits on tied rows hold their value", () => {
    const [row] = fit("loglik -abs(y - m)", { y: column(401, (i) => [2, 3, 4, 5][i % 4]) }).estimates;
    expectClose(limitsOf(row), [3, 4], 1e-4);
    expect([row.lower <= 3, row.upper >= 4]).toEqual([true, true]);
  });

  test("20 rows put no upper limit on the 0.9 quantile, since all lie below it in 12% of samples", () => {
    const [row] = fit("loglik -(y - m) * (0.9 - (y < m))", { y: column(20, (i) => i) }).estimates;
    expect([row.method, row.upper]).toEqual(["sandwich-score", Infinity]);
  });

  test("a median's standard error tends to 1 / (2 f √n)", () => {
    const [{ se }] = fit("loglik -abs(y - m)", { y: column(20001, seededDraws(3).normal) }).estimates;
    expectClose(se, Math.sqrt(Math.PI / 2 / 20001), 0.1);
  });

  test.each([
    "param m, s > 0; loglik -log(s) - (mpg - m)^2 / (2 * s^2)",
    "loglik -(mpg - m)^2 / 2 - log(2 * pi) / 2",
    "e = a + b * wt; loglik gear * e - exp(e)",
    "e = a + b * wt; loglik am * e - log(1 + exp(e))",
    "param rate > 0; loglik am * log(rate) - rate * wt",
    "param m, s > 0; loglik -count() * log(s) - sum((mpg - m)^2) / (2 * s^2)",
    "loglik -(m - 1)^2",
  ])("%s is a likelihood", (model) => {
    const result = fit(model, cars);
    expect([result.vcov, codesOf(result)]).toEqual(["observed", []]);
  });

  test("a named method says that it trusts the multiple, and a later question by auto does not trust it", () => {
    const result = fit("loglik -(mpg - a - b * wt - c * hp)^2", cars, { method: "delta" });
    expect([result.vcov, codesOf(result)]).toEqual(["observed", ["arbitrary-scale"]]);
    expectFields(result.interval("b", { method: "auto", null: 0 }), expected.rows.b);
  });
});

describe("large clusters, whose rows are condensed", () => {
  const rowsOf = (count) =>
    Array.from({ length: count }, (_, i) => {
      const g = Math.floor(Math.sqrt((i * 37) % 64));
      return { g, k: i % 30, x: Math.sin(i * i), t: g % 2, y: (i * i + g) % (3 + g), copies: 40 };
    });

  test("give a mean the closed form of CR2", () => {
    const rows = rowsOf(1280);
    const mean = rows.reduce((sum, { y }) => sum + y, 0) / rows.length;
    let variance = 0;
    for (let g = 0; g < 8; g++) {
      const own = rows.filter((row) => row.g === g);
      variance += own.reduce((sum, { y }) => sum + y - mean, 0) ** 2 / (1 - own.length / rows.length);
    }
    expectClose(rowOf(fit("y ~ normal(m, s)", rows, { cluster: "g" }), "m").se, Math.sqrt(variance) / rows.length);
  });

  test.each(["poisson(exp(a + b * x + c * t))", "normal(a[g] + exp(b * x), s)", "normal(a[k] + b * x + c * x, s)"])(
    "have the limits of the same rows as frequencies, in %s",
    (distribution) => {
      const rows = rowsOf(120);
      const copied = fit(`y ~ ${distribution}`, new Array(40).fill(rows).flat(), { cluster: "g" });
      const weighted = fit(`y ~ ${distribution} weight copies`, rows, { cluster: "g" });
      const limitsIn = ({ estimates }) => estimates.map(({ lower, upper, df = null }) => ({ lower, upper, df }));
      expectClose(limitsIn(copied), limitsIn(weighted), 1e-5);
    },
  );
});
