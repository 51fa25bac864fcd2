/**
 * Places in a table such that a risk set is the rows at or after a place. Each stratum has a run of them: one for the
 * time before its first event, and then for each event time, one for the events and one for the time until the next.
 */
import { newColumn } from "@thetahat/autodiff";

export interface Spells {
  time: Float64Array;
  /** 1 in the rows that end in an event. */
  event: Float64Array;
  /** 0 in the rows that are in no risk set. */
  weight: Float64Array;
  stratum: Float64Array;
  entry?: Float64Array;
}

export interface RiskSets {
  /** The place at which each row leaves. */
  exit: Float64Array;
  /** The last place at which it has not yet entered. */
  entry?: Float64Array;
  /** Each place's event time, and NaN for the others. */
  times: number[];
  /** Each stratum's first place. */
  firsts: number[];
}

/** Times within this share of the largest are tied. They differ only by rounding, as when computed from two dates. */
const TIED = 1e-12;

/** The rows that have a weight, stratum by stratum, and where each stratum's begin. */
function byStratum({ weight, stratum }: Spells): { order: Int32Array; starts: Int32Array } {
  let count = 0;
  for (let row = 0; row < stratum.length; row++) count = Math.max(count, stratum[row] + 1);
  const starts = new Int32Array(count + 2);
  for (let row = 0; row < stratum.length; row++) if (weight[row]) starts[stratum[row] + 2]++;
  for (let k = 2; k < starts.length; k++) starts[k] += starts[k - 1];
  const order = new Int32Array(starts[count + 1]);
  for (let row = 0; row < stratum.length; row++) if (weight[row]) order[starts[stratum[row] + 1]++] = row;
  return { order, starts: starts.subarray(0, count + 1) };
}

/** How many of the sorted values are at most x. A table of equal stretches of their range leaves a short binary search. */
function counter(sorted: Float64Array): (x: number) => number {
  const last = 4 * sorted.length;
  const [least, scale] = [sorted[0] ?? 0, last / (sorted[sorted.length - 1] - sorted[0] || 1)];
  const stretchOf = (x: number): number => Math.min(last, Math.max(0, (x - least) * scale)) | 0;
  const before = new Int32Array(last + 2);
  for (let i = 0; i < sorted.length; i++) before[stretchOf(sorted[i]) + 1]++;
  for (let k = 1; k < before.length; k++) before[k] += before[k - 1];
  return (x) => {
    const stretch = stretchOf(x);
    let low = before[stretch];
    for (let high = before[stretch + 1]; low < high; ) {
      const middle = (low + high) >> 1;
      if (sorted[middle] <= x) low = middle + 1;
      else high = middle;
    }
    return low;
  };
}

/** A set is quicker than sorting while it is small, as when times are whole days. */
const MOST_HASHED = 4096;

function eventTimes(rows: Int32Array, { time, event }: Spells): { distinct: Float64Array; tolerance: number } {
  const [seen, found] = [new Set<number>(), new Float64Array(rows.length)];
  let count = 0;
  for (let i = 0; i < rows.length; i++) {
    const at = time[rows[i]];
    if (event[rows[i]] && (seen.size >= MOST_HASHED || seen.size < seen.add(at).size)) found[count++] = at;
  }
  const sorted = found.subarray(0, count).sort();
  const tolerance = count ? TIED * Math.max(Math.abs(sorted[0]), Math.abs(sorted[count - 1])) : 0;
  let distinct = 0;
  for (let i = 0; i < count; i++)
    if (!i || sorted[i] > sorted[distinct - 1] + tolerance) sorted[distinct++] = sorted[i];
  return { distinct: sorted.subarray(0, distinct), tolerance };
}

export function riskSetsOf(spells: Spells): RiskSets {
  const { time, event, weight, stratum } = spells;
  const { order, starts } = byStratum(spells);
  const exit = newColumn(time.length);
  const entry = spells.entry && newColumn(time.length);
  const times: number[] = [];
  const firsts = Array.from(starts.subarray(1), (end, k) => {
    const rows = order.subarray(starts[k], end);
    const { distinct, tolerance } = eventTimes(rows, spells);
    const first = times.push(Number.NaN) - 1;
    for (const at of distinct) times.push(at, Number.NaN);
    const countUpTo = counter(distinct);
    for (let i = 0; i < rows.length; i++) {
      const row = rows[i];
      exit[row] = first + 2 * countUpTo(time[row] + (1 - event[row]) * tolerance) - event[row];
      if (entry && spells.entry) entry[row] = first + 2 * countUpTo(spells.entry[row] + tolerance);
    }
    return first;
  });
  for (let row = 0; row < time.length; row++) {
    if (weight[row]) continue;
    exit[row] = firsts[stratum[row]];
    if (entry) entry[row] = exit[row];
  }
  return { exit, entry, times, firsts };
}

/** The place of a stratum's last event up to a time, or its first place if there is none. */
export function placeFinder({ times, firsts }: RiskSets): (stratum: number, time: number) => number {
  const counters = firsts.map((first, k) =>
    counter(Float64Array.from(times.slice(first, firsts[k + 1])).filter(Number.isFinite)),
  );
  return (stratum, time) => firsts[stratum] + Math.max(0, 2 * counters[stratum](time + TIED * Math.abs(time)) - 1);
}

/** In each row, the total of `values` over the rows before it that have the same place. */
export function totalsBefore(places: Float64Array, count: number, values: Float64Array): Float64Array {
  const [totals, before] = [new Float64Array(count), newColumn(places.length)];
  for (let row = 0; row < places.length; row++) {
    before[row] = totals[places[row]];
    totals[places[row]] += values[row];
  }
  return before;
}
