/**
 * The profile of a function g of one of many fixed levels, in a model with random effects. With the effects and the other
 * parameters at their estimates, the level's own rows have a log-likelihood h(t) in its coordinate. They add to g a normal
 * error of variance w. Where h has the slope −λ ∂g/∂t, g has then moved by Δt ∂g/∂t + λ w, and the deviance is λ² w − 2 Δh.
 * A base level with few events makes its part of that error skewed, and then has a term like h of its own.
 */
import {
  constant,
  dot,
  type Expr,
  hasParameter,
  inputsOf,
  type Jet,
  type ParameterSpace,
  Point,
  stabilise,
  total,
} from "@thetahat/autodiff";
import { cached } from "../../base/cached.ts";
import type { EffectSpace, LatentEffects } from "../../likelihood/latent.ts";
import type { Likelihood } from "../../likelihood/likelihood.ts";
import type { Solution } from "../../likelihood/solution.ts";
import { isSummed } from "../../model/effects/discrete.ts";
import { effectsIn } from "../../model/effects/statement.ts";
import { type Parameter, referenceOf } from "../../model/parameter.ts";
import type { SpacePoint } from "../../model/prediction/space.ts";
import { stepInRange, transformJacobian } from "../../numerics/range-transform.ts";
import { bisect } from "../../numerics/roots.ts";
import { CERTAIN, type Maximum } from "../../optimise/diagnose/maximum.ts";
import { isBounded } from "../../optimise/objective.ts";
import type { Assessment } from "../assess.ts";
import type { Limits } from "../estimate.ts";
import type { Request } from "../method.ts";
import type { Quantity } from "../quantity.ts";
import { scaleFor } from "../scale.ts";
import { blocksIn, blocksOf, ownRows } from "./blocks.ts";
import { LEAST_LEVELS, MOST_ERROR } from "./own-levels.ts";

/** In standard errors of the coordinate with all else known: the step of a difference, and how closely a point is found. */
const STEP = { difference: 1e-4, tolerance: 1e-6 };
/** A profile that has not reached its goal this many of those standard errors away never does. */
const FARTHEST = 1e6;
/** Damped steps towards the base level's best point, which is needed only roughly since the deviance is stationary there. */
const BASE_STEPS = 3;

/** A share of the variance w, with the change in g and the deviance that it gives at a multiplier λ. */
interface BasePart {
  variance: number;
  at(multiplier: number): { change: number; deviance: number };
}

const NORMAL_BASE: BasePart = { variance: 0, at: () => ({ change: 0, deviance: 0 }) };

/** From the base level's log-likelihood along Σ ∇g, where the normal approximation takes a step of λ. `se` is that of g. */
function basePart(along: (step: number) => { value: number; slope: number }, se: number): BasePart {
  const [centre, unit] = [along(0), 1 / se];
  const pullAt = (step: number): number => centre.slope - along(step).slope;
  const variance = (pullAt(STEP.difference * unit) - pullAt(-STEP.difference * unit)) / (2 * STEP.difference * unit);
  const miss = Math.abs(pullAt(unit) + pullAt(-unit)) / (2 * se);
  if (!(variance > 0 && miss > MOST_ERROR)) return NORMAL_BASE;
  const at: BasePart["at"] = (multiplier) => {
    let step = multiplier;
    for (let k = 0; k < BASE_STEPS; k++) step *= Math.sqrt((multiplier * variance) / pullAt(step)) || 1;
    return { change: step * variance, deviance: 2 * (centre.value + centre.slope * step - along(step).value) };
  };
  return { variance, at };
}

/** What is known about one level from its own rows. */
interface OwnLevel {
  position: number;
  /** g on its scale at the estimates, and its slope in the unconstrained coordinate. */
  line: Jet;
  gain: number;
  /** The log-likelihood of its rows after a step in its unconstrained coordinate, with the gradient in θ and the effects. */
  at(step: number): Jet;
  /** The part that the base level has in an error with this gradient. */
  baseIn(gradient: Float64Array): BasePart;
}

/** The rows' log-likelihood given the effects, and where its inputs are among θ and the effects. */
interface GivenEffects {
  sum: Expr;
  gathers: Expr[];
  layout: ParameterSpace;
}

