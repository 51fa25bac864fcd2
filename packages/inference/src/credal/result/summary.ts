import { type Diagnostic, isFailure } from "../../base/diagnostic.ts";
import { blank } from "../../intervals/answer.ts";
import type { Estimate } from "../../intervals/estimate.ts";
import { ownDiagnostics } from "../../intervals/findings.ts";
import { quantitiesOf } from "../../intervals/question.ts";
import type { Dataset } from "../../model/dataset.ts";
import { type Roles, rolesOf } from "../../model/roles.ts";
import { readerNotes } from "../../table/columns.ts";
import type { Analysis } from "../analysis.ts";
import type { CredalOptions, WidthOptions } from "../options.ts";
import { hasFiniteValue, hasMaximum, penaltyOf } from "../outer/resolve.ts";
import { logLikOf } from "../width/path.ts";
import { Answers } from "./answers.ts";
import type { Comparison } from "./compare.ts";
import { cvNotes, fitNotes, type NoMaximumCause, noMaximum, unitCount } from "./findings.ts";

/** The plain data of a result. */
export class SummaryFields {
  /** The maximised Σ log f, without the priors or the penalty. */
  declare readonly logLik: number | null;
  declare readonly nobs: number;
  /** Of the confidence limits in `ends` and of the shared quantities. It says nothing about a credal interval. */
  declare readonly level: number;
  declare readonly vary: string[];
  declare readonly by?: string;
  declare readonly unitCount: number;
  /** What set the width. */
  declare readonly rule: "width" | "elbow" | "cv" | "penalty" | "penalty-cv" | "none";
  /** A list if several parameters vary. */
  declare readonly width: number | number[] | null;
  /** The penalty that was used, or else the one that gives this width. */
  declare readonly penalty: number | null;
  /** Every parameter, then every report. A row with the method `credal` has bounds, and no estimate. */
  declare readonly estimates: Estimate[];
  /** The lower and the upper end of each interval, with standard errors by the sandwich. */
  declare readonly ends: Estimate[];
  declare readonly comparison?: Comparison;
  declare readonly diagnostics: Diagnostic[];
  declare readonly roles: Roles;
}

export type CredalSummary = { -readonly [Field in keyof SummaryFields]: SummaryFields[Field] };

function ruleOf({ width, penalty }: WidthOptions): CredalSummary["rule"] {
  if (penalty !== undefined) return penalty === "cv" ? "penalty-cv" : "penalty";
  return width === undefined ? "none" : typeof width === "string" ? width : "width";
}

/** A result in which nothing is estimated. */
export function emptySummary(data: Dataset, vary: string[], options: CredalOptions): CredalSummary {
  const { level = 0.95, by } = options;
  const rule = ruleOf(options);
  const estimated = rule === "none" ? [] : [...data.layout.coordinates, ...data.model.reports];
  return {
    logLik: null,
    nobs: 0,
    level,
    vary: [...vary],
    ...(by !== undefined && { by }),
    unitCount: 0,
    rule,
    width: null,
    penalty: null,
    estimates: estimated.map(({ name }) => blank(name)),
    ends: [],
    diagnostics: readerNotes(data.columns),
    roles: rolesOf(data.model),
  };
}

export function summarise(analysis: Analysis, options: WidthOptions): { summary: CredalSummary; answers?: Answers } {
  const { problem, fitter, checked } = analysis;
  const { data, vary, watch } = problem;
  const summary = emptySummary(data, vary, { ...analysis.options, width: options.width, penalty: options.penalty });
  const { diagnostics } = summary;
  const names = summary.estimates.map(({ name }) => name);
  summary.nobs = checked.nobs;
  summary.unitCount = unitCount(problem);
  diagnostics.push(...checked.diagnostics);
  if (analysis.options.compare) {
    summary.comparison = analysis.comparison();
    for (const found of summary.comparison.diagnostics) {
      const message = `In the random-effects fit: ${found.message}`;
      diagnostics.push({ code: isFailure(found) ? found.code : "comparison", message });
    }
  }

  const failed = (cause: NoMaximumCause, affected = names): { summary: CredalSummary } => {
    diagnostics.push(noMaximum(problem, cause, affected));
    return { summary };
  };
  const choice = analysis.choose(options);
  if (!choice) {
    if (Number.isNaN(analysis.conditionalPath().elbow) || !hasMaximum(fitter.at(0))) return failed("elbow", [...vary]);
    analysis.path();
    // Otherwise it waits until it is read, but the time limit is the whole call's.
    if (analysis.options.timeLimit) analysis.crossValidation("width");
    return { summary };
  }
  summary.penalty = choice.penalty ?? null;
  if ("failure" in choice) return failed(choice.failure);
  const { widths } = choice;
  summary.width = widths.length > 1 ? [...widths] : widths[0];
  watch.enter("finding the maximum");
  const fit = fitter.best(widths);
  const { maximum } = fit;
  if (!maximum) return failed("width");
  const answers = new Answers(fitter, fit, maximum, summary.level);
  watch.enter("bounding the reports");
  const rows = quantitiesOf(data).map((quantity) => answers.answer(quantity));
  summary.estimates = rows.map(({ row }) => row);
  summary.ends = answers.ends();
  diagnostics.push(...answers.findings(rows), ...ownDiagnostics(rows));
  if (hasFiniteValue(maximum)) summary.logLik = logLikOf(fit, problem);
  if (summary.ends.every(({ estimate }) => estimate !== null)) {
    if (widths.length === 1) summary.penalty ??= penaltyOf(fit);
    diagnostics.push(...fitNotes(problem, fit, answers), ...(choice.cv ? cvNotes(problem, choice.cv) : []));
  }
  return { summary, answers };
}
