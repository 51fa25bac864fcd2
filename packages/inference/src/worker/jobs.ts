/**
 * Jobs that a worker does one at a time, for `fitAsync` and for the playground. A job runs without yielding, and may
 * block, so the only way to stop one is to end its worker.
 */
import { InputError, type Refusal } from "@thetahat/parser";
import type { Progress } from "../base/watch.ts";

export type Report = (progress: Progress) => void;

type Message =
  { ready: true } | { progress: Progress } | { answer: unknown } | { refusal: Refusal } | { error: unknown };

/** What is used of a browser's `Worker`. */
export interface Port {
  onmessage: ((event: MessageEvent<Message>) => void) | null;
  onerror: ((event: ErrorEvent) => void) | null;
  postMessage(job: unknown): void;
  terminate(): void;
}

/** The worker's script never ran, as where a policy forbids it. */
export class NoWorker extends Error {
  override readonly name = "NoWorker";
}

export class JobWorker<Job, Answer> {
  /** Set once it has been stopped, or has failed. */
  hasEnded = false;
  private isReady = false;
  private failure: Error | undefined;
  private running: { resolve(answer: Answer): void; reject(error: unknown): void; report?: Report } | undefined;

  constructor(private readonly port: Port) {
    port.onmessage = ({ data }) => this.receive(data);
    port.onerror = (event) => {
      event.preventDefault?.();
      const [message, cause] = [event.message, event.error];
      this.failure = this.isReady ? new Error(`the worker failed: ${message}`, { cause }) : new NoWorker(message);
      this.stop(this.failure);
    };
  }

  /** It rejects with what the job throws, and with what `report` does, which stops the job. */
  run(job: Job, report?: Report): Promise<Answer> {
    return new Promise((resolve, reject) => {
      if (this.failure) throw this.failure;
      this.running = { resolve, reject, report };
      this.port.postMessage(job);
    });
  }

  /** For a job that blocks until it has asked for something, and takes that from its port. */
  send(reply: unknown): void {
    this.port.postMessage(reply);
  }

  /** Ends the worker wherever it is. Its job rejects with `reason`. */
  stop(reason?: unknown): void {
    this.hasEnded = true;
    this.port.terminate();
    this.running?.reject(reason);
    this.running = undefined;
  }

  private receive(message: Message): void {
    const { running } = this;
    if ("ready" in message) this.isReady = true;
    else if ("progress" in message) {
      try {
        running?.report?.(message.progress);
      } catch (error) {
        this.stop(error);
      }
    } else {
      this.running = undefined;
      if ("answer" in message) running?.resolve(message.answer as Answer);
      else running?.reject("refusal" in message ? new InputError(message.refusal) : message.error);
    }
  }
}

/** Makes this thread a worker that answers jobs. */
export function serveJobs<Job, Answer>(answer: (job: Job, report: Report) => Answer | Promise<Answer>): void {
  const parent = globalThis.process?.getBuiltinModule?.("node:worker_threads").parentPort;
  const port = (parent ?? globalThis) as unknown as MessagePort;
  const send = (message: Message): void => port.postMessage(message);
  port.addEventListener("message", async ({ data }) => {
    try {
      send({ answer: await answer(data, (progress) => send({ progress })) });
    } catch (error) {
      send(error instanceof InputError ? { refusal: error.refusal } : { error });
    }
  });
  send({ ready: true });
}
