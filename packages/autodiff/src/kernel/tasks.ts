/**
 * A long pass is cut into tasks that depend on the rows and the kernel alone, and their totals are added in order,
 * so the result has the same bits whichever threads run them.
 */
import { type Claims, canShareMemory, claimEach, completeTasks, newClaims, sharedBuffer } from "@thetahat/threads";
import { zeros } from "../matrix/zeros.ts";
import type { Pass } from "./kernel.ts";

/** What does a task. Its totals have one length for all the tasks of a pass. */
export interface Runner<P> {
  run(pass: P, from: number, to: number): Float64Array;
}

export interface Job<P extends { rows: number } = Pass> {
  pass: P;
  /** The row that the pass's columns begin at. */
  from: number;
  taskRows: number;
  tasks: number;
  /** Each task's totals, one after another. */
  partials: Float64Array;
  claims: Claims;
}

/** Below this many rows, a pass takes less time than waking another thread. */
export const SHARED_ROWS = 16384;

const isWorthSharing = (rows: number): boolean => canShareMemory && rows >= SHARED_ROWS;

/** A column that other threads can read, if it is long enough for that to matter. */
export const newColumn = (rows: number): Float64Array =>
  isWorthSharing(rows) ? new Float64Array(sharedBuffer(8 * rows)) : zeros(rows);

export const newIntegers = (rows: number): Int32Array =>
  isWorthSharing(rows) ? new Int32Array(sharedBuffer(4 * rows)) : new Int32Array(rows);

function runTask<P extends { rows: number }>(runner: Runner<P>, job: Job<P>, task: number): void {
  const { pass, from, taskRows, tasks, partials } = job;
  try {
    const start = task * taskRows - from;
    const totals = runner.run(pass, start, Math.min(pass.rows, start + taskRows));
    partials.set(totals, task * totals.length);
  } catch (error) {
    // A task that fails on another thread must spoil the totals, and not leave an earlier pass's in their place.
    partials.fill(Number.NaN, (task * partials.length) / tasks, ((task + 1) * partials.length) / tasks);
    throw error;
  }
}

/** A worker's part: each task that is still free, and whose rows it has. */
export function help<P extends { rows: number }>(runner: Runner<P>, job: Job<P>): void {
  claimEach(job.claims, -1, (task) => runTask(runner, job, task), Math.ceil(job.from / job.taskRows));
}

/** The calling thread's part, which returns once all the tasks are done. `poll` may throw, to cancel. */
export function complete<P extends { rows: number }>(runner: Runner<P>, job: Job<P>, poll?: () => void): Job<P> {
  completeTasks(job.claims, (task) => {
    runTask(runner, job, task);
    poll?.();
  });
  return job;
}

/** The partial totals of the last finished job, whose memory the next one takes. */
let spare: Float64Array | undefined;

export function planJob<P extends { rows: number }>(pass: P, totalsLength: number, leastRows = 2048): Job<P> {
  const mostTasks = Math.max(2, Math.min(256, Math.floor(2 ** 18 / totalsLength)));
  const taskRows = leastRows * Math.ceil(pass.rows / mostTasks / leastRows);
  const tasks = Math.ceil(pass.rows / taskRows);
  const length = tasks * totalsLength;
  const room = spare && spare.length >= length ? spare : newColumn(Math.max(length, SHARED_ROWS));
  spare = undefined;
  return { pass, from: 0, taskRows, tasks, partials: room.subarray(0, length), claims: newClaims(tasks) };
}

/** Ends a job whose tasks have all finished. */
export function addPartials({ tasks, partials }: Pick<Job, "tasks" | "partials">): Float64Array {
  const length = partials.length / tasks;
  const totals = new Float64Array(length);
  for (let task = 0; task < tasks; task++) {
    for (let i = 0, at = task * length; i < length; i++) totals[i] += partials[at + i];
  }
  spare = new Float64Array(partials.buffer);
  return totals;
}
