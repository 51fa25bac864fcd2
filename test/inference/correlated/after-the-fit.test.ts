// Expected values are from nlme, by test/reference/correlated.R, unless a test says otherwise.

import { compare, derive, fit, predict, residuals, simulate } from "thetahat";
import { expect, test } from "vitest";
import expected from "../../reference/correlated.json" with { type: "json" };
import { codesOf, expectClose, expectFields, rowOf } from "../../support.ts";
import { DAYS, growth, jaw, models, sleep, VISITS } from "./models.ts";

const delta = { method: "delta" };
const gaps = fit(models.gaps.text, jaw, delta);
const INTERCEPT = `random u[Subject] ~ normal(0, tau); Reaction ~ normal(a + b * Days + u[Subject], s)`;
const intercept = fit(`${INTERCEPT} ${DAYS}`, sleep, { ...delta, reml: true });
const expectWithin = (actual, wanted, tolerance) =>
  expect(Math.max(...wanted.map((x, i) => Math.abs(actual[i] - x)))).toBeLessThan(tolerance);

test("residuals are normalised", () => {
  expectWithin(residuals(gaps).distance.filter(Number.isFinite), expected.normalised, 1e-4);
  expectWithin(residuals(intercept).Reaction, expected.effects.normalised, 1e-4);
});

test("random effects are predicted from the correlated rows", () => {
  expectWithin(
    intercept.random.effects.map(({ estimate }) => estimate),
    expected.effects.modes,
    1e-2,
  );
});

test("with a correlation of 0, the effects and their errors are those of the mixed model", () => {
  const [folded, mixed] = [" correlated 0 within Subject", ""].map((clause) => fit(INTERCEPT + clause, sleep, delta));
  expectClose(folded.random.effects, mixed.random.effects);
  const [one, other] = [folded, mixed].map((result) => result.interval('a + u["308"]'));
  expectFields(one, { estimate: other.estimate, se: other.se });
  expectClose(predict(folded).se, predict(mixed).se);
});

test("the sandwich's units are the groups: exchangeable rows give the mixed model's", () => {
  const [exchangeable, mixed] = ["Reaction ~ normal(a + b * Days, s) correlated rho within Subject", INTERCEPT].map(
    (text) => fit(text, sleep, { ...delta, vcov: "robust" }),
  );
  for (const name of ["a", "b"]) expectClose(rowOf(exchangeable, name).se, rowOf(mixed, name).se);
  expectClose(exchangeable.interval("s * sqrt(rho)").se, rowOf(mixed, "tau").se);
});

test("the default has the exact t limits of a balanced design", () => {
  // t.test of the means of four boys and four girls, with var.equal
  const text = 'distance ~ normal(a[age] + c * (Sex == "Male"), s) correlated rho within Subject';
  const few = Object.fromEntries(Object.entries(jaw).map(([name, cells]) => [name, cells.slice(48, 80)]));
  for (const reml of [false, true])
    expectFields(rowOf(fit(text, few, { reml }), "c"), { lower: -1.072687, upper: 3.572687, df: 6 }, 1e-3);
});

test("the default follows the skew of a moving average's correlation, whose matrix is singular near ½", () => {
  // The profile of gls's restricted likelihood, with corARMA(q = 1, fixed = TRUE). Symmetric limits are 0.008 higher.
  const text = "Reaction ~ normal(a + b * Days, s) correlated r * (abs(Days - other(Days)) == 1) within Subject";
  const { lower, upper, se } = rowOf(fit(text, sleep, { reml: true }), "r");
  expectWithin([lower, upper], [0.3962828, 0.4737229], 0.1 * se);
});

test("REML's default for unequal variances is Welch's interval", () => {
  // t.test(distance ~ Sex, subset(Orthodont, age == 8))
  const result = fit('distance ~ normal(a + c * (Sex == "Male"), s[Sex]) where age == 8', jaw, { reml: true });
  expectFields(rowOf(result, "c"), { lower: -0.1389098, upper: 3.525273, df: 23.54458 }, 1e-3);
});

test("REML allows for few rows under a prior too: a very wide one leaves the limits of t.test", () => {
  // t.test(c(26, 25, 29, 31))
  const result = fit("y ~ normal(a, s); s ~ exponential(1e-6)", { y: [26, 25, 29, 31] }, { reml: true });
  expectFields(rowOf(result, "a"), { lower: 23.36812, upper: 32.13188 }, 1e-3);
});

test("compare finds one correlation within another, and only then", () => {
  const [none, ar1, unstructured, exchangeable] = [
    "",
    VISITS,
    "correlated r[age, other(age)] within Subject",
    "correlated c0 within Subject",
  ].map((clause) => fit(`${growth("s")} ${clause}`, jaw, { ...delta, reml: true }));
  const { fits, diagnostics } = compare([none, ar1, unstructured]);
  expect(diagnostics).toEqual([]);
  expectFields(fits[1].test, { statistic: expected.ratios.ar1, df: 1 });
  expectFields(fits[2].test, { statistic: expected.ratios.unstructured, df: 5 });
  const banded = `${growth("s")} correlated if(abs(age - other(age)) < 5, r[abs(age - other(age))], 0) within Subject`;
  const wider = fit(banded, jaw, { ...delta, reml: true });
  expect(wider.estimates.map(({ name }) => name).slice(4)).toEqual(["r[2]", "r[4]"]);
  expect(codesOf(compare([exchangeable, wider]))).toEqual(["not-nested"]);
  expect(codesOf(compare([ar1, wider]))).toEqual(["not-nested"]);
});

