import { expect, test } from "vitest";
import { fit } from "../../delta-scaled.ts";
import { codesOf, rowOf } from "../../support.ts";

test.each([0.5, 2])("further starts lie on both sides of the user's, and find a maximum at %s times it", (ratio) => {
  const result = fit(`param m start 1; loglik logsumexp(-50 * log(m^2)^2, 3 - 50 * log((m / ${ratio})^2)^2)`, {});
  expect(Math.abs(rowOf(result, "m").estimate)).toBeCloseTo(ratio, 6);
  expect(codesOf(result)).toContain("multiple-maxima");
});
