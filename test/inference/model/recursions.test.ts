// The expected values are from test/reference/across.R: arima, and likelihoods written out as loops in R.
import { describe, expect, test } from "vitest";
import expected from "../../reference/across.json" with { type: "json" };
import { codesOf, expectClose, rowOf } from "../../support.ts";
import { byDelta, expectFit, rowsOf, valuesOf } from "./across.ts";

const [huron, dax, arms] = await Promise.all(["lakehuron", "dax", "two-arms"].map(rowsOf));
const withHoles = (rows, column, holes) =>
  rows.map((row, i) => (holes.includes(i + 1) ? { ...row, [column]: null } : row));

const learning = (rate) => `
  q1 = lag(q1 + right * ${rate} * (reward - q1), subject) start 0.5
  q0 = lag(q0 + (1 - right) * ${rate} * (reward - q0), subject) start 0.5
  right ~ bernoulli(invlogit(sharpness * (q1 - q0)))`;

describe("agrees with R, from no starts", () => {
  test("a Kalman filter with missing rows", () => {
    const model = `param mu, phi in (-1, 1), q > 0
      m = mu + phi * lag(if(missing(level), m, level) - mu) start mu
      v = q + phi^2 * lag(if(missing(level), v, 0)) start q / (1 - phi^2)
      level ~ normal(m, sqrt(v))`;
    expectFit(byDelta(model, withHoles(huron, "level", [10, 11, 60])), expected.kalman, 1e-5);
  });

  test("exponential smoothing with a trend", () => {
    const model = `ahead = lag(smooth + 0.5 * trend); e = level - ahead
      smooth = ahead + alpha * e start level
      trend = 0.5 * lag(trend) + beta * e start 0
      level ~ normal(ahead, s)`;
    expectFit(byDelta(model, huron), expected.holt, 1e-5);
  });

  test("seasonal smoothing, whose gains are stable only if small", async () => {
    const model = `e = co2 - level - season
      level = lag(level + trend + (alpha + beta) * e) start co2
      trend = lag(trend + beta * e) start 0
      season = lag(season + gamma * e, 12) start 0
      co2 ~ normal(level + season, s) where row() > 24`;
    expectFit(byDelta(model, await rowsOf("co2")), expected.winters, 1e-4);
  });

  test("a seasonal moving average with a factor", async () => {
    const rows = (await rowsOf("lung-deaths")).map((row) => ({
      ...row,
      cold: /Dec|Jan|Feb|Mar/.test(row.month) ? "yes" : "no",
    }));
    const model = `y = log(deaths); m = mu + linear(b, cold) + theta * lag(e) + season * lag(e, 12) start y; e = y - m
      y ~ normal(m, s) where row() > 12; report winter = b["cold=yes"]`;
    expectFit(byDelta(model, rows), expected.seasonal, 1e-5);
  });

  test("GARCH errors of a moving average", () => {
    const model = `m = mu + theta * lag(e) start mu; e = r - m
      h = omega + alpha * lag(e)^2 + beta * lag(h) start mean(e^2)
      r ~ normal(m, sqrt(h))`;
    expectFit(byDelta(model, dax), expected.maGarch, 1e-4);
  });

  test("EGARCH", () => {
    const model = `z = r * exp(-l / 2); l = omega + lag(alpha * abs(z) + gamma * z + beta * l) start log(mean(r^2))
      r ~ normal(0, exp(l / 2))`;
    expectFit(byDelta(model, dax), expected.egarch, 1e-3);
  });

  test("a hidden Markov model", async () => {
    const model = `param m1, m2, s, p12 in (0, 1), p21 in (0, 1)
      before = lag(after * (1 - p12) + (1 - after) * p21) start 0.5
      D = mixture(before, normal(m1, s), normal(m2, s))
      after = before * exp(logpdf(normal(m1, s), waiting) - logpdf(D, waiting))
      loglik logpdf(D, waiting)`;
    expectFit(byDelta(model, await rowsOf("faithful")), expected.markov, 1e-5);
  });

  test("a learning rate that is random between subjects, whose rows alternate", () => {
    const model = `random u[subject] ~ normal(0, tau)${learning("invlogit(a + u[subject])")}`;
    expectFit(byDelta(model, arms), expected.learners, 1e-4);
  });
});

