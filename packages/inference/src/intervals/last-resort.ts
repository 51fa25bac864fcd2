/** The delta method stands in for a profile limit that was not found only where the likelihood bears it out. */
import type { Assessment } from "./assess.ts";
import { isWhole, type Limits } from "./estimate.ts";
import { smallestRequest } from "./levels/smallest.ts";
import type { Request } from "./method.ts";
import { localRootAt } from "./profile/profile-root.ts";
import { DELTA_TOLERANCE } from "./screen/delta-error.ts";

/** Whether a limit is an end of the range, or the likelihood has fallen far enough there. */
export function isFarEnough(limit: number, assessment: Assessment, request: Request): boolean {
  const { lo, hi } = assessment.quantity.range;
  if (limit <= lo || limit >= hi) return true;
  return localRootAt(assessment, smallestRequest(assessment, request), limit) >= request.critical - DELTA_TOLERANCE;
}

export function ifFarEnough(delta: Limits | undefined, assessment: Assessment, request: Request): Limits | undefined {
  return isWhole(delta) && [delta.lower, delta.upper].every((limit) => isFarEnough(limit, assessment, request))
    ? delta
    : undefined;
}
