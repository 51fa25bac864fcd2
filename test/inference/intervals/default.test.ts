import { fit, jointTests, predict, reportsBy } from "thetahat";
import { describe, expect, test } from "vitest";
import { uniforms } from "../../../packages/inference/src/base/random.ts";
import { codesOf, expectClose, expectFields, loadData, rowOf } from "../../support.ts";

const [cars, plants] = await Promise.all(["cars", "plantgrowth"].map(loadData));
const limitsOf = ({ lower, upper }) => [lower, upper];
const methodsOf = (result) => result.estimates.map(({ method }) => method);

function draws(seed) {
  const uniform = uniforms(seed);
  const normal = () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
  const poisson = (mean, time = -Math.log(uniform())) => (time > mean ? 0 : 1 + poisson(mean - time));
  const coin = (logit) => +(uniform() < 1 / (1 + Math.exp(-logit)));
  return { uniform, normal, poisson, coin };
}
const column = (rows, value) => Float64Array.from({ length: rows }, (_, i) => value(i));

// The expected values are from R's lm, with confint, predict and anova.
describe("a normal linear model has the limits of lm", () => {
  const line = fit("dist ~ normal(a + b * speed, s)", cars, { null: 0 });
  const slope = [3.09696432814, 4.76785319011];

  test("for its coefficients, with their p-values, and for its scale by χ²", () => {
    expectFields(rowOf(line, "a"), { lower: -31.16784960239, upper: -3.99034017863, method: "t", df: 48 });
    expectClose([rowOf(line, "a").p, rowOf(line, "b").p], [1.23188161538e-2, 1.4898364963e-12]);
    expectFields(rowOf(line, "s"), { lower: 12.8253631843, upper: 19.2136957385, method: "chi-squared", df: 48 });
    expectClose(line.interval("1 / s^2", { null: 12.8253631843 ** -2 }).p, 0.05);
  });

  test.each([
    ["a variance", "dist ~ normal(a + b * speed, sqrt(v))", slope],
    ["a log scale", "dist ~ normal(a + b * speed, exp(l))", slope],
    ["an aliased column", "dist ~ normal(a + c + b * speed, s)", slope],
    [
      "weights and an offset",
      "dist ~ normal(a + b * speed + speed^2 / 10, s * sqrt(speed))",
      [0.291686297473, 1.64688886162],
    ],
    [
      "a precision",
      "dist - speed^2 / 10 ~ normal(a + b * speed, 1 / sqrt(t / speed))",
      [0.291686297473, 1.64688886162],
    ],
    ["frequencies", "dist ~ normal(a + b * speed, s) weight speed", [3.99238546519, 4.46539569364]],
  ])("with %s", (_, model, expected) => {
    expectClose(limitsOf(rowOf(fit(model, cars), "b")), expected);
  });

  test("for predictions, on the log scale too", () => {
    const { lower, upper, method, df } = predict(line, undefined, { data: { speed: [5, 21] } });
    expectClose([...lower, ...upper], [-7.64415037334, 58.5973837847, 11.8100481836, 71.4055943175]);
    expect([method, [...df]]).toEqual([
      ["t", "t"],
      [48, 48],
    ]);
    const logged = fit("dist ~ lognormal(a + b * speed, s)", cars);
    const median = predict(logged, "exp(a + b * speed)", { data: { speed: [10] } });
    expectClose([...median.lower, ...median.upper], [14.9010912083, 21.4584031632]);
    expectClose(limitsOf(logged.interval("exp(a + b * 10)")), [14.9010912083, 21.4584031632]);
  });

  test("for the mean of each level, and in both joint tests", () => {
    const groups = fit("mean_weight = a + linear(b, group); weight ~ normal(mean_weight, s)", plants);
    expectClose(limitsOf(reportsBy(groups, "group", "mean(mean_weight)").estimates[0]), [4.62752600344, 5.43647399656]);
    const [wald, ratio] = jointTests(groups, "b").tests;
    expectFields(wald, { statistic: 4.84608786238, df: 2, denominatorDf: 27, p: 0.0159099583256 });
    expectClose(ratio.p, 0.0159099583256);
  });

  test.each([
    "dist ~ normal(a + b * lag(dist), s)",
    "dist ~ normal(a + b * speed, s * speed^c)",
    "dist ~ normal(b * speed + s, s)",
  ])("but %s is none", (model) => expect(methodsOf(fit(model, cars))).not.toContain("t"));

  test("unless degrees of freedom are given", () => {
    expect(line.interval("b", { df: 10 })).toEqual(line.interval("b", { df: 10, method: "delta-scaled" }));
  });
});