test("a random effect reaches the rows that a `where` leaves out", () => {
  const model = `random u[subject] ~ normal(0, 1)${learning("invlogit(a + u[subject])")}`;
  // Each first row has a chance of one half, whatever the parameters.
  const { logLik, estimates } = valuesOf(byDelta(model, arms));
  expectFit(byDelta(`${model} where row(subject) > 1`, arms), { logLik: logLik + 10 * Math.LN2, estimates });
});

test("a parameter for each series is that series' own fit", () => {
  const [all, own] = [
    ["rate[subject]", arms],
    ["rate", arms.filter(({ subject }) => subject === 2)],
  ].map(([rate, rows]) => byDelta(`param ${rate} in (0, 1)${learning(rate).replace("sharpness", "3")}`, rows));
  expectClose(rowOf(all, "rate[2]"), { ...rowOf(own, "rate"), name: "rate[2]" });
});

describe("a short series", () => {
  const model = "m = mu + theta * lag(e) start mu; e = y - m; y ~ normal(m, s)";
  /** The sum of squares at the best mean, which the errors are linear in. */
  function squares(y, theta) {
    const filtered = (x) => x.map((_, i) => x.slice(0, i + 1).reduce((e, value) => value - theta * e, 0));
    const [a, b] = [filtered(y), filtered(y.map(() => 1))];
    const dot = (u, v) => u.reduce((sum, x, i) => sum + x * v[i], 0);
    return dot(a, a) - dot(a, b) ** 2 / dot(b, b);
  }
  const grid = Array.from({ length: 2001 }, (_, i) => i / 1000 - 1);

  test.each([0, 30, 60, 90, 120])("has its moving average's invertible maximum, from row %i", (from) => {
    const y = dax.slice(from, from + 30).map(({ r }, i) => r + 0.4 * dax[from + i + 1].r);
    const best = grid.reduce((a, b) => (squares(y, a) < squares(y, b) ? a : b));
    expect(rowOf(byDelta(model, { y }), "theta").estimate).toBeCloseTo(best, 2);
  });

  test("says when there is none", () => {
    const y = dax.slice(61, 91).map(({ r }, i) => r - dax[60 + i].r);
    expect(squares(y, -1)).toBeLessThan(squares(y, -0.999));
    expect(byDelta(model, { y }).diagnostics[0].message).toMatch(/stops forgetting its start/);
  });

  test("has it as a weighted loss too", () => {
    const y = dax.slice(61, 91).map(({ r }, i) => r - dax[60 + i].r);
    const loss = "e = y - mu - theta * lag(e) start y - mu; loglik -w * e^2";
    expect(byDelta(loss, { y, w: y.map(() => 2) }).diagnostics[0].message).toMatch(/stops forgetting its start/);
  });

  test("may grow under a loss, if its recursion reads only a covariate", () => {
    const paid = Array.from({ length: 80 }, (_, i) => 1 + Math.sin(i));
    const y = paid.map((_, i) => paid.slice(0, i + 1).reduce((saved, x) => 1.05 * saved + x));
    const result = byDelta("saved = paid + r * lag(saved) start paid; loglik -(y - saved)^2", { paid, y });
    expectClose(rowOf(result, "r").estimate, 1.05);
  });

  test("may grow, if its recursion reads no outcome", () => {
    const y = [2, 4, 8, 16, 32, 64, 128, 256];
    expectClose(rowOf(byDelta("n = rate * lag(n) start first; y ~ poisson(n)", { y }), "rate").estimate, 2);
  });
});

test("a maximum on a kink in a recursion's step is found", () => {
  // The sum is of |x − m| over all the rows but the last, so m is their median.
  const result = byDelta("s = lag(abs(x - m + 1e-300 * s)) start 0; loglik -s", { x: [1, 9, 4, 7, 2, 0] });
  expectClose(rowOf(result, "m").estimate, 4);
});

