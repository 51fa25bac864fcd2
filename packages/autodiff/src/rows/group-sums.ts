/**
 * Sums within groups of columns that a pass has stored. `groups` gives each row's place in the totals; rows that belong
 * to no group are given a spare place, so that the loops need no test.
 */
import { isConstant } from "../graph/expr.ts";
import type { Frame } from "./frame.ts";
import type { Point } from "./point.ts";
import type { DesignColumn } from "./predictors.ts";

/** Adds scale · value, times the row's entry of `column` if there is one. */
export function addByGroup(
  totals: Float64Array,
  groups: Int32Array,
  values: Float64Array,
  scale = 1,
  column?: Float64Array,
): void {
  if (column) for (let row = 0; row < groups.length; row++) totals[groups[row]] += scale * values[row] * column[row];
  else for (let row = 0; row < groups.length; row++) totals[groups[row]] += scale * values[row];
}

/** What `addByGroup` adds, for one column. */
interface Addend {
  totals: Float64Array;
  scale: number;
  column: Float64Array;
}

/** Four columns at a time share the reading of each row. */
function addFourByGroup(addends: readonly Addend[], groups: Int32Array, values: Float64Array): void {
  const [first, second, third, fourth] = addends.map(({ totals }) => totals);
  const [a, b, c, d] = addends.map(({ column }) => column);
  const scales = Float64Array.from(addends, ({ scale }) => scale);
  for (let row = 0; row < groups.length; row++) {
    const group = groups[row];
    const value = values[row];
    first[group] += scales[0] * value * a[row];
    second[group] += scales[1] * value * b[row];
    third[group] += scales[2] * value * c[row];
    fourth[group] += scales[3] * value * d[row];
  }
}

/** The chain rule through a predictor: adds slope · ∂predictor/∂θᵢ to `totals[i]`. The design is read on `frame`. */
export function addGradientsByGroup(
  totals: readonly Float64Array[],
  groups: Int32Array,
  slopes: Float64Array,
  design: readonly DesignColumn[],
  point: Point,
  frame: Frame = point.frame,
): void {
  const addends: Addend[] = [];
  for (const { input, column, sign } of design) {
    if (input.index) {
      const positions = point.space.tableOf(input);
      const [levels, x] = frame.columns([input.index, column]);
      for (let row = 0; row < groups.length; row++) {
        const position = positions[levels[row]];
        if (position >= 0) totals[position][groups[row]] += sign * slopes[row] * x[row];
      }
      continue;
    }
    const addTo = (position: number, scale: number): void => {
      if (isConstant(column)) addByGroup(totals[position], groups, slopes, scale * column.value);
      else addends.push({ totals: totals[position], scale, column: frame.column(column) });
    };
    const [source] = point.sources([input], 1);
    if (typeof source !== "number") {
      for (const [i, slope] of source.gradient.entries()) if (slope !== 0) addTo(i, sign * slope);
    } else if (source >= 0) addTo(source, sign);
  }
  while (addends.length >= 4) addFourByGroup(addends.splice(0, 4), groups, slopes);
  for (const rest of addends) addByGroup(rest.totals, groups, slopes, rest.scale, rest.column);
}

/** The chain rule through a gathered value: adds scale · slope · `jacobian[i][level]` to `totals[i]`. */
export function addGatheredByGroup(
  totals: readonly Float64Array[],
  groups: Int32Array,
  slopes: Float64Array,
  jacobian: readonly Float64Array[],
  levels: Int32Array,
  scale: number,
): void {
  let i = 0;
  // Three parameters at a time share the reading of each row.
  for (; i + 2 < jacobian.length; i += 3) {
    const [first, second, third] = totals.slice(i, i + 3);
    const [a, b, c] = jacobian.slice(i, i + 3);
    for (let row = 0; row < groups.length; row++) {
      const group = groups[row];
      const level = levels[row];
      const slope = scale * slopes[row];
      first[group] += slope * a[level];
      second[group] += slope * b[level];
      third[group] += slope * c[level];
    }
  }
  for (; i < jacobian.length; i++) {
    const [total, table] = [totals[i], jacobian[i]];
    for (let row = 0; row < groups.length; row++) total[groups[row]] += scale * slopes[row] * table[levels[row]];
  }
}
