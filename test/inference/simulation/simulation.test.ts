import { coverage, fit, residuals, simulate } from "thetahat";
import { describe, expect, test } from "vitest";
import { expectClose, loadData, rowOf, runCli } from "../../support.ts";

const [cars, gehan, lung, housing, quine, huron, budworm] = await Promise.all(
  ["cars", "gehan", "lung", "housing", "quine", "lakehuron", "budworm"].map(loadData),
);
const mean = (values) => values.reduce((sum, x) => sum + x, 0) / values.length;
const spread = (values) => Math.sqrt(mean(values.map((x) => x * x)) - mean(values) ** 2);
/** A table's rows, several times over. */
const repeated = (table, times) =>
  Object.fromEntries(
    table.names.map((name) => {
      const column = table.column(name);
      const cells = column.codes ? Array.from(column.codes, (code) => column.levels[code]) : [...column];
      return [name, Array(times).fill(cells).flat()];
    }),
  );

const models = [
  ["a transformed response", "log(dist / speed) ~ normal(a + b * speed, s)", repeated(cars, 40)],
  ["counts", 'Days ~ negbinomial(exp(a + b[Age]), size); param a, b[Age] base "F0", size > 0', repeated(quine, 10)],
  ["zero inflation", "Days ~ zero_inflated(p, poisson(m))", repeated(quine, 10)],
  ["an atom in a continuous law", "Days ~ zero_inflated(p, gamma(k, r))", repeated(quine, 10)],
  ["truncated counts", "speed ~ poisson(m) truncated [4, 25]", repeated(cars, 30)],
  ["truncation", "dist ~ normal(m, s) truncated (0, 130)", repeated(cars, 40)],
  ["flagged censoring", "time ~ weibull(k, exp(a + b * sex)) censored right when status == 1", repeated(lung, 8)],
  ["censoring at a limit", "Days ~ normal(m, s) censored left when Days <= 0", repeated(quine, 10)],
  ["a lag", "level ~ normal(m + b * (lag(level) - m), s)", repeated(huron, 20)],
  ["one outcome in another's mean", "dist ~ normal(a + b * speed, s); speed ~ gamma(k, r)", repeated(cars, 40)],
  [
    "labels with frequencies",
    'level(Sat, "Low", "Medium", "High") ~ ordinal(b * (Cont == "High"), c1, c2) weight Freq',
    housing,
  ],
  [
    "a user's law",
    "distribution ray(y > 0; s > 0) = log(y / s^2) - y^2 / (2 * s^2); dist ~ ray(s)",
    repeated(cars, 10),
  ],
];

describe("simulate", () => {
  test.each(models)("a refit recovers the parameters, with normal residuals: %s", (_, model, data) => {
    const truth = fit(model, data);
    const again = fit(model, simulate(truth, { seed: 3 }));
    for (const { name, estimate } of truth.estimates)
      expect(Math.abs(rowOf(again, name).estimate - estimate), name).toBeLessThan(3.5 * rowOf(again, name).se);
    for (const column of Object.values(residuals(again))) {
      const z = column.filter((x) => !Number.isNaN(x));
      expect(Math.abs(mean(z))).toBeLessThan(3.5 / Math.sqrt(z.length));
      expect(Math.abs(spread(z) - 1)).toBeLessThan(3.5 / Math.sqrt(2 * z.length));
    }
  });

  test("it repeats with its seed, keeps covariates and missing cells, and draws at given values", () => {
    const result = fit("y ~ normal(a + b * (x + 1e5), s)", {
      x: [1, 2, 3, 4, 5],
      y: [2, null, 3, 7, 6],
      unused: [1, 1, 1, 1, 1],
    });
    expect(simulate(result, { seed: 2 })).toEqual(simulate(result, { seed: 2 }));
    expect(simulate(result, { seed: 2 })).not.toEqual(simulate(result));
    const { x, y, ...rest } = simulate(result, { at: { a: -2e5, b: 2, s: 1e-9 } });
    expect([[...x], y[1], rest]).toEqual([[1, 2, 3, 4, 5], Number.NaN, {}]);
    expectClose([y[0], y[4]], [2, 10], 1e-7);
  });

  test("censoring keeps its share, and a censored row its limit", () => {
    const data = repeated(gehan, 50);
    const result = fit('time ~ weibull(k, exp(a + b * (treat == "6-MP"))) censored right when cens == 0', data);
    const { time, cens } = simulate(result);
    expect(Math.abs(mean(cens) - mean(data.cens))).toBeLessThan(0.06);
    const limits = new Set(data.time.filter((_, row) => !data.cens[row]));
    expect(time.filter((value, row) => !cens[row] && !limits.has(value))).toHaveLength(0);
    expect(time.filter((value, row) => !data.cens[row] && value > data.time[row])).toHaveLength(0);
  });

  test.each([
    ["no distribution", "loglik -(dist - m)^2"],
    ["itself drawn", "dist ~ normal(m, s) where dist > 5"],
    ["cannot be worked out", "dist + log(dist) ~ normal(m, s)"],
    ["not a whole number", "dist ~ normal(m, s) weight w"],
    ["censoring intervals", "dist ~ normal(m, s) censored in (dist - 1, dist]"],
    ["already draws", "dist ~ normal(m, s); dist ~ gamma(k, r)"],
    ["no `dist` gives", "sqrt(dist) ~ normal(m, 30)"],
  ])("a model that does not say how to draw is refused: %s", (cause, model) => {
    const data = { ...repeated(cars, 1), w: Array(50).fill(0.5) };
    expect(() => simulate(fit(model, data))).toThrow(cause);
  });
});

