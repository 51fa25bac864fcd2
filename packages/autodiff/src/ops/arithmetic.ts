import {
  apply,
  type Expr,
  isConstant,
  isValue,
  isZero,
  lift,
  ONE,
  type Op,
  type Operand,
  same,
  ZERO,
} from "../graph/expr.ts";
import {
  increasing,
  magnitude,
  negated,
  nonNegative,
  plus,
  positive,
  reals,
  reciprocal,
  times,
} from "../graph/interval.ts";

export const add = (a: Operand, b: Operand): Expr => apply(addOp, a, b);
export const sub = (a: Operand, b: Operand): Expr => apply(subOp, a, b);
export const neg = (a: Operand): Expr => apply(negOp, a);
export const mul = (a: Operand, b: Operand): Expr => apply(mulOp, a, b);
export const div = (a: Operand, b: Operand): Expr => apply(divOp, a, b);
export const square = (a: Operand): Expr => apply(squareOp, a);
export const sqrt = (a: Operand): Expr => apply(sqrtOp, a);
/** a · b, but 0 wherever a is 0, even if b is infinite or NaN: 0 · log 0 is 0. */
export const mulOrZero = (a: Operand, b: Operand): Expr => apply(mulOrZeroOp, a, b);
export const sumOf = (terms: readonly Operand[]): Expr => terms.reduce<Expr>((a, b) => add(a, b), ZERO);
export const productOf = (factors: readonly Operand[]): Expr => factors.reduce<Expr>((a, b) => mul(a, b), ONE);

/** c₀ + c₁x + c₂x² + … by Estrin's scheme, whose short chains let the processor overlap the products. */
export function polynomial(x: Expr, coefficients: readonly Operand[]): Expr {
  if (coefficients.length === 1) return lift(coefficients[0]);
  const pairs: Operand[] = [];
  for (let i = 0; i < coefficients.length; i += 2) pairs.push(add(coefficients[i], mul(coefficients[i + 1] ?? 0, x)));
  return polynomial(square(x), pairs);
}

/** Moves a minus sign out of a product or a quotient, so that x·y and (−x)·y share a node. */
function withoutSign(build: (a: Expr, b: Expr) => Expr, a: Expr, b: Expr): Expr | undefined {
  if (a.op === negOp) return neg(build(a.args[0], b));
  if (b.op === negOp) return neg(build(a, b.args[0]));
  return isConstant(a) && a.value < 0 ? neg(build(neg(a), b)) : undefined;
}

const isScaled = (e: Expr): boolean => e.op === mulOp && isConstant(e.args[0]);

export const addOp: Op = {
  name: "add",
  domain: [reals, reals],
  commutative: true,
  evaluate: (a, b) => a + b,
  derivative: ({ args: [a, b] }, d) => add(d(a), d(b)),
  range: plus,
  inverse: [sub, sub],
  simplify(a, b) {
    if (isZero(a)) return b;
    if (a === b) return mul(2, a);
    if (b.op === negOp) return sub(a, b.args[0]);
    return a.op === negOp ? sub(b, a.args[0]) : undefined;
  },
};

export const subOp: Op = {
  name: "sub",
  domain: [reals, reals],
  evaluate: (a, b) => a - b,
  derivative: ({ args: [a, b] }, d) => sub(d(a), d(b)),
  range: (a, b) => plus(a, negated(b)),
  inverse: [add, (value, a) => sub(a, value)],
  simplify(a, b) {
    if (isZero(b)) return a;
    if (isZero(a)) return neg(b);
    if (a === b) return ZERO;
    if (b.op === negOp) return add(a, b.args[0]);
    if (a.op === negOp) return neg(add(a.args[0], b));
    return b.op === subOp && same(a, b.args[0]) ? b.args[1] : undefined;
  },
};

export const negOp: Op = {
  name: "neg",
  domain: [reals],
  evaluate: (a) => 0 - a,
  derivative: ({ args: [a] }, d) => neg(d(a)),
  range: negated,
  inverse: [neg],
  simplify: (a) => (a.op === negOp ? a.args[0] : undefined),
};

export const mulOp: Op = {
  name: "mul",
  domain: [reals, reals],
  commutative: true,
  evaluate: (a, b) => a * b,
  derivative: ({ args: [a, b] }, d) => add(mul(d(a), b), mul(a, d(b))),
  range: times,
  inverse: [div, div],
  simplify(a, b) {
    if (isZero(a)) return ZERO;
    if (isValue(a, 1)) return b;
    if (a === b) return square(a);
    // Only a power of two can be merged with another constant without changing the rounding.
    if (isConstant(a) && isScaled(b) && [a, b.args[0]].some((c) => Number.isInteger(Math.log2(c.value)))) {
      return mul(a.value * b.args[0].value, b.args[1]);
    }
    return withoutSign(mul, a, b);
  },
};

export const mulOrZeroOp: Op = {
  name: "mulOrZero",
  domain: [reals, reals],
  evaluate: (a, b) => (a === 0 ? 0 : a * b),
  derivative: ({ args: [a, b] }, d) => add(mulOrZero(d(a), b), mulOrZero(a, d(b))),
  range: times,
  simplify: (a, b) =>
    isConstant(a) || (isConstant(b) && Number.isFinite(b.value)) ? mul(a, b) : withoutSign(mulOrZero, a, b),
};

export const divOp: Op = {
  name: "div",
  domain: [reals, positive],
  evaluate: (a, b) => a / b,
  // Where the divisor is infinite, as 1 + K / dose is at a dose of 0, the quotient stays at 0.
  derivative: (node, d) => div(sub(d(node.args[0]), mulOrZero(node, d(node.args[1]))), node.args[1]),
  range: (a, b) => times(a, reciprocal(b)),
  inverse: [mul, (value, a) => div(a, value)],
  simplify(a, b) {
    if (isZero(a)) return ZERO;
    return isValue(b, 1) ? a : withoutSign(div, a, b);
  },
};

export const squareOp: Op = {
  name: "square",
  domain: [reals],
  evaluate: (a) => a * a,
  derivative: ({ args: [a] }, d) => mul(2, mul(a, d(a))),
  range: (a) => times(magnitude(a), magnitude(a)),
  inverse: [sqrt],
  simplify: (a) => (a.op === negOp ? square(a.args[0]) : undefined),
};

export const sqrtOp: Op = {
  name: "sqrt",
  domain: [nonNegative],
  evaluate: Math.sqrt,
  // The slope is infinite at 0, where an argument that stands still must contribute nothing.
  derivative: (node, d) => mulOrZero(d(node.args[0]), div(0.5, node)),
  range: increasing(Math.sqrt, nonNegative),
  inverse: [square],
};
