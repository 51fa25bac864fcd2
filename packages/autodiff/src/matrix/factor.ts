export interface CholeskyOptions {
  /** Factor minus the matrix, as for a Hessian at a maximum. */
  negate?: boolean;
  /** Added to the diagonal, after any negation. */
  shift?: ArrayLike<number>;
  /** The rows and columns to leave out, marked by anything but 0. */
  omit?: ArrayLike<number>;
  /** A pivot at or below this share of its diagonal entry is weak. */
  tolerance?: number;
  /** For a Schur complement: the diagonal entries from before the elimination, which `tolerance` is then a share of. */
  sizes?: ArrayLike<number>;
}

/**
 * A = L Lᵀ over the rows that are neither omitted nor weak. A weak row depends on the earlier ones, or makes A
 * indefinite; it is listed and left out. Solutions are 0 in the rows left out.
 */
export interface Factor {
  readonly weak: number[];
  /** What is left of each diagonal entry once the earlier rows are accounted for. */
  readonly pivots: Float64Array;
  includes(i: number): boolean;
  /** L⁻¹ b, whose squared length is bᵀ A⁻¹ b. */
  forward(b: ArrayLike<number>): Float64Array;
  /** L⁻ᵀ x, in place. For standard normal x its covariance is A⁻¹. */
  backward(x: Float64Array): Float64Array;
  solve(b: ArrayLike<number>): Float64Array;
  /** bᵀ A⁻¹ b */
  inverseForm(b: ArrayLike<number>): number;
  /** An entry on the diagonal of A⁻¹. */
  inverseAt(i: number): number;
  logDeterminant(): number;
  /** The same but for an error that nearby matrices share, which is all that a ratio of their determinants needs. */
  relativeLogDeterminant(): number;
}

export const isStrongPivot = (pivot: number, size: number, tolerance: number): boolean =>
  pivot > tolerance * Math.abs(size) && pivot < Infinity;
