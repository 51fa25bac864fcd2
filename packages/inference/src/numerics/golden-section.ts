const SHARE = (3 - Math.sqrt(5)) / 2;

/** A local maximum of f between two ends, from a point that is at least as high as both. f needs no derivative. */
export function goldenSection(
  f: (x: number) => number,
  [lo, hi]: readonly [number, number],
  start: number,
  steps: number,
): number {
  let [best, value] = [start, f(start)];
  for (let step = 0; step < steps; step++) {
    const x = best + SHARE * ((hi - best > best - lo ? hi : lo) - best);
    const trial = f(x);
    if (trial > value) [lo, hi, best, value] = x > best ? [best, hi, x, trial] : [lo, best, x, trial];
    else if (x > best) hi = x;
    else lo = x;
  }
  return best;
}
