import { type Estimate, holds, jsonNumber } from "../intervals/estimate.ts";
import type { MethodName } from "../intervals/options.ts";

/** One method's record for one quantity. What no sample measures is `null`. */
export interface CoverageRow {
  name: string;
  method: MethodName;
  truth: number;
  /** The share of the intervals that hold the truth, among the samples that gave one. */
  coverage: number | null;
  /** Its Monte Carlo standard error. */
  se: number | null;
  /** The shares of those intervals that lie wholly below the truth, and wholly above it. */
  below: number | null;
  above: number | null;
  /** The median distance between their limits. */
  width: number | null;
  /** The share of all samples that gave no interval. */
  noInterval: number | null;
  /** The share of all samples in which `auto` or `rstar` gave a profile interval. Those count in the coverage. */
  fellBack: number | null;
}

export class Tally {
  private readonly counts = { samples: 0, held: 0, below: 0, above: 0, fellBack: 0 };
  private readonly widths: number[] = [];

  constructor(
    private readonly name: string,
    private readonly method: MethodName,
    readonly truth: number,
  ) {}

  /** For an angle, `truth` is on the branch of the row's limits. */
  add(row: Estimate | undefined, truth: number): void {
    const { counts, method } = this;
    counts.samples++;
    if (!row || row.lower === null || row.upper === null) return;
    this.widths.push(row.upper - row.lower);
    counts.held += Number(holds(row, truth));
    counts.below += +(row.upper < truth);
    counts.above += +(row.lower > truth);
    counts.fellBack += +(method !== "profile" && row.method.startsWith("profile"));
  }

  row(): CoverageRow {
    const { name, method, truth, counts } = this;
    const given = this.widths.length;
    const share = (count: number, of: number): number | null => (of ? count / of : null);
    const coverage = share(counts.held, given);
    const row = {
      name,
      method,
      truth,
      coverage,
      se: coverage && Math.sqrt((coverage * (1 - coverage)) / given),
      below: share(counts.below, given),
      above: share(counts.above, given),
      width: Float64Array.from(this.widths).sort()[given >> 1] ?? null,
      noInterval: share(counts.samples - given, counts.samples),
      fellBack: share(counts.fellBack, counts.samples),
    };
    return Object.defineProperty(row, "toJSON", { value: () => ({ ...row, width: jsonNumber(row.width) }) });
  }
}
