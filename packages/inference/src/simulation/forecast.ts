/** The distribution of an expression in future rows, by simulation. */

import { type Expr, ifElse, reals, square, sub } from "@thetahat/autodiff";
import type { Diagnostic } from "../base/diagnostic.ts";
import { checkOptions, countRule, type Rules, refuseUsage } from "../base/options.ts";
import { type Seeded, seedRules, uniforms } from "../base/random.ts";
import { named, rowList } from "../base/wording.ts";
import { meanOf, varianceOf } from "../distributions/index.ts";
import { moments } from "../distributions/sample.ts";
import { type FitResult, solutionOf } from "../fit/result.ts";
import { type IntervalOptions, intervalRules } from "../intervals/options.ts";
import type { Solution } from "../likelihood/solution.ts";
import { censoringConditions } from "../model/censoring.ts";
import { isCorrelated } from "../model/correlation/clause.ts";
import { sourceOf } from "../model/data-variables.ts";
import type { Dataset } from "../model/dataset.ts";
import { formulaFor } from "../model/prediction/formula.ts";
import { cellsOf } from "../model/prediction/grid.ts";
import { type Formula, replaced } from "../model/prediction/restate.ts";
import { PredictionRows } from "../model/prediction/rows.ts";
import { outcomeColumns, type Response, responsesOf } from "../model/responses.ts";
import { type Data, toTable } from "../table/table.ts";
import { ControlVariates } from "./control-variates.ts";
import { furtherRows, futureRows, undrawable } from "./future-rows.ts";
import { cannotSimulate, refuseSumsOfOutcomes, refuseUnsimulable } from "./obstacles.ts";
import { isSolvedFor } from "./outcomes.ts";
import { Paths } from "./paths.ts";
import { plausibleValues } from "./plausible-values.ts";
import type { Simulated } from "./simulate.ts";
import { requireEstimates, truthOf } from "./truth.ts";

export interface ForecastOptions extends Seeded, Pick<IntervalOptions, "level"> {
  /** This many rows after the end of each series. */
  steps?: number;
  /** The rows that follow the fitted ones. With neither, the fitted rows that end a series and lack their outcomes. */
  data?: Data;
}

/** NaN marks what has no value. */
export interface Forecast {
  name: string;
  level: number;
  /** The future rows' own columns. */
  columns: Simulated;
  /** How many rows each is past the last observed outcome of its series. */
  step: Float64Array;
  /** The expected value, at the estimates. */
  estimate: Float64Array;
  /** The standard deviation and the quantiles, over the outcomes and the error in the estimates. */
  se: Float64Array;
  lower: Float64Array;
  upper: Float64Array;
  diagnostics: Diagnostic[];
}

const rules: Rules<ForecastOptions> = {
  ...seedRules,
  level: intervalRules.level,
  steps: countRule,
  data: ["an object of columns or an array of rows", (value) => typeof value === "object"],
};

const within = (least: number, most: number, x: number): number => Math.max(least, Math.min(most, Math.floor(x)));

/** A 95% limit from 20,000 paths has a Monte Carlo error of 0.02 standard errors, and from 2,000 of 0.06. A draw that is solved for costs some 20 others. */
const pathsFor = (rows: number, isSolved: boolean): number => within(2000, 20_000, (isSolved ? 1e5 : 2e6) / rows);
/** The mean needs fewer, since its control variates take out most of its error. */
const MEAN_PATHS = 8000;
/** Each value of θ costs a pass over the rows, and its error matters less where those are many. */
const valuesFor = (rows: number): number => within(100, 2000, 2e7 / rows);
function refuseUnforecastable(solution: Solution): void {
  const { random, terms } = solution.likelihood.data.model;
  requireEstimates(solution, "forecast from");
  if (terms.some(isCorrelated))
    refuseUsage("`forecast` is not for `correlated` rows", "use `predict` with `conditional`");
  refuseUnsimulable(solution.likelihood);
  if (random.length)
    refuseUsage(
      "`forecast` cannot allow for the error in predicted random effects",
      "`predict` looks one step ahead; or give each group a parameter of its own",
    );
  if (solution.maximum.flats.length)
    refuseUsage("there is no forecast, since the data do not determine every parameter");
  for (const term of terms.filter((each) => censoringConditions(each).length))
    cannotSimulate(term, "the model does not say when a future row is censored");
}

function outcomeFormula({ model }: Dataset): Formula {
  const [name, ...others] = outcomeColumns(model);
  if (others.length) refuseUsage(`name what to forecast: the model has the outcomes ${named([name, ...others])}`);
  const [{ subject, observation, term }] = responsesOf(model).ordered;
  const value = sourceOf(subject as Expr).plain ? (subject as Expr) : observation.response;
  return { name, value, range: reals, place: term.place, uses: [] };
}

/** An outcome's error, and the excess of its square over the variance. Each has mean 0 given the earlier outcomes. */
function controlsOf({ observation: { response, applied, truncation }, term }: Response): Expr[] {
  const error = sub(response, meanOf(applied));
  return truncation ? [] : [error, sub(square(error), varianceOf(applied))].map((x) => ifElse(term.active, x, 0));
}

type Answers = Pick<Forecast, "step" | "estimate" | "se" | "lower" | "upper">;

