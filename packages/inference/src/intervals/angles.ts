/**
 * An angle, or a time of day, jumps where it wraps, though nothing happens there. Its limits are found on the branch that
 * runs on through the estimate, so they may pass the ends of its usual range: 23.3 to 24.4 hours.
 */
import {
  add,
  angleArguments,
  atan2,
  divOp,
  type Expr,
  fold,
  hasParameter,
  isProduct,
  isSum,
  mul,
  perExpression,
  postOrder,
  reals,
  remainderArguments,
  sub,
  withArgs,
} from "@thetahat/autodiff";
import type { Solution } from "../likelihood/solution.ts";
import { singleFunction } from "./functions.ts";
import type { Request } from "./method.ts";
import { type Quantity, reportQuantity } from "./quantity.ts";

interface Branch {
  expr: Expr;
  /** The size of the jump that was taken out, or 0 if there was none. */
  period: number;
  isRemainder?: boolean;
}

const wraps = (node: Expr): boolean => hasParameter(node) && (angleArguments.has(node) || remainderArguments.has(node));
/** Any other function, such as a comparison, means the value in its usual range. */
const keepsAngle = (node: Expr): boolean => !wraps(node) && (isSum(node) || isProduct(node) || node.op === divOp);
const endsSearch = (node: Expr): boolean => !keepsAngle(node);
const hasWrap = perExpression((expr) => postOrder([expr], endsSearch).some(wraps));

function branchOf(root: Expr, estimateOf: (expr: Expr) => number): Branch {
  const atNode = (node: Expr, args: Branch[]): Branch => {
    const unchanged = { expr: node, period: 0 };
    const [point, division] = wraps(node) ? [angleArguments.get(node), remainderArguments.get(node)] : [];
    if (point) {
      // Measured from its own estimate, the angle wraps only half a turn away.
      const [[y, x], angle] = [point, estimateOf(node)];
      const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
      const turned = atan2(sub(mul(cos, y), mul(sin, x)), add(mul(cos, x), mul(sin, y)));
      return { expr: add(angle, turned), period: 2 * Math.PI };
    }
    if (division) {
      const [whole, divisor] = division.map(estimateOf);
      const expr = sub(branchOf(division[0], estimateOf).expr, mul(Math.floor(whole / divisor), division[1]));
      return { expr, period: Math.abs(divisor), isRemainder: true };
    }
    const at = args.findIndex(({ period }) => period);
    if (at < 0 || (node.op === divOp && args[1].period)) return unchanged;
    const [own, other] = [args[at], args[1 - at]];
    // In x − mod(x, 5) the jumps are all that is left.
    if (isSum(node) && own.isRemainder && other && !other.period && hasParameter(other.expr)) return unchanged;
    const factor = isSum(node) ? 1 : Math.abs(estimateOf(other.expr)) ** (node.op === divOp ? -1 : 1);
    return {
      ...own,
      expr: withArgs(
        node,
        args.map(({ expr }) => expr),
      ),
      period: factor * own.period,
    };
  };
  return fold([root], atNode, endsSearch)[0];
}

/** The branch through a quantity's estimate, if it is an angle, and how to move a value by whole turns to be near that. */
function ownBranch(
  quantity: Quantity,
  solution: Solution,
): { expr: Expr; near: (value: number) => number } | undefined {
  if (quantity.coordinate || !hasWrap(quantity.expr)) return undefined;
  const estimateOf = (expr: Expr): number => singleFunction(expr, solution).jet.value;
  const [{ expr, period }, estimate] = [branchOf(quantity.expr, estimateOf), estimateOf(quantity.expr)];
  if (!(period && Number.isFinite(period + estimate))) return undefined;
  return { expr, near: (value) => value + period * Math.round((estimate - value) / period) };
}

/** A value of a quantity, in the terms of its limits. */
export const onOwnBranch = (value: number, quantity: Quantity, solution: Solution): number =>
  ownBranch(quantity, solution)?.near(value) ?? value;

/** The quantity on that branch, and the request with any null moved by whole turns to be near the estimate. */
export function unwrapped(quantity: Quantity, request: Request): [Quantity, Request] {
  const branch = ownBranch(quantity, request.solution);
  if (!branch) return [quantity, request];
  const { data } = request.solution.likelihood;
  const tested = request.nullOf(quantity);
  const nearest = tested === undefined ? tested : branch.near(tested);
  const report = { name: quantity.name, value: branch.expr, range: reals, place: quantity.place };
  return [reportQuantity(report, data.model.scope.uses, data), { ...request, nullOf: () => nearest }];
}
