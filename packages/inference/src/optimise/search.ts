import { dot } from "@thetahat/autodiff";
import { examine, failed } from "./diagnose/examine.ts";
import { FLAT } from "./diagnose/flatness.ts";
import { type LimitingForm, limitingMaximum } from "./diagnose/limiting-maximum.ts";
import { hasFlatness, heldFor, isOrdinary, type Maximum, PIVOT } from "./diagnose/maximum.ts";
import type { Design } from "./diagnose/recession.ts";
import { type Smoothing, smoothedMaximum } from "./diagnose/smoothed-maximum.ts";
import { Ends, isSameMaximum, NEGLIGIBLE, SAME } from "./ends.ts";
import { Concentrated, GAUSS_NEWTON } from "./least-squares.ts";
import { type Ascent, isStrictMaximum, maximise } from "./maximise.ts";
import { type Objective, parameterNoise, stepBetween } from "./objective.ts";
import { type Scan, scannedStarts } from "./scan.ts";
import { costlySampleSize, maximiseViaSubsample, sampleSize } from "./subsample.ts";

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
  /** The objective on about this many of the rows, scaled up to stand for all of them. */
  subsample?(rows: number, also?: readonly number[]): Objective | undefined;
  /** Set if a row costs so much that the least sample will do, and a `subsample` of all the rows is cheaper than the objective. */
  isCostly?: boolean;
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

const STARTS = {
  few: 5, // Must agree before the objective is taken to have one maximum that matters.
  many: 24, // Tried when they do not.
  most: 72, // A highest maximum that fewer than three starts lead to suggests others that none has,
  mostParameters: 20, // so a problem of up to this size gets the most, unless it is scanned.
  attempts: 200, // Counting those at which the objective is not finite.
  steps: 200, // For each start, or half as many with projection. Only the best ascents are continued.
  sampleRows: 1000, // Large data are explored on a sample,
  refined: 4, // whose best few maxima are then found on all the rows.
  scanRounds: 3, // Scans are repeated while that gains, if they are several or lead to no ordinary maximum.
  examined: 8, // Examining an end costs several ascents.
};

const byValue = (a: { value: number }, b: { value: number }): number => b.value - a.value;
const byPromise = (a: Ascent, b: Ascent): number =>
  +(b.status === "converged") - +(a.status === "converged") || byValue(a, b);

/** The strict maxima, from the highest. Equal ones stay in the order in which they were reached, so that a user's start chooses. */
export const rankedMaxima = (ends: readonly Ascent[]): Ascent[] =>
  ends.filter(isStrictMaximum).sort((a, b) => (Math.abs(a.value - b.value) > SAME.value ? byValue(a, b) : 0));

/** Whether all parameters but one are projected out, and a scan covers that one's whole range, so that starts add nothing. */
const isExhaustive = ({ projected, scans }: SearchPlan): boolean =>
  projected?.filter((flag) => !flag).length === 1 && scans?.().some(({ kind }) => kind === "abrupt") === true;

/** How many starts are needed, in view of the ascents so far. */
function startsWanted(plan: SearchPlan, ends: Ends, size: number): number {
  const { projected, scans } = plan;
  if (isExhaustive(plan)) return 1;
  // Starts never agree on a frequency, and only serve the other parameters.
  if (scans?.().some(({ kind }) => kind === "frequency")) return STARTS.few;
  const nonlinear = projected?.filter((flag) => !flag).length ?? 0;
  // An ascent that ends far below the best says nothing for or against it, so another start takes its place.
  const enough =
    Math.min(STARTS.many, Math.max(STARTS.few, 3 * nonlinear - 3)) + ends.all.filter(ends.isFarBelow).length;
  if (enough <= STARTS.many && ends.agree) return enough;
  const strict = ends.all.filter(isStrictMaximum);
  const isRare = strict.length > 0 && strict.filter(ends.isBest).length < 3;
  return isRare && size <= STARTS.mostParameters && !scans?.().length ? STARTS.most : STARTS.many;
}

