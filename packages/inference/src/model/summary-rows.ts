/** Finds a row of sums or means, which would be fitted as one more observation. */

import { ifElse, isFiniteNumber, total } from "@thetahat/autodiff";
import { InputError } from "@thetahat/parser";
import { cached } from "../base/cached.ts";
import { brief, counted, named } from "../base/wording.ts";
import type { Columns } from "../table/columns.ts";
import type { TextColumn } from "../table/table.ts";
import { sourceOf } from "./data-variables.ts";
import type { Dataset } from "./dataset.ts";
import type { Model } from "./model.ts";
import { type Block, chanceOfAgreement, type Statistic, SUM_TOLERANCE, totalsOf } from "./summary-chance.ts";
import { columnsIn, dataReadBy, valueAt } from "./validate.ts";

/** A row is refused if honest data would agree so well less often than this. */
const REFUSAL_CHANCE = 1e-5;
/** What the chance is multiplied by for each sign other than agreement. */
const factors = {
  /** A column whose cell is neither the sum nor the mean, as a ratio's would be. */
  disagreement: 10,
  /** Another row, such as one of standard deviations, lies between it and the end of the table. */
  inner: 10,
  /** It alone has no label, or it alone has a label of its own. */
  oddLabel: 1e-2,
  summaryLabel: 1e-6,
};
const SUMMARY_LABEL = /^(?:grand |sub-?)?(?:totals?|sum|all|mean|average):?$/i;
/** Subtotals are sought over groups of up to this many rows. */
const LONGEST_GROUP = 2000;
/** The first group's subtotal is among this many rows that equal the sum of those before them. */
const FIRST_SUBTOTALS = 3;
/** Of the columns that the model does not use, this many are consulted. */
const OTHER_COLUMNS = 8;
/** Those may have to be read from the file, which is done only at a chance below this over the number of rows. */
const ROWS_WORTH_READING = 10;
/** Columns with a correlation beyond this, such as a count and its percentage, agree by one coincidence. */
const SAME_COLUMN = 0.9999;
/** Among rows in no order, one is taken for a possible sum only if it is this many times the size of any other. */
const APART = 10;
const HINT =
  "delete it, or leave it out with `where`; if it is an observation, give --keep-summary-rows (`keepSummaryRows` in code)";

interface Candidate {
  blocks: Block[];
  statistic: Statistic;
  /** From the response alone. */
  chance: number;
}

/** The first two and the last two rows, each against all the rows further in. */
function endRows(values: Float64Array): Candidate[] {
  const rows = values.length;
  const all = totalsOf(values, 0, rows);
  const found: Candidate[] = [];
  for (const atTop of [false, true]) {
    let { sum, count } = all;
    for (let depth = 0; depth < 2; depth++) {
      const row = atTop ? depth : rows - 1 - depth;
      if (Number.isNaN(values[row])) continue;
      sum -= values[row];
      count--;
      const block = { row, start: atTop ? row + 1 : 0, end: atTop ? rows : row };
      for (const statistic of ["sum", "mean"] as const) {
        const chance = chanceOfAgreement(values, block, statistic, { sum, count });
        if (chance !== undefined) found.push({ blocks: [block], statistic, chance: chance * factors.inner ** depth });
      }
    }
  }
  return found;
}

/** The first row past `after` that is the sum of those from `first` up to it, going down (1) or up (−1). */
function nextSubtotal(values: Float64Array, first: number, direction: number, after = first): Block | undefined {
  const length = Math.min(LONGEST_GROUP, direction > 0 ? values.length - first : first + 1);
  let sum = 0;
  for (let i = 0, row = first; i < length; i++, row += direction) {
    const isSum = sum !== 0 && Math.abs(values[row] - sum) <= SUM_TOLERANCE * Math.abs(sum);
    if (isSum && i > 1 && (row - after) * direction > 0)
      return direction > 0 ? { row, start: first, end: row } : { row, start: row + 1, end: first + 1 };
    sum += values[row] || 0;
  }
  return undefined;
}