describe("the rows", () => {
  const data = { x: [1, 2, 4, 8, 16], g: ["a", "b", "a", "b", "a"] };
  /** The value of `s` in each row that has one. */
  const valuesIn = (definitions, given = data) =>
    byDelta(`${definitions}; s ~ normal(m[row()], 1)`, given).estimates.map(({ estimate }) => +estimate.toFixed(9));

  test.each([
    ["s = lag(s) + x start x", [1, 3, 7, 15, 31]],
    ["s = lag(s, g) + x start 0", [0, 0, 4, 8, 20]],
    ["s = lag(s) + lag(s, 2) start row()", [1, 2, 3, 5, 8]],
    ["s = x - lag(x) start 0", [0, 1, 2, 4, 8]],
    ["d = x - lag(x); s = lag(s) + lag(d) start 7", [7, 7, 8, 10, 14]],
    ["d = x - lag(x); s = lag(s) + d start d", [1, 3, 7, 15]],
    ["t = lag(t) + x start x; s = lag(t, 2)", [1, 3, 7]],
    ["s = lag(sum(x, g))", [20, 10, 20, 10]],
    ["s = lag(t) start 1; t = lag(s) + s start 0", [1, 0, 1, 1, 2]],
    ["function next(v) = v + t; t = lag(s) start 1; s = next(x)", [2, 4, 8, 16, 32]],
    ["s = row(g)", [1, 1, 2, 2, 3]],
  ])("of %s", (definitions, values) => expect(valuesIn(definitions)).toEqual(values));

  test("go on past a missing cell in a branch that is not taken", () => {
    const gappy = { x: [1, null, 4, 8, 16] };
    expect(valuesIn("s = lag(s) + if(missing(x), 0, x) start x", gappy)).toEqual([1, 1, 5, 13, 29]);
    expect(valuesIn("t = s + x; s = if(missing(lag(x)), 0, lag(t)) start 0", gappy)).toEqual([0, 1, 0, 4, 12]);
  });
});

describe("a missing cell", () => {
  const garch = "h = omega + alpha * lag(r)^2 + beta * lag(h) start 1; r ~ normal(0, sqrt(h))";
  const average = "m = theta * lag(e) start 0; e = r - m";

  test.each([garch, `${average}; r ~ normal(m, s)`, `${average}; loglik -sum(e^2)`])(
    "is refused by its row in %s",
    (model) => {
      expect(() => byDelta(model, withHoles(dax, "r", [40, 41, 300]))).toThrow(
        /row 40 of the data, column `r`.*carry that forward/,
      );
    },
  );

  test("is refused as a series' label, since the row may belong to any", () => {
    expect(() => byDelta(learning("rate"), withHoles(arms, "subject", [45]))).toThrow(/row 45 .*`subject`.*no series/);
  });

  test("is not blamed on a lag whose start is taken", () => {
    const model = "q = lag(if(missing(right), q, q + a * (right - q)), subject) start 0.5; right ~ bernoulli(q)";
    const [{ message }] = byDelta(`param a in (0, 1); ${model}`, withHoles(arms, "right", [1, 50])).diagnostics;
    expect(message).toBe("2 of 300 rows are left out because `right` is missing.");
  });

  test("does no harm at the end", () => {
    const result = byDelta(garch, withHoles(dax, "r", [498, 499, 500]));
    expectFit(result, valuesOf(byDelta(garch, dax.slice(0, 497))));
    expect([result.nobs, codesOf(result)]).toEqual([497, ["rows-dropped"]]);
  });
});

test.each([
  ["m = a * lag(m)", /`m` is defined in terms of itself/],
  ["m = a * m + lag(m) start 0", /`m` is defined in terms of itself/],
  ["m = a * trial start 0", /reads no `lag`, so it never takes its `start`/],
  ["m = a * lag(m) start lag(m)", /reads a `lag` of its own recursion/],
  ["m = a * lag(m) + mean(m) start 1", /needs a `sum` or `mean` of itself/],
  ["m = a * lag(m) + lag(m, subject) start 1", /run along different series/],
  ["m = a * lag(m, 401) start 1", /at most 400 rows/],
])("refuses %s", (definition, message) => {
  expect(() => byDelta(`${definition}; reward ~ normal(m, 1)`, arms)).toThrow(message);
});
