/** A model's log-likelihood as a plain function, for an optimiser that is not ours, such as a neural network's. */
import {
  contains,
  type Expr,
  Frame,
  gathered,
  nonNegative,
  type ParameterSpace,
  Point,
  ROW,
  substitute,
  variable,
  variesByRow,
} from "@thetahat/autodiff";
import { walk } from "@thetahat/parser";
import { cached } from "../base/cached.ts";
import { checkOptions, refuseUsage } from "../base/options.ts";
import { Watch } from "../base/watch.ts";
import { brief, counted, named, rangeText } from "../base/wording.ts";
import { sourceOf } from "../model/data-variables.ts";
import type { Dataset } from "../model/dataset.ts";
import type { Model } from "../model/model.ts";
import { ModelCache } from "../model/model-cache.ts";
import { type ModelOptions, modelRules } from "../model/options.ts";
import type { Parameter } from "../model/parameter.ts";
import { parametersIn } from "../model/structure.ts";
import { validate } from "../model/validate.ts";
import type { Data } from "../table/table.ts";

export interface Evaluation {
  /** The log-likelihood, with the log priors if there are any. */
  value: number;
  /** For each parameter, as many entries as it was given. */
  gradient: Record<string, Float64Array>;
  nobs: number;
}

/** `parameters` gives each parameter one value, or one for each row of the data. */
export type Differentiable = (parameters: Readonly<Record<string, ArrayLike<number>>>, data?: Data) => Evaluation;

const row = variable("row", nonNegative, ROW);

/** The objective with some parameters looked up row by row. */
function rowWise({ objective }: Model, varying: readonly Parameter[]): Expr {
  const lookups = new Map(varying.map(({ name, range, variable: own }) => [own, gathered(name, row, range)]));
  const [expr] = substitute([objective], lookups);
  if (!variesByRow(expr)) return expr;
  refuseUsage(
    `a term with no column in it counts once, so it cannot use ${named(varying.map(({ name }) => name))} with a value for each row`,
    "put it inside sum(...)",
  );
}

/** The model was read with one value a parameter, and the mean of one value is that value. */
function refuseLostMeans({ tree, source }: ModelCache, data: Dataset, varying: readonly Parameter[]): void {
  const scope = data.model.scope.extend(source, data.columns);
  walk(tree, (node) => {
    if (node.type === "function" || node.type === "distribution") return false;
    if (node.type !== "call" || node.callee.name !== "mean" || scope.isDistribution(node.args[0])) return true;
    const body = scope.number(node.args[0]);
    if (!variesByRow(body) && parametersIn(body).some((parameter) => varying.includes(parameter)))
      scope.refuse(node, "this mean has no column in it", "for a mean over the rows, write sum(...) / count()");
    return true;
  });
}

function checkValues({ name, factor, range }: Parameter, values: ArrayLike<number> | undefined, rows: number): void {
  if (factor)
    refuseUsage(`\`${name}\` has levels, which a batch of rows may not all hold`, "give it a value for each row");
  if (!values) refuseUsage(`\`${name}\` is not a column, and no value is given for it`);
  if (values.length !== 1 && values.length !== rows)
    refuseUsage(`\`${name}\` has ${counted(values.length, "value")}, but the data has ${counted(rows, "row")}`);
  for (let i = 0; i < values.length; i++)
    if (!contains(range, values[i]))
      refuseUsage(
        `\`${name}\` must be ${Number.isFinite(values[i]) ? rangeText(range) : "finite"}, not ${brief(values[i])}`,
      );
}

export function differentiable(text: string, options: ModelOptions = {}): Differentiable {
  checkOptions(options, modelRules);
  const cache = new ModelCache(text);
  const forms = new WeakMap<Model, Map<string, Expr>>();
  return (given, table) => {
    const data = cache.bind(table, options, new Watch({}));
    const { model, columns } = data;
    if (model.dependence) refuseUsage(`the model has no likelihood row by row, since ${model.dependence.why}`);
    const values = new Map(Object.entries(given));
    for (const parameter of model.parameters) checkValues(parameter, values.get(parameter.name), columns.rows);
    const stray = [...values.keys()].find((name) => !model.parameters.some((parameter) => parameter.name === name));
    if (stray !== undefined)
      refuseUsage(
        `\`${stray}\` is ${columns.has(stray) ? "a column of the data too" : "not a parameter of the model"}`,
      );
    const { nobs } = validate(data);

    const varying = model.parameters.filter(({ name }) => values.get(name)?.length !== 1);
    const known = cached(forms, model, () => new Map<string, Expr>());
    const expr = cached(known, varying.map(({ name }) => name).join("\0"), () => {
      refuseLostMeans(cache, data, varying);
      return rowWise(model, varying);
    });

    const offsets = new Map<string, number>();
    let size = 0;
    for (const [name, { length }] of values) {
      offsets.set(name, size);
      size += length;
    }
    const theta = new Float64Array(size);
    for (const [name, each] of values) theta.set(each, offsets.get(name));
    const positionOf = ({ name }: Expr): number => offsets.get(name) as number;
    const tableOf = (lookup: Expr): Int32Array => new Int32Array(columns.rows).map((_, i) => positionOf(lookup) + i);
    const space: ParameterSpace = { size, lead: 0, positionOf, tableOf };
    const frame = new Frame(columns.rows, (column) =>
      column === row ? new Float64Array(columns.rows).map((_, i) => i) : sourceOf(column).read(data),
    );
    const { value, gradient } = new Point(frame, space, theta).jet(expr, 1);
    const parts = [...offsets].map(([name, at]) => [name, gradient.slice(at, at + (values.get(name)?.length ?? 0))]);
    return { value, gradient: Object.fromEntries(parts), nobs };
  };
}
