/**
 * Discrete outcomes may not determine the sd of a random effect. The integrator cannot show that: Laplace's method has a
 * maximum that the likelihood lacks, and so has a quadrature once the integrand is a step.
 */
import { type Expr, hasParameter, total } from "@thetahat/autodiff";
import { isDiscrete } from "../distributions/index.ts";
import { observedCovariance } from "../likelihood/covariance/covariance.ts";
import type { Likelihood } from "../likelihood/likelihood.ts";
import type { Evaluator } from "../likelihood/parameterisation.ts";
import { flagsOf } from "../likelihood/plain.ts";
import { kinksIn } from "../model/kinks.ts";
import type { Model } from "../model/model.ts";
import { parametersIn } from "../model/structure.ts";
import { examine, failed } from "../optimise/diagnose/examine.ts";
import { type Flatness, incommensurate, type Maximum } from "../optimise/diagnose/maximum.ts";
import { type Ascent, maximise } from "../optimise/maximise.ts";
import type { Objective } from "../optimise/objective.ts";
import { type SearchResult, search } from "../optimise/search.ts";
import { UNCONVERGED } from "./findings.ts";
import {
  type Categories,
  categoriesOf,
  causeOf,
  type Intercept,
  interceptsIn,
  isSeparatedWithin,
} from "./group-outcomes.ts";
import type { ModeFinder } from "./mode.ts";
import type { AdaptiveRule } from "./nodes.ts";

/** A fall in the log-likelihood too small to tell two fits apart. */
const LEVEL = 0.1;

const scaled = (theta: Float64Array, factor: number): Float64Array => theta.map((x) => factor * x);

const RAY = {
  mostRows: 1000, // More rows are hardly ever separated in every group, and the full search will still show it.
  ascent: { tolerance: 1e-5, maxSteps: 25 }, // It ends before the quadrature's error can mislead it.
  level: 1e-3, // Doubling loses less than this on the way to infinity,
  origin: 1e-2, // whereas this multiple loses more than `LEVEL`, which it would not from a maximum near 0.
};

/** The end of a short ascent, if the likelihood is level along the ray beyond it. A full search would spend seconds in the quadrature's error. */
function endOnRay({ objective, search: plan }: Likelihood): Ascent | undefined {
  const valueAt = (theta: Float64Array, factor: number): number => objective.evaluate(scaled(theta, factor), 0).value;
  const start = plan.start(0);
  if (!(valueAt(start, 2) > valueAt(start, 1) - LEVEL)) return undefined;
  const end = maximise(objective, start, RAY.ascent);
  const isLevel =
    end && valueAt(end.theta, 2) > end.value - RAY.level && valueAt(end.theta, RAY.origin) < end.value - LEVEL;
  return isLevel ? end : undefined;
}

/** Sds at which the likelihood is compared with its limit. Beyond the last, the integrand is too near a step for the quadrature. */
const FINITE_SDS = [0.01, 1, 2, 4, 8];

/** With this sd, a link rises from 5% to 95% within a twentieth of it. */
const STEP_SD = 120;

/** A likelihood that is level along a ray may still be higher at a finite sd, or at 0. */
function maximumBefore(
  end: Pick<Ascent, "theta" | "value">,
  sd: Expr,
  { data, objective, at }: Likelihood,
): Maximum | undefined {
  const held = flagsOf(data, (parameter) => parametersIn(sd).includes(parameter));
  const size = Math.abs(at(end.theta).columns([sd])[0][0]);
  const fits = FINITE_SDS.flatMap((wanted) => {
    // The coefficients go with the sd of the effect and the link together.
    const start = end.theta.map((x, i) => (x * (held[i] ? wanted : Math.hypot(1, wanted))) / size);
    return maximise(objective, start, { ...RAY.ascent, held }) ?? [];
  });
  const [best] = fits.filter(({ value }) => value > end.value + RAY.level).sort((a, b) => b.value - a.value);
  const ascent = best && maximise(objective, best.theta);
  const maximum = ascent && examine(objective, ascent);
  return maximum?.converged && !maximum.flats.length ? maximum : undefined;
}

/** Whether a threshold separates each group's outcomes, at an sd so large that a maximum there is the quadrature's own. */
const isStep = (intercept: Intercept, categories: Categories, here: Evaluator): boolean =>
  Math.abs(here.columns([intercept.sd])[0][0]) > STEP_SD && isSeparatedWithin(intercept, categories, here);

/** Whether the sd has grown until the integrand is a step, as when a threshold separates each group's outcomes. */
function hasDiverged(likelihood: Likelihood, maximum: Maximum): boolean {
  // A raw term need not say what its outcomes are, so it must show that nothing is lost as everything doubles.
  const isLevel = (): boolean =>
    likelihood.objective.evaluate(scaled(maximum.theta, 2), 0).value > maximum.value - LEVEL;
  return likelihood.data.model.terms.every(
    ({ kind, observation }) => kind === "prior" || (observation ? isDiscrete(observation.applied) : isLevel()),
  );
}

/** Every parameter moves with the sd. */
function withSdUndetermined(maximum: Maximum, objective: Objective, flat: Omit<Flatness, "directions">): Maximum {
  const observed = observedCovariance(objective, maximum);
  const direction = maximum.theta.map(
    (x, i) => (Math.sqrt(observed.varianceAt(i)) || Math.abs(x) || 1) * incommensurate(i),
  );
  return { ...maximum, boundaries: [], flats: [{ ...flat, directions: [direction] }] };
}

/** Values at which a parameter may make an sd negligible: as the sd or a variance, as its log, or as a precision. */
const NEGLIGIBLE_SD = [1e-6, -14, 1e12];

