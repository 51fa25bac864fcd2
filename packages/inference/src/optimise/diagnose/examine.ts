import { type Cholesky, unitVector } from "@thetahat/autodiff";
import { type Ascent, type AscentOptions, HUGE, isPast, isStrictMaximum, maximise } from "../maximise.ts";
import { afterStep, informationFactor, iterateAt, type Objective, stepBetween, valueNoise } from "../objective.ts";
import { findBoundaries, isNextToBound, roundedToBound } from "./boundary.ts";
import { maximumByDesign } from "./by-design.ts";
import { changingCurvature } from "./curvature.ts";
import { explainFlatness, type FlatPoint, kinkFlatness } from "./flatness.ts";
import {
  type Boundary,
  CERTAIN,
  type Flatness,
  freePositions,
  hasFlatness,
  isOrdinary,
  type Maximum,
  PIVOT,
  withHeld,
} from "./maximum.ts";
import type { Design } from "./recession.ts";
import { unboundedParameters } from "./unbounded.ts";

export interface ExamineOptions extends Pick<AscentOptions, "projected" | "held"> {
  /** A pivot below this share of its diagonal entry is rounding error. */
  pivotTolerance?: number;
  /** The objective has one maximum and the start is our own, so quadratic convergence proves an ordinary maximum. */
  trusted?: boolean;
  /** Asked only if the maximum is in doubt. The design then settles what it can, and probes do the rest. */
  design?: () => Design | undefined;
  /** The caller has no use for a maximum that is flat, so that counts as a failure, and is not probed. */
  ordinaryOnly?: boolean;
}

const EXAMINE = {
  maxRestarts: 5, // From a higher point that the examination meets.
  maxRounds: 60, // Each holds at least one more parameter.
  hessianError: 1e-8, // If the last Newton step may have changed the Hessian by more, it is evaluated again,
  maxPolishes: 2, // which quadratic convergence needs no more often than this.
  noisyGain: 1e-5, // A stalled ascent that predicts less than this was stopped by rounding error.
  leastNoise: 1e-12, // Less than this share of the value hides nothing.
  noiseWindow: 1e4, // The last gains of an ascent, in multiples of the noise at its end.
  nearlyAsHigh: 1e-2, // The path from this far below the maximum shows the direction of divergence.

  wellBelow: 5, // An unbounded likelihood is fitted again from this far down its path, to see what else moves.
};

/** Works out what kind of place an ascent has reached, and ascends further if it is no maximum. */
export function examine(objective: Objective, first: Ascent, options: ExamineOptions = {}): Maximum {
  let ascent = first;
  for (let restarts = 0; ; restarts++) {
    const outcome = examineOnce(objective, ascent, options);
    if (!(outcome instanceof Float64Array)) return reconsidered(objective, ascent, outcome, options);
    const next = restarts < EXAMINE.maxRestarts ? maximise(objective, outcome, options) : undefined;
    if (!next) return failed(ascent, "exhausted");
    // The earlier path still shows which way a divergent parameter was going.
    ascent = { ...next, path: [...ascent.path, ...next.path] };
  }
}

/** A verdict can come of rounding error, or of holding the wrong parameters, and then has a second test. */
function reconsidered(objective: Objective, ascent: Ascent, maximum: Maximum, options: ExamineOptions): Maximum {
  if (options.ordinaryOnly && !isOrdinary(maximum)) return maximum;
  const isDegenerate = hasFlatness(maximum, "degenerate") && !hasFlatness(maximum, "divergent");
  if (isDegenerate || (ascent.status === "converged" && !maximum.converged)) {
    // The ascent may have gone so far towards a limiting form of the model that rounding defeats the probes.
    const cutShort = beforeCancellation(objective, ascent, heldBy(options, ascent));
    const earlier = cutShort && examineOnce(objective, ascent, options, { cutShort });
    if (earlier && !(earlier instanceof Float64Array) && hasFlatness(earlier, "divergent")) return earlier;
  }
  if (isOrdinary(maximum)) return roundedToBound(objective, maximum) ?? maximum;
  if (hasFlatness(maximum, "divergent")) return onBoundInstead(objective, maximum, options) ?? maximum;
  if (!isDegenerate || ascent.status !== "converged") return maximum;
  // A curved ridge changes the curvature in all its parameters, and cannot be followed with all of them held.
  const other = examineOnce(objective, ascent, options, { singly: true });
  return other instanceof Float64Array || !other.flats.length || hasFlatness(other, "degenerate") ? maximum : other;
}

