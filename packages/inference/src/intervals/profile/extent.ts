import {
  constant,
  contains,
  derivative,
  div,
  type Expr,
  hasParameter,
  type Interval,
  inputsOf,
  isAggregate,
  isCondition,
  isInput,
  lazy,
  leOp,
  ltOp,
  open,
  piecewiseConstant,
  postOrder,
  reals,
  sub,
  tapeOf,
  unitVector,
} from "@thetahat/autodiff";
import { kinksIn } from "../../model/kinks.ts";
import { isParameter } from "../../model/parameter.ts";
import { HUGE } from "../../optimise/maximise.ts";
import type { Target } from "../../optimise/objective.ts";
import { scaleFor } from "../scale.ts";
import { searchFromFinite } from "./divergence.ts";
import { further, multistart } from "./multistart.ts";
import { newtonToCut } from "./newton.ts";
import { profilePointAt } from "./profile-point.ts";
import type { Extreme, Region } from "./region.ts";
import { extremesOnRootScale } from "./root-scale.ts";
import { hasAliases, hasRegularSlices, slicedExtremes } from "./sliced-extremes.ts";

/** The lowest and the highest value of a function over a connected part of a region; `undefined` where the search failed. */
export type Extent = (Extreme | undefined)[];

/** A part of a region: a point in it, a test that keeps to it, and any limits that are known without a search. */
export interface Part {
  centre: Float64Array;
  allows?: (theta: Float64Array) => boolean;
  known?: Extent;
}

/** The test of linearity costs a solve for each parameter that g is curved in, and past this many is skipped. */
const MAX_CURVED = 60;
/** A search that has closed all but this share of the way to an end of the range has reached it. */
const END_TOLERANCE = { converged: 1e-8, stalled: 1e-4 };

/** Whether g is so nearly linear across the region that it can have only one extreme on each side. */
function isNearlyLinear(region: Region, target: Target): boolean {
  const { maximum, observed } = region.solution;
  const { gradient, hessian } = target(maximum.theta, 2);
  const curved = new Set<number>();
  hessian.forEach((i, j, value) => {
    if (value !== 0) curved.add(i).add(j);
  });
  if (!curved.size || curved.size > MAX_CURVED) return true;
  const involved = [...curved];
  // tr((Hg Σ)²) is twice the variance of the second-order term.
  const columns = involved.map((i) => hessian.times(observed.times(unitVector(gradient.length, i))));
  let trace = 0;
  for (const [a, i] of involved.entries())
    for (const [b, j] of involved.entries()) trace += columns[a][j] * columns[b][i];
  return 2 * region.drop * trace < 0.5 * observed.variance(gradient);
}

/** Derivatives at the estimate say nothing about the other side of a kink or a jump. */
export const hasBranches = (expr: Expr): boolean =>
  postOrder([expr]).some((node) => hasParameter(node) && (isCondition(node) || kinksIn(expr).includes(node)));

/** If the expression is a step function of one smooth part, as a Poisson quantile is in the mean, that part. */
function stepArgument(expr: Expr): Expr | undefined {
  const isStep = (node: Expr): boolean =>
    hasParameter(node) && !isAggregate(node) && node.op?.derivative === piecewiseConstant;
  const nodes = postOrder([expr], (node) => isStep(node) || isAggregate(node));
  const [step, ...others] = nodes.filter((node) => isStep(node) || (isInput(node) && hasParameter(node)));
  if (!step || others.length || !isStep(step)) return undefined;
  if (step.op === ltOp || step.op === leOp) return sub(step.args[0], step.args[1]);
  // The parts of a discrete quantile may be several functions of one parameter.
  const varying = step.args.filter(hasParameter);
  const inputs = inputsOf(varying).filter(hasParameter);
  const isBypassed = (node: Expr): boolean =>
    postOrder(varying, (below) => below === node || isAggregate(below)).some((x) => x !== node && inputs.includes(x));
  return isCondition(step) ? undefined : postOrder(varying).findLast((node) => hasParameter(node) && !isBypassed(node));
}

/** A monotone function of one parameter has its extremes where that has, which more kinds of search can find. */
function extentThroughParameter(region: Region, expr: Expr, part: Part): Extent | undefined {
  const [parameter, other] = inputsOf([expr]);
  if (other || parameter === expr || !isParameter(parameter) || hasBranches(expr)) return undefined;
  const { lo, hi } = derivative(expr, parameter).range;
  // A slope of one sign does not rule out a pole, but a bound on the values does.
  if (lo < 0 === hi > 0 || !(expr.range.lo > -Infinity || expr.range.hi < Infinity)) return undefined;
  const ends = extentOf(region, parameter, parameter.range, part).map(
    (end) => end && { ...end, value: tapeOf(expr).run([end.value])[0] },
  );
  if (ends.some((end) => !end || Number.isNaN(end.value))) return undefined;
  return lo < 0 ? ends.reverse() : ends;
}

