/**
 * The factor of a matrix with a pattern. Its blocks are eliminated first, with no fill. What is left of two crossed factors
 * fills in entirely, so it is factorised as a dense matrix or solved by conjugate gradients, whichever costs less.
 */
import { DenseCholesky } from "../dense-cholesky.ts";
import { type CholeskyOptions, type Factor, isStrongPivot } from "../factor.ts";
import { gatheredProduct, stretchProduct } from "../products.ts";
import { dot, hasRoomFor, type SymmetricMatrix } from "../symmetric-matrix.ts";
import { IterativeFactor, type IterativeOptions } from "./iterative-factor.ts";
import { widthFor } from "./loops.ts";
import type { Pattern } from "./pattern.ts";
import { SchurComplement } from "./schur-complement.ts";

/** The dense kernel does this many multiplications in the time that a sparse loop does one. */
const DENSE_SPEED = 6;
/** About the products that conjugate gradients take for each batch of vectors, where the levels are well connected. */
const USUAL_PRODUCTS = 15;
/** In exact arithmetic they take at most one for each row. Rounding delays them, by far less than this factor. */
const DELAY = 10;

export class SparseCholesky implements Factor {
  readonly weak: number[] = [];
  readonly pivots: Float64Array;
  private readonly pattern: Pattern;
  /** L's columns for the blocks, with the reciprocals of its diagonal, which are 0 for the rows left out. */
  private readonly partial: SymmetricMatrix;
  private readonly schur: SchurComplement;
  private readonly rest: DenseCholesky | IterativeFactor;
  private readonly restOptions: IterativeOptions;
  /** What a dense factor of the rest costs, in products with it. */
  private readonly directProducts: number;
  private direct?: DenseCholesky;
  /** The dense factor's inverse root, and the multiplications that it would have saved while there was none. */
  private root?: Float64Array;
  private spent = 0;
  /** The entries of the inverse's diagonal that have been asked for, and zeros to work in. */
  private known?: { diagonal: Float64Array; y: Float64Array };

  constructor(
    private readonly matrix: SymmetricMatrix,
    private readonly options: CholeskyOptions = {},
  ) {
    const { omit, tolerance = 0 } = options;
    const { size } = matrix;
    this.pattern = matrix.pattern as Pattern;
    const { blocks } = this.pattern;
    this.pivots = new Float64Array(size);
    this.partial = this.asGiven((i) => !omit?.[i]);
    const sizes = this.pivots.map((_, i) => this.partial.diagonal(i));
    const { entries } = this.partial;
    for (let j = 0; j < blocks; j++) {
      this.pivots[j] = this.partial.data[j];
      const isStrong = isStrongPivot(this.pivots[j], sizes[j], tolerance);
      if (!isStrong && !omit?.[j]) this.weak.push(j);
      this.eliminate(j, isStrong ? 1 / Math.sqrt(this.pivots[j]) : 0, entries);
    }
    const schur = new SchurComplement(this.partial);
    const restOmit = new Uint8Array(schur.size).map((_, i) => +!!omit?.[blocks + i]);
    [this.schur, this.restOptions] = [schur, { omit: restOmit, tolerance, sizes: sizes.subarray(blocks) }];
    const directWork = schur.fillWork + schur.size ** 3 / 6 / DENSE_SPEED;
    this.directProducts = hasRoomFor(schur.size ** 2) ? directWork / schur.productWork : Infinity;
    this.rest = this.iterativeIfCheaper() ?? this.directFactor();
    this.pivots.set(this.rest.pivots, blocks);
    for (const i of this.rest.weak) this.weak.push(blocks + i);
  }

  /** The matrix after any negation and shift, with 0 in the rows that are not kept. */
  private asGiven(isKept: (i: number) => boolean): SymmetricMatrix {
    const { negate, shift } = this.options;
    const kept = this.pivots.map((_, i) => +isKept(i));
    const given = this.matrix.scaled(kept, negate ? -1 : 1);
    for (let i = 0; shift && i < kept.length; i++) if (kept[i]) given.add(i, i, shift[i]);
    return given;
  }

