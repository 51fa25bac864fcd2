/** The profile likelihood for drawing: a curve for one quantity, and contours for two. */
import { dot } from "@thetahat/autodiff";
import { refuseUsage } from "../../base/options.ts";
import { isRobust } from "../../likelihood/solution.ts";
import { bracketedNewton } from "../../numerics/roots.ts";
import { isUndetermined } from "../answer.ts";
import { type Assessment, assess } from "../assess.ts";
import type { Request } from "../method.ts";
import type { Quantity } from "../quantity.ts";
import { constrainedMaximum } from "./constrained.ts";
import { profileLimits, profileScale } from "./limits.ts";
import { Profile } from "./profile.ts";
import { Region } from "./region.ts";

export interface ProfileCurve {
  name: string;
  estimate: number;
  /** The normal approximation to the curve is ((value − estimate) / se)². */
  se: number | null;
  lower: number | null;
  upper: number | null;
  /** The deviance at the limits. */
  cutoff: number;
  /** In rising order. The deviance is twice the fall from the maximum, rescaled under a robust covariance. */
  points: { value: number; deviance: number }[];
}

type Pair = [number, number];

export interface Contour {
  level: number;
  /** In order round the estimate. A direction in which the region has no end is left out. */
  points: Pair[];
  /** The same for the normal approximation. */
  ellipse: Pair[];
}

export interface ProfileContours {
  names: [string, string];
  estimate: Pair;
  contours: Contour[];
}

/** A contour's radius is found to this relative step, or to this relative width where the likelihood ends abruptly. */
const RADIUS_TOLERANCE = 1e-6;
const EDGE_WIDTH = 1e-4;
/** A ray that is still inside at this multiple of the normal approximation's radius has no end. */
const MAX_RADIUS = 100;
/** Past this, one quantity fixes the other but for rounding. */
const MAX_CORRELATION = 1 - 1e-12;

function determined(quantity: Quantity, { solution, options }: Request): Assessment {
  const assessment = solution.maximum.converged ? assess(quantity, solution, options) : undefined;
  if (assessment && !isUndetermined(assessment.obstacle) && Number.isFinite(assessment.estimate) && assessment.se !== 0)
    return assessment;
  return refuseUsage(`\`${quantity.name}\` has no profile, since the fit does not estimate it`);
}

/** `at` gives the values to profile at. By default there are `count`, reaching a little past the limits. */
export function profileCurve(quantity: Quantity, request: Request, count = 41, at?: readonly number[]): ProfileCurve {
  const { solution, critical } = request;
  const assessment = determined(quantity, request);
  const { estimate, se } = assessment;
  const ratio = profileScale(assessment, request);
  if (Number.isNaN(ratio)) refuseUsage(`the profile of \`${quantity.name}\` cannot be rescaled to a robust variance`);
  const { lower, upper } = profileLimits(assessment, request);
  const halfWidths = [lower, upper].map((limit) => Math.abs((limit ?? Infinity) - estimate));
  const usual = Math.max(se * critical || 0, ...halfWidths.filter(Number.isFinite)) || 1;
  const half = Math.max(1, count >> 1);
  const cutoff = critical ** 2;
  const region = new Region(solution, (ratio * cutoff) / 2);
  const target = solution.likelihood.target(quantity.expr);
  const isRegular = !assessment.obstacle && !solution.maximum.boundaries.length;
  const profile = isRegular ? new Profile(solution, quantity) : undefined;
  const sides = [-1, 1].map((side, k) => {
    const room = Math.abs((k ? quantity.range.hi : quantity.range.lo) - estimate);
    // A third past the limit, but no more than 70% of the way from there to the end of the range.
    const wanted = Number.isFinite(halfWidths[k]) ? 1.35 * halfWidths[k] : 4 * usual;
    const span = Math.min(wanted, 0.3 * Math.min(halfWidths[k], room) + 0.699 * room);
    const values =
      at?.filter((x) => side * (x - estimate) > 0).sort((a, b) => side * (a - b)) ??
      (span ? Array.from({ length: half }, (_, i) => estimate + (side * span * (i + 1)) / half) : []);
    const unit = (Math.min(halfWidths[k], usual) || usual) / critical;
    let last = { theta: region.centre() };
    return values.flatMap((value) => {
      const found = profile?.maximumAt(value) ?? constrainedMaximum(region, [{ target, value, unit }], last);
      last = found ?? last;
      return found ? [{ value, deviance: region.deviance(found.value) / ratio }] : [];
    });
  });
  const minimum = !at || at.includes(estimate) ? [{ value: estimate, deviance: 0 }] : [];
  const points = [...sides[0].reverse(), ...minimum, ...sides[1]];
  return { name: quantity.name, estimate, se: Number.isNaN(se) ? null : se, lower, upper, cutoff, points };
}

/** Joint regions at χ²₂, found along `count` rays that are evenly spread for the normal approximation. */
export function profileContours(
  pair: [Quantity, Quantity],
  request: Request,
  levels: readonly number[],
  count = 48,
): ProfileContours {
  const { solution } = request;
  const { likelihood, maximum, observed } = solution;
  if (isRobust(solution)) refuseUsage("a joint profile cannot be rescaled to a robust covariance");
  const [a, b] = pair.map((quantity) => determined(quantity, request));
  const targets = pair.map(({ expr }) => likelihood.target(expr));
  const gradients = targets.map((target) => target(maximum.theta, 1).gradient);
  const correlation = dot(observed.times(gradients[0]), gradients[1]) / (a.se * b.se);
  const both = `\`${pair[0].name}\` and \`${pair[1].name}\``;
  if (!(Math.abs(correlation) < MAX_CORRELATION))
    refuseUsage(`${both} have no joint region: each needs a standard error, and neither may fix the other`);
  const rest = Math.sqrt(1 - correlation ** 2);
  const units = [rest * a.se, rest * b.se];
  const region = new Region(solution, 1);
  const radii = levels.map((level) => Math.sqrt(-2 * Math.log1p(-level)));
  const contours: Contour[] = levels.map((level) => ({ level, points: [], ellipse: [] }));
  for (let i = 0; i < count; i++) {
    const angle = (2 * Math.PI * i) / count;
    const direction = [a.se * Math.cos(angle), b.se * (correlation * Math.cos(angle) + rest * Math.sin(angle))];
    const pointAt = (radius: number): Pair => [a.estimate + radius * direction[0], b.estimate + radius * direction[1]];
    let last = { theta: region.centre() };
    radii.forEach((wanted, k) => {
      // The root of the deviance is nearly linear in the radius, and the multipliers give its slope.
      const shortfall = (radius: number): { value: number; slope: number } | undefined => {
        if (radius >= MAX_RADIUS * wanted) return undefined;
        const constraints = pointAt(radius).map((value, j) => ({ target: targets[j], value, unit: units[j] }));
        const found = constrainedMaximum(region, constraints, last);
        if (!found) return { value: -Infinity, slope: Number.NaN };
        last = found;
        const root = Math.sqrt(region.deviance(found.value));
        return { value: wanted - root, slope: dot(found.multipliers, direction) / root };
      };
      const search = { start: wanted, width: EDGE_WIDTH };
      const radius = bracketedNewton(shortfall, [0, Infinity], wanted, RADIUS_TOLERANCE, search);
      if (!Number.isNaN(radius)) contours[k].points.push(pointAt(radius));
      contours[k].ellipse.push(pointAt(wanted));
    });
  }
  return { names: [pair[0].name, pair[1].name], estimate: [a.estimate, b.estimate], contours };
}
