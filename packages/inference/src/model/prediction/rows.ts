/** The rows to predict at, fitted or new, and the fit's parameters as those rows see them. */
import {
  anyOf,
  constant,
  type Expr,
  type Frame,
  GAPS,
  hasParameter,
  type Interval,
  inputsOf,
  isAggregate,
  isMissing,
  isVariable,
  isZero,
  newColumn,
  type ParameterValues,
  Point,
  perExpression,
  SingleRow,
  stabilise,
  variesByRow,
} from "@thetahat/autodiff";
import { InputError, nearestName } from "@thetahat/parser";
import { cached } from "../../base/cached.ts";
import { appended } from "../../table/appended.ts";
import { Columns } from "../../table/columns.ts";
import { absentLevel, findLevel } from "../../table/labels.ts";
import type { Table, TextColumn } from "../../table/table.ts";
import { groupingsIn, missingSoFar, readsSeries } from "../across/reads.ts";
import { dataVariable, sourceOf } from "../data-variables.ts";
import { Dataset } from "../dataset.ts";
import { missingIn } from "../missing.ts";
import type { Model } from "../model.ts";
import { type Reference, referenceOf } from "../parameter.ts";
import { isLag, outcomeColumns, rowReads } from "../responses.ts";
import { SharedAggregatesFrame } from "../shared-aggregates.ts";
import { GroupSums } from "./group-sums.ts";
import { type Formula, restated } from "./restate.ts";
import { alongSolutions } from "./solutions.ts";
import { parameterSpace, type Space } from "./space.ts";

/** The columns of new rows, which say so if one that is needed is absent. */
export function newColumns(table: Table): Columns {
  const column = (name: string): ReturnType<Table["column"]> => {
    if (table.names.includes(name)) return table.column(name);
    const near = nearestName(name, table.names);
    throw new InputError({
      code: "data",
      reason: `the prediction needs the column \`${name}\`, which the new rows do not have`,
      hint: near ? `did you mean \`${name}\` where they have \`${near}\`?` : "add it to the new data or the grid",
    });
  };
  const { names, rows } = table;
  return new Columns({ names, rows, column, lineOf: (row) => table.lineOf(row) });
}

class NewData extends Dataset {
  override readonly frame: Frame;

  constructor(columns: Columns, fitted: Dataset) {
    super(fitted.model, columns, {}, fitted);
    const read = (variable: Expr): Float64Array => sourceOf(variable).read(this);
    // A summary such as mean(x) is part of the fitted model, so it keeps its value whatever the new rows hold.
    this.frame = new SharedAggregatesFrame(columns.rows, read, fitted.frame, isAggregate);
  }
}

/** A column that was complete when the model was read may have gaps in new rows. */
const withGaps = perExpression((variable) => {
  const source = sourceOf(variable);
  const { labels, plain, columns, copyOf = variable } = source;
  if (!labels || plain || variable.level & GAPS)
    return dataVariable(variable.name, variable.level | GAPS, { ...source, copyOf });
  const gapped = (data: Dataset): TextColumn => {
    const own = labels(data);
    const holed = columns.filter((name) => data.columns.hasGaps(name)).map((name) => data.columns.labels(name).codes);
    if (!holed.length) return own;
    const codes = newColumn(own.codes.length);
    own.codes.forEach((code, row) => {
      codes[row] = holed.some((other) => Number.isNaN(other[row])) ? Number.NaN : code;
    });
    return { ...own, codes };
  };
  const factor: Expr = dataVariable(variable.name, variable.level | GAPS, {
    columns,
    copyOf,
    labels: gapped,
    read: (data) => data.labels(factor).codes,
  });
  return factor;
});

/** Lagged columns run over the new rows alone, unless the model has a recursion. */
const continuesSeries = (exprs: readonly Expr[], { terms }: Model): boolean =>
  readsSeries(exprs) || (rowReads(exprs).some(isLag) && readsSeries(terms.map(({ value }) => value)));

