import { dot } from "@thetahat/autodiff";
import {
  afterStep,
  type Bounds,
  type Iterate,
  isBounded,
  iterateAt,
  type Objective,
  roundingFloor,
  valueNoise,
} from "./objective.ts";
import { projectedPoint } from "./projection.ts";
import {
  boundedStep,
  lengthOf,
  type NewtonStep,
  newtonStep,
  predictedGain,
  type TrustRegion,
  upwardDirection,
} from "./steps.ts";

export interface AscentOptions {
  /** Parameters that stay where they start. */
  held?: Uint8Array;
  /**
   * Parameters whose best values, given the others, are quick to find, each marked as in `PROJECTED`. They are found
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
  /** `stalled`: no step gains. `exhausted`: out of steps. `unbounded`: still rising at the edge of double precision. */
  status: "converged" | "stalled" | "exhausted" | "unbounded" | "stopped";
  /** The last point that was evaluated. */
  iterate: Iterate;
  /** The maximum, with the last Newton step taken, which is too small to change the Hessian. */
  theta: Float64Array;
  value: number;
  newton?: NewtonStep;
  /** Whether the last step squared the error, as it does at an ordinary maximum. */
  quadratic: boolean;
  /** Set if the curvature is known to be much the same some way off, which it is only at an ordinary maximum. */
  isSteady?: boolean;
  /** Set if it only finishes the work of Gauss–Newton steps, so that its path cannot show a divergence. */
  isFinishing?: boolean;
  /** The points accepted, the start first. */
  path: { theta: Float64Array; value: number }[];
}

/** When an ascent ends. All are in terms of the Newton decrement. */
export const CONVERGENCE = {
  decrement: 1e-16, // A step of 1e-8 standard errors.
  squared: 1e-8, // The ratio of successive decrements is about the Hessian's relative change over the step that remains.
  superlinear: 1e-3, // A smaller ratio than this is quadratic convergence,
  linear: 0.05, // and a larger one than this is linear, as towards a bound or infinity,
  linearDecrement: 1e-11, // where further steps would gain no more than this.
  stalledDecrement: 1e-9, // Small enough if no step gains.
};

/** The trust region of Nocedal and Wright (2006), algorithm 4.1. The ratios are of actual to predicted gain. */
const REGION = {
  accept: 1e-4, // The ratio that a step must pass.
  poor: 0.2, // Below this the radius is halved,
  good: 0.6, // and above this tripled.
  shrink: 0.3, // What a rejected step leaves of the radius; after four, ever higher powers of it.
  maxRejections: 40, // By then the radius has crossed the range of double precision.
  leastFirstRadius: 1e-3, // At a saddle point the gradient suggests 0.
  longestLogStep: 4, // A parameter's distance from its bound changes by at most e⁴ a step.
  noiseMargin: 100, // Gains within this factor of the rounding error say nothing of the model.
};

/** Variable projection's inner ascent, which finishes what `projectedPoint` leaves. */
const PROJECTION = {
  tolerance: 1e-6, // It is rough, as the outer one refines it.
  maxSteps: 40,
  singularSteps: 5, // Damped steps along a direction that rounding hides would only creep.
  negligible: 1e-14, // After a decrement this small, its jet is reused.
  scale: 1e-9,
};

/** A size that counts as infinite, and whose square is still finite. */
export const HUGE = 1e100;

/** Whether a parameter is past that size, or nearer its bound than the inverse of it. */
export const isPast = (size: number, bounds: Bounds, theta: Float64Array, i: number): boolean =>
  Math.abs(theta[i]) > size || Math.min(theta[i] - bounds.lower[i], bounds.upper[i] - theta[i]) < 1 / size;

function hasOverflowed(objective: Objective, { theta, jacobian, value }: Iterate): boolean {
  for (let i = 0; i < theta.length; i++)
    if (jacobian[i] !== 0 && (value > HUGE || isPast(HUGE, objective, theta, i))) return true;
  return false;
}

/** The curvatures that step lengths are measured in. They fall slowly, so that steps stay short where the curvature vanishes. */
function rescale(scale: Float64Array, { hessian, gradient, value }: Iterate, projected?: Uint8Array): void {
  for (let i = 0; i < scale.length; i++) {
    const curvature = Math.abs(hessian.diagonal(i));
    // One that promises a gain beside which the value is rounding error, as in the far tail of a step, counts as 0.
    const isNegligible = curvature * (1 + Math.abs(value)) <= Number.EPSILON * gradient[i] ** 2;
    const own = isNegligible ? gradient[i] ** 2 : curvature;
    scale[i] = projected?.[i] ? PROJECTION.scale * own || 1 : Math.max(own, 0.25 * scale[i]) || 1;
  }
}

