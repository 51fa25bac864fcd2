/** The workers of `fitAsync` and `fitSql`. One is started for each fit that runs at once, up to a limit, and is kept a while for the next. */
import { coreCount, nodeWorker } from "@thetahat/threads";
import { cached } from "../base/cached.ts";
import { JobWorker, NoWorker, type Port } from "./jobs.ts";

/** Even on one core, a short fit should not have to wait for a few long ones. */
const LEAST_WORKERS = 4;
const IDLE_MS = 30_000;

interface Member {
  worker: JobWorker<unknown, unknown>;
  /** Under Node, whether it keeps the process alive. */
  hold(isHeld: boolean): void;
  timer?: ReturnType<typeof setTimeout>;
}

const scriptUrls = new Map<string, string>();

/** A thread of Node's, as a browser's worker. */
function portOf(thread: NonNullable<ReturnType<typeof nodeWorker>>): Port {
  const port: Port = {
    onmessage: null,
    onerror: null,
    postMessage: (job) => thread.postMessage(job),
    terminate: () => void thread.terminate(),
  };
  thread.on("message", (data) => port.onmessage?.({ data } as MessageEvent));
  thread.on("error", (error) => port.onerror?.({ error, message: error.message } as ErrorEvent));
  return port;
}

function startUnderNode(source: string): Member | undefined {
  const thread = nodeWorker(source);
  return (
    thread && { worker: new JobWorker(portOf(thread)), hold: (isHeld) => (isHeld ? thread.ref() : thread.unref()) }
  );
}

function startInBrowser(source: string): Member | undefined {
  try {
    const url = cached(scriptUrls, source, () => URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
    return { worker: new JobWorker(new Worker(url)), hold: () => {} };
  } catch {
    return undefined;
  }
}

/** By their script. */
const resting = new Map<string | undefined, Member[]>();
/** Each begins a fit that waits for its turn. */
const waiting = new Set<() => void>();
let running = 0;

export const runningFits = (): number => running;

function turn(signal?: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    const begin = (): void => {
      running++;
      waiting.delete(begin);
      signal?.removeEventListener("abort", giveUp);
      resolve();
    };
    const giveUp = (): void => {
      waiting.delete(begin);
      reject(signal?.reason);
    };
    signal?.throwIfAborted();
    signal?.addEventListener("abort", giveUp, { once: true });
    waiting.add(begin);
    if (running < Math.max(LEAST_WORKERS, coreCount())) begin();
  });
}

function rest(member: Member, idle: Member[]): void {
  member.hold(false);
  idle.push(member);
  member.timer = setTimeout(() => {
    idle.splice(idle.indexOf(member), 1);
    member.worker.stop();
  }, IDLE_MS);
  member.timer.unref?.();
}

/** Lends a worker, and ends it if the signal is aborted meanwhile. It rejects with `NoWorker` where none can start. */
export async function withWorker<Job, Answer, T = Answer>(
  source: string | undefined,
  signal: AbortSignal | undefined,
  use: (worker: JobWorker<Job, Answer>) => Promise<T>,
): Promise<T> {
  await turn(signal);
  const idle = cached(resting, source, () => []);
  const member = idle.pop() ?? (source === undefined ? undefined : (startUnderNode(source) ?? startInBrowser(source)));
  const stop = (): void => member?.worker.stop(signal?.reason);
  try {
    if (!member) throw new NoWorker();
    clearTimeout(member.timer);
    member.hold(true);
    signal?.throwIfAborted();
    signal?.addEventListener("abort", stop);
    return await use(member.worker as JobWorker<Job, Answer>);
  } finally {
    signal?.removeEventListener("abort", stop);
    if (member && !member.worker.hasEnded) rest(member, idle);
    running--;
    waiting.values().next().value?.();
  }
}
