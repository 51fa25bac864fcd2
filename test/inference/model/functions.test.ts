import { coverage, fit, predict } from "thetahat";
import { describe, expect, test } from "vitest";
import { expectClose, expectFields, rowOf } from "../../support.ts";

const x = [-2.5, -1.5, -0.6, 0, 0.49999999999999994, 0.5, 1.5, 2.5, 26];
const y = [19.1, 21.4, 20.3, 19.6, 20.9, 20.2, 19.8, 21, 20.4];
const MEAN = "y ~ normal(m, s)";

// From R, with `ceiling` and `%%`.
test.each([
  ["round(x)", [-2, -2, -1, 0, 0, 0, 2, 2, 26]],
  ["ceil(x)", [-2, -1, 0, 0, 1, 1, 2, 3, 26]],
  ["sign(x)", [-1, -1, -1, 0, 1, 1, 1, 1, 1]],
  ["mod(x, 24)", [21.5, 22.5, 23.4, 0, 0.5, 0.5, 1.5, 2.5, 2]],
  ["mod(x, -2)", [-0.5, -1.5, -0.6, 0, -1.5, -1.5, -0.5, -1.5, 0]],
])("%s is R's, in the kernel and for a constant", (formula, expected) => {
  const result = fit(MEAN, { x, y });
  const m = rowOf(result, "m").estimate;
  const inRows = Array.from(predict(result, `m + ${formula}`).estimate, (value) => value - m);
  const alone = x.map((value) => result.interval(formula.replace("x", String(value))).estimate);
  expectClose([inRows, alone], [expected, expected], 1e-13);
});

test("the new functions' names may still be columns, parameters, definitions and a user's own functions", () => {
  const text = "function round(v) = 2 * v\nceil = sign + asin\nmod ~ normal(round(ceil), cosh)";
  expectFields(rowOf(fit(text, { mod: [1, 2, 6], sign: [1, 0, -1] }), "asin"), { estimate: 1.5 });
});

test("an arcsine's limits keep to its range", () => {
  const result = fit("k ~ binomial(20, p); report angle = asin(sqrt(p))", { k: [1] }, { method: "delta-scaled" });
  // The arcsine stabilises the variance, at 1 / 4n.
  expectFields(rowOf(result, "angle"), { se: Math.sqrt(1 / 80), method: "delta-logit" });
});

test("a rounded parameter's interval takes in each whole number that its own interval reaches", () => {
  const result = fit(`${MEAN}; report whole = round(m - 0.15)`, { y });
  expectFields(rowOf(result, "whole"), { estimate: 20, lower: 20, upper: 21 });
});

describe("an angle near the point where it wraps", () => {
  const t = Array.from({ length: 12 }, (_, i) => 2 * i);
  const wave = t.map((hour, i) => 2 * Math.cos((Math.PI * (hour - 6)) / 12) + Math.sin(7 * i * i));
  const text = `w = 2 * pi / 24; y ~ normal(m + a * cos(w * t) + b * sin(w * t), s)
    report peak = atan2(b, a) / w; report hour = mod(peak, 24); report night = hour < 6`;
  const later = (hours, options) => fit(text, { t: t.map((hour) => hour + hours), y: wave }, options);

  test.each(["auto", "delta-scaled", "profile"])(
    "has the limits and the test that it has elsewhere, by %s",
    (method) => {
      const clear = rowOf(later(0, { method, null: { peak: 7 } }), "peak");
      for (const [name, at] of [
        ["peak", 11.9],
        ["hour", 23.9],
        ["hour", 12.1],
      ]) {
        const shift = at - clear.estimate;
        const found = rowOf(later(shift, { method, null: { [name]: 7 + shift - 24 } }), name);
        expectFields(found, { estimate: at, lower: clear.lower + shift, upper: clear.upper + shift, p: clear.p }, 1e-4);
      }
    },
  );

  test("still wraps inside a comparison, which is then not certain", () => {
    const shift = 23.9 - rowOf(later(0), "peak").estimate;
    const { estimate, upper } = rowOf(later(shift), "night");
    expect([estimate, upper === 0]).toEqual([0, false]);
  });
});

test("coverage counts an angle's limits as holding the truth across the wrap", () => {
  const t = Array.from({ length: 24 }, (_, hour) => hour);
  const y = t.map((hour) => 2 * Math.cos((2 * Math.PI * hour) / 24));
  const text =
    "w = 2 * pi / 24; y ~ normal(a * cos(w * t) + b * sin(w * t), 1); report peak = mod(atan2(b, a) / w, 24)";
  const { rows } = coverage(fit(text, { t, y }), {
    samples: 300,
    methods: ["auto"],
    targets: ["peak"],
    at: { b: 0.01 },
  });
  expect(Math.abs(rows[0].coverage - 0.95)).toBeLessThan(0.04);
  expect(rows[0].coverage + rows[0].below + rows[0].above).toBeCloseTo(1, 12);
});
