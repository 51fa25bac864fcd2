import { describe, expect, test } from "vitest";
import { expectDerivatives } from "../../../../../test/support.ts";
import { uniforms } from "../../base/random.ts";
import { Watch } from "../../base/watch.ts";
import { fit } from "../../index.ts";
import { Conditioning } from "../../likelihood/conditioning.ts";
import { ModelCache } from "../../model/model-cache.ts";
import { Grouping } from "../grouping.ts";
import { Integrand } from "../integrand.ts";
import { jointOf } from "../joint.ts";
import { laplace } from "../laplace.ts";
import { ModeFinder } from "../mode.ts";
import { linearInMean, restrictedLikelihood } from "../reml.ts";
import { LinearMixedModel } from "./likelihood.ts";

function dataOf(rows) {
  const uniform = uniforms(5);
  const column = (value) => Array.from({ length: rows }, (_, row) => value(row));
  const among = (count) => column(() => Math.floor(count * uniform()));
  return {
    g: column((row) => Math.floor(row / 3)),
    visit: column((row) => row % 3),
    h: among(7),
    rival: among(40),
    left: among(260),
    right: among(260),
    x: column((row) => (row === 4 ? null : 2 * uniform() - 1)),
    year: column(() => 2000 + Math.floor(10 * uniform())),
    w: column((row) => row % 4),
    y: column(() => 0.5 + 3 * uniform()),
  };
}

/** The closed form, which may not fall back, and Laplace's formula over the rows, which is exact here and shares no sums with it. */
function bothWays(text, rows = 400) {
  const data = new ModelCache(text).bind(dataOf(rows), {}, new Watch({}));
  const conditioning = new Conditioning(data);
  const modesOf = (...flat) =>
    new ModeFinder(new Integrand(new Grouping(jointOf(data.model, conditioning, ...flat), data)));
  const modes = modesOf();
  const linear = LinearMixedModel.of(modes.integrand.grouping);
  const draw = uniforms(3);
  return {
    linear,
    coefficients: linearInMean(data.model),
    theta: Float64Array.from({ length: data.layout.size }, () => 0.4 + 0.4 * draw()),
    closed: (reml, accuracy) => linear.target(expect.unreachable, reml, accuracy),
    byRows: (reml) =>
      reml
        ? restrictedLikelihood(modesOf(linearInMean(data.model)), modes)
        : modes.targetOf(laplace(modes.integrand).jet),
  };
}

function expectSameJet(jet, expected, digits = 10) {
  const entries = ({ value, gradient, hessian }) => [value, ...gradient, ...hessian.toArrays().flat()];
  const wanted = entries(expected);
  const scale = Math.max(...wanted.map(Math.abs));
  for (const [i, entry] of entries(jet).entries()) expect(entry / scale).toBeCloseTo(wanted[i] / scale, digits);
}

const one = "random u[g] ~ normal(0, s)\n";
const two = "random u[g], v[g] ~ correlated(s, s2, r)\n";
const crossed = `random u[left] ~ normal(0, s)\nrandom v[right] ~ normal(0, s2)\nrandom t[h] ~ normal(0, s3)
y ~ normal(a + b * x + u[left] + v[right] + t[h] * x, sigma)`;

