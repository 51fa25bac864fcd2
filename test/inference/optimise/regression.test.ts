import fc from "fast-check";
import { compile, fit } from "thetahat";
import { expect, test } from "vitest";
import { codesOf, expectClose } from "../../support.ts";

const delta = { method: "delta" };
const range = (n) => Array.from({ length: n }, (_, i) => i);
const sum = (values) => values.reduce((a, b) => a + b, 0);

/** The least weighted sum of squares of y − c − a·f, in closed form. */
function leastSquares(y, f, w) {
  const mean = (values) => sum(values.map((value, i) => w[i] * value)) / sum(w);
  const [dy, df] = [y, f].map((values) => values.map((value) => value - mean(values)));
  const inner = (u, v) => sum(u.map((value, i) => w[i] * value * v[i]));
  return inner(dy, dy) - inner(dy, df) ** 2 / inner(df, df);
}

/** The same over the rate of a decay, by a grid that is refined round its best point. */
function bestDecay(x, y, w) {
  const at = (k) =>
    leastSquares(
      y,
      x.map((t) => Math.exp(-k * t)),
      w,
    );
  let best = 1.5;
  for (let step = 0.05; step > 1e-9; step /= 10)
    best = range(59)
      .map((i) => best + (i - 29) * step)
      .reduce((a, b) => (at(b) < at(a) ? b : a));
  return { k: best, squares: at(best) };
}

const MEAN = "c + a * exp(-k * x)";
const x = range(20).map((i) => i / 2);
const w = x.map((_, i) => 1 + (i % 3));

test.each([
  ["a free sd", `y ~ normal(${MEAN}, s)`, x.map(() => 1)],
  ["an sd that data scale", `y ~ normal(${MEAN}, s / sqrt(w))`, w],
  ["a known sd", `y ~ normal(${MEAN}, 0.1 / sqrt(w))`, w],
  ["frequency weights", `y ~ normal(${MEAN}, s) weight w`, w],
  ["rows left out", `y ~ normal(${MEAN}, s) where w > 1`, w.map((weight) => +(weight > 1))],
])("a decay with %s has the rate of least squares", (_, text, weights) => {
  const model = compile(text, delta);
  const agrees = (rate, noise) => {
    const y = x.map((t, i) => 1 + 5 * Math.exp((-rate / 100) * t) + noise[i] / 500 + 0.01 * Math.sin(i * i));
    expectClose(model.fit({ x, y, w }).get("k").estimate, bestDecay(x, y, weights).k, 1e-5);
  };
  const noise = fc.array(fc.integer({ min: -99, max: 99 }), { minLength: 20, maxLength: 20 });
  fc.assert(fc.property(fc.integer({ min: 20, max: 120 }), noise, agrees), { seed: 1, numRuns: 8 });
});

test("a coefficient whose least squares lie outside its range ends on the bound", () => {
  const y = x.map((t, i) => -0.5 + 5 * Math.exp(-0.4 * t) + 0.05 * Math.sin(i * i));
  const [bounded, without] = [`param c > 0, a, k, s; y ~ normal(${MEAN}, s)`, "y ~ normal(a * exp(-k * x), s)"].map(
    (text) => fit(text, { x, y }, delta),
  );
  expect(codesOf(bounded)).toEqual(["boundary"]);
  expectClose(bounded.logLik, without.logLik);
});

test("a step that fits better than a poorly determined curve is found", () => {
  const x = [
    0.184, 0.602, 1.103, 1.516, 1.764, 2.11, 2.736, 3.025, 3.381, 3.772, 4.554, 4.829, 5.062, 5.828, 6.232, 6.64, 6.733,
    7.276, 7.913, 8.092, 8.43, 8.978, 9.299, 9.595,
  ];
  const y = [
    2.84, 0.06, 4.38, 3.69, 4.72, 3.28, 3.32, -0.23, 6.81, 6.34, 3.36, 7.25, 9.04, 6.83, 5.47, 10.53, 11.22, 6.81, 4.78,
    8.29, 9.44, 8.98, 6.58, 6.62,
  ];
  const result = fit("param e0, em, c > 0, h > 0, s > 0; y ~ normal(e0 + em * x^h / (c^h + x^h), s)", { x, y }, delta);
  // The ninth row lies on the step itself, and is fitted exactly.
  const [above, counted] = [x.map((_, i) => +(i > 8)), x.map((_, i) => +(i !== 8))];
  expectClose(result.logLik, -12 * (Math.log((2 * Math.PI * leastSquares(y, above, counted)) / 24) + 1), 1e-6);
});

test("rounding error where two rates meet does not pass for a higher maximum", () => {
  const x = [0.303, 1.612, 2.218, 3.184, 4.191, 5.463, 6.491, 7.085, 8.436, 9.722];
  const y = [
    3.2201390667650776, 1.8567391334601782, 6.241283016479609, 1.4955342769252145, 3.9130319516657286,
    4.662419230798884, 1.9919474434052495, 0.9429760245328528, 1.425150417527973, -0.5913535633711997,
  ];
  const mean = "d * ka / (ka - ke) * (exp(-ke * x) - exp(-ka * x))";
  const result = fit(`param d, ka > 0, ke > 0, s > 0; y ~ normal(${mean}, s)`, { x, y }, delta);
  // scipy.optimize.least_squares, from rates of 3 and 0.15
  const rates = ["ka", "ke"].map((name) => result.get(name).estimate).sort();
  expectClose([result.logLik, ...rates], [-18.7881047, 0.152456, 3.321827], 1e-5);
});
