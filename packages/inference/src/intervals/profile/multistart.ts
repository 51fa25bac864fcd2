/** The extremes of a function that may have several, from the centre of a region and from points well out in it. */
import { dot, type Expr, inputsOf, isAggregate, type Jet, unitVector, variesByRow } from "@thetahat/autodiff";
import { uniforms } from "../../base/random.ts";
import { kinksIn, smoothedKinks } from "../../model/kinks.ts";
import { parametersIn } from "../../model/structure.ts";
import { HUGE } from "../../optimise/maximise.ts";
import { afterStep, iterateAt, jacobianAt, type Target, unconstrainedDerivatives } from "../../optimise/objective.ts";
import { upwardDirection } from "../../optimise/steps.ts";
import type { Part } from "./extent.ts";
import { type Goal, interiorPoint } from "./interior-point.ts";
import { newtonToCut } from "./newton.ts";
import { profilePointAt } from "./profile-point.ts";
import { between, type Extreme, type Region } from "./region.ts";

/** Starts lie along the parameters that matter most to g. Each may cost two searches. */
const MAX_AXES = 4;
/** Past this many parameters, mixed derivatives cost too much to count towards what matters. */
const MAX_MIXED = 50;
/** How many random directions are tried: fewer where a value of g takes a pass over the rows. */
const DIRECTIONS = { cheap: 120, overRows: 8 };
/** In units of g, how much further out an extreme must be to be a new one, and how far short one that stalled may fall. */
const DISTINCT = 1e-6;
const STALL_TOLERANCE = 1e-4;

/** The steps to the lowest and highest g among random combinations of axes. Near a saddle, its extremes are between axes. */
function randomSteps(region: Region, expr: Expr, centre: Float64Array, axes: readonly Float64Array[]): Float64Array[] {
  const { likelihood, maximum } = region.solution;
  const [target, random] = [likelihood.target(expr), uniforms(1)];
  const tried = Array.from({ length: DIRECTIONS[inputsOf([expr]).some(isAggregate) ? "overRows" : "cheap"] }, () => {
    const shares = axes.map(() => random() - 0.5);
    const direction = centre.map((_, i) => axes.reduce((sum, axis, k) => sum + shares[k] * axis[i], 0));
    const length = Math.sqrt(Math.abs(dot(direction, maximum.iterate.hessian.times(direction))) / (1.7 * region.drop));
    return [length, -length].map((signed) => direction.map((x) => x / signed));
  });
  const ranked = tried
    .flat()
    .map((step) => ({ step, value: target(afterStep(region.objective, centre, step), 0).value }))
    .filter(({ value }) => Number.isFinite(value))
    .sort((a, b) => a.value - b.value);
  return ranked.length ? [ranked[0].step, ranked[ranked.length - 1].step] : [];
}

/** Points well out in the region, along the parameters that matter most to g and along its gradient. */
function startsFor(region: Region, expr: Expr, centre: Float64Array): Float64Array[] {
  const { likelihood, maximum } = region.solution;
  const { factor, iterate } = maximum;
  const jet = likelihood.target(expr)(centre, 2);
  const jacobian = jacobianAt(region.objective, centre, region.held);
  const { gradient, hessian } = unconstrainedDerivatives(region.objective, centre, jacobian, jet);
  const influence = gradient.map((slope, i) => {
    const curvature = Math.abs(iterate.hessian.diagonal(i));
    const addMixed = (sum: number, _: number, j: number): number => sum + Math.abs(hessian.get(i, j));
    const mixed = gradient.length > MAX_MIXED ? hessian.diagonal(i) : gradient.reduce(addMixed, 0);
    return factor.includes(i) ? Math.abs(slope) / Math.sqrt(curvature) + Math.abs(mixed) / curvature : 0;
  });
  // Two derivatives can both be 0, as for a cube or a comparison.
  const [read, isFlat] = [parametersIn(expr), !influence.some(Boolean)];
  for (const { parameter, position } of likelihood.data.layout.coordinates)
    if (read.includes(parameter) && factor.includes(position) && (!parameter.factor || isFlat))
      influence[position] ||= Number.MIN_VALUE;
  const axes = [...influence.keys()]
    .filter((i) => influence[i] > 0)
    .sort((a, b) => influence[b] - influence[a])
    .slice(0, MAX_AXES);
  const steps = axes.map((i) => {
    const step = factor.solve(unitVector(centre.length, i));
    return step.map((x) => x * Math.sqrt((1.5 * region.drop) / step[i]));
  });
  const random = steps.length > 1 ? randomSteps(region, expr, centre, steps) : [];
  return [...random, ...steps]
    .flatMap((step) => [step, step.map((x) => -x)])
    .flatMap((step) => region.along(centre, step) ?? []);
}

/** A factor of 1e10 either way. A search that stalls needs half of it, which must come before an ascent stops at `HUGE`. */
export const infiniteChange = (unit: number, isLog: boolean): number =>
  isLog ? Math.min(25 + 10 * unit, 1.5 * Math.log(HUGE)) : 1e10 * unit;

