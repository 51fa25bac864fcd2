/** A fit to rows that stay in the database, as a worker does it. The worker blocks while its caller runs each query. */
import {
  type FitOptions,
  type FitSummary,
  fitDataset,
  givenStarts,
  ModelCache,
  type Progress,
  type Report,
  refuseSummaryRows,
  unfinishedSummary,
  Watch,
} from "@thetahat/inference";
import { refuseRemote } from "./needs.ts";
import type { Cells, Relation } from "./relation.ts";
import { type Ask, type Row, Scanner } from "./scanner.ts";
import type { Query } from "./session.ts";
import { surveyed } from "./survey.ts";
import { NoSqlForm } from "./writer.ts";

export interface FitJob {
  text: string;
  /** Those that are plain data. */
  options: FitOptions;
  relation: Relation;
  sample: Cells;
  /** Shared with the caller, who sets it to 1 after sending a page. */
  bell: Int32Array;
}

/** A report that asks for a page: the first of `query`, or without one the next. */
export interface PageRequest extends Progress {
  query?: Query;
}

/** It has no rows after the last page. */
export interface PageReply {
  rows?: readonly Row[];
}

const POLL_MS = 100;

function asking(bell: Int32Array, report: Report, watch: Watch): Ask {
  const { parentPort, receiveMessageOnPort } = process.getBuiltinModule("node:worker_threads");
  const page = (request: PageRequest): PageReply => {
    report(request);
    while (Atomics.wait(bell, 0, 0, POLL_MS) === "timed-out") watch.poll();
    Atomics.store(bell, 0, 0);
    return receiveMessageOnPort(parentPort as NonNullable<typeof parentPort>)?.message;
  };
  return function* (query) {
    const progress = { stage: query.stage, seconds: 0 };
    for (let { rows } = page({ ...progress, query }); rows; { rows } = page(progress)) yield rows;
  };
}

export function answerFit({ text, options, relation, sample, bell }: FitJob, report: Report): FitSummary {
  const watch = new Watch(options);
  const cache = new ModelCache(text);
  const scanner = new Scanner(relation, asking(bell, report, watch));
  const ofSample = { ...options, start: undefined, keepSummaryRows: true };
  try {
    const data = watch.attempt("checking the data", () => {
      const found = surveyed(scanner, sample, (table) => cache.bind(table, ofSample, watch));
      if (!options.keepSummaryRows) refuseSummaryRows(found);
      if (options.start) found.starts = givenStarts(found, options.start);
      return found;
    });
    return data ? { ...fitDataset(data, options, watch) } : unfinishedSummary(undefined, undefined, options, watch);
  } catch (error) {
    if (!(error instanceof NoSqlForm)) throw error;
    return refuseRemote({ why: `a level or a \`where\` is decided by \`${error.op.name}\`, which the engine lacks` });
  }
}
