import { factorInPlace, solveInPlace } from "./dense/triangular.ts";
import { crossProducts, type Placed, workspace } from "./dense/workspace.ts";
import { type CholeskyOptions, type Factor, isStrongPivot } from "./factor.ts";
import { stretchProduct } from "./products.ts";
import { dot, SymmetricMatrix } from "./symmetric-matrix.ts";
import { zeros } from "./zeros.ts";

/** Below this many multiplications, plain loops finish before the vector kernel is compiled and warm. */
const VECTOR_WORK = 1e5;
/** How many columns of L⁻¹ are found at a time. */
const BAND = 256;

/** The factor of a matrix that is dense but for its diagonal lead. */
export class DenseCholesky implements Factor {
  readonly weak: number[] = [];
  readonly pivots: Float64Array;
  /** L, with the reciprocals of its diagonal, which are 0 for the rows left out. */
  readonly stored: SymmetricMatrix;
  private diagonal?: Float64Array;

  constructor(matrix: SymmetricMatrix, { negate = false, shift, omit, tolerance = 0, sizes }: CholeskyOptions = {}) {
    const { size, lead, data } = matrix;
    const sign = negate ? -1 : 1;
    this.stored = new SymmetricMatrix(size, lead);
    this.pivots = new Float64Array(size);
    const l = this.stored.data;
    const entryAt = (i: number): number => sign * matrix.diagonal(i) + (shift ? shift[i] : 0);
    const settle = (pivot: number, i: number): number => {
      if (omit?.[i]) return 0;
      this.pivots[i] = pivot;
      if (isStrongPivot(pivot, sizes ? sizes[i] : entryAt(i), tolerance)) return pivot;
      this.weak.push(i);
      return 0;
    };
    for (let i = 0; i < lead; i++) if (settle(entryAt(i), i)) l[i] = 1 / Math.sqrt(this.pivots[i]);
    for (let i = lead, at = lead; i < size; i++, at += size) {
      if (omit?.[i]) continue;
      for (let j = 0; j < lead; j++) if (l[j] !== 0) l[at + j] = sign * data[at + j] * l[j];
      for (let j = lead; j < i; j++) if (!omit?.[j]) l[at + j] = sign * data[at + j];
      l[at + i] = entryAt(i);
    }
    if (this.isLarge()) this.eliminateInKernel(settle);
    else this.eliminate(settle);
  }

  static of(triangle: SymmetricMatrix): DenseCholesky {
    return Object.assign(new DenseCholesky(new SymmetricMatrix(0)), { stored: triangle });
  }

  private isLarge(): boolean {
    const { size, lead } = this.stored;
    return (size - lead) ** 2 * size > 6 * VECTOR_WORK;
  }

  /** Turns the rows past the lead from A's into L's. `settle` gives a pivot back, or 0 to leave its row out. */
  private eliminate(settle: (pivot: number, i: number) => number): void {
    const { size, lead, data: l } = this.stored;
    for (let i = lead, at = lead; i < size; i++, at += size) {
      for (let j = lead, above = lead; j < i; j++, above += size)
        l[at + j] = l[above + j] && (l[at + j] - stretchProduct(l, at, l, above, j)) * l[above + j];
      const pivot = settle(l[at + i] - stretchProduct(l, at, l, at, i), i);
      if (pivot) l[at + i] = 1 / Math.sqrt(pivot);
      else l.fill(0, at, at + i + 1);
    }
  }

  private eliminateInKernel(settle: (pivot: number, i: number) => number): void {
    const { size, lead } = this.stored;
    const count = size - lead;
    const rows = this.rows();
    const explained = lead ? crossProducts(rows, rows, lead) : undefined;
    const { heap, matrices } = workspace([count, count]);
    const [{ at, stride }] = matrices;
    for (const [i, row] of rows.entries()) {
      heap.set(row.subarray(lead), at + i * stride);
      if (explained) for (let j = 0; j <= i; j++) heap[at + i * stride + j] -= explained[i * count + j];
    }
    factorInPlace(heap, matrices[0], count, (pivot, i) => settle(pivot, lead + i));
    for (const [i, row] of rows.entries()) {
      const root = heap[at + i * stride + i];
      row.set(heap.subarray(at + i * stride, at + i * stride + i), lead);
      if (root) row[lead + i] = 1 / root;
      else row.fill(0);
    }
  }

  /** Those of L past the lead, up to the diagonal. */
  private rows(): Float64Array[] {
    const { size, lead, data } = this.stored;
    return Array.from({ length: size - lead }, (_, k) => data.subarray(lead + k * size, 2 * lead + k * size + k + 1));
  }

