/** The bounds of an expression in each of some rows: a band of regression lines, or the lower and the upper cdf. */
import { average, div, exp, inputsOf, total, variesByRow } from "@thetahat/autodiff";
import { cached } from "../../base/cached.ts";
import { checkOptions, type Rules, refuseUsage } from "../../base/options.ts";
import { logCdf } from "../../distributions/index.ts";
import type { Estimate } from "../../intervals/estimate.ts";
import { sourceOf } from "../../model/data-variables.ts";
import type { Dataset } from "../../model/dataset.ts";
import { type Grid, gridTable } from "../../model/prediction/grid.ts";
import { type Formula, keyOf, restated, rowInputsOf } from "../../model/prediction/restate.ts";
import { atValues, PredictionRows } from "../../model/prediction/rows.ts";
import { columnsIn } from "../../model/validate.ts";
import { type Data, type Table, toTable } from "../../table/table.ts";

export interface RowOptions {
  /** New rows. */
  data?: Data;
  /** Every combination of these columns' values, as for `predict`. */
  grid?: Grid;
}

export interface Band {
  name: string;
  /** The columns that the expression reads, row by row. */
  columns: Record<string, (number | string | null)[]>;
  /** `null` where it has no value. */
  lower: (number | null)[];
  upper: (number | null)[];
}

const isObject = (value: unknown): boolean => typeof value === "object";
const rules: Rules<RowOptions> = {
  data: ["an object of columns or an array of rows", isObject],
  grid: ["an object with the values of each column", (value) => isObject(value) && !Array.isArray(value)],
};

/** The rows that the options describe, or `undefined` for the fitted ones. */
export function rowsFor(fitted: Dataset, options: RowOptions): Table | undefined {
  checkOptions(options, rules);
  const given = options.data && toTable(options.data);
  const factors = new Set(fitted.model.factorUses.flatMap(({ factor }) => sourceOf(factor).columns));
  return options.grid ? gridTable(options.grid, given, fitted, factors) : given;
}

export const orNull = (x: number): number | null => (Number.isNaN(x) ? null : x);

/** A quantity that no varied parameter moves has its estimate for both bounds. */
export const boundsIn = ({ method, estimate, lower, upper }: Estimate): [number | null, number | null] =>
  method === "credal" ? [lower, upper] : [estimate, estimate];

export function bandOf(
  written: Formula,
  fitted: Dataset,
  table: Table | undefined,
  answer: (formula: Formula) => Estimate,
): Band {
  const rows = new PredictionRows(fitted, table, undefined, [written.value]);
  const formula = restated(written, rows.adapt);
  rows.refuseUnseenLevels(formula.value);
  const inputs = rowInputsOf(formula.value);
  const columns = rows.frame.columns(inputs.map(keyOf));
  const unanswerable = rows.unanswerable(formula.value);
  const known = new Map<string, [number | null, number | null]>();
  const bounds = Array.from(unanswerable, (isMissing, row) => {
    if (isMissing) return [null, null];
    const values = columns.map((column) => column[row]);
    return cached(known, values.join(), () => boundsIn(answer(atValues(formula, inputs, values, rows))));
  });
  const cells = (name: string): (number | string | null)[] => {
    const column = rows.columns.raw(name);
    return "codes" in column
      ? Array.from(column.codes, (code) => column.levels[code] ?? null)
      : Array.from(column, orNull);
  };
  const read = columnsIn(inputsOf([written.value]).filter(variesByRow));
  const [lower, upper] = [0, 1].map((side) => bounds.map((pair) => pair[side]));
  return { name: written.name, columns: Object.fromEntries(read.map((name) => [name, cells(name)])), lower, upper };
}

/** P(Y ≤ y) for the model's one response, before any censoring or truncation. `averaged` takes its mean over the fitted rows. */
export function responseCdf({ model }: Dataset, y: number, averaged: boolean): Formula {
  const [term, other] = model.terms.filter(({ kind }) => kind === "likelihood");
  if (!term?.observation || other)
    refuseUsage(
      "the model has no one cdf, since it has no single `~` statement for its data",
      "bound an expression such as cdf(normal(mu, 1), 2)",
    );
  const { place, observation, weight } = term;
  const each = exp(logCdf(observation.applied, y));
  const value = averaged && variesByRow(each) ? average(each, div(weight, total(weight))) : each;
  return { name: `P(Y ≤ ${y})`, value, range: each.range, place, uses: [] };
}
