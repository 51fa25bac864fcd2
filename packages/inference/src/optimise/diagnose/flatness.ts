import { Cholesky } from "@thetahat/autodiff";
import { type Ascent, maximise } from "../maximise.ts";
import {
  afterStep,
  type Iterate,
  isBounded,
  iterateAt,
  type Objective,
  stepBetween,
  valueNoise,
} from "../objective.ts";
import { type Flatness, incommensurate } from "./maximum.ts";

export interface FlatSite {
  objective: Objective;
  /** The maximum with the pinned parameters held. */
  ascent: Ascent;
  factor: Cholesky;
  held: Uint8Array;
  /** One parameter for each flat direction. */
  pinned: readonly number[];
  /** The first point of the ascent that was nearly as high as the last. */
  earlier: Float64Array;
}

/** Completes a step in the pinned parameters with the others' best response to it. */
function alongRidge(whole: Iterate, factor: Cholesky, pinnedStep: Float64Array): Float64Array {
  return factor.solve(whole.hessian.times(pinnedStep)).map((response, i) => response + pinnedStep[i]);
}

/** A parameter on a corner has no curvature to measure it by, and nor has whatever moves with it. */
export function cornerFlatness(objective: Objective, whole: Iterate, factor: Cholesky, position: number): Flatness {
  const step = new Float64Array(whole.theta.length).with(position, naturalStep(objective, whole, position));
  return { cause: "degenerate", directions: [alongRidge(whole, factor, step).map((s, i) => s * whole.jacobian[i])] };
}

/**
 * Says why the objective is flat in the pinned parameters, by moving them and maximising over the rest.
 * It returns a point instead if one turns out higher, and `undefined` if this is no maximum of any kind.
 */
export function explainFlatness({
  objective,
  ascent,
  factor,
  held,
  pinned,
  earlier,
}: FlatSite): Flatness[] | Float64Array | undefined {
  const { iterate } = ascent;
  const onBounds = held.map((flag, i) => +(flag && !pinned.includes(i)));
  const whole = iterateAt(objective, iterate.theta, onBounds, iterate.jet);
  if (!whole) return undefined;
  const tolerance = 1e-7 + 10 * valueNoise(iterate);
  const only = (positions: readonly number[], size: (i: number) => number): Float64Array => {
    const step = new Float64Array(held.length);
    for (const i of positions) step[i] = size(i);
    return step;
  };
  const explore = (pinnedStep: Float64Array): { gain: number; found?: Ascent } => {
    const starts = [alongRidge(whole, factor, pinnedStep), pinnedStep].map((step) =>
      afterStep(objective, iterate.theta, step),
    );
    const found = maximise(objective, starts[0], { held }) ?? maximise(objective, starts[1], { held });
    return { gain: found ? found.value - ascent.value : -Infinity, found };
  };
  const flatness = (
    cause: Flatness["cause"],
    positions: readonly number[],
    size: (i: number) => number,
    elsewhere?: Ascent,
  ): Flatness => ({
    cause,
    directions: [0, 1].map((k) =>
      alongRidge(
        whole,
        factor,
        only(positions, (i) => size(i) * incommensurate(2 * i + k) ** 4),
      ).map((s, i) => s * whole.jacobian[i]),
    ),
    elsewhere,
  });

  const travel = stepBetween(objective, earlier, iterate.theta);
  const back = pinned.some((i) => travel[i] !== 0) ? explore(only(pinned, (i) => -travel[i])) : undefined;
  if (back?.found && back.gain > tolerance) return back.found.theta;
  const flats: Flatness[] = [];
  let aliased = pinned;
  if (back && back.gain < -tolerance) {
    // The ascent was still gaining as these moved. Those that had no curvature even then are aliased besides.
    const before = iterateAt(objective, back.found?.theta ?? earlier, onBounds);
    const { pivots } = before
      ? new Cholesky(before.hessian, { negate: true, omit: onBounds, tolerance: 1e-11 })
      : factor;
    aliased = pinned.filter((i) => before && Math.abs(pivots[i]) <= 1e-11 * Math.abs(before.hessian.diagonal(i)));
    if (aliased.length === pinned.length) aliased = [];
    const running = pinned.filter((i) => !aliased.includes(i));
    const onward = explore(only(pinned, (i) => 0.5 * travel[i]));
    if (onward.found && onward.gain > 1e-4 + tolerance) return onward.found.theta;
    const reach = (i: number): number => Math.abs(travel[i]) || naturalStep(objective, whole, i);
    if (onward.gain > -tolerance) flats.push(flatness("divergent", running, reach, onward.found));
    else if (running.some((i) => Math.abs(whole.gradient[i] * reach(i)) > 1e-4)) return undefined;
    else flats.push(flatness("degenerate", running, reach));
  }
  if (!aliased.length) return flats;

  // A ridge may end, or bend away, soon on one side.
  const size = (i: number): number => incommensurate(i) * naturalStep(objective, whole, i);
  for (const share of [1, -1, 0.1, -0.1]) {
    const { gain, found } = explore(only(aliased, (i) => share * size(i)));
    if (found && gain > tolerance) return found.theta;
    if (gain > -tolerance) return [...flats, flatness("aliased", aliased, size, found)];
  }
  return aliased.some((i) => Math.abs(whole.gradient[i] * size(i)) > 1e-4)
    ? undefined
    : [...flats, flatness("degenerate", aliased, size)];
}

/** The parameter's standard error with the others known, or if it has no effect at all, its own size. */
function naturalStep(objective: Objective, { hessian, theta }: Iterate, i: number): number {
  const own = isBounded(objective, i) ? 1 : Math.abs(theta[i]) || 1;
  const curvature = Math.abs(hessian.diagonal(i));
  return curvature * own * own > 1e-6 ? Math.min(curvature ** -0.5, isBounded(objective, i) ? 1 : Infinity) : own;
}
