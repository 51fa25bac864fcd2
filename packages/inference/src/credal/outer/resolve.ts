/** From an optimum of the reduced objective to the one answer that is reported. */
import { Cholesky, unitVector } from "@thetahat/autodiff";
import { structureOf } from "../../model/structure.ts";
import { examine } from "../../optimise/diagnose/examine.ts";
import { type Flatness, type Maximum, withHeld } from "../../optimise/diagnose/maximum.ts";
import { maximise } from "../../optimise/maximise.ts";
import { iterateAt } from "../../optimise/objective.ts";
import type { Reduced } from "../inner/reduced.ts";
import type { CredalProblem } from "../problem/problem.ts";
import { AT_LOWER, AT_UPPER } from "../problem/unit-term.ts";
import { ascend, jetOf, type Optimum, PIVOT_TOLERANCE, type Sensitivity, sensitivityOf } from "./ascend.ts";
import { centred, isInactive, isTied, narrowest } from "./ties.ts";

/** As a share of mean slope × spread: a narrowed fit that is this much lower is at another local maximum. */
const OTHER_MAXIMUM = 1e-3;

/** The credal fit at some widths. Its sensitivity is in the first. */
export interface Fit extends Sensitivity {
  widths: readonly number[];
  ends: Float64Array;
  /** With the priors. Infinite if the likelihood has no bound. */
  value: number;
  optimum: Optimum;
  /** Absent if the likelihood has no bound. */
  maximum?: Maximum;
  /** For each varied parameter, whether the width is more than the units use. */
  slack: boolean[];
  /** Whether the shared parameters were chosen to make the interval narrowest. */
  narrowed: boolean;
  /** The entries of θ that were put in the middle of the range that they could slide over. */
  centred: number[];
}

export const hasFiniteValue = ({ converged, flats }: Maximum): boolean =>
  converged && flats.every(({ cause }) => cause !== "unbounded");

export const hasMaximum = ({ maximum }: Fit): boolean =>
  maximum?.converged === true && maximum.flats.every(({ cause }) => cause !== "divergent" && cause !== "unbounded");

/** The penalty that would choose the width of this fit. */
export const penaltyOf = ({ slack, multiplier }: Fit): number => (slack[0] ? 0 : multiplier);

export function unboundedFit(optimum: Optimum): Fit {
  const { widths } = optimum.objective;
  const { ends } = jetOf(optimum.iterate);
  const sensitivity = { multiplier: Number.NaN, multiplierSlope: Number.NaN, tangent: ends.map(() => 0) };
  const slack = widths.map(() => false);
  return { ...sensitivity, widths, ends, optimum, value: Infinity, slack, narrowed: false, centred: [] };
}

const hasSharedTie = ({ problem }: Reduced, { factor }: Optimum): boolean =>
  factor.weak.some((i) => problem.isShared(i));

/** For a width that gains nothing more: whether the answer is anything but the span of the units' own modes. */
function needsNarrowing(reduced: Reduced, optimum: Optimum, a: number): boolean {
  const { set, problem } = reduced;
  const { ends, inner } = jetOf(optimum.iterate);
  const { lower, upper, range } = problem.axes[a];
  if (hasSharedTie(reduced, optimum) || inner.hasTie || (problem.axes.length > 1 && problem.by === undefined))
    return true;
  reduced.place(ends);
  return (
    (ends[lower] > range.lo && set.sides[a].includes(AT_LOWER)) ||
    (ends[upper] < range.hi && set.sides[a].includes(AT_UPPER))
  );
}

