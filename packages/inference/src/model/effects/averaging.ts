/** The average of an expression over the distribution of its random effects, as a weighted sum in the graph. */
import {
  add,
  derivative,
  differentiator,
  type Expr,
  exp,
  isAcross,
  isAggregate,
  isZero,
  leOp,
  lift,
  log,
  logSeries,
  ltOp,
  mul,
  mulOrZero,
  neg,
  type Operand,
  pnormOp,
  postOrder,
  softplus,
  sqrt,
  square,
  stabilise,
  sub,
  substitute,
  sumOf,
  variablesOf,
  ZERO,
} from "@thetahat/autodiff";
import type { Call } from "@thetahat/parser";
import { isDiscrete, logDensity, meanOf, quantileOf, supportOf } from "../../distributions/index.ts";
import { evenNormalRule, gaussHermite, type Rule } from "../../numerics/quadrature-rules.ts";
import { withinOneLevel } from "../across/levels.ts";
import { isJump, isKink } from "../kinks.ts";
import type { RandomEffect } from "../model.ts";
import type { Scope } from "../scope.ts";
import { isDiscreteEffect, valuesOf } from "./discrete.ts";
import { effectOf, effectsByColumn, withParents } from "./statement.ts";

const MOST_DIMENSIONS = 4;
const ruleFor = (dimensions: number): Rule =>
  dimensions === 1 ? evenNormalRule() : gaussHermite([25, 11, 7][dimensions - 2]);

const replaced = (expr: Expr, from: Expr, to: Expr): Expr => substitute([expr], new Map([[from, to]]))[0];

/** If standard normal effects enter through one linear combination, the same average over a single one. */
function collapsed(expr: Expr, zs: readonly Expr[]): Expr | undefined {
  const reads = (node: Expr): boolean => variablesOf([node]).some((used) => zs.includes(used));
  const slopes = zs.map(differentiator);
  const isLinear = (node: Expr): boolean => reads(node) && !slopes.some((d) => reads(d(node)));
  const [sum, ...others] = postOrder([expr], isLinear).filter(isLinear);
  if (!sum || others.length) return undefined;
  const [centre] = substitute([sum], new Map(zs.map((z) => [z, ZERO])));
  const loadings = slopes.map((d) => d(sum)).filter((loading) => !isZero(loading));
  if (sum === expr) return centre;
  // One effect gives each row its own distribution, but not the rows' joint one.
  const isJoined = postOrder([expr], isLinear).some((node) => node !== sum && isAcross(node) && reads(node));
  if (isJoined && loadings.length > 1) return undefined;
  const sd = loadings.length === 1 ? loadings[0] : sqrt(sumOf(loadings.map(square)));
  return replaced(expr, sum, add(centre, mul(sd, zs[0])));
}

/** The average over one discrete effect. */
function summedOver(body: Expr, own: RandomEffect): Expr {
  const { effect, applied } = own;
  const reads = (node: Expr): boolean => variablesOf([node]).includes(effect);
  const breaks = postOrder([body]).filter((node) => isKink(node) || isJump(node));
  if (!breaks.some(reads) && !reads(derivative(body, effect))) return replaced(body, effect, meanOf(applied));
  const at = (k: Operand): Expr => replaced(body, effect, lift(k));
  const values = valuesOf(own);
  if (values) return sumOf(values.map((k) => mulOrZero(exp(logDensity(applied, k)), at(k))));
  const { lo, hi } = supportOf(applied);
  const series = (term: (value: Expr) => Expr): Expr =>
    exp(logSeries((k) => stabilise(add(logDensity(applied, k), log(term(at(k))))), lo, hi));
  // A series has positive terms, so x is taken as softplus(x) − softplus(−x).
  return body.range.lo >= 0
    ? series((x) => x)
    : sub(
        series(softplus),
        series((x) => softplus(neg(x))),
      );
}

/** `undefined` if the effects are too many. An effect at a named level is left as it is. */
export function averagedOverEffects(written: Expr): Expr | undefined {
  const expr = withinOneLevel(written, "an average over the effects");
  const effects = withParents(effectsByColumn(expr));
  const over = (body: Expr, variable: Expr, { points, logWeights }: Rule, at: (x: number) => Expr): Expr =>
    sumOf(Array.from(points, (x, k) => mul(Math.exp(logWeights[k] - (x * x) / 2), replaced(body, variable, at(x)))));
  if (effects.some(({ standardDensity }) => standardDensity)) {
    if (effects.length > MOST_DIMENSIONS) return undefined;
    const dimensions = effects.filter(({ applied }) => !isDiscrete(applied)).length;
    const rule = dimensions > 1 ? ruleFor(dimensions) : evenNormalRule(8);
    // A probability within rounding of 1 would give an end of the support.
    const share = (x: number): number => Math.min(pnormOp.evaluate(x), 1 - 1e-15);
    return effects.reduceRight(
      (body, own) =>
        isDiscrete(own.applied)
          ? summedOver(body, own)
          : over(body, own.effect, rule, (x) => quantileOf(own.applied, share(x))),
      expr,
    );
  }
  const [inStandardised] = substitute([expr], new Map(effects.map(({ effect, value }) => [effect, value])));
  const all = effects.map(({ standardised }) => standardised);
  const body = collapsed(inStandardised, all) ?? inStandardised;
  const zs = variablesOf([body]).filter((node) => all.includes(node));
  if (zs.length > MOST_DIMENSIONS) return undefined;
  return zs.reduce((inner, z) => over(inner, z, ruleFor(zs.length), (x) => mul(x, 1)), body);
}

/** marginal(e) */
export function marginalForm(node: Call, scope: Scope): Expr {
  const body = scope.number(node.args[0]);
  const read = effectsByColumn(body);
  if (!read.length)
    scope.refuse(
      node,
      "`marginal` averages over random effects, and this has none in it",
      "write each with its column, as in `u[g]`",
    );
  const stray = read.find((used) => used !== effectOf(used)?.effect);
  if (stray)
    scope.refuse(
      node,
      `\`marginal\` cannot average over \`${stray.name}\` here`,
      "it takes each effect by its own column, outside `random` statements",
    );
  const formulas = new Set(scope.uses.map(({ result }) => result));
  for (const part of postOrder([body], (below) => formulas.has(below) || isAggregate(below))) {
    if (isAggregate(part) && effectsByColumn(part).length)
      scope.refuse(
        node,
        "`marginal` cannot hold `mean` or `sum` of a random effect",
        "put it inside: mean(marginal(...))",
      );
    const counts = isAcross(part) ? effectsByColumn(part).filter(isDiscreteEffect) : [];
    if (counts.some((effect) => !valuesOf(effectOf(effect))))
      scope.refuse(node, "`marginal` cannot sum over the counts of an effect inside a recursion or a group's sum");
    if ((part.op === ltOp || part.op === leOp) && !effectsByColumn(part).every(isDiscreteEffect))
      scope.refuse(
        node,
        "`marginal` needs a smooth function of the effects, and this compares one",
        "for a share of the groups, use pnorm or cdf",
      );
  }
  const limit = `\`marginal\` can average over ${MOST_DIMENSIONS} effects, or any number of normal ones in one sum`;
  return averagedOverEffects(body) ?? scope.refuse(node, limit);
}
