import { type Ascent, maximise } from "../../optimise/maximise.ts";
import type { Target } from "../../optimise/objective.ts";
import { type Summand, sumOfTargets } from "../../optimise/sum-of-targets.ts";
import type { Region } from "./region.ts";

/** g(θ) = value. `unit` is about g's standard error. */
export interface Constraint {
  target: Target;
  value: number;
  unit: number;
}

export interface ConstrainedMaximum extends Pick<Ascent, "theta" | "value"> {
  /** The λ of ∇ℓ = Σ λ∇g, which is the slope of the profile. */
  multipliers: number[];
}

/** The penalty in each round, per squared unit. Past 1e8, rounding would hide the likelihood's own curvature. */
const PENALTIES = [1e2, 1e4, 1e6, 1e8, 1e8, 1e8, 1e8, 1e8];
/** Of penalty · residual², which bounds the error in the maximum's value. */
const TOLERANCE = 1e-9;

/** The maximum under constraints, by an augmented Lagrangian. It is slower than Newton's method, but needs no near start. */
export function constrainedMaximum(
  { objective, held, solution }: Pick<Region, "objective" | "held" | "solution">,
  constraints: readonly Constraint[],
  from: { theta: Float64Array; multipliers?: number[] },
): ConstrainedMaximum | undefined {
  const multipliers = constraints.map((_, k) => from.multipliers?.[k] ?? 0);
  let { theta } = from;
  for (const penalty of PENALTIES) {
    const terms = constraints.map(({ target, value, unit }, k): Summand => {
      const [lambda, weight] = [multipliers[k], penalty / unit ** 2];
      const slope = (g: number): number => -lambda - weight * (g - value);
      return [target, (g) => [(value - g) * (lambda + 0.5 * weight * (g - value)), slope(g), -weight]];
    });
    const evaluate = sumOfTargets(solution.likelihood.data.layout, [[objective.evaluate, 1], ...terms]);
    const ascent = maximise({ ...objective, evaluate }, theta, { held, tolerance: 1e-12, maxSteps: 100 });
    if (!ascent) return undefined;
    theta = ascent.theta;
    const residuals = constraints.map(({ target, value, unit }) => (target(theta, 0).value - value) / unit);
    for (const [k, residual] of residuals.entries()) multipliers[k] += (penalty * residual) / constraints[k].unit;
    if (residuals.every((residual) => penalty * residual * residual < TOLERANCE))
      return ascent.status === "converged" ? { theta, value: ascent.value, multipliers } : undefined;
  }
  return undefined;
}
