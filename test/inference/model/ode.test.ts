import { readFileSync } from "node:fs";
import { credal, derive, fit, predict, simulate } from "thetahat";
import { readTable } from "thetahat/data";
import { figure } from "thetahat/plot";
import { describe, expect, test } from "vitest";
import { expectClose, expectFields, loadData, root, rowOf } from "../../support.ts";

const exampleData = (name) => readTable(readFileSync(`${root}examples/data/${name}.csv`));
const [theoph, newborns, flu] = await Promise.all([
  loadData("theoph"),
  exampleData("phenobarbital"),
  exampleData("school-flu"),
]);
const rowsOf = (table) =>
  Array.from({ length: table.rows }, (_, row) =>
    Object.fromEntries(table.names.map((name) => [name, table.column(name)[row]])),
  );
const subjects = rowsOf(theoph).map((row, i) => ({
  ...row,
  Subject: `s${Math.floor(i / 11)}`,
  half: i % 11 < 5 ? "a" : "b",
}));
const doses = rowsOf(newborns);

const oral = "time Time within Subject\nd/dt(gut) = -ka * gut start Dose\nd/dt(amount) = ka * gut - ke * amount\n";
const oralForm = "amount = Dose * ka / (ka - ke) * (exp(-ke * Time) - exp(-ka * Time))\n";
const rest = "ke > 0 start 0.1, v > 0 start 0.5, sigma > 0\nconc ~ normal(amount / v, sigma)";
const fixed = `param ka > 0 start 1.5, ${rest}`;
const mixed = `random u[Subject] ~ normal(0, tau)\nka = exp(a + u[Subject])\nparam a start 0.5, tau > 0, ${rest}`;
const repeated = `param cl > 0 start 0.005, v > 0, sigma > 0
time hours within Subject
d/dt(amount) = -cl / v * amount jump dose
conc ~ normal(amount / (v * Wt), sigma)`;
const epidemic = `param beta > 0 start 2, gamma > 0 start 0.5
time day
infections = beta * S * I / 763
d/dt(S) = -infections start 762
d/dt(I) = infections - gamma * I start 1
in_bed ~ poisson(I)`;

const limitsOf = ({ logLik, estimates }) => ({
  logLik,
  rows: estimates.map(({ estimate, se, lower, upper }) => [estimate, se, lower, upper]),
});
const bandOf = ({ estimate, lower, upper }) => [estimate, lower, upper].map((column) => [...column]);
const delta = { method: "delta" };

describe("a solution gives what its closed form does", () => {
  test.each([
    ["by default", fixed, {}],
    ["by the profile", fixed, { method: "profile" }],
    ["with clusters", fixed, { cluster: "Subject" }],
    ["with a prior", `${fixed}\nka ~ lognormal(0, 1)`, {}],
    ["with censoring", `${fixed} censored left when conc < 1`, {}],
    [
      "with correlated rows",
      `param rho in (0, 1)\n${fixed} correlated rho^abs(Time - other(Time)) within Subject`,
      delta,
    ],
    ["with a rate for each subject", `ka = k[Subject]\nparam k[Subject] > 0 start 1.5, ${rest}`, delta],
    ["with a covariate", `ka = exp(a + b * (Wt - 70))\nparam a start 0.5, b, ${rest}`, delta],
    ["with a random effect", mixed, { nodes: 1 }],
    ["with quadrature", mixed, { nodes: 5, ...delta }],
  ])("%s", (_, model, options) => {
    const [solved, closed] = [oral, oralForm].map((curve) => limitsOf(fit(curve + model, subjects, options)));
    expectClose(solved, closed, 1e-6);
  });

  const [solved, closed] = [oral, oralForm].map((curve) => fit(curve + fixed, subjects));
  test.each([
    ["on a grid", { grid: { Dose: [3, 5], Time: [0.3, 2, 30] } }],
    ["at new subjects", { data: { Subject: ["x", "y", "x"], Dose: [3, 5, 3], Time: [4, 1, 2] } }],
    ["by the profile", { grid: { Dose: 3, Time: [0.3, 30] }, method: "profile" }],
  ])("in a prediction %s", (_, options) => {
    expectClose(bandOf(predict(solved, "amount / v", options)), bandOf(predict(closed, "amount / v", options)), 1e-6);
  });

  test("in a grid that takes its dose from a fitted subject", () => {
    const own = predict(solved, "amount", { grid: { Subject: "s0", Time: [1, 50] } });
    expectClose(bandOf(own), bandOf(predict(closed, "amount", { grid: { Dose: 4.02, Time: [1, 50] } })), 1e-6);
  });

  test("in simulated data", () => {
    expectClose(...[solved, closed].map((result) => [...simulate(result, { seed: 1 }).conc]), 1e-6);
  });

  test("when a level changes within a solution", () => {
    const model = " start 0.1, s > 0\nconc ~ normal(x, s) where Time > 0\n";
    const rows = subjects.map((row, i) => ({ ...row, change: subjects[i - (i % 11) + 5].Time }));
    const equation = "time Time within Subject\nd/dt(x) = -k[half] * x start 2 * Dose";
    const form = "x = 2 * Dose * exp(-a * min(Time, change) - b * max(Time - change, 0))";
    const [own, closed] = [`param k[half]${model}${equation}`, `param a start 0.1, b${model}${form}`].map((text) =>
      fit(text, rows, delta),
    );
    expectClose(limitsOf(own), limitsOf(closed), 1e-6);
  });

  test("when it begins at a parameter's time", () => {
    const model = `${fixed}\nparam lag start 0.1\n`;
    const lagged = oralForm.replaceAll("Time", "max(Time - lag, 0)");
    const [own, form] = [oral.replace("Subject", "Subject start lag"), lagged].map((curve) =>
      fit(model + curve, subjects, delta),
    );
    expectClose(limitsOf(own), limitsOf(form), 1e-6);
  });
});