  /** Makes a column L's, and takes it from the later columns of its block, whose rows are the last of its own. */
  private eliminate(column: number, scale: number, entries: Float64Array): void {
    const { partial } = this;
    const { data, size } = partial;
    const { starts, rows, blocks, size: firstDense } = this.pattern;
    const first = starts[column];
    const end = starts[column + 1];
    const denseAt = partial.rowAt(firstDense);
    const denseEnd = partial.rowAt(size);
    data[column] = scale;
    if (scale) for (let k = first; k < end; k++) entries[k] *= scale;
    else entries.fill(0, first, end);
    for (let at = denseAt + column; at < denseEnd; at += size) data[at] = scale && scale * data[at];
    for (let k = first; k < end && rows[k] < blocks; k++) {
      const [later, entry] = [rows[k], entries[k]];
      if (entry === 0) continue;
      data[later] -= entry * entry;
      for (let own = k + 1, other = starts[later]; own < end; own++, other++) entries[other] -= entry * entries[own];
      for (let at = denseAt; at < denseEnd; at += size) data[at + later] -= entry * data[at + column];
    }
  }

  /** Unless it `mustFinish`, it gives up once it and the caller's solutions promise to cost as much as the dense factor. */
  private iterativeIfCheaper(mustFinish = false): IterativeFactor | undefined {
    const { schur, directProducts } = this;
    // A batch for every few dense rows, and about two single vectors that the caller solves for.
    const batches = Math.ceil((schur.dense.length + 1) / widthFor(Infinity));
    if (!schur.sparse || directProducts < USUAL_PRODUCTS * (batches + 2)) return undefined;
    const most = mustFinish ? Infinity : (directProducts * batches) / (batches + 2);
    const factor = new IterativeFactor(schur, this.restOptions, Math.min(most, DELAY * batches * schur.sparse));
    return factor.isComplete || most === Infinity ? factor : undefined;
  }

  private directFactor(): DenseCholesky {
    const { rest, restOptions } = this;
    const options = rest ? { omit: new Uint8Array(rest.pivots.length).map((_, i) => +!rest.includes(i)) } : restOptions;
    this.direct ??= new DenseCholesky(this.schur.filledIn(), options);
    return this.direct;
  }

  get stored(): SymmetricMatrix {
    return this.asGiven((i) => this.includes(i));
  }

  includes(i: number): boolean {
    const { blocks } = this.pattern;
    return i < blocks ? this.partial.data[i] !== 0 : this.rest.includes(i - blocks);
  }

  /** One step of forward substitution, in place, with a column of the blocks. */
  private reduceBy(column: number, y: Float64Array, entries: Float64Array): void {
    const { data, size } = this.partial;
    const { starts, rows, size: firstDense } = this.pattern;
    const x = data[column] && y[column] * data[column];
    y[column] = x;
    for (let k = starts[column], end = starts[column + 1]; k < end; k++) y[rows[k]] -= entries[k] * x;
    for (let i = firstDense, at = this.partial.rowAt(i) + column; i < size; i++, at += size) y[i] -= data[at] * x;
  }

  /** L⁻¹ b in the blocks' rows, and what that leaves of b in the others. */
  private reduced(b: ArrayLike<number>): Float64Array {
    const [y, { entries }] = [new Float64Array(b), this.partial];
    for (let j = 0; j < this.pattern.blocks; j++) if (y[j] !== 0) this.reduceBy(j, y, entries);
    return y;
  }

