// Each case goes wrong without the safeguard that it names.
import { credal } from "thetahat";
import { expect, test } from "vitest";
import { codesOf, expectClose, expectFields } from "../../support.ts";
import { bruteForce, cauchy, families, smallProblem } from "./brute-force.ts";
import { column, seededDraws } from "./data.ts";
import { ends } from "./support.ts";

const trimmed = families["a trimmed loss"];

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
  expect(codesOf(result)).toEqual(["few-units"]);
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
  [37, -30.5],
  [61, -23.75],
])("starts round the units' own modes find the higher box: seed %i", (seed, least) => {
  const draws = seededDraws(seed);
  const row = (y, x, a, b) => cauchy(y, a + b * x, 0.3);
  const { data, units } = smallProblem({ row, draw: (d) => 2 * d.normal() }, draws, true);
  const width = [0.3 + 5 * draws.uniform() ** 2, 0.5];
  const result = credal("y ~ cauchy(a + b * x, 0.3)", data, { vary: "a,b", by: "g", width });
  // Starts at the centre lead to lower local maxima, −30.75 and −23.77.
  expect(result.units.reduce((sum, { values }, i) => sum + units[i](values.a, values.b), 0)).toBeGreaterThan(least);
});
