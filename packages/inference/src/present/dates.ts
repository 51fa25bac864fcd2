/** A column of dates as numbers, for drawing a curve between them. */
import { type Statement, walk } from "@thetahat/parser";
import { refuseUsage } from "../base/options.ts";
import type { Dataset } from "../model/dataset.ts";
import { daysOfLabels } from "../model/dates.ts";

/** Each row's days since 1970-01-01, if the model reads the column only through `days`. */
export function daysIn(
  column: string,
  { columns }: Dataset,
  statements: readonly Statement[],
): Float64Array | undefined {
  const inDays: boolean[] = [];
  for (const statement of statements)
    walk(statement, (node, parent) => {
      if (node.type === "name" && node.name === column)
        inDays.push(parent?.type === "call" && parent.callee.name === "days");
    });
  const redefinesDays = statements.some((node) => node.type === "function" && node.name.name === "days");
  if (redefinesDays || !inDays.length || inDays.includes(false)) return undefined;
  const { codes, levels } = columns.labels(column);
  const days = daysOfLabels(levels, (_, reason) => refuseUsage(reason));
  return codes.map((code) => days[code] ?? Number.NaN);
}
