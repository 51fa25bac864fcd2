/** t limits, on the scale of its range, for a function of the mean's coefficients or of a group's effect. */

import { constant } from "@thetahat/autodiff";
import { cached } from "../../base/cached.ts";
import type { Solution } from "../../likelihood/solution.ts";
import { parametersIn } from "../../model/structure.ts";
import { bisect } from "../../numerics/roots.ts";
import type { Target } from "../../optimise/objective.ts";
import { needRows } from "../../table/outline.ts";
import type { Assessment } from "../assess.ts";
import type { Limits } from "../estimate.ts";
import { entryFunction, singleFunction } from "../functions.ts";
import type { LevelProfile } from "../levels/beside-effects.ts";
import type { Request } from "../method.ts";
import type { Quantity } from "../quantity.ts";
import { namesEffect } from "../question.ts";
import { type Reference, student } from "../reference.ts";
import { type Scale, scaleFor } from "../scale.ts";
import { DELTA_TOLERANCE } from "../screen/delta-error.ts";
import type { AdjustedFit } from "./adjusted-fit.ts";
import { meanCoefficients } from "./roles.ts";
import { type Measured, Satterthwaite, type Spread, satterthwaiteOf } from "./satterthwaite.ts";
import { VariancePart } from "./variance-part.ts";

/** How closely a statistic is found where it has no closed form. */
const STATISTIC_TOLERANCE = 1e-4;

export const toNormal = (t: number, reference: Reference): number =>
  Math.sign(t) * student().critical(reference.tail(Math.abs(t)));

/** The function as the coefficients move it. Its gradient is kept fixed, so that g(β) has the df of β. */
function throughCoefficients(target: Target, satterthwaite: Satterthwaite): Measured {
  const { gradient } = target(satterthwaite.points.centre.theta, 1);
  return {
    valuesAt: (theta) => [target(satterthwaite.withCentralPsi(theta), 0).value],
    variances: (covariance) => [covariance.variance(gradient)],
  };
}

function spreadOn(scale: Scale, quantity: Quantity, solution: Solution, satterthwaite: Satterthwaite): Spread {
  const { likelihood } = solution;
  const position = scale.method === "delta" ? likelihood.positionOf(quantity.coordinate) : undefined;
  if (position !== undefined) return satterthwaite.spreadOf(entryFunction(position, solution));
  const expr = scale.of(quantity.expr);
  if (namesEffect(quantity)) return satterthwaite.spreadOf(singleFunction(expr, solution), true);
  return satterthwaite.spreadOf(throughCoefficients(likelihood.target(expr), satterthwaite));
}

/** t limits on the profile of one of many levels, if its rows make it too skewed for symmetric ones. */
export function skewedLevelLimits(
  { quantity }: Assessment,
  { critical }: Request,
  fit: AdjustedFit,
  profileOf: (variance: number) => LevelProfile,
): Limits | undefined {
  const scale = scaleFor(quantity.range);
  const { centre, variance, df } = spreadOn(scale, quantity, fit.profile.solution, satterthwaiteOf(fit));
  if (!(variance > 0 && df > 0)) return undefined;
  const [profile, reference] = [profileOf(variance), student(df)];
  const t = reference.critical(student().tail(critical));
  const [below, above] = [-t, t].map(profile.changeAt);
  if (Math.abs(below + above) / 2 < DELTA_TOLERANCE * Math.sqrt(variance)) return undefined;
  const [lower, upper] = [below, above].map((change) => scale.inverse(constant(centre + change)).value);
  const statisticAt = (value: number): number =>
    toNormal(-profile.rootAt(scale.of(constant(value)).value - centre), reference);
  return { lower, upper, method: "profile", df, statisticAt };
}

const parts = new WeakMap<AdjustedFit, VariancePart>();

/** A saved fit has only its `Satterthwaite`, which serves no function of the variance parameters. */
export function studentLimits(
  assessment: Assessment,
  request: Request,
  fit: AdjustedFit | Satterthwaite,
): Limits | undefined {
  const { quantity, estimate } = assessment;
  const isSaved = fit instanceof Satterthwaite;
  const { solution } = isSaved ? request : fit.profile;
  const { likelihood } = request.solution;
  const scale = scaleFor(quantity.range);
  const { centre, variance, df } = spreadOn(scale, quantity, solution, isSaved ? fit : satterthwaiteOf(fit));
  if (!(variance > 0 && df > 0)) return undefined;
  const [spread, reference] = [Math.sqrt(variance), student(df)];
  const used = quantity.coordinate || namesEffect(quantity) ? [] : parametersIn(quantity.expr);
  const hasVariances = used.some((parameter) => !meanCoefficients(likelihood.data.model).has(parameter));
  const halfWidths = (critical: number): number[] => {
    const own = spread * reference.critical(student().tail(critical));
    if (!hasVariances) return [own, own];
    if (isSaved) return needRows();
    const part = cached(parts, fit, () => new VariancePart(fit));
    return part.halfWidths(likelihood.target(scale.of(quantity.expr)), used, critical).map((x) => Math.hypot(own, x));
  };
  const statisticAt = (value: number): number => {
    const distance = centre - scale.of(constant(value)).value;
    const largest = toNormal(distance / spread, reference);
    if (!hasVariances || !Number.isFinite(largest)) return largest;
    const isPast = (critical: number): boolean => !(halfWidths(critical)[+(distance < 0)] < Math.abs(distance));
    return Math.sign(distance) * bisect(isPast, [0, Math.abs(largest)], STATISTIC_TOLERANCE)[0];
  };
  const [below, above] = halfWidths(request.critical);
  const [lower, upper] = [centre - below, centre + above].map((x) => scale.inverse(constant(x)).value);
  if (hasVariances) return { lower, upper, method: "satterthwaite-profile", statisticAt };
  const se = spread / scale.slope(estimate) || undefined;
  return { lower, upper, method: "satterthwaite", se, df: reference.df, statisticAt };
}
