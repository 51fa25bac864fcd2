// The expected values are R's, from test/reference/forecasts.R, or those of the same model written without the construct.
import { compare, covariance, credal, derive, informationCriteria, predict, reportsBy } from "thetahat";
import { figure } from "thetahat/plot";
import { describe, expect, test } from "vitest";
import expected from "../../reference/forecasts.json" with { type: "json" };
import { codesOf, expectClose, expectFields } from "../../support.ts";
import {
  arma,
  arms,
  dax,
  garch,
  geyser,
  hiddenMarkov,
  infert,
  lake,
  learning,
  panel,
  quickFit,
  valuesOf,
  variances,
} from "../series-models.ts";

const numbers = ({ estimate, se, lower, upper }) => ({ estimate, se, lower, upper });

describe("recursions", () => {
  const volatility = quickFit(garch, dax);
  const ofLake = quickFit(arma, lake);

  test("one-step means leave the errors of R's arima", () => {
    const errors = predict(ofLake).estimate.map((m, row) => lake.level[row] - m);
    for (const [row, error] of errors.entries()) expect(error).toBeCloseTo(expected.arma.errors[row], 4);
  });

  test("new rows continue the series, and a start keeps its fitted summary", () => {
    const r = [3, -1, 0.5];
    const at = valuesOf(volatility);
    const h = (values) => variances(values, [...dax.r, ...r], dax.r).slice(dax.r.length, -1);
    const { names, vcov } = covariance(volatility);
    const slopes = names.map((name) => {
      const [above, below] = [1e-6, -1e-6].map((step) => h({ ...at, [name]: at[name] + step }));
      return above.map((x, i) => (x - below[i]) / 2e-6);
    });
    const se = r.map((_, i) =>
      Math.sqrt(vcov.flatMap((row, j) => row.map((v, k) => v * slopes[j][i] * slopes[k][i])).reduce((a, b) => a + b)),
    );
    expectFields(predict(volatility, "h", { data: { r } }), { estimate: h(at), se }, 1e-6);
  });

  test.each(["profile", "auto"])("a row's %s limits are those of the recursion written out", (method) => {
    const { estimate, lower, upper } = predict(volatility, "h", { method, data: { r: [0] } });
    const last = `sum(if(row() == ${dax.r.length}, omega + alpha * (r - mu)^2 + beta * h, 0))`;
    const report = volatility.interval(last, { method });
    expectClose(
      [estimate[0], lower[0], upper[0]],
      [report.estimate, report.lower, report.upper],
      method === "auto" ? 1e-2 : 1e-5,
    );
  });

  test("each level continues its own series, and a new one begins at the start", () => {
    const result = quickFit(learning, arms);
    const { rate } = valuesOf(result);
    const learnt = arms.subject.reduce(
      (q, s, i) => (s === 2 ? q + arms.right[i] * rate * (arms.reward[i] - q) : q),
      0.5,
    );
    const data = { subject: [99, 2, 99, 2], right: [1, 1, 0, 0], reward: [1, 0, 0, 0] };
    expectClose(predict(result, "q", { data }).estimate, [0.5, learnt, 0.5 + rate / 2, learnt * (1 - rate)]);
    const own = [...predict(result, "q").estimate].filter((_, i) => arms.trial[i] === 5);
    expectClose(reportsBy(result, "trial", "mean(q)").estimates[4].estimate, own.reduce((a, b) => a + b) / own.length);
  });

  test("the default's limits in many rows are within a tenth of a standard error of each row's own", () => {
    const result = quickFit(learning, arms);
    const { lower, upper, se } = predict(result, "q", { method: "auto" });
    for (const row of [120, 205, 299]) {
      const own = result.interval(`sum(if(row() == ${row + 1}, q, 0))`, { method: "auto" });
      expect(Math.max(Math.abs(lower[row] - own.lower), Math.abs(upper[row] - own.upper))).toBeLessThan(0.1 * se[row]);
    }
  });

  test("a gap in new rows gives no number, even where a comparison would hide it", () => {
    const result = quickFit("m = a * (lag(x, g) > 0) + b * lag(m, g) start 0\ny ~ normal(m, s)", panel);
    const found = predict(result, "m", { data: { g: [1, 1, 2, 1, 1, null], x: [null, 1, 1, 1, 1, 1] } });
    expect([...found.estimate].map(Number.isNaN)).toEqual([false, true, false, true, true, true]);
    expect(codesOf(found)).toEqual(["rows-dropped"]);
  });

  test("rows past an unseen outcome point to forecast, and a grid is no series", () => {
    const { estimate, diagnostics } = predict(ofLake, "m", { data: { year: [1973, 1974] } });
    expectClose(estimate, [expected.arma.estimate[0], Number.NaN]);
    expect(diagnostics[0].message).toContain("`forecast`");
    expect(() => predict(ofLake, "m", { grid: { level: true } })).toThrow("the rows of a grid make no series");
  });

  test("a filtered probability has its limits inside (0, 1)", () => {
    const { method, lower, upper } = predict(quickFit(hiddenMarkov, geyser), "now", { method: "delta-scaled" });
    expect(new Set(method)).toEqual(new Set(["delta-logit"]));
    expect(Math.min(...lower) >= 0 && Math.max(...upper) <= 1).toBe(true);
  });

  test.each([
    ["b[g]", "", ["m"]],
    ["u[g]", "random u[g] ~ normal(b, tau)", ["m", "marginal(exp(m / 9))"]],
    ["(u[g] + v[g] * x)", "random u[g] ~ normal(b, tau)\nrandom v[g] ~ normal(0, 0.1)", ["marginal(exp(m / 9))"]],
  ])("a running total of %s is predicted as its closed form is", (step, effects, targets) => {
    const totals = panel.x.map((_, i) =>
      panel.x.reduce((sum, x, j) => (j <= i && j >= 12 && (i - j) % 12 === 0 ? sum + x : sum), 0),
    );
    const closed = step.includes("x") ? "u[g] * (row(g) - 1) + v[g] * total" : `${step} * (row(g) - 1)`;
    const [one, other] = [`lag(m, g) + ${step} start 0`, closed].map((m) =>
      quickFit(`${effects}\nm = ${m}\ny ~ normal(m, s)`, { ...panel, total: totals }),
    );
    for (const target of targets) expectClose(numbers(predict(one, target)), numbers(predict(other, target)), 1e-5);
  });

  test("a plot shows the series one after another, and no curve along a column", () => {
    const result = quickFit(learning, arms);
    const { estimate } = predict(result);
    const line = figure(result, "curve").panels[0].layers.find(({ mark }) => mark === "line");
    const first = [...estimate].filter((_, i) => arms.subject[i] === 1);
    expectClose(
      line.points.slice(0, first.length).map(([, y]) => y),
      first,
    );
    expect(() => figure(result, "curve", "reward")).toThrow("depends on other rows");
  });

  test("AR(1) is found within ARMA(1, 1), and derive and credal refuse a recursion", () => {
    const small = quickFit("level ~ normal(a + b * lag(level), s)", lake);
    expectFields(compare([small, ofLake]).fits[1].test, { df: 1, statistic: 2 * (ofLake.logLik - small.logLik) });
    expect(() => derive(garch)).toThrow("recursions too");
    expect(() => credal(garch, dax, { vary: "mu", width: 1 })).toThrow("a recursion ties each row");
  });
});

