import { byId } from "./dom.ts";
import type { Job, Kind } from "./protocol.ts";

export interface Status {
  job?: Job;
  progress?: string;
  /** What the fit took, if the result that is shown answers the present question. */
  milliseconds?: number;
  hasResult: boolean;
  isStopped: boolean;
  /** Whether the model has no statement. */
  isEmpty: boolean;
}

const doing: Partial<Record<Kind, string>> = {
  data: "reading the data",
  offer: "reading the data",
  result: "fitting",
  plot: "drawing",
  file: "writing the file",
};

const duration = (milliseconds: number): string =>
  milliseconds < 1000 ? `${Math.ceil(milliseconds)} ms` : `${(milliseconds / 1000).toFixed(1)} s`;

function activity({ job, progress, milliseconds, isStopped, isEmpty }: Status): string {
  if (job) return `${progress || doing[job.kind] || "checking"}…`;
  if (isStopped) return "stopped";
  if (milliseconds !== undefined) return `fitted in ${duration(milliseconds)}`;
  return isEmpty ? "write a model" : "not fitted: see the message below the model or the data";
}

export function showStatus(status: Status): void {
  const { job, isStopped, hasResult, milliseconds } = status;
  const text = activity(status);
  // A screen reader reads it out each time that it is replaced.
  if (byId("status").textContent !== text) byId("status").textContent = text;
  byId("outdated").hidden = !hasResult || milliseconds !== undefined;
  byId("stop").textContent = isStopped ? "Resume" : "Stop";
  byId("stop").hidden = !job && !isStopped;
  document.body.ariaBusy = String(job !== undefined);
}
