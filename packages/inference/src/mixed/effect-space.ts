/**
 * θ followed by the groups' standardised effects z, at their mode. With M = dẑ/dθ and H the curvature in z alone,
 * the covariance of the whole is [I; M] Σ [I; M]ᵀ, plus H⁻¹ in z.
 */
import {
  constant,
  dot,
  type Expr,
  Jet,
  lazy,
  Point,
  perExpression,
  pickedRows,
  reals,
  stabilise,
  substitute,
} from "@thetahat/autodiff";
import type { Covariance } from "../likelihood/covariance/covariance.ts";
import type { EffectSpace } from "../likelihood/latent.ts";
import type { Likelihood } from "../likelihood/likelihood.ts";
import { effectInputsOf, effectOf, effectsIn } from "../model/effects/statement.ts";
import type { RandomEffect } from "../model/model.ts";
import { Parameter, type Reference, referenceOf } from "../model/parameter.ts";
import { parameterSpace, type Space, type SpacePoint } from "../model/prediction/space.ts";
import { absentLevel, findLevel } from "../table/labels.ts";
import type { Grouping, Levels } from "./grouping.ts";
import type { Mode } from "./mode.ts";

/** Where each group's effects are in z. */
export interface GroupLayout extends Pick<Grouping, "data" | "size" | "pattern" | "coordinatesOf"> {
  levelsOf(effect: RandomEffect): Pick<Levels, "labels" | "rows">;
}

/** An effect's z, as a parameter with the same levels. */
const standardisedOf = perExpression((effect) => {
  const { name, place, factor } = effectOf(effect).parameter;
  return new Parameter({ name, place, factor, range: reals, declared: true });
});

/** What the row variables of an effect's formula are in one named group, as in `u["north"]`. */
function inGroup(node: Expr, grouping: GroupLayout): (variable: Expr) => Expr {
  const { data } = grouping;
  const { parameter: own, level } = referenceOf(node) as Required<Reference>;
  const { labels, rows } = grouping.levelsOf(effectOf(node));
  const at = findLevel(labels, level.label);
  if (at < 0) throw absentLevel(level.label, labels, `no fitted row of \`${own.factor?.name}\``, level.place);
  return (variable) => {
    const { parameter, factor } = referenceOf(variable) ?? {};
    if (parameter && factor === own.factor) return parameter.level(labels[at]);
    const source = factor ?? variable;
    const cell = data.learnt("in each group", [own.variable, source], () =>
      pickedRows(data.frame.column(source), rows),
    )[at];
    return parameter && factor ? parameter.level(data.labels(factor).levels[cell]) : constant(cell);
  };
}

/** An effect, at a named level or picked by a column, in terms of θ and z. */
function restateEffect(node: Expr, adapt: (node: Expr) => Expr | undefined, grouping: GroupLayout): Expr {
  const effect = effectOf(node);
  const isNamed = referenceOf(node)?.level !== undefined;
  const placed = isNamed ? inGroup(node, grouping) : (variable: Expr) => adapt(variable) ?? variable;
  const standardised = [effect, ...effect.parents].map((member): [Expr, Expr] => {
    const picked = !isNamed && member.parameter.factor === effect.parameter.factor ? node : placed(member.effect);
    const { level, factor } = referenceOf(picked) as Reference;
    const z = standardisedOf(member.effect);
    return [member.standardised, level ? z.level(level.label) : z.gather(factor as Expr, picked.index as Expr)];
  });
  const inputs = effectInputsOf(effect).map((input): [Expr, Expr] => [input, placed(input)]);
  return substitute([effect.value], new Map([...standardised, ...inputs]))[0];
}

/** A gradient in the whole space, as its entries that are not 0. */
export type SparseGradient = readonly (readonly [position: number, slope: number])[];

/** What the data say of z at one θ. Each vector has a spare last entry. */
export interface Conditional {
  effects: Float64Array;
  /** Their derivatives in each parameter. */
  sensitivities(): readonly Float64Array[];
  /** Their covariance times a vector. */
  times(vector: Float64Array): Float64Array;
  /** Of two that share a row. */
  covariance(i: number, j: number): number;
  /** Present if they are at their mode. */
  mode?: ConditionalMode & { pattern: Grouping["pattern"] };
}

/** The z that a space holds after θ. */
export interface Predicted {
  size: number;
  /** Each effect's places among them, by level. */
  coordinates: ReadonlyMap<RandomEffect, readonly number[]>;
  at(theta: Float64Array): Conditional | undefined;
}

/** `factor` solves with the effects' curvature H, and has the entries of H⁻¹. */
export type ConditionalMode = Pick<Mode, "effects" | "sensitivities"> & {
  factor: Pick<Mode["factor"], "solve" | "inverse">;
};

export function predictedByMode(
  grouping: GroupLayout,
  modeAt: (theta: Float64Array) => ConditionalMode | undefined,
): Predicted {
  return {
    size: grouping.size,
    coordinates: new Map(grouping.data.model.random.map((effect) => [effect, grouping.coordinatesOf(effect)])),
    at(theta) {
      const mode = modeAt(theta);
      return (
        mode && {
          mode: { ...mode, pattern: grouping.pattern },
          effects: mode.effects,
          sensitivities: () => mode.sensitivities(),
          times: (vector) => mode.factor.solve(vector),
          covariance: (i, j) => mode.factor.inverse()[grouping.pattern.entry(i, j)],
        }
      );
    },
  };
}

