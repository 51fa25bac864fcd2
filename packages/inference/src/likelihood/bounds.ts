import { isZero, variesByRow } from "@thetahat/autodiff";
import { supportOf } from "../distributions/index.ts";
import type { Dataset } from "../model/dataset.ts";
import { referenceOf } from "../model/parameter.ts";
import type { Bounds } from "../optimise/objective.ts";

/** Each parameter's range. One that is itself an end of a support or a truncation, as in uniform(0, top), must also clear the data. */
export function boundsOf({ model, layout, frame }: Dataset): Bounds {
  const lower = new Float64Array(layout.size);
  const upper = new Float64Array(layout.size);
  for (const { parameter, position } of layout.coordinates) {
    lower[position] = parameter.range.lo;
    upper[position] = parameter.range.hi;
  }
  for (const { kind, observation, weight } of model.terms) {
    if (kind === "prior" || !observation || observation.interval || !variesByRow(observation.response)) continue;
    const { truncation } = observation;
    const { lo, hi } = supportOf(observation.applied);
    for (const [k, end] of (truncation ? [lo, hi, truncation.lo, truncation.hi] : [lo, hi]).entries()) {
      const isLow = k % 2 === 0;
      const reference = referenceOf(end);
      if (!reference || reference.factor || reference.level) continue;
      const exempt = isLow ? observation.censoredRight : observation.censoredLeft;
      const [y, weights, exempted] = frame.inMemory.columns([observation.response, weight, exempt]);
      const at = layout.positionOf(end);
      for (let row = 0; row < y.length; row++) {
        if (!weights[row] || (!isZero(exempt) && exempted[row])) continue;
        if (isLow) upper[at] = Math.min(upper[at], y[row]);
        else lower[at] = Math.max(lower[at], y[row]);
      }
    }
  }
  return { lower, upper };
}
