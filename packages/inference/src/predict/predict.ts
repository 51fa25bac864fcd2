import { inputsOf, isState, isValue, isZero, joinsRows, variesByRow, withTemporaryNodes } from "@thetahat/autodiff";
import { cached } from "../base/cached.ts";
import type { Diagnostic, DiagnosticCode } from "../base/diagnostic.ts";
import { checkOptions, flagRule, type Rules, refuseUsage } from "../base/options.ts";
import { brief, grouped, rowList } from "../base/wording.ts";
import { type FitResult, optionsFor, solutionOf } from "../fit/result.ts";
import { blank } from "../intervals/answer.ts";
import { ownCorrection } from "../intervals/auto.ts";
import type { MethodLabel } from "../intervals/estimate.ts";
import { answerFindings, obstacleFindings } from "../intervals/findings.ts";
import { type Request, requestFor, twoSided } from "../intervals/method.ts";
import { correctsByDefault, type IntervalOptions, intervalRules, methodTraits } from "../intervals/options.ts";
import { DELTA_TOLERANCE } from "../intervals/screen/delta-error.ts";
import { approximateNote, hasQuadraticMean } from "../intervals/without-rows.ts";
import { spaceFor } from "../likelihood/latent.ts";
import { isRobust } from "../likelihood/solution.ts";
import { acrossIn, groupingsIn } from "../model/across/reads.ts";
import type { Dataset } from "../model/dataset.ts";
import type { Model } from "../model/model.ts";
import { formulaFor, responseMean } from "../model/prediction/formula.ts";
import { type Grid, gridTable } from "../model/prediction/grid.ts";
import { type Formula, restated } from "../model/prediction/restate.ts";
import { PredictionRows } from "../model/prediction/rows.ts";
import { isLag, outcomeColumns, rowReads } from "../model/responses.ts";
import { columnsIn } from "../model/validate.ts";
import { type Data, toTable } from "../table/table.ts";
import { applyDefaultRule, measuredRows } from "./default-rows.ts";
import { interpolateRows } from "./interpolated-rows.ts";
import { krigedResponse } from "./kriging.ts";
import { Prediction } from "./prediction.ts";
import {
  addLimits,
  assessRows,
  degreesOfFreedom,
  type RowAnswers,
  type State,
  stateCode,
  states,
} from "./row-intervals.ts";
import { affineParts, type RowShape } from "./row-scales.ts";
import { answerIndividually, differentRows } from "./single-rows.ts";
import { SurvivalCurve, soleCoxTerm, withEventTimes } from "./survival/curve.ts";

export interface PredictOptions extends Pick<IntervalOptions, "method" | "level" | "df" | "side"> {
  /** New rows. By default, every row of the fitted data. */
  data?: Data;
  /** Every combination of these columns' values; with `data`, for each of its rows. */
  grid?: Grid;
  /** Predict the response itself, given the fitted rows that are `correlated` with it: kriging, or a forecast. */
  conditional?: boolean;
}

const isObject = (value: unknown): boolean => typeof value === "object";
const rules: Rules<PredictOptions> = {
  method: intervalRules.method,
  level: intervalRules.level,
  df: intervalRules.df,
  side: intervalRules.side,
  conditional: flagRule,
  data: ["an object of columns or an array of rows", isObject],
  grid: ["an object with the values of each column", (value) => isObject(value) && !Array.isArray(value)],
};

/** A profile costs about a fit, so the smaller the fit, the more rows get one without its being asked for. */
const mostSingleRows = (fittedRows: number): number => Math.max(100, Math.min(1000, Math.floor(2e6 / fittedRows)));

const isDelta = ({ options: { method = "auto" } }: Request): boolean => methodTraits[method].fromDelta;

/** The rows in each state but `fine`. */
function markedRows(state: Uint8Array): Map<State, number[]> {
  const marked = new Map<State, number[]>();
  for (let row = 0; row < state.length; row++)
    if (state[row]) cached(marked, states[state[row]], (): number[] => []).push(row);
  return marked;
}

function clearIntervals({ se, lower, upper, method, df }: RowAnswers, rows: readonly number[]): void {
  for (const row of rows) {
    se[row] = lower[row] = upper[row] = Number.NaN;
    method[row] = "none";
    if (df) df[row] = Number.NaN;
  }
}

