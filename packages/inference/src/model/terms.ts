/** Each `~`, `loglik` and `logprior` statement as terms of the objective. */
import {
  allOf,
  type Expr,
  hasParameter,
  ifElse,
  isAggregate,
  not,
  ONE,
  postOrder,
  ROW,
  variablesOf,
  variesByRow,
} from "@thetahat/autodiff";
import type { Distributed, Place, RawTerm } from "@thetahat/parser";
import { type Applied, isDiscrete } from "../distributions/index.ts";
import { firstOfEachLevel } from "../table/derived.ts";
import { coxTerm, isCox } from "./across/cox.ts";
import { type Clauses, readClauses, rowsOf } from "./clauses.ts";
import { withCorrelation } from "./correlation/clause.ts";
import { asCount } from "./counts.ts";
import { dataVariable } from "./data-variables.ts";
import { nameOf, refuseUnnumberedLabels } from "./distribution-calls.ts";
import { isDiscreteEffect } from "./effects/discrete.ts";
import { estimatedPart } from "./fixed-levels.ts";
import { missingIn } from "./missing.ts";
import type { Observation, Term } from "./model.ts";
import { argumentChecks, observationChecks, observationTerm } from "./observation.ts";
import { type Parameter, referenceOf } from "./parameter.ts";
import type { Scope } from "./scope.ts";

export function rawTerm(node: RawTerm, scope: Scope): Term {
  const other = node.clauses.find(({ type }) => type !== "where" && type !== "weight");
  if (other)
    scope.refuse(
      other,
      `${other.type === "correlated" ? "correlated rows" : "censoring and truncation"} need a distribution, and a \`${node.type}\` has none`,
      "write the statement as y ~ distribution(...)",
    );
  const value = scope.number(node.value);
  const clauses = readClauses(node.clauses, scope);
  const kind = node.type === "loglik" ? "likelihood" : "prior";
  const rows = rowsOf(clauses, [value, ...clauses.reads], scope);
  return { kind, place: scope.placeOf(node), value, checks: clauses.checks, ...rows };
}

/** The rows that the aggregates of a term counted once can read, or `undefined` if they read no column. */
export function rowsReadByAggregates({ value }: Term): Expr | undefined {
  const bodies = postOrder([value])
    .filter(isAggregate)
    .map((aggregate) => aggregate.args[0])
    .filter(variesByRow);
  return bodies.length ? allOf(bodies.map((body) => not(missingIn(body)))) : undefined;
}

export function distributedTerms(node: Distributed, scope: Scope): Term[] {
  if (isCox(node, scope)) return [coxTerm(node, scope)];
  const family = node.left.type === "name" ? scope.names.families.get(node.left.name) : undefined;
  const subjects = family
    ? [...family.members.values()].flatMap(({ parameter, coefficient }) => (parameter ? [coefficient] : []))
    : [leftSide(node, scope)];
  const applied = scope.distribution(node.distribution);
  refuseUnnumberedLabels(node.left, applied, scope);
  for (const [i, { name, integer }] of applied.distribution.slots.entries()) {
    const estimated =
      integer && variablesOf([applied.args[i]]).find((used) => hasParameter(used) && !isDiscreteEffect(used));
    if (!estimated) continue;
    const rule = `the ${name} of \`${nameOf(applied)}\` is a whole number and cannot be estimated`;
    scope.refuseParameterIn(estimated, node.distribution, rule);
  }
  const clauses = readClauses(node.clauses, scope);
  return subjects.map(estimatedPart).map((subject) => {
    const term = hasParameter(subject)
      ? prior(subject, applied, clauses, node, scope)
      : withCorrelation(observed(subject, applied, clauses, scope.placeOf(node), scope), node, clauses, scope);
    scope.uses.push({ applied, outcome: subject, result: term.value, place: scope.placeOf(node.distribution) });
    return term;
  });
}

/** `b ~ ...` for a parameter with levels means each of them, as `b[g] ~ ...` does. */
function leftSide({ left }: Distributed, scope: Scope): Expr {
  const { names } = scope;
  const isDeclared = left.type === "name" && names.declarations.get(left.name)?.by.length && !names.fixed(left.name);
  return isDeclared ? scope.gather(names.parameter(left.name, scope) as Parameter) : scope.number(left);
}

function observed(response: Expr, applied: Applied, clauses: Clauses, place: Place, scope: Scope): Term {
  const { censoredLeft, censoredRight, interval, truncation } = clauses;
  const observation: Observation = { response, applied, censoredLeft, censoredRight, interval, truncation };
  const reads = [ifElse(interval?.when ?? 0, 0, response), ...applied.args, ...clauses.reads];
  const exact = isDiscrete(applied) ? { ...observation, response: asCount(response, scope) } : observation;
  const value = observationTerm(exact);
  // A user's distribution may read columns of its own.
  const known = new Set(variablesOf([response, ...reads]));
  reads.push(...variablesOf([value]).filter((used) => variesByRow(used) && !known.has(used)));
  const checks = [...clauses.checks, ...observationChecks(exact, place)];
  return { kind: "likelihood", place, value, observation, checks, ...rowsOf(clauses, reads, scope) };
}

/** 1 in one row of each level of a parameter, so that a sum over rows counts each level once. */
function oncePerLevel(parameter: Parameter, factor: Expr, scope: Scope): Expr {
  return scope.data.once(`once per level ${parameter.name} ${factor.id}`, () =>
    dataVariable("first row of its level", ROW, {
      columns: [],
      role: "level",
      read: (data) =>
        firstOfEachLevel(data.labels(factor), (label) => (data.layout.positionOfLevel(parameter, label) ?? -1) >= 0),
    }),
  );
}

function prior(subject: Expr, applied: Applied, clauses: Clauses, node: Distributed, scope: Scope): Term {
  const reference = referenceOf(subject);
  if (!reference)
    return scope.refuseParameterIn(subject, node.left, "the left side of ~ must be made of data, or be one parameter");
  const { parameter, factor } = reference;
  const { name, declared } = parameter;
  const looksLikeData =
    node.clauses.some(({ type }) => type !== "truncated") ||
    isDiscrete(applied) ||
    (!factor && [...applied.args, ...clauses.reads].some(variesByRow));
  if (looksLikeData && !declared)
    scope.refuseName(name, node.left, "is not a column", "the left side of an observation is made of data");
  if (looksLikeData) {
    scope.refuse(
      node,
      `\`${name}\` is a parameter, so this is a prior, and a prior must be a continuous distribution with no column in it and no clause but \`truncated\``,
    );
  }
  if (parameter.random) scope.refuse(node.left, `\`${name}\` is a random effect, and has its distribution already`);
  const observation: Observation = { ...clauses, response: subject, applied };
  const value = observationTerm(observation);
  const active = factor ? oncePerLevel(parameter, factor, scope) : ONE;
  const place = scope.placeOf(node);
  const rows = { ...rowsOf(clauses, [], scope), perRow: factor !== undefined, reads: [], active, weight: active };
  return { kind: "prior", place, value, observation, checks: argumentChecks(applied, place), ...rows };
}
