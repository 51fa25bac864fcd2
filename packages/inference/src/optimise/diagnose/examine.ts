import { Cholesky, unitVector } from "@thetahat/autodiff";
import { type Ascent, type AscentOptions, maximise } from "../maximise.ts";
import { iterateAt, type Objective } from "../objective.ts";
import { findBoundaries } from "./boundary.ts";
import { cornerFlatness, explainFlatness } from "./flatness.ts";
import { findCorner } from "./kink.ts";
import { type Boundary, type Flatness, type Maximum, withHeld } from "./maximum.ts";
import { unboundedParameters } from "./unbounded.ts";
import { unsteadyParameters } from "./unsteady.ts";

export interface ExamineOptions extends Pick<AscentOptions, "projected" | "held"> {
  /** A pivot below this share of its diagonal entry is rounding error. */
  pivotTolerance?: number;
  /** The objective has one peak and the start was not on a plateau, so quadratic convergence proves an ordinary maximum. */
  trusted?: boolean;
}

const MAX_RESTARTS = 5;
const MAX_POLISHES = 2;
const MAX_ROUNDS = 60;

/** Works out what kind of place an ascent has reached, and climbs on if it is no maximum. */
export function examine(objective: Objective, first: Ascent, options: ExamineOptions = {}): Maximum {
  let ascent = first;
  for (let restarts = 0; ; restarts++) {
    const outcome = examineOnce(objective, ascent, options);
    if (!(outcome instanceof Float64Array)) return outcome;
    const next = restarts < MAX_RESTARTS ? maximise(objective, outcome, options) : undefined;
    if (!next) return failed(ascent, "exhausted");
    // The earlier path still shows which way a runaway parameter was going.
    ascent = { ...next, path: [...ascent.path, ...next.path] };
  }
}

export function failed({ theta, value, iterate }: Ascent, failure: Maximum["failure"]): Maximum {
  const held = new Uint8Array(theta.length).fill(1);
  return {
    converged: false,
    theta,
    value,
    iterate,
    held,
    factor: new Cholesky(iterate.hessian, { omit: held }),
    boundaries: [],
    flats: [],
    failure,
  };
}

function isSteady({ newton, iterate }: Ascent, pivotTolerance: number): boolean {
  if (!newton || newton.damped) return false;
  const { pivots } = newton.factor;
  for (let i = 0; i < pivots.length; i++)
    if (iterate.jacobian[i] !== 0 && pivots[i] <= -pivotTolerance * iterate.hessian.diagonal(i)) return false;
  return true;
}

/**
 * On the way to a limiting form of the model large terms can cancel, and their rounding stalls an ascent that has
 * nothing left to gain. This goes back to where the values are still exact, and holds the parameter that ran furthest.
 */
function beforeNoise(
  objective: Objective,
  { status, newton, path, value, theta }: Ascent,
  held: Uint8Array,
): { ascent: Ascent; position: number } | undefined {
  if (status !== "stalled" || !newton || newton.decrement > 1e-5) return undefined;
  const { theta: near } = path.find((point) => point.value > value - 1e-5) ?? { theta };
  const growth = theta.map((x, i) => Math.abs(x / near[i]) || 0);
  const position = growth.indexOf(Math.max(...growth));
  const ascent = growth[position] > 2 ? maximise(objective, near, { held: withHeld(held, [position]) }) : undefined;
  return ascent?.status === "converged" ? { ascent, position } : undefined;
}