describe("with random effects", () => {
  const g = Array.from({ length: 1500 }, (_, i) => Math.floor(i / 5));
  const design = {
    g,
    x: g.map((_, i) => (i % 5) - 2),
    y: g.map((level, i) => Math.sin(level) * (i % 5) + Math.cos(i * i)),
  };
  const intercepts = 'random u[g] ~ normal(0, tau); y ~ normal(a + u[g], s); report first = a + u["0"]';

  test.each([
    [intercepts, { a: 1, tau: 2, s: 0.5 }],
    [
      "random u[g] ~ normal(0, tau); random v[g] ~ normal(k * u[g], omega); y ~ normal(u[g] + v[g] * x, s)",
      { tau: 2, k: -0.5, omega: 0.3, s: 1 },
    ],
  ])("each sample draws new effects: %s", (model, at) => {
    const again = fit(model, simulate(fit(model, design), { at }));
    for (const [name, value] of Object.entries(at))
      expect(Math.abs(rowOf(again, name).estimate - value), name).toBeLessThan(3.5 * rowOf(again, name).se);
  });

  test("residuals are from the shrunken group means, and a predicted effect is no target", () => {
    const result = fit(intercepts, design);
    const [a, tau, s] = ["a", "tau", "s"].map((name) => rowOf(result, name).estimate);
    const mode = (mean(design.y.slice(0, 5)) - a) * (tau ** 2 / (tau ** 2 + s ** 2 / 5));
    expectClose(residuals(result).y[3], (design.y[3] - a - mode) / s, 1e-6);
    const { rows } = coverage(result, { samples: 3, methods: ["rstar"] });
    expect(rows.map(({ name, fellBack }) => [name, fellBack]).sort()).toEqual(
      ["a", "s", "tau"].map((name) => [name, 1]),
    );
    expect(() => coverage(result, { targets: ["first"] })).toThrow("random effect");
  });
});

describe("residuals", () => {
  test("a normal model's are its standardised errors, however far out", () => {
    const y = [0.3, -1.2, null, 60, -59.1];
    expectClose([...residuals(fit("y ~ normal(m, 1)", { y })).y], [0.3, -1.2, Number.NaN, 60, -59.1], 1e-9);
  });

  test("a count's lies within its step, and a censored row's beyond its limit", () => {
    const { y } = residuals(fit("y ~ bernoulli(p)", { y: Array.from({ length: 200 }, (_, i) => i % 2) }));
    expect(y.every((z, row) => z > 0 === (row % 2 === 1))).toBe(true);
    const result = fit("dist ~ normal(m, s) censored right when speed > 20", cars);
    const [m, s] = result.estimates.map(({ estimate }) => estimate);
    const [speed, dist] = ["speed", "dist"].map((name) => cars.column(name));
    const excess = residuals(result).dist.map((z, row) => z - (dist[row] - m) / s);
    expect(excess.every((x, row) => (speed[row] > 20 ? x > 0 : Math.abs(x) < 1e-9))).toBe(true);
  });
});

describe("coverage", () => {
  const result = fit("y ~ normal(a + b * x, s)", { x: [1, 2, 3, 4, 5, 6], y: [3, 5, 4, 8, 7, 11] });

  test("it finds the coverage that Student's t gives each method", () => {
    const { rows } = coverage(result, { samples: 1500, targets: ["b"], methods: ["delta", "profile", "rstar"] });
    // 2 pt(t, 4) − 1, at t = 1.96 √(4/6), at √(4 (exp(1.96² / 6) − 1)), and at the t where r* is 1.96.
    for (const [i, exact] of [0.8152, 0.8688, 0.9427].entries()) {
      expect(Math.abs(rows[i].coverage - exact)).toBeLessThan(3 * rows[i].se);
      expectClose(rows[i].coverage + rows[i].below + rows[i].above, 1, 1e-12);
      expect(rows[i]).toMatchObject({ noInterval: 0, fellBack: 0 });
    }
  });

  test("it counts the samples that give no interval, or a profile in its place", () => {
    const rare = fit("y ~ binomial(2, p)", { y: [0, 1, 0, 0, 1] });
    const [byDelta, byAuto] = coverage(rare, { samples: 600, methods: ["delta", "auto"] }).rows;
    // All ten trials fail with probability 0.8¹⁰.
    expect(Math.abs(byDelta.noInterval - 0.1074)).toBeLessThan(0.04);
    expect(byAuto).toMatchObject({ noInterval: 0, fellBack: byDelta.noInterval });
  });

  test("it refuses an unknown method or parameter", () => {
    expect(() => coverage(result, { methods: ["wald"] })).toThrow("`methods`");
    expect(() => coverage(result, { at: { sigma: 1 } })).toThrow("`sigma`");
  });
});

test("the commands print what the library returns", () => {
  const model = "dead ~ binomial(n, invlogit(a + b * log(dose)))";
  const run = (command, ...flags) =>
    runCli([command, "-e", model, "test/data/budworm.csv", "--seed", "4", ...flags]).stdout;
  const result = fit(model, budworm);
  const { dead } = simulate(result, { seed: 4 });
  expect(run("simulate").split("\n").slice(0, 2)).toEqual(["dose,n,dead", `1,20,${dead[0]}`]);
  expect(JSON.parse(run("residuals", "--json")).dead).toEqual([...residuals(result, { seed: 4 }).dead]);
  expect(
    JSON.parse(run("coverage", "--samples", "20", "--methods", "auto,rstar", "--target", "-a / b", "--json")),
  ).toEqual(coverage(result, { samples: 20, seed: 4, methods: ["auto", "rstar"], targets: ["-a / b"] }));
});
