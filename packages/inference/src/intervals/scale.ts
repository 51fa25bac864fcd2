import type { Expr, Interval } from "@thetahat/autodiff";
import { stepInRange, toLine, transformJacobian, transformName } from "../numerics/range-transform.ts";

/** The scale on which a quantity's interval is symmetric: the transform of its range. */
export interface Scale {
  method: "delta" | "delta-log" | "delta-logit";
  of(expr: Expr): Expr;
  /** The transform's derivative at x. */
  slope(x: number): number;
  /** The value that lies `step` from x on this scale. */
  moved(x: number, step: number): number;
}

export function scaleFor(range: Pick<Interval, "lo" | "hi">): Scale {
  const name = transformName(range);
  return {
    method: name === "identity" ? "delta" : `delta-${name}`,
    of: (expr) => toLine(range, expr),
    slope: (x) => 1 / transformJacobian(range.lo, range.hi, x),
    moved: (x, step) => stepInRange(range.lo, range.hi, x, step),
  };
}