function addSingleRows(
  formula: Formula,
  rows: PredictionRows,
  answers: RowAnswers,
  chosen: readonly number[],
  request: Request,
): Diagnostic[] {
  const most = isDelta(request) ? mostSingleRows(rows.fitted.frame.rows) : Infinity;
  const names = [formula.name];
  const groups = differentRows(formula, rows, chosen, most);
  if (!groups) {
    clearIntervals(answers, chosen);
    const message = `\`${formula.name}\` has no interval in ${rowList(chosen)}: the delta method does not hold there, and only ${grouped(most)} different rows are profiled unasked. Set \`method\` to "profile" or "delta", or predict at fewer rows.`;
    return [{ code: "no-interval", message, names }];
  }
  const found = answerIndividually(formula, rows, groups, request);
  const notes = new Map<string, { first: Diagnostic; members: number[] }>();
  found.answers.forEach(({ row, obstacle }, i) => {
    for (const at of groups[i].members) {
      for (const key of ["estimate", "se", "lower", "upper"] as const) answers[key][at] = row[key] ?? Number.NaN;
      answers.method[at] = row.method;
      if (answers.df || row.df !== undefined) degreesOfFreedom(answers)[at] = row.df ?? Number.NaN;
    }
    for (const first of answerFindings([{ row, obstacle }], request.solution)) {
      const note = cached(notes, first.code, () => ({ first, members: [] as number[] }));
      for (const at of groups[i].members) note.members.push(at);
    }
  });
  return [
    ...found.moved.map((note) => ({ ...note, names })),
    ...[...notes.values()].map(({ first, members }) => ({
      ...first,
      message: `In ${rowList(members)}${members.length > 1 ? ", as in the first of them" : ""}: ${first.message}`,
    })),
  ];
}

/** The default answers at most this many different rows one by one. It interpolates the limits of more. */
const MOST_EXACT_ROWS = 256;
/** With differential equations a row costs dozens of solutions, so fewer are answered, and fewer interpolated between. */
const MOST_SOLVED_ROWS = 60;

function correctRows(
  formula: Formula,
  shapes: readonly RowShape[],
  rows: PredictionRows,
  answers: RowAnswers,
  request: Request,
): Diagnostic[] {
  const doubtful = applyDefaultRule(formula.value, shapes, rows, answers, request);
  if (!rows.fitted.hasRows && !ownCorrection(request))
    return doubtful.length ? [approximateNote(formula.name, ` in ${rowList(doubtful)}`)] : [];
  for (const row of doubtful) answers.state[row] = stateCode("individual");
  const budget = rows.fitted.model.scope.names.equations.rows
    ? MOST_SOLVED_ROWS
    : mostSingleRows(rows.fitted.frame.rows);
  const chosen = shapes.map((shape) => measuredRows(shape, answers, "individual"));
  const most = Math.min(MOST_EXACT_ROWS, budget >> 1);
  const sizes = chosen.map((some) => differentRows(formula, rows, some, most)?.length ?? Infinity);
  if (sizes.reduce((sum, size) => sum + size, 0) <= most) return [];
  const errors = shapes.map(({ range }, k) =>
    sizes[k] > most / shapes.length ? interpolateRows(formula, range, chosen[k], rows, answers, request, budget) : 0,
  );
  const error = Math.max(...errors);
  const isExact = rows.fitted.hasRows || (hasQuadraticMean(request.solution) && !isRobust(request.solution));
  const notes = isExact ? [] : [approximateNote(formula.name)];
  if (!(error > DELTA_TOLERANCE)) return notes;
  const message = `The limits of \`${formula.name}\` are interpolated between some of the rows, and may be off by ${brief(error, 2)} standard errors. Predict at ${grouped(most)} rows or fewer for exact ones.`;
  return [...notes, { code: "interpolated", message, names: [formula.name] }];
}

const reasons: Partial<Record<State, { code: DiagnosticCode; why: string }>> = {
  missing: { code: "rows-dropped", why: "a cell that it reads is missing, or holds a level that no fitted row has" },
  aliased: { code: "not-identified", why: "there it depends on parameters that the data cannot tell apart" },
  divergent: { code: "no-maximum", why: "there it depends on a parameter that runs to infinity" },
  unbounded: { code: "no-maximum", why: "the likelihood has no upper limit" },
  undefined: { code: "no-interval", why: "its formula has no value there" },
  unobserved: { code: "after-follow-up", why: "no fitted row of its stratum was followed for that long" },
};

