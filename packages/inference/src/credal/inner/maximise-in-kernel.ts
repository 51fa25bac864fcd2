/** Newton's steps for many concave rows, inside the kernel. `maximiseUnits` then sees only to the rows that they leave unconverged. */
import {
  abs,
  add,
  and,
  div,
  type Expr,
  eq,
  gt,
  ifElse,
  isFiniteNumber,
  le,
  lt,
  max,
  min,
  mul,
  ne,
  not,
  or,
  RowProgram,
  sign,
  square,
  sub,
  substitute,
} from "@thetahat/autodiff";
import { cached } from "../../base/cached.ts";
import type { CredalProblem } from "../problem/problem.ts";
import { picked, placesWhere, UnitPoint } from "../problem/unit-set.ts";
import { AT_LOWER, AT_UPPER, FLAT, INSIDE } from "../problem/unit-term.ts";
import { COLLAPSED, LAST_SMOOTH_STEP, MARGIN, maximiseUnits, UNRESOLVED } from "./maximise-units.ts";

const UNCONVERGED = 3;
const [STEPS_A_PASS, MOST_PASSES] = [3, 3];

function programOf({ term, axes: [{ resolution }], quadratic, kinked }: CredalProblem): RowProgram {
  const { values, side, outputs } = term;
  const [[lo], [hi]] = [term.lowers, term.uppers];
  const clamped = (x: Expr): Expr => max(lo, min(hi, x));
  const isAt = (at: number, end: Expr): Expr => and(eq(side, at), isFiniteNumber(end));
  let x = ifElse(isAt(AT_LOWER, lo), lo, ifElse(isAt(AT_UPPER, hi), hi, clamped(values[0])));
  for (let steps = quadratic ? 1 : STEPS_A_PASS; ; steps--) {
    const [g, h] = substitute(outputs.slice(1), new Map([[values[0], x]]));
    const longest = quadratic ? 1e300 : 16 * resolution;
    const step = ifElse(lt(h, 0), max(-longest, min(longest, div(g, abs(h)))), mul(sign(g), longest));
    const isUsable = and(isFiniteNumber(add(g, h)), or(lt(h, 0), ne(g, 0)));
    const target = add(x, step);
    const next = ifElse(isUsable, clamped(target), x);
    if (steps > 1) {
      x = next;
      continue;
    }
    const curvature = ifElse(isUsable, abs(h), 0);
    const isBelow = (length: Expr, share: number): Expr =>
      le(mul(square(length), max(curvature, resolution ** -2)), share ** 2);
    const isConverged = and(isUsable, quadratic ? lt(h, 0) : isBelow(sub(next, x), kinked ? MARGIN : LAST_SMOOTH_STEP));
    const isInside = and(lt(lo, hi), isBelow(sub(target, next), MARGIN));
    const found = ifElse(isInside, INSIDE, ifElse(gt(g, 0), AT_UPPER, AT_LOWER));
    const leastVariance = add((COLLAPSED * resolution) ** 2, square(mul(UNRESOLVED, x)));
    const isFlat = eq(side, FLAT);
    return new RowProgram({
      stores: [next, ifElse(isFlat, FLAT, ifElse(isConverged, found, UNCONVERGED))],
      sums: [not(or(isFlat, isConverged)), mul(curvature, leastVariance)],
    });
  }
}

const programs = new WeakMap<CredalProblem, RowProgram>();

/** Places each unit between the ends of `point`, which are `lo` and `hi`, starting from the side and the value that it had. */
export const maximiseInKernel: typeof maximiseUnits = (problem, set, point, lo, hi) => {
  const program = cached(programs, problem, () => programOf(problem));
  const [[values], [sides]] = [set.values, set.sides];
  const unitPoint = new UnitPoint(set, point);
  for (let pass = 1; ; pass++) {
    const [unconverged, collapse] = set.frame.run(program, unitPoint, undefined, [values, sides]).totals;
    if (unconverged > set.count / 64 && pass < MOST_PASSES) continue;
    const inner = { collapsed: collapse > set.count, hasTie: false };
    if (!unconverged) return inner;
    const members = placesWhere(set.count, (i) => sides[i] === UNCONVERGED);
    const rest = set.select(members);
    rest.values[0].set(picked(values, members));
    inner.hasTie = maximiseUnits(problem, rest, point, lo, hi).hasTie;
    members.forEach((i, j) => {
      values[i] = rest.values[0][j];
      sides[i] = rest.sides[0][j];
    });
    return inner;
  }
};
