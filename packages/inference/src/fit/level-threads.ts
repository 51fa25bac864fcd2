/** The levels of a fit with `by`, shared with worker threads. A level that fails on one is fitted again on the calling thread. */
import { spellings } from "@thetahat/data";
import { defaultThreads, helpersInModule, type MapRequest, mapTasks } from "@thetahat/threads";
import type { Watch } from "../base/watch.ts";
import type { Dataset } from "../model/dataset.ts";
import { rolesOf } from "../model/roles.ts";
import type { Column, Table, TextColumn } from "../table/table.ts";
import type { FitOptions } from "./options.ts";

/** A fit with `by`. `whole` is the model's view of all the rows. */
export interface SeparateFits {
  text: string;
  whole: Dataset;
  options: FitOptions;
  watch: Watch;
}

export interface LevelsJob {
  text: string;
  options: FitOptions;
  table: Pick<Table, "names" | "rows" | "copies" | "isUnordered">;
  /** Those that the model reads. */
  columns: Map<string, { stored: Column; spelt?: TextColumn }>;
  /** The level of the first task. */
  first: number;
}

/** The built `level-worker.ts`. Where an application's bundler has left it behind, the calling thread fits every level. */
const WORKER = "./thetahat-levels.js";

/** The milliseconds of work that repay a thread's start, and its loading of the library. */
const WORTH_SHARING = 200;

export function jobOf({ text, whole: { model, columns }, options, watch }: SeparateFits, first: number): LevelsJob {
  const { signal, onProgress, distributions, functions, ...plain } = options;
  const { names, rows, copies, isUnordered } = columns.table;
  const used = [...rolesOf(model).columns, options.by, options.cluster].filter((name) => name !== undefined);
  const sent = used.map((name) => {
    const [stored, raw] = [columns.stored(name), columns.raw(name)];
    return [name, { stored, spelt: raw === stored ? undefined : (raw as TextColumn) }] as const;
  });
  const files = Object.fromEntries(model.scope.callables.included);
  return {
    text,
    options: { ...plain, files, threads: 1, timeLimit: watch.secondsLeft() },
    table: { names, rows, copies, isUnordered },
    columns: new Map(sent),
    first,
  };
}

/** The worker's side of the table. It throws for what was not sent. */
export function receivedWhole({ table, columns }: LevelsJob): Table {
  const unsent = (): never => {
    throw new Error("only the calling thread has this part of the table");
  };
  for (const { stored, spelt } of columns.values()) if (spelt) spellings.set(stored, () => spelt);
  return { ...table, column: (name) => columns.get(name)?.stored ?? unsent(), lineOf: unsent };
}

/**
 * `fitLevel` of each level. Threads join once two levels have been fitted here, which shows what columns are read as
 * labels, and once the others promise enough work. The first level's time is left out, since most of it is compiling.
 */
export function mapLevels<Outcome extends { summary?: unknown }>(
  count: number,
  fitLevel: (at: number) => Outcome,
  call: SeparateFits,
): Outcome[] {
  const { options } = call;
  // Functions cannot be sent, and a bundle that is no module in a file has no address.
  const canShare = !options.distributions && !options.functions && import.meta.url?.startsWith("file:");
  const threads = !canShare ? 1 : (options.threads ?? defaultThreads());
  const outcomes = [fitLevel(0)];
  const since = performance.now();
  const isWorthSharing = (done: number): boolean =>
    threads > 1 &&
    done > 1 &&
    count - done > 1 &&
    outcomes[done - 1].summary !== undefined &&
    ((performance.now() - since) * (count - done)) / (done - 1) > WORTH_SHARING;
  while (outcomes.length < count && !isWorthSharing(outcomes.length)) outcomes.push(fitLevel(outcomes.length));
  const first = outcomes.length;
  if (first === count) return outcomes;
  const job = jobOf(call, first);
  const workers = helpersInModule<MapRequest<LevelsJob>>(
    new URL(WORKER, import.meta.url).href,
    Math.min(threads, count - first),
  );
  return outcomes.concat(mapTasks(count - first, (task) => fitLevel(first + task), workers, job));
}
