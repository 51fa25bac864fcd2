/** Interval arithmetic overstates a range when a part stands twice. These rules find the usual such forms. */

import {
  addOp,
  allNodes,
  averageOp,
  closed,
  divOp,
  type Expr,
  eq,
  type Frame,
  gt,
  hasParameter,
  hull,
  type Interval,
  ifOp,
  intersect,
  interval,
  isAggregate,
  isConstant,
  isEmpty,
  isPositive,
  isValue,
  isZero,
  linearForm,
  logsumexpOp,
  lt,
  max,
  min,
  mul,
  mulOp,
  negOp,
  ONE,
  open,
  plus,
  reals,
  reciprocal,
  subOp,
  times,
  total,
  truth,
} from "@thetahat/autodiff";
import { isRowData } from "../model/data-variables.ts";
import { occursIn } from "../model/row-sample.ts";

interface Product {
  coefficient: number;
  factors: Expr[];
}
type RangeOf = (node: Expr) => Interval;

/** A product is read no deeper than this, since shared factors can double its length at each level. */
const MAX_DEPTH = 6;

const scaled = ({ coefficient, factors }: Product, by: number): Product => ({ coefficient: by * coefficient, factors });

function productOf(node: Expr, depth = 0): Product {
  const [a, b] = node.args;
  if (isConstant(node)) return { coefficient: node.value, factors: [] };
  const scales = node.op === negOp ? -1 : node.op === divOp && isConstant(b) ? 1 / b.value : undefined;
  if (depth > MAX_DEPTH || (scales === undefined && node.op !== mulOp)) return { coefficient: 1, factors: [node] };
  const left = productOf(a, depth + 1);
  const right = scales === undefined ? productOf(b, depth + 1) : { coefficient: scales, factors: [] };
  return { coefficient: left.coefficient * right.coefficient, factors: [...left.factors, ...right.factors] };
}

/** A sum as products. Differences stay whole, since 1 − p is a positive part. */
function partsOf(sum: Expr): Product[] {
  const { offset, terms } = linearForm(sum, { isFixed: isConstant, opens: (node) => node.op !== subOp });
  const parts = terms.map(({ term, coefficient }) => scaled(productOf(term), coefficient.value));
  return isZero(offset) && parts.length ? parts : [productOf(offset), ...parts];
}

const rangeOfProduct = ({ coefficient, factors }: Product, rangeOf: RangeOf): Interval =>
  factors.reduce((range, factor) => times(range, rangeOf(factor)), closed(coefficient, coefficient));

function quotient(whole: Product, part: Product): Product | undefined {
  const factors = [...whole.factors];
  for (const factor of part.factors) {
    if (!factors.includes(factor)) return undefined;
    factors.splice(factors.indexOf(factor), 1);
  }
  return { coefficient: whole.coefficient / part.coefficient, factors };
}

/** With positive weights, a mean reaches an end only if every one of its parts does. */
function meanRange(parts: readonly Interval[], weights: readonly Interval[]): Interval {
  const all = parts.reduce(hull);
  if (!weights.every(isPositive)) return all;
  const loOpen = parts.some((part) => part.lo > all.lo || part.loOpen);
  const hiOpen = parts.some((part) => part.hi < all.hi || part.hiOpen);
  return interval(all.lo, all.hi, loOpen, hiOpen);
}

/** Σ w·x / Σ w for w ≥ 0, which covers the share a / (a + b), and the relative change (a − b) / b. */
function ratioRange([above, below]: readonly Expr[], rangeOf: RangeOf): Interval | undefined {
  const weights = partsOf(below).sort((a, b) => b.factors.length - a.factors.length);
  const weightRanges = weights.map((weight) => rangeOfProduct(weight, rangeOf));
  if (weightRanges.some(({ lo }) => lo < 0)) return undefined;
  const isContrast = above.op === subOp && !weights.some(({ factors }) => factors.includes(above));
  const summands = isContrast
    ? [...partsOf(above.args[0]), ...partsOf(above.args[1]).map((part) => scaled(part, -1))]
    : partsOf(above);
  const values = weights.map(() => closed(0, 0));
  let rest = closed(0, 0);
  for (const summand of summands) {
    const at = weights.findIndex((weight) => quotient(summand, weight));
    if (at < 0) rest = plus(rest, times(rangeOfProduct(summand, rangeOf), reciprocal(rangeOf(below))));
    else values[at] = plus(values[at], rangeOfProduct(quotient(summand, weights[at]) as Product, rangeOf));
  }
  return plus(meanRange(values, weightRanges), rest);
}

const isComplement = (node: Expr, of: Expr): boolean =>
  node.op === subOp && isValue(node.args[0], 1) && node.args[1] === of;
const without = (product: Product, ...factors: Expr[]): Product =>
  quotient(product, { coefficient: 1, factors }) as Product;

/** w·x + (1 − w)·y for w in [0, 1]. */
function convexCombinationRange(args: readonly Expr[], rangeOf: RangeOf): Interval | undefined {
  const sides = args.map((arg) => productOf(arg));
  for (const [first, second] of [sides, sides.toReversed()]) {
    for (const weight of first.factors) {
      const rest = second.factors.find((factor) => isComplement(factor, weight));
      if (!rest || rangeOf(weight).lo < 0 || rangeOf(weight).hi > 1) continue;
      const parts = [without(first, weight), without(second, rest)].map((part) => rangeOfProduct(part, rangeOf));
      return meanRange(parts, [rangeOf(weight), rangeOf(rest)]);
    }
  }
  return undefined;
}

