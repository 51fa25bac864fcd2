/** Limits that allow for variances having been estimated from few groups. */

import { constant, contains, hasParameter, isZero, lazy, open, reals } from "@thetahat/autodiff";
import { cached } from "../../base/cached.ts";
import { finiteOrNull } from "../../base/finite.ts";
import type { Solution } from "../../likelihood/solution.ts";
import { effectsIn } from "../../model/effects/statement.ts";
import { parametersIn } from "../../model/structure.ts";
import { isBounded } from "../../optimise/objective.ts";
import type { Assessment } from "../assess.ts";
import { LimitRule, normalLimits, scaledDeltaLimits } from "../delta.ts";
import type { Limits } from "../estimate.ts";
import { entryFunction, singleFunction } from "../functions.ts";
import { deltaStatistic } from "../hypothesis.ts";
import { criticalValue, type Method, type Request } from "../method.ts";
import { marginalLimits } from "../posterior/marginal.ts";
import { profileLimits } from "../profile/limits.ts";
import { profileRootAt } from "../profile/profile-root.ts";
import { type Reference, student, tailOf } from "../reference.ts";
import { scaleFor } from "../scale.ts";
import { type AdjustedFit, adjustedFit } from "./adjusted-fit.ts";
import { AdjustedProfile } from "./adjusted-profile.ts";
import { variancePower } from "./roles.ts";
import { Satterthwaite } from "./satterthwaite.ts";
import { VarianceProfile } from "./variance-profile.ts";

/** Delta limits are kept if they are within this many standard errors of the corrected ones. */
const NEGLIGIBLE = 0.1;
/** The adjusted profile's Hessian costs the square of this many evaluations, and each of their profiles as much again. */
const MOST_VARIANCE_PARAMETERS = 24;

/** What the quantities of one fit share. Each part is worked out when it is first needed. */
interface Shared {
  profile: AdjustedProfile;
  /** A lower bound on the degrees of freedom of any variance. */
  leastDf: number;
  fit(): AdjustedFit | undefined;
  satterthwaite(): Satterthwaite | undefined;
}

const shared = new WeakMap<Solution, Shared>();

const sharedBy = (solution: Solution): Shared =>
  cached(shared, solution, () => {
    const profile = new AdjustedProfile(solution);
    const fit = lazy(() => (profile.positions.length > MOST_VARIANCE_PARAMETERS ? undefined : adjustedFit(profile)));
    const satterthwaite = lazy(() => {
      const found = fit();
      return found && new Satterthwaite(found);
    });
    return { profile, leastDf: Math.min(...profile.positions.map((at) => dfAt(solution, at))), fit, satterthwaite };
  });

/** A variance on ν degrees of freedom has a log whose variance is 2 / ν. A correlation's logit has 4 / ν. */
function dfAt({ likelihood, maximum, observed }: Solution, position: number): number {
  const { lower, upper } = likelihood.objective;
  if (maximum.held[position]) return 0;
  const variance = observed.varianceAt(position) / maximum.iterate.jacobian[position] ** 2;
  if (upper[position] - lower[position] < Infinity) return 4 / variance;
  const power = variancePower(likelihood, maximum.theta, position) || +isBounded(likelihood.objective, position);
  return 2 / (power ** 2 * variance);
}

/**
 * Whether the delta limits serve for every function of the mean. With p coefficients and ν degrees of freedom, t exceeds
 * z by (z³ + z) / 4ν, and a standard error from the maximum is too small by at most the share p / 2ν.
 */
export function groupsSuffice(solution: Solution, critical: number = criticalValue()): boolean {
  if (!solution.likelihood.latent) return true;
  const { profile, leastDf } = sharedBy(solution);
  const coefficients = solution.maximum.theta.length - profile.positions.length;
  return (critical * (critical ** 2 + 1 + 2 * coefficients)) / (4 * leastDf) < NEGLIGIBLE;
}

const toNormal = (t: number, reference: Reference): number =>
  Math.sign(t) * student().critical(reference.tail(Math.abs(t)));

