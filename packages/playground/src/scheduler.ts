import type { Job, Kind, Message, Outcome } from "./protocol.ts";

/** A job that is no longer wanted may run this much longer. A worker that is spared keeps its table and its compiled code. */
const GRACE_MS = 400;

export interface Client {
  /** The jobs whose answers the page should be showing, in the order to do them. */
  wanted(): Job[];
  receive(job: Job, outcome: Outcome): void;
  /** `job` is absent once there is nothing to do. */
  busy(job?: Job, progress?: string): void;
}

export const keyOf = (value: unknown): string => JSON.stringify(value);

/** Keeps one worker at whichever wanted job has no answer yet, and ends a worker that is stuck in an unwanted one. */
export class Scheduler {
  private worker: Worker | undefined;
  private running: Job | undefined;
  private deadline: ReturnType<typeof setTimeout> | undefined;
  private readonly answered = new Map<Kind, string>();

  constructor(
    private readonly newWorker: () => Worker,
    private readonly client: Client,
  ) {}

  /** To be called whenever what is wanted may have changed. */
  update(): void {
    const wanted = this.client.wanted();
    if (!this.running) this.start(wanted.find((job) => this.answered.get(job.kind) !== keyOf(job)));
    else if (wanted.map(keyOf).includes(keyOf(this.running))) this.clearDeadline();
    else
      this.deadline ??= setTimeout(() => {
        this.stop();
        this.update();
      }, GRACE_MS);
  }

  /** The page no longer shows this kind's last answer. */
  forget(kind: Kind): void {
    this.answered.delete(kind);
  }

  /** Ends the worker wherever it is. Nothing more is done until the next update. */
  stop(): void {
    this.clearDeadline();
    this.worker?.terminate();
    this.worker = this.running = undefined;
  }

  private clearDeadline(): void {
    clearTimeout(this.deadline);
    this.deadline = undefined;
  }

  private start(job: Job | undefined): void {
    this.running = job;
    this.client.busy(job);
    if (!job) return;
    this.worker ??= this.newWorker();
    const { worker } = this;
    const finish = (outcome: Outcome): void => {
      this.clearDeadline();
      this.running = undefined;
      this.answered.set(job.kind, keyOf(job));
      this.client.receive(job, outcome);
      this.update();
    };
    worker.onmessage = ({ data }: MessageEvent<Message>) => {
      if (worker !== this.worker) return;
      if ("progress" in data) this.client.busy(job, data.progress);
      else finish(data);
    };
    worker.onerror = () => {
      if (worker !== this.worker) return;
      this.stop();
      const message = "The worker that fits could not run. Check that the server is up, and reload the page.";
      finish({ problem: { message } });
    };
    worker.postMessage(job);
  }
}
