/** The profile of a function in a model with a large factor, on no more parameters and rows than it needs. */
import type { Assessment } from "../assess.ts";
import { likelihoodRatioLimits } from "../likelihood-ratio.ts";
import type { Method, Request } from "../method.ts";
import { divergentLevelProfile } from "./beside-effects.ts";
import { crossedLevelLimits } from "./crossed/limits.ts";
import { levelPartFor } from "./own-levels.ts";
import { sharedPartFor } from "./shared-part.ts";

/** The same request on the function's own levels or on the shared parameters, if either will do. */
export function smallestRequest({ quantity: { expr } }: Assessment, request: Request): Request {
  const solution = levelPartFor(expr, request.solution) ?? sharedPartFor(expr, request.solution);
  return solution ? { ...request, solution } : request;
}

export const smallestProfileLimits: Method = (assessment, request) =>
  (assessment.obstacle === "divergent" && divergentLevelProfile(assessment, request)) ||
  crossedLevelLimits(likelihoodRatioLimits, false, assessment, request) ||
  likelihoodRatioLimits(assessment, smallestRequest(assessment, request));
