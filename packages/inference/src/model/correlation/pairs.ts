/** Frames whose rows are pairs of a data set's rows, on which the kernels evaluate a correlation. */

import {
  anyOf,
  closed,
  type Expr,
  type Frame,
  fold,
  hasParameter,
  ifElse,
  ifOp,
  inputsOf,
  isVariable,
  isZero,
  newColumn,
  ONE,
  pickedRows,
  ROW,
  variable,
  variesByRow,
} from "@thetahat/autodiff";
import { labelsOfNumbers } from "../../table/columns.ts";
import { joinLabels } from "../../table/derived.ts";
import { findLevel, sortedLevels } from "../../table/labels.ts";
import { encode, type TextColumn } from "../../table/table.ts";
import type { Dataset } from "../dataset.ts";
import { referenceOf } from "../parameter.ts";
import { SharedAggregatesFrame } from "../shared-aggregates.ts";
import { correlatedTerms } from "./clause.ts";
import { correlatedGroups } from "./groups.ts";
import { inFirstRow, pairFactorOf } from "./other.ts";

export interface RowPairs {
  first: Int32Array;
  second: Int32Array;
}

/** In a frame of pairs, 1 where the two rows are one. */
export const IS_ONE_ROW: Expr = variable("one row", closed(0, 1), ROW);

/** Differences such as 0.3 − 0.1 and 0.4 − 0.2 are one level, if they agree to this many digits. */
const LEVEL_DIGITS = 12;

/** A variable's values in pairs, from its column and that of the first row's variable. */
function inPairs(read: Expr, { first, second }: RowPairs, columnOf: (own: Expr) => Float64Array): Float64Array {
  const own = inFirstRow(read);
  return pickedRows(columnOf(own ?? read), own ? second : first);
}

/** Each pair's level of any factor, or of a number. */
function labelsOfPairs(factor: Expr, data: Dataset, pairs: RowPairs): TextColumn {
  const { parts, unordered } = pairFactorOf(factor) ?? {};
  if (parts) {
    const each = parts.map((part) => labelsOfPairs(part, data, pairs));
    const keyAt = (pair: number): string => JSON.stringify(each.map(({ codes, levels }) => levels[codes[pair]]));
    return encode(pairs.first.length, keyAt, (key) => {
      const labels: string[] = JSON.parse(key);
      const [i, j] = unordered ?? [0, 0];
      if (labels[i] && labels[j]) [labels[i], labels[j]] = sortedLevels([labels[i], labels[j]]);
      return joinLabels(labels);
    });
  }
  if (isVariable(factor))
    return { codes: inPairs(factor, pairs, (own) => data.labels(own).codes), levels: data.labels(factor).levels };
  const values = pairFrame(data, pairs).column(factor);
  return labelsOfNumbers(values.map((x) => (Number.isInteger(x) ? x : Number(x.toPrecision(LEVEL_DIGITS)))));
}

/** Each pair's level as a place in the table of the fitted levels. Any other level has the place after them. */
function fittedPlaces({ codes, levels }: TextColumn, fitted: readonly string[]): Float64Array {
  const exact = new Map(fitted.map((label, place) => [label, place]));
  const ofCode = levels.map((label) => exact.get(label) ?? findLevel(fitted, label));
  const column = newColumn(codes.length);
  for (let pair = 0; pair < codes.length; pair++)
    column[pair] = ofCode[codes[pair]] >= 0 ? ofCode[codes[pair]] : fitted.length;
  return column;
}

/** The parameters with levels in `exprs` can be read on it, from the tables of the fitted data. */
export function pairFrame(data: Dataset, pairs: RowPairs, exprs: readonly Expr[] = []): Frame {
  const { first, second } = pairs;
  const factors = new Map(inputsOf(exprs).map((input) => [input.index, referenceOf(input)?.factor]));
  const source = (read: Expr): Float64Array => {
    if (read === IS_ONE_ROW) {
      const flags = newColumn(first.length);
      for (let pair = 0; pair < flags.length; pair++) flags[pair] = +(first[pair] === second[pair]);
      return flags;
    }
    const factor = factors.get(read);
    if (!factor) return inPairs(read, pairs, (own) => data.frame.column(own));
    return fittedPlaces(labelsOfPairs(factor, data, pairs), (data.fittedTo ?? data).labels(factor).levels);
  };
  return new SharedAggregatesFrame(first.length, source, data.frame, () => true);
}

/** 1 where the branches that the data take read a node that passes the test. */
export function whereRead(expr: Expr, isSought: (node: Expr) => boolean): Expr {
  const combine = (node: Expr, below: Expr[]): Expr => {
    if (isSought(node)) return ONE;
    const isDataBranch = node.op === ifOp && below.length > 0 && !hasParameter(node.args[0]);
    return isDataBranch ? ifElse(node.args[0], below[1], below[2]) : anyOf(below);
  };
  return fold([expr], combine, (node) => !variesByRow(node) || !hasParameter(node))[0];
}

/** The levels of a factor of pairs that some correlation reads. */
export function pairLevels(factor: Expr, data: Dataset): string[] {
  const found = new Set<string>();
  for (const term of correlatedTerms(data.model)) {
    const isRead = whereRead(term.correlation.value, (node) => referenceOf(node)?.factor === factor);
    if (isZero(isRead)) continue;
    const { pairs } = correlatedGroups(data, term);
    const { codes, levels } = labelsOfPairs(factor, data, pairs);
    for (const [pair, flag] of pairFrame(data, pairs).column(isRead).entries())
      if (flag && codes[pair] >= 0) found.add(levels[codes[pair]]);
  }
  return [...found];
}
