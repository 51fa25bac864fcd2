/**
 * The profile of a function g of one of many fixed levels, in a model with random effects. With the effects and the other
 * parameters at their estimates, the level's own rows have a log-likelihood h(t) in its coordinate. They add to g a normal
 * error of variance w. Where h has the slope −λ ∂g/∂t, g has then moved by Δt ∂g/∂t + λ w, and the deviance is λ² w − 2 Δh.
 */
import {
  constant,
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
import type { Assessment } from "../assess.ts";
import type { Limits } from "../estimate.ts";
import type { Request } from "../method.ts";
import type { Quantity } from "../quantity.ts";
import { scaleFor } from "../scale.ts";
import { blocksIn, blocksOf, ownRows } from "./blocks.ts";
import { LEAST_LEVELS } from "./own-levels.ts";

/** In standard errors of the coordinate with all else known: the step of a difference, and how closely a point is found. */
const STEP = { difference: 1e-4, tolerance: 1e-6 };
/** A profile that has not reached its goal this many of those standard errors away never does. */
const FARTHEST = 1e6;

/** What is known about one level from its own rows. */
interface OwnLevel {
  position: number;
  /** g on its scale, at the estimates. */
  line: Jet;
  /** The log-likelihood of its rows after a step in its unconstrained coordinate, with the gradient in θ and the effects. */
  at(step: number): Jet;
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
  line.gradient[position] *= transformJacobian(lower, upper, vector[position]);
  return { position, line, at };
}

/** Each of a signed root and the change in g on its scale, from the other. They have the same sign. */
export interface LevelProfile {
  changeAt(root: number): number;
  rootAt(change: number): number;
}

/** `unit` is a typical step in the coordinate. */
function levelProfile({ position, line, at }: OwnLevel, variance: number, unit: number): LevelProfile {
  const [centre, gain] = [at(0), line.gradient[position]];
  // The integral over the effects puts the estimate a little off the maximum of h.
  const tilt = centre.gradient[position];
  const pointAt = (distance: number): { root: number; change: number } => {
    const step = distance * Math.sign(gain);
    const { value, gradient } = at(step);
    const multiplier = (tilt - gradient[position]) / gain;
    const fall = centre.value + tilt * step - value;
    return {
      root: Math.sign(distance) * Math.sqrt(Math.max(0, 2 * fall + multiplier ** 2 * variance)),
      change: gain * step + multiplier * variance,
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
  const { position, line, at } = own;
  const step = STEP.difference / Math.sqrt(-solution.maximum.iterate.hessian.diagonal(position));
  const information = (at(-step).gradient[position] - at(step).gradient[position]) / (2 * step);
  if (!(information > 0)) return undefined;
  const ofRows = line.gradient[position] ** 2 / information;
  return (variance) => {
    // Where the rows alone have more than the whole variance, their profile is narrowed to fit it.
    const narrowing = Math.sqrt(Math.min(1, variance / ofRows));
    const { changeAt, rootAt } = levelProfile(own, Math.max(0, variance - ofRows), information ** -0.5);
    return { changeAt: (root) => changeAt(root * narrowing), rootAt: (change) => rootAt(change) / narrowing };
  };
}

/** For a linear function of a divergent level whose rows it makes certain, such as one with no events. */
export function divergentLevelProfile({ quantity }: Assessment, { solution, critical }: Request): Limits | undefined {
  const { likelihood, maximum, observed } = solution;
  const own = ownLevelOf(quantity, solution);
  const scale = scaleFor(quantity.range);
  if (!own || !maximum.held[own.position] || maximum.flats.some(({ cause }) => cause === "aliased")) return undefined;
  const { position, line, at } = own;
  const { value, gradient } = at(0);
  const { hessian } = likelihood.target(scale.of(quantity.expr))(maximum.theta, 2);
  if (!(Math.abs(value) < CERTAIN) || !gradient[position] || hessian.data.some((entry) => entry !== 0))
    return undefined;
  // What moves h as t does is an error in t, and the rest of g's gradient is an error of its own.
  const gain = line.gradient[position];
  const errors = gradient.map((slope, i) => (line.gradient[i] ?? 0) - (gain * slope) / gradient[position]);
  const profile = levelProfile(own, modeOf(solution).covariance(observed).variance(errors), 1);
  const side = -Math.sign(gain * gradient[position]);
  const limit = scale.inverse(constant(line.value + profile.changeAt(side * critical))).value;
  const statisticAt = (x: number): number => {
    const change = scale.of(constant(x)).value - line.value;
    return side * change > 0 ? -profile.rootAt(change) : 0;
  };
  const [lower, upper] = side > 0 ? [quantity.range.lo, limit] : [limit, quantity.range.hi];
  return { lower, upper, method: "profile", statisticAt };
}
