import { deltaLimits, scaledDeltaLimits } from "./delta.ts";
import { forProfile, type Method } from "./method.ts";
import type { MethodName } from "./options.ts";
import { marginalLimits } from "./posterior/marginal.ts";
import { profileLimits } from "./profile/limits.ts";
import { rstarLimits } from "./rstar/rstar.ts";

const profile: Method = (assessment, request) => profileLimits(assessment, forProfile(request));

const deltaScaled: Method = (assessment, request) => {
  const limits = scaledDeltaLimits(assessment, request);
  return request.reference.ofProfile && limits.method.startsWith("profile") ? profile(assessment, request) : limits;
};

export const methods: Record<MethodName, Method> = {
  auto: deltaScaled,
  "delta-scaled": deltaScaled,
  delta: deltaLimits,
  profile,
  rstar: rstarLimits,
  marginal: marginalLimits,
};
