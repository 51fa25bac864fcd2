import { instantiate } from "../kernel/kernel.ts";
import { memoryOf } from "../kernel/memory.ts";
import { SLOT } from "../kernel/routines.ts";
import type { CompiledSolver, SolverLayout } from "./compile.ts";
import { DERIVATIVE_SLACK } from "./tolerance.ts";

export type Procedure = () => void;

/** A compiled solver on this thread: its procedures, and the memory that they work in. */
export class Machine {
  readonly layout: SolverLayout;
  readonly procedures: Record<string, Procedure>;
  /** Lane `lane` of slot `slot` is at 2 · slot + lane. */
  heap: Float64Array = new Float64Array(0);

  constructor({ module, layout, calls }: CompiledSolver) {
    this.layout = layout;
    this.procedures = instantiate(module, calls) as Record<string, Procedure>;
  }

  /** Runs `work` in memory that is ready for it. A kernel may have called for this, so the memory is put back. */
  using(tolerance: number, work: () => void): void {
    const { slots, constants, relative, componentCount, stateCount } = this.layout;
    const heap = new Float64Array(memoryOf(SLOT * slots).buffer, 0, 2 * slots);
    const borrowed = new Int32Array(heap.buffer, 0, 4 * slots).slice();
    this.heap = heap.fill(0);
    for (const [slot, value] of constants) heap.fill(value, 2 * slot, 2 * slot + 2);
    heap.fill(DERIVATIVE_SLACK * tolerance, 2 * relative, 2 * (relative + componentCount));
    heap.fill(tolerance, 2 * this.layout.tolerance, 2 * this.layout.tolerance + 2);
    heap.fill(tolerance, 2 * relative, 2 * (relative + stateCount));
    try {
      work();
    } finally {
      new Int32Array(heap.buffer).set(borrowed);
    }
  }

  /** Runs a procedure that changes one lane and leaves the other. */
  inLane(lane: number, procedure: Procedure): void {
    const at = 2 * this.layout.chosen;
    this.heap[at + lane] = 1;
    this.heap[at + 1 - lane] = 0;
    procedure();
  }
}
