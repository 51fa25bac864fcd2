import fc from "fast-check";
import { expect, test } from "vitest";
import { fit } from "../../delta-scaled.ts";
import r from "../../reference/core.json" with { type: "json" };
import { codesOf, expectFields, loadData, rowOf } from "../../support.ts";
import { seededDraws } from "../credal/data.ts";

const blanks = (result) => result.estimates.filter(({ estimate }) => estimate === null).map(({ name }) => name);
const cars = await loadData("cars");

test.each([
  ["y ~ bernoulli(invlogit(a + b * x))", { y: [0, 0, 1, 1], x: [1, 2, 3, 4] }, "no-maximum", ["a", "b"]],
  ["y ~ poisson(exp(b[g]))", { y: [0, 0, 3, 1], g: [1, 1, 2, 2] }, "no-maximum", ["b[1]"]],
  ["y ~ negbinomial(m, size)", { y: [2, 3, 2, 3, 1, 4] }, "no-maximum", ["size"]],
  ["y ~ weibull(k, s) censored right when y > 0", { y: [1, 2, 3] }, "no-maximum", ["k", "s"]],
  ["y ~ normal(a + b * x, s)", { y: [3, 5, 7, 9], x: [1, 2, 3, 4] }, "no-maximum", ["a", "b", "s"]],
  [
    "y ~ lognormal(a + b * x, k) censored right when y > 0",
    { y: [5, 5, 5, 5], x: [-2, -1, 1, 2] },
    "no-maximum",
    ["a", "b", "k"],
  ],
  ["y ~ gamma(k, r)", { y: [3, 3, 3] }, "no-maximum", ["k", "r"]],
  ["y ~ gamma(1 / v, 1 / (v * m))", { y: [7, 7, 7, 7, 7] }, "no-maximum", ["v", "m"]],
  ["y ~ beta(m * p, (1 - m) * p)", { y: [1e5 / (3 + 1e5), 1e5 / (3 + 1e5)] }, "no-maximum", ["m", "p"]],
  ["y ~ gamma(k, k / m)", { y: [0.3, 0.3, 0.3] }, "no-maximum", ["k", "m"]],
  ["y ~ gamma(k, k / exp(a[g]))", { y: [2, 2, 5, 5], g: [1, 1, 2, 2] }, "no-maximum", ["k", "a[1]", "a[2]"]],
  ["y ~ beta(a, b)", { y: [0.3, 0.3, 0.3] }, "no-maximum", ["a", "b"]],
  ["y ~ bernoulli(invlogit((x - m) / s))", { y: [0, 0, 0, 1, 1, 1], x: [1, 2, 3, 4, 5, 6] }, "no-maximum", ["m", "s"]],
  ["y ~ bernoulli(invlogit((x - m) / s))", { y: [0, 0, 0, 1, 1, 1], x: [1, 2, 3, 3, 5, 6] }, "no-maximum", ["s"]],
  ["loglik (dist - a)^2", cars, "no-maximum", ["a"]],
  ["loglik a * dist", cars, "no-maximum", ["a"]],
  ["param a > 0; loglik log(a)", {}, "no-maximum", ["a"]],
  ["dist ~ normal(a * b * speed, s); report ab = a * b", cars, "not-identified", ["a", "b"]],
  ["dist ~ normal(a * exp(b + c * speed), s); report k = a * exp(b)", cars, "not-identified", ["a", "b"]],
  [
    "dist ~ normal(a + b * speed + c * (2 * speed + 1), s); report k = b + 2 * c",
    cars,
    "not-identified",
    ["a", "b", "c"],
  ],
  ["param a, unused; dist ~ poisson(exp(a))", cars, "not-identified", ["unused"]],
  ["dist ~ normal(a + b * (speed > k), s)", cars, "not-converged", ["a", "b", "k", "s"]],
])("%s names its cause, and blanks only what it must", (model, data, code, names) => {
  const result = fit(model, data);
  expect(codesOf(result)).toContain(code);
  expect(blanks(result)).toEqual(names);
});

test("under quasi-separation the others keep R's values for the rows that are not separated", async () => {
  const result = fit("am ~ bernoulli(invlogit(a + b * wt + five * (gear == 5)))", await loadData("mtcars"));
  expectFields({ a: rowOf(result, "a"), b: rowOf(result, "b") }, r.separated);
});

