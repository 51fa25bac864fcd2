/**
 * The likelihood's curvature about one standard error from the maximum, in a few directions that every quantity shares.
 * With v drawn from the normal approximation, H(θ̂ + v) − H(θ̂) is the array T of third derivatives applied to v.
 */

import { dot, type Frame, lazy, type SymmetricMatrix, unitVector, variablesOf } from "@thetahat/autodiff";
import { cached } from "../../base/cached.ts";
import { type Covariance, observedCovariance } from "../../likelihood/covariance/covariance.ts";
import { tiesOf } from "../../likelihood/likelihood.ts";
import type { Solution } from "../../likelihood/solution.ts";
import { isRowData } from "../../model/data-variables.ts";
import type { Dataset } from "../../model/dataset.ts";
import { sampleOf } from "../../model/row-sample.ts";
import { freePositions, incommensurate, type Maximum } from "../../optimise/diagnose/maximum.ts";
import {
  afterStep,
  type Iterate,
  informationFactor,
  iterateAt,
  jacobianAt,
  type Objective,
} from "../../optimise/objective.ts";
import { sampleSize } from "../../optimise/subsample.ts";
import { feedsRecursion } from "../rstar/form.ts";
import { mayComeBack } from "../rstar/held.ts";

export interface Probe {
  theta: Float64Array;
  /** What the covariance would be, were the curvature at the maximum that at `theta`. */
  covariance: Covariance;
}

export interface Probes {
  /** Their steps have mean 0, and about the covariance of the estimates. */
  around: Probe[];
  /** One step of ½ Σ T(Σ), which is the order of the estimates' bias. */
  biased: Probe;
  /** That step as a change of θ, to first order. */
  bias: Float64Array;
  /** Set if the changes in curvature were measured on a sample of the rows, which has this covariance when scaled up. */
  sample?: { covariance: Covariance; rows(): Frame };
}

/** With up to one parameter fewer than this, the steps have exactly the estimates' covariance. */
const MOST_PROBES = 6;
/** The first sample gives most variances to within a fifth. The second gives those of rare columns too, for an eighth of a pass over the rows. */
const SAMPLES = [
  { share: 1 / 256, perParameter: 8 },
  { share: 1 / 64, perParameter: 50 },
];
/** A stretch of a series may be calm or wild throughout, and so says less than as many scattered rows. */
const LONGER_STRETCH = { share: 1 / 16, perParameter: 50 };
const LEAST_SAMPLE = 500;

/** Standardised steps. Each coordinate has mean 0 and mean square 1 over them, and is uncorrelated with its neighbours. */
export function standardSteps(held: Uint8Array): Float64Array[] {
  const free = freePositions(held);
  const count = Math.min(MOST_PROBES, free.length + 1);
  const steps = Array.from({ length: count }, () => new Float64Array(held.length));
  const basis = [new Float64Array(count).fill(1)];
  free.forEach((position, j) => {
    if (basis.length === count) basis.length = 1;
    const entries = basis[0].map((_, k) => incommensurate(count * j + k));
    for (const earlier of basis) {
      const share = dot(earlier, entries) / count;
      for (let k = 0; k < count; k++) entries[k] -= share * earlier[k];
    }
    const size = Math.sqrt(dot(entries, entries) / count);
    for (let k = 0; k < count; k++) steps[k][position] = entries[k] /= size;
    basis.push(entries);
  });
  return steps;
}

/** A function's variance, and the step Σ ∇g in the unconstrained coordinates. A number stands for that entry of θ. */
type Responses = (gradient: Float64Array | number) => { variance: number; step: Float64Array };

/** Every probe asks about one function in turn, so the last answer is kept. */
function responsesOf(
  objective: Objective,
  { theta, held, factor }: Pick<Maximum, "theta" | "held" | "factor">,
): Responses {
  let last: { of: Float64Array | number; found: ReturnType<Responses> } | undefined;
  return (of) => {
    if (last?.of === of) return last.found;
    const gradient = typeof of === "number" ? unitVector(theta.length, of) : of;
    const local = jacobianAt(objective, theta, held).map((slope, i) => slope && slope * gradient[i]);
    const step = factor.solve(local);
    last = { of, found: { variance: dot(local, step), step } };
    return last.found;
  };
}

const isCrossed = ({ pattern }: SymmetricMatrix): boolean => !!pattern && pattern.blocks < pattern.size;

/** From the curvature along a function's own step, which is right to the first order in the change, and needs no new factor. */
function changedCovariance(responses: Responses, change: SymmetricMatrix, exact: () => Covariance): Covariance {
  const variance = (gradient: Float64Array | number): number => {
    const { variance: before, step } = responses(gradient);
    return before && before ** 2 / (before - change.form(step));
  };
  return { variance, varianceAt: variance, times: (gradient) => exact().times(gradient) };
}

