/** One lane's attempt at a step. The lane sets the first five fields, and a rule the rest. */
export class Attempt {
  /** As a share of the span. */
  step = 0;
  isImplicit = false;
  /** Whether it is the first implicit step after explicit ones. */
  isTrial = false;
  /** Whether to take any finite result. */
  isForced = false;
  /** The column of extrapolation that the step before needed, if this one is no shorter, and otherwise 0. */
  expectedColumn = 0;
  outcome: "open" | "accepted" | "rejected" = "rejected";
  /** The greatest |∂rateₖ/∂stateₖ| at the step's start, or 0 if that is not finite. */
  fastest = 0;
  /** The column of extrapolation that settled it. */
  column = 0;
  /** The next step over this one. */
  growth = 1;
  /** The squared errors of the last two estimates, as shares of what is allowed. */
  error = 0;
  earlierError = 0;
  /** The last correction's square over that of the one before. */
  fall = 0;

  constructor(readonly lane: number) {}

  get passes(): boolean {
    return this.error <= 1 || (this.isForced && this.error < Infinity);
  }
}

const GROWTH = { least: 0.2, most: 4, safety: 0.85 };

/** By how much a step could change, if its squared error is of this order in its length, for that just to pass. */
export function growthFor(order: number, error: number): number {
  const growth = GROWTH.safety * Math.exp(-Math.log(error) / (2 * order));
  return growth > GROWTH.least ? Math.min(growth, GROWTH.most) : GROWTH.least;
}