test("kriging gives the universal predictor, with a variance that also counts the covariance's error", () => {
  const { text, data } = models.spatial;
  const options = { data: { x: [1, 3.2, 9], y: [2, 3.3, 9] }, conditional: true };
  const { estimate, se } = predict(fit(text, data, { ...delta, reml: true }), undefined, options);
  expectClose(estimate, expected.kriging.estimate, 1e-6);
  for (const [i, known] of expected.kriging.knownSe.entries()) expect(se[i] / known).toBeGreaterThan(1);
  const [, , , s, range, nugget] = expected.fits.spatial.reml.estimates;
  const held = fit(text, data, { ...delta, set: { s, range, nugget } });
  expectClose(predict(held, undefined, options).se, expected.kriging.knownSe, 1e-6);
});

test("an AR(1) forecast decays from the group's last residual, and a new group's is the mean", () => {
  const [a, b, s, rho] = [250, 10, 40, 0.8];
  const text = `Reaction ~ normal(a + b * Days, s) ${DAYS}; param k; k ~ normal(0, 1)`;
  const result = fit(text, sleep, { ...delta, set: { a, b, s, rho } });
  const data = { Subject: [308, 308, 1, 308], Days: [10, 12, 12, null] };
  const { estimate, se, diagnostics } = predict(result, undefined, { data, conditional: true });
  const last = sleep.Reaction[9] - (a + 9 * b);
  expectClose(estimate, [a + 10 * b + rho * last, a + 12 * b + rho ** 3 * last, a + 12 * b, Number.NaN]);
  expectClose(se, [s * Math.sqrt(1 - rho ** 2), s * Math.sqrt(1 - rho ** 6), s, Number.NaN]);
  expect(codesOf({ diagnostics })).toEqual(["rows-dropped"]);
});

test("a forecast continues a recursion in the mean", () => {
  const [recursive, closed] = ["h = 1 + lag(h, Subject) / 2 start 1", "h = 2 - 0.5^Days"].map((h) => {
    const result = fit(`${h}; Reaction ~ normal(a + b * h, s) ${DAYS}`, sleep, delta);
    return predict(result, undefined, { data: { Subject: [308, 308], Days: [10, 11] }, conditional: true });
  });
  expectFields(recursive, { estimate: closed.estimate, se: closed.se });
});

test("a forecast has no value where it needs a correlation that was not fitted", () => {
  const result = fit(
    `${growth("s")} correlated r[abs(age - other(age))] within Subject where age > 8 or Subject != "M01"`,
    jaw,
  );
  const data = { Subject: ["M01", "M01"], Sex: ["Male", "Male"], age: [8, 18] };
  const { estimate, lower, method } = predict(result, undefined, { data, conditional: true });
  expect([lower[0] < estimate[0], method[0], estimate[1]]).toEqual([true, "satterthwaite", Number.NaN]);
});

test("simulated rows have the stated correlations", () => {
  const design = Array.from({ length: 6000 }, (_, row) => ({
    id: Math.floor(row / 3),
    t: [0, 1, 3][row % 3],
    y: Math.sin(row ** 2),
  }));
  const result = fit("y ~ normal(a, s) correlated rho^abs(t - other(t)) within id", design, delta);
  const { y } = simulate(result, { at: { a: 0, s: 1, rho: -0.7 } });
  const product = (i, j) => y.reduce((sum, x, row) => (row % 3 === i ? sum + x * y[row - i + j] : sum), 0) / 2000;
  expectWithin([product(2, 2), product(0, 1), product(1, 2), product(0, 2)], [1, -0.7, 0.49, -0.343], 0.08);
});

test.each([
  [() => fit(models.gaps.text, jaw, { cluster: "age" }), /cut across the correlated groups/],
  [() => fit(models.spatial.text, models.spatial.data, { vcov: "robust" }), /all the rows are `correlated`/],
  [() => gaps.interval("b", { df: "residual" }), /since the rows are `correlated`/],
  [() => gaps.interval("mean(other(age))"), /only after `correlated`/],
  [() => derive(models.gaps.text, jaw), /no term of their own/],
  [() => predict(gaps, "a", { conditional: true }), /takes no target/],
  [() => predict(gaps, undefined, { conditional: true, method: "profile" }), /a new row's response is not one/],
  [() => predict(fit(growth("s"), jaw), undefined, { conditional: true }), /one `correlated` statement/],
])("what does not hold for correlated rows is refused: %#", (run, message) => expect(run).toThrow(message));
