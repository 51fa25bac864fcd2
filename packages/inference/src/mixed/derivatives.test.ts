import { describe, expect, test } from "vitest";
import { expectDerivatives } from "../../../../test/support.ts";
import { uniforms } from "../base/random.ts";
import { Watch } from "../base/watch.ts";

import { ModelCache } from "../model/model-cache.ts";
import { marginalLikelihood } from "./likelihood.ts";

const uniform = uniforms(11);
const column = (value) => Array.from({ length: 90 }, (_, row) => value(row));
const data = {
  g: column((row) => row % 15),
  h: column(() => Math.floor(6 * uniform())),
  rival: column(() => Math.floor(17 * uniform())),
  arm: column((row) => (row % 15 < 7 ? "a" : "b")),
  x: column(() => 2 * uniform() - 1),
  k: column((row) => Math.floor(uniform() * (2 + (row % 5)))),
  t: column((row) => 0.2 + uniform() * (1 + (row % 3))),
  w: column((row) => 1 + (row % 4)),
};

const one = "random u[g] ~ normal(0, s)\n";
const two = "random u[g], v[g] ~ correlated(s, s2, r)\n";
const counts = "k ~ negbinomial(exp(a + b * x + u[g]), size)";
const slopes = "k ~ poisson(exp(a + u[g] + (b + v[g]) * x))";
const models = [
  ["Laplace", one + counts, { nodes: 1 }],
  ["two nodes", one + counts, { nodes: 2 }],
  ["the default nodes", one + counts, {}],
  ["correlated effects by Laplace", two + slopes, { nodes: 1 }],
  ["correlated effects by two nodes", two + slopes, { nodes: 2 }],
  [
    "three effects by two nodes",
    `${two}random z[g] ~ normal(0, s3)\nk ~ poisson(exp(a + u[g] + v[g] * x + z[g] * t))`,
    { nodes: 2 },
  ],
  ["crossed effects", `${one}random v[h] ~ normal(0, s2)\n${slopes.replace("v[g]", "v[h]")} weight w`, {}],
  ["an effect read by two columns", `${one}k ~ poisson(exp(a + u[g] - 0.5 * u[rival]))`, {}],
  ["a fixed factor, and sds by arm", "random u[g] ~ normal(0, s[arm])\nk ~ poisson(exp(b[h] + u[g]))", { nodes: 3 }],
  ["an aggregate of parameters", `${one}k ~ poisson(exp(a + u[g] + exp(b * x) / mean(exp(b * x))))`, { nodes: 3 }],
  ["gamma effects", "random u[g] ~ gamma(c, c)\nk ~ poisson(exp(a + b * x) * u[g])", { nodes: 3 }],
  ["beta effects", "random u[g] ~ beta(c, d)\nk ~ binomial(9, u[g])", { nodes: 3 }],
  ["t effects", `random u[g] ~ student_t(3 + exp(df), 0, s)\n${counts}`, { nodes: 3 }],
  [
    "effects with a kink",
    `distribution spike(y; b > 0) = -abs(y) / b - log(2 * b)\nrandom u[g] ~ spike(s)\n${counts}`,
    {},
  ],
  ["censored times", `${one}t ~ weibull(shape, exp(a + u[g])) censored right when k == 0 where x > -0.8`, { nodes: 4 }],
  ["REML", `${one}k ~ poisson(exp(a + b * x + u[g]))`, { reml: true }],
  ["a frailty in risk sets", `${two}t ~ cox(b[h] + u[g] + v[g] * x, arm) censored right when k == 0 weight w`, {}],
  ["sds by arm in risk sets", "random u[g] ~ normal(0, s[arm])\nt ~ cox(b * x + u[g])", {}],
  ["two columns in a group's sum", `${one}e = b * x + u[g] - u[rival]\nloglik e - log(sum(exp(e), h)) where k > 1`, {}],
  [
    "effects along a recursion",
    `${one}m = u[g] + tanh(c * lag(m, arm)) start mean(exp(c * x))\nk ~ poisson(exp(a + m))`,
    {},
  ],
  ["REML along a recursion", `${one}m = u[g] + c * lag(m) start 0\nt ~ normal(a + b * x + m, sigma)`, { reml: true }],
];

describe.each(models)("the marginal likelihood with %s", (_, text, options) => {
  const setUp = () => {
    const likelihood = marginalLikelihood(new ModelCache(text).bind(data, {}, new Watch({})), options);
    const draw = uniforms(3);
    return { likelihood, theta: likelihood.objective.lower.map(() => 0.4 + 0.4 * draw()) };
  };

  test("has the gradient and Hessian that differences give", () => {
    const { likelihood, theta } = setUp();
    const { evaluate } = likelihood.objective;
    const { gradient } = expectDerivatives(evaluate, theta);
    if (options.reml || /v\[h\]|rival/.test(text) || text.includes("where") || "why" in likelihood.units) return;
    // With all the groups in one of two clusters, Σ s sᵀ is the gradient's own outer product.
    const ofRow = new Int32Array(likelihood.data.frame.rows).fill(1);
    const products = likelihood.units.scoreProducts(theta, { column: "g", count: 2, ofRow });
    for (const [i, slope] of gradient.entries()) expect(products.get(i, 0)).toBeCloseTo(slope * gradient[0], 6);
  });
});
