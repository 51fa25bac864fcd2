import { fit, predict, reportsBy } from "thetahat";
import { describe, expect, test } from "vitest";
import { uniforms } from "../../../packages/inference/src/base/random.ts";
import { expectClose } from "../../support.ts";

const random = uniforms(13);
const column = (value) => Array.from({ length: 24 }, (_, i) => value(i));
const x = column(() => 4 * random() - 2);
const g = column((i) => "uvwt"[i % 4]);
const y = column((i) => 1 + x[i] + (i % 4) + 2 * random());
const data = { x, g, y, z: x.map((each) => 2 * each), k: column((i) => +(random() < 0.5 + x[i] / 5)) };
const separated = () => fit("y ~ bernoulli(invlogit(a + b * x))", { x: [1, 2, 3, 3, 4, 5], y: [0, 0, 0, 1, 1, 1] });
const centred = () => fit("y ~ normal(m, s)", { y: [-2, -1, 0, 1, 2] });
const line = "y ~ normal(a + b * x, s)";

const cases = [
  [
    "a line",
    () => fit(line, data),
    ["a + b * X", "exp(a + b * X)", "X * s + 1", "(a + b * X)^2", "a + b * X > 3", "a / b"],
  ],
  [
    "a logistic fit",
    () => fit("k ~ bernoulli(invlogit(a + b * x))", data),
    ["invlogit(a + b * X)", "invlogit(a + b * X + 50)"],
  ],
  ["separation", separated, ["-a / b", "(X - a) / b", "invlogit(a + b * X)", "X * b"]],
  ["aliasing", () => fit("y ~ normal(a + b * x + c * z, s)", data), ["a + (b + 2 * c) * X", "a + b * X", "b"]],
  [
    "a boundary",
    () => fit("param a; param b > 0; param s > 0; y ~ normal(a - b * x, s)", data),
    ["a + b * X", "exp(b * X)", "s"],
  ],
  [
    "a kink",
    () => fit("param m; param s > 0; loglik -abs(y - m) / s - log(s)", { y: [1, 2, 4, 7, 12] }),
    ["m + s * X", "m"],
  ],
  ["a zero gradient", centred, ["m^3", "(m * X)^3", "s + (m * X)^2"]],
  [
    "an end that a row sets",
    () => fit(line, data),
    ["max(b, X)", "min(s, X + 3)", "(b - 1)^(2 + 0 * X)", "a + b * min(s, X + 5)"],
  ],
  ["a pole", () => fit(line, data), ["1 / (a - 3.5 + b * X / 10)", "(X - a) / (b - 1)"]],
  ["a robust covariance", () => fit(line, data, { vcov: "robust" }), ["a + b * X", "exp(a + b * X)", "abs(a + b * X)"]],
  [
    "random effects",
    () => fit("random u[g] ~ normal(0, t); y ~ normal(a + b * x + u[g], s)", data),
    ["a + b * X + u[G]", "exp(u[G])", 'u["v"] + b * X', "t / (s + X^2)"],
  ],
] as const;

const FIELDS = ["estimate", "se", "lower", "upper"];
const rows = { x: [0, 3, ...Array.from({ length: 2 }, () => 4 * random() - 2)], g: ["u", "v", "w", "t"] };

describe.each(cases)("predict and interval agree row by row with %s", (_, fitted, targets) => {
  test.each(["auto", "delta-scaled", "delta"] as const)("by %s", (method) => {
    const result = fitted();
    for (const target of targets) {
      const prediction = predict(result, target.replaceAll("X", "x").replaceAll("G", "g"), { data: rows, method });
      rows.x.forEach((value, row) => {
        const text = target.replaceAll("X", `(${value})`).replaceAll("G", `"${rows.g[row]}"`);
        const alone = result.interval(text, { method });
        expect.soft(prediction.method[row], text).toBe(alone.method);
        expectClose(
          FIELDS.map((field) => prediction[field][row]),
          FIELDS.map((field) => alone[field] ?? Number.NaN),
          1e-6,
          text,
        );
      });
    }
  });
});

test("a ratio of divergent coefficients tends to the place of the tied rows", () => {
  expectClose([...predict(separated(), "(x - a) / b", { data: { x: [0] } }).estimate], [3]);
});

test("a cube at 0 has the cubes of the profile limits of its root", () => {
  // The profile limit of a normal mean is √(s² (exp(χ² / n) − 1)), with s² = 2 and n = 5.
  const limit = Math.sqrt(2 * Math.expm1(3.841458820694124 / 5)) ** 3;
  const { lower, upper } = predict(centred(), "(m * x)^3", { data: { x: [1] } });
  expectClose([lower[0], upper[0]], [-limit, limit], 1e-5);
});

test("reports by level need a column", () => {
  expect(() => reportsBy(centred(), undefined as never)).toThrow(/`by` must be the name of a column/);
});

test("a listed effect equals the named one, also for a group that only a second column names", () => {
  const rival = column((i) => "vwtur"[i % 5]);
  const result = fit("random u[g] ~ normal(0, t); y ~ normal(a + u[g] - u[rival], s)", { ...data, rival });
  const effects = result.random?.effects ?? [];
  expect(effects.map(({ level }) => level)).toEqual(["r", "t", "u", "v", "w"]);
  for (const { level, estimate, se } of effects) {
    const named = result.interval(`u["${level}"]`, { method: "delta" });
    expectClose([estimate, se], [named.estimate, named.se], 1e-9);
  }
});
