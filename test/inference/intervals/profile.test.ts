import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { fit } from "../../delta-scaled.ts";
import r from "../../reference/core.json" with { type: "json" };
import { codesOf, expectClose, expectFields, loadData, rowOf } from "../../support.ts";

const Z = 1.959963984540054;
const DROP = Z ** 2 / 2;
/** The region is then the disc of radius Z about (a, b). */
const disc = (a, b) => fit(`${a} ~ normal(a, 1); ${b} ~ normal(b, 1)`, {}, { method: "profile" });

describe("profile limits", () => {
  test("agree with root finding on R's glm", async () => {
    const result = fit("dead ~ binomial(n, invlogit(a + b * log(dose)))", await loadData("budworm"));
    expectFields(result.interval("exp(-a / b)", { method: "profile" }), r.budworm.profile, 1e-7);
    const counts = fit("Days ~ negbinomial(exp(b[Eth]), size)", await loadData("quine"), { method: "profile" });
    expectFields(rowOf(counts, "size"), r.quine, 1e-7);
  });

  test.each([
    ["a^2", 1, 0, 0, (1 + Z) ** 2],
    ["a * b", 0, 0, -DROP, DROP],
    ["a^3", 0, 0, -(Z ** 3), Z ** 3],
    ["sqrt(a^2 + b^2)", 3, 4, 5 - Z, 5 + Z],
    ["max(a, b)", 1, 1, 1 - Z / Math.SQRT2, 1 + Z],
    ["abs(a) + abs(b)", 0.5, 1, 0, 1.5 + Z * Math.SQRT2],
    ["log(a)", 1, 0, -Infinity, Math.log(1 + Z)],
    ["1 / a^2", 1, 0, (1 + Z) ** -2, Infinity],
    ["(exp(a) - 1) / a", 1, 0, Math.expm1(1 - Z) / (1 - Z), Math.expm1(1 + Z) / (1 + Z)],
    ["sin(a)", 1, 0, Math.sin(1 - Z), 1],
    ["sin(3 * a)", 0.1, 0, -1, 1],
    ["max(a, 3 * b - 2)", 0, 0, -Z, 3 * Z - 2],
    ["1 / a", 0, 0, -Infinity, Infinity],
    ["a > b", 0, 1, 0, 1],
    // R: qpois(0.5, exp(2 + c(-1, 1) * qnorm(0.975)))
    ["quantile(poisson(exp(a)), 0.5)", 2, 0, 1, 52],
  ])("of %s at (%d, %d) are its extremes over the region", (target, a, b, lower, upper) => {
    expectFields(disc(a, b).interval(target), { lower, upper });
  });

  test("of a ratio are Fieller's: an interval, two half-lines or the whole line", () => {
    const estimate = fc.integer({ min: -600, max: 600 }).map((x) => x / 100 + 0.003);
    fc.assert(
      fc.property(estimate, estimate, (a, b) => {
        const row = disc(a, b).interval("a / b");
        const spread = Z * Math.sqrt(a * a + b * b - Z * Z);
        const roots = [-1, 1].map((side) => (a * b + side * spread) / (b * b - Z * Z)).sort((x, y) => x - y);
        if (Math.abs(b) > Z) expectClose([row.lower, row.upper], roots, 1e-5);
        else expect([row.lower, row.upper]).toEqual([-Infinity, Infinity]);
        if (Math.abs(b) < Z && spread > 0) expectClose(row.gaps, [roots], 1e-5);
        else expect(row.gaps).toBeUndefined();
      }),
      { seed: 3, numRuns: 150 },
    );
  });

  test("of a quadratic form are its extremes round the circle", () => {
    const number = fc.integer({ min: -200, max: 200 }).map((x) => x / 100);
    fc.assert(
      fc.property(number, number, number, (a, b, c) => {
        const values = Array.from({ length: 20_000 }, (_, i) => {
          const [x, y] = [a + Z * Math.cos(i * Math.PI * 1e-4), b + Z * Math.sin(i * Math.PI * 1e-4)];
          return x * y + c * x * x;
        });
        const { lower, upper } = disc(a, b).interval(`a * b + ${c} * a^2`);
        expect(Math.abs(lower - Math.min(...values)) + Math.abs(upper - Math.max(...values))).toBeLessThan(1e-5);
      }),
      { seed: 5, numRuns: Number(process.env.RUNS ?? 100) },
    );
  });

  test("start from a boundary", () => {
    const counts = fit("y ~ poisson(m); report wait = 1 / m", { y: [0, 0, 0, 0] });
    expectFields(counts.estimates, [
      { estimate: 0, se: null, lower: 0, upper: DROP / 4, method: "profile" },
      { estimate: Infinity, lower: 4 / DROP, upper: Infinity },
    ]);
    expect(codesOf(counts)).toEqual(["boundary"]);
    expectFields(fit("y ~ uniform(0, top)", { y: [1, 2, 5] }).estimates[0], {
      estimate: 5,
      lower: 5,
      upper: 5 * Math.exp(DROP / 3),
    });
  });

  test("leave two bounds at once, where leaving either alone gains nothing", () => {
    const result = fit("param a > 0, b > 0, c > 0; -1 ~ normal(a, 1); -1 ~ normal(b, 1); -1 ~ normal(c, 1)");
    expectFields(result.interval("c - a * b / 10"), { lower: -((Math.sqrt(1 + DROP) - 1) ** 2) / 10 });
  });

  test("of a rate go on through 0, where the curve is a straight line and its height changes sign", () => {
    const data = { x: [0, 0.5, 1, 1.5, 2, 3, 4, 6], y: [1.2, 0.4, 2.9, 2.2, 4.1, 3.3, 7.5, 6.1] };
    const { estimate, lower } = rowOf(fit("y ~ normal(a * (1 - exp(-b * x)), s)", data, { method: "profile" }), "b");
    const dot = (u, v) => u.reduce((sum, value, i) => sum + value * v[i], 0);
    const rss = (b) => {
      const curve = data.x.map((x) => 1 - Math.exp(-b * x));
      return dot(data.y, data.y) - dot(curve, data.y) ** 2 / dot(curve, curve);
    };
    expect(lower).toBeLessThan(0);
    expect(data.x.length * Math.log(rss(lower) / rss(estimate))).toBeCloseTo(3.841459, 4);
  });

  test("stop at a parameter's bound, and are infinite where the likelihood never falls enough", () => {
    expectFields(fit("param m > 0; 1 ~ normal(m, 1)", {}, { method: "profile" }).estimates[0], {
      lower: 0,
      upper: 1 + Z,
    });
    expect(
      rowOf(fit("y ~ negbinomial(m, size)", { y: [0, 1, 1, 2, 3, 5, 6] }, { method: "profile" }), "size").upper,
    ).toBe(Infinity);
  });

  test("of least absolute deviations agree with SciPy's linprog", async () => {
    const result = fit("loglik -abs(dist - a - b * speed)", await loadData("cars"));
    expectFields(result.estimates, [
      { estimate: -11.6, se: null, lower: -14.720729410346763, upper: -10.649772059266652 },
      { estimate: 3.4, se: null, lower: 3.3322936651856403, upper: 3.5600607841955614 },
    ]);
  });

  test("of a log-binomial model whose top probability is 1 agree with R's optimize and uniroot", () => {
    const result = fit("k ~ binomial(20, exp(a + b * d))", { k: [3, 5, 8, 15, 20], d: [0, 1, 2, 3, 4] });
    expectFields(rowOf(result, "b"), { estimate: 0.4336646012, se: null, lower: 0.3174013213, upper: 0.5796071468 });
    expect(codesOf(result)).toEqual(["boundary"]);
  });

  test.each([[[11, 12, 13.5, 15, 19]], [[-1100, 1200, 135, 15, 19]]])(
    "of a uniform's half-width start from half the range of %j",
    (y) => {
      const half = (Math.max(...y) - Math.min(...y)) / 2;
      expectFields(rowOf(fit("y ~ uniform(m - h, m + h)", { y }), "h"), {
        estimate: half,
        lower: half,
        upper: half * Math.exp(DROP / 5),
      });
    },
  );

  test("move the fit when they pass a higher maximum", () => {
    const result = fit("param m start 0; loglik -m^2 / 2 + 4 * exp(-((m - 1.96) / 0.02)^2)", {}, { method: "profile" });
    expect(result.estimates[0].estimate).toBeCloseTo(1.96, 2);
    expect(codesOf(result)).toContain("multiple-maxima");
  });
});