test("along a curved ridge, a product has the interval of the model that is written with it", () => {
  for (const method of ["delta", "profile"]) {
    const { estimate, se, lower, upper } = fit("dist ~ normal(c * speed, s)", cars, { method }).estimates[0];
    expectFields(fit("dist ~ normal(a * b * speed, s)", cars).interval("a * b", { method }), {
      estimate,
      se,
      lower,
      upper,
    });
  }
});

test("the higher of two local maxima is found from a start on the lower, and both are reported", () => {
  const result = fit("param m start -10; y ~ cauchy(m, 1)", { y: [-10, -9.5, 9, 10.1, 10] });
  expect(result.estimates[0].estimate).toBeGreaterThan(9);
  expect(codesOf(result)).toContain("multiple-maxima");
});

test("the highest of many narrow local maxima is the one that a grid finds", () => {
  const samples = fc.array(
    fc.integer({ min: -800, max: 800 }).map((x) => x / 100),
    { minLength: 5, maxLength: 12 },
  );
  fc.assert(
    fc.property(samples, (y) => {
      const logLik = (a) => y.reduce((sum, x) => sum - Math.log(0.2 * Math.PI * (1 + ((x - a) / 0.2) ** 2)), 0);
      const highest = Math.max(...Array.from({ length: 1601 }, (_, i) => logLik(i / 100 - 8)));
      expect(fit("y ~ cauchy(a, 0.2)", { y }).logLik).toBeGreaterThan(highest - 1e-9);
    }),
    { seed: 2, numRuns: Number(process.env.RUNS ?? 40) },
  );
});

test("among equal maxima, the user's start decides", () => {
  const signs = [-1, 1].map((start) =>
    Math.sign(fit(`param b start ${start}; dist ~ poisson(b^2)`, cars).estimates[0].estimate),
  );
  expect(signs).toEqual([-1, 1]);
});

test("a narrow, curved ridge is an ordinary maximum", () => {
  // The last parameter's variance is 1, and along its profile the others follow exactly.
  const result = fit("loglik -(1e5 * (a - b^2))^2 / 2 - (b - 1)^2 / 2", {}, { method: "delta" });
  expectFields(
    result.estimates,
    [
      { estimate: 1, se: 2 },
      { estimate: 1, se: 1 },
    ],
    1e-4,
  );
});

test("a mixture's log odds do not cancel to a false maximum at infinity", () => {
  const data = { y: [-0.4, 0.3, 0.1, -0.2, 9.7, 10.1, 10.4, 9.9, 10.2, 9.8] };
  const result = fit("loglik logsumexp(logpdf(normal(0, 1), y), e + logpdf(normal(10, 1), y)) - softplus(e)", data);
  expectFields(rowOf(result, "e"), { estimate: Math.log(6 / 4) });
  const far = fit("param e start 1e18; loglik logsumexp(-1, e - 3) - softplus(e) - (1e-18 * e - 1)^2", {});
  expect(far.logLik).toBeLessThan(-1);
});

test("a parameter that tends to its bound along a ridge is on a boundary, as in a frontier with the wrong skew", () => {
  const y = [0.1, 0.2, 0.25, 0.4, 0.5, 0.7, 1.1, 1.9];
  const model = `param a, su > 0, sv > 0; s = sqrt(su^2 + sv^2)
    loglik log(2) + logpdf(normal(a, s), y) + logcdf(normal(0, 1), (a - y) * su / (sv * s))`;
  const result = fit(model, { y }, { method: "delta" });
  expect(codesOf(result)).toContain("boundary");
  expect(rowOf(result, "su").estimate).toBe(0);
  expectFields(rowOf(result, "a"), { estimate: y.reduce((sum, x) => sum + x) / y.length });
});

test("more skew than a skew normal allows gives the half-normal's estimates", () => {
  const y = [10.06, 10.1, 10.3, 10.4, 10.9, 11.5, 12.8, 15, 19];
  const model =
    "param xi, w > 0, shape; loglik log(2) + logpdf(normal(xi, w), y) + logcdf(normal(0, 1), shape * (y - xi) / w)";
  const result = fit(model, { y }, { method: "profile" });
  expect(blanks(result)).toEqual(["shape"]);
  const w = Math.sqrt(y.reduce((sum, x) => sum + (x - 10.06) ** 2, 0) / y.length);
  expectFields({ xi: rowOf(result, "xi").estimate, w: rowOf(result, "w").estimate }, { xi: 10.06, w }, 1e-4);
});

const skewNormal =
  "param xi, w > 0, shape; loglik log(2) + logpdf(normal(xi, w), y) + logcdf(normal(0, 1), shape * (y - xi) / w)";
