/** Where one group's terms are largest, and how wide they are there. */
import type { Shape } from "./shape.ts";

/** The mode is bracketed closely enough once the log falls by no more than this on each side, or the sides are this near. */
const BRACKET = { fall: 4, distance: 1e-6 };
/** The search for a possible value lengthens its steps by this factor, up to the longest for a whole or a continuous effect. */
const POSSIBLE = { growth: 16, whole: 1e15, continuous: 16 };
/** Beyond this a Poisson count's width is lost in its last digits. */
export const LARGEST_COUNT = 1e26;

/** What is known of a group's effect before its rows are read. */
export interface Prior extends Shape {
  lo: number;
  hi: number;
  mean: number;
  sd: number;
}

/** A kernel gives one term of every group at a time, so a search asks for a value, and is then told the log of its term. */
export interface Search {
  readonly isOver: boolean;
  readonly value: number;
  tell(log: number): void;
}

/** It brackets the mode, and bisects. A support's first value is left out, since it may be inflated. */
export class ModeSearch implements Search {
  isOver = false;
  value: number;
  /** NaN if no value that was tried is possible. */
  mode: number = Number.NaN;
  private log = -Infinity;
  /** The nearest values tried on each side, and their logs. NaN until there is one. */
  private below = Number.NaN;
  private above = Number.NaN;
  private logBelow = -Infinity;
  private logAbove = -Infinity;
  private readonly guess: number;
  private step: number;

  constructor(readonly prior: Prior) {
    const { isWhole, mean, sd } = prior;
    this.guess = this.inside(Number.isFinite(mean) ? mean : 0);
    this.value = this.guess;
    this.step = Number.isFinite(sd) ? Math.max(+isWhole, sd) : 1;
  }

  /** As of a normal density with the terms' curvature. NaN at an end of the support. */
  get width(): number {
    const [left, right] = [this.mode - this.below, this.above - this.mode];
    const slopes = (this.log - this.logBelow) / left + (this.log - this.logAbove) / right;
    return Math.sqrt((left + right) / (2 * slopes));
  }

  inside(x: number): number {
    const { isWhole, lo, hi } = this.prior;
    return isWhole ? Math.min(hi, Math.max(lo + 1, Math.round(x))) : x;
  }

  tell(log: number): void {
    const { value, mode } = this;
    if (log > this.log) {
      this.setSide(mode < value, mode, this.log);
      if (!Number.isNaN(mode)) this.step *= 2;
      this.mode = value;
      this.log = log;
    } else if (this.log > -Infinity) this.setSide(value < mode, value, log);
    this.value = this.log > -Infinity ? this.nextNearMode() : this.nextPossible();
    this.isOver = Number.isNaN(this.value);
  }

  private setSide(isBelow: boolean, value: number, log: number): void {
    if (isBelow) {
      this.below = value;
      this.logBelow = log;
    } else {
      this.above = value;
      this.logAbove = log;
    }
  }

  /** Above the guess and below it in turn, further each time. */
  private nextPossible(): number {
    const { guess, value, prior } = this;
    if (value > guess && this.inside(guess - this.step) < guess) return this.inside(guess - this.step);
    if (value !== guess || guess === prior.hi) this.step *= POSSIBLE.growth;
    if (this.step > (prior.isWhole ? POSSIBLE.whole : POSSIBLE.continuous)) return Number.NaN;
    return this.inside(guess === prior.hi ? guess - this.step : guess + this.step);
  }

  private nextNearMode(): number {
    const { mode, log, step } = this;
    if (step > LARGEST_COUNT) return Number.NaN;
    if (Number.isNaN(this.above) && this.inside(mode + step) > mode) return this.inside(mode + step);
    if (Number.isNaN(this.below) && this.inside(mode - step) < mode) return this.inside(mode - step);
    const least = this.prior.isWhole ? 1 + 4 * Number.EPSILON * Math.abs(mode) : BRACKET.distance;
    const left = log - this.logBelow > BRACKET.fall ? mode - this.below || 0 : 0;
    const right = log - this.logAbove > BRACKET.fall ? this.above - mode || 0 : 0;
    if (Math.max(left, right) <= least) return Number.NaN;
    return this.inside(left > right ? mode - left / 2 : mode + right / 2);
  }
}