/** One row's values on every path: at the estimates, with the `controls` of each response in turn, and over the error in θ. */
interface Recorded {
  atEstimates: Float64Array;
  controls: Float64Array[];
  overall: Float64Array;
}

/** Fills in the rows of one series. A control that is not finite shows an outcome with no mean, or no variance. */
function summarise(
  series: readonly number[],
  recorded: readonly (Recorded | undefined)[],
  level: number,
  { step, estimate, se, lower, upper }: Answers,
): void {
  let controlled: ControlVariates | undefined;
  const hasMoment = [true, true];
  for (const [k, i] of series.entries()) {
    step[i] = k + 1;
    if (!recorded[i]) continue;
    const { atEstimates, controls, overall } = recorded[i];
    controlled ??= new ControlVariates(atEstimates.length);
    for (const [j, control] of controls.entries()) {
      if (control.every(Number.isFinite)) controlled.add(control);
      else hasMoment[j % 2] = false;
    }
    if (overall.some(Number.isNaN) || atEstimates.some(Number.isNaN)) continue;
    const tail = Math.floor((overall.length * (1 - level)) / 2);
    overall.sort();
    [lower[i], upper[i]] = [overall[tail], overall[overall.length - 1 - tail]];
    const isKnown = atEstimates.every((x) => x === atEstimates[0]);
    if (isKnown || hasMoment[0]) estimate[i] = isKnown ? atEstimates[0] : controlled.mean(atEstimates);
    if (isKnown || hasMoment[1]) se[i] = overall[0] === overall.at(-1) ? 0 : moments(overall)[1];
  }
}

function findings(name: string, { estimate, se, lower }: Answers, isDropped: (i: number) => boolean): Diagnostic[] {
  const note = (code: Diagnostic["code"], lacks: string, why: string, test: (i: number) => boolean): Diagnostic[] => {
    const some = [...lower.keys()].filter(test);
    return some.length
      ? [{ code, message: `\`${name}\` has no ${lacks} in ${rowList(some)}: ${why}.`, names: [name] }]
      : [];
  };
  const isBlank = (i: number): boolean => Number.isNaN(lower[i]);
  return [
    ...note(
      "rows-dropped",
      "forecast",
      "there or earlier in the series, a cell is missing or no statement has the row",
      isDropped,
    ),
    ...note("no-interval", "forecast", "its formula has no value on some paths", (i) => isBlank(i) && !isDropped(i)),
    ...note(
      "no-moment",
      "mean or no variance",
      "the outcomes have none. Its limits hold",
      (i) => !isBlank(i) && Number.isNaN(estimate[i] + se[i]),
    ),
  ];
}

/** An expression's expected value and prediction interval in rows whose outcomes are not yet seen. By default, the outcome's. */
export function forecast(result: FitResult, target?: string, options: ForecastOptions = {}): Forecast {
  checkOptions(options, rules);
  const solution = solutionOf(result);
  const fitted = solution.likelihood.data;
  const { steps, data, seed = 1, level = result.level } = options;
  if (steps && data) refuseUsage("give `steps` or new rows, not both");
  refuseUnforecastable(solution);
  const given = data && toTable(data);
  const { name, value, place } = target === undefined ? outcomeFormula(fitted) : formulaFor(target, fitted, given);
  refuseSumsOfOutcomes([value], fitted.model, { place });
  const { ordered } = responsesOf(fitted.model);
  const exprs = [value, ...ordered.map(({ term }) => term.value)];
  const future = futureRows(fitted, exprs, steps ? furtherRows(fitted, exprs, steps) : given);
  const rows = new PredictionRows(fitted, future.table, undefined, exprs, future);
  const [adapted] = replaced([value], rows.adapt);
  rows.refuseUnseenLevels(adapted);
  const [skipped, missing] = [undrawable(rows, future), rows.unanswerable(adapted)];
  const drawn = [...skipped.keys()].filter((i) => !skipped[i]);

  solution.watch.enter("forecasting");
  const [uniform, count] = [uniforms(seed), pathsFor(drawn.length, ordered.some(isSolvedFor))];
  const paths = new Paths(
    solution,
    rows,
    drawn.map((i) => future.rows[i]),
    value,
    uniform,
  );
  const first = paths.record(
    [value, ...ordered.flatMap(controlsOf)],
    [{ theta: truthOf(solution), paths: Math.min(count, MEAN_PATHS) }],
  );
  const plausible = plausibleValues(solution, { count: valuesFor(rows.data.frame.rows), paths: count }, uniform);
  const recorded: Recorded[] = [];
  for (const [at, [overall]] of paths.record([value], plausible).entries()) {
    const [atEstimates, ...controls] = first[at];
    recorded[drawn[at]] = { atEstimates, controls, overall: missing[drawn[at]] ? overall.fill(Number.NaN) : overall };
  }

  const [step, estimate, se, lower, upper] = [0, 1, 2, 3, 4].map(() =>
    new Float64Array(missing.length).fill(Number.NaN),
  );
  const answers = { step, estimate, se, lower, upper };
  for (const series of future.series[0]) summarise(series, recorded, level, answers);
  const columns = Object.fromEntries(future.table.names.map((column) => [column, cellsOf(rows.columns.raw(column))]));
  return { name, level, columns, ...answers, diagnostics: findings(name, answers, (i) => skipped[i] + missing[i] > 0) };
}