/** Groups that each end, or each begin, with their sum. Unless they fill the table, only the first counts. */
function subtotals(values: Float64Array, direction: number): Candidate[] {
  const [first, last] = direction > 0 ? [0, values.length - 1] : [values.length - 1, 0];
  const found: Candidate[] = [];
  let opening = nextSubtotal(values, first, direction);
  while (opening && found.length < FIRST_SUBTOTALS) {
    const groups: Block[] = [];
    for (let group: Block | undefined = opening; group; group = nextSubtotal(values, group.row + direction, direction))
      groups.push(group);
    // One row may be left, for the grand total.
    const blocks = Math.abs(last - groups[groups.length - 1].row) <= 1 ? groups : [opening];
    // A subtotal could have stood in any row of its group.
    const chances = blocks.map((block) => (chanceIn(values, block, "sum") ?? 1) * (block.end - block.start));
    found.push({ blocks, statistic: "sum", chance: jointChance(values, blocks, chances) });
    opening = nextSubtotal(values, first, direction, opening.row);
  }
  return found;
}

/** Groups with the same summary, as in 1, 2, 3, 1, 2, 3, may be repeats of one, and count once. */
function jointChance(values: Float64Array, blocks: readonly Block[], chances: readonly number[]): number {
  const bySummary = new Map(blocks.map(({ row }, i) => [values[row], chances[i]]));
  return [...bySummary.values()].reduce((all, each) => all * Math.min(1, each), 1);
}

const chanceIn = (values: Float64Array, block: Block, statistic: Statistic): number | undefined =>
  chanceOfAgreement(values, block, statistic, totalsOf(values, block.start, block.end));

function areCollinear(a: Float64Array, b: Float64Array): boolean {
  const rows = Math.min(a.length, LONGEST_GROUP);
  const [x, y] = [a, b].map((values) => {
    const { sum, count } = totalsOf(values, 0, rows);
    return values.subarray(0, rows).map((value) => value - sum / count || 0);
  });
  const inner = (u: Float64Array, v: Float64Array): number => u.reduce((sum, value, i) => sum + value * v[i], 0);
  return Math.abs(inner(x, y)) > SAME_COLUMN * Math.sqrt(inner(x, x) * inner(y, y));
}

