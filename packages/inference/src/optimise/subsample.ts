import { type Ascent, CONVERGENCE, isStrictMaximum, maximise } from "./maximise.ts";
import type { Iterate, Objective } from "./objective.ts";
import { quasiNewton } from "./quasi-newton.ts";
import type { SearchPlan } from "./search.ts";

const SUBSAMPLE = {
  leastRows: 20_000, // With fewer, a pass over them all costs less than drawing a sample.
  maxSteps: 12, // A sample that needs more is no good guide,
  fewSteps: 9, // and one that needs this many must have converged quadratically.
  hessianError: 1e-7, // The share by which a Hessian may differ from the one at the maximum itself.
  largestDecrement: 1e-7, // Keeps the last step short however constant the Hessian seems.
  constantDecrement: 1e-13, // A sufficient decrement above this shows a curvature that hardly changes.
};

/** At least `rows` rows, and enough for each parameter; or 0 if that is too large a share to save work. */
export function sampleSize(plan: SearchPlan, rows: number, parameters: number): number {
  const size = Math.max(rows, 50 * parameters);
  return 4 * size < plan.rows ? size : 0;
}

/**
 * The Newton decrement below which the last step cannot change the Hessian, from how it changed over the sample's last step.
 * With a million rows that is far above the usual tolerance, and saves a pass.
 */
function sufficientDecrement([before, after]: readonly Iterate[]): number {
  if (!after) return 0;
  const changes = after.theta.map((_, i) => Math.abs(after.hessian.diagonal(i) / before.hessian.diagonal(i) - 1));
  const change = changes.reduce((most, one) => Math.max(most, one), 0);
  const distance = Math.sqrt(2 * Math.abs(after.value - before.value));
  return Math.min(SUBSAMPLE.largestDecrement, ((SUBSAMPLE.hessianError * distance) / change) ** 2) || 0;
}

/** Maximises on all the rows, by way of a sixteenth of them where that saves passes. */
export function maximiseViaSubsample(objective: Objective, plan: SearchPlan, start: Float64Array): Ascent | undefined {
  const size = plan.rows >= SUBSAMPLE.leastRows && sampleSize(plan, plan.rows / 16, start.length);
  const sample = size ? plan.subsample?.(size) : undefined;
  const visited: Iterate[] = [];
  const onIterate = (iterate: Iterate): number => visited.push(iterate);
  const near = sample && maximise(sample, start, { maxSteps: SUBSAMPLE.maxSteps, onIterate, tolerance: start.length });
  // A sample can be separated where the whole is not; its decrement then falls slowly, and its end is a bad start.
  const isGuide = near && isStrictMaximum(near) && (near.quadratic || near.path.length < SUBSAMPLE.fewSteps);
  if (!isGuide) return maximise(objective, start);
  const tolerance = Math.max(sufficientDecrement(visited.slice(-2)), CONVERGENCE.decrement);
  const ascent = maximise(objective, quasiNewton(objective, near, 0.3 * tolerance), { tolerance });
  // A first step that is already short enough shows a constant curvature as well as two steps could.
  const isConstant =
    ascent?.status === "converged" && ascent.path.length === 1 && tolerance > SUBSAMPLE.constantDecrement;
  return isConstant ? { ...ascent, quadratic: true } : (ascent ?? maximise(objective, start));
}
