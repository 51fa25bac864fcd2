import { InputError } from "@thetahat/parser";
import { gatheredProduct, stretchProduct } from "./products.ts";
import type { Pattern } from "./sparse/pattern.ts";
import { zeros } from "./zeros.ts";

/** A gigabyte. A fit holds several such matrices at once. */
const MAX_ENTRIES = 2 ** 27;

export const hasRoomFor = (entries: number): boolean => entries <= MAX_ENTRIES;

/** Gives back a count of Hessian entries, unless there are too many to hold. */
export function requireRoom(entries: number): number {
  if (hasRoomFor(entries)) return entries;
  throw new InputError({
    code: "model",
    reason: `the model has too many parameters: their Hessian would take ${Math.ceil(entries / MAX_ENTRIES)} GB`,
    hint: "thousands of levels need a model in which each row reads only its own; merge the rare ones, or make a factor `random`",
  });
}

/**
 * A symmetric matrix whose first `lead` rows and columns form a diagonal block, as the levels of one factor do in a
 * Hessian. `data` holds that diagonal and then each later row in full, of which only the lower triangle is used.
 * With a `pattern`, as for several large factors, its rows too have only their diagonal at the start of `data`, and their
 * other `entries` come last. With neither it is an ordinary dense matrix, and it becomes one when an entry is set that has no place.
 */
export class SymmetricMatrix {
  data: Float64Array;
  private firstDense: number;

  constructor(
    readonly size: number,
    public lead: number = 0,
    public pattern?: Pattern,
  ) {
    if (pattern) this.lead = pattern.lead;
    this.firstDense = pattern ? pattern.size : lead;
    this.data = zeros(requireRoom(this.rowAt(size) + (pattern ? pattern.rows.length : 0)));
  }

  static from(rows: readonly ArrayLike<number>[]): SymmetricMatrix {
    const matrix = new SymmetricMatrix(rows.length);
    rows.forEach((row, i) => {
      for (let j = 0; j <= i; j++) matrix.add(i, j, row[j]);
    });
    return matrix;
  }

  /** Where a dense row starts. */
  rowAt(i: number): number {
    return this.firstDense + (i - this.firstDense) * this.size;
  }

  /** Those that the pattern numbers. */
  get entries(): Float64Array {
    return this.data.subarray(this.rowAt(this.size));
  }

  diagonal(i: number): number {
    return this.data[i < this.firstDense ? i : this.rowAt(i) + i];
  }

  get(i: number, j: number): number {
    if (i < j) return this.get(j, i);
    if (i >= this.firstDense) return this.data[this.rowAt(i) + j];
    if (i === j) return this.data[i];
    const entry = this.pattern ? this.pattern.entryAt(j, i) : -1;
    return entry < 0 ? 0 : this.data[this.rowAt(this.size) + entry];
  }

  /** Adds to the one entry that stands for both (i, j) and (j, i). */
  add(i: number, j: number, value: number): void {
    const row = Math.max(i, j);
    if (row >= this.firstDense) this.data[this.rowAt(row) + (i + j - row)] += value;
    else if (i === j) this.data[i] += value;
    else if (value !== 0) {
      const entry = this.pattern ? this.pattern.entryAt(i + j - row, row) : -1;
      if (entry < 0) this.densify().add(i, j, value);
      else this.data[this.rowAt(this.size) + entry] += value;
    }
  }

  /** Adds scale · other. */
  addMatrix(other: SymmetricMatrix, scale: number): this {
    const [{ data }, added] = [this, other.data];
    if (other.lead === this.lead && other.pattern === this.pattern)
      for (let i = 0; i < data.length; i++) data[i] += scale * added[i];
    else
      other.forEach((i, j, value) => {
        this.add(i, j, scale * value);
      });
    return this;
  }

  /** Adds scale · (a bᵀ + b aᵀ). */
  addOuter(a: ArrayLike<number>, b: ArrayLike<number>, scale: number): this {
    const used: number[] = [];
    for (let j = 0; j < this.size; j++) if (b[j] !== 0) used.push(j);
    for (let i = 0; i < this.size; i++) {
      if (a[i] !== 0) for (const j of used) this.add(i, j, (i === j ? 2 : 1) * scale * a[i] * b[j]);
    }
    return this;
  }

