/** Intervals from the modified likelihood root r*. Each limit falls back by itself to the best method that has one. */
import { hasParameter, lazy, reals } from "@thetahat/autodiff";
import { cached } from "../../base/cached.ts";
import type { Diagnostic } from "../../base/diagnostic.ts";
import { type Assessment, readsRows } from "../assess.ts";
import { normalLimits } from "../delta.ts";
import type { Limits } from "../estimate.ts";
import { isFarEnough } from "../last-resort.ts";
import { crossedLevelLimits } from "../levels/crossed/limits.ts";
import { levelPartFor } from "../levels/own-levels.ts";
import { smallestProfileLimits } from "../levels/smallest.ts";
import type { Method, Request } from "../method.ts";
import { Profile } from "../profile/profile.ts";
import type { Quantity } from "../quantity.ts";
import { scaleFor } from "../scale.ts";
import { tangentModelOf } from "./adjustment.ts";
import { countCertainRates, hasCertainRows, midPLimits } from "./extreme.ts";
import { whyNoRepeatedSampling } from "./form.ts";
import { heldIn, isIsolated, mayComeBack, slopesAt } from "./held.ts";
import { ModifiedRoot } from "./modified-root.ts";
import { type Problem, problemFor } from "./problem.ts";
import { supportEndLimits } from "./support-end.ts";

/** How far a root at a value may disagree with the limits, which have their own tolerance. */
const AGREEMENT = 1e-4;
/** A limit is that of the model with its held parameters fixed if the root of that model is this near to z there. */
const SAME_ROOT = 1e-3;

const SIDES = ["lower", "upper"] as const;
type Side = (typeof SIDES)[number];

/** One limit, and where it comes from. */
interface Limit extends Pick<Limits, "method" | "statisticAt"> {
  value: number;
}

function limitIn(limits: Limits, side: Side): Limit | undefined {
  const { [side]: value, method, statisticAt } = limits;
  return value === null || Number.isNaN(value) ? undefined : { value, method, statisticAt };
}

/** The limits of r*, or of the modified profile where r* has none. */
function adjustedLimits(
  profile: Profile,
  problem: Problem,
  quantity: Quantity,
  request: Request,
): (Limit | undefined)[] {
  const { critical, options, solution } = request;
  const { range, denominators } = quantity;
  const roots = (["rstar", "modified-profile"] as const).map(
    (method) => new ModifiedRoot(profile, problem.adjustment, method, solution.likelihood.data.frame.rows),
  );
  const limitOn = (side: Side): Limit | undefined => {
    const sign = side === "lower" ? 1 : -1;
    for (const root of roots) {
      const value = Math.min(range.hi, Math.max(range.lo, profile.unscaled(root.solve(sign * critical))));
      if (Number.isNaN(value)) continue;
      // Far out, where q falls to 0, the root turns back, and then means nothing.
      const statisticAt = (at: number): number => {
        const statistic = root.at(profile.scaled(at))?.root ?? Number.NaN;
        return sign * (at - value) < 0 && sign * statistic < critical - AGREEMENT ? Number.NaN : statistic;
      };
      return { value, method: root.method, statisticAt };
    }
    return undefined;
  };
  // A set that is split shows it by an infinite limit on one side, which may be the side that was not asked for.
  const [lower, upper] = SIDES.map((side, k) =>
    options.side === SIDES[1 - k] && !denominators.length ? undefined : limitOn(side),
  );
  const width = (upper?.value ?? Infinity) - (lower?.value ?? -Infinity);
  const maySplit = denominators.length > 0 && range.lo === -Infinity && range.hi === Infinity && width === Infinity;
  return width >= 0 && !maySplit ? [lower, upper] : [];
}

/**
 * The limits with the held parameters free, if the quantity needs them. It does not where they only keep some rows certain
 * and it does not read them. A coefficient that separates rows of many rates keeps the plain profile; one that gives
 * a group a rate of its own does not.
 */
function releasedLimits(assessment: Assessment, request: Request, positions: number[]): Limits | undefined {
  const { solution, critical } = request;
  if (!positions.length && !solution.maximum.smoothed) return undefined;
  const { expr } = assessment.quantity;
  const slopes = slopesAt(expr, solution);
  const isRead = assessment.obstacle !== undefined || positions.some((i) => slopes[i] !== 0);
  const isMidP = hasCertainRows(solution) && critical > 0;
  if (isMidP && !isRead && !mayComeBack(solution)) return undefined;
  const part = levelPartFor(expr, solution);
  if (part && !heldIn(part).positions.length) return undefined;
  const separates =
    isMidP &&
    assessment.obstacle === "divergent" &&
    countCertainRates(solution) > positions.length &&
    slopes.some((slope, i) => slope && !isIsolated(i, solution));
  const limitsBy = isMidP && !separates ? midPLimits : smallestProfileLimits;
  return limitsBy(assessment, { ...request, solution: part ?? solution });
}

function deltaFallback(assessment: Assessment, request: Request, side: Side): Limit | undefined {
  const { estimate, se, quantity, obstacle } = assessment;
  const limits = normalLimits(estimate, obstacle ? Number.NaN : se, request.critical, scaleFor(quantity.range));
  const limit = limitIn(limits, side);
  return limit && isFarEnough(limit.value, assessment, request) ? limit : undefined;
}

