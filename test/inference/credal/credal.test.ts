// Values on real data are IPOPT's, on the full program with one unknown for every unit. The others are closed forms.
import { credal, fit } from "thetahat";
import { describe, expect, test } from "vitest";
import { codesOf, expectClose, expectFields, rowOf } from "../../support.ts";
import { column, seededDraws } from "./data.ts";
import { cars, cbpp, dyestuff, ends, four, herds, mean, sleep } from "./support.ts";

describe("a width", () => {
  test.each([
    [0.1, 4.975, 5.075],
    [0.5, 4.875, 5.375],
    [1, 4.75, 5.75],
    [12, 1.5, 13.5],
    [1e300, 1, 14],
  ])("of %s gives [%s, %s] for 1, 2, 3, 14", (width, lower, upper) => {
    expectClose(ends(mean({ width })), [lower, upper], 1e-12);
  });

  test("fits groups beside shared parameters, and bounds the reports", () => {
    const result = credal(herds, cbpp, { vary: "a", by: "herd", width: 1.5 });
    expectFields(result, { logLik: -78.23358421, nobs: 56, unitCount: 15, width: 1.5 });
    expectFields(rowOf(result, "a"), { lower: -2.000211139, upper: -0.5002111393, estimate: null, method: "credal" });
    expectClose(ends(result, "risk"), [0.1191807555, 0.3774910516]);
    expectFields(rowOf(result, "odds_ratio"), { estimate: 0.3869834538, method: "delta-log" });
  });

  test("takes each unit to its best point of a box, when two parameters vary", () => {
    const text = "Reaction ~ normal(a + b * Days, sigma); report days = (400 - a) / b";
    const result = credal(text, sleep, { vary: ["a", "b"], by: "Subject", width: [60, 12] });
    expectClose(
      [ends(result), ends(result, "b")],
      [
        [216.8467551, 276.8467551],
        [4.669899993, 16.66989999],
      ],
    );
    expectClose([result.logLik, ...ends(result, "days")], [-836.8515889, 7.387761474, 39.21995015]);
  });

  test("gives intervals that are not nested once a slope is shared", () => {
    const zigzag = { x: [2, 3, 4, 5], y: [4, 9, 4, 9] };
    for (const width of [1, 4]) {
      const result = credal("y ~ normal(a + b * x, 1)", zigzag, { vary: "a", width });
      expectClose([...ends(result), rowOf(result, "b").estimate], [3 + width / 5, 3 + (6 * width) / 5, 1 - width / 5]);
    }
  });

  test("adds a prior on a shared parameter once", () => {
    // The flat rows alone speak of c, which is then the mean of 2, 4 and the prior's 0.
    const data = { y: [2, 4, 9, -9], x: [0, 0, 1, 1] };
    const result = credal("y ~ normal(if(x, a, c), 1); c ~ normal(0, 1)", data, { vary: "a", width: 2 });
    expectClose([rowOf(result, "c").estimate, result.logLik], [2, -2 * Math.log(2 * Math.PI) - 2 - 64]);
  });

  test("fits a nonlinear mean as it does the same mean centred by an aggregate", () => {
    const { normal } = seededDraws(1);
    const [g, x] = [column(600, (i) => i % 30), column(600, normal)];
    const data = { g, x, y: x.map((value, i) => value + (g[i] % 3) + normal()) };
    const [plain, centred] = ["", "- mean(exp(b * x))"].map((shift) =>
      credal(`y ~ normal(a + exp(b * x) ${shift}, s)`, data, { vary: "a", by: "g", width: 1 }),
    );
    expect([codesOf(plain), codesOf(centred)]).toEqual([[], []]);
    expectClose([plain.logLik, rowOf(plain, "b").se], [centred.logLik, rowOf(centred, "b").se]);
  });

  test("serves a user's distribution and censoring as it does the built-in one", () => {
    const { normal } = seededDraws(4);
    const y = column(40, () => Math.min(1.5, 2 * normal()));
    const data = { y, g: y.map((_, i) => i % 8) };
    const own = "distribution mine(y; m, s > 0) = -((y - m) / s)^2 / 2 - log(s * sqrt(2 * pi))\ny ~ mine(a, s)";
    const [builtIn, users] = ["y ~ normal(a, s)", own].map((text) =>
      credal(`${text} censored right when y == 1.5`, data, { vary: "a", by: "g", width: 1 }),
    );
    expectClose([users.logLik, ...ends(users)], [builtIn.logLik, ...ends(builtIn)]);
  });
});

