/** A maximum and its covariance as plain data, and the `Solution` that they make with no rows. */
import { Cholesky, type GroupScores, Jet, type ParameterSpace, Pattern, SymmetricMatrix } from "@thetahat/autodiff";
import type { Watch } from "../base/watch.ts";
import { Conditioning } from "../likelihood/conditioning.ts";
import type { Clusters } from "../likelihood/covariance/clusters.ts";
import { observedCovariance } from "../likelihood/covariance/covariance.ts";
import { robustCovariance } from "../likelihood/covariance/sandwich.ts";
import { ClusterProducts, type ScoreProducts } from "../likelihood/covariance/score-products.ts";
import type { Likelihood, Units } from "../likelihood/likelihood.ts";
import type { LikelihoodOptions } from "../likelihood/options.ts";
import { parameterisationOf } from "../likelihood/parameterisation.ts";
import { isRobust, type Solution } from "../likelihood/solution.ts";
import type { Dataset } from "../model/dataset.ts";
import type { Boundary, Flatness, Maximum } from "../optimise/diagnose/maximum.ts";
import { type Ascent, isStrictMaximum } from "../optimise/maximise.ts";
import { jacobianAt } from "../optimise/objective.ts";
import { needRows } from "../table/outline.ts";

/** A typed array when it is saved, and an ordinary one when it is read. */
export type Numbers = ArrayLike<number>;

/** As `SymmetricMatrix` lays it out. */
type SavedMatrix = { lead: number; data: Numbers; hasPattern?: true };

type SavedScores = Record<Exclude<keyof GroupScores, "columns">, Numbers> & { columns: Numbers[]; count: number };

interface SavedFlat extends Pick<Flatness, "cause" | "pinned"> {
  directions: Numbers[];
  elsewhere?: { theta: Numbers; factor?: SavedMatrix };
  /** Where the ascent to a divergence began. */
  start?: { theta: Numbers; value: number };
}

export interface SavedSolution extends Pick<Maximum, "value" | "converged" | "failure"> {
  /** Each entry of θ: its name, and its value as the user wrote the parameter. */
  names: string[];
  values: Numbers;
  theta: Numbers;
  lower: Numbers;
  upper: Numbers;
  held: Numbers;
  factor: SavedMatrix;
  pattern?: { starts: Numbers; rows: Numbers };
  boundaries: Boundary[];
  flats: SavedFlat[];
  isSmoothed: boolean;
  units: Pick<Units, "kind" | "count" | "dependence"> | { why: string };
  clusters?: Omit<Clusters, "ofRow">;
  sandwich?: { hessian: SavedMatrix; jacobian: Numbers; scoreProducts: SavedMatrix | SavedScores };
}

export const vector = (numbers: Numbers): Float64Array => Float64Array.from(numbers);

const savedMatrix = ({ lead, data, pattern }: SymmetricMatrix): SavedMatrix => ({
  lead,
  data,
  hasPattern: pattern && true,
});

export const patternIn = ({ pattern }: SavedSolution): Pattern | undefined =>
  pattern && new Pattern(Int32Array.from(pattern.starts), Int32Array.from(pattern.rows));

function matrixOf({ lead, data, hasPattern }: SavedMatrix, { size, pattern }: ParameterSpace): SymmetricMatrix {
  const matrix = new SymmetricMatrix(size, lead, hasPattern && pattern);
  matrix.data.set(data);
  return matrix;
}

const savedProducts = (products: ScoreProducts): SavedMatrix | SavedScores =>
  products instanceof ClusterProducts ? { ...products.scores, count: products.count } : savedMatrix(products);

function productsOf(saved: SavedMatrix | SavedScores, space: ParameterSpace): ScoreProducts {
  if ("data" in saved) return matrixOf(saved, space);
  const [groups, positions] = [saved.groups, saved.positions].map((numbers) => Int32Array.from(numbers));
  const scores = { groups, positions, values: vector(saved.values), columns: saved.columns.map(vector) };
  return new ClusterProducts(scores, space.size, saved.count);
}

/** Stands for a part that only the rows could give, and asks for them at its first use. */
export const absent = <T extends object>(): T => new Proxy({} as T, { get: needRows });

export function namesOf({ layout }: Dataset): string[] {
  const names = new Array<string>(layout.size);
  for (const { name, position } of layout.coordinates) names[position] = name;
  return names;
}

