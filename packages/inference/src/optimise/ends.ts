/** Where ascents from several starts have ended, and when an ascent has no more to show. */
import { dot } from "@thetahat/autodiff";
import { type Ascent, type AscentOptions, isStrictMaximum, maximise } from "./maximise.ts";
import { type Iterate, type Objective, stepBetween } from "./objective.ts";

/** When two ends count as one. */
export const SAME = {
  value: 1e-3, // Ascents to one maximum, even a flat one, end this close in the objective,
  parameter: 1e-4, // and within a standard error, or this share, in each parameter.
  tie: 1e-6, // Distinct maxima this close are equally high,
  relativeTie: 1e-12, // with this share of the value added for its rounding.
};

/** A maximum this far below the best has no weight in any interval. */
export const NEGLIGIBLE = 10;

/** An ascent far below the best has levelled off if over so many steps it has gained less than this share of what it lacks. */
const LEVELLED = { steps: 3, share: 1e-3 };

/** A known maximum attracts a point at most this far below it, if a step with its Hessian leaves this share of the squared distance. */
const ATTRACTED = { deficit: 2, contraction: 0.1 };

export function isSameMaximum(a: Ascent, b: Ascent): boolean {
  const differs = (x: number, i: number): boolean =>
    (x - b.theta[i]) ** 2 * Math.abs(a.iterate.jet.hessian.diagonal(i)) > 1 &&
    Math.abs(x - b.theta[i]) > SAME.parameter * Math.abs(x);
  return a.status === "converged" && Math.abs(a.value - b.value) <= SAME.value && !a.theta.some(differs);
}

/**
 * Whether the quadratic model at a known maximum holds at a point, so that Newton's method would only find it again.
 * `unit` is what one unit of log-likelihood adds to the objective.
 */
function attracts(objective: Objective, known: Ascent, { theta, value, gradient }: Iterate, unit: number): boolean {
  const deficit = known.value - value;
  if (!(deficit >= 0 && deficit < ATTRACTED.deficit * unit && known.newton && isStrictMaximum(known))) return false;
  const way = stepBetween(objective, theta, known.theta);
  const slopes = known.iterate.hessian.times(way);
  const miss = known.newton.factor.forward(gradient.map((g, i) => g + slopes[i]));
  return dot(miss, miss) < ATTRACTED.contraction * Math.min(-dot(way, slopes), 2 * deficit);
}

export class Ends {
  /** The end of each ascent. */
  readonly all: Ascent[] = [];
  /** In the order in which they were reached. */
  readonly distinct: Ascent[] = [];
  best = -Infinity;

  /**
   * An ascent that levels off `margin` below the best is of no interest. On a sample that stands for more rows, that is
   * as many times `NEGLIGIBLE`. Beside a kink, a smooth maximum says nothing of points near it.
   */
  constructor(
    private readonly objective: Objective,
    private readonly margin: number,
    private readonly isSmooth: boolean,
  ) {}

  /** False if the objective is not finite at the start. */
  ascend(start: Float64Array, { projected, held, maxSteps, tolerance }: AscentOptions): boolean {
    const { objective, distinct, best, margin, isSmooth } = this;
    const unit = margin < Infinity ? margin / NEGLIGIBLE : 1;
    const values: number[] = [];
    let joined: Ascent | undefined;
    const stop = (iterate: Iterate): boolean => {
      const { value } = iterate;
      const gain = value - (values.at(-LEVELLED.steps) ?? -Infinity);
      values.push(value);
      if (isSmooth) joined = distinct.find((known) => attracts(objective, known, iterate, unit));
      return joined !== undefined || (best - value > margin && gain < LEVELLED.share * (best - value));
    };
    const end = maximise(objective, start, { projected, held, maxSteps, tolerance, stop });
    if (!end) return false;
    this.all.push(joined ?? end);
    if (joined || distinct.some((known) => isSameMaximum(known, end))) return true;
    distinct.push(end);
    this.best = Math.max(best, end.value);
    return true;
  }

  readonly isBest = ({ status, value }: Ascent): boolean => status === "converged" && value > this.best - SAME.value;

  readonly isFarBelow = ({ value }: Ascent): boolean => value < this.best - NEGLIGIBLE;

  /** Whether every end is as high as the best or far below it. */
  get agree(): boolean {
    return this.distinct.every((end) => this.isBest(end) || this.isFarBelow(end));
  }
}
