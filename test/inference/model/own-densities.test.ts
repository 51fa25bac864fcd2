import { expect, test } from "vitest";
import { fit } from "../../delta-scaled.ts";
import { expectClose, rowOf } from "../../support.ts";

test("a density with two narrow modes far apart is found to have mass 1", () => {
  const model = `distribution twin(y in (-inf, inf); a, b) =
      log(0.5 * exp(logpdf(normal(a, 0.2), y)) + 0.5 * exp(logpdf(normal(b, 0.2), y)))
    param a start 10, b start 20
    y ~ twin(a, b)`;
  const result = fit(model, { y: [9.8, 10, 10.26, 19.8, 20, 20.29] });
  // The groups do not overlap, so each estimate is its group's mean.
  expectClose(rowOf(result, "a").estimate, 10.02, 1e-7, "a");
  expectClose(rowOf(result, "b").estimate, 20.03, 1e-7, "b");
});

test("a distribution's argument is refused where only data may stand", () => {
  const model = `distribution d(y; a) = logpdf(normal(a == "x", 1), y)\ny ~ d(mu)`;
  expect(() => fit(model, { y: [1, 2] })).toThrow("has the parameter `a` in it");
});
