/** Dense matrices in the kernels' memory, and their product. */
import { lazy } from "../../graph/walk.ts";
import { assemble, F64, FunctionBody, I32, V128 } from "../../kernel/assembler.ts";
import { instantiate } from "../../kernel/kernel.ts";
import { memoryOf } from "../../kernel/memory.ts";

/** The ends of every range of rows or columns are multiples of this. */
export const TILE = 4;
/** So many rows of the right factor, and so many entries of each, stay in the second cache while the left one passes. */
const BLOCK = { rows: 32, length: 512 };

export const padded = (count: number): number => TILE * Math.ceil(count / TILE);

/** Entry (i, j) is at `at + i · stride + j`. A triangular one is 0 on the other side of its diagonal. */
export interface Placed {
  at: number;
  stride: number;
  shape?: "lower" | "upper";
}

export type Range = readonly [from: number, to: number];

/** Zeroed room for matrices of so many rows and columns. It lasts until any kernel next runs, or the next call. */
export function workspace(...sizes: Range[]): { heap: Float64Array; matrices: Placed[] } {
  let length = 0;
  const matrices = sizes.map(([rows, columns]): Placed => {
    // Rows that are a power of two apart would compete for the same lines of the cache.
    const stride = padded(columns) | TILE;
    length += padded(rows) * stride;
    return { at: length - padded(rows) * stride, stride };
  });
  return { heap: new Float64Array(memoryOf(8 * length).buffer, 0, length).fill(0), matrices };
}

/**
 * Four rows of A against each pair of rows of B. Eight sums, three operands and a product fit the vector registers. It takes
 * the address and the stride of A, B and C, the bytes in an inner product, where the first row of C ends, and the scale.
 */
function tilesFunction(): FunctionBody {
  const f = new FunctionBody([I32, I32, I32, I32, I32, I32, I32, I32, F64]);
  const [a, aStride, b, bStride, c, cStride, bytes, cEnd, scale] = f.parameters.keys();
  const [k, address] = f.localsOf(2, I32);
  const [zero, left, ...right] = f.localsOf(4, V128);
  const sums = Array.from({ length: TILE }, () => f.localsOf(2, V128));
  const moveTo = (first: number, stride: number, row: number): void => {
    (row ? f.get(address).get(stride) : f.get(first).get(k)).op("i32.add").set(address);
  };
  f.loop(c, 16, cEnd, () => {
    for (const sum of sums.flat()) f.get(zero).set(sum);
    f.int(0).set(k);
    f.loop(k, 16, bytes, () => {
      for (const [j, vector] of right.entries()) {
        moveTo(b, bStride, j);
        f.load(address, 0).set(vector);
      }
      for (const [i, pair] of sums.entries()) {
        moveTo(a, aStride, i);
        f.load(address, 0).set(left);
        for (const [j, sum] of pair.entries())
          f.get(sum).get(left).get(right[j]).op("f64x2.mul").op("f64x2.add").set(sum);
      }
    });
    f.int(0).set(k);
    for (const [i, [x, y]] of sums.entries()) {
      moveTo(c, cStride, i);
      f.get(address).load(address, 0);
      f.get(x).get(y).pickLanes(0, 2).get(x).get(y).pickLanes(1, 3).op("f64x2.add");
      f.get(scale).op("f64x2.splat").op("f64x2.mul").op("f64x2.add").memory("v128.store", 0);
    }
    f.get(b).get(bStride).op("i32.add").get(bStride).op("i32.add").set(b);
  });
  return f;
}

const compiled = lazy(
  () => instantiate(new WebAssembly.Module(assemble([], [tilesFunction()])), []).block as (...args: number[]) => void,
);

const addressOf = ({ at, stride }: Placed, row: number, column: number): number => 8 * (at + row * stride + column);

/**
 * C += scale · A Bᵀ over some rows and columns of C, and some columns of A and B. The zeros of a triangular factor are
 * skipped. Of a lower triangular C, the tiles on the diagonal are written whole.
 */
export function addProduct(
  [c, a, b]: readonly [Placed, Placed, Placed],
  scale: number,
  [top, bottom]: Range,
  [first, last]: Range,
  [from, to]: Range,
): void {
  const tiles = compiled();
  for (let start = from; start < to; start += BLOCK.length) {
    for (let j = first; j < last; j += BLOCK.rows) {
      for (let i = top; i < bottom; i += TILE) {
        const right = Math.min(last, j + BLOCK.rows, c.shape === "lower" ? i + TILE : last);
        const lo = Math.max(start, a.shape === "upper" ? i : 0, b.shape === "upper" ? j : 0);
        const hi = Math.min(
          to,
          start + BLOCK.length,
          a.shape === "lower" ? i + TILE : to,
          b.shape === "lower" ? right : to,
        );
        if (right <= j || hi <= lo) continue;
        tiles(
          addressOf(a, i, lo),
          8 * a.stride,
          addressOf(b, j, lo),
          8 * b.stride,
          addressOf(c, i, j),
          8 * c.stride,
          8 * (hi - lo),
          addressOf(c, i, right),
          scale,
        );
      }
    }
  }
}

/** Each of the left vectors times each of the right ones, over their first `length` entries, as a matrix by rows. */
export function crossProducts(
  left: readonly Float64Array[],
  right: readonly Float64Array[],
  length: number,
): Float64Array {
  const width = Math.min(length, BLOCK.length);
  const { heap, matrices } = workspace([left.length, right.length], [left.length, width], [right.length, width]);
  const [c, a, b] = matrices;
  const place = (vectors: readonly Float64Array[], { at, stride }: Placed, start: number, count: number): void => {
    for (let i = 0; i < vectors.length; i++) {
      heap.set(vectors[i].subarray(start, start + count), at + i * stride);
      if (count % TILE) heap.fill(0, at + i * stride + count, at + i * stride + padded(count));
    }
  };
  for (let start = 0; start < length; start += width) {
    const count = Math.min(width, length - start);
    place(left, a, start, count);
    if (right !== left) place(right, b, start, count);
    addProduct(
      right === left ? [{ ...c, shape: "lower" }, a, a] : [c, a, b],
      1,
      [0, padded(left.length)],
      [0, padded(right.length)],
      [0, padded(count)],
    );
  }
  const products = new Float64Array(left.length * right.length);
  for (let i = 0; i < left.length; i++)
    for (let j = 0; j < right.length; j++)
      products[i * right.length + j] = heap[c.at + (right === left && j > i ? j * c.stride + i : i * c.stride + j)];
  return products;
}
