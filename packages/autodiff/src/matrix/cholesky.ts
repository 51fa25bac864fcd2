import { DenseCholesky } from "./dense-cholesky.ts";
import type { CholeskyOptions, Factor } from "./factor.ts";
import { SparseCholesky } from "./sparse/sparse-cholesky.ts";
import type { SymmetricMatrix } from "./symmetric-matrix.ts";

/** The factor of a symmetric matrix, by the method that its shape calls for. */
export class Cholesky implements Factor {
  readonly weak: number[];
  readonly pivots: Float64Array;
  private readonly factor: DenseCholesky | SparseCholesky;

  constructor(matrix: SymmetricMatrix | DenseCholesky, options?: CholeskyOptions) {
    this.factor =
      matrix instanceof DenseCholesky ? matrix : new (matrix.pattern ? SparseCholesky : DenseCholesky)(matrix, options);
    this.weak = this.factor.weak;
    this.pivots = this.factor.pivots;
  }

  /** The factor whose `stored` this is. If that is a triangle, it knows no pivots. */
  static of(stored: SymmetricMatrix): Cholesky {
    return new Cholesky(stored.pattern ? stored : DenseCholesky.of(stored));
  }

  /** L. With a pattern that would fill in, so it is A, with 0 in the rows left out. */
  get stored(): SymmetricMatrix {
    return this.factor.stored;
  }

  includes(i: number): boolean {
    return this.factor.includes(i);
  }

  forward(b: ArrayLike<number>): Float64Array {
    return this.factor.forward(b);
  }

  backward(x: Float64Array): Float64Array {
    return this.factor.backward(x);
  }

  solve(b: ArrayLike<number>): Float64Array {
    return this.factor.solve(b);
  }

  inverseForm(b: ArrayLike<number>): number {
    return this.factor.inverseForm(b);
  }

  inverseAt(i: number): number {
    return this.factor.inverseAt(i);
  }

  logDeterminant(): number {
    return this.factor.logDeterminant();
  }

  relativeLogDeterminant(): number {
    return this.factor.relativeLogDeterminant();
  }
}
