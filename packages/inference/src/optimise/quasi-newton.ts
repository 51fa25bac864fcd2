import { dot } from "@thetahat/autodiff";
import type { Ascent } from "./maximise.ts";
import { afterStep, jacobianAt, type Objective, unconstrainedDerivatives } from "./objective.ts";

const BFGS = {
  manyParameters: 30, // From this many outside a factor, a Hessian costs several gradients. Fewer get one step.
  maxSteps: 25, // More would cost as much as the Hessians that they save.
  loss: 1e-6, // A step that loses more than rounding could has failed.
  trustedDecrement: 1e3, // For each parameter. A longer single step is more than sampling error explains.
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
export function quasiNewton(objective: Objective, from: Ascent, wanted: number): Float64Array {
  const { theta: start, newton, iterate } = from;
  if (!newton) return start;
  const mostSteps = start.length - iterate.hessian.lead < BFGS.manyParameters ? 1 : BFGS.maxSteps;
  const { factor } = newton;
  const history: Secant[] = [];
  let lastDecrement = 0;
  let best = { theta: start, value: -Infinity };
  let last: { step: Float64Array; gradient: Float64Array } | undefined;
  for (let theta = start, steps = 0; steps < mostSteps; steps++) {
    const jet = objective.evaluate(theta, 1);
    if (!(jet.value >= best.value - BFGS.loss)) break;
    best = { theta, value: jet.value };
    const gradient = factor.forward(
      unconstrainedDerivatives(objective, theta, jacobianAt(objective, theta), jet).gradient,
    );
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
    if (mostSteps === 1 && decrement < BFGS.trustedDecrement * start.length) return theta;
    lastDecrement = decrement;
  }
  return best.theta;
}
