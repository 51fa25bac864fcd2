/** The sets of rows that are jointly normal, sorted so that those with the same covariance matrix can share it. */

import { type Expr, inputsOf, ZERO } from "@thetahat/autodiff";
import { InputError } from "@thetahat/parser";
import { cached } from "../../base/cached.ts";
import { limits } from "../../base/limits.ts";
import { counted, grouped } from "../../base/wording.ts";
import { joinedRows } from "../../table/derived.ts";
import { sortedLevels } from "../../table/labels.ts";
import type { TextColumn } from "../../table/table.ts";
import { sourceOf } from "../data-variables.ts";
import type { Dataset } from "../dataset.ts";
import type { Term } from "../model.ts";
import type { CorrelatedTerm, Correlation } from "./clause.ts";
import { readInRows } from "./other.ts";
import type { RowPairs } from "./pairs.ts";

/** Groups whose rows agree, one by one, in all that the covariance reads. */
export interface RowPattern {
  /** The rows of each group, in an order that depends only on their cells. */
  groups: Int32Array[];
  size: number;
  /** Where the lower triangle of the first group starts among the pairs, row by row. */
  pairsAt: number;
}

export interface CorrelatedGroups {
  count: number;
  /** Each row's group, or −1. */
  ofRow: Int32Array;
  patterns: RowPattern[];
  pairs: RowPairs;
}

function membersOf(ofRow: Int32Array): Int32Array[] {
  const sizes: number[] = [];
  for (let row = 0; row < ofRow.length; row++) if (ofRow[row] >= 0) sizes[ofRow[row]] = (sizes[ofRow[row]] ?? 0) + 1;
  const all = new Int32Array(ofRow.length);
  let end = 0;
  const groups = sizes.map((size) => {
    end += size;
    return all.subarray(end - size, end);
  });
  for (let row = ofRow.length - 1; row >= 0; row--) if (ofRow[row] >= 0) groups[ofRow[row]][--sizes[ofRow[row]]] = row;
  return groups;
}

/** A factor's levels numbered afresh in each group, since only which rows share a level matters. */
function renumbered({ codes, levels }: TextColumn, groups: readonly Int32Array[]): Float64Array {
  const [column, numbers] = [new Float64Array(codes.length), new Int32Array(levels.length)];
  for (const rows of groups) {
    let count = 0;
    for (const row of rows) column[row] = numbers[codes[row]] ||= ++count;
  }
  return column;
}

/** A variable's values, or a factor's places among its sorted levels. */
function sortable(data: Dataset, read: Expr): Float64Array {
  if (!sourceOf(read).labels) return data.frame.column(read);
  const { codes, levels } = data.labels(read);
  const places = new Map(sortedLevels(levels).map((level, place) => [level, place]));
  const ofCode = levels.map((level) => places.get(level) as number);
  const column = new Float64Array(codes.length);
  for (let row = 0; row < codes.length; row++) column[row] = ofCode[codes[row]];
  return column;
}

function sortRows(rows: Int32Array, columns: readonly Float64Array[]): void {
  const order = (a: number, b: number): number => {
    for (let k = 0; k < columns.length; k++) if (columns[k][a] !== columns[k][b]) return columns[k][a] - columns[k][b];
    return a - b;
  };
  let inOrder = 1;
  while (inOrder < rows.length && order(rows[inOrder - 1], rows[inOrder]) < 0) inOrder++;
  if (inOrder < rows.length) rows.sort(order);
}

/** The sets of groups whose rows agree, one by one, in some columns. */
export function alikeGroups(groups: readonly Int32Array[], columns: readonly Float64Array[]): Int32Array[][] {
  const words = columns.map(({ buffer, byteOffset, length }) => new Int32Array(buffer, byteOffset, 2 * length));
  const agree = (a: Int32Array, b: Int32Array): boolean => {
    for (const column of columns)
      for (let i = 0; i < a.length; i++) if (!Object.is(column[a[i]], column[b[i]])) return false;
    return a.length === b.length;
  };
  const sets: Int32Array[][] = [];
  const byHash = new Map<number, Int32Array[][]>();
  for (const rows of groups) {
    let hash = rows.length;
    for (const word of words)
      for (let i = 0; i < rows.length; i++)
        hash = Math.imul(hash ^ (hash >>> 15) ^ word[2 * rows[i]], 0x2c1b3c6d) ^ word[2 * rows[i] + 1];
    const candidates = cached(byHash, hash >> 2, (): Int32Array[][] => []);
    const known = candidates.find(([first]) => agree(first, rows));
    if (known) known.push(rows);
    else candidates.push(sets[sets.push([rows]) - 1]);
  }
  return sets;
}

