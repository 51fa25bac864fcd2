import { lazy } from "../graph/walk.ts";
import type { Attempt } from "./attempt.ts";
import { Extrapolation } from "./extrapolation.ts";
import type { Machine } from "./machine.ts";
import { Radau } from "./radau.ts";

const finiteOrZero = (x: number): number => (x < Infinity ? x : 0);

/** Takes each lane's step by the rule that it asks for. */
export class Stepper {
  private readonly explicit: Extrapolation;
  private readonly implicit = lazy(() => new Radau(this.machine));

  constructor(private readonly machine: Machine) {
    this.explicit = new Extrapolation(machine);
  }

  /** An accepted step changes its lane's states. */
  attempt(first: Attempt, second: Attempt = first): void {
    const { heap, layout, procedures } = this.machine;
    heap[2 * layout.step + first.lane] = first.step;
    heap[2 * layout.step + second.lane] = second.step;
    first.outcome = second.outcome = "open";
    procedures.prepare();
    first.fastest = finiteOrZero(heap[2 * layout.fastest + first.lane]);
    second.fastest = finiteOrZero(heap[2 * layout.fastest + second.lane]);
    if (first.isImplicit) this.implicit().attempt(first);
    if (second !== first && second.isImplicit) this.implicit().attempt(second);
    this.explicit.attempt(first, second);
  }
}
