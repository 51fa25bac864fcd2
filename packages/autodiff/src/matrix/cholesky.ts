import { BAND, innerProducts, stretchProduct } from "./products.ts";
import { SymmetricMatrix } from "./symmetric-matrix.ts";
import { zeros } from "./zeros.ts";

/** Below this many multiplications, plain loops finish before the vector kernel is compiled and warm. */
const VECTOR_WORK = 1e6;

export interface CholeskyOptions {
  /** Factor minus the matrix, as for a Hessian at a maximum. */
  negate?: boolean;
  /** Added to the diagonal, after any negation. */
  shift?: ArrayLike<number>;
  /** The rows and columns to leave out, marked by anything but 0. */
  omit?: ArrayLike<number>;
  /** A pivot at or below this share of its diagonal entry is weak. */
  tolerance?: number;
}

/**
 * A = L Lᵀ over the rows that are neither omitted nor weak. A weak row depends on the earlier ones, or makes A
 * indefinite; it is listed and left out. Solutions are 0 in the rows left out.
 */
export class Cholesky {
  readonly weak: number[] = [];
  /** What is left of each diagonal entry once the earlier rows are accounted for. */
  readonly pivots: Float64Array;
  /** L, with the reciprocals of its diagonal, which are 0 for the rows left out. */
  private readonly factor: SymmetricMatrix;

  constructor(matrix: SymmetricMatrix, { negate = false, shift, omit, tolerance = 0 }: CholeskyOptions = {}) {
    const { size, lead, data } = matrix;
    const sign = negate ? -1 : 1;
    this.factor = new SymmetricMatrix(size, lead);
    this.pivots = new Float64Array(size);
    const l = this.factor.data;
    const settle = (i: number, at: number, explained: number): void => {
      const entry = sign * data[at + i] + (shift ? shift[i] : 0);
      const pivot = entry - explained;
      this.pivots[i] = pivot;
      if (pivot > tolerance * Math.abs(entry) && pivot < Infinity) l[at + i] = 1 / Math.sqrt(pivot);
      else {
        this.weak.push(i);
        if (i >= lead) l.fill(0, at, at + i);
      }
    };
    for (let i = 0; i < lead; i++) if (!omit?.[i]) settle(i, 0, 0);
    for (let i = lead, at = lead; i < size; i++, at += size) {
      if (!omit?.[i]) for (let j = 0; j < lead; j++) if (l[j] !== 0) l[at + j] = sign * data[at + j] * l[j];
    }
    // Bands of rows against bands of earlier rows. What the columns before a band explain comes from the kernel.
    const band = this.bandWidth();
    const known = band < size ? new Float64Array(BAND * BAND) : undefined;
    for (let top = lead; top < size; top += band) {
      for (let left = lead; left <= top; left += band) {
        const from = known ? left : 0;
        if (known) innerProducts(this.rows(top, 0, from), this.rows(left, 0, from), known);
        for (let i = top; i < Math.min(top + band, size); i++) {
          if (omit?.[i]) continue;
          const at = matrix.rowAt(i);
          const knownAt = BAND * (i - top) - left;
          for (let j = left, above = matrix.rowAt(left); j <= i && j < left + band; j++, above += size) {
            const explained =
              (known ? known[knownAt + j] : 0) + stretchProduct(l, at + from, l, above + from, j - from);
            if (j === i) settle(i, at, explained);
            else if (l[above + j] !== 0) l[at + j] = (sign * data[at + j] - explained) * l[above + j];
          }
        }
      }
    }
  }

  /** The factor whose `triangle` this is. It knows no pivots. */
  static of(triangle: SymmetricMatrix): Cholesky {
    return Object.assign(new Cholesky(new SymmetricMatrix(0)), { factor: triangle });
  }

  get triangle(): SymmetricMatrix {
    return this.factor;
  }

  /** A small matrix is one band, and needs no kernel. */
  private bandWidth(): number {
    const { size, lead } = this.factor;
    return size - lead > BAND / 2 && (size - lead) ** 2 * size > 6 * VECTOR_WORK ? BAND : size;
  }