/** Holds each doubtful parameter in turn until what is left is an ordinary maximum. Returns a higher point if it meets one. */
function examineOnce(objective: Objective, first: Ascent, options: ExamineOptions): Maximum | Float64Array {
  const { pivotTolerance = 1e-13, trusted = false } = options;
  let held = options.held ?? new Uint8Array(first.theta.length);
  const cutShort = beforeNoise(objective, first, held);
  if (cutShort) held = withHeld(held, [cutShort.position]);
  let ascent = cutShort?.ascent ?? first;
  const boundaries: Boundary[] = [];
  const flats: Flatness[] = [];
  const pinned = cutShort ? [cutShort.position] : [];
  let polishes = 0;
  const failure = (): Maximum => failed(ascent, first.status === "exhausted" ? "exhausted" : "stalled");
  const unitDirections = (positions: readonly number[]): Float64Array[] =>
    positions.map((i) => unitVector(held.length, i));

  for (let round = 0; round < MAX_ROUNDS; round++) {
    const { iterate, status, newton } = ascent;
    const steady = isSteady(ascent, pivotTolerance);
    const factor =
      steady && newton
        ? newton.factor
        : new Cholesky(iterate.hessian, { negate: true, omit: held, tolerance: pivotTolerance });
    const unbounded = unboundedParameters(objective, ascent, held);
    const proven = steady && trusted && ascent.quadratic && round === 0;
    let suspects = unbounded.length ? unbounded : factor.weak;
    if (!suspects.length && !proven && status !== "stalled") {
      const steadiness = unsteadyParameters(objective, iterate, factor, held);
      suspects = steadiness.suspects;
      // The Hessian is from before the last Newton step, which is too long ago if the curvature changes fast.
      const isStale =
        !suspects.length && status === "converged" && steadiness.drift * Math.sqrt(newton?.decrement ?? 0) > 1e-8;
      const polished = isStale && polishes++ < MAX_POLISHES ? maximise(objective, ascent.theta, { held }) : undefined;
      if (polished?.status === "converged") {
        ascent = polished;
        continue;
      }
    }
    let theta = iterate.theta;

    if (unbounded.length) flats.push({ cause: "unbounded", directions: unitDirections(unbounded) });
    else if (status === "stalled" && !pinned.length) {
      const corner = findCorner(objective, ascent, held);
      const whole = corner && iterateAt(objective, corner.ascent.iterate.theta, held, corner.ascent.iterate.jet);
      if (corner && whole) {
        const rest = withHeld(held, [corner.position]);
        const others = new Cholesky(whole.hessian, { negate: true, omit: rest, tolerance: pivotTolerance });
        if (others.weak.length) return failure();
        flats.push(cornerFlatness(objective, whole, others, corner.position));
        const { theta: top, value } = corner.ascent;
        return { converged: true, theta: top, value, iterate: whole, boundaries, held: rest, factor: others, flats };
      }
    }
    if (!suspects.length) {
      if (status !== "converged") return failure();
      const near = first.path.findIndex(({ value }) => value > ascent.value - 1e-2);
      // One step can leap onto the plateau where every outcome is certain, and then only the point before shows the way.
      const leapt = near > 0 && Math.abs(first.path[near].value) < 1e-6;
      const earlier = (first.path[leapt ? near - 1 : near] ?? first.path[first.path.length - 1]).theta;
      const explained = pinned.length ? explainFlatness({ objective, ascent, factor, held, pinned, earlier }) : [];
      if (!explained) return failure();
      if (explained instanceof Float64Array) return explained;
      // Where several corners meet, falling in the directions tried does not make a maximum.
      if (first.status !== "converged" && pinned.length > 1 && explained.some(({ cause }) => cause === "degenerate"))
        return failure();
      const lower = first.path.findLast(({ value }) => value < first.value - 5) ?? first.path[0];
      for (const flat of flats) {
        const start = ascent.theta.map((x, i) => (flat.directions.some((way) => way[i]) ? lower.theta[i] : x));
        flat.elsewhere = maximise(objective, start, { held });
      }
      return {
        converged: true,
        theta: ascent.theta,
        value: ascent.value,
        iterate,
        held,
        factor,
        boundaries,
        flats: [...flats, ...explained],
      };
    }
    if (!unbounded.length) {
      const found = findBoundaries(objective, iterate, suspects);
      if (found.higher) return found.theta;
      theta = found.theta;
      boundaries.push(...found.boundaries);
      if (found.boundaries.length) suspects = found.boundaries.map(({ position }) => position);
      else pinned.push(...suspects);
    }
    held = withHeld(held, suspects);
    // On a bound itself, another parameter's derivative may be 0/0.
    const next = maximise(objective, theta, { held }) ?? maximise(objective, iterate.theta, { held });
    if (!next) return failure();
    ascent = next;
  }
  return failure();
}
