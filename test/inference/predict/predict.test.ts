// The expected values are R's, from test/reference/analysis.R.
import { predict, reportsBy } from "thetahat";
import { describe, expect, test } from "vitest";
import { uniforms } from "../../../packages/inference/src/base/random.ts";
import { fit } from "../../delta-scaled.ts";
import expected from "../../reference/analysis.json" with { type: "json" };
import { codesOf, expectClose, expectFields, loadData } from "../../support.ts";

const births = await loadData("birth-weights");
const girls = await loadData("menarche");
const riskModel = `visits = min(ftv, 2)
  eta = a + linear(b, lwt - mean(lwt), race, factor(visits))
  p = invlogit(eta + c * smoke)
  low ~ bernoulli(p)
  report effect = mean(invlogit(eta + c) - invlogit(eta))`;
const risk = fit(riskModel, births);
const onset = fit("p = invlogit(a + b * Age); Menarche ~ binomial(Total, p)", girls);
const mothers = { lwt: [90, 130, 240], race: ["white", "other", "black"], ftv: [4, 0, 1], smoke: [1, 0, 1] };
const rowAt = ({ estimate, se, lower, upper, method }, row) => {
  const orNull = (column) => (Number.isNaN(column[row]) ? null : column[row]);
  return {
    estimate: orNull(estimate),
    se: orNull(se),
    lower: orNull(lower),
    upper: orNull(upper),
    method: method[row],
  };
};
const asReport = (result, text, options = {}) => {
  const { estimate, se, lower, upper, method } = result.interval(text, options);
  return { estimate, se, lower, upper, method };
};

describe("predictions agree with R's predict", () => {
  test("on the fitted rows, by default for the response's mean", () => {
    const prediction = predict(risk);
    for (const [key, first] of Object.entries(expected.fitted)) expectClose(prediction[key].slice(0, 12), first);
    expect(prediction.rows).toBe(189);
    expect(new Set(prediction.method)).toEqual(new Set(["delta-logit"]));
  });

  test("on new rows, where mean(lwt) keeps its fitted value", () => {
    expectFields(predict(risk, "p", { data: mothers }), expected.new);
  });

  test("over a grid, whose last column changes fastest", () => {
    const prediction = predict(risk, "p", {
      grid: { race: true, lwt: { from: 100, to: 200, points: 3 }, ftv: 0, smoke: 0 },
    });
    expectFields(prediction, expected.grid);
    expect(prediction.column("race").slice(2, 4)).toEqual(["black", "other"]);
  });

  test("over a grid for each row of new data", () => {
    const prediction = predict(risk, "p", {
      data: { ...mothers, race: ["black", "other", "white"] },
      grid: { lwt: [100, 150, 200], ftv: 0, smoke: 0 },
    });
    expectFields(prediction, expected.grid);
  });

  test.each([
    ["robust", { vcov: "robust" }],
    ["clustered", { cluster: "age" }],
  ])("under a %s covariance, with sandwich", (name, options) => {
    expectFields(predict(fit(riskModel, births, options), "p", { data: mothers }), expected[name]);
  });

  test("for a count, between 0 and each row's own total", () => expectFields(predict(onset), expected.counts));

  test("by the profile method", () => {
    expectFields(predict(onset, "p", { grid: { Age: [11, 14] }, method: "profile" }), expected.profile);
  });

  test("with Student's t, as for lm", () => {
    const size = fit("bwt ~ normal(a + linear(b, lwt, race, smoke), s)", births, { df: "residual" });
    expectFields(predict(size, undefined, { data: mothers }), expected.band);
  });

  test("for survreg's median", async () => {
    const life = fit(
      "scale = exp(a + b * sex); time ~ weibull(k, scale) censored right when status == 1",
      await loadData("lung"),
    );
    expectFields(predict(life, "quantile(weibull(k, scale), q)", { grid: { sex: true, q: 0.5 } }), expected.median);
  });

  test("for polr's probabilities", async () => {
    const model = `eta = linear(b, Infl, Cont); level(Sat, "Low", "Medium", "High") ~ ordinal(eta, c1, c2) weight Freq`;
    const prediction = predict(fit(model, await loadData("housing")), "exp(logpdf(ordinal(eta, c1, c2), 2))");
    expectClose(prediction.estimate.slice(0, 12), expected.ordinal.medium);
  });

  test("for zeroinfl's mean", async () => {
    const { estimate } = predict(
      fit("art ~ zero_inflated(z, poisson(exp(a + linear(b, fem, ment))))", await loadData("biochemists")),
    );
    expectClose([estimate[0], estimate[299], estimate[899]], expected.inflatedMean);
  });
});

