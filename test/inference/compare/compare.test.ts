// The expected values are R's, from test/reference/analysis.R.
import { compare, covariance, delta, informationCriteria, likelihoodRatioTest, waldTest } from "thetahat";
import { describe, expect, test } from "vitest";
import { fit } from "../../delta-scaled.ts";
import expected from "../../reference/analysis.json" with { type: "json" };
import { codesOf, expectClose, expectFields, loadData, rowOf } from "../../support.ts";

const [births, papers, cloth, lung] = await Promise.all(
  ["birth-weights", "biochemists", "warpbreaks", "lung"].map(loadData),
);
const riskModel = "low ~ bernoulli(invlogit(a + linear(b, lwt - mean(lwt), race, factor(min(ftv, 2)), smoke)))";
const risk = fit(riskModel, births);
const onBirths = (...models) => models.map((model) => fit(model, births));

describe("Wald tests", () => {
  test.each([
    ["b[race]"],
    [["b[race=other]", "b[race=white] = 0"]],
    ['0 == b["race=other"] == b["race=white"]'],
    [["b[race]", 'b["race=other"] = b["race=white"]']],
  ])("%j agrees with the quadratic form in R's vcov", (hypotheses) => {
    expectFields(waldTest(risk, hypotheses), expected.raceWald);
  });

  test("of a difference", () => expectFields(waldTest(risk, "b[race=other] = b[race=white]"), expected.equalWald));

  test("use the robust covariance of a robust fit", () => {
    expectFields(waldTest(fit(riskModel, births, { vcov: "robust" }), "b[race]"), expected.raceRobustWald);
  });

  test("with residual degrees of freedom are anova's F", () => {
    const size = fit("bwt ~ normal(a + linear(b, lwt, race, smoke), s)", births);
    expectFields(waldTest(size, "b[race]", { df: "residual" }), expected.f);
  });

  test("have no answer with too few clusters, or for a parameter that is not identified", () => {
    expect(waldTest(fit(riskModel, births, { cluster: "ptl" }), "b")).toMatchObject({ statistic: null, p: null });
    const aliased = waldTest(fit("bwt ~ normal(a + b * age + c * age, s)", births), "b");
    expect(aliased.p).toBeNull();
    expect(codesOf(aliased)).toContain("not-identified");
  });

  test.each([
    [["b[smoke] = 0", "b[smoke] = 1"], /contradicts/],
    ["b[smoke] > 0", /not an equation/],
    ["exp(a) = -1", /cannot be true/],
    ["1 = 1", /no parameter/],
    ["a =", /empty side/],
    [[], /one or more/],
  ])("%j is refused", (hypotheses, message) => {
    expect(() => waldTest(risk, hypotheses)).toThrow(message);
  });
});

describe("likelihood-ratio tests agree with anova", () => {
  test.each([
    ["b[race]", "raceRatio"],
    [['exp(b["race=other"]) = 1', 'b["race=white"] = b["race=other"]'], "raceRatio"],
    ["b[race=other] = b[race=white]", "equalRatio"],
  ])("for %j", (hypotheses, name) => expectFields(likelihoodRatioTest(risk, hypotheses), expected[name]));

  test("with the p-value halved for a null on a boundary", () => {
    const result = fit("art ~ zero_inflated(z, poisson(exp(a + linear(b, fem, ment))))", papers);
    const ratio = likelihoodRatioTest(result, "z = 0");
    expectFields(ratio, expected.inflation, 1e-5);
    expect(codesOf(ratio)).toEqual(["null-on-boundary"]);
    expect(waldTest(result, "z = 0").p).toBeNull();
  });

  test("under separation, by the closed form 2 Σ observed · log(observed / expected)", () => {
    const result = fit("y ~ bernoulli(invlogit(a + b * x))", { x: [0, 0, 0, 0, 1, 1], y: [0, 1, 1, 1, 0, 0] });
    expectClose(likelihoodRatioTest(result, "b").statistic, 2 * (Math.log(0.5) + 3 * Math.log(1.5) + 2 * Math.log(2)));
  });

  test("but are refused under a robust covariance", () => {
    expect(() => likelihoodRatioTest(fit(riskModel, births, { vcov: "robust" }), "a")).toThrow(/use the Wald test/);
  });
});

