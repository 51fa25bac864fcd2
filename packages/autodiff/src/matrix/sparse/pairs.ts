/** The distinct ones among some pairs of whole numbers, sorted by the first number and then by the second. */
export interface DistinctPairs {
  firsts: Int32Array;
  seconds: Int32Array;
}

/** A stable counting sort, of `order` or else of all the items. */
function sortedBy(keys: Int32Array, count: number, order?: Int32Array): Int32Array {
  const next = new Int32Array(count + 1);
  for (let i = 0; i < keys.length; i++) next[keys[i] + 1]++;
  for (let key = 0; key < count; key++) next[key + 1] += next[key];
  const sorted = new Int32Array(keys.length);
  if (order) for (let i = 0; i < keys.length; i++) sorted[next[keys[order[i]]]++] = order[i];
  else for (let i = 0; i < keys.length; i++) sorted[next[keys[i]]++] = i;
  return sorted;
}

function isIncreasing(firsts: Int32Array, seconds: Int32Array): boolean {
  for (let i = 1; i < firsts.length; i++)
    if ((firsts[i] - firsts[i - 1] || seconds[i] - seconds[i - 1]) <= 0) return false;
  return true;
}

/** The numbers are from 0 and below `count`. `places` is filled with each pair's place among the distinct ones. */
export function distinctPairs(
  firsts: Int32Array,
  seconds: Int32Array,
  count: number,
  places?: Float64Array,
): DistinctPairs {
  if (!places && isIncreasing(firsts, seconds)) return { firsts, seconds };
  const order = sortedBy(firsts, count, sortedBy(seconds, count));
  const [ownFirsts, ownSeconds] = [new Int32Array(order.length), new Int32Array(order.length)];
  let last = -1;
  for (let k = 0; k < order.length; k++) {
    const i = order[k];
    if (last < 0 || firsts[i] !== ownFirsts[last] || seconds[i] !== ownSeconds[last]) {
      ownFirsts[++last] = firsts[i];
      ownSeconds[last] = seconds[i];
    }
    if (places) places[i] = last;
  }
  return { firsts: ownFirsts.subarray(0, last + 1), seconds: ownSeconds.subarray(0, last + 1) };
}
