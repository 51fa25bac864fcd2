/** A count that was computed, as 0.07 * 100 is, may miss its whole number by floating-point rounding. */
import { abs, add, type Expr, floor, hasParameter, ifElse, isVariable, le, mul, sub } from "@thetahat/autodiff";
import { sourceOf } from "./data-variables.ts";
import type { Scope } from "./scope.ts";

/** Allows for cancellation, as in n * (1 - share). */
const ABSOLUTE_TOLERANCE = 1e-9;
/** Allows for a share that was written with 15 digits. */
const RELATIVE_TOLERANCE = 1e-14;

/** The whole number that `x` is but for rounding, or else `x`. */
export function nearestCount(x: Expr): Expr {
  const whole = floor(add(x, 0.5));
  return ifElse(le(abs(sub(x, whole)), add(ABSOLUTE_TOLERANCE, mul(RELATIVE_TOLERANCE, abs(x)))), whole, x);
}

export function hasFraction(values: Float64Array): boolean {
  for (let row = 0; row < values.length; row++) if (Math.floor(values[row]) < values[row]) return true;
  return false;
}

/** `nearestCount`, but a column of whole numbers stays as it is, and needs no copy. */
export function asCount(x: Expr, scope: Scope): Expr {
  if (hasParameter(x)) return x;
  const plain = isVariable(x) ? sourceOf(x)?.plain : undefined;
  if (!plain || !("column" in plain)) return nearestCount(x);
  const { column } = plain;
  const isWhole = scope.data.askCells(
    "is whole",
    [x],
    (columns) => columns.isText(column) || !hasFraction(columns.numbers(column)),
  );
  return isWhole ? x : nearestCount(x);
}