const heldBy = ({ held }: ExamineOptions, { theta }: Pick<Ascent, "theta">): Uint8Array =>
  held ?? new Uint8Array(theta.length);

/** A parameter that tends to a bound diverges in its log. It is on a boundary if the others, refitted there, have an ordinary maximum as high. */
function onBoundInstead(objective: Objective, maximum: Maximum, options: ExamineOptions): Maximum | undefined {
  const { theta, value, flats, boundaries } = maximum;
  const [first] = flats.find(({ approach }) => approach)?.approach ?? [];
  for (const position of freePositions(maximum.held.map((flag) => +!flag))) {
    const bound = theta[position] < first.theta[position] ? objective.lower[position] : objective.upper[position];
    if (!Number.isFinite(bound) || boundaries.some((known) => known.position === position)) continue;
    const held = withHeld(heldBy(options, maximum), [position, ...boundaries.map((known) => known.position)]);
    const there = maximise(objective, theta.with(position, bound), { held });
    if (!there || !isStrictMaximum(there) || there.value < value - EXAMINE.noisyGain) continue;
    const found = findBoundaries(objective, there.iterate, [position]);
    if (found instanceof Float64Array || !found.boundaries.length) continue;
    const rest = examineOnce(objective, there, { ...options, held, trusted: false });
    if (!(rest instanceof Float64Array) && isOrdinary(rest))
      return { ...rest, boundaries: [...boundaries, ...found.boundaries] };
  }
  return undefined;
}

export function failed({ theta, value, iterate }: Ascent, failure: Maximum["failure"]): Maximum {
  const held = new Uint8Array(theta.length).fill(1);
  const factor = informationFactor(iterate, held);
  return { converged: false, theta, value, iterate, held, factor, boundaries: [], flats: [], failure };
}

/** The Newton step's own factor, if none of its pivots is negligible. */
function fullRankFactor({ newton, iterate }: Ascent, pivotTolerance: number): Cholesky | undefined {
  const isWeak = (pivot: number, i: number): boolean =>
    iterate.jacobian[i] !== 0 && pivot <= -pivotTolerance * iterate.hessian.diagonal(i);
  return newton && !newton.damped && !newton.factor.pivots.some(isWeak) ? newton.factor : undefined;
}

/** An ascent with one more parameter held. */
type HeldAscent = { ascent: Ascent; position: number };

const KINK = {
  maxParameters: 12, // Each costs three ascents,
  maxSteps: 50, // which start close to their ends.
  step: 1e-5, // In standard errors: too short to pass another kink. A smooth maximum falls by at most half its square.
};

/**
 * A maximum on a kink in one parameter, as where the knot of a broken line falls on a data point: the gradient is
 * not 0 there, but the best fit is lower on both sides.
 */
function findKink(objective: Objective, { iterate }: Ascent, held: Uint8Array): HeldAscent | undefined {
  const free = freePositions(held);
  for (const position of free.length <= KINK.maxParameters ? free : []) {
    const rest = { held: withHeld(held, [position]), maxSteps: KINK.maxSteps };
    const ascent = maximise(objective, iterate.theta, rest);
    if (!ascent || !isStrictMaximum(ascent)) continue;
    const scale = Math.sqrt(Math.abs(iterate.hessian.diagonal(position))) || Math.abs(iterate.gradient[position]) || 1;
    const step = new Float64Array(held.length).with(position, KINK.step / scale);
    const falls = (side: number): boolean => {
      const beside = maximise(objective, afterStep(objective, ascent.theta, step, side), rest);
      return beside !== undefined && beside.value < ascent.value - KINK.step ** 2 - valueNoise(iterate);
    };
    if (falls(1) && falls(-1)) return { position, ascent };
  }
  return undefined;
}

/**
 * On the way to a limiting form of the model large terms can cancel, and their rounding stalls an ascent that has
 * nothing left to gain. This goes back to where the values are still exact, and holds the parameter that grew most.
 */
function beforeCancellation(objective: Objective, end: Ascent, held: Uint8Array): HeldAscent | undefined {
  const { path, value, theta } = end;
  const { theta: near } = path.find((point) => point.value > value - EXAMINE.noisyGain) ?? { theta };
  const growth = theta.map((x, i) => Math.abs(x / near[i]) || 0);
  const position = growth.indexOf(Math.max(...growth));
  const ascent = growth[position] > 2 ? maximise(objective, near, { held: withHeld(held, [position]) }) : undefined;
  return ascent?.status === "converged" ? { ascent, position } : undefined;
}

