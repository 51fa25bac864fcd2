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

export interface Callable {
  /** What its arguments are called in messages. */
  readonly parameters: readonly string[];
  /** Whether it takes any number of further arguments. */
  readonly variadic?: boolean;
  readonly build: (...args: Expr[]) => Expr;
}

const unary = {
  exp,
  log,
  log1p,
  expm1,
  log2,
  log10,
  sqrt,
  abs,
  sign,
  floor,
  ceil,
  round,
  sin,
  cos,
  tan,
  asin,
  acos,
  atan,
  sinh,
  cosh,
  tanh,
  lgamma,
  digamma,
  erf,
  erfc,
  pnorm,
  qnorm,
  logit,
  invlogit,
  softplus,
};

const folding = (combine: (a: Expr, b: Expr) => Expr): Callable => ({
  parameters: ["a", "b"],
  variadic: true,
  build: (...args) => args.reduce((a, b) => combine(a, b)),
});

/** The functions of the language that need no statistics. */
export const functions: ReadonlyMap<string, Callable> = new Map<string, Callable>([
  ...Object.entries(unary).map(([name, build]): [string, Callable] => [name, { parameters: ["x"], build }]),
  ["min", folding(min)],
  ["max", folding(max)],
  ["logsumexp", folding(logsumexp)],
  ["atan2", { parameters: ["y", "x"], build: atan2 }],
  ["mod", { parameters: ["x", "y"], build: mod }],
  ["lbeta", { parameters: ["a", "b"], build: lbeta }],
  ["lchoose", { parameters: ["n", "k"], build: lchoose }],
  ["huber", { parameters: ["r", "k"], build: huber }],
  ["if", { parameters: ["condition", "yes", "no"], build: ifElse }],
]);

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
