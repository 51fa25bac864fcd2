// Data and expected values are from test/reference/discrete.R unless a test says otherwise.
import { compare, credal, fit as fitByDefault, predict, residuals, simulate } from "thetahat";
import { plot } from "thetahat/plot";
import { describe, expect, test } from "vitest";
import { fit } from "../../delta-scaled.ts";
import reference from "../../reference/discrete.json" with { type: "json" };
import { codesOf, expectClose, expectFields, rowOf } from "../../support.ts";

const { data, fits, after } = reference;
const summary = (result) => ({
  logLik: result.logLik,
  estimates: Object.fromEntries(result.estimates.map((row) => [row.name, row])),
});
const mean = (values) => values.reduce((sum, x) => sum + x, 0) / values.length;

const OCCUPANCY = "random z[site] ~ bernoulli(invlogit(a + b * x)); y ~ bernoulli(z[site] * invlogit(c + d * w))";
const ENCLOSING = `random u[region] ~ normal(0, s); random z[site] ~ bernoulli(invlogit(a + u[region]))
  y ~ bernoulli(z[site] * p)`;
const abundance = (law, size = "N[site]") =>
  `m = exp(a + b * x); random N[site] ~ ${law}; y ~ binomial(${size}, invlogit(c + d * w))`;
const POISSON = abundance("poisson(m)");
const PRESENT = "random z[site] ~ bernoulli(1 - q)";
const CLASSES = `random c[site] ~ categorical(0, e2, e3)
  y ~ normal(if(c[site] == 1, a1 + b1 * w, if(c[site] == 2, a2 + b2 * w, a3 + b3 * w)), s)`;
const LABELLED = `param e2, e3, a1 start 0, a2 start 1.5, a3 start 3, b1 start 1, b2 start -1, b3, s; ${CLASSES}`;
const TWO = "random c[site] ~ categorical(0, e2); b = if(c[site] == 1, b1, b2)";

test.each([
  ["occupancy", "seen", OCCUPANCY],
  ["royleNichols", "seen", "random N[site] ~ poisson(exp(a + b * x)); y ~ bernoulli(1 - (1 - r)^N[site])"],
  [
    "sameGroup",
    "seen",
    "random z[site] ~ bernoulli(psi); random u[site] ~ normal(0, s); y ~ bernoulli(z[site] * invlogit(c + d * w + u[site]))",
  ],
  ["enclosing", "seen", ENCLOSING],
  ["poisson", "counts", POISSON],
  [
    "poisson",
    "counts",
    `distribution own(integer k >= 0; r > 0) = k * log(r) - r - lgamma(k + 1); ${abundance("own(m)")}`,
  ],
  ["negbinomial", "counts", abundance("negbinomial(m, k)")],
  ["inflated", "counts", abundance("zero_inflated(q, poisson(m))")],
  ["inflated", "counts", `${PRESENT}; ${abundance("poisson(m)", "z[site] * N[site]")}`],
  ["inflated", "counts", `${PRESENT}; ${abundance("poisson(z[site] * m)")}`],
  ["thousands", "thousands", POISSON],
  ["wide", "wide", "random N[site] ~ negbinomial(m, k); y ~ binomial(N[site], invlogit(c + w))"],
  ["classes", "classes", LABELLED],
  ["change", "trials", "random k[site] ~ geometric(q); y ~ normal(b * (t >= k[site]), s)"],
  [
    "learning",
    "learning",
    `param e2, b1 in (0, 1) start 0.2, b2 in (0, 1) start 0.8, s; ${TWO}
    v = lag(v, site) + b * (lag(w, site) - lag(v, site)) start 0; y ~ normal(v, s)`,
  ],
  [
    "choices",
    "choices",
    `param e2, b1 start -1, b2 start 2; ${TWO}; loglik b * w - log(sum(exp(b * w), set)) where y == 1`,
  ],
])("%s agrees with the likelihood written out (%#)", (name, table, text) => {
  const result = fit(text, data[table], { method: "delta" });
  expectFields(summary(result), fits[name], 2e-5);
  expectClose(result.logLik, fits[name].logLik, 1e-9);
});