/**
 * An ascent towards a singular matrix ends where its gains are lost in a growing noise, which hides the flatness from the
 * probes. At an ordinary maximum the noise has settled. This holds the parameter that last moved most.
 */
function amidGrowingNoise(objective: Objective, end: Ascent, held: Uint8Array): HeldAscent | undefined {
  const { path, value, iterate } = end;
  const { theta, hessian, jet } = iterate;
  if (!(jet.noise > EXAMINE.leastNoise * (1 + Math.abs(value)))) return undefined;
  if (unboundedParameters(objective, end, held).length) return undefined;
  const near = path.find((point) => point.value > value - EXAMINE.noiseWindow * jet.noise)?.theta ?? theta;
  if (!(jet.noise > 2 * objective.evaluate(near, 0).noise)) return undefined;
  const travel = stepBetween(objective, near, theta).map((step, i) => Math.abs(step * step * hessian.diagonal(i)));
  const position = travel.indexOf(Math.max(...travel));
  const ascent = maximise(objective, theta, { held: withHeld(held, [position]) });
  return ascent?.status === "converged" ? { ascent, position } : undefined;
}

/**
 * A limit that is approached like a small power of a parameter is still some way off when that parameter overflows. Unlike
 * a rise without limit, the last half of its digits gains next to nothing. This holds the parameter where it is.
 */
function levelAtOverflow(objective: Objective, end: Ascent, held: Uint8Array): HeldAscent | undefined {
  const { status, path, value, theta } = end;
  if (status !== "unbounded") return undefined;
  const position = freePositions(held).find((i) => isPast(HUGE, objective, theta, i));
  if (position === undefined) return undefined;
  const halfway = path.findLast((point) => !isPast(Math.sqrt(HUGE), objective, point.theta, position));
  if (!halfway || value - halfway.value > EXAMINE.nearlyAsHigh) return undefined;
  const ascent = maximise(objective, theta, { held: withHeld(held, [position]) });
  return ascent?.status === "converged" ? { ascent, position } : undefined;
}

/** Where double precision has ended an ascent that was tending to a limit, a fit with the parameter at fault held. */
function endedByPrecision(objective: Objective, end: Ascent, held: Uint8Array): HeldAscent | undefined {
  const isSpent = end.status === "stalled" && !!end.newton && end.newton.decrement <= EXAMINE.noisyGain;
  return (
    levelAtOverflow(objective, end, held) ??
    amidGrowingNoise(objective, end, held) ??
    (isSpent ? beforeCancellation(objective, end, held) : undefined)
  );
}

type Reduced = FlatPoint & Pick<Maximum, "boundaries" | "flats">;

/** Completes a maximum over the free parameters with the reasons why it is flat in the pinned ones. */
function withFlatness(objective: Objective, first: Ascent, point: Reduced): Maximum | Float64Array | undefined {
  const { ascent, factor, held, pinned, boundaries, flats } = point;
  const { theta, value, iterate } = ascent;
  const { path } = first;
  const near = path.findIndex((step) => step.value > value - EXAMINE.nearlyAsHigh);
  // Under separation one Newton step can overshoot to where the gradient underflows, so use the previous iterate.
  const overshot = near > 0 && Math.abs(path[near].value) < CERTAIN;
  const earlier = (path[overshot ? near - 1 : near] ?? path[path.length - 1]).theta;
  const explained = pinned.length ? explainFlatness(objective, point, earlier) : [];
  if (!Array.isArray(explained)) return explained;
  // Where several kinks meet, falling in the directions tried does not make a maximum.
  if (first.status !== "converged" && pinned.length > 1 && explained.some(({ cause }) => cause === "degenerate"))
    return undefined;
  for (const flat of explained) if (flat.cause === "divergent") flat.approach = path;
  const lower = path.findLast((step) => step.value < first.value - EXAMINE.wellBelow) ?? path[0];
  for (const flat of flats) {
    const start = theta.map((x, i) => (flat.directions.some((way) => way[i]) ? lower.theta[i] : x));
    flat.elsewhere = maximise(objective, start, { held });
  }
  return { converged: true, theta, value, iterate, held, factor, boundaries, flats: [...flats, ...explained] };
}

