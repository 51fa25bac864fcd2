import { positionsIn } from "../across/positions.ts";

/** The rows by series and then by time, equal times as they come, and where each series begins and the last ends. */
export interface Chronology {
  order: Int32Array;
  starts: Int32Array;
}

const known = new WeakMap<Float64Array, WeakMap<Float64Array, Chronology>>();

function sorted(series: Float64Array, times: Float64Array): Chronology {
  const { whole } = positionsIn(series);
  const order = whole.map((_, row) => row);
  const compare = (a: number, b: number): number => whole[a] - whole[b] || times[a] - times[b] || a - b;
  if (order.some((row) => row > 0 && compare(row - 1, row) > 0)) order.sort(compare);
  const starts: number[] = [];
  for (let place = 0; place < order.length; place++)
    if (!place || whole[order[place]] !== whole[order[place - 1]]) starts.push(place);
  return { order, starts: Int32Array.from([...starts, order.length]) };
}

export function chronologyOf(series: Float64Array, times: Float64Array): Chronology {
  const bySeries = known.get(times) ?? new WeakMap<Float64Array, Chronology>();
  const chronology = bySeries.get(series) ?? sorted(series, times);
  known.set(times, bySeries.set(series, chronology));
  return chronology;
}
