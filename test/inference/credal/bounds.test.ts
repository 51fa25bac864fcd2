// For 1, 2, 3, 14 a width of 4 gives the interval [4, 8], and the expected bounds are closed forms over it.
import { credal } from "thetahat";
import { expect, test } from "vitest";
import { dataPath, expectClose, expectFields, loadData, rowOf, runCli } from "../../support.ts";
import { grid } from "./brute-force.ts";

const result = credal("y ~ normal(a, 1)", { y: [1, 2, 3, 14] }, { vary: "a", width: 4 });
const cars = await loadData("cars");
const line = credal("dist ~ normal(a + b * speed, sigma)", cars, { vary: "a", width: 10 });

test.each([
  ["exp(-a)", Math.exp(-8), Math.exp(-4)],
  ["a * (13 - a)", 36, 42.25],
  ["sin(30 * a)", -1, 1],
  ["exp(-1e12 * (a - 5.123)^2)", 0, 1],
  ["exp(logpdf(poisson(a), 5))", (8 ** 5 * Math.exp(-8)) / 120, (5 ** 5 * Math.exp(-5)) / 120],
  ["if(a > 6, 10 - a, a)", 2, 6],
  ["1 / (a - 5.1)", -Infinity, Infinity],
  ["log(abs(a - 5.1))", -Infinity, Math.log(2.9)],
  ["mean((y - a)^2)", 27.5, 36.5],
  ["mean(abs(y - a))", 4, 6],
  ["sum(y + 3.5 > a)", 1, 4],
])("%s is bounded by %s and %s", (text, lower, upper) => {
  const row = result.interval(text);
  expectFields(row, { lower, upper, method: "credal" }, 1e-8);
  expect(row.diagnostics).toBeUndefined();
});

test("an expression with no value in part of the interval has no bounds", () => {
  expect(result.interval("sqrt(a - 5)")).toMatchObject({
    lower: null,
    upper: null,
    diagnostics: [{ code: "no-interval" }],
  });
});

test("bounds that interval arithmetic cannot prove say so", () => {
  const row = result.interval("sin(a - 5) / (a - 5)");
  expectFields(row, { lower: Math.sin(3) / 3, upper: 1, diagnostics: [{ code: "bounds-unproven" }] });
});

test("an extreme inside a box is found", async () => {
  const text = "Reaction ~ normal(a + b * Days, s)";
  const box = credal(text, await loadData("sleepstudy"), { vary: "a,b", by: "Subject", width: [60, 12] });
  expectClose(
    box.interval("7 + (a - 250) * (a - 250) / 100 + (b - 9) * (b - 9) + (a - 250) * (b - 9) / 20").lower,
    7,
    1e-9,
  );
});

test("a band bounds the regression line over a grid", () => {
  const [{ lower, upper }, { estimate }] = ["a", "b"].map((name) => rowOf(line, name));
  const speed = grid(5, 25, 4);
  const expected = {
    columns: { speed },
    lower: speed.map((x) => lower + estimate * x),
    upper: speed.map((x) => upper + estimate * x),
  };
  expectFields(line.band(undefined, { grid: { speed } }), expected);
  expectClose(line.band("(a + b * speed - 40)^2", { data: { speed: [15, null] } }).lower, [0, null]);
  expect(line.band().lower).toHaveLength(50);
});

test("the two ends give the lower and the upper cdf", () => {
  // pnorm(-2), pnorm(2)
  expectFields(result.cdf([6]), { lower: [0.0227501319481792], upper: [0.977249868051821] });
  const { lower, upper } = line.interval("cdf(normal(a + b * 20, sigma), 60)");
  expectFields(line.cdf([60], { data: { speed: [20] } }), { lower: [lower], upper: [upper] });
  expectClose(line.cdf([60]).upper[0], line.interval("mean(cdf(normal(a + b * speed, sigma), 60))").upper);
});

const run = (...options) =>
  runCli(["credal", "examples/credal.model", dataPath("cbpp"), "--vary", "a", "--by", "herd", ...options]);

test("the command keeps credal bounds apart from confidence limits, and lists the clamped units", () => {
  const { status, stdout } = run("--width", "cv", "--units");
  const [bounds, limits] = stdout.split("Sampling error");
  expect(status).toBe(0);
  expect(bounds).toMatch(/not confidence intervals[\s\S]*a +-2\.010 +-0\.489/);
  expect(bounds).not.toContain("95%");
  expect(limits).toMatch(/4 units at the lower end \(6, 10, 13 and 15\)/);
  expect(limits).toMatch(/\n7 +-0\.489 +upper/);
});

test("the command prints the path when no width is given, and JSON on request", () => {
  expect(run().stdout).toMatch(/What each rule would choose[\s\S]*elbow +1\.382[\s\S]*cv +1\.521/);
  const json = JSON.parse(run("--penalty", "3", "--cdf", "1", "--json").stdout);
  expectFields(json, { rule: "penalty", penalty: 3, logLik: -77.31122601, units: { length: 15 }, cdf: { y: [1] } });
  expect(run("--width", "wide").status).toBe(2);
});
