import { fit, fitAsync, load, save } from "thetahat";
import { describe, expect, test } from "vitest";
import { uniforms } from "../../../packages/inference/src/base/random.ts";
import { codesOf, expectClose } from "../../support.ts";

const Z = 1.959963984540054;
const POISSON = "param a[g], c[h] base 0; y ~ poisson(exp(a[g] + c[h]))";

function sumsBy(groups, values) {
  const sums = [];
  for (const [row, group] of groups.entries()) sums[group] = (sums[group] ?? 0) + values[row];
  return sums;
}

/** r* for the log ratio of two Poisson means, from their counts. */
function rstarAt(logRatio, over, under) {
  const [n, estimate] = [over + under, Math.log(over / under)];
  const logLik = (x) => over * x - n * Math.log1p(Math.exp(x));
  const r = Math.sign(estimate - logRatio) * Math.sqrt(2 * (logLik(estimate) - logLik(logRatio)));
  return r + Math.log(((estimate - logRatio) * Math.sqrt((over * under) / n)) / r) / r;
}

describe("in a complete table of 800 by 200 counts, whose margins say all", () => {
  const g = Array.from({ length: 160_000 }, (_, i) => i % 800);
  const h = g.map((_, i) => Math.floor(i / 800));
  const random = uniforms(1);
  const y = g.map((level, i) => (level === 7 || h[i] === 9 ? 0 : +(random() < (h[i] < 2 ? 0.01 : 0.06))));
  const [rows, columns] = [sumsBy(g, y), sumsBy(h, y)];
  const total = rows.reduce((a, b) => a + b);
  const result = fit(POISSON, { g, h, y });

  test("levels with no events are named before any row is read, and have mid-p limits", () => {
    expect(result.diagnostics).toMatchObject([{ code: "no-maximum", names: ["a[7]", "c[9]"] }]);
    const { estimate, lower, upper, method } = result.get("c[9]");
    expect([estimate, lower, method]).toEqual([null, -Infinity, "profile-mid-p"]);
    // Given their sum, the base level's count is binomial.
    expect(Math.abs(upper - Math.log(0.05 ** (-1 / columns[0]) - 1))).toBeLessThan(0.05);
  });

  test("a row has the closed form's estimate and standard error, and so has a copy of it", () => {
    const [a, c] = [{ ...result.get("a[3]") }, structuredClone(result.get("c[5]"))];
    expectClose(a.estimate, Math.log((rows[3] * columns[0]) / total), 1e-8);
    expectClose(a.se, Math.sqrt(1 / rows[3] + 1 / columns[0] - 1 / total), 1e-7);
    expectClose(c.se, Math.sqrt(1 / columns[5] + 1 / columns[0]), 1e-7);
    expect(Object.keys(a)).toEqual(["name", "estimate", "se", "lower", "upper", "method"]);
  });

  test.each([
    ["c[1]", 1, 0],
    ["c[5]", 5, 0],
    ["c[1] - c[5]", 1, 5],
  ])("%s has nearly the r* of its two counts, and a p-value that agrees", (target, over, under) => {
    const { lower, upper } = result.interval(target, { method: "rstar" });
    expect(Math.abs(rstarAt(lower, columns[over], columns[under]) - Z)).toBeLessThan(0.05);
    expect(Math.abs(rstarAt(upper, columns[over], columns[under]) + Z)).toBeLessThan(0.05);
    expectClose(result.interval(target, { method: "rstar", null: upper }).p, 0.05, 1e-4);
  });
});

test("where one factor is nested in the other, a contrast within a level has the r* of its two counts", () => {
  const g = Array.from({ length: 8000 }, (_, i) => i % 1000);
  const random = uniforms(3);
  const data = { g, h: g.map((level) => level % 150), y: g.map(() => Math.floor(3 * random())) };
  const [result, counts] = [fit(POISSON, data), sumsBy(g, data.y)];
  for (const level of [0, 1, 2]) {
    const { lower, upper } = result.interval(`a[${level}] - a[${level + 150}]`, { method: "rstar" });
    const roots = [lower, upper].map((limit) => rstarAt(limit, counts[level], counts[level + 150]));
    expect(Math.abs(roots[0] - Z) + Math.abs(roots[1] + Z)).toBeLessThan(0.05);
  }
});