describe("the default is within 0.1 standard error of the corrected limits", () => {
  const models = [
    ["y ~ bernoulli(invlogit(a + b * x + c * z)); report g = a / b", (r, x) => r.coin(x - 1)],
    ["y ~ poisson(exp(a + b * x + c * z)); report g = b^2 + c^2 + a", (r, x) => r.poisson(Math.exp(x / 2))],
    ["y ~ weibull(k, exp(a + b * x)); report g = a + 1 / k", (r, x) => -Math.log(r.uniform()) * Math.exp(x)],
    ["y ~ normal(a * exp(b * x) + c * z, s); report g = a * b", (r, x) => 2 * Math.exp(x / 2) + r.normal()],
  ] as const;

  test.each(models)("for %s", (model, outcome) => {
    const seen = new Set();
    for (const rows of [40, 150, 600, 2500, 8000]) {
      const r = draws(rows);
      const [x, z] = [column(rows, r.normal), column(rows, r.normal)];
      const result = fit(model, { x, z, y: x.map((each) => outcome(r, each)) });
      for (const row of result.estimates) {
        const corrected = result.interval(row.name, { method: "rstar" });
        const onScale = row.method === "delta-log" ? (value) => row.estimate * Math.log(value) : (value) => value;
        for (const end of ["lower", "upper"])
          if (row[end] !== corrected[end])
            expect(Math.abs(onScale(row[end]) - onScale(corrected[end])) / row.se, row.name).toBeLessThan(0.1);
        seen.add(row.method);
      }
    }
    expect([...seen]).toEqual(expect.arrayContaining(["delta", "rstar"]));
  });

  test("and of the marginal posterior, which for a rate with a gamma prior is a gamma", () => {
    // qgamma(c(0.025, 0.975), 2 + 3, 1 + 3)
    const [rate] = fit("y ~ poisson(rate); rate ~ gamma(2, 1)", { y: [0, 1, 2] }).estimates;
    expectFields(rate, { method: "marginal", lower: 0.4058716, upper: 2.560397 }, 1e-3);
  });
});

describe("among many rows the default corrects only what needs it", () => {
  const rows = 60_000;
  const r = draws(1);
  const x = column(rows, r.normal);

  test("a rare level, in the fit and in its predictions", () => {
    const g = Array.from(x, (_, i) => (i > 1000 && i < 1004 ? "rare" : "uv"[i % 2]));
    const result = fit("m = exp(a[g] + b * x); y ~ poisson(m)", { x, g, y: x.map(() => r.poisson(1.5)) });
    expect(methodsOf(result)).toEqual(["rstar", "delta", "delta", "delta"]);
    expect(predict(result, "m").method).toEqual(g.map((level) => (level === "rare" ? "rstar" : "delta-log")));
  });

  test("a slope with one far outlying row, which a sample would miss", () => {
    const { normal, poisson } = draws(1);
    const data = { x: x.map(normal).with(777, 0.8 * Math.sqrt(rows)), y: x.map(() => poisson(1)).with(777, 1) };
    expect(methodsOf(fit("y ~ poisson(exp(a + b * x))", data))).toEqual(["delta", "rstar"]);
  });

  test("few events", () => {
    expect(methodsOf(fit("y ~ bernoulli(p)", { y: x.map((_, i) => +(i % 20_000 === 7)) }))).toEqual(["rstar"]);
  });

  test("a scale beside many means", () => {
    const data = { x, g: x.map((_, i) => i % 200), y: x.map((each) => Math.exp(each / 2) + r.normal()) };
    const result = fit("param a[g], b, s > 0; y ~ normal(a[g] + exp(b * x), s)", data);
    expect(methodsOf(result)).toEqual([...new Array(201).fill("delta"), "rstar"]);
  });

  test("a ratio, which gets Fieller's limits", () => {
    const result = fit("y ~ normal(a + b * x, 1)", { x, y: x.map((each) => 1 + each / 50 + r.normal()) });
    const { lower, upper, method } = result.interval("a / b");
    expect(method).toBe("profile-normal");
    for (const limit of [lower, upper]) expectClose(result.interval(`a - ${limit} * b`, { null: 0 }).p, 0.05, 1e-4);
    expectClose(result.interval("a / b", { null: lower }).p, 0.05, 1e-4);
  });

  test("a sharp change point, which gets the profile's", () => {
    const t = x.map((_, i) => i);
    const data = { t, y: t.map((each) => 4 * +(each > 20_000) + r.normal()) };
    data.y.set([0.1, 3.9], 20_000);
    const result = fit("param a, b, k start 20000.4, s > 0; y ~ normal(a + b * invlogit((t - k) / 0.1), s)", data);
    expectFields(rowOf(result, "k"), { method: "profile", lower: 20_000, upper: 20_001 }, 1e-5);
    expect(rowOf(result, "b").method).toBe("delta");
  });
});

