/**
 * In a model with a discrete effect, an expression that reads a group's effects stands for its mean given the data.
 * No one value of a class can be put in its place. So it is written as a linear form in functions of one group's
 * effects, and each of those becomes an effect of its own, whose prediction is its conditional mean.
 */
import {
  closed,
  constant,
  type Expr,
  eq,
  type Interval,
  inputsOf,
  isAggregate,
  isLinearStep,
  isProduct,
  linearForm,
  max,
  min,
  mul,
  ONE,
  PARAMETER,
  perExpression,
  postOrder,
  ROW,
  rangeOf,
  reals,
  replacing,
  sumOf,
  variable,
  variesByRow,
} from "@thetahat/autodiff";
import { InputError, type Place } from "@thetahat/parser";
import { supportOf } from "../../distributions/index.ts";
import type { RandomEffect } from "../model.ts";
import { Parameter, type Reference, referenceOf } from "../parameter.ts";
import { isDiscreteEffect, valuesOf } from "./discrete.ts";
import { effectOf, effectsByParameter, effectsIn } from "./statement.ts";

/** For a function of effects of one grouping column, each read by that column. */
export const meanEffectOf: (formula: Expr) => RandomEffect = perExpression((formula) => {
  const base = effectOf(effectsIn([formula])[0]);
  const parameter = new Parameter(base.parameter);
  const standardised = variable(parameter.name, reals, ROW | PARAMETER);
  const effect = parameter.gather(parameter.factor as Expr, base.effect.index as Expr);
  const own = { parameter, effect, standardised, value: standardised, standardDensity: undefined, parents: [] };
  effectsByParameter.set(parameter, { ...base, ...own, meanOf: formula });
  return effectOf(effect);
});

const isSameGroup = (a: Expr, b: Expr): boolean => {
  const [first, second] = [a, b].map((node) => referenceOf(node) as Reference);
  return (
    first.parameter.factor === second.parameter.factor &&
    first.factor === second.factor &&
    first.level?.label === second.level?.label
  );
};

/** Whether all that differs by row in an expression is the effects of one group. */
function isOfOneGroup(expr: Expr): boolean {
  const effects = effectsIn([expr]);
  return (
    effects.every((node) => isSameGroup(node, effects[0])) &&
    inputsOf([expr]).every((input) => effects.includes(input) || !variesByRow(input))
  );
}

function meanOfOneGroup(expr: Expr): Expr {
  const effects = effectsIn([expr]);
  if (!effects.length) return expr;
  const own = effects.map((node) => effectOf(node).effect);
  const { parameter } = meanEffectOf(replacing(expr, effects, own));
  const { level, factor } = referenceOf(effects[0]) as Reference;
  const mean = level
    ? parameter.level(level.label, level.place)
    : parameter.gather(factor as Expr, effects[0].index as Expr);
  // The bounds change no value, and tell the intervals its range.
  const supports = effects.filter(isDiscreteEffect).map((node): [Expr, Interval] => {
    const { lo, hi } = supportOf(effectOf(node).applied);
    return [node, closed(lo.range.lo, hi.range.hi)];
  });
  const { lo, hi } = rangeOf(expr, new Map(supports));
  return min(hi, max(lo, mean));
}

/** The mean of `factor` times `expr`, where `factor` is of one group. `undefined` if it is no such linear form. */
function meanOfProduct(factor: Expr, expr: Expr): Expr | undefined {
  const isFixed = (node: Expr): boolean => !effectsIn([node]).length;
  const total = (terms: readonly (readonly [coefficient: Expr, mean: Expr | undefined])[]): Expr | undefined =>
    terms.every(([, mean]) => mean)
      ? sumOf(terms.map(([coefficient, mean]) => mul(coefficient, mean as Expr)))
      : undefined;
  if (isFixed(expr)) return mul(meanOfOneGroup(factor), expr);
  if (isOfOneGroup(mul(factor, expr))) return meanOfOneGroup(mul(factor, expr));
  if (isLinearStep(expr, isFixed)) {
    const { offset, terms } = linearForm(expr, { isFixed, opens: (node) => node === expr });
    return total([
      [offset, meanOfOneGroup(factor)],
      ...terms.map(({ term, coefficient }) => [coefficient, meanOfProduct(factor, term)] as const),
    ]);
  }
  const joins = (side: Expr): boolean => isOfOneGroup(mul(factor, side));
  const side = isProduct(expr) ? expr.args.findIndex(joins) : -1;
  if (side >= 0) return meanOfProduct(mul(factor, expr.args[side]), expr.args[1 - side]);
  const listed = effectsIn([expr]).find((node) => valuesOf(effectOf(node)) && joins(node));
  if (!listed) return undefined;
  const given = (k: number): Expr | undefined =>
    meanOfProduct(mul(factor, eq(listed, k)), replacing(expr, [listed], [constant(k)]));
  return total((valuesOf(effectOf(listed)) as number[]).map((k) => [ONE, given(k)]));
}

/** Any other model's expression is left as it is. */
export function conditionalMean(expr: Expr, place: Place): Expr {
  const [effect] = effectsIn([expr]);
  const isInAggregate = effectsIn(postOrder([expr]).filter(isAggregate)).length > 0;
  if (!effect || !effectOf(effect).isSummed || isInAggregate) return expr;
  const mean = meanOfProduct(ONE, expr);
  if (mean) return mean;
  throw new InputError({
    code: "model",
    place,
    reason: `this stands for its mean given the data, which cannot be worked out where \`${effect.name}\` is joined nonlinearly with a column or with another group's effect`,
    hint: "put values in place of the columns, or average over all groups with marginal(...)",
  });
}