/** Takes away every number that only looks like an answer, and says so. */
function clearBlocked(name: string, answers: RowAnswers, marked: Map<State, number[]>): Diagnostic[] {
  return Object.entries(reasons).flatMap(([state, reason]) => {
    const rows = marked.get(state as State);
    if (!rows) return [];
    for (const row of rows) answers.estimate[row] = Number.NaN;
    clearIntervals(answers, rows);
    const message = `\`${name}\` has no estimate in ${rowList(rows)}: ${reason.why}.`;
    return [{ code: reason.code, message, names: [name] }];
  });
}

function rescale({ estimate, se, lower, upper }: RowAnswers, [factors, shifts]: readonly Float64Array[]): void {
  for (let row = 0; row < estimate.length; row++) {
    const [factor, shift] = [factors[row], shifts[row]];
    const [from, to] = factor < 0 ? [upper[row], lower[row]] : [lower[row], upper[row]];
    estimate[row] = factor * estimate[row] + shift;
    se[row] *= Math.abs(factor);
    lower[row] = factor * from + shift;
    upper[row] = factor * to + shift;
  }
}

/** A factor of 0 leaves only the shift, whether or not the data determine what it multiplies. */
function markConstant(answers: RowAnswers, factors: Float64Array, method: MethodLabel): void {
  const { estimate, se, lower, upper, state } = answers;
  for (let row = factors.indexOf(0); row >= 0; row = factors.indexOf(0, row + 1)) {
    if (states[state[row]] === "missing" || states[state[row]] === "undefined") continue;
    estimate[row] = se[row] = lower[row] = upper[row] = 0;
    [answers.method[row], state[row]] = [method, stateCode("constant")];
  }
}

function answerRows(
  formula: Formula,
  rows: PredictionRows,
  request: Request,
): { answers: RowAnswers; diagnostics: Diagnostic[] } {
  const { core, factor, shift } = affineParts(formula.value);
  const inner = { ...formula, value: core };
  const state = rows.unanswerable(formula.value);
  const affine = isValue(factor, 1) && isZero(shift) ? undefined : rows.frame.columns([factor, shift]);
  if (affine)
    for (let row = 0; row < state.length; row++)
      if (!state[row] && !Number.isFinite(affine[0][row] + affine[1][row])) state[row] = stateCode("undefined");
  const answers = assessRows(core, rows, state, request);

  // An expression with no column is one report, which may have a declared range.
  const shapes = isDelta(request) && variesByRow(core) ? addLimits(inner, rows, answers, request) : undefined;
  if (!shapes) for (let row = 0; row < state.length; row++) state[row] ||= stateCode("individual");
  if (affine) markConstant(answers, affine[0], isDelta(request) ? "delta" : (request.options.method as MethodLabel));
  const diagnostics =
    shapes && correctsByDefault(request.options) ? correctRows(inner, shapes, rows, answers, request) : [];
  const marked = markedRows(state);
  diagnostics.push(...clearBlocked(formula.name, answers, marked));
  const individual = marked.get("individual");
  if (individual) diagnostics.push(...addSingleRows(inner, rows, answers, individual, request));
  if (affine) rescale(answers, affine);
  return { answers, diagnostics };
}

/** What is predicted, where that is no expression of the parameters. Its formula stands for the columns that it reads. */
type Special = Pick<SurvivalCurve, "formula" | "answer">;

function specialRows(special: Special, rows: PredictionRows, request: Request): ReturnType<typeof answerRows> {
  const answers = special.answer(rows, request);
  return { answers, diagnostics: clearBlocked(special.formula.name, answers, markedRows(answers.state)) };
}

function unanswered(name: string, count: number, { solution }: Request): ReturnType<typeof answerRows> {
  const [estimate, se, lower, upper] = Array.from({ length: 4 }, () => new Float64Array(count).fill(Number.NaN));
  const answers = { estimate, se, lower, upper, method: new Array(count).fill("none"), state: new Uint8Array(count) };
  return { answers, diagnostics: obstacleFindings([{ row: blank(name) }], solution) };
}