/** The iterate at θ, once any projected parameters have been maximised over. */
function visit(objective: Objective, theta: Float64Array, { held, projected }: AscentOptions): Iterate | undefined {
  if (!projected) return iterateAt(objective, theta, held);
  const { tolerance, maxSteps, singularSteps, negligible } = PROJECTION;
  const others = new Uint8Array(projected.length);
  for (let i = 0; i < others.length; i++) if (!projected[i] || held?.[i]) others[i] = 1;
  const jet = objective.evaluate(theta, 2);
  if (!Number.isFinite(jet.value)) return undefined;
  const { theta: solved, isSingular } = projectedPoint(objective, theta, jet, projected, others);
  const there = iterateAt(objective, solved, others);
  const start = there && there.value >= jet.value ? there : iterateAt(objective, theta, others, jet);
  const inner =
    start && maximise(objective, start, { held: others, tolerance, maxSteps: isSingular ? singularSteps : maxSteps });
  if (!inner) return undefined;
  if ((inner.newton?.decrement ?? 0) > negligible) return iterateAt(objective, inner.theta, held);
  return iterateAt(objective, inner.iterate.theta, held, inner.iterate.jet);
}

/** What an ascent carries from one step to the next. */
interface State extends TrustRegion {
  readonly objective: Objective;
  readonly options: AscentOptions;
  /** The decrement before the last step if that was a full Newton step, else 0. */
  lastDecrement: number;
}

/** Shrinks the region until a step gains, and resizes it by how well the quadratic model predicted that gain. */
function trustRegionStep(region: State, iterate: Iterate, newton?: NewtonStep): Iterate | undefined {
  const { objective, options, scale } = region;
  const { held, projected } = options;
  rescale(scale, iterate, projected);
  if (region.radius === Infinity && !newton) {
    const steepest = iterate.gradient.map((g, i) => (projected?.[i] ? 0 : g / scale[i]));
    region.radius = Math.max(lengthOf(steepest, scale), REGION.leastFirstRadius);
  }
  const noise = valueNoise(iterate);
  for (let rejections = 0; rejections < REGION.maxRejections; rejections++) {
    const step =
      newton && lengthOf(newton.step, scale) <= region.radius ? newton.step : boundedStep(iterate, region, held);
    const length = lengthOf(step, scale);
    const clipped = clip(objective, step);
    const full = clipped === newton?.step ? newton : undefined;
    const predicted = full && !full.damped ? full.decrement / 2 : predictedGain(iterate, clipped);
    if (!full && clipped === step && !(predicted > noise / REGION.noiseMargin)) return undefined;
    const trial = predicted > 0 ? visit(objective, afterStep(objective, iterate.theta, clipped), options) : undefined;
    const gain = trial ? trial.value - iterate.value : -Infinity;
    if (gain > REGION.accept * predicted || (full && trial && isHiddenGain(full, trial, gain, noise))) {
      region.lastDecrement = full?.decrement ?? 0;
      if (gain > REGION.good * predicted) region.radius = Math.max(region.radius, 3 * length);
      else if (gain < REGION.poor * predicted && predicted > REGION.noiseMargin * noise) region.radius = length / 2;
      return trial;
    }
    region.radius = Math.min(region.radius, length, HUGE ** 1.5) * REGION.shrink ** Math.max(1, rejections - 2);
  }
  return undefined;
}

function hasConverged(iterate: Iterate, decrement: number, last: number, options: AscentOptions): boolean {
  if (!options.projected && decrement < CONVERGENCE.squared * Math.min(last, 1)) return true;
  if (last > 0 && decrement > CONVERGENCE.linear * last && decrement < CONVERGENCE.linearDecrement) return true;
  return (
    decrement <
    (options.tolerance ?? CONVERGENCE.decrement) + 4 * roundingFloor(iterate) + REGION.noiseMargin * iterate.jet.noise
  );
}

