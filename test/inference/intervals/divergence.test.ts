import { fit, primitive } from "thetahat";
import { constant } from "thetahat/autodiff";
import { expect, test } from "vitest";
import { codesOf, expectClose, expectFields, rowOf } from "../../support.ts";

const DROP = 3.841458820694124 / 2;
const profile = { method: "profile" };

test.each([1, 10, 500])("%d successes in as many trials give the log odds a lower limit, and a test", (n) => {
  const p = Math.exp(-DROP / n);
  const result = fit(`${n} ~ binomial(${n}, invlogit(b)); report p = invlogit(b)`, {}, profile);
  expectFields(rowOf(result, "b"), { estimate: null, se: null, lower: Math.log(p / (1 - p)), upper: Infinity });
  expectFields(rowOf(result, "p"), { estimate: 1, se: null, lower: p, upper: 1 });
  expectFields(result.interval("b", { null: Math.log(p / (1 - p)) }), { p: 0.05 }, 1e-4);
  expect(codesOf(result)).toContain("no-maximum");
});

test("a life test with no failures has a reliability of 1, with a lower limit", () => {
  const model = "t ~ weibull(2, life) censored right when t > 0; report r = exp(logsf(weibull(2, life), 5))";
  const result = fit(model, { t: [10, 10, 20] }, profile);
  expectFields(rowOf(result, "r"), { estimate: 1, lower: Math.exp((-25 * DROP) / 600), upper: 1 });
  expectFields(rowOf(result, "life"), { estimate: null, lower: Math.sqrt(600 / DROP), upper: Infinity });
});

test("a probability between two separated sets has no value, and may be anything", () => {
  const model = "y ~ bernoulli(invlogit(a + b * x)); report p = invlogit(a + b * 2.4)";
  expectFields(rowOf(fit(model, { y: [0, 0, 1, 1], x: [1, 2, 3, 4] }, profile), "p"), {
    estimate: null,
    lower: 0,
    upper: 1,
  });
});

test("a quantity that is aliased as well as divergent has no limits", () => {
  const result = fit("10 ~ binomial(10, invlogit(a + b))", {}, profile);
  for (const name of ["a", "b"]) expectFields(rowOf(result, name), { lower: -Infinity, upper: Infinity });
  expectFields(result.interval("a + b", profile), { lower: 1.55230691238, upper: Infinity }, 1e-5);
});

test("a divergent parameter comes back to give another its whole profile", () => {
  // By root finding on the profile, with SciPy.
  const result = fit("y ~ negbinomial(m, k)", { y: [2, 3, 4, 7] }, profile);
  expectFields(rowOf(result, "m"), { estimate: 4, lower: 2.208905275, upper: 7.306958146 }, 1e-5);
});

test("a function that is stationary along a direction with no curvature has its profile", () => {
  expectFields(fit("0 ~ normal(a^2, 1)", {}).interval("a^2", profile), { lower: 0, upper: 1.959964 }, 1e-5);
});

test("a column's mean has an interval when the rows are a sample", () => {
  const result = fit(
    "y ~ normal(m, s); report c = mean(x)",
    { y: [1, 3, 2, 5], x: [1, 2, 3, 6] },
    { ...profile, covariates: "sampled" },
  );
  const { estimate, se, lower, upper } = rowOf(result, "c");
  expectFields({ estimate, lower, upper }, { estimate: 3, lower: 3 - 1.959964 * se, upper: 3 + 1.959964 * se });
  expect(se).toBeGreaterThan(Math.sqrt(14 / 16) - 1e-9);
});

test.each([10, 1000])("a concordant pair, among %d copies of six pairs, has the limit of its own profile", (copies) => {
  const pairs = [
    [1, 1],
    [0, 0],
    [0, 1],
    [0, 1],
    [0, 1],
    [1, 0],
  ];
  const rows = Array.from({ length: 6 * copies }, (_, g) => pairs[g % 6].map((y, x) => ({ g, x, y }))).flat();
  const result = fit("y ~ bernoulli(invlogit(a[g] + b * x))", rows, { method: "delta" });
  // By uniroot and optimize in R, with each discordant pair's intercept at its best value, -b / 2.
  const lower = { 10: -1.345326252, 1000: -1.33501058 }[copies];
  expectFields(result.interval("a[0]", profile), { estimate: null, lower, upper: Infinity }, 1e-5);
});

