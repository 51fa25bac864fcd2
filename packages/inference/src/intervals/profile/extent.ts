import {
  contains,
  dot,
  type Expr,
  hasParameter,
  type Interval,
  inputsOf,
  isAggregate,
  isCondition,
  isInput,
  leOp,
  ltOp,
  open,
  piecewiseConstant,
  postOrder,
  reals,
  sub,
  unitVector,
} from "@thetahat/autodiff";
import { kinksIn } from "../../model/kinks.ts";
import { isOrdinary } from "../../optimise/diagnose/maximum.ts";
import type { Target } from "../../optimise/objective.ts";
import { scaleFor } from "../scale.ts";
import type { Goal } from "./barrier-limit.ts";
import { type Extreme, newtonLimit } from "./newton-limit.ts";
import type { Region } from "./region.ts";
import { searchedExtent } from "./searched-extent.ts";

/** The lowest and the highest value of a function over a connected part of a region; `undefined` where the search failed. */
export type Extent = [lower: Extreme | undefined, upper: Extreme | undefined];

/** A part of a region: a point in it, and a test that keeps to it. */
export interface Part {
  centre: Float64Array;
  allows?: Goal["allows"];
  /** Limits that are known without a search. */
  known?: Extent;
}

/** Whether g is so nearly linear across the region that it can have only one extreme on each side. */
function isNearlyLinear(region: Region, target: Target): boolean {
  const { maximum, observed } = region.solution;
  const { gradient, hessian } = target(maximum.theta, 2);
  const bent: number[] = [];
  hessian.forEach((i, j, value) => {
    if (value !== 0) bent.push(i, j);
  });
  if (!bent.length) return true;
  const involved = [...new Set(bent)];
  if (involved.length > 60) return true;
  // tr((Hg Σ)²) is twice the variance of the second-order term.
  const products = involved.map((i) => hessian.times(observed.times(unitVector(gradient.length, i))));
  const trace = products.reduce(
    (sum, column, a) =>
      sum +
      dot(
        involved.map((j) => column[j]),
        products.map((other) => other[involved[a]]),
      ),
    0,
  );
  return 2 * region.drop * trace < 0.5 * observed.variance(gradient);
}

/** Derivatives at the estimate say nothing about the other side of a corner or a jump. */
const hasBranches = (expr: Expr): boolean =>
  postOrder([expr]).some((node) => hasParameter(node) && (isCondition(node) || kinksIn(expr).includes(node)));

/** If the expression is a staircase in one smooth part, as a Poisson quantile is in the mean, that part. */
function stairsIn(expr: Expr): Expr | undefined {
  const isStep = (node: Expr): boolean =>
    hasParameter(node) && !isAggregate(node) && node.op?.derivative === piecewiseConstant;
  const leaves = postOrder([expr], (node) => isStep(node) || isAggregate(node)).filter(
    (node) => isStep(node) || (isInput(node) && hasParameter(node)),
  );
  if (leaves.length !== 1 || !isStep(leaves[0])) return undefined;
  const [step] = leaves;
  if (step.op === ltOp || step.op === leOp) return sub(step.args[0], step.args[1]);
  // The parts of a discrete quantile may be several functions of one parameter.
  const varying = step.args.filter(hasParameter);
  const inputs = inputsOf(varying).filter(hasParameter);
  const shared = postOrder(varying).findLast(
    (node) =>
      hasParameter(node) &&
      postOrder(varying, (below) => below === node || isAggregate(below)).every(
        (other) => other === node || !inputs.includes(other),
      ),
  );
  return isCondition(step) ? undefined : shared;
}

/** The extent of an expression whose values lie in `range`. */
export function extentOf(region: Region, expr: Expr, range: Interval, part: Part): Extent {
  const { likelihood, maximum } = region.solution;
  const plain = likelihood.target(expr);
  const stairs = stairsIn(expr);
  if (stairs) {
    const [first, last] = extentOf(region, stairs, reals, { centre: part.centre, allows: part.allows }).map(
      (end) => end && { ...end, value: plain(end.theta, 0).value },
    );
    return !first || !last ? [undefined, undefined] : first.value <= last.value ? [first, last] : [last, first];
  }
  const [start, estimate] = [part.centre, maximum.theta].map((theta) => plain(theta, 0).value);
  const ends = [range.lo, range.hi];
  const known = [0, 1].map(
    (k) =>
      part.known?.[k] ??
      (estimate === ends[k] && part.allows?.(maximum.theta) !== false
        ? { value: estimate, theta: maximum.theta }
        : undefined),
  ) as Extent;
  const inner = open(range.lo, range.hi);
  const scaled = range.loOpen && range.hiOpen && contains(inner, estimate) && contains(inner, start);
  const scale = scaleFor(scaled ? range : reals);
  const target = likelihood.target(scale.of(expr));
  const regular =
    isOrdinary({ ...maximum, flats: maximum.flats.filter(({ cause }) => cause === "degenerate") }) && !part.allows;
  const quick = [-1, 1].map((side) => (regular ? newtonLimit(region, target, side) : undefined)) as Extent;
  const origin = target(part.centre, 0).value;
  const unscaled = (value: number): number => (scale.method === "delta" ? value : scale.moved(start, value - origin));
  const clamp = (value: number): number => Math.min(range.hi, Math.max(range.lo, value));
  if (quick[0] && quick[1] && isNearlyLinear(region, target) && !hasBranches(expr))
    return quick.map((limit) => limit && { ...limit, value: clamp(unscaled(limit.value)) }) as Extent;

  const searched = searchedExtent(region, scale.of(expr), { ...part, known }, scale.method !== "delta", quick);
  return searched.map((reach, k) => {
    if (!reach) return known[k];
    const value = clamp(unscaled(reach.value));
    const atEnd =
      Math.abs(value - ends[k]) <= (reach.sure ? 1e-8 : 1e-4) * Math.abs(start - ends[k]) &&
      Number.isFinite(ends[k]) &&
      !scaled;
    return atEnd ? { ...reach, value: ends[k] } : reach.sure ? { ...reach, value } : undefined;
  }) as Extent;
}
