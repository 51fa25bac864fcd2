/** Assignments to variables in memory, compiled to WebAssembly. Each variable is a slot of two lanes. */
import { type Expr, isConstant, isVariable, type Op } from "../graph/expr.ts";
import { postOrder } from "../graph/walk.ts";
import { assemble, F64, FunctionBody, I32, V128 } from "./assembler.ts";
import { BYTES } from "./layout.ts";
import { lower } from "./lower.ts";
import { machineCode } from "./machine-ops.ts";
import { StepWriter } from "./row-loop.ts";

/** The bytes of a slot. */
export const SLOT = 16;

/** All the values are worked out before any variable changes. Every variable must vary by row and have a parameter. */
export type Assignments = readonly (readonly [target: Expr, value: Expr])[];

/** A function of the module, and what it is called with. */
export interface Call {
  routine: number;
  count: number;
}

export interface Routines {
  bytes: Uint8Array<ArrayBuffer>;
  /** The operations that have no vector form, in the order of the module's imports. */
  calls: Op[];
  /** Each constant's slot and value, which must be written before anything runs. */
  constants: [number, number][];
  slots: number;
}

export class RoutineWriter {
  private slots = 0;
  private readonly slotOf = new Map<Expr, number>();
  private readonly constants = new Map<number, number>();
  private readonly calls: Op[] = [];
  private readonly bodies: (() => FunctionBody)[] = [];

  /** The first of `count` new slots. */
  allocate(count: number): number {
    this.slots += count;
    return this.slots - count;
  }

  /** A variable's slot. It gets a new one unless it is given one now, or has one. */
  place(variable: Expr, slot?: number): number {
    const own = slot ?? this.slotOf.get(variable) ?? this.allocate(1);
    this.slotOf.set(variable, own);
    return own;
  }

  /** Makes the assignments a number of times, each with the results of the time before. */
  repeated(assignments: Assignments): (times: number) => Call {
    const routine = this.add(assignments, undefined);
    return (count) => ({ routine, count });
  }

  /** Makes the assignments for each of `length` slots in turn, counted from the slots of the `arrays`. */
  elementwise(assignments: Assignments, arrays: readonly Expr[], length: number): Call {
    return { routine: this.add(assignments, arrays), count: SLOT * length };
  }

  /** A module that exports each procedure, a list of calls, under its name. */
  finish(procedures: Record<string, readonly Call[]>): Routines {
    const routines = this.bodies.map((write) => write());
    const exported = Object.values(procedures).map((steps) => {
      const f = new FunctionBody([]);
      const weight = f.local(F64);
      for (const { routine, count } of steps)
        f.int(count)
          .get(weight)
          .op("call", this.calls.length + routine);
      return f;
    });
    const arities = this.calls.map((op) => op.domain.length);
    return {
      bytes: assemble(arities, [...routines, ...exported], Object.keys(procedures)),
      calls: this.calls,
      constants: [...this.constants].map(([value, slot]) => [slot, value]),
      slots: this.slots,
    };
  }

  private constantSlot({ value }: Expr): number {
    if (!this.constants.has(value)) this.constants.set(value, this.allocate(1));
    return this.constants.get(value) as number;
  }

  private add(assignments: Assignments, arrays: readonly Expr[] | undefined): number {
    const targets = assignments.map(([target]) => target);
    const { roots } = lower(
      assignments.map(([, value]) => value),
      false,
    );
    const nodes = postOrder(roots).filter((node) => !isConstant(node));
    for (const { op } of nodes) if (op && !machineCode.has(op) && !this.calls.includes(op)) this.calls.push(op);
    const addresses = new Map([...nodes.filter(isVariable), ...targets].map((node) => [node, SLOT * this.place(node)]));
    const moving = new Set(arrays ?? targets);
    for (const node of nodes) if (node.args.some((arg) => moving.has(arg))) moving.add(node);

    const write = (): FunctionBody => {
      const at = {
        vector: (node: Expr) => addresses.get(node),
        uniform: (node: Expr) => SLOT * this.constantSlot(node),
        gatherTable: () => 0,
        calls: this.calls,
      };
      const writer = new StepWriter([], at, 2);
      const { f, row } = writer;
      const [done, spare] = [new Set<Expr>(), f.local(V128)];
      const ready = (node: Expr): void => {
        if (done.has(node) || isConstant(node)) return;
        done.add(node);
        if (node.op) writer.compute(node);
        else writer.push(node).set(spare);
      };
      for (const node of nodes) if (!moving.has(node)) ready(node);
      const isRead = new Set(nodes);
      f.loop(arrays ? row : f.local(I32), arrays ? SLOT : 1, BYTES, () => {
        for (const [i, target] of targets.entries()) {
          postOrder([roots[i]], (node) => done.has(node)).forEach(ready);
          // A later value may still need the old one.
          if (isRead.has(target)) ready(target);
          f.get(row);
          writer.push(roots[i]).memory("v128.store", addresses.get(target) as number);
        }
      });
      return f;
    };
    return this.bodies.push(write) - 1;
  }
}
