import { node } from "./start.ts";

export const canShareMemory: boolean = typeof SharedArrayBuffer !== "undefined";

const NodeBuffer = node?.("node:buffer").Buffer;
const ballast = new WeakMap<ArrayBufferLike, object>();

/**
 * V8 does not count shared memory when it decides to collect garbage, so a loop of fits would fill the machine. This
 * ties a shared buffer to an ordinary one of its size, which is counted, and takes no memory since it is never touched.
 */
export function counted<Shared extends ArrayBufferLike>(buffer: Shared): Shared {
  // An ArrayBuffer is cleared, which touches it if its memory has been used before.
  ballast.set(buffer, NodeBuffer?.allocUnsafeSlow(buffer.byteLength) ?? new ArrayBuffer(buffer.byteLength));
  return buffer;
}

/** Memory that other threads can read and write, where there is any such, and ordinary memory elsewhere. */
export const sharedBuffer = (bytes: number): ArrayBufferLike =>
  canShareMemory ? counted(new SharedArrayBuffer(bytes)) : new ArrayBuffer(bytes);

export const isShared = ({ buffer }: ArrayBufferView): boolean => canShareMemory && buffer instanceof SharedArrayBuffer;

/** From here on, the quicker copy outweighs the cost of calling it. */
const LONG_COPY = 512;

/** Copies `count` numbers. `set` moves shared memory a word at a time, where Node's `fill` is one `memcpy` and twice as quick. */
export function copyNumbers(from: Float64Array, start: number, count: number, into: Float64Array, at: number): void {
  if (count < LONG_COPY || !NodeBuffer)
    into.set(count === from.length ? from : from.subarray(start, start + count), at);
  else
    NodeBuffer.from(into.buffer, into.byteOffset + 8 * at, 8 * count).fill(
      new Uint8Array(from.buffer, from.byteOffset + 8 * start, 8 * count),
    );
}
