/** From a top of the reduced objective to the one answer that is reported. */
import { Cholesky } from "@thetahat/autodiff";
import { examine } from "../optimise/diagnose/examine.ts";
import { type Flatness, type Maximum, withHeld } from "../optimise/diagnose/maximum.ts";
import { maximise } from "../optimise/maximise.ts";
import { iterateAt } from "../optimise/objective.ts";
import { ascend, jetOf, PIVOT_TOLERANCE, type Summited, type Trend, trendOf } from "./ascend.ts";
import type { Reduced } from "./reduced.ts";
import { centred, isFaint, narrowest } from "./ties.ts";
import { AT_LOWER, AT_UPPER } from "./unit-term.ts";

/** The credal fit at some widths. Its trend is in the first. */
export interface Fit extends Trend {
  widths: readonly number[];
  ends: Float64Array;
  /** With the priors. Infinite if the likelihood has no bound. */
  value: number;
  top: Summited;
  /** Absent if the likelihood has no bound. */
  maximum?: Maximum;
  /** For each varied parameter, whether the width is more than the units use. */
  slack: boolean[];
  /** Whether the shared parameters were chosen to make the interval narrowest. */
  narrowed: boolean;
  /** The entries of θ that were put in the middle of the range that they could slide over. */
  centred: number[];
}

export const hasMaximum = ({ maximum }: Fit): boolean =>
  maximum?.converged === true && maximum.flats.every(({ cause }) => cause !== "divergent" && cause !== "unbounded");

export function unboundedFit(top: Summited): Fit {
  const { widths } = top.objective;
  const { ends } = jetOf(top.iterate);
  const trend = { price: Number.NaN, bend: Number.NaN, tangent: ends.map(() => 0) };
  return { ...trend, widths, ends, top, value: Infinity, slack: widths.map(() => false), narrowed: false, centred: [] };
}

const hasSharedTie = ({ setting }: Reduced, { factor }: Summited): boolean =>
  factor.weak.some((i) => !setting.axes.some(({ lower }) => lower === i));

/** For a width that gains nothing more: whether the answer is anything but the span of the units' own peaks. */
function needsNarrowing(reduced: Reduced, top: Summited, a: number): boolean {
  const { set, setting } = reduced;
  const { ends, summit } = jetOf(top.iterate);
  const { lower, upper, range } = setting.axes[a];
  if (hasSharedTie(reduced, top) || summit.level || (setting.axes.length > 1 && setting.by === undefined)) return true;
  reduced.place(ends);
  return (
    (ends[lower] > range.lo && set.sides[a].includes(AT_LOWER)) ||
    (ends[upper] < range.hi && set.sides[a].includes(AT_UPPER))
  );
}

/** What kind of place a top is. The `slack` lower ends are no longer free, and the `middles` were chosen by rule. */
function examined(reduced: Reduced, top: Summited, slack: readonly number[], middles: readonly number[]): Maximum {
  const { objective, iterate, theta, value } = top;
  const held = withHeld(top.held, slack);
  const { scales, ordinary, term } = reduced.setting;
  const factor = slack.length
    ? new Cholesky(iterate.hessian, { negate: true, omit: held, tolerance: PIVOT_TOLERANCE })
    : top.factor;
  const ridge = (position: number, cause: Flatness["cause"]): Flatness => {
    const unit = theta.map((_, i) => +(i === position));
    const push = iterate.jet.hessian.times(unit).map((x, i) => x * iterate.jacobian[i]);
    const direction = top.factor.solve(push).map((s, i) => s * iterate.jacobian[i] + unit[i]);
    return { cause, directions: [direction.map((x) => x * scales[position])] };
  };
  const flats = middles.map((position) => ridge(position, "degenerate"));
  const plain = { converged: true, theta, value, iterate, held, factor, boundaries: [], flats };
  if (top.settled && !factor.weak.length) return plain;
  // The curvature jumps whenever a unit changes sides, which would mislead a probe of a ridge that is known already.
  if (top.settled && ordinary.maximum.flats.some(({ cause }) => cause === "aliased")) {
    const ridges = factor.weak.map((position) => ridge(position, "aliased"));
    const isLevel = ({ directions: [direction] }: Flatness): boolean =>
      Math.abs(objective.evaluate(theta.map((x, i) => x + direction[i])).value - value) <
      1e-7 + 1e-12 * Math.abs(value);
    if (ridges.every(isLevel)) return { ...plain, held: withHeld(held, factor.weak), flats: [...flats, ...ridges] };
  }
  if (term.rounding && top.ascent.status !== "exhausted") return { ...plain, held: withHeld(held, factor.weak) };
  const start = iterateAt(objective, top.ascent.iterate.theta, held);
  const onward = start && maximise(objective, start, { held });
  if (!onward) return { ...plain, converged: false, failure: "stalled" };
  const path = [...top.ascent.path, ...onward.path];
  const maximum = examine(objective, { ...onward, path }, { held, pivotTolerance: PIVOT_TOLERANCE });
  return { ...maximum, flats: [...flats, ...maximum.flats] };
}