test.each([5, 250])("a level with no events, among %d, has a closed form for its limit", (levels) => {
  const rows = Array.from({ length: 3 * levels }, (_, i) => ({ g: i % levels, y: i % levels ? 1 + (i % 4) : 0 }));
  const result = fit("y ~ poisson(exp(a[g]))", rows, profile);
  expectFields(rowOf(result, "a[0]"), { lower: -Infinity, upper: Math.log(DROP / 3) });
});

const doses = (y) => ({ y, x: y.map((_, i) => 10 ** (-2 + (4 * i) / (y.length - 1))) });
const LOGISTICS = ["(ec50 / x)^h", "exp(-h * (log(x) - m))"].map(
  (odds) => `y ~ normal(bottom + (top - bottom) / (1 + ${odds}), sigma)`,
);

test.each(LOGISTICS)("%s has no upper limit for its slope where a step fits", (model) => {
  // By lm and nls in R, the step's sum of squares is 489, and the cut is at 529.
  const data = doses([15.8, 15.1, 12.5, 4.5, 2.5, 26.6, 65, 102.5, 92.7, 88]);
  expect(rowOf(fit(model, data, profile), "h").upper).toBe(Infinity);
});

test.each(LOGISTICS)("%s has the limits of a power law where no plateau is seen", (model) => {
  const data = doses([33.1, 8.7, -3, 15.9, -12.9, 2.7, -14.2, -3.5, 23.5, 23.8, 27.5, 24.4, 48.9, 61.5, 88, 101]);
  const result = fit(model, data, profile);
  // By uniroot and optimize in R, on bottom + c * x^h.
  expectFields(rowOf(result, "bottom"), { lower: -7.62502105 }, 1e-4);
  expect(rowOf(result, "top").upper).toBe(Infinity);
});

test("a mean of 0 has no upper limit if a size that tends to 0 can give the zeros instead", () => {
  const result = fit("y ~ negbinomial(mu, k)", { y: [0, 0, 0, 0, 0, 0, 0, 0, 0] });
  expect(rowOf(result, "mu")).toMatchObject({ estimate: 0, lower: 0, upper: Infinity });
});

test("an amplitude on its bound leaves a half-dose unidentified, which is free at the amplitude's limit", () => {
  const x = [0, 0, 1, 1, 2, 2, 4, 4, 8, 8, 16, 16];
  const y = [5.2, 5.5, 5.1, 4.8, 5, 5.3, 4.6, 5.1, 4.9, 5.2, 4.7, 5];
  const text = "param a, s > 0, top >= 0, half in (0.5, 20); y ~ normal(a + top * x / (half + x), s)";
  const result = fit(text, { x, y }, { method: "profile" });
  expect(codesOf(result)).toEqual(["not-identified", "boundary"]);
  // From SciPy, with a and s in closed form and `half` on a grid.
  expectClose(rowOf(result, "top").upper, 0.50511487, 1e-5);
});

test.each([
  ["divergent", "exp(a[g])", 0],
  ["aliased", "exp(m + a[g] + b * x)", 1],
])("beside a parameter that is %s, limits take only the few steps of Newton's method", (_, mean, first) => {
  let calls = 0;
  const value = (x) => {
    calls++;
    return x;
  };
  const seen = primitive({ name: "seen", value, derivatives: [() => constant(1)] });
  const rows = Array.from({ length: 12 }, (_, i) => ({ g: i % 4, x: i % 5, y: i % 4 ? 1 + (i % 3) : first }));
  const result = fit(`y ~ poisson(${mean})`, rows, { method: "delta", functions: { seen } });
  calls = 0;
  result.interval(first ? "seen(b)" : "seen(a[1])", profile);
  expect(calls).toBeLessThan(45);
});
