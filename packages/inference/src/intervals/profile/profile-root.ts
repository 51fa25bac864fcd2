import type { Assessment } from "../assess.ts";
import { holds, type Limits } from "../estimate.ts";
import type { Request } from "../method.ts";
import { constrainedMaximum } from "./constrained.ts";
import { profileLimits, profileScale } from "./limits.ts";
import { Path } from "./path.ts";
import { Region } from "./region.ts";

/** A normal tail beyond this is 0 in double precision. */
const CERTAIN = 39;
/** Beyond this a p-value is under 2e-15, and an upper bound on it will do where the profile can be followed no further. */
const NEGLIGIBLE = 8;
const TOLERANCE = 1e-10;

/** |r| by following the constrained maxima. At an end of the range it is their limit. */
function alongPath(path: Path, value: number, hasPole: boolean): number | undefined {
  const goal = path.scaled(value);
  if (Number.isFinite(goal)) {
    const station = path.at(goal, TOLERANCE);
    if (station) return Math.abs(path.root(station));
  } else {
    for (let reach = Math.min(path.unit, 1), before = 0; reach < 700; reach *= 1.5) {
      const station = path.at(path.origin + Math.sign(goal) * reach, TOLERANCE);
      if (!station) break;
      const root = Math.abs(path.root(station));
      if (root > CERTAIN || (reach > 2 && Math.abs(root - before) < 1e-6)) return root;
      before = root;
    }
  }
  const passed = path.stations.filter((station) => (station.value - path.origin) * (goal - path.origin) > 0);
  const farthest = Math.max(...passed.map((station) => Math.abs(path.root(station))));
  // Past a pole, a profile can rise again.
  return farthest > NEGLIGIBLE && !hasPole ? farthest : undefined;
}

function byPenalty({ quantity, estimate, se }: Assessment, { solution }: Request, value: number): number | undefined {
  const region = new Region(solution, 2);
  const constraint = {
    target: solution.likelihood.target(quantity.expr),
    value,
    unit: se || Math.abs(value - estimate),
  };
  const found = constrainedMaximum(region, [constraint], { theta: region.centre() });
  return found && Math.sqrt(2 * Math.max(0, solution.maximum.value - found.value));
}

/** The least critical value whose profile set holds the value. It is slow, but answers wherever the limits do. */
function byInversion(assessment: Assessment, request: Request, value: number, inside: boolean): number {
  let [low, high] = inside ? [0, request.critical] : [request.critical, Infinity];
  while (high - low > 1e-6 && low < CERTAIN) {
    const critical = Math.min((low + high) / 2, 1.5 * low + 1, low < NEGLIGIBLE ? NEGLIGIBLE : CERTAIN);
    const held = holds(profileLimits(assessment, { ...request, critical }), value);
    if (held === undefined) return low < NEGLIGIBLE ? Number.NaN : low;
    if (held) high = critical;
    else low = critical;
  }
  return (low + high) / 2;
}

/** The signed root of the profile's deviance at a value, which is beyond `request.critical` just when `limits` miss it. */
export function profileRootAt(assessment: Assessment, request: Request, value: number, limits: Limits): number {
  const { quantity, estimate, obstacle } = assessment;
  const inside = holds(limits, value);
  if (value === estimate) return 0;
  if (inside === undefined) return Number.NaN;
  const isRegular = !obstacle && !request.solution.maximum.boundaries.length;
  const hasPole = quantity.denominators.length > 0;
  const found =
    (isRegular ? alongPath(new Path(request.solution, quantity), value, hasPole) : undefined) ??
    (hasPole ? undefined : byPenalty(assessment, request, value));
  const root = (found ?? Number.NaN) / Math.sqrt(profileScale(assessment, request));
  const agrees = (inside ? request.critical - root : root - request.critical) > -1e-4;
  return Math.sign(estimate - value) * (agrees ? root : byInversion(assessment, request, value, inside));
}
