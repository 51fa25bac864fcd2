import { lazy } from "@thetahat/autodiff";
import { InputError, parse } from "@thetahat/parser";
import { checkOptions, type Rules, refuseUsage } from "../base/options.ts";
import { type RunOptions, runRules, Watch } from "../base/watch.ts";
import { counted } from "../base/wording.ts";
import { solvedAgain } from "../fit/fit.ts";
import type { FitOptions } from "../fit/options.ts";
import { FitResult, optionsFor } from "../fit/result.ts";
import { asEstimate, type Estimate } from "../intervals/estimate.ts";
import type { IntervalOptions } from "../intervals/options.ts";
import { isApproximate } from "../intervals/without-rows.ts";
import type { Likelihood } from "../likelihood/likelihood.ts";
import type { Solution } from "../likelihood/solution.ts";
import type { Extensions } from "../model/callables.ts";
import type { Model } from "../model/model.ts";
import { modelRules } from "../model/options.ts";
import { readModel } from "../model/read-model.ts";
import { examine } from "../optimise/diagnose/examine.ts";
import { isOrdinary } from "../optimise/diagnose/maximum.ts";
import { maximise } from "../optimise/maximise.ts";
import type { SearchResult } from "../optimise/search.ts";
import { Columns } from "../table/columns.ts";
import { hashOfColumn } from "../table/hash.ts";
import { withColumnsKept } from "../table/kept-columns.ts";
import { needRows, Outline, RowsNeeded } from "../table/outline.ts";
import { type Data, type Table, toTable } from "../table/table.ts";
import { checkAnswers } from "./checks.ts";
import { restoreCorrections } from "./corrections.ts";
import { withSavedEffects } from "./effects.ts";
import { fromText, type SavedFit } from "./format.ts";
import { DatasetWithoutRows, noted } from "./learnt.ts";
import { refuseOtherReading, refuseSaved } from "./refusals.ts";
import { likelihoodWithoutRows, namesOf, solutionWithoutRows, vector } from "./solution.ts";

type OwnCode = Pick<Extensions, "distributions" | "functions">;

export interface LoadOptions extends OwnCode, Omit<RunOptions, "signal"> {
  /** The rows that were fitted. With them the result answers every question that the fit did. */
  data?: Data;
}

const { signal: _, ...laterRules } = runRules;
const rules: Rules<LoadOptions> = {
  ...laterRules,
  distributions: modelRules.distributions,
  functions: modelRules.functions,
  data: ["an object of columns or an array of rows", (value) => typeof value === "object"],
};

/** Reads the model as the fit did, with `fromCells` in place of the rows. */
export function modelFromOutline(
  { model: source, options, columns, rows }: Pick<SavedFit, "model" | "options" | "columns" | "rows">,
  { distributions, functions }: OwnCode,
  fromCells: Outline["fromCells"],
): { model: Model; outline: Outline } {
  const outline = new Outline(columns, rows, fromCells);
  const text = { source, tree: parse(source), extensions: { distributions, functions, files: options.files } };
  return { outline, model: readModel(text, outline, new Map(Object.entries(options.set ?? {}))) };
}

/** The relative difference that another engine's rounding may make in a parameter that is worked out from θ. */
const ROUNDING = 1e-9;

/** The saved values of the parameters in this likelihood's order, if they are the same parameters. */
function savedValues({ data }: Likelihood, { solution: { names, values } }: SavedFit): Float64Array | undefined {
  const byName = new Map(names.map((name, position) => [name, values[position]]));
  const own = namesOf(data);
  const isSame = new Set(own).size === byName.size && [...own].every((name) => byName.has(name));
  return isSame ? Float64Array.from(own, (name) => byName.get(name) as number) : undefined;
}

function withoutRows(saved: SavedFit, options: FitOptions): Solution {
  const { model, outline } = modelFromOutline(saved, options, (key) => (noted(saved.answers, key) ?? needRows())[0]);
  const watch = new Watch(options);
  const data = new DatasetWithoutRows(model, outline, watch, saved.learnt, saved.solution);
  const plain = likelihoodWithoutRows(saved.solution, data);
  const values = savedValues(plain, saved) ?? refuseOtherReading("the parameters");
  const agrees = (x: number, i: number): boolean =>
    Object.is(x, values[i]) || Math.abs(x - values[i]) <= ROUNDING * Math.abs(x);
  if (!plain.valuesAt(vector(saved.solution.theta)).every(agrees)) refuseOtherReading("the estimates");
  const solution = solutionWithoutRows(saved.solution, withSavedEffects(plain, saved.effects), options, watch);
  restoreCorrections(solution, saved.corrections);
  return solution;
}

