import {
  add,
  anyOf,
  type Expr,
  ifElse,
  mul,
  mulOrZero,
  ONE,
  predictorCount,
  same,
  stabilise,
  sumOf,
  total,
  variablesOf,
  variesByRow,
} from "@thetahat/autodiff";
import { type Declaration, type Report as ReportNode, type Model as Tree, walk } from "@thetahat/parser";
import { limits } from "../base/limits.ts";
import { brief, rangeText } from "../base/wording.ts";
import type { Columns } from "../table/columns.ts";
import { dependenceAcross } from "./across/dependence.ts";
import { Callables, type Extensions } from "./callables.ts";
import { correlationFactorUses, dependenceByCorrelation } from "./correlation/clause.ts";
import { askBase, correlationRanges, powerBases } from "./correlation/ranges.ts";
import { DataVariables } from "./data-variables.ts";
import { refuseDoubleWeighting } from "./double-weighting.ts";
import { conditionalMean } from "./effects/conditional-mean.ts";
import { declareEffects, effectOf, effectsByColumn, effectsIn, readEffects } from "./effects/statement.ts";
import { fixedLevelsOf } from "./fixed-levels.ts";
import { impliedRanges } from "./implied-ranges.ts";
import { refuseMisspeltColumns } from "./misspelling.ts";
import { refuseMistakes } from "./mistakes.ts";
import type { Model, Report, Term } from "./model.ts";
import { Names, type Settings } from "./names.ts";
import { type Parameter, referenceOf } from "./parameter.ts";
import { Scope } from "./scope.ts";
import { distributedTerms, rawTerm, rowsReadByAggregates } from "./terms.ts";

interface ModelText {
  source: string;
  tree: Tree;
  extensions: Extensions;
}

/** The names with brackets after them, and the coefficients of `linear`, must be known before any is looked up. */
function declareAhead({ source, tree }: ModelText, scope: Scope): void {
  declareEffects(tree.statements, scope);
  if (!source.includes("[") && !source.includes("linear")) return;
  for (const wanted of ["call", "index"]) {
    walk(tree, (node) => {
      if (node.type === "function" || node.type === "distribution") return false;
      const isLinear = node.type === "call" && node.callee.name === "linear" && !scope.callables.hasFunction("linear");
      const isGather =
        node.type === "index" && node.indices.every((index) => index.type === "name" && scope.data.column(index.name));
      if (node.type === wanted && (isLinear || isGather)) scope.translate(node);
      return true;
    });
  }
}

export function readReport(node: Pick<ReportNode, "value" | "range">, name: string, value: Expr, scope: Scope): Report {
  const [effect] = effectsByColumn(value);
  if (effect)
    scope.refuse(
      node.value,
      `\`${name}\` has the random effect \`${effect.name}\` in it, and does not say which group it is about`,
      `wrap it in marginal(...) for the average over all groups, name one group as in \`${effectOf(effect).parameter.name}["label"]\`, or leave the effect out for a group where it is 0`,
    );
  if (variesByRow(value)) {
    scope.refuse(
      node.value,
      `\`${name}\` differs from row to row, and a report is one number`,
      "average it with mean(...), or put values in place of the columns",
    );
  }
  refuseDoubleWeighting(value, scope.placeOf(node.value), scope);
  const place = scope.placeOf(node.value);
  return { name, value: conditionalMean(value, place), range: scope.fixedRange(node.range), place };
}

/** The ends of the range are allowed: an sd of 0 is a null hypothesis. */
function refuseOutOfRange(declaration: Declaration, value: number, scope: Scope): void {
  const [{ name }, range] = [declaration.name, scope.fixedRange(declaration.range)];
  if (value < range.lo || value > range.hi)
    scope.refuse(declaration, `\`${name}\` is declared ${rangeText(range)}, and is set to ${brief(value)}`);
}

/** In each row, the value for the first term that has the row and has a weight. */
function rowValue(terms: readonly Term[], pick: (term: Term) => Expr, unweighted: Expr): Expr {
  return terms
    .filter((term) => !same(pick(term), unweighted))
    .reduceRight((later, term) => ifElse(term.active, pick(term), later), unweighted);
}

