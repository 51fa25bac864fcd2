/**
 * Non-centred forms of the built-in distributions that are not of location and scale. Each z tends to a standard
 * normal as the effect's variance goes to 0, with no cancellation on the way, so that this boundary can be reached.
 */
import {
  abs,
  add,
  div,
  type Expr,
  exp,
  expm1,
  ifElse,
  invlogit,
  log,
  log1p,
  lt,
  mul,
  neg,
  ONE,
  polynomial,
  same,
  softplus,
  sqrt,
  square,
  stirlingError,
  sub,
} from "@thetahat/autodiff";
import type { StandardForm } from "./standard-form.ts";

const factorial = (n: number): number => (n < 2 ? 1 : n * factorial(n - 1));
const SERIES = Array.from({ length: 14 }, (_, k) => 1 / factorial(k + 2));

/** (eˣ − 1 − x) / x² */
const excessRatio = (x: Expr): Expr => ifElse(lt(abs(x), 0.3), polynomial(x, SERIES), div(sub(expm1(x), x), square(x)));

const ratio = (a: Expr, b: Expr): Expr => (same(a, b) ? ONE : div(a, b));

/** The log of a gamma variable over its mean is `scale` times z. */
function logGamma(shape: Expr, z: Expr): { scale: Expr; x: Expr; standardDensity: Expr } {
  const scale = sqrt(div(1, shape));
  const x = mul(scale, z);
  return { scale, x, standardDensity: neg(add(mul(square(z), excessRatio(x)), stirlingError(shape))) };
}

export const families: Readonly<Record<string, (args: readonly Expr[], z: Expr) => StandardForm>> = {
  normal: ([mean, sd], z) => ({ value: add(mean, mul(sd, z)), scale: sd }),
  lognormal: ([mean, sd], z) => ({ value: exp(add(mean, mul(sd, z))), scale: sd }),
  gamma([shape, rate], z) {
    const { x, ...form } = logGamma(shape, z);
    return { ...form, value: mul(ratio(shape, rate), exp(x)) };
  },
  inverse_gamma([shape, scale], z) {
    const { x, ...form } = logGamma(shape, z);
    return { ...form, value: mul(ratio(scale, shape), exp(neg(x))) };
  },
  inverse_gaussian([mean, shape], z) {
    const scale = sqrt(div(mean, shape));
    const x = mul(scale, z);
    const standardDensity = mul(-0.5, add(x, mul(square(z), add(excessRatio(x), excessRatio(neg(x))))));
    return { value: mul(mean, exp(x)), scale, standardDensity };
  },
  beta([a, b], z) {
    const scale = sqrt(add(div(1, a), div(1, b)));
    const [x, size, centre] = [mul(scale, z), add(a, b), sub(log(a), log(b))];
    // The kernel is a x − (a + b) y, whose terms of first order in x cancel.
    const y = log1p(mul(div(a, size), expm1(x)));
    const near = sub(mul(size, mul(square(y), excessRatio(y))), mul(a, mul(square(x), excessRatio(x))));
    const far = sub(mul(a, x), mul(size, sub(softplus(add(centre, x)), softplus(centre))));
    const logConstant = sub(stirlingError(size), add(stirlingError(a), stirlingError(b)));
    return {
      value: invlogit(add(centre, x)),
      scale,
      standardDensity: add(ifElse(lt(abs(x), 0.3), near, far), logConstant),
    };
  },
};
