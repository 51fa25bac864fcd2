/**
 * A logistic curve in log dose becomes a power law as ec50^hill tends to 0. With a small `hill` that takes an ec50 far below
 * the least double, so a limit there is sought with θ holding a high root of the ec50.
 */
import {
  add,
  allNodes,
  divOp,
  type Expr,
  exp,
  fold,
  hasParameter,
  log,
  logOp,
  mul,
  mulOp,
  pow,
  powOp,
  sub,
  withArgs,
} from "@thetahat/autodiff";
import { cached } from "../../base/cached.ts";
import type { Solution } from "../../likelihood/solution.ts";
import type { Parameter } from "../../model/parameter.ts";
import { parametersIn } from "../../model/structure.ts";
import { isIsolated } from "../../optimise/diagnose/maximum.ts";
import type { Target } from "../../optimise/objective.ts";
import { centredAt, type Extreme, Region } from "./region.ts";
import { slicedExtremes } from "./sliced-extremes.ts";

/** It widens the range of the log by this factor, at the cost of three digits. */
const ROOT = 1000;

/** An expression in the parameter's root, and whether that had to be raised to its power outside a log or a power's base. */
function inRoot(expr: Expr, parameter: Parameter): { rewritten: Expr; isRaised: boolean } {
  const raised = pow(parameter.variable, ROOT);
  const logOf = (node: Expr): Expr => {
    const [a, b] = node.args;
    if (node === raised) return mul(ROOT, log(parameter.variable));
    const isProduct = (node.op === mulOp || node.op === divOp) && parametersIn(node).includes(parameter);
    return isProduct ? (node.op === mulOp ? add : sub)(logOf(a), logOf(b)) : log(node);
  };
  const restate = (node: Expr, args: Expr[]): Expr => {
    if (node === parameter.variable) return raised;
    const isLogged = (node.op === logOp || node.op === powOp) && parametersIn(node.args[0]).includes(parameter);
    if (!isLogged) return withArgs(node, args);
    return node.op === logOp ? logOf(args[0]) : exp(mul(args[1], logOf(args[0])));
  };
  const [rewritten] = fold([expr], restate, (node) => !hasParameter(node));
  return { rewritten, isRaised: allNodes([rewritten]).includes(raised) };
}

/** The solution in the root of a positive parameter that is only ever logged or raised to a power, if it has one. */
function rootSolution(solution: Solution): { rooted: Solution; position: number } | undefined {
  const { likelihood, maximum } = solution;
  const { model, layout } = likelihood.data;
  if (likelihood.latent || likelihood.search.projected?.includes(0) !== true || !isIsolated(maximum)) return undefined;
  const coordinate = layout.coordinates.find(({ parameter, position }) => {
    const isPositive = parameter.range.lo === 0 && parameter.range.hi === Infinity && !parameter.factor;
    return isPositive && !likelihood.search.projected?.[position] && !inRoot(model.objective, parameter).isRaised;
  });
  const position = likelihood.positionOf(coordinate);
  if (!coordinate || position === undefined) return undefined;
  const target = (expr: Expr): Target => likelihood.target(inRoot(expr, coordinate.parameter).rewritten);
  const objective = { ...likelihood.objective, evaluate: target(model.objective) };
  const theta = maximum.theta.with(position, maximum.theta[position] ** (1 / ROOT));
  const rooted = centredAt({ ...solution, likelihood: { ...likelihood, objective, target } }, theta);
  return rooted && { rooted, position };
}

const rootSolutions = new WeakMap<Solution, ReturnType<typeof rootSolution>>();

/** The extremes over slices on that scale, if the model has such a parameter. */
export function extremesOnRootScale({ solution, drop }: Region, expr: Expr, side: number): Extreme[] {
  const found = cached(rootSolutions, solution, () => rootSolution(solution));
  if (!found) return [];
  const { rooted, position } = found;
  return slicedExtremes(new Region(rooted, drop), expr, side, true).map(({ theta, ...extreme }) => ({
    ...extreme,
    theta: theta.with(position, theta[position] ** ROOT),
  }));
}
