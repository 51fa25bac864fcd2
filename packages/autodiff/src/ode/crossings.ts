/** In one lane, when the margins of the modes reach 0. */
import type { Machine } from "./machine.ts";

/** Each exit's margin, its rate of change and its curvature in the clock, at one time. */
type Reading = Record<"margins" | "drifts" | "curvatures", Float64Array>;

export class Crossings {
  private latest: Reading;
  private earlier: Reading;

  constructor(
    private readonly lane: number,
    private readonly machine: Machine,
  ) {
    const blank = (): Float64Array => new Float64Array(machine.layout.exits.length);
    [this.latest, this.earlier] = [0, 1].map(() => ({ margins: blank(), drifts: blank(), curvatures: blank() }));
  }

  /** A time so short that a switch within it is reached by Newton's method. */
  private get near(): number {
    return this.machine.heap[2 * this.machine.layout.near + this.lane];
  }

  read(): void {
    const { heap, layout, procedures } = this.machine;
    procedures.watch();
    [this.earlier, this.latest] = [this.latest, this.earlier];
    for (const [i, { margin, drift, curvature }] of layout.exits.entries()) {
      this.latest.margins[i] = heap[2 * margin + this.lane];
      this.latest.drifts[i] = heap[2 * drift + this.lane];
      this.latest.curvatures[i] = heap[2 * curvature + this.lane];
    }
  }

  /** The time until an exit, if its margin goes on falling as it does. */
  wait(exit: number): number {
    const [margin, drift] = [this.latest.margins[exit], this.latest.drifts[exit]];
    return drift < 0 && drift > -Infinity ? margin / -drift : Infinity;
  }

  /** The exit that comes first. */
  get next(): number {
    let first = 0;
    for (let exit = 1; exit < this.latest.margins.length; exit++) if (this.wait(exit) < this.wait(first)) first = exit;
    return first;
  }

  /** If the last step went well past an exit: the first such, and the share of the step at which it lay. */
  overshot(): { exit: number; share: number } | undefined {
    let found: { exit: number; share: number } | undefined;
    for (const [exit, margin] of this.latest.margins.entries()) {
      if (!(margin < -this.near * Math.abs(this.latest.drifts[exit] || 0))) continue;
      const before = Math.max(0, this.earlier.margins[exit]);
      const share = before / (before - margin);
      if (!found || share < found.share) found = { exit, share };
    }
    return found;
  }

  /**
   * Whether a margin may have passed 0 and come back in the last step. The states' error control does not see a margin
   * such as sin(t), so its slope must stay near its chord's: near enough that it is monotone, or cannot reach 0.
   */
  mayHaveSkipped(time: number): boolean {
    const { earlier, latest } = this;
    if (time <= this.near) return false;
    return this.machine.layout.exits.some(({ isCurved }, i) => {
      if (!isCurved) return false;
      const chord = (latest.margins[i] - earlier.margins[i]) / time;
      const strayAt = ({ drifts, curvatures }: Reading): number =>
        Math.max(Math.abs(drifts[i] - chord), (Math.abs(curvatures[i]) * time) / 2);
      const stray = Math.max(strayAt(earlier), strayAt(latest));
      return stray > Math.abs(chord) && stray * time > Math.min(earlier.margins[i], latest.margins[i]);
    });
  }
}
