import { addOp, divOp, mulOp, subOp } from "../ops/arithmetic.ts";
import { type Expr, isConstant, isRowInput, type Op } from "./expr.ts";
import { postOrder } from "./walk.ts";

const inlined: readonly Op[] = [addOp, subOp, mulOp, divOp];
const UNARY = inlined.length;
const BINARY = UNARY + 1;
const GENERAL = UNARY + 2;

/** Plain evaluation of expressions, one number at a time. */
export class Tape {
  /** What `run` needs values for, in order. */
  readonly inputs: readonly Expr[];
  private readonly slots: Float64Array;
  /** Four entries a step: its kind, its slot, and the slots of its first two arguments. */
  private readonly code: Int32Array;
  private readonly steps: { evaluate: Op["evaluate"]; args: number[] }[] = [];
  private readonly outputSlots: Int32Array;
  private readonly outputs: Float64Array;

  constructor(outputs: readonly Expr[], inputs?: readonly Expr[]) {
    const given = new Set(inputs);
    const nodes = postOrder(outputs, (node) => isRowInput(node) || given.has(node));
    this.inputs = inputs ?? nodes.filter(isRowInput);
    this.slots = new Float64Array(this.inputs.length + nodes.length);
    const slotOf = new Map<Expr, number>(this.inputs.map((input, i) => [input, i]));
    const find = (node: Expr): number => slotOf.get(node) as number;
    const code: number[] = [];
    nodes.forEach((node, i) => {
      if (slotOf.has(node)) return;
      const slot = this.inputs.length + i;
      slotOf.set(node, slot);
      if (isConstant(node)) this.slots[slot] = node.value;
      else if (!node.op || isRowInput(node)) throw new Error(`no value is given for ${node.name || node.op?.name}`);
      else {
        const args = node.args.map(find);
        const byArity = args.length === 1 ? UNARY : args.length === 2 ? BINARY : GENERAL;
        code.push(inlined.includes(node.op) ? inlined.indexOf(node.op) : byArity, slot, args[0], args[1] ?? 0);
        this.steps.push({ evaluate: node.op.evaluate, args });
      }
    });
    this.code = Int32Array.from(code);
    this.outputSlots = Int32Array.from(outputs, find);
    this.outputs = new Float64Array(outputs.length);
  }

  /** The array that it returns is overwritten by the next run. */
  run(values: ArrayLike<number>): Float64Array {
    for (let i = 0; i < this.inputs.length; i++) this.slots[i] = values[i];
    return this.execute();
  }

  /** The same, with each input's value asked for. */
  at(source: { scalar(input: Expr): number }): Float64Array {
    const { slots, inputs } = this;
    for (let i = 0; i < inputs.length; i++) slots[i] = source.scalar(inputs[i]);
    return this.execute();
  }

  private execute(): Float64Array {
    const { slots, code, steps, outputs, outputSlots } = this;
    for (let at = 0; at < code.length; at += 4) {
      const kind = code[at];
      const a = slots[code[at + 2]];
      const b = slots[code[at + 3]];
      let result: number;
      if (kind === 0) result = a + b;
      else if (kind === 1) result = a - b;
      else if (kind === 2) result = a * b;
      else if (kind === 3) result = a / b;
      else {
        const { evaluate, args } = steps[at >> 2];
        if (kind === UNARY) result = evaluate(a);
        else if (kind === BINARY) result = evaluate(a, b);
        else result = evaluate(...args.map((slot) => slots[slot]));
      }
      slots[code[at + 1]] = result;
    }
    for (let i = 0; i < outputs.length; i++) outputs[i] = slots[outputSlots[i]];
    return outputs;
  }
}
