import { cached } from "../../base/cached.ts";
import { observedCovariance } from "../../likelihood/covariance/covariance.ts";
import type { Solution } from "../../likelihood/solution.ts";
import { bisect } from "../../numerics/roots.ts";
import { heldFor, insidePoint, PIVOT, redundantParameters, withHeld } from "../../optimise/diagnose/maximum.ts";
import { type Ascent, maximise } from "../../optimise/maximise.ts";
import { afterStep, informationFactor, iterateAt, type Objective, stepBetween } from "../../optimise/objective.ts";

/** A point of a region where a function is at its highest or lowest. */
export interface Extreme {
  value: number;
  theta: Float64Array;
  /** Set if the search stalled, so that the function may go further. */
  stalled?: boolean;
}

/** The point a share of the way from a to b. */
export const between = (a: Float64Array, b: Float64Array, share: number): Float64Array =>
  a.map((x, i) => x + share * (b[i] - x));

/** The smoothing of kinks is narrowed until it changes the objective by only this share of the drop, or is near rounding. */
const SMOOTHING = { firstWidth: 0.1, leastWidth: 1e-6, change: 0.05 };
/** The share of the drop that a point must be above the cut by, and the share of a step at which shortening it ends. */
const INSIDE = {
  start: { slack: 0.1, leastShare: 1e-3 }, // Clear of the barrier at the cut. A shorter step would only repeat the centre.
  offBoundary: { slack: 0.5, leastShare: 1e-9 }, // A centre leaves room on each side, and need only be off the bound
  offKink: { slack: 0.7, leastShare: 1e-8 }, // or off the edge.
};

const approaches = new WeakMap<Solution, Ascent["path"] | undefined>();
/** Two ascents to one supremum end this close. */
const SAME_HEIGHT = 1e-4;

/** The ascent that won the search may have begun near infinity, so that from the first start is preferred if it leads the same way. */
function approachOf({ maximum, likelihood }: Solution): Ascent["path"] | undefined {
  const own = maximum.flats.find((flat) => flat.approach)?.approach;
  const first = own && !likelihood.latent ? maximise(likelihood.objective, likelihood.search.start(0)) : undefined;
  const isSameWay = first?.theta.every((x, i) => !maximum.held[i] || x * maximum.theta[i] >= 0);
  return first && isSameWay && Math.abs(first.value - maximum.value) < SAME_HEIGHT ? first.path : own;
}

/** A solution whose searches start from another point, and measure by the curvature there. Its maximum keeps its height. */
export function centredAt(solution: Solution, theta: Float64Array): Solution | undefined {
  const { objective } = solution.likelihood;
  const iterate = iterateAt(objective, theta);
  if (!iterate) return undefined;
  const held = new Uint8Array(theta.length);
  const maximum = { ...solution.maximum, theta, iterate, factor: informationFactor(iterate), held, flats: [] };
  return { ...solution, maximum, observed: observedCovariance(objective, maximum) };
}

/** The values of θ whose objective is within `drop` of the maximum. */
export class Region {
  readonly objective: Objective;
  readonly cut: number;
  /** One parameter for each direction that the data do not determine. Those on a boundary are free to leave it. */
  readonly held: Uint8Array;
  /** Those that `holding` has added. */
  private readonly fixed: readonly number[] = [];
  private width: number | undefined;

  constructor(
    readonly solution: Solution,
    readonly drop: number,
    /** If set, divergent parameters are free to come back along this path by which they went, and aliased ones to follow. */
    readonly approach?: Ascent["path"],
  ) {
    const { likelihood, maximum } = solution;
    this.cut = maximum.value - drop;
    this.objective = likelihood.objective;
    // Aliasing along a straight line need not follow.
    this.held = heldFor(maximum, (cause, { pinned }) =>
      approach ? cause === "unbounded" || (cause === "aliased" && !!pinned) : cause !== "degenerate",
    );
  }

  /** The same region with its divergent parameters free, if it has any. */
  released(): Region | undefined {
    const approach = cached(approaches, this.solution, () => approachOf(this.solution));
    return approach && new Region(this.solution, this.drop, approach);
  }

