/** Newton's steps for many concave rows, inside the kernel. `climb` then sees only to the rows that they do not settle. */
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
  type Point,
  RowProgram,
  sign,
  square,
  sub,
  substitute,
} from "@thetahat/autodiff";
import { climb, LAST_SMOOTH_STEP, MARGIN, type Summit } from "./climb.ts";
import type { Setting } from "./setting.ts";
import { picked, placesWhere, UnitPoint, type UnitSet } from "./unit-set.ts";
import { AT_LOWER, AT_UPPER, FLAT, INSIDE } from "./unit-term.ts";

const UNSETTLED = 3;
const [STEPS_A_PASS, MOST_PASSES] = [3, 3];

function programOf({ term, axes: [{ reach }], quadratic, cornered }: Setting): RowProgram {
  const { values, side, outputs } = term;
  const [[lo], [hi]] = [term.lowers, term.uppers];
  const clamped = (x: Expr): Expr => max(lo, min(hi, x));
  const isAt = (at: number, end: Expr): Expr => and(eq(side, at), isFiniteNumber(end));
  let x = ifElse(isAt(AT_LOWER, lo), lo, ifElse(isAt(AT_UPPER, hi), hi, clamped(values[0])));
  for (let steps = quadratic ? 1 : STEPS_A_PASS; ; steps--) {
    const [g, h] = substitute(outputs.slice(1), new Map([[values[0], x]]));
    const longest = quadratic ? 1e300 : 16 * reach;
    const step = ifElse(lt(h, 0), max(-longest, min(longest, div(g, abs(h)))), mul(sign(g), longest));
    const isSound = and(isFiniteNumber(add(g, h)), or(lt(h, 0), ne(g, 0)));
    const target = add(x, step);
    const next = ifElse(isSound, clamped(target), x);
    if (steps > 1) {
      x = next;
      continue;
    }
    const sharpness = ifElse(isSound, abs(h), 0);
    const isBelow = (length: Expr, share: number): Expr =>
      le(mul(square(length), max(sharpness, reach ** -2)), share ** 2);
    const isSettled = and(isSound, quadratic ? lt(h, 0) : isBelow(sub(next, x), cornered ? MARGIN : LAST_SMOOTH_STEP));
    const isInside = and(lt(lo, hi), isBelow(sub(target, next), MARGIN));
    const found = ifElse(isInside, INSIDE, ifElse(gt(g, 0), AT_UPPER, AT_LOWER));
    const isFlat = eq(side, FLAT);
    return new RowProgram({
      stores: [next, ifElse(isFlat, FLAT, ifElse(isSettled, found, UNSETTLED))],
      sums: [not(or(isFlat, isSettled)), sharpness, mul(sharpness, square(x))],
    });
  }
}

const programs = new WeakMap<Setting, RowProgram>();

/** Places each unit between the ends of `point`, which are `lo` and `hi`, starting from the side and the value that it had. */
export function sprint(setting: Setting, set: UnitSet, point: Point, lo: number, hi: number): Summit {
  const program = programs.get(setting) ?? programOf(setting);
  programs.set(setting, program);
  const [[values], [sides]] = [set.values, set.sides];
  const iterate = new UnitPoint(set, point);
  for (let pass = 1; ; pass++) {
    const [unsettled, sharpness, relative] = set.frame.run(program, iterate, undefined, [values, sides]).totals;
    if (unsettled > set.count / 64 && pass < MOST_PASSES) continue;
    const summit = { sharpest: sharpness / set.count, sharpestRelative: relative / set.count, level: false };
    if (!unsettled) return summit;
    const members = placesWhere(set.count, (i) => sides[i] === UNSETTLED);
    const rest = set.select(members);
    rest.values[0].set(picked(values, members));
    summit.level = climb(setting, rest, point, lo, hi).level;
    members.forEach((i, j) => {
      values[i] = rest.values[0][j];
      sides[i] = rest.sides[0][j];
    });
    return summit;
  }
}
