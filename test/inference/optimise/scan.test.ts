import { fit } from "thetahat";
import { expect, test } from "vitest";
import { solutionOf } from "../../../packages/inference/src/fit/result.ts";
import { transitionsIn } from "../../../packages/inference/src/model/multimodal.ts";
import { expectClose, rowOf } from "../../support.ts";

const delta = (model, data) => fit(model, data, { method: "delta" });
const series = (length, f) => Array.from({ length }, (_, i) => f(i));
/** Small, and of no one frequency. */
const noise = (i) => 0.01 * Math.sin(i * i);

test.each([
  "y ~ normal(m + a * sin(w * t + phase), s); report period = 2 * pi / w",
  "param m, s > 0, period, a > 0, phase in (0, 6.2832); y ~ normal(m + a * cos(2 * pi * t / period + phase), s)",
  "y ~ normal(m + b * t + a * sin(2 * pi * f * t) + c * cos(2 * pi * f * t), s); report period = 1 / f",
  "y ~ normal(m + a * sin(2 * pi * (t - delay) / period), s)",
  "y ~ normal(m + a * sin(pi * t / period + phase)^2, s)",
])("a wave of many cycles is found, and not its alias: %s", (model) => {
  for (const period of [2.3, 7.7, 15]) {
    const rows = series(120, (i) => ({ t: 1900 + i, y: 3 + 2 * Math.sin((2 * Math.PI * i) / period + 4) + noise(i) }));
    expectClose(rowOf(delta(model, rows), "period").estimate, period, 1e-3);
  }
});

test("a phase is not whole turns away from its start", () => {
  const rows = series(120, (i) => ({ t: 1900 + i, y: 2 * Math.sin(0.9 * i + 1) + noise(i) }));
  const model = "param w, s > 0, a > 0, phase; y ~ normal(a * sin(w * (t - 1900) + phase), s)";
  expectClose(rowOf(delta(model, rows), "phase").estimate, 1, 1e-2);
});

test("two waves are both found, in more rows than the starts are tried on", () => {
  const rows = series(6000, (t) => ({ t, y: 2 * Math.sin(0.9 * t) + Math.sin(0.21 * t + 1) + noise(t) }));
  const result = delta("y ~ normal(a * sin(v * t + p) + b * sin(w * t + q), s)", rows);
  expectClose(["v", "w"].map((name) => Math.abs(rowOf(result, name).estimate)).sort(), [0.21, 0.9], 1e-5);
});

test.each([100, 6000])("a narrow step in %s counts is found between the right two rows", (length) => {
  // The rows beside the step are the most extreme, so neither gains by being half-way up it.
  const last = (83 * length) / 100;
  const rows = series(length, (t) => ({ t, y: t > last ? 34 - ((t - last - 1) % 5) : 10 + ((last - t) % 5) }));
  const { logLik } = delta("y ~ poisson(exp(a + b * invlogit((t - k) / 0.01)))", rows);
  expectClose(logLik, delta(`y ~ poisson(exp(a + b * (t > ${last})))`, rows).logLik, 1e-7);
});

test("a narrow bump on a long baseline is found", () => {
  const rows = series(300, (t) => ({ t, y: 1 + Math.exp(-((t - 251.3) ** 2) / 4) + noise(t) }));
  expectClose(rowOf(delta("y ~ normal(a + b * exp(-((t - k) / w)^2), s)", rows), "k").estimate, 251.3, 1e-3);
});

const bump = (t, place, width) => Math.exp(-(((t - place) / width) ** 2));

test.each([22, 34])("a narrow bump at %s is found, though a broad one also helps to fit the baseline", (place) => {
  const rows = series(80, (i) => ({
    t: i + 1,
    y: 1 + 8 * Math.exp(-(i + 1) / 20) + 3 * bump(i + 1, place, place < 30 ? 1 : 2) + noise(i),
  }));
  const model = "param a, b, r > 0, k, w > 0, s > 0; y ~ normal(a * exp(-r * t) + b * exp(-((t - k) / w)^2), s)";
  expectClose(rowOf(delta(model, rows), "k").estimate, place, 2e-3);
});

test("the better of two bumps is found on a log scale, though every start leads to the other", () => {
  const rows = series(80, (i) => ({ t: i + 1, y: 3 * bump(i + 1, 12, 5) + 5 * bump(i + 1, 60, 3) + noise(i) }));
  const model = "param a, b, k > 0, w > 0, s > 0; y ~ normal(a + b * exp(-(log(t / k) / w)^2), s)";
  expectClose(rowOf(delta(model, rows), "k").estimate, 60, 2e-3);
});

test.each([
  ["1 / (1 + (ed50 / dose)^hill)", "ed50 * 9^(1 / hill)"],
  ["1 / (1 + (dose / ed50)^(-hill))", "ed50 * 9^(1 / hill)"],
  ["1 / (1 + 10^((mid - log10(dose)) * hill))", "10^mid * 9^(1 / hill)"],
  ["1 / (1 + exp((mid - log(dose)) / scale))", "exp(mid) * 9^scale"],
  ["invlogit(a + hill * log(dose))", "exp((log(9) - a) / hill)"],
])("a dose–response curve's mirror image is named, with or without a zero control: %s", (share, ed90) => {
  const model = `y ~ normal(bottom + (top - bottom) * (${share}), s); report ed90 = ${ed90}`;
  for (const first of [0, 0.01]) {
    for (const ed50 of [3, 8, 20]) {
      const rows = series(24, (i) => {
        const dose = [first, 0.1, 1, 3, 10, 30, 100, 1000][i % 8];
        return { dose, y: 4 + 98 / (1 + ed50 / dose) + noise(i) };
      });
      const result = delta(model, rows);
      const other = /There `ed90` is ([\d.]+)/.exec(result.diagnostics[0]?.message)?.[1];
      const both = [rowOf(result, "ed90").estimate, Number(other)].sort((a, b) => a - b);
      expectClose(both[0], ed50 / 9, 1e-2);
      expectClose(both[1], ed50 * 9, 1e-2);
    }
  }
});

test.each([
  ["y ~ normal(a * exp(-((x - m) / w)^2), s)", "bump"],
  ["y ~ normal(a / (1 + ((x - m) / w)^2), s)", "bump"],
  ["y ~ normal(a + b * (x - m)^2, s)", "smooth"],
  ["h = w + a * lag(y - m)^2 + b * lag(h) start w; y ~ normal(m, sqrt(h))", "smooth"],
])("only a square that fades away is scanned as a bump: %s", (text, kind) => {
  const rows = series(40, (x) => ({ x, y: Math.exp(-(((x - 20) / 5) ** 2)) + noise(x) }));
  const { model } = solutionOf(delta(text, rows)).likelihood.data;
  expect(transitionsIn(model).map((one) => one.kind)).toEqual([kind]);
});
