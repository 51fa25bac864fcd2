import {
  abs,
  add,
  and,
  andOp,
  div,
  type Expr,
  gt,
  hasParameter,
  ifElse,
  ifOp,
  isFiniteNumber,
  leOp,
  log,
  ltOp,
  mul,
  mulOrZero,
  orOp,
  sub,
  sumOf,
  total,
  variesByRow,
} from "@thetahat/autodiff";
import type { Applied } from "../distributions/index.ts";
import { kinksIn, smoothedKinks } from "./kinks.ts";
import type { Model, Term } from "./model.ts";

/** Conditions are followed no deeper than this. */
const MAX_DEPTH = 8;

/** What must stay positive for a comparison of a parameter with the rows, or several joined, to keep its outcome. */
function marginsOf(condition: Expr, holds: boolean, depth: number): Expr[] {
  const { op, args } = condition;
  if (!hasParameter(condition) || !variesByRow(condition) || depth > MAX_DEPTH) return [];
  if (op === ltOp || op === leOp) return [holds ? sub(args[1], args[0]) : sub(args[0], args[1])];
  return op === (holds ? andOp : orOp) ? args.flatMap((arg) => marginsOf(arg, holds, depth + 1)) : [];
}

/** How far a row is from where its term drops to −∞, as at the end of a support that moves with a parameter. */
function edgeDistances(term: Expr, depth = 0): Expr[] {
  if (term.op !== ifOp || depth > MAX_DEPTH) return [];
  const [condition, ...branches] = term.args;
  return branches.flatMap((branch, side) => {
    const below = edgeDistances(branch, depth + 1);
    if (!hasParameter(condition))
      return below.map((distance) => ifElse(condition, side ? 1 : distance, side ? distance : 1));
    return branches[1 - side].value === -Infinity ? [...marginsOf(condition, !side, depth), ...below] : [];
  });
}

/** How far arguments are from a closed end of their slot's range that they could pass, as a log-binomial's probability can. */
function slotMargins({ distribution, args }: Applied): Expr[] {
  return distribution.slots.flatMap(({ range }, i) => [
    ...(!range.loOpen && args[i].range.lo < range.lo ? [sub(args[i], range.lo)] : []),
    ...(!range.hiOpen && args[i].range.hi > range.hi ? [sub(range.hi, args[i])] : []),
  ]);
}

/** What must stay positive for a term's arguments to be in range, and its outcome in the support. */
export const edgeMargins = ({ observation, value }: Term): Expr[] =>
  [...new Set([...(observation ? slotMargins(observation.applied) : []), ...edgeDistances(value)])].filter(
    hasParameter,
  );

/** Log barriers for the places where the likelihood ends abruptly, perhaps while still rising. */
function edgeBarriers({ terms }: Model): Expr[] {
  return terms.flatMap((term) =>
    edgeMargins(term).map((distance) => {
      // A row whose mean is 0 whatever the parameters, as with no exposure, is no obstacle.
      const barrier = mulOrZero(term.weight, ifElse(and(gt(distance, 0), isFiniteNumber(distance)), log(distance), 0));
      return term.perRow ? total(barrier) : barrier;
    }),
  );
}

export const isNonSmooth = (model: Model): boolean =>
  kinksIn(model.objective).length > 0 || edgeBarriers(model).length > 0;

/** The objective with its kinks and edges smoothed. `valueNear` evaluates an expression at a point near the maximum. */
export function smoothedObjective(model: Model, valueNear: (expr: Expr) => number): (width: number) => Expr {
  const typical = (turning: Expr): number => {
    const size = abs(turning);
    const isCounted = and(model.included, isFiniteNumber(size));
    return valueNear(variesByRow(size) ? div(total(ifElse(isCounted, size, 0)), total(model.included)) : size);
  };
  const smoothed = smoothedKinks(model.objective, typical);
  const barrier = sumOf(edgeBarriers(model));
  return (width) => add(smoothed(width), mul(width, barrier));
}
