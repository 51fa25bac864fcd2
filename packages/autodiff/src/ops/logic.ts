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
  closed,
  closedUnit,
  contains,
  hull,
  type Interval,
  intersect,
  interval,
  isEmpty,
  magnitude,
  negated,
  reals,
} from "../graph/interval.ts";
import { add, div, mul, neg, negOp, sub } from "./arithmetic.ts";
import { piecewiseConstant } from "./shapes.ts";

export const lt = (a: Operand, b: Operand): Expr => apply(ltOp, a, b);
export const le = (a: Operand, b: Operand): Expr => apply(leOp, a, b);
export const gt = (a: Operand, b: Operand): Expr => lt(b, a);
export const ge = (a: Operand, b: Operand): Expr => le(b, a);
export const eq = (a: Operand, b: Operand): Expr => apply(eqOp, a, b);
export const ne = (a: Operand, b: Operand): Expr => apply(neOp, a, b);
export const not = (a: Operand): Expr => eq(a, 0);
export const and = (a: Operand, b: Operand): Expr => apply(andOp, a, b);
export const or = (a: Operand, b: Operand): Expr => apply(orOp, a, b);
export const allOf = (conditions: readonly Operand[]): Expr => conditions.reduce<Expr>((a, b) => and(a, b), ONE);
export const anyOf = (conditions: readonly Operand[]): Expr => conditions.reduce<Expr>((a, b) => or(a, b), ZERO);
export const ifElse = (condition: Operand, yes: Operand, no: Operand): Expr => apply(ifOp, condition, yes, no);
export const isMissing = (a: Operand): Expr => apply(isMissingOp, a);
export const isFiniteNumber = (a: Operand): Expr => apply(isFiniteOp, a);
export const abs = (a: Operand): Expr => apply(absOp, a);
export const sign = (a: Operand): Expr => sub(gt(a, 0), lt(a, 0));
export const floor = (a: Operand): Expr => apply(floorOp, a);
export const ceil = (a: Operand): Expr => neg(floor(neg(a)));
export const round = (a: Operand): Expr => apply(roundOp, a);
export const min = (a: Operand, b: Operand): Expr => apply(minOp, a, b);
export const max = (a: Operand, b: Operand): Expr => apply(maxOp, a, b);
/** 1 where the operand is not 0. */
export const truth = (a: Operand): Expr => (isCondition(lift(a)) ? lift(a) : ne(a, 0));

/** The dividend and the divisor of each node that `mod` has built. */
export const remainderArguments: WeakMap<Expr, readonly Expr[]> = new WeakMap();

/** The remainder with the sign of the divisor, as R's `%%`. */
export function mod(a: Operand, b: Operand): Expr {
  const remainder = sub(a, mul(b, floor(div(a, b))));
  // With a divisor of 0 or infinity, the node may simplify to the dividend's own.
  if (remainder !== a) remainderArguments.set(remainder, [lift(a), lift(b)]);
  return remainder;
}

/** 1 where x lies in the range. Infinite ends are not tested. */
export function within(x: Operand, { lo, hi, loOpen, hiOpen }: Interval): Expr {
  return and(lo === -Infinity ? 1 : (loOpen ? gt : ge)(x, lo), hi === Infinity ? 1 : (hiOpen ? lt : le)(x, hi));
}

/** Whether the node is a test, which gives 0 or 1. */
export const isCondition = ({ op }: Expr): boolean => op?.jumps === true && op !== floorOp && op !== roundOp;

/** A test's answer, where the arguments' ranges settle it. */
type Decision = (a: Interval, b: Interval) => boolean | undefined;

function condition(name: string, holds: (a: number, b: number) => boolean, decide: Decision, rest?: Partial<Op>): Op {
  return {
    name,
    domain: [reals, reals],
    evaluate: (a, b) => +holds(a, b),
    derivative: piecewiseConstant,
    jumps: true,
    range(a, b) {
      const answer = decide(a, b);
      return answer === undefined ? closedUnit : closed(+answer, +answer);
    },
    simplify(a, b) {
      const answer = decide(a.range, b?.range);
      return answer === undefined ? undefined : lift(+answer);
    },
    ...rest,
  };
}

/** A cell can be infinite though its column's range is open there, so `x < inf` is left to the data. */
const isBelow = (a: Interval, b: Interval): boolean =>
  a.hi < b.lo || (a.hi === b.lo && Number.isFinite(a.hi) && (a.hiOpen || b.loOpen));
const isFinitePoint = (a: Interval): boolean => a.lo !== a.hi || Number.isFinite(a.lo);
const areApart = (a: Interval, b: Interval): boolean =>
  isFinitePoint(a) && isFinitePoint(b) && isEmpty(intersect(a, b));