const isAmong = (part: Expr, whole: Expr): boolean =>
  whole.op === logsumexpOp && whole.args.some((arg) => arg === part || isAmong(part, arg));

const isLimited = ({ lo, hi }: Interval): boolean => lo > -Infinity || hi < Infinity;

/** x·(1 − x) is at most ¼. */
function parabolaRange(node: Expr, rangeOf: RangeOf): Interval | undefined {
  const product = productOf(node);
  for (const x of product.factors) {
    const rest = product.factors.find((factor) => isComplement(factor, x));
    if (!rest) continue;
    const own = intersect(times(rangeOf(x), rangeOf(rest)), closed(-Infinity, 0.25));
    return times(own, rangeOfProduct(without(product, x, rest), rangeOf));
  }
  return undefined;
}

/** Σ w·x / Σ w over the rows, where the weights hold parameters. */
function weightedMeanRange([above, below]: readonly Expr[], rangeOf: RangeOf): Interval | undefined {
  if (!isAggregate(above) || above.op !== below.op || above.args[1] !== below.args[1]) return undefined;
  if (rangeOf(below.args[0]).lo < 0) return undefined;
  const part = quotient(productOf(above.args[0]), productOf(below.args[0]));
  return part?.factors.every(hasParameter) ? unreached(rangeOfProduct(part, rangeOf)) : undefined;
}

/** Σ c·x, for data c, lies within the range of x times the sums of the positive and of the negative c. */
function aggregateRange(node: Expr, rangeOf: RangeOf, frame: Frame): Interval | undefined {
  const [body, weight] = node.args;
  const isSubgroup = body.op === ifOp && isValue(body.args[2], 0);
  const { coefficient, factors } = productOf(isSubgroup ? mul(truth(body.args[0]), body.args[1]) : body);
  const known = factors.filter((factor) => !hasParameter(factor));
  const free = rangeOfProduct({ coefficient, factors: factors.filter(hasParameter) }, rangeOf);
  if (free.hi - free.lo === Infinity || (node.op === averageOp && !known.length)) return undefined;
  const c = known.reduce((a, b) => mul(a, b), ONE);
  const sums = [max(c, 0), min(c, 0)].map((part) => frame.scalar(total(part, weight)));
  return sums.map((sum) => times(free, closed(sum, sum))).reduce(plus);
}

/** Only the sign is taken from a column, so that the scale of an interval does not hang on its extreme rows. */
function signOf(column: Expr, frame: Frame): Interval {
  const lacks = (test: Expr): boolean => !occursIn(frame, test);
  const isOpen = lacks(eq(column, 0));
  return interval(lacks(lt(column, 0)) ? 0 : -Infinity, lacks(gt(column, 0)) ? 0 : Infinity, isOpen, isOpen);
}

/** An aggregate would need every row at an end at once. */
const unreached = (range: Interval): Interval => (range.lo < range.hi ? open(range.lo, range.hi) : range);

/**
 * The range of each node below an expression. An end is closed if parameters strictly inside their ranges reach it.
 * `frame` holds the rows that its aggregates read.
 */
export function tightRanges(expr: Expr, frame?: Frame): RangeOf {
  const known = new Map<Expr, Interval>();
  const rangeOf: RangeOf = (node) => known.get(node) ?? node.range;
  const byRule = (node: Expr): Interval | undefined => {
    if (isAggregate(node)) return frame && hasParameter(node) ? aggregateRange(node, rangeOf, frame) : undefined;
    // a − logsumexp(a, b) is the log of a share.
    if (node.op === subOp) return isAmong(node.args[0], node.args[1]) ? open(-Infinity, 0) : undefined;
    if (node.op === addOp) return convexCombinationRange(node.args, rangeOf);
    if (node.op === mulOp) return parabolaRange(node, rangeOf);
    if (node.op !== divOp) return undefined;
    const [above, below] = node.args;
    const parabola = parabolaRange(above, rangeOf);
    const ratio = weightedMeanRange(node.args, rangeOf) ?? ratioRange(node.args, rangeOf) ?? reals;
    return parabola ? intersect(ratio, times(parabola, reciprocal(rangeOf(below)))) : ratio;
  };
  for (const node of allNodes([expr])) {
    // A column's sign matters only where it meets a parameter whose range has an end.
    if (frame && node.args.some((arg) => hasParameter(arg) && isLimited(rangeOf(arg))) && !isAggregate(node))
      for (const arg of node.args.filter(isRowData)) known.set(arg, intersect(rangeOf(arg), signOf(arg, frame)));
    const range = node.op ? node.op.range(...node.args.map(rangeOf)) : node.range;
    const tighter = intersect(range, byRule(node) ?? range);
    const found = isEmpty(tighter) ? range : tighter;
    known.set(node, isAggregate(node) ? unreached(found) : found);
  }
  return rangeOf;
}