describe("following a profile", () => {
  test("along a curved valley gives r*, which is d − log(1 + dκ) / 2d at a distance d from a curve of curvature κ", () => {
    const { method, upper } = disc(1, 1).interval("exp(a * b)", { method: "rstar" });
    const t = Math.sqrt(Math.log(upper));
    const [d, curvature] = [Math.SQRT2 * (t - 1), 1 / (Math.SQRT2 * t)];
    expect(method).toBe("rstar");
    expect(d - Math.log1p(d * curvature) / (2 * d)).toBeCloseTo(Z, 4);
  });

  test("from a boundary gives the p-value in full, not only as closely as a search among limits would", () => {
    const result = fit("0 ~ poisson(m)", {}, { method: "profile", null: DROP });
    expect(result.estimates[0].p).toBeCloseTo(0.05, 9);
  });

  test("towards an impossible null bounds the p-value by the farthest point", () => {
    const y = [1.2, 0.4, 2.9, 2.2, 4.1, 3.3, 7.5, 6.1];
    expect(rowOf(fit("y ~ weibull(k, s)", { y }, { method: "profile", null: 0 }), "s").p).toBeLessThan(1e-20);
  });
});

describe("for drawing", () => {
  test("a normal mean's curve is n log(1 + t² / n)", () => {
    const { points, lower, upper } = fit("y ~ normal(m, s)", { y: [1, 2, 3, 6] }).profile("m");
    expect(points).toHaveLength(41);
    expect(points[0].value < lower && points[40].value > upper).toBe(true);
    for (const { value, deviance } of points) expect(deviance).toBeCloseTo(4 * Math.log1p((value - 3) ** 2 / 3.5), 7);
  });

  test("a contour lies where the deviance is χ²₂", () => {
    const [{ points, ellipse }] = fit("3 ~ poisson(a); 9 ~ poisson(b); 1 ~ normal(c + a, 1)").contours(
      "a",
      "b",
    ).contours;
    const deviance = (y, mean) => 2 * (y * Math.log(y / mean) - y + mean);
    expect(points).toHaveLength(48);
    for (const [a, b] of points) expect(deviance(3, a) + deviance(9, b)).toBeCloseTo(-2 * Math.log(0.05), 3);
    for (const [a, b] of ellipse) expect((a - 3) ** 2 / 3 + (b - 9) ** 2 / 9).toBeCloseTo(-2 * Math.log(0.05), 6);
  });
});

