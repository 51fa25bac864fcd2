import { closed, type Interval, lazy } from "@thetahat/autodiff";
import { cached } from "../../base/cached.ts";
import { transformName } from "../../numerics/range-transform.ts";
import { withHeld } from "../../optimise/diagnose/maximum.ts";
import { Reduced, type ReducedObjective } from "../inner/reduced.ts";
import type { CredalProblem } from "../problem/problem.ts";
import { spanOf } from "../problem/shape.ts";
import { MANY_ROWS, type UnitSet } from "../problem/unit-set.ts";
import { AT_LOWER, AT_UPPER } from "../problem/unit-term.ts";
import { jetOf, type Optimum, type Sensitivity, sensitivityOf } from "./ascend.ts";
import { type Effort, globalOptimum, inBounds } from "./global-optimum.ts";
import { type Fit, resolved, unboundedFit } from "./resolve.ts";
import { SMOOTHING_WIDTHS, withoutSmoothing } from "./smoothing.ts";

/** From this many rows and units, the optimum of a sample is worth its cost as a start. */
const [SAMPLED_ROWS, SAMPLED_UNITS] = [20_000, 800];
/** Relative to the width: how far the tangent of an earlier fit is followed for a start. */
const LONGEST_PREDICTION = 0.4;
/** With this many units the path's kinks are so small that a start may follow its curvature too. */
const SMOOTH_PATH_UNITS = 1000;
/** As a share of its distance from the centre: a value this near an end of its range is converging on it. */
const AT_RANGE_END = 1e-6;

/** Fits one set of units at any widths. Each fit starts from the nearest that it has made. */
export class Fitter {
  readonly reduced: Reduced;
  private readonly fits = new Map<number, Fit>();
  private readonly sensitivities: (Sensitivity & { width: number; ends: Float64Array })[] = [];
  private readonly held: Uint8Array;
  private sample: Fitter | undefined;

  /** With `fixesShared`, the shared parameters stay at the ordinary fit. */
  constructor(
    readonly problem: CredalProblem,
    readonly set: UnitSet = problem.all,
    private readonly fixesShared = false,
  ) {
    this.reduced = new Reduced(problem, set);
    this.held = new Uint8Array(problem.size).fill(+fixesShared);
    for (const { lower } of problem.axes) this.held[lower] = 0;
  }

  /** The fit that is reported, from every start and to full accuracy. */
  best(widths: readonly number[]): Fit {
    return this.fitAt(widths, { thorough: true, approximate: false });
  }

  /** One of many fits with one varied parameter. */
  at(width: number): Fit {
    return cached(this.fits, width, () => this.fitAt([width], { thorough: false, approximate: true }));
  }

  /** The optimum when every unit is unconstrained. Only its value, and whether it has one, mean anything. */
  readonly free = lazy((): Optimum => this.optimumAt([Infinity], { thorough: false, approximate: false }));

  /** For each varied parameter, each unit's value between these ends, or NaN if the unit does not depend on it. */
  valuesWithin(ends: Float64Array): Float64Array[] {
    const { set, problem } = this;
    this.reduced.placeAfresh(ends);
    return problem.axes.map(({ lower, upper, flat: flatInAll }, a) => {
      const [values, sides, flat] = [set.values[a].slice(), set.sides[a], set === problem.all ? flatInAll : set.flat];
      for (let i = 0; i < set.count; i++) {
        if (flat?.[i]) values[i] = Number.NaN;
        else if (sides[i] === AT_LOWER) values[i] = ends[lower];
        else if (sides[i] === AT_UPPER) values[i] = ends[upper];
      }
      return values;
    });
  }

  /** The span of the units' values, with no pass over the rows where both ends are known to hold units. */
  intervals({ ends, slack }: Fit): Interval[] {
    if (slack.includes(true)) return this.valuesWithin(ends).map(spanOf);
    return this.problem.axes.map(({ lower, upper }) => closed(ends[lower], ends[upper]));
  }

  /** The first interval, in its parameter as written. */
  limits(fit: Fit): { lower: number; upper: number } {
    const [{ lo, hi }] = this.intervals(fit);
    const shift = this.problem.shiftOf(fit.ends, 0);
    return { lower: lo + shift, upper: hi + shift };
  }

  /** How far apart the units' values of the one varied parameter lie. */
  usedWidth(ends: Float64Array): number {
    const { lo, hi } = spanOf(this.valuesWithin(ends)[0]);
    return hi - lo;
  }

  private fitAt(widths: readonly number[], effort: Effort): Fit {
    const optimum = this.optimumAt(widths, effort);
    if (optimum.unbounded || (widths[0] > 0 && this.hasUnboundedUnit())) return unboundedFit(optimum);
    return resolved(this.reduced, optimum, (others) => this.optimumAt(others, { ...effort, thorough: false }));
  }

