/**
 * Aliasing and separation of linear predictors, from the design alone. A row's likelihood never falls along a direction
 * in which its margins, which are linear forms, are not negative. Aliasing leaves every margin at 0, which is a question
 * of rank. Separation makes some positive, which is a linear programme (Konis 2007).
 */
import { Cholesky, type SymmetricMatrix } from "@thetahat/autodiff";
import { maximise } from "../maximise.ts";
import type { Iterate, Target } from "../objective.ts";
import { type NewtonStep, newtonStep } from "../steps.ts";
import { PIVOT, withHeld } from "./maximum.ts";

/** The margins m of all the rows, as functions of a direction. */
export interface Margins {
  /** The parameters that no direction moves, since they act other than through the margins. */
  fixed: Uint8Array;
  valuesAt(direction: Float64Array): readonly Float64Array[];
  /** Σ log(1 + m) */
  barrier: Target;
  /** Σ m² / 2 over the margins that are below `POSITIVE`. Its Hessian is the Gram matrix of their rows. */
  squares: Target;
}

/** Directions are scaled so that each margin is 0 or at least 1, and this tells them apart. */
export const POSITIVE = 0.5;

/** A column with less than this share of its sum of squares in some rows is 0 there, but for the rounding of its centre. */
const ROUNDED_TO_ZERO = 1e-14;

/** The directions that leave some of the margins at 0. */
export class NullSpace {
  readonly gram: SymmetricMatrix;
  /** One parameter for each dimension, beyond those of the space within. */
  readonly pinned: number[];
  /** Those, the fixed ones, and the pinned ones of the space within. */
  readonly held: Uint8Array;
  private readonly factor: Cholesky;

  /** Of the margins that are not positive at `direction`. */
  constructor(margins: Margins, direction: Float64Array, within?: NullSpace) {
    const omit = within?.held ?? margins.fixed;
    const shift = within && direction.map((_, i) => -ROUNDED_TO_ZERO * within.gram.diagonal(i));
    this.gram = margins.squares(direction, 2).hessian;
    this.factor = new Cholesky(this.gram, { omit, shift, tolerance: PIVOT.linear });
    this.pinned = this.factor.weak;
    this.held = withHeld(omit, this.pinned);
  }

  /** The direction that moves each pinned parameter by so much. */
  direction(size: (position: number) => number): Float64Array {
    const step = new Float64Array(this.gram.size);
    for (const i of this.pinned) step[i] = size(i);
    return this.factor.solve(this.gram.times(step)).map((response, i) => step[i] - response);
  }
}

export interface Separation {
  /** It makes every margin positive that can be. */
  direction: Float64Array;
  /** Spanned by all the directions that make none negative. */
  space: NullSpace;
}

export interface Recession {
  aliased: NullSpace;
  separated?: Separation;
}

type Columns = readonly Float64Array[];

/** Over an ascent's last step, a margin that has converged moves by less than this share of the one that moves most. */
const CONVERGED = 1e-7;

const BARRIER = {
  firstMargin: 100, // The largest at the start, which leaves 15 doublings before its row's weight is lost in rounding.
  settled: 0.1, // How near a margin's relative rise must be to 0 or 1.
  maxSteps: 60, // Each doubles the positive margins.
};

/** The least and the greatest of the margins that are above a floor. */
function extentAbove(floor: number, columns: Columns): [number, number] {
  let [least, most] = [Infinity, -Infinity];
  for (const column of columns)
    for (let row = 0; row < column.length; row++) {
      const m = column[row];
      if (m > floor && m < least) least = m;
      if (m > floor && m > most) most = m;
    }
  return [least, most];
}

/** The design of a model's linear predictors. */
export class Design {
  readonly aliased: NullSpace;
  private solved?: { recession?: Recession };

  constructor(readonly margins: Margins) {
    this.aliased = new NullSpace(margins, new Float64Array(margins.fixed.length));
  }

  /** The separation of the margins that rise by `least` or more along a step, if the others can be made exactly 0. */
  private separation(step: Float64Array, rises: Columns, least: number): Separation | undefined {
    const rough = step.map((x) => x / least);
    const space = new NullSpace(this.margins, rough, this.aliased);
    const direction = space.direction((i) => rough[i]);
    const isKept = (m: number, rise: number): boolean => m > POSITIVE === rise > POSITIVE * least;
    const exact = this.margins.valuesAt(direction);
    return exact.every((column, k) => column.every((m, row) => isKept(m, rises[k][row])))
      ? { direction, space }
      : undefined;
  }

  /** What an ascent's last step shows. Any separation is real, but there may be more. */
  recessionAlong(step: Float64Array): Recession {
    const rises = this.margins.valuesAt(step);
    const [lowest, highest] = extentAbove(-Infinity, rises);
    const floor = CONVERGED * highest;
    const separated = lowest > -floor ? this.separation(step, rises, extentAbove(floor, rises)[0]) : undefined;
    return { aliased: this.aliased, separated };
  }

  /** What a Newton step of the barrier shows, once every margin has either settled or doubled. */
  private recessionAt({ theta }: Iterate, { step, decrement }: NewtonStep): Recession | undefined {
    const { aliased, margins } = this;
    // The decrement is the sum of the squared relative rises. If none reaches 1, the dual is feasible: nothing is separated.
    if (decrement < POSITIVE) return { aliased };
    const [here, rises] = [theta, step].map(margins.valuesAt);
    let [leastRise, mostDrift] = [Infinity, 0];
    for (const [k, column] of rises.entries())
      for (let row = 0; row < column.length; row++) {
        const relative = column[row] / (1 + here[k][row]);
        if (Math.abs(relative - 1) < BARRIER.settled) leastRise = Math.min(leastRise, column[row]);
        else if (Math.abs(relative) < BARRIER.settled) mostDrift = Math.max(mostDrift, column[row]);
        else return undefined;
      }
    const separated =
      mostDrift < POSITIVE * leastRise && leastRise < Infinity && this.separation(step, rises, leastRise);
    return separated ? { aliased, separated } : undefined;
  }

  /**
   * All the separation that there is. The barrier has no maximum just if there is some, and Newton's method then doubles
   * 1 + m for every margin that can be positive, while the others settle. A `hint` of the direction saves steps.
   */
  recession(hint: Float64Array): Recession | undefined {
    if (this.solved) return this.solved.recession;
    const { held } = this.aliased;
    const direction = hint.map((x, i) => (held[i] ? 0 : x));
    const [lowest, highest] = extentAbove(-Infinity, this.margins.valuesAt(direction));
    const size = Math.max(highest / BARRIER.firstMargin, -lowest / POSITIVE) || Infinity;
    const [lower, upper] = [-Infinity, Infinity].map((end) => hint.map(() => end));
    let recession: Recession | undefined;
    const stop = (iterate: Iterate): boolean => {
      const newton = newtonStep(iterate, held);
      if (!newton || newton.damped) return true;
      recession = this.recessionAt(iterate, newton);
      return recession !== undefined;
    };
    const start = direction.map((x) => x / size);
    maximise({ lower, upper, evaluate: this.margins.barrier }, start, { held, stop, maxSteps: BARRIER.maxSteps });
    this.solved = { recession };
    return recession;
  }
}