const squaresAbout = (y, centre) => y.reduce((sum, x) => sum + (x - centre) ** 2, 0);
const normalLogLik = (y, centre) =>
  (-y.length / 2) * (Math.log((2 * Math.PI * squaresAbout(y, centre)) / y.length) + 1);

test("a skew normal is never below its half-normal limits, and has no finite shape just when it is at one", () => {
  for (let seed = 0; seed < 30; seed++) {
    const { normal } = seededDraws(seed);
    const y = Array.from({ length: 20 }, () => 10 ** (seed % 3) * (5 + Math.abs(normal()) + 0.4 * normal()));
    const limit = Math.max(
      ...[Math.min(...y), Math.max(...y)].map((end) => y.length * Math.LN2 + normalLogLik(y, end)),
    );
    const result = fit(skewNormal, { y }, { method: "delta" });
    expect(result.logLik).toBeGreaterThan(limit - 1e-4);
    expect(blanks(result)).toEqual(result.logLik < limit + 1e-4 ? ["shape"] : []);
  }
});

test.each([1, 2000])("a skew normal's stationary point at 0 is a maximum with no curvature, in units of %d", (unit) => {
  const half = [0.1, 0.2, 0.3, 0.5, 0.6, 0.8, 1.1, 1.4, 1.8];
  const y = half.flatMap((x) => [unit * x, -unit * x]);
  const result = fit(skewNormal, { y });
  expect([codesOf(result), blanks(result)]).toEqual([["no-curvature"], []]);
  expectFields(result, { logLik: normalLogLik(y, 0) });
});

test("a frontier with no noise passes through the highest rows", () => {
  // Least squares with no positive residual: the line through the first and last rows, y = x.
  const [x, gaps] = [
    [1, 2, 3, 4, 5, 6, 7, 8],
    [0, 0.1, 1.9, 0.3, 0.6, 0.2, 1.1, 0],
  ];
  const model = `param a, b, su > 0, sv > 0; s = sqrt(su^2 + sv^2); e = y - a - b * x
    loglik log(2) + logpdf(normal(0, s), e) + logcdf(normal(0, 1), -e * su / (sv * s))`;
  const result = fit(model, { x, y: x.map((v, i) => v - gaps[i]) }, { method: "delta" });
  expect(codesOf(result)).toContain("boundary");
  expectFields(result, { logLik: 8 * Math.LN2 + normalLogLik(gaps, 0) }, 1e-5);
  expectFields(
    result.estimates,
    [
      { estimate: 0, se: null },
      { estimate: 1, se: null },
      { estimate: Math.sqrt(squaresAbout(gaps, 0) / 8) },
      { estimate: 0 },
    ],
    1e-5,
  );
});

test("a level is aliased however little the aliased column moves it", () => {
  const g = Array.from({ length: 60 }, (_, row) => row % 12);
  const data = { g, w: g.map((level) => 0.5 ** level), y: g.map((_, row) => Math.sin(row * row)) };
  const { estimates } = fit("y ~ student_t(4, a[g] + c * w, s)", data);
  expect(estimates.filter(({ se }) => se !== null).map(({ name }) => name)).toEqual(["s"]);
});

test("frontiers reach their limit with no noise when the sds are logs, or the shortfall is exponential", () => {
  for (let seed = 0; seed < 6; seed++) {
    const { normal } = seededDraws(seed);
    const y = Array.from({ length: 25 }, () => 500 - 30 * Math.abs(normal()));
    const highest = Math.max(...y);
    const logs = `su = exp(lu); sv = exp(lv); s = sqrt(su^2 + sv^2)
      loglik log(2) + logpdf(normal(a, s), y) + logcdf(normal(0, 1), (a - y) * su / (sv * s))`;
    expect(fit(logs, { y }, { method: "delta" }).logLik).toBeGreaterThan(
      25 * Math.LN2 + normalLogLik(y, highest) - 1e-4,
    );
    const exponential = `param a, su > 0, sv > 0
      loglik -log(su) + (y - a) / su + sv^2 / (2 * su^2) + logcdf(normal(0, 1), (a - y) / sv - sv / su)`;
    const shortfall = y.reduce((sum, x) => sum + highest - x, 0) / 25;
    expect(fit(exponential, { y }, { method: "delta" }).logLik).toBeGreaterThan(-25 * (Math.log(shortfall) + 1) - 1e-4);
  }
});
