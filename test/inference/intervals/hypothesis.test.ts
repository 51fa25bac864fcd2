// Expected values are closed forms, or R's from test/reference/higher.R.
import { delta, estimatesTable, fit } from "thetahat";
import { describe, expect, test } from "vitest";
import expected from "../../reference/higher.json" with { type: "json" };
import { codesOf, expectClose, expectFields, loadData, rowOf, runCli } from "../../support.ts";

const [cars, puromycin, budworm] = await Promise.all(["cars", "puromycin", "budworm"].map(loadData));
const LINE = "dist ~ normal(a + b * speed, s)";
const { hours } = expected;
const [lower, upper] = expected.line.limits;

describe("t limits", () => {
  test.each(["auto", "delta", "profile"])("%s with residual degrees of freedom is lm's", (method) => {
    const result = fit(LINE, cars, { method, df: "residual", null: { a: 0 } });
    expectFields(rowOf(result, "b"), { lower, upper, df: 48 }, 1e-6);
    expectClose(rowOf(result, "a").p, expected.line.p, 1e-6);
    expect(rowOf(result, "b")).not.toHaveProperty("p");
  });

  test("a profile with residual degrees of freedom is that of nls", () => {
    const model = 'rate ~ normal(top * conc / (K + conc), s) where state == "treated"';
    const row = fit(model, puromycin).interval("K", { method: "profile", df: "residual" });
    expectClose([row.lower, row.upper], expected.nlsProfile, 1e-6);
  });

  test("given degrees of freedom replace z by t, and clusters leave G − 1", () => {
    const row = fit(LINE, cars).interval("b", { df: 4 });
    // qt(0.975, 4)
    expectClose(row.upper, row.estimate + 2.776445105 * row.se, 1e-9);
    expect(fit(LINE, cars, { cluster: "speed", df: "residual" }).estimates[0].df).toBe(18);
  });

  test("delta on lm's estimates and degrees of freedom is lm's", () => {
    const [a, b] = expected.line.estimates;
    const result = delta({ estimates: { a, b }, vcov: expected.line.vcov }, ["a", "b"], { df: 48, null: 0 });
    expectFields(result.estimates, [{ p: expected.line.p }, { lower, upper }], 1e-8);
    const [sided] = delta({ estimates: { a, b }, vcov: expected.line.vcov }, "a", {
      df: 48,
      null: 0,
      side: "upper",
    }).estimates;
    expectFields(sided, { lower: -Infinity, p: expected.line.p / 2 }, 1e-8);
  });
});

describe("p-values and one-sided limits", () => {
  const gamma = fit("hours ~ gamma(shape, rate); report m = shape / rate", { hours });
  const settings = [
    ...["auto", "delta", "profile", "rstar", "marginal"].map((method) => ({ method })),
    { method: "auto", df: "residual" },
    { method: "profile", df: 7 },
  ];

  test.each(settings)("a limit is the null that is just rejected: %o", (options) => {
    const both = gamma.interval("m", { ...options, level: 0.9 });
    for (const side of ["lower", "upper"]) {
      expectClose(gamma.interval("m", { ...options, null: both[side] }).p, 0.1, 1e-4);
      expectFields(
        gamma.interval("m", { ...options, side, null: both[side] }),
        { [side]: both[side], p: 0.05, side },
        1e-4,
      );
    }
    expect(gamma.interval("m", { ...options, side: "lower" }).upper).toBe(Infinity);
    expect(gamma.interval("m", { ...options, side: "upper" }).lower).toBe(options.method === "delta" ? -Infinity : 0);
  });

  test("so it is for a robust profile, and at each edge of a split set's gap", () => {
    const robust = fit(LINE, cars, { vcov: "robust", method: "profile" });
    expectClose(robust.interval("b", { null: rowOf(robust, "b").lower }).p, 0.05, 1e-4);
    const weak = fit("y ~ normal(a + b * x, s)", { x: [-2, -1, 0, 1, 2], y: [3, 5, 2, 6, 5] });
    for (const edge of weak.interval("a / b").gaps[0])
      expectClose(weak.interval("a / b", { null: edge }).p, 0.05, 1e-3);
  });

  test("a profile's p-value is anova's likelihood-ratio test", () => {
    const result = fit('dead ~ binomial(n, invlogit(a + b * log(dose) + c * (sex == "M")))', budworm);
    expectClose(result.interval("c", { method: "profile", null: 0 }).p, expected.ratioTest, 1e-6);
  });

  test("an estimate on a boundary is tested by its mid-p tail", () => {
    expectClose(fit("y ~ binomial(10, p)", { y: [0, 0, 0] }).interval("p", { null: 0.1 }).p, 0.9 ** 30, 1e-4);
  });

  test("a null on a boundary is flagged, and has the profile's limiting p-value", () => {
    const data = { y: [1.2, -0.4, 0.9, 0.3] };
    const result = fit("param mu > 0; y ~ normal(mu, 1)", data);
    const row = result.interval("mu", { method: "profile", null: 0, side: "lower" });
    // z = 2 · mean(y) = 1
    expectClose(row.p, 0.1586552539, 1e-5);
    expect(codesOf(row)).toEqual(["null-on-boundary"]);
    expect(result.interval("mu", { null: 0 })).toMatchObject({ p: null, diagnostics: [{ code: "null-on-boundary" }] });
    expect(result.interval("mu", { null: -1 })).toMatchObject({
      p: null,
      diagnostics: [{ code: "null-out-of-range" }],
    });
    expect(fit(LINE, cars).interval("s", { method: "profile", null: 0 }).p).toBe(0);
  });

  test("a null for an indexed parameter holds for each level", () => {
    const model = "param a[sex], b; dead ~ binomial(n, invlogit(a[sex] + b * log(dose)))";
    const { estimates } = fit(model, budworm, { null: { a: -3, "a[M]": -2 } });
    expect(estimates.map((row) => row.null)).toEqual([-3, -2, undefined]);
  });

  test("the table shows one limit, the null and its p-value", () => {
    const { header, rows } = estimatesTable(fit(LINE, cars, { side: "upper", null: { a: 0 }, df: "residual" }));
    expect(header).toEqual(["", "estimate", "se", "95% upper", "null", "p (below)", "method"]);
    expect(rows[0].slice(4)).toEqual(["0", "0.00616", "delta, t(48)"]);
  });

  test.each([
    [{ null: { slope: 0 } }, "`slope`"],
    [{ null: Number.NaN }, "finite"],
    [{ df: 0 }, "positive"],
    [{ df: 5, method: "rstar" }, "takes no `df`"],
    [{ side: "lower", level: 0.4 }, "above 0.5"],
  ])("%o is refused", (options, words) => {
    expect(() => fit(LINE, cars, options)).toThrow(words);
  });

  test("the command line takes them", () => {
    const args = ["fit", "-e", LINE, "test/data/cars.csv", "--df", "residual", "--null", "a=0,b=4", "--side", "upper"];
    const [a, b] = JSON.parse(runCli([...args, "--json"]).stdout).estimates;
    expectFields(
      [a, b],
      [
        { lower: "-Infinity", p: expected.line.p / 2 },
        { null: 4, side: "upper", df: 48 },
      ],
      1e-6,
    );
    const given = JSON.stringify({ estimates: { a: 2 }, vcov: [[1]] });
    // 2 * pt(-2, 5)
    expectClose(
      JSON.parse(runCli(["delta", "-", "-a", "--null", "0", "--df", "5", "--json"], given).stdout).estimates[0].p,
      0.1019394788,
    );
  });
});
