// The expected values are lme4's, from test/reference/analysis.R.
import { compare, covariance, delta, jointTests, likelihoodRatioTest, predict, reportsBy } from "thetahat";
import { describe, expect, test } from "vitest";
import { fit } from "../../delta-scaled.ts";
import expected from "../../reference/analysis.json" with { type: "json" };
import { codesOf, expectClose, expectFields, loadData } from "../../support.ts";

const sleep = await loadData("sleepstudy");
const interceptModel = "random u[Subject] ~ normal(0, tau); Reaction ~ normal(a + b * Days + u[Subject], s)";
const slopeModel = `random u[Subject], v[Subject] ~ correlated(tau, omega, rho)
  Reaction ~ normal(a + u[Subject] + (b + v[Subject]) * Days, s)`;
const [intercepts, slopes] = [interceptModel, slopeModel].map((model) => fit(model, sleep));
const rows = { Days: [0, 4.5, 12], Subject: [372, 308, 335] };
const limitsOf = ({ estimate, se, lower, upper }, row = undefined) =>
  row === undefined ? [estimate, se, lower, upper] : [estimate[row], se[row], lower[row], upper[row]];

describe("predictions", () => {
  test("for a fitted group agree with predict, and with the report that names the group", () => {
    const prediction = predict(slopes, undefined, { data: rows });
    expectClose(prediction.estimate, expected.conditional);
    expectClose(limitsOf(prediction, 2), limitsOf(slopes.interval("a + u[335] + (b + v[335]) * 12")));
  });

  test("for the population agree with re.form = NA, and need no group", () => {
    const target = "marginal(a + u[Subject] + (b + v[Subject]) * Days)";
    expectClose(predict(slopes, target, { grid: { Days: rows.Days } }).estimate, expected.population);
  });

  test("for a new group are refused, with what to ask instead", () => {
    expect(() => predict(slopes, undefined, { data: { Days: [1], Subject: [1] } })).toThrow(/holds "1".*marginal/);
  });

  test("with crossed effects of a count model are the reports that name both groups", () => {
    const model = `random u[Subject] ~ normal(0, tau); random w[Days] ~ normal(m, omega)
      Reaction > 300 ~ bernoulli(invlogit(u[Subject] + w[Days]))`;
    const result = fit(model, sleep);
    expectClose(limitsOf(predict(result), 13), limitsOf(result.interval("invlogit(u[309] + w[3])")));
    const gap = predict(result, "u[Subject] - u[308]");
    expectClose(limitsOf(gap, 13), limitsOf(result.interval("u[309] - u[308]")));
  });

  test("by level, and their covariance, count the effects' own variance", () => {
    expectClose(
      limitsOf(reportsBy(slopes, "Subject", "b + v[Subject]").estimates[1]),
      limitsOf(slopes.interval("b + v[309]")),
    );
    const stored = covariance(slopes, ["u[308]", "v[308]"]);
    expectClose(delta(stored, "`u[308]` + `v[308]`").estimates[0].se, slopes.interval("u[308] + v[308]").se);
  });
});

describe("likelihood ratios agree with anova, with a variance's boundary allowed for", () => {
  test("between fits", () => {
    const comparison = compare([fit("Reaction ~ normal(a + b * Days, s)", sleep), intercepts, slopes]);
    expectFields(comparison.fits.slice(1), [{ test: expected.interceptRatio }, { test: expected.slopeRatio }], 1e-5);
    expect(codesOf(comparison)).toEqual(["null-on-boundary", "null-on-boundary"]);
  });

  test("for a coefficient, which is on no boundary", () => {
    const comparison = compare([fit(interceptModel, sleep, { set: { b: 0 } }), intercepts]);
    expectFields(comparison.fits[1].test, expected.daysRatio, 1e-5);
    expect(comparison.diagnostics).toEqual([]);
  });

  test("within one fit", () => {
    expectFields(likelihoodRatioTest(intercepts, "tau = 0"), expected.interceptRatio, 1e-5);
    expectFields(likelihoodRatioTest(slopes, "omega = 0"), expected.slopeRatio, 1e-5);
  });

  test("under REML only if the means are the same", () => {
    const restricted = (model) => fit(model, sleep, { reml: true });
    const small = restricted(interceptModel);
    expectFields(compare([small, restricted(slopeModel)]).fits[1].test, expected.restrictedRatio, 1e-5);
    for (const mean of ["", "+ b * Days^2", "+ b * Days / 7"])
      expect(() => compare([small, restricted(interceptModel.replace("+ b * Days", mean))])).toThrow(/means differ/);
    expect(() => compare([small, slopes])).toThrow(/only one of them is fitted by REML/);
    expect(jointTests(small, "b").tests.map(({ test: name }) => name)).toEqual(["wald"]);
  });
});
