import { interpolate, type Knot } from "./interpolate.ts";
import { bisect } from "./roots.ts";

/** As a share of the knots' span: far below the error of interpolation. */
const QUANTILE_TOLERANCE = 2 ** -42;

/** Gauss–Legendre points on (0, 1), with their weights. */
const RULE = [-1, 1].flatMap((side) =>
  [-1, 1].map((which) => ({
    at: 0.5 + (side * Math.sqrt(3 / 7 + (which * 2 * Math.sqrt(1.2)) / 7)) / 2,
    weight: (18 - which * Math.sqrt(30)) / 72,
  })),
);

/**
 * The polynomial through the `count` knots that are nearest to the gap after knot i. It is capped, since a sharp fall
 * in a tail makes it oscillate, and the exponential of an overshoot would outweigh all the rest.
 */
export function curveOver(knots: readonly Knot[], i: number, count: number): (x: number) => number {
  const from = Math.max(0, Math.min(i + 1 - count / 2, knots.length - count));
  const near = knots.slice(from, from + count);
  const cap = Math.max(knots[i].y, knots[i + 1].y) + 1;
  return (x) => Math.min(interpolate(near, x), cap);
}

/** A distribution whose log density is known, up to a constant, at knots in rising order. */
export class Density {
  private readonly logMode: number;
  /** The mass of each gap between knots. */
  private readonly masses: number[];
  private readonly total: number;

  /** `beyond` is the probability before the first knot, and after the last. */
  constructor(
    private readonly knots: readonly Knot[],
    private readonly beyond: readonly number[],
  ) {
    this.logMode = Math.max(...knots.map(({ y }) => y));
    this.masses = knots.slice(1).map(({ x }, i) => this.mass(i, knots[i].x, x));
    this.total = this.masses.reduce((sum, mass) => sum + mass, 0) / (1 - beyond[0] - beyond[1]);
  }

  /** The density at a point whose log density was given as y. */
  normalised(y: number): number {
    return Math.exp(y - this.logMode) / this.total;
  }

  private mass(i: number, from: number, to: number): number {
    const curve = curveOver(this.knots, i, 6);
    const panels = Math.min(16, 1 + Math.floor(Math.abs(this.knots[i + 1].y - this.knots[i].y) / 2));
    const width = (to - from) / panels;
    let sum = 0;
    for (let k = 0; k < panels; k++)
      for (const { at, weight } of RULE) sum += weight * Math.exp(curve(from + (k + at) * width) - this.logMode);
    return sum * width;
  }

  /** P(X < x) for side −1, and P(X > x) for side 1. Each is summed from its own end, so a small one keeps its digits. */
  tail(x: number, side: number): number {
    let sum = 0;
    this.masses.forEach((mass, i) => {
      const [from, to] = [this.knots[i].x, this.knots[i + 1].x];
      if (from < x && x < to) sum += side < 0 ? this.mass(i, from, x) : this.mass(i, x, to);
      else if (side < 0 ? to <= x : from >= x) sum += mass;
    });
    return Math.min(1, sum / this.total + this.beyond[side < 0 ? 0 : 1]);
  }

  /** The x at which that tail has the given probability. */
  quantile(probability: number, side: number): number {
    const [first, last] = [this.knots[0].x, this.knots[this.masses.length].x];
    const isPast = (x: number): boolean => side * (this.tail(x, side) - probability) <= 0;
    const [lo, hi] = bisect(isPast, [first, last], QUANTILE_TOLERANCE * (last - first));
    return (lo + hi) / 2;
  }
}