/** Trust-region Newton ascent. `undefined` if the objective is not finite at the start. */
export function maximise(
  objective: Objective,
  start: Float64Array | Iterate,
  options: AscentOptions = {},
): Ascent | undefined {
  const { held, maxSteps = 400 } = options;
  const first = start instanceof Float64Array ? visit(objective, start, options) : start;
  if (!first) return undefined;
  let iterate = first;
  const path: Ascent["path"] = [];
  const scale = new Float64Array(first.theta.length);
  const region: State = { objective, options, scale, radius: Infinity, damping: 1, lastDecrement: 0 };
  const end = (status: Ascent["status"], newton?: NewtonStep, quadratic = false): Ascent => {
    const last = status === "converged" && newton && !newton.damped ? newton : undefined;
    const theta = last ? afterStep(objective, iterate.theta, last.step) : iterate.theta;
    return { status, iterate, theta, value: iterate.value + (last ? last.decrement / 2 : 0), newton, quadratic, path };
  };
  for (let steps = 0; ; steps++) {
    path.push({ theta: iterate.theta, value: iterate.value });
    options.onIterate?.(iterate);
    if (options.stop?.(iterate)) return end("stopped");
    if (hasOverflowed(objective, iterate)) return end("unbounded");
    const newton = newtonStep(iterate, held);
    if (newton && hasConverged(iterate, newton.decrement, region.lastDecrement, options))
      return end("converged", newton, newton.decrement < CONVERGENCE.superlinear * region.lastDecrement);
    if (steps >= maxSteps) return end("exhausted", newton);
    let next = (newton && leap(region, iterate, newton, path)) ?? trustRegionStep(region, iterate, newton);
    if (!next) {
      if (newton && newton.decrement < CONVERGENCE.stalledDecrement + REGION.noiseMargin * valueNoise(iterate))
        return end("converged", newton);
      next = leaveSaddle(objective, iterate, options);
      if (!next) return end("stalled", newton);
      [region.radius, region.lastDecrement] = [Infinity, 0];
    }
    iterate = next;
  }
}

const LEAP = {
  leastLevels: 200, // With fewer, the steps that are saved are cheap.
  steady: 0.05, // How nearly the steps must be equal, and the decrement fall by a factor of e.
  decrement: 1e-10, // Where the leap aims. A few ordinary steps then show the divergence.
};

/**
 * A level with no events goes to infinity in equal steps, each of which leaves 1 / e of what is to be gained. Once nothing else
 * moves, this takes some twenty of them at once. A level with an event would lose more by that than there is to gain.
 */
function leap(
  state: State,
  iterate: Iterate,
  { step, decrement }: NewtonStep,
  path: Ascent["path"],
): Iterate | undefined {
  const { objective, options, lastDecrement } = state;
  const count = Math.log(decrement / LEAP.decrement);
  const isSteady = (ratio: number): boolean => Math.abs(ratio - 1) < LEAP.steady;
  if (
    iterate.hessian.lead < LEAP.leastLevels ||
    !isSteady((Math.E * decrement) / lastDecrement) ||
    decrement > 1 ||
    count < 2
  )
    return undefined;
  const before = path[path.length - 2].theta;
  const long = step.map((s, i) =>
    !isBounded(objective, i) && isSteady(s / (iterate.theta[i] - before[i])) ? count * s : s,
  );
  const trial = visit(objective, afterStep(objective, iterate.theta, long), options);
  if (!trial || !(trial.value > iterate.value + decrement / 2)) return undefined;
  state.lastDecrement = 0;
  return trial;
}

/** Whether an ascent converged to a point at which the objective is strictly concave. */
export const isStrictMaximum = ({ status, newton }: Ascent): boolean => status === "converged" && !newton?.damped;

function clip(objective: Objective, step: Float64Array): Float64Array {
  const isLong = (s: number, i: number): boolean => Math.abs(s) > REGION.longestLogStep && isBounded(objective, i);
  for (let i = 0; i < step.length; i++)
    if (isLong(step[i], i)) return step.map((s, j) => (isLong(s, j) ? Math.sign(s) * REGION.longestLogStep : s));
  return step;
}

/** Within 0.1 standard errors of the maximum, a step that halves the gradient is taken even if it seems to lose a little. */
const HIDDEN_GAIN = { decrement: 1e-2, loss: 1e-3, ratio: 0.25 };

/** A small gain is lost in the rounding of the value, but the gradient still shows it. */
function isHiddenGain({ decrement, factor }: NewtonStep, trial: Iterate, gain: number, noise: number): boolean {
  if (decrement > HIDDEN_GAIN.decrement + noise || gain < -HIDDEN_GAIN.loss - noise) return false;
  const whitened = factor.forward(trial.gradient);
  return dot(whitened, whitened) < HIDDEN_GAIN.ratio * decrement;
}

/** Backtracks along a direction of positive curvature, both ways. */
function leaveSaddle(objective: Objective, iterate: Iterate, options: AscentOptions): Iterate | undefined {
  const direction = upwardDirection(iterate, options.held);
  if (!direction) return undefined;
  const step = clip(objective, direction);
  for (let tries = 0; tries < 6; tries++) {
    for (const sign of [1, -1]) {
      const trial = visit(objective, afterStep(objective, iterate.theta, step, sign / 8 ** tries), options);
      if (trial && trial.value > iterate.value + valueNoise(iterate)) return trial;
    }
  }
  return undefined;
}
