/** The scores that maximise the joint density at a given θ. */
import { Jet, type Order, Point } from "@thetahat/autodiff";
import { SparseFactor } from "../numerics/sparse/factor.ts";
import type { Target } from "../optimise/objective.ts";
import type { State, Totals } from "./grouped-sum.ts";
import type { Integrand } from "./integrand.ts";

export class Mode implements State {
  private ownMoves: Float64Array[] | undefined;

  constructor(
    private readonly integrand: Integrand,
    readonly point: Point,
    readonly effects: Float64Array,
    /** h by component. */
    readonly values: Float64Array,
    /** Of H = −h_zz. */
    readonly factor: SparseFactor,
    /** The moves at this θ, or until those are needed, at an earlier one. */
    public latestMoves: Float64Array[] | undefined,
  ) {}

  /** dẑ/dθᵢ = H⁻¹ h_zθᵢ, for each parameter. */
  sensitivities(): Float64Array[] {
    this.ownMoves ??= this.integrand.crossSlopes(this).map((slopes) => this.factor.solve(slopes));
    this.latestMoves = this.ownMoves;
    return this.ownMoves;
  }

  /** A guess at the mode for another θ. */
  predicted(theta: Float64Array): Float64Array {
    const scores = this.effects.slice();
    this.latestMoves?.forEach((move, k) => {
      const change = theta[k] - this.point.theta[k];
      for (let i = 0; change !== 0 && i < scores.length; i++) scores[i] += change * move[i] || 0;
    });
    return scores;
  }
}

/** A step of this squared length for each score, in conditional standard deviations, no longer shows in log det H. */
const SETTLED = 1e-20;
/** Below this squared length a step is taken on trust, since rounding may hide its gain. */
const SHORT = 1e-6;
const MAX_STEPS = 200;

/** Newton's method, from the last mode found. Each component has its own step length, since none affects another. */
export class ModeFinder {
  private last: Mode | undefined;
  private lastSettled = 0;

  constructor(readonly integrand: Integrand) {}

  /** `undefined` if the density is not finite there. */
  at(theta: Float64Array, settled: number = SETTLED): Mode | undefined {
    const { last } = this;
    if (last && this.lastSettled <= settled && theta.every((x, i) => x === last.point.theta[i])) return last;
    const { data, size } = this.integrand.grouping;
    const point = new Point(data.frame, data.layout, theta.slice());
    const mode =
      this.climb(point, this.startAt(point), settled) ??
      (last && this.climb(point, new Float64Array(size + 1), settled));
    if (mode) [this.last, this.lastSettled] = [mode, settled];
    return mode;
  }

  /** A function of the mode, as a function of θ. It has no value where there is no mode. */
  targetOf(jetAt: (mode: Mode, order: Order) => Jet, settled?: number): Target {
    return (theta, order) => {
      const mode = this.at(theta, settled);
      return mode
        ? jetAt(mode, order)
        : Object.assign(new Jet(this.integrand.grouping.data.layout, order), { value: Number.NaN });
    };
  }

  /** The predicted mode, unless that is a long way from the last and no better than 0. */
  private startAt(point: Point): Float64Array {
    const { integrand, last } = this;
    const { size, componentOf } = integrand.grouping;
    const zero = new Float64Array(size + 1);
    if (!last || integrand.isGaussian) return zero;
    const theta = point.theta as Float64Array;
    const scores = last.predicted(theta);
    let squares = 0;
    let most = 0;
    for (let i = 0; i < size; i++) {
      squares += (scores[i] - last.effects[i]) ** 2;
      most = Math.max(most, Math.abs(scores[i] - last.effects[i]));
    }
    if (last.latestMoves && most < 2 && squares < 0.1 * size) return scores;
    const [warm, cold] = [scores, zero].map((trial) => integrand.values({ point, effects: trial }));
    return scores.map((x, i) => (warm[componentOf[i]] > cold[componentOf[i]] ? x : 0));
  }

  private climb(point: Point, start: Float64Array, settled: number): Mode | undefined {
    const { integrand } = this;
    const { size, componentOf, components, pattern } = integrand.grouping;
    let effects = start;
    let here = integrand.expansion({ point, effects });
    if (!here.components.every(Number.isFinite)) return undefined;
    const before = new Float64Array(components).fill(Infinity);
    const finished = new Uint8Array(components);
    let factor: SparseFactor | undefined;
    for (let steps = 0; steps < MAX_STEPS; steps++) {
      // Where a factor is dear, the last mode's serves for the first step.
      const borrowed =
        steps === 0 && pattern.entries > 8 * size && !integrand.isGaussian ? this.last?.factor : undefined;
      if (!factor || !integrand.isGaussian) factor = borrowed ?? new SparseFactor(pattern, here.pairs);
      const step = factor.solve(here.scores);
      const decrements = new Float64Array(components);
      for (let i = 0; i < size; i++) decrements[componentOf[i]] += step[i] * here.scores[i];
      let moving = false;
      for (let c = 0; c < components; c++) {
        const decrement = decrements[c];
        if (!(decrement < Infinity)) return undefined;
        // A step that has stopped shrinking is rounding error.
        if (decrement < (settled * size) / components || (decrement < 1e-10 && decrement > 0.25 * before[c]))
          finished[c] = 1;
        moving ||= !finished[c];
        if (borrowed) finished[c] = 0;
        else before[c] = decrement;
      }
      if (!moving && borrowed) continue;
      if (!moving) {
        for (let i = 0; i < size; i++) if (decrements[componentOf[i]] < SHORT) effects[i] += step[i];
        for (let c = 0; c < components; c++) if (decrements[c] < SHORT) here.components[c] += decrements[c] / 2;
        return new Mode(integrand, point, effects, here.components, factor, this.last?.latestMoves);
      }
      [effects, here] = this.searchLine(point, effects, here, step, decrements, finished);
      if (borrowed) finished.fill(0);
    }
    return undefined;
  }

  /** Shortens each component's step until it gains. One that cannot gain is on a corner, and is finished. */
  private searchLine(
    point: Point,
    from: Float64Array,
    here: Totals,
    step: Float64Array,
    decrements: Float64Array,
    finished: Uint8Array,
  ): [Float64Array, Totals] {
    const { size, componentOf, components } = this.integrand.grouping;
    const shares = new Float64Array(components);
    for (let c = 0; c < components; c++) shares[c] = finished[c] && decrements[c] >= SHORT ? 0 : 1;
    for (let tries = 0; ; tries++) {
      const effects = new Float64Array(size + 1);
      for (let i = 0; i < size; i++) effects[i] = from[i] + shares[componentOf[i]] * step[i];
      const there = this.integrand.expansion({ point, effects });
      let accepted = true;
      for (let c = 0; c < components; c++) {
        const gain = there.components[c] - here.components[c];
        const promised = shares[c] * decrements[c];
        const noise = 1e-13 * Math.abs(here.components[c]);
        if (shares[c] === 0 || gain >= 0.1 * promised - noise || (decrements[c] < SHORT && gain > -SHORT)) continue;
        accepted = false;
        shares[c] *= tries < 3 ? 0.4 : 0.1;
        if (promised > 1e-9 && tries < 40) continue;
        shares[c] = 0;
        finished[c] = 1;
      }
      if (accepted) return [effects, there];
    }
  }
}