  /** The same stretch of each row of L in the band that starts at `top`. */
  private rows(top: number, from: number, to: number): Float64Array[] {
    const { factor } = this;
    return stretches(factor.data, factor.rowAt(top) + from, to - from, Math.min(BAND, factor.size - top), factor.size);
  }

  includes(i: number): boolean {
    return this.factor.diagonal(i) !== 0;
  }

  /** L⁻¹ b, whose squared length is bᵀ A⁻¹ b. */
  forward(b: ArrayLike<number>): Float64Array {
    const { size, lead, data: l } = this.factor;
    const y = new Float64Array(size);
    for (let i = 0; i < lead; i++) if (l[i] !== 0) y[i] = b[i] * l[i];
    for (let i = lead, at = lead; i < size; i++, at += size) {
      if (l[at + i] !== 0) y[i] = (b[i] - stretchProduct(l, at, y, 0, i)) * l[at + i];
    }
    return y;
  }

  /** L⁻ᵀ x, in place. For standard normal x its covariance is A⁻¹. */
  backward(x: Float64Array): Float64Array {
    const { size, lead, data: l } = this.factor;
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

  /** Visits the columns of L⁻¹, found a band at a time. From row `start` on, a column has row i at `entries[at + i]`. */
  private visitInverse(visit: (column: number, entries: Float64Array, at: number, start: number) => void): void {
    const { size, lead, data: l } = this.factor;
    const band = this.bandWidth();
    const known = band < size ? new Float64Array(BAND * BAND) : undefined;
    const height = size - lead;
    const columns = zeros(Math.min(BAND, size) * height);
    for (let first = 0; first < size; first += BAND) {
      const count = Math.min(BAND, size - first);
      // Above this row a column is 0, but for the one entry of a column in the lead.
      const start = Math.max(first, lead);
      for (let top = start; top < size; top += band) {
        const from = known ? top : start;
        if (known)
          innerProducts(
            stretches(columns, start - lead, top - start, count, height),
            this.rows(top, start, top),
            known,
          );
        for (let i = top; i < Math.min(top + band, size); i++) {
          const at = this.factor.rowAt(i);
          for (let k = 0, c = first, columnAt = -lead; k < count; k++, c++, columnAt += height) {
            const given = c < lead ? -l[at + c] * l[c] : +(c === i);
            const explained =
              (known ? known[BAND * k + i - top] : 0) +
              stretchProduct(l, at + from, columns, columnAt + from, i - from);
            columns[columnAt + i] = l[at + i] === 0 ? 0 : (given - explained) * l[at + i];
          }
        }
      }
      for (let k = 0; k < count; k++) visit(first + k, columns, k * height - lead, start);
    }
  }

  /** L⁻ᵀ as a dense matrix, by rows. Its product with its transpose is A⁻¹. */
  inverseRoot(): Float64Array {
    const { size, lead, data: l } = this.factor;
    const root = zeros(size * size);
    this.visitInverse((column, entries, at, start) => {
      for (let i = start; i < size; i++) root[column * size + i] = entries[at + i];
    });
    for (let i = 0; i < lead; i++) root[i * size + i] = l[i];
    return root;
  }

  /** The diagonal of A⁻¹. */
  inverseDiagonal(): Float64Array {
    const { size, lead, data: l } = this.factor;
    const diagonal = new Float64Array(size);
    this.visitInverse((column, entries, at, start) => {
      for (let i = start; i < size; i++) diagonal[column] += entries[at + i] ** 2;
    });
    for (let i = 0; i < lead; i++) diagonal[i] += l[i] * l[i];
    return diagonal;
  }

  logDeterminant(): number {
    let sum = 0;
    for (let i = 0; i < this.pivots.length; i++) if (this.includes(i)) sum += Math.log(this.pivots[i]);
    return sum;
  }
}

function stretches(data: Float64Array, at: number, length: number, count: number, step: number): Float64Array[] {
  return Array.from({ length: count }, (_, i) => data.subarray(at + i * step, at + i * step + length));
}
