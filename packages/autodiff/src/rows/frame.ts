import { acrossOp, type Stage, stagesFor } from "../across/operator.ts";
import { positionsIn } from "../across/positions.ts";
import { type Expr, hasParameter, isAcross, isAggregate, isConstant, isVariable, variesByRow } from "../graph/expr.ts";
import { Tape } from "../graph/tape.ts";
import { perExpression } from "../graph/walk.ts";
import { type Column, copyRows } from "../kernel/column.ts";
import { RowProgram, type RunControl } from "../kernel/program.ts";
import { newColumn } from "../kernel/tasks.ts";
import { summand } from "../ops/aggregate.ts";
import { type Cells, crossedParts, findCells } from "./crossing.ts";
import type { RowSource } from "./source.ts";
import { filledColumn, giveBack, spareColumn } from "./spare-columns.ts";

/** The values of the parameters, which a program needs unless it reads data only. */
export interface ParameterValues {
  /** The value of a parameter or of an aggregate. */
  scalar(input: Expr): number;
  /** A gathered parameter's value at each position. */
  table(gathered: Expr): Float64Array;
}

export interface PassResult {
  /** Valid until any program next runs. */
  totals: Float64Array;
  stores: readonly Float64Array[];
}

const none: never[] = [];
export const tapeOf: (expr: Expr) => Tape = perExpression((expr) => new Tape([expr]));
const summing = perExpression((aggregate) => new RowProgram({ sums: [summand(aggregate)], once: true }));
const storingPrograms = perExpression(() => new Map<string, RowProgram>());
const dataStage = perExpression((node) => acrossOp(node).stage([node], true));
const programStages = new WeakMap<RowProgram, Stage[]>();

/** The passes that must come before a program's own. */
function stagesOf(program: RowProgram): Stage[] {
  if (!programStages.has(program)) programStages.set(program, stagesFor(program.columns));
  return programStages.get(program) as Stage[];
}

/** The program that keeps these expressions row by row. */
export function storing(exprs: readonly Expr[], once: boolean): RowProgram {
  const programs = storingPrograms(exprs[0]);
  const key = `${once}${exprs.map((expr) => expr.id)}`;
  const program = programs.get(key) ?? new RowProgram({ stores: exprs, once });
  programs.set(key, program);
  return program;
}

const isVarying = (column: Expr): boolean => isAcross(column) && hasParameter(column);

export function pickedRows(all: Float64Array, rows: ArrayLike<number>): Float64Array {
  const some = spareColumn(rows.length);
  for (let i = 0; i < some.length; i++) some[i] = all[rows[i]];
  return some;
}

/** A data set: a column for each row-level variable, and whatever has been computed from the data alone. */
export class Frame {
  /** Set if these rows only guide a search, so that differential equations may be solved less accurately. */
  isRough = false;
  /** Set if the rows are in a database. */
  declare readonly remote?: RowSource;
  private readonly known = new WeakMap<Expr, Float64Array>();
  private readonly scalars = new WeakMap<Expr, number>();
  private readonly crossings = new Map<Expr, Cells>();
  /** A column with a parameter in it has no entry. */
  private readonly programColumns = new WeakMap<RowProgram, (Float64Array | undefined)[]>();
  /** For rows that were picked from a frame: which, and whether they have all the rows that they read. */
  protected pickedFrom?: { frame: Frame; rows: ArrayLike<number>; isClosed: boolean };

  constructor(
    readonly rows: number,
    /** Gives a variable's column, or for one that does not vary by row, an array of its one value. */
    private readonly source: (variable: Expr) => Float64Array,
    public control: RunControl = {},
    /** For a sample, the whole: it supplies the data's aggregates, and totals are scaled up to its rows. */
    readonly whole?: Frame,
  ) {}

  /** The rows whose columns can be read: these, or a sample of those in a database. */
  get inMemory(): Frame {
    return this.remote?.inMemory ?? this;
  }

  /**
   * Some of the rows, standing in for all of them. A node that reads other rows still reads all of those, unless the
   * sample `isClosed`: whole groups, say, or the first rows of each series.
   */
  sample(rows: ArrayLike<number>, isClosed = false): Frame {
    const sample = new Frame(rows.length, (variable) => pickedRows(this.column(variable), rows), this.control, this);
    sample.pickedFrom = { frame: this, rows, isClosed };
    return sample;
  }

  /** Whether these are only some rows of the data, so that a node which reads other rows is a column of the source. */
  protected isPart(): boolean {
    return this.whole !== undefined;
  }

  /** The same rows with other values in some columns. */
  with(columns: ReadonlyMap<Expr, Float64Array>): Frame {
    const source = (variable: Expr): Float64Array =>
      columns.get(variable) ?? (variesByRow(variable) ? this.column(variable) : this.source(variable));
    return new Frame(this.rows, source, this.control, this.whole);
  }

  /** The same rows with more variables, which hold what expressions are at these values of the parameters. */
  withComputed(formulas: ReadonlyMap<Expr, Expr>, values: ParameterValues): Frame {
    const stores = formulas.size ? this.run(storing([...formulas.values()], false), values).stores : [];
    return this.with(new Map([...formulas.keys()].map((name, k) => [name, stores[k]])));
  }

