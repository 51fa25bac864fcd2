import { bisect } from "../../numerics/roots.ts";
import type { Assessment } from "../assess.ts";
import { holds, type Limits } from "../estimate.ts";
import type { Request } from "../method.ts";
import { constrainedMaximum } from "./constrained.ts";
import { profileLimits, profileScale } from "./limits.ts";
import { Profile } from "./profile.ts";
import { Region } from "./region.ts";

/** A normal tail beyond this is 0 in double precision. */
const CERTAIN = 39;
/** Beyond this a p-value is under 2e-15, and an upper bound on it will do where the profile can be followed no further. */
const NEGLIGIBLE = 8;
/** How closely r is found, and how far it may disagree with the limits before it is found from them. */
const TOLERANCE = 1e-6;
const AGREEMENT = 1e-4;
/** On a log or logit scale, the exponential of more than this overflows. */
const MAX_DISTANCE = 700;

/** |r| by following the constrained maxima. At an end of the range it is their limit. */
function byContinuation(profile: Profile, value: number, hasPole: boolean): number | undefined {
  const goal = profile.scaled(value);
  if (Number.isFinite(goal)) {
    const point = profile.at(goal);
    if (point) return Math.abs(profile.root(point));
  } else {
    for (let distance = Math.min(profile.unit, 1), before = 0; distance < MAX_DISTANCE; distance *= 1.5) {
      const point = profile.at(profile.origin + Math.sign(goal) * distance);
      if (!point) break;
      const root = Math.abs(profile.root(point));
      if (root > CERTAIN || (distance > 2 && Math.abs(root - before) < TOLERANCE)) return root;
      before = root;
    }
  }
  const passed = profile.points.filter((point) => (point.value - profile.origin) * (goal - profile.origin) > 0);
  const farthest = Math.max(...passed.map((point) => Math.abs(profile.root(point))));
  // Past a pole, a profile can rise again.
  return farthest > NEGLIGIBLE && !hasPole ? farthest : undefined;
}

function byPenalty({ quantity, estimate, se }: Assessment, { solution }: Request, value: number): number | undefined {
  const held = new Region(solution, 2);
  const region = held.released() ?? held;
  const [target, unit] = [solution.likelihood.target(quantity.expr), se || Math.abs(value - estimate)];
  const found = constrainedMaximum(region, [{ target, value, unit }], { theta: region.centre() });
  return found && Math.sqrt(region.deviance(found.value));
}

/** The least critical value whose profile set holds the value. It is slow, but answers wherever the limits do. */
function byInversion(assessment: Assessment, request: Request, value: number, inside: boolean): number {
  const [lo, hi] = bisect(
    (critical) => holds(profileLimits(assessment, { ...request, critical }), value),
    inside ? [0, request.critical] : [request.critical, Infinity],
    TOLERANCE,
    (from, to) => Math.min((from + to) / 2, 1.5 * from + 1, from < NEGLIGIBLE ? NEGLIGIBLE : CERTAIN),
  );
  if (hi - lo <= TOLERANCE || lo >= CERTAIN) return (lo + hi) / 2;
  return lo < NEGLIGIBLE ? Number.NaN : lo;
}

/** |r| at a constrained maximum, or NaN if none is found. Since that may be only a local one, it is an upper bound. */
export function localRootAt(assessment: Assessment, request: Request, value: number): number {
  const { quantity, obstacle } = assessment;
  const { boundaries, flats } = request.solution.maximum;
  const isRegular = !obstacle && !boundaries.length && !flats.some(({ approach }) => approach);
  const hasPole = quantity.denominators.length > 0;
  const found =
    (isRegular ? byContinuation(new Profile(request.solution, quantity), value, hasPole) : undefined) ??
    (hasPole ? undefined : byPenalty(assessment, request, value));
  return (found ?? Number.NaN) / Math.sqrt(profileScale(assessment, request));
}

/** The signed root of the profile's deviance at a value, which is beyond `request.critical` just when `limits` miss it. */
export function profileRootAt(assessment: Assessment, request: Request, value: number, limits: Limits): number {
  const { estimate } = assessment;
  const inside = holds(limits, value);
  if (value === estimate) return 0;
  if (inside === undefined) return Number.NaN;
  const root = localRootAt(assessment, request, value);
  const agrees = (inside ? request.critical - root : root - request.critical) > -AGREEMENT;
  return Math.sign(estimate - value) * (agrees ? root : byInversion(assessment, request, value, inside));
}
