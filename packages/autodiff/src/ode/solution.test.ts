import { parseExpression } from "@thetahat/parser";
import fc from "fast-check";
import { expect, test } from "vitest";
import { differentiator } from "../graph/derivative.ts";
import { ROW, variable, ZERO } from "../graph/expr.ts";
import { withPolling } from "../graph/polling.ts";
import { Tape } from "../graph/tape.ts";
import { Translator } from "../text/translator.ts";
import { solution, solutionAt } from "./solution.ts";
import { slot } from "./switches.ts";

/**
 * The greatest relative error of the first state at time T, in its value and in its derivatives up to an order, each
 * against the size of the closed form's value and of that derivative. `equations` has each state's rate and start.
 */
function errorsOf(equations, closedForm, order = 2) {
  const names = new Map([...Object.keys(equations), "t"].map((name) => [name, slot(name)]));
  const read = (text) =>
    Object.assign(new Translator({ source: text }), { variables: names }).translate(parseExpression(text));
  const [rates, starts] = [0, 1].map((part) => Object.values(equations).map((texts) => read(texts[part] ?? "0")));
  const states = Object.keys(equations).map((name) => names.get(name));
  const [first] = solution(
    { clock: names.get("t"), states, rates, starts, jumps: states.map(() => ZERO), origin: ZERO },
    { series: ZERO, time: variable("time", undefined, ROW), isSteady: () => true },
  );
  const pair = [solutionAt(first, read("T")), read(closedForm)];
  const parameters = [...names].filter(([name]) => name !== "t" && !(name in equations));
  const along = parameters.map(([, parameter]) => differentiator(parameter));
  const all = [{ pair, by: [] }];
  for (const { pair: before, by } of all)
    for (let j = by.at(-1) ?? 0; by.length < order && j < along.length; j++)
      all.push({ pair: before.map(along[j]), by: [...by, j] });
  const tape = new Tape(
    all.flatMap((one) => one.pair),
    parameters.map(([, parameter]) => parameter),
  );
  return (values) => {
    const point = parameters.map(([name]) => values[name]);
    const results = tape.run(point);
    const errors = all.map(({ by }, i) => {
      const size = by.reduce((scale, j) => scale / (Math.abs(point[j]) || 1), Math.abs(results[1]));
      return Math.abs(results[2 * i] - results[2 * i + 1]) / (size + Math.abs(results[2 * i + 1]));
    });
    return { value: errors[0], derivatives: Math.max(...errors.slice(1)) };
  };
}

function expectAccurate({ value, derivatives }) {
  expect(value).toBeLessThan(1e-8);
  expect(derivatives).toBeLessThan(1e-6);
}

const between = (low, high) => fc.integer({ min: 0, max: 1e6 }).map((k) => low * (high / low) ** (k / 1e6));
const holds = (ranges, errors, numRuns = 60) =>
  fc.assert(
    fc.property(
      fc.record(Object.fromEntries(Object.entries(ranges).map(([name, ends]) => [name, between(...ends)]))),
      (values) => expectAccurate(errors(values)),
    ),
    { seed: 18, numRuns },
  );

const oral = { x: ["a * g - k * x"], g: ["-a * g", "D"] };
const oralForm = (t) => `D * a / (a - k) * (exp(-k * ${t}) - exp(-a * ${t}))`;

test("two compartments follow their closed form, from mild to very stiff", () => {
  holds({ a: [1, 1e9], k: [0.01, 0.5], D: [1e-6, 1e6], T: [0.01, 30] }, errorsOf(oral, oralForm("T")));
});

test("so do their derivatives of the fourth order, which random effects need", () => {
  holds({ a: [1, 1e4], k: [0.01, 0.5], D: [1, 10], T: [0.1, 10] }, errorsOf(oral, oralForm("T"), 4), 10);
});

test("a fast equilibrium keeps its total", () => {
  const errors = errorsOf({ x: ["b * y - a * x", "1"], y: ["a * x - b * y"] }, "(b + a * exp(-(a + b) * T)) / (a + b)");
  holds({ a: [0.1, 1e7], b: [0.1, 1e7], T: [0.01, 100] }, errors);
});

test("a damped oscillation comes to rest away from 0", () => {
  const errors = errorsOf(
    { x: ["v"], v: ["(w^2 + c^2) * (m - x) - 2 * c * v"] },
    "m * (1 - exp(-c * T) * (cos(w * T) + c / w * sin(w * T)))",
  );
  holds({ w: [0.5, 5], c: [0.2, 2], m: [0.1, 100], T: [1, 200] }, errors);
});

test("a long chain of transit compartments starts from 0", () => {
  const chain = Array.from({ length: 15 }, (_, i) => [
    `x${i}`,
    i < 14 ? [`k * (x${i + 1} - x${i})`] : ["-k * x14", "1"],
  ]);
  holds(
    { k: [1, 5], T: [1, 10] },
    errorsOf(Object.fromEntries(chain), "exp(14 * log(k * T) - k * T - lgamma(15))"),
    10,
  );
});

