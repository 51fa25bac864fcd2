/** How many groups the variances are estimated from. */

import { cached } from "../../base/cached.ts";
import type { RandomSummary } from "../../likelihood/latent.ts";
import type { Solution } from "../../likelihood/solution.ts";
import type { Maximum } from "../../optimise/diagnose/maximum.ts";

const known = new WeakMap<Maximum, RandomSummary["groups"]>();

/** Of each effect, in the model's order. With no effects it is the one count of independent units. */
export function groupCounts(solution: Solution): number[] {
  const { latent, data, units } = solution.likelihood;
  if (!latent) return ["why" in units ? 1 : units.count];
  const groups = cached(known, solution.maximum, () => latent?.summary(solution).groups ?? {});
  return data.model.random.map(({ parameter }) => groups[String(parameter.factor?.name)] ?? 1);
}
