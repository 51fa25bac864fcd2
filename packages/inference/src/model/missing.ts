import {
  and,
  andOp,
  anyOf,
  type Expr,
  fold,
  GAPS,
  hasParameter,
  ifElse,
  ifOp,
  isAcross,
  isMissing,
  isMissingOp,
  isZero,
  not,
  or,
  orOp,
  perExpression,
  variesByRow,
  ZERO,
} from "@thetahat/autodiff";
import { referenceOf } from "./parameter.ts";

/** 1 in the rows where a data variable has no value. `read` is itself, or the parameter that it picks a level of. */
type Test = (variable: Expr, read: Expr) => Expr;

function missingAt(node: Expr, below: Expr[], test: Test): Expr {
  if (node.op === isMissingOp) return ZERO;
  if (!node.op || !below.length) return variesByRow(node) ? test(referenceOf(node)?.factor ?? node, node) : ZERO;
  if (below.every(isZero)) return ZERO;
  const [a, b] = node.args;
  if (node.op === ifOp && !hasParameter(a)) return or(below[0], ifElse(a, below[1], below[2]));
  if ((node.op === andOp || node.op === orOp) && !hasParameter(node)) {
    const settles = (side: Expr, missing: Expr): Expr => and(not(missing), node.op === andOp ? not(side) : side);
    return and(anyOf(below), not(or(settles(a, below[0]), settles(b, below[1]))));
  }
  return anyOf(below);
}

/**
 * 1 in the rows where an expression reads a variable that has no value. A branch that the data do not take reads
 * nothing, and nor does one side of `and` or `or` when the other settles the answer, nor `missing`. `ofAcross`
 * answers for a node that reads other rows.
 */
export const rowsThatRead = (expr: Expr, test: Test, ofAcross = (_: Expr): Expr => ZERO): Expr =>
  fold<Expr>(
    [expr],
    (node, below) => (isAcross(node) ? ofAcross(node) : missingAt(node, below, test)),
    (node) => !variesByRow(node) || isAcross(node),
  )[0];

export function hasGap(variable: Expr, read: Expr): Expr {
  const own = variable.level & GAPS ? isMissing(variable) : ZERO;
  const parameter = referenceOf(read)?.parameter;
  return parameter?.gaps && variable === parameter.factor ? or(own, parameter.gaps) : own;
}

/** 1 in the rows where an expression reads a missing cell. */
export const missingIn: (expr: Expr) => Expr = perExpression((expr) => rowsThatRead(expr, hasGap));
