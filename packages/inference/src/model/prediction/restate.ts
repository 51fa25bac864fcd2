import { type Expr, fold, hasParameter, isAggregate, postOrder, variesByRow, withArgs } from "@thetahat/autodiff";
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

const isRowInput = (node: Expr): boolean => variesByRow(node) && (!hasParameter(node) || node.index !== undefined);

/** All that makes one row differ from another: the largest data-only parts, and the parameters that a level picks. */
export const rowInputsOf = (expr: Expr, isLeaf: (node: Expr) => boolean = () => false): Expr[] =>
  postOrder([expr], (node) => !variesByRow(node) || isRowInput(node) || isLeaf(node)).filter(
    (node) => isRowInput(node) || isLeaf(node),
  );