describe("each row is the report that its values make", () => {
  const random = uniforms(7);
  const column = (make) => Array.from({ length: 400 }, (_, i) => make(i));
  const data = {
    x: column(() => 4 * random() - 2),
    year: column(() => 1990 + Math.floor(30 * random())),
    g: column((i) => `g${i % 30}`),
    h: column(() => `h${Math.floor(5 * random())}`),
    rival: column(() => `g${Math.floor(30 * random())}`),
    town: column(() => Math.floor(60 * random())),
  };
  data.y = column((i) => 3 + Math.exp(0.4 * data.x[i]) + (i % 30) / 20 + random());
  const valuesIn = (text, row) =>
    text.replace(/(?<!mean\()\b(x|year|g|h|rival)\b/g, (name) =>
      typeof data[name][row] === "string" ? `"${data[name][row]}"` : `(${data[name][row]})`,
    );

  const cases = [
    ["a + b * year + c * year^2", "", "exp((a + b * year + c * year^2) / 4)"],
    ["u[g] + v[h] + w[g] * x", 'param u[g], v[h] base "h0", w[g], s', "u[g] + v[h] + w[g] * x"],
    ["a + u[g] - u[rival]", 'param a, u[g] base "g0", s', 'invlogit(u[g] - u[rival] + u["g3"])'],
    ["a + exp(b * x)", "param a, b > 0, s", "exp(b * x)"],
    ["a + exp(b * x)", "", "1 - x * exp(b * x) / mean(exp(b * mean(x)) + a * mean(year) / 2000)"],
    ["a + b * x", "", "if(x > 0, exp(a), b) * year"],
    ["a + b * year", "", "(x - a) / b"],
    ["a + b * x", "", "max(a + b * x, 4.5)"],
    ["a + b * x + c * year", "param a, b < 0, c, s", "a + b * x + c * year"],
  ];
  test.each(
    cases.flatMap((each) => [
      [...each, {}],
      [...each, { cluster: "town" }],
    ]),
  )("%s; %s: %s %o", (mean, declared, target, options) => {
    const result = fit(`${declared}\ny ~ normal(${mean}, s)`, data, options);
    const rows = [0, 1, 2, 57, 399];
    const some = Object.fromEntries(Object.entries(data).map(([name, cells]) => [name, rows.map((row) => cells[row])]));
    const prediction = predict(result, target, { data: some });
    rows.forEach((row, i) => {
      expectClose(rowAt(prediction, i), asReport(result, valuesIn(target, row)), 1e-6, `row ${row}`);
    });
  });

  test("with more coefficients than one kernel takes", () => {
    const names = Array.from({ length: 140 }, (_, j) => `z${j}`);
    const wide = { y: data.y, ...Object.fromEntries(names.map((name) => [name, column(random)])) };
    const result = fit('y ~ normal(a + linear(b, "z*"), s)', wide);
    const written = `a + ${names.map((name) => `b["${name}"] * ${wide[name][5]}`).join(" + ")}`;
    expectClose(rowAt(predict(result), 5), asReport(result, written));
  });

  test("for a one-sided limit, also through a negative factor", () => {
    const prediction = predict(onset, "-Total * p", { side: "lower", level: 0.9 });
    expectClose(
      prediction.lower[0],
      onset.interval("-376 * invlogit(a + b * 9.21)", { side: "lower", level: 0.9 }).lower,
    );
    expect(prediction.upper[0]).toBe(Infinity);
  });

  test("where the probability rounds to 1, or the row fixes the value", () => {
    const far = predict(onset, "p", { grid: { Age: 38 } });
    expect(far.estimate[0]).toBe(1);
    expect(1 - far.lower[0]).toBeCloseTo(1 - expected.saturated, 17);
    expect(rowAt(predict(onset, "exp(b * Age)", { grid: { Age: 0 } }), 0)).toMatchObject({ se: 0, lower: 1, upper: 1 });
  });
});

describe("a row with no answer gets no number", () => {
  test("off the plane of aliased columns, while the rows on it agree with the full-rank fit", () => {
    const data = { x: [1, 2, 3, 4, 5], z: [2, 4, 6, 8, 10], y: [1.1, 1.9, 3.2, 3.9, 5.2] };
    const prediction = predict(fit("y ~ normal(a + b * x + c * z, s)", data), undefined, {
      data: { x: [7, 7], z: [14, 13] },
    });
    expectClose(rowAt(prediction, 0), asReport(fit("y ~ normal(a + b * x, s)", data), "a + b * 7"));
    expect(rowAt(prediction, 1)).toEqual({ estimate: null, se: null, lower: null, upper: null, method: "none" });
    expect(codesOf(prediction)).toEqual(["not-identified"]);
  });

  test("in a separated level", () => {
    const result = fit("y ~ bernoulli(invlogit(b[g]))", { g: ["u", "u", "u", "u", "v", "v"], y: [0, 1, 1, 1, 0, 0] });
    const prediction = predict(result, undefined, { grid: { g: true } });
    expectClose([...prediction.estimate], [0.75, 0]);
    expectClose(prediction.upper[1], 1 - Math.exp(-3.841458820694124 / 4));
    expect(codesOf(prediction)).toEqual(["no-maximum"]);
  });

  test.each(Object.keys(mothers))("where new data miss %s, which the fitted data never did", (name) => {
    const prediction = predict(risk, "p", { data: { ...mothers, [name]: mothers[name].with(1, null) } });
    expectClose([...prediction.se], expected.new.se.with(1, Number.NaN));
    expect(prediction.diagnostics).toMatchObject([{ code: "rows-dropped", message: expect.stringContaining("row 2") }]);
  });

  test("in a level that only dropped rows hold, though a missing response is no obstacle", () => {
    const result = fit("y ~ normal(b[g], s)", { g: ["u", "u", "u", "v"], y: [1, 2, null, null] });
    expectClose([...predict(result).estimate], [1.5, 1.5, 1.5, Number.NaN]);
  });
});

test.each([
  [{ data: { ...mothers, race: ["white", "whyte", "black"] } }, /row 2.*`race` holds "whyte".*did you mean "white"/],
  [{ data: { ...mothers, ftv: [0, -1, 0] } }, /holds "-1"/],
  [{ grid: { lwt: true } }, /needs the column `(race|smoke|ftv)`/],
  [{ data: mothers, grid: { lwtt: [1] } }, /`lwtt`.*did you mean `lwt`/],
  [{ data: mothers, grid: { lwt: { points: 1 } } }, /2 or more/],
  [{ newdata: mothers }, /no option `newdata`/],
])("%j is refused", (options, message) => {
  expect(() => predict(risk, "p", options)).toThrow(message);
});

test("an unseen label is refused where the model compares it with text", () => {
  const result = fit('bwt ~ normal(a + b * (race == "white"), s)', births);
  expect(() => predict(result, undefined, { data: { race: ["White"] } })).toThrow(/holds "White"/);
  expect(predict(result, undefined, { data: { race: ["other"] } }).estimate[0]).toBe(result.estimates[0].estimate);
});

describe("reports for each level", () => {
  const columnsOf = ({ estimates }) => ({
    estimate: estimates.map((row) => row.estimate),
    se: estimates.map((row) => row.se),
  });

  test("average over the level's rows, and leave the predictor's own mean(lwt) alone", () => {
    const reports = reportsBy(risk, "race", "mean(p)");
    expect(reports.estimates.map(({ name }) => name)).toEqual(["mean(p)[black]", "mean(p)[other]", "mean(p)[white]"]);
    expectClose(columnsOf(reports), expected.riskByRace);
  });

  test("are by default the model's own", () => expectClose(columnsOf(reportsBy(risk, "race")), expected.effectByRace));

  test("count and average the data within the level, as table and tapply do", () => {
    const { estimate } = columnsOf(reportsBy(risk, "race", ["count()", "mean(lwt)"]));
    expectClose(estimate, [26, 67, 96, 146.8076923, 120.0149254, 132.0520833]);
  });

  test("take a level's own parameters, by any method", () => {
    const result = fit("low ~ bernoulli(invlogit(a[race] + b * lwt))", births);
    const { estimates } = reportsBy(result, "race", "exp(a[race])", { method: "profile" });
    expectFields(estimates[2], asReport(result, 'exp(a["white"])', { method: "profile" }));
  });

  test.each([{ covariates: "sampled", cluster: "age" }, { method: "rstar" }])(
    "match the ratio of sums written out, with %o",
    (options) => {
      const { cluster, ...own } = options;
      const result = fit(riskModel.replace("mean(lwt)", "130"), births, { cluster });
      const written = asReport(result, 'sum(p * (race == "other")) / sum(race == "other")', {
        method: "delta",
        ...own,
      });
      expectFields(reportsBy(result, "race", "mean(p)", { method: "delta", ...own }).estimates[1], written);
    },
  );

  test("refuse a target that differs within a level", () => {
    expect(() => reportsBy(risk, "race", "p")).toThrow(/differs within a level of `race`/);
  });
});
