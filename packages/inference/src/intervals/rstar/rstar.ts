/** Intervals from the modified likelihood root r*, or from the profile where it does not exist. */
import { hasParameter } from "@thetahat/autodiff";
import { cached } from "../../base/cached.ts";
import type { Diagnostic } from "../../base/diagnostic.ts";
import type { Limits } from "../estimate.ts";
import type { Method, Request } from "../method.ts";
import { profileLimits } from "../profile/limits.ts";
import { Profile } from "../profile/profile.ts";
import type { Quantity } from "../quantity.ts";
import { type Adjustment, adjustmentsOf } from "./adjustment.ts";
import { ModifiedRoot } from "./modified-root.ts";

/** How far r* at a value may disagree with the limits, which have their own tolerance. */
const AGREEMENT = 1e-4;

function limitsBy(adjustment: Adjustment, quantity: Quantity, request: Request): Limits | undefined {
  const { solution, critical, options } = request;
  const { range, denominators } = quantity;
  const profile = new Profile(solution, quantity);
  const root = new ModifiedRoot(profile, adjustment, solution.likelihood.data.frame.rows);
  // A set that is split shows it by an infinite limit on one side, which may be the side that was not asked for.
  const isOnly = (side: string): boolean => options.side === side && !denominators.length;
  const lower = isOnly("upper") ? range.lo : profile.unscaled(root.solve(critical));
  if (Number.isNaN(lower)) return undefined;
  const upper = isOnly("lower") ? range.hi : profile.unscaled(root.solve(-critical));
  if (!(lower <= upper)) return undefined;
  if (denominators.length && range.lo === -Infinity && range.hi === Infinity && upper - lower === Infinity)
    return undefined;
  // Far out, where q falls to 0, r* turns back, and then means nothing.
  const statisticAt = (value: number): number => {
    const statistic = root.at(profile.scaled(value))?.root ?? Number.NaN;
    const excess = value < lower ? statistic - critical : value > upper ? -statistic - critical : 0;
    return excess > -AGREEMENT ? statistic : Number.NaN;
  };
  return { lower, upper, method: "rstar", statisticAt };
}

/** One for all the rows of a fit that share the cause, so that it is printed once. */
const notes = new WeakMap<object, Diagnostic>();

function sharedNote(cause: { why: string }): Diagnostic {
  const message = `The intervals are profile intervals, since r* does not exist here: ${cause.why}.`;
  return cached(notes, cause, () => ({ code: "no-rstar", message }));
}

export const rstarLimits: Method = (assessment, request) => {
  const { quantity, estimate, se, obstacle, sampled } = assessment;
  const { name, expr } = quantity;
  let cause: { why: string } | undefined;
  let exists = false;
  for (const build of adjustmentsOf(request.solution)) {
    const adjustment = build();
    if ("why" in adjustment) {
      cause = adjustment;
      continue;
    }
    exists = true;
    if (sampled || obstacle) break;
    if (se === 0 || !hasParameter(expr)) return { lower: estimate, upper: estimate, method: "rstar" };
    const limits = limitsBy(adjustment, quantity, request);
    if (limits) return limits;
  }
  const limits = profileLimits(assessment, request);
  const why =
    (sampled && "no likelihood measures the sampling of the covariates") ||
    (limits.gaps?.length && "its set is split") ||
    (obstacle ? "it has no gradient to follow from the estimate" : "r* does not reach a limit on each side");
  const message = `\`${name}\` has a profile interval in place of r*: ${why}.`;
  const note = cause && !exists ? sharedNote(cause) : { code: "no-rstar", message, names: [name] };
  return { ...limits, diagnostics: [...(limits.diagnostics ?? []), note] };
};
