/** Newton's method does not converge at a kink, so kinks are smoothed, by |x| ≈ √(x² + ε²), and ε is taken to 0. */
import {
  absOp,
  add,
  allNodes,
  type Expr,
  fold,
  hasParameter,
  huber,
  ifOp,
  isState,
  leOp,
  maxOp,
  mul,
  type Operand,
  perExpression,
  postOrder,
  rebuiltWithSteps,
  sqrt,
  square,
  statesBeside,
  stepOf,
  sub,
  withArgs,
} from "@thetahat/autodiff";

export const isKink = ({ op }: Expr): boolean => op?.kink !== undefined;
export const isJump = ({ op }: Expr): boolean => op?.jumps === true;

/** Those in the steps of its recursions too. */
export const kinksIn: (expr: Expr) => Expr[] = perExpression((expr) => {
  const steps = allNodes([expr]).filter(isState).flatMap(statesBeside).map(stepOf);
  return allNodes([expr, ...steps]).filter((node) => hasParameter(node) && isKink(node));
});

/** The expression with ε = width · unit at each kink, where `unitOf` gives the size of what changes sign there. */
export function smoothedKinks(expr: Expr, unitOf: (switching: Expr) => number): (width: Operand) => Expr {
  const switchOf = ({ op }: Expr, args: readonly Expr[]): Expr => op?.kink?.(...args) as Expr;
  const units = new Map(kinksIn(expr).map((node) => [node, unitOf(switchOf(node, node.args)) || 1]));
  return (width) => {
    const smoothed = (node: Expr, args: Expr[]): Expr => {
      const unit = units.get(node);
      if (!unit) return withArgs(node, args);
      const size = sqrt(add(square(switchOf(node, args)), square(mul(width, unit))));
      // The greater and the lesser of a and b are (a + b ± |a − b|) / 2.
      return node.op === absOp ? size : mul(0.5, (node.op === maxOp ? add : sub)(add(args[0], args[1]), size));
    };
    return rebuiltWithSteps([expr], smoothed)[0];
  };
}

/** Whether a value or a slope jumps as the parameters vary. */
export const hasKinks = (exprs: readonly Expr[]): boolean =>
  postOrder(exprs).some((node) => hasParameter(node) && (isJump(node) || isKink(node)));

/** Huber's loss has a continuous slope, and is convex wherever the square of its residual is. */
export function withoutHuber(expr: Expr): Expr {
  return fold<Expr>([expr], (node, args) => {
    const [size, limit] = node.op === ifOp && node.args[0].op === leOp ? node.args[0].args : [];
    const residual = size?.op === absOp ? size.args[0] : undefined;
    return residual && huber(residual, limit) === node ? square(residual) : withArgs(node, args);
  })[0];
}
