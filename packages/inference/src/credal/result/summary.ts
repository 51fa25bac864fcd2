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
import { cvNotes, fitNotes, noMaximum, unitCount } from "./findings.ts";

export interface CredalSummary {
  /** The maximised Σ log f, without the priors or the penalty. */
  logLik: number | null;
  nobs: number;
  /** Of the confidence limits in `ends` and of the shared quantities. It says nothing about a credal interval. */
  level: number;
  vary: string[];
  by?: string;
  unitCount: number;
  /** What set the width. */
  rule: "width" | "elbow" | "cv" | "penalty" | "penalty-cv" | "none";
  /** A list if several parameters vary. */
  width: number | number[] | null;
  /** The penalty that was used, or else the one that gives this width. */
  penalty: number | null;
  /** Every parameter, then every report. A row with the method `credal` has bounds, and no estimate. */
  estimates: Estimate[];
  /** The lower and the upper end of each interval, with standard errors by the sandwich. */
  ends: Estimate[];
  comparison?: Comparison;
  diagnostics: Diagnostic[];
  roles: Roles;
}

function ruleOf({ width, penalty }: WidthOptions): CredalSummary["rule"] {
  if (penalty !== undefined) return penalty === "cv" ? "penalty-cv" : "penalty";
  return width === undefined ? "none" : typeof width === "string" ? width : "width";
}

/** A result in which nothing is estimated. */
export function emptySummary(data: Dataset, vary: string[], options: CredalOptions): CredalSummary {
  const { level = 0.95, by } = options;
  const rule = ruleOf(options);
  return {
    logLik: null,
    nobs: 0,
    level,
    vary,
    ...(by !== undefined && { by }),
    unitCount: 0,
    rule,
    width: null,
    penalty: null,
    estimates:
      rule === "none" ? [] : [...data.layout.coordinates, ...data.model.reports].map(({ name }) => blank(name)),
    ends: [],
    diagnostics: readerNotes(data.columns),
    roles: rolesOf(data.model),
  };
}

export function summarise(analysis: Analysis, options: WidthOptions): { summary: CredalSummary; answers?: Answers } {
  const { problem, fitter, checked } = analysis;
  const { data, axes, watch } = problem;
  const vary = axes.map(({ parameter }) => parameter.name);
  const summary = emptySummary(data, vary, { ...analysis.options, width: options.width, penalty: options.penalty });
  const { diagnostics } = summary;
  const names = summary.estimates.map(({ name }) => name);
  summary.nobs = checked.nobs;
  summary.unitCount = unitCount(problem);
  diagnostics.push(...checked.diagnostics);
  if (analysis.options.compare) {
    summary.comparison = analysis.comparison();
    for (const { code, message } of summary.comparison.diagnostics)
      diagnostics.push({
        code: isFailure({ code, message }) ? code : "comparison",
        message: `In the random-effects fit: ${message}`,
      });
  }

  const choice = analysis.choose(options);
  if (!choice) {
    if (Number.isNaN(analysis.conditionalPath().elbow) || !hasMaximum(fitter.at(0)))
      diagnostics.push(noMaximum(problem, "elbow", vary));
    else {
      analysis.path();
      // Otherwise it waits until it is read, but the time limit is the whole call's.
      if (analysis.options.timeLimit) analysis.crossValidation("width");
    }
    return { summary };
  }
  summary.penalty = choice.penalty ?? null;
  if ("failure" in choice) {
    diagnostics.push(noMaximum(problem, choice.failure, names));
    return { summary };
  }
  const { widths } = choice;
  summary.width = widths.length > 1 ? [...widths] : widths[0];
  watch.enter("finding the maximum");
  const fit = fitter.best(widths);
  const { maximum } = fit;
  if (!maximum) {
    diagnostics.push(noMaximum(problem, "width", names));
    return { summary };
  }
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
