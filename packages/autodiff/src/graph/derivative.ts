import { type Differentiator, type Expr, isAggregate, isZero, ONE, PARAMETER, ZERO } from "./expr.ts";
import { postOrder } from "./walk.ts";

/**
 * Differentiates in one input, sharing work between calls. Other aggregates count as independent inputs.
 * The mode is forward, since the derivative of `if` is then an `if`, and the branch not taken cannot leak a NaN.
 */
export function differentiator(input: Expr): Differentiator {
  return forward(new Map([[input, ONE]]), input.level);
}

/** Differentiates along a direction, given as the change in each parameter or aggregate that moves. */
export const directional = (changes: ReadonlyMap<Expr, Expr>): Differentiator => forward(new Map(changes), PARAMETER);

/** `known` starts with the inputs' changes, and all those inputs have `level`. */
function forward(known: Map<Expr, Expr>, level: number): Differentiator {
  const isFree = (node: Expr): boolean => (node.level & level) !== level || isAggregate(node);
  const d: Differentiator = (expr) => {
    const ready = known.get(expr);
    if (ready) return ready;
    if (isFree(expr)) return ZERO;
    for (const node of postOrder([expr], (below) => known.has(below) || isFree(below))) {
      if (known.has(node) || isFree(node)) continue;
      const varies = node.args.some((arg) => !isZero(known.get(arg) ?? ZERO));
      known.set(node, varies && node.op ? node.op.derivative(node, d) : ZERO);
    }
    return known.get(expr) ?? ZERO;
  };
  return d;
}

export const derivative = (expr: Expr, input: Expr): Expr => differentiator(input)(expr);

export interface Derivatives {
  /** Empty at order 0. */
  first: Expr[];
  /** The lower triangle: `second[i][j]` for j ≤ i. Empty below order 2. */
  second: Expr[][];
}

export type Order = 0 | 1 | 2;

export function derivatives(expr: Expr, inputs: readonly Expr[], order: Order): Derivatives {
  const by = order > 0 ? inputs.map(differentiator) : [];
  const first = by.map((d) => d(expr));
  const second = order > 1 ? first.map((slope, i) => by.slice(0, i + 1).map((d) => d(slope))) : [];
  return { first, second };
}
