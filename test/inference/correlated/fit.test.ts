// Expected values are from nlme, by test/reference/correlated.R, unless a test says otherwise.

import { compile, fit } from "thetahat";
import { describe, expect, test } from "vitest";
import expected from "../../reference/correlated.json" with { type: "json" };
import { codesOf, expectClose, expectFields, rowOf } from "../../support.ts";
import { changes, growth, jaw, MISSED, models, reordered, sleep } from "./models.ts";

// One of the lake's second differences happens to be the sum of those below it.
const delta = { method: "delta", keepSummaryRows: true };

describe.each(Object.entries(models))("%s", (name, { text, data, names }) => {
  test.each(["ml", "reml"])("matches nlme by %s, with no starts", (kind) => {
    const result = fit(text, data, { ...delta, reml: kind === "reml" });
    const { logLik, estimates } = expected.fits[name][kind];
    expect(codesOf(result)).toEqual([]);
    expectClose(result.logLik, logLik, 1e-7);
    // nlme stops within about a thousandth of a standard error.
    for (const [i, each] of names.split(" ").entries())
      expect(Math.abs(rowOf(result, each).estimate - estimates[i]) / rowOf(result, each).se, each).toBeLessThan(3e-3);
  });
});

test.each(["gaps", "unstructured", "toeplitz", "nested"])("the order of the rows does not matter: %s", (name) => {
  const { text, data } = models[name];
  const [first, second] = [data, reordered(data)].map((table) => fit(text, table, delta));
  expectClose(second.logLik, first.logLik, 1e-11);
  for (const { name, estimate, se } of first.estimates) expectFields(rowOf(second, name), { estimate, se });
});

test.each(["distance", "age", "Subject"])("a row whose %s is missing is left out", (column) => {
  const isMissed = (row) => Math.floor(jaw.distance[row] * 2 + jaw.age[row]) % 7 === 0;
  const holed = { ...jaw, [column]: jaw[column].map((cell, row) => (isMissed(row) ? null : cell)) };
  const result = fit(models.gaps.text.replace(MISSED, ""), holed, delta);
  expect(codesOf(result)).toEqual(["rows-dropped"]);
  expectClose(result.logLik, expected.fits.gaps.ml.logLik, 1e-7);
});

test("a row is left out if only the correlation reads its missing cell", () => {
  const text = "Reaction ~ normal(a, s) correlated rho^abs(Days - other(Days)) within Subject";
  const holed = fit(text, { ...sleep, Days: sleep.Days.map((day) => (day === 4 ? null : day)) }, delta);
  expectClose(holed.logLik, fit(`${text} where Days != 4`, sleep, delta).logLik, 1e-12);
});

test("a power's base may be negative only on data whose lags are whole, and not all even", () => {
  const model = compile("y ~ normal(a, s) correlated rho^abs(year - other(year))", { keepSummaryRows: true });
  const rhoFor = (step) => rowOf(model.fit({ ...changes, year: changes.year.map((year) => step * year) }), "rho");
  expectClose(rhoFor(1).estimate, expected.fits.negative.ml.estimates[2], 1e-4);
  for (const step of [0.5, 2]) expect(rhoFor(step)).toMatchObject({ estimate: 0, lower: 0 });
});

test.each(["k^-(abs(age - other(age)) / 2)", "1 / k^(abs(age - other(age)) / 2)"])(
  "the base of %s may be above 1",
  (rho) => {
    const result = fit(`${growth("s")} correlated ${rho} within Subject${MISSED}`, jaw, delta);
    expectClose(1 / rowOf(result, "k").estimate, expected.fits.gaps.ml.estimates[4], 1e-5);
  },
);

test("labels can be compared between the rows: two exchangeable levels are two random effects", () => {
  const { data } = models.nested;
  const table = { ...data, plot: data.plot.map((plot) => `p${plot}`) };
  const effects = "random u[Block] ~ normal(0, t1); random v[plot] ~ normal(0, t2)";
  const text = `${effects}; yield ~ normal(a + b * nitro + u[Block] + v[plot], s)`;
  const sloped = "yield ~ normal(a + b * nitro, s) correlated if(other(plot) == plot, near, far) within Block";
  expectClose(fit(sloped, table, delta).logLik, fit(text, table, delta).logLik, 1e-10);
});

test("statements for separate rows are separate fits, by REML too", () => {
  const part = (k, sex) =>
    `distance ~ normal(a${k} + b${k} * age, s${k}) correlated rho${k} within Subject where Sex == "${sex}"`;
  for (const reml of [false, true]) {
    const logLikOf = (text) => fit(text, jaw, { ...delta, reml }).logLik;
    const [boys, girls] = [part(1, "Male"), part(2, "Female")];
    expectClose(logLikOf(`${boys}\n${girls}`), logLikOf(boys) + logLikOf(girls), 1e-10);
  }
});

test("a lognormal response is the normal one with its Jacobian", () => {
  const clause = "(a + b * age, s) correlated rho within Subject";
  const jacobian = jaw.distance.reduce((sum, y) => sum - Math.log(y), 0);
  const logged = fit(`log(distance) ~ normal${clause}`, jaw, delta);
  expectClose(fit(`distance ~ lognormal${clause}`, jaw, delta).logLik, logged.logLik + jacobian, 1e-12);
});

test("a prior on the correlation moves the mode to where the slopes cancel", () => {
  const text = "distance ~ normal(a + b * age, s) correlated rho within Subject";
  const { estimate } = rowOf(fit(`${text}; rho ~ normal(0, 0.1)`, jaw), "rho");
  const profileAt = (rho) => fit(text, jaw, { ...delta, set: { rho } }).logLik;
  expectClose((profileAt(estimate + 1e-4) - profileAt(estimate - 1e-4)) / 2e-4, estimate / 0.01, 1e-5);
});

