/** A fit as a worker does it. */
import { cached } from "../base/cached.ts";
import { Watch } from "../base/watch.ts";
import { fitModel } from "../fit/fit.ts";
import type { FitOptions } from "../fit/options.ts";
import { type FitSummary, solutionIfAny } from "../fit/result.ts";
import { ModelCache } from "../model/model-cache.ts";
import type { SearchResult } from "../optimise/search.ts";
import { type Call, type Replies, receivedFiles, receivedTable, type TableHead, Unanswered } from "./calls.ts";
import { type Packed, packed } from "./cloning.ts";
import type { Report } from "./jobs.ts";

export interface FitJob {
  text: string;
  /** Those that are plain data. */
  options: FitOptions;
  head: TableHead;
  replies: Replies;
  /** Whether the caller has a function for `files`, and one for progress. */
  readsFiles: boolean;
  wantsProgress: boolean;
}

export interface Finished {
  summary: FitSummary;
  /** Absent if the fit ran out of time. `found` is absent if the maximum cannot be sent. */
  solved?: { found?: Packed<SearchResult> };
}

export type FitAnswer = Finished | { needs: Call };

const MOST_MODELS = 8;
/** A server fits a few models again and again, so their kernels are kept. */
const models = new Map<string, ModelCache>();

export function answerFit(
  { text, options, head, replies, readsFiles, wantsProgress }: FitJob,
  report: Report,
): FitAnswer {
  const files = readsFiles ? receivedFiles(replies) : options.files;
  const settings = { ...options, files, isEager: true, onProgress: wantsProgress ? report : undefined };
  const watch = new Watch(settings);
  const model = cached(models, text, () => new ModelCache(text));
  if (models.size > MOST_MODELS) models.delete([...models.keys()][0]);
  try {
    const result = fitModel(model, receivedTable(head, replies), settings, watch);
    // The groups' effects are worked out when they are first read, which must happen on this thread.
    const summary = { ...result, ...(result.random && { random: { ...result.random } }) };
    const solution = solutionIfAny(result);
    return { summary, solved: solution && { found: packed({ maximum: solution.maximum, others: solution.others }) } };
  } catch (error) {
    if (error instanceof Unanswered) return { needs: error.call };
    throw error;
  }
}
