import { type Diagnostic, isFailure } from "../base/diagnostic.ts";
import type { Reference } from "./reference.ts";

/** Where r* has only one of the limits, each is named. */
type RootMethod = "rstar" | "modified-profile" | "profile";

/** How a row's limits were made. docs/intervals.md says what each means. */
export type MethodLabel =
  | "none"
  | "delta"
  | "delta-log"
  | "delta-logit"
  | "delta-loglog"
  | "t"
  | "chi-squared"
  | "profile"
  | "profile-robust"
  | "profile-normal"
  | "profile-support"
  | "profile-mid-p"
  | "profile-adjusted"
  | "mid-p"
  | "rstar"
  | "modified-profile"
  | "marginal"
  | "satterthwaite"
  | "satterthwaite-profile"
  | "mean-square"
  | "sandwich-t"
  | "sandwich-score"
  | "credal"
  | `${RootMethod}/${RootMethod}`;

/** What a method says about one quantity. A limit that it cannot give is `null`. */
export interface Limits {
  lower: number | null;
  upper: number | null;
  method: MethodLabel;
  /** Set if the limits rest on another standard error than the fit's covariance gives. */
  se?: number | null;
  /** The values between the limits that the interval leaves out. */
  gaps?: [number, number][];
  /** Set if only this limit was asked for. The other is then the end of the range. */
  side?: "lower" | "upper";
  /** Set if the limits come from Student's t, or from χ². */
  df?: number;
  /** The value that `p` tests, against the alternative that `side` implies. */
  null?: number;
  p?: number | null;
  diagnostics?: Diagnostic[];
  /** The statistic that the limits invert, at a value of g. It is positive below the estimate, and NaN where it has no value. */
  statisticAt?: (value: number) => number;
  /** Set if that statistic keeps its distribution at an end of the range. */
  testsBoundary?: true;
  /** That statistic's distribution, if it is not the request's. */
  reference?: Reference;
  /** From r*: the profile's signed root, for a value that r* does not reach. */
  profileRootAt?: (value: number) => number;
  /** Set if the limits may pass the ends of the quantity's range. */
  ignoresRange?: true;
}

/** Whether a method found both limits, in order. */
export const isWhole = (limits: Limits | undefined): limits is Limits & { lower: number; upper: number } =>
  (limits?.lower ?? Number.NaN) <= (limits?.upper ?? Number.NaN) && !limits?.diagnostics?.some(isFailure);

/** Whether an interval holds a value; `undefined` if a limit is missing. */
export function holds(
  { lower, upper, gaps }: Pick<Limits, "lower" | "upper" | "gaps">,
  value: number,
): boolean | undefined {
  if (lower === null || upper === null) return undefined;
  return lower <= value && value <= upper && !gaps?.some(([from, to]) => from < value && value < to);
}

/** JSON has no infinite number, so one is written as text. */
export const jsonNumber = (x: unknown): unknown => (x === Infinity || x === -Infinity ? String(x) : x);

/** One row of a result. What has no value is `null`. */
export class Estimate {
  readonly lower: number | null;
  readonly upper: number | null;
  readonly method: MethodLabel;
  declare readonly gaps?: [number, number][];
  declare readonly side?: "lower" | "upper";
  declare readonly df?: number;
  declare readonly null?: number;
  declare readonly p?: number | null;
  /** Why it has no answer, or an unusual one. */
  declare readonly diagnostics?: Diagnostic[];

  constructor(
    readonly name: string,
    readonly estimate: number | null,
    readonly se: number | null,
    { lower, upper, method, gaps, side, df, null: tested, p, diagnostics }: Limits,
  ) {
    this.lower = lower;
    this.upper = upper;
    this.method = method;
    if (gaps?.length) this.gaps = gaps;
    if (side) this.side = side;
    if (df !== undefined) this.df = df;
    if (tested !== undefined) [this.null, this.p] = [tested, p];
    if (diagnostics?.length) this.diagnostics = diagnostics;
  }

  toJSON(): Record<string, unknown> {
    const { name, estimate, se, ...rest } = this;
    return Object.fromEntries(
      Object.entries({ name, estimate, se, ...rest }).map(([key, value]) => [key, jsonNumber(value)]),
    );
  }
}

/** A row that has lost its class, between threads or in a file. The bundler would rename a class that names itself. */
export const asEstimate = (row: Omit<Estimate, "toJSON">): Estimate =>
  new Estimate(row.name, row.estimate, row.se, row);