test("a group's mean of a column can stand in its effect's distribution", () => {
  const { site, w } = data.trials;
  const average = site.map((own) => mean(w.filter((_, row) => site[row] === own)));
  const textWith = (x) => `random k[site] ~ geometric(invlogit(a + c * ${x})); y ~ normal(b * (t >= k[site]), 1)`;
  const [written, given] = ["mean(w, site)", "average"].map((x) => fit(textWith(x), { ...data.trials, average }));
  expectClose(written.logLik, given.logLik, 1e-10);
});

test.each([["(z[site] == 1) * p + (z[site] == 0) * q"], ["z[site] * p + (1 - z[site]) * q"]])(
  "%s gives each class's parameter the range that an `if` does",
  (probability) => {
    const [summed, branched] = [probability, "if(z[site], p, q)"].map((each) =>
      fit(`random z[site] ~ bernoulli(psi); y ~ bernoulli(${each})`, data.seen, { set: { psi: 0.6 } }),
    );
    for (const { name, lower, upper, method } of branched.estimates)
      expectFields(rowOf(summed, name), { lower, upper, method });
  },
);

describe("classes with no starts", () => {
  const result = fit(`${CLASSES}; report variance = s^2`, data.classes);

  test("reach the highest maximum, and say that its labels can be swapped", () => {
    expectClose(result.logLik, fits.classes.logLik, 1e-9);
    const { message } = result.diagnostics.find(({ code }) => code === "multiple-maxima");
    expect(message).toMatch(/labels swapped.*every group has the same likelihood.*harmless/);
  });

  test("have no χ² test against fewer", () => {
    const fewer = fit(`${TWO}; y ~ normal(if(c[site] == 1, a1, a2) + b * w, s)`, data.classes);
    expect(compare([fewer, result]).fits[1].test.p).toBeNull();
  });
});

describe("a group's effect is its mean given the data", () => {
  test("for occupancy, in a report, a prediction and the list of effects", () => {
    const result = fit(`${OCCUPANCY}; report here = z[${after.empty}]`, data.seen);
    expectFields(rowOf(result, "here"), { ...after.occupied, lower: 0 }, 1e-5);
    expectFields(
      result.random.effects.find(({ level }) => level === after.empty),
      after.occupied,
      1e-5,
    );
    const { estimate, se } = predict(result, "z[site]", { data: { site: [after.empty] } });
    expectFields({ estimate: estimate[0], se: se[0] }, after.occupied, 1e-5);
  });

  test("for functions of a count, beside averages over all groups", () => {
    const reports = `report count = N[7]; report many = N[7] > 7; report seen = 1 - (1 - invlogit(c))^N[7]
      report present = mean(marginal(N[site] > 0)); report logs = mean(marginal(log(N[site] + 0.5)))`;
    expectFields(summary(fit(`${POISSON}; ${reports}`, data.counts)).estimates, after.reports, 1e-5);
  });

  test("for a class, with the probability of each", () => {
    const { probabilities } = fit(LABELLED, data.classes).random.effects.find(({ level }) => level === "7");
    expectClose(Object.values(probabilities), after.classShares, 1e-4);
  });

  test("within a region that has an effect too", () => {
    const reports = `report site = z[${after.empty}]; report region = u[${after.empty % 8}]`.replaceAll(
      "report ",
      "report of_",
    );
    const result = fit(`${ENCLOSING}; ${reports}`, data.seen);
    expectClose(rowOf(result, "of_site").estimate, after.occupiedInRegion, 1e-5);
    expectFields(rowOf(result, "of_region"), after.regionEffect, 1e-5);
  });

  test("also where a column multiplies it", () => {
    const result = fit(POISSON, data.counts);
    const rows = { data: { site: [7, 7], w: [1, 3] } };
    expectClose(
      [...predict(result, "w * N[site]", rows).estimate],
      [1, 3].map((w) => w * after.reports.count.estimate),
      1e-5,
    );
    expect(() => predict(result, "w^N[site]", rows)).toThrow(/joined nonlinearly with a column/);
  });
});

