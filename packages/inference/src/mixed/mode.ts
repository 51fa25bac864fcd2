/** The standardised effects z that maximise the joint density at a given θ. */
import { Jet, lazy, type Order, Point } from "@thetahat/autodiff";
import { SparseFactor } from "../numerics/sparse/factor.ts";
import type { Target } from "../optimise/objective.ts";
import type { State, Totals } from "./grouped-sum.ts";
import type { Integrand } from "./integrand.ts";

export interface Mode extends State {
  /** h by component. */
  values: Float64Array;
  /** Of H = −h_zz. */
  factor: SparseFactor;
  /** dẑ/dθᵢ = H⁻¹ h_zθᵢ, for each parameter. */
  sensitivities(): Float64Array[];
}

// A decrement is a step's squared length in conditional standard deviations, and twice the gain that it promises.
/** A decrement, for each effect, that no longer shows in log det H. */
const TOLERANCE = 1e-20;
/** A decrement below this that keeps that share of the one before has stopped shrinking, and is rounding error. */
const STALLED = { decrement: 1e-10, share: 0.25 };
/** Below this decrement a step is taken on trust, since rounding may hide its gain. */
const SHORT = 1e-6;
/** Armijo's condition: the share of the first-order gain that a step must make, less the relative rounding error of h. */
const ARMIJO = { share: 0.1, noise: 1e-13 };
/** A line search is given up at this first-order gain, or after this many tries. */
const GIVE_UP = { gain: 1e-9, tries: 40 };
const MAX_STEPS = 200;
/** A predicted mode needs no check if no z changes by more than `most`, and their mean square change is small. */
const NEAR = { most: 2, meanSquare: 0.1 };
/** From this many entries for each effect, factorising H costs more than a pass over the rows. */
const COSTLY_FILL = 8;

/** Newton's method, from the last mode found. Each component has its own step length, since none affects another. */
export class ModeFinder {
  private last: Mode | undefined;
  private lastTolerance = 0;
  /** The sensitivities that were worked out last, which predict the next mode. */
  private slopes: Float64Array[] | undefined;

  constructor(readonly integrand: Integrand) {}

  /** `undefined` if the density is not finite there. */
  at(theta: Float64Array, tolerance: number = TOLERANCE): Mode | undefined {
    const { last } = this;
    if (last && this.lastTolerance <= tolerance && theta.every((x, i) => x === last.point.theta[i])) return last;
    const { data, size } = this.integrand.grouping;
    const point = new Point(data.frame, data.layout, theta.slice());
    const mode =
      this.newton(point, this.startAt(point), tolerance) ??
      (last && this.newton(point, new Float64Array(size + 1), tolerance));
    if (mode) [this.last, this.lastTolerance] = [mode, tolerance];
    return mode;
  }

  /** A function of the mode, as a function of θ. It has no value where there is no mode. */
  targetOf(jetAt: (mode: Mode, order: Order) => Jet, tolerance?: number): Target {
    const { layout } = this.integrand.grouping.data;
    return (theta, order) => {
      const mode = this.at(theta, tolerance);
      return mode ? jetAt(mode, order) : Object.assign(new Jet(layout, order), { value: Number.NaN });
    };
  }

  /** The predicted mode, unless that is a long way from the last and no better than 0. */
  private startAt(point: Point): Float64Array {
    const { integrand, last } = this;
    const { size, componentOf } = integrand.grouping;
    const zero = new Float64Array(size + 1);
    if (!last || integrand.isGaussian) return zero;
    const predicted = last.effects.slice();
    this.slopes?.forEach((slopes, k) => {
      const change = point.theta[k] - last.point.theta[k];
      for (let i = 0; change !== 0 && i < predicted.length; i++) predicted[i] += change * slopes[i] || 0;
    });
    let squares = 0;
    let most = 0;
    for (let i = 0; i < size; i++) {
      squares += (predicted[i] - last.effects[i]) ** 2;
      most = Math.max(most, Math.abs(predicted[i] - last.effects[i]));
    }
    if (this.slopes && most < NEAR.most && squares < NEAR.meanSquare * size) return predicted;
    const [warm, cold] = [predicted, zero].map((trial) => integrand.values({ point, effects: trial }));
    return predicted.map((x, i) => (warm[componentOf[i]] > cold[componentOf[i]] ? x : 0));
  }