/** The rows of a grid are alternatives to each other, and make no group or series. */
function refuseJoinedGrid({ name, value }: Formula): void {
  const across = acrossIn([value]).filter(joinsRows);
  if (!across.length) return;
  const [what, rows] = across.some(isState) ? ["series", "the next rows"] : ["group", "whole groups"];
  refuseUsage(
    `\`${name}\` reads the other rows of its ${what}, and the rows of a grid make no ${what}`,
    `give ${rows} as new data; a grid may then set a column to one value`,
  );
}

/** Says what to do about the rows that lack an earlier outcome. */
function withForecastHint(diagnostics: Diagnostic[], { value }: Formula, { model, columns }: Dataset): Diagnostic[] {
  const earlier = columnsIn([...acrossIn([value]).filter(isState), ...rowReads([value]).filter(isLag)]);
  if (!outcomeColumns(model).some((name) => earlier.includes(name) && columns.hasGaps(name))) return diagnostics;
  const hint = " Where that is an outcome after the last one observed, `forecast` averages over it.";
  return diagnostics.map((note) => (note.code === "rows-dropped" ? { ...note, message: note.message + hint } : note));
}

/** The columns that a parameter's levels or a sum's groups come from, which a grid takes as levels even if they hold numbers. */
export function factorColumns({ factorUses, random, terms, scope }: Model): Set<string> {
  const strata = terms.map(({ cox }) => ({ factor: cox?.stratum }));
  const indexed = [
    ...factorUses,
    ...random.map(({ parameter }) => parameter),
    ...strata,
    { factor: scope.names.equations.rows?.written.by },
  ];
  const factors = [...indexed.flatMap(({ factor }) => factor ?? []), ...groupingsIn(terms.map(({ value }) => value))];
  return new Set(columnsIn(factors));
}

/** An expression's estimate and interval in each row. With no `target`, the mean of the response, or a Cox fit's survival. */
export function predict(result: FitResult, target?: string, options: PredictOptions = {}): Prediction {
  checkOptions(options, rules);
  return withTemporaryNodes(() => predictionOf(result, target, options));
}

function predictionOf(result: FitResult, target: string | undefined, options: PredictOptions): Prediction {
  const solution = solutionOf(result);
  const fitted = solution.likelihood.data;
  const { data, grid, conditional, ...own } = options;
  const settings = optionsFor(result, own);
  const { level = 0.95, side = "both" } = settings;
  // A row's factor may be negative and swap its limits, so a one-sided limit is taken from a two-sided interval.
  const request = twoSided(requestFor(solution, { ...settings, null: undefined }));
  const given = data && toTable(data);

  // A model with no data is predicted at one row with no columns.
  const isBare = !given && !fitted.columns.names.length;
  const cox = target === undefined ? soleCoxTerm(fitted) : undefined;
  const table =
    grid || isBare
      ? gridTable(withEventTimes(grid ?? {}, cox, fitted), given, fitted, factorColumns(fitted.model))
      : given;
  const special = conditional ? krigedResponse(target, request) : cox && new SurvivalCurve(cox, fitted, table);
  const written = special?.formula ?? (target === undefined ? responseMean(fitted) : formulaFor(target, fitted, table));
  const rows = new PredictionRows(fitted, table, spaceFor(written, solution), [written.value]);
  const formula = restated(written, rows.adapt);
  const read = columnsIn(inputsOf([rows.space.restate(written.value)]).filter(variesByRow));
  if (grid && rows.frame.rows > (given?.rows ?? 1)) refuseJoinedGrid(formula);
  for (const name of Object.keys(grid ?? {})) if (!read.includes(name)) fitted.columns.require(name, "the grid");
  if (!conditional) rows.refuseUnseenLevels(formula.value);
  solution.watch.enter("predicting");
  const { answers, diagnostics } = solution.maximum.converged
    ? special
      ? specialRows(special, rows, request)
      : answerRows(formula, rows, request)
    : unanswered(formula.name, rows.frame.rows, request);
  if (side !== "both") {
    const [kept, other] = side === "lower" ? [answers.lower, answers.upper] : [answers.upper, answers.lower];
    other.set(kept.map((limit) => (Number.isNaN(limit) ? limit : side === "lower" ? Infinity : -Infinity)));
  }
  const inputs = [...new Set([...Object.keys(grid ?? {}), ...read])].filter((name) => rows.columns.has(name));
  return new Prediction(
    formula.name,
    level,
    inputs,
    rows.columns,
    answers,
    withForecastHint(diagnostics, written, rows.data),
  );
}
