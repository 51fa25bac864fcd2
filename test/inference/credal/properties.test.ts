import { credal, fit } from "thetahat";
import { expect, test } from "vitest";
import { expectClose, rowOf } from "../../support.ts";
import { bruteForce, families, grid, normal as normalLogLik, smallProblem } from "./brute-force.ts";
import { column, seededDraws } from "./data.ts";
import { ends } from "./support.ts";

const seeds = (count) => [...Array(count).keys()];

test.each(Object.entries(families))("no point that a brute-force search finds beats the answer: %s", (_, family) => {
  for (const seed of [...seeds(4), 99, 243]) {
    const draws = seededDraws(seed);
    const { data, units } = smallProblem(family, draws, seed % 2);
    const width = 0.3 + 5 * draws.uniform() ** 2;
    const result = credal(family.text, data, { vary: "a", width, by: seed % 2 ? "g" : undefined });
    const shared = rowOf(result, "b")?.estimate;
    const values = result.units.map((unit) => unit.values.a).filter((value) => value !== null);
    expect(Math.max(...values) - Math.min(...values)).toBeLessThanOrEqual(width + 1e-9);
    expect(result.units.reduce((sum, unit, i) => sum + units[i](unit.values.a ?? 0, shared), 0)).toBeCloseTo(
      result.logLik,
      6,
    );
    expect(result.logLik).toBeGreaterThan(bruteForce(units, width, [-10, 10], family.shared, 12) - 1e-7);
  }
});

test.each([243, 247, 257, 275, 285, 297])("absolute deviations are followed to the kink itself: seed %i", (seed) => {
  const family = families["absolute deviations"];
  const draws = seededDraws(seed);
  const { data, units } = smallProblem(family, draws, true);
  const width = 0.3 + 5 * draws.uniform() ** 2;
  const result = credal(family.text, data, { vary: "a", width, by: "g" });
  const b = rowOf(result, "b").estimate;
  // A unit's best value is the median of its three residuals, clamped. The sum is piecewise linear in the lower end.
  const residuals = (slope) => data.y.map((y, i) => y - slope * data.x[i]);
  const profile = (slope) => {
    const all = residuals(slope);
    const medians = units.map((_, unit) => all.filter((_, i) => data.g[i] === unit).sort((p, q) => p - q)[1]);
    const sumAt = (lower) =>
      units.reduce((sum, unit, i) => sum + unit(Math.max(lower, Math.min(lower + width, medians[i])), slope), 0);
    return Math.max(...all.flatMap((r) => [sumAt(r), sumAt(r - width)]));
  };
  expect(profile(b)).toBeCloseTo(result.logLik, 6);
  // The profile is concave, so a local maximum is the maximum.
  expect(Math.max(profile(b - 1e-4), profile(b + 1e-4))).toBeLessThan(result.logLik + 1e-7);
});

test("no box that a brute-force search finds beats the answer, when a mean and a scale vary", () => {
  for (const seed of seeds(3)) {
    const { normal } = seededDraws(seed);
    const g = column(12, (i) => i % 3);
    const y = g.map((unit) => unit + (0.5 + unit) * normal());
    const { logLik } = credal("y ~ normal(a, s)", { y, g }, { vary: ["a", "s"], by: "g", width: [1, 0.5] });
    const best = (unit, lower, least) =>
      Math.max(
        ...grid(lower, lower + 1, 5).flatMap((a) =>
          grid(least, least + 0.5, 5).map((s) =>
            y.reduce((sum, value, i) => sum + (g[i] === unit ? normalLogLik(value, a, s) : 0), 0),
          ),
        ),
      );
    const totals = grid(-2, 3, 25).flatMap((lower) =>
      grid(0.2, 3, 14).map((least) => best(0, lower, least) + best(1, lower, least) + best(2, lower, least)),
    );
    expect(logLik - Math.max(...totals)).toSatisfy((gain) => gain >= 0 && gain < 0.2);
  }
});

test.each(["a normal intercept", "a slope with flat rows", "counts with zeros", "Huber's loss"])(
  "width 0 is the ordinary fit: %s",
  (name) => {
    const family = families[name];
    for (const seed of seeds(4)) {
      const { data } = smallProblem(family, seededDraws(seed), true);
      const result = credal(family.text, data, { vary: "a", width: 0, by: seed % 2 ? "g" : undefined });
      const ordinary = fit(family.text, data, { method: "delta" });
      expectClose([result.logLik, ...ends(result)], [ordinary.logLik, ...Array(2).fill(rowOf(ordinary, "a").estimate)]);
    }
  },
);

test("a huge width gives the least and the greatest outcome for a normal mean", () => {
  for (const seed of seeds(20)) {
    const { normal } = seededDraws(seed);
    const y = column(2 + seed, () => 10 ** (seed / 3 - 3) * normal());
    expectClose(
      ends(credal("y ~ normal(a, 2)", { y }, { vary: "a", width: 1e9 })),
      [Math.min(...y), Math.max(...y)],
      1e-8,
    );
  }
});