const afterFitted = ({ columns, model }: Dataset, table: Table): Among => ({
  whole: appended(columns, newColumns(table), outcomeColumns(model)),
  rows: new Int32Array(table.rows).map((_, i) => columns.rows + i),
});

const amongOthers = (exprs: readonly Expr[], fitted: Dataset, table: Table): Among | undefined =>
  continuesSeries(exprs, fitted.model)
    ? afterFitted(fitted, table)
    : alongSolutions(exprs, fitted, table, newColumns(table));

/** A table that has the other rows which they read, and the places in it of the rows to predict at. */
export interface Among {
  whole: Table;
  rows: ArrayLike<number>;
}

export class PredictionRows {
  /** The rows to predict at, after the fitted ones if they continue those. */
  readonly data: Dataset;
  /** Only the rows to predict at. */
  readonly frame: Frame;
  readonly columns: Columns;
  /** What stands for one of the model's nodes in these rows, if not itself. */
  readonly adapt: (node: Expr) => Expr | undefined;
  private readonly levels = new Map<Expr, (string | undefined)[]>();
  private readonly tables = new Map<Expr, Int32Array>();
  private readonly singleRows = new Map<Expr, SingleRow>();

  /** `exprs` is what is to be predicted. If that has a recursion, the new rows continue the fitted series. */
  constructor(
    readonly fitted: Dataset,
    table?: Table,
    readonly space: Space = parameterSpace(fitted),
    exprs: readonly Expr[] = [],
    among: Among | undefined = table && amongOthers(exprs, fitted, table),
  ) {
    this.columns = table ? newColumns(table) : fitted.columns;
    this.data = table ? new NewData(among ? new Columns(among.whole) : this.columns, fitted) : fitted;
    this.frame = among ? this.data.frame.sample(among.rows) : this.data.frame;
    this.adapt = new GroupSums(exprs, this.data, (node) => this.adaptVariable(node)).adapt;
  }

  private adaptVariable(node: Expr): Expr | undefined {
    if (this.data === this.fitted || !isVariable(node) || !variesByRow(node)) return undefined;
    if (sourceOf(node)?.groups) return undefined;
    if (!hasParameter(node)) return withGaps(node);
    const { parameter, factor } = referenceOf(node) as Required<Reference>;
    return parameter.gather(withGaps(factor), this.fitted.model.scope.data.positions(withGaps(factor)));
  }

  /** A joint node in one row of `data`, as a function of the parameters alone. */
  inRow(node: Expr, row: number, range: Interval = node.range): Expr {
    const single = cached(this.singleRows, node, () => new SingleRow(stabilise(node), this.data.frame, range));
    const argument = (input: Expr): Expr =>
      input.index ? this.atLevel(input, this.data.frame.column(input.index)[row]) : input;
    return single.at(row, single.inputs.map(argument));
  }

  /** A gathered parameter at the level with this code. */
  atLevel(gathered: Expr, code: number): Expr {
    const label = this.fittedLabels(gathered)[code];
    return label === undefined ? constant(Number.NaN) : (referenceOf(gathered) as Reference).parameter.level(label);
  }

  /** For a gathered parameter, the fit's own label for each level of these rows, if it has that level. */
  fittedLabels(gathered: Expr): (string | undefined)[] {
    return cached(this.levels, gathered, () => {
      const { parameter, factor } = referenceOf(gathered) as Required<Reference>;
      const known = [...this.space.levels(parameter).keys()];
      const exact = new Set(known);
      const { levels } = this.data.labels(factor);
      return levels.map((label) => (exact.has(label) ? label : known[findLevel(known, label)]));
    });
  }

  /** A gathered parameter's place in θ for each value of its index. */
  positions(gathered: Expr): Int32Array {
    return cached(this.tables, gathered, () => {
      const { parameter } = referenceOf(gathered) as Reference;
      return Int32Array.from([...this.fittedLabels(gathered), undefined], (label) =>
        label === undefined ? -1 : (this.space.levels(parameter).get(label) ?? -1),
      );
    });
  }

