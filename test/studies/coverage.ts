// The coverage table of docs/intervals.md. An argument sets the number of samples, which is 2,000 by default.
import { coverage, fit } from "thetahat";

const samples = Number(process.argv[2] ?? 2000);
const methods = ["delta-scaled", "auto"] as const;
/** Only the design matters, since every sample is drawn at the stated values. */
const spaced = (count: number) => Array.from({ length: count }, (_, i) => (i + 1) / 10);
const visits = (subjects: number, countOf: (id: number) => number) =>
  Array.from({ length: subjects }, (_, id) =>
    Array.from({ length: countOf(id) }, (_, k) => ({
      id,
      t: k + 1,
      arm: id % 2,
      y: Math.sin(40 * id * id + (5 + id) * (k + 1) ** 2) + 2 * Math.cos(3 * id * id),
    })),
  ).flat();

const studies = [
  {
    title: "Slope of a line through 6 points",
    model: "y ~ normal(a + b * x, sigma)",
    data: { x: [1, 2, 3, 4, 5, 6], y: [3, 5, 4, 8, 7, 11] },
    at: { a: 1, b: 1.5, sigma: 1 },
    target: "b",
  },
  {
    title: "Gamma mean from 10",
    model: "y ~ gamma(shape, rate)",
    data: { y: spaced(10) },
    at: { shape: 2, rate: 1 },
    target: "shape / rate",
  },
  {
    title: "Weibull tenth percentile from 10",
    model: "y ~ weibull(shape, scale)",
    data: { y: spaced(10) },
    at: { shape: 1.5, scale: 1 },
    target: "quantile(weibull(shape, scale), 0.1)",
  },
  {
    title: "Lognormal mean from 10",
    model: "y ~ lognormal(mu, sigma)",
    data: { y: spaced(10) },
    at: { mu: 0, sigma: 1 },
    target: "exp(mu + sigma^2 / 2)",
  },
  {
    title: "Weibull median from 15, 32% censored",
    model: "y ~ weibull(shape, scale) censored right when y >= 1.1",
    data: { y: spaced(15) },
    at: { shape: 1.5, scale: 1 },
    target: "quantile(weibull(shape, scale), 0.5)",
  },
  {
    title: "LD50 from 5 doses of 8",
    model: "dead ~ binomial(8, invlogit(a + b * dose))",
    data: { dose: [-2, -1, 0, 1, 2], dead: [1, 3, 3, 6, 7] },
    at: { a: 0.3, b: 1 },
    target: "-a / b",
  },
  {
    title: "Exponential rate from 12, 60% censored",
    model: "y ~ exponential(rate) censored right when y >= 0.5",
    data: { y: spaced(12) },
    at: { rate: 1 },
    target: "rate",
  },
  {
    title: "Probit slope beside 10 strata of 2 × 5",
    model: "k ~ binomial(5, pnorm(a[g] + b * x))",
    data: {
      g: spaced(20).map((_, i) => i >> 1),
      x: spaced(20).map((_, i) => i % 2),
      k: spaced(20).map((_, i) => 2 + (i % 2)),
    },
    at: { b: 0.5 },
    target: "b",
  },
  {
    title: "Zero-inflated Poisson mean from 20",
    model: "y ~ zero_inflated(w, poisson(m)); report average = (1 - w) * m",
    data: { y: spaced(20).map((_, i) => (i % 3 ? 2 + (i % 4) : 0)) },
    at: { w: 0.3, m: 4 },
    target: "average",
  },
  {
    title: "Group-level slope from 8 groups of 4",
    model: "random u[g] ~ normal(0, tau); y ~ normal(a + b * (g > 3) + u[g], sigma)",
    data: { g: spaced(32).map((_, i) => i >> 2), y: spaced(32).map((x) => Math.sin(40 * x) + Math.cos(3 * x)) },
    at: { a: 0, b: 1, tau: 1, sigma: 1 },
    target: "b",
  },
  {
    title: "Robust Poisson slope from 25",
    model: "y ~ poisson(exp(a + b * x))",
    options: { vcov: "robust" },
    data: { x: spaced(25), y: spaced(25).map((_, i) => 1 + (i % 4) + (i >> 3)) },
    at: { a: 0.5, b: 0.5 },
    target: "b",
  },
  {
    title: "Difference of 2 arms of 4 subjects, AR(1)",
    model: "y ~ normal(a + b * arm + c * t, s) correlated rho^abs(t - other(t)) within id",
    data: visits(8, () => 5),
    at: { s: 1, rho: 0.6 },
    target: "b",
  },
  {
    title: "AR(1) correlation from 8 subjects of 5",
    model: "y ~ normal(a + b * arm + c * t, s) correlated rho^abs(t - other(t)) within id",
    data: visits(8, () => 5),
    at: { s: 1, rho: 0.6 },
    target: "rho",
  },
  {
    title: "Last visit, unstructured, 12 of 20 stay",
    model: "y ~ normal(a[t] + b[t] * arm, s[t]) correlated r[t, other(t)] within id",
    data: visits(20, (id) => (id < 12 ? 4 : id < 16 ? 3 : 2)),
    at: {
      "s[1]": 1,
      "s[2]": 1.2,
      "s[3]": 1.5,
      "s[4]": 2,
      "r[1,2]": 0.6,
      "r[1,3]": 0.5,
      "r[1,4]": 0.4,
      "r[2,3]": 0.7,
      "r[2,4]": 0.5,
      "r[3,4]": 0.7,
    },
    target: "b[4]",
  },
];

const percent = (share: number) => (100 * share).toFixed(1);
console.log("| Quantity | `delta-scaled` covers | `auto` covers | Below | Above | No interval |");
console.log("| --- | ---: | ---: | ---: | ---: | ---: |");
for (const [i, { title, model, data, options, at, target }] of studies.entries()) {
  const { rows } = coverage(fit(model, data, options), { samples, seed: i + 1, at, methods, targets: [target] });
  const [textbook, { coverage: covered, below, above, noInterval, se }] = rows;
  console.log(`| ${[title, ...[textbook.coverage, covered, below, above, noInterval].map(percent)].join(" | ")} |`);
  if (Math.abs(covered - 0.95) <= 0.01 + 2.5 * se) continue;
  console.error(`${title}: the default is outside 94 to 96% by more than Monte Carlo error`);
  process.exitCode = 1;
}
