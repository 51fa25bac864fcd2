/**
 * A long pass is cut into tasks that depend on the rows and the kernel alone, and their totals are added in order,
 * so the result has the same bits whichever threads run them.
 */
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
  /** For each task, whether a thread has claimed it; and after those, how many are finished. */
  claims: Int32Array;
}

export const canShareMemory: boolean = typeof SharedArrayBuffer !== "undefined";

/** Below this many rows, a pass takes less time than waking another thread. */
export const SHARED_ROWS = 16384;

/**
 * V8 does not count shared memory when it decides to collect garbage, so a loop of fits would fill the machine. Each
 * shared buffer keeps an ordinary one of its size, which is counted, and takes no memory since it is never touched.
 */
const ballast = new WeakMap<SharedArrayBuffer, ArrayBuffer>();

function sharedBuffer(bytes: number): SharedArrayBuffer {
  const buffer = new SharedArrayBuffer(bytes);
  ballast.set(buffer, new ArrayBuffer(bytes));
  return buffer;
}

const isWorthSharing = (rows: number): boolean => canShareMemory && rows >= SHARED_ROWS;

/** A column that other threads can read, if it is long enough for that to matter. */
export const newColumn = (rows: number): Float64Array =>
  isWorthSharing(rows) ? new Float64Array(sharedBuffer(8 * rows)) : zeros(rows);

export const newIntegers = (rows: number): Int32Array =>
  isWorthSharing(rows) ? new Int32Array(sharedBuffer(4 * rows)) : new Int32Array(rows);

export const isShared = (array: Float64Array): boolean => canShareMemory && array.buffer instanceof SharedArrayBuffer;

type Claims = Pick<Job, "claims" | "tasks">;

function finish({ claims, tasks }: Claims): void {
  if (Atomics.add(claims, tasks, 1) === tasks - 1) Atomics.notify(claims, tasks);
}

export const isFinished = ({ claims, tasks }: Claims): boolean => Atomics.load(claims, tasks) === tasks;

/** Runs each task that is still free, from the first (`direction` 1) or from the last (−1). */
export function work<P extends { rows: number }>(
  runner: Runner<P>,
  job: Job<P>,
  direction: 1 | -1,
  betweenTasks?: () => void,
): void {
  const { pass, from, taskRows, tasks, partials, claims } = job;
  for (let task = direction > 0 ? 0 : tasks - 1; task < tasks && task * taskRows >= from; task += direction) {
    if (Atomics.exchange(claims, task, 1)) continue;
    try {
      const start = task * taskRows - from;
      const totals = runner.run(pass, start, Math.min(pass.rows, start + taskRows));
      partials.set(totals, task * totals.length);
    } catch (error) {
      // A task that fails on another thread must spoil the totals, and not leave an earlier pass's in their place.
      partials.fill(Number.NaN, (task * partials.length) / tasks, ((task + 1) * partials.length) / tasks);
      throw error;
    } finally {
      finish(job);
    }
    betweenTasks?.();
  }
}

/** Gives up the tasks that no thread has begun, as when a pass is cancelled, and waits for the rest. */
function awaitOthers(job: Claims): void {
  const { claims, tasks } = job;
  for (let task = 0; task < tasks; task++) if (!Atomics.exchange(claims, task, 1)) finish(job);
  for (let done = Atomics.load(claims, tasks); done < tasks; done = Atomics.load(claims, tasks))
    Atomics.wait(claims, tasks, done);
}

/** The calling thread's part: it works from the first task, and returns once all are done. `poll` may throw, to cancel. */
export function complete<P extends { rows: number }>(runner: Runner<P>, job: Job<P>, poll?: () => void): Job<P> {
  try {
    work(runner, job, 1, poll);
  } finally {
    awaitOthers(job);
  }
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
  const claims = new Int32Array(new (canShareMemory ? SharedArrayBuffer : ArrayBuffer)(4 * (tasks + 1)));
  return { pass, from: 0, taskRows, tasks, partials: room.subarray(0, length), claims };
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
