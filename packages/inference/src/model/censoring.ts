/** Counts the censored rows, and tells a miscoded condition from a sample in which nothing was censored. */

import { and, anyOf, type Expr, eq, isZero, ltOp, ne, not, variesByRow, ZERO } from "@thetahat/autodiff";
import { InputError } from "@thetahat/parser";
import type { Diagnostic } from "../base/diagnostic.ts";
import { brief, listed } from "../base/wording.ts";
import { isDiscrete } from "../distributions/index.ts";
import { sortedLevels } from "../table/labels.ts";
import type { Dataset } from "./dataset.ts";
import { missingIn } from "./missing.ts";
import type { Observation, Term } from "./model.ts";
import { columnsIn } from "./validate.ts";

/** The conditions of a term's censoring clauses. */
export function censoringConditions({ observation }: Term): Expr[] {
  if (!observation) return [];
  const { censoredLeft, censoredRight, interval } = observation;
  return [censoredLeft, censoredRight, interval?.when ?? ZERO].filter(variesByRow);
}

/** 1 in the rows that some term takes as censored. An interval of no width is an exact value. */
export const censoredRows = (terms: readonly Term[]): Expr =>
  anyOf(
    terms.flatMap(({ kind, perRow, observation, active }) => {
      if (kind !== "likelihood" || !perRow || !observation) return [];
      const { censoredLeft, censoredRight, interval } = observation;
      const inInterval = interval ? and(interval.when, ne(interval.range.lo, interval.range.hi)) : ZERO;
      const censored = anyOf([censoredLeft, censoredRight, inInterval]);
      return isZero(censored) ? [] : [and(active, censored)];
    }),
  );

const MOST_VALUES_LISTED = 8;

/** "`status` holds 1 and 2", for each column of a condition. */
export function valuesIn(condition: Expr, { columns, frame }: Dataset): string {
  const each = columnsIn([condition]).map((name) => {
    const levels = sortedLevels(columns.labels(name).levels);
    if (columns.isText(name)) return `\`${name}\` holds ${listed(levels.map((level) => `"${level}"`))}`;
    const subject = `\`${name}\`${frame.remote ? ", in a sample," : ""}`;
    if (levels.length > MOST_VALUES_LISTED)
      return `${subject} runs from ${brief(Number(levels[0]), 10)} to ${brief(Number(levels.at(-1)), 10)}`;
    return `${subject} holds ${levels.length === 1 ? "only " : ""}${listed(levels) || "no value"}`;
  });
  return each.join("; ");
}

/** Whether the data show that a condition which no fitted row meets was meant to be met. */
function isMiscoded(condition: Expr, { response, applied }: Observation, { columns, frame }: Dataset): boolean {
  const rowsWith = (test: Expr): number => {
    const flags = frame.inMemory.column(test);
    return columns.count((row) => flags[row] > 0);
  };
  if (rowsWith(and(not(missingIn(condition)), condition))) return false;
  const read = columnsIn([condition]);
  const own = columnsIn([response]);
  // A status with several values marks something, and not what the condition looks for.
  if (!read.some((name) => own.includes(name))) return read.every((name) => columns.labels(name).levels.length > 1);
  // A sample may stay within a limit. But continuous values that lie on it, as under `y < 0`, were cut there.
  return !isDiscrete(applied) && condition.op === ltOp && rowsWith(eq(condition.args[0], condition.args[1])) > 1;
}

/** The note on a censoring condition that no row of its term meets, or else its refusal. */
export function unmetCensoring(condition: Expr, { place, observation }: Term, data: Dataset): Diagnostic {
  if (data.isAsGiven && isMiscoded(condition, observation as Observation, data))
    throw new InputError({
      code: "data",
      place,
      reason: `no row meets the condition for censoring: ${valuesIn(condition, data)}`,
      hint: "correct the condition, or drop the clause if no row is censored",
    });
  const message = `No row meets the condition for censoring on line ${place.span.line}: ${valuesIn(condition, data)}.`;
  return { code: "none-censored", message, names: columnsIn([condition]) };
}
