import { countStep } from "../graph/polling.ts";
import type { CompiledSolver } from "./compile.ts";
import { type Failure, Lane, type Series } from "./lane.ts";
import { Machine } from "./machine.ts";
import { Stepper } from "./stepper.ts";

/** Its `rows` are the series, which is what tasks divide. */
export type SolverPass = Series & { rows: number };

/** Attempts at a step between two calls of `poll`. */
const POLL_EVERY = 512;
const noTotals = new Float64Array(1);

/** Solves series two at a time, each with its own steps. */
export class Solver {
  /** It may throw, to cancel. */
  poll: (() => void) | undefined;
  private readonly machine: Machine;
  private readonly stepper: Stepper;

  constructor(readonly compiled: CompiledSolver) {
    this.machine = new Machine(compiled);
    this.stepper = new Stepper(this.machine);
  }

  run(pass: SolverPass, from: number, to: number): Float64Array {
    this.solve(pass, from, to);
    return noTotals;
  }

  /** Fills the stores in the rows of some series, and gives a failure if there was one. */
  solve(data: Series, from: number, to: number): Failure | undefined {
    const { machine, stepper } = this;
    const first = new Lane(0, machine, stepper);
    const second = new Lane(1, machine, stepper);
    machine.using(data.tolerance, () => {
      for (let next = from, attempts = 1; ; attempts++) {
        while (!first.isBusy && next < to) first.begin(data, next++);
        while (!second.isBusy && next < to) second.begin(data, next++);
        const one = first.isBusy ? first : second;
        const other = second.isBusy ? second : first;
        if (!one.isBusy) return;
        stepper.attempt(one.span, other.span);
        one.afterAttempt();
        if (other !== one) other.afterAttempt();
        // A solution at one time has no `poll`, and an integral asks for thousands of them.
        countStep();
        if (attempts % POLL_EVERY === 0) this.poll?.();
      }
    });
    return first.failure ?? second.failure;
  }
}