describe("awkward units", () => {
  test("with modes at infinity clamp, at any width", () => {
    // n₁ e^−U = n₀ e^L, once both are small.
    const coins = credal("y ~ bernoulli(invlogit(a))", { y: [0, 1, 1, 1] }, { vary: "a", width: 200 });
    expectClose(ends(coins), [Math.log(3) / 2 - 100, Math.log(3) / 2 + 100]);
    const counts = credal("y ~ poisson(exp(a))", { y: [0, 2, 9] }, { vary: "a", width: 2000 });
    expectClose(ends(counts), [Math.log(9) - 2000, Math.log(9)], 1e-8);
    expect(counts.units.map(({ positions, peak }) => [positions.a, peak > -Infinity])).toEqual([
      ["lower", false],
      ["inside", true],
      ["upper", true],
    ]);
  });

  test.each([{ width: 1 }, { width: "elbow" }, { penalty: 1 }, {}])(
    "that all point one way have no maximum: %o",
    (options) => {
      const result = credal("y ~ poisson(exp(a))", { y: [0, 0, 0] }, { vary: "a", ...options });
      expect(codesOf(result)).toContain("no-maximum");
      expect(result.estimates.every(({ lower }) => lower === null)).toBe(true);
    },
  );

  test("stop the interval at an end of the parameter's range", () => {
    const result = credal("y ~ bernoulli(a)", { y: [0, 1, 1, 1] }, { vary: "a", width: 0.6 });
    expectClose([...ends(result), result.logLik], [0.4, 1, Math.log(0.6)]);
    expect(codesOf(result)).toContain("boundary");
  });

  test.each([0.1, 1, 5])("that bound a uniform's upper limit hold up the upper end alone, at width %s", (width) => {
    expectClose(ends(credal("y ~ uniform(0, a)", four, { vary: "a", width })), [14 - width, 14]);
  });

  test("that are flat inform the shared parameters and set no end", () => {
    const result = credal("dist ~ normal(c + a * (speed - 15), sigma)", cars, { vary: "a", width: 200 });
    expectClose([...ends(result), rowOf(result, "c").estimate], [-140 / 3, 152 / 9, 100 / 3]);
    const flat = result.units.filter(({ positions }) => positions.a === "flat");
    expect(flat.map(({ unit, values }) => [unit, values.a])).toEqual([
      ["24", null],
      ["25", null],
      ["26", null],
    ]);
  });

  test("with several modes take the best one in the interval", () => {
    const result = credal("Yield ~ cauchy(a, 3)", dyestuff, { vary: "a", by: "Batch", width: 80 });
    expectClose([result.logLik, ...ends(result)], [-193.7284722, 1440.13155, 1515.353315]);
    expectClose(ends(credal("Yield ~ cauchy(a, 2)", dyestuff, { vary: "a", width: 100 })), [1445.059797, 1545.059797]);
  });

  test.each([{ width: 13 }, { width: 1e12 }, { penalty: 1 }, { penalty: "cv" }])(
    "fitted exactly leave a free scale no maximum: %o",
    (options) => {
      const result = credal("y ~ normal(a, s)", four, { vary: "a", ...options });
      expect([codesOf(result), result.logLik, rowOf(result, "s").estimate]).toEqual([["no-maximum"], null, null]);
    },
  );

  test("fitted almost exactly still have one", () => {
    const result = credal("y ~ normal(a, s)", four, { vary: "a", width: 12.999 });
    expectClose(rowOf(result, "s").estimate, 0.0005 / Math.SQRT2);
  });

  test("with their own scales have no maximum if the mean can sit on one of them", () => {
    expect(codesOf(credal("y ~ normal(m, a)", four, { vary: "a", width: 0.5 }))).toEqual(["no-maximum"]);
    expectClose(ends(credal("y ~ normal(0, a)", four, { vary: "a", width: 20 })), [1, 14]);
  });

  test.each([1, 100])("leave an aliased parameter undetermined at width %s", (width) => {
    const result = credal("y ~ normal(a + c, 1); report t = a + c", four, { vary: "a", width });
    expect([codesOf(result), ends(result)]).toEqual([["not-identified"], [null, null]]);
    expectClose(ends(result, "t"), ends(mean({ width })));
  });
});