  /** The entries of any vector like θ that a gathered parameter picks. */
  picked(gathered: Expr, vector: ArrayLike<number>): Float64Array {
    return Float64Array.from(this.positions(gathered), (position) => (position < 0 ? 0 : vector[position]));
  }

  at(theta: Float64Array): ParameterValues & { point: Point } {
    const { vector } = this.space.at(theta);
    const point = new Point(this.fitted.frame, this.space.layout, vector);
    return {
      point,
      scalar: (input) => (hasParameter(input) ? point.scalar(input) : this.frame.scalar(input)),
      table: (gathered) => this.picked(gathered, vector),
    };
  }

  /** A label that the fit never saw has no parameter, and would equal no text that it is compared with. */
  refuseUnseenLevels(expr: Expr): void {
    if (this.data === this.fitted) return;
    const grouping = groupingsIn([expr]).map((groups) => withGaps(sourceOf(groups).groups as Expr));
    for (const input of inputsOf([this.space.restate(expr, this.adapt)]).filter(variesByRow)) {
      if (grouping.includes(input)) continue;
      const { parameter, factor = input } = referenceOf(input) ?? {};
      // A cell of crossed factors may be empty, which costs only its own rows their answers.
      if (typeof parameter?.base === "object") continue;
      const { labels, columns } = sourceOf(factor);
      if (!labels || !(parameter || columns.every((name) => this.fitted.columns.has(name)))) continue;
      const known = parameter ? [...this.space.levels(parameter).keys()] : this.fitted.labels(factor).levels;
      const exact = new Set(known);
      const [codes, { levels }] = [this.frame.column(factor), this.data.labels(factor)];
      const unseen = levels.map((label) => !exact.has(label) && findLevel(known, label) < 0);
      const row = unseen.includes(true) ? codes.findIndex((code) => unseen[code]) : -1;
      if (row < 0) continue;
      const subject = `no fitted row of \`${factor.name || columns.join(", ")}\``;
      const { refusal } = absentLevel(levels[codes[row]], known, subject);
      const isGroup = this.fitted.model.random.some((effect) => effect.parameter.name === parameter?.name);
      const hint = isGroup
        ? "for a new group, average over the effects with marginal(...), or leave them out"
        : refusal.hint;
      throw new InputError({ ...refusal, hint, code: "data", cell: this.columns.cell(row, columns[0]) });
    }
  }

  /** Marks the rows that read a missing cell, or a level that only rows outside the fit hold. */
  unanswerable(written: Expr): Uint8Array {
    const expr = this.space.restate(written, this.adapt);
    const marks = new Uint8Array(this.frame.rows);
    const ungrouped = groupingsIn([expr]).map((groups) => sourceOf(groups).groups as Expr);
    const missing =
      this.data === this.fitted
        ? missingIn(expr)
        : anyOf([missingSoFar(expr), ...ungrouped.map((factor) => isMissing(withGaps(factor)))]);
    if (!isZero(missing)) marks.set(this.frame.column(missing));
    for (const input of inputsOf([expr])) {
      if (!input.index || !this.fittedLabels(input).includes(undefined)) continue;
      const [labels, codes] = [this.fittedLabels(input), this.frame.column(input.index)];
      for (let row = 0; row < marks.length; row++)
        if (codes[row] < labels.length && labels[codes[row]] === undefined) marks[row] = 1;
    }
    return marks;
  }
}

/** The formula with one row's values of the `keyOf` each input. `rangeOf` may know more of a joint node's range. */
export function atValues(
  formula: Formula,
  inputs: readonly Expr[],
  values: readonly number[],
  rows: PredictionRows,
  rangeOf?: (joint: Expr) => Interval,
): Formula {
  const valueOfInput = (input: Expr, value: number): Expr => {
    if (!hasParameter(input)) return constant(value);
    return input.index ? rows.atLevel(input, value) : rows.inRow(input, value, rangeOf?.(input));
  };
  const replacements = new Map(inputs.map((input, i) => [input, valueOfInput(input, values[i])]));
  return restated(formula, (node) => replacements.get(node));
}