function savedFlat({ cause, pinned, directions, elsewhere, approach }: Flatness): SavedFlat {
  const factor = elsewhere && isStrictMaximum(elsewhere) ? elsewhere.newton?.factor : undefined;
  return {
    cause,
    pinned,
    directions,
    elsewhere: elsewhere && { theta: elsewhere.theta, factor: factor && savedMatrix(factor.stored) },
    start: approach?.[0],
  };
}

function flatOf({ cause, pinned, directions, elsewhere, start }: SavedFlat, space: ParameterSpace): Flatness {
  const factor = elsewhere?.factor && Cholesky.of(matrixOf(elsewhere.factor, space));
  const ascent = elsewhere && { theta: vector(elsewhere.theta), status: "converged", newton: factor && { factor } };
  return {
    cause,
    pinned,
    directions: directions.map(vector),
    elsewhere: ascent as Ascent | undefined,
    approach: start && [{ ...start, theta: vector(start.theta) }],
  };
}

export function savedSolution(solution: Solution): SavedSolution {
  const { likelihood, maximum, clusters } = solution;
  const { theta, value, converged, failure, held, boundaries, iterate } = maximum;
  const { units, objective } = likelihood;
  const { pattern } = likelihood.data.layout;
  return {
    names: namesOf(likelihood.data),
    values: likelihood.valuesAt(theta),
    theta,
    lower: objective.lower,
    upper: objective.upper,
    value,
    converged,
    failure,
    held,
    factor: savedMatrix(maximum.factor.stored),
    pattern: pattern && { starts: pattern.starts, rows: pattern.rows },
    boundaries,
    flats: maximum.flats.map(savedFlat),
    isSmoothed: !!maximum.smoothed,
    units: "why" in units ? { why: units.why } : { kind: units.kind, count: units.count, dependence: units.dependence },
    clusters: clusters && { column: clusters.column, count: clusters.count },
    sandwich:
      isRobust(solution) && !("why" in units)
        ? {
            hessian: savedMatrix(iterate.hessian),
            jacobian: iterate.jacobian,
            scoreProducts: savedProducts(units.scoreProducts(theta, clusters)),
          }
        : undefined,
  };
}

function maximumOf(saved: SavedSolution, { objective, data }: Likelihood): Maximum {
  const { value, converged, failure, boundaries, sandwich } = saved;
  const [theta, held] = [vector(saved.theta), Uint8Array.from(saved.held)];
  const iterate = {
    theta,
    value,
    jet: Object.assign(new Jet(data.layout, 0), { value }),
    jacobian: sandwich ? vector(sandwich.jacobian) : jacobianAt(objective, theta, held),
    gradient: new Float64Array(theta.length),
    hessian: sandwich ? matrixOf(sandwich.hessian, data.layout) : absent<SymmetricMatrix>(),
  };
  const factor = Cholesky.of(matrixOf(saved.factor, data.layout));
  const smoothed = saved.isSmoothed ? needRows : undefined;
  return {
    theta,
    value,
    iterate,
    converged,
    failure,
    held,
    factor,
    boundaries,
    flats: saved.flats.map((flat) => flatOf(flat, data.layout)),
    smoothed,
  };
}

export function likelihoodWithoutRows({ lower, upper, units, sandwich }: SavedSolution, data: Dataset): Likelihood {
  const scoreProducts = (): ScoreProducts => (sandwich ? productsOf(sandwich.scoreProducts, data.layout) : needRows());
  return {
    data,
    ...parameterisationOf(data, new Conditioning(data)),
    objective: { lower: vector(lower), upper: vector(upper), evaluate: needRows },
    logLik: needRows,
    units: "why" in units ? units : { ...units, scoreProducts },
    search: absent(),
  };
}

export function solutionWithoutRows(
  saved: SavedSolution,
  likelihood: Likelihood,
  options: LikelihoodOptions,
  watch: Watch,
): Solution {
  const maximum = maximumOf(saved, likelihood);
  const clusters = saved.clusters && { ...saved.clusters, ofRow: absent<Int32Array>() };
  const observed = observedCovariance(likelihood.objective, maximum);
  const covariance = saved.sandwich ? robustCovariance(likelihood, maximum, observed, clusters) : observed;
  return { likelihood, maximum, others: [], options, clusters, watch, covariance, observed };
}
