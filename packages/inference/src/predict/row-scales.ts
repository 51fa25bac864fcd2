/** The range of an expression in each row, which decides the scale of that row's interval as it does a report's. */
import {
  add,
  closed,
  constant,
  type Expr,
  gt,
  hasParameter,
  type Interval,
  intersect,
  isCondition,
  isEmpty,
  isInput,
  isLinearStep,
  isSum,
  linearForm,
  lt,
  mul,
  mulOrZeroOp,
  negOp,
  ONE,
  open,
  postOrder,
  powOp,
  specialOp,
  storing,
  sub,
  sumOf,
  undefinedWhere,
  variable,
  variesByRow,
  ZERO,
} from "@thetahat/autodiff";
import { cached } from "../base/cached.ts";
import { reportQuantity } from "../intervals/quantity.ts";
import { isRowData } from "../model/data-variables.ts";
import { type Formula, isJoint, replaced, restated, rowInputsOf } from "../model/prediction/restate.ts";
import type { PredictionRows } from "../model/prediction/rows.ts";
import { acrossRange } from "./across-range.ts";

/** expr = factor · core + shift, where only the core has parameters. Every interval method commutes with that map. */
export function affineParts(expr: Expr): { core: Expr; factor: Expr; shift: Expr } {
  // A distribution's mean is guarded against arguments that are out of range.
  if (expr.op === specialOp("undefinedWhere")) {
    const inner = affineParts(expr.args[1]);
    return { ...inner, core: undefinedWhere(expr.args[0], inner.core) };
  }
  const steps: Expr[] = [];
  const isStep = (node: Expr): boolean =>
    isLinearStep(node) && node.op !== mulOrZeroOp && node.args.filter(hasParameter).length === 1;
  for (let node = expr; isStep(node); node = node.args.find(hasParameter) as Expr) steps.push(node);
  // Constant steps stay in the core where they can, since 1 − p is computed more exactly as a whole.
  const last = steps.findLastIndex(({ args }) => args.some(isRowData));
  const outer = new Set(steps.slice(0, last + 1));
  const { offset, terms } = linearForm(expr, { opens: (node) => outer.has(node) });
  return terms.length
    ? { core: terms[0].term, factor: terms[0].coefficient, shift: offset }
    : { core: expr, factor: ONE, shift: ZERO };
}

/** The row-level sums that are linear in some unbounded parameter, and so can be any number whatever the row holds. */
function freePredictors(expr: Expr): Set<Expr> {
  const free = new Set<Expr>();
  const linear = new Set<Expr>();
  const isLinear = (node: Expr): boolean => !hasParameter(node) || isInput(node) || linear.has(node);
  for (const node of postOrder([expr]).filter(hasParameter)) {
    if (isLinearStep(node) && node.args.every(isLinear)) linear.add(node);
    const isUnbounded = isInput(node) && node.range.lo === -Infinity && node.range.hi === Infinity;
    if (isUnbounded || (linear.has(node) && node.args.some((arg) => free.has(arg)))) free.add(node);
  }
  return new Set([...free].filter((node) => isSum(node) && node.op !== negOp && variesByRow(node)));
}

export interface RowShape {
  range: Interval;
  /** What it divides by that could be 0. */
  denominators: Expr[];
  /** The rows that have this shape, unless all do. */
  members?: number[];
}

// Past these limits a row's data count for nothing in its range, which is then wider but still true.
/** A row's signs are the digits of a number in base 3, which must be exact in a double. */
const MAX_SIGNS = 30;
/** Each pattern of signs costs an analysis of the whole expression. */
const MAX_PATTERNS = 200;
const UNKNOWN = -1;

const signedRanges = [open(-Infinity, 0), undefined, open(0, Infinity)];

/** Whether a row's own value, and not only its sign, can give the node an end that it reaches, as in max(m, x) or m^x. */
const endsAtRow = ({ op, args }: Expr): boolean =>
  args.some(hasParameter) &&
  (op === powOp ? isRowData(args[1]) && args[0].range.lo < 0 : !!op?.kink && args.some(isRowData));

/** A range with a closed end, which sends each row to be answered alone, if such an end carries over to the whole formula. */
function closedByRows(formula: Formula, rows: PredictionRows): Interval | undefined {
  const inputs = rowInputsOf(formula.value, endsAtRow);
  if (!inputs.some(endsAtRow)) return undefined;
  const standIns = new Map(
    inputs.map((input) => [
      input,
      variable("input", endsAtRow(input) ? closed(1, 2) : open(input.range.lo, input.range.hi)),
    ]),
  );
  const typical = restated(formula, (node) => standIns.get(node));
  const { range } = reportQuantity(typical, typical.uses, rows.fitted);
  return range.loOpen && range.hiOpen ? undefined : range;
}

/** Rows in which the data have the same signs share a shape. */
export function rowShapes(formula: Formula, rows: PredictionRows): RowShape[] {
  const closedRange = closedByRows(formula, rows);
  if (closedRange) return [{ range: closedRange, denominators: [] }];
  const free = freePredictors(formula.value);
  const inputs = rowInputsOf(formula.value, (node) => free.has(node));
  const signed = inputs.filter((input) => !hasParameter(input)).slice(0, MAX_SIGNS);
  const shapeFor = (pattern: number): RowShape => {
    const standInFor = (input: Expr): Expr => {
      if (isJoint(input)) return variable("input", acrossRange(input));
      const place = signed.indexOf(input);
      if (place < 0 || pattern === UNKNOWN) return variable("input", input.range);
      const side = signedRanges[Math.floor(pattern / 3 ** place) % 3];
      const range = side && intersect(side, input.range);
      if (!range || isEmpty(range)) return ZERO;
      if (isCondition(input)) return ONE;
      if (range.lo === range.hi) return constant(range.lo);
      // No row is at an end of the data's range for every value of the parameters.
      return variable("input", open(range.lo, range.hi));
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
    return cached(shapes, key, () => ({ ...shape, members: [] })).members;
  };
  for (let row = 0; row < patterns.length; row++) {
    const pattern = byPattern.size < MAX_PATTERNS || byPattern.has(patterns[row]) ? patterns[row] : UNKNOWN;
    cached(byPattern, pattern, () => membersFor(pattern)).push(row);
  }
  return shapes.size === 1 ? [{ ...[...shapes.values()][0], members: undefined }] : [...shapes.values()];
}
