import { rowDependence } from "../likelihood/likelihood.ts";
import { scaledDeltaLimits } from "./delta.ts";
import { fewGroupsLimits } from "./few-groups/limits.ts";
import type { Method } from "./method.ts";
import { needsSandwich, sandwichLimits } from "./robust/limits.ts";

/** The interval that comes closest to its stated level. */
export const autoLimits: Method = (assessment, request) => {
  const { solution } = request;
  if (needsSandwich(solution)) return sandwichLimits(assessment, request);
  return (rowDependence(solution.likelihood) ? fewGroupsLimits : scaledDeltaLimits)(assessment, request);
};
