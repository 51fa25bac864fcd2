/** Ascents from several starts and from scans, until more would find no higher maximum. */
import { Ends, isSameMaximum, NEGLIGIBLE, SAME } from "./ends.ts";
import { Concentrated, GAUSS_NEWTON } from "./least-squares.ts";
import { type Ascent, isStrictMaximum, maximise } from "./maximise.ts";
import type { Objective } from "./objective.ts";
import { mirrorImage, scannedStarts } from "./scan.ts";
import type { SearchPlan } from "./search.ts";
import { costlySampleSize, maximiseViaSubsample, sampleSize } from "./subsample.ts";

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
};

export const byValue = (a: { value: number }, b: { value: number }): number => b.value - a.value;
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
  const scanned: Ascent[] = [];
  const highest = (): Ascent => [...found, ...scanned].sort(byValue)[0];
  const needed = scans.filter(
    ({ kind, mayHaveRival }) => kind !== "smooth" || !isAgreed || mayHaveRival?.(highest().theta),
  );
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

/** Adds the ends that the highest one's mirror images lead to. Starts that all face one way agree, and miss them. */
function withMirrorImages({ scans, projected, held }: SearchPlan, objective: Objective, found: Ascent[]): Ascent[] {
  const [best, next] = rankedMaxima(found);
  if (!best || held || (next && next.value > best.value - SAME.value)) return found;
  const all = [...found];
  for (const scan of scans?.() ?? []) {
    const image = mirrorImage(objective, scan, best.theta, projected);
    const end = image && image.value > best.value - NEGLIGIBLE && maximise(objective, image.theta, { projected });
    if (end && !all.some((known) => isSameMaximum(known, end))) all.push(end);
  }
  return all;
}

/** Whether the objective has no kink, step or wave, any of which can put one local maximum close beside another. */
const isSmooth = ({ smoothing, isStepwise, scans }: SearchPlan): boolean =>
  !smoothing && !isStepwise && (scans?.() ?? []).every(({ kind }) => kind === "smooth");

const isMostlyAgreed = (ends: Ends): boolean =>
  2 * ends.all.filter((end) => isStrictMaximum(end) && ends.isBest(end)).length > ends.all.length;

/** Ascends until more starts can teach nothing. `ascend` says whether the objective is finite at a start. */
function tryStarts(plan: SearchPlan, wanted: () => number, ascend: (attempt: number, tried: number) => boolean): void {
  const { leastStarts = 0, mostStarts = Infinity } = plan;
  for (let attempt = 0, tried = 0; attempt < STARTS.attempts; attempt++)
    if (ascend(attempt, tried) && ++tried >= Math.max(Math.min(wanted(), mostStarts), leastStarts)) break;
}

/**
 * The maxima of a regression by Gauss–Newton ascents, if all that matter are ordinary and well determined. Otherwise a
 * step, a spike or another limit of the curve may fit as well, and those are for Newton's method to find and diagnose.
 */
function regressionMaxima(plan: SearchPlan, objective: Objective, margin: number): Ascent[] | undefined {
  const problem = !plan.held && !plan.isNewtonOnly && isSmooth(plan) && objective.leastSquares?.();
  if (!problem) return undefined;
  const rough = new Concentrated(objective, problem, plan.start(0));
  const negligible = margin < Infinity ? margin : NEGLIGIBLE;
  const ends = new Ends(rough, negligible, true);
  // Terms that can change places, for which more parameters get more starts, would have shown a second end by then.
  const wanted = (): number =>
    ends.distinct.length > 1 ? startsWanted(plan, ends, objective.lower.length) : STARTS.few;
  tryStarts(plan, wanted, (attempt) => ends.ascend(rough.reduced(plan.start(attempt, "projected")), GAUSS_NEWTON));
  // A lower maximum that the user's starts lead to is reported, however low.
  if (!ends.all.length || (plan.hasUserStarts && ends.isFarBelow(ends.all[0]))) return undefined;
  const maxima: Ascent[] = [];
  for (const end of ends.distinct) {
    if (end.value < ends.best - negligible) continue;
    const maximum = rough.finished(end);
    if (!maximum) return undefined;
    if (!maxima.some((known) => isSameMaximum(known, maximum))) maxima.push(maximum);
  }
  return withScans(plan, objective, maxima, isMostlyAgreed(ends));
}

