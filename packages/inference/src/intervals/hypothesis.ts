/** One-sided limits, and the p-value that agrees with a row's own limits. */
import { constant, type Interval, reals } from "@thetahat/autodiff";
import type { Diagnostic } from "../base/diagnostic.ts";
import { brief, rangeText } from "../base/wording.ts";
import type { Assessment } from "./assess.ts";
import type { Limits } from "./estimate.ts";
import type { Request } from "./method.ts";
import type { Side } from "./options.ts";
import type { Reference } from "./reference.ts";
import type { Scale } from "./scale.ts";

/** The limit that was not asked for becomes the end of the range. */
export function onSide(limits: Limits, side: Side = "both", { lo, hi }: Interval = reals): Limits {
  if (side === "both") return limits;
  if (limits[side] === null) return { ...limits, lower: null, upper: null, side };
  return side === "lower" ? { ...limits, upper: hi, side } : { ...limits, lower: lo, side };
}

/** `statistic` is positive where the estimate is above the null, which is the alternative that a lower limit tests. */
export function pValue(statistic: number, reference: Reference, side: Side = "both"): number | null {
  if (Number.isNaN(statistic)) return null;
  const distance = side === "both" ? Math.abs(statistic) : side === "lower" ? statistic : -statistic;
  const tail = Number.isFinite(distance) ? reference.tail(distance) : +(distance < 0);
  return side === "both" ? Math.min(1, 2 * tail) : tail;
}

/** How many standard errors the estimate lies above a value, on a scale. */
export function deltaStatistic(
  { estimate, se }: Pick<Assessment, "estimate" | "se">,
  scale: Scale,
  value: number,
): number {
  const [from, to] = [estimate, value].map((x) => scale.of(constant(x)).value);
  return (from - to) / (se * scale.slope(estimate));
}

function boundaryAdvice({ method, testsBoundary }: Limits, hasP: boolean, side: Side = "both"): string {
  if (!hasP) return `The ${method} method has no p-value there; the profile method has one.`;
  if (testsBoundary) return "The estimate cannot be normal about it, so test it by the profile method.";
  return side === "both"
    ? "A two-sided p-value is about twice too large there; the one-sided test allows for the boundary."
    : "The one-sided p-value allows for that, provided that every other parameter is still determined there.";
}

/** Adds the row's null and p-value, if it has a null. */
export function tested(limits: Limits, assessment: Assessment, request: Request): Limits {
  const { name, range } = assessment.quantity;
  const value = request.nullOf(assessment.quantity);
  if (value === undefined) return limits;
  const { side } = request.options;
  const result = (p: number | null, note?: Omit<Diagnostic, "names">): Limits => ({
    ...limits,
    null: value,
    p,
    diagnostics: [...(limits.diagnostics ?? []), ...(note ? [{ ...note, names: [name] }] : [])],
  });
  if (value < range.lo || value > range.hi) {
    const message = `\`${name}\` is always ${rangeText(range)}, so the null of ${brief(value, 10)} cannot be true and is not tested.`;
    return result(null, { code: "null-out-of-range", message });
  }
  if (limits.lower === null || limits.upper === null || assessment.se === 0) return result(null);
  const onBoundary = value === range.lo || value === range.hi;
  const testable = !onBoundary || limits.testsBoundary === true || limits.method.startsWith("profile");
  const { reference = request.reference, statisticAt, profileRootAt } = limits;
  const p = testable && statisticAt ? pValue(statisticAt(value), reference, side) : null;
  if (onBoundary) {
    const message = `The null of ${brief(value, 10)} is on the boundary of the range of \`${name}\`. ${boundaryAdvice(limits, testable, side)}`;
    return result(p, { code: "null-on-boundary", message });
  }
  if (p !== null) return result(p);
  const root = profileRootAt?.(value) ?? Number.NaN;
  if (!Number.isNaN(root)) {
    const message = `r* does not exist as far out as ${brief(value, 10)}, so the p-value of \`${name}\` is the profile's.`;
    return result(pValue(root, reference, side), { code: "no-rstar", message });
  }
  const message = `\`${name}\` has no p-value: the ${limits.method} method cannot follow it as far as ${brief(value, 10)}.`;
  return result(p, { code: "no-p-value", message });
}
