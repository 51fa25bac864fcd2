import { type Expr, type Interval, log, neg, sub } from "@thetahat/autodiff";

type Ends = Pick<Interval, "lo" | "hi">;

/** A rising map of a range onto the whole line: the log of the distance to its one end, or the logit between two. */
export interface Scale {
  method: "delta" | "delta-log" | "delta-logit";
  of(expr: Expr): Expr;
  /** The map's derivative at x. */
  slope(x: number): number;
  /** The value that lies `step` from x on this scale. */
  moved(x: number, step: number): number;
}

const plain: Scale = { method: "delta", of: (expr) => expr, slope: () => 1, moved: (x, step) => x + step };

export function scaleFor({ lo, hi }: Ends): Scale {
  if (lo === -Infinity && hi === Infinity) return plain;
  const slope = (x: number): number => 1 / (x - lo) + 1 / (hi - x);
  if (hi === Infinity)
    return {
      method: "delta-log",
      of: (expr) => log(sub(expr, lo)),
      slope,
      moved: (x, step) => lo + (x - lo) * Math.exp(step),
    };
  if (lo === -Infinity)
    return {
      method: "delta-log",
      of: (expr) => neg(log(sub(hi, expr))),
      slope,
      moved: (x, step) => hi - (hi - x) * Math.exp(-step),
    };
  return {
    method: "delta-logit",
    of: (expr) => sub(log(sub(expr, lo)), log(sub(hi, expr))),
    slope,
    moved(x, step) {
      const [below, above] = [x - lo, hi - x];
      // As a change, so that a short interval far from both ends keeps its digits.
      if (Math.abs(step) < 1) return x + (below * above * Math.expm1(step)) / (above + below * Math.exp(step));
      const odds = (below / above) * Math.exp(step);
      return odds < 1 ? lo + ((hi - lo) * odds) / (1 + odds) : hi - (hi - lo) / (1 + odds);
    },
  };
}
