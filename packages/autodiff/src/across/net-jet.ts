import { Jet, type Source } from "../rows/jet.ts";

/** A sum of a million terms is wrong by less than this share of them. */
const ROUNDING = 1e-12;

/**
 * A jet whose curvatures are differences, as a variance within groups is. Where one is 0, as for a column that never
 * changes within a group, the difference leaves rounding error, which must not pass for information.
 */
export class NetJet extends Jet {
  private readonly gross = new Float64Array(this.gradient.length);

  override addCurvature(a: Source, b: Source, curvature: number): void {
    if (a === b && typeof a === "number" && a >= 0) this.gross[a] += Math.abs(curvature);
    super.addCurvature(a, b, curvature);
  }

  /** Makes the derivatives exactly 0 in each parameter whose own curvature has cancelled, unless it has a slope. */
  clearCancelled(): void {
    const { gradient, hessian, gross } = this;
    const cancelled = gross.map((size, i) => +(Math.abs(hessian.diagonal(i)) + gradient[i] ** 2 < ROUNDING * size));
    if (!cancelled.includes(1)) return;
    for (const [i, flag] of cancelled.entries()) if (flag) gradient[i] = 0;
    hessian.forEach((i, j, value) => {
      if (cancelled[i] || cancelled[j]) hessian.add(i, j, -value);
    });
  }
}
