/**
 * How far delta limits may lie from corrected ones, in standard errors. To second order a limit moves by the bias,
 * by z²/6 of the likelihood's third derivative along the quantity, and by z²/2 of the quantity's own second derivative.
 * Both derivatives show as changes in the standard error from probe to probe.
 */
import { type Expr, type Frame, isInput, linearForm } from "@thetahat/autodiff";
import { observedCovariance } from "../../likelihood/covariance/covariance.ts";
import { readsRows } from "../assess.ts";
import { entryFunction, type Functions, type Numbers, singleFunction } from "../functions.ts";
import type { Request } from "../method.ts";
import type { Quantity } from "../quantity.ts";
import { scaleFor } from "../scale.ts";
import { type Probe, type Probes, probesOf } from "./probes.ts";

/** Delta limits are kept within this many standard errors of the corrected ones. A tail of 2.5% is then 2.0 to 3.1%. */
export const DELTA_TOLERANCE = 0.1;
/** A sample of the rows speaks for a function only if it gives its variance to within this factor. A rare level fails. */
const SAMPLE_VARIANCE_RATIO = 2;

/** Functions on the scale of their delta limits. */
export interface Screened {
  /** `rows` may take the place of the fitted rows in their aggregates. */
  on(rows?: () => Frame): Functions;
  /** Whether they are known to be linear in the unconstrained coordinates. */
  isLinear: boolean;
}

/** An entry for each function. NaN where there is no bound. */
export interface DeltaErrors {
  /** From the likelihood's not being quadratic. */
  likelihood: Float64Array;
  /** From the function's not being linear. */
  curvature: Float64Array;
}

/** The mean and the root mean square of the change in each log standard error. */
function changes(
  base: Numbers,
  probes: readonly Probe[],
  variancesAt: (probe: Probe) => Numbers,
): { means: Float64Array; sizes: Float64Array } {
  const [means, squares] = [new Float64Array(base.length), new Float64Array(base.length)];
  for (const probe of probes) {
    const variances = variancesAt(probe);
    for (let i = 0; i < squares.length; i++) {
      const change = Math.log(variances[i] / base[i]) / 2;
      means[i] += change / probes.length;
      squares[i] += change ** 2 / probes.length;
    }
  }
  return { means, sizes: squares.map(Math.sqrt) };
}

function likelihoodErrors(f: Functions, base: Numbers, probes: Probes, { critical, solution }: Request): Float64Array {
  const { around, biased, sample } = probes;
  const variancesAt = ({ covariance }: Probe): Numbers => f.variances(covariance);
  const biases = f.squaredSlopes([probes.bias]);
  const stretches = changes(base, [biased], variancesAt).means;
  const sampled = sample ? f.variances(sample.covariance) : base;
  const { means, sizes } = changes(base, around, variancesAt);
  // Over many levels the second-order changes add up, and stretch the interval as the bias does. For counts the two cancel.
  const hasLevels = solution.likelihood.data.layout.lead > 0;
  return sizes.map((size, i) => {
    const common = hasLevels ? means[i] : 0;
    const change = Math.sqrt(Math.max(0, size ** 2 - common ** 2));
    return Math.abs(Math.log(sampled[i] / base[i])) < Math.log(SAMPLE_VARIANCE_RATIO)
      ? Math.sqrt(biases[i] / base[i]) + critical * Math.abs(stretches[i] + common) + (critical ** 2 / 3) * change
      : Number.NaN;
  });
}

function curvatureErrors(
  f: Functions,
  base: Numbers,
  { around }: Probes,
  { solution, critical }: Request,
): Float64Array {
  const { likelihood, maximum } = solution;
  const biases = Float64Array.from(f.values(), (value) => -value);
  for (const { theta } of around) {
    const values = f.valuesAt(theta);
    for (let i = 0; i < biases.length; i++) biases[i] += values[i] / around.length;
  }
  const variancesAt = ({ theta }: Probe): Numbers =>
    f.variances(observedCovariance(likelihood.objective, { ...maximum, theta }), theta);
  return changes(base, around, variancesAt).sizes.map(
    (change, i) => Math.abs(biases[i]) / Math.sqrt(base[i]) + (critical ** 2 / 2) * change,
  );
}

/** All the rows are probed only if the sample leaves some function in doubt. */
export function deltaErrors({ on, isLinear }: Screened, count: number, request: Request): DeltaErrors {
  const [likelihood, curvature] = [0, 1].map(() => new Float64Array(count).fill(Number.NaN));
  for (const make of probesOf(request.solution)) {
    const probes = make();
    if (!probes) continue;
    const f = on(probes.sample?.rows);
    const base = f.variances(request.solution.observed);
    const ofLikelihood = likelihoodErrors(f, base, probes, request);
    const ofCurvature = isLinear ? new Float64Array(count) : curvatureErrors(f, base, probes, request);
    for (let i = 0; i < count; i++)
      if (!(likelihood[i] <= DELTA_TOLERANCE)) [likelihood[i], curvature[i]] = [ofLikelihood[i], ofCurvature[i]];
    if (likelihood.every((error) => error <= DELTA_TOLERANCE)) break;
  }
  return { likelihood, curvature };
}

export const isSumOfInputs = (expr: Expr): boolean => linearForm(expr).terms.every(({ term }) => isInput(term));

export function quantityErrors(quantity: Quantity, request: Request): { likelihood: number; curvature: number } {
  const { solution } = request;
  const position = solution.likelihood.positionOf(quantity.coordinate);
  const on: Screened["on"] = (rows) =>
    position === undefined
      ? singleFunction(scaleFor(quantity.range).of(quantity.expr), solution, readsRows(quantity) ? rows?.() : undefined)
      : entryFunction(position, solution);
  // A recombined coefficient is still linear in θ, but an amplitude at a remote origin is not.
  const isLinear =
    position !== undefined || (!!quantity.coordinate && solution.likelihood.compile(quantity.expr, isSumOfInputs));
  const { likelihood, curvature } = deltaErrors({ on, isLinear }, 1, request);
  return { likelihood: likelihood[0], curvature: curvature[0] };
}
