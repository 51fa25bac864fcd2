// The table of coverage in docs/many-fits.md, where two large factors are crossed. An argument sets the number of samples.
import { compile, simulate } from "thetahat";
import { uniforms } from "../../packages/inference/src/base/random.ts";

const samples = Number(process.argv[2] ?? 150);
const [FIRST, SECOND, ROWS_A_LEVEL] = [1000, 150, 8];
/** How many levels of each factor, and contrasts of them, a sample gives limits for. */
const ASKED = 5;

const random = uniforms(1);
const column = (length: number, cell: (i: number) => number): number[] => Array.from({ length }, (_, i) => cell(i));
const a = column(FIRST, () => 2 * random() - 1);
const c = column(SECOND, (level) => level && 2 * random() - 1);
const rows = FIRST * ROWS_A_LEVEL;
const data = {
  g: column(rows, (i) => i % FIRST),
  h: column(rows, () => Math.floor(SECOND * random())),
  x: column(rows, () => 3 * random() - 1.5),
  y: column(rows, () => +(random() < 0.5)),
};
const named = (name: string, values: number[]) => values.map((value, level) => [`${name}[${level}]`, value]);
const truth = { ...Object.fromEntries([...named("a", a), ...named("c", c).slice(1)]), b: 0.5 };

const studies = [
  { title: "Normal", response: "normal(m, s)", at: { s: 1 } },
  { title: "Poisson", response: "poisson(exp(m))" },
  { title: "Binary", response: "bernoulli(invlogit(m))" },
];

/** For each column of the table, some targets with their true values. */
function targets(): [string, number][][] {
  const some = (name: string, values: number[]): [string, number][][] => {
    const starts = column(ASKED, () => 1 + Math.floor((values.length - 2) * random()));
    return [
      starts.map((i) => [`${name}[${i}]`, values[i]]),
      starts.map((i) => [`${name}[${i}] - ${name}[${i + 1}]`, values[i] - values[i + 1]]),
    ];
  };
  return [[["b", truth.b]], ...some("a", a), ...some("c", c)];
}

console.log("| Response | `b` | `a[i]` | `a[i] - a[j]` | `c[i]` | `c[i] - c[j]` |\n| --- |", "---: | ".repeat(5));
for (const { title, response, at } of studies) {
  const model = `param a[g], c[h] base 0, b${at ? ", s" : ""}; m = a[g] + c[h] + b * x; y ~ ${response}`;
  const compiled = compile(model, { only: ["b"] });
  const source = compiled.fit(data);
  const shares = column(5, () => 0);
  for (let seed = 1; seed <= samples; seed++) {
    const result = compiled.fit(simulate(source, { at: { ...truth, ...at }, seed }));
    for (const [k, asked] of targets().entries()) {
      for (const [target, value] of asked) {
        const { lower, upper } = result.interval(target);
        if ((lower ?? Infinity) <= value && value <= (upper ?? -Infinity)) shares[k] += 100 / asked.length / samples;
      }
    }
  }
  console.log(`| ${[title, ...shares.map((share) => share.toFixed(1))].join(" | ")} |`);
}