describe("choice sets", () => {
  const data = { ...infert, kind: infert.induced.map((k) => "abc"[k]) };
  const text = `eta = linear(b, spontaneous, kind)
    p = exp(eta) / sum(exp(eta), stratum)`;
  const result = quickFit(`${text}\nloglik log(p) where case == 1`, data);
  const set = { stratum: [1, 1, 1], kind: ["c", "b", "a"], spontaneous: [0, 1, 2] };
  const { estimate, se, bic } = expected.choice;

  test("a new set has R's probabilities, whatever its label", () => {
    const found = predict(result, "p", { data: set, method: "delta-scaled" });
    expectFields(found, { estimate, se, method: Array(3).fill("delta-logit") });
  });

  test("and so it has if a column lies far from 0", () => {
    const moved = (rows) => ({ ...rows, spontaneous: rows.spontaneous.map((x) => x + 2000) });
    const far = quickFit(`${text}\nloglik log(p) where case == 1`, moved(data));
    const found = predict(far, "p", { data: moved(set), method: "delta-scaled" });
    expectFields(found, { estimate, se, method: Array(3).fill("delta-logit") });
  });

  test("a set that is appended with no choice has them too", () => {
    const more = { case: [null, null, null], ...set, stratum: [900, 900, 900] };
    const whole = Object.fromEntries(Object.entries(more).map(([name, cells]) => [name, [...data[name], ...cells]]));
    const found = predict(quickFit(`${text}\nloglik log(p) where case == 1`, whole), "p");
    expectClose([found.estimate.slice(-3), found.se.slice(-3)], [estimate, se]);
  });

  test("a profile is that of the probability written out", () => {
    const { lower, upper } = predict(result, "p", { data: set, method: "profile" });
    const written = '1 / (1 + exp(b["kind=c"] - 2 * b["spontaneous"]) + exp(b["kind=b"] - b["spontaneous"]))';
    expectFields(result.interval(written, { method: "profile" }), { lower: lower[2], upper: upper[2] }, 1e-5);
  });

  test("an alternative with a missing cell is left out of its set", () => {
    const [a, , c] = estimate;
    const found = predict(result, "p", { data: { ...set, kind: ["c", null, "a"] } });
    expectClose(found.estimate, [a / (a + c), Number.NaN, c / (a + c)]);
  });

  test("BIC counts the sets, as R's does", () => expectClose(informationCriteria(result).bic, bic));

  test("Bernoulli terms for one choice in each set have no likelihood to compare", () => {
    const composite = quickFit(`${text}\ncase ~ bernoulli(p)`, data);
    expect(informationCriteria(composite).aic).toBeNull();
    expect(() => compare([composite, composite])).toThrow("no likelihood");
  });

  test("derive writes the sums out", () => {
    const [{ value }] = derive("loglik b * x - log(sum(exp(b * x), g))", undefined, { wrt: ["b"] });
    expect(value).toBe("b * x - log(sum(exp(b * x), g))");
  });
});

