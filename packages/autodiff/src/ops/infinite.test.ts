import { expect, test } from "vitest";
import * as ad from "../index.ts";
import { add, div, exp, log, mul, neg, pow, sub } from "../index.ts";
import { Bench } from "../testing/bench.ts";

// Each is ∞ at a dose x of 0, whatever the parameters are.
const infinite = {
  "a / x": (x, a) => div(a, x),
  "(a / x)^b": (x, a, b) => pow(div(a, x), b),
  "(a / x)²": (x, a) => pow(div(a, x), 2),
  "a x^−b": (x, a, b) => mul(a, pow(x, neg(b))),
  "a / x^b": (x, a, b) => div(a, pow(x, b)),
  "a − b log x": (x, a, b) => sub(a, mul(b, log(x))),
  "b log(a / x)": (x, a, b) => mul(b, log(div(a, x))),
  "√(a / x) + b": (x, a, b) => add(ad.sqrt(div(a, x)), b),
  "1 / (a x)": (x, a) => div(1, mul(a, x)),
  "10^(b (a − log₁₀ x))": (x, a, b) => pow(10, mul(b, sub(a, ad.log10(x)))),
};

// Each levels off as u → ∞.
const bounded = {
  "c / (1 + u)": (u, c) => div(c, add(1, u)),
  "1 / (c + u)": (u, c) => div(1, add(c, u)),
  "(1 + u)^−c": (u, c) => pow(add(1, u), neg(c)),
  "1 / (1 + u)^c": (u, c) => div(1, pow(add(1, u), c)),
  "(1 + u)^−1.5": (u) => pow(add(1, u), -1.5),
  "1 / √(c + u)": (u, c) => div(1, ad.sqrt(add(c, u))),
  "exp(−c u)": (u, c) => exp(neg(mul(c, u))),
  "c^u": (u, c) => pow(c, u),
  "exp(−exp(u))": (u) => exp(neg(exp(u))),
  "expm1(−u)": (u) => ad.expm1(neg(u)),
  "log(1 + 1 / u)": (u) => ad.log1p(div(1, u)),
  "softplus(c − u)": (u, c) => ad.softplus(sub(c, u)),
  "min(u, c)": (u, c) => ad.min(u, c),
  "invlogit(u)": ad.invlogit,
  "pnorm(u)": ad.pnorm,
  "tanh(u)": ad.tanh,
  "atan(u)": ad.atan,
  "1 / cosh(u)": (u) => div(1, ad.cosh(u)),
};

test.each(Object.keys(bounded))("%s has the derivatives of its limit where u is infinite", (name) => {
  const wrong = Object.entries(infinite).filter(([, inner]) => {
    const bench = new Bench(3, 1);
    const x = bench.column(() => 0, ad.nonNegative);
    const [a, b, c] = [0, 1, 2].map(() => bench.parameter(ad.positive));
    const curve = ad.stabilise(bounded[name](inner(x, a, b), c));
    const limit = ad.stabilise(bounded[name](ad.constant(1e150), c));
    const numbers = (expr) => {
      const { value, gradient, hessian } = bench.point().jet(ad.total(add(mul(0.5, a), expr)), 2);
      return [value, ...gradient, ...hessian.toArrays().flat()];
    };
    const expected = numbers(limit);
    return numbers(curve).some((found, i) => !(Math.abs(found - expected[i]) < 1e-14));
  });
  expect(wrong.map(([text]) => text)).toEqual([]);
});
