import { bisect, bracketedNewton } from "../../numerics/roots.ts";
import { Fitter } from "../outer/fitter.ts";
import { hasFiniteValue } from "../outer/resolve.ts";
import type { CredalProblem } from "../problem/problem.ts";
import { placesWhere } from "../problem/unit-set.ts";
import { type Knot, knotsOf } from "./knots.ts";

/** An interval of the fuzzy reading: the values whose membership is at least `level`. */
export interface Cut extends Pick<Knot, "width" | "lower" | "upper"> {
  /** D(width) / D(0) */
  level: number;
}

/** Relative errors: of a width, and of the last Newton step to it where the loss is smooth, which the step squares. */
const [WIDTH_TOLERANCE, LAST_NEWTON_STEP] = [1e-10, 1e-6];
/** A value this many resolutions outside a cut is on its end, but for rounding. */
const END_TOLERANCE = 1e-12;
/** The loss that rounding leaves between two equal log-likelihoods. */
const lossNoise = (logLik: number): number => 1e-11 + 1e-14 * Math.abs(logLik);
const PATH_POINTS = 50;
/** Past this many units the knots are too many to list, and the path is a smooth curve to the eye. */
const MOST_UNITS_WITH_KNOTS = 5000;

/** The fits with the shared parameters held at the ordinary fit, which the elbow and the fuzzy reading describe. */
export class ConditionalPath {
  private readonly fitter: Fitter;
  /** Σ sup ℓᵢ. Infinite if some unit's likelihood has no bound. */
  private readonly ceiling: number;
  /** D(0) */
  readonly totalLoss: number;
  /** The width past which nothing changes. Infinite if some unit's mode is. */
  readonly saturation: number;
  /** NaN if there is none. */
  readonly elbow: number;
  /** Present where each unit's log-likelihood is a parabola. */
  readonly knots: Knot[] | undefined;

  constructor(private readonly problem: CredalProblem) {
    problem.watch.enter("finding the elbow");
    const { all, axes, ordinary } = problem;
    this.fitter = new Fitter(problem, all, true);
    const free = this.fitter.free();
    const ends = this.fitter.reduced.endsOf(free.theta, [Infinity]);
    this.saturation = Math.max(0, this.fitter.usedWidth(ends));
    this.ceiling = free.value;
    const [{ range, spread }] = axes;
    if (problem.quadratic && range.lo === -Infinity && range.hi === Infinity && all.count <= MOST_UNITS_WITH_KNOTS) {
      const [, , curvatures] = all.probe(problem.pointAt(ends));
      const curved = [...placesWhere(all.count, (i) => curvatures[i] < 0)];
      const weights = curved.map((i) => -curvatures[i] * (all.copies?.[i] ?? 1));
      const modes = curved.map((i) => all.values[0][i]);
      if (curved.length && this.saturation < Infinity) this.knots = knotsOf(modes, weights);
    }
    this.totalLoss = this.lossAt(0);
    const excess = (width: number): { value: number; slope: number } => {
      const loss = this.lossAt(width);
      return { value: Math.log(loss / (this.totalLoss / 10)), slope: -this.fitter.at(width).multiplier / loss };
    };
    const tolerance = problem.concave ? LAST_NEWTON_STEP : WIDTH_TOLERANCE;
    if (!hasFiniteValue(ordinary.maximum) || !Number.isFinite(this.totalLoss)) this.elbow = Number.NaN;
    else if (this.totalLoss <= lossNoise(this.ceiling)) this.elbow = 0;
    else this.elbow = bracketedNewton(excess, [0, this.saturation], spread, tolerance);
  }

  /** D(width) */
  private lossAt(width: number): number {
    return Math.max(0, this.ceiling - this.fitter.at(width).value);
  }

  /** Widths from 0 to well past the elbow. */
  evenWidths(points = PATH_POINTS): number[] {
    const widest = Math.min(this.saturation, 3 * this.elbow);
    return widest > 0 ? Array.from({ length: points }, (_, j) => (widest * j) / Math.max(points - 1, 1)) : [0];
  }

  cutAt(width: number): Cut {
    const { lower, upper } = this.fitter.limits(this.fitter.at(width));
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
    const [{ resolution }] = this.problem.axes;
    const holds = (width: number): boolean => {
      const { lower, upper } = this.cutAt(width);
      return value >= lower - END_TOLERANCE * resolution && value <= upper + END_TOLERANCE * resolution;
    };
    // Intervals that are not nested can hold a value and lose it again, so the widths are tried in order.
    const further = Array.from({ length: 40 }, (_, j) => Math.min(this.saturation, 3 * this.elbow * 1.5 ** j));
    const widths = [...this.evenWidths(this.problem.concave ? 4 : 200), ...further];
    const first = widths.findIndex(holds);
    if (first < 0) return 0;
    const tolerance = WIDTH_TOLERANCE * (widths[first] + resolution);
    const [, width] = bisect(holds, [widths[first - 1] ?? 0, widths[first]], tolerance);
    return this.cutAt(width).level;
  }
}
