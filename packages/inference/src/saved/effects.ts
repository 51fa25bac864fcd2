/** The groups' predicted effects, with all that their standard errors are made from. */

import { lazy } from "@thetahat/autodiff";
import type { Likelihood } from "../likelihood/likelihood.ts";
import {
  AtMode,
  type ConditionalMode,
  effectSpace,
  type GroupLayout,
  predictedByMode,
  targetWithEffects,
} from "../mixed/effect-space.ts";
import { isSummed } from "../model/effects/discrete.ts";
import type { RandomEffect } from "../model/model.ts";
import { SparseFactor } from "../numerics/sparse/factor.ts";
import { Pattern } from "../numerics/sparse/pattern.ts";
import { needRows } from "../table/outline.ts";
import { absent, type Numbers, vector } from "./solution.ts";

interface SavedMode {
  theta: Numbers;
  effects: Numbers;
  sensitivities: Numbers[];
  /** The factor of their curvature. */
  lower: Numbers;
}

export interface SavedEffects {
  /** For each of the model's effects, its groups, and their places in z. */
  groups: { name: string; labels: string[]; coordinates: number[] }[];
  /** The factor's pattern: the order of elimination, and the later neighbours of each coordinate. */
  order: Numbers;
  later: Numbers[];
  /** At the estimates first. */
  modes: SavedMode[];
}

/** Correlated rows give the effects' covariance and not their curvature. One is the inverse of the other in dense blocks. */
function factorOf(given: ConditionalMode["factor"], pattern: Pattern): SparseFactor | undefined {
  if (given instanceof SparseFactor) return given;
  const { of, count } = pattern.components();
  const sizes = new Int32Array(count);
  for (const component of of) sizes[component]++;
  const isDense = pattern.entries === sizes.reduce((sum, size) => sum + (size * (size + 1)) / 2, 0);
  return isDense ? new SparseFactor(pattern, new SparseFactor(pattern, given.inverse().slice()).inverse()) : undefined;
}

/** At each of the points that limits are made from. Discrete effects are not kept. */
export function savedEffects({ latent, data }: Likelihood, points: readonly Float64Array[]): SavedEffects | undefined {
  if (!latent || isSummed(data.model)) return undefined;
  const space = latent.space();
  const modes: SavedMode[] = [];
  let pattern: Pattern | undefined;
  for (const theta of points) {
    const point = space.at(theta);
    const mode = point instanceof AtMode ? point.given?.mode : undefined;
    const factor = mode && factorOf(mode.factor, mode.pattern);
    if (factor) {
      pattern = factor.pattern;
      modes.push({ theta, effects: mode.effects, sensitivities: mode.sensitivities(), lower: factor.lower });
    } else if (!pattern) break;
  }
  if (!pattern) return undefined;
  const { order, place, starts, rows } = pattern;
  const later = Array.from(place, (j) => rows.slice(starts[j] + 1, starts[j + 1]).map((row) => order[row]));
  const groups = data.model.random.map(({ parameter }) => {
    const levels = space.levels(parameter);
    return {
      name: parameter.name,
      labels: [...levels.keys()],
      coordinates: Array.from(levels.values(), (at) => at - data.layout.size),
    };
  });
  return { groups, order, later, modes };
}

/** Elsewhere the mode follows its slopes at the estimates, which serves the tests of whether a function moves. */
function modesOf(saved: readonly SavedMode[], pattern: Pattern): (theta: Float64Array) => ConditionalMode {
  const modes = saved.map(({ effects, sensitivities, lower }) =>
    lazy(() => ({
      effects: vector(effects),
      sensitivities: lazy(() => sensitivities.map(vector)),
      factor: new SparseFactor(pattern, vector(lower), true),
    })),
  );
  return (theta) => {
    const at = saved.findIndex((mode) => theta.every((x, i) => x === mode.theta[i]));
    if (at >= 0) return modes[at]();
    const centre = modes[0]();
    const effects = centre.effects.slice();
    for (const [k, slopes] of centre.sensitivities().entries())
      for (let i = 0; i < effects.length; i++) effects[i] += (theta[k] - saved[0].theta[k]) * slopes[i] || 0;
    return { ...centre, effects };
  };
}

export function withSavedEffects(plain: Likelihood, saved: SavedEffects | undefined): Likelihood {
  const { data } = plain;
  if (!data.model.random.length) return plain;
  const space = lazy(() => {
    const { groups, order, later, modes } = saved ?? needRows();
    const pattern = Pattern.of({ order: Int32Array.from(order), later: later.map((some) => Array.from(some)) });
    const groupsOf = ({ parameter }: RandomEffect): SavedEffects["groups"][number] =>
      groups.find(({ name }) => name === parameter.name) ?? needRows();
    const grouping: GroupLayout = {
      data,
      pattern,
      size: pattern.size,
      levelsOf: (effect) => ({ labels: groupsOf(effect).labels, rows: absent() }),
      coordinatesOf: (effect) => groupsOf(effect).coordinates,
    };
    return effectSpace(plain, grouping, predictedByMode(grouping, modesOf(modes, pattern)));
  });
  const latent = { space, search: needRows, findings: needRows, summary: needRows };
  return { ...plain, target: targetWithEffects(plain, space), latent };
}
