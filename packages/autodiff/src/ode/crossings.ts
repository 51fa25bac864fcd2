/** In one lane, when the margins of the modes reach 0. */
import type { Machine } from "./machine.ts";

export class Crossings {
  /** Each exit's margin and its rate of change, when they were last read, and the margins from the time before. */
  private readonly margins: Float64Array;
  private readonly drifts: Float64Array;
  private readonly earlier: Float64Array;

  constructor(
    private readonly lane: number,
    private readonly machine: Machine,
  ) {
    [this.margins, this.drifts, this.earlier] = [0, 1, 2].map(() => new Float64Array(machine.layout.exits.length));
  }

  /** A time so short that a switch within it is reached by Newton's method. */
  private get near(): number {
    return this.machine.heap[2 * this.machine.layout.near + this.lane];
  }

  read(): void {
    const { heap, layout, procedures } = this.machine;
    procedures.watch();
    this.earlier.set(this.margins);
    for (const [i, { margin, drift }] of layout.exits.entries()) {
      this.margins[i] = heap[2 * margin + this.lane];
      this.drifts[i] = heap[2 * drift + this.lane];
    }
  }

  /** The time until an exit, if its margin goes on falling as it does. */
  wait(exit: number): number {
    const [margin, drift] = [this.margins[exit], this.drifts[exit]];
    return drift < 0 && drift > -Infinity ? margin / -drift : Infinity;
  }

  /** The exit that comes first. */
  get next(): number {
    let first = 0;
    for (let exit = 1; exit < this.margins.length; exit++) if (this.wait(exit) < this.wait(first)) first = exit;
    return first;
  }

  /** If the last step went well past an exit: the first such, and the share of the step at which it lay. */
  overshot(): { exit: number; share: number } | undefined {
    let found: { exit: number; share: number } | undefined;
    for (const [exit, margin] of this.margins.entries()) {
      if (!(margin < -this.near * Math.abs(this.drifts[exit] || 0))) continue;
      const before = Math.max(0, this.earlier[exit]);
      const share = before / (before - margin);
      if (!found || share < found.share) found = { exit, share };
    }
    return found;
  }
}
