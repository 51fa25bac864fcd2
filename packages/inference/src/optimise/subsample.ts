import { approach } from "./approach.ts";
import { type Ascent, maximise } from "./maximise.ts";
import type { Iterate, Objective } from "./objective.ts";
import type { SearchPlan } from "./search.ts";

/** The share by which a Hessian may differ from the one at the maximum itself. */
const HESSIAN_ERROR = 1e-7;

/**
 * The Newton decrement below which the last step cannot change the Hessian, from how it changed over the sample's last step.
 * With a million rows that is far above the usual tolerance, and saves a pass.
 */
function harmlessDecrement([before, after]: readonly Iterate[]): number {
  if (!after) return 0;
  const change = after.theta.reduce(
    (most, _, i) => Math.max(most, Math.abs(after.hessian.diagonal(i) / before.hessian.diagonal(i) - 1)),
    0,
  );
  const distance = Math.sqrt(2 * Math.abs(after.value - before.value));
  return Math.min(1e-7, ((HESSIAN_ERROR * distance) / change) ** 2) || 0;
}

/** Climbs on all the rows, by way of a sixteenth of them where that saves passes. */
export function maximiseViaSubsample(objective: Objective, plan: SearchPlan, start: Float64Array): Ascent | undefined {
  const { rows } = plan;
  const sampleRows = Math.max(rows / 16, 50 * start.length);
  const sample = rows >= 20_000 && sampleRows <= rows / 4 ? plan.subsample?.(sampleRows) : undefined;
  const visited: Iterate[] = [];
  const near =
    sample &&
    maximise(sample, start, { maxSteps: 12, onIterate: (iterate) => visited.push(iterate), tolerance: start.length });
  // A sample can be separated where the whole is not; its decrement then falls slowly, and its end is a bad start.
  const warm =
    near?.status === "converged" && near.newton && !near.newton.damped && (near.quadratic || near.path.length < 9);
  if (!sample || !warm) return maximise(objective, start);
  const tolerance = Math.max(harmlessDecrement(visited.slice(-2)), 1e-16);
  const ascent = maximise(objective, approach(objective, near, 0.3 * tolerance), { tolerance });
  // A first step that is already harmless shows a steady curvature as well as two steps could.
  const isSteady = ascent?.status === "converged" && ascent.path.length === 1 && tolerance > 1e-13;
  return isSteady ? { ...ascent, quadratic: true } : (ascent ?? maximise(objective, start));
}
