/** A region on which a denominator changes sign falls into parts, and g may jump from +∞ to −∞ between them. */
import { type Expr, reals } from "@thetahat/autodiff";
import { transitionsIn } from "../../model/multimodal.ts";
import { parametersIn } from "../../model/structure.ts";
import { bisect } from "../../numerics/roots.ts";
import type { Target } from "../../optimise/objective.ts";
import type { Quantity } from "../quantity.ts";
import { type Extent, extentOf, type Part } from "./extent.ts";
import { between, type Region } from "./region.ts";

/** A denominator keeps its sign if 0 is this many times as far from the estimate as its delta limit is. */
const SAFE_HALF_WIDTHS = 10;
/** At these two distances from a pole, g changes by more than the factor. At a 0/0 with a limit it hardly changes. */
const POLE_TEST = { distances: [1e-3, 1e-7], growth: 100 };

/** A test of whether each function has the sign that it has at `centre`. */
function sameSignsAs(centre: Float64Array, targets: readonly Target[]): (theta: Float64Array) => boolean {
  const signs = targets.map((target) => Math.sign(target(centre, 0).value));
  return (theta) => targets.every((target, i) => signs[i] * target(theta, 0).value > 0);
}

/** A point strictly inside the region at which the expression has the other sign than at the centre. */
function oppositePoint(region: Region, denominator: Expr, centre: Float64Array): Float64Array | undefined {
  const { likelihood, observed, maximum } = region.solution;
  const target = likelihood.target(denominator);
  const { value, gradient } = target(centre, 1);
  const halfWidth = Math.sqrt(2 * region.drop * observed.variance(gradient));
  const isRemote = !maximum.boundaries.length && !region.approach && Math.abs(value) > SAFE_HALF_WIDTHS * halfWidth;
  // The place of a step may range far beyond its delta limits.
  const places = transitionsIn(likelihood.data.model).map(({ location }) => location);
  if (isRemote && !parametersIn(denominator).some((parameter) => places.includes(parameter))) return undefined;
  const known = [value <= 0, value > 0].map((isAway) => (isAway ? { value, theta: centre } : undefined));
  const far = extentOf(region, denominator, reals, { centre, known })[value > 0 ? 0 : 1];
  if (!far || far.value * value >= 0) return undefined;
  const shares = [0.3, 0.5, 0.7, 0.9, 0.97, 0.99, 0.999, 0.99999, 1];
  const candidates = shares.map((share) => between(centre, far.theta, share));
  const beyond = candidates.filter((theta) => target(theta, 0).value * value < 0 && region.slack(theta) > 0);
  return beyond[1] ?? beyond[0];
}

/** The parts of the region between a quantity's poles. A 0/0 that has a limit, as (e^x − 1)/x does, is no pole. */
export function partsOf(region: Region, { expr, range, denominators }: Quantity): Part[] {
  const { likelihood, maximum } = region.solution;
  const goal = likelihood.target(expr);
  const poles: Target[] = [];
  let centre = region.centre();
  // With the estimate on the pole itself, any nearby point serves as the centre of one side.
  if (denominators.length && !Number.isFinite(goal(centre, 0).value))
    centre = region.along(centre, maximum.factor.backward(centre.map((_, i) => 0.1 / (i + 1)))) ?? centre;
  const parts: Part[] = [{ centre }];
  for (const denominator of denominators) {
    const other = oppositePoint(region, denominator, centre);
    if (!other) continue;
    const target = likelihood.target(denominator);
    const isOnThisSide = sameSignsAs(centre, [target]);
    const pointAt = (share: number): Float64Array => between(centre, other, share);
    const [pole] = bisect((share) => !isOnThisSide(pointAt(share)), [0, 1], 1e-15);
    const sides = [0, 1].map((end): Extent => {
      const [near, nearer] = POLE_TEST.distances.map((distance) => pointAt(pole + distance * (end - pole)));
      const [from, a, b] = [end ? other : centre, near, nearer].map((theta) => goal(theta, 0).value);
      const k = b > from ? 1 : 0;
      const limit = k ? range.hi : range.lo;
      const diverges = b === limit || Math.abs(b - from) > POLE_TEST.growth * Math.abs(a - from);
      return [0, 1].map((i) => (diverges && i === k ? { value: limit, theta: nearer } : undefined));
    });
    if (!sides.flat().some(Boolean)) continue;
    poles.push(target);
    parts[0].known = [0, 1].map((k) => parts[0].known?.[k] ?? sides[0][k]);
    if (!Number.isNaN(goal(other, 0).value)) parts.push({ centre: other, known: sides[1] });
  }
  return poles.length ? parts.map((part) => ({ ...part, allows: sameSignsAs(part.centre, poles) })) : parts;
}