export const triangleSize = (size: number): number => (size * (size + 1)) / 2;

/** The lower triangle of each group, row by row. */
export function pairsWithin(groups: readonly Int32Array[]): RowPairs {
  const count = groups.reduce((sum, { length }) => sum + triangleSize(length), 0);
  const [first, second] = [new Int32Array(count), new Int32Array(count)];
  let at = 0;
  for (const rows of groups)
    for (let i = 0; i < rows.length; i++)
      for (let j = 0; j <= i; j++, at++) {
        first[at] = rows[i];
        second[at] = rows[j];
      }
  return { first, second };
}

function refuseTooLarge({ columns }: Dataset, { place, loadings }: Correlation, groups: readonly Int32Array[]): void {
  const hint = "make the groups smaller with `within`, or for a long series use `lag`";
  const large = groups.find(({ length }) => length > limits.correlatedRows);
  if (large) {
    const ties = loadings.length ? "correlation and random effects tie" : "correlation ties";
    const reason = `the ${ties} this row to a group of ${counted(large.length, "row")}, and the limit is ${grouped(limits.correlatedRows)}`;
    throw new InputError({ code: "data", place, cell: columns.cell(large[0]), reason, hint });
  }
  const pairs = groups.reduce((sum, { length }) => sum + triangleSize(length), 0);
  if (pairs > limits.correlatedPairs) {
    const reason = `the groups that differ in their covariances have ${counted(pairs, "pair")} of rows, and the limit is ${grouped(limits.correlatedPairs)}`;
    throw new InputError({ code: "data", place, reason, hint });
  }
}

/** The factors whose levels tie rows together. */
export const tyingFactors = ({ within, loadings }: Correlation): (Expr | undefined)[] => [
  ...new Set([within, ...loadings.map(({ effect }) => effect.parameter.factor)]),
];

function findGroups(data: Dataset, { correlation, active }: CorrelatedTerm): CorrelatedGroups {
  const { written, sd, loadings, mean } = correlation;
  const factors = tyingFactors(correlation);
  const keys = factors.map((factor) => (factor ? data.labels(factor).codes : data.frame.column(ZERO)));
  const { ofRow } = joinedRows(keys, { joining: data.frame.column(active) });
  const groups = membersOf(ofRow);
  const columns = [
    ...(factors.length > 1
      ? factors.flatMap((factor) => (factor ? [renumbered(data.labels(factor), groups)] : []))
      : []),
    ...readInRows([written, sd, ...loadings.map(({ loading }) => loading)]).map((read) => sortable(data, read)),
  ];
  // Rows that the covariance cannot tell apart are ordered by the mean's levels, so that groups share those too.
  const order = [...columns, ...inputsOf([mean]).flatMap(({ index }) => (index ? [data.frame.column(index)] : []))];
  for (const rows of groups) sortRows(rows, order);
  const sets = alikeGroups(groups, columns);
  const firsts = sets.map(([first]) => first);
  refuseTooLarge(data, correlation, firsts);
  let end = 0;
  const patterns = sets.map((alike): RowPattern => {
    const size = alike[0].length;
    end += triangleSize(size);
    return { groups: alike, size, pairsAt: end - triangleSize(size) };
  });
  return { count: groups.length, ofRow, patterns, pairs: pairsWithin(firsts) };
}

const known = new WeakMap<Dataset, Map<Term, CorrelatedGroups>>();

export function correlatedGroups(data: Dataset, term: CorrelatedTerm): CorrelatedGroups {
  const ofData = cached(known, data, () => new Map());
  return cached(ofData, term, () => findGroups(data, term));
}
