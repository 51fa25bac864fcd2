import { derivative } from "../graph/derivative.ts";
import { apply, type Expr, type Op, type Operand, variable } from "../graph/expr.ts";
import { closed, type Interval, interval, reals } from "../graph/interval.ts";
import { Tape } from "../graph/tape.ts";
import { lazy, rangeOf, replacing } from "../graph/walk.ts";
import { div, neg } from "../ops/arithmetic.ts";
import { piecewiseConstant } from "../ops/shapes.ts";
import { closure, type HoleSlope, throughHoles } from "./closure.ts";
import { crossing, wholeCrossing } from "./crossing.ts";
import { confined } from "./define.ts";

/**
 * The x between `lo` and `hi` at which a rising function is 0, differentiated implicitly. With `whole`, it is the
 * least whole number from `lo` to `hi` at which the function is at least 0, and so piecewise constant.
 */
export function rootOf(rising: (x: Expr) => Expr, lo: Operand, hi: Operand, { whole = false } = {}): Expr {
  const bound = variable("x");
  const { body, holes, args: parts } = closure(rising(bound), bound);
  const inputs = [bound, ...holes];
  const tape = lazy(() => new Tape([body], inputs));
  const solve = whole ? wholeCrossing : crossing;

  // Over a box, the function's upper envelope crosses 0 first and its lower one last.
  function range(from: Interval, to: Interval, ...box: Interval[]): Interval {
    const ends = interval(from.lo, to.hi, !whole, !whole);
    if (!box.every((side) => Number.isFinite(side.hi - side.lo))) return ends;
    const given = new Map(holes.map((hole, i) => [hole, box[i]]));
    const envelope = (edge: "lo" | "hi"): number =>
      solve((x) => rangeOf(body, given.set(bound, closed(x, x)))[edge], ends.lo, ends.hi);
    const [first, last] = [envelope("hi"), envelope("lo")];
    return confined(first > last ? closed(last, first) : closed(first, last), ends);
  }

  const implicit: HoleSlope = (hole, args, root) =>
    replacing(neg(div(derivative(body, holes[hole]), derivative(body, bound))), inputs, [root, ...args.slice(2)]);

  const op: Op = {
    name: "root",
    domain: [reals, reals, ...holes.map((hole) => hole.range)],
    evaluate(from, to, ...args) {
      const values = [0, ...args];
      const at = (x: number): number => {
        values[0] = x;
        return tape().run(values)[0];
      };
      return solve(at, from, to);
    },
    derivative: whole ? piecewiseConstant : throughHoles(2, implicit),
    range,
  };
  return apply(op, lo, hi, ...parts);
}
