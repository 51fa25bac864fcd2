/** One pool of worker threads under Node, for every script. Elsewhere, or if none can start, the calling thread does all the work. */
import { canShareMemory } from "./shared-memory.ts";
import { addressSpaceLeft, defaultThreads, node, nodeWorker, type Worker } from "./start.ts";

/** A worker starts with nothing, and runs each script that it is sent. A message for a module goes to its `take`, if it loads. */
const LOADER = `process.getBuiltinModule("node:worker_threads").parentPort.on("message", ({ source, url, message }) => {
  if (source) process.getBuiltinModule("node:vm").runInThisContext(source);
  if (url) import(url).then(({ take }) => take(message)).catch(() => {});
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

function pool(threads: number = defaultThreads()): Worker[] {
  const wanted = Math.max(0, threads - 1);
  while (available && workers.length < wanted) startWorker();
  return available ? workers.slice(0, wanted) : [];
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
  return (threads) => {
    const wanted = source === undefined ? [] : pool(threads);
    for (const worker of wanted.slice(helpers.length)) {
      worker.postMessage({ source });
      helpers.push({ postMessage: (message, transfer) => worker.postMessage({ topic, message }, transfer) });
    }
    return helpers.slice(0, wanted.length);
  };
}

/** The same for code that is too long to carry as text: a module in a file, which exports `take`. */
export const helpersInModule = <Message>(url: string, threads?: number): Helper<Message>[] =>
  pool(threads).map((worker) => ({
    postMessage: (message, transfer) => worker.postMessage({ url, message }, transfer),
  }));

/** In a worker's script: takes the messages of one topic. */
export function serve<Message>(topic: string, take: (message: Message) => void): void {
  node("node:worker_threads").parentPort?.on("message", (sent: { topic?: string; message: Message }) => {
    if (sent.topic === topic) take(sent.message);
  });
}
