/** Expressions that name a group's effect, as in `a + u["north"]`. They are taken at the effects' mode, which moves with θ. */
import {
  constant,
  dot,
  type Expr,
  Jet,
  type ParameterSpace,
  Point,
  stabilise,
  substitute,
  variable,
} from "@thetahat/autodiff";
import { effectInputsOf, effectOf, effectsIn } from "../model/effects/statement.ts";
import type { RandomEffect } from "../model/model.ts";
import { type Reference, referenceOf } from "../model/parameter.ts";
import type { Target } from "../optimise/objective.ts";
import { absentLevel, findLevel } from "../table/labels.ts";
import type { Grouping, Levels } from "./grouping.ts";
import type { ModeFinder } from "./mode.ts";

export interface Prediction {
  /** It has no Hessian. */
  target: Target;
  /** Its variance given θ. */
  variance(theta: Float64Array): number;
}

/** A named effect in terms of θ and of the scores that `scoreAt` gives for each coordinate. */
function inScoresAt(node: Expr, { levels, coordinates, data }: Grouping, scoreAt: (coordinate: number) => Expr): Expr {
  const {
    parameter,
    level: { label, place },
  } = referenceOf(node) as Required<Reference>;
  const effect = effectOf(node);
  const levelsOf = (member: RandomEffect): Levels =>
    levels.find(({ stratum }) => stratum.effects.includes(member)) as Levels;
  const own = levelsOf(effect);
  const level = findLevel(own.labels, label);
  if (level < 0) throw absentLevel(label, own.labels, `no fitted row of \`${parameter.factor?.name}\``, place);
  const row = own.rows[level];
  const scores = [effect, ...effect.parents].map((member): [Expr, Expr] => {
    const { stratum, first } = levelsOf(member);
    const at = stratum.effects.indexOf(member);
    const inRow = (coordinates.get(stratum.links[0].scores[at]) as Int32Array)[row];
    return [
      member.standardised,
      scoreAt(stratum === own.stratum ? first + level * stratum.effects.length + at : inRow),
    ];
  });
  const cells = effectInputsOf(effect).map((input): [Expr, Expr] => {
    const { parameter: picked, factor } = referenceOf(input) ?? {};
    const cell = data.frame.column(factor ?? input)[row];
    return [input, picked && factor ? picked.level(data.labels(factor).levels[cell]) : constant(cell)];
  });
  return substitute([effect.value], new Map([...scores, ...cells]))[0];
}

export function predictionOf(expr: Expr, modes: ModeFinder, rewrite: (expr: Expr) => Expr): Prediction {
  const { grouping } = modes.integrand;
  const { layout, frame } = grouping.data;
  const coordinates: number[] = [];
  const scores: Expr[] = [];
  const scoreAt = (coordinate: number): Expr => {
    if (!coordinates.includes(coordinate)) scores[coordinates.push(coordinate) - 1] = variable("score");
    return scores[coordinates.indexOf(coordinate)];
  };
  const values = new Map(effectsIn([expr]).map((node) => [node, inScoresAt(node, grouping, scoreAt)]));
  const internal = rewrite(stabilise(substitute([expr], values)[0]));
  const space: ParameterSpace = {
    size: layout.size + scores.length,
    lead: 0,
    positionOf: (node) => (scores.includes(node) ? layout.size + scores.indexOf(node) : layout.positionOf(node)),
    tableOf: (node) => layout.tableOf(node),
  };
  const expansion = (theta: Float64Array) => {
    const mode = modes.at(theta);
    const { value, gradient } = new Point(frame, space, [
      ...theta,
      ...coordinates.map((i) => mode?.effects[i] ?? Number.NaN),
    ]).jet(internal, 1);
    const inScores = new Float64Array(grouping.size + 1);
    for (const [k, i] of coordinates.entries()) inScores[i] = gradient[layout.size + k];
    return { mode, value, gradient, inScores };
  };
  return {
    target(theta, order) {
      const { mode, value, gradient, inScores } = expansion(theta);
      const jet = new Jet(layout, order);
      jet.value = value;
      if (order > 0 && mode) jet.gradient.set(mode.sensitivities().map((move, i) => gradient[i] + dot(inScores, move)));
      return jet;
    },
    variance(theta) {
      const { mode, inScores } = expansion(theta);
      return mode ? dot(inScores, mode.factor.solve(inScores)) : Number.NaN;
    },
  };
}
