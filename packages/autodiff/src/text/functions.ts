import { apply, type Expr } from "../graph/expr.ts";
import { sqrt } from "../ops/arithmetic.ts";
import {
  acos,
  asin,
  atan,
  atan2,
  cos,
  cosh,
  exp,
  expm1,
  log,
  log1p,
  log2,
  log10,
  sin,
  sinh,
  tan,
  tanh,
} from "../ops/elementary.ts";
import { abs, ceil, floor, ifElse, max, min, mod, round, sign } from "../ops/logic.ts";
import { huber, invlogit, logit, logsumexp, softplus } from "../ops/logistic.ts";
import { namedOp } from "../ops/named.ts";
import { digamma, erf, erfc, lbeta, lchoose, lgamma, pnorm, qnorm } from "../special/index.ts";

/** How a function or a distribution is called. */
export interface Signature {
  /** What its arguments are called. */
  readonly parameters: readonly string[];
  /** Further arguments that may be left out. What has such a list counts its arguments itself. */
  readonly optional?: readonly string[];
  /** Whether it takes any number of further arguments. */
  readonly variadic?: boolean;
  /** One line, for an editor to show. */
  readonly description?: string;
}

export interface Callable extends Signature {
  readonly build: (...args: Expr[]) => Expr;
}

/** The arguments as they are shown: `x`, `g?`, `...` */
export const argumentLabels = ({ parameters, optional = [], variadic }: Signature): string[] =>
  parameters.concat(
    optional.map((name) => `${name}?`),
    variadic ? "..." : [],
  );

const of = (parameters: readonly string[], build: Callable["build"], description: string): Callable => ({
  parameters,
  build,
  description,
});
const unary = (build: Callable["build"], description: string): Callable => of(["x"], build, description);
const folding = (combine: (a: Expr, b: Expr) => Expr, description: string): Callable => ({
  ...of(["a", "b"], (...args) => args.reduce((a, b) => combine(a, b)), description),
  variadic: true,
});

/** The functions of the language that need no statistics. */
export const functions: ReadonlyMap<string, Callable> = new Map(
  Object.entries({
    exp: unary(exp, "The exponential function"),
    log: unary(log, "The natural logarithm"),
    log1p: unary(log1p, "log(1 + x), accurate near 0"),
    expm1: unary(expm1, "exp(x) − 1, accurate near 0"),
    log2: unary(log2, "The logarithm to base 2"),
    log10: unary(log10, "The logarithm to base 10"),
    sqrt: unary(sqrt, "The square root"),
    abs: unary(abs, "The absolute value"),
    sign: unary(sign, "−1, 0 or 1, as x is negative, zero or positive"),
    floor: unary(floor, "The greatest whole number that is at most x"),
    ceil: unary(ceil, "The least whole number that is at least x"),
    round: unary(round, "The nearest whole number, or the even one of two"),
    sin: unary(sin, "The sine of x radians"),
    cos: unary(cos, "The cosine of x radians"),
    tan: unary(tan, "The tangent of x radians"),
    asin: unary(asin, "The inverse sine, from −π / 2 to π / 2"),
    acos: unary(acos, "The inverse cosine, from 0 to π"),
    atan: unary(atan, "The inverse tangent, between −π / 2 and π / 2"),
    sinh: unary(sinh, "The hyperbolic sine"),
    cosh: unary(cosh, "The hyperbolic cosine"),
    tanh: unary(tanh, "The hyperbolic tangent"),
    lgamma: unary(lgamma, "The logarithm of the gamma function"),
    digamma: unary(digamma, "The derivative of lgamma"),
    erf: unary(erf, "The error function"),
    erfc: unary(erfc, "1 − erf(x), accurate for large x"),
    pnorm: unary(pnorm, "The standard normal cdf, and the inverse of the probit link"),
    qnorm: unary(qnorm, "The standard normal quantile, and the probit link"),
    logit: unary(logit, "The log odds, log(x / (1 − x))"),
    invlogit: unary(invlogit, "The logistic function, 1 / (1 + exp(−x)), from log odds to a probability"),
    softplus: unary(softplus, "log(1 + exp(x)), without overflow"),
    min: folding(min, "The least of its arguments, in each row"),
    max: folding(max, "The greatest of its arguments, in each row"),
    logsumexp: folding(logsumexp, "log(exp(a) + exp(b) + ...), without overflow"),
    atan2: of(["y", "x"], atan2, "The angle of the point (x, y), from −π to π"),
    mod: of(["x", "y"], mod, "The remainder of x / y, with the sign of y"),
    lbeta: of(["a", "b"], lbeta, "The logarithm of the beta function"),
    lchoose: of(["n", "k"], lchoose, "The logarithm of the binomial coefficient"),
    huber: of(["r", "k"], huber, "Huber's loss: r² / 2 up to |r| = k, and k |r| − k² / 2 past it"),
    if: of(["condition", "yes", "no"], ifElse, "One of two values; the other affects nothing, even if it is NaN"),
  }),
);

/** A function that only derivatives bring in, such as `polygamma1`, so that a printed derivative reads back. */
export function auxiliaryFunction(name: string): Callable | undefined {
  // The formula of a family's member grows with its order.
  const op = /\d\d/.test(name) ? undefined : namedOp(name);
  return op && { parameters: op.domain.map((_, i) => `x${i + 1}`), build: (...args) => apply(op, ...args) };
}

export const constants: ReadonlyMap<string, number> = new Map([
  ["pi", Math.PI],
  ["inf", Infinity],
]);
