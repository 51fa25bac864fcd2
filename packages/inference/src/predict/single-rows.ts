/** Rows that are answered one at a time, each as the report that its values make of the expression. */

import { temporary } from "@thetahat/autodiff";
import { cached } from "../base/cached.ts";
import type { Diagnostic } from "../base/diagnostic.ts";
import type { Answer } from "../intervals/answer.ts";
import type { Method, Request } from "../intervals/method.ts";
import { reportQuantity } from "../intervals/quantity.ts";
import { answerAll } from "../intervals/refit.ts";
import { type Formula, keyOf, rowInputsOf } from "../model/prediction/restate.ts";
import { atValues, type PredictionRows } from "../model/prediction/rows.ts";
import { acrossRange } from "./across-range.ts";

const CHUNK_ROWS = 4096;

interface EqualRows {
  values: number[];
  members: number[];
}

/** The chosen rows, grouped by what the formula reads. `undefined` if there are more than `most` groups. */
export function differentRows(
  formula: Formula,
  rows: PredictionRows,
  chosen: readonly number[] | Int32Array,
  most: number,
): EqualRows[] | undefined {
  const inputs = rowInputsOf(formula.value);
  const groups = new Map<string, EqualRows>();
  for (let from = 0; from < chosen.length; from += CHUNK_ROWS) {
    const some = chosen.slice(from, from + CHUNK_ROWS);
    const columns = rows.frame.sample(some).columns(inputs.map(keyOf));
    some.forEach((row, i) => {
      const values = columns.map((column) => column[i]);
      cached(groups, values.join(), () => ({ values, members: [] as number[] })).members.push(row);
    });
    if (groups.size > most) return undefined;
  }
  return [...groups.values()];
}

/** An answer for each group. */
export function answerIndividually(
  formula: Formula,
  rows: PredictionRows,
  groups: readonly EqualRows[],
  { solution, options }: Request,
  method?: Method,
): { answers: Answer[]; moved: Diagnostic[] } {
  const inputs = rowInputsOf(formula.value);
  const quantities = groups.map(({ values }) => {
    const own = temporary(() => atValues(formula, inputs, values, rows, acrossRange));
    return reportQuantity(own, own.uses, rows.fitted);
  });
  return answerAll(quantities, solution, { ...options, covariates: "fixed" }, method);
}
