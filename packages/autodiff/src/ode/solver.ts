import type { RunControl } from "../kernel/program.ts";
import type { CompiledSolver } from "./compile.ts";
import { type Failure, Lane, type Series } from "./lane.ts";
import { Machine } from "./machine.ts";
import { Stepper } from "./stepper.ts";

/** Attempts at a step between two calls of `poll`. */
const POLL_EVERY = 512;

/** Solves series two at a time, each with its own steps. */
export class Solver {
  private readonly machine: Machine;
  private readonly stepper: Stepper;

  constructor(readonly compiled: CompiledSolver) {
    this.machine = new Machine(compiled);
    this.stepper = new Stepper(this.machine);
  }

  /** A column for each of the `components`. */
  all(
    inputs: Omit<Series, "stores" | "components">,
    components: readonly number[],
    { poll }: RunControl,
  ): Float64Array[] {
    const stores = components.map(() => new Float64Array(inputs.order.length));
    this.run({ ...inputs, stores, components }, 0, inputs.starts.length - 1, poll);
    return stores;
  }

  /** Fills the stores in the rows of some series, and gives a failure if there was one. `poll` may throw, to cancel. */
  run(data: Series, from: number, to: number, poll?: () => void): Failure | undefined {
    const { machine, stepper } = this;
    const [first, second] = [0, 1].map((lane) => new Lane(lane, machine, stepper));
    machine.using(data.tolerance, () => {
      for (let next = from, attempts = 1; ; attempts++) {
        while (!first.isBusy && next < to) first.begin(data, next++);
        while (!second.isBusy && next < to) second.begin(data, next++);
        const [one, other] = first.isBusy ? [first, second.isBusy ? second : undefined] : [second, undefined];
        if (!one.isBusy) return;
        stepper.attempt(one.span, other?.span);
        one.afterAttempt();
        other?.afterAttempt();
        if (attempts % POLL_EVERY === 0) poll?.();
      }
    });
    return first.failure ?? second.failure;
  }
}
