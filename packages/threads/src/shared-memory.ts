export const canShareMemory: boolean = typeof SharedArrayBuffer !== "undefined";

const ballast = new WeakMap<ArrayBufferLike, ArrayBuffer>();

/**
 * V8 does not count shared memory when it decides to collect garbage, so a loop of fits would fill the machine. This
 * ties a shared buffer to an ordinary one of its size, which is counted, and takes no memory since it is never touched.
 */
export function counted<Shared extends ArrayBufferLike>(buffer: Shared): Shared {
  ballast.set(buffer, new ArrayBuffer(buffer.byteLength));
  return buffer;
}

/** Memory that other threads can read and write, where there is any such, and ordinary memory elsewhere. */
export const sharedBuffer = (bytes: number): ArrayBufferLike =>
  canShareMemory ? counted(new SharedArrayBuffer(bytes)) : new ArrayBuffer(bytes);

export const isShared = ({ buffer }: ArrayBufferView): boolean => canShareMemory && buffer instanceof SharedArrayBuffer;
