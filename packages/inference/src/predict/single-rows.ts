/** Rows that are answered one at a time, each as the report that its values make of the expression. */

import { cached } from "../base/cached.ts";
import type { Diagnostic } from "../base/diagnostic.ts";
import type { Answer } from "../intervals/answer.ts";
import type { Request } from "../intervals/method.ts";
import { reportQuantity } from "../intervals/quantity.ts";
import { answerAll } from "../intervals/refit.ts";
import { type Formula, rowInputsOf } from "../model/prediction/restate.ts";
import { atValues, type PredictionRows } from "../model/prediction/rows.ts";

const CHUNK_ROWS = 4096;

/** Equal rows share one answer. `undefined` if there are more than `most` different ones. */
export function answerIndividually(
  formula: Formula,
  rows: PredictionRows,
  chosen: readonly number[],
  { solution, options }: Request,
  most: number,
): { answers: Answer[]; members: number[][]; moved: Diagnostic[] } | undefined {
  const inputs = rowInputsOf(formula.value);
  const groups = new Map<string, { values: number[]; members: number[] }>();
  for (let from = 0; from < chosen.length; from += CHUNK_ROWS) {
    const some = chosen.slice(from, from + CHUNK_ROWS);
    const columns = rows.frame.sample(some).columns(inputs.map((input) => input.index ?? input));
    some.forEach((row, i) => {
      const values = columns.map((column) => column[i]);
      cached(groups, values.join(), () => ({ values, members: [] as number[] })).members.push(row);
    });
    if (groups.size > most) return undefined;
  }
  const quantities = [...groups.values()].map(({ values }) => {
    const own = atValues(formula, inputs, values, rows);
    return reportQuantity(own, own.uses, rows.fitted);
  });
  const found = answerAll(quantities, solution, { ...options, covariates: "fixed" });
  const members = [...groups.values()].map((group) => group.members);
  return { answers: found.answers, members, moved: found.moved };
}
