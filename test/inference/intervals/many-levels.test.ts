import { fit } from "thetahat";
import { describe, expect, test, vi } from "vitest";
import { Frame } from "../../../packages/autodiff/src/index.ts";
import { expectClose, expectFields, rowOf } from "../../support.ts";

const Z = 1.959963984540054;
const sum = (values) => values.reduce((a, b) => a + b, 0);

/** Four rows a level. The counts vary less than a Poisson's, and every tenth level has none. */
function dataOf(levels) {
  const g = Array.from({ length: 4 * levels }, (_, i) => i % levels);
  const [x, h] = [g.map((_, i) => Math.sin(i * i)), g.map((_, i) => (i * i + (i >> 2)) % 7)];
  const y = g.map((level, i) => (level % 10 === 3 ? 0 : 1 + (level % 3) + (h[i] >> 2) + +(x[i] > 0.5)));
  const event = g.map((level, i) => +(level % 10 !== 3 && i < (1 + (level % 3)) * levels));
  return { g, x, h, y, event, v: g.map((level, i) => (level % 5) - 1 + Math.cos(7 * i * i)) };
}

/** How many passes over all the rows a fit makes at some value of the parameters. */
function passesIn(model, data, options) {
  const run = vi.spyOn(Frame.prototype, "run");
  fit(model, data, options);
  const { length } = run.mock.contexts.filter((frame, i) => frame.rows === data.g.length && run.mock.calls[i][1]);
  run.mockRestore();
  return length;
}

test.each([
  ["a divergent dispersion", "y ~ negbinomial(exp(a[g] + b * x), k)"],
  ["levels on a boundary", "event ~ bernoulli(p[g])"],
  ["levels on a boundary and a covariate", "param m[g] > 0, b; y ~ poisson(m[g] * exp(b * x))"],
  ["divergence and an aliased column", "y ~ poisson(exp(a[g] + b * x + c * x))"],
  ["divergence and an aliased intercept", "y ~ poisson(exp(c + a[g] + b * x))"],
  ["a base level with no events", "param c, a[g] base 3; y ~ poisson(exp(c + a[g]))"],
  ["a base level with few events", "param c, b, a[g] base 0; y ~ poisson(exp(c + a[g] + b * x))"],
  ["a rare column", "y ~ poisson(exp(a[g] + b * (g == 1) * (x > 0)))"],
  ["a second factor", "param a[g], d[h] base 0, b, c; y ~ poisson(exp(a[g] + d[h] + b * x + c * x^2))"],
  ["two parameters a level", "v ~ normal(a[g] + b * x, s[g])"],
  ["a contrast", "y ~ poisson(exp(a[g] + b * x)); report d = a[3] - a[4]; report e = a[5] - a[4]"],
  ["random effects", "random u[h] ~ normal(0, tau); y ~ poisson(exp(a[g] + 3 * u[h]))", { nodes: 1 }],
  ["a sandwich", "y ~ poisson(exp(a[g] + b * x))", { vcov: "robust" }],
])("with %s, the default's passes over all the rows do not grow with the levels", (_, model, options = {}) => {
  const [few, many] = [50, 150].map(dataOf).map((data) => {
    return passesIn(model, data, options) - passesIn(model, data, { ...options, method: "delta" });
  });
  expect(many).toBeLessThanOrEqual(1.5 * few);
});

describe("one of many levels has its limits from its own rows", () => {
  const data = dataOf(100);
  const rowsOf = (level) => [...data.g.keys()].filter((row) => data.g[row] === level);

  test("on a boundary, where they are the mid-p ones", () => {
    const row = rowOf(fit("event ~ bernoulli(p[g])", data), "p[3]");
    expectFields(row, { lower: 0, upper: 1 - 0.05 ** (1 / 4), method: "profile-mid-p" }, 1e-5);
  });

  test.each(["negbinomial(exp(a[g] + b * x), k)", "poisson(exp(a[g] + b * x + c * x))"])(
    "with no event in %s",
    (rhs) => {
      const result = fit(`y ~ ${rhs}`, data, { method: "delta" });
      const slope = result.interval(rhs.includes("c * x") ? "b + c" : "b").estimate;
      // The fall of the log-likelihood is the level's expected count, and the slope barely moves.
      const exposure = sum(rowsOf(3).map((row) => Math.exp(slope * data.x[row])));
      expectFields(result.interval("exp(a[3])", { method: "auto" }), { lower: 0, upper: (Z * Z) / 2 / exposure }, 2e-3);
    },
  );

  test("but none if an intercept is aliased with it", () => {
    expectFields(rowOf(fit("y ~ poisson(exp(c + a[g]))", data), "a[3]"), { estimate: null, lower: null, upper: null });
  });

  test("with a scale of its own, where r* is that of a normal sample", () => {
    const { estimate, se, upper } = rowOf(fit("v ~ normal(a[g], s[g])", data), "a[7]");
    // For n = 4, r = √(n log(1 + u²/n)) and q = u / (1 + u²/n), where u is the Wald statistic.
    const u = (upper - estimate) / se;
    const [r, q] = [Math.sqrt(4 * Math.log1p((u * u) / 4)), u / (1 + (u * u) / 4)];
    expectClose(r + Math.log(q / r) / r, Z, 1e-5);
  });
});

