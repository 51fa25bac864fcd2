// Expected values are from lmerTest 3 (`summary` of a REML fit, with t limits), or are closed forms in mean squares.
import { fit, jointTests } from "thetahat";
import { describe, expect, test } from "vitest";
import { uniforms } from "../../../packages/inference/src/base/random.ts";
import { expectClose, expectFields, loadData, rowOf } from "../../support.ts";

const [sleep, dye, pastes, cbpp] = await Promise.all(["sleepstudy", "dyestuff", "pastes", "cbpp"].map(loadData));
const SLEEP = `random u[Subject], v[Subject] ~ correlated(sd_u, sd_v, rho)
  Reaction ~ normal(a + u[Subject] + (b + v[Subject]) * Days, sigma)`;
const dyeWith = (sd = "tau", mean = "mu") =>
  `random u[Batch] ~ normal(0, ${sd}); Yield ~ normal(${mean} + u[Batch], sigma)\n`;
const HERDS = "random u[herd] ~ normal(0, tau); incidence ~ binomial(size, invlogit(a + u[herd]))\n";
const ONE_WAY = "random u[g] ~ normal(0, tau); y ~ normal(mu + u[g], sigma)\n";
const limitsOf = (result, name) => [rowOf(result, name).lower, rowOf(result, name).upper];
/** Six groups of three, whose mean squares are 3 × 3.5 × spread² between the groups and 1 within them. */
const oneWay = (spread) =>
  Array.from({ length: 18 }, (_, i) => ({ g: i % 6, y: spread * ((i % 6) - 2.5) + Math.floor(i / 6) - 1 }));
const T_5 = 2.570581836;

describe.each([false, true])("coefficients agree with lmerTest, with reml %s", (reml) => {
  test("correlated intercepts and slopes", () => {
    const result = fit(SLEEP, sleep, { reml, null: { b: 0 } });
    expectFields(rowOf(result, "a"), { se: 6.824597, lower: 237.00645, upper: 265.80376 }, 1e-4);
    expectFields(rowOf(result, "b"), { method: "satterthwaite", lower: 7.205955, upper: 13.728617 }, 1e-4);
    expectFields(rowOf(result, "b"), { df: 17, p: 3.263824e-6 }, 2e-3);
  });

  test("nested groups", () => {
    const model = `random u[batch] ~ normal(0, s1); random v[batch, cask] ~ normal(0, s2)
      strength ~ normal(mu + u[batch] + v[batch, cask], sigma)`;
    const row = rowOf(fit(model, pastes, { reml }), "mu");
    expectFields(row, { se: 0.6768702, lower: 58.522146, upper: 61.58452, df: 9 }, 1e-3);
  });
});

describe("a balanced one-way layout", () => {
  const [between, within] = [11271.5, 2451.25];
  const result = fit(`${dyeWith()}report icc = tau^2 / (tau^2 + sigma^2)`, dye, { null: { icc: 0 } });

  test("keeps the estimate at the maximum", () =>
    expectClose(rowOf(result, "tau").estimate, Math.sqrt(((5 / 6) * between - within) / 5)));

  test("has the χ² limits of the residual sd", () => {
    const exact = [39.36407703, 12.40115022].map((quantile) => Math.sqrt((24 * within) / quantile));
    expectClose(limitsOf(result, "sigma"), exact, 1e-3);
  });

  test("has the F limits and test of the intraclass correlation", () => {
    const ratios = [3.1548163425, 0.1592853785].map((quantile) => between / within / quantile);
    expectClose(
      limitsOf(result, "icc"),
      ratios.map((f) => (f - 1) / (f + 4)),
      5e-3,
    );
    expectClose(rowOf(result, "icc").p, 2 * 0.0043975, 0.03);
  });

  test("has the same limits however the variance is written", () => {
    for (const [sd, declared] of [
      ["sqrt(v)", "param mu, sigma > 0, v > 0"],
      ["exp(v)", ""],
      ["1 / sqrt(v)", "param mu, sigma > 0, v > 0"],
    ]) {
      const other = fit(`${dyeWith(sd)}${declared}\nreport sd = ${sd}`, dye);
      expectClose(limitsOf(other, "sd"), limitsOf(result, "tau"), 5e-3);
      expectClose(limitsOf(other, "mu"), [1477.673353, 1577.326647], 1e-5);
    }
  });

  test("has the t limits of a mean that is not linear in its coefficient", () => {
    const other = fit(`${dyeWith("tau", "exp(c)")}report mu = exp(c)`, dye);
    const halfWidth = (T_5 * Math.sqrt(between / 30)) / 1527.5;
    expectClose(limitsOf(other, "mu"), [1527.5 * Math.exp(-halfWidth), 1527.5 * Math.exp(halfWidth)], 1e-4);
  });

  test("has Fieller's limits, with t, for a ratio near its pole", () => {
    const { gaps } = rowOf(fit(`${dyeWith()}report r = 1 / (mu - 1500)`, dye), "r");
    expectClose(gaps, [[1 / -22.326647, 1 / 77.326647]], 1e-3);
  });
});

