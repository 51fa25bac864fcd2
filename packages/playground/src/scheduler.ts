import { JobWorker, type Port, type Report } from "@thetahat/inference/jobs";
import { type Job, type Kind, keyOf, type Outcome } from "./protocol.ts";

/** A job that is no longer wanted may run this much longer. A worker that is spared keeps its table and its compiled code. */
const GRACE_MS = 400;
const LOST = "The worker that fits could not run. Check that the server is up, and reload the page.";

export interface Client {
  /** The jobs whose answers the page should be showing, in the order to do them. */
  wanted(): Job[];
  receive(job: Job, outcome: Outcome): void;
  /** `job` is absent once there is nothing to do. */
  busy(job?: Job, progress?: string): void;
}

/** Keeps one worker at whichever wanted job has no answer yet, and ends a worker that is stuck in an unwanted one. */
export class Scheduler {
  private worker: JobWorker<Job, Outcome> | undefined;
  private running: Job | undefined;
  private deadline: ReturnType<typeof setTimeout> | undefined;
  private readonly answered = new Map<Kind, string>();

  constructor(
    private readonly newWorker: () => Port,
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

  /** Ends the worker wherever it is. Nothing more is done until the next update. */
  stop(): void {
    this.clearDeadline();
    this.worker?.stop();
    this.worker = this.running = undefined;
  }

  private clearDeadline(): void {
    clearTimeout(this.deadline);
    this.deadline = undefined;
  }

  private async start(job: Job | undefined): Promise<void> {
    this.running = job;
    this.client.busy(job);
    if (!job) return;
    this.worker ??= new JobWorker(this.newWorker());
    const { worker } = this;
    const report: Report = ({ stage, share }) =>
      this.client.busy(job, share === undefined ? stage : `${stage}, ${Math.round(100 * share)}%`);
    const outcome = await worker.run(job, report).catch(() => ({ problem: { message: LOST } }));
    if (worker !== this.worker) return;
    if (worker.hasEnded) this.worker = undefined;
    this.clearDeadline();
    this.running = undefined;
    this.answered.set(job.kind, keyOf(job));
    this.client.receive(job, outcome);
    this.update();
  }
}
