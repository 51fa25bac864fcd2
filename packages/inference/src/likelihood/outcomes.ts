/** Verdicts that the outcomes settle, where the ascent has ended in underflow or rounding and its path shows nothing. */
import { add, mulOrZero, not, total } from "@thetahat/autodiff";
import { isDiscrete } from "../distributions/index.ts";
import type { Dataset } from "../model/dataset.ts";
import type { Term } from "../model/model.ts";
import { structureOf } from "../model/structure.ts";
import { CERTAIN, type Flatness, incommensurate, type Maximum } from "../optimise/diagnose/maximum.ts";
import { maximise } from "../optimise/maximise.ts";
import type { Likelihood } from "./likelihood.ts";

/** Whether the likelihood is a product of probabilities, which can tend to 1, and whether that is by censoring alone. */
export function probabilitiesOf({ model, frame }: Dataset): "censored" | "discrete" | undefined {
  const isCensored = ({ observation, active, perRow }: Term): boolean => {
    if (!observation) return false;
    const exact = mulOrZero(active, not(add(observation.censoredLeft, observation.censoredRight)));
    return frame.scalar(perRow ? total(exact) : exact) === 0;
  };
  if (model.terms.every(isCensored)) return "censored";
  return model.terms.every(({ observation }) => observation && isDiscrete(observation.applied))
    ? "discrete"
    : undefined;
}

/** No finite value gives every outcome probability 1, though a bound may give it to a discrete one. */
function isCertain({ value, boundaries }: Maximum, data: Dataset): boolean {
  const kind = Math.abs(value) < CERTAIN && probabilitiesOf(data);
  return kind === "censored" || (kind === "discrete" && !boundaries.length);
}

/** A density with a free scale or shape has no limit at a sample of equal values. */
function hasEqualOutcomes({ model, frame }: Dataset): boolean {
  const [{ observation, active, perRow }, ...others] = model.terms;
  if (!observation || others.length || !perRow || isDiscrete(observation.applied) || !structureOf(model).unimodal)
    return false;
  const [y, isActive] = [observation.response, active].map((expr) => frame.column(expr));
  return y.filter((_, row) => isActive[row]).every((value, _, [first]) => value === first);
}

/** The maximum, with its lack of curvature put down to the cause that the data show, if they show one. */
export function withOutcomeVerdict(maximum: Maximum, { data, objective, search }: Likelihood): Maximum {
  const { converged, smoothed, flats, boundaries, theta } = maximum;
  const has = (cause: Flatness["cause"]): boolean => flats.some((flat) => flat.cause === cause);
  if (!converged || smoothed || !flats.length || has("unbounded") || (has("divergent") && !boundaries.length))
    return maximum;
  const isUnbounded = has("degenerate") && !has("divergent") && hasEqualOutcomes(data);
  if (!isUnbounded && !isCertain(maximum, data)) return maximum;
  const held = theta.map((x, i) => (maximum.held[i] ? (Math.abs(x) || 1) * incommensurate(i) : 0));
  const directions = [held, ...flats.flatMap((flat) => flat.directions)];
  const flat: Flatness = isUnbounded
    ? { cause: "unbounded", directions }
    : { cause: "divergent", directions, approach: maximise(objective, search.start(0))?.path };
  return { ...maximum, boundaries: [], flats: [flat] };
}
