import { dot } from "@thetahat/autodiff";
import type { Ascent } from "./maximise.ts";
import { afterStep, jacobianAt, type Objective, unconstrainedDerivatives } from "./objective.ts";

/** From this many parameters outside a factor, a Hessian costs several gradients. */
const MANY_PARAMETERS = 30;

/**
 * Carries a sample's maximum most of the way to the whole's with gradients alone: BFGS, in the coordinates that the
 * sample's Hessian makes spherical. Newton's method then needs the costly Hessian only to confirm it. `wanted` is the Newton decrement to aim at.
 */
export function approach(
  objective: Objective,
  { theta: start, newton, iterate }: Ascent,
  wanted: number,
): Float64Array {
  if (!newton) return start;
  // With few parameters, only the first step is worth taking this way.
  const mostSteps = start.length - iterate.hessian.lead < MANY_PARAMETERS ? 1 : 25;
  const { factor } = newton;
  const history: { step: Float64Array; change: Float64Array; curvature: number }[] = [];
  let lastDecrement = 0;
  let best = { theta: start, value: -Infinity };
  let last: { step: Float64Array; gradient: Float64Array } | undefined;
  for (let theta = start, steps = 0; steps < mostSteps; steps++) {
    const jet = objective.evaluate(theta, 1);
    if (!(jet.value >= best.value - 1e-6)) break;
    best = { theta, value: jet.value };
    const gradient = factor.forward(
      unconstrainedDerivatives(objective, theta, jacobianAt(objective, theta), jet).gradient,
    );
    if (last) {
      const change = last.gradient.map((g, i) => g - gradient[i]);
      const curvature = dot(change, last.step);
      if (curvature > 0) history.push({ step: last.step, change, curvature });
    }
    const step = gradient.slice();
    const addTo = (scale: number, x: Float64Array): void => {
      for (let i = 0; i < step.length; i++) step[i] += scale * x[i];
    };
    const shares = history.toReversed().map((pair) => {
      const share = dot(pair.step, step) / pair.curvature;
      addTo(-share, pair.change);
      return share;
    });
    for (const pair of history) addTo((shares.pop() as number) - dot(pair.change, step) / pair.curvature, pair.step);
    last = { step, gradient };
    theta = afterStep(objective, theta, factor.backward(step.slice()));
    const decrement = dot(step, gradient);
    // The step just taken leaves about the share of this decrement that this one is of the last.
    if (
      decrement * Math.min(1, decrement / lastDecrement) < wanted ||
      (mostSteps === 1 && decrement < 1e3 * start.length)
    )
      return theta;
    lastDecrement = decrement;
  }
  return best.theta;
}
