/** A row's own part in an expression: what it does while all that it reads from other rows stays as it is. */
import {
  add,
  derivative,
  type Expr,
  influenceAcross,
  isAcross,
  isAggregate,
  postOrder,
  replacing,
  variable,
  ZERO,
} from "@thetahat/autodiff";

/** The outermost nodes that read other rows. */
export const acrossInputsOf = (exprs: readonly Expr[]): Expr[] =>
  postOrder(exprs, (node) => isAcross(node) || isAggregate(node)).filter(isAcross);

export const standInFor = ({ range, level }: Expr): Expr => variable("held", range, level);

/** The slope in a column, or in one of those nodes. */
export function ownSlope(expr: Expr, input: Expr): Expr {
  const nodes = acrossInputsOf([expr]);
  const standIns = nodes.map(standInFor);
  const slope = derivative(replacing(expr, nodes, standIns), standIns[nodes.indexOf(input)] ?? input);
  return replacing(slope, standIns, nodes);
}

/** In each row, the slope of the term's total in that row's cell of a column, by every path through the other rows. */
export function slopeOfTotal(term: Expr, column: Expr): Expr {
  if (!acrossInputsOf([term]).length) return derivative(term, column);
  // Only a node with a parameter has an adjoint.
  const shift = variable("shift");
  const shifted = replacing(term, [column], [add(column, shift)]);
  return replacing(ownSlope(add(shifted, influenceAcross(shifted)), shift), [shift], [ZERO]);
}