describe("a variance near 0", () => {
  test.each([1, 0.34, 0.32, 0.31])("a spread of %s is within 0.1 standard error of the exact t limit", (spread) => {
    const row = rowOf(fit(ONE_WAY, oneWay(spread)), "mu");
    expect(Math.abs(row.upper / (spread * Math.sqrt(3.5 / 6)) - T_5)).toBeLessThan(0.1);
  });

  test("the degrees of freedom rise gradually past the bound", () => {
    const rows = [0.305, 0.28, 0.2, 0].map((spread) => rowOf(fit(ONE_WAY, oneWay(spread)), "mu"));
    const dfs = rows.map(({ df }) => df);
    expect(dfs).toEqual(dfs.toSorted((a, b) => a - b));
    expect(dfs[0]).toBeLessThan(6);
    expect(dfs[3]).toBeLessThan(17);
  });

  test("an sd at 0 has an upper limit, and a group's effect has some width", () => {
    const result = fit(`${ONE_WAY}report first = u[0]`, oneWay(0.2));
    expectFields(rowOf(result, "tau"), { estimate: 0, lower: 0, method: "profile-adjusted" });
    expect(rowOf(result, "tau").upper).toBeGreaterThan(0.3);
    expect(rowOf(result, "first").lower).toBeLessThan(-0.1);
  });
});

test("a variance with no declared range has the limits of one with a range", () => {
  const model = "random z[herd] ~ gamma(1 / v, 1 / v); incidence ~ poisson(size * z[herd] * exp(a))\n";
  const [free, bounded] = ["", "param a, v > 0"].map((declared) => limitsOf(fit(model + declared, cbpp), "v"));
  expectClose(free, bounded, 0.1);
});

test("a p-value at a limit is 0.05", () => {
  const model = `${HERDS}report high = invlogit(a + 1.645 * tau); report odds = exp(a); report seventh = u[7]`;
  const { estimates } = fit(model, cbpp, { nodes: 1 });
  for (const side of ["lower", "upper"]) {
    const nulls = Object.fromEntries(estimates.map((row) => [row.name, row[side]]));
    for (const row of fit(model, cbpp, { nodes: 1, null: nulls }).estimates) expectClose(row.p, 0.05, 0.01, row.name);
  }
});

test("a test of an sd that is estimated at 0 has the p-value of its row", () => {
  const result = fit(ONE_WAY, oneWay(0.2), { null: { tau: 0.7 } });
  expectClose(jointTests(result, "tau = 0.7").tests[1].p, rowOf(result, "tau").p, 1e-6);
});

describe("few events", () => {
  const counts = (k) => ({ k, g: k.map((_, i) => i) });

  test("one in five groups has the profile's limits for t on 4 degrees of freedom", () => {
    const model = "random u[g] ~ normal(0, t); k ~ binomial(20, invlogit(a + u[g])); report p = invlogit(a)";
    const row = rowOf(fit(model, counts([1, 0, 0, 0, 0])), "p");
    expectFields(row, { method: "profile", df: 4 });
    // The mid-p limit of 1 in 100, with no variation between groups, is 0.048.
    expect(row.upper).toBeGreaterThan(0.048);
    expect(row.upper).toBeLessThan(0.06);
  });

  test("a rate whose sd is 0 is within 0.1 standard error of the mid-p limits", () => {
    const model = "param m > 0, t > 0; random u[g] ~ normal(0, t); k ~ poisson(m * exp(u[g]))";
    const { lower, upper, se } = rowOf(fit(model, counts([3, 4, 2, 3, 5, 3, 4, 3, 2, 4])), "m");
    expect(Math.max(Math.abs(lower - 2.30921), Math.abs(upper - 4.580526)) / se).toBeLessThan(0.1);
  });
});

test("a variance from 150 groups has χ² limits, however it is written", () => {
  const rows = Array.from({ length: 450 }, (_, i) => ({ g: i % 150, y: 20 * (i % 6) + Math.floor(i / 150) }));
  // The residual variance is negligible beside the 175,000 that the groups' means have as their sum of squares.
  const exact = [184.687, 117.098].map((quantile) => Math.sqrt(175000 / quantile));
  for (const sd of ["tau", "1 / sqrt(tau)"])
    for (const reml of [false, true]) {
      const model = `param mu, tau > 0, sigma > 0; report sd = ${sd}; ${ONE_WAY.replace("tau", sd)}`;
      const result = fit(model, rows, { reml, null: { sd: exact[1] } });
      expectClose(limitsOf(result, "sd"), exact, 5e-4);
      expectFields(rowOf(result, "sd"), { method: "mean-square", p: 0.05 }, 0.02);
    }
});

test("many groups, or a given df, keep the delta limits", () => {
  const uniform = uniforms(3);
  const effects = Array.from({ length: 400 }, uniform);
  const rows = Array.from({ length: 1600 }, (_, i) => ({ g: i % 400, y: effects[i % 400] + uniform() }));
  for (const [model, data, options] of [
    [ONE_WAY, rows, {}],
    [dyeWith(), dye, { df: 5 }],
  ])
    expect(fit(model, data, options).estimates).toEqual(
      fit(model, data, { ...options, method: "delta-scaled" }).estimates,
    );
});

test("no limit of the delta method is lost", () => {
  const uniform = uniforms(11);
  const model = `random u[g], v[g] ~ correlated(su, sv, rho); y ~ normal(a + u[g] + (b + v[g]) * x, sigma)
    report high = a + 2 * su`;
  for (let sample = 0; sample < 6; sample++) {
    const effects = Array.from({ length: 4 }, uniform);
    const rows = Array.from({ length: 16 }, (_, i) => ({
      g: i % 4,
      x: i >> 2,
      y: sample * effects[i % 4] + uniform(),
    }));
    const [auto, delta] = ["auto", "delta-scaled"].map((method) => fit(model, rows, { method }).estimates);
    for (const [i, row] of delta.entries())
      for (const side of ["lower", "upper"]) if (row[side] !== null) expect(auto[i][side], row.name).not.toBeNull();
  }
});