describe("where a shared parameter rests on few events", () => {
  /** Two rows a level. The first levels have the given counts, and the last has none. */
  function countsOf(...first) {
    const g = Array.from({ length: 90 }, (_, i) => i >> 1);
    const y = g.map((level, i) => first[i] ?? (level === 44 ? 0 : 2 + ((i * i) % 5)));
    return { g, y, x: g.map((_, i) => +(i === 0 || i === 2 || i === 3)), h: g.map((_, i) => i % 6) };
  }

  /** r* for the log ratio of two Poisson means, from their counts. */
  function rstarAt(logRatio, over, under) {
    const [n, estimate] = [over + under, Math.log(over / under)];
    const logLik = (x) => over * x - n * Math.log1p(Math.exp(x));
    const r = Math.sign(estimate - logRatio) * Math.sqrt(2 * (logLik(estimate) - logLik(logRatio)));
    const q = (estimate - logRatio) * Math.sqrt((over * under) / n);
    return r + Math.log(q / r) / r;
  }

  test.each([3, 7, 10])("a contrast with a base level of %i has the r* of the two counts", (count) => {
    const result = fit("param c, a[g] base 0; y ~ poisson(exp(c + a[g]))", countsOf(count, 0, 30, 30));
    const { lower, upper } = rowOf(result, "a[1]");
    expectClose(rstarAt(lower, 60, count), Z, 1e-4);
    expectClose(rstarAt(upper, 60, count), -Z, 1e-4);
  });

  test("a level that a rare column moves has the r* of the three counts that bear on it", () => {
    const data = countsOf(8, 60, 30, 30);
    const model = "y ~ poisson(exp(a[g] + b * x))";
    const alone = Object.fromEntries(Object.entries(data).map(([name, column]) => [name, column.slice(0, 4)]));
    const { lower, upper } = rowOf(fit(model, alone, { method: "rstar" }), "a[1]");
    expectFields(rowOf(fit(model, data), "a[1]"), { lower, upper }, 1e-4);
  });

  test("beside random effects, a contrast with the base level has nearly the limits of the whole profile", () => {
    const data = countsOf(1, 2, 30, 30);
    const y = data.y.map((count, i) => count * (i > 3 && data.h[i] < 2 ? 2 : 1));
    const model = "param c, tau > 0, a[g] base 0; random u[h] ~ normal(0, tau); y ~ poisson(exp(c + a[g] + u[h]))";
    const result = fit(model, { ...data, y }, { method: "delta", nodes: 1 });
    for (const name of ["a[1]", "a[44]"]) {
      const [own, whole] = ["auto", "profile"].map((method) => result.interval(name, { method }));
      expect(Math.abs(own.upper - whole.upper)).toBeLessThan(0.03);
    }
  });
});

describe("a shared parameter's profile has all the levels at their best", () => {
  const data = dataOf(50);
  const byLevel = (of) => Array.from({ length: 50 }, (_, level) => [0, 1, 2, 3].map((k) => of(level + 50 * k)));

  test("for a divergent dispersion", () => {
    const { lower: k, upper } = rowOf(fit("y ~ negbinomial(exp(a[g]), k)", data), "k");
    // Each level's mean is its rows' whatever k is. This is the log of the Poisson's probability over the other's.
    const excess = (y, m) =>
      (k + y) * Math.log1p(m / k) - m - sum(Array.from({ length: y }, (_, j) => Math.log1p(j / k)));
    const fall = sum(byLevel((row) => data.y[row]).flatMap((ys) => ys.map((y) => excess(y, sum(ys) / 4))));
    expect(upper).toBe(Infinity);
    // The levels with no event are certain at any k, so the limit is the plain profile's.
    expectClose(2 * fall, Z * Z, 1e-4);
  });

  test("for an intercept that diverges with the base level", () => {
    const result = fit("param c, a[g] base 3; y ~ poisson(exp(c + a[g]))", data, { method: "delta" });
    const limitsOf = (name) => result.interval(name, { method: "auto" });
    // The base level's four rows have the mid-p probability 0.05.
    expectFields(limitsOf("c"), { lower: -Infinity, upper: Math.log(-Math.log(0.05) / 4) }, 1e-4);
    expectFields(limitsOf("a[13]"), { lower: -Infinity, upper: Infinity });
    // Given their sum, the two levels' counts are binomial.
    const { lower } = result.interval("a[7]", { method: "profile" });
    const count = sum(byLevel((row) => data.y[row])[7]);
    expectClose(2 * count * Math.log1p(Math.exp(-lower)), Z * Z, 1e-4);
    expectFields(limitsOf("a[7]"), { upper: Infinity });
  });

  test("where levels leave their boundary", () => {
    const shifted = { ...data, x: data.x.map((x) => x - 3), v: data.v.map((v, i) => v - 1 - data.x[i] / 2) };
    const { estimate, upper } = rowOf(fit("param m[g] > 0, b > 0; v ~ normal(m[g] - b * x, 9)", shifted), "b");
    const squares = (b) =>
      sum(
        byLevel((row) => shifted.v[row] + b * shifted.x[row]).flatMap((rs) =>
          rs.map((r) => (r - Math.max(0, sum(rs) / 4)) ** 2),
        ),
      );
    expect(estimate).toBe(0);
    expectClose((squares(upper) - squares(0)) / 81, Z * Z, 1e-4);
  });
});

test("beside random effects, one of many levels has nearly the limits of the whole profile", () => {
  const data = dataOf(40);
  const y = data.y.map((count, i) => count * (1 + (data.h[i] % 2)));
  const result = fit(
    "random u[h] ~ normal(0, tau); y ~ poisson(exp(a[g] + u[h]))",
    { ...data, y },
    { method: "delta", nodes: 1 },
  );
  for (const name of ["a[0]", "a[3]"]) {
    const [own, whole] = ["auto", "profile"].map((method) => result.interval(name, { method }));
    expect(own.method).toBe("profile");
    expect(Math.abs(own.upper - whole.upper)).toBeLessThan(0.05);
    expectClose(result.interval(name, { method: "auto", null: own.upper }).p, 0.05, 1e-4);
  }
});
