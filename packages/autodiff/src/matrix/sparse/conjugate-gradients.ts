/** Conjugate gradients (Hestenes and Stiefel, 1952) on several vectors at once, and the Lanczos matrix that they make. */
import { countStep } from "../../graph/polling.ts";
import type { Product } from "./schur-complement.ts";

/**
 * The share of the first residual at which an error is that of rounding the product. The error of a form bᵀ f(S̃) b is of the
 * order of the residual's square, so it takes half the steps.
 */
export const TOLERANCE = { solution: 1e-14, form: 1e-7 };

/** The solution of S̃ x = b, where S̃ = D S D has 1 on its diagonal. */
export class Iteration {
  readonly x: Float64Array;
  readonly residual: Float64Array;
  readonly direction: Float64Array;
  /** The length of each step, and the squared length of each residual. */
  readonly steps: number[] = [];
  readonly squares: number[];
  /** `failed` if S̃ is not positive along a direction. */
  status: "running" | "solved" | "failed";

  /** `onStep` sees the first residual and each later one. */
  constructor(
    b: Float64Array,
    private readonly tolerance = TOLERANCE.solution,
    private readonly onStep?: (iteration: Iteration) => void,
  ) {
    [this.x, this.residual, this.direction] = [new Float64Array(b.length), b, b.slice()];
    this.squares = [b.reduce((sum, entry) => sum + entry * entry, 0)];
    this.status = this.squares[0] > 0 ? "running" : this.squares[0] === 0 ? "solved" : "failed";
    onStep?.(this);
  }

  /** Given S̃ times the direction. */
  advance(bent: Float64Array): void {
    const { x, residual, direction, squares } = this;
    const before = squares[squares.length - 1];
    let [curvature, square] = [0, 0];
    for (let i = 0; i < x.length; i++) curvature += direction[i] * bent[i];
    if (!(curvature > 0)) {
      this.status = "failed";
      return;
    }
    const step = before / curvature;
    for (let i = 0; i < x.length; i++) {
      x[i] += step * direction[i];
      residual[i] -= step * bent[i];
      square += residual[i] * residual[i];
    }
    for (let i = 0, kept = square / before; i < x.length; i++) direction[i] = residual[i] + kept * direction[i];
    this.steps.push(step);
    squares.push(square);
    if (square <= this.tolerance ** 2 * squares[0]) this.status = "solved";
    this.onStep?.(this);
  }

  /**
   * The weights of the residuals in (S̃ + shift)⁻¹ b. They are orthogonal, and in their basis S̃ is tridiagonal, with factors
   * that the steps give. The shifted factors follow with no subtraction, so that a small eigenvalue keeps its digits.
   */
  shiftedWeights(shift: number): Float64Array {
    const { steps, squares } = this;
    const [weights, links] = [new Float64Array(steps.length), new Float64Array(steps.length)];
    for (let k = 0, excess = shift, given = 1; k < steps.length; k++) {
      const [pivot, ratio] = [1 / steps[k] + excess, squares[k + 1] / squares[k]];
      weights[k] = given / pivot;
      links[k] = ratio / (steps[k] * pivot);
      given /= steps[k] * pivot;
      excess = shift + excess * links[k];
    }
    for (let k = steps.length - 2; k >= 0; k--) weights[k] += links[k] * weights[k + 1];
    return weights;
  }
}

/** Runs the iterations until none is running, or `isOver` after so many products. It gives how many it took. */
export function iterate(
  iterations: readonly Iteration[],
  productFor: (count: number) => Product,
  scales: Float64Array,
  isOver: (products: number) => boolean,
): number {
  const bent = new Float64Array(scales.length);
  let [product, products]: [Product | undefined, number] = [undefined, 0];
  for (; !isOver(products); products++) {
    const running = iterations.filter(({ status }) => status === "running");
    if (!running.length) break;
    if (!product || running.length < product.width - 1) product = productFor(running.length);
    const { width, x, y, multiply } = product;
    running.length = Math.min(running.length, width);
    for (const [w, { direction }] of running.entries())
      for (let i = 0; i < scales.length; i++) x[i * width + w] = scales[i] * direction[i];
    multiply();
    for (const [w, iteration] of running.entries()) {
      for (let i = 0; i < scales.length; i++) bent[i] = scales[i] && scales[i] * y[i * width + w];
      iteration.advance(bent);
    }
    countStep(scales.length);
  }
  return products;
}

/**
 * The trapezoid rule in log s for an integral over s > 0 of a function with poles at minus the eigenvalues. Its error is
 * e^(−2π² / step), and the ends leave out less than that for eigenvalues from 1e-16 to 100.
 */
const RULE = { step: 0.5, from: -110, to: 80 };

function overShifts(add: (shift: number, width: number) => void): void {
  for (let log = RULE.from; log <= RULE.to; log += RULE.step) add(Math.exp(log), RULE.step * Math.exp(log));
}

/** The weights of the residuals in S̃^(−1/2) b, from x^(−1/2) = ∫ ds / (π √s (x + s)). */
export function inverseRootWeights(iteration: Iteration): Float64Array {
  const weights = new Float64Array(iteration.steps.length);
  overShifts((shift, width) => {
    const own = iteration.shiftedWeights(shift);
    for (let k = 0; k < own.length; k++) weights[k] += (width * own[k]) / (Math.PI * Math.sqrt(shift));
  });
  return weights;
}

/** bᵀ log(S̃) b, from log x = ∫ 1 / (1 + s) − 1 / (x + s) ds. */
export function logForm(iteration: Iteration): number {
  let sum = 0;
  if (iteration.steps.length)
    overShifts((shift, width) => {
      sum += width * (1 / (1 + shift) - iteration.shiftedWeights(shift)[0]);
    });
  return sum * iteration.squares[0];
}
