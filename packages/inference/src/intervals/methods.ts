import { autoLimits } from "./auto.ts";
import { deltaLimits, scaledDeltaLimits } from "./delta.ts";
import { likelihoodRatioLimits } from "./likelihood-ratio.ts";
import type { Method } from "./method.ts";
import type { MethodName } from "./options.ts";
import { marginalLimits } from "./posterior/marginal.ts";
import { rstarLimits } from "./rstar/rstar.ts";

export const methods: Record<MethodName, Method> = {
  auto: autoLimits,
  "delta-scaled": scaledDeltaLimits,
  delta: deltaLimits,
  profile: likelihoodRatioLimits,
  rstar: rstarLimits,
  marginal: marginalLimits,
};
