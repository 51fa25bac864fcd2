/**
 * Completes a random sample, so that it holds every kind of row that the table does. One scan counts the rows of the kinds
 * that it lacks, and with them all that the checks of the data will ask. Only if it lacks some, or has few of some, are more
 * rows drawn. A row that either draw may take, with probabilities p and r, then stands for 1 / (p + r) rows.
 */
import {
  allNodes,
  anyOf,
  type Expr,
  hasParameter,
  inputsOf,
  isAggregate,
  max,
  summand,
  total,
  ZERO,
} from "@thetahat/autodiff";
import { countedConditions, type Dataset, type Model, rowCountOf, type Table } from "@thetahat/inference";
import type { Key, Lookup } from "./keys.ts";
import { expressionsOf, needsMemory, refuseRemote } from "./needs.ts";
import { addRows, type Cells, tableOf } from "./relation.ts";
import { RemoteData, type RemoteRows } from "./remote-rows.ts";
import type { Scanner } from "./scanner.ts";
import { term } from "./select.ts";
import { strataOf } from "./strata.ts";
import { countsLevels } from "./weighted-sample.ts";

/** A kind with fewer rows than `rare` in the sample is brought up to `wanted`, as far as all such fit in half as many rows again. */
const KIND = { rare: 100, wanted: 1000 };
/** Of the kinds that the sample lacks, a draw takes at most about this many rows. */
const MOST_LACKING = 200_000;
const MOST_DRAWS = 5;

/** The summaries of the data that a fit will ask for, where they need no other. */
function summariesOf(model: Model): Expr[] {
  const counts = [rowCountOf(model), ...model.terms.map(({ weight }) => total(weight))];
  return allNodes([...expressionsOf(model), ...counts])
    .filter((node) => isAggregate(node) && !hasParameter(node))
    .map(summand)
    .filter((row) => !inputsOf([row]).some(isAggregate) && !countsLevels([row]));
}

/** For each tuple of each key, the probability with which a second draw takes its rows. */
function ratesOf(keys: readonly Key[], share: number, size: number): number[][] {
  const rare = keys.reduce((sum, { counts }) => sum + counts.filter((count) => count < KIND.rare).length, 0);
  const wanted = Math.min(KIND.wanted, size / 2 / rare);
  const isShort = (count: number): boolean => share < 1 && count < Math.min(KIND.rare, wanted / 2);
  return keys.map(({ counts }) => counts.map((count) => (isShort(count) ? Math.min(1, (wanted * share) / count) : 0)));
}

interface Drawn {
  cells: Cells;
  /** For each row, the sum of the probabilities with which the draws take it. */
  rates: number[];
}

/** Rows that are now taken for certain are dropped from those that were there, and stand for themselves alone. */
function drawnAgain({ cells, rates }: Drawn, rows: RemoteRows, lookups: readonly Lookup[], share: number): Drawn {
  const own = rates.map((_, row) =>
    lookups.reduce((most, { key, values }) => Math.max(most, values[key.ofRow[row]]), 0),
  );
  const isKept = (_: unknown, row: number): boolean => own[row] < 1;
  const kept = rates.map((rate, row) => rate + own[row]).filter(isKept);
  const more = {
    fields: cells.fields,
    columns: cells.columns.map((column) => column.filter(isKept)),
    rows: kept.length,
  };
  const writer = rows.writer();
  const [rate] = writer.terms([lookups.reduce((most, each) => max(most, rows.lookedUp.expressionOf(each)), ZERO)]);
  const isTaken = term(`$1 > 0e0 AND ${rows.scanner.relation.dialect.random} <= $1`, rate);
  const found = rows.scanner.where(
    isTaken,
    [...cells.fields.map((field) => writer.cell(field)), rate],
    "drawing rows of rare kinds",
  );
  addRows(more, found);
  const foundRates = found.map((row) => Number(row.at(-1))).map((each) => (each < 1 ? each + share : 1));
  return { cells: more, rates: kept.concat(foundRates) };
}

/** `bind` gives the model's view of a table. */
export function surveyed(scanner: Scanner, first: Cells, bind: (table: Table) => Dataset): Dataset {
  const dataOf = ({ cells, rates }: Drawn, known: Map<Expr, number>, isComplete: boolean): RemoteData => {
    const local = bind(tableOf(scanner.relation, cells, true));
    const need = needsMemory(local.model);
    if (need) refuseRemote(need);
    const weights = Float64Array.from(rates, (rate) => 1 / rate);
    // Until it is complete, a label that the model names may be missing from the sample.
    return Object.assign(new RemoteData(local, cells, weights, scanner, known), {
      isBatch: !isComplete,
      isAsGiven: true,
    });
  };
  let drawn: Drawn = { cells: first, rates: new Array(first.rows).fill(1) };
  for (let draws = 1; draws <= MOST_DRAWS; draws++) {
    const { rows, model } = dataOf(drawn, new Map(), false);
    const keys = strataOf(rows);
    const isLacking = anyOf(
      keys.map((key) => rows.lookedUp.expressionOf({ key, values: key.counts.map(() => 0), otherwise: 1 })),
    );
    const [lacking] = rows.sums([
      isLacking,
      ...countedConditions(model).filter((condition) => !countsLevels([condition])),
      ...summariesOf(model),
    ]);
    const share = Math.min(1, first.rows / scanner.rows);
    if (draws === 1) drawn.rates.fill(share);
    const rates = ratesOf(keys, draws === 1 ? share : 1, first.rows);
    if (lacking || rates.flat().some(Boolean)) {
      const otherwise = lacking && Math.min(1, MOST_LACKING / lacking);
      drawn = drawnAgain(
        drawn,
        rows,
        keys.map((key, k) => ({ key, values: rates[k], otherwise })),
        share,
      );
    }
    if (!lacking) return dataOf(drawn, rows.known, true);
  }
  return refuseRemote({ why: "each new sample of them shows further levels" });
}
