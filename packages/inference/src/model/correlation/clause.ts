/** `y ~ normal(mean, sd) correlated EXPR within g`, as the mean of each row and the covariance of each pair. */

import {
  derivative,
  type Expr,
  eq,
  gt,
  ifElse,
  inputsOf,
  log,
  mul,
  neg,
  ONE,
  stabilise,
  substitute,
  sumOf,
  variablesOf,
  variesByRow,
  ZERO,
} from "@thetahat/autodiff";
import type { CorrelatedClause, Distributed, Place } from "@thetahat/parser";
import { brief } from "../../base/wording.ts";
import { builtInDistribution } from "../../distributions/index.ts";
import { dependenceAcross } from "../across/dependence.ts";
import { type Clauses, rowsOf } from "../clauses.ts";
import { nameOf } from "../distribution-calls.ts";
import { effectOf, effectsIn, withoutEffects, withParents } from "../effects/statement.ts";
import type { Model, Observation, RandomEffect, Term } from "../model.ts";
import { isNormalOnSomeScale } from "../observation.ts";
import { referenceOf } from "../parameter.ts";
import type { Scope } from "../scope.ts";
import {
  inOtherRow,
  otherVariable,
  pairFactorOf,
  readInRows,
  readsOther,
  refuseAcrossRows,
  refuseStrayOther,
} from "./other.ts";
import { IS_ONE_ROW } from "./pairs.ts";

export interface Correlation {
  place: Place;
  /** The factor of the groups. Absent if all rows are one group. */
  within?: Expr;
  /** The correlation of two different rows of a group, as written. */
  written: Expr;
  /** That of any two rows, given the random effects. */
  value: Expr;
  /** The response, on the scale on which it is normal, and its mean with the random effects integrated out. */
  outcome: Expr;
  mean: Expr;
  sd: Expr;
  /** The log of the outcome's slope in the response. */
  logJacobian: Expr;
  /** The slope of the mean in each standardised effect. */
  loadings: { effect: RandomEffect; loading: Expr }[];
  /** Of any two rows, with the random effects integrated out. */
  covariance: Expr;
}

export type CorrelatedTerm = Term & { correlation: Correlation };

export const isCorrelated = (term: Term): term is CorrelatedTerm => term.correlation !== undefined;

export const correlatedTerms = ({ terms }: Pick<Model, "terms">): CorrelatedTerm[] => terms.filter(isCorrelated);

const sameLevel = (factor: Expr | undefined, { data }: Scope): Expr =>
  factor ? eq(factor, otherVariable(factor, data)) : ONE;

/** `r[v, other(v)]` is a correlation matrix, so it is 1 where the two levels are one. */
function withUnitDiagonal(written: Expr): Expr {
  const replacements = inputsOf([written]).flatMap((input): [Expr, Expr][] => {
    const { parts = [], unordered } = pairFactorOf(referenceOf(input)?.factor) ?? {};
    return unordered ? [[input, ifElse(eq(parts[unordered[0]], parts[unordered[1]]), 1, input)]] : [];
  });
  return substitute([written], new Map(replacements))[0];
}

/** Normal effects that enter the mean linearly leave the rows jointly normal. */
function loadingsOf(mean: Expr, elsewhere: readonly Expr[], place: Place, scope: Scope): Correlation["loadings"] {
  const refuse = (node: Expr, why: string): never =>
    scope.refuse(
      place,
      `beside \`correlated\`, a random effect must be normal and enter the mean linearly, but \`${node.name}\` ${why}`,
    );
  for (const node of effectsIn(elsewhere)) refuse(node, "stands in the sd or the correlation");
  const read = effectsIn([mean]);
  for (const node of read) if (node !== effectOf(node).effect) refuse(node, "is not read by its own column");
  const effects = withParents(read);
  const [inStandardised] = substitute([mean], new Map(effects.map(({ effect, value }) => [effect, value])));
  return effects.map((effect) => {
    const loading = derivative(inStandardised, effect.standardised);
    if (effect.standardDensity) refuse(effect.effect, "has another distribution");
    const inLoading = variablesOf([loading]);
    if (effects.some(({ standardised }) => inLoading.includes(standardised))) refuse(effect.effect, "is not linear");
    return { effect, loading };
  });
}

