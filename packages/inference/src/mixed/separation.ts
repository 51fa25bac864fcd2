/**
 * Discrete outcomes may not determine the sd of a random effect. The integrator cannot show that: Laplace's method has a
 * maximum that the likelihood lacks, and so has a quadrature once the integrand is a step.
 */
import { hasParameter, isConstant, isZero, linearForm, ONE, stabilise, total, variesByRow } from "@thetahat/autodiff";
import { builtInDistribution, isDiscrete } from "../distributions/index.ts";
import { observedCovariance } from "../likelihood/covariance/covariance.ts";
import type { Likelihood } from "../likelihood/likelihood.ts";
import { flagsOf } from "../likelihood/plain.ts";
import { kinksIn } from "../model/kinks.ts";
import { parametersIn, underLink } from "../model/structure.ts";
import { examine, failed } from "../optimise/diagnose/examine.ts";
import { type Flatness, incommensurate, type Maximum } from "../optimise/diagnose/maximum.ts";
import { type Ascent, maximise } from "../optimise/maximise.ts";
import type { Objective } from "../optimise/objective.ts";
import { type SearchResult, search } from "../optimise/search.ts";
import { UNCONVERGED } from "./findings.ts";
import type { Grouping } from "./grouping.ts";
import type { ModeFinder } from "./mode.ts";
import type { AdaptiveRule } from "./nodes.ts";

/** A fall in the log-likelihood too small to tell two fits apart. */
const LEVEL = 0.1;

interface Totals {
  successes: Float64Array;
  trials: Float64Array;
}

/** For a binary regression with a random intercept, each group's successes and trials. Any other model has none. */
function binaryTotals({ data, coordinates, size }: Grouping): Totals | undefined {
  const { terms, random } = data.model;
  const [{ observation, weight }] = terms;
  const isBinary = ["bernoulli", "binomial"].some(
    (name) => builtInDistribution(name) === observation?.applied.distribution,
  );
  if (!observation || !isBinary || terms.length > 1 || coordinates.size > 1) return undefined;
  const { response, applied, truncation, censoredLeft, censoredRight, interval } = observation;
  if (truncation || interval || !isZero(censoredLeft) || !isZero(censoredRight)) return undefined;
  const [{ effect, scale }] = random;
  const { link, predictor } = underLink(stabilise(applied.args[applied.args.length - 1]));
  const { offset, terms: parts } = linearForm(predictor);
  const isIntercept = parts.some(({ term, coefficient }) => term === effect && isConstant(coefficient));
  // An offset that varies, like an sd that is given, fixes the predictor's scale.
  if (link === "identity" || !isIntercept || variesByRow(offset) || !hasParameter(scale)) return undefined;
  const [y, n, weights] = [response, applied.args.length > 1 ? applied.args[0] : ONE, weight].map((expr) =>
    data.frame.column(expr),
  );
  const [groupOf] = coordinates.values();
  const [successes, trials] = [new Float64Array(size + 1), new Float64Array(size + 1)];
  for (let row = 0; row < groupOf.length; row++) {
    if (!(weights[row] > 0)) continue;
    successes[groupOf[row]] += weights[row] * y[row];
    trials[groupOf[row]] += weights[row] * n[row];
  }
  return { successes, trials };
}

/**
 * With one trial a group, the coefficients can grow with the sd and leave each row's probability as it was. If no group has
 * both outcomes, the likelihood rises all along that way.
 */
function causeIn({ successes, trials }: Totals): Flatness["cause"] | undefined {
  if (!successes.every((count, group) => count === 0 || count === trials[group])) return undefined;
  return trials.every((count) => count <= 1) ? "aliased" : "divergent";
}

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

/** Whether the sd has grown until the integrand is a step, as when a threshold separates each group's outcomes. */
function hasDiverged(likelihood: Likelihood, maximum: Maximum): boolean {
  // A raw term does not say what its outcomes are, so it must show that nothing is lost as everything doubles.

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

/** Any point of a ridge serves, so the sd stays where the quadrature is accurate. */
function pointOnRidge({ data, objective, search: plan }: Likelihood): Maximum | undefined {
  const scales = parametersIn(data.model.random[0].scale);
  const held = flagsOf(data, (parameter) => scales.includes(parameter));
  const start = plan.start(0).map((x, i) => (held[i] ? Math.min(x, 1) : x));
  const ascent = maximise(objective, start, { held });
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

/** The search for the maximum, with the verdict that the outcomes give on the sd of a single normal effect. */
export function searchWithSeparation(
  likelihood: Likelihood,
  modes: ModeFinder,
  rule: AdaptiveRule | undefined,
): SearchResult {
  const { data, objective } = likelihood;
  const { model, frame } = data;
  const { grouping } = modes.integrand;
  const [effect, ...others] = model.random;
  if (others.length || effect.standardDensity || kinksIn(model.rowTerm).length)
    return search(objective, likelihood.search);
  const totals = binaryTotals(grouping);
  const cause = totals && causeIn(totals);
  const onRidge = cause === "aliased" && pointOnRidge(likelihood);
  if (onRidge) return { maximum: onRidge, others: [] };
  const end = totals && rule && frame.rows <= RAY.mostRows ? endOnRay(likelihood) : undefined;
  if (end) return divergentAt({ ...failed(end, undefined), converged: true }, likelihood, !cause);
  const found = search(objective, likelihood.search);
  const { maximum } = found;
  if (!maximum.converged) return found;
  if (cause) return divergentAt(maximum, likelihood, false);
  const isExplained = maximum.flats.some((flat) => flat.cause !== "degenerate");
  if (isExplained || !rule?.errorAbove(UNCONVERGED, modes.at(maximum.theta)) || !hasDiverged(likelihood, maximum))
    return found;
  if (frame.scalar(total(model.rowWeight)) !== grouping.components) return divergentAt(maximum, likelihood, true);
  return { maximum: withSdUndetermined(maximum, objective, { cause: "aliased" }), others: [] };
}