describe("ties", () => {
  test("in the shared parameters go to the narrowest interval", () => {
    const [x, y] = ["speed", "dist"].map((name) => [...cars.column(name)]);
    const residuals = (b) => y.map((value, i) => value - b * x[i]);
    const spread = (b) => Math.max(...residuals(b)) - Math.min(...residuals(b));
    // The best slope passes through two of the points.
    const slopes = x.flatMap((_, i) => x.map((_, j) => (y[i] - y[j]) / (x[i] - x[j]))).filter(Number.isFinite);
    const best = slopes.reduce((a, b) => (spread(b) < spread(a) ? b : a));
    const result = credal("dist ~ normal(a + b * speed, 10)", cars, { vary: "a", width: 500 });
    expectClose(
      [rowOf(result, "b").estimate, ...ends(result)],
      [best, Math.min(...residuals(best)), Math.max(...residuals(best))],
    );
    expect(codesOf(result)).toContain("narrowest");
  });

  test("that let Huber's interval slide go to the middle", () => {
    // L is anywhere from 1 + 1 to 10 − 1 − 2.
    const result = credal("loglik -huber(y - a, 1)", { y: [0, 1, 10, 14] }, { vary: "a", width: 2 });
    expectClose(ends(result), [4.5, 6.5]);
    expect(codesOf(result)).toEqual(["middle-position"]);
  });

  test.each([
    [5, -1.5, 3.5],
    [20, -4, 6],
  ])("that let it slide with a shared parameter do too, at width %s", (width, lower, upper) => {
    const result = credal("y ~ normal(a + b * x, 1)", { y: [0, 2, 0, 10], x: [0, 0, 1, 1] }, { vary: "a", width });
    expectClose([...ends(result), rowOf(result, "b").estimate], [lower, upper, 4]);
    expect(codesOf(result)).toContain("middle-position");
  });
});

describe("standard errors", () => {
  test("of a normal mean's ends are the sandwich of the clamped rows", () => {
    const result = mean({ width: 9 });
    const se = Math.hypot(1 - 8 / 3, 2 - 8 / 3, 14 - 35 / 3) / 3;
    expectFields(result.ends, [
      { estimate: 8 / 3, se },
      { estimate: 35 / 3, se },
    ]);
    expect(codesOf(result)).toEqual([]);
  });

  test.each([
    ["rows", undefined, 1],
    ["groups", "g", 3],
  ])("with %s as units are those of the infinitesimal jackknife", (_, by, size) => {
    const { normal } = seededDraws(6);
    const [g, x] = [column(10 * size, (i) => i % 10), column(10 * size, normal)];
    const y = x.map((value, i) => value + (g[i] % 2) + normal());
    const fitted = (unit, change, weight = 1) =>
      credal(
        "y ~ normal(a + b * x, s) weight w",
        { y, x, g, w: g.map((own) => weight + (own === unit) * change) },
        { vary: "a", by, width: 0.8 },
      );
    const rows = (result) => [result.ends[0], rowOf(result, "b"), rowOf(result, "s")];
    const slopes = [...new Set(g)].map((unit) => {
      const [up, down] = [1, -1].map((change) => rows(fitted(unit, change, 1e5)));
      return up.map(({ estimate }, j) => (estimate - down[j].estimate) / 2e-5);
    });
    expectClose(
      rows(fitted(0, 0)).map(({ se }) => se),
      [0, 1, 2].map((j) => Math.hypot(...slopes.map((slope) => slope[j]))),
      1e-5,
    );
  });
});

