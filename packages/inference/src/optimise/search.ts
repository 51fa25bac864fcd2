import { dot } from "@thetahat/autodiff";
import { type ExamineOptions, examine, failed } from "./diagnose/examine.ts";
import { isOrdinary, type Maximum } from "./diagnose/maximum.ts";
import { findVertex, type Smoothing } from "./diagnose/vertex.ts";
import { type Ascent, maximise } from "./maximise.ts";
import { type Objective, roundingFloor } from "./objective.ts";
import { maximiseViaSubsample } from "./subsample.ts";

/** What the search for the highest maximum needs to know. */
export interface SearchPlan {
  rows: number;
  /** Attempt 0 is the user's starts and our best guesses; later ones are fixed, unequal variations. */
  start(attempt: number): Float64Array;
  hasUserStarts: boolean;
  /** Fewer starts than usual, where a cheaper objective has been searched already. */
  mostStarts?: number;
  unimodal: boolean;
  /** The objective is a step function of some parameter, so no derivative can lead to its maximum. */
  isStepwise?: boolean;
  /** The parameters whose best values are quick to find, given the others. */
  projected?: Uint8Array;
  /** The objective on about this many of the rows, scaled up to stand for all of them. */
  subsample?(rows: number): Objective;
  /** Set if the objective has corners. */
  smoothing?: Smoothing;
  /** Throws the error that says why no start has a finite objective. */
  refuseInfeasible(): never;
}

export interface SearchResult {
  maximum: Maximum;
  /** Other peaks that matter: nearly as high, higher but degenerate, or the one that the user's starts lead to. */
  others: { theta: Float64Array; value: number; degenerate: boolean }[];
}

const MAX_ATTEMPTS = 200;
/** Starts that must all agree before a surface is taken to have one peak, and starts tried when they do not. */
const [FEW_STARTS, MANY_STARTS] = [5, 24];
/** A highest peak that hardly any start leads to suggests others that none has, so a small problem gets this many. */
const MOST_STARTS = 72;
/** Maxima closer than this in the objective are equally high. */
const TIE = 1e-6;
/** A peak this far below the best has no weight in any interval. */
const NEGLIGIBLE = 10;

function* feasibleStarts(plan: SearchPlan, objective: Objective): Generator<{ theta: Float64Array; attempt: number }> {
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    const theta = plan.start(attempt);
    if (Number.isFinite(objective.evaluate(theta, 2).value)) yield { theta, attempt };
  }
}

function isSamePeak(a: Ascent, b: Ascent): boolean {
  if (Math.abs(a.value - b.value) > 1e-3) return false;
  const { hessian } = a.iterate.jet;
  return a.theta.every(
    (x, i) =>
      !((x - b.theta[i]) ** 2 * Math.abs(hessian.diagonal(i)) > 1 && Math.abs(x - b.theta[i]) > 1e-4 * Math.abs(x)),
  );
}

/** The distinct ends of ascents from several starts, in the order in which they were reached. */
function explore(plan: SearchPlan, objective: Objective): Ascent[] {
  const ends: Ascent[] = [];
  const reached: number[] = [];
  let tried = 0;
  for (const { theta } of feasibleStarts(plan, objective)) {
    // The two ways of climbing fail on different problems, so the first start gets both.
    const ways = !plan.projected
      ? [undefined]
      : tried === 0
        ? [plan.projected, undefined]
        : [tried % 4 ? plan.projected : undefined];
    for (const projected of ways) {
      const end = maximise(objective, theta, { projected, maxSteps: projected ? 100 : 200 });
      if (end) reached.push(end.status === "converged" && !end.newton?.damped ? end.value : -Infinity);
      if (end && !ends.some((known) => known.status === "converged" && isSamePeak(known, end))) ends.push(end);
    }
    const best = Math.max(...ends.map(({ value }) => value));
    const agreed = ends.every(({ status, value }) => status === "converged" && value > best - 1e-3);
    const hard = plan.projected ? theta.length - plan.projected.reduce((count, flag) => count + flag, 0) : 0;
    const isRare =
      theta.length <= 20 && reached.filter((value) => value > best - 1e-3).length < 3 && reached.some(Number.isFinite);
    const ifAgreed = Math.min(MANY_STARTS, Math.max(FEW_STARTS, 3 * hard - 3));
    const wanted = agreed ? ifAgreed : isRare ? MOST_STARTS : MANY_STARTS;
    if (++tried >= Math.min(wanted, plan.mostStarts ?? Infinity)) break;
  }
  return ends;
}

/** How far an end is from the first start, as a share of each parameter's size. */
function remoteness(theta: Float64Array, start: Float64Array): number {
  return theta.reduce(
    (sum, x, i) => sum + (x === start[i] ? 0 : Math.abs(x - start[i]) / (Math.abs(x) + Math.abs(start[i]))),
    0,
  );
}