describe.each([
  ["an intercept, and groups that are alike", `${one}y ~ normal(a + b * x + u[g], sigma)`],
  ["slopes in groups that are alike", `${two}y ~ normal(a + u[g] + (b + v[g]) * visit, sigma)`],
  ["slopes in a column far from 0", `${two}y ~ normal(a + u[g] + (b + v[g]) * year, sigma)`],
  [
    "weights, an offset and rows left out",
    `${one}y ~ normal(a + x + u[g], sigma / sqrt(1 + visit)) weight w where h > 0`,
  ],
  ["a fixed factor and a logged response", `${one}y ~ lognormal(b[h] + c * x + u[g], exp(logsd))`],
  ["known sds, and a mean among the effects", "random u[g] ~ normal(mu, sqrt(v))\ny ~ normal(u[g], 1 + visit)"],
  ["an effect read by two columns", `${one}y ~ normal(a + u[g] - 0.5 * u[rival], sigma)`],
  ["one sd for two factors", `${one}random v[h] ~ normal(0, s)\ny ~ normal(a + u[g] + v[h], sigma)`],
  [
    "crossed slopes",
    `${two}random p[rival], q[rival] ~ correlated(s3, s4, r2)\ny ~ normal(a + u[g] + p[rival] + (v[g] + q[rival]) * x, sigma)`,
  ],
  ["a small factor beside two large ones", crossed, 4000],
])("a linear mixed model with %s", (_, text, rows) => {
  test("has the likelihood and the restricted likelihood of the general method", () => {
    const { linear, coefficients, closed, byRows, theta } = bothWays(text, rows);
    expect(linear.canIntegrate(coefficients)).toBe(true);
    for (const reml of [false, true]) expectSameJet(closed(reml)(theta, 2), byRows(reml)(theta, 2));
  });
});

test.each([false, true])(
  "the profile over the coefficients and the scale has the derivatives of differences (REML: %s)",
  (reml) => {
    const { linear, theta } = bothWays(
      `${one}random v[h] ~ normal(0, s2)\ny ~ normal(a + b * x + u[g] + v[h] * x, sigma)`,
    );
    expectDerivatives((at, order) => linear.profiled(at, order, reml).jet, theta);
  },
);

test("a coefficient may be any function of the parameters, but is then not integrated out", () => {
  const { linear, coefficients, closed, byRows, theta } = bothWays(
    `${one}y ~ normal(a + exp(a * b) * x + b * u[g], sigma)`,
  );
  expect(linear.canIntegrate(coefficients)).toBe(false);
  expectSameJet(closed(false)(theta, 2), byRows(false)(theta, 2));
});

test.each([
  "y ~ normal(a + exp(u[g]), sigma)",
  "y ~ normal(a + u[g], exp(c * x))",
  "y ~ normal(exp(b * x) + u[g], sigma)",
  "y ~ normal(a + u[g], sigma) censored right when h == 0",
  "y ~ student_t(4, a + u[g], sigma)",
])("%s has no closed form", (statement) => expect(bothWays(one + statement).linear).toBeUndefined());

test("a Taylor series stands in for the large factors only as far as the caller allows", () => {
  const { closed, byRows, theta } = bothWays(crossed, 4000);
  const exact = byRows(false);
  closed(false)(theta, 2);
  const [near, far] = [5e-7, 5e-3].map((step) => theta.with(0, theta[0] * (1 + step)).with(2, 2 * theta[2]));
  expect(closed(false)(near, 1).gradient[0]).toBeCloseTo(exact(near, 1).gradient[0], 8);
  expect(closed(false, { isForProfile: true, isRough: true })(far, 0).value).toBeCloseTo(exact(far, 0).value, 3);
  expectSameJet(closed(false)(far, 2), exact(far, 2));
});

// In a balanced one-way layout, the estimates come from the mean squares between and within the groups.
test.each([1, 30, 1e4])("groups that differ by %d times the noise keep the estimates' digits", (spread) => {
  const g = Array.from({ length: 6000 }, (_, row) => Math.floor(row / 3));
  const y = g.map((group, row) => (group % 2 ? spread : -spread) + (row % 3) - 1);
  const { estimates } = fit(`${one}y ~ normal(a + u[g], sigma)`, { g, y }, { method: "delta" });
  const estimateOf = (wanted) => estimates.find(({ name }) => name === wanted).estimate;
  expect(estimateOf("sigma")).toBeCloseTo(1, 8);
  expect(estimateOf("s") / Math.sqrt(spread ** 2 - 1 / 3)).toBeCloseTo(1, 7);
});
