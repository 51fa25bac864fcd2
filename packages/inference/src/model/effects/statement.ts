/** `random` statements, as effects that are each a function of independent standardised effects. */
import {
  ceil,
  type Expr,
  hasParameter,
  isAcross,
  isInput,
  isZero,
  mul,
  PARAMETER,
  perExpression,
  postOrder,
  ROW,
  reals,
  substitute,
  sumOf,
  variable,
  variablesOf,
  variesByRow,
  ZERO,
} from "@thetahat/autodiff";
import type { Random, Statement } from "@thetahat/parser";
import { named } from "../../base/wording.ts";
import {
  type Applied,
  builtInDistribution,
  type Distribution,
  isDiscrete,
  logDensity,
  meanOf,
} from "../../distributions/index.ts";
import { missingIn } from "../missing.ts";
import type { RandomEffect } from "../model.ts";
import { type Parameter, referenceOf } from "../parameter.ts";
import type { Scope } from "../scope.ts";
import { conditionals, readCorrelated } from "./correlated.ts";
import { standardForm } from "./standard-form.ts";

/** The variables in these expressions that stand for random effects. */
export const effectsIn = (exprs: readonly Expr[]): Expr[] =>
  variablesOf(exprs).filter((node) => referenceOf(node)?.parameter.random);

/** Those that are read by a column, and not at a named level. */
export const effectsByColumn = (expr: Expr): Expr[] => effectsIn([expr]).filter((node) => !referenceOf(node)?.level);

export const effectsByParameter: WeakMap<Parameter, RandomEffect> = new WeakMap();

/** The effect that a variable stands for, at any level or by any column. It is unknown until its statement is read. */
export const effectOf = (node: Expr): RandomEffect =>
  effectsByParameter.get(referenceOf(node)?.parameter as Parameter) as RandomEffect;

/** The effects that some variables stand for, with those that they depend on, parents first. */
export const withParents = (nodes: readonly Expr[]): RandomEffect[] => [
  ...new Set(nodes.map(effectOf).flatMap((effect) => [...effect.parents, effect])),
];

/** Makes the effects known by name, before any expression is read. */
export function declareEffects(statements: readonly Statement[], scope: Scope): void {
  for (const { name, by } of statements.flatMap((node) => (node.type === "random" ? node.effects : []))) {
    const [place, factor] = [scope.placeOf(name), scope.factor(by)];
    scope.names.add({ name: name.name, place, range: reals, factor, random: true, declared: true }, scope);
  }
}

const normal = (args: readonly Expr[]): Applied => ({
  distribution: builtInDistribution("normal") as Distribution,
  args,
});

function readStatement(node: Random, scope: Scope): RandomEffect[] {
  const { distribution: call } = node;
  const place = scope.placeOf(node);
  const members = node.effects.map(({ name }) => {
    const parameter = scope.names.parameters.get(name.name) as Parameter;
    const effect = scope.gather(parameter);
    const standardised = variable(name.name, reals, ROW | PARAMETER);
    return { parameter, effect, standardised, place, restrictions: [], parents: [] };
  });
  const isBuiltIn = (name: string): boolean => call.callee.name === name && !scope.callables.hasDistribution(name);
  if (isBuiltIn("correlated")) {
    const other = members.findIndex(({ parameter }) => parameter.factor !== members[0].parameter.factor);
    if (other >= 0) scope.refuse(node.effects[other], "correlated effects must be grouped by the same column");
    const names = members.map(({ parameter }) => parameter.name);
    const effects = members.map(({ effect }) => effect);
    const { loadings, restrictions } = readCorrelated(call, names, scope);
    const givens = conditionals(loadings, effects);
    return members.map((member, i) => ({
      ...member,
      restrictions,
      applied: normal(givens[i]),
      value: sumOf(loadings[i].map((loading, j) => mul(loading, members[j].standardised))),
      scale: loadings[i][i],
    }));
  }
  // An sd of 0 is no distribution to observe, but it is the null hypothesis of an effect.
  const isNull = isBuiltIn("normal") && call.args.length === 2 && isZero(scope.number(call.args[1]));
  const applied = isNull ? normal(call.args.map((arg) => scope.number(arg))) : scope.distribution(call);
  return members.map((member) => {
    if (!isNull)
      scope.uses.push({ applied, outcome: member.effect, result: logDensity(applied, member.effect), place });
    return { ...member, applied, ...standardForm(applied, member.standardised) };
  });
}

/** The effects of all the statements, each after those that its distribution uses. */
export function readEffects(statements: readonly Statement[], scope: Scope): RandomEffect[] {
  const pending = statements.flatMap((node) => (node.type === "random" ? readStatement(node, scope) : []));
  const isSummed = pending.some(({ applied }) => isDiscrete(applied));
  const ordered: RandomEffect[] = [];
  const formulas = ({ applied, value, standardDensity }: RandomEffect): Expr[] => [
    ...applied.args,
    value,
    standardDensity ?? value,
  ];
  while (pending.length) {
    const ready = pending.findIndex((effect) => effectsIn(formulas(effect)).every(effectOf));
    if (ready < 0) {
      const names = named(pending.map(({ parameter }) => parameter.name));
      scope.refuse(
        pending[0].place,
        `the distribution of ${names} is given in terms of itself`,
        "write each effect given those before it, or use correlated(...)",
      );
    }
    const [read] = pending.splice(ready, 1);
    const used = effectsIn(formulas(read));
    const stray = used.find((node) => node !== effectOf(node).effect);
    if (stray)
      scope.refuse(
        read.place,
        `this distribution can use another random effect only as \`${effectOf(stray).effect.name}\`, not as \`${stray.name}\``,
      );
    const values = new Map(used.map((node) => [node, effectOf(node).value]));
    const inStandardised = (expr: Expr): Expr => substitute([expr], values)[0];
    const effect: RandomEffect = {
      ...read,
      value: inStandardised(read.value),
      standardDensity: read.standardDensity && inStandardised(read.standardDensity),
      parents: withParents(used),
      isSummed,
    };
    effect.parameter.gaps = missingIn(sumOf(formulas(read)));
    effectsByParameter.set(effect.parameter, effect);
    ordered.push(effect);
  }
  return ordered;
}

/** An expression with every standardised effect at 0, and every discrete one at its mean, rounded up. */
export const withoutEffects: (expr: Expr) => Expr = perExpression((expr) => {
  const effects = effectsIn([expr]);
  const typical = ({ applied }: RandomEffect): Expr =>
    isDiscrete(applied) ? ceil(withoutEffects(meanOf(applied))) : ZERO;
  const zs = new Map(withParents(effects).map((effect) => [effect.standardised, typical(effect)]));
  const values = new Map(effects.map((node) => [node, substitute([effectOf(node).value], zs)[0]]));
  return substitute([expr], values)[0];
});

/** A group's mean of a column is the same in all its rows, though the column is not. */
const isWholeInput = (node: Expr): boolean => isInput(node) || (isAcross(node) && !hasParameter(node));

/** The columns, and the parameters picked by a column, that an effect's distribution reads. */
export const effectInputsOf = ({ value, standardDensity, parents, standardised }: RandomEffect): Expr[] =>
  postOrder([value, standardDensity ?? value], isWholeInput).filter(
    (node) =>
      isWholeInput(node) &&
      variesByRow(node) &&
      node !== standardised &&
      !parents.some((parent) => parent.standardised === node),
  );
