/** What is known of a discrete effect from its statement. */
import { constant, type Expr, substitute } from "@thetahat/autodiff";
import { isDiscrete, supportOf } from "../../distributions/index.ts";
import type { Model, RandomEffect } from "../model.ts";
import { effectOf, effectsIn } from "./statement.ts";

/** A support with at most this many values is summed whole. */
const MOST_VALUES = 64;

export const isDiscreteEffect = (node: Expr): boolean => {
  const effect = effectOf(node) as RandomEffect | undefined;
  return effect !== undefined && isDiscrete(effect.applied);
};

export const isSummed = ({ random }: Pick<Model, "random">): boolean => random[0]?.isSummed === true;

/** An effect's values, if they are few and the same in every group. */
export function valuesOf({ applied }: RandomEffect): number[] | undefined {
  const { lo, hi } = supportOf(applied);
  const length = hi.value - lo.value + 1;
  return isDiscrete(applied) && length <= MOST_VALUES ? Array.from({ length }, (_, i) => lo.value + i) : undefined;
}

/** The combinations of the values of the effects that have few. */
export const countClasses = ({ random }: Model): number =>
  random.reduce((product, effect) => product * (valuesOf(effect)?.length ?? 1), 1);

/** An expression at each value of the first effect in it that has few. So z * p + (1 − z) * q gives q and p. */
export function inEachClass(expr: Expr): Expr[] {
  const [effect] = effectsIn([expr]).filter((node) => valuesOf(effectOf(node)));
  const values = (effect && valuesOf(effectOf(effect))) ?? [];
  return values.map((value) => substitute([expr], new Map([[effect, constant(value)]]))[0]);
}

/** Whether a variable is an effect that is 0 or 1. */
export const isSwitch = (node: Expr): boolean => isDiscreteEffect(node) && valuesOf(effectOf(node))?.join() === "0,1";
