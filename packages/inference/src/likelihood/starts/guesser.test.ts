import { ONE } from "@thetahat/autodiff";
import { expect, test } from "vitest";
import { uniforms } from "../../base/random.ts";
import { Watch } from "../../base/watch.ts";
import { ModelCache } from "../../model/model-cache.ts";
import { RowSample } from "../../model/row-sample.ts";
import { Guesser } from "./guesser.ts";

// The median of x is 50, and that of the nonzero |x − 50| is 30.
const x = [10, 20, 30, 40, 50, 60, 70, 80, 90];
const TARGET = 6;

/** The guesses that bring the last line, an expression, to the target. */
function guesses(text, random) {
  const source = text.replace(/.*$/, "y ~ normal($&, 1)");
  const { model, frame } = new ModelCache(source).bind({ x, y: x }, {}, new Watch({}));
  const guesser = new Guesser(random).on(new RowSample(frame, ONE, x.length));
  guesser.match(model.uses[0].applied.args[0], TARGET);
  return Object.fromEntries([...guesser.values].map(([{ name }, value]) => [name, value]));
}

test.each([
  ["a function is inverted", "exp(a)", { a: Math.log(6) }],
  ["a power is inverted", "a^3", { a: Math.cbrt(6) }],
  ["a target out of reach gives the default, off the middle of a range", "param a in (0, 1)\ninvlogit(a)", { a: 0.55 }],
  ["a target of the wrong sign keeps its size", "param a < 0\na", { a: -6 }],
  ["each branch meets the target", "if(x > 40, a, b)", { a: 6, b: 6 }],
  ["the intercept takes what known terms leave, and slopes are 0", "b * x + a + x / 25", { a: 4, b: 0 }],
  ["a bare parameter leads before another constant term", "exp(b) + a", { a: 4.2, b: Math.log(1.8) }],
  ["a constant term leads before a curve", "sqrt(b * x) + exp(a)", { a: Math.log(4.2), b: 1.8 ** 2 / 50 }],
  ["a curve leads before a slope", "b * x + sqrt(a * x)", { a: 36 / 50, b: 0 }],
  ["a slope that cannot be 0 is small", "param a, b > 0\na + b * x", { a: 5.4, b: 0.6 / 50 }],
  ["slopes alone share the target", "a * x - b * x^2", { a: 3 / 50, b: -3 / 2500 }],
  ["a rate is one over a typical time", "exp(-k * x) * a", { k: 1 / 50, a: 6 * Math.E }],
  ["a half-life is a typical time", "a * 2^(-x / h)", { h: 50, a: 12 }],
  ["a plain exponent is 1", "a * x^b", { b: 1, a: 6 / 50 }],
  ["a frequency is one over a typical time", "a * atan(w * x)", { w: 1 / 50, a: 24 / Math.PI }],
  ["a constant added to a column is like its values", "v * x / (k + x)", { k: 50, v: 12 }],
  ["so it is under a common exponent", "v / (k^h + x^h)", { h: 1, k: 50, v: 600 }],
  ["a slope beside a column is 0", "v / (k + x + b * x^2)", { k: 50, b: 0, v: 600 }],
  ["a term beside a constant is half of it", "v / (1 + b * x)", { b: 0.01, v: 9 }],
  ["further slopes there are small", "v / (1 + b * x + c * x^2)", { b: 0.01, c: 0.05 / 2500, v: 9.3 }],
  ["the data give a centre, and then a width", "a * exp(-(x - m)^2 / w)", { m: 50, w: 900 }],
  ["a threshold is a median", "a * max(x, c)", { c: 50, a: 6 / 50 }],
  ["so is a change point", "a * (x > c)", { c: 50, a: 6 }],
])("%s", (_, text, wanted) => {
  const found = guesses(text);
  for (const [name, value] of Object.entries(wanted)) expect(found[name], name).toBeCloseTo(value, 10);
});

test("variations try both signs of a rate, and thresholds throughout the data and beyond", () => {
  const varied = (text, name) => Array.from({ length: 60 }, (_, i) => guesses(text, uniforms(i + 1))[name]);
  expect(new Set(varied("a * exp(k * x)", "k").map(Math.sign))).toEqual(new Set([-1, 1]));
  const stretches = varied("a * max(x, c)", "c").map((c) => [10, 50, 90].filter((edge) => c > edge).length);
  expect(new Set(stretches)).toEqual(new Set([0, 1, 2, 3]));
});
