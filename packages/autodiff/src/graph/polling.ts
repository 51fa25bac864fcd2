/** Building a large graph or its kernel can take longer than running it, so that too can be timed and cancelled. */

const STEPS_BETWEEN_POLLS = 4096;

let poll: (() => void) | undefined;
let steps = 0;

/** Counts a node that is made or visited, an instruction that is written, or a step of a solver. */
export function countStep(count = 1): void {
  steps += count;
  if (steps < STEPS_BETWEEN_POLLS) return;
  steps = 0;
  poll?.();
}

/** Calls `check` now and then while `run` works on graphs. It may throw, to cancel. */
export function withPolling<T>(check: (() => void) | undefined, run: () => T): T {
  const outer = poll;
  // Whether a short piece of work is polled must not depend on what went before it.
  if (!outer) steps = 0;
  poll = check;
  try {
    return run();
  } finally {
    poll = outer;
  }
}
