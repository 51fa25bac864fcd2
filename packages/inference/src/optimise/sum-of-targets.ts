import { Jet, type ParameterSpace } from "@thetahat/autodiff";
import type { Target } from "./objective.ts";

/** f(x), f′(x) and f″(x). */
export type Outer = (x: number) => readonly [value: number, slope: number, curvature: number];

/** A function of θ, or a position in θ, with its weight or with the f that it passes through. */
export type Summand = readonly [inner: Target | number, outer: number | Outer];

/** Σ f(g(θ)), by the chain rule. The summands after one that has no finite value are not evaluated. */
export function sumOfTargets(space: Pick<ParameterSpace, "size" | "lead">, summands: readonly Summand[]): Target {
  return (theta, order) => {
    const sum = new Jet(space, order);
    for (const [inner, outer] of summands) {
      const source = typeof inner === "number" ? inner : inner(theta, order);
      const x = typeof source === "number" ? theta[source] : source.value;
      const [value, slope, curvature] = typeof outer === "number" ? [outer * x, outer, 0] : outer(x);
      sum.value += value;
      if (!Number.isFinite(value)) break;
      if (order > 0) sum.addSlope(source, slope);
      if (order > 1) sum.addCurvature(source, source, curvature / 2);
    }
    return sum;
  };
}
