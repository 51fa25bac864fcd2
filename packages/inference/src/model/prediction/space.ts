import type { Expr, ParameterSpace } from "@thetahat/autodiff";
import { cached } from "../../base/cached.ts";
import type { Dataset } from "../dataset.ts";
import type { Parameter } from "../parameter.ts";
import { levelsInUse } from "../parameter-layout.ts";

/** A covariance Σ, as G Σ Gᵀ, Σ Gᵀ and its diagonal. */
interface Products {
  variance(gradient: Float64Array): number;
  times(gradient: Float64Array): Float64Array;
  varianceAt(position: number): number;
}

/** The estimated numbers that a prediction is a function of: θ, and after it any groups' effects. */
export interface Space<At extends SpacePoint = SpacePoint> {
  layout: ParameterSpace;
  /** The place of each fitted level of a parameter. A base level has −1. */
  levels(parameter: Parameter): ReadonlyMap<string, number>;
  /** An expression in terms of those numbers. `adapt` applies to any column that this brings in. */
  restate(expr: Expr, adapt?: (node: Expr) => Expr | undefined): Expr;
  at(theta: Float64Array): At;
}

/** Those numbers at one θ. */
export interface SpacePoint {
  vector: Float64Array;
  /** How they all move with a step in θ. */
  step(direction: Float64Array): Float64Array;
  covariance(ofTheta: Products): Products;
}

const same = <T>(x: T): T => x;

export function parameterSpace(data: Dataset): Space {
  const { layout } = data;
  const known = new Map<Parameter, Map<string, number>>();
  const positionsOf = (parameter: Parameter): Map<string, number> =>
    new Map(levelsInUse(data, parameter).map((label) => [label, layout.positionOfLevel(parameter, label) ?? -1]));
  const levels = (parameter: Parameter): Map<string, number> => cached(known, parameter, () => positionsOf(parameter));
  return { layout, levels, restate: same, at: (vector) => ({ vector, step: same, covariance: same }) };
}