const rowSums = new WeakMap<EffectSpace, GivenEffects>();

function rowSumOf({ data, compile }: Likelihood, space: EffectSpace): GivenEffects {
  const term = compile(stabilise(space.restate(data.model.rowTerm)), (graph) => graph);
  const tables = new Map<Expr, Int32Array>();
  const tableOf = (gather: Expr): Int32Array => {
    const { parameter, factor } = referenceOf(gather) as { parameter: Parameter; factor: Expr };
    const places = space.levels(parameter);
    return Int32Array.from([...data.labels(factor).levels.map((label) => places.get(label) ?? -1), -1]);
  };
  return {
    sum: total(term),
    gathers: inputsOf([term]).filter((input) => hasParameter(input) && input.index),
    layout: { ...space.layout, tableOf: (gather) => cached(tables, gather, () => tableOf(gather)) },
  };
}

const modes = new WeakMap<Maximum, SpacePoint>();

/** The effects' mode is found once, since other work moves it. */
const modeOf = ({ likelihood, maximum }: Solution): SpacePoint =>
  cached(modes, maximum, () => (likelihood.latent as LatentEffects).space().at(maximum.theta));

/** `undefined` unless the function reads just one parameter of one among many levels. */
function ownLevelOf({ expr, range }: Quantity, solution: Solution): OwnLevel | undefined {
  const { likelihood, maximum } = solution;
  const { latent, data, objective } = likelihood;
  const blocks = latent && !isSummed(data.model) && !effectsIn([expr]).length ? blocksOf(likelihood) : undefined;
  if (!latent || !blocks || blocks.all.length < LEAST_LEVELS.costly) return undefined;
  const [block, ...others] = blocksIn(expr, likelihood, blocks) ?? [];
  if (!block || others.length) return undefined;
  const line = likelihood.target(scaleFor(range).of(expr))(maximum.theta, 1);
  const [position, ...rest] = block.positions.filter((i) => line.gradient[i] !== 0);
  if (position === undefined || rest.length || !Number.isFinite(line.value)) return undefined;
  const { sum, gathers, layout } = cached(rowSums, latent.space(), () => rowSumOf(likelihood, latent.space()));
  const { frame, space } = ownRows({ frame: data.frame, layout }, gathers, block.rows);
  const { vector } = modeOf(solution);
  const [lower, upper] = [objective.lower[position], objective.upper[position]];
  const at = (step: number): Jet => {
    const x = stepInRange(lower, upper, vector[position], step);
    const jet = new Point(frame, space, vector.with(position, x)).jet(sum, 1);
    jet.gradient[position] *= transformJacobian(lower, upper, x);
    return jet;
  };
  const baseIn = (gradient: Float64Array): BasePart => {
    if (!blocks.baseRows.length) return NORMAL_BASE;
    const base = ownRows({ frame: data.frame, layout }, gathers, blocks.baseRows);
    const moves = modeOf(solution)
      .covariance(solution.observed)
      .times(vector.map((_, i) => gradient[i] ?? 0));
    // A scale could leave its range, and has little part in a level's error.
    const direction = moves.map((x, i) => (i < maximum.theta.length && isBounded(objective, i) ? 0 : x));
    const along = (step: number): { value: number; slope: number } => {
      const jet = new Point(
        base.frame,
        base.space,
        vector.map((x, i) => x + step * direction[i]),
      ).jet(sum, 1);
      return { value: jet.value, slope: dot(jet.gradient, direction) };
    };
    return basePart(along, Math.sqrt(dot(gradient, moves)));
  };
  const gain = line.gradient[position] * transformJacobian(lower, upper, vector[position]);
  return { position, line, gain, at, baseIn };
}

/** Each of a signed root and the change in g on its scale, from the other. They have the same sign. */
export interface LevelProfile {
  changeAt(root: number): number;
  rootAt(change: number): number;
}

