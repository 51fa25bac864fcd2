// The coverage table of docs/intervals.md. An argument sets the number of samples, which is 10,000 by default.
import { coverage, fit } from "thetahat";

const samples = Number(process.argv[2] ?? 10_000);
const methods = ["delta", "auto", "profile", "rstar"] as const;
/** Only the design matters, since every sample is drawn at the stated values. */
const spaced = (count: number) => Array.from({ length: count }, (_, i) => (i + 1) / 10);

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
    empirical: true,
  },
  {
    title: "LD50 from 5 doses of 8",
    model: "dead ~ binomial(8, invlogit(a + b * dose))",
    data: { dose: [-2, -1, 0, 1, 2], dead: [1, 3, 3, 6, 7] },
    at: { a: 0.3, b: 1 },
    target: "-a / b",
    empirical: true,
  },
  {
    title: "Exponential rate from 12, 60% censored",
    model: "y ~ exponential(rate) censored right when y >= 0.5",
    data: { y: spaced(12) },
    at: { rate: 1 },
    target: "rate",
    empirical: true,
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
    empirical: true,
  },
  {
    title: "Zero-inflated Poisson mean from 20",
    model: "y ~ zero_inflated(w, poisson(m)); report average = (1 - w) * m",
    data: { y: spaced(20).map((_, i) => (i % 3 ? 2 + (i % 4) : 0)) },
    at: { w: 0.3, m: 4 },
    target: "average",
    empirical: true,
  },
];

const percent = (share: number, digits = 1) => (100 * share).toFixed(digits);
console.log("| Quantity | Method | Covers % | Below % | Above % | No interval % | Fell back % |");
console.log("| --- | --- | ---: | ---: | ---: | ---: | ---: |");
for (const [i, { title, model, data, at, target, empirical }] of studies.entries()) {
  const { rows } = coverage(fit(model, data), { samples, seed: i + 1, at, methods, targets: [target] });
  for (const [k, row] of rows.entries()) {
    const shares = [row.coverage, row.below, row.above].map((share) => percent(share));
    const failures = [row.noInterval, row.fellBack].map((share) => percent(share, 2));
    console.log(`| ${[k ? "" : title, `\`${row.method}\``, ...shares, ...failures].join(" | ")} |`);
  }
  const [delta, rstar] = [rows[0], rows[3]].map((row) => Math.abs(row.coverage - 0.95));
  const holds = empirical ? rstar < delta || rstar <= 0.01 : rstar <= 0.015 && rows[3].fellBack < 0.01;
  if (holds) continue;
  console.error(`${title}: rstar misses its target`);
  process.exitCode = 1;
}
