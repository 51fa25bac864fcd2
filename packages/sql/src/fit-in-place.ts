/** The caller's side of a fit whose rows stay in the database: it runs the queries that the worker asks for. */

import {
  type FitOptions,
  type FitSummary,
  type JobWorker,
  NoWorker,
  refuseOwnCode,
  refuseUsage,
  withWorker,
} from "@thetahat/inference";
import type { Page } from "./engine.ts";
import type { LeftInPlace } from "./fetch.ts";
import type { FitJob, PageReply, PageRequest } from "./fit-job.ts";
import { needsMemory, refuseRemote } from "./needs.ts";
import type { Session } from "./session.ts";

/** Runs the job, and each query that it asks for. */
async function served(worker: JobWorker<FitJob, FitSummary>, job: FitJob, session: Session): Promise<FitSummary> {
  let pages: AsyncGenerator<Page> | undefined;
  let isOwed = false;
  const send = async ({ query }: PageRequest): Promise<void> => {
    isOwed = true;
    if (query) pages = session.pages(query);
    const reply: PageReply = { rows: (await pages?.next())?.value?.rows };
    isOwed = false;
    worker.send(reply);
    Atomics.store(job.bell, 0, 1);
    Atomics.notify(job.bell, 0);
  };
  try {
    return await worker.run(job, (request) => void send(request).catch((error) => worker.stop(error)));
  } finally {
    // The time limit has passed during a query, or the fit was cancelled.
    if (isOwed) {
      worker.stop();
      session.end();
    }
    await pages?.return(undefined);
  }
}

export async function fitInPlace(
  session: Session,
  text: string,
  { relation, sample, model }: LeftInPlace,
  options: FitOptions,
): Promise<FitSummary> {
  const need =
    options.by === undefined ? needsMemory(model) : { why: "`by` makes a separate fit of each level's rows" };
  if (need) refuseRemote(need);
  const files = Object.fromEntries(model.scope.callables.included);
  refuseOwnCode([text, ...Object.values(files)].join("\n"), options);
  const { signal, onProgress, distributions, functions, ...plain } = options;
  const { workerSource } = await import("./worker-source.ts");
  const bell = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  try {
    return await withWorker<FitJob, FitSummary>(workerSource, session.signal, (worker) => {
      const settings = { ...plain, files, timeLimit: session.takeTimeLimit() };
      return served(worker, { text, options: settings, relation, sample, bell }, session);
    });
  } catch (error) {
    if (error instanceof NoWorker)
      refuseUsage("a fit to rows that stay in a database needs a thread, and none can start");
    throw error;
  }
}
