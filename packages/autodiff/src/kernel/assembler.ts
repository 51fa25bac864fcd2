/** The binary format of WebAssembly, under the names of its specification. No mathematics lives here. */

import { countStep } from "../graph/polling.ts";
import { isAddressSpaceShort } from "./memory.ts";

export const I32 = 0x7f;
export const F64 = 0x7c;
export const V128 = 0x7b;

const SIMD = 0xfd00;

// biome-ignore format: a table reads better than a column
const opcodes = {
  end: 0x0b, br_if: 0x0d, call: 0x10, "local.get": 0x20, "local.set": 0x21, "local.tee": 0x22,
  "i32.load": 0x28, "f64.load": 0x2b, "f64.store": 0x39,
  "i32.lt_u": 0x49, "i32.add": 0x6a, "i32.sub": 0x6b, "i32.mul": 0x6c, "f64.add": 0xa0, "f64.sub": 0xa1, "f64.mul": 0xa2, "i32.trunc_f64_s": 0xaa,
  "i64.extend_i32_u": 0xad,
  "v128.load": SIMD + 0, "v128.load64_splat": SIMD + 10, "v128.store": SIMD + 11, "i8x16.shuffle": SIMD + 13,
  "f64x2.splat": SIMD + 20, "f64x2.extract_lane": SIMD + 33, "f64x2.replace_lane": SIMD + 34,
  "f64x2.eq": SIMD + 71, "f64x2.ne": SIMD + 72, "f64x2.lt": SIMD + 73, "f64x2.le": SIMD + 75,
  "v128.and": SIMD + 78, "v128.andnot": SIMD + 79, "v128.or": SIMD + 80, "v128.bitselect": SIMD + 82,
  "f64x2.floor": SIMD + 117, "f64x2.nearest": SIMD + 148,
  "i64x2.shl": SIMD + 203, "i64x2.shr_u": SIMD + 205, "i64x2.add": SIMD + 206, "i64x2.sub": SIMD + 209,
  "f64x2.abs": SIMD + 236, "f64x2.neg": SIMD + 237, "f64x2.sqrt": SIMD + 239,
  "f64x2.add": SIMD + 240, "f64x2.sub": SIMD + 241, "f64x2.mul": SIMD + 242, "f64x2.div": SIMD + 243,
  "f64x2.min": SIMD + 244, "f64x2.max": SIMD + 245, "f64x2.pmin": SIMD + 246, "f64x2.pmax": SIMD + 247,
};

export type Instruction = keyof typeof opcodes;

const opcodeOf = new Map(Object.entries(opcodes));

function pushUnsigned(bytes: number[], value: number): void {
  let rest = value;
  for (; rest > 0x7f; rest >>>= 7) bytes.push((rest & 0x7f) | 0x80);
  bytes.push(rest);
}

/** The body of a function that returns nothing. */
export class FunctionBody {
  readonly bytes: number[] = [];
  readonly locals: number[] = [];
  private readonly isWide = isAddressSpaceShort();
  /** By type, the local that holds a value while the address under it is widened. */
  private readonly spares: number[] = [];

  constructor(readonly parameters: readonly number[]) {}

  /** Declares a local, which starts at zero. */
  local(type: number): number {
    return this.parameters.length + this.locals.push(type) - 1;
  }

  localsOf(count: number, type: number): number[] {
    return Array.from({ length: count }, () => this.local(type));
  }

  op(instruction: Instruction, immediate?: number): this {
    countStep();
    const opcode = opcodeOf.get(instruction) as number;
    if (opcode >= SIMD) {
      this.bytes.push(0xfd);
      pushUnsigned(this.bytes, opcode - SIMD);
    } else this.bytes.push(opcode);
    if (immediate !== undefined) pushUnsigned(this.bytes, immediate);
    return this;
  }

  /** A load or a store at the address on the stack plus `offset`. */
  memory(instruction: Instruction, offset: number): this {
    if (this.isWide) this.widenAddress(instruction);
    pushUnsigned(this.op(instruction, 2).bytes, offset);
    return this;
  }

