/** The instructions of one loop over a block of rows. */
import { type Expr, type Op, variesByRow } from "../graph/expr.ts";
import { squareOp } from "../ops/arithmetic.ts";
import { type FunctionBody, I32, V128 } from "./assembler.ts";
import { BYTES, type Direction } from "./layout.ts";
import type { Step } from "./loops.ts";
import { machineCode } from "./machine-ops.ts";
import { accumulateLanes, entryAddress, kernelFunction } from "./reductions.ts";

export interface Addresses {
  vector: (node: Expr) => number | undefined;
  uniform: (node: Expr) => number;
  gatherTable: (node: Expr) => number;
  totalsAt: number;
  calls: readonly Op[];
}

/** How many of a loop's fixed numbers are loaded before it starts. More would not find registers. */
const HELD_UNIFORMS = 12;

/** Writes the steps of a loop that takes two rows at a time, or one that fills both lanes. */
export class StepWriter {
  readonly f: FunctionBody = kernelFunction();
  /** The row's offset in a vector, in bytes. */
  readonly row: number = this.f.local(I32);
  private readonly localOf = new Map<Expr, number>();

  constructor(
    steps: readonly Step[],
    private readonly at: Omit<Addresses, "totalsAt">,
    private readonly rows: 1 | 2,
  ) {
    const fixed = new Set(steps.flatMap(({ node }) => node.args).filter((arg) => !variesByRow(arg)));
    for (const node of [...fixed].slice(0, HELD_UNIFORMS)) this.push(node).set(this.newLocal(node));
  }

  push(node: Expr): FunctionBody {
    const { f, at } = this;
    const local = this.localOf.get(node);
    if (local !== undefined) return f.get(local);
    if (!variesByRow(node)) return f.int(0).memory("v128.load", at.uniform(node));
    f.get(this.row).memory(this.rows === 2 ? "v128.load" : "v128.load64_splat", at.vector(node) as number);
    return f.op("local.tee", this.newLocal(node));
  }

  /** Takes the node's value from the stack, and stores it if a later loop or the caller reads it. */
  keep(node: Expr): void {
    const { f } = this;
    const [local, vector] = [this.newLocal(node), this.at.vector(node)];
    f.set(local);
    if (vector === undefined) return;
    f.get(this.row).get(local);
    if (this.rows === 2) f.memory("v128.store", vector);
    else f.op("f64x2.extract_lane", 0).memory("f64.store", vector);
  }

  compute(node: Expr): void {
    const { f, at } = this;
    const { op, index, args } = node;
    const code = op && machineCode.get(op);
    if (!variesByRow(node)) this.push(node);
    else if (index) {
      this.laneByLane((lane) => {
        entryAddress(f, at.gatherTable(node), this.row, (at.vector(index) as number) + 8 * lane, 8);
        f.memory("f64.load", 0);
      });
    } else if (code) {
      for (const arg of op === squareOp ? [args[0], args[0]] : args) this.push(arg);
      if (code.shift) f.int(code.shift);
      f.op(code.instruction);
    } else {
      this.laneByLane((lane) => {
        for (const arg of args) this.push(arg).op("f64x2.extract_lane", lane);
        f.op("call", at.calls.indexOf(op as Op));
      });
    }
    this.keep(node);
  }

  private newLocal(node: Expr): number {
    const local = this.f.local(V128);
    this.localOf.set(node, local);
    return local;
  }

  private laneByLane(scalar: (lane: number) => void): void {
    scalar(0);
    this.f.op("f64x2.splat");
    if (this.rows === 1) return;
    scalar(1);
    this.f.op("f64x2.replace_lane", 1);
  }
}

export function loopFunction(steps: readonly Step[], at: Addresses): FunctionBody {
  const writer = new StepWriter(steps, at, 2);
  const { f } = writer;
  const totals: { sum: number; lanes: number }[] = [];
  f.loop(writer.row, 16, BYTES, () => {
    for (const { node, sum } of steps) {
      if (sum === undefined) writer.compute(node);
      else {
        const lanes = f.local(V128);
        writer.push(node).get(lanes).op("f64x2.add").set(lanes);
        totals.push({ sum, lanes });
      }
    }
  });
  const zero = f.local(I32);
  for (const { sum, lanes } of totals) accumulateLanes(f, zero, at.totalsAt + 8 * sum, lanes);
  return f;
}

/** The rows one by one. Each series keeps its states in a table, so that the rows of different series may alternate. */
export function scanFunction(
  steps: readonly Step[],
  at: Addresses,
  { states, direction }: { states: readonly Expr[]; direction: Direction },
  { tableAt, seriesAt }: { tableAt: number; seriesAt: number },
): FunctionBody {
  const writer = new StepWriter(steps, at, 1);
  const { f, row } = writer;
  const [done, entry] = f.localsOf(2, I32);
  f.loop(done, 8, BYTES, () => {
    if (direction > 0) f.get(done).set(row);
    else f.get(BYTES).get(done).op("i32.sub").int(8).op("i32.sub").set(row);
    entryAddress(f, tableAt, row, seriesAt, 8 * states.length);
    f.set(entry);
    for (const [k, state] of states.entries()) {
      f.get(entry).memory("v128.load64_splat", 8 * k);
      writer.keep(state);
    }
    for (const { node, sum } of steps.slice(states.length)) {
      if (sum === undefined) writer.compute(node);
      else {
        f.get(entry);
        writer
          .push(node)
          .op("f64x2.extract_lane", 0)
          .memory("f64.store", 8 * sum);
      }
    }
  });
  return f;
}
