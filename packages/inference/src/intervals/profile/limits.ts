import { hasParameter } from "@thetahat/autodiff";
import type { Diagnostic } from "../../base/diagnostic.ts";
import { brief, listed } from "../../base/wording.ts";
import { isRobust } from "../../likelihood/solution.ts";
import type { Assessment } from "../assess.ts";
import { normalLimits } from "../delta.ts";
import { isWhole, type Limits } from "../estimate.ts";
import { type Method, noLimits, type Request } from "../method.ts";
import type { Quantity } from "../quantity.ts";
import { aboutFinitePoint } from "./divergence.ts";
import { divergentLevelLimits, staysAtInfinity } from "./divergent-level.ts";
import { type Extent, extentOf } from "./extent.ts";
import { withEdgeExtent } from "./no-events.ts";
import { partsOf } from "./poles.ts";
import { Region } from "./region.ts";

const extentsOver = (region: Region, quantity: Quantity): Extent[] =>
  partsOf(region, quantity).map((part) => extentOf(region, quantity.expr, quantity.range, part));

function limitsFrom(parts: readonly Extent[], { name, range }: Quantity, method: Limits["method"]): Limits {
  const extents = parts.map((extent) => extent.map((end) => end?.value ?? Number.NaN));
  const [lower, upper] = [range.lo, range.hi].map((end, k) => {
    const values = extents.map((extent) => extent[k]);
    const limit = values.includes(end) ? end : k ? Math.max(...values) : Math.min(...values);
    return Number.isNaN(limit) ? null : limit;
  });
  const diagnostics: Diagnostic[] = [];
  if (lower === null || upper === null) {
    const which = lower === upper ? "limits" : lower === null ? "lower limit" : "upper limit";
    const message = `The search for the ${which} of \`${name}\` along its profile failed. That says nothing about where a limit is. A kink in the likelihood or a jump in the report is the usual cause.`;
    diagnostics.push({ code: "not-converged", message, names: [name] });
  }
  const gaps: [number, number][] = [];
  let reached = Number.NaN;
  for (const [from, to] of extents.flat().some(Number.isNaN) ? [] : extents.sort((a, b) => (a[0] < b[0] ? -1 : 1))) {
    if (from > reached) gaps.push([reached, from]);
    if (!(reached > to)) reached = to;
  }
  if (gaps.length) {
    const where = listed(gaps.map(([from, to]) => `between ${brief(from)} and ${brief(to)}`));
    const message = `\`${name}\` divides by something that may be 0, so its interval is split: it holds every value between its limits except those ${where}.`;
    diagnostics.push({ code: "split", message, names: [name] });
  }
  return { lower, upper, method, gaps, diagnostics };
}

/**
 * What the log-likelihood's fall must be multiplied by for the profile to have the quantity's own variance, when that is
 * not the model's: the ratio of the two variances. NaN where there is no such ratio.
 */
export function profileScale({ quantity, se, sampled, obstacle }: Assessment, { solution }: Request): number {
  if (!isRobust(solution) && !sampled) return 1;
  if (obstacle) return Number.NaN;
  const { gradient } = solution.likelihood.target(quantity.expr)(solution.maximum.theta, 1);
  return (se * se) / solution.observed.variance(gradient);
}

/** A limit may lie where the divergent parameters are still infinite, or where they have come back. */
function hull(held: Limits, free: Limits): Limits {
  if (held.lower === null || held.upper === null) return free;
  const [lower, upper] = [Math.min(held.lower, free.lower ?? Infinity), Math.max(held.upper, free.upper ?? -Infinity)];
  return { ...(free.gaps?.length ? free : held), lower, upper };
}

/** The values of g whose profile log-likelihood is within χ²₁ / 2 of the maximum. */
export const profileLimits: Method = (assessment, request) => {
  const { quantity, estimate, se, sampled, obstacle } = assessment;
  const method = isRobust(request.solution) || sampled ? "profile-robust" : "profile";
  if (se === 0 || (!hasParameter(quantity.expr) && !sampled)) return { lower: estimate, upper: estimate, method };
  const ratio = profileScale(assessment, request);
  // Sampling the rows is the only error of a function that the parameters do not move, as a column's mean.
  if (sampled && ratio === Infinity) return normalLimits(estimate, se, request.critical);
  const why =
    "it needs a profile, which cannot be rescaled to a robust variance on a boundary, on a kink or where the gradient is 0";
  if (!(ratio > 0 && ratio < Infinity)) return noLimits(method, quantity.name, why);
  const drop = (ratio * request.critical ** 2) / 2;
  const level =
    obstacle === "divergent" && !quantity.denominators.length && divergentLevelLimits(request.solution, drop, quantity);
  if (level) return { lower: level[0], upper: level[1], method, gaps: [], diagnostics: [] };
  const region = new Region(request.solution, drop);
  const finite = aboutFinitePoint(region);
  if (finite) return limitsFrom(extentsOver(finite, quantity), quantity, method);
  const extents = obstacle === "divergent" ? undefined : extentsOver(region, quantity);
  const held = extents && limitsFrom(extents, quantity, method);
  if (held && extents.flat().every((end) => end && staysAtInfinity(request.solution, end.theta))) return held;
  const released = region.released();
  const aliased = released ? undefined : region.withAliasedFree();
  if (held && aliased) {
    const free = limitsFrom(extentsOver(aliased, quantity), quantity, method);
    // Limits with such a parameter held may be far too short, so they do not stand in for one that was not found.
    return isWhole(free) ? hull(held, free) : free;
  }
  if (held && !released) return held;
  const parts = extentsOver(released ?? region, quantity);
  const free = limitsFrom(parts.length > 1 ? parts : [withEdgeExtent(parts[0], region, quantity)], quantity, method);
  return held ? hull(held, free) : free;
};