/** Diagnoses an optimum. The `slack` lower ends are no longer free, and the `middles` were chosen by rule. */
function examined(reduced: Reduced, optimum: Optimum, slack: readonly number[], middles: readonly number[]): Maximum {
  const { objective, iterate, theta, value } = optimum;
  const held = withHeld(optimum.held, slack);
  const { scales, ordinary, term } = reduced.problem;
  const factor = slack.length
    ? new Cholesky(iterate.hessian, { negate: true, omit: held, tolerance: PIVOT_TOLERANCE })
    : optimum.factor;
  const ridge = (position: number, cause: Flatness["cause"]): Flatness => {
    const unit = unitVector(theta.length, position);
    const column = iterate.jet.hessian.times(unit).map((x, i) => x * iterate.jacobian[i]);
    const direction = optimum.factor.solve(column).map((s, i) => s * iterate.jacobian[i] + unit[i]);
    return { cause, directions: [direction.map((x) => x * scales[position])] };
  };
  const flats = middles.map((position) => ridge(position, "degenerate"));
  const plain = { converged: true, theta, value, iterate, held, factor, boundaries: [], flats };
  if (optimum.converged && !factor.weak.length) return plain;
  // The curvature jumps whenever a unit changes sides, which would mislead a probe of a ridge that is known already.
  if (optimum.converged && ordinary.maximum.flats.some(({ cause }) => cause === "aliased")) {
    const ridges = factor.weak.map((position) => ridge(position, "aliased"));
    const isFlat = ({ directions: [direction] }: Flatness): boolean =>
      isTied(objective.evaluate(theta.map((x, i) => x + direction[i])).value, value);
    if (ridges.every(isFlat)) return { ...plain, held: withHeld(held, factor.weak), flats: [...flats, ...ridges] };
  }
  if (term.smoothing && optimum.ascent.status !== "exhausted") return { ...plain, held: withHeld(held, factor.weak) };
  const start = iterateAt(objective, optimum.ascent.iterate.theta, held);
  const onward = start && maximise(objective, start, { held });
  if (!onward) return { ...plain, converged: false, failure: "stalled" };
  const path = [...optimum.ascent.path, ...onward.path];
  const maximum = examine(objective, { ...onward, path }, { held, pivotTolerance: PIVOT_TOLERANCE });
  return { ...maximum, flats: [...flats, ...maximum.flats] };
}

/** With linear predictors, a direction in which no row's term falls is a fact of the data, and moves an interval as it does a single value. */
function withRecession(maximum: Maximum, { data, ordinary }: CredalProblem): Maximum {
  const { unimodal } = structureOf(data.model);
  const known = ordinary.maximum.flats.filter(({ cause, pinned }) => pinned || (unimodal && cause === "divergent"));
  return { ...maximum, flats: [...maximum.flats, ...known.map(({ cause, directions }) => ({ cause, directions }))] };
}

/** Applies the rules for ties to an optimum. `optimumAt` finds the local maxima at other widths. */
export function resolved(reduced: Reduced, first: Optimum, optimumAt: (widths: readonly number[]) => Optimum): Fit {
  const { axes, size, kinked } = reduced.problem;
  const { widths } = first.objective;
  let optimum = first;
  let ends = reduced.endsOf(optimum.theta, widths);
  let narrowed = false;
  const slack = widths.map(() => false);
  const used = [...widths];
  for (const [a, { lower, upper, flat }] of axes.entries()) {
    if (widths[a] === 0 || !isInactive(reduced, optimum, a) || (flat && !flat.includes(0))) continue;
    slack[a] = true;
    if (!needsNarrowing(reduced, optimum, a)) continue;
    const wide = Math.min(widths[a], ends[upper] - ends[lower]);
    const found = narrowest(reduced, a, wide, first.value, (width) => optimumAt(used.with(a, width)));
    // The thorough search may have found a local maximum in the shared parameters that the narrower fits miss.
    if (found.optimum.value < first.value - OTHER_MAXIMUM * axes[a].meanSlope * axes[a].spread) continue;
    narrowed ||= hasSharedTie(reduced, optimum) && !found.divergent;
    ({ optimum, ends } = found);
    used[a] = found.divergent ? optimum.objective.widths[a] : ends[upper] - ends[lower];
    slack[a] = !found.divergent;
  }

  const lowersOf = (passes: (a: number) => boolean): number[] =>
    axes.filter((_, a) => passes(a)).map(({ lower }) => lower);
  const untouched = lowersOf((a) => slack[a] && used[a] === widths[a]);
  const ties = optimum.factor.weak.filter((i) => !untouched.includes(i));
  const middles: number[] = [];
  if (ties.length || kinked) {
    const isNarrower = optimum.objective.widths.some((width, a) => width !== used[a]);
    let tied = (isNarrower && ascend(reduced, reduced.objective(used), ends.slice(0, size), optimum.held)) || optimum;
    const lowers = lowersOf((a) => !untouched.includes(axes[a].lower) && !optimum.held[axes[a].lower]);
    for (const position of new Set([...lowers, ...ties])) {
      const middle =
        lowers.includes(position) || tied.factor.weak.includes(position) ? centred(reduced, tied, position) : undefined;
      if (!middle) continue;
      tied = middle;
      middles.push(position);
    }
    if (middles.length) [optimum, ends] = [tied, reduced.endsOf(tied.theta, used)];
  }
  // An end that was narrowed to, and not then moved, still binds at the optimum, which is a little short of it.
  const probed = examined(reduced, optimum, middles.length ? lowersOf((a) => slack[a]) : untouched, middles);
  const maximum = withRecession(probed, reduced.problem);
  const sensitivity = sensitivityOf(reduced, first, 0);
  return { ...sensitivity, widths, value: first.value, ends, optimum, maximum, slack, narrowed, centred: middles };
}
