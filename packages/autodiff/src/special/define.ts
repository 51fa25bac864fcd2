import { type Expr, type Op, variable } from "../graph/expr.ts";
import { closed, type Interval, intersect, interval, isEmpty, open, reals } from "../graph/interval.ts";
import { Tape } from "../graph/tape.ts";
import { lazy } from "../graph/walk.ts";

export const belowZero: Interval = open(-Infinity, 0);

/** Tells the operations among a module's exports. */
export const isOp = (entry: unknown): entry is Op => typeof entry === "object" && entry !== null && "evaluate" in entry;

/** An operation given by one formula, from which its value, derivative and vector code all follow. */
export function composite(
  name: string,
  domain: readonly Interval[],
  formula: (...args: Expr[]) => Expr,
  rest: Partial<Op> = {},
): Op {
  const tape = lazy(() => {
    const inputs = domain.map(() => variable(name));
    return new Tape([formula(...inputs)], inputs);
  });
  return {
    name,
    domain,
    evaluate: (...args) => tape().run(args)[0],
    derivative: (node, d) => d(formula(...node.args)),
    range: () => reals,
    expand: formula,
    ...rest,
  };
}

/** Operations that differ only in their orders of derivative, named like `polygamma3` or `betaFraction1_2`. */
export interface Family {
  (...orders: number[]): Op;
  readonly stem: string;
}

export function family(stem: string, make: (name: string, ...orders: number[]) => Op): Family {
  const members = new Map<string, Op>();
  const member = (...orders: number[]): Op => {
    const name = stem + orders.join("_");
    const op = members.get(name) ?? make(name, ...orders);
    members.set(name, op);
    return op;
  };
  return Object.assign(member, { stem });
}

/** Cuts a range to the values that a function can take, leaving a sliver where rounding has put it all on an open end. */
export function confined(range: Interval, values: Interval): Interval {
  const inside = intersect(range, values);
  if (!isEmpty(inside)) return inside;
  const sliver = (end: number): number => Math.max(Math.abs(end) * Number.EPSILON, Number.MIN_VALUE);
  if (range.hi <= values.lo) return intersect(open(values.lo, values.lo + sliver(values.lo)), values);
  return range.lo >= values.hi ? intersect(open(values.hi - sliver(values.hi), values.hi), values) : values;
}

/** Gives an operation the range rule of a function that rises (1) or falls (−1) in each argument. */
export function monotone(op: Op, directions: readonly (1 | -1)[], values: Interval = reals): Op {
  const range = (...args: Interval[]): Interval => {
    const box = args.map((arg, i) => intersect(arg, op.domain[i]));
    if (box.some(isEmpty)) return values;
    const corner = (side: number): number =>
      op.evaluate(...box.map((arg, i) => (directions[i] === side ? arg.hi : arg.lo)));
    const isOpen = (side: number): boolean => box.every((arg, i) => (directions[i] === side ? arg.hiOpen : arg.loOpen));
    const [lo, hi] = [corner(-1), corner(1)];
    const isWide = !(lo >= hi);
    return confined(isWide ? interval(lo, hi, isOpen(-1), isOpen(1)) : closed(hi, lo), values);
  };
  return { ...op, range };
}

/** (k + n)! / k!, for any k. */
export function risingProduct(k: number, n: number): number {
  let product = 1;
  for (let i = 1; i <= n; i++) product *= k + i;
  return product;
}

export const factorial = (n: number): number => risingProduct(0, n);
export const alternating = (n: number): 1 | -1 => (n % 2 ? -1 : 1);
export const tabulate = <T>(length: number, entry: (i: number) => T): T[] => Array.from({ length }, (_, i) => entry(i));
