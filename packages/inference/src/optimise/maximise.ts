import { dot } from "@thetahat/autodiff";
import {
  afterStep,
  type Iterate,
  isBounded,
  iterateAt,
  type Objective,
  roundingFloor,
  valueNoise,
} from "./objective.ts";
import { boundedStep, lengthOf, type NewtonStep, newtonStep, predictedGain, upwardDirection } from "./steps.ts";

export interface AscentOptions {
  /** Parameters that stay where they start. */
  held?: Uint8Array;
  /**
   * Parameters whose best values, given the others, are quick to find, such as linear coefficients. They are found
   * anew after each step, which straightens the curved valleys of nonlinear regression (variable projection).
   */
  projected?: Uint8Array;
  /** The Newton decrement that is small enough. By default, all the digits that there are. */
  tolerance?: number;
  maxSteps?: number;
  /** Ends the ascent, as `stopped`, at the first point that it accepts. */
  stop?: (iterate: Iterate) => boolean;
  /** Sees each point that is accepted. */
  onIterate?: (iterate: Iterate) => void;
}

export interface Ascent {
  /** `stalled`: no step gains. `exhausted`: out of steps. `unbounded`: still climbing at the edge of double precision. */
  status: "converged" | "stalled" | "exhausted" | "unbounded" | "stopped";
  /** The last point that was evaluated. */
  iterate: Iterate;
  /** The maximum, with the last Newton step taken, which is too small to change the Hessian. */
  theta: Float64Array;
  value: number;
  newton?: NewtonStep;
  /** Whether the last step squared the error, as it does at an ordinary maximum. */
  quadratic: boolean;
  /** The points accepted, the start first. */
  path: { theta: Float64Array; value: number }[];
}

/** A bounded parameter's distance from its bound changes by at most e⁴ a step. */
const LONGEST_LOG_STEP = 4;

function hasRunAway(objective: Objective, iterate: Iterate): boolean {
  for (let i = 0; i < iterate.theta.length; i++) {
    if (iterate.jacobian[i] === 0) continue;
    if (
      iterate.value > 1e100 ||
      Math.abs(iterate.theta[i]) > 1e100 ||
      (isBounded(objective, i) && iterate.jacobian[i] < 1e-100)
    )
      return true;
  }
  return false;
}

/** The curvatures that step lengths are measured in. They fall slowly, so that a parameter cannot leap on reaching a plateau. */
function rescale(scale: Float64Array, { hessian, gradient }: Iterate, easy?: Uint8Array): void {
  for (let i = 0; i < scale.length; i++) {
    const own = Math.abs(hessian.diagonal(i)) || gradient[i] ** 2;
    scale[i] = easy?.[i] ? 1e-9 * own || 1 : Math.max(own, 0.25 * scale[i]) || 1;
  }
}

