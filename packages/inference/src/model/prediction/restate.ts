import {
  acrossNodesOf,
  type Expr,
  fold,
  hasParameter,
  isAcross,
  isAggregate,
  lazy,
  newColumn,
  postOrder,
  ROW,
  specialOp,
  variesByRow,
  withArgs,
} from "@thetahat/autodiff";
import { dataVariable } from "../data-variables.ts";
import type { DistributionUse, Report } from "../model.ts";

/** An expression that may differ by row, with the distributions that were met in reading it. */
export interface Formula extends Report {
  uses: readonly DistributionUse[];
}

/** Replaces the nodes that `replace` answers for. It enters neither those nor any aggregate. */
export function replaced(roots: readonly Expr[], replace: (node: Expr) => Expr | undefined): Expr[] {
  return fold<Expr>(
    roots,
    (node, args) => replace(node) ?? withArgs(node, args),
    (node) => isAggregate(node) || replace(node) !== undefined,
  );
}

/** The same for a formula, whose distributions are still known by their results afterwards. */
export function restated(formula: Formula, replace: (node: Expr) => Expr | undefined): Formula {
  const present = new Set(postOrder([formula.value]));
  const uses = formula.uses
    .filter(({ result }) => present.has(result))
    .map((use) => {
      const [result, ...args] = replaced([use.result, ...use.applied.args], replace);
      return { ...use, result, applied: { ...use.applied, args } };
    });
  return { ...formula, value: replaced([formula.value], replace)[0], uses };
}

/** A node with parameters that reads other rows, or a share of such a sum. No one row's cells give its value. */
export const isJoint = (node: Expr): boolean =>
  (isAcross(node) || node.op === specialOp("asLogProbability")) && acrossNodesOf([node]).length > 0;

const isRowInput = (node: Expr): boolean =>
  variesByRow(node) && (!hasParameter(node) || node.index !== undefined || isJoint(node));

const rowIndex = lazy(() =>
  dataVariable("row", ROW, { columns: [], read: ({ frame }) => newColumn(frame.rows).map((_, row) => row) }),
);

/** The data that tell the values of a row input apart: itself, the code of its level, or the row's index. */
export const keyOf = (input: Expr): Expr => input.index ?? (hasParameter(input) ? rowIndex() : input);

/** All that makes one row differ from another: the largest data-only parts, the parameters that a level picks, and joint nodes. */
export const rowInputsOf = (expr: Expr, isLeaf: (node: Expr) => boolean = () => false): Expr[] =>
  postOrder([expr], (node) => !variesByRow(node) || isRowInput(node) || isLeaf(node)).filter(
    (node) => isRowInput(node) || isLeaf(node),
  );
