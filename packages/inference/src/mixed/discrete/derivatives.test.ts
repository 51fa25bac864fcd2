import { describe, expect, test } from "vitest";
import { expectDerivatives } from "../../../../../test/support.ts";
import { uniforms } from "../../base/random.ts";
import { Watch } from "../../base/watch.ts";
import { ModelCache } from "../../model/model-cache.ts";
import { summedLikelihood } from "./likelihood.ts";

const uniform = uniforms(5);
const column = (value) => Array.from({ length: 48 }, (_, row) => value(row));
const data = {
  g: column((row) => row % 12),
  h: column((row) => row % 3),
  item: column((row) => Math.floor(row / 12)),
  x: column(() => 2 * uniform() - 1),
  k: column((row) => Math.floor(uniform() * (row % 6))),
  w: column((row) => 1 + (row % 2)),
};

const counted = "k ~ binomial(N[g], invlogit(c + d * x))";
const rare = (scale) => `k ~ binomial(N[g], invlogit(c + d * x) / ${scale})`;
const models = [
  ["occupancy", "random z[g] ~ bernoulli(psi[h]); (k > 0) ~ bernoulli(z[g] * invlogit(c + d * x)) weight w"],
  ["a power series", `random N[g] ~ zero_inflated(q, poisson(exp(a + h))); ${counted}`],
  ["a bounded count", `random N[g] ~ binomial(70 + h, q / 9); ${counted}`],
  ["a negative binomial", `random N[g] ~ negbinomial(exp(1 + a), size); ${counted}`],
  ["graded nodes", `random N[g] ~ negbinomial(exp(7 + a), size); ${rare(500)}`],
  ["moving nodes", `random N[g] ~ zero_inflated(q, poisson(exp(25 + a))); ${rare(3e10)}`],
  ["a mixture of counts", `random N[g] ~ mixture(q, poisson(exp(a)), poisson(exp(5 + b))); ${rare(20)}`],
  ["classes by item", "random c[g] ~ ordinal(0, -e, f); k ~ poisson(if(c[g] == 1, m[item], c[g] * n[item]))"],
  ["nested effects", `random z[h] ~ categorical(0, e); random N[g] ~ poisson(exp(a * z[h])); ${counted}`],
  ["a normal effect outside", `random u[h] ~ normal(0, s); random N[g] ~ poisson(exp(a + u[h])); ${counted}`],
  [
    "a gamma effect inside",
    "random z[g] ~ bernoulli(q); random u[g] ~ gamma(3 / v, 3 / v); k ~ poisson(u[g] * (a + z[g]))",
  ],
  [
    "rows in no group",
    `random N[g] ~ poisson(exp(a)); ${counted} where item > 0; x ~ normal(c, exp(d)) where item == 0`,
  ],
];

describe.each(models)("the summed likelihood with %s", (_, text) => {
  const likelihood = summedLikelihood(new ModelCache(text).bind(data, {}, new Watch({})), {});
  const { evaluate, lower } = likelihood.objective;

  test.each([1, 2])("has the gradient and Hessian that differences give, with seed %i", (seed) => {
    const draw = uniforms(seed);
    const theta = lower.map(() => 0.2 + 0.6 * draw());
    const { value, gradient } = expectDerivatives(evaluate, theta);
    const total = (values) => values.reduce((sum, x) => sum + x);
    const groups = likelihood.units.terms(theta);
    expect(total(groups.values())).toBeCloseTo(value, 9);
    for (const [i, scores] of groups.scores().entries()) expect(total(scores)).toBeCloseTo(gradient[i], 8);
  });
});