test.each([
  [
    "logistic growth",
    { x: ["r * x * (1 - x / K)", "s"] },
    "K / (1 + (K / s - 1) * exp(-r * T))",
    { r: [0.1, 3], K: [10, 1e4], s: [0.01, 5] },
  ],
  [
    "a cycle with whole periods",
    { x: ["r * cos(2 * pi * t) * x", "1"] },
    "exp(r * sin(2 * pi * T) / (2 * pi))",
    { r: [0.1, 3] },
  ],
  ["a power of time", { x: ["r * t^(r - 1)"] }, "T^r", { r: [1.1, 4] }],
  [
    "a power of a state that starts at 0",
    { x: ["y^r"], y: ["a"] },
    "a^r * T^(r + 1) / (r + 1)",
    { r: [0.3, 3], a: [0.1, 5] },
  ],
  [
    "a lag",
    { x: ["if(t > L, a * g, 0) - k * x"], g: ["-a * g * (t > L)", "D"] },
    oralForm("(T - L)"),
    { a: [1, 1e3], k: [0.1, 0.5], D: [1, 9], L: [0.1, 1.9] },
  ],
  [
    "a short pulse",
    { x: ["(t > L and t < L + w) - k * x"] },
    "(1 - exp(-k * w)) / k * exp(-k * (T - L - w))",
    { k: [0.01, 0.5], L: [0.1, 1], w: [1e-3, 0.9] },
  ],
  ["a pulse in each period", { x: ["mod(t, 1) < w"] }, "w * floor(T) + min(w, mod(T, 1))", { w: [0.01, 0.99] }],
  ["a kink in time", { x: ["max(t - L, 0)^r"] }, "(T - L)^(r + 1) / (r + 1)", { L: [0.1, 1.9], r: [2, 3] }],
  [
    "a threshold in a state",
    { x: ["if(x > c, -a * x, -k * x)", "1"] },
    "c * exp(-k * (T + log(c) / a))",
    { a: [1, 5], k: [0.01, 0.5], c: [0.2, 0.9] },
  ],
  [
    "a rate with a ceiling",
    { x: ["min(a * x, m)", "1"] },
    "m / a + m * (T - log(m / a) / a)",
    { a: [1, 2], m: [2.1, 7] },
  ],
])("%s follows its closed form, derivatives included", (_, equations, closedForm, ranges) => {
  holds({ ...ranges, T: [2.001, 23.9] }, errorsOf(equations, closedForm), 25);
});

test.each([
  ["sin(2 * pi * t) > c", "T * (0.5 - asin(c) / pi)"],
  ["cos(2 * pi * t) > c", "T * acos(c) / pi"],
  ["sin(pi * t)^4 > c", "T * (1 - 2 * asin(c^0.25) / pi)"],
  ["c * max(sin(2 * pi * t), 0)", "c * T / pi"],
  ["(t - 1.3)^2 < c^2 / 100", "c / 5"],
])("no switch of %s is stepped over, though the state is simple between them", (rate, closedForm) => {
  const errors = errorsOf({ x: [rate] }, closedForm, 0);
  fc.assert(
    fc.property(between(0.01, 0.999), fc.integer({ min: 2, max: 60 }), (c, T) => {
      expect(errors({ c, T }).value).toBeLessThan(1e-8);
    }),
    { seed: 18, numRuns: 60 },
  );
});

test("a state that runs out at a constant rate stays at 0", () => {
  const errors = errorsOf({ area: ["x"], x: ["if(x > 0, -k, 0)", "s"] }, "s^2 / (2 * k)", 3);
  holds({ k: [1e-4, 1e-3], s: [1e-4, 2e-4], T: [2.001, 23.9] }, errors);
});

test("a state at rest still has accurate derivatives", () => {
  const errors = errorsOf(
    { x: ["k * (1 + e * sin(t) - x)", "1"] },
    "1 + e * k * (k * sin(T) - cos(T) + exp(-k * T)) / (1 + k^2)",
  );
  expectAccurate(errors({ k: 3, e: 0, T: 50 }));
});

test("Robertson's reactions give the published values", () => {
  // Hairer and Wanner's reference solution at t = 1e11, from the Test Set for IVP Solvers.
  const errors = errorsOf(
    { A: ["1e4 * B * C - 0.04 * A", "1"], B: ["0.04 * A - 1e4 * B * C - 3e7 * B^2"], C: ["3e7 * B^2"] },
    "0.2083340149701255e-7",
    0,
  );
  expect(errors({ T: 1e11 }).value).toBeLessThan(1e-7);
});

test("many short solutions can be cancelled, as by a time limit", () => {
  const errors = errorsOf({ x: ["-k * x", "1"] }, "exp(-k * T)", 0);
  errors({ k: 1, T: 1 });
  const cancel = () => {
    throw new Error("cancelled");
  };
  const many = () => Array.from({ length: 5000 }, (_, i) => errors({ k: 1, T: 2 + i / 5000 }));
  expect(() => withPolling(cancel, many)).toThrow("cancelled");
});

test("a solution has no value past the time at which it blows up", () => {
  const errors = errorsOf({ x: ["x^2", "s"] }, "s / (1 - s * T)");
  expectAccurate(errors({ s: 1, T: 0.9 }));
  expect(errors({ s: 1, T: 1.001 }).value).toBeNaN();
});