describe("after an N-mixture's fit", () => {
  const result = fit(POISSON, data.counts);
  const { a, b, c } = fits.poisson.estimates;

  test("the sandwich's units are the sites", () => {
    const { estimates } = fit(POISSON, data.counts, { vcov: "robust", method: "delta" });
    expectClose(
      ["a", "b", "c", "d"].map((name) => rowOf({ estimates }, name).se),
      Object.values(after.robust),
      1e-5,
    );
  });

  test("the abundance has profile limits", () => {
    const [lower, upper] = after.profile;
    expectFields(rowOf(fit(POISSON, data.counts, { method: "profile" }), "a"), { lower, upper }, 1e-5);
  });

  test("the mean response and its plot are over all sites", async () => {
    const expected = Math.exp(a.estimate + b.estimate) / (1 + Math.exp(-c.estimate));
    expectClose(predict(result, undefined, { data: { x: [1], w: [0] } }).estimate[0], expected, 1e-5);
    expect(await plot(result, "curve")).toContain("average over all groups");
  });

  test("simulated data have standard normal residuals, and give the parameters back", () => {
    const many = Object.fromEntries(Object.keys(data.counts).map((name) => [name, []]));
    for (let copy = 0; copy < 15; copy++)
      for (const [name, values] of Object.entries(data.counts))
        many[name].push(...values.map((value) => (name === "site" ? value + 100 * copy : value)));
    const again = fit(POISSON, simulate(fit(POISSON, many), { seed: 3 }), { method: "delta" });
    for (const { name, estimate, se } of again.estimates)
      expect(Math.abs(estimate - fits.poisson.estimates[name].estimate) / se).toBeLessThan(3.5);
    const values = [...residuals(again).y].filter(Number.isFinite);
    expect(Math.abs(mean(values))).toBeLessThan(0.08);
    expect(Math.abs(mean(values.map((x) => x * x)) - 1)).toBeLessThan(0.1);
  });

  test("nesting counts the effect's own distribution", () => {
    const testOf = (small, large) => compare([fit(small, data.counts), fit(large, data.counts)]).fits[1].test;
    expect(testOf(POISSON.replace(" + b * x", ""), POISSON)).toMatchObject({ df: 1, reference: "chi-squared" });
    expect(testOf(POISSON.replace("b * x", "b * region"), POISSON.replace("b * x", "b * x + e * x^2"))).toBeUndefined();
    const statistic = 2 * (fits.negbinomial.logLik - fits.poisson.logLik);
    expectFields(testOf(POISSON, abundance("negbinomial(m, k)")), { statistic, reference: "chi-bar-squared" });
  });
});