describe("centring within groups", () => {
  const means = panel.g.map((g) => panel.x.reduce((sum, x, i) => sum + (panel.g[i] === g) * x, 0) / 6);
  const body = "m = a + b * (x - centre) + c * centre\ny ~ normal(m, s)";
  const [plain, centred] = [
    quickFit(body, { ...panel, centre: means }),
    quickFit(`centre = mean(x, g)\n${body}`, panel),
  ];

  test("a fitted group keeps its mean, and a new one has its own", () => {
    const data = { g: [3, 50, 50], x: [9, 1, 2] };
    const wanted = predict(plain, "m", { data: { ...data, centre: [means[3], 1.5, 1.5] }, method: "auto" });
    expectClose(numbers(predict(centred, "m", { data, method: "auto" })), numbers(wanted));
    expectClose(predict(centred, "centre", { grid: { g: [3], x: [0, 5] } }).estimate, [means[3], means[3]]);
    expect(() => predict(centred, "m", { grid: { g: [50], x: [0, 5] } })).toThrow("make no group");
  });

  test("kriging keeps the fitted means too", () => {
    const data = { g: [3, 3], x: [9, 1] };
    const text = `${body} correlated rho within g`;
    const wanted = predict(quickFit(text, { ...panel, centre: means }), undefined, {
      data: { ...data, centre: [means[3], means[3]] },
      conditional: true,
    });
    const found = predict(quickFit(`centre = mean(x, g)\n${text}`, panel), undefined, { data, conditional: true });
    expectClose(numbers(found), numbers(wanted), 1e-5);
  });

  test("a report by another column reads whole groups", () => {
    const data = { ...panel, centre: means, late: panel.g.map((_, i) => +(i > 40)) };
    const [one, other] = [body, `centre = mean(x, g)\n${body}`].map((text, k) => {
      const { centre, ...rest } = data;
      return reportsBy(quickFit(text, k ? rest : data), "late", ["mean(m)", "mean(centre)"]).estimates;
    });
    expectClose(other, one);
  });
});
