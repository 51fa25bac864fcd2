/** V8 keeps a typed array of up to this many numbers on its own heap, and calls malloc for any longer one. */
const ON_HEAP = 8;
const LONGEST_POOLED = 512;
const SLAB_BYTES = 32_768;

let slab = new ArrayBuffer(0);
let used = 0;

/** A new array of zeros. Short ones are cut from a common buffer, since allocation is much of the cost of a small fit. */
export function zeros(length: number): Float64Array {
  if (length <= ON_HEAP || length > LONGEST_POOLED) return new Float64Array(length);
  if (used + 8 * length > slab.byteLength) {
    slab = new ArrayBuffer(SLAB_BYTES);
    used = 0;
  }
  used += 8 * length;
  return new Float64Array(slab, used - 8 * length, length);
}

/** Several of one length, from one allocation. */
export function zeroVectors(count: number, length: number): Float64Array[] {
  const [all, vectors] = [zeros(count * length), [] as Float64Array[]];
  for (let i = 0; i < count; i++) vectors.push(all.subarray(i * length, (i + 1) * length));
  return vectors;
}

export function unitVector(size: number, position: number): Float64Array {
  const unit = new Float64Array(size);
  unit[position] = 1;
  return unit;
}