/** Holds each doubtful parameter in turn until what is left is an ordinary maximum. Returns a higher point if it meets one. `singly` pins one a round. */
function examineOnce(
  objective: Objective,
  first: Ascent,
  options: ExamineOptions,
  retry: { singly?: boolean; cutShort?: HeldAscent } = {},
): Maximum | Float64Array {
  const { pivotTolerance = PIVOT.general, trusted = false } = options;
  let held = heldBy(options, first);
  const { singly, cutShort = endedByPrecision(objective, first, held) } = retry;
  const pinned = cutShort ? [cutShort.position] : [];
  if (cutShort) held = withHeld(held, pinned);
  let ascent = cutShort?.ascent ?? first;
  const boundaries: Boundary[] = [];
  const flats: Flatness[] = [];
  const failure = (): Maximum => failed(ascent, first.status === "exhausted" ? "exhausted" : "stalled");

  for (let round = 0, polishes = 0; round < EXAMINE.maxRounds; round++) {
    const { iterate, status, newton } = ascent;
    const fullRank = fullRankFactor(ascent, pivotTolerance);
    const factor = fullRank ?? informationFactor(iterate, held, pivotTolerance);
    const unbounded = unboundedParameters(objective, ascent, held);
    // Where every outcome is certain, the gradient can underflow in one step, which looks like quadratic convergence.
    const isRegular = (trusted && ascent.quadratic && !isNextToBound(objective, iterate)) || ascent.isSteady;
    const proven = fullRank && isRegular && round === 0 && Math.abs(ascent.value) > CERTAIN;
    let suspects = unbounded.length ? unbounded : factor.weak;
    if (!suspects.length && !proven && status !== "stalled") {
      const curvature = changingCurvature(objective, { iterate, factor, held, projected: options.projected });
      suspects = curvature.suspects;
      const hessianError = curvature.drift * Math.sqrt(newton?.decrement ?? 0);
      const isStale = !suspects.length && status === "converged" && hessianError > EXAMINE.hessianError;
      const polished = isStale && polishes++ < EXAMINE.maxPolishes && maximise(objective, ascent.theta, { held });
      if (polished && polished.status === "converged") {
        ascent = polished;
        continue;
      }
    }
    const design = (suspects.length || status !== "converged") && !round && !options.held && options.design?.();
    const examineRest = (rest: Ascent, pins: Uint8Array, ordinaryOnly: boolean): Maximum =>
      examine(objective, rest, { ...options, held: pins, trusted: false, ordinaryOnly });
    const settled = design && maximumByDesign(objective, first, design, examineRest);
    if (settled) return settled;
    const kink = status === "stalled" && !unbounded.length && !pinned.length && findKink(objective, ascent, held);
    const whole = kink && iterateAt(objective, kink.ascent.iterate.theta, held, kink.ascent.iterate.jet);
    if (kink && whole) {
      const rest = withHeld(held, [kink.position]);
      const others = informationFactor(whole, rest, pivotTolerance);
      if (others.weak.length) return failure();
      flats.push(kinkFlatness(objective, whole, others, kink.position));
      const { theta, value } = kink.ascent;
      return { converged: true, theta, value, iterate: whole, boundaries, held: rest, factor: others, flats };
    }
    if (!suspects.length && status !== "converged") return failure();
    if (!suspects.length)
      return withFlatness(objective, first, { ascent, factor, held, pinned, boundaries, flats }) ?? failure();

    const found = findBoundaries(objective, iterate, unbounded.length ? [] : suspects);
    if (found instanceof Float64Array) return found;
    if (options.ordinaryOnly && !found.boundaries.length) break;
    boundaries.push(...found.boundaries);
    if (unbounded.length)
      flats.push({ cause: "unbounded", directions: unbounded.map((i) => unitVector(held.length, i)) });
    else if (found.boundaries.length) suspects = found.boundaries.map(({ position }) => position);
    else {
      if (singly) suspects = suspects.slice(-1);
      pinned.push(...suspects);
    }
    held = withHeld(held, suspects);
    // On a bound itself, another parameter's derivative may be 0/0.
    const next = maximise(objective, found.theta, { held }) ?? maximise(objective, iterate.theta, { held });
    if (!next) break;
    ascent = next;
  }
  return failure();
}
