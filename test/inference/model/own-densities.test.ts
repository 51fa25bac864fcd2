import { fit } from "thetahat";
import { expect, test } from "vitest";
import { expectClose, rowOf } from "../../support.ts";

test("a density with two narrow modes far apart is found to have mass 1", () => {
  const model = `distribution twin(y in (-inf, inf); a, b) =
      log(0.5 * exp(logpdf(normal(a, 0.1), y)) + 0.5 * exp(logpdf(normal(b, 0.1), y)))
    param a start 370, b start 5210
    y ~ twin(a, b)`;
  const result = fit(model, { y: [369.9, 370, 370.16, 5209.9, 5210, 5210.19] });
  // The groups do not overlap, so each estimate is its group's mean.
  expectClose(rowOf(result, "a").estimate, 370.02, 1e-9, "a");
  expectClose(rowOf(result, "b").estimate, 5210.03, 1e-9, "b");
});

test("a distribution's argument is refused where only data may stand", () => {
  const model = `distribution d(y; a) = logpdf(normal(a == "x", 1), y)\ny ~ d(mu)`;
  expect(() => fit(model, { y: [1, 2] })).toThrow("has the parameter `a` in it");
});
