/** The extremes of a function that may have several, from the centre of a region and from points well out in it. */
import { dot, type Expr, inputsOf, isAggregate, unitVector, variesByRow } from "@thetahat/autodiff";
import { uniforms } from "../../base/random.ts";
import { kinksIn, smoothedKinks } from "../../model/kinks.ts";
import { parametersIn } from "../../model/structure.ts";
import { afterStep, jacobianAt, type Target, unconstrainedDerivatives } from "../../optimise/objective.ts";
import { barrierLimit, type Goal, type Reach } from "./barrier-limit.ts";
import type { Extent, Part } from "./extent.ts";
import type { Region } from "./region.ts";

const MOST_AXES = 4;

/** The steps to the lowest and highest g among blends of some axes. Near a saddle, g peaks between the axes, and twice. */
function sweep(
  region: Region,
  target: Target,
  centre: Float64Array,
  axes: readonly Float64Array[],
  count: number,
): Float64Array[] {
  const { hessian } = region.solution.maximum.iterate;
  const random = uniforms(1);
  const tried = Array.from({ length: count }, () => {
    const shares = axes.map(() => random() - 0.5);
    const blend = centre.map((_, i) => axes.reduce((sum, axis, k) => sum + shares[k] * axis[i], 0));
    const length = Math.sqrt(Math.abs(dot(blend, hessian.times(blend))) / (1.7 * region.drop));
    return [length, -length].map((signed) => blend.map((x) => x / signed));
  });
  const ranked = tried
    .flat()
    .map((step) => ({ step, value: target(afterStep(region.objective, centre, step), 0).value }))
    .filter(({ value }) => Number.isFinite(value))
    .sort((a, b) => a.value - b.value);
  return ranked.length ? [ranked[0].step, ranked[ranked.length - 1].step] : [];
}

/** Points well out in the region, along the parameters that matter most to g and along its gradient. */
function outposts(region: Region, expr: Expr, centre: Float64Array): Float64Array[] {
  const { likelihood } = region.solution;
  const target = likelihood.target(expr);
  const { factor, iterate, flats } = region.solution.maximum;
  const { gradient, hessian } = unconstrainedDerivatives(
    region.objective,
    centre,
    jacobianAt(region.objective, centre, region.held),
    target(centre, 2),
  );
  const pull = gradient.map((slope, i) => {
    const curvature = Math.abs(iterate.hessian.diagonal(i));
    const mixed =
      gradient.length > 50 ? hessian.diagonal(i) : gradient.reduce((sum, _, j) => sum + Math.abs(hessian.get(i, j)), 0);
    return factor.includes(i) ? Math.abs(slope) / Math.sqrt(curvature) + Math.abs(mixed) / curvature : 0;
  });
  // Two derivatives can both be 0, as for a cube or a comparison.
  const read = parametersIn(expr);
  const overlooked = likelihood.data.layout.coordinates.filter(
    ({ parameter, position }) =>
      read.includes(parameter) && factor.includes(position) && (!parameter.factor || !pull.some(Boolean)),
  );
  for (const { position } of overlooked) pull[position] ||= Number.MIN_VALUE;
  const axes = [...pull.keys()]
    .filter((i) => pull[i] > 0)
    .sort((a, b) => pull[b] - pull[a])
    .slice(0, MOST_AXES);
  const steps = axes.map((i) => {
    const step = factor.solve(unitVector(centre.length, i));
    return step.map((x) => x * Math.sqrt((1.5 * region.drop) / step[i]));
  });
  const swept =
    steps.length > 1 ? sweep(region, target, centre, steps, inputsOf([expr]).some(isAggregate) ? 8 : 120) : [];
  const slopes = jacobianAt(region.objective, centre);
  for (const { cause, directions } of flats)
    if (cause === "degenerate") steps.push(directions[0].map((x, i) => x && x / slopes[i]));
  return [...swept, ...steps]
    .flatMap((step) => [step, step.map((x) => -x)])
    .flatMap((step) => region.along(centre, step) ?? []);
}

/** `found` are extremes that may be only local. `logarithmic` says that the expression is the log or logit of a quantity. */
export function searchedExtent(
  region: Region,
  expr: Expr,
  part: Part,
  logarithmic: boolean,
  found: Extent,
): (Reach | undefined)[] {
  const { likelihood } = region.solution;
  const target = likelihood.target(expr);
  const { maximum, observed } = region.solution;
  const spread = (turning: Expr): number => {
    const { value, gradient } = likelihood.target(turning)(maximum.theta, 1);
    return Math.sqrt(observed.variance(gradient)) || Math.abs(value);
  };
  // A limit often lies on a corner, as the lower one of max(a, b) does. One that a mean smooths out needs no help.
  const corners = kinksIn(expr);
  const smooth = corners.length && !corners.some(variesByRow) ? smoothedKinks(expr, spread) : undefined;
  const { centre, allows } = part;
  const { value: origin, gradient } = target(centre, 1);
  const posts = outposts(region, expr, centre).filter(
    (theta) => allows?.(theta) !== false && Number.isFinite(target(theta, 0).value),
  );
  const changes = [...posts, maximum.theta]
    .map((theta) => Math.abs(target(theta, 0).value - origin))
    .filter((x) => x > 0 && x < Infinity);
  const typical = changes.sort((a, b) => a - b)[changes.length >> 1];
  const unit = typical ?? (Math.sqrt(observed.variance(gradient)) || Math.abs(origin) || 1);
  const rounded = smooth && ((width: number) => likelihood.target(smooth(width)));
  const goal: Goal = {
    target,
    rounded,
    allows,
    origin,
    unit,
    far: logarithmic ? Math.min(25 + 10 * unit, 600) : 1e10 * unit,
  };
  return [-1, 1].map((side, k) => {
    if (part.known?.[k]) return undefined;
    let best = found[k] ? { ...found[k], sure: true } : barrierLimit(region, goal, side, centre, 1);
    for (const post of posts) {
      if (best?.value === side * Infinity) break;
      // A post on the way to the best extreme so far would only lead there again.
      const value = target(post, 0).value;
      if (!(side * (value - origin) > 0) || (best?.sure && isOnTheWay(target, side, post, best.theta))) continue;
      // A heavier barrier would pull the search back to the centre.
      const other = barrierLimit(
        region,
        goal,
        side,
        post,
        0.03 * Math.min(1, Math.max(0.01, Math.abs(value - origin) / unit)),
      );
      if (other && (!best || side * (other.value - best.value) > (other.sure && !best.sure ? -1e-4 : 1e-6) * unit))
        best = other;
      // Only a function that jumps can be further out at a post than where the search from it ends.
      if (best && side * (value - best.value) > 1e-6 * unit) best = { value, theta: post, sure: false };
    }
    return best;
  });
}

/** Whether g moves steadily in the wanted direction along the straight line between two points. */
function isOnTheWay(target: Target, side: number, from: Float64Array, to: Float64Array): boolean {
  const values = [0, 0.1, 0.25, 0.5, 0.75, 1].map(
    (share) =>
      side *
      target(
        from.map((x, i) => x + share * (to[i] - x)),
        0,
      ).value,
  );
  return values.every((value, i) => i === 0 || value >= values[i - 1]);
}
