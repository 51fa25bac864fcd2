// The expected values are from test/reference/across.R: survival::clogit, and likelihoods written out in R.
import { describe, expect, test } from "vitest";
import expected from "../../reference/across.json" with { type: "json" };
import { codesOf, expectClose, rowOf } from "../../support.ts";
import { byDelta, expectFit, rowsOf, shuffled, valuesOf } from "./across.ts";

const infert = await rowsOf("infert");
const matched = (eta) => `eta = ${eta}\nloglik eta - log(sum(exp(eta), stratum)) where case == 1`;

describe("conditional logit", () => {
  const model = matched("linear(b, factor(spontaneous), induced)");

  test("agrees with clogit, in any order of the rows", () => {
    for (const rows of [infert, shuffled(infert)]) expectFit(byDelta(model, rows), expected.matched);
  });

  test.each([
    "loglik case * log(exp(eta) / sum(exp(eta), stratum))",
    "loglik eta - log(count(stratum) * mean(exp(eta), stratum)) where case",
  ])("can be written as %s", (term) => {
    expectFit(byDelta(`eta = linear(b, factor(spontaneous), induced)\n${term}`, infert), expected.matched);
  });

  test("takes a predictor that is not linear", () => {
    expectFit(
      byDelta(`${matched("b * spontaneous^k + c * induced")}\nparam b, c, k > 0`, infert),
      expected.power,
      1e-5,
    );
  });

  test.each([2000, 1.7e9])("is the same with %f added to a covariate", (shift) => {
    expectFit(
      byDelta(
        model,
        infert.map((row) => ({ ...row, induced: row.induced + shift })),
      ),
      expected.matched,
    );
  });

  test.each(["induced", "case", "stratum"])("leaves a row with no %s out of its set, and says so", (column) => {
    const isHole = (i) => i === 100 || i === 3;
    const result = byDelta(
      model,
      infert.map((row, i) => (isHole(i) ? { ...row, [column]: null } : row)),
    );
    expectFit(
      result,
      valuesOf(
        byDelta(
          model,
          infert.filter((_, i) => !isHole(i)),
        ),
      ),
    );
    expect(result.nobs).toBe(246);
    expect(result.diagnostics[0].message).toBe(`2 of 248 rows are left out because \`${column}\` is missing.`);
  });

  test.each(["a", "a * stratum / 7", "a * sqrt(stratum)", "a * (stratum > 40)"])(
    "cannot estimate %s, which is the same throughout a set",
    (term) => {
      const result = byDelta(matched(`${term} + linear(b, factor(spontaneous), induced)`), infert);
      expect(result.diagnostics.find(({ code }) => code === "not-identified")?.names).toEqual(["a"]);
      expectClose(rowOf(result, "b[induced]").se, expected.matched.estimates["b[induced]"].se);
    },
  );

  test("refuses a random effect that cancels within each set", () => {
    const text = `${matched("b * induced + u[stratum]")}\nrandom u[stratum] ~ normal(0, tau)`;
    expect(() => byDelta(text, infert)).toThrow(/same whatever `u\[stratum\]` is/);
  });

  test("finds separation", () => {
    const result = byDelta(matched("b * induced + c * case * (stratum < 4)"), infert, { method: "profile" });
    expect(result.diagnostics.find(({ code }) => code === "no-maximum")?.names).toEqual(["c"]);
  });

  test("takes a random slope for whole sets", async () => {
    const rows = (await rowsOf("two-arms")).map(({ subject, trial, right, reward }) => ({
      subject,
      reward,
      block: Math.floor((trial - 1) / 5),
      x: +(right !== +(trial > 15)) * ((subject % 3) - 0.5),
    }));
    const text = `random u[subject] ~ normal(0, tau); eta = (b + u[subject]) * x
      loglik eta - log(sum(exp(eta), subject, block)) where reward`;
    expectFit(byDelta(text, rows), expected.mixedLogit, 1e-4);
  });
});

test("a group's mean may hold parameters", async () => {
  const rows = (await rowsOf("sleepstudy")).map((row) => ({ ...row, t: row.Days + (row.Subject % 3) }));
  const model = "param a, b, k > 0, s; Reaction ~ normal(a + b * (t^k - mean(t^k, Subject)), s)";
  expectFit(byDelta(model, rows), expected.centred, 1e-5);
});

describe("a sum of the data", () => {
  const data = {
    g: ["a", "b", "a", "b", "a", "c"],
    x: [1, 2, 3, null, 8, null],
    y: [1, 2, 3, 4, null, 6],
    z: [1, 1, null, 1, 1, 1],
  };
  /** The mean of an expression over a term's rows, as the estimate of a normal mean. */
  const meanOf = (expr, rest = "") =>
    rowOf(byDelta(`(${expr}) + 0 * y ~ normal(m, 1) ${rest}`.replace("0 * y", "1e-300 * y"), data), "m").estimate;

  test.each([
    ["count(g)", "", (2 + 2 + 2 + 2 + 1) / 5],
    ["count(g)", "where y == 1", 2],
    ["sum(x, g)", 'where g == "a"', 4],
    ["mean(x, g)", "", 2],
    ["if(missing(x), mean(x, g), x)", 'where g == "b"', 2],
    ["y", "where count(g) == 3", 2],
  ])("%s %s has the rows that its term does not miss", (expr, rest, value) => expectClose(meanOf(expr, rest), value));

  test("has its own rows in each term", () => {
    const result = byDelta(
      'n = count(g); y ~ normal(a * n, 1) where g == "a"; z ~ normal(b * n, 1)'.replace(' where g == "a"', ""),
      data,
    );
    expectClose([rowOf(result, "a").estimate, rowOf(result, "b").estimate], [26 / 17, 9 / 17]);
  });

  test("leaves the rows independent", () => {
    const result = byDelta("y ~ normal(a + b * count(g), s)", data, { df: "residual" });
    expect([rowOf(result, "b").df, codesOf(result)]).toEqual([3, ["rows-dropped"]]);
  });
});