/** Applies the rules for ties to a top. `topAt` finds the tops at other widths. */
export function resolved(reduced: Reduced, first: Summited, topAt: (widths: readonly number[]) => Summited): Fit {
  const { axes, size, cornered } = reduced.setting;
  const { widths } = first.objective;
  const { value } = first;
  let top = first;
  let ends = reduced.endsOf(top.theta, widths);
  let narrowed = false;
  const slack = widths.map(() => false);
  const used = [...widths];
  for (const [a, { lower, upper, flat }] of axes.entries()) {
    if (widths[a] === 0 || !isFaint(reduced, top, a) || (flat && !flat.includes(0))) continue;
    slack[a] = true;
    if (!needsNarrowing(reduced, top, a)) continue;
    const wide = Math.min(widths[a], ends[upper] - ends[lower]);
    const found = narrowest(reduced, a, wide, value, (width) => topAt(used.with(a, width)));
    // The thorough search may have found a peak in the shared parameters that the narrower fits miss.
    if (found.top.value < value - 1e-3 * axes[a].pull * axes[a].spread) continue;
    narrowed ||= hasSharedTie(reduced, top) && !found.endless;
    ({ top, ends } = found);
    used[a] = found.endless ? top.objective.widths[a] : ends[upper] - ends[lower];
    slack[a] = !found.endless;
  }

  const lowersOf = (passes: (a: number) => boolean): number[] =>
    axes.filter((_, a) => passes(a)).map(({ lower }) => lower);
  const untouched = lowersOf((a) => slack[a] && used[a] === widths[a]);
  const ties = top.factor.weak.filter((i) => !untouched.includes(i));
  const middles: number[] = [];
  if (ties.length || cornered) {
    const isShort = top.objective.widths.some((width, a) => width !== used[a]);
    let level = (isShort && ascend(reduced, reduced.objective(used), ends.slice(0, size), top.held)) || top;
    const lowers = lowersOf((a) => !untouched.includes(axes[a].lower) && !top.held[axes[a].lower]);
    for (const position of new Set([...lowers, ...ties])) {
      const middle =
        lowers.includes(position) || level.factor.weak.includes(position)
          ? centred(reduced, level, position)
          : undefined;
      if (!middle) continue;
      level = middle;
      middles.push(position);
    }
    if (middles.length) [top, ends] = [level, reduced.endsOf(level.theta, used)];
  }
  // An end that was narrowed to, and not then moved, still binds at the top, which is a little short of it.
  const maximum = examined(reduced, top, middles.length ? lowersOf((a) => slack[a]) : untouched, middles);
  return { ...trendOf(reduced, first, 0), widths, value, ends, top, maximum, slack, narrowed, centred: middles };
}
