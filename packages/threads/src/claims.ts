/** How threads divide a list of tasks: the calling one works from the first, and the others from the last. */
import { canShareMemory } from "./shared-memory.ts";

/** For each task, whether a thread has claimed it; and after those, how many are finished. */
export type Claims = Int32Array;

export const newClaims = (tasks: number): Claims =>
  new Int32Array(new (canShareMemory ? SharedArrayBuffer : ArrayBuffer)(4 * (tasks + 1)));

function finish(claims: Claims): void {
  const tasks = claims.length - 1;
  if (Atomics.add(claims, tasks, 1) === tasks - 1) Atomics.notify(claims, tasks);
}

export const isFinished = (claims: Claims): boolean => Atomics.load(claims, claims.length - 1) === claims.length - 1;

/** Runs each task that is still free, from the first (`direction` 1) or from the last (−1) down to `least`. */
export function claimEach(claims: Claims, direction: 1 | -1, run: (task: number) => void, least = 0): void {
  const tasks = claims.length - 1;
  for (let task = direction > 0 ? least : tasks - 1; task < tasks && task >= least; task += direction) {
    if (Atomics.exchange(claims, task, 1)) continue;
    try {
      run(task);
    } finally {
      finish(claims);
    }
  }
}

/** The calling thread's part, which ends once no task is running. If `run` throws, those that no thread has begun are given up. */
export function completeTasks(claims: Claims, run: (task: number) => void): void {
  const tasks = claims.length - 1;
  try {
    claimEach(claims, 1, run);
  } finally {
    claimEach(claims, 1, () => {});
    for (let done = Atomics.load(claims, tasks); done < tasks; done = Atomics.load(claims, tasks))
      Atomics.wait(claims, tasks, done);
  }
}
