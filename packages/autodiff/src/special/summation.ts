import { type LogFunction, type Masses, NEGLIGIBLE, positiveHalf, quadrature, unitFromEnds } from "./quadrature.ts";

/** This many terms at either end are added one by one. Terms that matter further in vary slowly. */
const DIRECT = 2048;

function join(into: Masses, { points, logs }: Masses, place: (x: number) => number): Masses {
  into.points.push(...points.map(place));
  into.logs.push(...logs);
  return into;
}

/** Whether the terms, looked at in growing strides, only fall from here on. */
function staysDown(f: LogFunction, from: number, to: number): boolean {
  let last = f(from);
  for (let stride = 1; from + stride <= to && stride < 1e9; stride = Math.ceil(1.5 * stride)) {
    const next = f(from + stride);
    if (next > last) return false;
    last = next;
  }
  return true;
}

function upwards(f: LogFunction, from: number, to: number): Masses {
  const masses: Masses = { points: [], logs: [] };
  const keep = (k: number, weight = 1): number => {
    masses.points.push(k);
    masses.logs.push(f(k) + Math.log(weight));
    return masses.logs[masses.logs.length - 1];
  };
  const isShort = to - from < 2 * DIRECT + 8;
  let largest = -Infinity;
  for (let i = 0; i < (isShort ? to - from + 1 : DIRECT); i++) {
    const log = keep(from + i);
    largest = Math.max(largest, log);
    if (i % 16 === 15 && log < largest - NEGLIGIBLE - 4 && staysDown(f, from + i, to)) return masses;
  }
  if (isShort) return masses;

  // Euler–Maclaurin: the rest is an integral from half a step out, with a correction of 1/24 of the slope at each end.
  const start = from + DIRECT + 0.5;
  keep(start - 0.5, 23 / 24);
  keep(start + 0.5, 1 / 24);
  if (to === Infinity) {
    const tail = quadrature((x) => f(start + x), positiveHalf);
    return join(masses, tail, (x) => start + x);
  }
  const end = to - DIRECT - 0.5;
  keep(end - 0.5, 1 / 24);
  keep(end + 0.5, 23 / 24);
  for (let i = 0; i < DIRECT; i++) keep(to - i);
  const place = (x: number): number => (x > 0 ? start : end) + x * (end - start);
  const middle = quadrature((x) => f(place(x)) + Math.log(end - start), unitFromEnds);
  return join(masses, middle, place);
}

/** A rule for the sum of exp(f) over the whole numbers from `from` to `to`. Where f is NaN there is no mass. */
export function summation(f: LogFunction, from: number, to: number): Masses {
  const term = (k: number): number => {
    const log = f(k);
    return Number.isNaN(log) ? -Infinity : log;
  };
  if (!(from <= to) || from === Infinity || to === -Infinity) return { points: [], logs: [] };
  if (from > -Infinity) return upwards(term, from, to);
  const pivot = Math.min(to, 0);
  const mirrored = upwards((k) => term(-k), -pivot, Infinity);
  return join(upwards(term, pivot + 1, to), mirrored, (k) => -k);
}
