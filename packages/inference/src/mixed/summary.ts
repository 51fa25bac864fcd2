/** What a fit with random effects adds to its result. */
import {
  derivative,
  dot,
  type Expr,
  hasParameter,
  inputsOf,
  lazy,
  newColumn,
  ROW,
  type RowProgram,
  reals,
  stabilise,
  storing,
  variable,
} from "@thetahat/autodiff";
import { finiteOrNull } from "../base/finite.ts";
import { type EffectSpace, FLAT_SLOPE, type GroupEffect, type RandomSummary } from "../likelihood/latent.ts";
import type { Solution } from "../likelihood/solution.ts";
import type { RandomEffect } from "../model/model.ts";
import { type Reference, referenceOf } from "../model/parameter.ts";
import { PredictionRows } from "../model/prediction/rows.ts";
import { sortedLevels } from "../table/labels.ts";
import type { AtMode, SparseGradient } from "./effect-space.ts";
import type { Grouping, Levels } from "./grouping.ts";

/** Picks a group's z in a frame that has one row for each group. */
const GROUP = variable("group", reals, ROW);

/** An expression, and its derivative in each of its inputs. */
function slopeKernel(graph: Expr): { inputs: Expr[]; program: RowProgram } {
  const inputs = inputsOf([graph]).filter(hasParameter);
  return { inputs, program: storing([graph, ...inputs.map((input) => derivative(graph, input))], true) };
}

/** An effect's value and gradient in every group, from one pass over a row of each. */
function expandedByGroup(
  { parameter }: RandomEffect,
  levels: Levels,
  space: EffectSpace,
  { likelihood, maximum: { theta } }: Solution,
): { values: Float64Array; gradientOf(group: number): SparseGradient } {
  const graph = stabilise(space.restate(parameter.gather(GROUP, GROUP)));
  const { inputs, program } = likelihood.compile(graph, slopeKernel);
  const rows = new PredictionRows(likelihood.data, undefined, space);
  const groups = newColumn(levels.labels.length);
  for (let group = 0; group < groups.length; group++) groups[group] = group;
  const frame = rows.frame.sample([...levels.rows]).with(new Map([[GROUP, groups]]));
  const positionsOf = (input: Expr): Int32Array =>
    input.index === GROUP
      ? Int32Array.from(space.levels((referenceOf(input) as Reference).parameter).values())
      : rows.positions(input);
  const [{ scalar, point }, { vector }] = [rows.at(theta), space.at(theta)];
  const table = (input: Expr): Float64Array => Float64Array.from(positionsOf(input), (at) => vector[at] ?? 0);
  const [values, ...slopes] = frame.run(program, { scalar, table }).stores;
  const parts = inputs.map((input, k): ((group: number) => SparseGradient) => {
    if (input.index) {
      const [positions, codes] = [positionsOf(input), frame.column(input.index)];
      return (group) => [[positions[codes[group]], slopes[k][group]]];
    }
    const [source] = point.sources([input], 1);
    const own = typeof source === "number" ? [[source, 1]] : [...source.gradient.subarray(0, theta.length).entries()];
    return (group) => own.map(([position, slope]) => [position, slope * slopes[k][group]]);
  });
  return { values, gradientOf: (group) => parts.flatMap((part) => part(group)).filter(([position]) => position >= 0) };
}

/** One effect in each of its groups, with the levels sorted. */
export function listEffect(
  effect: RandomEffect,
  levels: Levels,
  space: EffectSpace<AtMode>,
  fit: Solution,
): GroupEffect[] {
  const { covariance, maximum } = fit;
  const { values, gradientOf } = expandedByGroup(effect, levels, space, fit);
  const point = space.at(maximum.theta);
  // An effect that moves along a flat direction of the likelihood is no better determined than the parameters.
  const directions = maximum.flats.flatMap((flat) => (flat.cause === "degenerate" ? [] : flat.directions));
  const groups = new Map(levels.labels.map((label, group) => [label, group]));
  return sortedLevels(levels.labels).map((level) => {
    const group = groups.get(level) as number;
    const { inTheta, conditional } = point.split(gradientOf(group));
    const se = Math.sqrt(conditional + covariance.variance(inTheta));
    const isFlat = directions.some((direction) => !(Math.abs(dot(direction, inTheta)) <= FLAT_SLOPE * se));
    const shown = (x: number): number | null => (isFlat ? null : finiteOrNull(x));
    return {
      effect: effect.parameter.name,
      by: effect.parameter.factor?.name as string,
      level,
      estimate: shown(values[group]),
      se: shown(se),
      conditionalSd: shown(Math.sqrt(conditional)),
    };
  });
}

export const groupCountsOf = (levels: readonly Levels[]): RandomSummary["groups"] =>
  Object.fromEntries(levels.map((own) => [own.groupingFactor.factor?.name, own.labels.length]));

export function randomSummary(
  solution: Solution,
  space: () => EffectSpace<AtMode>,
  { levels }: Grouping,
  nodes: number,
): RandomSummary {
  const effects = lazy(() => {
    solution.watch.restart();
    if (!solution.maximum.converged) return [];
    return levels.flatMap((own) =>
      own.groupingFactor.effects.flatMap((effect) => listEffect(effect, own, space(), solution)),
    );
  });
  return {
    nodes,
    reml: solution.options.reml ?? false,
    groups: groupCountsOf(levels),
    get effects(): GroupEffect[] {
      return effects();
    },
  };
}
