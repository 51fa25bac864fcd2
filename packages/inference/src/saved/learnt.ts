/**
 * What a model has learnt from its rows, beside its estimates: summaries such as mean(x) or a spline's knots, the levels
 * of its factors, and whatever passes through `Dataset.learnt`. Saving notes each, and a loaded fit looks them up.
 */

import {
  allNodes,
  type Expr,
  Frame,
  hasParameter,
  inputsOf,
  isAggregate,
  isInput,
  stabilise,
  total,
  variablesOf,
  variesByRow,
} from "@thetahat/autodiff";
import { cached } from "../base/cached.ts";
import { assess } from "../intervals/assess.ts";
import { linearModelOf } from "../intervals/linear-model.ts";
import { reportQuantity, sumsOverRows } from "../intervals/quantity.ts";
import { Conditioning } from "../likelihood/conditioning.ts";
import type { Solution } from "../likelihood/solution.ts";
import { acrossIn } from "../model/across/reads.ts";
import { dataAmong, sourceOf } from "../model/data-variables.ts";
import { Dataset } from "../model/dataset.ts";
import { isSummed } from "../model/effects/discrete.ts";
import { missingIn } from "../model/missing.ts";
import type { Model } from "../model/model.ts";
import { keyOf, namesOf } from "../model/node-names.ts";
import { referenceOf } from "../model/parameter.ts";
import { levelsInUse, ParameterLayout } from "../model/parameter-layout.ts";
import { type Axis, gridTable } from "../model/prediction/grid.ts";
import { replaced } from "../model/prediction/restate.ts";
import { PredictionRows } from "../model/prediction/rows.ts";
import { columnsIn } from "../model/validate.ts";
import { factorColumns } from "../predict/predict.ts";
import { needRows, type Outline } from "../table/outline.ts";
import type { TextColumn } from "../table/table.ts";
import { unlessRefused } from "./refusals.ts";
import { patternIn, type SavedSolution } from "./solution.ts";

/** Each value by its topic and its nodes. `undefined` is an empty list. */
export type Learnt = Record<string, unknown[]>;

/** A key that stood for two values is left out, so that what needs either asks for the rows. */
export class Notes {
  private readonly values = new Map<string, unknown[] | undefined>();

  add(key: string, value: unknown): void {
    const own = value === undefined ? [] : [value];
    const agrees = !this.values.has(key) || JSON.stringify(this.values.get(key)) === JSON.stringify(own);
    this.values.set(key, agrees ? own : undefined);
  }

  get learnt(): Learnt {
    return Object.fromEntries([...this.values].flatMap(([key, value]) => (value ? [[key, value]] : [])));
  }
}

export const noted = (learnt: Learnt, key: string | undefined): unknown[] | undefined =>
  key !== undefined && Object.hasOwn(learnt, key) ? learnt[key] : undefined;

/** All that a later question can name. */
function formulasOf({ scope, terms, reports, random }: Model): Expr[] {
  const { names } = scope;
  const written = [
    ...terms.flatMap(({ observation, cox, value }) => observation?.applied.args ?? (cox ? [] : value)),
    ...[...names.definitions.keys()].map((name) => names.fixed(name) ?? names.define(name, scope)),
    ...[names.equations.clockDefinition ?? []].flat(),
    ...reports.map(({ value }) => value),
    ...random.flatMap(({ effect, value }) => [effect, value]),
  ];
  return [...new Set(written)];
}

/** Those and the terms' variables, with the factors that pick their levels or number their groups. */
function variablesIn(model: Model): Expr[] {
  const { terms, parameters, random, included } = model;
  const direct = variablesOf([...formulasOf(model), ...terms.map(({ value }) => value), included]);
  const declared = [...parameters, ...random.map(({ parameter }) => parameter)];
  const factors = [
    ...dataAmong(direct).map((node) => sourceOf(node)?.groups ?? node),
    ...declared.flatMap(({ factor }) => factor ?? []),
  ];
  return [...new Set([...direct, ...declared.map(({ variable }) => variable), ...factors])];
}

/** A report goes by its own name. A node with a variable that is not the model's has no key. */
function keysFor(model: Model): (topic: string, nodes: readonly Expr[]) => string | undefined {
  const variables = new Set(variablesIn(model));
  const reports = new Map(model.reports.flatMap(({ name, value }) => (sumsOverRows(value) ? [[value, name]] : [])));
  const own = (variable: Expr): Expr => sourceOf(variable)?.copyOf ?? variable;
  return (topic, nodes) => {
    if (!variablesOf(nodes).every((variable) => variables.has(own(variable)))) return undefined;
    const names = namesOf(nodes, own).map((name, i) =>
      reports.has(nodes[i]) ? `report ${reports.get(nodes[i])}` : name,
    );
    return keyOf(topic, names);
  };
}

function askForSummaries(data: Dataset, formulas: readonly Expr[]): void {
  const isSummary = (node: Expr): boolean => isInput(node) && !variesByRow(node) && !hasParameter(node);
  const nodes = allNodes([...formulas, ...formulas.map(stabilise)]);
  const summaries = nodes.filter(isSummary);
  const dropped = nodes.filter(isAggregate).map(({ args: [body] }) => total(missingIn(body), data.model.included));
  for (const node of [...summaries, ...dropped.filter(isInput)])
    unlessRefused(() => data.learnt("value", [node], () => data.frame.scalar(node)));
}