/** Finds the highest maximum: at once if there is only one, else from several starts. */
export function search(objective: Objective, plan: SearchPlan): SearchResult {
  const { rows, unimodal, projected } = plan;
  if (unimodal) {
    const options: ExamineOptions = { trusted: !plan.hasUserStarts, pivotTolerance: 1e-10 };
    const ascent = maximiseViaSubsample(objective, plan, plan.start(0));
    const maximum = ascent && examine(objective, ascent, options);
    // A user's start can lie on a plateau, which looks like a fault of the model.
    if (maximum && (plan.hasUserStarts ? isOrdinary(maximum) : maximum.converged)) return { maximum, others: [] };
  }
  const start = plan.start(0);
  const scoutRows = Math.max(1000, 50 * start.length);
  const scout = rows > 4 * scoutRows ? plan.subsample?.(scoutRows) : undefined;
  let ends = explore(plan, scout ?? objective);
  if (scout) {
    const ranked = ends.toSorted(
      (a, b) => +(b.status === "converged") - +(a.status === "converged") || b.value - a.value,
    );
    const worthy = ranked.filter(({ value }) => value > ranked[0].value - (NEGLIGIBLE * rows) / scoutRows).slice(0, 4);
    const distinct = ends.filter((end) => worthy.includes(end));
    ends = distinct.flatMap((end) => maximiseViaSubsample(objective, plan, end.theta) ?? []);
    // The sample may lack the very rows that decide the fit.
    if (!ends.some(({ status, newton }) => status === "converged" && !newton?.damped))
      ends.push(...explore(plan, objective));
  }
  if (!ends.length) plan.refuseInfeasible();
  if (plan.isStepwise) return { maximum: failed(ends[0], "stepwise"), others: [] };

  const options: ExamineOptions = {
    projected,
    pivotTolerance: unimodal ? 1e-10 : 1e-13 * Math.max(1, Math.sqrt(rows) / 10),
  };
  const isAnswer = ({ converged, flats }: Maximum): boolean =>
    converged && flats.every(({ cause }) => cause !== "unbounded");
  const examined: { maximum: Maximum; order: number }[] = [];
  let top = -Infinity;
  for (const end of ends.toSorted((a, b) => b.value - a.value)) {
    const order = ends.indexOf(end);
    const wanted = end.value > top - NEGLIGIBLE || (order === 0 && plan.hasUserStarts);
    if (
      !wanted ||
      (examined.length >= 8 && top > -Infinity && order > 0) ||
      (end.status !== "converged" && end.value < top - 1)
    )
      continue;
    const onward = end.status === "exhausted" ? maximise(objective, end.theta, { projected }) : undefined;
    const maximum = examine(objective, onward ? { ...onward, path: [...end.path, ...onward.path] } : end, options);
    examined.push({ maximum, order });
    if (isAnswer(maximum)) top = Math.max(top, maximum.value);
  }
  const tie = TIE + 1e-12 * Math.abs(top);
  const answers = examined.filter(
    ({ maximum }) => isAnswer(maximum) && maximum.value >= top - tie - 30 * Math.sqrt(roundingFloor(maximum.iterate)),
  );
  const preference = ({ maximum, order }: (typeof examined)[number]): number =>
    (isOrdinary(maximum) ? 0 : 2e6) + (order === 0 ? 0 : 1e6 + remoteness(maximum.theta, start));
  const best =
    answers.sort((a, b) => preference(a) - preference(b))[0] ??
    examined.find(({ maximum }) => maximum.converged) ??
    examined[0];
  const { maximum } = best;
  if (plan.smoothing && (!maximum.converged || maximum.flats.length)) {
    const highest = ends.reduce((a, b) => (b.value > a.value ? b : a));
    // An ascent that has run into an edge is too close to it for a barrier to lead anywhere.
    const lowest = ends.reduce((a, b) => (b.path[0].value < a.path[0].value ? b : a));
    let vertex: Maximum | undefined;
    for (const from of new Set([highest.theta, highest.path[0].theta, lowest.path[0].theta]))
      vertex ??= findVertex(objective, plan.smoothing, from);
    if (vertex && vertex.value > highest.value - 1e-6 * (1 + Math.abs(highest.value)))
      return { maximum: vertex, others: [] };
  }
  const others: SearchResult["others"] = [];
  for (const { maximum: other } of isAnswer(maximum) ? examined : []) {
    const degenerate = !isAnswer(other);
    const matters = degenerate ? other.value > maximum.value + 1e-3 : !other.flats.length && !maximum.flats.length;
    if (matters && [maximum, ...others].every((known) => isApart(other, known.theta)))
      others.push({ theta: other.theta, value: other.value, degenerate });
  }
  return { maximum, others };
}

/** Whether a point is more than a standard error from a maximum. */
function isApart({ theta, iterate, held }: Maximum, point: Float64Array): boolean {
  const gap = theta.map((x, i) => (held[i] ? 0 : x - point[i]));
  return theta.some((x, i) => held[i] && x !== point[i]) || !(Math.abs(dot(gap, iterate.jet.hessian.times(gap))) < 1);
}
