import { forProfile, type Method } from "./method.ts";
import { profileLimits } from "./profile/limits.ts";
import { profileRootAt } from "./profile/profile-root.ts";

/** The profile's limits, with the likelihood-ratio test that they invert. */
export const likelihoodRatioLimits: Method = (assessment, request) => {
  const profiled = forProfile(request);
  const limits = profileLimits(assessment, profiled);
  const statisticAt = (value: number): number => profileRootAt(assessment, profiled, value, limits);
  return { statisticAt, ...limits, reference: profiled.reference };
};
