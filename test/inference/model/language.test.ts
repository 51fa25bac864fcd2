// The expected values are R's, from test/reference/language.R.
import { isFailure } from "thetahat";
import { describe, expect, test } from "vitest";
import { fit } from "../../delta-scaled.ts";
import expected from "../../reference/language.json" with { type: "json" };
import { expectClose, expectFields, loadData, rowOf } from "../../support.ts";

function expectFit(result, { logLik, estimates }, tolerance = 1e-6) {
  expect(result.diagnostics.filter(isFailure)).toEqual([]);
  if (logLik !== undefined) expectClose(result.logLik, logLik, 1e-9, "logLik");
  for (const [name, row] of Object.entries(estimates)) expectFields(rowOf(result, name), row, tolerance, name);
}

const births = await loadData("birth-weights");
const housing = await loadData("housing");

describe("linear", () => {
  test("columns, expressions, text and factor() agree with glm", async () => {
    const model = `visits = min(ftv, 2)
      low ~ bernoulli(invlogit(a + linear(b, age, log(lwt), race, factor(visits), smoke)))`;
    expectFit(fit(model, births), expected.linear);
  });

  test("products with a factor agree with glm", async () => {
    const model = "low ~ bernoulli(invlogit(a + linear(b, race, lwt, race * lwt, smoke * age)))";
    expectFit(fit(model, births), expected.interaction);
  });

  test("a pattern of columns agrees with lm", async () => {
    const model = 'Sepal.Length ~ normal(a + linear(b, "Petal.*", Species), sigma)';
    expectFit(fit(model, await loadData("iris")), expected.pattern);
  });

  test("a pattern leaves out the response, and the columns that the call names", async () => {
    const model = 'y = Sepal.Length; y ~ normal(a + linear(b, factor(Species), "*.Length", "P*", "Sp*"), sigma)';
    expectFit(fit(model, await loadData("iris")), expected.pattern);
  });

  test("factor() can choose the base level", () => {
    const model =
      'low ~ bernoulli(invlogit(a + linear(b, age, log(lwt), factor(race, "white"), factor(min(ftv, 2)), smoke)))';
    const { estimate, se } = expected.linear.estimates["b[race=white]"];
    expectFields(rowOf(fit(model, births), "b[race=black]"), { estimate: -estimate, se });
  });

  test.each([
    ['param a, b base "white", s; bwt ~ normal(a + linear(b, race), s)', /factor\(g, "control"\)/],
    ['bwt ~ normal(a + linear(b, "z*"), s)', /matches "z\*"/],
    ['bwt ~ normal(a + linear(b, factor(race, "wite")), s)', /did you mean "white"/],
  ])("%s is refused", (model, message) => {
    expect(() => fit(model, births)).toThrow(message);
  });

  test("a report can name a coefficient, and the base level is 0", async () => {
    const result = fit(
      `low ~ bernoulli(invlogit(a + linear(b, race, lwt, race * lwt, smoke * age)))
      report slope = b[lwt]; report gap = b["race=white"] - b["race=black"]; report tilt = b["race=other * lwt"]`,
      births,
    );
    const { estimates } = expected.interaction;
    expectFields(rowOf(result, "slope"), estimates["b[lwt]"]);
    expectFields(rowOf(result, "gap"), estimates["b[race=white]"]);
    expectFields(rowOf(result, "tilt"), estimates["b[race=other * lwt]"]);
  });
});

test("a parameter indexed by two columns agrees with glm's cell means", async () => {
  const data = await loadData("warpbreaks");
  expectFit(fit("breaks ~ poisson(exp(b[wool, tension]))", data), expected.cells);
  const declared = fit('param b[wool, tension]; breaks ~ poisson(exp(b[wool, tension])); report r = b["B", "M"]', data);
  expectFields(rowOf(declared, "r"), expected.cells.estimates["b[B,M]"]);
});

describe("set", () => {
  test.each([
    ["a parameter", "a + linear(b, lwt) + c * smoke", { c: 0.5 }],
    ["a coefficient of linear", "a + linear(b, lwt, smoke)", { "b[smoke]": 0.5 }],
    ["a factor of linear", "a + linear(b, lwt, race) + 0.5 * smoke", { "b[race]": 0 }],
    ["a whole linear", "a + linear(b, lwt) + linear(c, race, age) + 0.5 * smoke", { c: 0 }],
  ])("fixing %s agrees with glm's offset", async (_, predictor, set) => {
    const result = fit(`low ~ bernoulli(invlogit(${predictor}))`, births, { set });
    expect(result.estimates).toHaveLength(2);
    expectFit(result, expected.offset);
  });

  test("fixes all the levels of a parameter at once, and only within a declared range", () => {
    const text = "param a, b, c[race] > 0; low ~ bernoulli(invlogit(a + linear(b, lwt) + c[race] * smoke))";
    expectFit(fit(text, births, { set: { c: 0.5 } }), expected.offset);
    expect(() => fit(text, births, { set: { c: -1 } })).toThrow(/declared above 0/);
  });

  test("a constant can stand in a declared model, and can replace a definition", async () => {
    const text = "param a, b; low ~ bernoulli(invlogit(a + linear(b, lwt) + c * smoke))";
    expectFit(fit(text, births, { set: { c: 0.5 } }), expected.offset);
    expectFit(fit(`${text}; c = 2`, births, { set: { c: 0.5 } }), expected.offset);
  });
});

