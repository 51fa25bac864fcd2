/**
 * Each row of a scan waits for the row before, so its time is the latency of the operations between one state and the
 * next. A filter that is written in log densities has several logs and exps there. Written as offset + log(factor), where
 * no state is in the offset, they cancel or move to the vector loops, and only arithmetic is left.
 */
import { type Expr, ONE, ZERO } from "../graph/expr.ts";
import { fold, withArgs } from "../graph/walk.ts";
import { add, addOp, div, mul, neg, negOp, sub, subOp } from "../ops/arithmetic.ts";
import { exp, expOp, log1pOp, logOp } from "../ops/elementary.ts";
import { ifElse, ifOp, max } from "../ops/logic.ts";
import { logsumexpOp } from "../ops/logistic.ts";

interface Logarithm {
  offset: Expr;
  factor: Expr;
}

interface Reading {
  value: Expr;
  hasState: boolean;
  logarithm?: Logarithm;
}

function logarithmOf({ op }: Expr, args: readonly Reading[]): Logarithm | undefined {
  const [first] = args;
  const [a, b, c] = args.map(({ logarithm }) => logarithm);
  if (op === logOp || op === log1pOp) return { offset: ZERO, factor: op === logOp ? first.value : add(1, first.value) };
  if (op === ifOp && c && args[1].value.value === -Infinity) return { ...c, factor: ifElse(first.value, 0, c.factor) };
  if (op === ifOp && b && c && !first.hasState)
    return { offset: ifElse(first.value, b.offset, c.offset), factor: ifElse(first.value, b.factor, c.factor) };
  if (op === negOp && a) return { offset: neg(a.offset), factor: div(1, a.factor) };
  if (!a || !b) return undefined;
  if (op === addOp) return { offset: add(a.offset, b.offset), factor: mul(a.factor, b.factor) };
  if (op === subOp) return { offset: sub(a.offset, b.offset), factor: div(a.factor, b.factor) };
  if (op !== logsumexpOp) return undefined;
  const offset = max(a.offset, b.offset);
  const [left, right] = [a, b].map((part) => mul(part.factor, exp(sub(part.offset, offset))));
  return { offset, factor: add(left, right) };
}

/** The same values, but for rounding. They are not for derivatives, since the offsets have kinks. */
export function withShortChains(steps: readonly Expr[], states: ReadonlySet<Expr>): Expr[] {
  const read = (node: Expr, args: Reading[]): Reading => {
    if (!args.some(({ hasState }) => hasState))
      return states.has(node)
        ? { value: node, hasState: true }
        : { value: node, hasState: false, logarithm: { offset: node, factor: ONE } };
    const power = node.op === expOp ? args[0].logarithm : undefined;
    if (power) return { value: mul(exp(power.offset), power.factor), hasState: true };
    const values = args.map(({ value }) => value);
    return { value: withArgs(node, values), hasState: true, logarithm: logarithmOf(node, args) };
  };
  return fold(steps, read).map(({ value }) => value);
}
