/**
 * What the variance parameters add to the limits of a function that holds coefficients too, such as a population's
 * percentile. Each one's own limits are put in the function, and the changes are combined as standard errors would be,
 * which keeps their skewness (Zou and Donner 2008).
 */

import { constant, dot, unitVector } from "@thetahat/autodiff";
import { cached } from "../../base/cached.ts";
import type { Parameter } from "../../model/parameter.ts";
import type { Target } from "../../optimise/objective.ts";
import type { AdjustedFit } from "./adjusted-fit.ts";
import { varianceCoordinates } from "./roles.ts";
import { coordinateProfile } from "./variance-profile.ts";

export class VariancePart {
  private readonly limits = new Map<string, number[]>();
  private readonly correlations: Float64Array[];

  constructor(private readonly fit: AdjustedFit) {
    const { length } = fit.atBound;
    const columns = Array.from({ length }, (_, k) => fit.factor.solve(unitVector(length, k)));
    this.correlations = columns.map((column, k) =>
      column.map((x, j) => (j === k ? 1 : x && x / Math.sqrt(column[k] * columns[j][j]))),
    );
  }

  /** Where the profile levels off, its last point stands in for the end of the range. */
  private limitsOf(k: number, critical: number): number[] {
    return cached(this.limits, `${k} ${critical}`, () => {
      const { profile, scale } = coordinateProfile(this.fit, k);
      return [-1, 1].map((side) => {
        const point = profile.limit(side, critical);
        if (!point) return Number.NaN;
        return Number.isFinite(point.value) ? scale.inverse(constant(point.value)).value : point.psi[k];
      });
    });
  }

  /** The distances below and above the function's value, for a normal critical value. `used` are its parameters. */
  halfWidths(target: Target, used: readonly Parameter[], critical: number): number[] {
    const { theta } = this.fit.centre.iterate;
    const centre = target(theta, 0).value;
    const changes = varianceCoordinates(this.fit.profile.solution.likelihood.data).map(({ parameter, position }, k) =>
      used.includes(parameter)
        ? this.limitsOf(k, critical).map((limit) => target(theta.with(position, limit), 0).value - centre)
        : [0, 0],
    );
    return [-1, 1].map((side) => {
      // Each has the sign of the parameter's own move, which is what the correlations describe.
      const moves = changes.map(([down, up]) =>
        side * up > side * down ? Math.max(0, side * up) : -Math.max(0, side * down),
      );
      return Math.sqrt(
        dot(
          moves,
          this.correlations.map((row) => dot(moves, row)),
        ),
      );
    });
  }
}
