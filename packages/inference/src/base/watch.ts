import { type RunControl, withPolling } from "@thetahat/autodiff";
import type { Diagnostic } from "./diagnostic.ts";
import { countRule, numberRule, type Rules } from "./options.ts";

export interface Progress {
  /** What is being done, in a few words. */
  stage: string;
  /** How much of the stage is done, where that is known. */
  share?: number;
  seconds: number;
}

export interface RunOptions {
  /** At most this many threads. By default, one a core. The result does not depend on it. */
  threads?: number;
  /** In seconds. What is not finished by then is reported as `not-converged`. */
  timeLimit?: number;
  /** Called about ten times a second. It may throw, or abort the signal, to cancel. */
  onProgress?: (progress: Progress) => void;
  /** Cancels this call, and no later question about its result. Only `fitAsync` lets a timer abort it. */
  signal?: AbortSignal;
}

export const runRules: Rules<RunOptions> = {
  threads: countRule,
  timeLimit: numberRule("a positive number of seconds", (x) => x > 0),
  onProgress: ["a function", (value) => typeof value === "function"],
  signal: ["an AbortSignal", (value) => value instanceof AbortSignal],
};

/** Thrown through the computation when the time limit has passed. */
export class OutOfTime extends Error {
  override readonly name = "OutOfTime";
  readonly code = "not-converged";
}

const REPORT_EVERY_MS = 100;

/** Keeps the time limit, reports progress and cancels, whenever a pass over the rows or the compiler polls it. */
export class Watch implements RunControl {
  readonly threads: number | undefined;
  private readonly isTimed: boolean;
  /** Run before the next pass over the rows, until it returns. */
  private pending: (() => void) | undefined;
  private stage = "";
  private share: number | undefined;
  private started = 0;
  private reported = 0;

  constructor(private options: RunOptions) {
    const { threads, timeLimit, onProgress, signal } = options;
    this.threads = threads;
    this.isTimed = Boolean(timeLimit || onProgress || signal);
    this.restart();
  }

  /** Each call of the library has the whole time limit. */
  restart(beforeRows?: () => void): void {
    if (this.isTimed) this.started = this.reported = performance.now();
    this.pending = beforeRows;
  }

  /** A watch for a part of this call, which shares its time limit and reports the stage that this one is at. */
  ofPart(): Watch {
    const { onProgress } = this.options;
    const report = ({ seconds }: Progress): void => onProgress?.({ stage: this.stage, share: this.share, seconds });
    const part = new Watch({ ...this.options, onProgress: onProgress && report });
    part.started = this.started;
    return part;
  }

  /** What is left of the time limit, if there is one. */
  secondsLeft(): number | undefined {
    const { timeLimit } = this.options;
    return timeLimit && (timeLimit - (performance.now() - this.started) / 1000 || -1);
  }

  /** Ends the call that the signal was given to. */
  finish(): void {
    if (this.options.signal) this.options = { ...this.options, signal: undefined };
  }

  readonly poll = (): void => {
    this.pending?.();
    this.pending = undefined;
    if (this.isTimed) this.check();
  };

  enter(stage: string, share?: number): void {
    this.stage = stage;
    this.share = share;
  }

  /** The stage's result, or `undefined` if the time limit passes first. */
  attempt<T>(stage: string, run: () => T, share?: number): T | undefined {
    this.enter(stage, share);
    try {
      return withPolling(this.isTimed ? this.check : undefined, run);
    } catch (error) {
      if (error instanceof OutOfTime) return undefined;
      throw error;
    }
  }

  /** `when` completes "The time limit passed …". */
  expiry(when: string): Diagnostic {
    return { code: "not-converged", message: `The time limit of ${this.options.timeLimit} s passed ${when}.` };
  }

  private readonly check = (): void => {
    const { timeLimit = Infinity, onProgress, signal } = this.options;
    const now = performance.now();
    const seconds = (now - this.started) / 1000;
    if (onProgress && now - this.reported >= REPORT_EVERY_MS) {
      this.reported = now;
      onProgress({ stage: this.stage, share: this.share, seconds });
    }
    signal?.throwIfAborted();
    if (seconds > timeLimit) throw new OutOfTime(`The time limit of ${timeLimit} s passed`);
  };
}