/**
 * Adds the ends that scans lead to, through the first start and the highest end. Unless the user gave starts, the
 * highest of them goes first, so that of equal maxima, such as a frequency's aliases, it is the one reported.
 */
function withScans(plan: SearchPlan, objective: Objective, found: Ascent[], isAgreed = false): Ascent[] {
  const { projected, held, hasUserStarts } = plan;
  const scans = found.length ? (plan.scans?.() ?? []) : [];
  const needed = scans.filter(({ kind }) => kind !== "smooth" || !isAgreed);
  const scanned: Ascent[] = [];
  const highest = (): Ascent => [...found, ...scanned].sort(byValue)[0];
  for (let round = 0; round < STARTS.scanRounds && needed.length; round++) {
    const before = highest().value;
    for (const scan of needed) {
      const points = isExhaustive(plan) ? [plan.start(0)] : [...(round ? [] : [plan.start(0)]), highest().theta];
      for (const theta of scannedStarts(
        objective,
        { ...scan, held: scan.held.map((flag, i) => flag | (held?.[i] ?? 0)) },
        points,
        plan,
      )) {
        const end = maximise(objective, theta, { projected, held, maxSteps: STARTS.steps / 2 });
        if (end && !scanned.some((known) => isSameMaximum(known, end))) scanned.push(end);
      }
    }
    if (highest().value < before + SAME.value || (needed.length === 1 && highest().quadratic) || isExhaustive(plan))
      break;
  }
  if (!scanned.length) return found;
  const top = Math.max(...scanned.map(({ value }) => value));
  const lead = hasUserStarts ? found[0] : scanned.find(({ value }) => value > top - SAME.tie);
  const all = [...new Set([lead ?? found[0], ...found, ...scanned])];
  return all.filter((end, i) => !all.slice(0, i).some((known) => isSameMaximum(known, end)));
}

/** Whether the objective has no kink, step or wave, any of which can put one local maximum close beside another. */
const isSmooth = ({ smoothing, isStepwise, scans }: SearchPlan): boolean =>
  !smoothing && !isStepwise && (scans?.() ?? []).every(({ kind }) => kind === "smooth");

const isMostlyAgreed = (ends: Ends): boolean =>
  2 * ends.all.filter((end) => isStrictMaximum(end) && ends.isBest(end)).length > ends.all.length;

/** Adds to `ends` until more starts can teach nothing. `ascend` says whether the objective is finite at a start. */
function tryStarts(
  plan: SearchPlan,
  ends: Ends,
  size: number,
  ascend: (attempt: number, tried: number) => boolean,
): void {
  for (let attempt = 0, tried = 0; attempt < STARTS.attempts; attempt++) {
    if (!ascend(attempt, tried)) continue;
    const wanted = Math.min(startsWanted(plan, ends, size), plan.mostStarts ?? Infinity);
    if (++tried >= Math.max(wanted, plan.leastStarts ?? 0)) break;
  }
}

/**
 * The maxima of a regression by Gauss–Newton ascents, if all that matter are ordinary and well determined. Otherwise a
 * step, a spike or another limit of the curve may fit as well, and those are for Newton's method to find and diagnose.
 */
function regressionMaxima(plan: SearchPlan, objective: Objective, margin: number): Ascent[] | undefined {
  const problem = !plan.held && isSmooth(plan) && objective.leastSquares?.();
  if (!problem) return undefined;
  const rough = new Concentrated(objective, problem, plan.start(0));
  const ends = new Ends(rough, margin < Infinity ? margin : NEGLIGIBLE, true);
  tryStarts(plan, ends, objective.lower.length, (attempt) =>
    ends.ascend(rough.reduced(plan.start(attempt, "projected")), GAUSS_NEWTON),
  );
  // A lower maximum that the user's starts lead to is reported, however low.
  if (!ends.all.length || (plan.hasUserStarts && ends.isFarBelow(ends.all[0]))) return undefined;
  const maxima: Ascent[] = [];
  for (const end of ends.distinct) {
    if (ends.isFarBelow(end)) continue;
    const maximum = rough.finished(end);
    if (!maximum) return undefined;
    if (!maxima.some((known) => isSameMaximum(known, maximum))) maxima.push(maximum);
  }
  return withScans(plan, objective, maxima, isMostlyAgreed(ends));
}

