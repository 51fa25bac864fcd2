import { copyNumbers } from "@thetahat/threads";
import type { Op } from "../graph/expr.ts";
import { type Column, copyRows } from "./column.ts";
import type { Layout } from "./layout.ts";
import { memoryOf } from "./memory.ts";

/** What one pass over the rows reads and writes. It is plain data, so it can be sent to a worker thread. */
export interface Pass {
  rows: number;
  columns: readonly Column[];
  stores: readonly Float64Array[];
  uniforms: Float64Array;
  gatherTables: readonly Float64Array[];
  /** How many levels each scatter has. */
  scatterLevels: readonly number[];
  /** For a scan: whether the rows of each series lie together. */
  isStacked?: boolean;
}

/** A state that shrinks by 0.96 a row is forgotten, to the last bit, in this many. */
const EARLY_ROWS = 1024;

// One scratch memory a thread, into which each block of rows is copied. The copy doubles as the fetch into the
// cache, and leaves the data in ordinary arrays: no 4 GB limit, and nothing to free.
let bytes: Uint8Array;
let ints: Int32Array;
let heap: Float64Array = new Float64Array(0);

function reserve(size: number): void {
  if (size <= 8 * heap.length) return;
  const { buffer } = memoryOf(size);
  bytes = new Uint8Array(buffer);
  ints = new Int32Array(buffer);
  heap = new Float64Array(buffer);
}

export function totalsLength({ totalsCount, scatterWidths }: Layout, scatterLevels: readonly number[]): number {
  let length = totalsCount;
  for (let i = 0; i < scatterWidths.length; i++) length += scatterWidths[i] * scatterLevels[i];
  return length;
}

/** A module's exports, with this thread's memory and the operations that it calls. */
export function instantiate(module: WebAssembly.Module, calls: readonly Op[]): Record<string, Kernel["block"]> {
  const env = { ...Object.fromEntries(calls.map((op, i) => [i, op.evaluate])), memory: memoryOf(0) };
  return new WebAssembly.Instance(module, { env }).exports as Record<string, Kernel["block"]>;
}

/** A compiled module, ready to run on this thread. */
export class Kernel {
  private readonly block: (bytes: number, weight: number) => void;
  /** The last pass's totals, and the heap that they are a part of. */
  private totals: Float64Array = heap;
  private totalsIn: Float64Array | undefined;

  constructor(
    readonly module: WebAssembly.Module,
    readonly layout: Layout,
    calls: readonly Op[],
  ) {
    this.block = instantiate(module, calls).block;
  }

  /** The totals over some of the rows. They stay valid until any kernel next runs on this thread. */
  run(pass: Pass, from: number, to: number): Float64Array {
    if (this.layout.direction) return this.stretch(pass, from, to);
    const { blockRows, columnsAt, storesAt } = this.layout;
    const { columns, stores } = pass;
    const totals = this.prepare(pass);
    for (let start = from; start < to; start += blockRows) {
      const count = Math.min(blockRows, to - start);
      const even = count & ~1;
      for (let j = 0; j < columns.length; j++) copyRows(columns[j], start, count, heap, columnsAt[j] >> 3);
      if (even) this.block(8 * even, 1);
      for (let j = 0; j < stores.length; j++) copyNumbers(heap, storesAt[j] >> 3, even, stores[j], start);
      if (even < count) this.runOddRow(pass, start + even, even);
    }
    return totals;
  }

  /**
   * Some rows of a scan, in its direction. It gives a checkpoint: the last row's series, and that one's states.
   * A block of odd length repeats its last row in the spare lane.
   */
  scan(pass: Pass, from: number, to: number, checkpoint?: Float64Array): Float64Array {
    const { blockRows, columnsAt, storesAt, direction, seriesAt = 0, scatterWidths } = this.layout;
    const { columns, stores } = pass;
    const [width] = scatterWidths;
    const states = this.prepare(pass);
    let series = checkpoint?.[0] ?? Number.NaN;
    if (checkpoint && series >= 0) states.set(checkpoint.subarray(1), series * width);
    for (let done = 0; done < to - from; done += blockRows) {
      const count = Math.min(blockRows, to - from - done);
      const start = direction === 1 ? from + done : to - done - count;
      for (let j = 0; j < columns.length; j++) {
        const at = columnsAt[j] >> 3;
        copyRows(columns[j], start, count, heap, at);
        heap[at + count] = heap[at + count - 1];
      }
      this.block(8 * count, 1);
      for (let j = 0; j < stores.length; j++) copyNumbers(heap, storesAt[j] >> 3, count, stores[j], start);
      series = heap[(seriesAt >> 3) + (direction === 1 ? count - 1 : 0)];
    }
    return Float64Array.from({ length: 1 + width }, (_, k) => (k ? states[series * width + k - 1] : series));
  }

  /** The same, begun early in place of a checkpoint. It gives that which the early rows lead to, and then the last. */
  private stretch(pass: Pass, from: number, to: number): Float64Array {
    const isForward = this.layout.direction === 1;
    const [first, last] = isForward
      ? [Math.max(0, from - EARLY_ROWS), from]
      : [to, Math.min(pass.rows, to + EARLY_ROWS)];
    const before = this.scan({ ...pass, stores: [] }, first, last);
    return Float64Array.of(...before, ...this.scan(pass, from, to, before));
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
    if (this.totalsIn !== heap || 8 * this.totals.length !== totalsEnd - totalsAt) {
      this.totals = heap.subarray(totalsAt >> 3, totalsEnd >> 3);
      this.totalsIn = heap;
    }
    return this.totals.fill(0);
  }
}