/** t limits for a function of the mean's coefficients or of a group's effect. */
function meanLimits(assessment: Assessment, request: Request, suitsDelta: boolean): Limits | undefined {
  const { quantity, se, predicted, sampled } = assessment;
  const { solution, options } = request;
  const position = solution.likelihood.positionOf(quantity.coordinate);
  const f = position === undefined ? singleFunction(quantity.expr, solution) : entryFunction(position, solution);
  const spread = sharedBy(solution)
    .satterthwaite()
    ?.spreadOf(f, effectsIn([quantity.expr]).length > 0);
  if (!spread || !(spread.se > 0 && spread.df > 0)) return undefined;
  const { centre, df } = spread;
  const ofRows = sampled ? se ** 2 - f.variances(solution.covariance)[0] : 0;
  const total = Math.sqrt(spread.se ** 2 + ofRows);
  const reference = student(df);
  const critical = reference.critical(tailOf(options));
  if (suitsDelta || predicted) {
    const scale = scaleFor(contains(open(quantity.range.lo, quantity.range.hi), centre) ? quantity.range : reals);
    const statisticAt = (value: number): number =>
      toNormal(deltaStatistic({ quantity, estimate: centre, se: total }, scale, value), reference);
    const limits = normalLimits(centre, total, critical, scale);
    return { ...limits, method: "satterthwaite", se: total, df: finiteOrNull(df) ?? undefined, statisticAt };
  }
  if (!(se > 0 && df < Infinity)) return undefined;
  // As in a normal linear model of n rows, where r² = n log(1 + t² / df) and the variance at the maximum divides by n.
  const n = df * (total / se) ** 2;
  const widened = { ...request, critical: Math.sqrt(n * Math.log1p(critical ** 2 / df)) };
  const limits = profileLimits(assessment, widened);
  const statisticAt = (value: number): number => {
    const root = profileRootAt(assessment, widened, value, limits);
    return toNormal(Math.sign(root) * Math.sqrt(df * Math.expm1(root ** 2 / n)), reference);
  };
  return { ...limits, df, statisticAt };
}

/** Limits from the adjusted profile, for a function of the variance parameters alone. */
function varianceLimits({ quantity }: Assessment, { solution, critical }: Request): Limits | undefined {
  const fit = sharedBy(solution).fit();
  if (!fit) return undefined;
  const scale = scaleFor(quantity.range);
  const target = fit.profile.restricted(solution.likelihood.target(scale.of(quantity.expr)));
  const profile = new VarianceProfile(fit, target, scale.method !== "delta");
  const [lower, upper] = [quantity.range.lo, quantity.range.hi].map((end, k) => {
    const value = profile.limit(k ? 1 : -1, critical)?.value;
    return value === undefined ? null : Number.isFinite(value) ? scale.inverse(constant(value)).value : end;
  });
  const statisticAt = (value: number): number => profile.statisticAt(scale.of(constant(value)).value);
  return { lower, upper, method: "profile-adjusted", statisticAt };
}

/**
 * Whether a function of the variance parameters has so many degrees of freedom that its delta limits serve. On the log
 * scale, a mean square's limits are shifted by about (2 + p) / √(2ν) standard errors, if it has lost p to the mean.
 */
function isWellDetermined(positions: readonly number[], solution: Solution): boolean {
  return positions.every((at) => 3 / Math.sqrt(2 * dfAt(solution, at)) < 3 * NEGLIGIBLE) && groupsSuffice(solution);
}

const isWhole = (limits: Limits | undefined): limits is Limits =>
  limits !== undefined && (limits.lower ?? Number.NaN) <= (limits.upper ?? Number.NaN);

export const fewGroupsLimits: Method = (assessment, request) => {
  const { quantity, estimate, se, obstacle } = assessment;
  const { solution, options, critical } = request;
  const { latent, data } = solution.likelihood;
  const delta = lazy(() => scaledDeltaLimits(assessment, request));
  if (!latent || options.df !== undefined || !hasParameter(quantity.expr)) return delta();
  if (!isZero(data.model.logPrior)) {
    const limits = assessment.predicted ? undefined : marginalLimits(assessment, request);
    return isWhole(limits) ? limits : delta();
  }
  const { profile } = sharedBy(solution);
  const used = parametersIn(quantity.expr);
  const own = profile.positions.filter((at) => used.includes(data.layout.coordinates[at].parameter));
  const isVariance =
    !assessment.sampled &&
    used.every((parameter) => own.some((at) => data.layout.coordinates[at].parameter === parameter));
  if (isVariance ? isWellDetermined(own, solution) : groupsSuffice(solution, critical)) return delta();
  const rule = new LimitRule(quantity, (expr) => singleFunction(expr, solution), request);
  const choice = obstacle ? "profile" : rule.choose(0, estimate, se);
  if (choice === "transformed") return delta();
  const limits = isVariance
    ? varianceLimits(assessment, request)
    : meanLimits(assessment, request, choice !== "profile");
  if (!isWhole(limits)) return delta();
  const isNear = (side: "lower" | "upper"): boolean =>
    Math.abs((limits[side] as number) - (delta()[side] as number)) < NEGLIGIBLE * se;
  return choice !== "profile" && isNear("lower") && isNear("upper") ? delta() : limits;
};
