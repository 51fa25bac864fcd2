/** Whether a thread can start, and how many should. */
export type Worker = import("node:worker_threads").Worker;

export const node: typeof process.getBuiltinModule = globalThis.process?.getBuiltinModule;

/** The address space of a thread's code, heap, stack and kernel memory. */
const THREAD_BYTES = 2 ** 30;
let threadsAlive = 0;

/** The bytes of address space that `ulimit -v` leaves. Linux shows it. */
export function addressSpaceLeft(): number {
  try {
    const numberIn = (file: string, pattern: RegExp): number =>
      Number(pattern.exec(node("node:fs").readFileSync(`/proc/self/${file}`, "latin1"))?.[1]);
    const room = numberIn("limits", /Max address space +(\d+)/) - 1024 * numberIn("status", /VmSize:\s+(\d+)/);
    return Number.isNaN(room) ? Infinity : room;
  } catch {
    return Infinity;
  }
}

/** A thread of Node's that runs a script's text. `undefined` outside Node, and where threads are forbidden or have no room. */
export function nodeWorker(source: string): Worker | undefined {
  // A thread that finds no address space ends the whole process, and those that are still starting have yet to take theirs.
  if (!node || addressSpaceLeft() < THREAD_BYTES * (threadsAlive + 1)) return undefined;
  try {
    const worker = new (node("node:worker_threads").Worker)(source, { eval: true, execArgv: [] });
    threadsAlive++;
    return worker.on("exit", () => threadsAlive--);
  } catch {
    return undefined;
  }
}

let cores: number | undefined;

export function coreCount(): number {
  // Each answer of Node's reads several files.
  cores ??= node?.("node:os").availableParallelism() ?? globalThis.navigator?.hardwareConcurrency ?? 1;
  return cores;
}

export const defaultThreads = (): number => Math.min(coreCount(), 8);
