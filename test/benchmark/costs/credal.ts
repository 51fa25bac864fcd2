/** What a credal fit costs in ordinary fits, how that grows with the rows, and what a path costs in single fits. */
import { type CredalOptions, credal, fit } from "thetahat";
import { column, seededDraws } from "../../inference/credal/data.ts";
import type { Ratio } from "./timing.ts";

const names = ["x1", "x2", "x3", "x4", "x5"];
const predictor = `a + ${names.map((name, j) => `b${j + 1} * ${name}`).join(" + ")}`;
const models = { normal: `y ~ normal(${predictor}, sigma)`, Poisson: `y ~ poisson(exp(${predictor}))` };

/** Each unit's intercept is uniform over a width of 1. */
function dataFor(family: keyof typeof models, rows: number, units = rows): Record<string, Float64Array> {
  const { uniform, normal, poisson } = seededDraws(rows + units);
  const intercepts = column(units, () => 0.5 + uniform());
  const g = column(rows, (row) => (units === rows ? row : Math.floor(units * uniform())));
  const xs = names.map(() => column(rows, normal));
  const y = column(rows, (row) => {
    const eta = xs.reduce((sum, x, j) => sum + (j % 2 ? -0.1 : 0.2) * x[row], intercepts[g[row]]);
    return family === "normal" ? eta + normal() : poisson(Math.exp(eta));
  });
  return { y, g, ...Object.fromEntries(names.map((name, j) => [name, xs[j]])) };
}

/** The best of five rounds, in each of which every job runs once, from the model's text. */
function bestTimes(...jobs: (() => unknown)[]): number[] {
  const best = jobs.map(() => Infinity);
  for (let round = 0; round < 5; round++) {
    jobs.forEach((job, j) => {
      const start = performance.now();
      job();
      best[j] = Math.min(best[j], performance.now() - start);
    });
  }
  return best;
}

export function credalRatios(): Ratio[] {
  return (["normal", "Poisson"] as const).flatMap((family) => {
    const model = models[family];
    const [large, small, grouped] = [dataFor(family, 1e6), dataFor(family, 1e5), dataFor(family, 1e5, 5000)];
    const run = (data: typeof large, options: Partial<CredalOptions>) => () => {
      const result = credal(model, data, { vary: "a", ...options });
      if (options.width === undefined ? result.path.points.length !== 50 : result.logLik === null)
        throw new Error(`the ${family} benchmark found no answer`);
    };
    const [ordinary, single, tenth, path] = bestTimes(
      () => fit(model, large),
      run(large, { width: 1 }),
      run(small, { width: 1 }),
      run(large, {}),
    );
    const [ordinaryOfGroups, groups, groupsPath] = bestTimes(
      () => fit(model, grouped),
      run(grouped, { width: 1, by: "g" }),
      run(grouped, { by: "g" }),
    );
    return [
      { name: `credal ${family}, 1,000,000 rows, in ordinary fits`, ratio: single / ordinary },
      { name: `credal ${family}, 5,000 groups, in ordinary fits`, ratio: groups / ordinaryOfGroups },
      { name: `credal ${family}, ten times the rows`, ratio: single / tenth },
      {
        name: `credal ${family}, a path of 50 widths on 1,000,000 rows, in single fits`,
        ratio: path / single,
      },
      {
        name: `credal ${family}, a path of 50 widths on 5,000 groups, in single fits`,
        ratio: groupsPath / groups,
      },
    ];
  });
}
