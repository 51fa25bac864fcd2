import type { Order } from "../graph/derivative.ts";
import type { Expr } from "../graph/expr.ts";
import type { Pattern } from "../matrix/sparse/pattern.ts";
import { SymmetricMatrix } from "../matrix/symmetric-matrix.ts";
import { unitVector } from "../matrix/zeros.ts";
import type { ParameterValues } from "./frame.ts";

/** Where each parameter's value is in the vector θ. A position of −1 holds it at 0, or at its `frozen` value. */
export interface ParameterSpace {
  readonly size: number;
  /** How many leading positions are the levels of one gathered parameter. */
  readonly lead: number;
  /** Where the levels of several large factors meet in the Hessian. */
  readonly pattern?: Pattern | undefined;
  readonly frozen?: ParameterValues | undefined;
  positionOf(parameter: Expr): number;
  /** For a gathered parameter, a position for each value of its index. */
  tableOf(gathered: Expr): Int32Array;
}

/** A position in θ, or a function of θ. */
export type Source = number | Jet;

const noGradient = new Float64Array(0);
const noHessian = new SymmetricMatrix(0);

/** A function's value with its derivatives up to some order, built up by the chain rule. The others are empty. */
export class Jet {
  value = 0;
  /** The value's rounding error beyond that of a sum, as from a nearly singular matrix. */
  noise = 0;
  readonly gradient: Float64Array;
  readonly hessian: SymmetricMatrix;

  constructor(
    { size, lead, pattern }: Pick<ParameterSpace, "size" | "lead" | "pattern">,
    readonly order: Order,
  ) {
    this.gradient = order > 0 ? new Float64Array(size) : noGradient;
    this.hessian = order > 1 ? new SymmetricMatrix(size, lead, pattern) : noHessian;
  }

  /** Adds the derivatives of slope · source. */
  addSlope(source: Source, slope: number): void {
    if (typeof source === "number") {
      if (source >= 0) this.gradient[source] += slope;
    } else if (slope !== 0) {
      this.noise += Math.abs(slope) * source.noise;
      for (let i = 0; i < this.gradient.length; i++) this.gradient[i] += slope * source.gradient[i];
      if (this.order > 1) this.hessian.addMatrix(source.hessian, slope);
    }
  }

  /** Adds curvature · (∇a ∇bᵀ + ∇b ∇aᵀ) to the Hessian. */
  addCurvature(a: Source, b: Source, curvature: number): void {
    if (typeof a === "number" && typeof b === "number") {
      if (a >= 0 && b >= 0) this.hessian.add(a, b, a === b ? 2 * curvature : curvature);
    } else if (curvature !== 0) this.hessian.addOuter(this.gradientOf(a), this.gradientOf(b), curvature);
  }

  private gradientOf(source: Source): Float64Array {
    if (typeof source !== "number") return source.gradient;
    const { length } = this.gradient;
    return source >= 0 ? unitVector(length, source) : new Float64Array(length);
  }
}
