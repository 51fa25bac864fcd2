/** What a fit with random effects adds to its result. */
import { differentiator, dot, type Expr } from "@thetahat/autodiff";
import type { GroupEffect, RandomSummary } from "../likelihood/latent.ts";
import type { Solution } from "../likelihood/solution.ts";
import type { RandomEffect } from "../model/model.ts";
import { sortedLevels } from "../table/labels.ts";
import { GroupedSum } from "./grouped-sum.ts";
import { Stores } from "./grouped-sum-plan.ts";
import type { Grouping, Levels } from "./grouping.ts";
import { planFor } from "./integrand.ts";
import type { Mode, ModeFinder } from "./mode.ts";

const finite = (x: number): number | null => (Number.isFinite(x) ? x : null);

function effectsOf(
  effect: RandomEffect,
  levels: Levels,
  mode: Mode,
  grouping: Grouping,
  { covariance, maximum }: Solution,
): GroupEffect[] {
  const { joint, pattern, size } = grouping;
  const { stratum, first, labels } = levels;
  const value = joint.inScores(effect.effect);
  const own = stratum.links[0].scores;
  const sheet = new GroupedSum(planFor(value, joint, own), grouping, levels);
  const { scores } = sheet.plan;
  const member = stratum.effects.indexOf(effect);
  const gradients = mode.sensitivities().map(() => new Float64Array(size + 1));
  sheet.addSlopes(
    sheet.plan.slopePlan([{ value, slot: { score: own[member] } }], true),
    mode,
    gradients,
    mode.sensitivities(),
  );
  const loadings = scores.map((score): Expr => differentiator(score)(value));
  const valuesOf = sheet.run(new Stores([value, ...loadings]), mode);
  const inverse = mode.factor.inverse();
  const variances = new Float64Array(labels.length);
  scores.forEach((a, j) => {
    scores.forEach((b, k) => {
      const [left, right, from, to] = [
        valuesOf(loadings[j]),
        valuesOf(loadings[k]),
        sheet.coordinates(a),
        sheet.coordinates(b),
      ];
      for (let l = 0; l < labels.length; l++)
        variances[l] += left[l] * right[l] * inverse[pattern.entry(from[l], to[l])];
    });
  });
  // An effect that moves along a flat direction of the likelihood is no better determined than the parameters.
  const directions = maximum.flats.flatMap((flat) => (flat.cause === "degenerate" ? [] : flat.directions));
  const levelOf = new Map(labels.map((label, level) => [label, level]));
  return sortedLevels(labels).map((label) => {
    const level = levelOf.get(label) as number;
    const gradient = Float64Array.from(gradients, (slopes) => slopes[first + level * own.length + member]);
    const se = Math.sqrt(variances[level] + covariance.variance(gradient));
    const isFlat = directions.some((direction) => !(Math.abs(dot(direction, gradient)) <= 1e-3 * se));
    const shown = (x: number): number | null => (isFlat ? null : finite(x));
    return {
      effect: effect.parameter.name,
      by: stratum.factor?.name as string,
      level: label,
      estimate: shown(valuesOf(value)[level]),
      se: shown(se),
      conditionalSd: shown(Math.sqrt(variances[level])),
    };
  });
}

const known = new WeakMap<Solution, GroupEffect[]>();

/** Each group's effect at the maximum: effect by effect, with the levels sorted. Empty if there is no maximum. */
function groupEffects(solution: Solution, modes: ModeFinder): GroupEffect[] {
  if (!known.has(solution)) {
    solution.watch.restart();
    const mode = solution.maximum.converged ? modes.at(solution.maximum.theta) : undefined;
    const { levels } = modes.integrand.grouping;
    known.set(
      solution,
      mode
        ? levels.flatMap((own) =>
            own.stratum.effects.flatMap((effect) => effectsOf(effect, own, mode, modes.integrand.grouping, solution)),
          )
        : [],
    );
  }
  return known.get(solution) as GroupEffect[];
}

export function randomSummary(solution: Solution, modes: ModeFinder, nodes: number): RandomSummary {
  const { levels } = modes.integrand.grouping;
  return {
    nodes,
    reml: solution.options.reml ?? false,
    groups: Object.fromEntries(levels.map(({ stratum, labels }) => [stratum.factor?.name, labels.length])),
    get effects(): GroupEffect[] {
      return groupEffects(solution, modes);
    },
  };
}