test("sampling weights agree with glm and sandwich", async () => {
  const result = fit("low ~ bernoulli(invlogit(a + linear(b, lwt, smoke))) sampling weight age / 10", births);
  expect(result.vcov).toBe("robust");
  expectFit(result, expected.sampling);
});

describe("responses with several outcomes", () => {
  const response = 'level(Sat, "Low", "Medium", "High")';

  test("ordinal agrees with MASS::polr", async () => {
    const model = `${response} ~ ordinal(linear(b, Infl, Type, Cont), c1, c2) weight Freq`;
    expectFit(fit(model, housing), expected.ordinal, 1e-5);
  });

  test("an outcome between two cuts that no row has is refused by its number", () => {
    expect(() => fit("ftv + 1 ~ ordinal(b * age, c1, c2, c3, c4, c5, c6)", births)).toThrow(
      /outcome 6, so `c5` and `c6`/,
    );
  });

  test("a response of text is refused, with the call that numbers it", () => {
    expect(() => fit("Sat ~ ordinal(0, c1, c2)", housing)).toThrow(/level\(Sat, "Low", "Medium", "High"\)/);
  });

  test("categorical agrees with nnet::multinom", async () => {
    const model = `${response} ~ categorical(0, am + linear(m, Infl, Type, Cont), ah + linear(h, Infl, Type, Cont)) weight Freq`;
    expectFit(fit(model, housing), expected.categorical, 1e-5);
  });
});

describe("mixtures", () => {
  // zeroinfl's Hessian is by finite differences.
  test.each([
    ["zip", "poisson(mu)"],
    ["zinb", "negbinomial(mu, size)"],
  ])("%s agrees with pscl::zeroinfl", async (name, count) => {
    const model = `mu = exp(a + linear(b, fem, kid5, ment)); art ~ zero_inflated(invlogit(c + linear(d, ment)), ${count})`;
    expectFit(fit(model, await loadData("biochemists")), expected[name], 5e-4);
  });

  test("two normals agree with EM", async () => {
    expectFit(
      fit("waiting ~ mixture(w, normal(m1, s1), normal(m2, s2))", await loadData("faithful")),
      expected.mixture,
    );
  });
});

describe("interval censoring agrees with survreg", () => {
  test("for inspections, where the first interval starts at 0 and the last has no end", async () => {
    const model = "from ~ weibull(exp(-s), exp(a)) censored in (from, to] weight parts";
    expectFit(fit(model, await loadData("cracks")), expected.cracks);
  });

  test("with a missing end as no limit, and a row with neither end left out", () => {
    const from = [null, 186, 606, 902, 1077, 1209, 1377, 1592, 1932, null];
    const data = { from, to: [...from.slice(1), null], parts: [5, 16, 12, 18, 18, 2, 6, 17, 73, 40] };
    const result = fit("to ~ weibull(exp(-s), exp(a)) censored in (from, to] weight parts", data);
    expect(result.nobs).toBe(9);
    expectFit(result, expected.cracks);
  });

  test("beside exact and right-censored rows", async () => {
    const model = `late = status == 2 and time > 365
      from = 91 * ((time >= 364) * 4 + (time >= 455) + (time >= 546) + (time >= 637) + (time >= 728) + (time >= 819))
      time ~ lognormal(a + b * sex, exp(s)) censored in (from, from + 91] when late censored right when status == 1`;
    expectFit(fit(model, await loadData("lung")), expected.mixedCensoring);
  });
});

test("mean(D) and variance(D) agree with the closed forms at survreg's estimates", async () => {
  const model = `life = weibull(k, s); time ~ weibull(k, s) censored right when status == 1
    report m = mean(life); report v = variance(life)`;
  expectFit(fit(model, await loadData("lung")), expected.moments);
});

describe("lags agree with lm", () => {
  test("two rows back", async () => {
    const result = fit("level ~ normal(a + b1 * lag(level) + b2 * lag(level, 2), sigma)", await loadData("lakehuron"));
    expect(result.nobs).toBe(96);
    expectFit(result, expected.lags);
  });

  test("three rows back within a subject", async () => {
    const model = "conc ~ normal(a + b1 * lag(conc, Subject) + b3 * lag(conc, Subject, 3), sigma)";
    expectFit(fit(model, await loadData("theoph")), expected.groupLags);
  });
});
