/**
 * Most recursions forget their start, so a long scan can be cut into stretches for several threads. Each begins a block
 * early, from 0. Where its states then equal the previous stretch's last, to the bit, its rows are what one thread would
 * have found. Any other stretch is run again from the true states.
 */
import type { Kernel } from "./kernel.ts";
import type { Job } from "./tasks.ts";

/** Twelve times the rows that a stretch begins early by. */
export const STRETCH_ROWS = 12_288;

/** Each task's totals are a checkpoint before its rows, and one after. Gives how many had to be run again. */
export function mendStretches(kernel: Kernel, { pass, tasks, taskRows, partials }: Job): number {
  const length = partials.length / tasks / 2;
  const checkpoint = (k: number): Float64Array => partials.subarray(k * length, (k + 1) * length);
  const { direction = 1 } = kernel.layout;
  let repeated = 0;
  for (let task = direction > 0 ? 1 : tasks - 2; task >= 0 && task < tasks; task += direction) {
    const [found, wanted] = [checkpoint(2 * task), checkpoint(2 * (task - direction) + 1)];
    if (found.every((value, i) => Object.is(value, wanted[i]))) continue;
    const end = Math.min(pass.rows, (task + 1) * taskRows);
    checkpoint(2 * task + 1).set(kernel.scan(pass, task * taskRows, end, wanted));
    repeated++;
  }
  return repeated;
}
