import { dot } from "@thetahat/autodiff";
import { examine, failed } from "./diagnose/examine.ts";
import { FLAT } from "./diagnose/flatness.ts";
import { type LimitingForm, limitingMaximum } from "./diagnose/limiting-maximum.ts";
import { hasFlatness, heldFor, isOrdinary, type Maximum, PIVOT } from "./diagnose/maximum.ts";
import type { Design } from "./diagnose/recession.ts";
import { type Smoothing, smoothedMaximum } from "./diagnose/smoothed-maximum.ts";
import { NEGLIGIBLE, SAME } from "./ends.ts";
import { type Ascent, maximise } from "./maximise.ts";
import { byValue, multistartViaSubsample } from "./multistart.ts";
import { type Objective, parameterNoise, stepBetween } from "./objective.ts";
import { isRoundingError } from "./rounding-errors.ts";
import type { Scan } from "./scan.ts";
import { maximiseViaSubsample } from "./subsample.ts";

/** What the search for the highest maximum needs to know. */
export interface SearchPlan {
  rows: number;
  /** Attempt 0 is the user's starts and our best guesses; later ones are fixed, unequal variations. For a `projected` ascent, those parameters may be left unguessed. */
  start(attempt: number, use?: "projected"): Float64Array;
  hasUserStarts: boolean;
  /** Fewer starts than usual, where a cheaper objective has been searched already. */
  mostStarts?: number;
  /** More than usual, where each of the first is known to lead somewhere of its own. */
  leastStarts?: number;
  unimodal: boolean;
  /** The objective is a step function of some parameter, so no derivative can lead to its maximum. */
  isStepwise?: boolean;
  /** The parameters whose best values are quick to find, given the others. */
  projected?: Uint8Array;
  /** For `multistart` alone: parameters that stay where they start. */
  held?: Uint8Array;
  /** Set if a regression is not to be explored by Gauss–Newton steps. */
  isNewtonOnly?: boolean;
  /** The objective on about this many of the rows, scaled up to stand for all of them. */
  subsample?(rows: number, also?: readonly number[]): Objective | undefined;
  /** Set if a row costs so much that the least sample will do, and a `subsample` of all the rows is cheaper than the objective. */
  isCostly?: boolean;
  /** Set if each pass is a scan of a database, so that few passes count for more than cheap ones. */
  isRemote?: boolean;
  /** The parameters in which the objective's form gives it many local maxima. */
  scans?(): Scan[];
  /** The limits at which the objective may be highest, though no start leads there. */
  limitingForms?(): LimitingForm[];
  /** What decides aliasing and separation, if the model has linear predictors. */
  design?(): Design | undefined;
  /** Set if the objective ends where a filter stops being invertible. An end at that edge is no maximum, and may be a little too high. */
  invertibility?: { isAtEdge(theta: Float64Array): boolean; spuriousGain: number };
  /** Set if the objective has kinks. */
  smoothing?: Smoothing;
  /** Throws the error that says why no start has a finite objective. */
  refuseInfeasible(): never;
}

export interface SearchResult {
  maximum: Maximum;
  /** Other local maxima that matter: nearly as high, higher but degenerate, or the one that the user's starts lead to. */
  others: { theta: Float64Array; value: number; degenerate: boolean }[];
}

/** Examining an end costs several ascents. */
const MOST_EXAMINED = 8;

/** How far an end is from the first start, as a share of each parameter's size. */
const remoteness = (theta: Float64Array, start: Float64Array): number =>
  theta.reduce((sum, x, i) => sum + (Math.abs(x - start[i]) / (Math.abs(x) + Math.abs(start[i])) || 0), 0);

const isProper = (maximum: Maximum): boolean => maximum.converged && !hasFlatness(maximum, "unbounded");

/**
 * Whether a maximum diverges in one parameter, in which a point has come more than half as far as the ascent did.
 * With several held at once, a ridge can pass for a divergence.
 */
function liesAlong(objective: Objective, point: Float64Array, maximum: Maximum): boolean {
  const [first] = maximum.flats.find(({ approach }) => approach)?.approach ?? [];
  const held = heldFor(maximum, (cause) => cause === "divergent");
  const position = held.indexOf(1);
  if (!first || position < 0 || held.includes(1, position + 1)) return false;
  const [whole, own] = [maximum.theta, point].map((theta) => stepBetween(objective, first.theta, theta)[position]);
  return own / whole > 0.5;
}

/** Examines the ends that may matter, highest first, and chooses among them. */
function examineEnds(objective: Objective, plan: SearchPlan, ends: Ascent[]): { best: Maximum; examined: Maximum[] } {
  const { rows, unimodal, projected, design } = plan;
  // The rounding error of a sum grows as the root of its length.
  const pivotTolerance = unimodal ? PIVOT.linear : PIVOT.general * Math.max(1, Math.sqrt(rows) / 10);
  const examined: Maximum[] = [];
  let fromFirstStart: Maximum | undefined;
  let highest = -Infinity;
  for (const end of ends.toSorted(byValue)) {
    const isFirst = end === ends[0];
    if (!(end.value > highest - NEGLIGIBLE || (isFirst && plan.hasUserStarts))) continue;
    if (examined.length >= MOST_EXAMINED && highest > -Infinity && !isFirst) continue;
    if (end.status !== "converged" && end.value < highest - 1) continue;
    const onward = end.status === "exhausted" ? maximise(objective, end.theta, { projected }) : undefined;
    const whole = onward ? { ...onward, path: [...end.path, ...onward.path] } : end;
    const maximum = examine(objective, whole, { projected, pivotTolerance, design });
    if (isRoundingError(objective, maximum, whole, ends)) continue;
    examined.push(maximum);
    if (isFirst) fromFirstStart = maximum;
    if (isProper(maximum)) highest = Math.max(highest, maximum.value);
  }
  const least = highest - (SAME.tie + SAME.relativeTie * Math.abs(highest));
  const tied = examined.filter((one) => isProper(one) && one.value >= least - parameterNoise(one.iterate));
  // Among equals, an ordinary maximum is preferred, then the first start's, then the one nearest that start.
  const start = tied.length > 1 ? plan.start(0) : ends[0].theta;
  const distance = (one: Maximum): number => (one === fromFirstStart ? -1 : remoteness(one.theta, start));
  tied.sort((a, b) => +isOrdinary(b) - +isOrdinary(a) || distance(a) - distance(b));
  // An end far along a divergence can seem level or kinked, and one that shows the divergence may have stopped a little short.
  const explains = (one: Maximum): boolean =>
    isProper(one) && one.value > highest - FLAT.onwardGain && liesAlong(objective, tied[0].theta, one);
  const isInDoubt = tied[0]?.flats.length > 0 && !hasFlatness(tied[0], "divergent");
  const divergent = isInDoubt ? examined.find(explains) : undefined;
  return { best: divergent ?? tied[0] ?? examined.find(({ converged }) => converged) ?? examined[0], examined };
}