describe("where levels diverge together", () => {
  const random = uniforms(4);
  const ordinary = Array.from({ length: 8000 }, (_, i) => [i % 1000, Math.floor(150 * random()), 50]);
  // Firms 150 and 152 have events only from workers who never leave, and 151 has none.
  const stayers = [[1000, 150, 600], ...Array.from({ length: 100 }, (_, k) => [1002 + k, 152, 5])];
  const zeros = [150, 151, 152].map((firm) => [firm, firm, 0]);
  const rows = [...ordinary, ...stayers, ...zeros, [1001, 151, 0]];
  const [g, h, y] = [0, 1, 2].map((k) => rows.map((row) => row[k]));
  const result = fit(POISSON, { g, h, y });

  test("their limits come from the one row that joins them to the rest", () => {
    // Given the worker's 400 events, none falls in a ninth row with probability (1 + exp(c) / 8)^−400.
    const [firm, worker] = ["c[150]", "a[1000]"].map((name) => result.get(name));
    const limit = Math.log(8 * Math.expm1((firm.method === "profile" ? Z ** 2 / 2 : -Math.log(0.05)) / 400));
    expect([firm.lower, worker.upper]).toEqual([-Infinity, Infinity]);
    expect(Math.abs(firm.upper - limit)).toBeLessThan(0.02);
    expect(Math.abs(worker.lower - Math.log(600) + limit)).toBeLessThan(0.02);
  });

  test("a level whose rows another makes certain has any value", () => {
    expect(result.get("a[1001]")).toMatchObject({ lower: -Infinity, upper: Infinity });
  });

  test("too many of them have no interval", () => {
    expect(result.get("c[152]")).toMatchObject({ lower: null, upper: null, diagnostics: [{ code: "no-interval" }] });
  });
});

/** Six rows a level of g. The levels are so many that the steps are by conjugate gradients. */
function sparseDesign(parts = 1) {
  const random = uniforms(2);
  const g = Array.from({ length: 6000 }, (_, i) => i % 1000);
  const h = g.map((level, i) => (i < 700 ? i : parts * Math.floor((random() * 700) / parts) + (level % parts)));
  const x = g.map(() => random() - 0.5);
  return { g, h, x, y: x.map((value, i) => 1 + (g[i] % 3) + Math.floor(3 * random() + value + 0.5)) };
}

