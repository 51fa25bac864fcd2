// Effects that change within a risk set, a sum's group or a series. The expected values are from test/reference/tied.R.
import { compile, fit, predict } from "thetahat";
import { describe, expect, test } from "vitest";
import expected from "../../reference/tied.json" with { type: "json" };
import { codesOf, expectClose, expectFields, rowOf } from "../../support.ts";
import { byDelta, expectFit, rowsOf, shuffled, valuesOf } from "../model/across.ts";

const [rats, cgd, infert, lake] = await Promise.all(["rats", "cgd", "infert", "lakehuron"].map(rowsOf));
const lung = await rowsOf("lung-institutions");
const known = lung.filter(({ ecog }) => !Number.isNaN(ecog));
const litters = (strata = "") =>
  `random u[litter] ~ normal(0, tau); time ~ cox(b * rx + u[litter]${strata}) censored right when status == 0`;
const centres = (eta) => `random u[inst] ~ normal(0, tau); time ~ cox(${eta}) censored right when status == 1`;
const TOLERANCE = 1e-5;

describe("a shared frailty", () => {
  const result = byDelta(litters(), rats);

  test("has Laplace's maximum, and each group's effect", () => {
    expectFit(result, expected.rats, TOLERANCE);
    expect([result.random.nodes, result.random.groups]).toEqual([1, { litter: 100 }]);
    expectFields(result.random.effects[0], expected.litter, TOLERANCE);
    const { estimate, se } = expected.litter;
    expectFields(result.interval("u[1]"), { estimate, se }, TOLERANCE);
  });

  test("has profile limits", () => expectFields(result.interval("tau", { method: "profile" }), expected.profile, 1e-4));

  test("takes a prior", () => expectFit(byDelta(`${litters()}; b ~ normal(0, 0.5)`, rats), expected.prior, TOLERANCE));

  test("takes strata, in any order of the rows", () => {
    expectFit(byDelta(litters(", sex"), shuffled(rats)), expected.strata, TOLERANCE);
  });

  test("leaves out the rows that miss a cell", () => {
    expectFit(byDelta(centres("b * ecog + c * sex + u[inst]"), lung), expected.lung, TOLERANCE);
  });

  test("is the same for a row of weight w as for w rows", () => {
    const counted = known.slice(0, 90).map((row, i) => ({ ...row, w: i % 4 }));
    const expanded = counted.flatMap((row) => Array(row.w).fill(row));
    const model = centres("b * sex + u[inst]");
    expectFit(byDelta(`${model} weight w`, counted), valuesOf(byDelta(model, expanded)), TOLERANCE);
  });

  test("may be a slope", () => expectFit(byDelta(centres("(b + u[inst]) * ecog"), lung), expected.slope, TOLERANCE));

  test("may be crossed with another", () => {
    const model = `${centres("b * sex + u[inst] + v[ecog]")}; random v[ecog] ~ normal(0, s)`;
    expectFit(byDelta(model, lung), expected.crossed, TOLERANCE);
  });

  test("may be gamma, with late entry", () => {
    const model = `random w[id] ~ gamma(1 / v, 1 / v)
      day ~ cox(b * (treat != "placebo") + log(w[id])) censored right when status == 0 truncated (entry, inf)`;
    const some = cgd.filter(({ id }) => id <= 50);
    expectFit(byDelta(model, some), expected.gamma, TOLERANCE);
  });

  test("with no variance gives the fit without it, and an upper limit", () => {
    const model = (eta) => `day ~ cox(${eta}) censored right when status == 0 truncated (entry, inf)`;
    const none = fit(`random u[hospital] ~ normal(0, tau); ${model("linear(b, treat, age) + u[hospital]")}`, cgd);
    expectFit(none, valuesOf(byDelta(model("linear(b, treat, age)"), cgd)));
    expect([codesOf(none), rowOf(none, "tau").lower]).toEqual([["boundary"], 0]);
    expect(rowOf(none, "tau").upper).toBeGreaterThan(0);
  });

  test.each([
    ["a", centres("a + b * ecog + c * sex + u[inst]")],
    ["mu", centres("b * ecog + c * sex + u[inst]").replace("normal(0", "normal(mu")],
  ])("leaves the intercept `%s` undetermined", (name, model) => {
    const { estimates, diagnostics } = byDelta(model, lung);
    expect([rowOf({ estimates }, name).se, codesOf({ diagnostics })]).toEqual([
      null,
      ["rows-dropped", "not-identified"],
    ]);
    expectFields(rowOf({ estimates }, "b"), expected.lung.estimates.b, TOLERANCE);
  });

  test.each([
    [{ nodes: 5 }, /independent, but the risk sets of `cox` tie the rows together/],
    [{ vcov: "robust" }, /risk sets of `cox` tie the rows together, across the groups/],
  ])("refuses %o", (options, cause) => expect(() => byDelta(centres("u[inst]"), known, options)).toThrow(cause));

  test("has no survival curve", () => expect(() => predict(result)).toThrow(/not estimated beside random effects/));

  test("is refused past the limit", () => {
    const many = Array.from({ length: 2002 }, (_, i) => ({ litter: i >> 1, rx: i % 2, time: i + 1, status: 1 }));
    expect(() => byDelta(litters(), many)).toThrow(/1,001 random effects/);
  });
});