test.each(["y ~ normal(a, 1)", "y ~ poisson(exp(a))", "y ~ poisson(a)", "y ~ logistic(a, 2)"])(
  "intervals nest for %s",
  (text) => {
    for (const seed of seeds(4)) {
      const draws = seededDraws(seed);
      const y = column(15, () => draws.poisson(Math.exp(1 + draws.normal())));
      const points = credal(
        text,
        { y, g: y.map((_, i) => i % 5) },
        { vary: "a", by: seed % 2 ? "g" : undefined, width: 0 },
      ).along(grid(0, 12, 24));
      for (const [j, { lower, upper }] of points.slice(1).entries())
        expect([lower <= points[j].lower + 1e-8, upper >= points[j].upper - 1e-8]).toEqual([true, true]);
    }
  },
);

test.each([{ width: 1 }, { width: "cv" }, { penalty: 3 }])("a frequency weight repeats a row: %o", (options) => {
  const draws = seededDraws(8);
  const rows = seeds(14).map((i) => ({ x: draws.normal(), y: draws.poisson(2 + 8 * (i % 2)), w: (5 * i) % 13 }));
  const text = "y ~ poisson(exp(a + b * x))";
  const weighted = credal(`${text} weight w`, rows, { vary: "a", ...options });
  const repeated = credal(
    text,
    rows.flatMap((row) => Array(row.w).fill(row)),
    { vary: "a", ...options },
  );
  const figures = ({ logLik, width, unitCount, ends: [{ estimate, se }], crossValidation }) => [
    logLik,
    width,
    unitCount,
    estimate,
    se,
    crossValidation.candidates[5].score,
  ];
  expectClose(figures(weighted), figures(repeated));
});

test.each(["y ~ normal(a + b * x, s)", "y ~ poisson(exp(b + a * x))", "loglik -huber(y - a - b * x, 1)"])(
  "many rows, which are placed inside the kernel, agree with groups of one row: %s",
  (text) => {
    const draws = seededDraws(9);
    const x = column(24_001, (i) => (i % 7 ? draws.normal() : 0));
    const y = x.map((value, i) => (i % 1000 ? draws.poisson(Math.exp(0.5 + 0.3 * value)) : Number.NaN));
    const data = { x, y, g: x.map((_, i) => i) };
    const [rows, groups] = [undefined, "g"].map((by) => credal(text, data, { vary: "a", by, width: 0.7 }));
    const figures = (result) => [
      result.logLik,
      result.ends[0].estimate,
      result.ends[0].se,
      rowOf(result, "b").estimate,
      result.along([0.8])[0].lower,
    ];
    expectClose(figures(rows), figures(groups));
  },
);

test("a frequency weight repeats a row when two parameters vary", () => {
  const draws = seededDraws(10);
  const rows = seeds(20).map((i) => ({ x: draws.normal(), y: 3 * draws.normal(), w: 1 + (i % 3) }));
  const figures = (text, data) => {
    const result = credal(text, data, { vary: ["a", "b"], width: [1, 0.5] });
    return [result.logLik, ...result.ends.flatMap(({ estimate, se }) => [estimate, se])];
  };
  const text = "y ~ normal(a + b * x, s)";
  expectClose(
    figures(`${text} weight w`, rows),
    figures(
      text,
      rows.flatMap((row) => Array(row.w).fill(row)),
    ),
  );
});

test.each([0.5, 50])("a timestamp gives the fit of the hours since it, at a width of %s", (width) => {
  const hours = seeds(32).map((i) => ({ g: i >> 2, x: i % 4, y: (i % 4) + (i >> 2) / 2 + Math.sin(i * i) }));
  const origin = 1.7e9 / 3600;
  const stamps = hours.map((row) => ({ ...row, x: 1.7e9 + 3600 * row.x }));
  const fitTo = (rows, first) =>
    credal(`y ~ normal(a + b * x, s); report first = a + b * ${first}`, rows, { vary: "a", by: "g", width });
  const [near, far] = [fitTo(hours, 0), fitTo(stamps, 1.7e9)];
  const slope = rowOf(near, "b");
  expectClose(
    [far.logLik, 3600 * rowOf(far, "b").estimate, 3600 * rowOf(far, "b").se],
    [near.logLik, slope.estimate, slope.se],
  );
  expectClose(rowOf(far, "first").upper, rowOf(near, "first").upper);
  const shift = -origin * slope.estimate;
  const intercepts = (result) => [
    rowOf(result, "a").lower,
    result.ends[1].estimate,
    result.units[3].values.a,
    result.units[0].peak,
  ];
  expectClose(
    intercepts(far),
    intercepts(near).map((a) => a + shift),
    1e-8,
  );
});
