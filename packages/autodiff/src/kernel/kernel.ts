import type { Op } from "../graph/expr.ts";
import { type Column, copyRows } from "./column.ts";
import type { Layout } from "./layout.ts";

/** What one pass over the rows reads and writes. It is plain data, so it can be sent to a worker thread. */
export interface Pass {
  rows: number;
  columns: readonly Column[];
  stores: readonly Float64Array[];
  uniforms: Float64Array;
  gatherTables: readonly Float64Array[];
  /** How many levels each scatter has. */
  scatterLevels: readonly number[];
}

const PAGE = 65536;

// One scratch memory a thread, into which each block of rows is copied. The copy doubles as the fetch into the
// cache, and leaves the data in ordinary arrays: no 4 GB limit, and nothing to free.
let memory: WebAssembly.Memory | undefined;
let bytes: Uint8Array;
let ints: Int32Array;
let heap: Float64Array = new Float64Array(0);

function reserve(size: number): WebAssembly.Memory {
  memory ??= new WebAssembly.Memory({ initial: 8 });
  if (size > heap.byteLength) {
    const shortfall = size - memory.buffer.byteLength;
    if (shortfall > 0) memory.grow(Math.ceil(shortfall / PAGE));
    bytes = new Uint8Array(memory.buffer);
    ints = new Int32Array(memory.buffer);
    heap = new Float64Array(memory.buffer);
  }
  return memory;
}

export function totalsLength({ totalsCount, scatterWidths }: Layout, scatterLevels: readonly number[]): number {
  let length = totalsCount;
  for (let i = 0; i < scatterWidths.length; i++) length += scatterWidths[i] * scatterLevels[i];
  return length;
}

/** A compiled module, ready to run on this thread. */
export class Kernel {
  private readonly block: (bytes: number, weight: number) => void;

  constructor(
    readonly module: WebAssembly.Module,
    readonly layout: Layout,
    calls: readonly Op[],
  ) {
    const env = { ...Object.fromEntries(calls.map((op, i) => [i, op.evaluate])), memory: reserve(PAGE) };
    this.block = new WebAssembly.Instance(module, { env }).exports.block as Kernel["block"];
  }

  /** The totals over some of the rows. They stay valid until any kernel next runs on this thread. */
  run(pass: Pass, from: number, to: number): Float64Array {
    const { blockRows, columnsAt, storesAt } = this.layout;
    const { columns, stores } = pass;
    const totals = this.prepare(pass);
    for (let start = from; start < to; start += blockRows) {
      const count = Math.min(blockRows, to - start);
      const even = count & ~1;
      for (let j = 0; j < columns.length; j++) copyRows(columns[j], start, count, heap, columnsAt[j] >> 3);
      if (even) this.block(8 * even, 1);
      for (let j = 0; j < stores.length; j++)
        stores[j].set(heap.subarray(storesAt[j] >> 3, (storesAt[j] >> 3) + even), start);
      if (even < count) this.runOddRow(pass, start + even, even);
    }
    return totals;
  }

  /** All the rows of a scan, in its direction. A block of odd length repeats its last row in the spare lane. */
  scan(pass: Pass): Float64Array {
    const { blockRows, columnsAt, storesAt, direction } = this.layout;
    const { rows, columns, stores } = pass;
    const lastStates = this.prepare(pass);
    for (let done = 0; done < rows; done += blockRows) {
      const count = Math.min(blockRows, rows - done);
      const start = direction === 1 ? done : rows - done - count;
      for (let j = 0; j < columns.length; j++) {
        const at = columnsAt[j] >> 3;
        copyRows(columns[j], start, count, heap, at);
        heap[at + count] = heap[at + count - 1];
      }
      this.block(8 * count, 1);
      for (let j = 0; j < stores.length; j++)
        stores[j].set(heap.subarray(storesAt[j] >> 3, (storesAt[j] >> 3) + count), start);
    }
    return lastStates;
  }

  /** A row left over fills both lanes, and counts half in each. */
  private runOddRow({ columns, stores }: Pass, row: number, inBlock: number): void {
    const { columnsAt, storesAt } = this.layout;
    for (let j = 0; j < columns.length; j++)
      heap.fill(heap[(columnsAt[j] >> 3) + inBlock], columnsAt[j] >> 3, (columnsAt[j] >> 3) + 2);
    this.block(16, 0.5);
    for (let j = 0; j < stores.length; j++) stores[j][row] = heap[storesAt[j] >> 3];
  }

  private prepare({ uniforms, gatherTables, scatterLevels }: Pass): Float64Array {
    const { image, uniformsAt, tablesAt, totalsAt, totalsCount, scatterWidths } = this.layout;
    const totalsEnd = totalsAt + 8 * totalsLength(this.layout, scatterLevels);
    let end = totalsEnd;
    for (let i = 0; i < gatherTables.length; i++) end += gatherTables[i].byteLength;
    reserve(end);
    bytes.set(image);
    for (let i = 0, at = uniformsAt >> 3; i < uniforms.length; i++, at += 2) {
      heap[at] = uniforms[i];
      heap[at + 1] = uniforms[i];
    }
    let table = tablesAt >> 2;
    let at = totalsAt + 8 * totalsCount;
    for (let i = 0; i < scatterWidths.length; i++) {
      ints[table++] = at;
      at += 8 * scatterWidths[i] * scatterLevels[i];
    }
    for (let i = 0; i < gatherTables.length; i++) {
      ints[table++] = at;
      heap.set(gatherTables[i], at >> 3);
      at += gatherTables[i].byteLength;
    }
    return heap.subarray(totalsAt >> 3, totalsEnd >> 3).fill(0);
  }
}
