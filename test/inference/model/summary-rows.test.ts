import { check, compile, fit } from "thetahat";
import { describe, expect, test } from "vitest";
import { rowsOf } from "./across.ts";

const MODEL = "y ~ normal(m, s)";
const x = [1, 2, 4, 5, 7, 8, 11, 13];
const y = [2.7, 4.1, 5.2, 7.9, 8.3, 10.9, 14.6, 15.1];
const rows = y.map((value, i) => ({ site: "ABCDEFGH"[i], x: x[i], y: value }));
const sums = { x: 51, y: 68.8 };
const means = { x: 6.375, y: 8.6 };
const halves = [
  { site: "Nord", x: 12, y: 19.9 },
  { site: "Süd", x: 39, y: 48.9 },
];
const subtotalled = [...rows.slice(0, 4), halves[0], ...rows.slice(4), halves[1]];

const refusalOf = (data, model = MODEL) => check(model, data).errors[0]?.message;

describe("a summary row is refused", () => {
  test.each([
    ["a sum with no label", [...rows, sums], /row 9 .* sum of the 8 rows above it in `y` and `x`/],
    ["a sum with a foreign label", [...rows, { site: "Gesamt", ...sums }], /row 9 .* sum/],
    ["a sum on top", [{ site: "合計", ...sums }, ...rows], /row 1 .* sum of the 8 rows below/],
    ["a sum in the only column", { y: [...y, 68.8] }, /row 9 .* sum/],
    ["a sum past a missing cell", [...rows, { site: "I", x: 0, y: null }, { site: "Summe", ...sums }], /row 10 /],
    ["a sum of numbers that were rounded for print", [...rows, { site: "Summe", x: 51, y: 68.9 }], /row 9 /],
    ["a mean", [...rows, { site: "Moyenne", ...means }], /row 9 .* mean/],
    ["a rounded mean", [...rows, { site: "Average", x: 6.4, y: 8.6 }], /row 9 .* mean/],
    [
      "a mean with the one label that does not repeat",
      { g: [..."aaaabbbb", "Mittel"], y: [...y.map((value) => 10 * value + 0.01), 86.01] },
      /row 9 .* mean/,
    ],
    ["a mean on top", [{ site: "Moyenne", ...means }, ...rows], /row 1 .* mean/],
    ["a mean above a standard deviation", [...rows, means, { x: 4.2, y: 4.6 }], /row 9 .* mean/],
    ["subtotals", subtotalled, /row 5 .* one of 2 subtotals/],
    ["subtotals and a grand total", [...subtotalled, { site: "Alle", ...sums }], /row 5 /],
    ["subtotals above their groups", subtotalled.toReversed(), /one of 2 subtotals/],
    ["a total of two rows that says so", { g: ["a", "b", "Total"], y: [2, 4, 6] }, /row 3 /],
  ])("%s", (_, data, message) => {
    expect(refusalOf(data)).toMatch(message);
  });

  test("in a raw log-likelihood too", () => {
    expect(refusalOf([...rows, sums], "loglik -(y - m)^2")).toMatch(/row 9 /);
  });

  test("unless it is left out, or kept on purpose", () => {
    const data = [...rows, { site: "Gesamt", ...sums }];
    expect(fit(`${MODEL} where site != "Gesamt"`, data).estimates[0].estimate).toBeCloseTo(8.6, 10);
    expect(fit(MODEL, data, { keepSummaryRows: true }).estimates[0].estimate).toBeCloseTo((2 * 68.8) / 9, 10);
  });
});

describe("honest data are fitted", () => {
  test("differences of a series, whose rounding errors are no digits", async () => {
    const differences = (x) => x.slice(1).map((value, i) => value - x[i]);
    const levels = (await rowsOf("lakehuron")).map(({ level }) => level);
    expect(refusalOf({ y: differences(differences(levels)) })).toBeUndefined();
  });

  test.each([
    ["1, 2, 3", { x: [1, 2, 3], y: [1, 2, 3], z: [2, 4, 6] }],
    ["1, 2, 3 over and over", { y: Array.from({ length: 90 }, (_, i) => 1 + (i % 3)) }],
    ["doublings", { y: [1, 1, 2, 4, 8, 16, 32, 64] }],
    ["logs of counts", { y: [2, 3, 6].map(Math.log) }],
    ["shares", { y: [3, 11, 4, 19, 8, 17, 22, 12].map((k) => k / 31) }],
    ["a centre point", { a: [0, 15, 0, 15, 7.5], b: [1.25, 1.25, 3, 3, 2.125], y: [10.3, 14.9, 12.2, 19.4, 14.2] }],
    ["a mean in place of a missing value", { x: [...x, 3], y: [...y.map(Math.sqrt), mean(y.map(Math.sqrt))] }],
    ["two rare events", { y: Array.from({ length: 500 }, (_, i) => (i === 70 || i === 499 ? 250 : 0)) }],
  ])("%s", (_, data) => {
    expect(refusalOf(data)).toBeUndefined();
  });

  test("samples of five counts up to 4", () => {
    const model = compile("y ~ poisson(m)", { method: "delta" });
    for (let code = 1; code < 5 ** 5; code += 3) {
      const counts = [...code.toString(5).padStart(5, "0")].map(Number);
      expect(model.fit({ y: counts }).estimates[0].estimate).toBeCloseTo(mean(counts), 6);
    }
  });
});

function mean(values) {
  return values.reduce((sum, value) => sum + value) / values.length;
}
