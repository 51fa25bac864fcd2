/** One pool of worker threads under Node, for every script. Elsewhere, or if none can start, the calling thread does all the work. */
import { canShareMemory } from "./shared-memory.ts";
import { addressSpaceLeft, defaultThreads, node, nodeWorker, type Worker } from "./start.ts";

/** A worker starts with nothing, and runs each script that it is sent. */
const LOADER = `process.getBuiltinModule("node:worker_threads").parentPort.on("message", ({ source }) => {
  if (source) process.getBuiltinModule("node:vm").runInThisContext(source);
});`;
/** V8 surrounds each thread's WebAssembly memory with 10 GB of address space. Without that, a worker could run no kernel. */
const HELPER_BYTES = 11 * 2 ** 30;

const workers: Worker[] = [];
let available = canShareMemory && node !== undefined;

function startWorker(): void {
  const worker = addressSpaceLeft() < HELPER_BYTES * (workers.length + 1) ? undefined : nodeWorker(LOADER);
  const giveUp = (): void => {
    available = false;
  };
  // A worker that fails claims no task, so the work is still done.
  worker?.on("error", giveUp).unref();
  if (worker) workers.push(worker);
  else giveUp();
}

export interface Helper<Message> {
  postMessage(message: Message, transfer?: import("node:worker_threads").MessagePort[]): void;
}

/**
 * The workers that join the calling thread, for at most `threads` threads in all. They start on first use. `source` is
 * the text of a script that calls `serve` with the same `topic`.
 */
export function helpersFor<Message>(topic: string, source?: string): (threads?: number) => Helper<Message>[] {
  const helpers: Helper<Message>[] = [];
  return (threads = defaultThreads()) => {
    if (!available || source === undefined) return [];
    const wanted = Math.max(0, threads - 1);
    while (available && workers.length < wanted) startWorker();
    for (const worker of workers.slice(helpers.length, wanted)) {
      worker.postMessage({ source });
      helpers.push({ postMessage: (message, transfer) => worker.postMessage({ topic, message }, transfer) });
    }
    return helpers.slice(0, wanted);
  };
}

/** In a worker's script: takes the messages of one topic. */
export function serve<Message>(topic: string, take: (message: Message) => void): void {
  node("node:worker_threads").parentPort?.on("message", (sent: { topic?: string; message: Message }) => {
    if (sent.topic === topic) take(sent.message);
  });
}
