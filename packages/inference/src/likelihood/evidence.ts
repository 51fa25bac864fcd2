import { variablesOf } from "@thetahat/autodiff";
import type { Dataset } from "../model/dataset.ts";
import { type Parameter, referenceOf } from "../model/parameter.ts";
import type { Coordinate } from "../model/parameter-layout.ts";
import { isOrdinary, type Maximum } from "../optimise/diagnose/maximum.ts";

export function allHavePriors({ model, layout }: Dataset): boolean {
  const covered = new Set<Parameter | number>();
  for (const { kind, observation, value } of model.terms) {
    if (kind !== "prior") continue;
    for (const node of observation ? [observation.response] : variablesOf([value])) {
      const reference = referenceOf(node);
      if (reference) covered.add(reference.level ? layout.positionOf(node) : reference.parameter);
    }
  }
  const isCovered = ({ parameter, position }: Coordinate): boolean => covered.has(parameter) || covered.has(position);
  return covered.size > 0 && layout.coordinates.every(isCovered);
}

/** Laplace's approximation to the log of the integral of the objective's exponential. It needs an ordinary maximum. */
export function laplaceIntegral(maximum: Maximum): number | null {
  if (!isOrdinary(maximum)) return null;
  const { value, theta, factor, iterate } = maximum;
  // log det(−H), on the parameters as written.
  const logDeterminant = iterate.jacobian.reduce((sum, slope) => sum - 2 * Math.log(slope), factor.logDeterminant());
  return value + 0.5 * (theta.length * Math.log(2 * Math.PI) - logDeterminant);
}
