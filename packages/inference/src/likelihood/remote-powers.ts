/** A polynomial in a column so far from 0 that its powers, once rounded, no longer tell its coefficients apart. */
import {
  cutAtPredictors,
  type Expr,
  isConstant,
  isInput,
  isZero,
  linearForm,
  mulOp,
  perExpression,
  powOp,
  squareOp,
} from "@thetahat/autodiff";
import { InputError } from "@thetahat/parser";
import { brief } from "../base/wording.ts";
import type { Dataset } from "../model/dataset.ts";
import { remoteExtent } from "./recentring.ts";

type Power = { column: Expr; degree: number };

/** An expression as a constant multiple of a power, however that is written. */
function powerOf(expr: Expr): Power {
  const { offset, terms } = linearForm(expr, { isFixed: isConstant });
  const node = terms.length === 1 && isZero(offset) ? terms[0].term : expr;
  const [base, exponent] = node.args;
  if (node.op === squareOp || (node.op === powOp && isConstant(exponent)))
    return isInput(base) ? { column: base, degree: exponent?.value ?? 2 } : { column: node, degree: 1 };
  const [left, right] = node.op === mulOp ? node.args.map(powerOf) : [];
  return left && left.column === right.column
    ? { column: left.column, degree: left.degree + right.degree }
    : { column: node, degree: isConstant(node) ? 0 : 1 };
}

/** The powers of a column that stand in a linear predictor with all the lower ones, and an intercept. */
const polynomialsIn = perExpression((rowTerm): Power[] =>
  cutAtPredictors([rowTerm]).predictors.flatMap(({ terms }) => {
    const powers = terms.map(({ coefficient }) => powerOf(coefficient));
    const has = (column: Expr, degree: number): boolean =>
      powers.some((other) => other.degree === degree && (!degree || other.column === column));
    const hasLower = (column: Expr, degree: number): boolean =>
      !degree || (has(column, degree - 1) && hasLower(column, degree - 1));
    return powers.filter(({ column, degree }) => degree > 1 && isInput(column) && hasLower(column, degree));
  }),
);

/**
 * The lower powers leave about (spread / centre)^degree of the highest. With less than `least`, the fit would take it for
 * aliased. Centring it here would not do: the coefficients at 0 would still cancel in every report and prediction.
 */
export function refuseRemotePowers(data: Dataset, least: number): void {
  for (const { column, degree } of polynomialsIn(data.model.rowTerm)) {
    const extent = remoteExtent(data, column);
    if (!extent || Math.abs(extent.spread / extent.centre) ** degree > least) continue;
    const step = 10 ** Math.floor(Math.log10(extent.spread));
    const origin = brief(Math.round(extent.centre / step) * step, 15);
    throw new InputError({
      code: "data",
      reason: `\`${column.name}\` is so far from 0, for its spread, that rounding hides the difference between its powers`,
      hint: `take the powers of \`${column.name} - ${origin}\` instead`,
    });
  }
}
