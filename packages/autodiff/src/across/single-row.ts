/** One row's value of an expression that reads other rows, as an ordinary function of its parameters. */
import { derivative } from "../graph/derivative.ts";
import { apply, type Expr, hasParameter, isZero, type Op, variable, ZERO } from "../graph/expr.ts";
import { type Interval, reals } from "../graph/interval.ts";
import { inputsOf, replacing } from "../graph/walk.ts";
import { RowProgram } from "../kernel/program.ts";
import { newColumn } from "../kernel/tasks.ts";
import { mul, sumOf } from "../ops/arithmetic.ts";
import type { Frame } from "../rows/frame.ts";
import { acrossNodesOf } from "./operator.ts";
import { isState } from "./recursion.ts";

/** The column that numbers the series of a state or a solution, or the groups of a sum. */
export const groupsOf = (node: Expr): Expr => node.args[isState(node) || node.op?.isChained ? 0 : 1];

/** The derivatives of one order, which share a pass. */
interface Batch {
  exprs: Expr[];
  program?: RowProgram;
  last?: { args: readonly number[]; values: number[] };
}

export class SingleRow {
  /** The parameters, gathered parameters and aggregates that it is a function of. */
  readonly inputs: Expr[];
  private readonly formals: Expr[];
  private readonly across: Expr[];
  private readonly op: Op;
  /** By the inputs that they are derivatives in, in rising order. */
  private readonly ops = new Map<string, Op | undefined>();
  private readonly batches: Batch[] = [];
  private part?: { row: number; at: number; frame: Frame; stores: Float64Array[] };

  /** `expr` is as it is to be evaluated, and `range` holds its values. */
  constructor(
    expr: Expr,
    private readonly frame: Frame,
    private readonly range: Interval,
  ) {
    this.inputs = inputsOf([expr]).filter(hasParameter);
    this.formals = this.inputs.map((input) => variable(input.name, input.range));
    this.across = acrossNodesOf([expr]);
    this.op = this.opFor(replacing(expr, this.inputs, this.formals), []) as Op;
  }

  /** `args` take the place of `inputs`: for a gathered parameter, that row's level. */
  at(row: number, args: readonly Expr[]): Expr {
    return apply(this.op, row, ...args);
  }

  /** `undefined` for a derivative that is 0. */
  private opFor(expr: Expr, path: readonly number[]): Op | undefined {
    if (isZero(expr)) return undefined;
    this.batches[path.length] ??= { exprs: [] };
    const batch = this.batches[path.length];
    const place = batch.exprs.push(expr) - 1;
    batch.program = batch.last = undefined;
    const slope = (j: number, args: readonly Expr[]): Expr => {
      const longer = [...path, j].sort((a, b) => a - b);
      if (!this.ops.has(longer.join()))
        this.ops.set(longer.join(), this.opFor(derivative(expr, this.formals[j]), longer));
      const op = this.ops.get(longer.join());
      return op ? apply(op, ...args) : ZERO;
    };
    return {
      name: "row",
      domain: [reals, ...this.formals.map(() => reals)],
      evaluate: (...args) => this.values(batch, args)[place],
      derivative: ({ args }, d) =>
        sumOf(args.slice(1).map((arg, j) => (isZero(d(arg)) ? ZERO : mul(slope(j, args), d(arg))))),
      range: () => (path.length ? reals : this.range),
    };
  }

  /** The rows that a row reads: those of its group, and in a series only the earlier ones. */
  private rowsReadBy(row: number): number[] {
    const [groups, other] = new Set(this.across.map(groupsOf));
    const own = this.frame.column(other ? ZERO : groups);
    const end = this.across.every(isState) ? row + 1 : own.length;
    const rows: number[] = [];
    for (let at = 0; at < end; at++) if (own[at] === own[row]) rows.push(at);
    return rows;
  }

  private values(batch: Batch, args: readonly number[]): number[] {
    if (batch.last?.args.every((x, i) => x === args[i])) return batch.last.values;
    const [row] = args;
    if (this.part?.row !== row) {
      const rows = this.rowsReadBy(row);
      this.part = { row, at: rows.indexOf(row), frame: this.frame.sample(rows, true), stores: [] };
    }
    const { at, frame, stores } = this.part;
    while (stores.length < batch.exprs.length) stores.push(newColumn(frame.rows));
    const scalar = (input: Expr): number =>
      hasParameter(input) ? args[1 + this.formals.indexOf(input)] : frame.scalar(input);
    batch.program ??= new RowProgram({ stores: [...batch.exprs] });
    const filled = stores.slice(0, batch.exprs.length);
    frame.run(batch.program, { scalar, table: () => new Float64Array(0) }, undefined, filled);
    batch.last = { args, values: filled.map((column) => column[at]) };
    return batch.last.values;
  }
}
