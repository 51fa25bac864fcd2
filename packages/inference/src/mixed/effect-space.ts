/**
 * Predictions for the fitted groups. Their scores z follow θ in one vector, at their mode. With M = dẑ/dθ and H the
 * scores' own curvature, its covariance is [I; M] Σ [I; M]ᵀ, plus H⁻¹ in the scores.
 */
import { allNodes, dot, type Expr, isAggregate, perExpression, reals, variesByRow } from "@thetahat/autodiff";
import { InputError } from "@thetahat/parser";
import { effectInputsOf, effectOf, effectsIn } from "../model/effects/statement.ts";
import type { RandomEffect } from "../model/model.ts";
import { Parameter, type Reference, referenceOf } from "../model/parameter.ts";
import { type Formula, replaced } from "../model/prediction/restate.ts";
import { parameterSpace, type Space } from "../model/prediction/space.ts";
import type { Maximum } from "../optimise/diagnose/maximum.ts";
import { absentLevel, findLevel } from "../table/labels.ts";
import type { Mode, ModeFinder } from "./mode.ts";

function refuseAggregatedEffects({ name, value, place }: Formula): void {
  const [effect] = effectsIn(allNodes([value]).filter(isAggregate));
  if (!effect) return;
  throw new InputError({
    code: "model",
    place,
    reason: `\`${name}\` has the random effect \`${effect.name}\` inside \`mean\` or \`sum\``,
    hint: "average over the groups first, as in mean(marginal(...))",
  });
}

/** An effect's score as a parameter with the same levels. */
const scoresOf = perExpression((effect) => {
  const { name, place, factor } = effectOf(effect).parameter;
  return new Parameter({ name, place, factor, range: reals, declared: true });
});

function inScores(node: Expr, { place, name }: Formula, adapt: (node: Expr) => Expr | undefined): Expr {
  const effect = effectOf(node);
  const { factor, level } = referenceOf(node) as Reference;
  const isLocal = (member: RandomEffect): boolean => member.parameter.factor === effect.parameter.factor;
  const byOwnColumn = node === (adapt(effect.effect) ?? effect.effect);
  if (!byOwnColumn && (effectInputsOf(effect).length || !effect.parents.every(isLocal))) {
    throw new InputError({
      code: "model",
      place,
      reason: `\`${name}\` can read this effect only as \`${effect.effect.name}\`, since its distribution uses the group's own columns`,
    });
  }
  const scores = new Map(
    [effect, ...effect.parents].map((member) => {
      const own = scoresOf(member.effect);
      if (level) return [member.standardised, own.level(level.label, level.place)];
      const by = isLocal(member) ? node : (adapt(member.effect) ?? member.effect);
      return [
        member.standardised,
        own.gather((isLocal(member) ? factor : referenceOf(by)?.factor) as Expr, by.index as Expr),
      ];
    }),
  );
  return replaced([effect.value], (part) => scores.get(part) ?? (variesByRow(part) ? adapt(part) : undefined))[0];
}

export function effectSpace(formula: Formula, modes: ModeFinder, maximum: Maximum): Space {
  refuseAggregatedEffects(formula);
  const { grouping } = modes.integrand;
  const plain = parameterSpace(grouping.data);
  const { size } = plain.layout;
  const places = new Map<Parameter, Map<string, number>>();
  for (const { stratum, first, labels } of grouping.levels) {
    stratum.effects.forEach(({ parameter, effect }, member) => {
      const positions = new Map(labels.map((label, i) => [label, size + first + i * stratum.effects.length + member]));
      places.set(parameter, positions).set(scoresOf(effect), positions);
    });
  }
  const positionOf = (node: Expr): number => {
    const { parameter, level } = referenceOf(node) as Required<Reference>;
    const labels = [...(places.get(parameter)?.keys() ?? [])];
    if (!places.has(parameter)) return plain.layout.positionOf(node);
    const position = places.get(parameter)?.get(labels[findLevel(labels, level.label)]);
    if (position !== undefined) return position;
    throw absentLevel(level.label, labels, `no fitted row of \`${parameter.factor?.name}\``, level.place);
  };
  const length = size + grouping.size + 1;
  const joined = (theta: Float64Array, scores?: Float64Array): Float64Array => {
    const both = new Float64Array(length).fill(scores ? 0 : Number.NaN);
    both.set(theta);
    if (scores) both.set(scores, size);
    return both;
  };
  let known: Mode | undefined;
  const mode = (): Mode => {
    known ??= modes.at(maximum.theta) as Mode;
    return known;
  };
  const step = (direction: Float64Array, scores: Float64Array = new Float64Array(grouping.size + 1)): Float64Array => {
    for (const [k, move] of mode().sensitivities().entries())
      if (direction[k] !== 0) for (let i = 0; i < grouping.size; i++) scores[i] += direction[k] * move[i];
    return joined(direction, scores);
  };
  let inverse: Float64Array | undefined;
  return {
    layout: { size: length, lead: 0, positionOf, tableOf: (node) => plain.layout.tableOf(node) },
    hasEffects: true,
    levels: (parameter) => places.get(parameter) ?? plain.levels(parameter),
    restate: (expr, adapt) =>
      replaced([expr], (node) => (referenceOf(node)?.parameter.random ? inScores(node, formula, adapt) : undefined))[0],
    point: (theta) => joined(theta, (theta === maximum.theta ? mode() : modes.at(theta))?.effects),
    step: (direction) => step(direction),
    covariance: (ofTheta) => ({
      times(gradient) {
        const own = gradient.slice(size);
        const whole = Float64Array.from(mode().sensitivities(), (move, k) => gradient[k] + dot(own, move));
        return step(ofTheta.times(whole), mode().factor.solve(own));
      },
      varianceAt(position) {
        if (position < size) return ofTheta.varianceAt(position);
        const i = position - size;
        inverse ??= mode().factor.inverse();
        const moves = Float64Array.from(mode().sensitivities(), (move) => move[i]);
        return inverse[grouping.pattern.entry(i, i)] + dot(moves, ofTheta.times(moves));
      },
    }),
  };
}
