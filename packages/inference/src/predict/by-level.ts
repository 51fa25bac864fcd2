/** A report for each level of a column: its aggregates run over that level's rows, and its columns take their values there. */
import {
  average,
  averageOp,
  div,
  type Expr,
  fold,
  hasParameter,
  inputsOf,
  isAcross,
  isAggregate,
  mul,
  total,
  variesByRow,
  withArgs,
} from "@thetahat/autodiff";
import { InputError } from "@thetahat/parser";
import type { Diagnostic } from "../base/diagnostic.ts";
import { checkOptions, refuseUsage } from "../base/options.ts";
import { named } from "../base/wording.ts";
import { type FitResult, optionsFor, solutionOf } from "../fit/result.ts";
import type { Answer } from "../intervals/answer.ts";
import type { Estimate } from "../intervals/estimate.ts";
import { aggregateFindings, answerFindings } from "../intervals/findings.ts";
import { type IntervalOptions, intervalRules } from "../intervals/options.ts";
import { type Quantity, reportQuantity } from "../intervals/quantity.ts";
import { answerAll } from "../intervals/refit.ts";
import { spaceFor } from "../likelihood/latent.ts";
import type { Dataset } from "../model/dataset.ts";
import { effectsIn } from "../model/effects/statement.ts";
import type { Model } from "../model/model.ts";
import { formulaFor } from "../model/prediction/formula.ts";
import { type Formula, keyOf, rowInputsOf } from "../model/prediction/restate.ts";
import { atValues, PredictionRows } from "../model/prediction/rows.ts";
import { columnsIn } from "../model/validate.ts";
import { rowsByLevel } from "../table/parts.ts";
import { membershipOf, Subgroup } from "./subgroup.ts";

export interface LevelReports {
  level: number;
  by: string;
  /** For each target, a row for each level, named as in `risk[treated]`. */
  estimates: Estimate[];
  diagnostics: Diagnostic[];
}

/** The aggregates that the model's own terms use, such as the mean(x) that centres a predictor. */
function modelAggregates({ terms }: Model): Set<Expr> {
  const found = new Set(inputsOf(terms.map(({ value }) => value)).filter(isAggregate));
  for (const { args } of found) for (const inner of inputsOf([args[0]]).filter(isAggregate)) found.add(inner);
  return found;
}

function withinLevel(expr: Expr, kept: ReadonlySet<Expr>, membership: Expr): Expr {
  const restate = (node: Expr, args: Expr[]): Expr => {
    if (!isAggregate(node) || kept.has(node)) return withArgs(node, args);
    const [body, weight] = [withinLevel(node.args[0], kept, membership), mul(node.args[1], membership)];
    return node.op === averageOp ? average(body, div(weight, total(1, weight))) : total(body, weight);
  };
  return fold([expr], restate, (node) => isAggregate(node) || isAcross(node))[0];
}

/** The fitted rows of each level, with the levels in order. */
function fittedRowsByLevel({ columns, frame, model }: Dataset, by: string): [string, number[]][] {
  const weights = frame.column(model.rowWeight);
  return rowsByLevel(columns.labels(by))
    .map(([label, rows]): [string, number[]] => [label, rows.filter((row) => weights[row] > 0)])
    .filter(([, members]) => members.length);
}

/** The formula with the one value that each of its columns has in a level's rows. */
function atLevel(formula: Formula, { alone }: Subgroup, rows: PredictionRows, by: string): Formula {
  const inputs = rowInputsOf(formula.value);
  const values = inputs.map((input) => {
    const column = alone.frame.column(keyOf(input));
    if (column.every((value) => Object.is(value, column[0]))) return column[0];
    throw new InputError({
      code: "model",
      place: formula.place,
      reason: `\`${formula.name}\` differs within a level of \`${by}\`, since it reads ${named(columnsIn([input]))}`,
      hint: "average it with mean(...), or put values in place of the columns",
    });
  });
  return atValues(formula, inputs, values, rows);
}

/** Each target for each level of the column `by`. With no targets, the model's reports that have an aggregate in them. */
export function reportsBy(
  result: FitResult,
  by: string,
  targets?: string | readonly string[],
  options: IntervalOptions = {},
): LevelReports {
  checkOptions(options, intervalRules);
  const solution = solutionOf(result);
  const settings = optionsFor(result, options);
  const { data } = solution.likelihood;
  if (typeof by !== "string") refuseUsage("`by` must be the name of a column", 'write reportsBy(result, "group")');
  data.columns.require(by, "`by`");
  const kept = modelAggregates(data.model);
  const membership = membershipOf(data.model);
  const diagnostics: Diagnostic[] = [];
  const texts = targets === undefined ? data.model.reports.map(({ name }) => name) : [targets].flat();
  const overall: Quantity[] = [];
  const formulas = texts.flatMap((text) => {
    const formula = formulaFor(text, data);
    // With no parameter in it, a target describes the data, and can be no part of the fitted predictor.
    const value = withinLevel(formula.value, hasParameter(formula.value) ? kept : new Set(), membership);
    if (targets === undefined && value === formula.value) return [];
    if (hasParameter(value) && inputsOf([value]).some((input) => kept.has(input))) {
      const message = `\`${text}\` has an aggregate that the model's own terms use, and that one stays over all the fitted rows.`;
      diagnostics.push({ code: "whole-sample", message, names: [text] });
    }
    if (value !== formula.value && effectsIn([value]).length) {
      const reason = `\`${text}\` has both a random effect and an aggregate in it`;
      const hint = "average over the groups first, as in mean(marginal(...))";
      throw new InputError({ code: "model", place: formula.place, reason, hint });
    }
    if (!variesByRow(formula.value)) overall.push(reportQuantity(formula, formula.uses, data));
    return [{ ...formula, value, rows: new PredictionRows(data, undefined, spaceFor(formula, solution)) }];
  });
  if (!formulas.length)
    refuseUsage(`the model has no report that differs between levels of \`${by}\``, "name a target, such as `mean(p)`");
  const answers: Answer[][] = formulas.map(() => []);
  for (const [label, members] of fittedRowsByLevel(data, by)) {
    const subgroup = new Subgroup(data, members);
    const quantities = formulas.map((formula) => {
      const own = variesByRow(formula.value) ? atLevel(formula, subgroup, formula.rows, by) : formula;
      return reportQuantity({ ...own, name: `${formula.name}[${label}]` }, own.uses, subgroup.alone);
    });
    const found = answerAll(quantities, subgroup.view(solution), settings);
    for (const [i, answer] of found.answers.entries()) answers[i].push(answer);
    if (!diagnostics.some(({ code }) => code === "multiple-maxima")) diagnostics.push(...found.moved);
  }
  const all = answers.flat();
  diagnostics.push(...answerFindings(all, solution), ...aggregateFindings(overall, solution, settings));
  return { level: settings.level ?? 0.95, by, estimates: all.map(({ row }) => row), diagnostics };
}
