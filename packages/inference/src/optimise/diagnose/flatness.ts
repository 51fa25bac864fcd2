import type { Cholesky } from "@thetahat/autodiff";
import { type Ascent, HUGE, isPast, maximise } from "../maximise.ts";
import {
  afterStep,
  type Iterate,
  informationFactor,
  isBounded,
  iterateAt,
  type Objective,
  stepBetween,
  valueNoise,
} from "../objective.ts";
import { type Flatness, incommensurate, type Maximum, PIVOT } from "./maximum.ts";

export const FLAT = {
  gain: 1e-7, // Two ascents to one ridge end this close.
  onwardGain: 1e-4, // A divergent parameter has less than this left to gain,
  halfway: 1e-3, // and made all but this share of its last gain in half the way (a quartic maximum leaves 1/16),
  slope: 1e-4, // and at any maximum the gradient predicts less than this over a natural step.
  slightFall: 1e-2, // Past the end of a ridge, a natural step loses more.
  curvature: 1e-6, // Less than this, over a parameter's own size, is no effect at all.
};

/** Multiples of the way that the ascent came, at which a doubtful divergence is tested again. */
const BEYOND = [2, 8, 32];

/** A direction that is still level this much further on is that much more exact, and shows what moves only a little. */
const STRETCHES = [1e4, 1e2];

export interface FlatPoint extends Pick<Maximum, "factor" | "held"> {
  /** The maximum with the pinned parameters held. */
  ascent: Ascent;
  /** One parameter for each flat direction. */
  pinned: readonly number[];
}

/** The length of a step in each parameter. */
type Size = (i: number) => number;

/** Completes a step in the pinned parameters with the others' best response to it. */
function alongRidge(whole: Iterate, factor: Cholesky, pinnedStep: Float64Array): Float64Array {
  return factor.solve(whole.hessian.times(pinnedStep)).map((response, i) => response + pinnedStep[i]);
}

/** A parameter on a kink has no curvature to measure it by, and nor has whatever moves with it. */
export function kinkFlatness(objective: Objective, whole: Iterate, factor: Cholesky, position: number): Flatness {
  const step = new Float64Array(whole.theta.length).with(position, naturalStep(objective, whole, position));
  return { cause: "degenerate", directions: [alongRidge(whole, factor, step).map((s, i) => s * whole.jacobian[i])] };
}

/**
 * Says why the objective is flat in the pinned parameters, by moving them and maximising over the rest.
 * It returns a point instead if one turns out higher, and `undefined` if this is no maximum of any kind.
 * `earlier` is the first point of the ascent that was nearly as high as the last.
 */