describe("the place of a sharp step has Siegmund's cut", () => {
  // Each row that the step passes adds 1 to the deviance, and the row at 50 is halfway up.
  const t = column(100, (i) => i);
  const y = t.map((each) => (Math.sign(each - 50) + 1) / 2);
  const model = "param k start 50.001; y ~ normal(invlogit((t - k) / 0.01), 1)";
  // The changes on the two sides share only that row, so the cut is a little under 7.35, and six more rows are passed.
  const limitsIn = (result) => limitsOf(rowOf(result, "k")).map(Math.round);

  test("on each side, with its p-value", () => {
    const result = fit(model, { t, y });
    expect(limitsIn(result)).toEqual([43, 57]);
    expectClose(result.interval("k", { null: rowOf(result, "k").upper }).p, 0.05, 1e-3);
  });

  test("for a function of it that divides by it, or turns within the interval", () => {
    const result = fit(model, { t, y });
    const { lower, upper } = rowOf(result, "k");
    expectFields(result.interval("100 / k"), { lower: 100 / upper, upper: 100 / lower }, 1e-9);
    expectFields(result.interval("1 + (k - 47.3)^2"), { lower: 1, upper: 1 + (upper - 47.3) ** 2 }, 1e-9);
    for (const method of ["auto", "profile"])
      expectFields(result.interval("1 / (k - 48.7)", { method }), { lower: -Infinity, upper: Infinity });
  });

  test("at the last place where the profile is inside it", () => {
    // The rows at 59 and 60 take back 6 of the deviance of 8.25.
    expect(limitsIn(fit(model, { t, y: y.with(59, -1).with(60, -1) }))).toEqual([43, 65]);
  });
});

describe("on a small fit", () => {
  const r = draws(2);
  const x = column(30, r.normal);
  const result = fit("y ~ bernoulli(invlogit(a + b * x))", { x, y: x.map((each) => r.coin(3 * each)) });

  test("the p-value at a limit is 1 − level, in a joint test too, and a one-sided limit is an end of an interval", () => {
    const { lower, method } = rowOf(result, "b");
    expect(method).toBe("rstar");
    expectClose(result.interval("b", { null: lower }).p, 0.05, 1e-4);
    expectClose(jointTests(result, `b = ${lower}`).tests[1].p, 0.05, 1e-4);
    expectClose(result.interval("b", { side: "lower", level: 0.975 }).lower, lower);
  });

  test("many predicted rows all get corrected limits", () => {
    const grid = column(5000, (i) => i / 1000 - 2.5);
    const { lower, upper, method, diagnostics } = predict(result, "a + b * x", { data: { x: grid } });
    expect([new Set(method), diagnostics]).toEqual([new Set(["rstar"]), []]);
    for (let row = 17; row < grid.length; row += 333) {
      const alone = result.interval(`a + b * ${grid[row]}`, { method: "rstar" });
      expect(Math.hypot(lower[row] - alone.lower, upper[row] - alone.upper) / alone.se).toBeLessThan(0.05);
    }
  });

  test("a posterior with no marginal limits falls back, with no failure", () => {
    const ratio = fit("y ~ normal(m, 1); m ~ normal(0, 10); report r = 1 / m", { y: [0, 1, 0, 1] });
    expect([rowOf(ratio, "r").method, codesOf(ratio)]).toEqual(["profile", ["split"]]);
  });
});

test("many rows with the same note share one", () => {
  const { diagnostics } = fit("y ~ poisson(m[g])", { g: [..."abcdef"], y: [3, 4, 5, 6, 7, 8] }, { null: -1 });
  expectFields(diagnostics, [{ code: "null-out-of-range", names: [..."abcdef"].map((level) => `m[${level}]`) }]);
});

test("the mean of a sampled column has Student's interval", () => {
  const result = fit("y ~ normal(a + b * x, s)", { x: [1, 2, 4, 7, 9], y: [1, 3, 3, 6, 8] });
  // The variance of x is 11.3, and t has 4 degrees of freedom.
  const halfWidth = 2.7764451051977987 * Math.sqrt(11.3 / 5);
  expectClose(limitsOf(result.interval("mean(x)", { covariates: "sampled" })), [4.6 - halfWidth, 4.6 + halfWidth]);
});