  /** The values of a data-only expression, which the caller must not change. */
  column(expr: Expr): Float64Array {
    return this.known.get(expr) ?? this.columns([expr])[0];
  }

  columns(exprs: readonly Expr[]): Float64Array[] {
    const computed: Expr[] = [];
    for (const expr of exprs) {
      if (this.known.has(expr)) continue;
      if (!variesByRow(expr)) this.known.set(expr, filledColumn(this.rows, this.scalar(expr)));
      else if (isVariable(expr)) this.known.set(expr, this.cells(expr)?.column ?? this.source(expr));
      else if (isAcross(expr))
        this.known.set(expr, this.isPart() ? this.source(expr) : this.written(this.runStage(dataStage(expr))[0]));
      else computed.push(expr);
    }
    if (computed.length) {
      for (const [i, column] of this.run(storing(computed, true)).stores.entries()) this.known.set(computed[i], column);
    }
    return exprs.map((expr) => this.known.get(expr) as Float64Array);
  }

  /** The cells that occur, if the variable crosses two columns of positions. */
  cells(index: Expr): Cells | undefined {
    const parts = crossedParts(index);
    if (parts && !this.crossings.has(index)) this.crossings.set(index, findCells(this.columns(parts)));
    return this.crossings.get(index);
  }

  /** The value of an expression that has no parameter, and no column outside an aggregate. */
  scalar(expr: Expr): number {
    if (isConstant(expr)) return expr.value;
    if (this.whole) return this.whole.scalar(expr);
    let value = this.scalars.get(expr);
    if (value === undefined) {
      if (isVariable(expr)) value = this.source(expr)[0];
      else if (isAggregate(expr)) value = this.run(summing(expr)).totals[0];
      else value = tapeOf(expr).at(this)[0];
      this.scalars.set(expr, value);
    }
    return value;
  }

  /** Runs a program over the rows. `stores` can give the arrays to fill; by default they are new. */
  run(
    program: RowProgram,
    values?: ParameterValues,
    scatterLevels: readonly number[] = none,
    stores?: readonly Float64Array[],
  ): PassResult {
    const stages = stagesOf(program);
    if (!stages.length) return this.pass(program, values, scatterLevels, stores);
    const across = this.acrossColumns(stages, values);
    const result = this.pass(program, values, scatterLevels, stores, across);
    for (const column of across.values()) giveBack("table" in column ? column.table : column);
    return result;
  }

  private acrossColumns(stages: readonly Stage[], values?: ParameterValues): Map<Expr, Column> {
    const across = new Map<Expr, Column>();
    if (this.pickedFrom && !this.pickedFrom.isClosed) {
      const { frame, rows } = this.pickedFrom;
      const all = frame.acrossColumns(stages, values);
      for (const [node, column] of all) {
        const values = frame.written(column);
        across.set(node, pickedRows(values, rows));
        giveBack(values);
      }
      return across;
    }
    for (const stage of stages)
      for (const [i, column] of this.runStage(stage, values, across).entries()) across.set(stage.nodes[i], column);
    return across;
  }

  private runStage(stage: Stage, values?: ParameterValues, across?: ReadonlyMap<Expr, Column>): Column[] {
    const { program, series } = stage;
    const columns = Array.from({ length: program.storeCount }, () => spareColumn(this.rows));
    const numbers = series && variesByRow(series) ? positionsIn(this.column(series)) : undefined;
    const isStacked = !numbers || numbers.ends !== undefined;
    this.pass(program, values, series ? [numbers?.count ?? 1] : none, columns, across, isStacked);
    if (!stage.reduce) return columns;
    const reduced = stage.reduce(columns, this);
    columns.forEach(giveBack);
    return reduced;
  }

  /** The column as an array, in place of any table. */
  private written(column: Column): Float64Array {
    if (!("table" in column)) return column;
    const values = spareColumn(this.rows);
    copyRows(column, 0, this.rows, values, 0);
    giveBack(column.table);
    return values;
  }

  private pass(
    program: RowProgram,
    values: ParameterValues | undefined,
    scatterLevels: readonly number[],
    stores?: readonly Float64Array[],
    across?: ReadonlyMap<Expr, Column>,
    isStacked?: boolean,
  ): PassResult {
    let fixed = this.programColumns.get(program);
    if (!fixed) {
      this.columns(program.columns.filter((column) => !isVarying(column)));
      fixed = program.columns.map((column) => (isVarying(column) ? undefined : this.columns([column])[0]));
      this.programColumns.set(program, fixed);
    }
    const columns = across ? fixed.map((column, j) => column ?? across.get(program.columns[j])) : fixed;
    const { uniforms, gathers, storeCount } = program;
    const pass = {
      rows: this.rows,
      columns: columns as Column[],
      stores: stores ?? (storeCount ? new Array(storeCount).fill(this.rows).map(newColumn) : none),
      uniforms: uniforms.at(values ?? this),
      gatherTables: values && gathers.length ? gathers.map((gathered) => values.table(gathered)) : none,
      scatterLevels,
      isStacked,
    };
    return { totals: program.run(pass, this.control), stores: pass.stores };
  }
}
