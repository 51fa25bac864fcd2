import { derive } from "thetahat";
import { compile as compileWithDistributions } from "thetahat/autodiff";
import { expect, test } from "vitest";
import { compile } from "../../../packages/autodiff/src/index.ts";
import { expectClose } from "../../support.ts";

test("derivatives print as in a textbook", () => {
  const [linkage] = derive("loglik 125 * log(2 + theta) + 38 * log(1 - theta) + 34 * log(theta)");
  expect(linkage.gradient).toEqual(["34 / theta + 125 / (2 + theta) - 38 / (1 - theta)"]);
  expect(linkage.hessian).toEqual([["-34 / theta^2 - 125 / (2 + theta)^2 - 38 / (1 - theta)^2"]]);

  const [normal] = derive("y ~ normal(m, s)");
  expect(normal.value).toBe("-0.5 * log(2 * pi) - log(s) - 0.5 * (y - m)^2 / s^2");
  expect(normal.gradient).toEqual(["(y - m) / s^2", "(y - m)^2 / s^3 - 1 / s"]);
  expect(normal.hessian[1]).toEqual(["-2 * (y - m) / s^3", "1 / s^2 - 3 * (y - m)^2 / s^4"]);

  const [gamma] = derive("y ~ gamma(k, r)");
  expect(gamma.gradient).toEqual(["log(y) + log(r) - digamma(k)", "k / r - y"]);
  expect(derive("x^2 / 3")[0].gradient).toEqual(["2 * x / 3"]);
});

const calls = `normal(a + b * y, c); lognormal(a, b); student_t(a, b, c); cauchy(a, b); logistic(a, b); gamma(a, b);
  inverse_gamma(a, b); weibull(a, exp(b * c)); loglogistic(a, b); gumbel(a, b); gev(a, b, c); gpd(0, b, c); half_cauchy(a);
  inverse_gaussian(a, b); poisson(exp(a + b)); negbinomial(a, b); binomial(5, pnorm(a - b)); beta_binomial(5, a, b);
  geometric(invlogit(a))`.split(/;\s+/);
const formulas = [
  ...calls.flatMap((call) => [`logpdf(${call}, y)`, ...(call.startsWith("beta_") ? [] : [`logsf(${call}, y)`])]),
  "a * y / (b + y)^c + sqrt(a^2 + b^3) * tanh(c) / 7",
  "huber(y - a * b, c) + erf(a / b) * log10(c) - 1e-200 * (1e-200 * a) + 2^a",
];

test.each(formulas)("the printed derivatives of %s evaluate to the computed ones", (formula) => {
  const [{ definitions, variables, value, gradient, hessian }] = derive(`param a, b, c\nloglik ${formula} + a * b * c`);
  const exact = compileWithDistributions(`${formula} + a * b * c`, variables);
  const at = { a: 1.3, b: 0.7, c: 0.4, y: 2 };
  // The language has no `floor`, and y is whole.
  const evaluate = (text) => compile(text.replaceAll("floor(y)", "y"))(at);
  for (const { name, value: text } of definitions) at[name] = evaluate(text);
  expectClose(evaluate(value), exact(at), 1e-11);
  expectClose(gradient.map(evaluate), exact.gradient(at), 1e-10);
  for (const [i, wanted] of exact.hessian(at).flat().entries())
    expect(evaluate(hessian.flat()[i])).toBeCloseTo(wanted, 9);
});