describe("an effect that changes within choice sets", () => {
  const rows = infert.map((row) => ({ ...row, region: row.stratum % 5 }));
  const model = `random u[region, spontaneous] ~ normal(0, tau); eta = b * induced + u[region, spontaneous]
    share = exp(eta) / sum(exp(eta), stratum)
    loglik log(share) where case`;
  const result = byDelta(model, rows);

  test("has Laplace's maximum", () => expectFit(result, expected.choice, TOLERANCE));

  test("predicts a row's own predictor, but nothing that reads the other rows' effects", () => {
    const effect = result.random.effects.find(({ level }) => /^1\D+2$/.test(level));
    expectClose(predict(result, "eta").estimate[0], rowOf(result, "b").estimate + effect.estimate, 1e-9);
    for (const options of [{}, { data: rows.slice(0, 50) }])
      expect(() => predict(result, "share", options)).toThrow(/changes among the rows that this sum joins/);
    expect(() => result.interval("mean(marginal(share))")).toThrow(/an average over the effects cannot allow for/);
  });

  test("is told from one that does not by each data set", () => {
    const text = `random u[g] ~ normal(0, tau); eta = (b + u[g]) * spontaneous
      loglik eta - log(sum(exp(eta), stratum)) where case`;
    const compiled = compile(text, { method: "delta" });
    const [nested, changing] = [(row) => row.region, (_, i) => i % 7].map((groupOf) =>
      rows.map((row, i) => ({ ...row, g: groupOf(row, i) })),
    );
    const fits = [nested, changing, nested].map((data) => compiled.fit(data));
    expect(fits.map(({ random }) => random.nodes > 1)).toEqual([true, false, true]);
    expectFit(fits[1], valuesOf(byDelta(text, changing)));
  });
});

describe("an effect that changes along a recursion", () => {
  const rows = lake.map((row, i) => ({ ...row, period: i >> 2, n: Math.round(Math.exp(row.level - 578)) }));
  const state = "random u[period] ~ normal(0, tau); m = u[period] + a * lag(m) start u[period]";

  test("has the exact likelihood of a normal series", () => {
    expectFit(byDelta(`${state}; level ~ normal(mu + m, s)`, rows), expected.series, TOLERANCE);
  });

  test("has Laplace's maximum for counts", () => {
    expectFit(byDelta(`${state}; n ~ poisson(exp(mu + m))`, rows), expected.counts, TOLERANCE);
  });

  test("has no prediction that reads the earlier rows' effects", () => {
    const result = byDelta(`${state}; level ~ normal(mu + m, s)`, rows);
    expect(() => predict(result)).toThrow(/the recursion of `m` joins, which a prediction cannot allow for/);
  });

  test("cannot be discrete", () => {
    const model = "random u[period] ~ bernoulli(p); m = u[period] + a * lag(m) start 0; level ~ normal(mu + m, s)";
    expect(() => byDelta(model, rows)).toThrow(/a model with a discrete effect cannot allow for/);
  });
});
