// What an r* interval costs against a profile interval, for the same quantity of the same fit.
import { compile, simulate } from "thetahat";
import type { Ratio } from "./timing.ts";

/** Evenly spread numbers in (−1, 1), with a different order for each column. */
const covariate = (rows: number, column: number) =>
  Float64Array.from({ length: rows }, (_, i) => 2 * (((i + 1) * Math.sqrt([2, 3, 5, 7, 11][column])) % 1) - 1);

const LINEAR = "a + b1 * x1 + b2 * x2 + b3 * x3 + b4 * x4";
const coefficients = { a: 0.3, b1: 0.8, b2: -0.5, b3: 0.2, b4: 0 };

const problems = [
  { name: "line, 6 rows", rows: 6, model: "y ~ normal(a + b1 * x1, s)", at: { a: 1, b1: 2, s: 1 }, target: "b1" },
  { name: "gamma mean, 10 rows", rows: 10, model: "y ~ gamma(k, r)", at: { k: 2, r: 1 }, target: "k / r" },
  {
    name: "Weibull regression, 1,000 rows",
    rows: 1000,
    model: `y ~ weibull(k, exp(${LINEAR}))`,
    at: { ...coefficients, k: 1.5 },
    target: "exp(-k * b1)",
  },
  {
    name: "logistic regression, 100,000 rows",
    rows: 100_000,
    model: `y ~ bernoulli(invlogit(${LINEAR}))`,
    at: coefficients,
    target: "invlogit(a + b1)",
    binary: true,
  },
];

const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Each interval is the first that its fit is asked for, so r* pays for its directions in the data every time. */
export function rstarRatios(): Ratio[] {
  return problems.map(({ name, rows, model, at, target, binary }) => {
    const compiled = compile(`${model}; report g = ${target}`, { threads: 1 });
    const design = Object.fromEntries([1, 2, 3, 4].map((j) => [`x${j}`, covariate(rows, j - 1)]));
    const y = covariate(rows, 4).map((x) => (binary ? +(x > 0) : x + 1));
    const template = compiled.fit({ ...design, y });
    const samples = [1, 2, 3, 4, 5].map((seed) => simulate(template, { at, seed }));
    const ratios = Array.from({ length: Math.max(15, Math.min(1000, 200_000 / rows)) }, (_, i) => {
      const result = compiled.fit(samples[i % samples.length]);
      const [profile, rstar] = (["profile", "rstar"] as const).map((method) => {
        const start = performance.now();
        const row = result.interval("g", { method });
        if (row.method !== method) throw new Error(`${name}: ${method} gave a ${row.method} interval`);
        return performance.now() - start;
      });
      return rstar / profile;
    });
    return { name: `r* against profile: ${name}`, ratio: median(ratios) };
  });
}