  /**
   * Whether the shared parameters can fit the smallest unit exactly while its own value runs to an end of its range, as
   * when a scale varies by row. Any positive width then allows that, however far it is from where ascents lead.
   */
  private readonly hasUnboundedUnit = lazy((): boolean => {
    const { problem, set, fixesShared } = this;
    const [{ range, centre }, other] = problem.axes;
    const isRestricted = transformName(range) !== "identity";
    if (fixesShared || other || problem.concave || problem.size < 2 || !isRestricted) return false;
    const alone = new Fitter(problem, set.smallest());
    if (alone.set.frame.rows >= problem.size || !alone.free().unbounded) return false;
    alone.reduced.place(jetOf(alone.free().iterate).ends);
    const [[value]] = alone.set.values;
    return [range.lo, range.hi].some((end) => Math.abs(value - end) < AT_RANGE_END * Math.abs(centre - end));
  });

  private startsFor(objective: ReducedObjective): Float64Array[] {
    const { problem, set, reduced, sensitivities, fixesShared } = this;
    const { widths } = objective;
    const lowers = problem.axes.map(({ centre }, a) => (reduced.isWhole(widths, a) ? centre : centre - widths[a] / 2));
    const plain = problem.withVaried(fixesShared ? problem.ordinary.maximum.theta : problem.origin, lowers);
    const starts: Float64Array[] = [plain];
    const distance = ({ width }: { width: number }): number => Math.abs(width - widths[0]);
    const [near, next] = sensitivities.toSorted((a, b) => distance(a) - distance(b));
    if (near && distance(near) <= LONGEST_PREDICTION * Math.max(near.width, problem.axes[0].spread)) {
      const change = widths[0] - near.width;
      const gap = next ? near.width - next.width : 0;
      const isSmooth = set.count > SMOOTH_PATH_UNITS && Math.abs(gap) > 0.5 * Math.abs(change);
      const predicted = plain.map((_, i) => {
        const curve = isSmooth ? (near.tangent[i] - next.tangent[i]) / gap : 0;
        const x = near.ends[i] + change * (near.tangent[i] + 0.5 * change * curve);
        return x > objective.lower[i] && x < objective.upper[i] ? x : near.ends[i];
      });
      starts.unshift(predicted);
    } else if (problem.concave) {
      const optimum = this.sampleOptimum(widths, false);
      if (optimum) starts.unshift(optimum);
    }
    return starts.map((start) => inBounds(reduced, objective, start));
  }

  /** Where a sample of a large set has its optimum, if that is an ordinary one. */
  private sampleOptimum(widths: readonly number[], thorough: boolean): Float64Array | undefined {
    const { problem, set } = this;
    if (set.frame.rows < SAMPLED_ROWS || set.count < SAMPLED_UNITS || widths[0] === Infinity) return undefined;
    const share = problem.concave ? 1 / 16 : (0.8 * MANY_ROWS) / set.frame.rows;
    this.sample ??= new Fitter(problem, set.sample(Math.max(50, share * set.count)), this.fixesShared);
    const optimum = this.sample.optimumAt(widths, { thorough, approximate: true });
    return optimum.converged && !optimum.factor.weak.length ? optimum.theta : undefined;
  }

  private optimumAt(widths: readonly number[], effort: Effort): Optimum {
    const { reduced, problem } = this;
    const objective = reduced.objective(widths);
    const whole = problem.axes.filter((_, a) => reduced.isWhole(widths, a)).map(({ lower }) => lower);
    const held = withHeld(this.held, whole);
    const { smoothing } = problem.term;
    const starts = this.startsFor(objective);
    const pilot = problem.concave ? undefined : this.sampleOptimum(widths, effort.thorough);
    const piloted = pilot !== undefined && widths.length === 1 && !this.sample?.reduced.multimodal;
    if (pilot) starts.unshift(inBounds(reduced, objective, pilot));
    reduced.unitsAreUnimodal = piloted && problem.by === undefined && !this.sample?.reduced.modes?.several;
    if (smoothing) [smoothing.width] = SMOOTHING_WIDTHS;
    const optimum =
      globalOptimum(reduced, objective, starts, held, { ...effort, piloted }) ??
      problem.likelihood.search.refuseInfeasible();
    if (smoothing) return optimum.unbounded ? optimum : withoutSmoothing(reduced, optimum, smoothing);
    if (widths.length === 1 && optimum.converged && !whole.length && !optimum.factor.weak.length)
      this.sensitivities.push({ ...sensitivityOf(reduced, optimum, 0), width: widths[0], ends: optimum.theta });
    return optimum;
  }
}
