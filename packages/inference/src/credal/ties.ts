/** The rules that pick one answer where the likelihood leaves many: the narrowest interval, then its middle position. */
import { withHeld } from "../optimise/diagnose/maximum.ts";
import { ascend, type Summited, trendOf } from "./ascend.ts";
import type { Reduced } from "./reduced.ts";

/** Below this share of a unit's usual slope, widening the interval gains nothing that can be measured. */
const FAINT = 1e-7;

export const isFaint = (reduced: Reduced, top: Summited, a: number): boolean =>
  trendOf(reduced, top, a).price <= FAINT * reduced.setting.axes[a].pull;

export interface Narrowed {
  /** A top at a slightly smaller width, where the interval still binds. */
  top: Summited;
  ends: Float64Array;
  /** Whether it gains, however little, at every width, because some unit's peak is at infinity. */
  endless: boolean;
}

/**
 * Follows the tops up from width 0, by Newton's method on the price, until the price has all but gone, and takes the
 * rest of the way along the tangent. It ends at the least width that reaches `goal`, or with peaks at infinity, at `wide`.
 */
export function narrowest(
  reduced: Reduced,
  a: number,
  wide: number,
  goal: number,
  topAt: (width: number) => Summited,
): Narrowed {
  const { axes, scales, concave } = reduced.setting;
  const { lower, upper, pull, spread } = axes[a];
  let top = topAt(0);
  let [lo, hi] = [0, wide];
  const endsOf = ({ theta, objective }: Summited): Float64Array => reduced.endsOf(theta, objective.widths);
  // Where the likelihood is not concave, the price can also vanish at a lower top on the way.
  const isShort = ({ value }: Summited): boolean => !concave && value < goal - 1e-4 * pull * spread;
  const isEnough = (tried: Summited): boolean => tried.unbounded || (isFaint(reduced, tried, a) && !isShort(tried));
  if (isEnough(top)) return { top, ends: endsOf(top), endless: false };
  let trend = trendOf(reduced, top, a);
  const isNear = (): boolean => trend.price <= 100 * FAINT * pull;
  const remaining = (): number => (trend.bend < 0 ? -trend.price / trend.bend : Infinity);
  for (let steps = 0; steps < 300 && (!isNear() || isShort(top)) && hi - lo > 1e-12 * hi; steps++) {
    const guess = isNear() ? Infinity : 0.95 * remaining();
    const width = lo + Math.min(guess, (hi - lo) * (hi === wide && guess < Infinity ? 0.99 : 0.5), 4 * (lo + spread));
    const tried = topAt(width);
    if (isEnough(tried)) hi = width;
    else [top, lo, trend] = [tried, width, trendOf(reduced, tried, a)];
  }
  const { tangent } = trend;
  const endless = remaining() > 1e-2 * spread && hi - lo > 1e-12 * hi;
  const step = Math.min(remaining(), (endless ? wide : hi) - lo);
  const beyond = endless ? wide - lo - step : 0;
  const ends = endsOf(top).map((x, i) => {
    const isLasting =
      Math.abs(tangent[i]) * spread > 1e-3 * scales[i < scales.length ? i : axes[i - scales.length].lower];
    const end = x + step * tangent[i] + (isLasting ? beyond * tangent[i] : 0);
    return Math.abs(end) < 1e-9 * Math.abs(x) ? 0 : end;
  });
  if (endless) {
    // The end that has stopped moving keeps its digits.
    if (Math.abs(tangent[upper]) < 0.5) ends[lower] = ends[upper] - wide;
    else ends[upper] = ends[lower] + wide;
  }
  return { top, ends, endless };
}

/** The top with one entry of θ held in the middle of the range over which it can slide at no loss, if there is one. */
export function centred(reduced: Reduced, top: Summited, position: number): Summited | undefined {
  const { objective, theta } = top;
  const { axes, scales } = reduced.setting;
  const axis = axes.find(({ lower }) => lower === position);
  const [scale, pull] = axis ? [axis.spread, axis.pull] : [scales[position], 1 / scales[position]];
  const held = withHeld(top.held, [position]);
  const levelAt = (x: number, from: Float64Array): Summited | undefined => {
    if (!(x > objective.lower[position] && x < objective.upper[position])) return undefined;
    const found = ascend(reduced, objective, from.with(position, x), held);
    const isLevel = found && Math.abs(found.iterate.jet.gradient[position]) < 1e-8 * pull;
    return isLevel && Math.abs(found.value - top.value) < 1e-7 + 1e-12 * Math.abs(top.value) ? found : undefined;
  };
  const edge = (way: number): Float64Array | undefined => {
    let inside = theta;
    let stride = 1e-5 * scale;
    for (let next = levelAt(theta[position] + way * stride, inside); next; stride *= 4) {
      if (stride > 1e4 * (scale + Math.max(...objective.widths.filter(Number.isFinite)))) return undefined;
      inside = next.theta;
      next = levelAt(inside[position] + 4 * way * stride, inside);
    }
    if (inside === theta) return theta;
    for (stride /= 2; stride > 1e-10 * scale; stride /= 2)
      inside = levelAt(inside[position] + way * stride, inside)?.theta ?? inside;
    return inside;
  };
  const from = edge(-1);
  const to = from && edge(1);
  if (!from || !to || from === to) return undefined;
  const middle = from.map((x, i) => (x + to[i]) / 2);
  return levelAt(middle[position], middle);
}
