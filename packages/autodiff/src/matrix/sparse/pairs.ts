/** The distinct ones among some pairs of whole numbers, sorted by the first number and then by the second. */
export interface DistinctPairs {
  firsts: Int32Array;
  seconds: Int32Array;
}

/** Where each key's items begin once they are sorted, and after those, their count. */
export function startsOf(keys: Int32Array, count: number): Int32Array {
  const starts = new Int32Array(count + 1);
  for (let i = 0; i < keys.length; i++) starts[keys[i] + 1]++;
  for (let key = 0; key < count; key++) starts[key + 1] += starts[key];
  return starts;
}

/** Each item's first number and its own, in the order of the second numbers. `next` holds their starts, and then their ends. */
function sortedBySecond(firsts: Int32Array, seconds: Int32Array, next: Int32Array): Int32Array {
  const sorted = new Int32Array(2 * firsts.length);
  for (let i = 0; i < firsts.length; i++) {
    const at = 2 * next[seconds[i]]++;
    sorted[at] = firsts[i];
    sorted[at + 1] = i;
  }
  return sorted;
}

/** From those, each item's second number and its own, in the order of the first. The sort is stable. */
function sortedByFirst(items: Int32Array, ends: Int32Array, next: Int32Array): Int32Array {
  const sorted = new Int32Array(items.length);
  for (let k = 0, second = 0; k < items.length; k += 2) {
    while (k >= 2 * ends[second]) second++;
    const at = 2 * next[items[k]]++;
    sorted[at] = second;
    sorted[at + 1] = items[k + 1];
  }
  return sorted;
}

function distinctIn(items: Int32Array, ends: Int32Array, places?: Float64Array): DistinctPairs {
  const [firsts, seconds] = [new Int32Array(items.length / 2), new Int32Array(items.length / 2)];
  let last = -1;
  for (let k = 0, first = 0; k < items.length; k += 2) {
    while (k >= 2 * ends[first]) first++;
    if (last < 0 || first !== firsts[last] || items[k] !== seconds[last]) {
      firsts[++last] = first;
      seconds[last] = items[k];
    }
    if (places) places[items[k + 1]] = last;
  }
  return { firsts: firsts.subarray(0, last + 1), seconds: seconds.subarray(0, last + 1) };
}

function isIncreasing(firsts: Int32Array, seconds: Int32Array): boolean {
  for (let i = 1; i < firsts.length; i++)
    if ((firsts[i] - firsts[i - 1] || seconds[i] - seconds[i - 1]) <= 0) return false;
  return true;
}

/** By two counting sorts. The numbers are from 0 and below `count`. `places` is filled with each pair's place among the distinct ones. */
export function distinctPairs(
  firsts: Int32Array,
  seconds: Int32Array,
  count: number,
  places?: Float64Array,
): DistinctPairs {
  if (!places && isIncreasing(firsts, seconds)) return { firsts, seconds };
  const [byFirst, bySecond] = [startsOf(firsts, count), startsOf(seconds, count)];
  return distinctIn(sortedByFirst(sortedBySecond(firsts, seconds, bySecond), bySecond, byFirst), byFirst, places);
}
