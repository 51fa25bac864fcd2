import { fit, primitive } from "thetahat";
import { div, sqrt, square, sub } from "thetahat/autodiff";
import { expect, test } from "vitest";

const data = { y: [0.5, 0.6] };
const withRule = (rule, value = Math.asin) => ({
  functions: { arc: primitive({ name: "arc", value, derivatives: [rule] }) },
});
const right = ([x]) => div(1, sqrt(sub(1, square(x))));
const wrong = ([x]) => div(1, sub(1, square(x)));
const model = "param p in (0, 1); y ~ normal(arc(p), 0.1)";

test("a wrong derivative rule is refused, in a term and in a later question", () => {
  expect(() => fit(model, data, withRule(wrong))).toThrow(/derivative of `arc\(.*by its rule/);
  expect(() => fit("y ~ normal(m, 0.1)", data, withRule(wrong)).interval("arc(m)")).toThrow(/by its rule/);
});

test("a right rule passes, even if the values have only seven digits", () => {
  const rough = withRule(right, (x) => Math.fround(Math.asin(x)));
  const { se } = fit("y ~ normal(m, 0.1)", data, rough).interval("arc(m)", { method: "delta" });
  expect(se).toBeCloseTo(0.1 / Math.sqrt(2 * (1 - 0.55 ** 2)), 6);
});

test("a wrong rule is refused though it is right at the first row's level", () => {
  const levels = { g: [1, 1, 2, 2], y: [0.01, -0.01, 0.9, 0.8] };
  expect(() => fit("param p[g]; y ~ normal(arc(p[g]), 0.1)", levels, withRule(wrong))).toThrow(/by its rule/);
});
