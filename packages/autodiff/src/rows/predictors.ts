import {
  type Expr,
  GAPS,
  hasParameter,
  isInput,
  isVariable,
  joinsRows,
  ONE,
  PARAMETER,
  ROW,
  variable,
  variesByRow,
} from "../graph/expr.ts";
import { isLinearStep, isSum, linearForm, type ScaledTerm } from "../graph/linear.ts";
import { inputsOf, postOrder, withArgs } from "../graph/walk.ts";
import { mul, mulOrZeroOp, negOp, sumOf } from "../ops/arithmetic.ts";
import { ifElse, isCondition, isFiniteNumber } from "../ops/logic.ts";

/** A parameter, a gathered parameter or an aggregate, and the data-only expression that multiplies it. */
export interface LinearTerm {
  input: Expr;
  coefficient: Expr;
}

export interface Predictor {
  /** What stands for it in the cut expressions. */
  variable: Expr;
  /** What it is: a data-only offset plus its terms. */
  value: Expr;
  terms: LinearTerm[];
}

export interface Cut {
  /** The expressions in terms of the predictors' variables. */
  roots: Expr[];
  /** An input that is in no longer sum is a predictor of one term, and its own variable. */
  predictors: Predictor[];
}

/**
 * Replaces each row-level sum that is linear in two or more parameters by one variable. Derivatives are then taken
 * in those few variables, so that code grows with the model's text and not with the square of its parameters.
 */
export function cutAtPredictors(roots: readonly Expr[]): Cut {
  // A derivative in a predictor is one row's own, so none may stand in a node that reads other rows.
  const isLeaf = (node: Expr): boolean => isInput(node) || joinsRows(node);
  const order = postOrder(roots, isLeaf);
  const consumers = new Map<Expr, Expr[]>(order.map((node) => [node, []]));
  for (const node of order) if (!isLeaf(node)) for (const arg of node.args) consumers.get(arg)?.push(node);
  const isRoot = new Set(roots);
  const isInnerSum = (node: Expr): boolean => {
    const users = consumers.get(node) ?? [];
    return isSum(node) && variesByRow(node) && !isRoot.has(node) && users.length === 1 && isSum(users[0]);
  };

  // A kernel multiplies a predictor's terms plainly, so a product that guards against 0 · ∞ stays outside.
  const linear = new Set<Expr>();
  const isLinear = (node: Expr): boolean =>
    isInput(node) ||
    (isLinearStep(node) && node.op !== mulOrZeroOp && node.args.every((arg) => !hasParameter(arg) || linear.has(arg)));
  const rebuilt = new Map<Expr, Expr>();
  const current = (node: Expr): Expr => rebuilt.get(node) ?? node;
  const scaled = ({ term, coefficient }: ScaledTerm): Expr => mul(coefficient, current(term));
  const found = new Map<Expr, Predictor>();
  for (const node of order) {
    if (!hasParameter(node)) continue;
    const endsSum = isSum(node) && variesByRow(node) && !isInnerSum(node);
    const opens = (part: Expr): boolean => part === node || linear.has(part) || isInnerSum(part);
    const form = endsSum ? linearForm(node, { opens }) : undefined;
    const inputs = form?.terms.filter(({ term }) => isInput(term)) ?? [];
    if (!form || inputs.length < 2) {
      if (isLinear(node)) linear.add(node);
      if (!isLeaf(node)) rebuilt.set(node, withArgs(node, node.args.map(current)));
      continue;
    }
    const value = sumOf([form.offset, ...inputs.map(scaled)]);
    const predictor = found.get(value) ?? {
      variable: variable("η", value.range, ROW | PARAMETER),
      value,
      terms: inputs.map(({ term, coefficient }) => ({ input: term, coefficient })),
    };
    found.set(value, predictor);
    rebuilt.set(node, sumOf([predictor.variable, ...form.terms.filter(({ term }) => !isInput(term)).map(scaled)]));
  }

  const cut = roots.map(current);
  const byVariable = new Map([...found.values()].map((predictor) => [predictor.variable, predictor]));
  const alone = (input: Expr): Predictor => ({ variable: input, value: input, terms: [{ input, coefficient: ONE }] });
  const predictors = inputsOf(cut)
    .filter(hasParameter)
    .map((input) => byVariable.get(input) ?? alone(input));
  return { roots: cut, predictors };
}

/** Puts the predictors' values back in place of their variables. */
export function predictorValues(predictors: readonly Predictor[]): Map<Expr, Expr> {
  return new Map(predictors.map(({ variable: standIn, value }) => [standIn, value]));
}

/** The derivative of a predictor in one of its inputs is sign · column. */
export interface DesignColumn {
  input: Expr;
  column: Expr;
  sign: number;
}

/**
 * A cell that is not finite becomes 0. It can only be in a row that is left out, in a branch not taken, or where the
 * term has flattened out (log 0 in a placebo row); there the derivative in the predictor is 0, and 0 · NaN is not.
 */
export function designOf({ terms }: Predictor): DesignColumn[] {
  return terms.map(({ input, coefficient }) => {
    const negative = coefficient.op === negOp;
    const raw = negative ? coefficient.args[0] : coefficient;
    const finite = !variesByRow(raw) || isCondition(raw) || (isVariable(raw) && !(raw.level & GAPS));
    return { input, column: finite ? raw : ifElse(isFiniteNumber(raw), raw, 0), sign: negative ? -1 : 1 };
  });
}