export function explainFlatness(
  objective: Objective,
  point: FlatPoint,
  earlier: Float64Array,
): Flatness[] | Float64Array | undefined {
  const { ascent, factor, held, pinned } = point;
  const { iterate } = ascent;
  const onBounds = held.map((flag, i) => +(flag && !pinned.includes(i)));
  const whole = iterateAt(objective, iterate.theta, onBounds, iterate.jet);
  if (!whole) return undefined;
  const tolerance = FLAT.gain + 10 * valueNoise(iterate);
  const only = (positions: readonly number[], size: Size): Float64Array => {
    const step = new Float64Array(held.length);
    for (const i of positions) step[i] = size(i);
    return step;
  };
  const refit = (pinnedStep: Float64Array): { gain: number; found?: Ascent } => {
    const from = (step: Float64Array) => maximise(objective, afterStep(objective, iterate.theta, step), { held });
    const found = from(alongRidge(whole, factor, pinnedStep)) ?? from(pinnedStep);
    return { gain: found ? found.value - ascent.value : -Infinity, found };
  };
  const directions = (positions: readonly number[], size: Size, stretches: readonly number[] = []): Float64Array[] =>
    [0, 1].map((k) => {
      const step = alongRidge(
        whole,
        factor,
        only(positions, (i) => size(i) * incommensurate(2 * i + k) ** 4),
      );
      const isLevel = (share: number): boolean =>
        objective.evaluate(afterStep(objective, iterate.theta, step, share), 0).value > iterate.value - tolerance;
      const stretch = stretches.find(isLevel) ?? 1;
      return step.map((s, i) => stretch * s * whole.jacobian[i]);
    });
  const slopes = (positions: readonly number[], size: Size): boolean =>
    positions.some((i) => Math.abs(whole.gradient[i] * size(i)) > FLAT.slope);

  const travel = stepBetween(objective, earlier, iterate.theta);
  const back = pinned.some((i) => travel[i] !== 0) ? refit(only(pinned, (i) => -travel[i])) : undefined;
  if (back?.found && back.gain > tolerance) return back.found.theta;
  const flats: Flatness[] = [];
  let aliased = pinned;
  if (back && back.gain < -tolerance) {
    // The ascent was still gaining as these moved. Those that had no curvature even then are aliased besides.
    const before = iterateAt(objective, back.found?.theta ?? earlier, onBounds);
    const { pivots } = before ? informationFactor(before, onBounds, PIVOT.earlier) : factor;
    const wasFlat = (i: number) =>
      before && Math.abs(pivots[i]) <= PIVOT.earlier * Math.abs(before.hessian.diagonal(i));
    aliased = pinned.every(wasFlat) ? [] : pinned.filter(wasFlat);
    const divergent = pinned.filter((i) => !aliased.includes(i));
    // A divisor that tends to 0 is divergent too, and a step must stop short of that pole.
    const nearsPole = (i: number): boolean =>
      !isBounded(objective, i) && travel[i] * iterate.theta[i] < 0 && !iterateAt(objective, iterate.theta.with(i, 0));
    const ahead = (i: number): number => (nearsPole(i) ? -iterate.theta[i] : travel[i]);
    const onward = refit(only(pinned, (i) => 0.5 * ahead(i)));
    // No ascent can go on from beyond an overflow.
    const isAtEnd = divergent.some((i) => isPast(HUGE, objective, iterate.theta, i));
    if (!isAtEnd && onward.found && onward.gain > FLAT.onwardGain + tolerance) return onward.found.theta;
    const moved = (i: number): number => Math.abs(travel[i]) || naturalStep(objective, whole, i);
    // One that has come nearer to 0 may have stopped at a stationary point, as a skew normal's shape does, and turn beyond it.
    const nearsZero = (i: number): boolean =>
      !isBounded(objective, i) && !nearsPole(i) && Math.abs(iterate.theta[i]) < Math.abs(earlier[i]);
    const beyond = divergent.every(nearsZero)
      ? BEYOND.map((times) => refit(only(pinned, (i) => times * travel[i])))
      : [];
    const higher = [onward, ...beyond].reduce((a, b) => (b.gain > a.gain ? b : a));
    const turns = beyond.some(({ gain, found }) => found && gain < -FLAT.onwardGain);
    if (turns && higher.found && higher.gain > tolerance) return higher.found.theta;
    if (turns && !slopes(divergent, moved))
      flats.push({ cause: "degenerate", directions: directions(divergent, moved) });
    else if (isAtEnd || onward.gain > -tolerance - 10 * (onward.found?.iterate.jet.noise ?? 0))
      flats.push({ cause: "divergent", directions: directions(divergent, moved), elsewhere: onward.found });
    // Rounding can spoil the fit further on. No maximum is so flat that half the way back loses nothing of the whole.
    else if (back.found && refit(only(pinned, (i) => -0.5 * travel[i])).gain > FLAT.halfway * back.gain)
      flats.push({ cause: "divergent", directions: directions(divergent, moved) });
    else if (slopes(divergent, moved)) return undefined;
    else flats.push({ cause: "degenerate", directions: directions(divergent, moved) });
  }
  if (!aliased.length) return flats;

  // A ridge may end, or bend away, soon on one side.
  const size = (i: number): number => incommensurate(i) * naturalStep(objective, whole, i);
  let slightFalls = 0;
  for (const share of [1, -1, 0.1, -0.1]) {
    // A slight fall on both sides is no end of a ridge, but a maximum of high order, which a shorter step would not show.
    if (slightFalls === 2) break;
    const { gain, found } = refit(only(aliased, (i) => share * size(i)));
    if (found && gain > tolerance) return found.theta;
    if (gain > -tolerance)
      return [...flats, { cause: "aliased", directions: directions(aliased, size, STRETCHES), elsewhere: found }];
    if (Math.abs(share) === 1 && found?.status === "converged" && gain > -FLAT.slightFall) slightFalls++;
  }
  return slopes(aliased, size) ? undefined : [...flats, { cause: "degenerate", directions: directions(aliased, size) }];
}

/** The parameter's standard error with the others known, or if it has no effect at all, its own size. */
function naturalStep(objective: Objective, { hessian, theta }: Iterate, i: number): number {
  const [own, longest] = isBounded(objective, i) ? [1, 1] : [Math.abs(theta[i]) || 1, Infinity];
  const curvature = Math.abs(hessian.diagonal(i));
  // An estimate may be near 0 by chance.
  return curvature * Math.max(own, 1) ** 2 > FLAT.curvature ? Math.min(curvature ** -0.5, longest) : own;
}
