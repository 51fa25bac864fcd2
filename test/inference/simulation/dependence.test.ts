import { fit, simulate } from "thetahat";
import { expect, test } from "vitest";
import { solutionOf } from "../../../packages/inference/src/fit/result.ts";

test("simulation refuses rows that depend on each other otherwise than through random effects", () => {
  const result = fit("y ~ normal(m, s)", { y: [1, 2, 4] });
  const { model } = solutionOf(result).likelihood.data;
  model.dependence = { place: model.terms[0].place, why: "the rows share a risk set" };
  expect(() => simulate(result)).toThrow("rows are drawn one at a time, and the rows share a risk set");
});