  private newton(point: Point, start: Float64Array, tolerance: number): Mode | undefined {
    const { integrand } = this;
    const { size, componentOf, components, pattern } = integrand.grouping;
    let effects = start;
    let here = integrand.expansion({ point, effects });
    if (!here.components.every(Number.isFinite)) return undefined;
    const before = new Float64Array(components).fill(Infinity);
    const finished = new Uint8Array(components);
    let factor: SparseFactor | undefined;
    for (let steps = 0; steps < MAX_STEPS; steps++) {
      // Where a factor is costly, the last mode's serves for the first step.
      const reused =
        steps === 0 && pattern.entries > COSTLY_FILL * size && !integrand.isGaussian ? this.last?.factor : undefined;
      if (!factor || !integrand.isGaussian) factor = reused ?? new SparseFactor(pattern, here.pairs);
      const step = factor.solve(here.gradient);
      const decrements = new Float64Array(components);
      for (let i = 0; i < size; i++) decrements[componentOf[i]] += step[i] * here.gradient[i];
      let moving = false;
      for (let c = 0; c < components; c++) {
        const decrement = decrements[c];
        if (!(decrement < Infinity)) return undefined;
        const hasStalled = decrement < STALLED.decrement && decrement > STALLED.share * before[c];
        if (decrement < (tolerance * size) / components || hasStalled) finished[c] = 1;
        moving ||= !finished[c];
        if (reused) finished[c] = 0;
        else before[c] = decrement;
      }
      if (!moving && reused) continue;
      if (!moving) {
        for (let i = 0; i < size; i++) if (decrements[componentOf[i]] < SHORT) effects[i] += step[i];
        for (let c = 0; c < components; c++) if (decrements[c] < SHORT) here.components[c] += decrements[c] / 2;
        return this.modeOf({ point, effects }, here.components, factor);
      }
      [effects, here] = this.lineSearch(point, effects, here, step, decrements, finished);
      if (reused) finished.fill(0);
    }
    return undefined;
  }

  private modeOf(state: State, values: Float64Array, factor: SparseFactor): Mode {
    const sensitivities = lazy(() => {
      this.slopes = factor.solveAll(this.integrand.slopes("gradient", state));
      return this.slopes;
    });
    return { ...state, values, factor, sensitivities };
  }

  /** Shortens each component's step until it gains. One that cannot gain is on a kink, and is finished. */
  private lineSearch(
    point: Point,
    from: Float64Array,
    here: Totals,
    step: Float64Array,
    decrements: Float64Array,
    finished: Uint8Array,
  ): [Float64Array, Totals] {
    const { size, componentOf, components } = this.integrand.grouping;
    const lengths = new Float64Array(components);
    for (let c = 0; c < components; c++) lengths[c] = finished[c] && decrements[c] >= SHORT ? 0 : 1;
    for (let tries = 0; ; tries++) {
      const effects = new Float64Array(size + 1);
      for (let i = 0; i < size; i++) effects[i] = from[i] + lengths[componentOf[i]] * step[i];
      const there = this.integrand.expansion({ point, effects });
      let accepted = true;
      for (let c = 0; c < components; c++) {
        const gain = there.components[c] - here.components[c];
        const promised = lengths[c] * decrements[c];
        const noise = ARMIJO.noise * Math.abs(here.components[c]);
        if (lengths[c] === 0 || gain >= ARMIJO.share * promised - noise || (decrements[c] < SHORT && gain > -SHORT))
          continue;
        accepted = false;
        lengths[c] *= tries < 3 ? 0.4 : 0.1;
        if (promised > GIVE_UP.gain && tries < GIVE_UP.tries) continue;
        lengths[c] = 0;
        finished[c] = 1;
      }
      if (accepted) return [effects, there];
    }
  }
}
