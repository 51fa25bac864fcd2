/** Newton's method cannot settle on a corner, so corners are rounded off, by |x| ≈ √(x² + ε²), and ε is taken to 0. */
import {
  absOp,
  add,
  allNodes,
  type Expr,
  floorOp,
  fold,
  hasParameter,
  huber,
  ifOp,
  isCondition,
  leOp,
  maxOp,
  minOp,
  mul,
  type Operand,
  perExpression,
  postOrder,
  sqrt,
  square,
  sub,
  withArgs,
} from "@thetahat/autodiff";

/** The expression whose sign picks the side of a corner. */
function switchOf({ op, args: [a, b] }: Pick<Expr, "op" | "args">): Expr | undefined {
  return op === absOp ? a : op === maxOp || op === minOp ? sub(a, b) : undefined;
}

export const kinksIn: (expr: Expr) => Expr[] = perExpression((expr) =>
  allNodes([expr]).filter((node) => hasParameter(node) && [absOp, maxOp, minOp].some((op) => op === node.op)),
);

/** The expression with ε = width · unit at each corner, where `unitOf` gives the size of what changes sign there. */
export function smoothedKinks(expr: Expr, unitOf: (turning: Expr) => number): (width: Operand) => Expr {
  const units = new Map(kinksIn(expr).map((node) => [node, unitOf(switchOf(node) as Expr) || 1]));
  const round = (node: Expr, args: Expr[], width: Operand): Expr => {
    const unit = units.get(node);
    if (!unit) return withArgs(node, args);
    const size = sqrt(add(square(switchOf({ op: node.op, args }) as Expr), square(mul(width, unit))));
    return node.op === absOp ? size : mul(0.5, (node.op === maxOp ? add : sub)(add(args[0], args[1]), size));
  };
  return (width) =>
    fold<Expr>(
      [expr],
      (node, args) => round(node, args, width),
      (node) => !hasParameter(node),
    )[0];
}

export const isJump = (node: Expr): boolean => isCondition(node) || node.op === floorOp;
export const isKink = ({ op }: Expr): boolean => op === absOp || op === maxOp || op === minOp;

export const hasKinks = (exprs: readonly Expr[]): boolean =>
  postOrder(exprs).some((node) => hasParameter(node) && (isJump(node) || isKink(node)));

/** Huber's loss has a corner in no slope, and is convex wherever the square of its residual is. */
export function withoutHuber(expr: Expr): Expr {
  return fold<Expr>([expr], (node, args) => {
    const [size, limit] = node.op === ifOp && node.args[0].op === leOp ? node.args[0].args : [];
    const residual = size?.op === absOp ? size.args[0] : undefined;
    return residual && huber(residual, limit) === node ? square(residual) : withArgs(node, args);
  })[0];
}
