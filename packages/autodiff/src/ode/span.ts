/** The choice of steps and of the rule, in one lane, across one span of time after another. */

import { Attempt } from "./attempt.ts";
import type { Machine } from "./machine.ts";

/** The first step, as a share of the span. It is irrational, so that its substeps do not fall in phase with a cycle. */
const FIRST_SHARE = (3 - Math.sqrt(5)) / 2;
/** A rate such as √t has no step that passes at its start. This share of the span, or of the fastest decay time, is too short for its error to count. */
const FORCED_SHARE = 1e-20;
/**
 * A step onto a switch of at most this many decay times is exact to rounding. Its error estimate is only noise, since
 * the step makes the derivatives of a margin cancel, and that margin may be a state.
 */
const EXACT_DECAY_TIMES = 1e-4;
/** For each state, an implicit step costs about as much as this many explicit ones, each of which is stable for so many decay times. */
const IMPLICIT_COST = { steps: 5, decayTimes: 3 };
/** The implicit rule is tried after this many explicit steps, once they are this share of a stable one, if the rest of the span would take it at least so many. */
const TRIAL = { after: 8, share: 0.1, steps: 4 };

export class Span extends Attempt {
  /** How much of the span is crossed. */
  done = 0;
  /** The length of time that the next step may take, or 0 if that is not known. */
  length = 0;
  /** `done` before the last accepted step, or NaN if the states from then are gone. */
  private before = Number.NaN;
  /** The time that the last attempt took, if it was explicit and accepted. */
  private lastTaken = Infinity;
  private explicitSteps = 0;
  /** During a trial of the implicit rule, the length to go back to. */
  private fallback = 0;
  private isOntoSwitch = false;
  private isShortest = false;

  constructor(
    lane: number,
    private readonly machine: Machine,
  ) {
    super(lane);
  }

  get duration(): number {
    return this.machine.heap[2 * this.machine.layout.span + this.lane];
  }

  /** Forgets the last series. */
  reset(): void {
    this.length = this.explicitSteps = this.fastest = 0;
    this.lastTaken = Infinity;
    this.isImplicit = this.isTrial = false;
  }

  /** Begins the span that the machine has just been aimed at. */
  begin(isOntoSwitch = false): void {
    this.isOntoSwitch = isOntoSwitch;
    this.done = this.duration === 0 && !this.machine.layout.hasClockDerivatives ? 1 : 0;
    this.before = Number.NaN;
  }

  /** Sets the next step, of at most this much time. */
  plan(most: number): void {
    const duration = Math.abs(this.duration);
    const left = 1 - this.done;
    this.length ||= FIRST_SHARE * duration;
    const share = duration ? this.length / duration : 1;
    const even = share >= left ? left : 2 * share > left ? left / 2 : share;
    this.step = most < even * duration ? most / duration : even;
    this.expectedColumn = this.step * duration >= this.lastTaken ? this.column : 0;
    const decayTimes = this.fastest * duration;
    this.isShortest = this.done === 0 && this.step * Math.max(1, decayTimes) <= FORCED_SHARE;
    this.isForced = this.isShortest || (this.isOntoSwitch && decayTimes <= EXACT_DECAY_TIMES);
  }

  /** Takes in the attempt's outcome. */
  update(): void {
    const duration = Math.abs(this.duration);
    const taken = this.step * duration;
    const isAccepted = this.outcome === "accepted";
    this.lastTaken = isAccepted && !this.isImplicit ? taken : Infinity;
    if (isAccepted) {
      this.before = this.done;
      this.done = this.step >= 1 - this.done ? 1 : this.done + this.step;
    }
    // A step that a row or a switch cut short says little about a longer one.
    const wasCut = isAccepted && this.growth >= 1 && taken < this.length;
    this.length = wasCut ? Math.max(this.length, taken * this.growth) : taken * this.growth;
    this.chooseRule((1 - this.done) * duration);
  }

  private chooseRule(timeLeft: number): void {
    const cost = IMPLICIT_COST.steps * this.machine.layout.stateCount;
    const isAccepted = this.outcome === "accepted";
    const stable = IMPLICIT_COST.decayTimes / this.fastest;
    /** The length at which an implicit step repays its cost. */
    const repaying = cost * stable;
    if (this.isImplicit) {
      const hasFailedTrial = this.isTrial && !isAccepted;
      if (hasFailedTrial) this.length = this.fallback;
      this.explicitSteps = hasFailedTrial ? -cost : 0;
      this.isImplicit = !hasFailedTrial && 2 * this.length > repaying;
      this.isTrial = false;
    } else if (!isAccepted) this.length = Math.min(this.length, stable);
    else if (
      ++this.explicitSteps >= TRIAL.after &&
      timeLeft > TRIAL.steps * repaying &&
      this.length > TRIAL.share * stable
    ) {
      this.isImplicit = this.isTrial = true;
      this.fallback = this.length;
      this.length = Math.max(this.length, repaying);
    }
  }

  /** Takes back the last accepted step, if it can, and gives the time that it had crossed. */
  undo(): number {
    const crossed = (this.done - this.before) * Math.abs(this.duration);
    if (Number.isNaN(crossed)) return crossed;
    this.machine.inLane(this.lane, this.machine.procedures.undo);
    this.done = this.before;
    this.before = Number.NaN;
    return crossed;
  }

  /** Whether the steps have become too short to move the clock. */
  get isStuck(): boolean {
    return (
      this.outcome === "rejected" && (this.isShortest || this.step < 8 * Number.EPSILON * this.done || !this.duration)
    );
  }
}
