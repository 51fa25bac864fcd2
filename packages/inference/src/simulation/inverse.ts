import type { Expr } from "@thetahat/autodiff";
import { rowReads } from "../model/responses.ts";

/** The `subject` at which an expression has the given value, if it stands there once, under operations that can be undone. */
export function inverseOf(expr: Expr, subject: Expr, value: Expr): Expr | undefined {
  if (expr === subject) return value;
  const [at, twice] = expr.args.flatMap((arg, i) => (rowReads([arg]).includes(subject) ? [i] : []));
  const inverse = at === undefined || twice !== undefined ? undefined : expr.op?.inverse?.[at];
  return inverse && inverseOf(expr.args[at], subject, inverse(value, expr.args[1 - at]));
}