/** The better of two extremes on one side. */
export function further(
  best: Extreme | undefined,
  other: Extreme | undefined,
  side: number,
  unit: number,
): Extreme | undefined {
  const margin =
    best?.stalled && !other?.stalled ? -STALL_TOLERANCE : other?.stalled && !best?.stalled ? STALL_TOLERANCE : DISTINCT;
  return other && (!best || side * (other.value - best.value) > margin * unit) ? other : best;
}

/** The expression as a goal, with the size of its changes judged from the starts. */
function goalOf(region: Region, expr: Expr, part: Part, starts: readonly Extreme[], isLog: boolean): Goal {
  const { likelihood, maximum, observed } = region.solution;
  const target = likelihood.target(expr);
  const sizeOf = ({ value, gradient }: Jet): number => Math.sqrt(observed.variance(gradient)) || Math.abs(value);
  // A limit often lies on a kink, as the lower one of max(a, b) does. One that a mean smooths out needs no help.
  const kinks = kinksIn(expr);
  const sizeAtMaximum = (node: Expr): number => sizeOf(likelihood.target(node)(maximum.theta, 1));
  const smooth = kinks.length && !kinks.some(variesByRow) ? smoothedKinks(expr, sizeAtMaximum) : undefined;
  const centre = target(part.centre, 1);
  const changes = [...starts, target(maximum.theta, 0)]
    .map(({ value }) => Math.abs(value - centre.value))
    .filter((x) => x > 0 && x < Infinity);
  const unit = changes.sort((a, b) => a - b)[changes.length >> 1] ?? (sizeOf(centre) || 1);

  const smoothed = smooth && ((width: number) => likelihood.target(smooth(width)));
  return { target, smoothed, allows: part.allows, origin: centre.value, unit, infinite: infiniteChange(unit, isLog) };
}

/** Whether g moves steadily in the wanted direction along the straight line between two points. */
function isMonotone(target: Target, side: number, from: Float64Array, to: Float64Array): boolean {
  const values = [0, 0.1, 0.25, 0.5, 0.75, 1].map((share) => side * target(between(from, to, share), 0).value);
  return values.every((value, i) => i === 0 || value >= values[i - 1]);
}

/**
 * The extreme across the region from a local one on the cut, if there is a sign of one. Were ℓ and g quadratic, the furthest
 * would be the one where ℓ − λg is concave. Along a direction in which it is not, g is further where ℓ meets the cut again.
 */
export function opposite(region: Region, target: Target, side: number, { theta }: Extreme): Extreme | undefined {
  const { objective, held } = region;
  const iterate = iterateAt(objective, theta, held);
  if (!iterate) return undefined;
  const { gradient, hessian } = unconstrainedDerivatives(objective, theta, iterate.jacobian, target(theta, 2));
  const multiplier = dot(iterate.gradient, gradient) / dot(gradient, gradient);
  const lagrangian = { ...iterate, hessian: iterate.hessian.clone().addMatrix(hessian, -multiplier) };
  const direction = side * multiplier < 0 && upwardDirection(lagrangian, held);
  if (!direction) return undefined;
  const chord = (-2 * dot(iterate.gradient, direction)) / dot(direction, iterate.hessian.times(direction));
  const start = profilePointAt(region, target, afterStep(objective, theta, direction, chord), multiplier);
  return newtonToCut(region, target, side, start);
}

/** Finds the extreme on a side, given any local one. */
export type Search = (side: number, local?: Extreme) => Extreme | undefined;

/** `isLog` says that the expression is a log or a logit. */
export function multistart(region: Region, expr: Expr, part: Part, isLog: boolean): Search {
  const target = region.solution.likelihood.target(expr);
  const starts = startsFor(region, expr, part.centre)
    .filter((theta) => part.allows?.(theta) !== false)
    .map((theta) => ({ theta, value: target(theta, 0).value }))
    .filter(({ value }) => Number.isFinite(value));
  const goal = goalOf(region, expr, part, starts, isLog);
  const { origin, unit } = goal;
  return (side, local) => {
    let best = local ?? interiorPoint(region, goal, side, part.centre, 1);
    for (const { theta, value } of starts) {
      if (best?.value === side * Infinity) break;
      const change = (side * (value - origin)) / unit;
      // A start on the way to the best extreme so far would only lead there again.
      if (!(change > 0) || (best && !best.stalled && isMonotone(target, side, theta, best.theta))) continue;
      // A heavier barrier would pull the search back to the centre.
      const other = interiorPoint(region, goal, side, theta, 0.03 * Math.min(1, Math.max(0.01, change)));
      best = further(best, other, side, unit);
    }
    const isOnSmoothCut = best && Number.isFinite(best.value) && !goal.smoothed && !region.solution.maximum.smoothed;
    const other = best && isOnSmoothCut ? opposite(region, target, side, best) : undefined;
    return other && part.allows?.(other.theta) !== false ? further(best, other, side, unit) : best;
  };
}
