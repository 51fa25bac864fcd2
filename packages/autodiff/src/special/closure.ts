import { type Expr, isConstant, isZero, type Op, variable } from "../graph/expr.ts";
import { dependents, replacing } from "../graph/walk.ts";
import { mulOrZero, sumOf } from "../ops/arithmetic.ts";
import { ifElse, isFiniteNumber, or } from "../ops/logic.ts";

/** A formula in one bound variable, cut loose from the graph around it. */
export interface Closure {
  /** In the bound variable and `holes` alone. */
  readonly body: Expr;
  readonly holes: readonly Expr[];
  /** What each hole stands for: the largest parts of the formula that are free of the bound variable. */
  readonly args: readonly Expr[];
}

export function closure(formula: Expr, bound: Expr): Closure {
  const inner = dependents(formula, bound);
  const parts = new Set([formula, ...[...inner].flatMap((node) => node.args)]);
  const args = [...parts].filter((part) => !inner.has(part) && !isConstant(part));
  const holes = args.map((arg) => variable("hole", arg.range));
  return { body: replacing(formula, args, holes), holes, args };
}

/** The partial derivative of a node in one hole. */
export type HoleSlope = (hole: number, args: readonly Expr[], node: Expr) => Expr;

/** The chain rule for a node whose arguments are some piecewise constant settings and then the holes. */
export function throughHoles(settings: number, slopeIn: HoleSlope): Op["derivative"] {
  return (node, d) =>
    sumOf(
      node.args.slice(settings).map((arg, hole) => {
        const change = d(arg);
        if (isZero(change)) return change;
        // A part that only an untaken branch reads has a slope of 0, and may change at any rate, even NaN.
        const slope = slopeIn(hole, node.args, node);
        return ifElse(or(isFiniteNumber(change), slope), mulOrZero(change, slope), 0);
      }),
    );
}
