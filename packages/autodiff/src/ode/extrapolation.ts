/**
 * The explicit rule of Gragg, Bulirsch and Stoer (Hairer, Nørsett and Wanner 1993, II.9). A step is taken by the
 * midpoint rule in more and more substeps, and the results are extrapolated to substeps of length 0.
 */
import { type Attempt, growthFor } from "./attempt.ts";
import type { Machine, Procedure } from "./machine.ts";

/** For each column of the table, up to order 16. */
export const SUBSTEPS: readonly number[] = [2, 4, 6, 8, 10, 12, 14, 16];
const LAST = SUBSTEPS.length - 1;
/** Two columns can agree by chance. */
const FIRST_TRUSTED = 2;
/** So can three, so a step passes at most this far before the column that was expected. */
const MOST_EARLY = 1;
/** The evaluations of the rates up to each column, and as many as the rest of a step is worth. */
const WORK = SUBSTEPS.map((_, column) => SUBSTEPS.slice(0, column + 1).reduce((sum, count) => sum + count, 8));
const AFTER_REJECTION = 0.6;
/** A correction can also be small by chance. So a squared error is taken to fall at most this much faster than the last did. */
const SUDDEN_FALL = 0.1;
const FIRST_FALL = 1e-6;

/** Of the last two columns and the next, the length for the one that should cross the most time for its work. */
function bestGrowth({ error, earlierError }: Attempt, column: number): number {
  const own = growthFor(2 * column + 1, error);
  const earlier = column > FIRST_TRUSTED ? growthFor(2 * column - 1, earlierError) : 0;
  if (earlier * WORK[column] > own * WORK[column - 1]) return earlier;
  return column + 1 < LAST ? (own * WORK[column + 1]) / WORK[column] : own;
}

/** Whether the error, falling a little faster than it has, still cannot pass by the last column. */
function isHopeless({ error, earlierError }: Attempt, column: number): boolean {
  let foreseen = error;
  for (let later = column; later < LAST; later++) foreseen *= error / earlierError / 2;
  return !(foreseen <= 1);
}

export class Extrapolation {
  private readonly columns: Procedure[];

  constructor(private readonly machine: Machine) {
    this.columns = SUBSTEPS.map((_, j) => machine.procedures[`column${j}`]);
  }

  /** Settles those of the attempts that are open, side by side. Each takes the first column that suits it. */
  attempt(first: Attempt, second: Attempt): void {
    for (let column = 0; first.outcome === "open" || second.outcome === "open"; column++) {
      this.columns[column]();
      if (column && first.outcome === "open") this.judge(first, column);
      if (column && second !== first && second.outcome === "open") this.judge(second, column);
    }
  }

  private judge(attempt: Attempt, column: number): void {
    const { machine } = this;
    const error = machine.heap[2 * (machine.layout.errors + machine.layout.componentCount) + attempt.lane];
    const foreseen = column > 1 ? attempt.error * Math.min(1, attempt.fall) * SUDDEN_FALL : 0;
    attempt.fall = column > 1 ? error / attempt.error : FIRST_FALL;
    attempt.earlierError = attempt.error;
    attempt.error = Math.max(foreseen || 0, error);
    attempt.column = column;
    if (column < FIRST_TRUSTED || (attempt.passes && column < attempt.expectedColumn - MOST_EARLY)) return;
    if (attempt.passes) {
      attempt.outcome = "accepted";
      attempt.growth = attempt.error <= 1 ? bestGrowth(attempt, column) : 1;
      machine.inLane(attempt.lane, machine.procedures.accept);
    } else if (!(error < Infinity) || (column > FIRST_TRUSTED && isHopeless(attempt, column))) {
      attempt.outcome = "rejected";
      attempt.growth = Math.min(AFTER_REJECTION, growthFor(2 * LAST - 1, error));
    }
  }
}
