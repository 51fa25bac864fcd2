import { Jet } from "@thetahat/autodiff";
import type { Target } from "./objective.ts";

/**
 * Within `radius` standard errors of where the Hessian was last worked out, only the gradient is. `curvatures` are the
 * inverse squares of those standard errors; by default, that Hessian's own diagonal.
 */
export function reusingHessian(target: Target, radius: number, curvatures?: Float64Array): Target {
  let last: { theta: Float64Array; jet: Jet } | undefined;
  return (theta, order) => {
    if (order < 2) return target(theta, order);
    const known = last;
    const isNear = (x: number, i: number): boolean =>
      (x - theta[i]) ** 2 * Math.abs(curvatures?.[i] ?? known?.jet.hessian.diagonal(i) ?? 0) < radius ** 2;
    if (!known?.theta.every(isNear)) {
      last = { theta: theta.slice(), jet: target(theta, 2) };
      return last.jet;
    }
    const { value, gradient } = target(theta, 1);
    const jet = new Jet(known.jet.hessian, 2);
    jet.value = value;
    jet.gradient.set(gradient);
    jet.hessian.addMatrix(known.jet.hessian, 1);
    return jet;
  };
}
