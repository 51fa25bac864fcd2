import { Jet } from "@thetahat/autodiff";
import { maximise } from "../../optimise/maximise.ts";
import type { Objective, Target } from "../../optimise/objective.ts";
import type { Region } from "./region.ts";

/** g(θ) = value. `unit` is about g's standard error. */
export interface Constraint {
  target: Target;
  value: number;
  unit: number;
}

export interface ConstrainedMaximum {
  theta: Float64Array;
  value: number;
  /** The λ of ∇ℓ = Σ λ∇g, which is the slope of the profile. */
  multipliers: number[];
}

/** The maximum among the points that meet the constraints, by an augmented Lagrangian. `undefined` if none is found. */
export function constrainedMaximum(
  { objective, held, solution }: Pick<Region, "objective" | "held" | "solution">,
  constraints: readonly Constraint[],
  from: Pick<ConstrainedMaximum, "theta"> & Partial<ConstrainedMaximum>,
): ConstrainedMaximum | undefined {
  const multipliers = constraints.map((_, k) => from.multipliers?.[k] ?? 0);
  let stiffness = 100;
  const penalised: Objective = {
    ...objective,
    evaluate(theta, order) {
      const sum = new Jet(solution.likelihood.data.layout, order);
      const fit = objective.evaluate(theta, order);
      sum.value = fit.value;
      if (order > 0) sum.addSlope(fit, 1);
      constraints.forEach(({ target, value, unit }, k) => {
        const jet = target(theta, order);
        const [miss, weight] = [jet.value - value, stiffness / unit ** 2];
        sum.value -= miss * (multipliers[k] + 0.5 * weight * miss);
        if (order > 0) sum.addSlope(jet, -multipliers[k] - weight * miss);
        if (order > 1) sum.addCurvature(jet, jet, -weight / 2);
      });
      return sum;
    },
  };
  for (let round = 0, theta = from.theta; round < 8; round++, stiffness = Math.min(100 * stiffness, 1e8)) {
    const ascent = maximise(penalised, theta, { held, tolerance: 1e-12, maxSteps: 100 });
    if (!ascent) return undefined;
    theta = ascent.theta;
    const misses = constraints.map(({ target, value, unit }) => (target(theta, 0).value - value) / unit);
    for (const [k, miss] of misses.entries()) multipliers[k] += (stiffness * miss) / constraints[k].unit;
    // The penalised value is off by only the square of the miss.
    if (misses.every((miss) => stiffness * miss * miss < 1e-9))
      return ascent.status === "converged" ? { theta, value: ascent.value, multipliers } : undefined;
  }
  return undefined;
}
