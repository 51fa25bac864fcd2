/** Sums over the rows of a group, and over the rows that come later or earlier in it. Each is linear in the rows. */
import { apply, type Expr, isZero, type Op, type Operand, ZERO } from "../graph/expr.ts";
import { closed, type Interval, nonNegative, reals, times } from "../graph/interval.ts";
import type { Placed } from "../kernel/column.ts";
import type { Direction } from "../kernel/layout.ts";
import { RowProgram } from "../kernel/program.ts";
import { sub } from "../ops/arithmetic.ts";
import { piecewiseConstant } from "../ops/shapes.ts";
import type { AcrossOp } from "./operator.ts";
import { cumulate, greatestWithin, sumWithin } from "./places.ts";

/** In each row, the sum of `body` over the rows with the same `groups`, a column whose values are 0, 1, 2, … */
export const sumBy = (body: Operand, groups: Expr): Expr => apply(sumByOp, body, groups);

/** The greatest `body` of each row's group, with no derivative. It is for a shift that cancels, as in log Σ eˣ. */
export const heldMaxBy = (body: Expr, groups: Expr): Expr => apply(heldMaxByOp, body, groups);

/**
 * In each row, the sum of `body` over the rows of its stratum whose `from` is at or after this row's `to`. Both count
 * places from 0, and each stratum has a run of places to itself, which begins at `firsts`. A fraction stands for a mix
 * of the two places beside it. A row whose `entry`, a whole place, is at or after `to` is left out. A difference of two
 * sums would do that too, but its curvature would lose twice as many digits.
 */
export const sumFrom = (body: Operand, from: Expr, to: Expr, firsts: Expr, entry?: Expr): Expr =>
  entry ? apply(enteredOp, body, from, to, firsts, entry) : apply(cumulativeOps[1], body, from, to, firsts);

/** From a column of the body's values, and the columns of the other arguments. */
type Reduction = (values: Float64Array, ...keys: Float64Array[]) => Placed;

const reductions = new Map<Op | undefined, Reduction>();

function reducing(name: string, keys: number, reduce: Reduction, rest: Partial<AcrossOp>): AcrossOp {
  const op: AcrossOp = {
    name,
    role: "across",
    domain: [reals, ...Array<Interval>(keys).fill(nonNegative)],
    evaluate: () => Number.NaN,
    derivative: ({ args: [body, ...others] }, d) => apply(op, d(body), ...others),
    range: (body) => times(body, nonNegative),
    simplify: (body) => (isZero(body) ? ZERO : undefined),
    passOf: () => "sums",
    stage: (nodes, once) => ({
      nodes,
      program: new RowProgram({ stores: nodes.map(({ args }) => args[0]), once }),
      reduce: (stored, data) =>
        nodes.map(({ op, args }, i) =>
          (reductions.get(op) as Reduction)(stored[i], ...args.slice(1).map((key) => data.column(key))),
        ),
    }),
    ...rest,
  };
  reductions.set(op, reduce);
  return op;
}

export const sumByOp: AcrossOp = reducing("sum", 1, sumWithin, {
  range: (body) => times(body, closed(1, Infinity)),
  mapOf: (node) => ({ nodes: [node], bodies: [node.args[0]], adjoints: ([slope]) => [sumBy(slope, node.args[1])] }),
});

export const heldMaxByOp: AcrossOp = reducing("max", 1, greatestWithin, {
  derivative: piecewiseConstant,
  range: () => reals,
});

const cumulative = (direction: Direction, keys = 3): AcrossOp =>
  reducing("cumulative", keys, (...columns) => cumulate(direction, ...columns), {
    mapOf(node) {
      const [body, from, to, firsts, entry] = node.args;
      const back = (slope: Expr, at?: Expr): Expr =>
        at ? apply(cumulativeOps[direction > 0 ? -1 : 1], slope, to, at, firsts) : ZERO;
      return { nodes: [node], bodies: [body], adjoints: ([slope]) => [sub(back(slope, from), back(slope, entry))] };
    },
  });

const cumulativeOps: Record<Direction, AcrossOp> = { 1: cumulative(1), [-1]: cumulative(-1) };
const enteredOp: AcrossOp = cumulative(1, 4);
