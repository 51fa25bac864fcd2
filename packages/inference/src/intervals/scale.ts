import { type Expr, type Interval, ifElse, lt, neg } from "@thetahat/autodiff";
import { fromLine, stepInRange, toLine, transformJacobian, transformName } from "../numerics/range-transform.ts";

/** The scale on which a quantity's interval is symmetric: the transform of its range. */
export interface Scale {
  method: "delta" | "delta-log" | "delta-logit";
  of(expr: Expr): Expr;
  inverse(expr: Expr): Expr;
  /** The transform's derivative at x. */
  slope(x: number): number;
  /** The value that lies `step` from x on this scale. */
  moved(x: number, step: number): number;
}

/** An end other than 0 keeps its digits only if the distance is measured from it, so the upper half is mirrored. */
function fromScale({ lo, hi }: Pick<Interval, "lo" | "hi">, t: Expr): Expr {
  const { value } = fromLine({ lo, hi }, t);
  if (lo === 0 || hi - lo === Infinity) return value;
  return ifElse(lt(t, 0), value, neg(fromLine({ lo: -hi, hi: -lo }, neg(t)).value));
}

export function scaleFor(range: Pick<Interval, "lo" | "hi">): Scale {
  const name = transformName(range);
  return {
    method: name === "identity" ? "delta" : `delta-${name}`,
    of: (expr) => toLine(range, expr),
    inverse: (expr) => fromScale(range, expr),
    slope: (x) => 1 / transformJacobian(range.lo, range.hi, x),
    moved: (x, step) => stepInRange(range.lo, range.hi, x, step),
  };
}