describe("a stretched exponential", () => {
  const t = [1, 2, 4, 8, 12, 16, 20, 24, 28, 32, 36, 40];
  const model = "param b > 0, k > 0, v > 0, s > 0; y ~ lognormal(log(v) - k * t^b, s); report h = log(2) / k";
  const dataWith = (noise, step) => ({
    t,
    y: t.map((time, i) => Math.exp(noise * Math.sin(step * i) - (time / 36) ** 6)),
  });

  test("gives a monotone function of one parameter that parameter's limits, however far they lie", () => {
    const result = fit(model, dataWith(0.4, 5), { method: "profile", only: ["k", "h"] });
    const { lower, upper } = rowOf(result, "k");
    expect(lower).toBeLessThan(1e-20);
    expectFields(rowOf(result, "h"), { lower: Math.LN2 / upper, upper: Math.LN2 / lower });
  });

  // As b tends to 0 the mean is linear in log t, and that line fits nearly as well, so k has no upper limit.
  test("gets no delta limit in place of one that the search missed, where the likelihood has not fallen", () => {
    const result = fit(model, dataWith(1, 7), { method: "auto", only: ["k"] });
    const line = fit("param a, c, s > 0; y ~ lognormal(a + c * log(t), s)", dataWith(1, 7));
    expect(result.logLik - line.logLik).toBeLessThan(1.92);
    expect([null, Infinity]).toContain(rowOf(result, "k").upper);
  });
});
