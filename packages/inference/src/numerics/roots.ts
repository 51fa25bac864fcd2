/**
 * Narrows a bracket round the point where `isPast` turns true, until it is no wider than `width` or than rounding allows,
 * or `isPast` has no answer. A bracket with an infinite end needs its own `split`.
 */
export function bisect(
  isPast: (x: number) => boolean | undefined,
  [lo, hi]: readonly [number, number],
  width = 0,
  split = (from: number, to: number): number => (from + to) / 2,
): [number, number] {
  for (let x = split(lo, hi); hi - lo > width && x > lo && x < hi; x = split(lo, hi)) {
    const past = isPast(x);
    if (past === undefined) break;
    if (past) hi = x;
    else lo = x;
  }
  return [lo, hi];
}

/** Where the root of a falling function is known to lie. */
export class Bracket {
  constructor(
    public lo = -Infinity,
    public hi = Infinity,
  ) {}

  narrow(x: number, value: number): void {
    if (value > 0) this.lo = x;
    else this.hi = x;
  }

  /** The iterate after x: the proposed one if that is inside, and otherwise halfway to the end on the root's side. */
  confine(x: number, proposed: number): number {
    const { lo, hi } = this;
    if (proposed > lo && proposed < hi) return proposed;
    return (x + (x >= hi || (x > lo && proposed <= lo) ? lo : hi)) / 2;
  }
}

const MAX_STEPS = 200;
/** A Newton step that is more than this share of the last one is converging no faster than bisection. */
const SLOW = 0.7;

/**
 * The least x ≥ 0 at which a falling function reaches 0, by Newton's method kept in a bracket whose upper end may be
 * infinite. `scale` is a typical x. It ends at a relative step of `tolerance`, or where the function jumps, at a bracket
 * of relative `width`. NaN if `f` has no answer.
 */
export function bracketedNewton(
  f: (x: number) => { value: number; slope: number } | undefined,
  ends: [number, number],
  scale: number,
  tolerance: number,
  { start = ends[0], width = 1e-13 } = {},
): number {
  const bracket = new Bracket(...ends);
  let [x, lastMove] = [start, Infinity];
  for (let steps = 0; steps < MAX_STEPS; steps++) {
    const found = f(x);
    if (!found) return Number.NaN;
    bracket.narrow(x, found.value);
    const { lo, hi } = bracket;
    const step = found.slope < 0 ? -found.value / found.slope : Number.NaN;
    if (Math.abs(step) <= tolerance * x) return x + step;
    if (hi - lo <= width * lo || hi <= width * scale) return hi;
    const isFast = hi === Infinity || Math.abs(step) < SLOW * lastMove;
    const next = Math.min(4 * (lo + scale), bracket.confine(x, isFast ? x + step : Number.NaN));
    [x, lastMove] = [next, Math.abs(next - x)];
  }
  return x;
}
