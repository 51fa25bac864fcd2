import { lazy } from "@thetahat/autodiff";
import { defaultThreads } from "@thetahat/threads";
import { checkOptions, refuseUsage } from "../base/options.ts";
import { mentionedIn } from "../base/wording.ts";
import { fit, solvedAgain } from "../fit/fit.ts";
import { copyOfOptions, type FitOptions, fitRules } from "../fit/options.ts";
import { FitResult } from "../fit/result.ts";
import { asEstimate } from "../intervals/estimate.ts";
import { type Data, toTable } from "../table/table.ts";
import { Caller } from "./calls.ts";
import { unpacked } from "./cloning.ts";
import type { Finished, FitAnswer, FitJob } from "./fit-job.ts";
import { NoWorker } from "./jobs.ts";
import { runningFits, withWorker } from "./pool.ts";

/** Running such a model here instead would hold up the thread that the caller asked to keep free. */
export function refuseOwnCode(text: string, { distributions, functions }: FitOptions): void {
  const name = Object.keys({ ...distributions, ...functions }).find(mentionedIn(text));
  if (name !== undefined)
    refuseUsage(
      `\`${name}\` is made of JavaScript functions, which cannot be sent to another thread`,
      "write it in the model's text, as a `distribution` or a `function`, or call `fit` in a worker of your own",
    );
}

/** The files that the model may use, with the same refusal. */
function checkedFiles(options: FitOptions): FitOptions["files"] {
  const { files } = options;
  if (typeof files !== "function") {
    refuseOwnCode(Object.values(files ?? {}).join("\n"), options);
    return files;
  }
  return (...request) => {
    const found = files(...request);
    refuseOwnCode(found?.source ?? "", options);
    return found;
  };
}

/** The columns that the model is likely to read are copied at once, so the caller may then change its data. */
function jobOf(text: string, caller: Caller, options: FitOptions): FitJob {
  const { signal, onProgress, distributions, functions, files, ...plain } = options;
  const isNamed = /"[^"\n]*\*[^"\n]*"/.test(text)
    ? () => true
    : mentionedIn(`${text} ${Object.values(plain).filter((value) => typeof value === "string")}`);
  for (const name of caller.head.names.filter(isNamed)) caller.reply(["column", name]);
  const readsFiles = typeof files === "function";
  const { head, replies } = caller;
  return {
    text,
    options: readsFiles ? plain : { ...plain, files },
    head,
    replies,
    readsFiles,
    wantsProgress: !!onProgress,
  };
}

async function finished(job: FitJob, caller: Caller, { signal, onProgress, threads }: FitOptions): Promise<Finished> {
  // The script is as large as the library, so it is loaded only when it is needed.
  const { workerSource } = await import("./worker-source.ts");
  return withWorker<FitJob, FitAnswer, Finished>(workerSource, signal, async (worker) => {
    job.options.threads = threads ?? Math.ceil(defaultThreads() / runningFits());
    for (;;) {
      signal?.throwIfAborted();
      const answer = await worker.run(job, onProgress);
      if (!("needs" in answer)) return answer;
      caller.reply(answer.needs);
    }
  });
}

/** The result of `fit`, from a worker thread. Where none can start, the calling thread does the work. */
export async function fitAsync(text: string, data?: Data, options: FitOptions = {}): Promise<FitResult> {
  checkOptions(options, fitRules);
  if (typeof text !== "string") refuseUsage("the model must be text");
  options.signal?.throwIfAborted();
  refuseOwnCode(text, options);
  const caller = new Caller(toTable(data), checkedFiles(options));
  const settings = { ...copyOfOptions(options), files: caller.files };
  try {
    const { summary, solved } = await finished(jobOf(text, caller, settings), caller, settings);
    const found = solved?.found && unpacked(solved.found);
    const estimates = summary.estimates.map(asEstimate);
    const later = { ...settings, signal: undefined };
    const solution = lazy(() => solvedAgain(text, caller.table, later, () => found));
    return new FitResult({ ...summary, estimates }, solved && { solution, options: later });
  } catch (error) {
    if (error instanceof NoWorker) return fit(text, caller.table, settings);
    throw error;
  }
}
