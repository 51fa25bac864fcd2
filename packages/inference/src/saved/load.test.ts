import { describe, expect, test } from "vitest";
import { fit } from "../fit/fit.ts";
import { predict } from "../predict/predict.ts";
import { fromText, toText } from "./format.ts";
import { load } from "./load.ts";
import { save } from "./save.ts";

const column = (cell) => Array.from({ length: 36 }, (_, i) => cell(i));
const data = {
  year: column((i) => 1990 + i),
  x: column((i) => Math.sin(i)),
  g: column((i) => "abc"[i % 3]),
  h: column((i) => "cb"[(i >> 1) % 2]),
  k: column((i) => i % 4),
  y: column((i) => 2 + i / 9 + (i % 3) + 2 * ((i >> 1) % 2) + Math.cos(i * i)),
};
const rows = { year: [1995, 2030], x: [0.2, -1], g: ["c", "a"], h: ["b", "c"] };

function answers(result) {
  const { estimate, se } = predict(result, "m", { data: rows, method: "delta" });
  return [...estimate, ...se];
}

/** Another text stands for a version that reads the same text in another way. */
const readAs = (model, saved) => toText({ ...fromText(saved), model });

describe("a version that reads the model in another order gives the same answers", () => {
  test.each([
    ["recombined coefficients", "m = a + b * year + c * year^2", "m = c * year^2 + b * year + a"],
    ["a recentred amplitude", "m = a * exp(r * year) + b * x", "m = b * x + exp(r * year) * a"],
    ["one label of two factors", 'm = a + b * (g == "c") + c * (h == "c")', 'm = c * (h == "c") + b * (g == "c") + a'],
    ["levels", "m = a[g] + b[h] * x", "m = b[h] * x + a[g]"],
    ["summaries", "m = a + b * mean(x, g) + c * (x - mean(x))", "m = c * (x - mean(x)) + b * mean(x, g) + a"],
    [
      "questions about cells",
      "m = exp(a + b * x); k ~ poisson(m); report z = sum(sum(exp(b * year / 99), g) * sum(exp(b * x), h))",
      "report z = sum(sum(exp(b * x), h) * sum(exp(b * year / 99), g)); m = exp(a + b * x); k ~ poisson(m)",
    ],
    [
      "random effects",
      "random u[g] ~ normal(0, t); random v[h] ~ normal(0, w); m = a + b * year + u[g] + v[h]",
      "random v[h] ~ normal(0, w); random u[g] ~ normal(0, t); m = v[h] + u[g] + b * year + a",
    ],
  ])("%s", (_, first, second) => {
    const result = fit(`${first}; y ~ normal(m, s)`, data, { method: "delta" });
    const text = readAs(`${second}; y ~ normal(m, s)`, save(result));
    for (const again of [load(text), load(text, { data })])
      for (const [i, value] of answers(again).entries()) expect(value).toBeCloseTo(answers(result)[i], 5);
  });
});

describe("a version that gives the model another meaning is refused", () => {
  const saved = save(fit("m = a + b * exp(x); y ~ normal(m, s)", data));

  test.each([
    ["its predictions", "m = a + b * expm1(x); y ~ normal(m, s)"],
    ["the parameters", "m = a + c * exp(x); y ~ normal(m, s)"],
  ])("if it would change %s", (what, model) => {
    expect(() => load(readAs(model, saved))).toThrow(`would change ${what}`);
    expect(() => load(readAs(model, saved), { data }).interval("a")).toThrow(/another maximum|other parameters/);
  });

  test("if it would change the covariance", () => {
    const changed = fromText(saved);
    changed.solution.factor.data = Array.from(changed.solution.factor.data, (x) => 1.01 * x);
    expect(() => load(toText(changed))).toThrow("would change the interval of `a`");
  });
});