test("REML for a linear model gives lm's sd, standard errors and limits", () => {
  // summary(lm(distance ~ age, Orthodont)), and confint
  const result = fit("distance ~ normal(a + b * age, s)", jaw, { reml: true });
  expectFields(result, { reml: true, logLik: -254.584749 });
  expectFields(rowOf(result, "b"), { se: 0.1091816, lower: 0.4437221, upper: 0.8766483, method: "t", df: 106 });
  expectFields(rowOf(result, "s"), { estimate: 2.537151, method: "chi-squared" });
  // Fieller's limits, from vcov and qt(0.975, 106)
  expectFields(result.interval("a / b"), { lower: 16.3809, upper: 43.16258 }, 1e-3);
});

describe.each([1, 2, 3, 4])("a series that drifts, number %i", (k) => {
  const t = Array.from({ length: 30 }, (_, i) => i);
  const y = t.map((i) => i + Math.sin(k * i * i) / 2);
  const text = "y ~ normal(m, s) correlated rho^abs(t - other(t))";
  const options = { keepSummaryRows: true };

  test("has no restricted maximum, and its supremum is the likelihood of a random walk", () => {
    const result = fit(text, { t, y }, { ...options, reml: true });
    const variance = y.slice(1).reduce((sum, x, i) => sum + (x - y[i]) ** 2, 0) / 29;
    expect(codesOf(result)).toContain("no-maximum");
    expect(rowOf(result, "s").estimate).toBeNull();
    expectClose(result.logLik, -14.5 * (Math.log(2 * Math.PI * variance) + 1), 1e-6);
  });

  test("has no upper limit for its sd", () =>
    expect(rowOf(fit(text, { t, y }, options), "s")).toMatchObject({ upper: Infinity, method: "profile-adjusted" }));
});

test("a likelihood that rises without limit towards a singular matrix has no value", () => {
  // The mean fits the sum of the one group's rows, whose variance goes to 0 with 1 + (n − 1) rho.
  const result = fit("distance ~ normal(a, s) correlated rho where row() <= 12", jaw, delta);
  expect(result.logLik).toBeNull();
  expect(codesOf(result)).toEqual(["no-maximum"]);
});

test("a range and a nugget need no declaration", () => {
  const { text, data } = models.spatial;
  const [undeclared, declared] = [text.split(";")[0], text].map((each) => fit(each, data, { method: "delta-scaled" }));
  expect(codesOf(undeclared)).toEqual([]);
  for (const { name, lower, upper } of declared.estimates)
    expectFields(rowOf(undeclared, name), { lower, upper }, 1e-5);
});

const AR1 = "correlated rho^abs(age - other(age)) within Subject";
const repeated = { ...jaw, age: jaw.age.with(2, 10) };

test.each([
  [`distance ~ normal(a, s) ${AR1}`, /this row and row 2 is 1, so their covariance matrix is singular/, repeated],
  ["distance ~ normal(a, s) correlated r[age, other(age)] within Subject", /row 2 is 1, so/, repeated],
  ["distance ~ normal(a, s) correlated rho^(age - other(age)) within Subject", /depends on which is `other`/],
  ["distance ~ normal(a, s) correlated r[age] within Subject", /depends on which is `other`/],
  ["distance ~ normal(a, s) correlated -0.5 within Subject", /not positive definite/],
  ["distance ~ normal(a, s) correlated 1 within Subject", /must be in \(-1, 1\), not 1/],
  ["distance ~ normal(a, s) correlated abs(age - other(age)) within Subject", /row 1 is 2/],
  ["distance ~ normal(a, s) correlated rho within subject", /`subject` is not a column/],
  ["distance ~ normal(a * other(age), s)", /has a meaning only after `correlated`/],
  ["distance ~ normal(a[other(Sex)], s) correlated rho within Subject", /has a meaning only after `correlated`/],
  ["distance ~ normal(a, s) correlated rho^other(other(age)) within Subject", /only two rows/],
  [`distance ~ gamma(a, s) ${AR1}`, /cannot be `gamma`/],
  [`loglik -(distance - a)^2 ${AR1}`, /correlated rows need a distribution/],
  [`distance ~ normal(a, s) ${AR1} weight age`, /cannot be censored, truncated or weighted/],
  [`distance ~ normal(a, s) ${AR1} censored right when age > 12`, /cannot be censored/],
  [
    `random u[Subject] ~ normal(0, t); distance ~ normal(a * exp(u[Subject]), s) ${AR1}`,
    /`u\[Subject\]` is not linear/,
  ],
  [`random u[Subject] ~ gamma(k, k); distance ~ normal(a * u[Subject], s) ${AR1}`, /has another distribution/],
  [
    "y ~ normal(a, s) correlated rho",
    /2,001 rows, and the limit is 2,000/,
    { y: new Float64Array(2001).map((_, i) => i % 7) },
  ],
])("%s is refused", (text, message, data = jaw) => expect(() => fit(text, data)).toThrow(message));

test.each([
  [`distance ~ normal(a + c[Sex], s) ${AR1}`, /the data cannot determine/],
  ["distance ~ normal(a + c[Sex], s)", /the data cannot determine/],
  [`distance ~ normal(exp(a + b * age), s) ${AR1}`, /enter a normal mean linearly/],
  ["distance ~ gamma(k, exp(a + b * age))", /needs a normal response or a `random` statement/],
])("REML is refused for %s", (text, message) => expect(() => fit(text, jaw, { reml: true })).toThrow(message));