/** A maximum at kinks, if it is as high as any of the ends. */
function maximumAtKinks(objective: Objective, smoothing: Smoothing, ends: Ascent[]): Maximum | undefined {
  const [highest] = ends.toSorted(byValue);
  // An ascent that has run into an edge is too close to it for a barrier to lead anywhere.
  const lowest = ends.reduce((a, b) => (b.path[0].value < a.path[0].value ? b : a));
  let found: Maximum | undefined;
  for (const from of new Set([highest.theta, highest.path[0].theta, lowest.path[0].theta]))
    found ??= smoothedMaximum(objective, smoothing, from);
  return found && found.value > highest.value - SAME.tie * (1 + Math.abs(highest.value)) ? found : undefined;
}

/** The highest limiting form, if it is as high as any of the ends. */
function maximumAtLimit(objective: Objective, plan: SearchPlan, ends: Ascent[]): Maximum | undefined {
  // So near a step, the gain that an ascent predicts for its last step is no guide.
  // With no kink to stop it, an ascent stalls on the way to a limit, or where cancellation has left its value meaningless.
  const rivals = ends.filter(({ status }) => status !== "stalled" || plan.smoothing);
  const highest = Math.max(...rivals.map(({ iterate }) => iterate.value));
  let best: Maximum | undefined;
  for (const form of plan.limitingForms?.() ?? [])
    best = limitingMaximum(objective, form, plan.start(0), best?.value ?? highest) ?? best;
  return best;
}

function otherMaxima(best: Maximum, examined: Maximum[]): SearchResult["others"] {
  const others: SearchResult["others"] = [];
  for (const other of isProper(best) ? examined : []) {
    const degenerate = !isProper(other);
    const matters = degenerate ? other.value > best.value + SAME.value : !other.flats.length && !best.flats.length;
    if (matters && [best, ...others].every((known) => isApart(other, known.theta)))
      others.push({ theta: other.theta, value: other.value, degenerate });
  }
  return others;
}

/** Finds the highest maximum: at once if there is only one, else from several starts. */
export function search(objective: Objective, plan: SearchPlan): SearchResult {
  const { unimodal, hasUserStarts, smoothing, design, invertibility } = plan;
  if (unimodal) {
    const ascent = maximiseViaSubsample(objective, plan, plan.start(0));
    const maximum =
      ascent && examine(objective, ascent, { trusted: !hasUserStarts, pivotTolerance: PIVOT.linear, design });
    // A user's start can lie where the gradient underflows, which looks like a fault of the model.
    if (maximum && (hasUserStarts ? isOrdinary(maximum) : maximum.converged)) return { maximum, others: [] };
  }
  const reached = multistartViaSubsample(plan, objective);
  if (!reached.length) plan.refuseInfeasible();
  const [highest] = reached.toSorted(byValue);
  const ends = reached.filter(({ theta }) => !invertibility?.isAtEdge(theta));
  if (invertibility && !ends.some(({ value }) => value > highest.value - invertibility.spuriousGain))
    return { maximum: failed(highest, "not-invertible"), others: [] };
  if (plan.isStepwise) return { maximum: failed(ends[0], "stepwise"), others: [] };
  const atLimit = maximumAtLimit(objective, plan, ends);
  if (atLimit) return { maximum: atLimit, others: [] };
  const { best, examined } = examineEnds(objective, plan, ends);
  // Far along a ridge, rounding error can make an end seem well determined. Only the way there shows what it is.
  if (!isOrdinary(best) && ends.some(({ isFinishing }) => isFinishing))
    return search(objective, { ...plan, isNewtonOnly: true });
  // An ascent stalls on a kink, and a slight one may not be recognised, so a lower smooth maximum must not win by default.
  const isInDoubt = !best.converged || best.flats.length > 0 || ends.some(({ value }) => value > best.value + SAME.tie);
  const atKinks = smoothing && isInDoubt && maximumAtKinks(objective, smoothing, ends);
  return atKinks ? { maximum: atKinks, others: [] } : { maximum: best, others: otherMaxima(best, examined) };
}

/** Whether a point is more than a standard error from a maximum. */
function isApart({ theta, iterate, held }: Maximum, point: Float64Array): boolean {
  const gap = theta.map((x, i) => (held[i] ? 0 : x - point[i]));
  return theta.some((x, i) => held[i] && x !== point[i]) || !(Math.abs(dot(gap, iterate.jet.hessian.times(gap))) < 1);
}
