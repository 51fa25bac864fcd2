import { HUGE, isStrictMaximum, maximise } from "../maximise.ts";
import { type Iterate, informationFactor, isBounded, type Objective, valueNoise } from "../objective.ts";
import { type Boundary, type Maximum, withHeld } from "./maximum.ts";

/** With θ on those bounds; or else a higher point inside the range, which the ascent had missed. */
type BoundaryFindings = Pick<Maximum, "boundaries" | "theta"> | Float64Array;

/** Changes in the objective as one parameter moves between its bound and the inside of its range. */
const BOUNDARY = {
  noise: 1e-8, // What the ascent may have left ungained.
  equal: 1e-6, // A smaller change is none.
  fall: 1e-3, // A fall of this much shows that the parameter matters.
  slightFall: 0.2, // `inside` is no lower than this: well within any interval.
};
/** Where the objective is 0/0 on the bound itself, a point at this share of the distance stands in. */
const NEARLY_ON = 1e-8;

/** Less curvature than this in the log of its distance from a bound puts a parameter on that bound, or next to it. */
const LEAST_CURVATURE = 1e-3;

/** An ascent that starts there can converge like one to an ordinary maximum. */
export const isNextToBound = (objective: Objective, { jacobian, hessian }: Iterate): boolean =>
  jacobian.some((slope, i) => slope !== 0 && isBounded(objective, i) && -hessian.diagonal(i) < LEAST_CURVATURE);

/** Finds which of the suspects have been converging on a bound, as opposed to not mattering at all. */
export function findBoundaries(objective: Objective, iterate: Iterate, suspects: readonly number[]): BoundaryFindings {
  const { lower, upper } = objective;
  const theta = iterate.theta.slice();
  const tolerance = BOUNDARY.noise + 10 * valueNoise(iterate);
  const gainAt = (position: number, x: number): number =>
    objective.evaluate(theta.with(position, x), 0).value - iterate.value;
  const boundaries: Boundary[] = [];
  for (const position of suspects.filter((i) => isBounded(objective, i))) {
    const x = theta[position];
    const [bound, inwards] = x - lower[position] <= upper[position] - x ? [lower[position], 1] : [upper[position], -1];
    const isAsHigh = (at: number): boolean => Math.abs(gainAt(position, at)) <= BOUNDARY.equal + tolerance;
    const onBound = [bound, bound + NEARLY_ON * (x - bound)].find(isAsHigh);
    if (onBound === undefined) continue;
    const farthest = Math.min((upper[position] - lower[position]) / 2, HUGE);
    let inside = x;
    // It starts no nearer than the last digit of the bound.
    let distance = Math.max(Math.abs(x - bound), 1 / HUGE, Math.abs(bound) / 10 ** 15);
    while (distance < farthest) {
      distance = Math.min(distance * 10, farthest);
      const at = bound + inwards * distance;
      const gain = gainAt(position, at);
      if (gain > BOUNDARY.equal + tolerance) return theta.with(position, at);
      if (gain > -BOUNDARY.slightFall) inside = at;
      // Between two bounds, even a slight fall over the whole way shows that the parameter matters.
      const isLast = distance === farthest && farthest < HUGE;
      if (!(gain > (isLast ? -100 * tolerance : -BOUNDARY.fall - tolerance))) {
        boundaries.push({ position, bound, inside });
        theta[position] = onBound;
        break;
      }
    }
  }
  return { boundaries, theta };
}

/** A parameter within this share of a bound has only a few digits of its distance left. */
const LAST_DIGITS = 1e4 * Number.EPSILON;

/** An ascent that is still rising towards a bound ends where that distance runs out of digits, as for a correlation of 1. */
export function roundedToBound(objective: Objective, maximum: Maximum): Maximum | undefined {
  const { lower, upper } = objective;
  const { theta } = maximum.iterate;
  const boundaries: Boundary[] = [];
  for (let position = 0; position < theta.length; position++) {
    const x = theta[position];
    const bound = x - lower[position] < upper[position] - x ? lower[position] : upper[position];
    if (!maximum.held[position] && Math.abs(x - bound) < LAST_DIGITS * Math.abs(x))
      boundaries.push({ position, bound, inside: bound + 10 * (x - bound) });
  }
  if (!boundaries.length) return undefined;
  const held = withHeld(
    maximum.held,
    boundaries.map(({ position }) => position),
  );
  const rest = maximise(objective, theta, { held });
  if (!rest || !isStrictMaximum(rest)) return undefined;
  const { iterate } = rest;
  return {
    ...maximum,
    theta: rest.theta,
    value: rest.value,
    iterate,
    held,
    factor: informationFactor(iterate, held),
    boundaries,
  };
}