function newtonEnds(plan: SearchPlan, objective: Objective, margin: number): Ascent[] {
  const ends = new Ends(objective, margin, isSmooth(plan));
  const wanted = (): number => startsWanted(plan, ends, objective.lower.length);
  tryStarts(plan, wanted, (attempt, tried) => {
    const theta = plan.start(attempt);
    if (!Number.isFinite(objective.evaluate(theta, 2).value)) return false;
    // Ascents with and without projection fail on different problems. The first start gets both, and every fourth none.
    for (const projected of new Set(tried ? [tried % 4 ? plan.projected : undefined] : [plan.projected, undefined]))
      ends.ascend(theta, { projected, held: plan.held, maxSteps: STARTS.steps / (projected ? 2 : 1) });
    return true;
  });
  return withScans(plan, objective, ends.distinct, isMostlyAgreed(ends));
}

/** The distinct ends of ascents from several starts, in the order in which they were reached. Those `margin` below the best are of no interest. */
export function multistart(plan: SearchPlan, objective: Objective, margin = Infinity): Ascent[] {
  const found = regressionMaxima(plan, objective, margin) ?? newtonEnds(plan, objective, margin);
  return withMirrorImages(plan, objective, found);
}

/**
 * If two equal maxima differ only by exchanging parameters, or x for −x or 1 − x, or a mixture's weight for the one that
 * the others leave: another point under that same change.
 */
function relabelled(
  { lower, upper }: Objective,
  from: Ascent,
  to: Ascent,
  point: Float64Array,
): Float64Array | undefined {
  if (Math.abs(from.value - to.value) > SAME.value) return undefined;
  const sourcesIn = (theta: Float64Array): number[] => {
    const rest = theta.reduce((left, x, i) => (lower[i] === 0 && upper[i] === 1 ? left - x : left), 1);
    return [...theta, ...theta.map((x) => -x), ...theta.map((x) => 1 - x), rest];
  };
  const [sources, images] = [from.theta, point].map(sourcesIn);
  const image = to.theta.map(
    (target) => images[sources.findIndex((x) => Math.abs(x - target) <= SAME.parameter * Math.abs(target))],
  );
  return image.includes(Number.NaN) ? undefined : image;
}

/** The same, by way of a sample if the rows are many. */
export function multistartViaSubsample(plan: SearchPlan, objective: Objective): Ascent[] {
  const { length } = objective.lower;
  const size = plan.isCostly ? costlySampleSize(plan, length) : sampleSize(plan, STARTS.sampleRows, length);
  const sample = size && plan.subsample?.(size);
  if (!sample) return multistart(plan, objective);
  const margin = (NEGLIGIBLE * plan.rows) / size;
  const found = multistart({ ...plan, rows: size }, sample, margin);
  // A row that has no likelihood at any start has none in the whole, and each start would cost a scan to show it.
  if (!found.length && plan.isRemote) return [];
  const ranked = found.toSorted(byPromise);
  const best = ranked.filter(({ value }) => value > ranked[0].value - margin).slice(0, STARTS.refined);
  const refined = new Map<Ascent, Ascent | undefined>();
  for (const end of found.filter((one) => best.includes(one))) {
    const image = [...refined]
      .map(([other, whole]) => whole && relabelled(objective, other, end, whole.theta))
      .find(Boolean);
    const twin = image && maximise(objective, image);
    // The same maximum under other labels is as ordinary as the first.
    if (twin && isStrictMaximum(twin))
      twin.isSteady = [...refined.values()].some(
        (whole) => whole?.isSteady && Math.abs(whole.value - twin.value) < SAME.tie,
      );
    refined.set(end, twin ?? maximiseViaSubsample(objective, plan, end.theta));
  }
  const ends = [...refined.values()].flatMap((end) => end ?? []);
  // The sample may lack the very rows that decide the fit.
  if (!ends.some(isStrictMaximum)) return [...ends, ...multistart(plan, objective)];
  // Nor does it show the local maxima between its own rows, which ends that differ give away.
  return ends.every((end) => isSameMaximum(ends[0], end)) ? ends : withScans(plan, objective, ends);
}
