/** The loops between a column of rows and a table of places. Each is a function of its own, which V8 compiles best. */
import type { Direction } from "../kernel/layout.ts";
import { addByGroup } from "../rows/group-sums.ts";
import { positionsIn } from "./positions.ts";

let scratch = new Float64Array(0);

/** Valid until the next is made. */
function table(size: number, value: number): Float64Array {
  if (scratch.length < size) scratch = new Float64Array(size);
  return scratch.fill(value, 0, size);
}

function scatterBetween(totals: Float64Array, whole: Int32Array, places: Float64Array, values: Float64Array): void {
  for (let row = 0; row < whole.length; row++) {
    const place = whole[row];
    const later = (places[row] - place) * values[row];
    totals[place] += values[row] - later;
    totals[place + 1] += later;
  }
}

function gatherBetween(totals: Float64Array, whole: Int32Array, places: Float64Array, values: Float64Array): void {
  for (let row = 0; row < whole.length; row++) {
    const place = whole[row];
    const share = places[row] - place;
    values[row] = (1 - share) * totals[place] + share * totals[place + 1];
  }
}

function gather(totals: Float64Array, whole: Int32Array, values: Float64Array): void {
  for (let row = 0; row < whole.length; row++) values[row] = totals[whole[row]];
}

function sumRuns(ends: Int32Array, values: Float64Array): void {
  for (let run = 0, row = 0; run < ends.length; run++) {
    const end = ends[run];
    let sum = 0;
    for (let at = row; at < end; at++) sum += values[at];
    for (; row < end; row++) values[row] = sum;
  }
}

/** Replaces each value by its group's sum. */
export function sumWithin(values: Float64Array, groups: Float64Array): void {
  const { whole, count, ends } = positionsIn(groups);
  if (ends) sumRuns(ends, values);
  else {
    const totals = table(count, 0);
    addByGroup(totals, whole, values);
    gather(totals, whole, values);
  }
}

/** Replaces each value by its group's greatest. */
export function greatestWithin(values: Float64Array, groups: Float64Array): void {
  const { whole, count } = positionsIn(groups);
  const greatest = table(count, -Infinity);
  for (let row = 0; row < whole.length; row++) greatest[whole[row]] = Math.max(greatest[whole[row]], values[row]);
  gather(greatest, whole, values);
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
export function cumulate(direction: Direction, values: Float64Array, ...[from, to, firsts]: Float64Array[]): void {
  const [sources, targets] = [positionsIn(from), positionsIn(to)];
  const size = Math.max(sources.count, targets.count) + 1;
  const totals = table(size, 0);
  if (sources.hasFractions) scatterBetween(totals, sources.whole, from, values);
  else addByGroup(totals, sources.whole, values);
  runningSums(totals, size, direction, firstPlaces(firsts));
  if (targets.hasFractions) gatherBetween(totals, targets.whole, to, values);
  else gather(totals, targets.whole, values);
}
