import { and, type Expr, hasParameter, ifElse, not, variesByRow } from "@thetahat/autodiff";
import { supportOf } from "../distributions/index.ts";
import type { Dataset } from "../model/dataset.ts";
import type { Model } from "../model/model.ts";
import { referenceOf } from "../model/parameter.ts";
import type { Bounds } from "../optimise/objective.ts";

/** An end of a support or a truncation that holds a parameter. */
interface SupportEnd {
  end: Expr;
  isLow: boolean;
  /** The outcomes that it must clear, and NaN in the other rows. */
  outcomes: Expr;
}

export const supportEndsOf = ({ terms }: Model): SupportEnd[] =>
  terms.flatMap(({ kind, observation, weight }) => {
    if (kind === "prior" || !observation || observation.interval || !variesByRow(observation.response)) return [];
    const ranges = [supportOf(observation.applied), observation.truncation ?? []].flat();
    return ranges
      .flatMap(({ lo, hi }) => [lo, hi])
      .flatMap((end, k) => {
        if (!hasParameter(end)) return [];
        const isLow = k % 2 === 0;
        const exempt = isLow ? observation.censoredRight : observation.censoredLeft;
        return { end, isLow, outcomes: ifElse(and(weight, not(exempt)), observation.response, Number.NaN) };
      });
  });

/** Each parameter's range. One that is itself an end of a support or a truncation, as in uniform(0, top), must also clear the data. */
export function boundsOf({ model, layout, frame }: Dataset): Bounds {
  const lower = new Float64Array(layout.size);
  const upper = new Float64Array(layout.size);
  for (const { parameter, position } of layout.coordinates) {
    lower[position] = parameter.range.lo;
    upper[position] = parameter.range.hi;
  }
  for (const { end, isLow, outcomes } of supportEndsOf(model)) {
    const reference = referenceOf(end);
    if (!reference || reference.factor || reference.level) continue;
    const at = layout.positionOf(end);
    for (const y of frame.inMemory.column(outcomes)) {
      if (isLow && y < upper[at]) upper[at] = y;
      if (!isLow && y > lower[at]) lower[at] = y;
    }
  }
  return { lower, upper };
}
