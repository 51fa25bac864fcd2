/** The loops that reduce a column of rows to a table of places. Each is a function of its own, which V8 compiles best. */
import type { Placed } from "../kernel/column.ts";
import type { Direction } from "../kernel/layout.ts";
import { addByGroup } from "../rows/group-sums.ts";
import { spareColumn } from "../rows/spare-columns.ts";
import { positionsIn } from "./positions.ts";

/** On shared memory, `fill` is several times slower than a loop. */
function table(size: number, value: number): Float64Array {
  const entries = spareColumn(size);
  for (let place = 0; place < size; place++) entries[place] = value;
  return entries;
}

function scatterBetween(totals: Float64Array, whole: Int32Array, places: Float64Array, values: Float64Array): void {
  for (let row = 0; row < whole.length; row++) {
    const place = whole[row];
    const later = (places[row] - place) * values[row];
    totals[place] += values[row] - later;
    totals[place + 1] += later;
  }
}

function sumRuns(ends: Int32Array, values: Float64Array): Float64Array {
  const totals = spareColumn(ends.length);
  for (let run = 0, row = 0; run < ends.length; run++) {
    let sum = 0;
    for (const end = ends[run]; row < end; row++) sum += values[row];
    totals[run] = sum;
  }
  return totals;
}

/** Each group's sum. */
export function sumWithin(values: Float64Array, groups: Float64Array): Placed {
  const { whole, count, ends } = positionsIn(groups);
  if (ends) return { table: sumRuns(ends, values), whole };
  const totals = table(count, 0);
  addByGroup(totals, whole, values);
  return { table: totals, whole };
}

/** Each group's greatest value. */
export function greatestWithin(values: Float64Array, groups: Float64Array): Placed {
  const { whole, count } = positionsIn(groups);
  const greatest = table(count, -Infinity);
  for (let row = 0; row < whole.length; row++)
    if (values[row] > greatest[whole[row]]) greatest[whole[row]] = values[row];
  return { table: greatest, whole };
}

/** 1 at the first place of each stratum. */
const marks = new WeakMap<Float64Array, Uint8Array>();

function firstPlaces(firsts: Float64Array): Uint8Array {
  let isFirst = marks.get(firsts);
  if (!isFirst) {
    const { whole, count } = positionsIn(firsts);
    isFirst = new Uint8Array(count);
    for (let row = 0; row < whole.length; row++) isFirst[whole[row]] = 1;
    marks.set(firsts, isFirst);
  }
  return isFirst;
}

function runningSums(totals: Float64Array, size: number, direction: Direction, isFirst: Uint8Array): void {
  for (let done = 1; done < size; done++) {
    const later = direction > 0 ? size - done : done;
    if (later < isFirst.length && isFirst[later]) continue;
    if (direction > 0) totals[later - 1] += totals[later];
    else totals[later] += totals[later - 1];
  }
}

/** With `direction` 1 a row takes in the places after its own, and with −1, the transpose, those before. */
export function cumulate(direction: Direction, values: Float64Array, ...keys: Float64Array[]): Placed {
  const [from, to, firsts, entry] = keys;
  const [sources, targets] = [positionsIn(from), positionsIn(to)];
  const size = Math.max(sources.count, targets.count) + 1;
  const totals = table(size, 0);
  if (sources.hasFractions) scatterBetween(totals, sources.whole, from, values);
  else addByGroup(totals, sources.whole, values);
  for (let row = 0; entry && row < entry.length; row++) totals[entry[row]] -= values[row];
  runningSums(totals, size, direction, firstPlaces(firsts));
  return { table: totals, whole: targets.whole, places: targets.hasFractions ? to : undefined };
}