describe("doses", () => {
  const result = fit(repeated, doses, delta);
  const [cl, v] = ["cl", "v"].map((name) => rowOf(result, name).estimate);
  const decayed = (given, time) =>
    given.reduce(
      (sum, { hours, dose }) => sum + (hours < time && dose ? dose * Math.exp((-cl / v) * (time - hours)) : 0),
      0,
    );

  test("give the fit of their decayed sum", () => {
    // Newton's method in JAX, on the sum of the doses, each decayed.
    expectFields(result, { logLik: -479.310455, nobs: 155 }, 1e-8);
    expectFields(rowOf(result, "cl"), { estimate: 0.004940601515, se: 0.0002796281528 });
  });

  test("may come in any order", () => {
    const shuffled = doses.toSorted((a, b) => b.hours - a.hours);
    expectClose(limitsOf(fit(repeated, shuffled, delta)), limitsOf(result), 1e-7);
  });

  test("are followed by a grid of a fitted subject, which reads the level before a dose", () => {
    const hours = [0, 1, 12.5, 12.6, 500];
    const first = doses.filter(({ Subject }) => Subject === 1);
    const { estimate } = predict(result, "amount", { grid: { Subject: 1, hours } });
    expectClose(
      [...estimate],
      hours.map((time) => decayed(first, time)),
      1e-8,
    );
  });

  test("of new rows are their own", () => {
    const data = [0, 12, 24, 30].map((hours) => ({ hours, dose: hours < 24 ? 10 : null }));
    expectClose(
      [...predict(result, "amount", { data }).estimate],
      data.map(({ hours }) => decayed(data, hours)),
      1e-8,
    );
  });

  test("of new rows are given at each point of a grid of another column", () => {
    const data = [0, 12, 30].map((hours) => ({ hours, dose: hours < 24 ? 10 : null }));
    const Wt = [1, 2, 2];
    expectClose(
      [...predict(result, "amount / Wt", { data, grid: { Wt } }).estimate],
      data.flatMap(({ hours }) => Wt.map((weight) => decayed(data, hours) / weight)),
      1e-8,
    );
    expect(() => predict(result, "amount", { data, grid: { dose: [1, 2] } })).toThrow(/cannot set `dose`/);
  });

  test("in a column of rates run their course at each point of a grid", () => {
    const course = [0, 1, 2, 4].map((t, i) => ({ t, rate: t ? 0 : 10, w: 1, y: [0.1, 8, 5, 2][i] }));
    const infused = fit("param k > 0, s > 0\ntime t\nd/dt(x) = rate / w - k * x\ny ~ normal(x, s)", course, delta);
    const k = rowOf(infused, "k").estimate;
    const w = [1, 4];
    expectClose(
      [...predict(infused, "x", { data: course, grid: { w }, ...delta }).estimate],
      course.flatMap(({ t }) => w.map((size) => t && (10 / size / k) * -Math.expm1(-k) * Math.exp(-k * (t - 1)))),
      1e-8,
    );
  });

  test("are drawn as jumps", () => {
    const one = fit(
      repeated,
      doses.filter(({ Subject }) => Subject <= 4),
      delta,
    );
    const { points } = figure(one, "curve").panels[0].layers.find(({ mark }) => mark === "line");
    const [before, after] = points.filter(([x]) => Math.abs(x - 12.5) < 1e-3);
    expect(after[1] - before[1]).toBeCloseTo(3.5 / (rowOf(one, "v").estimate * 1.4), 5);
  });

  test.each([
    [{ hours: [1, 2] }, /needs `Subject`/],
    [{ Subject: 1, hours: [1, 2], dose: 3 }, /cannot set `dose`/],
    [{ Subject: 99, hours: [1, 2] }, /no fitted row of `Subject`/],
  ])("make the grid %o an error", (grid, message) => {
    expect(() => predict(result, "amount", { grid })).toThrow(message);
  });
});

