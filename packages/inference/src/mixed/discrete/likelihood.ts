/** The likelihood of a model that has a discrete effect. All its effects are summed out, the continuous ones by the trapezoid rule. */
import { add, type Expr, eq, lazy } from "@thetahat/autodiff";
import { cached } from "../../base/cached.ts";
import { refuseUsage } from "../../base/options.ts";
import { Conditioning } from "../../likelihood/conditioning.ts";
import type { EffectSpace, GroupEffect, RandomSummary } from "../../likelihood/latent.ts";
import type { Likelihood } from "../../likelihood/likelihood.ts";
import type { LikelihoodOptions } from "../../likelihood/options.ts";
import { plainLikelihood } from "../../likelihood/plain.ts";
import type { Solution } from "../../likelihood/solution.ts";
import { correlatedTerms } from "../../model/correlation/clause.ts";
import type { Dataset } from "../../model/dataset.ts";
import { meanEffectOf } from "../../model/effects/conditional-mean.ts";
import { isSwitch, valuesOf } from "../../model/effects/discrete.ts";
import { effectsIn, withParents } from "../../model/effects/statement.ts";
import type { RandomEffect } from "../../model/model.ts";
import type { Objective, Target } from "../../optimise/objective.ts";
import { search } from "../../optimise/search.ts";
import { type AtMode, effectSpace, targetWithEffects } from "../effect-space.ts";
import type { Grouping } from "../grouping.ts";
import { jointOf } from "../joint.ts";
import { groupingOf, plusTerm } from "../likelihood.ts";
import { groupUnits } from "../scores.ts";
import { groupCountsOf, listEffect } from "../summary.ts";
import { drawnEffects, predictedMeans } from "./conditional.ts";
import { SummedRows } from "./rows.ts";
import { planSummedSearch } from "./search.ts";
import type { Sum } from "./sums.ts";

type SpaceOf = (effects: readonly RandomEffect[]) => EffectSpace<AtMode>;

/** An effect's conditional mean in each group, and for a class, the probability of each value. */
function listWithClasses(
  effect: RandomEffect,
  grouping: Grouping,
  spaceOf: SpaceOf,
  solution: Solution,
): GroupEffect[] {
  const classes = (!isSwitch(effect.effect) && valuesOf(effect)) || [];
  const [means, ...shares] = [effect.effect, ...classes.map((k) => eq(effect.effect, k))]
    .map(meanEffectOf)
    .map((mean) => listEffect(mean, grouping.levelsOf(effect), spaceOf([mean]), solution));
  if (!classes.length) return means;
  return means.map((mean, g) => ({
    ...mean,
    probabilities: Object.fromEntries(classes.map((k, i) => [k, shares[i][g].estimate])),
  }));
}

const mostNodes = (sum: Sum | undefined): number =>
  sum?.nodes.reduce((most, { inner }) => Math.max(most, mostNodes(inner)), sum.length) ?? 0;

function summaryOf(solution: Solution, rows: SummedRows, spaceOf: SpaceOf): RandomSummary {
  const { grouping } = rows;
  const { converged, theta } = solution.maximum;
  const effects = lazy(() => {
    solution.watch.restart();
    const listed = converged ? grouping.data.model.random : [];
    return listed.flatMap((effect) => listWithClasses(effect, grouping, spaceOf, solution));
  });
  return {
    nodes: mostNodes(rows.sumAt(theta)),
    summed: true,
    reml: false,
    groups: groupCountsOf(grouping.levels),
    get effects(): GroupEffect[] {
      return effects();
    },
  };
}

export function summedLikelihood(data: Dataset, { nodes, reml }: LikelihoodOptions): Likelihood {
  const { model } = data;
  if (nodes !== undefined)
    refuseUsage(
      "`nodes` sets a quadrature rule, and a discrete effect is summed over all the values that matter",
      "leave `nodes` out",
    );
  if (reml) refuseUsage("`reml` needs Laplace's method, which a discrete effect does not have", "leave `reml` out");
  const [correlated] = correlatedTerms(model);
  if (correlated)
    model.scope.refuse(
      correlated.place,
      "correlated rows can have only normal random effects, and this model has a discrete one",
    );
  const conditioning = new Conditioning(data);
  const plain = plainLikelihood(data, conditioning);
  const grouping = groupingOf(jointOf(model, conditioning), data);
  const rows = new SummedRows(grouping);
  const objectiveOf = (target: Target): Objective => ({
    ...plain.objective,
    evaluate: plusTerm(plain, target, add(model.onceTerm, model.logPrior)),
  });
  const spaces = new Map<string, EffectSpace<AtMode>>();
  const spaceOf: SpaceOf = (effects) =>
    cached(spaces, effects.map(({ effect }) => effect.id).join(), () =>
      effectSpace(plain, grouping, predictedMeans(rows, effects)),
    );
  const space = (exprs: readonly Expr[] = []): EffectSpace<AtMode> => spaceOf(withParents(effectsIn(exprs)));
  const units = groupUnits(grouping, rows.top, (theta) => rows.terms(theta)?.scores() as Float64Array[]);
  return {
    ...plain,
    objective: objectiveOf(rows.target),
    search: planSummedSearch(plain, rows, objectiveOf),
    logLik: plusTerm(plain, rows.target, model.onceTerm),
    units: "why" in units ? units : Object.assign(units, { terms: rows.terms }),
    target: targetWithEffects(plain, space),
    latent: {
      space,
      search: ({ objective, search: plan }) => search(objective, plan),
      findings: () => [],
      summary: (solution) => summaryOf(solution, rows, spaceOf),
      drawDiscrete: (theta, uniform) => drawnEffects(rows, theta, uniform),
    },
  };
}
