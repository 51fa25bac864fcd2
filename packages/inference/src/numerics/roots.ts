/**
 * Halves a bracket round the point where `isPast` turns true, until it is no wider than `width` or than rounding allows.
 */
export function bisect(
  isPast: (x: number) => boolean,
  [lo, hi]: readonly [number, number],
  width = 0,
): [number, number] {
  for (let middle = (lo + hi) / 2; hi - lo > width && middle > lo && middle < hi; middle = (lo + hi) / 2) {
    if (isPast(middle)) hi = middle;
    else lo = middle;
  }
  return [lo, hi];
}

/**
 * The least width at which a falling function reaches 0, given one where it is positive and one, perhaps infinite,
 * where it is not. Each value costs a fit and comes with its slope, so the method is Newton's, kept in a bracket.
 */
export function bracketedNewton(
  f: (width: number) => { value: number; slope: number },
  [lo, hi]: [number, number],
  stride: number,
  tolerance: number,
): number {
  let [x, lastMove] = [lo, Infinity];
  for (let steps = 0; steps < 200; steps++) {
    const { value, slope } = f(x);
    if (value > 0) lo = x;
    else hi = x;
    const step = slope < 0 ? -value / slope : Number.NaN;
    if (Math.abs(step) <= tolerance * x) return x + step;
    if (hi - lo <= 1e-13 * lo || hi <= 1e-13 * stride) return hi;
    const isUseful = x + step > lo && x + step < hi && (hi === Infinity || Math.abs(step) < 0.7 * lastMove);
    const farthest = 4 * (lo + stride);
    const next = Math.min(farthest, isUseful ? x + step : (lo + hi) / 2);
    [x, lastMove] = [next, Math.abs(next - x)];
  }
  return x;
}
