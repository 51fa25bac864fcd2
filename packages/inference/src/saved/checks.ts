/**
 * Some answers of a saved fit, as the version that saved it gave them. `load` asks again, so that a change in what the
 * model's text or the saved numbers mean is an error, and never another number.
 */

import type { Expr } from "@thetahat/autodiff";
import { type FitResult, solutionOf } from "../fit/result.ts";
import { assess } from "../intervals/assess.ts";
import { parameterQuantity } from "../intervals/quantity.ts";
import { columnExtent } from "../likelihood/recentring.ts";
import { hasFraction } from "../model/counts.ts";
import type { Dataset } from "../model/dataset.ts";
import { cellsOf, gridTable } from "../model/prediction/grid.ts";
import { factorColumns, predict } from "../predict/predict.ts";
import { refuseOtherReading, unlessRefused } from "./refusals.ts";

type Answer = [estimate: number, se: number];

export interface Checks {
  /** By coordinate. */
  parameters: Record<string, Answer>;
  /** Made up: each factor's last level, and half a standard deviation above each other column's mean, whole if its cells are. */
  row: Record<string, number | string>;
  /** In that row, by definition. The response's mean has no name. */
  predictions: Record<string, Answer>;
}

/** Of each kind, since every `load` pays for them. */
const MOST_CHECKS = 8;
/** In standard errors. A better solver or quadrature may move an answer by less. */
const TOLERANCE = 1e-3;
const ROUNDING = 1e-9;

function parameterAnswer(result: FitResult, name: string): Answer | undefined {
  const solution = solutionOf(result);
  const coordinate = solution.likelihood.data.layout.coordinates.find((each) => each.name === name);
  const found = coordinate && unlessRefused(() => assess(parameterQuantity(coordinate), solution));
  return found && [found.estimate, found.se];
}

/** The row stands twice, so that a lag has a value. */
function predictedAnswer(result: FitResult, name: string, row: Checks["row"]): Answer | undefined {
  const found = unlessRefused(() => predict(result, name || undefined, { data: [row, row], method: "delta" }));
  return found && [found.estimate[1], found.se[1]];
}

function madeUpRow(fitted: Dataset): Checks["row"] {
  const { model, columns } = fitted;
  const factors = factorColumns(model);
  const cellOf = (name: string): number | string => {
    if (factors.has(name) || columns.isText(name))
      return cellsOf(gridTable({ [name]: true }, undefined, fitted, factors).column(name)).at(-1) ?? 0;
    const { centre, spread } = columnExtent(fitted, model.scope.data.column(name) as Expr);
    const cell = centre + spread / 2 || 0;
    return hasFraction(columns.numbers(name)) ? cell : Math.round(cell);
  };
  return Object.fromEntries(model.scope.data.used().map((name) => [name, cellOf(name)]));
}

function answersTo(names: readonly string[], answer: (name: string) => Answer | undefined): Record<string, Answer> {
  const answers = names.slice(0, MOST_CHECKS).map((name) => [name, answer(name)] as const);
  return Object.fromEntries(answers.flatMap(([name, found]) => (found?.every(Number.isFinite) ? [[name, found]] : [])));
}

/** `result` is the fit as `load` gives it, and `fitted` has its rows. */
export function checksOf(result: FitResult, fitted: Dataset): Checks | undefined {
  if (!solutionOf(result).maximum.converged) return undefined;
  const lastLevels = new Map(fitted.layout.coordinates.map(({ parameter, name }) => [parameter, name]));
  const row = madeUpRow(fitted);
  return {
    parameters: answersTo([...lastLevels.values()], (name) => parameterAnswer(result, name)),
    row,
    predictions: answersTo(["", ...result.roles.definitions.toReversed()], (name) =>
      predictedAnswer(result, name, row),
    ),
  };
}

/** A question that is now refused gives no number, so it fails no check. */
function agrees([estimate, se]: Answer, now: Answer | undefined): boolean {
  const slack = TOLERANCE * se + ROUNDING * Math.abs(estimate);
  return !now || (Math.abs(now[0] - estimate) <= slack && Math.abs(now[1] - se) <= slack);
}

export function checkAnswers(result: FitResult, { parameters, row, predictions }: Checks): void {
  for (const [name, answer] of Object.entries(parameters))
    if (!agrees(answer, parameterAnswer(result, name))) refuseOtherReading(`the interval of \`${name}\``);
  for (const [name, answer] of Object.entries(predictions))
    if (!agrees(answer, predictedAnswer(result, name, row))) refuseOtherReading("its predictions");
}