  includes(i: number): boolean {
    return this.stored.diagonal(i) !== 0;
  }

  forward(b: ArrayLike<number>): Float64Array {
    const { size, lead, data: l } = this.stored;
    const y = new Float64Array(size);
    for (let i = 0; i < lead; i++) if (l[i] !== 0) y[i] = b[i] * l[i];
    let first = 0;
    while (first < size && (first < lead ? y[first] : b[first]) === 0) first++;
    for (let i = Math.max(lead, first), at = this.stored.rowAt(i); i < size; i++, at += size) {
      if (l[at + i] !== 0) y[i] = (b[i] - stretchProduct(l, at + first, y, first, i - first)) * l[at + i];
    }
    return y;
  }

  backward(x: Float64Array): Float64Array {
    const { size, lead, data: l } = this.stored;
    for (let i = size - 1; i >= lead; i--) {
      const at = lead + (i - lead) * size;
      const xi = x[i] * l[at + i];
      x[i] = xi;
      if (xi !== 0) for (let j = 0; j < i; j++) x[j] -= l[at + j] * xi;
    }
    for (let i = 0; i < lead; i++) x[i] *= l[i];
    return x;
  }

  solve(b: ArrayLike<number>): Float64Array {
    return this.backward(this.forward(b));
  }

  inverseForm(b: ArrayLike<number>): number {
    const whitened = this.forward(b);
    return dot(whitened, whitened);
  }

  inverseAt(i: number): number {
    const { size, lead, data: l } = this.stored;
    if (!this.includes(i)) return 0;
    if (!this.diagonal) {
      const diagonal = zeros(size);
      for (let k = 0; k < lead; k++) diagonal[k] = l[k] * l[k];
      this.visitInverse((column, entries, at, count) => {
        diagonal[column] += stretchProduct(entries, at, entries, at, count);
      });
      this.diagonal = diagonal;
    }
    return this.diagonal[i];
  }

  /** L⁻ᵀ as a dense matrix, by rows. Its product with its transpose is A⁻¹. */
  inverseRoot(): Float64Array {
    const { size, lead, data: l } = this.stored;
    const root = zeros(size * size);
    for (let i = 0; i < lead; i++) root[i * size + i] = l[i];
    this.visitInverse((column, entries, at, count) => {
      for (let k = 0, to = (column + 1) * size - count; k < count; k++) root[to + k] = entries[at + k];
    });
    return root;
  }

  /** Visits the last `count` entries of each column of L⁻¹, from `entries[at]`. The others are 0, but on the lead's diagonal. */
  private visitInverse(visit: (column: number, entries: Float64Array, at: number, count: number) => void): void {
    const { size, lead, data: l } = this.stored;
    const height = size - lead;
    if (!this.isLarge()) {
      const x = zeros(height);
      for (let column = 0; column < size; column++) {
        const first = Math.max(0, column - lead);
        for (let i = first, at = lead + first * size; i < height; i++, at += size) {
          const given = column < lead ? -l[at + column] * l[column] : +(i === first);
          const scale = l[at + lead + i];
          x[i] = scale && (given - stretchProduct(l, at + lead + first, x, first, i - first)) * scale;
        }
        visit(column, x, first, height - first);
      }
      return;
    }
    const { heap, matrices } = workspace([height, height], [BAND, height]);
    const [triangle, x] = matrices;
    for (const [i, row] of this.rows().entries()) {
      heap.set(row.subarray(lead), i * triangle.stride);
      heap[i * triangle.stride + i] = row[lead + i] && 1 / row[lead + i];
    }
    for (let from = 0, count = 0; from < size; from += count) {
      count = Math.min(BAND, (from < lead ? lead : size) - from);
      const first = Math.max(0, from - lead);
      heap.fill(0, x.at);
      for (let k = 0, column = from; k < count; k++, column++) {
        const at = x.at + k * x.stride;
        if (column >= lead) heap[at + k] = 1;
        else for (let i = 0; i < height; i++) heap[at + i] = -l[lead + i * size + column] * l[column];
      }
      const corner: Placed = { at: first * (triangle.stride + 1), stride: triangle.stride };
      solveInPlace(heap, from < lead ? x : { ...x, shape: "upper" }, count, corner, height - first);
      for (let k = 0; k < count; k++) visit(from + k, heap, x.at + k * x.stride, height - first);
    }
  }

  logDeterminant(): number {
    let sum = 0;
    for (let i = 0; i < this.pivots.length; i++) if (this.includes(i)) sum += Math.log(this.pivots[i]);
    return sum;
  }

  relativeLogDeterminant(): number {
    return this.logDeterminant();
  }
}