/** One for all the rows of a fit that share the cause, so that it is printed once. */
const notes = new WeakMap<object, Diagnostic>();

function sharedNote(cause: { why: string }): Diagnostic {
  const message = `The intervals are profile intervals, since r* does not exist here: ${cause.why}.`;
  return cached(notes, cause, () => ({ code: "no-rstar", message }));
}

/** A p-value that is beyond the reach of the modified roots is the profile's. */
function orProfile(limits: Limits, plain: () => Limits): Limits {
  const statisticAt = (value: number): number => {
    const statistic = limits.statisticAt?.(value) ?? Number.NaN;
    return Number.isNaN(statistic) ? (plain().statisticAt?.(value) ?? Number.NaN) : statistic;
  };
  return { ...limits, statisticAt };
}

function ownNote({ quantity: { name }, sampled, obstacle }: Assessment, { gaps, method }: Limits): Diagnostic {
  const why =
    (sampled && "no likelihood measures the sampling of the covariates") ||
    (gaps?.length && "its set is split") ||
    (obstacle ? "it has no gradient to follow from the estimate" : "r* does not reach a limit on each side");
  return { code: "no-rstar", message: `\`${name}\` has \`${method}\` limits in place of r*: ${why}.`, names: [name] };
}

/** The row's method is `lower/upper` where the two differ. `rest` supplies what the limits of a profile carry besides. */
function joined([lower, upper]: (Limit | undefined)[], rest: Limits | undefined, estimate: number): Limits {
  const methods = new Set([lower, upper].flatMap((limit) => limit?.method ?? []));
  const statisticAt = (value: number): number => {
    const middle = Math.min(Math.max(estimate, lower?.value ?? -Infinity), upper?.value ?? Infinity);
    return ((value < middle ? lower : upper) ?? lower ?? upper)?.statisticAt?.(value) ?? Number.NaN;
  };
  const diagnostics = rest?.diagnostics?.filter(({ code }) => code !== "not-converged" || !lower || !upper);
  const method = ([...methods].join("/") as Limits["method"]) || (rest?.method ?? "profile");
  return { ...rest, lower: lower?.value ?? null, upper: upper?.value ?? null, method, statisticAt, diagnostics };
}

export const rstarLimits: Method = (assessment, request) =>
  (!whyNoRepeatedSampling(request.solution) && crossedLevelLimits(limitsOnFit, true, assessment, request)) ||
  limitsOnFit(assessment, request);

const limitsOnFit: Method = (assessment, request) => {
  const { quantity, estimate, se, obstacle, sampled } = assessment;
  const { expr, range } = quantity;
  const { positions, ends, maximum } = heldIn(request.solution);
  const solution = { ...request.solution, maximum };
  const tangent = tangentModelOf(solution);
  const applies = !sampled && !whyNoRepeatedSampling(solution);
  if (applies && !obstacle && !("why" in tangent) && (se === 0 || !hasParameter(expr)))
    return { lower: estimate, upper: estimate, method: "rstar" };
  const atEnds = applies && obstacle && supportEndLimits(assessment, request, ends);
  if (atEnds) return atEnds;
  const isRegular = applies && se > 0 && (!obstacle || obstacle === "boundary") && !("why" in tangent);
  const problem = isRegular ? problemFor(expr, solution, tangent) : undefined;
  // r* is the same on any scale, and the log or logit of a sum over many levels would have a dense Hessian.
  const isOverLevels = readsRows(quantity) && solution.likelihood.data.layout.lead > 0;
  const profile = problem && new Profile(problem.solution, isOverLevels ? { expr, range: reals } : quantity);
  const adjusted = profile ? adjustedLimits(profile, problem, quantity, request) : [];
  const released = applies ? releasedLimits(assessment, request, positions) : undefined;
  const plain = lazy(() => smallestProfileLimits(assessment, request));
  let fallback = released;
  const isFreed = (value: number): boolean => {
    const point = profile?.at(profile.scaled(value));
    return !(profile && point && Math.abs(Math.abs(profile.root(point)) - request.critical) < SAME_ROOT);
  };
  const found = SIDES.map((side, k): Limit | undefined => {
    const [own, free] = [adjusted[k], released && limitIn(released, side)];
    if (own) return free && (k ? free.value > own.value : free.value < own.value) && isFreed(free.value) ? free : own;
    if (request.options.side === SIDES[1 - k] && adjusted[1 - k])
      return { ...(adjusted[1 - k] as Limit), value: k ? range.hi : range.lo };
    fallback ??= plain();
    return limitIn(fallback, side) ?? deltaFallback(assessment, request, side);
  });
  const limits = fallback?.gaps?.length ? fallback : joined(found, fallback, estimate);
  if (obstacle === "divergent") return limits;
  if (limits.method === "rstar")
    return { ...limits, profileRootAt: (value) => plain().statisticAt?.(value) ?? Number.NaN };
  const whole = adjusted.some(Boolean) ? orProfile(limits, plain) : limits;
  if (limits.method.split("/").every((method) => method === "rstar" || method === "profile-mid-p")) return whole;
  const note = "why" in tangent ? sharedNote(tangent) : ownNote(assessment, limits);
  return { ...whole, diagnostics: [...(limits.diagnostics ?? []), note] };
};
