/**
 * Reproduces the simulated figures of docs/credal.md: how the interval behaves as units are added, and what
 * cross-validation chooses. Run it after a build: npx tsx test/studies/credal.ts [SAMPLES]
 */
import { type CredalOptions, credal } from "thetahat";
import { column, seededDraws } from "../inference/credal/data.ts";

type Draws = ReturnType<typeof seededDraws>;

const samples = Number(process.argv[2] ?? 200);
let failures = 0;

function report(label: string, found: number, expected: number, allowed: number): void {
  const passes = Math.abs(found - expected) <= allowed;
  if (!passes) failures++;
  console.log(`${label.padEnd(62)}${found.toFixed(3).padStart(8)}  expected ${expected}${passes ? "" : "  MISSED"}`);
}

function intervalOf(y: Float64Array, width: number): [number, number] {
  const [{ lower, upper }] = credal("y ~ normal(mu, 1)", { y }, { vary: "mu", width }).estimates;
  return [lower as number, upper as number];
}

const trials = 10 * samples;
for (const [rows, expected] of [
  [10, 0.25],
  [100, 0.68],
  [1000, 0.999],
]) {
  const { normal } = seededDraws(rows);
  const covers = Array.from({ length: trials }, () => intervalOf(column(rows, normal), 0.2)).filter(
    ([lower, upper]) => lower <= 0 && upper >= 0,
  );
  const allowed = 0.005 + 3 * Math.sqrt((expected * (1 - expected)) / trials);
  report(`${rows} standard normal rows, width 0.2: share that hold 0`, covers.length / trials, expected, allowed);
}

const { normal } = seededDraws(1);
const [lower, upper] = intervalOf(
  column(1e6, (row) => (row % 10 ? 0 : 3) + normal()),
  3,
);
report("90% of means at 0 and 10% at 3, width 3: lower end", lower, -0.84, 0.015);
report("90% of means at 0 and 10% at 3, width 3: upper end", upper, 2.16, 0.015);

/** A unit's offset, as a share of the true width. */
const spreads: Record<string, (draws: Draws) => number> = {
  homogeneous: () => 0,
  "two-point": ({ uniform }) => (uniform() < 0.5 ? -0.5 : 0.5),
  uniform: ({ uniform }) => uniform() - 0.5,
  normal: (draws) => draws.normal() / 4,
};

const designs = [
  {
    name: "100 normal rows",
    model: "y ~ normal(a, 1)",
    units: 100,
    size: 1,
    width: 4,
    expected: [0.54, 4.8, 3.2, 2.7],
  },
  {
    name: "30 groups of 5",
    model: "y ~ normal(a, sigma)",
    units: 30,
    size: 5,
    width: 2,
    expected: [0.89, 2.3, 1.45, 1.15],
  },
  {
    name: "100 Poisson rows",
    model: "y ~ poisson(exp(a))",
    units: 100,
    size: 1,
    width: 1.5,
    expected: [0.54, 1.9, 1.1, 1.0],
  },
];

for (const [d, { name, model, units, size, width, expected }] of designs.entries()) {
  for (const [s, [spread, offsetOf]] of Object.entries(spreads).entries()) {
    const draws = seededDraws(100 + 10 * d + s);
    const options: CredalOptions = { vary: "a", width: "cv", by: size > 1 ? "g" : undefined };
    const chosen = column(samples, () => {
      const offsets = column(units, () => width * offsetOf(draws));
      const g = column(units * size, (row) => Math.floor(row / size));
      const y = g.map((unit) =>
        model.includes("poisson") ? draws.poisson(5 * Math.exp(offsets[unit])) : offsets[unit] + draws.normal(),
      );
      return credal(model, { y, g }, options).width as number;
    }).sort();
    const median = (chosen[Math.floor((samples - 1) / 2)] + chosen[Math.floor(samples / 2)]) / 2;
    if (s === 0)
      report(`${name}, ${spread}: share of width 0`, chosen.filter((x) => x === 0).length / samples, expected[s], 0.15);
    else report(`${name}, ${spread}: median width`, median, expected[s], 0.15 * expected[s]);
  }
}
process.exitCode = failures ? 1 : 0;