  /** Finishes L⁻ᵀ x in place, once the rest has its part. */
  private substituted(x: Float64Array): Float64Array {
    const { data, entries, size } = this.partial;
    const { starts, rows, lead, blocks, size: firstDense } = this.pattern;
    for (let i = firstDense, at = this.partial.rowAt(i); i < size; i++, at += size)
      if (x[i] !== 0) for (let j = 0; j < blocks; j++) x[j] -= data[at + j] * x[i];
    // Where no column reads another's answer, they go in the order that memory is fetched fastest in.
    for (let k = 0, isFree = lead >= blocks; k < blocks; k++) {
      const j = isFree ? k : blocks - 1 - k;
      x[j] = data[j] && (x[j] - gatheredProduct(entries, rows, starts[j], starts[j + 1], x)) * data[j];
    }
    return x;
  }

  private withRest(y: Float64Array, change: (rest: Float64Array) => Float64Array): Float64Array {
    y.set(change(y.subarray(this.pattern.blocks)), this.pattern.blocks);
    return y;
  }

  forward(b: ArrayLike<number>): Float64Array {
    return this.withRest(this.reduced(b), (rest) => this.rest.forward(rest));
  }

  backward(x: Float64Array): Float64Array {
    return this.substituted(this.withRest(x, (rest) => this.rest.backward(rest)));
  }

  solve(b: ArrayLike<number>): Float64Array {
    return this.substituted(this.withRest(this.reduced(b), (rest) => this.rest.solve(rest)));
  }

  inverseForm(b: ArrayLike<number>): number {
    const { blocks } = this.pattern;
    const y = this.reduced(b);
    return stretchProduct(y, 0, y, 0, blocks) + this.restForm(y.subarray(blocks));
  }

  /** A few levels are each solved for. Once that has cost as much as the inverse root would, that serves the others. */
  private restForm(b: Float64Array): number {
    const { rest, schur } = this;
    const { size, sparse, productWork } = schur;
    if (!this.root && this.spent > this.directProducts * productWork) this.root = this.directFactor().inverseRoot();
    if (this.root) {
      const whitened = new Float64Array(size);
      const { root } = this;
      for (let i = 0; i < size; i++) {
        const x = b[i];
        if (x !== 0 && rest.includes(i)) for (let j = i, at = i * size; j < size; j++) whitened[j] += x * root[at + j];
      }
      return dot(whitened, whitened);
    }
    if (b.subarray(0, sparse).some((x) => x !== 0))
      this.spent += rest instanceof IterativeFactor ? USUAL_PRODUCTS * productWork : size ** 2 / 2;
    return rest.inverseForm(b);
  }

  inverseAt(i: number): number {
    if (!this.includes(i)) return 0;
    this.known ??= { diagonal: new Float64Array(this.pivots.length), y: new Float64Array(this.pivots.length) };
    const { diagonal, y } = this.known;
    if (diagonal[i]) return diagonal[i];
    const { starts, rows, blocks } = this.pattern;
    y[i] = 1;
    // A block's later columns are the first rows of its earlier ones.
    const columns = i < blocks ? [i, ...rows.subarray(starts[i], starts[i + 1]).filter((row) => row < blocks)] : [];
    let sum = 0;
    for (const column of columns) {
      this.reduceBy(column, y, this.partial.entries);
      sum += y[column] ** 2;
      y[column] = 0;
    }
    const rest = y.slice(blocks);
    y.fill(0, blocks);
    diagonal[i] = sum + this.restForm(rest);
    return diagonal[i];
  }

  private blocksLogDeterminant(): number {
    return this.pivots
      .subarray(0, this.pattern.blocks)
      .reduce((sum, pivot, i) => (this.includes(i) ? sum + Math.log(pivot) : sum), 0);
  }

  logDeterminant(): number {
    return this.blocksLogDeterminant() + this.directFactor().logDeterminant();
  }

  relativeLogDeterminant(): number {
    // Matrices of one pattern must share their error, whichever of them gave up on conjugate gradients.
    const rest = (this.rest instanceof DenseCholesky && this.iterativeIfCheaper(true)) || this.rest;
    return this.blocksLogDeterminant() + rest.relativeLogDeterminant();
  }
}
