import { autoLimits } from "./auto.ts";
import { deltaLimits, scaledDeltaLimits } from "./delta.ts";
import { forProfile, type Method } from "./method.ts";
import type { MethodName } from "./options.ts";
import { marginalLimits } from "./posterior/marginal.ts";
import { profileLimits } from "./profile/limits.ts";
import { rstarLimits } from "./rstar/rstar.ts";

export const methods: Record<MethodName, Method> = {
  auto: autoLimits,
  "delta-scaled": scaledDeltaLimits,
  delta: deltaLimits,
  profile: (assessment, request) => profileLimits(assessment, forProfile(request)),
  rstar: rstarLimits,
  marginal: marginalLimits,
};