/** `unit` is a typical step in the coordinate. */
function levelProfile({ position, gain, at }: OwnLevel, variance: number, base: BasePart, unit: number): LevelProfile {
  const [centre, normal] = [at(0), Math.max(0, variance - base.variance)];
  // The integral over the effects puts the estimate a little off the maximum of h.
  const tilt = centre.gradient[position];
  const pointAt = (distance: number): { root: number; change: number } => {
    const step = distance * Math.sign(gain);
    const { value, gradient } = at(step);
    const multiplier = (tilt - gradient[position]) / gain;
    const fall = centre.value + tilt * step - value;
    const { change, deviance } = base.at(multiplier);
    return {
      root: Math.sign(distance) * Math.sqrt(Math.max(0, 2 * fall + deviance + multiplier ** 2 * normal)),
      change: gain * step + change + multiplier * normal,
    };
  };
  const where = (known: "root" | "change", goal: number): { root: number; change: number } | undefined => {
    const side = Math.sign(goal);
    const [, distance] = bisect(
      (x) => !(side * pointAt(side * x)[known] < side * goal),
      [0, FARTHEST * unit],
      STEP.tolerance * unit,
      (from, to) => Math.min((from + to) / 2, 2 * from + unit),
    );
    return distance < FARTHEST * unit ? pointAt(side * distance) : undefined;
  };
  return {
    changeAt: (root) => where("root", root)?.change ?? root * Infinity,
    rootAt: (change) => where("change", change)?.root ?? Number.NaN,
  };
}

/** For a level with a finite estimate, as a function of g's whole variance on its scale. */
export function finiteLevelProfile(
  quantity: Quantity,
  solution: Solution,
): ((variance: number) => LevelProfile) | undefined {
  const own = ownLevelOf(quantity, solution);
  if (!own || solution.maximum.held[own.position]) return undefined;
  const { position, line, gain, at } = own;
  const step = STEP.difference / Math.sqrt(-solution.maximum.iterate.hessian.diagonal(position));
  const information = (at(-step).gradient[position] - at(step).gradient[position]) / (2 * step);
  if (!(information > 0)) return undefined;
  const [ofRows, base] = [gain ** 2 / information, own.baseIn(line.gradient)];
  return (variance) => {
    // Where the rows alone have more than the whole variance, their profile is narrowed to fit it.
    const narrowing = Math.sqrt(Math.min(1, variance / (ofRows + base.variance)));
    const { changeAt, rootAt } = levelProfile(own, variance - ofRows, base, information ** -0.5);
    return { changeAt: (root) => changeAt(root * narrowing), rootAt: (change) => rootAt(change) / narrowing };
  };
}

/** For a linear function of a divergent level whose rows it makes certain, such as one with no events. */
export function divergentLevelProfile({ quantity }: Assessment, { solution, critical }: Request): Limits | undefined {
  const { likelihood, maximum, observed } = solution;
  const own = ownLevelOf(quantity, solution);
  const scale = scaleFor(quantity.range);
  if (!own || !maximum.held[own.position] || maximum.flats.some(({ cause }) => cause === "aliased")) return undefined;
  const { position, line, gain, at } = own;
  const { value, gradient } = at(0);
  const { hessian } = likelihood.target(scale.of(quantity.expr))(maximum.theta, 2);
  if (!(Math.abs(value) < CERTAIN) || !gradient[position] || hessian.data.some((entry) => entry !== 0))
    return undefined;
  // What moves h as t does is an error in t, and the rest of g's gradient is an error of its own.
  const errors = gradient.map((slope, i) =>
    i === position ? 0 : (line.gradient[i] ?? 0) - (gain * slope) / gradient[position],
  );
  const profile = levelProfile(own, modeOf(solution).covariance(observed).variance(errors), own.baseIn(errors), 1);
  const side = -Math.sign(gain * gradient[position]);
  const limit = scale.inverse(constant(line.value + profile.changeAt(side * critical))).value;
  const statisticAt = (x: number): number => {
    const change = scale.of(constant(x)).value - line.value;
    return side * change > 0 ? -profile.rootAt(change) : 0;
  };
  const [lower, upper] = side > 0 ? [quantity.range.lo, limit] : [limit, quantity.range.hi];
  return { lower, upper, method: "profile", statisticAt };
}
