/** A model's log-likelihood as a plain function, for an optimiser that is not ours, such as a neural network's. */
import {
  add,
  allNodes,
  contains,
  directional,
  type Expr,
  Frame,
  gathered,
  hasParameter,
  isAggregate,
  nonNegative,
  type ParameterSpace,
  Point,
  ROW,
  substitute,
  summand,
  total,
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

/** A function at a point x, which holds the values of all its inputs end to end. */
export interface Evaluation {
  value: number;
  gradient: Float64Array;
  /** The derivative along v, as a function of x followed by v. Its gradient starts with the Hessian times v. */
  along(v: ArrayLike<number>): Evaluation;
}

/** The log-likelihood with any log priors. `parameters` gives each one value, or one for each row of the data. */
export type Differentiable = (
  parameters: Readonly<Record<string, ArrayLike<number>>>,
  data?: Data,
) => Evaluation & { nobs: number };

interface Form {
  expr: Expr;
  /** Each has one value, or is gathered and has one for each row. */
  inputs: readonly Expr[];
}

const row = variable("row", nonNegative, ROW);

/** The objective with the `varying` parameters looked up row by row. */
function rowWise(objective: Expr, parameters: readonly Parameter[], varying: readonly Parameter[]): Form {
  const lookups = new Map(varying.map(({ name, range, variable: own }) => [own, gathered(name, row, range)]));
  const [expr, ...inputs] = substitute([objective, ...parameters.map((parameter) => parameter.variable)], lookups);
  if (!variesByRow(expr)) return { expr, inputs };
  refuseUsage(
    `a term with no column in it counts once, so it cannot use ${named(varying.map(({ name }) => name))} with a value for each row`,
    "put it inside sum(...)",
  );
}

/** The derivative along a direction, whose components are further inputs. */
function directionalForm({ expr, inputs }: Form): Form {
  const direction = inputs.map(({ name, index }) => (index ? gathered(name, index) : variable(name)));
  const changes = new Map(inputs.map((input, i) => [input, direction[i]]));
  for (const node of allNodes([expr]))
    if (isAggregate(node) && hasParameter(node)) changes.set(node, total(directional(changes)(summand(node))));
  return { expr: directional(changes)(expr), inputs: [...inputs, ...direction] };
}

const directionalForms = new WeakMap<Form, Form>();

function joined(parts: readonly ArrayLike<number>[]): Float64Array {
  const whole = new Float64Array(parts.reduce((size, part) => size + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

function evaluation(form: Form, frame: Frame, x: Float64Array): Evaluation {
  const offsets = new Map<Expr, number>();
  let size = 0;
  for (const input of form.inputs) {
    offsets.set(input, size);
    size += input.index ? frame.rows : 1;
  }
  const positionOf = (input: Expr): number => offsets.get(input) as number;
  const tableOf = (lookup: Expr): Int32Array => new Int32Array(frame.rows).map((_, i) => positionOf(lookup) + i);
  const space: ParameterSpace = { size, lead: 0, positionOf, tableOf };
  const { value, gradient } = new Point(frame, space, x).jet(form.expr, 1);
  const along = (v: ArrayLike<number>): Evaluation =>
    evaluation(
      cached(directionalForms, form, () => directionalForm(form)),
      frame,
      joined([x, v]),
    );
  return { value, gradient, along };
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
  const forms = new WeakMap<Model, Map<string, Form>>();
  return (given, table) => {
    // The checks for slips in a whole table would refuse some batches by chance.
    const data = cache.bind(table, { ...options, keepSummaryRows: true }, new Watch({}));
    Object.assign(data, { isAsGiven: false, isBatch: true });
    const { model, columns } = data;
    if (model.dependence) refuseUsage(`the model has no likelihood row by row, since ${model.dependence.why}`);
    if (model.scope.names.equations.rows)
      refuseUsage("the model has no likelihood row by row, since it has differential equations");
    if ([...model.scope.names.families.values()].some(({ knots }) => knots.size))
      refuseUsage("a spline's knots would differ from batch to batch", "give its basis as columns");
    const values = new Map(Object.entries(given));
    for (const parameter of model.parameters) checkValues(parameter, values.get(parameter.name), columns.rows);
    const stray = [...values.keys()].find((name) => !model.parameters.some((parameter) => parameter.name === name));
    if (stray !== undefined)
      refuseUsage(
        `\`${stray}\` is ${columns.has(stray) ? "a column of the data too" : "not a parameter of the model"}`,
      );
    const { nobs } = validate(data);

    const parameters = [...values.keys()].map((name) => model.scope.names.parameters.get(name) as Parameter);
    const varying = parameters.filter(({ name }) => values.get(name)?.length !== 1);
    // With no rows a mean is 0 / 0, which the chain rule would carry into the gradient of the empty sum.
    const objective = nobs ? model.objective : add(model.onceTerm, model.logPrior);
    const known = cached(forms, model, () => new Map<string, Form>());
    const form = cached(known, JSON.stringify([!nobs, [...values.keys()], varying.map(({ name }) => name)]), () => {
      refuseLostMeans(cache, data, varying);
      return rowWise(objective, parameters, varying);
    });
    const frame = new Frame(columns.rows, (column) =>
      column === row ? new Float64Array(columns.rows).map((_, i) => i) : sourceOf(column).read(data),
    );
    return { ...evaluation(form, frame, joined([...values.values()])), nobs };
  };
}