describe("compare", () => {
  test("sets the interval beside random effects, whose values are lme4's with 25 nodes", () => {
    const { comparison } = credal(herds, cbpp, { vary: "a", by: "herd", width: "cv", compare: true });
    expectFields(comparison.varied[0], { mean: -1.3992, sd: 0.6475, lower: -2.6683, upper: -0.1301 }, 2e-3);
    expectFields(comparison.shared[0], { name: "b2", estimate: -0.9914 }, 1e-3);
    expect([comparison.varied[0].units.length, "logLik" in comparison]).toEqual([15, false]);
  });

  test("puts the effect of a restricted parameter on its link scale", () => {
    const text = "param p start 0.1\nincidence ~ binomial(size, p)";
    const [{ scale, upper }] = credal(text, cbpp, { vary: "p", by: "herd", width: 0.1, compare: true }).comparison
      .varied;
    const direct = fit("random u[herd] ~ normal(0, t); incidence ~ binomial(size, invlogit(m + u[herd]))", cbpp);
    const [m, t] = ["m", "t"].map((name) => rowOf(direct, name).estimate);
    expectClose([scale, upper], ["logit", 1 / (1 + Math.exp(-m - 1.959964 * t))], 1e-4);
  });
});

test.each([
  ["y ~ normal(a, 1); a ~ normal(0, 1)", {}, "model", "in a prior"],
  ["y ~ normal(a + c, 1); c ~ normal(a, 1)", {}, "model", "in a prior"],
  ["y ~ normal(a, sqrt(mean((y - a)^2)))", {}, "model", "inside an aggregate"],
  ["y ~ normal(a, 1); loglik -a^2", {}, "model", "no rows"],
  ["random u[g] ~ normal(0, 1); y ~ normal(a + u[g], 1)", {}, "model", "`random`"],
  ["y ~ normal(alpha, 1)", { vary: "alpah" }, "usage", "did you mean `alpha`"],
  ["param a[g]; y ~ normal(a[g], 1)", {}, "usage", "each level of `g`"],
  ["y ~ normal(a, 1)", { by: "G" }, "usage", "did you mean `g`"],
  ["y ~ normal(a, 1)", { by: "gap" }, "data", "row 2"],
  ["y ~ normal(a, 1)", { width: -1 }, "usage", "0 or more"],
  ["y ~ normal(a, 1)", { width: [1, 2] }, "usage", "2 widths for 1 varied"],
  ["y ~ normal(a, 1)", { penalty: 1 }, "usage", "not both"],
  ["y ~ normal(a, 1)", { vary: undefined }, "usage", "`vary`"],
  ["y ~ normal(a, 1)", { vary: "a,a", width: [1, 1] }, "usage", "twice"],
  ["y ~ normal(a, 1)", { compare: true }, "usage", "needs `by`"],
  ["y ~ normal(a, s)", { vary: "a,s", width: "cv" }, "usage", "one varied parameter"],
])("%s with %o is refused", (text, options, code, mention) => {
  const data = { ...four, g: [1, 1, 2, 2], gap: [1, null, 2, 2] };
  expect(() => credal(text, data, { vary: "a", width: 1, ...options })).toThrow(
    expect.objectContaining({ code, message: expect.stringContaining(mention) }),
  );
});

test("a time limit ends the fit with a diagnostic", () => {
  expect(codesOf(mean({ width: "cv", timeLimit: 1e-9 }))).toEqual(["not-converged"]);
});
