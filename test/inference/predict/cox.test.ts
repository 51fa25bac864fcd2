import { compare, fit, informationCriteria, predict, residuals, simulate } from "thetahat";
import { figure, plotKinds } from "thetahat/plot";
import { expect, test } from "vitest";
import reference from "../../reference/cox.json" with { type: "json" };
import { codesOf, expectClose, loadData } from "../../support.ts";

const [table, cgd] = await Promise.all(["lung", "cgd"].map(loadData));
const lung = Object.fromEntries(table.names.map((name) => [name, table.column(name)]));
lung.month = lung.time.map((days) => Math.ceil(days / 30));
lung.w = lung.time.map((days) => 1 + (days % 3));
const onLung = (predictor, clauses = "", options = {}) =>
  fit(`month ~ cox(${predictor}) censored right when status == 1 ${clauses}`, lung, {
    method: "delta",
    ...options,
  });
const both = "a * sex + b * wt.loss";
const months = { month: [1, 6.5, 12, 24] };
const patient = { sex: 2, "wt.loss": 10, ...months };
const recurrent = (options = {}) =>
  fit("day ~ cox(a[treat] + b * age, hospital) censored right when status == 0 truncated (entry, inf)", cgd, options);
const child = { treat: "placebo", age: 10, hospital: "US-NIH", day: [100, 300] };

function curve(result, grid, method = "auto") {
  const { estimate, se, lower, upper } = predict(result, undefined, { grid, method });
  return { estimate: [...estimate], se: [...se], lower: [...lower], upper: [...upper] };
}

test("survival at given covariates is that of survfit, with log-log limits", () => {
  expectClose(curve(onLung(both), patient), reference.tied);
  expectClose(curve(onLung(both, "weight w"), patient), reference.expanded);
  expectClose(curve(onLung(both, "sampling weight w"), patient, "delta-scaled"), reference.sampled);
  expectClose(curve(recurrent(), child), reference.late);
});

test("rows with no covariate get the baseline, if the data determine it", () => {
  expectClose(curve(onLung(both), months), reference.baseline);
  const aliased = onLung("a[sex] + b * wt.loss");
  expect(codesOf(predict(aliased, undefined, { grid: months }))).toEqual(["not-identified"]);
  expectClose(curve(aliased, patient), reference.tied);
});

test("a covariate far from 0 changes nothing", () =>
  expectClose(curve(onLung("a * (sex + 5000) + b * wt.loss"), patient), reference.tied));

test("new rows may give a computed time by its columns or by its own text", () => {
  const result = fit(`2 * month ~ cox(${both}) censored right when status == 1`, lung);
  expectClose(curve(result, patient), reference.tied);
  expectClose(curve(result, { "2 * month": [2, 13, 24, 48] }), reference.baseline);
});

test("under the sandwich, the default measures the baseline's error by the units too", () => {
  expectClose(curve(onLung(both, "sampling weight w"), patient).se, reference.sampledJackknife, 1e-5);
  expectClose(curve(recurrent({ cluster: "id" }), child).se, reference.clusteredJackknife, 1e-5);
});

test("where the covariate is 0 and no times tie, the curve is Nelson and Aalen's at the event times", () => {
  const data = {
    t: [1, 2, 3, 4, 1, 2, 3, 4],
    lost: [0, 1, 0, 1, 0, 1, 0, 1],
    x: [0, 0, 0, 0, 1, -1, 2, 0],
    g: [1, 1, 1, 1, 2, 2, 2, 2],
  };
  const result = fit("t ~ cox(b * x, g) censored right when lost; b ~ normal(0, 1)", data);
  const found = predict(result, undefined, { grid: { g: 1, t: true } });
  expect([...found.column("t")]).toEqual([1, 3]);
  expectClose([...found.estimate], [Math.exp(-1 / 4), Math.exp(-3 / 4)]);
  const ends = predict(result, undefined, { grid: { g: 1, t: [0.5, 5] } });
  expectClose([ends.estimate[0], ends.lower[0], ends.upper[0]], [1, 0.05 ** (1 / 4), 1]);
  expect([ends.estimate[1], ...codesOf(ends)]).toEqual([Number.NaN, "after-follow-up"]);
});

test("a hazard ratio is predicted as any expression is", () => {
  const result = onLung(both);
  const { estimate, lower } = predict(result, "exp(a * sex)", { grid: { sex: 1 }, method: "auto" });
  const row = result.interval("exp(a)", { method: "auto" });
  expectClose([estimate[0], lower[0]], [row.estimate, row.lower]);
});

test("the sandwich is that of coxph", () => {
  const errors = ({ estimates }) => estimates.map(({ se }) => se);
  expectClose(errors(onLung(both, "", { vcov: "robust" })), reference.errors.robust);
  expectClose(errors(onLung(both, "sampling weight w")), reference.errors.sampled);
  const clustered = recurrent({ cluster: "id", method: "delta" });
  expectClose(
    ['a["rIFN-g"] - a["placebo"]', "b"].map((name) => clustered.interval(name).se),
    reference.errors.clustered,
  );
});

test("the residuals are coxph's martingale and deviance ones", () => {
  const first = (result) =>
    Object.fromEntries(
      Object.entries(residuals(result)).map(([name, all]) => [name, [...all].filter(Number.isFinite).slice(0, 12)]),
    );
  expectClose({ tied: first(onLung(both)), late: first(recurrent()) }, reference.residuals);
});

test("Cox fits are compared only on the same risk sets, and BIC counts events", () => {
  const [small, large] = [onLung("a * sex", "where not missing(wt.loss)"), onLung(both)];
  const { fits, diagnostics } = compare([small, large]);
  expectClose(
    { aic: informationCriteria(large).aic, bic: fits[1].bic, statistic: fits[1].test.statistic },
    reference.comparison,
  );
  expect(diagnostics).toEqual([]);
  expect(() => compare([large, onLung("b * wt.loss, sex")])).toThrow(/risk sets differ/);
  const weibull = fit(`time ~ weibull(k, exp(c + ${both})) censored right when status == 1`, lung);
  expect(() => compare([large, weibull])).toThrow(/order of the events alone/);
});

test("what needs a distribution of the times is refused", () => {
  const result = onLung(both);
  expect(() => simulate(result)).toThrow(/leaves the distribution of the times unspecified/);
  expect(() => figure(result, "qq")).toThrow(/`cox` has none/);
  expect(() => curve(result, patient, "profile")).toThrow(/no part of the partial likelihood/);
});

test("the default plot has a survival curve for each stratum", () => {
  const result = recurrent();
  expect(plotKinds(result)[0]).toBe("curve");
  const labels = (shown) => shown.panels[0].layers.flatMap(({ label }) => label ?? []);
  expect(labels(figure(result))).toHaveLength(4);
  expect(labels(figure(result, "curve", "treat"))).toEqual(["treat = placebo", "treat = rIFN-g"]);
  const [, line] = figure(onLung(both)).panels[0].layers;
  expect(line.points.slice(0, 2)).toEqual([
    [0, 1],
    [1, 1],
  ]);
});
