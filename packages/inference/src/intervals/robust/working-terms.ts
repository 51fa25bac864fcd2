/** A row's term as a function of a few predictors, such as its mean and its scale, with its slope and curvature in each. */
import {
  acrossNodesOf,
  cutAtPredictors,
  derivative,
  type Expr,
  gt,
  hasParameter,
  heldMaxByOp,
  ifElse,
  influenceAcross,
  isRowInput,
  isZero,
  log,
  mulOrZero,
  neg,
  PARAMETER,
  postOrder,
  predictorValues,
  ROW,
  stabilise,
  substitute,
  variable,
  ZERO,
} from "@thetahat/autodiff";
import { cached } from "../../base/cached.ts";
import { transformedSum } from "../../likelihood/loss.ts";
import type { Model, Term } from "../../model/model.ts";
import { rowTermsOf } from "../../model/raw-terms.ts";

/** A row's or a unit's curvature is at least this share of the mean, so that one in a loss's linear part keeps its score. */
export const LEAST_CURVATURE = 1e-8;

export interface WorkingTerm {
  predictor: Expr;
  /** The first derivative of the weighted term in the predictor, and minus the second. */
  slope: Expr;
  curvature: Expr;
  /** The statement's. */
  weight: Expr;
  sampling: Expr;
}

/** The innermost node through which an expression reads all its parameters: η in n · invlogit(η). */
function innermost(expr: Expr): Expr {
  let found = expr;
  const frontier = new Set([expr]);
  for (const node of postOrder([expr], isRowInput).reverse()) {
    if (!frontier.has(node)) continue;
    if (frontier.size === 1) found = node;
    if (isRowInput(node)) break;
    frontier.delete(node);
    for (const arg of node.args) if (hasParameter(arg)) frontier.add(arg);
  }
  return found;
}

/** `meanings` gives the predictor that each variable of `value` stands for. */
function differentiated({ weight, sampling }: Term, value: Expr, meanings: Map<Expr, Expr>): WorkingTerm[] {
  return [...meanings].map(([standIn, predictor]) => {
    const first = derivative(value, standIn);
    const [slope, curvature] = substitute([first, neg(derivative(first, standIn))], meanings).map((expr) =>
      mulOrZero(weight, expr),
    );
    return { predictor, slope, curvature, weight, sampling };
  });
}

/**
 * Given its risk set or choice set, a row's events are like a Poisson count with predictor log m. Its mean m is what the
 * row takes from the total through the sets' sums. Only the design of dependent rows is used, and so no slope.
 */
function expectedCountTerm({ observation, cox, value, weight, sampling, summed }: Term): WorkingTerm | undefined {
  const nodes = observation ? [] : acrossNodesOf([stabilise(value)]);
  const isChoice = nodes.length === 2 && nodes.some(({ op }) => op === heldMaxByOp);
  if (!cox && !isChoice) return undefined;
  const mean = neg(influenceAcross(mulOrZero(weight, stabilise(value))));
  return {
    predictor: ifElse(gt(mean, 0), log(mean), 0),
    slope: ZERO,
    curvature: mean,
    weight: summed ?? weight,
    sampling,
  };
}

/** `predictorIn` says where an argument is cut. */
function workingTermsOf(term: Term, predictorIn = innermost): WorkingTerm[] {
  const { observation, value, weight, sampling } = term;
  const ofSets = expectedCountTerm(term);
  if (ofSets) return [ofSets];
  const nodes = (observation?.applied.args ?? [value]).filter(hasParameter).map(predictorIn);
  const standIns = new Map(nodes.map((node) => [node, variable("η", node.range, ROW | PARAMETER)]));
  const cut = stabilise(substitute([value], standIns)[0]);
  const found = differentiated(term, cut, new Map([...standIns].map(([node, standIn]) => [standIn, node])));
  if (observation || found.some(({ curvature }) => !isZero(curvature))) return found;
  // A row that reads others has no predictors of its own. Its score serves, since E(s sᵀ) is the information.
  if (acrossNodesOf([value]).length) return [{ predictor: value, slope: weight, curvature: weight, weight, sampling }];
  const { roots, predictors } = cutAtPredictors([stabilise(value)]);
  return differentiated(term, roots[0], predictorValues(predictors));
}

/** Those of the sum that the objective is a function of, times the slope of that function. */
function transformedTerms(model: Model): WorkingTerm[] {
  const found = transformedSum(model);
  if (!found) return [];
  const [value, weight] = found.sum.args;
  const outer = derivative(found.term.value, found.sum);
  return workingTermsOf({ ...found.term, value, weight }).map((term) => ({
    ...term,
    slope: mulOrZero(outer, term.slope),
    curvature: mulOrZero(outer, term.curvature),
  }));
}

const known = new WeakMap<Model, WorkingTerm[]>();

/** The predictors are a distribution's arguments. A raw term has one if it can, and else its linear predictors. */
export const workingTerms = (model: Model): WorkingTerm[] =>
  cached(known, model, () => [
    ...rowTermsOf(model).flatMap((term) => workingTermsOf(term)),
    ...transformedTerms(model),
  ]);

const knownArguments = new WeakMap<Model, WorkingTerm[]>();

/** The same with each argument whole, such as a mean, and not the innermost node that holds its parameters. */
export const argumentTerms = (model: Model): WorkingTerm[] =>
  cached(knownArguments, model, () => rowTermsOf(model).flatMap((term) => workingTermsOf(term, (arg) => arg)));