function readOnce(text: ModelText, columns: Columns, settings: Settings): Omit<Model, Sums> {
  const { statements } = text.tree;
  const names = new Names(settings);
  const callables = new Callables(statements, text.source, text.extensions);
  const scope = new Scope(text.source, names, callables, new DataVariables(columns));
  names.collect(statements, scope);
  declareAhead(text, scope);
  const random = readEffects(statements, scope);
  names.equations.solve(scope);
  const terms = statements.flatMap((statement) => {
    if (statement.type === "distributed") return scope.counted.reading(() => distributedTerms(statement, scope));
    const isRaw = statement.type === "loglik" || statement.type === "logprior";
    return isRaw ? scope.counted.reading(() => [rawTerm(statement, scope)]) : [];
  });
  for (const { reads } of random.length ? terms : [])
    reads.push(...effectsIn(reads).flatMap((node) => effectOf(node).applied.args));
  for (const { value, place } of terms) refuseDoubleWeighting(value, place, scope);
  const uses = [...scope.uses];
  for (const [name, declaration] of names.declarations) {
    const fixed = names.fixed(name);
    if (fixed) refuseOutOfRange(declaration, fixed.value, scope);
    else if (!names.families.has(name) && !names.derived.has(name)) names.parameter(name, scope);
  }
  for (const name of names.definitions.keys()) if (!names.fixed(name)) names.define(name, scope);
  const reports = [...names.derived.values()];
  for (const node of statements)
    if (node.type === "report") reports.push(readReport(node, node.name.name, scope.number(node.name), scope));

  const likelihood = terms.filter(({ kind }) => kind === "likelihood");
  const perRow = likelihood.filter((term) => term.perRow);
  const rowSets = likelihood.flatMap((term) =>
    term.perRow ? [term.active, term.summed ?? []].flat() : (rowsReadByAggregates(term) ?? []),
  );
  const included = rowSets.length ? anyOf(rowSets) : ONE;
  const factorUses = likelihood.flatMap((term) =>
    variablesOf([term.value, ...(random.length ? term.reads : [])]).flatMap((used) => {
      const { parameter, factor, among } = referenceOf(used) ?? {};
      if (parameter && among) return [{ parameter, factor: among.factor, active: among.rows }];
      return parameter && factor
        ? [{ parameter, factor, active: term.perRow ? (term.summed ?? term.active) : included }]
        : [];
    }),
  );
  const byPlace = (a: Parameter, b: Parameter): number => a.place.span.start - b.place.span.start;
  const parameters = [...names.parameters.values()].filter((parameter) => !parameter.random).sort(byPlace);
  const copies = scope.data.copies();
  const weight = rowValue(perRow, ({ frequency, sampling }) => mul(frequency, sampling), copies);
  return {
    scope,
    parameters,
    random,
    terms,
    reports,
    uses,
    dependence:
      dependenceByCorrelation(terms) ??
      dependenceAcross(terms) ??
      (random[0] && {
        place: random[0].place,
        why: "the `random` effects tie the rows together",
        throughEffects: true,
      }),
    factorUses: [...factorUses, ...correlationFactorUses(terms)],
    included,
    frequency: rowValue(perRow, ({ frequency }) => frequency, copies),
    rowWeight: ifElse(included, weight, 0),
  };
}

type Sums = "rowTerm" | "onceTerm" | "logLik" | "logPrior" | "objective";

function sums(terms: readonly Term[]): Pick<Model, Sums> {
  function part(kind: Term["kind"], perRow: boolean): Expr {
    const own = terms.filter((term) => term.kind === kind && term.perRow === perRow);
    return stabilise(sumOf(own.map(({ weight, value }) => mulOrZero(weight, value))));
  }
  const [rowTerm, onceTerm] = [part("likelihood", true), part("likelihood", false)];
  const logLik = add(total(rowTerm), onceTerm);
  const logPrior = add(total(part("prior", true)), part("prior", false));
  return { rowTerm, onceTerm, logLik, logPrior, objective: add(logLik, logPrior) };
}

function refuseTooNonlinear({ rowTerm, terms, scope }: Model): void {
  const count = predictorCount(rowTerm);
  if (count > limits.nonlinearParameters)
    scope.refuse(
      terms[0].place,
      `${count} parameters enter each row's term outside a linear predictor, and the limit is ${limits.nonlinearParameters}`,
      "parameters that each belong to some rows can be the levels of one: b[group]",
    );
}

/** Reads a model against the columns of a table. */
export function readModel(text: ModelText, columns: Columns, constants: Settings["constants"]): Model {
  // A variable carries its range from birth, so a model whose slots or priors restrict a parameter is read twice.
  // So is one with fixed levels, whose names can be told only once all the parameters are known.
  let parts = readOnce(text, columns, { constants, impliedRanges: new Map() });
  refuseMistakes(parts, text.tree);
  const fixedLevels = fixedLevelsOf(parts.scope.names);
  const bases = powerBases(parts);
  const implied = impliedRanges(parts, correlationRanges(parts, bases));
  if (implied.size || fixedLevels?.size)
    parts = readOnce(text, columns, { constants, impliedRanges: implied, fixedLevels });
  // The model that is kept must ask too, so that it serves only data with the same answers.
  for (const base of bases) askBase(parts, base);
  refuseMisspeltColumns(parts);
  const model = { ...parts, ...sums(parts.terms) };
  if (model.parameters.length > limits.nonlinearParameters) refuseTooNonlinear(model);
  model.scope.names.finished = true;
  model.scope.data.seal();
  return model;
}
