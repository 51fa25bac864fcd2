import { lazy } from "@thetahat/autodiff";
import { InputError, parse } from "@thetahat/parser";
import { checkOptions, type Rules, refuseUsage } from "../base/options.ts";
import { type RunOptions, runRules, Watch } from "../base/watch.ts";
import { counted } from "../base/wording.ts";
import { solvedAgain } from "../fit/fit.ts";
import type { FitOptions } from "../fit/options.ts";
import { FitResult, optionsFor } from "../fit/result.ts";
import { Estimate } from "../intervals/estimate.ts";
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
import { needRows, Outline, RowsNeeded } from "../table/outline.ts";
import { type Data, type Table, toTable } from "../table/table.ts";
import { restoreCorrections } from "./corrections.ts";
import { withSavedEffects } from "./effects.ts";
import { fromText, refuseSaved, type SavedFit } from "./format.ts";
import { hashOfColumn } from "./hash.ts";
import { DatasetWithoutRows } from "./learnt.ts";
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

const hasSameParameters = ({ data }: Likelihood, { solution }: SavedFit): boolean =>
  namesOf(data).join("\0") === solution.names.join("\0");

function withoutRows(saved: SavedFit, options: FitOptions): Solution {
  const answers = [...saved.answers];
  const { model, outline } = modelFromOutline(saved, options, () => (answers.shift() ?? needRows())[0]);
  const watch = new Watch(options);
  const plain = likelihoodWithoutRows(saved.solution, new DatasetWithoutRows(model, outline, watch, saved.learnt));
  const { theta, values } = saved.solution;
  const agrees = (x: number, i: number): boolean => !(Math.abs(x - values[i]) > ROUNDING * Math.abs(x));
  if (answers.length || !hasSameParameters(plain, saved) || !plain.valuesAt(vector(theta)).every(agrees))
    refuseSaved(
      "this version of thetahat reads the saved model otherwise than the one that fitted it",
      "give the fitted rows too, or fit it again",
    );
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

/** An ordinary maximum is one step from its saved place. What makes any other kind, the search finds again. */
function maximumFrom(likelihood: Likelihood, saved: SavedFit): SearchResult | undefined {
  if (!hasSameParameters(likelihood, saved))
    refuseSaved(
      "with these rows the model has other parameters than the saved fit",
      "leave out the columns that the fit did not have",
    );
  const { converged, boundaries, flats, isSmoothed, values } = saved.solution;
  if (!converged || isSmoothed || boundaries.length + flats.length) return undefined;
  const { objective, search } = likelihood;
  const ascent = maximise(objective, likelihood.thetaFor(vector(values)));
  const maximum = ascent && examine(objective, ascent, { design: search.design });
  return maximum && isOrdinary(maximum) ? { maximum, others: [] } : undefined;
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

/** The result that `save` was given, from its text or from what `JSON.parse` makes of that. */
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
  const settings = { method: "auto" as const, level: 0.95, ...saved.options, ...given };
  const summary = { ...saved.result, estimates: saved.result.estimates.map(Estimate.from) };
  const table = data && toTable(data);
  if (table) checkSameRows(table, saved);
  const rowless = table ? undefined : withoutRows(saved, settings);
  const solution = lazy(
    () => rowless ?? solvedAgain(saved.model, table as Table, settings, (likelihood) => maximumFrom(likelihood, saved)),
  );
  const result = new (table ? FitResult : ResultWithoutRows)(summary, { solution, options: settings });
  sources.set(result, saved);
  return result;
}