function checkSameRows(table: Table, saved: SavedFit): void {
  const refuse = (why: string, column?: string): never => {
    const hint = "give the same rows in the same order; new rows to predict at go in `data` of `predict`, or --at";
    throw new InputError({
      code: "data",
      reason: `these are not the rows that were fitted: ${why}`,
      hint,
      cell: column === undefined ? undefined : { column },
    });
  };
  const columns = new Columns(table);
  if (table.rows !== saved.rows) refuse(`the fit had ${counted(saved.rows, "row")}, and they are ${table.rows}`);
  for (const { name, hash } of saved.columns)
    if (!columns.has(name)) refuse("they lack this column", name);
    else if (hashOfColumn(columns, name) !== hash) refuse("this column differs", name);
}

/** A gain of this much in the log-likelihood moves no quantity by over 0.1 standard errors. */
const GREATEST_GAIN = 0.005;

/** An ordinary maximum is one step from its saved place. What makes any other kind, the search finds again. */
function maximumFrom(likelihood: Likelihood, saved: SavedFit): SearchResult | undefined {
  const values = savedValues(likelihood, saved);
  if (!values)
    refuseSaved(
      "with these rows the model has other parameters than the saved fit",
      "leave out the columns that the fit did not have",
    );
  const { converged, boundaries, flats, isSmoothed } = saved.solution;
  if (!converged || isSmoothed || boundaries.length + flats.length) return undefined;
  const { objective, search } = likelihood;
  const start = likelihood.thetaFor(values);
  const ascent = maximise(objective, start);
  const maximum = ascent && examine(objective, ascent, { design: search.design });
  if (!maximum || !isOrdinary(maximum)) return undefined;
  if (ascent.value - objective.evaluate(start, 0).value > GREATEST_GAIN)
    refuseSaved("this version of thetahat finds another maximum than the saved one", "fit it again");
  return { maximum, others: [] };
}

const sources = new WeakMap<FitResult, SavedFit>();

export const loadedFrom = (result: FitResult): SavedFit | undefined => sources.get(result);

class ResultWithoutRows extends FitResult {
  /** A parameter or a report has its saved row, whatever method made that, unless the options differ. */
  override interval(target: string, options: IntervalOptions = {}): Estimate {
    const isAsFitted = (): boolean => JSON.stringify(optionsFor(this, options)) === JSON.stringify(optionsFor(this));
    const own = sources.get(this)?.options.simultaneous
      ? undefined
      : this.estimates.find(({ name }) => name === target);
    try {
      const row = super.interval(target, options);
      return own && isApproximate(row) && isAsFitted() ? own : row;
    } catch (error) {
      if (own && error instanceof RowsNeeded && isAsFitted()) return own;
      throw error;
    }
  }
}

type Given = Omit<LoadOptions, "data">;

const settingsOf = (saved: SavedFit, given: Given): FitOptions => ({
  method: "auto",
  level: 0.95,
  ...saved.options,
  ...given,
});

function resultOf(Kind: typeof FitResult, saved: SavedFit, options: FitOptions, solution: () => Solution): FitResult {
  // The caller may change its result, and `save` must still give what was loaded.
  const summary = structuredClone(saved.result);
  const result = new Kind({ ...summary, estimates: summary.estimates.map(asEstimate) }, { solution, options });
  sources.set(result, saved);
  return result;
}

export function resultWithoutRows(saved: SavedFit, given: Given): FitResult {
  const options = settingsOf(saved, given);
  const solution = withoutRows(saved, options);
  return resultOf(ResultWithoutRows, saved, options, () => solution);
}

function resultWithRows(saved: SavedFit, given: Given, table: Table): FitResult {
  checkSameRows(table, saved);
  const options = settingsOf(saved, given);
  const solution = lazy(() => solvedAgain(saved.model, table, options, (likelihood) => maximumFrom(likelihood, saved)));
  return resultOf(FitResult, saved, options, solution);
}

/** The result that `save` was given, from its text, the bytes of that, or what `JSON.parse` makes of it. */
export function load(text: string | object, options: LoadOptions = {}): FitResult {
  checkOptions(options, rules);
  const saved = fromText(text);
  const { data, ...given } = options;
  const lacking = saved.extensions.find((name) => !Object.hasOwn({ ...given.distributions, ...given.functions }, name));
  if (lacking !== undefined)
    refuseUsage(
      `the saved model uses \`${lacking}\`, which is made in JavaScript and so is not saved`,
      "give it to `load` again, in `distributions` or `functions`",
    );
  if (data) return resultWithRows(saved, given, withColumnsKept(toTable(data)));
  const result = resultWithoutRows(saved, given);
  if (saved.checks) checkAnswers(result, saved.checks);
  return result;
}
