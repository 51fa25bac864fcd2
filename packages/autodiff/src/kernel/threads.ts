/** The pool of worker threads under Node. Elsewhere, or if none can start, the calling thread runs every task. */
import type { Op } from "../graph/expr.ts";
import type { SolverLayout } from "../ode/compile.ts";
import type { SolverPass } from "../ode/solver.ts";
import { namedOp } from "../ops/named.ts";
import type { Layout } from "./layout.ts";
import { isAddressSpaceShort } from "./memory.ts";
import { canShareMemory, type Job } from "./tasks.ts";
import { workerSource } from "./worker-source.ts";

/** A pass over rows, or over the series of differential equations. */
export type Assignment = { module: WebAssembly.Module; callNames: string[] } & (
  | { layout: Layout; job: Job }
  | { solverLayout: SolverLayout; job: Job<SolverPass> }
);

/** `undefined` if one of the calls cannot be made from another thread. */
export const callNamesOf = (calls: readonly Op[]): string[] | undefined =>
  calls.every((op) => namedOp(op.name) === op) ? calls.map((op) => op.name) : undefined;

type Worker = import("node:worker_threads").Worker;

const node = globalThis.process?.getBuiltinModule;

/** The address space of a thread's code, heap, stack and kernel memory. */
const THREAD_BYTES = 2 ** 30;
let threadsAlive = 0;

/** A thread that finds no address space ends the whole process, so under `ulimit -v` the room is checked first. Linux shows it. */
function hasRoomForThread(): boolean {
  try {
    const numberIn = (file: string, pattern: RegExp): number =>
      Number(pattern.exec(node("node:fs").readFileSync(`/proc/self/${file}`, "latin1"))?.[1]);
    const room = numberIn("limits", /Max address space +(\d+)/) - 1024 * numberIn("status", /VmSize:\s+(\d+)/);
    // Those that are still starting have yet to take theirs.
    return !(room < THREAD_BYTES * (threadsAlive + 1));
  } catch {
    return true;
  }
}

/** A thread of Node's that runs a script's text. `undefined` outside Node, and where threads are forbidden or have no room. */
export function nodeWorker(source: string): Worker | undefined {
  if (!node || !hasRoomForThread()) return undefined;
  try {
    const worker = new (node("node:worker_threads").Worker)(source, { eval: true, execArgv: [] });
    threadsAlive++;
    return worker.on("exit", () => threadsAlive--);
  } catch {
    return undefined;
  }
}

export const coreCount = (): number =>
  node?.("node:os").availableParallelism() ?? globalThis.navigator?.hardwareConcurrency ?? 1;

export const defaultThreads = (): number => Math.min(coreCount(), 8);

const workers: Worker[] = [];
let available = canShareMemory && node !== undefined;

function startWorker(): void {
  const worker = workerSource === undefined ? undefined : nodeWorker(workerSource);
  const giveUp = (): void => {
    available = false;
  };
  // A worker that fails claims no task, so the pass still completes.
  worker?.on("error", giveUp).unref();
  if (worker) workers.push(worker);
  else giveUp();
}

/** The workers that join the calling thread, for at most `threads` threads in all. They start on first use. */
export function helpers(threads?: number): Worker[] {
  if (!available || isAddressSpaceShort()) return [];
  const wanted = Math.max(0, (threads ?? defaultThreads()) - 1);
  while (available && workers.length < wanted) startWorker();
  return workers.slice(0, wanted);
}