describe("AIC and BIC", () => {
  test("agree with R's", () => expectFields(informationCriteria(risk), expected.criteria));

  test("do not count a redundant parameter", () => {
    expectFields(informationCriteria(fit(riskModel.replace("a +", "a + again * smoke +"), births)), expected.criteria);
  });

  test("count a row as often as its weight, as for polr", async () => {
    const model = 'level(Sat, "Low", "Medium", "High") ~ ordinal(linear(b, Infl, Cont), c1, c2) weight Freq';
    expectClose(informationCriteria(fit(model, await loadData("housing"))).bic, expected.ordinal.bic);
  });
});

describe("compare", () => {
  test("agrees with anova, in either order and whatever the parameters are called", () => {
    const small = fit("1 - low ~ bernoulli(invlogit(k[visits] + m * lwt + n * smoke)); visits = min(ftv, 2)", births);
    expectFields(compare([small, risk]).fits[1], { ...expected.criteria, test: expected.raceRatio });
    const reversed = compare({ large: risk, small });
    expectFields(reversed.fits[1].test, { ...expected.raceRatio, against: "large" });
    expect(reversed.diagnostics).toEqual([]);
  });

  test.each([
    ["negbinomial(exp(b[tension]), size)", "size"],
    ["negbinomial(exp(b[tension]), 1 / alpha); param b[tension], alpha > 0", "alpha"],
    ["negbinomial(exp(b[tension]), exp(t))", "t"],
  ])("finds the Poisson on the boundary of %s", (larger, name) => {
    const comparison = compare(["poisson(exp(b[tension]))", larger].map((law) => fit(`breaks ~ ${law}`, cloth)));
    expectFields(comparison.fits[1].test, { ...expected.dispersion, reference: "chi-bar-squared" }, 1e-5);
    expect(comparison.diagnostics).toMatchObject([{ code: "null-on-boundary", names: [name] }]);
  });

  test("finds the exponential inside the Weibull, and on no boundary", () => {
    const laws = ["exponential(rate)", "weibull(k, s)"];
    const { fits, diagnostics } = compare(
      laws.map((law) => fit(`time ~ ${law} censored right when status == 1`, lung)),
    );
    expect(fits[1].test).toMatchObject({ df: 1, reference: "chi-squared" });
    expect(diagnostics).toEqual([]);
  });

  test("gives no p-value where the null leaves a parameter with no effect", () => {
    const laws = ["poisson(m)", "mixture(w, poisson(m), poisson(m2))"];
    const comparison = compare(laws.map((law) => fit(`art ~ ${law}`, papers)));
    expect(comparison.fits[1].test.p).toBeNull();
    expect(codesOf(comparison)).toEqual(["null-on-boundary"]);
  });

  test("nor for a mixture of normals against one", async () => {
    const geyser = await loadData("faithful");
    const laws = ["normal(m, s)", "mixture(w, normal(m1, s), normal(m2, s))"];
    expect(compare(laws.map((law) => fit(`waiting ~ ${law}`, geyser))).fits[1].test.p).toBeNull();
  });

  test("takes a level that is fitted exactly for no singularity", () => {
    const data = { g: ["u", "u", "u", "v"], x: [0, 1, 2, 0], y: [2, 4, 9, 5] };
    const { fits, diagnostics } = compare(["b[g]", "b[g] + c * x"].map((eta) => fit(`y ~ poisson(exp(${eta}))`, data)));
    expect([fits[1].test.reference, diagnostics]).toEqual(["chi-squared", []]);
  });

  test("serves statements with no column, by the G statistic of their table", () => {
    const [pooled, apart] = ["p", "q"].map((p) => fit(`7 ~ binomial(10, p); 3 ~ binomial(12, ${p})`));
    const cells = [
      [7, 100],
      [3, 120],
      [3, 120],
      [9, 144],
    ];
    const statistic = 2 * cells.reduce((sum, [count, margins]) => sum + count * Math.log((22 * count) / margins), 0);
    expectFields(compare([pooled, apart]).fits[1].test, { statistic, reference: "chi-squared" });
    expect(compare([pooled, apart]).diagnostics).toEqual([]);
    expect(() => compare([pooled, fit("6 ~ binomial(10, p); 4 ~ binomial(12, q)")])).toThrow(/responses differ/);
  });

  test("tests no pair that is not nested, unless told that it is", () => {
    const pair = onBirths("bwt ~ normal(a + b * age, s)", "bwt ~ normal(a + b * lwt + c * smoke, s)");
    expect(compare(pair).fits[1].test).toBeUndefined();
    expect(codesOf(compare(pair))).toEqual(["not-nested"]);
    expect(compare(pair, { nested: true }).fits[1].test.df).toBe(1);
  });

  test("accepts a lognormal, or a log with its Jacobian, beside a normal", () => {
    const mean = "a + linear(b, lwt, race, smoke)";
    const models = [
      `bwt ~ normal(${mean}, s)`,
      `bwt ~ lognormal(${mean}, s)`,
      `log(bwt) ~ normal(${mean}, s); loglik -log(bwt)`,
    ];
    const comparison = compare(onBirths(...models));
    expectFields(comparison.fits.slice(1), [{ aic: expected.lognormalAic }, { aic: expected.lognormalAic }]);
    expect(codesOf(comparison)).toContain("unchecked");
  });

  test("accepts the same rows dealt out to two statements", () => {
    const split = "bwt ~ normal(m0, s) where smoke == 0; bwt ~ normal(m1, s) where smoke == 1";
    expect(compare(onBirths("bwt ~ normal(m, s)", split)).fits[1].test.df).toBe(1);
  });

  test.each([
    ["log(bwt) ~ normal(m, s)", /responses differ, being 2523 and 7.833/],
    ["bwt ~ normal(m, s) where age > 15", /189 rows and the second to 183/],
    ["bwt ~ negbinomial(m, size)", /a density and the other a probability/],
    ["bwt ~ normal(m, s) censored right when bwt > 4000", /a density and the other a probability/],
    ["bwt ~ normal(m, s) weight 2", /different weights/],
    ["bwt ~ normal(m, s) sampling weight age", /sampling weights/],
    ["bwt ~ normal(m, s); age ~ normal(m2, s2)", /different numbers of outcomes/],
  ])("refuses %s beside a normal", (other, message) => {
    expect(() => compare(onBirths("bwt ~ normal(m, s)", other))).toThrow(message);
  });

  test("refuses as many rows that are other rows", () => {
    const data = { y: [1, 1, 0, 0, 1, 0], u: [null, 1, 2, 3, 4, 5], v: [1, null, 2, 3, 4, 5] };
    const pair = ["u", "v"].map((x) => fit(`y ~ bernoulli(invlogit(a + b * ${x}))`, data));
    expect(() => compare(pair)).toThrow(/only one of them is fitted to row 1/);
  });

  test("gives the evidence, and no AIC, for fits with priors", () => {
    const comparison = compare(
      onBirths("low ~ bernoulli(p); p ~ beta(2, 2)", "low ~ bernoulli(p[smoke]); p[smoke] ~ beta(2, 2)"),
    );
    expect(comparison.fits[1]).toMatchObject({ aic: null, logEvidence: expect.any(Number) });
    expect(codesOf(comparison)).toEqual(["priors", "not-tested"]);
  });
});

describe("covariance", () => {
  test("agrees with vcov", () => expectClose(covariance(risk).vcov, expected.vcov));

  test("is what delta reads, with the reports in it", () => {
    const result = fit(`${riskModel}; report odds = exp(b[smoke])`, births, { cluster: "age" });
    const stored = JSON.parse(JSON.stringify(covariance(result)));
    const { estimate, se } = result.interval("odds * a");
    expectFields(delta(stored, "odds * a").estimates[0], { estimate, se });
  });

  test("counts the sampling of the rows where the fit does", () => {
    const model =
      "p = invlogit(a + b * lwt); low ~ bernoulli(p); report m = mean(p); report slope = mean(b * p * (1 - p))";
    const result = fit(model, births, { covariates: "sampled" });
    expectClose(delta(covariance(result), "m / slope + a").estimates[0].se, result.interval("m / slope + a").se);
  });

  test("has nulls for what the data cannot determine, and delta still serves the rest", () => {
    const result = fit("bwt ~ normal(a + b * age + c * age, s); report both = b + c", births);
    const stored = covariance(result);
    expect([stored.estimates.b, stored.vcov[0][1]]).toEqual([null, null]);
    expectClose(delta(stored, "both").estimates[0].se, rowOf(result, "both").se);
  });
});