/** Any point of a ridge serves, so the sd stays near 0, where every integrator is exact. */
function pointOnRidge({ data, objective, search: plan, at }: Likelihood, sd: Expr): Maximum | undefined {
  const scales = parametersIn(sd);
  const held = flagsOf(data, (parameter) => scales.includes(parameter));
  const sizeAt = (theta: Float64Array): number => Math.abs(at(theta).columns([sd])[0][0]);
  const isOpen = (x: number, i: number): boolean => held[i] === 1 && x > objective.lower[i] && x < objective.upper[i];
  const starts = NEGLIGIBLE_SD.map((x) => plan.start(0).map((own, i) => (isOpen(x, i) ? x : own)));
  const ascent = maximise(
    objective,
    starts.reduce((a, b) => (sizeAt(b) < sizeAt(a) ? b : a)),
    { held },
  );
  const maximum = ascent && examine(objective, ascent, { held });
  return maximum?.converged ? withSdUndetermined(maximum, objective, { cause: "aliased" }) : undefined;
}

/** With `isProfiled`, limits are sought back towards the start. */
function divergentAt(maximum: Maximum, { objective, search: plan }: Likelihood, isProfiled: boolean): SearchResult {
  const flat: Omit<Flatness, "directions"> = { cause: "divergent" };
  if (isProfiled) {
    const points = [scaled(plan.start(0), RAY.origin), plan.start(0), maximum.theta];
    flat.approach = points.map((theta) => ({ theta, value: objective.evaluate(theta, 0).value }));
    flat.elsewhere = maximise(objective, scaled(maximum.theta, 2), { maxSteps: 0 });
  }
  return { maximum: withSdUndetermined(maximum, objective, flat), others: [] };
}

/** The end of an ascent on its way to infinity. */
const onTheWay = (end: Ascent): Maximum => ({ ...failed(end, undefined), converged: true });

/** The verdict where each group's outcomes are all alike, which needs no search. */
function whereAlike(likelihood: Likelihood, { sd }: Intercept, cause: Flatness["cause"]): SearchResult | undefined {
  const { objective, search: plan } = likelihood;
  if (cause === "aliased") {
    const maximum = pointOnRidge(likelihood, sd);
    return maximum && { maximum, others: [] };
  }
  const end = maximise(objective, plan.start(0), { maxSteps: 0 });
  // No integrator gets near the supremum, which is therefore not given.
  return end && divergentAt({ ...onTheWay(end), value: Number.NaN }, likelihood, false);
}

/** Whether there is one effect, which is normal, enters smoothly, and has no upper bound on its sd. */
function hasOneFreeSd({ random: [{ standardDensity, scale }, ...others], rowTerm }: Model): boolean {
  const isBounded = scale.range.hi < Infinity && hasParameter(scale);
  return !others.length && !standardDensity && !isBounded && !kinksIn(rowTerm).length;
}

/**
 * The search for the maximum, with the verdict that the outcomes give on the sd of an effect. `byDefault` is the same
 * likelihood by the default quadrature, if the user chose the nodes.
 */
export function searchWithSeparation(
  likelihood: Likelihood,
  modes: ModeFinder,
  rule: AdaptiveRule | undefined,
  byDefault?: () => Likelihood,
): SearchResult {
  const { data, objective } = likelihood;
  const { model, frame } = data;
  const categories = categoriesOf(data);
  const intercepts = categories ? interceptsIn(data, categories) : [];
  for (const intercept of intercepts) {
    const cause = categories && causeOf(intercept, categories, data);
    const settled = cause && whereAlike(likelihood, intercept, cause);
    if (settled) return settled;
  }
  if (!hasOneFreeSd(model)) return search(objective, likelihood.search);
  const [intercept] = categories?.isOrdered ? intercepts : [];
  const end = intercept && rule && !byDefault && frame.rows <= RAY.mostRows ? endOnRay(likelihood) : undefined;
  if (end) {
    const maximum = maximumBefore(end, intercept.sd, likelihood);
    return maximum ? { maximum, others: [] } : divergentAt(onTheWay(end), likelihood, true);
  }
  const found = search(objective, likelihood.search);
  const { maximum } = found;
  if (byDefault && categories && intercept && isSeparatedWithin(intercept, categories, likelihood.at(maximum.theta))) {
    const accurate = byDefault();
    const { flats = [], value = Number.NaN } = accurate.latent?.search(accurate).maximum ?? {};
    const isDivergent = flats.some(({ cause }) => cause === "divergent");
    return isDivergent ? divergentAt({ ...maximum, converged: true, value }, likelihood, false) : found;
  }
  if (categories && intercept && isStep(intercept, categories, likelihood.at(maximum.theta))) {
    const finite = maximumBefore(maximum, intercept.sd, likelihood);
    if (finite && !isStep(intercept, categories, likelihood.at(finite.theta))) return { maximum: finite, others: [] };
    // The quadrature's value there can be a few tenths off, which would move every limit.
    return divergentAt({ ...maximum, converged: true, value: Number.NaN }, likelihood, false);
  }
  const isExplained = !maximum.converged || maximum.flats.some((flat) => flat.cause !== "degenerate");
  if (isExplained || !rule?.errorAbove(UNCONVERGED, modes.at(maximum.theta)) || !hasDiverged(likelihood, maximum))
    return found;
  if (frame.scalar(total(model.rowWeight)) !== modes.integrand.grouping.components)
    return divergentAt(maximum, likelihood, true);
  return { maximum: withSdUndetermined(maximum, objective, { cause: "aliased" }), others: [] };
}
