/** One call's use of an engine: it shows each query, reports progress, cancels, and words the engine's errors. */
import { InputError, OutOfTime, type Progress, refuseUsage } from "@thetahat/inference";
import { openDuckdb } from "./duckdb.ts";
import type { Engine, OpenEngine, Page } from "./engine.ts";
import { openTrino } from "./trino.ts";

export interface SessionOptions {
  threads?: number;
  timeLimit?: number;
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
  /** Called before each query is sent, with what it is for. */
  onQuery?: (sql: string, stage: string) => void;
}

export interface Query {
  sql: string;
  /** What it is for, in a few words. */
  stage: string;
  isLong?: boolean;
}

const TICK_MS = 100;

function inWords(error: unknown, when: string): InputError {
  if (error instanceof InputError) return error;
  // DuckDB goes on to quote the query, most of which is not the user's, or to advise on options that we do not take.
  const cause = `${(error as Error)?.message ?? error}`
    .split(/\n+(?:LINE \d+|Possible (?:fixes|Solution)):/)[0]
    .trim()
    .replace(/\s+/g, " ");
  return new InputError({ code: "data", reason: `the database failed ${when}: ${cause}` });
}

async function opened(engine: string | Engine, threads?: number): Promise<OpenEngine> {
  if (typeof engine !== "string") return { dialect: engine.dialect, query: (...args) => engine.query(...args) };
  try {
    if (engine === "duckdb") return await openDuckdb(undefined, threads);
    if (/^duckdb:./.test(engine)) return await openDuckdb(engine.slice("duckdb:".length), threads);
    if (engine.startsWith("trino://")) return await openTrino(engine);
  } catch (error) {
    throw inWords(error, "to open");
  }
  return refuseUsage("the engine must be duckdb, duckdb:FILE or trino://USER@HOST:PORT/CATALOG/SCHEMA");
}

export class Session {
  /** Aborted by the caller's signal, by the time limit, or by an error in `onProgress`. */
  readonly signal: AbortSignal;
  private readonly ending = new AbortController();
  private readonly started = performance.now();
  private stage = "";

  private constructor(
    readonly engine: OpenEngine,
    private options: SessionOptions,
  ) {
    this.signal = AbortSignal.any([this.ending.signal, ...(options.signal ? [options.signal] : [])]);
  }

  /** The engine is closed afterwards, if it was opened here. */
  static async with<T>(
    engine: string | Engine,
    options: SessionOptions,
    use: (session: Session) => Promise<T>,
  ): Promise<T> {
    options.signal?.throwIfAborted();
    const session = new Session(await opened(engine, options.threads), options);
    const ticks = setInterval(() => session.tick(), TICK_MS);
    try {
      return await use(session);
    } finally {
      clearInterval(ticks);
      session.engine.close?.();
    }
  }

  get seconds(): number {
    return (performance.now() - this.started) / 1000;
  }

  /** What is left of the time limit. Whoever takes it keeps it from here on. */
  takeTimeLimit(): number | undefined {
    const { timeLimit } = this.options;
    this.options = { ...this.options, timeLimit: undefined };
    return timeLimit && Math.max(timeLimit - this.seconds, Number.MIN_VALUE);
  }

  enter(stage: string): void {
    this.stage = stage;
    this.tick();
  }

  /** Stops any query that is running. */
  end(reason?: unknown): void {
    this.ending.abort(reason);
  }

  async *pages({ sql, stage, isLong }: Query): AsyncGenerator<Page> {
    const { signal } = this;
    this.enter(stage);
    signal.throwIfAborted();
    this.options.onQuery?.(sql, stage);
    try {
      const result = this.engine.query(sql, { signal, isLong });
      for await (const page of Symbol.asyncIterator in result ? result : [result]) {
        signal.throwIfAborted();
        if (!Array.isArray(page?.rows)) refuseUsage("an engine's `query` must give `rows`, each an array of cells");
        yield page;
      }
    } catch (error) {
      signal.throwIfAborted();
      throw inWords(error, `while ${stage}`);
    }
  }

  async rows(query: Query): Promise<Page["rows"]> {
    const all: Page["rows"][] = [];
    for await (const { rows } of this.pages(query)) all.push(rows);
    return all.flat();
  }

  private tick(): void {
    const { timeLimit = Infinity, onProgress } = this.options;
    if (this.signal.aborted) return;
    try {
      onProgress?.({ stage: this.stage, seconds: this.seconds });
      if (this.seconds > timeLimit) throw new OutOfTime(`The time limit of ${timeLimit} s passed`);
    } catch (error) {
      this.end(error);
    }
  }
}