/** `undefined` if the likelihood ends that near the maximum. `centre` is `objective` at the maximum. */
function probe(objective: Objective, centre: Iterate, { theta, held, factor, iterate }: Maximum): Probes | undefined {
  const responses = responsesOf(objective, { theta, held, factor });
  const at = (step: Float64Array): (Probe & { change: SymmetricMatrix }) | undefined => {
    const there = iterateAt(objective, afterStep(objective, theta, step), held);
    if (!there) return undefined;
    const change = there.hessian.clone().addMatrix(centre.hessian, -1);
    const exact = lazy(() => {
      const moved = informationFactor({ ...iterate, hessian: iterate.hessian.clone().addMatrix(change, 1) }, held);
      return observedCovariance(objective, { factor: moved, theta, held });
    });
    return {
      theta: there.theta,
      change,
      covariance: isCrossed(change) ? changedCovariance(responses, change, exact) : exact(),
    };
  };
  const steps = standardSteps(held).map((step) => factor.backward(step));
  const around: Probe[] = [];
  const trace = new Float64Array(theta.length);
  for (const step of steps) {
    const found = at(step);
    if (!found) return undefined;
    const { change, ...kept } = found;
    around.push(kept);
    for (const [i, x] of change.times(step).entries()) trace[i] += x / (2 * steps.length);
  }
  const step = factor.solve(trace);
  const biased = at(step);
  return biased && { around, biased, bias: step.map((x, i) => x * iterate.jacobian[i]) };
}

/** One row far out in a column can skew the likelihood of them all. In a sample it counts many times over, and so shows. */
function outlyingRows({ model, frame, columns }: Dataset): number[] {
  const read = variablesOf([model.rowTerm]).filter(isRowData);
  return [...new Set(read.map((column) => columns.extremesOf(frame.inMemory.column(column)).farthestRow))];
}

function onSample(
  { likelihood: { search, data }, maximum }: Solution,
  rows: number,
  outlying: () => number[],
): Probes | undefined {
  const { theta, held } = maximum;
  const size = sampleSize(search, rows, 0);
  const objective = size ? search.subsample?.(size, outlying()) : undefined;
  const centre = objective && iterateAt(objective, theta, held);
  const probes = centre && probe(objective, centre, maximum);
  if (!probes) return undefined;
  const exact = lazy(() => observedCovariance(objective, { factor: informationFactor(centre, held), theta, held }));
  const covariance = isCrossed(centre.hessian)
    ? changedCovariance(
        responsesOf(objective, maximum),
        centre.hessian.clone().addMatrix(maximum.iterate.hessian, -1),
        exact,
      )
    : exact();
  return { ...probes, sample: { covariance, rows: lazy(() => sampleOf(data.frame, size)) } };
}

/**
 * Probes cannot see a held dispersion come back. A limit's misfit adds z² to a χ² on the residual degrees of freedom, which
 * moves the limit by about z³ / (2 df) standard errors: from this many, a fifth of the tolerance.
 */
const AMPLE_DF = 200;

function onAllRows(solution: Solution): Probes | undefined {
  const { maximum } = solution;
  const { objective, search } = solution.likelihood;
  if (search.rows - maximum.theta.length < AMPLE_DF && mayComeBack(solution)) return undefined;
  const centre = maximum.smoothed ? iterateAt(objective, maximum.theta, maximum.held) : maximum.iterate;
  return centre && probe(objective, centre, maximum);
}

/**
 * Probes hold the outcomes fixed, and so miss the bias that comes of feeding them back. For an autocorrelation ρ it is
 * (1 + 3ρ) / √(n (1 − ρ²)) standard errors: from this many rows, within the tolerance up to ρ = 0.96.
 */
const LONG_SERIES = 20_000;

const known = new WeakMap<Maximum, (() => Probes | undefined)[]>();

/** For a saved fit, which cannot make its own. */
export function setProbes({ maximum }: Solution, probes: Probes | undefined): void {
  known.set(maximum, [() => probes]);
}

/** On samples of the rows if there are many, and then on them all. Each is made when it is first asked for. */
export const probesOf = (solution: Solution): (() => Probes | undefined)[] =>
  cached(known, solution.maximum, () => {
    const [rows, parameters] = [solution.likelihood.search.rows, solution.maximum.theta.length];
    if (rows < LONG_SERIES && feedsRecursion(solution.likelihood.data)) return [];
    const samples = tiesOf(solution.likelihood)?.groups.length ? [...SAMPLES, LONGER_STRETCH] : SAMPLES;
    const sizes = new Set(
      samples.map(({ share, perParameter }) => Math.max(LEAST_SAMPLE, share * rows, perParameter * parameters)),
    );
    const outlying = lazy(() => outlyingRows(solution.likelihood.data));
    return [
      ...[...sizes].map((size) => lazy(() => onSample(solution, size, outlying))),
      lazy(() => onAllRows(solution)),
    ];
  });