function readCorrelation(clause: CorrelatedClause, { response, applied }: Observation, scope: Scope): Correlation {
  const place = scope.placeOf(clause);
  const within = clause.within.length ? scope.factor(clause.within) : undefined;
  if (within && readsOther([within])) refuseStrayOther(place);
  const written = withUnitDiagonal(scope.number(clause.correlation));
  if (Math.abs(written.value) >= 1)
    scope.refuse(clause.correlation, `a correlation must be in (-1, 1), not ${brief(written.value)}`);
  const [mean, scale] = applied.args;
  const sd = scale.range.lo >= 0 ? scale : ifElse(gt(scale, 0), scale, Number.NaN);
  const loadings = loadingsOf(mean, [sd, written], place, scope);
  refuseAcrossRows([sd, written, ...loadings.map(({ loading }) => loading)], clause, scope);
  const value = ifElse(IS_ONE_ROW, 1, ifElse(sameLevel(within, scope), written, 0));
  const inBoth = (expr: Expr): Expr => mul(expr, inOtherRow(expr, scope.data));
  const shared = loadings.map(({ effect, loading }) =>
    ifElse(sameLevel(effect.parameter.factor, scope), inBoth(loading), 0),
  );
  const isLog = applied.distribution === builtInDistribution("lognormal");
  return {
    place,
    within,
    written,
    value,
    outcome: isLog ? log(response) : response,
    mean: withoutEffects(mean),
    sd,
    logJacobian: isLog ? neg(log(response)) : ZERO,
    loadings,
    covariance: stabilise(sumOf([mul(inBoth(sd), value), ...shared])),
  };
}

/** The term of a statement with its `correlated` clause, if it has one. Its `value` stays that of a row taken alone. */
export function withCorrelation(term: Term, node: Distributed, clauses: Clauses, scope: Scope): Term {
  const clause = node.clauses.find((each) => each.type === "correlated");
  if (!clause) return term;
  const observation = term.observation as Observation;
  if (!isNormalOnSomeScale(observation.applied))
    scope.refuse(
      clause,
      `correlated rows are jointly normal, so they cannot be \`${nameOf(observation.applied)}\``,
      "tie rows of another distribution together with `random` effects",
    );
  const unsuited = node.clauses.find(({ type }) => type !== "correlated" && type !== "where");
  if (unsuited)
    scope.refuse(
      unsuited,
      "correlated rows cannot be censored, truncated or weighted, since no row has a term of its own",
      unsuited.type === "weight" ? "for precisions write `normal(mu, s / sqrt(w))`" : undefined,
    );
  if (!variesByRow(observation.response)) scope.refuse(clause, "`correlated` needs a response that is a column");
  const correlation = readCorrelation(clause, observation, scope);
  const { written, within = ONE } = correlation;
  const reads = [...term.reads.slice(1), within, ...readInRows([written])];
  return { ...term, ...rowsOf(clauses, reads, scope), correlation };
}

/** The levels of parameters that the correlations read. A factor of pairs has only levels that are in use. */
export const correlationFactorUses = (terms: Term[]): Model["factorUses"] =>
  correlatedTerms({ terms }).flatMap(({ correlation, active }) =>
    variablesOf([correlation.written]).flatMap((used) => {
      const { parameter, factor } = referenceOf(used) ?? {};
      return parameter && factor ? [{ parameter, factor, active: pairFactorOf(factor) ? ONE : active }] : [];
    }),
  );

export function dependenceByCorrelation(terms: Term[]): Model["dependence"] {
  const [term] = correlatedTerms({ terms });
  if (!term) return undefined;
  const { place } = term.correlation;
  const across = dependenceAcross(terms);
  return across
    ? { place, why: `the rows are \`correlated\`, and ${across.why}` }
    : { place, why: "the rows are `correlated`", throughCorrelation: true };
}

/** Refuses `other` outside a correlation, and effects that would tie a correlated statement to another. */
export function refuseMisplacedCorrelation(model: Pick<Model, "scope" | "terms" | "random">): void {
  const { scope, terms, random } = model;
  const [correlated] = correlatedTerms(model);
  for (const { value, reads, place } of terms) if (readsOther([value, ...reads])) refuseStrayOther(place);
  for (const { applied, place } of random) if (readsOther(applied.args)) refuseStrayOther(place);
  const other = correlated && terms.find((term) => term !== correlated && effectsIn([term.value]).length);
  if (other)
    scope.refuse(
      other.place,
      "a model with correlated rows can use random effects only in its first `correlated` statement",
      "write one statement, with parameters that differ between its rows, such as s[arm] and rho[arm]",
    );
}
