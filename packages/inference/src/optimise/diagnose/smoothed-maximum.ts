import { type Ascent, maximise } from "../maximise.ts";
import { informationFactor, type Objective, valueNoise } from "../objective.ts";
import { type Flatness, incommensurate, type Maximum } from "./maximum.ts";

/** An objective with its kinks smoothed over a share of their typical size at a point. */
export type Smoothing = (near: Float64Array) => (width: number) => Objective;

/** Each smoothed maximum starts the ascent to the next. */
const WIDTHS = [0.1, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6, 1e-7, 1e-8, 1e-9];
const SMOOTHING = {
  leastStages: 6, // The narrowest widths may be lost in rounding, and six give six digits.
  sharpening: 100, // At a kink the curvature grows as 1 / width; at a smooth maximum it settles.
  vanishing: 0.2, // A parameter that shrinks in step with the width, to a tenth, is 0.
};

/**
 * A maximum where kinks meet, as that of least absolute deviations is: the limit of the smoothed objective's maxima.
 * The curvature there grows as the smoothing narrows, and measures nothing, so every parameter is left to the profile.
 */
export function smoothedMaximum(objective: Objective, smoothing: Smoothing, start: Float64Array): Maximum | undefined {
  const coarse = maximise(smoothing(start)(WIDTHS[0]), start);
  if (coarse?.status !== "converged") return undefined;
  const smoothed = smoothing(coarse.theta);
  const stages: Ascent[] = [];
  let reached = -Infinity;
  for (const width of WIDTHS) {
    const ascent = maximise(smoothed(width), (stages.at(-1) ?? coarse).theta);
    if (ascent?.status !== "converged") break;
    // A width near the rounding of θ can send the last Newton step away from the kink.
    const { value } = objective.evaluate(ascent.theta, 0);
    if (stages.length >= SMOOTHING.leastStages && value < reached - valueNoise(stages[0].iterate)) break;
    reached = value;
    stages.push(ascent);
  }
  const [first, last] = [stages[0], stages[stages.length - 1]];
  if (stages.length < SMOOTHING.leastStages || !first.newton || first.newton.damped) return undefined;
  const curvature = ({ iterate }: Ascent, i: number): number => Math.abs(iterate.hessian.diagonal(i));
  if (!start.some((_, i) => curvature(last, i) > SMOOTHING.sharpening * curvature(first, i))) return undefined;
  const { iterate } = first;
  const held = new Uint8Array(start.length);
  const factor = informationFactor(iterate);
  const directions = [0, 1].map((k) =>
    factor.backward(start.map((_, i) => incommensurate(2 * i + k))).map((s, i) => s * iterate.jacobian[i]),
  );
  const previous = stages[stages.length - 2].theta;
  const snapped = last.theta.map((x, i) => (Math.abs(x) < SMOOTHING.vanishing * Math.abs(previous[i]) ? 0 : x));
  const [plain, snap] = [last.theta, snapped].map((theta) => ({ theta, value: objective.evaluate(theta, 0).value }));
  const { theta, value } = snap.value >= plain.value ? snap : plain;
  const flats: Flatness[] = [{ cause: "degenerate", directions }];
  return { converged: true, theta, value, iterate, held, factor, boundaries: [], flats, smoothed };
}