const areEqual: Decision = (a, b) =>
  a.lo === a.hi && b.lo === b.hi ? a.lo === b.lo : areApart(a, b) ? false : undefined;
const opposite = (answer: boolean | undefined): boolean | undefined => (answer === undefined ? undefined : !answer);
const isLess: Decision = (a, b) => (isBelow(a, b) ? true : a.lo >= b.hi ? false : undefined);
const isAtMost: Decision = (a, b) => opposite(isLess(b, a));
const differ: Decision = (a, b) => opposite(areEqual(a, b));
const undecided = (): undefined => undefined;

export const ltOp: Op = condition("<", (a, b) => a < b, isLess);
export const leOp: Op = condition("<=", (a, b) => a <= b, isAtMost);
export const eqOp: Op = condition("==", (a, b) => a === b, areEqual);
export const neOp: Op = condition("!=", (a, b) => a !== b, differ);
export const isMissingOp: Op = condition("isMissing", Number.isNaN, undecided, { domain: [reals] });
export const isFiniteOp: Op = condition("isFinite", Number.isFinite, undecided, { domain: [reals] });

export const andOp: Op = condition("and", (a, b) => a !== 0 && b !== 0, undecided, {
  commutative: true,
  simplify: (a, b) => (isZero(a) ? ZERO : isConstant(a) || a === b ? truth(b) : undefined),
});

export const orOp: Op = condition("or", (a, b) => a !== 0 || b !== 0, undecided, {
  commutative: true,
  simplify: (a, b) => (isZero(a) || a === b ? truth(b) : isConstant(a) ? ONE : undefined),
});

export const ifOp: Op = {
  name: "if",
  domain: [reals, reals, reals],
  evaluate: (test, yes, no) => (test !== 0 ? yes : no),
  derivative: ({ args: [test, yes, no] }, d) => ifElse(test, d(yes), d(no)),
  range(test, yes, no) {
    const answer = differ(test, ZERO.range);
    return answer === undefined ? hull(yes, no) : answer ? yes : no;
  },
  simplify(test, yes, no) {
    if (isConstant(test)) return isZero(test) ? no : yes;
    if (same(yes, no)) return yes;
    return isValue(yes, 1) && isZero(no) ? truth(test) : undefined;
  },
};

export const absOp: Op = {
  name: "abs",
  domain: [reals],
  evaluate: Math.abs,
  derivative: ({ args: [a] }, d) => mul(sign(a), d(a)),
  range: magnitude,
  kink: (a) => a,
  simplify: (a) => (a.op === negOp ? abs(a.args[0]) : a.range.lo >= 0 ? a : a.range.hi <= 0 ? neg(a) : undefined),
};

const toWhole = (name: string, evaluate: (x: number) => number): Op => ({
  name,
  domain: [reals],
  evaluate,
  derivative: piecewiseConstant,
  jumps: true,
  range: (a) => closed(evaluate(a.lo), evaluate(a.hi)),
});

export const floorOp: Op = toWhole("floor", Math.floor);
/** A half goes to the even neighbour, as in R, NumPy and WebAssembly. `Math.round` takes it up. */
export const roundOp: Op = {
  ...toWhole("round", (x) => (Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x))),
  expand(x) {
    const [below, isOdd] = [floor(x), mod(floor(x), 2)];
    return add(below, ifElse(eq(sub(x, below), 0.5), isOdd, gt(sub(x, below), 0.5)));
  },
};

function greater(a: Interval, b: Interval): Interval {
  const lo = Math.max(a.lo, b.lo);
  const both = hull(a, b);
  return interval(lo, both.hi, (a.lo === lo && !contains(a, lo)) || (b.lo === lo && !contains(b, lo)), both.hiOpen);
}

// At a tie the first argument counts, and a constant always comes first: max(x, 0) is flat at x = 0.
export const maxOp: Op = {
  name: "max",
  domain: [reals, reals],
  commutative: true,
  evaluate: Math.max,
  derivative: ({ args: [a, b] }, d) => ifElse(ge(a, b), d(a), d(b)),
  range: greater,
  kink: sub,
  simplify: (a, b) => (a === b || a.range.hi <= b.range.lo ? b : undefined),
};

export const minOp: Op = {
  name: "min",
  domain: [reals, reals],
  commutative: true,
  evaluate: Math.min,
  derivative: ({ args: [a, b] }, d) => ifElse(le(a, b), d(a), d(b)),
  range: (a, b) => negated(greater(negated(a), negated(b))),
  kink: sub,
  simplify: (a, b) => (a === b || a.range.lo >= b.range.hi ? b : undefined),
};
