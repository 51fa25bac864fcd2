// The coverage table for discrete effects in docs/dependent-rows.md. An argument sets the number of samples, which is 1,000 by default.
import { coverage, fit } from "thetahat";

const samples = Number(process.argv[2] ?? 1000);

/** Each group has an `x`, and each row a `w`. Only the design matters, since every sample is drawn anew. */
const design = (groups: number, size: number) =>
  Array.from({ length: groups * size }, (_, i) => {
    const g = Math.floor(i / size);
    return { g, x: 1.4 * Math.sin(g * g), w: 1.4 * Math.cos(i * i), y: +(g % 3 > 0 && Math.sin(7 * i) > 0) };
  });

const studies = [
  {
    title: "Occupancy, 30 sites of 4 visits",
    model: "random z[g] ~ bernoulli(psi); y ~ bernoulli(z[g] * p)",
    data: design(30, 4),
    at: { psi: 0.6, p: 0.4 },
  },
  {
    title: "Occupancy with covariates, 50 sites of 4 visits",
    model: "random z[g] ~ bernoulli(invlogit(a + b * x)); y ~ bernoulli(z[g] * invlogit(c + d * w))",
    data: design(50, 4),
    at: { a: 0.3, b: 0.8, c: 0, d: 0.6 },
  },
  {
    title: "N-mixture, 30 sites of 4 visits",
    model: "random N[g] ~ poisson(exp(a + b * x)); y ~ binomial(N[g], p)",
    data: design(30, 4),
    at: { a: 1.2, b: 0.5, p: 0.5 },
  },
  {
    title: "Royle–Nichols, 50 sites of 5 visits",
    model: "random N[g] ~ poisson(m); y ~ bernoulli(1 - (1 - invlogit(c))^N[g])",
    data: design(50, 5),
    at: { m: 1.2, c: -0.5 },
  },
];

console.log("| Study | Coverage of each parameter |");
console.log("| --- | --- |");
for (const [i, { title, model, data, at }] of studies.entries()) {
  const { rows } = coverage(fit(model, data), { samples, seed: i + 1, at, methods: ["auto"] });
  console.log(`| ${title} | ${rows.map((row) => (100 * row.coverage).toFixed(1)).join(", ")} |`);
}
