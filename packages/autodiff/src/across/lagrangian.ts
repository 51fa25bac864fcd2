/**
 * The derivatives of a total whose term reads other rows, through nodes S = M · body for linear maps M. With λ the
 * adjoint of each body, they are those of the Lagrangian Σ (term + λ · body): its gradient with the nodes held, and its
 * Hessian with each node linear in θ. So no node ever needs second derivatives of its own, and a gradient needs no first.
 */
import { derivative, derivatives, differentiator } from "../graph/derivative.ts";
import {
  type Expr,
  hasParameter,
  isAggregate,
  isZero,
  joinsRows,
  PARAMETER,
  ROW,
  variable,
  ZERO,
} from "../graph/expr.ts";
import { fold, inputsOf, substitute, withArgs } from "../graph/walk.ts";
import { add, mulOrZero, sumOf } from "../ops/arithmetic.ts";
import { cutAtPredictors, type Predictor, predictorValues } from "../rows/predictors.ts";
import { RowSum } from "../rows/row-sum.ts";
import { acrossNodesOf, acrossOp, type RowMap } from "./operator.ts";

function mapsIn(term: Expr): RowMap[] {
  const maps: RowMap[] = [];
  for (const node of acrossNodesOf([term])) {
    const map = maps.some(({ nodes }) => nodes.includes(node)) ? undefined : acrossOp(node).mapOf?.(node);
    if (map) maps.push(map);
  }
  return maps;
}

interface Lagrangian {
  /** The term, in the variables of `predictors` and `nodes`. */
  own: Expr;
  /** In those too, and in the variables that stand for the adjoints. */
  value: Expr;
  predictors: Predictor[];
  /** Each node with a derivative, as a predictor whose terms are yet to be found. */
  nodes: Predictor[];
  /** What each of the other variables stands for. */
  held: Map<Expr, Expr>;
  /** Σ λ · body, in the term's own inputs. */
  constraints: Expr;
}

function lagrangianOf(term: Expr): Lagrangian {
  const maps = mapsIn(term);
  const mapped = new Set(maps.flatMap(({ nodes }) => nodes));
  const cut = cutAtPredictors([term, ...maps.flatMap(({ bodies }) => bodies)]);
  const standIns = new Map(
    [...new Set([...mapped, ...acrossNodesOf([term]).filter(joinsRows)])].map((node) => [
      node,
      variable("S", node.range, ROW | PARAMETER),
    ]),
  );
  const bodies = fold<Expr>(
    cut.roots,
    (node, args) => standIns.get(node) ?? withArgs(node, args),
    (node) => standIns.has(node) || isAggregate(node),
  );
  const used = new Set(inputsOf(bodies));
  const predictors = cut.predictors.filter((predictor) => used.has(predictor.variable));
  const meanings = predictorValues(predictors);
  const held = new Map<Expr, Expr>();
  const nodes: Predictor[] = [];
  for (const [node, standIn] of standIns) {
    meanings.set(standIn, node);
    if (mapped.has(node)) nodes.push({ variable: standIn, value: node, terms: [] });
    else held.set(standIn, node);
  }

  let [value] = bodies;
  const constraints: Expr[] = [];
  for (const map of maps.toReversed()) {
    const slopes = map.nodes.map((node) => derivative(value, standIns.get(node) as Expr));
    const parts = bodies.splice(-map.nodes.length);
    for (const [k, adjoint] of map.adjoints(substitute(slopes, meanings)).entries()) {
      if (isZero(adjoint)) continue;
      const multiplier = variable("λ", undefined, ROW | PARAMETER);
      for (const known of [meanings, held]) known.set(multiplier, adjoint);
      value = add(value, mulOrZero(multiplier, parts[k]));
      constraints.push(mulOrZero(adjoint, map.bodies[k]));
    }
  }
  return { own: bodies[0], value, predictors, nodes, held, constraints: sumOf(constraints) };
}

/** What each row adds to a total through the other rows' terms: the total's slope in a weight on that row's bodies. */
export const influenceAcross = (term: Expr): Expr => lagrangianOf(term).constraints;

/** How many variables a total's Hessian is taken in, row by row. */
export function predictorCount(term: Expr): number {
  if (!acrossNodesOf([term]).some(joinsRows)) return cutAtPredictors([term]).predictors.length;
  return lagrangianOf(term).predictors.length;
}

export function acrossRowSum(term: Expr, order: 1 | 2): RowSum {
  const { own, value, predictors, nodes, held } = lagrangianOf(term);
  const all = order > 1 ? [...predictors, ...nodes] : predictors;
  const { first, second } = derivatives(
    value,
    all.map((predictor) => predictor.variable),
    order,
  );
  if (order > 1) {
    for (const input of inputsOf(nodes.map((node) => node.value)).filter(hasParameter)) {
      const d = differentiator(input);
      for (const { value: node, terms } of nodes) if (!isZero(d(node))) terms.push({ input, coefficient: d(node) });
    }
  }
  for (const { variable: standIn, value: node } of order > 1 ? [] : nodes) held.set(standIn, node);
  const slopes = first.map((slope, j) => (j < predictors.length ? slope : ZERO));
  const inRows = (exprs: readonly Expr[]): Expr[] => substitute(exprs, held);
  return new RowSum(all, inRows([own])[0], { first: inRows(slopes), second: second.map(inRows) });
}
