/**
 * What a model has learnt from its rows, beside its estimates: summaries such as mean(x) or a spline's knots, the levels
 * of its factors, and whatever passes through `Dataset.learnt`. Saving notes each, and a loaded fit looks them up.
 */
import {
  allNodes,
  type Expr,
  Frame,
  fold,
  hasParameter,
  inputsOf,
  isAggregate,
  isConstant,
  isInput,
  stabilise,
  total,
  variablesOf,
  variesByRow,
} from "@thetahat/autodiff";
import { InputError } from "@thetahat/parser";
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
import { referenceOf } from "../model/parameter.ts";
import { levelsInUse } from "../model/parameter-layout.ts";
import { gridTable } from "../model/prediction/grid.ts";
import { replaced } from "../model/prediction/restate.ts";
import { PredictionRows } from "../model/prediction/rows.ts";
import { factorColumns } from "../predict/predict.ts";
import { needRows, type Outline } from "../table/outline.ts";
import type { TextColumn } from "../table/table.ts";
import { hashOfText } from "./hash.ts";

/** Each value by its topic and its nodes. `undefined` is an empty list. */
export type Learnt = Record<string, unknown[]>;

/** All that a later question can name. */
function formulasOf({ scope, terms, reports, random }: Model): Expr[] {
  const { names } = scope;
  const written = [
    ...terms.flatMap(({ observation, cox, value }) => observation?.applied.args ?? (cox ? [] : value)),
    ...[...names.definitions.keys()].map((name) => names.fixed(name) ?? names.define(name, scope)),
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

/** A longer name gives way to its hash. */
const LONGEST_NAME = 80;
const FOREIGN = "\0";

/** Names a value by its formulas, and so alike in each reading of the model. One with another's variables has no name. */
function keysFor(model: Model): (topic: string, nodes: readonly Expr[]) => string | undefined {
  const [names, counts] = [new Map<Expr, string>(), new Map<string, number>()];
  for (const variable of variablesIn(model).sort((a, b) => a.id - b.id)) {
    const kind = `${sourceOf(variable)?.groups ? "groups " : sourceOf(variable)?.labels ? "factor " : ""}${variable.name}`;
    const count = counts.get(kind) ?? 0;
    counts.set(kind, count + 1);
    names.set(variable, `${JSON.stringify(kind).slice(1, -1)}${"'".repeat(count)}`);
  }
  const nameOf = (node: Expr, args: string[]): string => {
    if (isConstant(node)) return String(node.value);
    if (!node.op) return names.get(sourceOf(node)?.copyOf ?? node) ?? FOREIGN;
    const name = `${node.op.name}(${node.op.commutative ? args.sort() : args})`;
    return name.includes(FOREIGN) ? FOREIGN : name.length > LONGEST_NAME ? hashOfText(name) : name;
  };
  return (topic, nodes) => {
    const parts = fold(nodes, nameOf, () => false);
    return parts.includes(FOREIGN) ? undefined : [topic, ...parts].join("; ");
  };
}

/** What the model itself would refuse, a loaded fit refuses too, for want of the rows. */
function unlessRefused(ask: () => unknown): void {
  try {
    ask();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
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

/** Asks of the rows all that delta intervals and predictions for the model's own names will. */
function askEverything(solution: Solution): void {
  const { data, latent } = solution.likelihood;
  const { model } = data;
  const [formulas, factors] = [formulasOf(model), variablesIn(model).filter((node) => sourceOf(node)?.labels)];
  new Conditioning(data);
  linearModelOf(solution);
  askForSummaries(data, formulas);
  askAsNewRows(data, formulas);
  for (const report of solution.maximum.converged ? model.reports : [])
    if (sumsOverRows(report.value)) assess(reportQuantity(report, model.scope.uses, data), solution);
  for (const factor of factors) unlessRefused(() => data.learnt("levels", [factor], () => data.labels(factor).levels));
  for (const parameter of model.parameters) if (parameter.factor) levelsInUse(data, parameter);
  const labelled = factorColumns(model);
  const isFactor = (name: string): boolean =>
    labelled.has(name) || (data.columns.isText(name) && factors.some((factor) => factor.name === name));
  for (const name of model.scope.data.used())
    unlessRefused(() => gridTable({ [name]: isFactor(name) || 0 }, undefined, data, labelled).column(name));
  for (const { parameter } of isSummed(model) ? [] : model.random) {
    const [label] = latent?.space().levels(parameter).keys() ?? [];
    if (label !== undefined) unlessRefused(() => latent?.space().restate(parameter.level(label)));
  }
}

export function learntBy(solution: Solution): Learnt {
  const { data } = solution.likelihood;
  const [learnt, keyOf] = [{} as Learnt, keysFor(data.model)];
  data.onLearnt = (topic, nodes, value) => {
    const key = keyOf(topic, nodes);
    if (key !== undefined) learnt[key] = value === undefined ? [] : [value];
  };
  try {
    askEverything(solution);
  } finally {
    data.onLearnt = undefined;
  }
  return learnt;
}

/** A later version may recombine more parameters than the one that saved a fit. These answers make it leave them as they were. */
const UNASKED: Partial<Learnt> = { extent: [{ centre: Number.NaN, spread: Number.NaN }], recombined: [] };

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
  private readonly keyOf: ReturnType<typeof keysFor>;
  private readonly levels = new WeakMap<Expr, TextColumn>();

  constructor(
    model: Model,
    columns: Outline,
    control: Frame["control"],
    private readonly known: Learnt,
  ) {
    super(model, columns, control);
    this.keyOf = keysFor(model);
    this.frame = new FrameWithoutRows(this);
  }

  lookUp(topic: string, nodes: readonly Expr[]): unknown[] | undefined {
    const key = this.keyOf(topic, nodes);
    return key !== undefined && Object.hasOwn(this.known, key) ? this.known[key] : undefined;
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