describe("limits of the model, by closed forms", () => {
  const site = Array.from({ length: 40 }, (_, row) => row >> 1);
  /** Visits to a site disagree more than independent counts would. */
  const counts = { site, y: site.map((_, row) => [1, 5, 4, 2][row % 4]) };
  const poissonLogLik = 10 * (12 * Math.log(3) - 12 - Math.log(120 * 24 * 2));

  test.each([
    ["poisson(m)", "p", "m * p"],
    ["poisson(exp(m))", "invlogit(p)", "exp(m) * invlogit(p)"],
    ["zero_inflated(0, poisson(m))", "p", "m * p"],
  ])("an abundance %s that diverges has no estimate, and leaves Poisson counts", (law, p, rate) => {
    const result = fitByDefault(`random N[site] ~ ${law}; y ~ binomial(N[site], ${p}); report rate = ${rate}`, counts);
    expect(codesOf(result)).toContain("no-maximum");
    expect(rowOf(result, "m")).toMatchObject({ estimate: null, upper: Infinity });
    expectClose(result.logLik, poissonLogLik, 1e-10);
    expectFields(rowOf(result, "rate"), { estimate: 3, se: Math.sqrt(3 / 40) });
  });

  test("a negative binomial's size diverges where the sites are alike", () => {
    const alike = { site, y: site.map((_, row) => [4, 5, 6, 6, 5, 4, 3, 4][row % 8]) };
    const [limit, result] = ["poisson(m)", "negbinomial(m, k)"].map((law) =>
      fitByDefault(`random N[site] ~ ${law}; y ~ binomial(N[site], p)`, alike),
    );
    expect(rowOf(result, "k")).toMatchObject({ estimate: null, upper: Infinity });
    expectClose(result.logLik, limit.logLik, 1e-9);
  });

  test("occupancy is on its bound where every site was seen occupied", () => {
    const seen = { site, y: site.map((_, row) => +(row % 4 < 3)) };
    const result = fitByDefault("random z[site] ~ bernoulli(psi); y ~ bernoulli(z[site] * p)", seen);
    expect(codesOf(result)).toEqual(["boundary"]);
    expectFields(rowOf(result, "psi"), { estimate: 1, lower: Math.exp(-3.841458821 / 40), upper: 1 });
    expectFields(rowOf(result, "p"), { estimate: 0.75, se: Math.sqrt((0.75 * 0.25) / 40) });
  });
});

test("thousands of sites are searched on a sample, and give the fit of their few patterns", () => {
  const pattern = [1, 1, 1, 0, 0, 1, 0, 0, 0, 0];
  const rowsOf = (sites) => Array.from({ length: 2 * sites }, (_, row) => ({ site: row >> 1, y: pattern[row % 10] }));
  const result = fit("random z[site] ~ bernoulli(psi); y ~ bernoulli(z[site] * p)", rowsOf(6000));
  // Two visits saturate the model: p = 2 n₂ / (n₁ + 2 n₂), and ψ p is the share of detections.
  expectFields(summary(result).estimates, { p: { estimate: 0.5 }, psi: { estimate: 0.8 } });
});

test.each([
  [POISSON, { nodes: 5 }, /`nodes`.*summed over all the values/],
  [POISSON, { reml: true }, /`reml` needs Laplace's method/],
  [abundance("poisson(m)", "k * N[site]"), {}, /`k`.*whole number and cannot be estimated/],
  [
    abundance("binomial(3, invlogit(a))").replace("m = exp(a + b * x); ", ""),
    {},
    /no value of `N\[site\]` makes the rows of the group/,
  ],
  [abundance("poisson(m * exp(w))"), {}, /`w`, which differs between the rows of the group/],
  [`random u[y] ~ normal(0, s); ${POISSON.replace("c +", "c + u[y] +")}`, {}, /groups must be nested/],
  [
    abundance("poisson(3)", "N[site] + N[region]").replace("m = exp(a + b * x); ", ""),
    {},
    /each row must be in one group/,
  ],
  [
    `random u[site] ~ normal(0, s); ${POISSON.replace("c +", "c + abs(u[site]) +")}`,
    {},
    /must be smooth in `u\[site\]`/,
  ],
  ["random c[site] ~ categorical(0, e2); y ~ poisson(m[c[site]])", {}, /random effect `c`.*if\(c\[site\] == 1, a, b\)/],
  [`${POISSON}; report both = N[1] * N[2]`, {}, /another group's effect/],
])("%j with %j is refused", (text, options, message) => {
  expect(() => fit(text, data.counts, options)).toThrow(message);
});

test("a credal fit is refused", () => {
  expect(() => credal(POISSON, data.counts, { vary: "c", width: 0.1 })).toThrow(/tie the rows together/);
});
