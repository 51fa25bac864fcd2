import fc from "fast-check";
import { expect, test } from "vitest";
import { uniforms } from "../../../packages/inference/src/base/random.ts";
import { Watch } from "../../../packages/inference/src/base/watch.ts";
import { correlatedLikelihood } from "../../../packages/inference/src/correlated/likelihood.ts";
import { ModelCache } from "../../../packages/inference/src/model/model-cache.ts";

const means = [
  "a + b * x",
  "a * x + c[arm] + b * t",
  "a + b * exp(-k * t)",
  "a + u[id] + (b + v[id]) * t; random u[id], v[id] ~ correlated(su, sv, r)",
  "a + b * x + u[site]; random u[site] ~ normal(0, tau)",
  "a + b * (exp(k * x) - mean(exp(k * x)))",
];
const sds = ["s", "sd[t]", "s * exp(h * x)", "s * sqrt(1 + (a / 10)^2)"];
const correlations = [
  "rho",
  "rho^abs(t - other(t))",
  "p[t, other(t)]",
  "p[abs(t - other(t))]",
  "share * exp(-abs(x - other(x)) / width)",
];

/** Enough groups of each pattern that a linear mean's are compressed, or else one long group. */
function sample(seed, [groups, size]) {
  const uniform = uniforms(seed);
  const rows = [];
  for (let id = 0; id < groups; id++) {
    const [own, slope] = [uniform(), uniform()];
    for (let t = 0; t < size; t++) {
      const x = uniform();
      const y = 1 + 3 * Math.exp(-t) + x + own + slope * t + uniform();
      if (uniform() > 0.1) rows.push({ id, t, x, y, arm: id % 2, site: id >> 1 });
    }
  }
  return rows;
}

test.each([
  { shape: [60, 3], means, sds, correlations },
  { shape: [1, 30], means: [means[0], means[2]], sds: sds.slice(2), correlations: correlations.slice(-1) },
])(
  "the derivatives agree with differences, by ML and by REML, in groups of $shape",
  ({ shape, means, sds, correlations }) => {
    const pick = (list) => fc.constantFrom(...list);
    const property = fc.property(
      pick(means),
      pick(sds),
      pick(correlations),
      fc.boolean(),
      fc.nat(999),
      (mean, sd, correlation, reml, seed) => {
        const [formula, ...rest] = mean.split(";");
        const text = [`y ~ normal(${formula}, ${sd}) correlated ${correlation} within id`, ...rest].join(";");
        const data = new ModelCache(text).bind(sample(seed, shape), {}, new Watch({}));
        const { objective, search } = correlatedLikelihood(data, { reml });
        const theta = search.start(0).map((x, i) => x * (1 + 0.01 * Math.sin(i + 1)));
        // What an evaluation keeps must not spoil the next, whether that moves the mean or the covariances.
        objective.evaluate(theta.with(seed % theta.length, 0.9 * theta[seed % theta.length]), 2);
        const { gradient, hessian } = objective.evaluate(theta, 2);
        for (const [i, x] of theta.entries()) {
          const scale = (k) => Math.sqrt(Math.abs(hessian.diagonal(k))) + Math.abs(gradient[k]) + 1;
          const step = 1e-4 / scale(i);
          const [up, down] = [step, -step].map((h) => objective.evaluate(theta.with(i, x + h), 1));
          expect(Math.abs((up.value - down.value) / (2 * step) - gradient[i]) / scale(i)).toBeLessThan(1e-6);
          for (const j of theta.keys()) {
            const difference = (up.gradient[j] - down.gradient[j]) / (2 * step);
            expect(Math.abs(difference - hessian.get(i, j)) / (scale(i) * scale(j))).toBeLessThan(1e-6);
          }
        }
      },
    );
    fc.assert(property, { seed: 1, numRuns: 30, endOnFailure: true });
  },
);
