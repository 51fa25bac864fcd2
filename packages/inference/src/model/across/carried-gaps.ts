/** A missing cell that a recursion carries forward would cost all the later rows of its series, and is refused. */

import { and, type Expr, isMissing, not, ONE, replacing, variablesOf } from "@thetahat/autodiff";
import { InputError, type Place } from "@thetahat/parser";
import { cached } from "../../base/cached.ts";
import { lagged } from "../../table/derived.ts";
import type { Dataset } from "../dataset.ts";
import type { Model } from "../model.ts";
import { rowsReadByAggregates } from "../terms.ts";
import { columnsIn } from "../validate.ts";
import { type Lookback, lookbackOf } from "./lags.ts";

interface Carried {
  place: Place;
  /** 1 in the rows that a term would have, if no recursion had lost its state. */
  lost: Expr;
  /** Each state that the term reads, with the rows after the start where it is missing. */
  states: { lookback: Lookback; missing: Expr }[];
}

function carriedIn({ terms }: Model): Carried[] {
  return terms.flatMap((term) => {
    const rows = term.perRow ? term.active : rowsReadByAggregates(term);
    const gaps = rows ? variablesOf([rows]).filter((node) => lookbackOf(node)?.mayLose) : [];
    if (!rows || !gaps.length) return [];
    const early = gaps.map((gap) => lookbackOf(gap)?.early as Expr);
    const states = gaps.map((gap, k) => ({
      lookback: lookbackOf(gap) as Lookback,
      missing: and(isMissing(gap), not(early[k])),
    }));
    return [{ place: term.place, lost: and(replacing(rows, gaps.map(isMissing), early), not(rows)), states }];
  });
}

/** The first of the missing cells that come just before the row at which a series first lost a state. */
function cellBehind(row: number, { states }: Carried, data: Dataset): { row: number; column?: string } {
  const { frame, columns } = data;
  const { lookback, missing } = states.find((state) => frame.column(state.missing)[row]) ?? states[0];
  const rows = Float64Array.from({ length: frame.rows }, (_, at) => at);
  const before = lagged(rows, 1, lookback.by && data.labels(lookback.by));
  const names = columnsIn([lookback.value, lookback.by ?? ONE]);
  const isEmpty = (name: string, at: number): boolean => Number.isNaN(columns.labels(name).codes[at]);
  let first = row;
  while (frame.column(missing)[before[first]]) first = before[first];
  for (let at = before[first] >= 0 ? before[first] : first; at >= 0; at = before[at]) {
    const column = names.find((name) => isEmpty(name, at));
    if (column !== undefined && !isEmpty(column, before[at])) return { row: at, column };
  }
  return { row: first };
}

const known = new WeakMap<Model, Carried[]>();

export function refuseCarriedGaps(data: Dataset): void {
  for (const carried of cached(known, data.model, () => carriedIn(data.model))) {
    const lost = data.frame.column(carried.lost).indexOf(1);
    if (lost < 0) continue;
    const series = columnsIn(carried.states.flatMap(({ lookback }) => lookback.by ?? []));
    const unlabelled = series.find((name) => Number.isNaN(data.columns.labels(name).codes[lost]));
    if (unlabelled)
      throw new InputError({
        code: "data",
        place: carried.place,
        cell: data.columns.cell(lost, unlabelled),
        reason: "this cell is missing, so the row is in no series, and the recursion of its own would pass over it",
        hint: "fill it in, or delete the row",
      });
    const { row, column } = cellBehind(lost, carried, data);
    throw new InputError({
      code: "data",
      place: carried.place,
      cell: data.columns.cell(row, column),
      reason: "this cell is missing, and a recursion would carry that forward into the later rows",
      hint: `say what the recursion does without it, as in if(missing(${column ?? "x"}), ..., ...)`,
    });
  }
}
