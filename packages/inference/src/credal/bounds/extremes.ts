/** The least and the greatest value of an expression over a box, by branch and bound on interval arithmetic. */
import { closed, type Expr, stabilise } from "@thetahat/autodiff";
import type { CredalProblem } from "../problem/problem.ts";
import { type Box, Enclosure, middleOf } from "./enclosure.ts";

export interface Extremes {
  /** NaN in one or both if the expression has no value somewhere in the box. */
  lower: number;
  upper: number;
  /** Whether interval arithmetic showed that no value lies further out, to about ten digits. */
  proven: boolean;
}

interface Cell {
  box: Box;
  bound: number;
  value: number;
}

/** The relative error of a proven bound, and the share of the values at the vertices below which it is absolute. */
const [TOLERANCE, NEAR_ZERO] = [1e-10, 1e-4];
/** As a share of the whole box: how far a point at which the expression is 0/0 is moved. */
const NUDGE = 1e-9;
/** The relative growth of the values, as a cell shrinks a thousandfold, that shows a pole. */
const POLE_GROWTH = 1e-2;
/** As a share of the whole box: the side of a cell that is not split again. */
const SMALLEST = 2 ** -44;
/** A cell this small that still has no bound is looked at for a pole. */
const POLE_SIZE = 2 ** -30;
/** Cells that are split evenly before the most promising are, so that a function with no range rule is still sampled. */
const EVEN_SPLITS = 128;

function verticesOf(box: Box): number[][] {
  let vertices: number[][] = [[]];
  for (const { lo, hi } of box) vertices = vertices.flatMap((x) => [...new Set([lo, hi])].map((end) => [...x, end]));
  return vertices;
}

/** The greatest value of `sign` times the expression. */
function greatest(f: Enclosure, whole: Box, sign: number, budget: number): { value: number; proven: boolean } {
  const sides = whole.map(({ lo, hi }) => hi - lo);
  let [best, scale, proven] = [-Infinity, 0, true];
  const valueAt = (x: readonly number[]): number => {
    let value = sign * f.valueAt(x);
    // A lone 0/0 is no gap in the function.
    if (Number.isNaN(value))
      value = sign * f.valueAt(x.map((at, a) => at + (at > middleOf(whole[a]) ? -NUDGE : NUDGE) * sides[a]));
    best = Math.max(best, value);
    return value;
  };
  const assess = (box: Box): Cell => {
    const centre = box.map(middleOf);
    const value = valueAt(centre);
    if (box.every(({ lo, hi }) => lo === hi)) return { box, value, bound: value };
    const { range, slopes } = f.over(box);
    const plain = sign > 0 ? range.hi : -range.lo;
    if (!slopes) return { box, value, bound: plain };
    // Where a slope keeps its sign, the extreme is on that face.
    const face = box.map((side, a) => {
      const direction = slopes[a].lo >= 0 ? sign : slopes[a].hi <= 0 ? -sign : 0;
      const end = direction > 0 ? side.hi : side.lo;
      return direction && side.lo < side.hi ? closed(end, end) : side;
    });
    if (face.some((side, a) => side !== box[a])) return assess(face);
    const rise = box.reduce((sum, { lo, hi }, a) => sum + (Math.max(-slopes[a].lo, slopes[a].hi) * (hi - lo)) / 2, 0);
    return { box, value, bound: Math.min(plain, value + rise) };
  };

  const hasPole = (box: Box): boolean => {
    const wider = box.map((side, a) => {
      const margin = 1000 * (side.hi - side.lo);
      return closed(Math.max(whole[a].lo, side.lo - margin), Math.min(whole[a].hi, side.hi + margin));
    });
    const near = Math.max(...verticesOf(box).map(valueAt));
    const far = Math.max(...verticesOf(wider).map(valueAt));
    return near - far > POLE_GROWTH * Math.abs(far) + NEAR_ZERO * scale;
  };

  if (whole.length <= 8)
    for (const vertex of verticesOf(whole)) scale = Math.max(scale, Math.abs(valueAt(vertex)) % Infinity || 0);
  const cells = [assess(whole)];
  const isOpen = ({ bound }: Cell): boolean => bound > best + TOLERANCE * Math.max(Math.abs(best), NEAR_ZERO * scale);
  const outranks = (a: Cell, b: Cell): boolean => a.bound > b.bound || (a.bound === b.bound && a.value > b.value);
  for (let splits = 0; cells.length && best < Infinity; splits++) {
    const next =
      splits < EVEN_SPLITS ? 0 : cells.reduce((first, cell, j) => (outranks(cell, cells[first]) ? j : first), 0);
    const [cell] = cells.splice(next, 1);
    if (!isOpen(cell)) {
      if (splits < EVEN_SPLITS) continue;
      break;
    }
    if (splits >= budget) return { value: best, proven: false };
    const shares = cell.box.map(({ lo, hi }, a) => (hi - lo) / sides[a] || 0);
    const size = Math.max(...shares);
    if (cell.bound === Infinity && size <= POLE_SIZE) {
      if (hasPole(cell.box)) return { value: Infinity, proven };
      proven = false;
    } else if (size <= SMALLEST) for (const vertex of verticesOf(cell.box)) valueAt(vertex);
    else {
      const a = shares.indexOf(size);
      const { lo, hi } = cell.box[a];
      const middle = middleOf(cell.box[a]);
      cells.push(assess(cell.box.with(a, closed(lo, middle))), assess(cell.box.with(a, closed(middle, hi))));
    }
  }
  return { value: best, proven };
}

/** With the shared parameters at `theta`, and one common value of each varied parameter. */
export function extremesOf(expr: Expr, problem: CredalProblem, theta: Float64Array, box: Box): Extremes {
  const { rows } = problem.data.frame;
  const enclosure = (byRow: boolean): Enclosure =>
    problem.likelihood.compile(stabilise(expr), (graph) => new Enclosure(graph, problem, theta, byRow));
  const coarse = enclosure(false);
  const budget = coarse.hasAggregates ? Math.max(300, Math.min(2000, 2e7 / rows)) : 4000;
  const [least, most] = [-1, 1].map((sign) => {
    const first = greatest(coarse, box, sign, budget);
    if (first.proven || !coarse.hasAggregates || rows > 1000) return first;
    const second = greatest(enclosure(true), box, sign, EVEN_SPLITS + 5e4 / rows);
    return { value: Math.max(first.value, second.value), proven: second.proven };
  });
  return { lower: 0 - least.value, upper: most.value, proven: least.proven && most.proven };
}