  private widenAddress(instruction: Instruction): void {
    if (!instruction.includes(".store")) this.op("i64.extend_i32_u");
    else {
      const type = instruction.startsWith("v128") ? V128 : instruction.startsWith("f64") ? F64 : I32;
      this.spares[type] ??= this.local(type);
      this.set(this.spares[type]).op("i64.extend_i32_u").get(this.spares[type]);
    }
  }

  /** The vector at `offset` past the address in a local. */
  load(address: number, offset: number): this {
    return this.get(address).memory("v128.load", offset);
  }

  get(local: number): this {
    return this.op("local.get", local);
  }

  set(local: number): this {
    return this.op("local.set", local);
  }

  /** `i32.const`, for a value that is not negative. */
  int(value: number): this {
    this.bytes.push(0x41);
    let rest = value;
    for (; rest > 0x3f; rest >>>= 7) this.bytes.push((rest & 0x7f) | 0x80);
    this.bytes.push(rest);
    return this;
  }

  /** Two of the four numbers in the two vectors on the stack. */
  pickLanes(...lanes: [number, number]): this {
    this.op("i8x16.shuffle");
    for (const lane of lanes) for (let byte = 0; byte < 8; byte++) this.bytes.push(8 * lane + byte);
    return this;
  }

  /** Runs `body`, adds `step` to the local `counter`, and repeats while that is below the local `limit`. */
  loop(counter: number, step: number, limit: number, body: () => void): void {
    this.bytes.push(0x03, 0x40);
    body();
    this.get(counter).int(step).op("i32.add").op("local.tee", counter);
    this.get(limit).op("i32.lt_u").op("br_if", 0).op("end");
  }
}

type Bytes = ArrayLike<number>;

function joined(parts: readonly Bytes[]): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(parts.reduce((length, part) => length + part.length, 0));
  let at = 0;
  for (const part of parts) {
    bytes.set(part, at);
    at += part.length;
  }
  return bytes;
}

function unsigned(value: number): number[] {
  const bytes: number[] = [];
  pushUnsigned(bytes, value);
  return bytes;
}

const sized = (content: Bytes): Bytes => joined([unsigned(content.length), content]);
const vector = (items: readonly Bytes[]): Bytes => joined([unsigned(items.length), joined(items)]);
const name = (text: string): number[] => [text.length, ...Array.from(text, (letter) => letter.charCodeAt(0))];
const section = (id: number, items: readonly Bytes[]): Bytes => joined([[id], sized(vector(items))]);

function codeOf({ locals, bytes }: FunctionBody): Bytes {
  const declarations = unsigned(locals.length);
  for (let i = 0; i < locals.length; i++) declarations.push(1, locals[i]);
  return sized(joined([declarations, bytes, [opcodes.end]]));
}

/**
 * A module that imports `env.memory` and the functions `env.0`, `env.1`, … of the given arities from f64 to f64,
 * and exports its last functions under `names`.
 */
export function assemble(
  importArities: readonly number[],
  functions: readonly FunctionBody[],
  names: readonly string[] = ["block"],
): Uint8Array<ArrayBuffer> {
  const signature = (takes: number[], gives: number[]): number[] => [
    0x60,
    ...unsigned(takes.length),
    ...takes,
    gives.length,
    ...gives,
  ];
  const types = [
    ...importArities.map((n) => signature(Array(n).fill(F64), [F64])),
    ...functions.map(({ parameters }) => signature([...parameters], [])),
  ];
  const imports = importArities.map((_, i) => [...name("env"), ...name(`${i}`), 0x00, ...unsigned(i)]);
  const typeIndices = functions.map((_, i) => unsigned(imports.length + i));
  const firstExport = imports.length + functions.length - names.length;
  const exports = names.map((text, i) => [...name(text), 0x00, ...unsigned(firstExport + i)]);
  return joined([
    [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0],
    section(1, types),
    section(2, [...imports, [...name("env"), ...name("memory"), 0x02, isAddressSpaceShort() ? 0x04 : 0x00, 1]]),
    section(3, typeIndices),
    section(7, exports),
    section(10, functions.map(codeOf)),
  ]);
}
