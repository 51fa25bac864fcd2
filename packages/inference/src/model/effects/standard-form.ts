/**
 * An effect as a function of a standardised effect z, which can be any number. Location and scale stay outside the
 * density of z (the non-centred form), so the integral keeps its accuracy as a scale goes to 0, and has a value there.
 */
import {
  abs,
  add,
  contains,
  div,
  type Expr,
  exp,
  expm1,
  ifElse,
  invlogit,
  LOG_ROOT_TWO_PI,
  log,
  log1p,
  lt,
  mul,
  neg,
  ONE,
  polynomial,
  postOrder,
  same,
  softplus,
  sqrt,
  square,
  stirlingError,
  sub,
  sumOf,
  variablesOf,
  ZERO,
} from "@thetahat/autodiff";
import {
  type Applied,
  builtInDistribution,
  builtInNames,
  isDiscrete,
  logDensity,
  supportOf,
} from "../../distributions/index.ts";
import { fromLine } from "../../numerics/range-transform.ts";
import { isJump, isKink } from "../kinks.ts";

export interface StandardForm {
  /** Whether the density of z has a kink, or changes its formula. */
  hasKink?: boolean;
  /** The effect, in terms of z and the distribution's arguments. */
  value: Expr;
  /**
   * The log density of z plus ½ log 2π, which Laplace's formula would add. Absent if z is standard normal.
   * A discrete effect is its own z, and this is its log probability.
   */
  standardDensity?: Expr;
  /** What the deviations of z are multiplied by. */
  scale: Expr;
}

const factorial = (n: number): number => (n < 2 ? 1 : n * factorial(n - 1));
const SERIES = Array.from({ length: 14 }, (_, k) => 1 / factorial(k + 2));

/** (eˣ − 1 − x) / x² */
export const excessRatio = (x: Expr): Expr =>
  ifElse(lt(abs(x), 0.3), polynomial(x, SERIES), div(sub(expm1(x), x), square(x)));

const ratio = (a: Expr, b: Expr): Expr => (same(a, b) ? ONE : div(a, b));

/** The log of a gamma variable over its mean is `scale` times z. */
function logGamma(shape: Expr, z: Expr): { scale: Expr; x: Expr; standardDensity: Expr } {
  const scale = sqrt(div(1, shape));
  const x = mul(scale, z);
  return { scale, x, standardDensity: neg(add(mul(square(z), excessRatio(x)), stirlingError(shape))) };
}

/**
 * The built-in distributions with forms of their own. Each z tends to a standard normal as the effect's variance goes
 * to 0, with no cancellation on the way, so that this boundary can be reached.
 */
const families: Readonly<Record<string, (args: readonly Expr[], z: Expr) => StandardForm>> = {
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

export function standardForm(applied: Applied, z: Expr): StandardForm {
  const { distribution, args } = applied;
  const [first, second] = args;
  if (isDiscrete(applied)) return { value: z, standardDensity: logDensity(applied, z), scale: ONE };
  const family = Object.keys(families).find((name) => builtInDistribution(name) === distribution);
  if (family) return families[family](args, z);
  if (distribution === builtInDistribution("uniform")) {
    const unit = standardised({ distribution, args: [ZERO, ONE] }, z);
    return { ...unit, value: add(first, mul(sub(second, first), unit.value)), scale: sub(second, first) };
  }
  const [location, scale] = [distribution.slotOf("location"), distribution.slotOf("scale")];
  const unitArgs = args.map((arg, i) => (i === location ? ZERO : i === scale ? ONE : arg));
  // A declared range may rule out a location of 0 or a scale of 1.
  if (unitArgs.some((arg, i) => arg !== args[i] && !contains(distribution.slots[i].range, arg.value)))
    return { ...standardised(applied, z), scale: ONE };
  const unit = standardised({ ...applied, args: unitArgs }, z);
  const [shift, factor] = [location === undefined ? ZERO : args[location], scale === undefined ? ONE : args[scale]];
  return { ...unit, value: add(shift, mul(factor, unit.value)), scale: factor };
}

export const isBuiltIn = ({ distribution }: Applied): boolean =>
  builtInNames.some((name) => builtInDistribution(name) === distribution);

function standardised(applied: Applied, z: Expr): Omit<StandardForm, "scale"> {
  const { value, logJacobian } = fromLine(supportOf(applied), z);
  const standardDensity = sumOf([logDensity(applied, value), logJacobian, LOG_ROOT_TWO_PI]);
  const isKinkInZ = (node: Expr): boolean => (isKink(node) || isJump(node)) && variablesOf([node]).includes(z);
  return {
    value,
    standardDensity,
    hasKink: !isBuiltIn(applied) && value === z && postOrder([standardDensity]).some(isKinkInZ),
  };
}
