import { allNodes, type Expr, isAggregate, type Jet, variesByRow } from "@thetahat/autodiff";
import { InputError } from "@thetahat/parser";
import type { Diagnostic } from "../base/diagnostic.ts";
import { refuseChangingEffects } from "../model/across/levels.ts";
import { effectInputsOf, effectOf, effectsIn } from "../model/effects/statement.ts";
import type { RandomEffect } from "../model/model.ts";
import type { Formula } from "../model/prediction/restate.ts";
import { parameterSpace, type Space, type SpacePoint } from "../model/prediction/space.ts";
import type { Objective } from "../optimise/objective.ts";
import type { SearchResult } from "../optimise/search.ts";
import type { Likelihood } from "./likelihood.ts";
import type { Solution } from "./solution.ts";

/** θ followed by the groups' effects. */
export interface EffectSpace<At extends SpacePoint = SpacePoint> extends Space<At> {
  /** The value and the gradient in the whole space of an expression that does not vary by row. */
  jet(expr: Expr, theta: Float64Array): Jet;
}

/** What a likelihood can say about the effects that it integrates out. */
export interface LatentEffects {
  /** It holds the continuous effects of the statements, or in a model with a discrete one, the means that `exprs` read. */
  space(exprs?: readonly Expr[]): EffectSpace;
  /** The search for the maximum, which must not take an artefact of the integration for one. */
  search(likelihood: Likelihood): SearchResult;
  /** By how much the log-likelihood may be off at a point where the integral has not settled. Elsewhere it is 0. */
  errorAt?(theta: Float64Array): number;
  /** The objective at a fraction of the cost, whose maximum is within about 0.001 standard errors. */
  coarse?: Objective;
  findings(solution: Solution): Diagnostic[];
  summary(solution: Solution): RandomSummary;
  /** Present if some effects are discrete: one draw of those from their distribution given the data, by name and label. */
  drawDiscrete?(theta: Float64Array, uniform: () => number): Map<string, Map<string, number>>;
}

/** An estimate is determined if a flat direction moves it by at most this many standard errors, which allows for the direction's own error. */
export const FLAT_SLOPE = 1e-3;

/** One group's effect. */
export interface GroupEffect {
  effect: string;
  /** The grouping column, or columns. */
  by: string;
  level: string;
  /** The conditional mode, or in a model with a discrete effect, the conditional mean. */
  estimate: number | null;
  /** Of the prediction. It counts the effect's own variance, and the error in the parameters. */
  se: number | null;
  /** The effect's own sd given the data, with the parameters taken as known. */
  conditionalSd: number | null;
  /** For a class: the probability of each value, given the data. */
  probabilities?: Record<string, number | null>;
}

export interface RandomSummary {
  /** Quadrature nodes an effect; 1 is the Laplace approximation. */
  nodes: number;
  /** Set if a discrete effect is summed out. `nodes` is then the most values that any effect's sum has. */
  summed?: true;
  /** If so, `logLik` is the restricted one, and compares only between models with the same mean. */
  reml: boolean;
  /** How many groups each grouping column has among the fitted rows. */
  groups: Record<string, number>;
  /** Worked out when first read. */
  readonly effects: GroupEffect[];
}

/** `undefined` unless one of the expressions reads a group's effect. */
export const effectSpaceFor = (exprs: readonly Expr[], { latent }: Likelihood): EffectSpace | undefined =>
  latent && effectsIn(exprs).length ? latent.space(exprs) : undefined;

/** Whether an effect's distribution uses its group's own columns, so that no other column can pick the effect. */
export const readsColumns = (effect: RandomEffect): boolean =>
  effectInputsOf(effect).length > 0 ||
  effect.parents.some(({ parameter }) => parameter.factor !== effect.parameter.factor);

function refuseUnreadableEffects({ name, value, place }: Formula): void {
  const refuse = (why: string, hint?: string): never => {
    throw new InputError({ code: "model", place, reason: `\`${name}\` ${why}`, hint });
  };
  for (const effect of effectsIn(allNodes([value]).filter(isAggregate)))
    refuse(
      `has the random effect \`${effect.name}\` inside \`mean\` or \`sum\``,
      "average over the groups first, as in mean(marginal(...))",
    );
  for (const node of effectsIn([value]).filter(variesByRow)) {
    const own = effectOf(node);
    if (readsColumns(own) && node !== own.effect)
      refuse(
        `can read this effect only as \`${own.effect.name}\`, since its distribution uses the group's own columns`,
      );
  }
}

/** The estimated numbers that a formula is a function of. */
export function spaceFor(formula: Formula, { likelihood }: Solution): Space {
  refuseUnreadableEffects(formula);
  refuseChangingEffects(formula.value, likelihood.data, "a prediction");
  return effectSpaceFor([formula.value], likelihood) ?? parameterSpace(likelihood.data);
}
