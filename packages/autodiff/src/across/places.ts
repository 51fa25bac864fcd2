/** The loops that reduce a column of rows to a table of places. Each is a function of its own, which V8 compiles best. */
import type { Placed } from "../kernel/column.ts";
import type { Direction } from "../kernel/layout.ts";
import { addByGroup } from "../rows/group-sums.ts";
import { filledColumn, spareColumn } from "../rows/spare-columns.ts";
import { positionsIn } from "./positions.ts";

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
  const totals = filledColumn(count, 0);
  addByGroup(totals, whole, values);
  return { table: totals, whole };
}

const pair = new Float64Array(2);

/** Each group's greatest value. */
export function greatestWithin(values: Float64Array, groups: Float64Array): Placed {
  const { whole, count } = positionsIn(groups);
  const greatest = filledColumn(count, -Infinity);
  // A branch on the values would be mispredicted in most small groups.
  for (let row = 0; row < whole.length; row++) {
    const known = greatest[whole[row]];
    pair[0] = known;
    pair[1] = values[row];
    greatest[whole[row]] = pair[+(values[row] > known)];
  }
  return { table: greatest, whole };
}

/** The first place of each stratum, in order. */
const strata = new WeakMap<Float64Array, Int32Array>();

function firstPlaces(firsts: Float64Array): Int32Array {
  let found = strata.get(firsts);
  if (!found) {
    const { whole, count } = positionsIn(firsts);
    const marks = new Int32Array(count).fill(-1);
    for (let row = 0; row < whole.length; row++) marks[whole[row]] = whole[row];
    found = marks.filter((place) => place >= 0);
    strata.set(firsts, found);
  }
  return found;
}

/** In place, over `count` entries from `start`, `step` apart. */
function runningSums(totals: Float64Array, start: number, count: number, step: number): void {
  for (let done = 0, place = start, sum = 0; done < count; done++, place += step) {
    sum += totals[place];
    totals[place] = sum;
  }
}

/** With `direction` 1 a row takes in the places after its own, and with −1, the transpose, those before. */
export function cumulate(direction: Direction, values: Float64Array, ...keys: Float64Array[]): Placed {
  const [from, to, firsts, entry] = keys;
  const [sources, targets] = [positionsIn(from), positionsIn(to)];
  const size = Math.max(sources.count, targets.count) + 1;
  const totals = filledColumn(size, 0);
  if (sources.hasFractions) scatterBetween(totals, sources.whole, from, values);
  else addByGroup(totals, sources.whole, values);
  for (let row = 0; entry && row < entry.length; row++) totals[entry[row]] -= values[row];
  const starts = firstPlaces(firsts);
  for (let k = 0; k < starts.length; k++) {
    const end = k + 1 < starts.length ? starts[k + 1] : size;
    runningSums(totals, direction > 0 ? end - 1 : starts[k], end - starts[k], direction > 0 ? -1 : 1);
  }
  return { table: totals, whole: targets.whole, places: targets.hasFractions ? to : undefined };
}
