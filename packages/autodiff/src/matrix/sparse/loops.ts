/** The loops over sparse columns v that take nearly all the time, in WebAssembly. */
import { lazy } from "../../graph/walk.ts";
import { assemble, F64, FunctionBody, I32, V128 } from "../../kernel/assembler.ts";
import { instantiate } from "../../kernel/kernel.ts";
import { memoryOf } from "../../kernel/memory.ts";

/** Columns that are not empty. Each has a pair of `spans`, the ends of its stretch of `rows` and `values`. */
export interface SparseColumns {
  spans: Int32Array;
  rows: Int32Array;
  values: Float64Array;
}

/** How many vectors a product can take together. Their entries alternate. */
const WIDTHS = [2, 4, 6, 8];

/** The least that holds so many, if any does. */
export const widthFor = (count: number): number => WIDTHS.find((width) => width >= count) ?? WIDTHS[WIDTHS.length - 1];

// Every function takes the ends of the spans and the addresses of the rows and the values, and then two numbers of its own.
const [SPAN, SPANS_END, ROWS, VALUES, FIRST, SECOND] = [0, 1, 2, 3, 4, 5];

/** Writes loops over a span's entries. `entry` is the address of one's row, and `value` that of its value. */
class SpanWriter {
  readonly f = new FunctionBody(Array(6).fill(I32));

  /** Puts on the stack the address of the item at one end of the span, in an array whose items have so many bytes. */
  address(end: 0 | 1, array: number, bytes: number): FunctionBody {
    return this.f
      .get(SPAN)
      .memory("i32.load", 4 * end)
      .int(bytes)
      .op("i32.mul")
      .get(array)
      .op("i32.add");
  }

  /** From the span's first entry up to the address in `limit`, or else to its last. */
  overEntries(body: (entry: number, value: number) => void, limit?: number): void {
    const { f } = this;
    const [entry, value, end] = f.localsOf(3, I32);
    this.address(0, ROWS, 4).set(entry);
    this.address(0, VALUES, 8).set(value);
    if (limit === undefined) this.address(1, ROWS, 4).set(end);
    f.loop(entry, 4, limit ?? end, () => {
      body(entry, value);
      f.get(value).int(8).op("i32.add").set(value);
    });
  }
}

/** Y −= Σ v vᵀ X, given the addresses of X and Y. If `isWeighted`, the first is that of each column's own weights, in place of vᵀ X. */
function productFunction(width: number, isWeighted: boolean): FunctionBody {
  const writer = new SpanWriter();
  const { f } = writer;
  const [address, [zero, factor], sums] = [f.local(I32), f.localsOf(2, V128), f.localsOf(width / 2, V128)];
  const along = (vectors: number, use: (sum: number, offset: number) => void): void =>
    writer.overEntries((entry, value) => {
      f.get(entry)
        .memory("i32.load", 0)
        .int(8 * width)
        .op("i32.mul")
        .get(vectors)
        .op("i32.add")
        .set(address);
      f.get(value).memory("v128.load64_splat", 0).set(factor);
      for (const [k, sum] of sums.entries()) use(sum, 16 * k);
    });
  f.loop(SPAN, 8, SPANS_END, () => {
    for (const [k, sum] of sums.entries()) (isWeighted ? f.load(FIRST, 16 * k) : f.get(zero)).set(sum);
    if (isWeighted)
      f.get(FIRST)
        .int(8 * width)
        .op("i32.add")
        .set(FIRST);
    else
      along(FIRST, (sum, offset) =>
        f.load(address, offset).get(factor).op("f64x2.mul").get(sum).op("f64x2.add").set(sum),
      );
    along(SECOND, (sum, offset) => {
      f.get(address).load(address, offset).get(sum).get(factor).op("f64x2.mul").op("f64x2.sub");
      f.memory("v128.store", offset);
    });
  });
  return f;
}

/** S −= Σ v vᵀ on and below the diagonal, given the address of S and the bytes in a row of it. */
function outerFunction(): FunctionBody {
  const writer = new SpanWriter();
  const { f } = writer;
  const [[row, address, limit], factor] = [f.localsOf(3, I32), f.local(F64)];
  f.loop(SPAN, 8, SPANS_END, () =>
    writer.overEntries((outer, outerValue) => {
      f.get(outer).memory("i32.load", 0).get(SECOND).op("i32.mul").get(FIRST).op("i32.add").set(row);
      f.get(outerValue).memory("f64.load", 0).set(factor);
      f.get(outer).int(4).op("i32.add").set(limit);
      writer.overEntries((entry, value) => {
        f.get(entry).memory("i32.load", 0).int(8).op("i32.mul").get(row).op("i32.add").op("local.tee", address);
        f.get(address).memory("f64.load", 0).get(value).memory("f64.load", 0).get(factor).op("f64.mul").op("f64.sub");
        f.memory("f64.store", 0);
      }, limit);
    }),
  );
  return f;
}

type Loop = (...args: number[]) => void;

const compiled = (write: () => FunctionBody): (() => Loop) =>
  lazy(() => instantiate(new WebAssembly.Module(assemble([], [write()])), []).block as Loop);

const outerLoop = compiled(outerFunction);
const [productLoops, weightedLoops] = [false, true].map((isWeighted) =>
  WIDTHS.map((width) => compiled(() => productFunction(width, isWeighted))),
);

/** The columns in the kernels' memory, after `length` zeros. They last until any other kernel runs. */
export class PlacedColumns {
  readonly heap: Float64Array;
  private readonly addresses: [number, number, number, number];

  constructor({ spans, rows, values }: SparseColumns, length: number) {
    const valuesAt = 8 * length;
    const rowsAt = valuesAt + values.byteLength;
    const spansAt = rowsAt + rows.byteLength;
    const { buffer } = memoryOf(spansAt + spans.byteLength);
    new Float64Array(buffer, valuesAt, values.length).set(values);
    new Int32Array(buffer, rowsAt, rows.length).set(rows);
    new Int32Array(buffer, spansAt, spans.length).set(spans);
    this.heap = new Float64Array(buffer, 0, length).fill(0);
    this.addresses = [spansAt, spansAt + spans.byteLength, rowsAt, valuesAt];
  }

  /** Y −= Σ v vᵀ X, where each is `width` vectors at a place in the heap. */
  subtractProduct(width: number, xAt: number, yAt: number): void {
    this.call(productLoops[WIDTHS.indexOf(width)], 8 * xAt, 8 * yAt);
  }

  /** Y −= Σ v wᵀ, where each column's `width` weights w lie together. */
  subtractWeighted(width: number, weightsAt: number, yAt: number): void {
    this.call(weightedLoops[WIDTHS.indexOf(width)], 8 * weightsAt, 8 * yAt);
  }

  /** S −= Σ v vᵀ, where S is a lower triangle at the start of the heap. */
  subtractOuter(stride: number): void {
    this.call(outerLoop, 0, 8 * stride);
  }

  private call(loop: () => Loop, first: number, second: number): void {
    const { addresses } = this;
    if (addresses[0] < addresses[1]) loop()(...addresses, first, second);
  }
}
