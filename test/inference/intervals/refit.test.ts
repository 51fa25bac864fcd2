import { predict, reportsBy } from "thetahat";
import { afterEach, expect, test, vi } from "vitest";
import { fit } from "../../delta-scaled.ts";
import { codesOf } from "../../support.ts";

// The maximum at 1.96 is too narrow for any start to find, and lies where the profile of the one at 0 ends.
const text = "param m start 0; loglik (-m^2 / 2 + 4 * exp(-((m - 1.96) / 0.002)^2)) * share";
const data = { share: [0.5, 0.5], g: ["u", "v"] };
const profile = { method: "profile" } as const;

afterEach(() => vi.restoreAllMocks());

test("every question says so when its profile moves to a higher maximum", () => {
  const result = fit(text, data, { method: "delta" });
  expect(result.estimates[0].estimate).toBeCloseTo(0, 6);
  expect(codesOf(result.interval("m", profile))).toContain("multiple-maxima");
  expect(codesOf(predict(result, "m", profile))).toContain("multiple-maxima");
  expect(codesOf(reportsBy(result, "g", "mean(m)", profile))).toContain("multiple-maxima");
});

test("a time limit that passes at any point of a refit gives a row, and no exception", () => {
  let [now, tick] = [0, 0];
  vi.spyOn(performance, "now").mockImplementation(() => (now += tick));
  const result = fit(text, data, { method: "delta", timeLimit: 1 });
  const outcomes = new Set();
  for (let passes = 1; passes < 60; passes++) {
    tick = 1000 / passes;
    outcomes.add(codesOf(result.interval("m", profile)).includes("not-converged"));
  }
  expect(outcomes).toEqual(new Set([true, false]));
});
