import { apply, type Expr, type Op, type Operand } from "../graph/expr.ts";
import { reals } from "../graph/interval.ts";
import { addOp, divOp, mulOp, negOp, sqrtOp, squareOp, subOp } from "../ops/arithmetic.ts";
import { absOp, floorOp, maxOp, minOp, roundOp } from "../ops/logic.ts";
import { piecewiseConstant } from "../ops/shapes.ts";
import type { Instruction } from "./assembler.ts";

export interface MachineCode {
  instruction: Instruction;
  /** The number of bits, for a shift. */
  shift?: number;
}

/** The operations that are one vector instruction. */
export const machineCode: Map<Op, MachineCode> = new Map([
  [addOp, { instruction: "f64x2.add" }],
  [subOp, { instruction: "f64x2.sub" }],
  [squareOp, { instruction: "f64x2.mul" }],
  [mulOp, { instruction: "f64x2.mul" }],
  [divOp, { instruction: "f64x2.div" }],
  [negOp, { instruction: "f64x2.neg" }],
  [absOp, { instruction: "f64x2.abs" }],
  [sqrtOp, { instruction: "f64x2.sqrt" }],
  [floorOp, { instruction: "f64x2.floor" }],
  [roundOp, { instruction: "f64x2.nearest" }],
  [minOp, { instruction: "f64x2.min" }],
  [maxOp, { instruction: "f64x2.max" }],
]);

type Builder = ((...args: Operand[]) => Expr) & { op: Op };

function machine(instruction: Instruction, shift?: number): Builder {
  const op: Op = {
    name: instruction,
    role: "machine",
    domain: [],
    evaluate: () => Number.NaN,
    derivative: piecewiseConstant,
    range: () => reals,
  };
  machineCode.set(op, { instruction, shift });
  return Object.assign((...args: Operand[]) => apply(op, ...args), { op });
}

// A mask has every bit set where its comparison holds, and none elsewhere.
export const maskEq: Builder = machine("f64x2.eq");
export const maskNe: Builder = machine("f64x2.ne");
export const maskLt: Builder = machine("f64x2.lt");
export const maskLe: Builder = machine("f64x2.le");
export const bitAnd: Builder = machine("v128.and");
export const bitAndNot: Builder = machine("v128.andnot");
export const bitOr: Builder = machine("v128.or");
/** select(yes, no, mask) */
export const select: Builder = machine("v128.bitselect");
export const addBits: Builder = machine("i64x2.add");
export const subBits: Builder = machine("i64x2.sub");
export const toExponentField: Builder = machine("i64x2.shl", 52);
export const fromExponentField: Builder = machine("i64x2.shr_u", 52);
export const halveBits: Builder = machine("i64x2.shr_u", 1);
/** atMost(x, limit) and atLeast(x, limit) are one instruction each, and keep a NaN in x. */
export const atMost: Builder = machine("f64x2.pmin");
export const atLeast: Builder = machine("f64x2.pmax");
