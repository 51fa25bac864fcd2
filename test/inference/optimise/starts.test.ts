import { expect, test } from "vitest";
import { fit } from "../../delta-scaled.ts";
import { codesOf, expectClose, rowOf } from "../../support.ts";

test.each([0.5, 2])("further starts lie on both sides of the user's, and find a maximum at %s times it", (ratio) => {
  const result = fit(`param m start 1; loglik logsumexp(-50 * log(m^2)^2, 3 - 50 * log((m / ${ratio})^2)^2)`, {});
  expect(Math.abs(rowOf(result, "m").estimate)).toBeCloseTo(ratio, 6);
  expect(codesOf(result)).toContain("multiple-maxima");
});

test.each(["a * exp(b * year)", "a * 2^(b * year / log(2))", "a * exp(b)^year"])(
  "%s is fitted in calendar years",
  (mean) => {
    for (const rate of [0.2, -0.3, 0.6]) {
      const y = Array.from({ length: 12 }, (_, i) => 50 * Math.exp(rate * i) + Math.sin(i * i));
      const [near, far] = [0, 2005].map((first) =>
        fit(`y ~ normal(${mean}, s)`, { y, year: y.map((_, i) => first + i) }, { method: "delta" }),
      );
      expectClose(
        [far.logLik, rowOf(far, "b").estimate, rowOf(far, "b").se],
        [near.logLik, rowOf(near, "b").estimate, rowOf(near, "b").se],
      );
    }
  },
);

test("equal maxima are called harmless only if there are reports, and none changes", () => {
  const t = [0.25, 0.5, 1, 2, 4, 8, 12, 24];
  const y = t.map((at, i) => 10 * (Math.exp(-0.1 * at) - Math.exp(-at)) + 1e-5 * (-1) ** i);
  const model = "y ~ normal(c * (exp(-ke * t) - exp(-ka * t)), s)";
  const noteOn = (reports) =>
    fit(`${model}; ${reports}`, { t, y }, { method: "delta" }).diagnostics.find(
      ({ code }) => code === "multiple-maxima",
    ).message;
  expect(noteOn("report total = ka + ke")).toMatch(/This is harmless/);
  expect(noteOn("report life = 1 / ke")).toMatch(/`life` is (1 instead of 10|10 instead of 1)\b.* `c [<>] 0` chooses/);
  expect(noteOn("report day = 20240100 + 1 / ke")).toMatch(/`day` is 202401(01|10) instead of 202401(10|01)\b/);
  for (const reports of ["", "report life = 1 / ke"]) expect(noteOn(reports)).not.toMatch(/harmless/);
});
