/** A row's own part in an expression: what it does while all that it reads from other rows stays as it is. */
import { add, derivative, type Expr, influenceAcross, replacing, variable, ZERO } from "@thetahat/autodiff";
import { acrossIn } from "./reads.ts";

export const standInFor = ({ range, level }: Expr): Expr => variable("held", range, level);

/** The slope in a column, or in one of those nodes. */
export function ownSlope(expr: Expr, input: Expr): Expr {
  const nodes = acrossIn([expr]);
  const standIns = nodes.map(standInFor);
  const slope = derivative(replacing(expr, nodes, standIns), standIns[nodes.indexOf(input)] ?? input);
  return replacing(slope, standIns, nodes);
}

/** In each row, the slope of the term's total in that row's cell of a column, by every path through the other rows. */
export function slopeOfTotal(term: Expr, column: Expr): Expr {
  if (!acrossIn([term]).length) return derivative(term, column);
  // Only a node with a parameter has an adjoint.
  const shift = variable("shift");
  const shifted = replacing(term, [column], [add(column, shift)]);
  return replacing(ownSlope(add(shifted, influenceAcross(shifted)), shift), [shift], [ZERO]);
}
