// The expected values are those of survival::coxph, from test/reference/across.R.
import { describe, expect, test } from "vitest";
import expected from "../../reference/across.json" with { type: "json" };
import { codesOf, expectClose, rowOf } from "../../support.ts";
import { byDelta, expectFit, rowsOf, shuffled, valuesOf } from "./across.ts";

const lung = (await rowsOf("lung")).map((row) => ({
  ...row,
  lost: Math.max(0, Math.min(3, Math.floor(row["wt.loss"] / 10))),
}));
const cgd = await rowsOf("cgd");
const cox = (args, rest = "") => `time ~ cox(${args}) censored right when status == 1 ${rest}`;

describe("agrees with coxph", () => {
  test("with strata, ties and missing cells", () => {
    const result = byDelta(cox("b * wt.loss, sex"), lung);
    expectFit(result, expected.strata);
    expect([result.nobs, codesOf(result)]).toEqual([214, ["rows-dropped"]]);
  });

  test("with a factor and a `where`", () => {
    expectFit(byDelta(cox("linear(b, sex, factor(lost))", "where time > 20"), lung), expected.factor);
  });

  test("with sampling weights", () => {
    expectFit(byDelta(cox("linear(b, wt.loss, sex)", "sampling weight 1 + (lost + sex) / 2"), lung), expected.sampled);
  });

  test("with a prior", () => expectFit(byDelta(`${cox("b * sex")}; b ~ normal(0, 0.2)`, lung), expected.prior));

  test("with late entry, in any order of the rows", () => {
    const model = "day ~ cox(linear(b, treat, age), hospital) censored right when status == 0 truncated (entry, inf)";
    const named = cgd.map((row) => ({ ...row, treat: row.treat === "placebo" ? "placebo" : "rIFN-g" }));
    for (const rows of [named, shuffled(named)]) expectFit(byDelta(model, rows), expected.entry);
  });
});

describe("gives the same fit", () => {
  const plain = valuesOf(byDelta(cox("b * sex + c * wt.loss"), lung));

  test("for a row of weight w as for w rows", () => {
    const counted = lung.map((row, i) => ({ ...row, w: i % 4 }));
    const expanded = counted.flatMap((row) => Array(row.w).fill(row));
    for (const vcov of ["observed", "robust"])
      expectFit(
        byDelta(cox("b * sex", "weight w"), counted, { vcov }),
        valuesOf(byDelta(cox("b * sex"), expanded, { vcov })),
      );
  });

  test.each([1e4, 1.7e9])("with %f added to a covariate", (shift) => {
    expectFit(
      byDelta(
        cox("b * sex + c * wt.loss"),
        lung.map((row) => ({ ...row, sex: row.sex + shift })),
      ),
      plain,
    );
  });

  test("when tied times differ by rounding", () => {
    const computed = lung.map((row, i) => ({ ...row, time: 0.1 * i + row.time / 365.25 - 0.1 * i }));
    expectFit(byDelta(cox("b * sex + c * wt.loss"), computed), plain);
  });

  test("when each row is split in two at some time", () => {
    const halves = lung.flatMap((row) => {
      const middle = Math.floor(row.time / 2);
      return [
        { ...row, from: 0, time: middle, status: 1 },
        { ...row, from: middle },
      ];
    });
    expectFit(byDelta(cox("b * sex + c * wt.loss", "truncated (from, inf)"), halves), plain);
  });
});

describe("says what cannot be estimated", () => {
  test.each([
    ["an intercept", "a + b * wt.loss, sex"],
    ["a stratum's own covariate", "a * sex / 3 + b * wt.loss, sex"],
  ])("%s", (_, args) => {
    const result = byDelta(cox(args), lung);
    expect(result.diagnostics.find(({ code }) => code === "not-identified")?.names).toEqual(["a"]);
    expectClose(rowOf(result, "b").se, expected.strata.estimates.b.se);
  });

  test.each(["x < 200", "-floor(x / 200)"])("a coefficient of %s, whose likelihood rises without end", (x) => {
    const rows = lung.slice(0, 30).map((row) => ({ ...row, x: row.time }));
    const result = byDelta(cox(`b * (${x})`), rows, { method: "profile" });
    expect(result.diagnostics.find(({ code }) => code === "no-maximum")?.names).toEqual(["b"]);
    expect(rowOf(result, "b").lower).toBeGreaterThan(0);
  });

  test("anything, with no events", () => {
    expect(() =>
      byDelta(
        cox("b * sex"),
        lung.filter(({ status }) => status === 1),
      ),
    ).toThrow(/every row is censored/);
  });
});

test.each([
  [cox("b * sex", "censored left when time < 20"), /takes only `censored right when`/],
  [cox("b * sex", "truncated (0, 2000)"), /not for truncation on the right/],
  [cox("b * sex", "truncated (306, inf)"), /never at risk/],
  [cox("b * sex * log(time)"), /the time at which the row ends/],
  [cox(""), /takes a log hazard ratio/],
])("refuses %s", (model, message) => expect(() => byDelta(model, lung)).toThrow(message));

test("a covariate may drift with time, which moves all of a risk set alike", () => {
  const spells = (drift) =>
    lung.flatMap((row) => [
      { ...row, entry: 0, time: Math.min(row.time, 300), status: row.time > 300 ? 1 : row.status },
      ...(row.time > 300 ? [{ ...row, entry: 300, sex: row.sex - drift }] : []),
    ]);
  // The later hazards are e¹⁶ times the earlier ones.
  const drifting = byDelta(cox("b * sex", "truncated (entry, inf)"), spells(30));
  expectFit(drifting, valuesOf(byDelta(cox("b * sex"), lung)));
});
