// Each case goes wrong without the safeguard that it names.
import { credal } from "thetahat";
import { expect, test } from "vitest";
import { codesOf, expectClose, expectFields, rowOf } from "../../support.ts";
import { bruteForce, cauchy, families, grid, normal, smallProblem } from "./brute-force.ts";
import { column, seededDraws } from "./data.ts";
import { ends } from "./support.ts";

const trimmed = families["a trimmed loss"];

/** A small problem with a width. */
function drawn(seed, grouped, row = undefined, draw = (d) => 2 * d.normal()) {
  const draws = seededDraws(seed);
  return { ...smallProblem({ row, draw }, draws, grouped), width: 0.3 + 5 * draws.uniform() ** 2 };
}

/** The log-likelihood at the units' reported values, worked out apart from the library. */
const attained = (result, units) =>
  result.units.reduce((sum, { values }, i) => sum + units[i](values.a, values.b ?? rowOf(result, "b").estimate), 0);

test("a grid of slopes finds the mode of a group that no row's mode leads to", () => {
  const draws = seededDraws(5);
  const { data, units } = smallProblem(trimmed, draws, true);
  const width = 0.3 + 5 * draws.uniform() ** 2;
  const { logLik } = credal(trimmed.text, data, { vary: "a", by: "g", width });
  expect(logLik).toBeGreaterThan(bruteForce(units, width, [-10, 10], undefined, 200) - 1e-7);
});

test("the roots of the residuals find the rows of a loss that is flat at the centre", () => {
  const { data } = smallProblem(trimmed, seededDraws(2), false);
  const result = credal(trimmed.text, data, { vary: "a", width: 20 });
  expectClose([result.logLik, ...ends(result)], [0, Math.min(...data.y), Math.max(...data.y)]);
});

test("an end that converges on the end of its range is put there", () => {
  const { data } = smallProblem({ draw: (d) => d.poisson(Math.exp(0.7 * d.normal())) }, seededDraws(2), false);
  const result = credal("y ~ poisson(a)", data, { vary: "a", width: 20 });
  expect([ends(result)[0], codesOf(result).includes("boundary")]).toEqual([0, true]);
});

test("a mixture that can collapse on one row keeps its proper maximum", () => {
  const draws = seededDraws(4);
  const { data } = smallProblem({ draw: (d) => 2 * d.normal() }, draws, false);
  const width = 0.3 + 5 * draws.uniform() ** 2;
  const result = credal("y ~ mixture(0.6, normal(a, s), normal(b, 1))", data, { vary: "a", width });
  expect(codesOf(result)).toEqual([]);
});

test("curvatures prove the bounds of an aggregate of too many rows to bound one by one", () => {
  const y = column(2000, (i) => (i % 2 ? 3 : -3));
  const row = credal("y ~ normal(a, 1)", { y }, { vary: "a", width: 2 }).interval("mean((y - a)^2)");
  expectFields(row, { lower: 9, upper: 10 }, 1e-8);
  expect(row.diagnostics).toBeUndefined();
});

test("halving the scan finds a maximum that a kink of the sum hides", () => {
  const y = [1.699, 3.539, -4.524, 1.897, -1.744, -4.136, 4.019, 0.805, 4.47, 0.117, 4.245, -0.662];
  const g = y.map((_, i) => i % 4);
  const units = [0, 1, 2, 3].map(
    (unit) => (a) => y.reduce((sum, x, i) => sum + (g[i] === unit ? cauchy(x, a, 0.2) : 0), 0),
  );
  const { logLik } = credal("y ~ cauchy(a, 0.2)", { y, g }, { vary: "a", by: "g", width: 2.974 });
  expect(logLik).toBeGreaterThan(bruteForce(units, 2.974, [-10, 10], undefined, 200) - 1e-7);
});

test.each([
  // Without them it ends at lower local maxima: −30.75, −23.77 and −18.45.
  ["starts round the units' own modes find the higher box", 37, 0.5, -30.5],
  ["starts round the units' own modes find the higher box", 61, 0.5, -23.75],
  ["starts all over the box find a unit's higher mode", 8, 3, -18],
])("%s: seed %i", (_, seed, slopeWidth, least) => {
  const { data, units, width } = drawn(seed, true, (y, x, a, b) => cauchy(y, a + b * x, 0.3));
  const result = credal("y ~ cauchy(a + b * x, 0.3)", data, { vary: "a,b", by: "g", width: [width, slopeWidth] });
  expect(attained(result, units)).toBeGreaterThan(least);
});