describe("with 1,000 by 700 levels that are crossed at random", () => {
  const model = "param a[g], c[h] base 0, b, s; y ~ normal(a[g] + c[h] + b * x, s)";

  /** What is left of a column once both factors' means are out, by alternating projections. */
  function demeaned({ g, h }, column) {
    const rest = [...column];
    const counts = [g, h].map((groups) =>
      sumsBy(
        groups,
        groups.map(() => 1),
      ),
    );
    for (let sweep = 0; sweep < 200; sweep++) {
      const groups = sweep % 2 ? h : g;
      const sums = sumsBy(groups, rest);
      for (const [row, group] of groups.entries()) rest[row] -= sums[group] / counts[sweep % 2][group];
    }
    return rest;
  }

  function withinEstimator(data) {
    const [x, y] = [demeaned(data, data.x), demeaned(data, data.y)];
    const product = (u, v) => u.reduce((sum, value, i) => sum + value * v[i], 0);
    const slope = product(x, y) / product(x, x);
    const residuals = y.map((value, i) => value - slope * x[i]);
    const scores = sumsBy(
      data.g,
      x.map((value, i) => value * residuals[i]),
    );
    const clustered = Math.sqrt((product(scores, scores) * 1000) / 999) / product(x, x);
    return { slope, se: Math.sqrt(product(residuals, residuals) / x.length / product(x, x)), clustered };
  }

  test("a slope is the within estimator, with clusters too, and a saved fit says the same", () => {
    const data = sparseDesign();
    const { slope, se, clustered } = withinEstimator(data);
    const plain = fit(model, data);
    expectClose(plain.get("b").estimate, slope, 1e-8);
    expectClose(plain.get("b").se, se, 1e-7);
    expect(plain.get("b").df).toBe(6000 - 1700);
    const robust = fit(model, data, { cluster: "g", method: "delta", only: ["b"] });
    expectClose(robust.get("b").se, clustered, 1e-7);
    for (const result of [plain, robust]) {
      const loaded = load(save(result));
      expect(JSON.stringify(loaded)).toBe(JSON.stringify(result));
      expectClose(loaded.interval("b + c[3]").se, result.interval("b + c[3]").se, 1e-9);
    }
  });

  test("with too many rows for leverages, the default counts the levels that span clusters", () => {
    const data = Object.fromEntries(
      Object.entries(sparseDesign()).map(([name, column]) => [name, Array(17).fill(column).flat()]),
    );
    const rows = ["auto", "delta"].map((method) =>
      fit(
        model,
        { ...data, set: data.g.map((level) => level % 100) },
        { cluster: "set", level: 0.9999, method, only: ["b"] },
      ).get("b"),
    );
    const spanning = sumsBy(
      data.h,
      data.h.map((level, i) => +(data.g[i] % 100 !== level % 100)),
    ).filter((count, level) => level && count).length;
    expectClose((rows[0].se / rows[1].se) ** 2, 101_999 / (102_000 - spanning - 2), 1e-9);
  });

  test("a part that no row joins to the base level is not identified, but its contrasts and the slope are", () => {
    const data = sparseDesign(2);
    const result = fit(model, data);
    expect(codesOf(result)).toEqual(["not-identified"]);
    expect(result.diagnostics[0].names).toHaveLength(850);
    expect(["a[1]", "c[3]"].map((name) => result.get(name).estimate)).toEqual([null, null]);
    for (const target of ["a[2]", "c[3] - c[1]"]) expect(result.interval(target).method).toBe("t");
    expectClose(result.get("b").estimate, withinEstimator(data).slope, 1e-8);
    expect(result.get("b").df).toBe(6000 - 1699);
  });

  test("a fit on another thread has every row, and answers a later question", async () => {
    const result = await fitAsync(model, sparseDesign(), { method: "delta" });
    expectClose(result.interval("2 * c[3]").se, 2 * result.get("c[3]").se, 1e-8);
  });

  test("a level's row is refused once a column that was not copied has changed", () => {
    const data = Object.fromEntries(
      Object.entries(sparseDesign()).map(([name, column]) => [name, Float64Array.from(Array(11).fill(column).flat())]),
    );
    const result = fit(model, data);
    data.y[0]++;
    expect(() => result.get("a[1]").se).toThrow(/has changed since the fit/);
  });
});

test("five parameters that share 2,000 levels are each level's own least squares", () => {
  const g = Array.from({ length: 16_000 }, (_, i) => i >> 3);
  const [u, v, w, z] = [1, 2, 4, 3].map((bits) => g.map((_, i) => ((i & bits) === 0 || (i & bits) === 3 ? 1 : -1)));
  const y = g.map((_, i) => Math.sin(i * i));
  const model =
    "param a[g], b[g], c[g], d[g], e[g], s; y ~ normal(a[g] + b[g] * u + c[g] * v + d[g] * w + e[g] * z, s)";
  const result = fit(model, { g, u, v, w, z, y });
  // The columns are orthogonal within a level.
  const { estimate, se, df } = result.get("e[1999]");
  expectClose(
    estimate,
    sumsBy(
      g,
      y.map((value, i) => value * z[i]),
    )[1999] / 8,
    1e-9,
  );
  expectClose(se, result.get("s").estimate / Math.sqrt(8), 1e-7);
  expect(df).toBe(6000);
});

test("levels joined in a chain, with aliased parts and separated rows, leave the slope of fixest's feglm", () => {
  const g = Array.from({ length: 2400 }, (_, i) => i >> 2);
  const h = g.map((level, i) => (level >> 1) + +(Math.sin(i ** 3) > 0));
  const x = g.map((_, i) => Math.cos(i * i));
  const y = x.map((value, i) => +(Math.sin(2 * i * i + i) < value / 3));
  const model = "param a[g], c[h] base 0, b; y ~ bernoulli(invlogit(a[g] + c[h] + b * x))";
  const { estimate, se } = fit(model, { g, h, x, y }, { method: "delta", only: ["b"] }).get("b");
  expectClose([estimate, se], [0.7648982, 0.09847657], 1e-6);
});
