import { isShared } from "@thetahat/threads";
import type { Expr } from "../graph/expr.ts";
import { Tape } from "../graph/tape.ts";
import { rowsFrom } from "./column.ts";
import { emit, type RowPlan } from "./emit.ts";
import type { Tiling } from "./gram.ts";
import { Kernel, type Pass, totalsLength } from "./kernel.ts";
import { isBorrowed, mirrored } from "./mirror.ts";
import { mendStretches, STRETCH_ROWS } from "./stretches.ts";
import { addPartials, complete, type Job, planJob, SHARED_ROWS } from "./tasks.ts";
import { type Assignment, callNamesOf, helpers } from "./threads.ts";

export interface RunControl {
  /** At most this many threads. By default, one a core. */
  threads?: number | undefined;
  /** Called between chunks of rows. It may throw, to cancel. */
  poll?: () => void;
}

/**
 * A plan compiled to WebAssembly. It knows nothing of any one data set. Its totals hold the sums from 0, then the
 * products where `productAt` says, then from `scattersAt` each scatter's table, level by level.
 */
export class RowProgram {
  /** The data-only expressions that it reads as columns. */
  readonly columns: readonly Expr[];
  readonly gathers: readonly Expr[];
  /** Computes what is the same for every row from the parameters and aggregates. */
  readonly uniforms: Tape;
  readonly storeCount: number;
  readonly scattersAt: number;
  private readonly kernel: Kernel;
  /** Absent if a call cannot be made from another thread. */
  private readonly callNames: string[] | undefined;
  private readonly tilings: readonly Tiling[];
  /** For a scan: whether it was worth cutting into stretches when last it was. */
  private forgets = true;

  constructor(readonly plan: RowPlan) {
    const { bytes, layout, calls, columns, uniforms, gathers, tilings } = emit(plan);
    this.tilings = tilings;
    this.kernel = new Kernel(new WebAssembly.Module(bytes), layout, calls);
    this.callNames = callNamesOf(calls);
    this.columns = columns;
    this.gathers = gathers;
    this.uniforms = new Tape(uniforms);
    this.storeCount = layout.storesAt.length;
    this.scattersAt = layout.totalsCount;
  }

  productAt(gram: number, i: number, j: number): number {
    return this.tilings[gram].productAt(i, j);
  }

  /** The totals stay valid until any program next runs. */
  run(pass: Pass, { threads, poll }: RunControl): Float64Array {
    const { kernel } = this;
    poll?.();
    if (kernel.layout.direction) return this.scan(pass, { threads, poll });
    if (pass.rows < SHARED_ROWS) return kernel.run(pass, 0, pass.rows);
    return addPartials(
      this.finished(planJob(pass, totalsLength(kernel.layout, pass.scatterLevels)), { threads, poll }),
    );
  }

  /** A scan has no totals. */
  private scan(pass: Pass, control: RunControl): Float64Array {
    const { kernel } = this;
    const isWorthCutting = pass.isStacked && pass.rows >= 2 * STRETCH_ROWS && this.forgets;
    if (!isWorthCutting || !helpers(control.threads).length) kernel.scan(pass, 0, pass.rows);
    else {
      const job = this.finished(planJob(pass, 2 * (1 + kernel.layout.scatterWidths[0]), STRETCH_ROWS), control);
      this.forgets = 2 * mendStretches(kernel, job) < job.tasks;
    }
    return new Float64Array(0);
  }

  private finished(job: Job, { threads, poll }: RunControl): Job {
    this.share(job, threads);
    return complete(this.kernel, job, poll);
  }

  /** Sends a long pass to the other threads, if they can read it. They work from the last rows, and this one from the first. */
  private share(job: Job, threads?: number): void {
    const { kernel, callNames } = this;
    const { pass } = job;
    const unshared = pass.columns.filter((column): column is Float64Array => !("table" in column || isShared(column)));
    if (!callNames || !unshared.every(isBorrowed) || !pass.stores.every(isShared)) return;
    const workers = helpers(threads);
    if (!workers.length) return;
    // The rows that this thread is sure to reach first need no copy.
    const from = unshared.length ? Math.floor((0.9 * pass.rows) / (workers.length + 1)) : 0;
    const copies = mirrored(unshared, from);
    const columns = pass.columns.map((column) => copies.get(column as Float64Array) ?? rowsFrom(column, from));
    const tail = { ...pass, rows: pass.rows - from, columns, stores: pass.stores.map((store) => store.subarray(from)) };
    const { module, layout } = kernel;
    const assignment: Assignment = { module, layout, callNames, job: { ...job, pass: tail, from } };
    for (const worker of workers) worker.postMessage(assignment);
  }
}
