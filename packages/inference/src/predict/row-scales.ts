/** The range of an expression in each row, which decides the scale of that row's interval as it does a report's. */
import {
  add,
  addOp,
  constant,
  div,
  divOp,
  type Expr,
  fold,
  gt,
  hasParameter,
  type Interval,
  intersect,
  isCondition,
  isEmpty,
  isInput,
  lt,
  mul,
  mulOp,
  negOp,
  ONE,
  open,
  specialOp,
  storing,
  sub,
  subOp,
  sumOf,
  undefinedWhere,
  variable,
  variesByRow,
  ZERO,
} from "@thetahat/autodiff";
import { reportQuantity } from "../intervals/quantity.ts";
import { type Formula, replaced, restated, rowInputsOf } from "../model/prediction/restate.ts";
import type { PredictionRows } from "../model/prediction/rows.ts";

/** expr = factor · core + shift, where only the core has parameters. Every interval method commutes with that map. */
export function affineParts(expr: Expr): { core: Expr; factor: Expr; shift: Expr } {
  // A distribution's mean is guarded against arguments that are out of range.
  if (expr.op === specialOp("undefinedWhere")) {
    const inner = affineParts(expr.args[1]);
    return { ...inner, core: undefinedWhere(expr.args[0], inner.core) };
  }
  let parts = { core: expr, factor: ONE, shift: ZERO };
  let outermost = parts;
  while (parts.core.args.filter(hasParameter).length === 1) {
    const { core, factor, shift } = parts;
    const [a, b] = core.args;
    const [inner, data] = hasParameter(a) ? [a, b] : [b, a];
    if (core.op === negOp) parts = { core: a, factor: mul(-1, factor), shift };
    else if (core.op === mulOp) parts = { core: inner, factor: mul(factor, data), shift };
    else if (core.op === divOp && inner === a) parts = { core: a, factor: div(factor, b), shift };
    else if (core.op === addOp) parts = { core: inner, factor, shift: add(shift, mul(factor, data)) };
    else if (core.op === subOp && inner === a) parts = { core: a, factor, shift: sub(shift, mul(factor, b)) };
    else if (core.op === subOp) parts = { core: b, factor: mul(-1, factor), shift: add(shift, mul(factor, a)) };
    else break;
    // Constant steps stay in the core where they can, since 1 − p is computed more exactly as a whole.
    if (data && variesByRow(data)) outermost = parts;
  }
  return outermost;
}

/** The row-level sums that are linear in some unbounded parameter, and so can be any number whatever the row holds. */
function freePredictors(expr: Expr): Set<Expr> {
  const free = new Set<Expr>();
  const isUnbounded = ({ range }: Expr): boolean => range.lo === -Infinity && range.hi === Infinity;
  fold<"linear" | "free" | "other">([expr], (node, kinds) => {
    if (!hasParameter(node)) return "linear";
    if (isInput(node)) return isUnbounded(node) ? "free" : "linear";
    const [a, b] = node.args;
    const isSum = node.op === addOp || node.op === subOp;
    const scales = node.op === mulOp ? !(hasParameter(a) && hasParameter(b)) : node.op === divOp && !hasParameter(b);
    if (!(isSum || scales || node.op === negOp) || kinds.includes("other")) return "other";
    if (!kinds.includes("free")) return "linear";
    if (isSum && variesByRow(node)) free.add(node);
    return "free";
  });
  return free;
}

export interface RowShape {
  range: Interval;
  /** What it divides by that could be 0. */
  denominators: Expr[];
  /** The rows that have this shape, unless all do. */
  members?: number[];
}

/** Past these, a row's data count for nothing in its range, which is then wider but still true. */
const MOST_SIGNS = 30;
const MOST_PATTERNS = 200;
const UNKNOWN = -1;

const signedRanges = [open(-Infinity, 0), undefined, open(0, Infinity)];

/** Rows in which the data have the same signs share a shape. */
export function rowShapes(formula: Formula, rows: PredictionRows): RowShape[] {
  const free = freePredictors(formula.value);
  const inputs = rowInputsOf(formula.value, (node) => free.has(node));
  const signed = inputs.filter((input) => !hasParameter(input)).slice(0, MOST_SIGNS);
  const shapeFor = (pattern: number): RowShape => {
    const standInFor = (input: Expr): Expr => {
      const place = signed.indexOf(input);
      if (place < 0 || pattern === UNKNOWN) return variable("input", input.range);
      const side = signedRanges[Math.floor(pattern / 3 ** place) % 3];
      const range = side && intersect(side, input.range);
      if (!range || isEmpty(range)) return ZERO;
      // No row is at an end of the data's range for every value of the parameters.
      return isCondition(input)
        ? ONE
        : range.lo === range.hi
          ? constant(range.lo)
          : variable("input", open(range.lo, range.hi));
    };
    const standIns = new Map(inputs.map((input) => [input, standInFor(input)]));
    const originals = new Map([...standIns].filter(([, to]) => hasParameter(to)).map(([from, to]) => [to, from]));
    const typical = restated(formula, (node) => standIns.get(node));
    const { range, denominators } = reportQuantity(typical, typical.uses, rows.fitted);
    return { range, denominators: replaced(denominators, (node) => originals.get(node)).filter(hasParameter) };
  };
  if (!signed.length) return [shapeFor(UNKNOWN)];
  const signs = signed.map((input, i) => mul(3 ** i, add(1, sub(gt(input, 0), lt(input, 0)))));
  const [patterns] = rows.frame.run(storing([sumOf(signs)], true)).stores;
  const shapes = new Map<string, Required<RowShape>>();
  const byPattern = new Map<number, number[]>();
  const membersFor = (pattern: number): number[] => {
    const shape = shapeFor(pattern);
    const key = [...Object.values(shape.range), ...shape.denominators.map(({ id }) => id)].join();
    const same = shapes.get(key) ?? { ...shape, members: [] };
    shapes.set(key, same);
    byPattern.set(pattern, same.members);
    return same.members;
  };
  for (let row = 0; row < patterns.length; row++) {
    const pattern = byPattern.size < MOST_PATTERNS || byPattern.has(patterns[row]) ? patterns[row] : UNKNOWN;
    (byPattern.get(pattern) ?? membersFor(pattern)).push(row);
  }
  return shapes.size === 1 ? [{ ...[...shapes.values()][0], members: undefined }] : [...shapes.values()];
}
