/** The rows of a database, as the `RowSource` of a frame. */
import {
  type Cells,
  crossedParts,
  type Expr,
  Frame,
  hasParameter,
  isConstant,
  lazy,
  type ParameterValues,
  type PassResult,
  positionsIn,
  type RowGroups,
  RowProgram,
  type RowSource,
} from "@thetahat/autodiff";
import { cached, Dataset, sourceOf } from "@thetahat/inference";
import { type Crossing, crossingOf } from "./crossings.ts";
import { groupsOf } from "./groups.ts";
import { refuseRemote } from "./needs.ts";
import { sortedValues } from "./order.ts";
import type { Cells as Fetched } from "./relation.ts";
import { Sample } from "./sample.ts";
import type { Scanner } from "./scanner.ts";
import type { Term } from "./select.ts";
import { exprsOf, streamed, summed, type Totals } from "./totals.ts";
import { countsLevels, weightedSample } from "./weighted-sample.ts";
import { type Computed, NoSqlForm, Writer, withAll } from "./writer.ts";

type Reduce = (program: RowProgram, values: ParameterValues, scatterLevels: readonly number[]) => Float64Array;

const refuseColumns = (): never => refuseRemote({ why: "this model or method reads them one by one" });

/** It gives totals and summaries of the data, and no column. */
class RemoteFrame extends Frame {
  constructor(
    override readonly remote: RemoteRows,
    private readonly reduce: Reduce,
    /** For one group's rows: the whole, whose summaries they use. */
    private readonly summaries?: Frame,
  ) {
    super(
      remote.scanner.rows || remote.weights.length,
      (variable) => sourceOf(variable).read(remote.data),
      remote.control,
    );
  }

  override columns(): never {
    return refuseColumns();
  }

  override sample(): never {
    return refuseColumns();
  }

  override with(): never {
    return refuseColumns();
  }

  override withComputed(formulas: ReadonlyMap<Expr, Expr>, values: ParameterValues): Frame {
    return this.remote.with({ formulas, values }).frame;
  }

  override cells(index: Expr): Cells | undefined {
    return this.remote.cells(index);
  }

  override scalar(expr: Expr): number {
    return this.summaries ? this.summaries.scalar(expr) : super.scalar(expr);
  }

  override run(program: RowProgram, values?: ParameterValues, scatterLevels: readonly number[] = []): PassResult {
    if (program.storeCount) refuseColumns();
    this.control.poll?.();
    return { totals: this.reduce(program, values ?? this.remote.summaries, scatterLevels), stores: [] };
  }
}

export class RemoteRows implements RowSource {
  readonly frame: Frame;
  readonly summaries: ParameterValues = { scalar: (input) => this.frame.scalar(input), table: refuseColumns };
  private readonly sampled = lazy(() => withAll(this.computed, this.lookedUp.data.frame));

  constructor(
    readonly data: Dataset,
    readonly lookedUp: Sample,
    readonly weights: Float64Array,
    readonly scanner: Scanner,
    /** The totals of data-only expressions that a scan has given. */
    readonly known: Map<Expr, number>,
    private readonly computed: readonly Computed[] = [],
    private readonly crossings = new Map<Expr, Crossing>(),
  ) {
    this.frame = new RemoteFrame(this, (...pass) => this.reduce(...pass));
  }

  get control(): Frame["control"] {
    return this.lookedUp.data.frame.control;
  }

  get inMemory(): Frame {
    return this.sampled();
  }

  sample(count: number): Frame {
    return weightedSample(this.inMemory, this.weights, count);
  }

  sorted(...question: Parameters<RowSource["sorted"]>): ReturnType<RowSource["sorted"]> {
    return sortedValues(this, ...question);
  }

  groups(column: string, counted: Expr): RowGroups {
    return groupsOf(this, this.lookedUp.field(column), counted);
  }

  with(more: Computed): RemoteRows {
    return new RemoteRows(
      this.data,
      this.lookedUp,
      this.weights,
      this.scanner,
      new Map(),
      [...this.computed, more],
      this.crossings,
    );
  }

  /** A frame of some of the rows, which `reduce` sums over. */
  part(reduce: Reduce): Frame {
    return new RemoteFrame(this, reduce, this.frame);
  }

  writer(): Writer {
    return new Writer(this.lookedUp, this.summaries, this.computed);
  }

  readonly cells = (index: Expr): Crossing | undefined => {
    const parts = crossedParts(index);
    return parts && cached(this.crossings, index, () => crossingOf(this, parts));
  };

  /** One scan. `by` writes the key of the groups that get totals of their own. */
  scan([program, values, scatterLevels]: Parameters<Reduce>, by?: (writer: Writer) => Term): Totals {
    const passFor = (writer: Writer) => ({
      program,
      values,
      scatterLevels,
      positionsOf: this.positionsOf,
      cellsOf: this.cells,
      by: by?.(writer),
    });
    try {
      const writer = this.writer();
      return summed(passFor(writer), this.scanner, writer);
    } catch (error) {
      if (!(error instanceof NoSqlForm)) throw error;
      const writer = this.writer();
      return streamed(passFor(writer), this.scanner, writer, this.computed, this.frame);
    }
  }

  /** The totals of data-only expressions. Those not yet known share a scan. */
  sums(exprs: readonly Expr[]): number[] {
    const learn = (sums: Expr[], run: (program: RowProgram) => Float64Array): void => {
      const totals = sums.length ? run(new RowProgram({ sums, once: true })) : [];
      for (const [at, sum] of sums.entries()) this.known.set(sum, totals[at]);
    };
    const { rows } = this.scanner;
    // Each scan counts the rows.
    for (const expr of rows ? exprs : []) if (isConstant(expr)) this.known.set(expr, expr.value * rows);
    const wanted = [...new Set(exprs)].filter((expr) => !this.known.has(expr));
    learn(
      wanted.filter((expr) => countsLevels([expr])),
      (program) => this.inMemory.run(program).totals,
    );
    learn(
      wanted.filter((expr) => !countsLevels([expr])),
      (program) => this.scan([program, this.summaries, []]).get(null) as Float64Array,
    );
    return exprs.map((expr) => this.known.get(expr) as number);
  }

  readonly positionsOf = (index: Expr): number => positionsIn(this.inMemory.column(index)).count;

  private reduce(...pass: Parameters<Reduce>): Float64Array {
    const [program] = pass;
    const exprs = exprsOf(program);
    if (exprs.length === program.plan.sums?.length && !exprs.some(hasParameter))
      return Float64Array.from(this.sums(exprs));
    return countsLevels(exprs) ? this.inMemory.run(...pass).totals : (this.scan(pass).get(null) as Float64Array);
  }
}

/** A model's view of all the rows. Its labels and its columns are those of the sample, which `local` is bound to. */
export class RemoteData extends Dataset {
  readonly rows: RemoteRows;

  constructor(
    private readonly local: Dataset,
    cells: Fetched,
    weights: Float64Array,
    scanner: Scanner,
    known: Map<Expr, number>,
  ) {
    const { model, columns, frame } = local;
    super(model, columns, frame.control);
    this.rows = new RemoteRows(this, new Sample(scanner.relation, cells, local), weights, scanner, known);
    this.frame = this.rows.frame;
    local.frame = new Frame(columns.rows, (variable) => sourceOf(variable).read(local), frame.control, this.frame);
  }

  override labels(factor: Expr): ReturnType<Dataset["labels"]> {
    return this.local.labels(factor);
  }
}