describe("reports", () => {
  const result = fit(epidemic, flu, delta);

  test("read a solution between its rows and after them", () => {
    // Newton's method in JAX, through an implicit Runge–Kutta solution.
    expectFields(result.interval("at(I, 6.5)"), { estimate: 274.884858, se: 5.678489707 });
    expectFields(result.interval("at(1 - S / 763, 30)"), { estimate: 0.9677823276, se: 0.002781983267 });
  });

  test("integrate it: all who recover have been in bed", () => {
    const [area, same] = ["integral(I, day, 0, 9)", "(763 - at(S + I, 9)) / gamma"].map((text) =>
      result.interval(text),
    );
    expectFields(area, { estimate: same.estimate, se: same.se }, 1e-7);
    const whole = result.interval("integral(I, day, 0, inf)");
    expectClose(whole.estimate, result.interval("(763 - at(S, 500)) / gamma").estimate, 1e-7);
  });

  test.each([
    ["integral(exp(-beta * x), x, 0, inf)", "1 / beta"],
    ["integral(sin(beta * x), x, 0, 20)", "(1 - cos(20 * beta)) / beta"],
    ["integral(x^2, x, beta, gamma)", "(gamma^3 - beta^3) / 3"],
    ["integral(abs(x - gamma), x, 0, 2)", "(gamma^2 + (2 - gamma)^2) / 2"],
    ["integral(x^(gamma - 1), x, 0, 1)", "1 / gamma"],
    ["integral(x * exp(logpdf(normal(gamma, beta), x)), x, -inf, inf)", "gamma"],
    ["integral(integral(beta * u, u, 0, x), x, 0, 3)", "4.5 * beta"],
  ])("%s is %s", (text, closedForm) => {
    const { estimate, se } = result.interval(closedForm);
    expectFields(result.interval(text), { estimate, se }, 1e-7);
  });

  test.each(["integral(sqrt(gamma - x), x, 0, 2)", "integral(gamma / x, x, 1, inf)"])(
    "%s has no finite value",
    (text) => {
      expect(Number.isFinite(result.interval(text).estimate ?? Number.NaN)).toBe(false);
    },
  );
});

describe("what cannot be solved", () => {
  const rows = [1, 2, 3, 4].map((t) => ({ t, g: t < 3 ? "a" : "b", x0: t, gap: t === 1 ? null : 1, y: t }));
  const decay = "param k > 0, s > 0\ny ~ normal(x, s)\n";

  test.each([
    ["d/dt(x) = -k * x", /needs a clock/],
    ["time t\nx = k", /no differential equation uses this clock/],
    ["time t\ntime t\nd/dt(x) = -k * x", /has a clock already/],
    ["time hours\nd/dt(x) = -k * x", /`hours` is not a column/],
    ["time t\nd/dt(x) = k\nd/dt(x0) = k", /`x0` is a column/],
    ["time t\nd/dt(x) = k\nd/dt(z) = k start x", /a start cannot read a state/],
    ["time t\nd/dt(x) = -k * lag(x)", /cannot read a `lag` of a state/],
    ["time t start 2\nd/dt(x) = k", /time is 1, and the solution begins at 2/],
    ["time gap\nd/dt(x) = k", /need this row's time/],
    ["time t\nd/dt(x) = k * gap", /missing, and a rate reads it/],
    ["time t\nd/dt(x) = k start gap", /missing, and a start reads it/],
    ["time t\nd/dt(x) = k start x0\nreport r = at(x, 2)", /depends on `x0`/],
    ["time t\nd/dt(x) = k jump 1\nreport r = at(x, 2)", /jumps at the rows' times/],
    ["time t\nd/dt(x) = k\nreport r = at(x, -2)", /begins at 0/],
    ['time t within g\nd/dt(x) = (g == "b") * (1 + k) * x^2 start 1', /`x` grows without bound for g "b" at t = 0\./],
    ["time t\nd/dt(x) = log(-k * x) start 1", /`x` has a start or a rate that is not a finite number at t = 0/],
    ["time t\nd/dt(x) = -k * sign(x) start k", /more than 20,000 steps/],
  ])("%s", (equations, message) => {
    expect(() => fit(decay + equations, rows)).toThrow(message);
  });

  test("a point at which the solution blows up is only a failed step", () => {
    const data = [0.5, 1, 1.5, 1.8, 1.9].map((t, i) => ({ t, y: (1 + 0.02 * (-1) ** i) / (1 - 0.5 * t) }));
    const model = "param k start 0.1, s > 0\nlog(y) ~ normal(log(x), s)\n";
    const [own, form] = ["time t\nd/dt(x) = k * x^2 start 1", "x = 1 / (1 - k * t)"].map((curve) =>
      fit(model + curve, data),
    );
    expectClose(limitsOf(own), limitsOf(form), 1e-6);
  });

  test("credal fits and formulas refuse it", () => {
    expect(() => credal(oral + fixed, subjects, { vary: "ka", width: 1 })).toThrow(
      /cannot solve differential equations/,
    );
    expect(() => derive(oral + fixed)).toThrow(/has no formula/);
  });
});