  /**
   * A rate has no effect while its amplitude is on a bound of 0, but it has one in the rest of the region. This is the region
   * with such parameters free, if there are any. The ascent may have left them far out, so they go back to their starts.
   */
  withAliasedFree(): Region | undefined {
    const { solution, drop } = this;
    const { maximum, likelihood } = solution;
    const isAliased = heldFor(maximum, (cause, { pinned }) => cause === "aliased" && !pinned);
    if (!maximum.boundaries.length || !isAliased.includes(1)) return undefined;
    const start = likelihood.search.start(0);
    const theta = maximum.theta.map((x, i) => (isAliased[i] ? start[i] : x));
    const isAsHigh = Math.abs(this.slack(theta) - drop) < SAME_HEIGHT;
    const restarted = isAsHigh ? { ...solution, maximum: { ...maximum, theta } } : solution;
    const centre = new Region(restarted, drop).centre();
    return new Region(restarted, drop, [{ theta: centre, value: this.objective.evaluate(centre, 0).value }]);
  }

  /** The same region with one more parameter held wherever a point has it. That may settle a direction that was aliased. */
  holding(position: number): Region {
    const { maximum } = this.solution;
    const isRedundant = redundantParameters(maximum);
    const fixed = [...this.fixed, position];
    const needed = withHeld(
      this.held.map((flag, i) => flag & ~isRedundant[i]),
      fixed,
    );
    const whole =
      isRedundant.includes(1) && iterateAt(this.objective, maximum.iterate.theta, needed, maximum.iterate.jet);
    const { weak } = whole ? informationFactor(whole, needed, PIVOT.linear) : { weak: undefined };
    const held = weak ? withHeld(needed, weak) : withHeld(this.held, [position]);
    return Object.assign(new Region(this.solution, this.drop, this.approach), { held, fixed });
  }

  /** The objective for a barrier of weight μ. Kinks are smoothed by too little to move the region far. */
  smoothed(mu: number): Objective {
    const { smoothed } = this.solution.maximum;
    if (!smoothed) return this.objective;
    if (this.width === undefined) {
      const theta = this.centre();
      const { value } = this.objective.evaluate(theta, 0);
      const changeAt = (width: number): number => Math.abs(smoothed(width).evaluate(theta, 0).value - value);
      this.width = SMOOTHING.firstWidth;
      while (this.width > SMOOTHING.leastWidth && changeAt(this.width) > SMOOTHING.change * this.drop) this.width /= 4;
    }
    return smoothed(this.width * mu);
  }

  /** Twice the fall from the maximum to that value of the objective. */
  deviance(value: number): number {
    return 2 * Math.max(0, this.solution.maximum.value - value);
  }

  /** How far above the cut a point is. */
  slack(theta: Float64Array): number {
    return this.objective.evaluate(theta, 0).value - this.cut;
  }

  /** The maximum, or if it is on a boundary, a point near it that is strictly inside. */
  centre(): Float64Array {
    if (this.approach) return this.entry(this.approach);
    const { maximum } = this.solution;
    const { smoothed, theta, iterate, boundaries } = maximum;
    // The maximum may be on an edge, so the smoothed objective's stands in.
    if (smoothed) return this.along(theta, stepBetween(this.objective, theta, iterate.theta), INSIDE.offKink) ?? theta;
    const { slack, leastShare } = INSIDE.offBoundary;
    let share = 1;
    while (boundaries.length && share > leastShare && !(this.slack(insidePoint(maximum, share)) > slack * this.drop))
      share /= 4;
    return insidePoint(maximum, share);
  }

  /** Where a path first comes well inside. The likelihood still has a slope there, which it lacks near infinity. */
  private entry(path: Ascent["path"]): Float64Array {
    const least = INSIDE.offBoundary.slack * this.drop;
    const first = path.findIndex(({ value }) => value - this.cut > least);
    if (first <= 0) return path.at(first)?.theta as Float64Array;
    const from = path[first - 1].theta;
    const step = stepBetween(this.objective, from, path[first].theta);
    const pointAt = (share: number): Float64Array => afterStep(this.objective, from, step, share);
    return pointAt(bisect((share) => this.slack(pointAt(share)) > least, [0, 1], INSIDE.start.leastShare)[1]);
  }

  /** The point that a step leads to, shortened until that is well inside. */
  along(from: Float64Array, step: Float64Array, { slack, leastShare } = INSIDE.start): Float64Array | undefined {
    for (let share = 1; share > leastShare; share *= 0.6) {
      const theta = afterStep(this.objective, from, step, share);
      if (this.slack(theta) > slack * this.drop) return theta;
    }
    return undefined;
  }
}
