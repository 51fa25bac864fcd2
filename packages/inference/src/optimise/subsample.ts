import { dot } from "@thetahat/autodiff";
import { maximiseWithSample } from "./corrected-sample.ts";
import { type Ascent, CONVERGENCE, isStrictMaximum, maximise } from "./maximise.ts";
import { afterStep, type Iterate, jacobianAt, type Objective, unconstrainedDerivatives } from "./objective.ts";
import type { SearchPlan } from "./search.ts";

const SUBSAMPLE = {
  leastRows: 20_000, // With fewer, a pass over them all costs less than drawing a sample.
  maxSteps: 12, // A sample that needs more is no good guide,
  fewSteps: 9, // and one that needs this many must have converged quadratically.
  hessianError: 1e-7, // The share by which a Hessian may differ from the one at the maximum itself.
  largestDecrement: 1e-7, // Keeps the last step short however constant the Hessian seems.
};

/** At least `rows` rows, and enough for each parameter; or 0 if that is too large a share to save work. */
export function sampleSize(plan: SearchPlan, rows: number, parameters: number): number {
  const size = Math.max(rows, 50 * parameters);
  return 4 * size < plan.rows ? size : 0;
}

/** How many rows of a plan that `isCostly` are explored: these few for each parameter, or all if that is over a third of them. */
export function costlySampleSize({ rows }: SearchPlan, parameters: number): number {
  const size = 25 * parameters;
  return 3 * size < rows ? size : rows;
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

const BFGS = {
  manyParameters: 30, // From this many outside a factor, a Hessian costs several gradients.
  maxSteps: 25, // More would cost as much as the Hessians that they save.
  loss: 1e-6, // A step that loses more than rounding could has failed.
};

/** A step s, the fall y of the gradient over it, and sᵀy. */
type Secant = { step: Float64Array; change: Float64Array; curvature: number };

/** The two-loop recursion, from the identity matrix: Nocedal and Wright (2006), algorithm 7.4. */
function bfgsStep(gradient: Float64Array, history: readonly Secant[]): Float64Array {
  if (!history.length) return gradient.slice();
  const { step, change, curvature } = history[history.length - 1];
  const alpha = dot(step, gradient) / curvature;
  const reduced = gradient.map((g, i) => g - alpha * change[i]);
  const inner = bfgsStep(reduced, history.slice(0, -1));
  const beta = dot(change, inner) / curvature;
  return inner.map((r, i) => r + (alpha - beta) * step[i]);
}

/**
 * Carries a sample's maximum most of the way to the whole's with gradients alone: BFGS, in the coordinates that the
 * sample's Hessian makes spherical. Newton's method then needs the costly Hessian only to confirm it. `wanted` is the Newton decrement to aim at.
 */
function quasiNewton(objective: Objective, from: Ascent, wanted: number): Float64Array {
  const { theta: start, newton, iterate } = from;
  if (!newton || start.length - iterate.hessian.lead < BFGS.manyParameters) return iterate.theta;
  const { factor } = newton;
  const history: Secant[] = [];
  let lastDecrement = 0;
  let best = { theta: start, value: -Infinity };
  let last: { step: Float64Array; gradient: Float64Array } | undefined;
  for (let theta = start, steps = 0; steps < BFGS.maxSteps; steps++) {
    const jet = objective.evaluate(theta, 1);
    if (!(jet.value >= best.value - BFGS.loss)) break;
    best = { theta, value: jet.value };
    const slopes = unconstrainedDerivatives(objective, theta, jacobianAt(objective, theta), jet).gradient;
    const gradient = factor.forward(slopes);
    if (last) {
      const change = last.gradient.map((g, i) => g - gradient[i]);
      const curvature = dot(change, last.step);
      if (curvature > 0) history.push({ step: last.step, change, curvature });
    }
    const step = bfgsStep(gradient, history);
    last = { step, gradient };
    theta = afterStep(objective, theta, factor.backward(step.slice()));
    const decrement = dot(step, gradient);
    // The step just taken leaves about the share of this decrement that this one is of the last.
    if (decrement * Math.min(1, decrement / lastDecrement) < wanted) return theta;
    lastDecrement = decrement;
  }
  return best.theta;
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
  // A sample cannot tell where the whole has a kink, and one of costly rows is evaluated less accurately.
  const hessianError = plan.smoothing || plan.isCostly ? 0 : SUBSAMPLE.hessianError;
  const from = plan.isRemote ? near.iterate.theta : quasiNewton(objective, near, 0.3 * tolerance);
  return (
    maximiseWithSample(objective, sample, near.iterate, from, { tolerance, hessianError }) ?? maximise(objective, start)
  );
}
