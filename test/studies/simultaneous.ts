// The table of joint coverage in docs/many-fits.md. An argument sets the number of samples, which is 2,000 by default.
import { compile, type FitOptions, simulate } from "thetahat";

const samples = Number(process.argv[2] ?? 2000);
/** Only the design matters, since every sample is drawn at the stated values. */
const design = (rows: number, groups: number, units = 1, y = (i: number) => 1 + ((i * i) % 7)) =>
  Array.from({ length: rows }, (_, i) => ({ g: i % groups, id: i % units, x: 2 ** ((i % groups) - 2), y: y(i) }));
const byLevel = (name: string, values: number[]) => Object.fromEntries(values.map((x, g) => [`${name}[${g}]`, x]));
const pairs = (groups: number): [string, number][] =>
  Array.from({ length: groups }, (_, i) =>
    Array.from({ length: i }, (_, j): [string, number] => [`m[${i}] - m[${j}]`, 0]),
  ).flat();

interface Study {
  title: string;
  model: string;
  data: Record<string, number>[];
  at: Record<string, number>;
  /** Each with its true value. */
  reports: [string, number][];
  options?: FitOptions;
}

const studies: Study[] = [
  {
    title: "Pairs of 4 normal means, from 11 rows",
    model: "y ~ normal(m[g], s)",
    data: design(11, 4),
    at: byLevel("m", [0, 0, 0, 0]),
    reports: pairs(4),
  },
  {
    title: "The same with unequal variances, from 24",
    model: "y ~ normal(m[g], s[g])",
    data: design(24, 4),
    at: { ...byLevel("m", [0, 0, 0, 0]), ...byLevel("s", [1, 2, 3, 4]) },
    reports: pairs(4),
  },
  {
    title: "Pairs of 4 Poisson rates, 12 events each",
    model: "y ~ poisson(4 * exp(m[g]))",
    data: design(12, 4),
    at: byLevel("m", [0, 0, 0, 0]),
    reports: pairs(4),
  },
  {
    title: "Pairs of 4 log odds, 20 rows each",
    model: "y ~ bernoulli(invlogit(m[g]))",
    data: design(80, 4, 1, (i) => +(i < 40)),
    at: byLevel("m", [-0.4, -0.4, -0.4, -0.4]),
    reports: pairs(4),
  },
  {
    title: "5 points of a Michaelis–Menten curve, from 10",
    model: "y ~ normal(v * x / (k + x), s)",
    data: design(10, 5, 1, (i) => 2 + (i % 5) + i / 20),
    at: { v: 10, k: 1, s: 0.6 },
    reports: [0.2, 0.5, 1, 2, 8].map((x) => [`v * ${x} / (k + ${x})`, (10 * x) / (1 + x)]),
  },
  {
    title: "3 Weibull quantiles, from 12",
    model: "y ~ weibull(k, s)",
    data: design(12, 1),
    at: { k: 2, s: 1 },
    reports: [0.1, 0.5, 0.9].map((p) => [`quantile(weibull(k, s), ${p})`, Math.sqrt(-Math.log1p(-p))]),
  },
  {
    title: "Pairs of 3 arms of 3 subjects, random intercept",
    model: "random u[id] ~ normal(0, tau); y ~ normal(m[g] + u[id], s)",
    data: design(36, 3, 9),
    at: { ...byLevel("m", [0, 0, 0]), tau: 1, s: 1 },
    reports: pairs(3),
  },
  {
    title: "Pairs of 4 arms of 5 clusters, sandwich",
    model: "y ~ normal(m[g], s)",
    data: design(80, 4, 20),
    at: byLevel("m", [0, 0, 0, 0]),
    reports: pairs(4),
    options: { cluster: "id" },
  },
];

console.log("| Reports | Each at 95% | Simultaneous |\n| --- | ---: | ---: |");
for (const { title, model, data, at, reports, options } of studies) {
  const text = [model, ...reports.map(([formula], i) => `report r${i} = ${formula}`)].join("\n");
  const compiled = compile(text, { ...options, only: reports.map((_, i) => `r${i}`), keepSummaryRows: true });
  const source = compiled.fit(data);
  const covered = [0, 0];
  for (let seed = 1; seed <= samples; seed++) {
    const sample = simulate(source, { at, seed });
    for (const [k, simultaneous] of [false, true].entries()) {
      const { estimates } = compiled.fit(sample, { simultaneous });
      covered[k] += +estimates.every(
        ({ lower, upper }, i) => (lower ?? Infinity) <= reports[i][1] && reports[i][1] <= (upper ?? -Infinity),
      );
    }
  }
  console.log(`| ${[title, ...covered.map((count) => ((100 * count) / samples).toFixed(1))].join(" | ")} |`);
}
