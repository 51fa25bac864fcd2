import { type Iterate, isBounded, type Objective, valueNoise } from "../objective.ts";
import type { Boundary } from "./maximum.ts";

export interface BoundaryFindings {
  boundaries: Boundary[];
  /** θ with those parameters on their bounds; or, with `higher`, a better point inside that the ascent had missed. */
  theta: Float64Array;
  higher: boolean;
}

/** Finds which of the suspects have been converging on a bound, as opposed to not mattering at all. */
export function findBoundaries(objective: Objective, iterate: Iterate, suspects: readonly number[]): BoundaryFindings {
  const { lower, upper } = objective;
  const theta = iterate.theta.slice();
  const tolerance = 1e-8 + 10 * valueNoise(iterate);
  const gainAt = (position: number, x: number): number =>
    objective.evaluate(theta.with(position, x), 0).value - iterate.value;
  const boundaries: Boundary[] = [];
  for (const position of suspects.filter((i) => isBounded(objective, i))) {
    const x = theta[position];
    const [bound, inwards] = x - lower[position] <= upper[position] - x ? [lower[position], 1] : [upper[position], -1];
    // Where the objective is 0/0 on the bound itself, a point much nearer to it stands in.
    const onBound = [bound, bound + 1e-8 * (x - bound)].find(
      (at) => Math.abs(gainAt(position, at)) <= 1e-6 + tolerance,
    );
    if (onBound === undefined) continue;
    const farthest = Math.min((upper[position] - lower[position]) / 2, 1e100);
    let inside = x;
    for (let distance = Math.max(Math.abs(x - bound), 1e-100, Math.abs(bound) * 1e-15); distance < farthest; ) {
      distance = Math.min(distance * 10, farthest);
      const at = bound + inwards * distance;
      const gain = gainAt(position, at);
      if (gain > 1e-6 + tolerance) return { boundaries: [], theta: theta.with(position, at), higher: true };
      if (gain > -0.2) inside = at;
      // Between two bounds, even a slight fall over the whole way shows that the parameter matters.
      const isLast = distance === farthest && farthest < 1e100;
      if (!(gain > (isLast ? -100 * tolerance : -1e-3 - tolerance))) {
        boundaries.push({ position, bound, inside });
        theta[position] = onBound;
        break;
      }
    }
  }
  return { boundaries, theta, higher: false };
}
