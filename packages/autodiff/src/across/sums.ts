/** Sums over the rows of a group, and over the rows that come later or earlier in it. Each is linear in the rows. */
import { apply, type Expr, isZero, type Op, type Operand, ZERO } from "../graph/expr.ts";
import { closed, type Interval, nonNegative, reals, times } from "../graph/interval.ts";
import type { Direction } from "../kernel/layout.ts";
import { RowProgram } from "../kernel/program.ts";
import { piecewiseConstant } from "../ops/shapes.ts";
import { addByGroup } from "../rows/group-sums.ts";
import type { AcrossOp } from "./operator.ts";
import { positionsIn } from "./positions.ts";

/** In each row, the sum of `body` over the rows with the same `groups`, a column whose values are 0, 1, 2, … */
export const sumBy = (body: Operand, groups: Expr): Expr => apply(sumByOp, body, groups);

/** The greatest `body` of each row's group, with no derivative. It is for a shift that cancels, as in log Σ eˣ. */
export const heldMaxBy = (body: Expr, groups: Expr): Expr => apply(heldMaxByOp, body, groups);

/**
 * In each row, the sum of `body` over the rows of its stratum whose `from` is at or after this row's `to`. Both count
 * places from 0, and each stratum has a run of places to itself. A fraction stands for a mix of the two places beside it.
 */
export const sumFrom = (body: Operand, from: Expr, to: Expr, strata: Expr): Expr =>
  apply(cumulativeOps[1], body, from, to, strata);

/** Replaces a column of the body's values, given the columns of the other arguments. */
type Reduction = (values: Float64Array, ...keys: Float64Array[]) => void;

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
      finish(columns, data) {
        for (const [i, node] of nodes.entries())
          reductions.get(node.op)?.(columns[i], ...node.args.slice(1).map((key) => data.column(key)));
      },
    }),
    ...rest,
  };
  reductions.set(op, reduce);
  return op;
}

let scratch = new Float64Array(0);

function table(size: number, value: number): Float64Array {
  if (scratch.length < size) scratch = new Float64Array(size);
  return scratch.fill(value, 0, size);
}

/** Adds each row's value to its place, or splits it between the two that it lies between. */
function scatter(totals: Float64Array, places: Float64Array, values: Float64Array): void {
  const { whole, hasFractions } = positionsIn(places);
  if (!hasFractions) addByGroup(totals, whole, values);
  for (let row = 0; hasFractions && row < whole.length; row++) {
    const share = places[row] - whole[row];
    totals[whole[row]] += (1 - share) * values[row];
    totals[whole[row] + 1] += share * values[row];
  }
}

/** The transpose of `scatter`. */
function gather(totals: Float64Array, places: Float64Array, values: Float64Array): void {
  const { whole, hasFractions } = positionsIn(places);
  if (!hasFractions) for (let row = 0; row < whole.length; row++) values[row] = totals[whole[row]];
  for (let row = 0; hasFractions && row < whole.length; row++) {
    const share = places[row] - whole[row];
    values[row] = (1 - share) * totals[whole[row]] + share * totals[whole[row] + 1];
  }
}

export const sumByOp: AcrossOp = reducing(
  "sum",
  1,
  (values, groups) => {
    const totals = table(positionsIn(groups).count, 0);
    scatter(totals, groups, values);
    gather(totals, groups, values);
  },
  {
    range: (body) => times(body, closed(1, Infinity)),
    mapOf: (node) => ({ nodes: [node], bodies: [node.args[0]], adjoints: ([slope]) => [sumBy(slope, node.args[1])] }),
  },
);

export const heldMaxByOp: AcrossOp = reducing(
  "max",
  1,
  (values, groups) => {
    const { whole, count } = positionsIn(groups);
    const greatest = table(count, -Infinity);
    for (let row = 0; row < whole.length; row++) greatest[whole[row]] = Math.max(greatest[whole[row]], values[row]);
    gather(greatest, groups, values);
  },
  { derivative: piecewiseConstant, range: () => reals },
);

/** For each place, the stratum whose rows use it, counted from 1; or 0 if none does. */
const owners = new WeakMap<Float64Array, WeakMap<Float64Array, Int32Array>>();

function ownersOf(from: Float64Array, to: Float64Array, strata: Float64Array): Int32Array {
  const known = owners.get(from) ?? new WeakMap<Float64Array, Int32Array>();
  owners.set(from, known);
  let owner = known.get(to);
  if (!owner) {
    owner = new Int32Array(Math.max(positionsIn(from).count, positionsIn(to).count) + 1);
    for (const places of [from, to])
      for (let row = 0; row < strata.length; row++)
        owner[Math.floor(places[row])] = owner[Math.ceil(places[row])] = strata[row] + 1;
    known.set(to, owner);
  }
  return owner;
}

/** With `direction` 1 a row takes in the places after its own, and with −1, the transpose, those before. */
function cumulate(direction: Direction, values: Float64Array, ...[from, to, strata]: Float64Array[]): void {
  const owner = ownersOf(from, to, strata);
  const totals = table(owner.length, 0);
  scatter(totals, from, values);
  for (let done = 0, sum = 0, stratum = 0; done < owner.length; done++) {
    const place = direction > 0 ? owner.length - 1 - done : done;
    if (owner[place] && owner[place] !== stratum) {
      stratum = owner[place];
      sum = 0;
    }
    sum += totals[place];
    totals[place] = sum;
  }
  gather(totals, to, values);
}

const cumulative = (direction: Direction): AcrossOp =>
  reducing("cumulative", 3, (...columns) => cumulate(direction, ...columns), {
    mapOf(node) {
      const [body, from, to, strata] = node.args;
      const transpose = cumulativeOps[direction > 0 ? -1 : 1];
      return { nodes: [node], bodies: [body], adjoints: ([slope]) => [apply(transpose, slope, to, from, strata)] };
    },
  });

const cumulativeOps: Record<Direction, AcrossOp> = { 1: cumulative(1), [-1]: cumulative(-1) };
