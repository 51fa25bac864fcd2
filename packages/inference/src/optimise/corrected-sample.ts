/**
 * Newton's method on all the rows, with the terms past the quadratic taken from a sample. After each pass, the sample's
 * objective is corrected to have the whole's value, gradient and Hessian there, and is maximised in its place.
 */
import { dot, Jet, lazy } from "@thetahat/autodiff";
import { type Ascent, isStrictMaximum, maximise } from "./maximise.ts";
import { type Iterate, informationFactor, iterateAt, type Objective, valueNoise } from "./objective.ts";
import { newtonStep } from "./steps.ts";

/** An ascent that needs more of either is not near an ordinary maximum. */
const MOST = { passes: 4, steps: 4 };

/** Where the objective only flattens out, each step changes the curvature by more than this share. */
const STEADY_CHANGE = 0.3;

const stepFrom = ({ theta: from }: Iterate, to: Float64Array): Float64Array => to.map((x, i) => x - from[i]);

/** The sample's objective, plus the quadratic by which the whole's differs from it at `whole`. */
function corrected(sample: (theta: Float64Array) => Jet, whole: Iterate): Objective["evaluate"] {
  const difference = lazy(() => {
    const own = sample(whole.theta);
    const gradient = whole.jet.gradient.map((slope, i) => slope - own.gradient[i]);
    return { own, gradient, hessian: whole.jet.hessian.clone().addMatrix(own.hessian, -1) };
  });
  return (theta) => {
    const { own, gradient, hessian } = difference();
    const [there, step] = [sample(theta), stepFrom(whole, theta)];
    const turn = hessian.times(step);
    const jet = new Jet(hessian, 2);
    jet.addSlope(there, 1);
    jet.value = whole.value + (there.value - own.value + dot(step, gradient) + dot(step, turn) / 2);
    for (let i = 0; i < step.length; i++) jet.gradient[i] += gradient[i] + turn[i];
    jet.hessian.addMatrix(hessian, 1);
    return jet;
  };
}

/** The greatest share by which the curvature in a parameter, given those before it, differs between two iterates. */
function curvatureChange(from: Iterate, to: Iterate): { share: number; position: number } {
  const [before, after] = [informationFactor(from).pivots, informationFactor(to).pivots];
  const shares = after.map((pivot, i) => Math.abs(pivot / before[i] - 1));
  const share = shares.reduce((most, one) => Math.max(most, one), 0);
  return { share, position: shares.indexOf(share) };
}

/**
 * The correction's error in the Hessian after any step, in proportion to the error that a pass found after `step`. Where
 * a few rows decide one parameter, its own part of the step is what counts.
 */
function errorAfter(step: Float64Array, predicted: Iterate, found: Iterate): (next: Float64Array) => number {
  const { share, position } = curvatureChange(predicted, found);
  const lengthOf = (of: Float64Array): number => Math.sqrt(Math.abs(dot(of, found.jet.hessian.times(of))));
  return (next) => share * Math.max(lengthOf(next) / lengthOf(step), Math.abs(next[position] / step[position]));
}

export interface Accuracy {
  /** The Newton decrement that is small enough. */
  tolerance: number;
  /** The share by which the last Hessian may be wrong. If 0, the sample only guides the steps. */
  hessianError: number;
}

/** `near` is the last iterate of the sample's own ascent. */
export function maximiseWithSample(
  objective: Objective,
  sample: Objective,
  near: Iterate,
  start: Float64Array,
  { tolerance, hessianError }: Accuracy,
): Ascent | undefined {
  let latest: Pick<Iterate, "theta" | "jet"> = near;
  const sampleAt = (theta: Float64Array): Jet => {
    if (theta !== latest.theta) latest = { theta, jet: sample.evaluate(theta, 2) };
    return latest.jet;
  };
  const path: Ascent["path"] = [];
  function ended(end: Ascent): Ascent {
    // The sample's own maximum lies some standard errors away, which shows a divergence. Here it has a slope, which shows a ridge.
    const { theta } = end.iterate;
    const isAlike = (other?: Iterate): boolean => !!other && curvatureChange(other, end.iterate).share < STEADY_CHANGE;
    const isSteady =
      hessianError > 0 &&
      isStrictMaximum(end) &&
      isAlike(near) &&
      isAlike(iterateAt(sample, theta, undefined, sampleAt(theta)));
    return { ...end, path: [...path, ...end.path], isSteady };
  }
  let whole = iterateAt(objective, start);
  if (!whole) return undefined;
  let errorOf = (_: Float64Array): number => Infinity;
  while (path.length < MOST.passes) {
    const model = { ...objective, evaluate: corrected(sampleAt, whole) };
    const startsThere: boolean = !path.length && (newtonStep(whole)?.decrement ?? Infinity) < tolerance;
    // After a pass that may be the last, the sample takes the Hessian all the way to the maximum.
    const mayBeLast = hessianError > 0 && (startsThere || path.length > 0);
    const end = maximise(model, whole, { tolerance: mayBeLast ? undefined : tolerance, maxSteps: MOST.steps });
    if (!end || !isStrictMaximum(end)) break;
    const step = stepFrom(whole, end.iterate.theta);
    if (startsThere || end.iterate === whole || errorOf(step) < hessianError) return ended(end);
    const next = iterateAt(objective, end.iterate.theta);
    if (!next || next.value < whole.value - valueNoise(whole)) break;
    path.push({ theta: whole.theta, value: whole.value });
    errorOf = errorAfter(step, end.iterate, next);
    whole = next;
  }
  // The sample is no guide, and nor is the tolerance that came from it.
  const rest = maximise(objective, whole);
  return rest && ended(rest);
}
