import type { Expr } from "@thetahat/autodiff";
import type { Diagnostic } from "../base/diagnostic.ts";
import { effectsIn } from "../model/effects/statement.ts";
import type { Formula } from "../model/prediction/restate.ts";
import { parameterSpace, type Space } from "../model/prediction/space.ts";
import type { Maximum } from "../optimise/diagnose/maximum.ts";
import type { Solution } from "./solution.ts";

/** What a likelihood can say about the effects that it integrates out. */
export interface LatentEffects {
  /** For an expression that names a group's effect, its variance given θ. */
  variance(expr: Expr, theta: Float64Array): number | undefined;
  /** θ followed by the effects, for a formula that reads them row by row. */
  space(formula: Formula, maximum: Maximum): Space;
  /** The same solution, unless its maximum is only an artefact of the integration. */
  review(solution: Solution): Solution;
  findings(solution: Solution): Diagnostic[];
  summary(solution: Solution): RandomSummary;
}

/** One group's effect. */
export interface GroupEffect {
  effect: string;
  /** The grouping column, or columns. */
  by: string;
  level: string;
  /** The conditional mode. */
  estimate: number | null;
  /** Of the prediction. It counts the effect's own variance, and the error in the parameters. */
  se: number | null;
  /** The effect's own sd given the data, with the parameters taken as known. */
  conditionalSd: number | null;
}

export interface RandomSummary {
  /** Quadrature nodes an effect; 1 is the Laplace approximation. */
  nodes: number;
  /** If so, `logLik` is the restricted one, and compares only between models with the same mean. */
  reml: boolean;
  /** How many groups each grouping column has among the fitted rows. */
  groups: Record<string, number>;
  /** Worked out when first read. */
  readonly effects: GroupEffect[];
}

/** The estimated numbers that a formula is a function of. */
export function spaceFor(formula: Formula, { likelihood: { latent, data }, maximum }: Solution): Space {
  return latent && effectsIn([formula.value]).length ? latent.space(formula, maximum) : parameterSpace(data);
}