const trimmedLine = "loglik -min((y - a - b * x)^2, 1)";

test("basin hopping finds a narrow maximum in a shared slope", () => {
  const { data, units, width } = drawn(7, true, (y, x, a, b) => -Math.min((y - a - b * x) ** 2, 1));
  // The starts alone lead to −5.32.
  expect(attained(credal(trimmedLine, data, { vary: "a", by: "g", width }), units)).toBeGreaterThan(-5.3);
});

test("a second, finer scan finds the best of many narrow maxima", () => {
  const draws = seededDraws(89);
  const y = Array.from({ length: 200 }, () => 2 * draws.normal());
  const loss = (value, a) => Math.min((value - a) ** 2, 0.003);
  const units = grid(0, 99, 99).map((i) => (a) => -loss(y[i], a) - loss(y[i + 100], a));
  const data = { y, g: y.map((_, i) => i % 100) };
  const { logLik } = credal("loglik -min((y - a)^2, 0.003)", data, { vary: "a", by: "g", width: 0.3 });
  expect(logLik).toBeGreaterThan(bruteForce(units, 0.3, [-3, 3], undefined, 150) - 1e-7);
});

test.each([
  ["narrowing goes on past a lower local maximum", 2],
  ["a last scan at the best shared parameters keeps the narrowing on course", 8],
])("%s", (_, seed) => {
  const { data } = drawn(seed, false);
  const { y, x } = data;
  // The span of the residuals is least at a slope that makes two of them equal.
  const slopes = y.flatMap((_, i) => y.map((_, j) => (y[i] - y[j]) / (x[i] - x[j]))).filter(Number.isFinite);
  const span = (values) => Math.max(...values) - Math.min(...values);
  const narrowest = Math.min(...slopes.map((b) => span(y.map((value, i) => value - b * x[i]))));
  const result = credal(trimmedLine, data, { vary: "a", width: 20 });
  expectClose([span(ends(result))], [narrowest]);
});

test.each([
  ["a distant start with the curvature of a collapse is not taken for one", 10, undefined],
  ["narrower fits that miss the maximum are not reported", 14, 20],
])("%s", (_, seed, given) => {
  const { data, units, ...problem } = drawn(seed, false, (y, x, a, b) => normal(y, a * Math.exp(b * x), 1));
  const width = given ?? problem.width;
  const result = credal("y ~ normal(a * exp(b * x), 1)", data, { vary: "a", width });
  expectClose([attained(result, units)], [result.logLik]);
  expect(result.logLik).toBeGreaterThan(bruteForce(units, width, [-15, 15], grid(-4, 4, 40), 12) - 1e-7);
});

test("searches do not start from an ordinary fit that diverges, where they would seem to converge", () => {
  const { data } = drawn(9, true, undefined, () => 0);
  const result = credal("y ~ bernoulli(invlogit(a + b * x))", data, { vary: "a", by: "g", width: 1 });
  expect(codesOf(result)).toContain("no-maximum");
});

test("a unit that is impossible at its start is tried elsewhere", () => {
  const { data, width } = drawn(12, false, undefined, (d) => 5 * d.uniform());
  const lower = Math.max(...data.y) - width;
  const logLik = data.y.reduce((sum, y) => sum - Math.log(Math.max(y, lower)), 0);
  expectClose([credal("y ~ uniform(0, a)", data, { vary: "a", width }).logLik], [logLik]);
});

test("parameters that the ordinary fit cannot tell apart are not identified by the rule for ties", () => {
  const result = credal("y ~ normal(a + b + c * x, 1)", drawn(8, false).data, { vary: "a", width: 20 });
  expect(codesOf(result)).toContain("not-identified");
});

test.each([2, 4, 9])("a slope is followed where profiling leaves it a gradient and no curvature: seed %i", (seed) => {
  const huber = (r) => (Math.abs(r) <= 0.1 ? (r * r) / 2 : 0.1 * (Math.abs(r) - 0.05));
  const row = (y, x, a, b) => -huber(y - a - b * x);
  const { data, units } = drawn(seed, true, row, (d) => 3 * d.normal());
  const { logLik } = credal("loglik -huber(y - a - b * x, 0.1)", data, { vary: "a", by: "g", width: 20 });
  const free = (b) => units.reduce((sum, unit) => sum + Math.max(...grid(-9, 9, 900).map((a) => unit(a, b))), 0);
  expect(logLik).toBeGreaterThan(Math.max(...grid(-4, 4, 80).map(free)) - 1e-7);
});