/** The extent of an expression whose values lie in `range`. */
export function extentOf(region: Region, expr: Expr, range: Interval, part: Part): Extent {
  const { likelihood, maximum } = region.solution;
  const plain = likelihood.target(expr);
  const argument = stepArgument(expr);
  if (argument) {
    // A step function has its extremes where its argument has.
    const [first, last] = extentOf(region, argument, reals, { ...part, known: undefined }).map(
      (end) => end && { ...end, value: plain(end.theta, 0).value },
    );
    return !first || !last ? [undefined, undefined] : first.value <= last.value ? [first, last] : [last, first];
  }

  const carried = part.allows || part.known ? undefined : extentThroughParameter(region, expr, part);
  if (carried) return carried;

  const [start, estimate] = [part.centre, maximum.theta].map((theta) => plain(theta, 0).value);
  // Beyond a pole a report may be infinite throughout, as the upper end of a tail is.
  if (part.allows && Math.abs(start) === Infinity) return [0, 1].map(() => ({ value: start, theta: part.centre }));
  const isScaled =
    range.loOpen &&
    range.hiOpen &&
    [start, region.approach ? start : estimate].every((x) => contains(open(range.lo, range.hi), x));
  const scale = scaleFor(isScaled ? range : reals);
  const isLog = scale.method !== "delta";
  // The variance of so extreme a value, as the `a` of a * exp(b * year) may be, is beyond double precision.
  const size = Math.abs(start);
  const unit = !isLog && size > 0 && size < Infinity && (size < 1 / HUGE || size > HUGE) ? size : 1;
  const goal = unit === 1 ? scale.of(expr) : div(expr, unit);
  const target = likelihood.target(goal);
  const origin = target(part.centre, 0).value;
  const unscaled = (limit: Extreme): Extreme => {
    // The value at the centre is no anchor, since a probability near 1 has lost the digits of its logit.
    const value = isLog ? scale.inverse(constant(limit.value)).value : limit.value * unit;
    return { ...limit, value: Math.min(range.hi, Math.max(range.lo, value)) };
  };

  // Where the maximum is regular in the parameters that are not held, Newton's method finds both limits, which may be only local extremes.
  const isRegular = !region.approach && !maximum.boundaries.length;
  const atMaximum = isRegular && !part.allows ? profilePointAt(region, target, maximum.iterate) : undefined;
  const local = [-1, 1].map((side) => newtonToCut(region, target, side, atMaximum));
  const widened = (side: number, found: Extreme | undefined): Extreme | undefined => {
    if (part.allows || region.approach || found?.value === side * Infinity) return found;
    const hasFailed = !found || !!found.stalled;
    if (!hasFailed && hasAliases(region)) return found;
    const inDoubt = !local[0] || !local[1] || hasFailed;
    const furthest = (others: Extreme[]): Extreme | undefined =>
      others.reduce((best, other) => further(best, other, side, Math.abs((best ?? other).value - origin)), found);
    const sliced = slicedExtremes(region, goal, side, inDoubt);
    const best = furthest(sliced);
    const isCutShort = sliced.length > 0 && (best?.stalled || best?.value === side * Infinity);
    const rooted = isCutShort ? extremesOnRootScale(region, goal, side) : [];
    return rooted.length ? furthest(rooted) : best;
  };
  if (local[0] && local[1] && isNearlyLinear(region, target) && !hasBranches(expr))
    return local.map((found, k) => unscaled(widened(k ? 1 : -1, found) as Extreme));

  const search = lazy(() => (region.approach ? searchFromFinite : multistart)(region, goal, part, isLog));
  const extreme = (side: number, known: Extreme | undefined): Extreme | undefined => {
    // In a regular slice a parameter has one extreme on each side, so no other start can find more.
    const sliced = isParameter(expr) && hasRegularSlices(region) ? widened(side, known) : undefined;
    return sliced && !sliced.stalled ? sliced : widened(side, search()(side, known));
  };
  return [range.lo, range.hi].map((end, k) => {
    if (part.known?.[k]) return part.known[k];
    if (estimate === end && part.allows?.(maximum.theta) !== false) return { value: end, theta: maximum.theta };
    const found = extreme(k ? 1 : -1, local[k]);
    if (!found) return undefined;
    const limit = unscaled(found);
    const tolerance = END_TOLERANCE[limit.stalled ? "stalled" : "converged"] * Math.abs(start - end);
    if (!isScaled && Number.isFinite(end) && Math.abs(limit.value - end) <= tolerance) return { ...limit, value: end };
    return limit.stalled ? undefined : limit;
  });
}