/** Takes the fitted rows for new ones, which then ask whatever new rows would. */
function askAsNewRows(data: Dataset, all: readonly Expr[]): void {
  const ask = (exprs: readonly Expr[]): void =>
    unlessRefused(() => {
      const rows = new PredictionRows(data, data.columns.table, undefined, exprs);
      rows.frame.columns(dataAmong(inputsOf(replaced(exprs, rows.adapt))));
    });
  // Neither a standardised effect nor a Cox term's own variables are in anything that is predicted.
  const isWritten = (formula: Expr): boolean =>
    inputsOf([formula]).every((node) => !variesByRow(node) || referenceOf(node) || sourceOf(node));
  const formulas = all.filter(isWritten);
  const isJoined = (formula: Expr): boolean => acrossIn([formula]).length > 0;
  ask(formulas.filter((formula) => !isJoined(formula)));
  for (const formula of formulas.filter(isJoined)) ask([formula]);
}

/**
 * The levels of each factor, and the range of each covariate. A list of a column's values could be its cells, so none is
 * kept for the x of `b[x > 0]`, the dates of `days(date)`, or the names in a `where`.
 */
function askForColumns(data: Dataset, formulas: readonly Expr[]): void {
  const { model, columns } = data;
  const factors = variablesIn(model).filter((node) => sourceOf(node)?.labels);
  const [indexing, covariates] = [factorColumns(model), new Set(columnsIn(formulas))];
  const isCovariate = (name: string): boolean => indexing.has(name) || covariates.has(name);
  for (const factor of factors.filter((each) => sourceOf(each).columns.every(isCovariate)))
    unlessRefused(() => data.learnt("levels", [factor], () => data.labels(factor).levels));
  const factorsThemselves = new Set(factors.flatMap(({ name }) => name.split(", ")));
  for (const name of model.scope.data.used()) {
    const isLevelled = factorsThemselves.has(name) && isCovariate(name);
    const hasRange = isCovariate(name) && !columns.isText(name);
    const axes: Axis[] = [0, ...(isLevelled ? [true as const] : []), ...(hasRange ? [{}] : [])];
    for (const axis of axes) unlessRefused(() => gridTable({ [name]: axis }, undefined, data, indexing).column(name));
  }
}

/** Asks of the rows all that delta intervals and predictions for the model's own names will. */
function askEverything(solution: Solution): void {
  const { data, latent } = solution.likelihood;
  const { model } = data;
  const formulas = formulasOf(model);
  new Conditioning(data);
  linearModelOf(solution);
  askForSummaries(data, formulas);
  askAsNewRows(data, formulas);
  for (const report of solution.maximum.converged ? model.reports : [])
    if (sumsOverRows(report.value)) assess(reportQuantity(report, model.scope.uses, data), solution);
  for (const parameter of model.parameters) if (parameter.factor) levelsInUse(data, parameter);
  askForColumns(data, formulas);
  for (const { parameter } of isSummed(model) ? [] : model.random) {
    const [label] = latent?.space().levels(parameter).keys() ?? [];
    if (label !== undefined) unlessRefused(() => latent?.space().restate(parameter.level(label)));
  }
}

export function learntBy(solution: Solution): Learnt {
  const { data } = solution.likelihood;
  const [notes, keyFor] = [new Notes(), keysFor(data.model)];
  data.onLearnt = (topic, nodes, value) => {
    const key = keyFor(topic, nodes);
    if (key !== undefined) notes.add(key, value);
  };
  try {
    askEverything(solution);
  } finally {
    data.onLearnt = undefined;
  }
  return notes.learnt;
}

/** A later version may look for more to recentre than the one that saved a fit. With these answers it finds nothing. */
const UNASKED: Partial<Learnt> = { "remote extent": [], "is narrow": [] };

class FrameWithoutRows extends Frame {
  constructor(private readonly data: DatasetWithoutRows) {
    super(data.columns.rows, (variable) => sourceOf(variable).read(data), data.frame.control);
  }

  override scalar(expr: Expr): number {
    return ((isInput(expr) ? this.data.lookUp("value", [expr]) : undefined)?.[0] as number) ?? super.scalar(expr);
  }
}

export class DatasetWithoutRows extends Dataset {
  override readonly hasRows = false;
  private readonly keyFor: ReturnType<typeof keysFor>;
  private readonly levels = new WeakMap<Expr, TextColumn>();

  constructor(
    model: Model,
    columns: Outline,
    control: Frame["control"],
    private readonly known: Learnt,
    saved: SavedSolution,
  ) {
    super(model, columns, control);
    this.keyFor = keysFor(model);
    this.frame = new FrameWithoutRows(this);
    const positions = new Map(saved.names.map((name, position) => [name, position]));
    this.ownLayout = new ParameterLayout(this, { lead: saved.factor.lead, pattern: patternIn(saved), positions });
  }

  lookUp(topic: string, nodes: readonly Expr[]): unknown[] | undefined {
    return noted(this.known, this.keyFor(topic, nodes));
  }

  override learnt<T>(topic: string, nodes: readonly Expr[]): T {
    return (this.lookUp(topic, nodes) ?? UNASKED[topic] ?? needRows())[0] as T;
  }

  override labels(factor: Expr): TextColumn {
    return cached(this.levels, factor, () => ({
      levels: this.learnt<string[]>("levels", [factor]),
      get codes(): Float64Array {
        return needRows();
      },
    }));
  }
}
