/** Aggregates are weighted already, so under `weight w`, `sum(w * y)` would be Σw²y. */
import {
  addOp,
  allNodes,
  divOp,
  type Expr,
  fold,
  ifOp,
  isAggregate,
  isZero,
  mulOp,
  negOp,
  subOp,
  variablesOf,
  variesByRow,
} from "@thetahat/autodiff";
import type { Place } from "@thetahat/parser";
import { rowWeightOf } from "./forms.ts";
import type { Scope } from "./scope.ts";

/** Whether `factor` multiplies (power 1) or divides (power −1) every term of an expression. */
function hasFactor(expr: Expr, factor: Expr, power: number): boolean {
  const powerAt = (node: Expr, [a, b, c]: number[]): number => {
    if (node === factor) return 1;
    if (!variesByRow(node)) return 0;
    if (node.op === mulOp) return a + b;
    if (node.op === divOp) return a - b;
    if (node.op === negOp) return a;
    if (node.op === addOp || node.op === subOp) return a === b ? a : 0;
    if (node.op !== ifOp) return 0;
    return isZero(node.args[1]) ? c : isZero(node.args[2]) || b === c ? b : 0;
  };
  return fold([expr], powerAt, (node) => node === factor || !variesByRow(node))[0] * power > 0;
}

/** The factors of a product that vary by row, each with its power. */
function factorsOf(expr: Expr, power = 1): [Expr, number][] {
  if (!variesByRow(expr)) return [];
  if (expr.op !== mulOp && expr.op !== divOp) return [[expr, power]];
  return [...factorsOf(expr.args[0], power), ...factorsOf(expr.args[1], expr.op === divOp ? -power : power)];
}

export function refuseDoubleWeighting(value: Expr, place: Place, scope: Scope): void {
  const weights = [...scope.names.weights].filter(variesByRow);
  if (!weights.length) return;
  for (const { args, op } of allNodes([value]).filter(isAggregate)) {
    const [body, rowWeight] = args;
    const repeats = (weight: Expr): boolean =>
      factorsOf(weight).every(([factor, power]) => hasFactor(body, factor, power));
    if (!variablesOf([rowWeight]).includes(rowWeightOf(scope)) || !weights.some(repeats)) continue;
    scope.refuse(
      place,
      `\`${op?.name}\` weights each row already, and here the weight stands inside it too`,
      "leave it out: mean(y) is the weighted mean, sum(y) the weighted total, and count() the sum of the weights",
    );
  }
}
