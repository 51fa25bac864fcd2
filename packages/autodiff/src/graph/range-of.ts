import type { Expr } from "./expr.ts";
import type { Interval } from "./interval.ts";
import { fold } from "./walk.ts";

/** Interval arithmetic: a range that holds the expression while the given nodes stay in theirs. Ends are rounded to nearest. */
export function rangeOf(expr: Expr, given: ReadonlyMap<Expr, Interval>): Interval {
  return fold<Interval>(
    [expr],
    (node, args) => given.get(node) ?? node.op?.range(...args) ?? node.range,
    (node) => given.has(node),
  )[0];
}