/** Trust-region Newton ascent. `undefined` if the objective is not finite at the start. */
export function maximise(
  objective: Objective,
  start: Float64Array | Iterate,
  options: AscentOptions = {},
): Ascent | undefined {
  const { held, projected, tolerance = 1e-16, maxSteps = 400, stop } = options;
  const others = projected?.map((flag, i) => +(!flag || !!held?.[i]));
  const visit = (theta: Float64Array): Iterate | undefined => {
    if (!others) return iterateAt(objective, theta, held);
    const inner = maximise(objective, theta, { held: others, tolerance: 1e-6, maxSteps: 40 });
    return inner && (inner.newton?.decrement ?? 0) > 1e-14
      ? iterateAt(objective, inner.theta, held)
      : inner && iterateAt(objective, inner.iterate.theta, held, inner.iterate.jet);
  };
  const first = start instanceof Float64Array ? visit(start) : start;
  if (!first) return undefined;
  let iterate = first;
  const path = [{ theta: iterate.theta, value: iterate.value }];
  const scale = new Float64Array(iterate.theta.length);
  const end = (status: Ascent["status"], newton?: NewtonStep, quadratic = false): Ascent => {
    const last = status === "converged" && newton && !newton.damped ? newton : undefined;
    const theta = last ? afterStep(objective, iterate.theta, last.step) : iterate.theta;
    return { status, iterate, theta, value: iterate.value + (last ? last.decrement / 2 : 0), newton, quadratic, path };
  };
  let radius = Infinity;
  let damping = 1;
  /** The decrement before the last step, if that was a full Newton step. */
  let before = 0;

  for (let steps = 0; ; steps++) {
    options.onIterate?.(iterate);
    if (stop?.(iterate)) return end("stopped");
    if (hasRunAway(objective, iterate)) return end("unbounded");
    const newton = newtonStep(iterate, held);
    if (newton) {
      const { decrement } = newton;
      // The ratio of decrements is about the relative change in the Hessian over the step that remains.
      const quadratic = !projected && decrement < 1e-8 * Math.min(before, 1);
      const creeping = decrement < 1e-11 && decrement > 0.05 * before && before > 0;
      if (quadratic || creeping || decrement < tolerance + 4 * roundingFloor(iterate))
        return end("converged", newton, decrement < 1e-3 * before);
    }
    if (steps >= maxSteps) return end("exhausted", newton);
    rescale(scale, iterate, projected);
    if (radius === Infinity && !newton)
      radius = Math.max(
        lengthOf(
          iterate.gradient.map((g, i) => (projected?.[i] ? 0 : g / scale[i])),
          scale,
        ),
        1e-3,
      );

    const noise = valueNoise(iterate);
    let next: Iterate | undefined;
    for (let failures = 0; !next && failures < 40; failures++) {
      let step = newton?.step;
      let full = step !== undefined && lengthOf(step, scale) <= radius;
      if (!step || !full) ({ step, damping } = boundedStep(iterate, scale, radius, damping, held));
      const length = lengthOf(step, scale);
      const clipped = clip(objective, step);
      full &&= clipped === step;
      const promised = full && newton && !newton.damped ? newton.decrement / 2 : predictedGain(iterate, clipped);
      if (!full && clipped === step && !(promised > 0.01 * noise)) break;
      const trial = promised > 0 ? visit(afterStep(objective, iterate.theta, clipped)) : undefined;
      const gain = trial ? trial.value - iterate.value : -Infinity;
      if (gain > 1e-4 * promised || (full && trial && newton && isHiddenGain(newton, trial, gain, noise))) {
        next = trial;
        before = full && newton ? newton.decrement : 0;
        if (gain > 0.6 * promised) radius = Math.max(radius, 3 * length);
        else if (gain < 0.2 * promised && promised > 100 * noise) radius = length / 2;
      } else radius = Math.min(radius, length, 1e150) * (failures < 4 ? 0.3 : 0.3 ** (failures - 2));
    }
    if (!next) {
      if (newton && newton.decrement < 1e-9 + 100 * noise) return end("converged", newton);
      next = leaveSaddle(objective, iterate, visit, held);
      if (!next) return end("stalled", newton);
      [radius, before] = [Infinity, 0];
    }
    iterate = next;
    path.push({ theta: iterate.theta, value: iterate.value });
  }
}

function clip(objective: Objective, step: Float64Array): Float64Array {
  for (let i = 0; i < step.length; i++) {
    if (Math.abs(step[i]) <= LONGEST_LOG_STEP || !isBounded(objective, i)) continue;
    return step.map((s, j) =>
      isBounded(objective, j) ? Math.max(-LONGEST_LOG_STEP, Math.min(LONGEST_LOG_STEP, s)) : s,
    );
  }
  return step;
}

/** Close to the top, a gain is lost in the rounding of the value, but the gradient still shows it. */
function isHiddenGain({ decrement, factor }: NewtonStep, trial: Iterate, gain: number, noise: number): boolean {
  if (decrement > 1e-2 + noise || gain < -1e-3 - noise) return false;
  const whitened = factor.forward(trial.gradient);
  return dot(whitened, whitened) < 0.25 * decrement;
}

function leaveSaddle(
  objective: Objective,
  iterate: Iterate,
  visit: (theta: Float64Array) => Iterate | undefined,
  held?: Uint8Array,
): Iterate | undefined {
  const direction = upwardDirection(iterate, held);
  if (!direction) return undefined;
  const step = clip(objective, direction);
  for (let share = 1; share > 1e-5; share /= 8) {
    for (const sign of [1, -1]) {
      const trial = visit(afterStep(objective, iterate.theta, step, sign * share));
      if (trial && trial.value > iterate.value + valueNoise(iterate)) return trial;
    }
  }
  return undefined;
}