/** A column as numbers or else as labels. One that cannot be read is no evidence, and no fault unless it is used. */
function contentsOf(columns: Columns, name: string): Float64Array | TextColumn | undefined {
  try {
    return columns.isText(name) ? columns.labels(name) : columns.numbers(name);
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

function labelFactor(column: Float64Array | TextColumn, blocks: readonly Block[]): number {
  const { codes, levels } = "codes" in column ? column : { codes: column, levels: [] };
  if (blocks.every(({ row }) => SUMMARY_LABEL.test(levels[codes[row]] ?? ""))) return factors.summaryLabel;
  const isOdd = ({ row, start, end }: Block): boolean => {
    if (Number.isNaN(codes[row])) return totalsOf(codes, start, end).count === end - start;
    if (!levels.length) return false;
    const counts = new Map<number, number>();
    for (const code of codes.subarray(start, end)) counts.set(code, (counts.get(code) ?? 0) + 1);
    return !counts.has(codes[row]) && [...counts.values()].every((count) => count > 1);
  };
  return blocks.every(isOdd) ? factors.oddLabel : 1;
}

/** The columns that agree, if together they are too much for a coincidence. */
function convincingColumns({ model, columns }: Dataset, response: string, candidate: Candidate): string[] | undefined {
  const { blocks, statistic } = candidate;
  const used = model.scope.data.used();
  const unused = columns.names.filter((name) => !used.includes(name)).slice(0, OTHER_COLUMNS);
  const agreeing = new Map([[response, columns.numbers(response)]]);
  let [chance, label, disagreeing] = [candidate.chance, 1, 0];
  for (const name of [...used, ...unused]) {
    if (name === response) continue;
    if (chance * label > ROWS_WORTH_READING / columns.rows) return undefined;
    const column = contentsOf(columns, name);
    if (!column) continue;
    label = Math.min(label, labelFactor(column, blocks));
    if ("codes" in column || Number.isNaN(column[blocks[0].row])) continue;
    const chances = blocks.map((block) => chanceIn(column, block, "sum") ?? chanceIn(column, block, "mean"));
    if (chances.includes(undefined)) {
      disagreeing++;
      chance *= factors.disagreement;
      continue;
    }
    if (![...agreeing.values()].some((other) => areCollinear(column, other)))
      chance *= jointChance(column, blocks, chances as number[]);
    agreeing.set(name, column);
  }
  // A mean in one column alone was put there for a missing value.
  if (statistic === "mean" && disagreeing >= agreeing.size) return undefined;
  return chance * label < REFUSAL_CHANCE ? [...agreeing.keys()] : undefined;
}

const responses = new WeakMap<Model, string[]>();

/** For each term, the first column of its response, or else the first that it reads. */
function responseColumns({ terms }: Model): string[] {
  const firsts = terms.flatMap(({ kind, observation, reads }) => {
    if (kind !== "likelihood") return [];
    const own = observation ? columnsIn([observation.response]) : [];
    return (own.length ? own : columnsIn(reads.slice(1))).slice(0, 1);
  });
  return [...new Set(firsts)];
}

/** With no order, only a grand total can be found. A database's sample has it, as a far value, and the test costs a scan. */
function refuseGrandTotal({ model, columns, frame }: Dataset, response: string, values: Float64Array): void {
  const sizes = values.map((value) => Math.abs(value) || 0);
  const largest = sizes.reduce((most, size) => Math.max(most, size));
  const row = sizes.indexOf(largest);
  const others = values.filter((value, at) => at !== row && !Number.isNaN(value));
  if (others.some((value) => APART * Math.abs(value) > largest) || !valueAt(frame, model.included, row)) return;
  const column = dataReadBy([model.rowTerm]).find((node) => node.name === response && sourceOf(node).plain);
  if (!column) return;
  const copies = ifElse(isFiniteNumber(column), model.scope.data.copies(), 0);
  const sum = frame.scalar(total(ifElse(copies, column, 0), copies)) - values[row];
  const block = { row: 0, start: 1, end: others.length + 1 };
  const inOrder = new Float64Array(block.end).fill(values[row]);
  inOrder.set(others, 1);
  const count = frame.remote ? frame.rows : columns.count();
  if (!((chanceOfAgreement(inOrder, block, "sum", { sum, count: count - 1 }) ?? 1) < REFUSAL_CHANCE)) return;
  const reason = `one row holds ${brief(values[row], 10)}, which is the sum of all the others`;
  throw new InputError({ code: "data", cell: { column: response }, reason, hint: HINT });
}

export function refuseSummaryRows(data: Dataset): void {
  const { model, columns, frame } = data;
  if (columns.rows < 3) return;
  for (const response of cached(responses, model, () => responseColumns(model))) {
    const values = contentsOf(columns, response);
    if (!values || "codes" in values) continue;
    if (columns.table.isUnordered) {
      refuseGrandTotal(data, response, values);
      continue;
    }
    for (const candidate of [...endRows(values), ...subtotals(values, 1), ...subtotals(values, -1)]) {
      const agreeing = convincingColumns(data, response, candidate);
      const fitted = agreeing ? candidate.blocks.filter(({ row }) => valueAt(frame, model.included, row)) : [];
      if (!agreeing || !fitted.length) continue;
      const [{ row, start, end }, ...more] = fitted;
      const which = `the ${counted(end - start, "row")} ${row < start ? "below" : "above"} it`;
      const others = more.length ? `, and is one of ${fitted.length} subtotals` : "";
      throw new InputError({
        code: "data",
        cell: columns.cell(row),
        reason: `this row holds the ${candidate.statistic} of ${which} in ${named(agreeing)}${others}`,
        hint: HINT,
      });
    }
  }
}