/** The space at one θ. Where the effects have no prediction, they and all that depends on them are NaN. */
export class AtMode implements SpacePoint {
  readonly vector: Float64Array;
  private readonly moves: () => readonly Float64Array[];

  constructor(
    private readonly theta: Float64Array,
    readonly given: Conditional | undefined,
    private readonly size: number,
  ) {
    const unknown = lazy(() => new Float64Array(size + 1).fill(Number.NaN));
    this.vector = this.joined(theta, given?.effects ?? unknown());
    this.moves = lazy(() => given?.sensitivities() ?? Array.from(theta, unknown));
  }

  private joined(first: Float64Array, z: Float64Array): Float64Array {
    const both = new Float64Array(first.length + this.size + 1);
    both.set(first);
    both.set(z, first.length);
    return both;
  }

  /** [I; M] d, added to a step in z alone. */
  step(direction: Float64Array, z: Float64Array = new Float64Array(this.size + 1)): Float64Array {
    for (const [k, move] of this.moves().entries())
      if (direction[k] !== 0) for (let i = 0; i < this.size; i++) z[i] += direction[k] * move[i];
    return this.joined(direction, z);
  }

  /** G [I; M]: the gradient in θ, with z following its mode. */
  inTheta(gradient: Float64Array): Float64Array {
    const inZ = gradient.subarray(this.theta.length);
    return Float64Array.from(this.moves(), (move, k) => gradient[k] + dot(inZ, move));
  }

  /** G [I; M] and G H⁻¹ Gᵀ at a cost that does not grow with the groups, for a gradient whose effects share a row. */
  split(gradient: SparseGradient): { inTheta: Float64Array; conditional: number } {
    const size = this.theta.length;
    const [inTheta, moves, { given }] = [new Float64Array(size), this.moves(), this];
    let conditional = given ? 0 : Number.NaN;
    for (const [i, slope] of gradient) {
      if (i < size) inTheta[i] += slope;
      if (i < size || !given) continue;
      for (let k = 0; k < size; k++) inTheta[k] += slope * moves[k][i - size];
      for (const [j, other] of gradient)
        if (j >= size) conditional += slope * other * given.covariance(i - size, j - size);
    }
    return { inTheta, conditional };
  }

  covariance(ofTheta: Covariance): Covariance {
    const size = this.theta.length;
    const solved = (gradient: Float64Array): Float64Array =>
      this.given?.times(gradient.slice(size)) ?? this.vector.slice(size);
    return {
      variance: (gradient) => ofTheta.variance(this.inTheta(gradient)) + dot(gradient.subarray(size), solved(gradient)),
      times: (gradient) => this.step(ofTheta.times(this.inTheta(gradient)), solved(gradient)),
      varianceAt: (position) => {
        if (position < size) return ofTheta.varianceAt(position);
        const { inTheta, conditional } = this.split([[position, 1]]);
        return conditional + dot(inTheta, ofTheta.times(inTheta));
      },
    };
  }
}

const jetKernel = (graph: Expr) => (point: Point) => point.jet(graph, 1);

export function effectSpace(
  { data, compile }: Likelihood,
  grouping: GroupLayout,
  predicted: Predicted,
): EffectSpace<AtMode> {
  const plain = parameterSpace(data);
  const { size } = data.layout;
  const places = new Map<Parameter, Map<string, number>>();
  for (const [effect, coordinates] of predicted.coordinates) {
    const { labels } = grouping.levelsOf(effect);
    const positions = new Map(coordinates.map((i, level) => [labels[level], size + i]));
    places.set(effect.parameter, positions).set(standardisedOf(effect.effect), positions);
  }
  const positionOf = (node: Expr): number => {
    const { parameter, level } = referenceOf(node) as Required<Reference>;
    return places.get(parameter)?.get(level.label) ?? data.layout.positionOf(node);
  };
  const layout = {
    size: size + predicted.size + 1,
    lead: 0,
    positionOf,
    tableOf: (node: Expr) => data.layout.tableOf(node),
  };
  const restate: Space["restate"] = (expr, adapt = () => undefined) =>
    substitute([expr], new Map(effectsIn([expr]).map((node) => [node, restateEffect(node, adapt, grouping)])))[0];
  const kernelOf = perExpression((expr) => compile(stabilise(restate(expr)), jetKernel));
  let last: { theta: Float64Array; point: AtMode } | undefined;
  const at = (theta: Float64Array): AtMode => {
    if (!last?.theta.every((x, i) => x === theta[i]))
      last = { theta: theta.slice(), point: new AtMode(theta, predicted.at(theta), predicted.size) };
    return last.point;
  };
  return {
    layout,
    levels: (parameter) => places.get(parameter) ?? plain.levels(parameter),
    restate,
    at,
    jet: (expr, theta) => kernelOf(expr)(new Point(data.frame, layout, at(theta).vector)),
  };
}

/** `plain.target`, but an expression that names effects has them follow their prediction, and then has no Hessian. */
export function targetWithEffects(
  plain: Likelihood,
  space: (exprs: readonly Expr[]) => EffectSpace<AtMode>,
): Likelihood["target"] {
  return (expr, rows) => {
    if (!effectsIn([expr]).length) return plain.target(expr, rows);
    return (theta, order) => {
      const { value, gradient } = space([expr]).jet(expr, theta);
      const jet = Object.assign(new Jet(plain.data.layout, order), { value });
      if (order > 0) jet.gradient.set(space([expr]).at(theta).inTheta(gradient));
      return jet;
    };
  };
}
