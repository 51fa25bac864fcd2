/** A region on which a denominator changes sign falls into parts, and g may leap from +∞ to −∞ between them. */
import { type Expr, reals } from "@thetahat/autodiff";
import type { Target } from "../../optimise/objective.ts";
import type { Quantity } from "../quantity.ts";
import { type Extent, extentOf, type Part } from "./extent.ts";
import type { Region } from "./region.ts";

const between = (a: Float64Array, b: Float64Array, share: number): Float64Array =>
  a.map((x, i) => x + share * (b[i] - x));

/** A point strictly inside the region at which the expression has the other sign than at the centre. */
function across(region: Region, denominator: Expr, centre: Float64Array): Float64Array | undefined {
  const { likelihood, observed, maximum } = region.solution;
  const target = likelihood.target(denominator);
  const { value, gradient } = target(centre, 1);
  if (!maximum.boundaries.length && value * value > 200 * region.drop * observed.variance(gradient)) return undefined;
  const known: Extent = [0, 1].map((k) => (value > 0 === (k === 1) ? { value, theta: centre } : undefined)) as Extent;
  const far = extentOf(region, denominator, reals, { centre, known })[value > 0 ? 0 : 1];
  if (!far || far.value * value >= 0) return undefined;
  const candidates = [0.3, 0.5, 0.7, 0.9, 0.97, 0.99, 0.999, 0.99999, 1].map((share) =>
    between(centre, far.theta, share),
  );
  const beyond = candidates.filter((theta) => target(theta, 0).value * value < 0 && region.slack(theta) > 0);
  return beyond[1] ?? beyond[0];
}

/** The share of the way from a to b at which a function changes sign. */
function crossing(target: Target, a: Float64Array, b: Float64Array): number {
  const sign = Math.sign(target(a, 0).value);
  let [low, high] = [0, 1];
  for (let i = 0; i < 50; i++) {
    const middle = (low + high) / 2;
    if (Math.sign(target(between(a, b, middle), 0).value) === sign) low = middle;
    else high = middle;
  }
  return low;
}

/** The parts of the region between a quantity's poles. A 0/0 that has a limit, as (e^x − 1)/x does, is no pole. */
export function partsOf(region: Region, { expr, range, denominators }: Quantity): Part[] {
  const { likelihood } = region.solution;
  const goal = likelihood.target(expr);
  const poles: Target[] = [];
  let centre = region.centre();
  // With the estimate on the pole itself, any nearby point serves as the centre of one side.
  if (denominators.length && !Number.isFinite(goal(centre, 0).value)) {
    centre =
      region.along(centre, region.solution.maximum.factor.backward(centre.map((_, i) => 0.1 / (i + 1)))) ?? centre;
  }
  const parts: Part[] = [{ centre }];
  for (const denominator of denominators) {
    const other = across(region, denominator, centre);
    if (!other) continue;
    const target = likelihood.target(denominator);
    const share = crossing(target, centre, other);
    const sides = [0, 1].map((end): Extent => {
      const [near, nearer] = [1e-3, 1e-7].map((distance) => between(centre, other, share + distance * (end - share)));
      const [from, a, b] = [end ? other : centre, near, nearer].map((theta) => goal(theta, 0).value);
      const k = b > from ? 1 : 0;
      const limit = k ? range.hi : range.lo;
      const escapes = b === limit || Math.abs(b - from) > 100 * Math.abs(a - from);
      return [0, 1].map((i) => (escapes && i === k ? { value: limit, theta: nearer } : undefined)) as Extent;
    });
    if (!sides.flat().some(Boolean)) continue;
    poles.push(target);
    parts[0].known = [0, 1].map((k) => parts[0].known?.[k] ?? sides[0][k]) as Extent;
    if (!Number.isNaN(goal(other, 0).value)) parts.push({ centre: other, known: sides[1] });
  }
  if (!poles.length) return parts;
  const signsAt = (theta: Float64Array): string => poles.map((pole) => Math.sign(pole(theta, 0).value)).join();
  return parts.map((part) => {
    const signs = signsAt(part.centre);
    return { ...part, allows: (theta) => signsAt(theta) === signs };
  });
}
