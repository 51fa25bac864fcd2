import { bracketedNewton } from "../numerics/roots.ts";
import { Fitter } from "./fitter.ts";
import { type Knot, knotsOf } from "./knots.ts";
import type { Setting } from "./setting.ts";
import { placesWhere } from "./unit-set.ts";

/** An interval of the fuzzy reading: the values whose membership is at least `level`. */
export interface Cut {
  width: number;
  lower: number;
  upper: number;
  /** D(width) / D(0) */
  level: number;
}

const PATH_POINTS = 50;
/** Past this many units the knots are too many to list, and the path is a smooth curve to the eye. */
const MOST_UNITS_WITH_KNOTS = 5000;

/** The fits with the shared parameters held at the ordinary fit, which the elbow and the fuzzy reading describe. */
export class HeldPath {
  private readonly fitter: Fitter;
  /** Σ sup ℓᵢ. Infinite if some unit's likelihood has no bound. */
  private readonly ceiling: number;
  /** D(0) */
  readonly totalLoss: number;
  /** The width past which nothing changes. Infinite if some unit's peak is. */
  readonly saturation: number;
  /** NaN if there is none. */
  readonly elbow: number;
  /** Present where each unit's log-likelihood is a parabola. */
  readonly knots: Knot[] | undefined;

  constructor(private readonly setting: Setting) {
    setting.watch.enter("finding the elbow");
    const { all, axes, ordinary } = setting;
    this.fitter = new Fitter(setting, all, true);
    const free = this.fitter.free();
    const ends = this.fitter.reduced.endsOf(free.theta, [Infinity]);
    const [[least, most]] = this.fitter.spans({ ends });
    this.saturation = Math.max(0, most - least);
    this.ceiling = free.value;
    const [{ range, spread }] = axes;
    if (setting.quadratic && range.lo === -Infinity && range.hi === Infinity && all.count <= MOST_UNITS_WITH_KNOTS) {
      const [, , curvatures] = all.probe(setting.pointAt(ends));
      const curved = [...placesWhere(all.count, (i) => curvatures[i] < 0)];
      const weights = curved.map((i) => -curvatures[i] * (all.copies?.[i] ?? 1));
      if (curved.length && this.saturation < Infinity)
        this.knots = knotsOf(
          curved.map((i) => all.values[0][i]),
          weights,
        );
    }
    this.totalLoss = this.lossAt(0);
    const isBounded = ordinary.maximum.converged && ordinary.maximum.flats.every(({ cause }) => cause !== "unbounded");
    const excess = (width: number): { value: number; slope: number } => {
      const loss = this.lossAt(width);
      return { value: Math.log(loss / (this.totalLoss / 10)), slope: -this.fitter.at(width).price / loss };
    };
    if (!isBounded || !Number.isFinite(this.totalLoss)) this.elbow = Number.NaN;
    else if (this.totalLoss <= 1e-11 + 1e-14 * Math.abs(this.ceiling)) this.elbow = 0;
    else this.elbow = bracketedNewton(excess, [0, this.saturation], spread, setting.concave ? 1e-6 : 1e-10);
  }

  /** D(width) */
  private lossAt(width: number): number {
    return Math.max(0, this.ceiling - this.fitter.at(width).value);
  }

  /** Widths from 0 to well past the elbow. */
  evenWidths(points = PATH_POINTS): number[] {
    const top = Math.min(this.saturation, 3 * this.elbow);
    return top > 0 ? Array.from({ length: points }, (_, j) => (top * j) / Math.max(points - 1, 1)) : [0];
  }

  cutAt(width: number): Cut {
    const [[lower, upper]] = this.fitter.intervals(this.fitter.at(width));
    return { width, lower, upper, level: this.elbow > 0 ? this.lossAt(width) / this.totalLoss : 1 };
  }

  cuts(): Cut[] {
    if (Number.isNaN(this.elbow)) return [];
    const knots = this.knots && this.knots.length <= PATH_POINTS ? this.knots.map(({ width }) => width) : [];
    const widths = [...this.evenWidths(), ...knots, this.elbow, this.saturation].filter(Number.isFinite);
    return [...new Set(widths)].sort((a, b) => a - b).map((width) => this.cutAt(width));
  }

  /** D(δ)/D(0) at the smallest width δ whose interval holds the value, or 0 if none does. */
  membership(value: number): number {
    if (Number.isNaN(this.elbow)) return Number.NaN;
    const [{ reach }] = this.setting.axes;
    const holds = (width: number): boolean => {
      const { lower, upper } = this.cutAt(width);
      return value >= lower - 1e-12 * reach && value <= upper + 1e-12 * reach;
    };
    // Intervals that are not nested can hold a value and lose it again, so the widths are tried in order.
    const further = Array.from({ length: 40 }, (_, j) => Math.min(this.saturation, 3 * this.elbow * 1.5 ** j));
    const widths = [...this.evenWidths(this.setting.concave ? 4 : 200), ...further];
    const first = widths.findIndex(holds);
    if (first < 0) return 0;
    let [lo, hi] = [widths[first - 1] ?? 0, widths[first]];
    while (hi - lo > 1e-10 * (hi + reach)) {
      const middle = (lo + hi) / 2;
      if (holds(middle)) hi = middle;
      else lo = middle;
    }
    return this.cutAt(hi).level;
  }
}