/** The distinct ends of ascents from several starts, in the order in which they were reached. Those `margin` below the best are of no interest. */
export function multistart(plan: SearchPlan, objective: Objective, margin = Infinity): Ascent[] {
  const maxima = regressionMaxima(plan, objective, margin);
  if (maxima) return maxima;
  const ends = new Ends(objective, margin, isSmooth(plan));
  tryStarts(plan, ends, objective.lower.length, (attempt, tried) => {
    const theta = plan.start(attempt);
    if (!Number.isFinite(objective.evaluate(theta, 2).value)) return false;
    // Ascents with and without projection fail on different problems. The first start gets both, and every fourth none.
    for (const projected of new Set(tried ? [tried % 4 ? plan.projected : undefined] : [plan.projected, undefined]))
      ends.ascend(theta, { projected, held: plan.held, maxSteps: STARTS.steps / (projected ? 2 : 1) });
    return true;
  });
  return withScans(plan, objective, ends.distinct, isMostlyAgreed(ends));
}

/** If two equal maxima differ only by exchanging parameters, or x for −x or 1 − x: another point under that same change. */
function relabelled(from: Ascent, to: Ascent, point: Float64Array): Float64Array | undefined {
  if (Math.abs(from.value - to.value) > SAME.value) return undefined;
  const image = to.theta.map((target) => {
    for (const change of [(x: number) => x, (x: number) => -x, (x: number) => 1 - x]) {
      const source = from.theta.findIndex((x) => Math.abs(change(x) - target) <= SAME.parameter * Math.abs(target));
      if (source >= 0) return change(point[source]);
    }
    return Number.NaN;
  });
  return image.includes(Number.NaN) ? undefined : image;
}

/** The same, by way of a sample if the rows are many. */
function multistartViaSubsample(plan: SearchPlan, objective: Objective): Ascent[] {
  const { length } = objective.lower;
  const size = plan.isCostly ? costlySampleSize(plan, length) : sampleSize(plan, STARTS.sampleRows, length);
  const sample = size && plan.subsample?.(size);
  if (!sample) return multistart(plan, objective);
  const margin = (NEGLIGIBLE * plan.rows) / size;
  const found = multistart({ ...plan, rows: size }, sample, margin);
  const ranked = found.toSorted(byPromise);
  const best = ranked.filter(({ value }) => value > ranked[0].value - margin).slice(0, STARTS.refined);
  const refined = new Map<Ascent, Ascent | undefined>();
  for (const end of found.filter((one) => best.includes(one))) {
    const image = [...refined].map(([other, whole]) => whole && relabelled(other, end, whole.theta)).find(Boolean);
    refined.set(end, (image && maximise(objective, image)) ?? maximiseViaSubsample(objective, plan, end.theta));
  }
  const ends = [...refined.values()].flatMap((end) => end ?? []);
  // The sample may lack the very rows that decide the fit.
  if (!ends.some(isStrictMaximum)) return [...ends, ...multistart(plan, objective)];
  // Nor does it show the local maxima between its own rows, which ends that differ give away.
  return ends.every((end) => isSameMaximum(ends[0], end)) ? ends : withScans(plan, objective, ends);
}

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
    if (examined.length >= STARTS.examined && highest > -Infinity && !isFirst) continue;
    if (end.status !== "converged" && end.value < highest - 1) continue;
    const onward = end.status === "exhausted" ? maximise(objective, end.theta, { projected }) : undefined;
    const whole = onward ? { ...onward, path: [...end.path, ...onward.path] } : end;
    const maximum = examine(objective, whole, { projected, pivotTolerance, design });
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