  /** Visits the stored entries of the lower triangle. */
  forEach(visit: (i: number, j: number, value: number) => void): void {
    const { size, firstDense, data, pattern } = this;
    for (let i = 0; i < firstDense; i++) visit(i, i, data[i]);
    for (let j = 0, at = this.rowAt(size); pattern && j < firstDense; j++)
      for (let k = pattern.starts[j]; k < pattern.starts[j + 1]; k++) visit(pattern.rows[k], j, data[at + k]);
    for (let i = firstDense; i < size; i++) for (let j = 0, at = this.rowAt(i); j <= i; j++) visit(i, j, data[at + j]);
  }

  /** The product with a vector. Where the vector is 0, that column counts for nothing, even if it is not finite. */
  times(x: ArrayLike<number>): Float64Array {
    const { size, firstDense, data, pattern } = this;
    const y = new Float64Array(size);
    for (let i = 0; i < firstDense; i++) if (x[i] !== 0) y[i] = data[i] * x[i];
    for (let j = 0, at = this.rowAt(size); pattern && j < firstDense; j++) {
      const { starts, rows } = pattern;
      const xj = x[j];
      let sum = 0;
      for (let k = starts[j], end = starts[j + 1]; k < end; k++) {
        const i = rows[k];
        if (x[i] !== 0) sum += data[at + k] * x[i];
        if (xj !== 0) y[i] += data[at + k] * xj;
      }
      y[j] += sum;
    }
    for (let i = firstDense; i < size; i++) {
      const at = this.rowAt(i);
      const xi = x[i];
      let sum = 0;
      for (let j = 0; j <= i; j++) if (x[j] !== 0) sum += data[at + j] * x[j];
      if (xi !== 0) for (let j = 0; j < i; j++) y[j] += data[at + j] * xi;
      y[i] += sum;
    }
    return y;
  }

  /** xᵀ A x, for a matrix that is finite. */
  form(x: Float64Array): number {
    const { size, firstDense, data, entries, pattern } = this;
    let sum = 0;
    for (let i = 0; i < size; i++) {
      const others =
        i >= firstDense
          ? stretchProduct(data, this.rowAt(i), x, 0, i)
          : pattern
            ? gatheredProduct(entries, pattern.rows, pattern.starts[i], pattern.starts[i + 1], x)
            : 0;
      sum += x[i] * (2 * others + this.diagonal(i) * x[i]);
    }
    return sum;
  }

  /** sign · D A D for the diagonal matrix D. A zero in D clears its row and column, even if they are not finite. */
  scaled(d: ArrayLike<number>, sign = 1): SymmetricMatrix {
    const { size, lead, firstDense, data, pattern } = this;
    const result = new SymmetricMatrix(size, lead, pattern);
    const into = result.data;
    for (let i = 0; i < size; i++) {
      const own = sign * d[i];
      if (own === 0) continue;
      if (i >= firstDense) {
        for (let j = 0, at = this.rowAt(i); j <= i; j++) if (d[j] !== 0) into[at + j] = own * data[at + j] * d[j];
        continue;
      }
      into[i] = own * data[i] * d[i];
      if (!pattern) continue;
      const { starts, rows } = pattern;
      for (let k = starts[i], end = starts[i + 1], at = this.rowAt(size); k < end; k++)
        if (d[rows[k]] !== 0) into[at + k] = own * data[at + k] * d[rows[k]];
    }
    return result;
  }

  clone(): SymmetricMatrix {
    const copy = new SymmetricMatrix(this.size, this.lead, this.pattern);
    copy.data.set(this.data);
    return copy;
  }

  toArrays(): number[][] {
    return Array.from({ length: this.size }, (_, i) => Array.from({ length: this.size }, (_, j) => this.get(i, j)));
  }

  private densify(): this {
    return Object.assign(this, new SymmetricMatrix(this.size).addMatrix(this, 1));
  }
}

/** The inner product. Where `a` is 0, `b` counts for nothing, even if it is not finite. */
export function dot(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) if (a[i] !== 0) sum += a[i] * b[i];
  return sum;
}
