// The coverage table of docs/random-effects.md. An argument sets the number of samples, which is 1,000 by default.
import { coverage, fit } from "thetahat";

const samples = Number(process.argv[2] ?? 1000);

/** Groups of the given sizes, with each row's place in its group. Only the design matters, since every sample is drawn anew. */
function groupsOf(sizes: number[]) {
  const places = sizes.flatMap((size, g) => Array.from({ length: size }, (_, t) => ({ g, t })));
  return places.map(({ g, t }, i) => {
    const wobble = Math.sin(i * i) + Math.cos(2 * g) * (1 + t / 3);
    return { g, t, y: 2 + t + wobble, count: Math.round(4 + wobble) };
  });
}
const equal = (groups: number, size: number) => groupsOf(new Array(groups).fill(size));
const intercepts = "random u[g] ~ normal(0, tau)";

const studies = [
  {
    title: "Normal, 6 unequal groups",
    model: `${intercepts}; y ~ normal(a + u[g], sigma)`,
    data: groupsOf([2, 3, 4, 6, 8, 12]),
    at: { a: 0, tau: 1, sigma: 1 },
    targets: [["a"], ["tau", "sigma"]],
  },
  {
    title: "Normal, 6 groups of 5, with an sd of 0.3 times the residual's",
    model: `${intercepts}; y ~ normal(a + u[g], sigma)`,
    data: equal(6, 5),
    at: { a: 0, tau: 0.3, sigma: 1 },
    targets: [["a"], ["tau"]],
  },
  {
    title: "Normal, 8 groups of 4, with the ICC",
    model: `${intercepts}; y ~ normal(a + b * (g > 3) + u[g], sigma)`,
    data: equal(8, 4),
    at: { a: 0, b: 1, tau: 1, sigma: 1 },
    targets: [["b"], ["tau", "tau^2 / (tau^2 + sigma^2)"]],
  },
  {
    title: "Meta-analysis of 7 studies",
    model: `${intercepts}; y ~ normal(a + u[g], 0.2 + g / 10)`,
    data: equal(7, 1),
    at: { a: 0, tau: 0.6 },
    targets: [["a"], ["tau"]],
  },
  {
    title: "Correlated intercepts and slopes, 8 subjects of 6",
    model: "random u[g], v[g] ~ correlated(su, sv, rho); y ~ normal(a + u[g] + (b + v[g]) * t, sigma)",
    data: equal(8, 6),
    at: { a: 0, b: 1, su: 1.5, sv: 0.6, rho: 0.3, sigma: 1 },
    targets: [
      ["a", "b"],
      ["sv", "rho"],
    ],
  },
  {
    title: "Split plot in 4 blocks",
    model: `${intercepts}; random v[plot] ~ normal(0, omega); y ~ normal(a + b * whole + c * sub + u[g] + v[plot], sigma)`,
    data: equal(4, 9).map((row) => {
      const whole = Math.floor(row.t / 3);
      return { ...row, whole, sub: row.t % 3, plot: 3 * row.g + whole };
    }),
    at: { a: 0, b: 1, c: 1, tau: 1, omega: 1, sigma: 1 },
    targets: [
      ["b", "c"],
      ["tau", "omega"],
    ],
  },
  {
    title: "Nonlinear growth, 8 subjects of 6",
    model: `${intercepts}; y ~ normal((a + u[g]) * (1 - exp(-k * (t + 1))), sigma)`,
    data: equal(8, 6),
    at: { a: 10, k: 0.5, tau: 1.5, sigma: 0.5 },
    targets: [["a", "k"], ["tau"]],
  },
  {
    title: "Binomial, 10 clusters of 20 trials",
    model: `${intercepts}; count ~ binomial(10, invlogit(a + b * (g > 4) + u[g]))`,
    data: equal(10, 2),
    at: { a: -0.5, b: 0.7, tau: 0.8 },
    targets: [["b"], ["tau"]],
  },
  {
    title: "Poisson, 8 groups of 4",
    model: `${intercepts}; count ~ poisson(exp(a + b * t + u[g]))`,
    data: equal(8, 4),
    at: { a: 1, b: 0.2, tau: 0.6 },
    targets: [["a", "b"], ["tau"]],
  },
];

console.log("| Study | Coefficients | Variances and correlations |");
console.log("| --- | --- | --- |");
for (const [i, { title, model, data, at, targets }] of studies.entries()) {
  const fitted = fit(model, data);
  const { rows } = coverage(fitted, { samples, seed: i + 1, at, methods: ["auto"], targets: targets.flat() });
  const shares = rows.map((row) => (100 * row.coverage).toFixed(1));
  const [{ length }] = targets;
  console.log(`| ${title} | ${shares.slice(0, length).join(", ")} | ${shares.slice(length).join(", ")} |`);
}
