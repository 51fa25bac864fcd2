import type { Solution } from "../../likelihood/solution.ts";
import { insidePoint } from "../../optimise/diagnose/maximum.ts";
import { afterStep, type Objective, stepBetween } from "../../optimise/objective.ts";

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

/** The values of θ whose objective is within `drop` of the maximum. */
export class Region {
  readonly objective: Objective;
  readonly cut: number;
  /** One parameter for each direction that the data do not determine. Those on a boundary are free to leave it. */
  readonly held: Uint8Array;
  private width: number | undefined;

  constructor(
    readonly solution: Solution,
    readonly drop: number,
  ) {
    const { likelihood, maximum } = solution;
    this.cut = maximum.value - drop;
    this.objective = likelihood.objective;
    const undetermined = maximum.flats
      .filter(({ cause }) => cause !== "degenerate")
      .flatMap(({ directions }) => directions);
    this.held = maximum.held.map((held, i) => +(held && undetermined.some((direction) => direction[i] !== 0)));
  }

  /** The objective for a barrier of weight μ. Kinks are smoothed by too little to move the region far. */
  smoothed(mu: number): Objective {
    const { smoothed } = this.solution.maximum;
    if (!smoothed) return this.objective;
    if (this.width === undefined) {
      const theta = this.centre();
      const { value } = this.objective.evaluate(theta, 0);
      this.width = 0.1;
      while (this.width > 1e-6 && Math.abs(smoothed(this.width).evaluate(theta, 0).value - value) > 0.05 * this.drop)
        this.width /= 4;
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
    const { maximum } = this.solution;
    const { smoothed, theta, iterate, boundaries } = maximum;
    // The maximum may be on an edge, so the smoothed objective's stands in.
    if (smoothed) return this.along(theta, stepBetween(this.objective, theta, iterate.theta), 0.7, 1e-8) ?? theta;
    let share = 1;
    while (boundaries.length && share > 1e-9 && !(this.slack(insidePoint(maximum, share)) > 0.5 * this.drop))
      share /= 4;
    return insidePoint(maximum, share);
  }

  /** The point that a step leads to, shortened until that is well inside. */
  along(from: Float64Array, step: Float64Array, leastSlack = 0.1, leastShare = 1e-3): Float64Array | undefined {
    for (let share = 1; share > leastShare; share *= 0.6) {
      const theta = afterStep(this.objective, from, step, share);
      if (this.slack(theta) > leastSlack * this.drop) return theta;
    }
    return undefined;
  }
}
